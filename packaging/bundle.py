"""Makes what is installed in a prefix independent of the environment that built it.

The environment's shared libraries are copied to lib/densketch, where nothing else looks for them.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from notices import ENVIRONMENT, INSIDE_PROGRAM, write_notices

# Users of the C++ library get these on their own run path, and must not get the others with them.
RUNTIME = {"libgcc_s.so.1", "libstdc++.so.6"}
RUN_PATH = "$ORIGIN/../lib/densketch:$ORIGIN/../lib/densketch/runtime"


def borrowed_libraries(binary: Path) -> dict[str, Path]:
    """What `binary` loads from the environment, by the names that it asks for."""
    listing = subprocess.check_output(["ldd", binary], env={"PATH": "/usr/bin:/bin"}, text=True)
    found = {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (.+) \(", listing)}
    return {name: path for name, path in found.items() if path.is_relative_to(ENVIRONMENT)}


def bundle(prefix: Path) -> None:
    binaries = [prefix / "bin/densketch", (prefix / "lib/libdensketch.so").resolve()]
    libraries = {name: path for each in binaries for name, path in borrowed_libraries(each).items()}
    private = prefix / "lib/densketch"
    shutil.rmtree(private, ignore_errors=True)
    (private / "runtime").mkdir(parents=True)
    for name, path in libraries.items():
        shutil.copy(path, private / "runtime" / name if name in RUNTIME else private / name)
    # An RPATH, unlike a RUNPATH, also serves the libraries that these load.
    subprocess.run(["patchelf", "--force-rpath", "--set-rpath", RUN_PATH, *binaries], check=True)
    write_notices(prefix / "share/doc/densketch/third-party", INSIDE_PROGRAM, libraries.values())


if __name__ == "__main__":
    bundle(Path(sys.argv[1]))
