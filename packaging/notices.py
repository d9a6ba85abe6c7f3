"""The licences of the conda packages whose code goes into something that we ship.

As a script, writes those of the Python module into the folder that it is given.
"""

import json
import shutil
import sys
from collections.abc import Collection
from pathlib import Path

ENVIRONMENT = Path(sys.prefix).resolve()

# Header-only code, which no list of shared libraries shows.
INSIDE_CORE = {"eigen", "libboost-headers", "xxhash"}
INSIDE_PROGRAM = INSIDE_CORE | {"cli11", "cpp-httplib", "nlohmann_json", "plotly"}
INSIDE_WHEEL = INSIDE_CORE | {"libhwy", "nanobind", "tbb"}


def write_notices(folder: Path, names: Collection[str], files: Collection[Path] = ()) -> None:
    """Lists the packages that are named or own one of `files`, and copies their licences."""
    owned = {str(file.resolve().relative_to(ENVIRONMENT)) for file in files}
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    lines = ["This holds code from these conda-forge packages, whose recipes name the sources.\n"]
    for record in sorted(ENVIRONMENT.glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        if package["name"] not in names and owned.isdisjoint(package["files"]):
            continue
        lines.append(f"{package['name']} {package['version']}: {package['license']}")
        # A package keeps its texts in the cache, which may have been cleaned, or among its files.
        texts = [
            *Path(package["extracted_package_dir"], "info/licenses").rglob("*"),
            *(ENVIRONMENT / file for file in package["files"] if "share/licenses/" in file),
        ]
        if joined := b"\n\n".join(text.read_bytes() for text in sorted(texts) if text.is_file()):
            (folder / f"{package['name']}.txt").write_bytes(joined)
    (folder / "README").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    write_notices(Path(sys.argv[1]), INSIDE_WHEEL)
