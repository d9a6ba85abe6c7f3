"""`densketch.spark`, on a cluster of two executor processes."""

import os

import numpy as np
import probes
import psutil
import pyarrow as pa
import pytest
from engines import spark_cluster
from every_engine import EveryEngine, written

import densketch as dsk

pytest.importorskip("pyspark")
pytestmark = pytest.mark.xdist_group("spark")

SETTINGS = {
    "spark.sql.files.openCostInBytes": "1g",  # A partition for each file.
    "spark.sql.session.timeZone": "Asia/Kolkata",
    "spark.shuffle.io.maxRetries": "0",  # No waiting for an executor that was killed.
    # These JVMs do not live long enough for the optimising compiler to pay.
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
}


class Spark:
    api = dsk.spark

    def __init__(self, session, folders):
        self.session, self.folders = session, folders

    def frame(self, tables):
        return self.session.read.parquet(*map(str, written(tables, self.folders.mktemp("rows"))))

    def collect(self, frame):
        return frame.toArrow()

    def frame_that_kills(self, tables, folder):
        last = len(tables) - 1

        def pass_on(batches):
            from pyspark import TaskContext

            for batch in batches:
                yield batch
                if TaskContext.get().partitionId() == last:
                    parents = psutil.Process().parents()
                    probes.log_attempt(folder, next(p for p in parents if p.name() == "java"))

        frame = self.frame(tables)
        return frame.mapInArrow(pass_on, frame.schema)


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with spark_cluster(tmp_path_factory.mktemp("spark"), SETTINGS) as session:
        session.sparkContext.addPyFile(probes.__file__)
        yield Spark(session, tmp_path_factory)


def changing_rows():
    r = np.random.default_rng(0)
    ids = np.arange(24_000)
    x = r.normal(size=len(ids)) + 3 * ((ids >= 18_000) & (ids % 2 == 0))
    return pa.table(
        {
            "x.y": x,
            "status": pa.array(r.choice(["ok", "late"], len(ids)), mask=ids < 100),
            "host": np.where(ids % 2, "db", "web"),
            "at": (ids * 1000).astype("datetime64[ms]"),
        }
    )


def stream_of(engine, tables, folder):
    """A micro-batch for each table."""
    folder.mkdir()
    for i, path in enumerate(written(tables, folder)):
        os.utime(path, (i, i))
    schema = engine.session.read.parquet(str(folder)).schema
    reader = engine.session.readStream.schema(schema).option("maxFilesPerTrigger", 1)
    return reader.parquet(str(folder))


def run_to_the_end(events, sink, checkpoint):
    writer = events.writeStream.foreachBatch(sink).trigger(availableNow=True)
    writer.start(checkpointLocation=str(checkpoint)).awaitTermination()


class TestSpark(EveryEngine):
    def test_a_micro_batch_replayed_after_a_restart_counts_once(self, engine, tmp_path):
        table = changing_rows().select(["x.y", "status"])
        parts = [table[:100], table[100:17_000], table[17_000:]]
        stream = stream_of(engine, parts, tmp_path / "rows")
        runs = []

        def sink(events, batch):
            runs.append((batch, [(e.kind, e.row, e.text) for e in events.collect()]))
            if len(runs) == 2:
                raise OSError("the sink is down")

        with pytest.raises(Exception, match="the sink is down"):
            run_to_the_end(dsk.spark.watch(stream, window=400), sink, tmp_path / "checkpoint")
        run_to_the_end(dsk.spark.watch(stream, window=400), sink, tmp_path / "checkpoint")
        assert [batch for batch, _ in runs] == [0, 1, 1, 2]
        assert runs[1] == runs[2]
        expected = [(e.kind, e.row, e.text) for e in dsk.ChangeDetector(400).update(table)]
        assert [event for events in dict(runs).values() for event in events] == expected
        assert ("change", 18_400) in [event[:2] for event in expected]

    def test_each_host_is_watched_in_the_order_of_its_times(self, engine, tmp_path):
        table = changing_rows()
        shuffled = table.take(np.random.default_rng(0).permutation(len(table)))
        stream = stream_of(engine, [shuffled], tmp_path / "rows")
        found = []
        events = dsk.spark.watch(stream, "x.y", by="host", window="400s")
        run_to_the_end(events, lambda rows, _: found.extend(rows.collect()), tmp_path / "state")
        expected = dsk.ChangeDetector("400s").update(table[::2].select(["x.y", "at"]))
        assert [(e.host, e.kind, e.row, e.time, e["columns"]) for e in found] == [
            ("web", e.kind, e.row, e.time, e.columns) for e in expected
        ]
        assert found[0].kind == "change"

    def test_watch_refuses_a_table(self, awkward):
        with pytest.raises(dsk.Error, match="needs a streaming DataFrame"):
            dsk.spark.watch(awkward)

    def test_sparks_own_types_and_repeated_names(self, engine):
        rows = engine.session.sql(
            "SELECT id AS x, id * 2 AS X, map('k', id) AS m, named_struct('a', id) AS m, NULL AS n,"
            " timestamp_ntz'2020-01-01 12:00' AS t, date'2020-01-02' AS d, X'00ff' AS b,"
            " interval 3 seconds AS i FROM range(0, 50, 1, 2)"
        )
        sample = dsk.spark.sample(rows, 5)
        assert sample.schema == rows.schema
        whole = rows.collect()
        assert [row == whole[row[0]] for row in sample.collect()] == [True] * 5
        assert [column["max"] for column in dsk.spark.fit(rows).info()["columns"]] == [49, 98]
