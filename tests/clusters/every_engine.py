"""What every engine must do.

An `engine` has `api`, the module under test; `frame(tables)`, with a partition for each Arrow
table; `collect(frame)`, back to Arrow; and `frame_that_kills(tables, folder)`, whose last partition
kills its worker the first time, and logs each attempt's worker in the folder.
"""

import datetime
import decimal

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from probes import LoggedDensity
from pytest import approx
from scipy import stats

import densketch as dsk

ROWS = 120_000
CUTS = {
    # More partitions than one task merges.
    "ranges": np.arange(1, 17) * ROWS // 17,
    "skewed and empty": [0, 1, 1, 40, ROWS - 3000, ROWS],
}
PROBABILITIES = np.linspace(0.01, 0.99, 99)


def sorted_rows():
    r = np.random.default_rng(0)
    x = np.sort(r.lognormal(size=ROWS))
    return pa.table({"id": np.arange(ROWS), "x": x, "y": np.log(x) + r.normal(size=ROWS)})


def cut(table, places):
    return [table[a:b] for a, b in zip([0, *places], [*places, len(table)], strict=True)]


def written(tables, folder):
    paths = [folder / f"{i}.parquet" for i in range(len(tables))]
    for table, path in zip(tables, paths, strict=True):
        pq.write_table(table, path)
    return paths


def awkward_rows(count=600):
    def gappy(values, every):
        return [None if i % every == 0 else value for i, value in enumerate(values)]

    ids = range(count)
    start = datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC)
    return pa.table(
        {
            "id": [2**62 + i for i in ids],
            "a.b `c`": pa.array(gappy([i % 97 for i in ids], 5), pa.int16()),
            "price ($)": gappy([decimal.Decimal(i * i).scaleb(-2) for i in ids], 7),
            "on": gappy([i % 3 == 0 for i in ids], 11),
            "weight": gappy([i % 4 / 2 for i in ids], 13),
            "host": gappy([f"host {i % 3}" for i in ids], 10),
            "at": [start + datetime.timedelta(seconds=i, microseconds=i) for i in ids],
            "tags": [[i, None] for i in ids],
        }
    )


def is_gone(pid):
    return not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def counts_of(density):
    info = density.info()
    columns = [[c[key] for key in ("missing", "min", "max", "mean")] for c in info["columns"]]
    return [info["rows"], info["skipped_rows"], info["weightless_rows"], *np.ravel(columns)]


