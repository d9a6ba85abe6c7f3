"""What a row costs on Spark and Dask, beside their bare scans and MLlib; and what merges cost."""

from __future__ import annotations

import pickle
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
from engines import dask_cluster, spark_cluster
from more_densities import random_mixture

import densketch as dsk

COLUMNS = [f"x{j}" for j in range(8)]
# Each file is about 128 MB, the engines' usual size for a partition.
FILES, FILE_ROWS = 4, 2_000_000
ROWS = FILES * FILE_ROWS
COMPONENTS = 5
Job = Callable[[], object]


def draw(rows: int, seed: int) -> np.ndarray:
    return random_mixture(len(COLUMNS), COMPONENTS, 0).sample(np.random.default_rng(seed), rows)


def cpu_seconds() -> float:
    """Of this process and the whole cluster under it."""
    me = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in [me, *me.children(recursive=True)])


def costs(*jobs: Job, rounds: int = 2) -> list[float]:
    """The least that each job took, in nanoseconds of CPU a row. They take turns."""
    runs = np.empty((rounds, len(jobs)))
    for turn in np.ndindex(runs.shape):
        start = cpu_seconds()
        jobs[turn[1]]()
        runs[turn] = cpu_seconds() - start
    return list(runs.min(axis=0) * 1e9 / ROWS)


def beside_scan(engine: str, api: Any, frame: Any, scan: Callable, total: Callable) -> None:
    """`scan` hands each row to Python and drops it. `total` is the engine's own sum of columns."""
    for width in (2, 8):
        rows = frame[COLUMNS[:width]]
        density = api.fit(rows)
        bare, summed, *ours = costs(
            lambda rows=rows: scan(rows),
            lambda rows=rows: total(rows),
            lambda rows=rows: api.fit(rows),
            lambda rows=rows: api.sample(rows, 1000),
            lambda rows=rows, fitted=density: total(api.score(rows, fitted)[["anomaly_score"]]),
        )
        cells = " | ".join(f"{cost:.0f} ({cost / bare:.2f}x)" for cost in ours)
        print(f"| {engine} | {width} | {summed:.0f} | {bare:.0f} | {cells} |")


def on_dask(folder: Path) -> None:
    import dask.dataframe as dd

    def scan(rows: Any) -> None:
        rows.map_partitions(lambda part: part[:0], meta=rows._meta).compute()

    with dask_cluster(folder):
        frame = dd.read_parquet(folder / "rows")
        beside_scan("Dask", dsk.dask, frame, scan, lambda rows: rows.sum().compute())


def on_spark(folder: Path) -> None:
    def count(batches: Any) -> Any:
        yield pa.record_batch({"rows": [sum(map(len, batches))]})

    def scan(rows: Any) -> None:
        rows.mapInArrow(count, "rows long").collect()

    with spark_cluster(folder, {"spark.sql.files.openCostInBytes": "1g"}) as session:
        frame = session.read.parquet(str(folder / "rows"))
        beside_scan("Spark", dsk.spark, frame, scan, lambda rows: rows.groupBy().sum().collect())
        beside_mllib(session.read.parquet(str(folder / "few")))


def beside_mllib(frame: Any) -> None:
    from pyspark.ml.clustering import GaussianMixture
    from pyspark.ml.feature import VectorAssembler
    from scipy.stats import multivariate_normal

    held_out = draw(100_000, 99)
    start = cpu_seconds()
    ours = dsk.spark.fit(frame, method="mixture").logpdf(held_out).mean()
    middle = cpu_seconds()
    vectors = VectorAssembler(inputCols=COLUMNS, outputCol="features").transform(frame)
    model = GaussianMixture(k=COMPONENTS, seed=0).fit(vectors)
    end = cpu_seconds()
    parts = zip(model.weights, model.gaussiansDF.collect(), strict=True)
    logs = [
        np.log(w) + multivariate_normal(g.mean, g.cov.toArray()).logpdf(held_out) for w, g in parts
    ]
    print(f"\nA mixture of {frame.count():,} rows:\n")
    print("| | CPU seconds | held-out nats a row |\n|---|---|---|")
    print(f"| densketch | {middle - start:.1f} | {ours:.3f} |")
    theirs = np.logaddexp.reduce(logs).mean()
    print(f"| MLlib, {model.summary.numIter} iterations | {end - middle:.1f} | {theirs:.3f} |")


def merges(distinct: int = 8) -> None:
    """In a tree, as on a cluster, and with the pickling at each level."""
    print("\n| summary | MB each | merged | CPU seconds | ms each |\n|---|---|---|---|---|")
    sampler = partial(dsk.Sampler, 1000)
    for name, make, width, count in (
        ("sketch of 1 column", dsk.Density, 1, 10_000),
        ("sketch of 2 columns", dsk.Density, 2, 256),
        ("sketch of 8 columns", dsk.Density, 8, 256),
        ("pool for 1,000 rows of 8 columns", sampler, 8, 256),
    ):
        states = [
            pickle.dumps(make(random_state=i, n_jobs=1).partial_fit(draw(500_000, i)[:, :width]))
            for i in range(distinct)
        ]
        start = time.process_time()
        merged(states, range(count))
        taken = time.process_time() - start
        size = len(states[0]) / 1e6
        print(f"| {name} | {size:.1f} | {count:,} | {taken:.1f} | {1000 * taken / count:.1f} |")


def merged(states: list[bytes], leaves: range) -> bytes:
    if len(leaves) == 1:
        return states[leaves[0] % len(states)]
    step = 1
    while step * dsk._shards.FAN_IN < len(leaves):
        step *= dsk._shards.FAN_IN
    return dsk._shards.merge(
        merged(states, leaves[i : i + step]) for i in range(0, len(leaves), step)
    )


def write_rows(folder: Path) -> None:
    for name, files, rows in (("rows", FILES, FILE_ROWS), ("few", 2, 100_000)):
        (folder / name).mkdir()
        for i in range(files):
            table = pa.table(list(draw(rows, i).T.copy()), names=COLUMNS)
            pq.write_table(table, folder / name / f"{i}.parquet", row_group_size=rows)


def run() -> None:
    print(f"Nanoseconds of CPU a row, for {ROWS:,} rows of Parquet:\n")
    print("| engine | columns | its own sum | bare scan | fit | sample | score |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        write_rows(Path(folder))
        on_dask(Path(folder))
        on_spark(Path(folder))
    merges()
