"""Runs the benchmarks that are named, or all of them, and prints their tables."""

from __future__ import annotations

import importlib
import sys
from pathlib import Path

# A benchmark is a module of this folder that has a function `run`.
BENCHMARKS = [
    path.stem
    for path in sorted(Path(__file__).parent.glob("*.py"))
    if "\ndef run(" in path.read_text()
]

if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    names = sys.argv[1:] or BENCHMARKS
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"no benchmark {min(unknown)}; they are {', '.join(BENCHMARKS)}")
    for name in names:
        benchmark = importlib.import_module(name)
        print(f"\n## {name}\n\n{benchmark.__doc__}\n")
        benchmark.run()
