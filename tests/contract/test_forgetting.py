"""Half-lives and windows, against explicit weights and slices."""

import datetime
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import densketch as dsk

pytestmark = pytest.mark.filterwarnings("ignore::densketch.LeftOutWarning")
P = np.linspace(0.02, 0.98, 25)


def drifting(r, rows, columns=1):
    return r.normal(size=(rows, columns)) + np.linspace(0, 8, rows)[:, None]


def feed(density, rows, batch, time=None):
    for first in range(0, len(rows), batch):
        part = slice(first, first + batch)
        density.partial_fit(rows[part], time=None if time is None else time[part])
    return density


def levels(density, values, weights=None):
    """Where the density's quantiles stand among the values."""
    return np.array([np.average(values <= x, weights=weights) for x in density.quantile(P, 0)])


@pytest.mark.parametrize("batch", [700, 10**6])
@pytest.mark.parametrize("columns", [1, 3])
def test_a_half_life_in_rows(new, raw, box, r, columns, batch):
    rows = drifting(r, 300_000, columns)
    weights = 0.5 ** (np.arange(len(rows))[::-1] / 20_000)
    density = feed(new(half_life=20_000, bounds=box(-6, 14)), rows, batch)
    assert levels(density, rows[:, 0], weights) == approx(P, abs=0.012 if raw else 0.006)
    assert density.sample(20_000).mean(axis=0) == approx(weights @ rows / weights.sum(), abs=0.06)
    assert density.info()["rows"] == len(rows)


@pytest.mark.parametrize("batch", [700, 10**6])
@pytest.mark.parametrize("window", [4000, 640_000])
def test_a_window_in_rows(new, box, r, window, batch):
    rows = drifting(r, 800_000)
    density = feed(new(window=window, bounds=box(-6, 14)), rows, batch)
    assert levels(density, rows[-window:, 0]) == approx(P, abs=0.004 + 1 / np.sqrt(window))


@pytest.mark.parametrize("window", [1, 7, 1000, 100_003])
def test_no_row_outstays_a_window_and_most_of_it_stays(new, box, window):
    rows = np.arange(250_000.0)
    oldest, newest = new(window=window, bounds=box(0, 250_000)).fit(rows).quantile([0, 1])
    assert newest == rows[-1]
    assert window * 15 / 16 - 1 <= newest - oldest <= window - 1


@pytest.mark.parametrize("option", ["half_life", "window"])
def test_by_time_in_any_order_and_in_shards(new, box, r, option):
    time = 1.7e9 + np.sort(r.uniform(0, 3200, 200_000))
    rows = drifting(r, len(time))
    time[-1] = 1.7e9 + 3199.999
    age = time[-1] - time
    weights = 0.5 ** (age / 400) if option == "half_life" else age < 400

    def make():
        return new(bounds=box(-6, 14), **{option: 400})

    order = r.permutation(len(time))
    early, late = (
        make().fit(rows[part], time=time[part]) for part in np.split(np.arange(200_000), [185_000])
    )
    for density in [
        feed(make(), rows, 5000, time),
        feed(make(), rows[order], 5000, time[order]),
        pickle.loads(pickle.dumps(early)).merge(late),
        pickle.loads(pickle.dumps(late)).merge(early),
    ]:
        assert levels(density, rows[:, 0], weights) == approx(P, abs=0.008)
        assert density.info()["latest_time"] == time[-1]


@pytest.mark.parametrize("option", ["half_life", "window"])
def test_shards_in_rows_end_together(new, box, r, option):
    long, short = (new(bounds=box(-6, 16), **{option: 3200}) for _ in range(2))
    long.fit(r.normal(size=32_000 * 7)).merge(short.fit(r.normal(10, size=32_000)))
    assert long.cdf(5) == approx(0.5, abs=0.01)


@pytest.mark.frame
@pytest.mark.parametrize("option", [{"half_life": 3000}, {"window": 50_000}, {"half_life": 150}])
@pytest.mark.parametrize("columns", [1, 2])
def test_resolution_follows_a_stream_far_away(new, r, option, columns):
    density = new(**option)
    for centre, scale in [(0, 1), (1e4, 100), (-1e9, 1e-3)]:
        feed(density, r.normal(centre, scale, (200_000, columns)), 10_000)
        points = r.normal(size=(2000, columns))
        exact = stats.norm.logpdf(points).sum(axis=1) - columns * np.log(scale)
        loss = np.mean(exact - density.logpdf(centre + scale * points))
        assert loss < (0.1 if option.get("half_life") == 150 else 0.02)
        assert abs(density.quantile(0, 0) - centre) < 7 * scale


def test_an_endless_stream_neither_overflows_nor_grows(new, box, r):
    density = new(half_life=1.0, bounds=box(-8, 8), memory="4MB")
    rows = r.normal(size=40_000)
    for step in range(60):
        density.partial_fit(rows, time=step * 50.0 + np.linspace(0, 3, len(rows)))
        density.partial_fit(rows[:10], time=np.full(10, step * 50.0 + 10))
    density.partial_fit(rows, time=np.full(len(rows), 1e15))
    assert density.pdf([0]) == approx(0.4, abs=0.03)
    assert density.info()["memory"] < 4e6


