"""Held-out log likelihood on wide tables, beside scikit-learn's mixture with the best BIC."""

from __future__ import annotations

import time
import warnings
from collections.abc import Iterator

import emr_learners
import numpy as np
import polars as pl
import real
from anomaly_sets import DATA
from sklearn import datasets
from sklearn.mixture import GaussianMixture
from timing import best_times

import densketch as dsk

MOST_ROWS = 25_000
COMPONENTS = (1, 2, 4, 8, 16, 32)


def tables() -> Iterator[tuple[str, np.ndarray]]:
    for path in sorted((DATA / "anomaly").glob("*.parquet")):
        yield path.stem, pl.read_parquet(path).to_numpy()[:, :-1]
    yield "Satellite", emr_learners.read("Satellite").x
    for name, columns in {
        "diamonds.csv": "carat depth table price x y z",
        "nyc_taxis.csv": "trip_distance fare_amount tip_amount tolls_amount total_amount",
        "AirQualityUCI.csv": "PT08.S1(CO) C6H6(GT) PT08.S3(NOx) PT08.S4(NO2) PT08.S5(O3) T RH AH",
    }.items():
        rows = real.read(name).select(columns.split()).drop_nulls().to_numpy()
        yield name.removesuffix(".csv"), rows[(rows != real.MISSING).all(axis=1)]
    yield "electricity", pl.read_csv(DATA / "streams" / "elec.csv").to_numpy()[17_424:, 3:8]
    for name in ("breast_cancer", "wine"):
        yield name, getattr(datasets, f"load_{name}")().data


def untied(rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Spreads each value over the usual gap between values.

    On ties a density can be as high as it likes, so a comparison there measures only the floors on
    variance.
    """
    gaps = [np.median(np.diff(np.unique(column))) for column in rows.T]
    spread = rows + gaps * random.uniform(-0.5, 0.5, rows.shape)
    return (spread - spread.mean(axis=0)) / spread.std(axis=0)


def splits() -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    for name, table in tables():
        if 5 <= table.shape[1] <= 40:
            random = np.random.default_rng(0)
            rows = untied(random.permutation(table.astype(float))[:MOST_ROWS], random)
            yield name, rows[len(rows) // 5 :], rows[: len(rows) // 5]


def best_by_bic(rows: np.ndarray) -> GaussianMixture:
    fits: list[tuple[float, GaussianMixture]] = []
    for count in COMPONENTS:
        fitted = GaussianMixture(count, random_state=0).fit(rows)
        fits.append((fitted.bic(rows), fitted))
        if len(fits) > 2 and fits[-1][0] > fits[-2][0] > fits[-3][0]:
            break
    return min(fits, key=lambda fit: fit[0])[1]


def capped_mean(logs: np.ndarray) -> float:
    return np.maximum(logs, np.median(logs) - 5 * real.WORST_BELOW_MEDIAN).mean()


def ingest() -> None:
    print("\n| columns | ns a value, one thread |\n|---|---|")
    for columns in (8, 40, 256):
        rows = np.asfortranarray(
            np.random.default_rng(0).lognormal(size=(4 * 10**7 // columns, columns))
        )
        [seconds] = best_times(lambda rows=rows: dsk.Density(n_jobs=1).fit(rows))
        print(f"| {columns} | {seconds / rows.size * 1e9:.1f} |")


def run() -> None:
    ingest()
    if not DATA.is_dir():
        print("skipped: ../shared/data is absent")
        return
    warnings.simplefilter("ignore")
    print(
        "\n| table | rows | columns | auto chose | lead, nats | speed |\n|---|---|---|---|---|---|"
    )
    leads = []
    for name, train, test in splits():
        start = time.perf_counter()
        density = dsk.Density().fit(train)
        ours = density.logpdf(test)
        middle = time.perf_counter()
        theirs = best_by_bic(train).score_samples(test)
        speed = (time.perf_counter() - middle) / (middle - start)
        leads.append(capped_mean(ours) - capped_mean(theirs))
        shape = f"{len(train):,} | {train.shape[1]} | {density.info()['method']}"
        print(f"| {name} | {shape} | {leads[-1]:+.2f} | {speed:.0f}x |")
    print(f"\nMedian lead {np.median(leads):+.2f}, least {min(leads):+.2f}")
