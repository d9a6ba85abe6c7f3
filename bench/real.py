"""Held-out log likelihood on real tables, beside the best automatic KDE."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import polars as pl
from peers import kde_logpdf, kernel_covariances

import densketch as dsk

TABLES = Path(__file__).parents[2] / "shared" / "data" / "tables"
CASES = {
    "old_faithful.csv": ["eruptions", "waiting", "eruptions waiting"],
    "diamonds.csv": [
        *("carat", "price", "depth", "table", "x"),
        *("carat price", "depth table", "x y", "x y z", "carat depth table price", "carat x y z"),
    ],
    "nyc_taxis.csv": [
        *("trip_distance", "fare_amount", "tip_amount", "total_amount"),
        *("trip_distance fare_amount", "fare_amount tip_amount", "PULocationID DOLocationID"),
        "trip_distance fare_amount tip_amount total_amount",
    ],
    "AirQualityUCI.csv": ["CO(GT)", "T", "RH", "NOx(GT)", "T RH", "T RH AH", "CO(GT) C6H6(GT) T"],
    "marvel_characters.csv": ["APPEARANCES", "Year", "APPEARANCES Year"],
}
MISSING = -200  # In Air Quality.
FOLDS = 5
MOST_HELD_OUT = 2000
# A KDE gives a far row a log density in the minus thousands. Capping each row's loss keeps one
# outlier from deciding a comparison, which favours the KDE.
WORST_BELOW_MEDIAN = 20


def read(name: str) -> pl.DataFrame:
    """Every column as numbers, with null for what is not one."""
    separator = ";" if name.startswith("Air") else ","
    cells = pl.read_csv(TABLES / name, separator=separator, infer_schema=False)
    return cells.select(pl.all().str.replace(",", ".").cast(pl.Float64, strict=False))


def held_out_scores(rows: np.ndarray) -> dict[str, float]:
    logs: dict[str, list[np.ndarray]] = {}
    for held in np.array_split(np.random.default_rng(0).permutation(len(rows)), FOLDS):
        train, test = np.delete(rows, held, axis=0), rows[held[: MOST_HELD_OUT // FOLDS]]
        logs.setdefault("densketch", []).append(dsk.Density().fit(train).logpdf(test))
        for name, covariance in kernel_covariances(train).items():
            logs.setdefault(name, []).append(kde_logpdf(train, covariance, test))
    joined = {name: np.concatenate(parts) for name, parts in logs.items() if len(parts) == FOLDS}
    return {
        name: np.maximum(values, np.median(values) - WORST_BELOW_MEDIAN).mean()
        for name, values in joined.items()
    }


def run() -> None:
    if not TABLES.is_dir():
        print("skipped: ../shared/data is absent")
        return
    print("| table | columns | over Scott | over Silverman | over ISJ |\n|---|---|---|---|---|")
    for name, cases in CASES.items():
        table = read(name)
        for case in cases:
            rows = table.select(case.split()).drop_nulls().to_numpy()
            scores = held_out_scores(rows[(rows != MISSING).all(axis=1)])
            leads = [
                f"{scores['densketch'] - scores[peer]:+.2f}" if peer in scores else "fails"
                for peer in ("Scott", "Silverman", "ISJ")
            ]
            print(f"| {name} | {', '.join(case.split())} | {' | '.join(leads)} |")
