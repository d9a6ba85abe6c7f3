"""Runs the benchmarks that are named, or all of them, and prints their tables."""

from __future__ import annotations

import sys

import accuracy
import emr
import mixture
import process
import real
import sampling
import series
import speed

BENCHMARKS = {
    "speed": speed,
    "process": process,
    "accuracy": accuracy,
    "real": real,
    "sampling": sampling,
    "mixture": mixture,
    "emr": emr,
    "series": series,
}

if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    names = sys.argv[1:] or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"no benchmark {min(unknown)}; they are {', '.join(BENCHMARKS)}")
    for name in names:
        print(f"\n## {name}\n\n{BENCHMARKS[name].__doc__}\n")
        BENCHMARKS[name].run()
