"""Quantiles beside DataSketches, `pdf` beside SciPy, and forgetting."""

from __future__ import annotations

from functools import partial

import datasketches
import numpy as np
from scipy import interpolate
from timing import best_times

import densketch as dsk

ROWS = 10**7
LEVELS = [0.99, 0.999]


def latencies(random: np.random.Generator) -> dict[str, np.ndarray]:
    slow = random.random(ROWS) < 0.02
    return {
        "lognormal, sigma 2": random.lognormal(0, 2, ROWS),
        "Pareto, index 1.1": 1 + random.pareto(1.1, ROWS),
        "a cache and a slow tail": np.where(
            slow, 50 * (1 + random.pareto(1.5, ROWS)), random.gamma(4, 1, ROWS)
        ),
        "whole milliseconds": np.ceil(random.lognormal(3, 1.2, ROWS)),
    }


def by_peer(kind: type, k: int, values: np.ndarray) -> list[float]:
    sketch = kind(k)
    sketch.update(values)
    return [sketch.get_quantile(level) for level in LEVELS]


def quantiles() -> None:
    print("| latencies | densketch | KLL | t-digest | over the faster |\n|---|---|---|---|---|")
    for name, values in latencies(np.random.default_rng(0)).items():
        jobs = [
            lambda values=values: dsk.Density(n_jobs=1).fit(values).quantile(LEVELS),
            partial(by_peer, datasketches.kll_doubles_sketch, 200, values),
            partial(by_peer, datasketches.tdigest_double, 200, values),
        ]
        exact = np.quantile(values, LEVELS)
        errors = [", ".join(f"{e:.2%}" for e in np.abs(job() / exact - 1)) for job in jobs]
        ours, *peers = best_times(*jobs, seconds=0.3)
        print(f"| {name} | {' | '.join(errors)} | {min(peers) / ours:.0f}x |")


def points() -> None:
    print("\n| columns | pdf, ns | over the interpolator |\n|---|---|---|")
    random = np.random.default_rng(0)
    for columns, nodes in [(1, 4096), (2, 512), (3, 64), (4, 32)]:
        rows, points = random.normal(size=(2, 10**6, columns))
        density = dsk.Density(n_jobs=1).fit(rows)
        peer = interpolate.RegularGridInterpolator(*density.grid(nodes), bounds_error=False)
        pdf, interpolated = best_times(
            partial(density.pdf, points), partial(peer, points), seconds=0.3
        )
        print(f"| {columns} | {pdf * 1e3:.0f} | {interpolated / pdf:.1f}x |")


def streams() -> None:
    print("\n| one column, in batches of 100,000 | ns a row |\n|---|---|")
    values = np.random.default_rng(0).lognormal(size=ROWS)
    times = np.arange(ROWS) / 1000

    def feed(options: dict[str, float], timed: bool) -> None:
        density = dsk.Density(n_jobs=1, **options)
        for first in range(0, ROWS, 100_000):
            part = slice(first, first + 100_000)
            density.partial_fit(values[part], time=times[part] if timed else None)

    for name, options, timed in [
        ("nothing forgotten", {}, False),
        ("half-life of 1e6 rows", {"half_life": 1e6}, False),
        ("half-life of 1e4 rows", {"half_life": 1e4}, False),
        ("half-life by time, 1e6 rows", {"half_life": 1000}, True),
        ("window of 1e6 rows", {"window": 1e6}, False),
        ("window by time, 1e6 rows", {"window": 1000}, True),
    ]:
        [seconds] = best_times(partial(feed, options, timed), seconds=0.3)
        print(f"| {name} | {seconds / ROWS * 1e9:.1f} |")


def run() -> None:
    quantiles()
    points()
    streams()
