"""Labelled tables for the anomaly benchmark. Each is rows, and which of them are anomalies."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import emr_learners
import numpy as np
import polars as pl
from sklearn import datasets

DATA = Path(__file__).parents[2] / "shared" / "data"
MOST_ROWS = 100_000

Labelled = tuple[str, np.ndarray, np.ndarray]


def thinned(name: str, rows: np.ndarray, odd: np.ndarray, share: float | None = None) -> Labelled:
    """Shuffled, with the anomalies cut to `share` of the rows."""
    random = np.random.default_rng(0)
    ordinary, anomalies = np.flatnonzero(odd == 0), np.flatnonzero(odd)
    if share:
        anomalies = random.permutation(anomalies)[: round(share / (1 - share) * len(ordinary))]
    kept = random.permutation(np.r_[ordinary, anomalies])[:MOST_ROWS]
    return name, rows[kept].astype(float), odd[kept].astype(bool)


def from_mlbench(name: str, classes: list[int], share: float | None = None) -> Labelled:
    table = emr_learners.read(name)
    return thinned(name, table.x, np.isin(table.labels, classes), share)


def from_sklearn(name: str, classes: list[int], share: float) -> Labelled:
    rows, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
    return thinned(name, rows, np.isin(labels, classes), share)


def adbench() -> Iterator[Labelled]:
    for path in sorted((DATA / "anomaly").glob("*.parquet")):
        table = pl.read_parquet(path).to_numpy()
        yield thinned(path.stem, table[:, :-1], table[:, -1])


def kdd99() -> Iterator[Labelled]:
    path = DATA / "streams" / "kddcup.data_10_percent.gz"
    table = pl.read_csv(path, has_header=False, infer_schema_length=10_000)
    rows = table.select(pl.selectors.numeric()).to_numpy()
    attacks = (table[:, -1] != "normal.").to_numpy()
    for share in (0.02, 0.05, 0.1):
        yield thinned(f"{share:.0%} attacks", rows, attacks, share)


def others() -> Iterator[Labelled]:
    """With the two groups above, the tables on which the score's constants were chosen."""
    yield from_mlbench("Satellite", [1, 3, 4])
    yield from_mlbench("Shuttle", [1, 2, 4, 5, 6])
    yield from_mlbench("BreastCancer", [1])
    yield from_mlbench("PimaIndiansDiabetes", [1])
    yield from_mlbench("Ionosphere", [0])
    yield from_sklearn("wine", [0], 0.08)
    yield from_sklearn("digits", [0], 0.03)


def held_back() -> Iterator[Labelled]:
    """Tables that had no say in any constant."""
    yield from_mlbench("Glass", [3, 4])
    yield from_mlbench("Vowel", [0], 0.05)
    yield from_mlbench("Vehicle", [3], 0.05)
    yield from_mlbench("Sonar", [1], 0.1)
    yield from_mlbench("DNA", [0], 0.05)
    yield from_sklearn("breast_cancer", [0], 0.05)
    yield from_sklearn("iris", [2], 0.05)
    diamonds = pl.read_csv(DATA / "tables" / "diamonds.csv")
    numbers = diamonds.select(pl.selectors.numeric()).to_numpy()
    yield thinned("diamonds, fair cut", numbers, (diamonds["cut"] == "Fair").to_numpy())
    room = np.genfromtxt(
        DATA / "streams" / "occupancy.txt", delimiter=",", skip_header=1, usecols=range(2, 8)
    )
    yield thinned("occupancy", room[:, :-1], room[:, -1], 0.05)
