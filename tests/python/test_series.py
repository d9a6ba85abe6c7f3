"""What is particular to the series: its box, its settings and its limits."""

import pickle

import numpy as np
import pytest
from measures import integral
from pytest import approx
from scipy import stats

import densketch as dsk

pytestmark = pytest.mark.filterwarnings("ignore::densketch.LeftOutWarning")


def series(**options):
    return dsk.Density("series", **options)


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def test_haar_is_a_weighted_histogram():
    x, weights = normal(5000, 2), np.random.default_rng(1).random(5000)
    x[0] = 2, -2
    density = series(bounds=(-2, 2), wavelet="haar", level=3, threshold="none").fit(x, weights)
    expected, edges, _ = np.histogram2d(*x.T, 8, [(-2, 2)] * 2, density=True, weights=weights)
    assert density.grid(8, (edges[0] + 0.25, edges[-1] - 0.25))[1] == approx(expected)


@pytest.mark.parametrize(("columns", "error"), [(1, 0.02), (2, 0.03), (3, 0.05), (4, 0.1)])
def test_defaults_find_a_bell(columns, error):
    x = 100 + 3 * normal(100_000, columns)
    truth = stats.norm(100, 3).pdf(x[:2000]).prod(axis=1)
    assert np.abs(series().fit(x).pdf(x[:2000]) - truth).mean() < error * truth.mean()


@pytest.mark.parametrize("columns", range(5, 9))
def test_wide_defaults_fit_the_budget_and_find_each_column(columns):
    x = normal(3000, columns) * np.arange(1, columns + 1)
    for memory in (200_000, 16 * 10**6):
        density = series(memory=memory).fit(x)
        assert density.info()["memory"] <= memory
        assert density.pdf(x[:99]).mean() > 0
    assert density.cdf(0, columns - 1) == approx(0.5, abs=0.1)


def test_a_threshold_removes_noise():
    x, points = normal(10_000), np.linspace(-3, 3, 999)
    errors = {
        rule: np.std(series(level=9, threshold=rule).fit(x).pdf(points) - stats.norm.pdf(points))
        for rule in ("none", "hard", "soft")
    }
    assert errors["soft"] < errors["hard"] < errors["none"]


def test_the_estimate_is_raw_and_ends_at_the_box():
    density = series(bounds=(-1, 1), threshold="none").fit([0.1])
    (axis,), values = density.grid(20_001)
    assert integral(values, [axis]) == approx(1, abs=1e-5)
    assert values.min() < 0
    assert density.logpdf(axis[values.argmin()]) == -np.inf
    assert density.fit([1]).pdf([1.001, np.inf, np.nan]) == approx([0, 0, np.nan], nan_ok=True)


@pytest.mark.parametrize("batches", [1, 37])
def test_the_box_comes_from_the_first_usable_rows(batches):
    x = normal(30_000, 2) * np.linspace(1, 4, 30_000)[:, None]
    x[::10, 0] = np.nan
    density = series(bounds={1: (0, None)})
    for batch in np.array_split(x, batches):
        density.partial_fit(batch)
    density.partial_fit(np.abs(x))
    x = np.r_[x, np.abs(x)]
    complete = x[~np.isnan(x[:, 0])]
    first = complete[complete[:, 1] >= 0][:16_384]
    margin = np.ptp(first, axis=0) / 8
    low, high = [first[:, 0].min() - margin[0], 0], first.max(axis=0) + margin
    info = density.info()
    assert np.array(info["series"]["box"]) == approx(np.c_[low, high])
    assert info["series"]["outside_rows"] == ((complete < low) | (complete > high)).any(1).sum()
    assert (info["series"]["incomplete_rows"], info["held_rows"]) == (6000, 0)


def test_rows_outside_the_box_are_reported_and_change_nothing():
    density = series().fit(normal(20_000))
    before = density.pdf([0, 1])
    with pytest.warns(dsk.LeftOutWarning, match="2 outside the box"):
        density.partial_fit([50, -1e30])
    assert (density.pdf([0, 1]) == before).all()
    with pytest.raises(dsk.Error, match="no row is complete"):
        series().fit([[1, np.nan], [np.nan, 1]]).pdf([[1, 1]])


def test_shards_on_one_box_add_exactly():
    x = normal(30_000, 3)
    whole = series(bounds=(-3, 3)).fit(x)
    merged = series(bounds=(-3, 3))
    for shard in np.split(x, [0, 1, 20_000]):
        merged.merge(pickle.loads(pickle.dumps(series(bounds=(-3, 3)).fit(shard))))
    assert merged.pdf(x[:999]) == approx(whole.pdf(x[:999]), rel=1e-9)
    assert merged.info()["series"] == whole.info()["series"]


def test_two_names_of_one_wavelet_merge():
    haar = series(wavelet="haar").fit(normal(20_000))
    merged = pickle.loads(pickle.dumps(series(wavelet="db1").merge(haar)))
    assert merged.pdf(0.0) == haar.pdf(0.0)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (series(), "different boxes: column 0 spans"),
        (series(level=3), "sym4 at level 3 into one of sym4 at level 6"),
        (series(wavelet="db4"), "db4 at level 6"),
        (dsk.Density("wavelet"), "method wavelet into one of method series"),
    ],
)
def test_a_merge_that_is_refused_changes_nothing(other, message):
    density = series().fit(normal(20_000))
    before = density.info()
    with pytest.raises(dsk.Error, match=message):
        density.merge(other.fit(normal(20_000, seed=1)))
    assert density.info() == before


@pytest.mark.parametrize("frozen", [False, True])
def test_a_file_keeps_the_settings(tmp_path, frozen):
    density = series(bounds=(-1, 2), wavelet="sym6", level=2, threshold="soft").fit(normal(99, 2))
    density.save(tmp_path / "d.dsk", frozen)
    loaded = dsk.load(tmp_path / "d.dsk")
    assert (loaded.wavelet, loaded.level, loaded.threshold) == ("sym6", 2, "soft")
    assert loaded.info()["series"] == density.info()["series"]
    assert (loaded.grid(9)[1] == density.grid(9)[1]).all()


@pytest.mark.parametrize(
    ("options", "columns", "message"),
    [
        ({}, 9, "at most 8 columns"),
        ({"wavelet": "db11"}, 1, "db1 to db10"),
        ({"threshold": "firm"}, 1, "hard, soft, none"),
        ({"level": -1}, 1, "whole number"),
        ({"step": 0.5}, 1, "with no step"),
        ({"level": 99}, 1, "from 0 to 20"),
        ({"level": 20, "memory": "8GB"}, 8, "over 2.30 coefficients"),
        ({"wavelet": "db2", "level": 3}, 8, "too few; db2 at level 3 in 8 columns needs 800001kB"),
        ({"bounds": (-1e308, 1e308)}, 1, "apart"),
        ({"method": "auto", "level": 3}, 1, "for method series"),
    ],
)
def test_an_impossible_request_is_refused_without_any_rows(options, columns, message):
    with pytest.raises(dsk.Error, match=message):
        dsk.Density(**{"method": "series"} | options).fit(np.empty((0, columns)))
