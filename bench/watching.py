"""Scores, comparisons and change detection beside their peers, by size and kind of input.

Each cell is the peer's CPU time over densketch's, on one thread. A peer's time is in proportion to
the rows, or to the columns, so on large inputs it is timed on a part and scaled up.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
from river.drift import ADWIN
from scipy import stats
from sklearn.ensemble import IsolationForest

import densketch as dsk

COLUMNS = 8
SIZES = (1000, 100_000, 10_000_000)
PEER_ROWS = 30_000
SMALL_BATCH = 100
KINDS: dict[str, Callable[[np.ndarray], Any]] = {
    "heavy tails": lambda x: x * x * x,
    "sorted": lambda x: np.sort(x, axis=0),
    "ties": lambda x: x.round(1),
    "float32": lambda x: x.astype(np.float32),
    "strided": lambda x: x[::-1, ::-1],
    "frame": lambda x: pl.DataFrame(x, schema=list("abcdefgh")),
}


def cpu_seconds(job: Callable[[], object]) -> float:
    """The least of a few runs, if they are short."""
    times: list[float] = []
    while sum(times) < 0.15:
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def scoring(x: Any) -> tuple[float, float]:
    """With the fit of both, and then without."""
    few = x[:PEER_ROWS]
    forest = IsolationForest(random_state=0)
    fit = cpu_seconds(lambda: forest.fit(few))
    theirs = cpu_seconds(lambda: forest.score_samples(few)) * len(x) / len(few)
    density = dsk.Density(n_jobs=1)
    first = cpu_seconds(lambda: density.fit(x).tail_probability(x))
    return (fit + theirs) / first, theirs / cpu_seconds(lambda: density.tail_probability(x))


def comparing(x: Any) -> float:
    before, after = x[::2], x[1::2]
    column = np.asarray(before)[:, 0], np.asarray(after)[:, 0]
    theirs = COLUMNS * cpu_seconds(lambda: stats.ks_2samp(*column, method="asymp"))
    return theirs / cpu_seconds(lambda: dsk.compare(before, after, n_jobs=1))


def watching(x: Any, batch: int) -> float:
    few = np.asarray(x[:PEER_ROWS]).T.tolist()

    def adwin() -> None:
        for column in few:
            update = ADWIN().update
            for value in column:
                update(value)

    batches = [x[first : first + batch] for first in range(0, len(x), batch)]

    def ours() -> None:
        detector = dsk.ChangeDetector(n_jobs=1)
        for rows in batches:
            detector.update(rows)

    return cpu_seconds(adwin) * len(x) / len(few[0]) / cpu_seconds(ours)


def run(sizes: tuple[int, ...] = SIZES) -> None:
    print("| rows | input | fit and score | score | compare | watch | watch in batches of 100 |")
    print("|---|---|---|---|---|---|---|")
    for rows in sizes:
        base = np.random.default_rng(0).standard_t(5, (rows, COLUMNS))
        for kind, make in KINDS.items():
            x = make(base)
            ratios = (
                *scoring(x),
                comparing(x),
                watching(x, rows),
                watching(x[:100_000], SMALL_BATCH),
            )
            print(f"| {rows:,} | {kind} | " + " | ".join(f"{r:.1f}" for r in ratios) + " |")
