"""From a CSV file to a grid, as whole processes, beside a Polars and KDEpy script."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from timing import best_times

PEER = """
import polars as pl
from KDEpy import FFTKDE
grid, pdf = FFTKDE(bw=0.1).fit(pl.read_csv("rows.csv").to_numpy()).evaluate((512, 512))
pl.DataFrame({"x": grid[:, 0], "y": grid[:, 1], "pdf": pdf}).write_csv("peer.csv")
"""
FIT = "densketch fit rows.csv -o rows.dsk"
OURS = f"{FIT} && densketch pdf rows.dsk --grid 512 > ours.csv"
# A child's peak starts from its parent's, so a small process does the measuring.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1], shell=True, check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:

        def call(*command: str) -> bytes:
            return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout

        def peak_megabytes(command: str) -> str:
            return f"{int(call(sys.executable, '-c', PEAK_MEMORY, command)) * 1024 / 1e6:.0f} MB"

        print("| rows | seconds | over the script | peak memory |\n|---|---|---|---|")
        for rows in (1000, 5 * 10**6):
            x = np.random.default_rng(0).normal(size=(rows, 2))
            pl.DataFrame(x, schema=["x", "y"]).write_csv(Path(folder) / "rows.csv")
            peer, ours = best_times(
                lambda: call(sys.executable, "-c", PEER), lambda: call("sh", "-c", OURS), seconds=4
            )
            print(f"| {rows:,} | {ours:.2f} | {peer / ours:.1f}x | {peak_megabytes(OURS)} |")

        endless = "{ cat rows.csv; for i in $(seq 9); do tail -n +2 rows.csv; done; }"
        piped = peak_megabytes(f"{endless} | densketch fit - -o rows.dsk")
        print(f"\nPeak memory of `fit` on {10 * rows:,} rows from a pipe: {piped}")
