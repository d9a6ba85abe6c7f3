"""Time and memory at a usual size and at ten times it, and refusals past each limit.

The refusals run under a cap of 2 GB of address space and 10 seconds of CPU time.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time

from process import PEAK_MEMORY


def zeros(size: str, letter: str) -> str:
    return f"head -c {size} /dev/zero | tr '\\0' '{letter}'"


# What writes the input, given a scale of 1 or 10, and what reads it.
SIZES = {
    "1M rows of CSV": ("densketch simulate requests -n {}e6 -o x.csv", "fit x.csv"),
    "1M rows, sampled": ("densketch simulate requests -n {}e6 -o x.csv", "sample x.csv -n 1000"),
    "1M packets": ("densketch simulate scan -n {}e6 -o x.pcap", "fit x.pcap"),
    "1M packets, as flows": ("densketch simulate scan -n {}e6 -o x.pcap", "fit x.pcap --flows"),
    "25 columns of 20,000 rows": (
        "densketch simulate normal -n $(({0} * 25 * 20000)) | tail -n +2"
        " | paste -d, $(yes - | head -n $(({0} * 25))) > x.csv",
        "fit x.csv",
    ),
}
REFUSALS = {
    "A line of 10 GB": zeros("10G", "1") + " | densketch fit -",
    "A row of 10 GB of commas": zeros("10G", ",") + " | densketch fit -",
    "A quote open for 10 GB": "{ printf 'x,y\\n1,\"'; yes | head -c 10G; } | densketch fit -",
    "163,840 columns": "seq -s, 163840 | densketch fit -",
    "2,560 columns in a sketch": "seq -s, 2560 | densketch fit -",
    "A million JSON keys": "seq -f '{\"k%.0f\":1}' 1000000 | densketch fit -",
    "A sketch of 1 TB": "seq 9 | densketch fit - --memory 1000GB",
    "A packet of 4 GB": "{ densketch simulate scan -n 1; " + zeros("10G", "\\377") + "; }"
    " | densketch fit -",
}


def measure(command: str, folder: str) -> str:
    start = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, command], cwd=folder)
    return f"{time.perf_counter() - start:.2f} s, {int(peak) * 1024 / 1e6:.0f} MB"


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print("| input | as it is | ten times as much |\n|---|---|---|")
        for name, (write, read) in SIZES.items():
            costs = []
            for scale in (1, 10):
                measure(write.format(scale), folder)
                costs.append(measure(f"densketch {read}", folder))
            print(f"| {name} | {' | '.join(costs)} |")

        print("\n| input | refused in |\n|---|---|")
        for name, command in REFUSALS.items():
            capped = f"ulimit -v 2000000; ulimit -t 10; {command}"
            print(f"| {name} | {measure(f'{capped}; test $? = 2', folder)} |")