class EveryEngine:
    @pytest.fixture(scope="class")
    @staticmethod
    def awkward(engine):
        return engine.frame(cut(awkward_rows(), [250]))

    @pytest.mark.parametrize("layout", CUTS)
    def test_fit_matches_one_pass(self, engine, layout):
        table = sorted_rows()
        density = engine.api.fit(engine.frame(cut(table, CUTS[layout])), ["x", "y"])
        one_pass = dsk.Density().fit(table.select(["x", "y"]))
        assert counts_of(density) == approx(counts_of(one_pass))
        for name in "xy":
            gaps = density.cdf(np.quantile(table[name], PROBABILITIES), name) - PROBABILITIES
            assert np.abs(gaps).max() < 1 / np.sqrt(ROWS)
        r = np.random.default_rng(1)
        x = r.lognormal(size=20_000)
        fresh = np.c_[x, np.log(x) + r.normal(size=len(x))]
        assert density.logpdf(fresh).mean() == approx(one_pass.logpdf(fresh).mean(), abs=0.005)

    @pytest.mark.parametrize("layout", CUTS)
    def test_a_sample_stands_for_all_partitions(self, engine, layout):
        table = sorted_rows()
        frame = engine.frame(cut(table, CUTS[layout]))
        sample = engine.collect(engine.api.sample(frame, 200, columns=["x", "y"]))
        ids = sample["id"].to_numpy()
        assert len(set(ids)) == 200
        assert sample.to_pylist() == table.take(ids).to_pylist()
        assert stats.kstest(ids, stats.uniform(0, ROWS).cdf).statistic < 0.04
        # A uniform sample's means would be off by 0.07 deviations.
        assert np.mean(sample["y"]) == approx(np.mean(table["y"]), abs=0.03 * np.std(table["y"]))

    def test_gaps_decimals_names_and_weights_count_as_in_one_process(self, engine, awkward):
        columns, table = ["a.b `c`", "price ($)", "on"], awkward_rows()
        with pytest.warns(dsk.LeftOutWarning) as theirs:
            one_pass = dsk.Density().fit(table.select(columns), table["weight"])
        with pytest.warns(dsk.LeftOutWarning) as ours:
            density = engine.api.fit(awkward, columns, sample_weight="weight")
        assert counts_of(density) == approx(counts_of(one_pass))
        assert [str(w.message) for w in ours if w.category is dsk.LeftOutWarning] == [
            str(theirs[0].message)
        ]

        scored = engine.collect(engine.api.score(awkward, density)).sort_by("id")
        assert scored.drop_columns("anomaly_score").to_pylist() == table.to_pylist()
        expected = density.anomaly_score(table)
        assert scored["anomaly_score"].to_numpy() == approx(expected, nan_ok=True)

    def test_groups_that_forget(self, engine, awkward):
        with pytest.warns(dsk.LeftOutWarning) as ours:
            groups = engine.api.fit(awkward, "price ($)", by="host", time="at", half_life="100s")
        table = awkward_rows().select(["price ($)", "host", "at"])
        with pytest.warns(dsk.LeftOutWarning) as theirs:
            one_pass = dsk.GroupedDensity(half_life="100s").fit(table, "host", time="at")
        assert str(theirs[0].message) in [str(warning.message) for warning in ours]
        assert groups.info()["groups"] == one_pass.info()["groups"]
        assert groups.info()["by"] == "host"
        for host in one_pass:
            assert groups[host].moments().mean == approx(one_pass[host].moments().mean, rel=0.01)

    def test_a_sample_keeps_types_classes_and_weights(self, engine, awkward):
        whole = engine.collect(awkward)
        sample = engine.collect(engine.api.sample(awkward, 60, labels="host"))
        assert sample.schema.types == whole.schema.types
        table = awkward_rows()
        assert sample.to_pylist() == table.take(sample["id"].to_numpy() - 2**62).to_pylist()
        for host in ("host 0", "host 1", "host 2", None):
            share = table["host"].to_pylist().count(host) / 10
            assert sample["host"].to_pylist().count(host) == approx(share, abs=2)

        coreset = engine.collect(engine.api.sample(awkward, 60, "coreset"))
        assert coreset.column_names == [*table.column_names, "weight_"]
        assert coreset["weight_"].to_numpy().sum() == approx(600)

    def test_no_rows(self, engine):
        frame = engine.frame([sorted_rows()[:0]])
        assert engine.api.fit(frame).info()["rows"] == 0
        sample = engine.collect(engine.api.sample(frame, 5))
        assert (len(sample), sample.column_names) == (0, ["id", "x", "y"])

    def test_a_model_is_built_once_a_worker_and_keeps_to_one_thread(self, engine, tmp_path):
        table = sorted_rows()
        density = LoggedDensity().fit(table["x"].to_numpy())
        density.folder = tmp_path
        frame = engine.api.score(
            engine.frame(cut(table, np.arange(1, 8) * 100)), density, "logpdf", columns="x"
        )
        expected = dsk.Density.logpdf(density, table["x"].to_numpy())
        density.fit([1.0, 2.0])
        assert engine.collect(frame).sort_by("id")["logpdf"].to_numpy() == approx(expected)
        processes, _, threads = zip(*(p.name.split() for p in tmp_path.iterdir()), strict=True)
        assert len(set(processes)) == len(processes) < 8
        assert set(threads) == {"1"}

    @pytest.mark.parametrize(
        ("call", "message"),
        [
            (lambda api, f: api.fit(f, ["wieght"]), 'did you mean "weight"'),
            (lambda api, f: api.fit(f, ["at"]), '"at" does not hold numbers'),
            (lambda api, f: api.fit(f, ["host"]), '"host" does not hold numbers'),
            (lambda api, f: api.fit(f, []), "no column to use"),
            (lambda api, f: api.fit(f, "on", by="on"), "gives the groups"),
            (lambda api, f: api.fit(f, window=10), "need time="),
            (lambda api, f: api.fit(f, method="best"), 'no method "best"'),
            (lambda api, f: api.sample(f, 0), "a sample has 1 to"),
            (lambda api, f: api.sample(f, 5, labels="hots"), 'did you mean "host"'),
            (lambda api, f: api.sample(f, 5, labels=[1, 2]), "name of a column"),
            (lambda api, f: api.sample(f, 5, columns=["z"]), 'no column "z"'),
            (lambda api, f: api.score(f, dsk.Density()), "no rows yet"),
            (lambda api, f: api.score(f, dsk.Density().fit([1, 2])), "have no names"),
            (lambda api, f: api.score(f, dsk.Density().fit([1, 2]), "cdf"), 'no measure "cdf"'),
            (lambda api, f: api.score(f, dsk.Density().fit([1]), columns="at"), "hold numbers"),
        ],
    )
    def test_mistakes_are_named(self, engine, awkward, call, message):
        with pytest.raises(dsk.Error, match=message):
            engine.collect(call(engine.api, awkward))

    def test_a_workers_refusal_is_raised_as_it_is(self, engine):
        with pytest.raises(dsk.Error, match="found a weight of -"):
            engine.api.fit(engine.frame([sorted_rows()[:100]]), "x", sample_weight="y")

    def test_a_killed_worker_changes_nothing(self, engine, tmp_path, monkeypatch):
        monkeypatch.setattr("densketch._shards.FAN_IN", 2)
        frame = engine.frame_that_kills(cut(sorted_rows(), [30_000, 60_000, 90_000]), tmp_path)
        disturbed = engine.collect(engine.api.sample(frame, 200))
        killed, retried = sorted(tmp_path.iterdir(), key=lambda path: path.stat().st_mtime)
        assert is_gone(int(killed.name)) and not is_gone(int(retried.name))
        assert len(set(disturbed["id"].to_pylist())) == 200
        assert disturbed.equals(engine.collect(engine.api.sample(frame, 200)))
