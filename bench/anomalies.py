"""Anomaly scores beside IsolationForest: ROC-AUC, with each table fitted without its labels and
then scored, and the time to score a row."""

from __future__ import annotations

import time
from collections.abc import Iterator

import anomaly_sets
import emr_learners
import numpy as np
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score
from timing import best_times

import densketch as dsk

SEEDS = range(3)
# The forest is slow, so it is timed on fewer rows.
TIMED_VALUES = 8_000_000
FOREST_ROWS = 50_000


def areas(rows: np.ndarray, odd: np.ndarray, seed: int) -> tuple[float, float]:
    ours = dsk.Density(random_state=seed).fit(rows).anomaly_score(rows)
    forest = -IsolationForest(random_state=seed).fit(rows).score_samples(rows)
    return roc_auc_score(odd, ours), roc_auc_score(odd, forest)


def rank(group: str, tables: Iterator[anomaly_sets.Labelled]) -> None:
    results = []
    for name, rows, odd in tables:
        results.append(np.mean([areas(rows, odd, seed) for seed in SEEDS], axis=0))
        ours, forest = results[-1]
        print(f"| {name} | {rows.shape[0]} x {rows.shape[1]} | {ours:.3f} | {forest:.3f} |")
    ours, forest = np.mean(results, axis=0)
    print(f"| **{group}, mean** | | {ours:.3f} | {forest:.3f} |")


def race(columns: int, missing: float) -> None:
    random = np.random.default_rng(0)
    count = TIMED_VALUES // columns
    rows = random.standard_t(5, (count, columns)) + 3 * random.integers(0, 4, (count, 1))
    few = rows[:FOREST_ROWS].copy()
    forest = IsolationForest(random_state=0).fit(few)
    one, every = (dsk.Density(n_jobs=jobs).fit(few) for jobs in (1, None))
    start = time.perf_counter()
    one.anomaly_score(few[:1])
    first = time.perf_counter() - start
    rows[random.random(rows.shape) < missing] = np.nan
    seconds = best_times(
        lambda: one.anomaly_score(rows),
        lambda: every.anomaly_score(rows),
        lambda: forest.score_samples(few),
        seconds=0.3,
    )
    alone, together, theirs = 1e9 * np.array(seconds) / [count, count, len(few)]
    print(
        f"| {columns} | {missing:.0%} | {1e3 * first:.0f} | {alone:.0f} | {together:.0f} "
        f"| {theirs:.0f} | {theirs / alone:.0f} | {theirs / together:.0f} |"
    )


def speed() -> None:
    print("| columns | missing | first call, ms | ns a row | every core | forest | ratios | |")
    print("|---|---|---|---|---|---|---|---|")
    for columns, missing in ((3, 0), (10, 0), (38, 0), (256, 0), (10, 0.1)):
        race(columns, missing)


def run() -> None:
    speed()
    if not anomaly_sets.DATA.is_dir():
        print("skipped: ../shared/data is absent")
        return
    print("\n| table | size | densketch | IsolationForest |\n|---|---|---|---|")
    rank("ADBench", anomaly_sets.adbench())
    rank("KDD99", anomaly_sets.kdd99())
    if not emr_learners.MLBENCH.is_dir():
        print("skipped: the other tables need Debian's r-cran-mlbench")
        return
    rank("others", anomaly_sets.others())
    rank("held back", anomaly_sets.held_back())
