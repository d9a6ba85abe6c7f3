"""More streams with no change in them, dependent in ways that those of `scenarios` are not."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
import scenarios
from numpy.random import Generator
from scenarios import Rows, ar1


def volatility(rng: Generator, rows: int, cols: int) -> Rows:
    """Calm and wild spells, shared by all columns."""
    return rng.standard_normal((rows, cols)) * np.exp(0.5 * ar1(rng, rows, 1, 0.998))


def regimes(rng: Generator, rows: int, cols: int) -> Rows:
    """Four states with their own means, each held for about 300 rows."""
    state = rng.integers(0, 4, rows)[np.cumsum(rng.random(rows) < 1 / 300)]
    return rng.normal(0, 1, (4, cols))[state] + rng.standard_normal((rows, cols))


def long_memory(rng: Generator, rows: int, cols: int) -> Rows:
    """Equal variance at time scales from 10 to 10,000 rows."""
    return sum(ar1(rng, rows, cols, 1 - 10.0**-k) for k in range(1, 5)) / 2


def sessions(rng: Generator, rows: int, cols: int) -> Rows:
    """Twenty clients at a time, interleaved, each repeating one row for a lognormal count."""
    lane = rng.integers(0, 20, rows)
    x = np.empty((rows, cols))
    for k in range(20):
        count = int(np.sum(lane == k))
        lengths = np.ceil(rng.lognormal(1.5, 1.3, count)).astype(np.int64)
        x[lane == k] = scenarios.bursts(rng, lengths, count, cols)
    return x.round(1)


def heavy(rng: Generator, rows: int, cols: int) -> Rows:
    """Sticky lognormal columns, of which a third of the values are zero."""
    x = ar1(rng, rows, cols, 0.95)
    return np.where(x < -0.43, 0, np.exp(2 * x))


def outages(rng: Generator, rows: int, cols: int) -> Rows:
    """Each column is missing in runs, a twentieth of the time."""
    return np.where(ar1(rng, rows, cols, 0.98) > 1.645, np.nan, rng.standard_normal((rows, cols)))


def walk(rng: Generator, rows: int, cols: int) -> Rows:
    """A row number, a random walk, and noise."""
    x = rng.standard_normal((rows, cols))
    x[:, 0], x[:, 1] = np.arange(rows), np.cumsum(x[:, 1])
    return x


STREAMS: dict[str, Callable[[Generator, int, int], Rows]] = {
    **{kind: partial(scenarios.null_stream, kind) for kind in scenarios.NULLS},
    **{f.__name__: f for f in (volatility, regimes, long_memory, sessions, heavy, outages, walk)},
}
