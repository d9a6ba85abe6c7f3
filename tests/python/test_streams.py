"""Arrow streams, such as DuckDB's results, are read a batch at a time."""

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx

import densketch as dsk

QUERY = """select sin(i)::double as x, 1 + i % 3 as w, 'host' || i % 4 as host,
                  timestamp '2026-01-01' + to_seconds(i) as seen from range(50000) t(i)"""
LEVELS = [0.1, 0.5, 0.9]


def stream_of(tables):
    tables = iter(tables)
    first = next(tables)
    batches = (batch for table in ([first], tables) for t in table for batch in t.to_batches())
    return pa.RecordBatchReader.from_batches(first.schema, batches)


def test_a_query_gives_what_its_frame_gives():
    frame = duckdb.sql(QUERY).df()
    for columns, fit in [
        ("x", lambda X: dsk.Density().fit(X)),
        ("x, w", lambda X: dsk.Density().fit(X, sample_weight="w")),
        ("x, seen", lambda X: dsk.Density(half_life="1s").fit(X, time="seen")),
        ("x, host", lambda X: dsk.GroupedDensity().fit(X, by="host")["host2"]),
    ]:
        ours, theirs = fit(duckdb.sql(QUERY).project(columns)), fit(frame[columns.split(", ")])
        assert ours.info()["rows"] == theirs.info()["rows"] > 10_000
        assert ours.quantile(LEVELS) == approx(theirs.quantile(LEVELS), abs=0.01)
    density = dsk.Density().fit(frame[["x"]])
    assert (density.pdf(duckdb.sql(QUERY)) == density.pdf(frame)).all()


@pytest.mark.parametrize("weights", [None, "w"])
def test_a_stream_is_not_held(weights):
    start, held = pa.total_allocated_bytes(), []

    def tables():
        for _ in range(50):
            held.append(pa.total_allocated_bytes() - start)
            yield pa.table({name: pa.repeat(2.0, 10_000) for name in "xw"})

    assert dsk.Density().fit(stream_of(tables()), weights).info()["rows"] == 500_000
    assert 0 < max(held) < 4 * 160_000


@pytest.mark.parametrize("weights", ["w", np.array([1, 1, 1, -1])])
def test_a_bad_batch_loses_nothing(weights):
    density = dsk.Density().fit(pa.table({"x": [1.0, 2.0]}))
    tables = [pa.table({"x": [3.0, 4.0], "w": w}) for w in ([1, 1], [1, -1])]
    for rows in (stream_of(tables), pa.concat_tables(tables)):
        with pytest.raises(dsk.Error, match="weight of -1"):
            density.partial_fit(rows, sample_weight=weights)
        assert density.info()["rows"] == 2


WORDS = ["a", None, "longer than twelve bytes", "\u00e9", "a"]
WHOLE = [-5, None, 2**62 + 1, 2**62, -5]


@pytest.mark.parametrize(
    ("values", "column"),
    [
        (WORDS, pl.Series),
        (WORDS, lambda v: pl.Series(v, dtype=pl.Categorical)),
        (WORDS, lambda v: pd.Series(v, dtype="str")),
        (WORDS, lambda v: pd.Series(v, dtype="category")),
        (WORDS, lambda v: pa.chunked_array([pa.array(["x", *v[:7]])[1:], v[7:]])),
        (WORDS, lambda v: pa.chunked_array([v[:7], v[7:]]).dictionary_encode()),
        (WORDS, list),
        (WHOLE, pl.Series),
        (WHOLE, lambda v: pd.Series(v, dtype="Int64")),
        ([-5, None, 100, 3, -5], lambda v: pa.chunked_array([v], pa.int8())),
        ([404, None, 200, 3, 404], lambda v: np.array(v, float)),
    ],
)
def test_every_kind_of_label_makes_the_same_groups(values, column):
    places = np.random.default_rng(0).integers(0, 5, 140_000)
    groups = dsk.GroupedDensity().fit(places % 4, by=column([values[i] for i in places]))
    found = {value: (d.info()["rows"], d.quantile(0.5)) for value, d in groups.items()}
    counts = np.bincount(places % 4)
    assert found == {str(values[i] or ""): (counts[i], i) for i in range(4)}


def test_groups_say_what_they_left_out():
    with pytest.warns(dsk.LeftOutWarning, match="2 missing") as caught:
        dsk.GroupedDensity().fit([1, np.nan, np.inf], by=["a", "a", None])
    assert caught[0].filename == __file__


def test_a_time_is_one_label_in_every_library():
    days = pd.Series(pd.to_datetime(["2026-01-01 00:00", "2026-01-01 10:30", None]))
    groups = dsk.GroupedDensity()
    for column in days, pl.from_pandas(days), pa.chunked_array([days]), list(days):
        groups.partial_fit([1, 2, 3], by=column)
    assert [groups[day].info()["rows"] for day in days] == [4, 4, 4]


def test_a_null_in_a_dictionary_is_no_weight():
    table = pa.table({"x": [1, 2, 100], "w": pa.array([10, 30, None]).dictionary_encode()})
    assert dsk.Density().fit(table, "w").info()["columns"][0]["mean"] == 1.75


def test_numbers_as_labels_are_not_taken_for_positions():
    frame = pd.DataFrame({1: [1.0, 2, 3], 2: [7.0, 8, 9]})
    density = dsk.Density().fit(frame)
    assert density.quantile(1, "1") == 3
    assert (density.pdf(frame[[2, 1]]) == density.pdf(frame)).all()
    with pytest.raises(dsk.Error, match='write "1"'):
        density.quantile(1, 1)


def test_a_stream_with_too_many_labels_is_not_sampled():
    table = pa.table({"x": [1.0, 2.0]})
    sampler = dsk.Sampler(10).partial_fit(stream_of([table]), ["a", "b"])
    with pytest.raises(dsk.Error, match="one label for each row"):
        sampler.partial_fit(stream_of([table]), ["a", "b", "c"])
    assert len(sampler.partial_fit(stream_of([table]), ["a", "b"]).sample()) == 4