def test_weights_and_fading_multiply(new, box, r):
    rows = np.r_[r.normal(size=50_000), r.normal(10, size=50_000)]
    density = new(half_life=5, bounds=box(-6, 16))
    density.fit(rows, sample_weight=np.repeat([12, 1], 50_000), time=np.repeat([0, 10], 50_000))
    assert density.cdf(5) == approx(0.75, abs=0.005)


@pytest.mark.parametrize("option", ["half_life", "window"])
def test_late_and_timeless_rows_are_counted(option):
    density = dsk.Density(**{option: 10})
    with pytest.warns(dsk.LeftOutWarning, match="1 that came too late.*2 without a time"):
        density.fit([1, 2, 50, 60, 70, 3], time=[1000, 1001, 0, np.nan, np.inf, 999])
    info = density.info()
    assert (info["rows"], info["skipped_rows"], info["late_rows"]) == (4, 2, 1)
    assert density.quantile([0, 1]).tolist() == [1, 3]


@pytest.mark.parametrize("option", ["half_life", "window"])
@pytest.mark.parametrize("shuffled", [False, True])
def test_a_few_times_in_the_far_future_do_not_age_the_rest(r, option, shuffled):
    rows, times = drifting(r, 5000), 1.7e9 + np.arange(5000.0)
    order = r.permutation(5000) if shuffled else np.arange(5000)
    rows, times = rows[order], times[order]
    false, missing = times.copy(), times.copy()
    places = [0, 70, 71, 900, 901, 4000]
    false[places], missing[places] = [2e9, 2.5e11, 2.1e9, 2.2e9, 2.3e9, 2e9], np.nan
    ours, clean = (dsk.Density(**{option: 100}).fit(rows, time=t) for t in (false, missing))
    assert ours.info() == clean.info()
    assert (ours.quantile(P) == clean.quantile(P)).all()
    # A stream that really resumes after a long silence is believed.
    ours.partial_fit(np.r_[np.zeros(500), 7], time=np.r_[np.full(500, times.max()), 4e9])
    assert ours.quantile([0, 1]).tolist() == [7, 7]


@pytest.mark.parametrize("steps", [0, 1])
def test_times_whose_least_step_is_longer_than_the_window(steps):
    last = 1.7e18 + 256 * steps
    density = dsk.Density(window=100).fit(np.arange(200), time=np.r_[last + 256, [last] * 199])
    assert density.quantile([0, 1]).tolist() in ([0, 0], [1, 199])


@pytest.mark.parametrize("option", ["half_life", "window"])
def test_a_saved_sketch_goes_on_as_the_first_would(new, box, r, option, tmp_path):
    rows = drifting(r, 200_000, 2)
    first = feed(new(bounds=box(-6, 14), **{option: 30_000}), rows[:150_000], 9000)
    first.save(tmp_path / "first.dsk")
    second = dsk.load(tmp_path / "first.dsk")
    assert getattr(second, option) == 30_000
    for density in (first, second):
        density.partial_fit(rows[150_000:])
    assert second.quantile(P, 1) == approx(first.quantile(P, 1), abs=0.01)
    forgotten, recent = second.tail_probability([[0, 0], [7.5, 7.5]])
    assert forgotten < 0.01 < 0.3 < recent


def test_times_and_durations_of_every_type(r):
    seconds = 1_700_000_000 + np.arange(5000)
    stamps = seconds.astype("datetime64[s]")
    x = drifting(r, 5000)[:, 0]
    expected = dsk.Density(half_life=600).fit(x, time=seconds).quantile(P)
    zoned = pd.DataFrame({"at": pd.to_datetime(stamps, utc=True).tz_convert("Asia/Tokyo"), "x": x})
    for half_life, rows, time in [
        ("10m", x, stamps),
        (datetime.timedelta(minutes=10), x, stamps.tolist()),
        (np.timedelta64(600_000, "ms"), zoned, "at"),
        (
            pd.Timedelta("10min"),
            pl.DataFrame({"x": x, "at": stamps.astype("datetime64[ms]")}),
            "at",
        ),
    ]:
        assert dsk.Density(half_life=half_life).fit(rows, time=time).quantile(P) == approx(expected)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda: dsk.Density(half_life=5, window=5).fit([1]), "not both"),
        (lambda: dsk.Density(half_life=0).fit([1]), "1 row or more"),
        (lambda: dsk.Density(window=np.inf).fit([1], time=[1]), "must be finite"),
        (lambda: dsk.Density(half_life="5m").fit([1]), "need time="),
        (lambda: dsk.Density(window="soon").fit([1], time=[1]), "not a duration"),
        (lambda: dsk.Density().fit([1], time=[1]), "only with a half-life or a window"),
        (lambda: dsk.Density(window=5).fit([1], time=[1, 2]), "one value for each row"),
        (lambda: dsk.Density(window=5).fit([1], time=[1]).partial_fit([1]), "each row needs one"),
        (
            lambda: dsk.Density(window=5).fit([1]).merge(dsk.Density(window=6).fit([1])),
            "forget differently",
        ),
        (lambda: dsk.Density(window=5, memory="50kB").fit([1]), "16 panes"),
        (lambda: dsk.Density(window=2).fit([1, np.nan, np.nan, np.nan]).pdf(1), "forgotten"),
    ],
)
def test_bad_requests(act, message):
    with pytest.raises(dsk.Error, match=message):
        act()
