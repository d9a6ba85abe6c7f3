"""`densketch.dask`, on a cluster of two worker processes."""

import subprocess
import sys

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pytest
from engines import dask_cluster
from every_engine import EveryEngine, written
from probes import log_attempt
from pytest import approx

import densketch as dsk

pytestmark = pytest.mark.xdist_group("dask")


class Dask:
    api = dsk.dask

    def __init__(self, folders):
        self.folders = folders

    def frame(self, tables):
        paths = written(tables, self.folders.mktemp("rows"))
        return dd.from_map(pd.read_parquet, paths, dtype_backend="pyarrow")

    def collect(self, frame):
        rows = frame.compute() if isinstance(frame, dd.DataFrame) else frame
        return pa.Table.from_pandas(rows, preserve_index=False)

    def frame_that_kills(self, tables, folder):
        last = len(tables) - 1

        def pass_on(rows, partition_info):
            if partition_info["number"] == last:
                log_attempt(folder, psutil.Process())
            return rows

        frame = self.frame(tables)
        return frame.map_partitions(pass_on, meta=frame._meta)


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with dask_cluster(tmp_path_factory.mktemp("dask")):
        yield Dask(tmp_path_factory)


class TestDask(EveryEngine):
    def test_numpy_types_categories_and_the_index(self, engine):
        r = np.random.default_rng(0)
        rows = pd.DataFrame(
            {"x": r.normal(size=900).astype("f4"), "kind": np.repeat(["a", "b", "c"], 300)},
            index=np.arange(900) // 2,
        ).assign(lag=pd.Timedelta("1s"))
        frame = dd.from_pandas(rows, npartitions=3).astype({"kind": "category"})
        sample = dsk.dask.sample(frame, 30, labels="kind")
        assert sample.dtypes.map(str).tolist() == frame.dtypes.map(str).tolist()
        assert all(x in rows.loc[i, "x"].to_numpy() for i, x in sample["x"].items())
        assert list(dsk.dask.fit(frame, by="kind")) == ["a", "b", "c"]

        density = dsk.dask.fit(frame)
        scored = dsk.dask.score(frame, density, "pdf")
        assert scored[scored["x"] > 0]["pdf"].compute().to_numpy() == approx(
            density.pdf(rows[rows["x"] > 0])
        )

    def test_every_row_is_equally_likely(self):
        frame = dd.from_map(
            pd.DataFrame, [{"id": range(a, b)} for a, b in [(0, 2), (2, 21), (21, 40)]]
        )
        counts, together = np.zeros(40), 0
        with dask.config.set(scheduler="sync"):
            for seed in range(150):
                ids = dsk.dask.sample(frame, 8, pool=8, random_state=seed)["id"].to_numpy()
                counts[ids] += 1
                together += np.isin(ids[ids >= 2] + 19, ids).sum()
        assert np.abs(counts - 30).max() < 4 * np.sqrt(30 * 0.8)
        # Partitions of one length do not favour the same positions.
        assert together / 150 == approx(19 * 8 / 40 * 7 / 39, abs=0.25)


def test_no_engine_is_imported_with_the_package():
    script = "import sys, densketch as dsk; dsk.spark.fit, dsk.dask.fit; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pyspark", "dask", "pandas", "pyarrow"} & set(loaded)
