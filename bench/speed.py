"""Fit plus evaluation on a grid, beside KDEpy's FFTKDE with its bandwidth given."""

from __future__ import annotations

import subprocess

import numpy as np
from densities import Array
from KDEpy import FFTKDE
from timing import best_times

import densketch as dsk

# Columns, rows, and grid points a column.
LARGE = [(1, 10**7, 4096), (2, 10**7, 512), (3, 10**6, 64), (4, 2 * 10**6, 32)]
SMALL = [(1, 10**3, 1024), (1, 10**5, 1024), (2, 10**3, 128), (2, 10**5, 256)]


def normal(columns: int, rows: int) -> Array:
    return np.random.default_rng(rows).normal(size=(rows, columns))


def report(x: Array, points: int) -> None:
    rows, columns = x.shape
    grid = points if columns == 1 else (points,) * columns
    peer, one, two = best_times(
        lambda: FFTKDE(bw=0.1).fit(x).evaluate(grid),
        lambda: dsk.Density(n_jobs=1).fit(x).grid(points),
        lambda: dsk.Density(n_jobs=2).fit(x).grid(points),
    )
    print(
        f"| {columns} | {rows:,} | {points} | {one / rows * 1e9:.1f} "
        f"| {peer / one:.1f}x | {one / two:.2f}x |"
    )


def run() -> None:
    print("| columns | rows | grid | ns a row | over KDEpy | 2 threads over 1 |")
    print("|---|---|---|---|---|---|")
    for columns, rows, points in LARGE:
        report(normal(columns, rows), points)

    print("\nIn C++, in ns a row:\n")
    print("| columns | rows | Boost.Histogram fill | fit | fit and grid |\n|---|---|---|---|---|")
    for columns, rows, points in SMALL + LARGE:
        output = subprocess.check_output(["histogram_limit", *map(str, (columns, rows, points))])
        fill, *ours = (float(seconds) / rows * 1e9 for seconds in output.split())
        cells = " | ".join(f"{ns:.1f} ({ns / fill:.1f}x)" for ns in ours)
        print(f"| {columns} | {rows:,} | {fill:.1f} | {cells} |")
