"""A density for each value of a column."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx

import densketch as dsk

P = [0.1, 0.5, 0.9]


@pytest.fixture
def r():
    return np.random.default_rng(0)


@pytest.fixture
def requests(r):
    host = r.choice(3, 90_000, p=[0.7, 0.25, 0.05])
    return {
        "host": np.array(["web", "db", "cache"])[host],
        "ms": r.lognormal(host),
        "kB": r.normal(host),
    }


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_each_group_is_the_density_of_its_rows(requests, frame):
    hosts = dsk.GroupedDensity().fit(frame(requests), by="host")
    assert list(hosts) == ["web", "db", "cache"]
    assert hosts.other is None
    for host, density in hosts.items():
        own = requests["ms"][requests["host"] == host]
        assert density.info()["rows"] == len(own)
        assert density.quantile(P, "ms") == approx(np.quantile(own, P), rel=0.04)
    assert hosts.merged().quantile(P, "kB") == approx(np.quantile(requests["kB"], P), abs=0.02)


@pytest.mark.parametrize("column", [list, np.array, pd.Series, pl.Series])
def test_numbers_and_gaps_are_values_too(column):
    groups = dsk.GroupedDensity().fit([1, 2, 3, 4], by=column([404.0, None, 404.0, 0.5]))
    assert {value: group["rows"] for value, group in groups.info()["groups"].items()} == {
        "404": 2,
        "": 1,
        "0.5": 1,
    }
    assert groups[404].quantile([0, 1]).tolist() == [1, 3]
    assert "teapot" not in groups


def test_the_rarest_values_share_one_sketch_within_the_budget(r):
    keys = r.zipf(1.3, 600_000)
    # One value is common only late in the stream, when the budget is long spent.
    keys[400_000::5] = -1
    values = r.normal(np.clip(keys, -1, 9))
    groups = dsk.GroupedDensity(memory="3MB")
    for part in np.array_split(np.arange(len(keys)), 12):
        groups.partial_fit(values[part], by=keys[part])
        assert groups.info()["memory"] <= 3e6

    listed = groups.info()["groups"]
    assert {"-1", "1", "2", "3", "4", "5"} <= set(listed)
    assert sum(group["rows"] for group in listed.values()) + groups.other.info()["rows"] == len(
        keys
    )
    for value, group in listed.items():
        assert 0 <= np.sum(keys == int(value)) - group["rows"] <= group["rows_in_other"]
    for value in (-1, 1, 5):
        assert groups[value].quantile(0.5) == approx(value, abs=0.05)
    assert groups.other.quantile(0.5) == approx(9, abs=0.1)


def test_groups_merge_save_and_freeze(requests, tmp_path):
    frame = pd.DataFrame(requests).sort_values("host")
    first, second = (
        dsk.GroupedDensity().fit(part, "host") for part in (frame[:20_000], frame[20_000:])
    )
    both = dsk.GroupedDensity().merge(pickle.loads(pickle.dumps(first))).merge(second)
    for frozen in (False, True):
        both.save(tmp_path / "hosts.dsk", frozen)
        loaded = dsk.load(tmp_path / "hosts.dsk")
        assert {
            host: loaded[host].info()["rows"] for host in loaded
        } == frame.host.value_counts().to_dict()
        assert loaded["db"].quantile(0.5, "ms") == approx(np.e, rel=0.04)
        assert loaded.merged().info()["rows"] == len(frame)
    assert all(density.info()["held_rows"] == 0 for density in loaded.values())
    with pytest.raises(dsk.Error, match="frozen"):
        loaded.partial_fit(frame, "host")


def test_groups_forget_by_time(r):
    time = np.arange(40_000)
    frame = pd.DataFrame(
        {"at": time, "key": time % 2, "x": r.normal(time // 20_000 * 10 + time % 2)}
    )
    groups = dsk.GroupedDensity(window=10_000).fit(frame, by="key", time="at")
    assert [groups[key].quantile(0.5) for key in (0, 1)] == approx([10, 11], abs=0.1)


def test_bad_rows_change_no_group():
    groups = dsk.GroupedDensity().fit([1, 2], by=["a", "b"])
    before = groups.info()
    for arguments, message in [
        ({"by": ["a"]}, "one value for each row"),
        ({"by": ["a", "c"], "sample_weight": [1, -1]}, "weights must be"),
        ({"by": ["a", "c"], "time": [1, 2]}, "does not forget by time"),
        ({"by": "host"}, "not a frame"),
    ]:
        with pytest.raises(dsk.Error, match=message):
            groups.partial_fit([3, 4], **arguments)
        assert groups.info() == before


def test_a_frozen_file_shows_no_small_group(r, tmp_path):
    keys = np.r_[np.zeros(100, int), np.arange(1, 31)]
    dsk.GroupedDensity().fit(r.normal(size=130), by=keys).save(tmp_path / "g.dsk", frozen=True)
    loaded = dsk.load(tmp_path / "g.dsk")
    assert list(loaded) == ["0"]
    assert loaded.other.info()["rows"] == 30
