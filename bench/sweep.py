"""Each feature of a density at three sizes, on awkward rows, beside its fastest peer."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import partial

import datasketches
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from densities import Array
from KDEpy import FFTKDE
from scipy import interpolate, stats
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits
from timing import best_times

import densketch as dsk

Job = Callable[[], object]
# Given rows, it gives our job and then each peer's.
Race = Callable[[Array], list[Job]]

SIZES = [10**3, 10**5, 10**7]
# scikit-learn would take many minutes on more rows.
MOST_FOR_EM = 10**6
GRID_POINTS = {1: 1024, 2: 256, 3: 64, 4: 32}
KINDS: dict[str, Callable[[Array], Array]] = {
    "heavy tails": lambda x: np.exp(x),
    "sorted": lambda x: x[np.argsort(x[:, 0])],
    "ties": lambda x: np.round(8 * x),
    "float32": lambda x: x.astype(np.float32),
    "strided": lambda x: np.repeat(x, 2, axis=1)[:, ::2],
}
Density = partial(dsk.Density, n_jobs=1)


def clusters(rows: int, columns: int) -> Array:
    random = np.random.default_rng(rows + columns)
    centres = 1.5 * np.random.default_rng(columns).normal(size=(4, columns))
    return centres[random.integers(0, 4, rows)] + random.logistic(0, 0.4, (rows, columns))


def fit_and_grid(x: Array, bandwidth: float | str = 0.1, points: int = 0) -> list[Job]:
    points = points or GRID_POINTS[x.shape[1]]
    grid = points if x.shape[1] == 1 else (points,) * x.shape[1]
    return [
        lambda: Density().fit(x).grid(points),
        lambda: FFTKDE(bw=bandwidth).fit(x).evaluate(grid),
    ]


def fit_and_quantile(x: Array) -> list[Job]:
    def by_digest() -> float:
        digest = datasketches.tdigest_double(200)
        digest.update(np.ascontiguousarray(x[:, 0], float))
        return digest.get_quantile(0.99)

    return [lambda: Density().fit(x).quantile(0.99), by_digest, lambda: np.quantile(x, 0.99)]


def small_batches(x: Array) -> list[Job]:
    def feed(update: Callable[[Array], object]) -> None:
        for first in range(0, len(x), 100):
            update(values[first : first + 100])

    values = np.ascontiguousarray(x[:, 0], float)
    return [
        lambda: feed(Density().partial_fit),
        lambda: feed(datasketches.kll_doubles_sketch(200).update),
    ]


def fitted(x: Array) -> dsk.Density:
    density = Density().fit(x[:: 1 + len(x) // 10**5])
    density.sample(1)
    return density


def pdf(x: Array) -> list[Job]:
    density = fitted(x)
    grid = density.grid(GRID_POINTS[x.shape[1]])
    peer = interpolate.RegularGridInterpolator(*grid, bounds_error=False)
    return [partial(density.pdf, x), partial(peer, x)]


def cdf(x: Array) -> list[Job]:
    density = fitted(x)
    [nodes], _ = density.grid(1024)
    return [partial(density.cdf, x), partial(np.interp, x[:, 0], nodes, density.cdf(nodes))]


def draws(x: Array) -> list[Job]:
    peer = stats.gaussian_kde(x[:: 1 + len(x) // 10**5].T)
    return [partial(fitted(x).sample, len(x)), partial(peer.resample, len(x))]


def wide(x: Array) -> list[Job]:
    x = x[:MOST_FOR_EM]
    return [
        lambda: Density().fit(x).logpdf(x[:1000]),
        lambda: GaussianMixture(8, random_state=0).fit(x).score_samples(x[:1000]),
    ]


def mixture(x: Array) -> list[Job]:
    x = x[:MOST_FOR_EM]
    peer = GaussianMixture(4, random_state=0)
    return [partial(dsk.GaussianMixture(4, n_jobs=1).fit, x), partial(peer.fit, x)]


def groups(x: Array, count: int) -> list[Job]:
    """On every core, as Polars is."""
    hosts = pl.Series([f"host{i}" for i in range(count)])
    picks = np.random.default_rng(0).integers(0, count, len(x))
    frame = pl.DataFrame({"host": hosts.gather(picks), "ms": x[:, 0]})
    return [
        lambda: [d.quantile(0.99) for d in dsk.GroupedDensity().fit(frame, "host").values()],
        partial(frame.group_by("host").agg, pl.col("ms").quantile(0.99)),
    ]


# The feature, its peer, its columns, and the race.
RACES: list[tuple[str, str, int, Race]] = [
    ("fit and grid", "KDEpy, with ISJ", 1, partial(fit_and_grid, bandwidth="ISJ")),
    *(("fit and grid", "KDEpy, bandwidth given", d, fit_and_grid) for d in GRID_POINTS),
    ("fit and grid of 128", "KDEpy, bandwidth given", 2, partial(fit_and_grid, points=128)),
    ("fit and p99", "t-digest, `np.quantile`", 1, fit_and_quantile),
    ("batches of 100", "KLL", 1, small_batches),
    *(("pdf", "`RegularGridInterpolator`", d, pdf) for d in GRID_POINTS),
    ("cdf", "`np.interp`", 1, cdf),
    *(("draws", "`gaussian_kde.resample`", d, draws) for d in (1, 2, 4, 8)),
    ("fit and logpdf", "scikit-learn, 8 components", 8, wide),
    ("`GaussianMixture`", "scikit-learn", 8, mixture),
    *((f"p99 of {n} groups", "Polars, exact", 1, partial(groups, count=n)) for n in (10, 200)),
]


def ratio(race: Race, x: Array) -> float:
    ours, *peers = best_times(*race(x), seconds=0.06)
    return min(peers) / ours


def features() -> None:
    print("| feature | columns | over | 1e3 rows | 1e5 | 1e7 |\n|---|---|---|---|---|---|")
    for feature, peer, columns, race in RACES:
        cells = []
        for rows in SIZES:
            # A peer takes up to a minute at the largest size, so several columns get one kind.
            is_slow = rows == SIZES[-1] and columns > 1
            x = clusters(rows, columns)
            kinds = [KINDS["strided"]] if is_slow else KINDS.values()
            ratios = [ratio(race, kind(x)) for kind in kinds]
            cells.append(" to ".join(dict.fromkeys(f"{f(ratios):.2g}" for f in (min, max))))
        print(f"| {feature} | {columns} | {peer} | {' | '.join(cells)} |")


def frames() -> None:
    print("\nFit and grid of two columns, as a multiple of an array's time:\n")
    print("| rows | pandas | Polars | PyArrow | DuckDB |\n|---|---|---|---|---|")
    for rows in SIZES:
        x = np.exp(clusters(rows, 2))
        columns = {"a": x[:, 0].copy(), "b": x[:, 1].copy()}
        tables = [x, pd.DataFrame(columns), pl.DataFrame(columns), pa.table(columns)]
        database = duckdb.connect()
        database.from_arrow(tables[-1]).create("t")
        makers = [*(lambda t=t: t for t in tables), partial(database.table, "t")]
        jobs = [lambda make=make: Density().fit(make()).grid(128) for make in makers]
        array, *others = best_times(*jobs, seconds=0.3)
        print(f"| {rows:,} | {' | '.join(f'{seconds / array:.2f}' for seconds in others)} |")


def single_rows() -> None:
    print("\n`partial_fit` of one row, in microseconds, over 100,000 of them:\n")
    print("| columns | an array | a list | an array, with a half-life |\n|---|---|---|---|")

    def feed(rows: list[object], **options: float) -> None:
        density = dsk.Density(**options).fit(x[:2])
        for row in rows:
            density.partial_fit(row)

    for columns in (1, 4):
        x = clusters(10**5, columns)
        arrays = list(x[:, None])
        jobs = partial(feed, arrays), partial(feed, x.tolist())
        times = best_times(*jobs, partial(feed, arrays, half_life=1e5), seconds=0.3)
        print(f"| {columns} | {' | '.join(f'{10 * seconds:.1f}' for seconds in times)} |")


def run() -> None:
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        single_rows()
        frames()
        print()
        features()
