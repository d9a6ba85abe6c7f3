"""The balanced sample's error, over a uniform sample's; and its speed beside its peers."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from densities import Array
from discrepancy import Discrepancy
from goodpoints.compress import compresspp_kt
from more_densities import random_mixture
from timing import best_times

import densketch as dsk

DATA = Path(__file__).parents[2] / "shared" / "data"
REAL = [
    ("uci/BreastCancer.csv", 30),
    ("uci/BreastCancer.csv", 68),
    ("anomaly/cardio.parquet", 30),
    ("anomaly/cardio.parquet", 183),
    ("uci/Satellite.csv", 322),
    ("uci/DNA.csv", 250),
    ("anomaly/pendigits.parquet", 300),
    ("anomaly/magic.gamma.parquet", 500),
    ("tables/diamonds.csv", 1000),
]
METHODS = ("balanced", "coreset", "emr", "uniform")
DUCKDB = """
import duckdb
duckdb.sql("COPY (FROM 'rows.csv' USING SAMPLE reservoir(1000 ROWS) REPEATABLE (0)) TO 'peer.csv'")
"""


def numbers_in(path: Path) -> Array:
    if path.suffix == ".parquet":
        table = pl.read_parquet(path).drop("label")
    else:
        table = pl.read_csv(path, infer_schema_length=None, null_values="NA")
    return table.select(pl.selectors.numeric()).drop_nulls().to_numpy().astype(float)


def errors() -> None:
    rng = np.random.default_rng(0)
    cases = [("a mixture", random_mixture(d, 5, d).sample(rng, 10**5), 1000) for d in (2, 8, 32)]
    cases.append(("Student's t, 2 degrees", rng.standard_t(2, (10**5, 8)), 1000))
    cases += [(name, numbers_in(DATA / name), n) for name, n in REAL if DATA.is_dir()]
    print("| rows are | rows | columns | sample | MMD over uniform's |\n|---|---|---|---|---|")
    for name, x, n in cases:
        discrepancy = Discrepancy(x)
        ours = discrepancy.mean_of(dsk.subsample(x, n, random_state=seed) for seed in range(30))
        ratio = ours / discrepancy.of_uniform(n)
        print(f"| {name} | {len(x):,} | {x.shape[1]} | {n} | {ratio:.2f} |")


def in_batches(x: Array, n: int) -> object:
    sampler = dsk.Sampler(n, n_jobs=1)
    for start in range(0, len(x), 100):
        sampler.partial_fit(x[start : start + 100])
    return sampler.sample()


def times_at(rows: int, n: int) -> dict[str, float]:
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, 8))
    frame = pl.DataFrame(x).with_columns(text=pl.int_range(rows).cast(pl.String))
    inputs = {
        "heavy tails": lambda: rng.standard_cauchy(x.shape),
        "sorted": lambda: np.sort(x, axis=0),
        "ties": x.round,
        "float32": lambda: x.astype(np.float32),
        "strided": lambda: np.asfortranarray(x)[::-1],
        "a Polars frame with text": lambda: frame,
    }
    sample = partial(dsk.subsample, n=n, n_jobs=1)
    jobs = {method: partial(sample, x, method=method) for method in METHODS} | {
        "NumPy's `choice`": lambda: x[np.sort(rng.choice(rows, n, replace=False))],
        "balanced, 5 classes": partial(sample, x, labels=rng.integers(0, 5, rows)),
        "balanced, batches of 100": partial(in_batches, x, n),
    }
    times = dict(zip(jobs, best_times(*jobs.values(), seconds=0.3), strict=True))
    for name, make in inputs.items():
        [times[f"balanced, {name}"]] = best_times(partial(sample, make()), seconds=0.3)
    return times


def in_memory() -> None:
    columns = [times_at(rows, n) for rows, n in ((10**3, 100), (10**5, 1000), (10**7, 1000))]
    print("\nMilliseconds on one thread, for 8 columns:\n")
    print("| | 100 of 1e3 rows | 1,000 of 1e5 | 1,000 of 1e7 |\n|---|---|---|---|")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(f'{1000 * times[name]:.2f}' for times in columns)} |")


def beside_compress() -> None:
    """Compress++ returns the square root of its rows. `g` buys accuracy with time."""
    x = random_mixture(8, 5, 8).sample(np.random.default_rng(0), 4**10)
    discrepancy = Discrepancy(x)
    uniform = discrepancy.of_uniform(1024)

    def balanced(pool: int | None, seed: int = 0) -> np.ndarray:
        return dsk.subsample(x, 1024, random_state=seed, pool=pool, n_jobs=1)

    pools = {"balanced": None, "balanced, pool of 128 n": 128 * 1024}
    times = best_times(*(lambda pool=pool: balanced(pool) for pool in pools.values()))
    seconds = times[0]
    print("\n1,024 of 4^10 rows of 8 columns, on one thread:\n")
    print("| method | MMD over uniform's | time over balanced's |\n|---|---|---|")
    for (name, pool), taken in zip(pools.items(), times, strict=True):
        error = discrepancy.mean_of(balanced(pool, seed) for seed in range(10)) / uniform
        print(f"| {name} | {error:.2f} | {taken / seconds:.1f} |")
    width = np.array([2 * discrepancy.width**2])
    for g in (0, 1):
        start = time.perf_counter()
        samples = [compresspp_kt(discrepancy.points, b"gaussian", width, g, seed=s) for s in (1, 2)]
        taken = (time.perf_counter() - start) / len(samples)
        error = discrepancy.mean_of(samples) / uniform
        print(f"| Compress++, g = {g} | {error:.2f} | {taken / seconds:.0f} |")


def from_csv() -> None:
    with tempfile.TemporaryDirectory() as folder:
        x = np.random.default_rng(0).normal(size=(3 * 10**6, 8))
        pl.DataFrame(x).write_csv(Path(folder) / "rows.csv", float_precision=6)
        commands = (
            [sys.executable, "-c", DUCKDB],
            ["densketch", "sample", "rows.csv", "-n", "1000", "-o", "ours.csv"],
        )
        peer, ours = best_times(
            *(
                lambda c=command: subprocess.run(c, cwd=folder, check=True, capture_output=True)
                for command in commands
            ),
            seconds=4,
        )
    print(f"\n1,000 rows of a CSV file of 3e6 by 8: {ours:.2f} s, {peer / ours:.1f}x DuckDB")


def run() -> None:
    errors()
    in_memory()
    beside_compress()
    from_csv()
