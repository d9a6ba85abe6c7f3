"""Anomaly scores, tail probabilities and blame."""

import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import densketch as dsk


def correlated(r, n, d):
    return r.normal(size=(n, d)) + r.normal(size=(n, 1))


def unlike_columns(r, n):
    z = correlated(r, n, 6)
    sparse = np.where(z[:, 2] < 1, 0, np.exp(z[:, 2]))
    return np.c_[z[:, 0], np.exp(z[:, 1]), sparse, r.standard_cauchy(n), r.random(n), z[:, 5] ** 3]


# The rows to fit, and how to draw them.
LAWS = {
    "normal": (20_000, lambda r, n: r.normal(size=(n, 1))),
    "cauchy": (20_000, lambda r, n: r.standard_cauchy((n, 2))),
    "clusters": (20_000, lambda r, n: r.normal(size=(n, 3)) + 9 * r.integers(0, 6, (n, 1))),
    "unlike columns": (8000, unlike_columns),
    "collinear": (8000, lambda r, n: r.normal(size=(n, 2)) @ [[1, 2, 0, 1], [0, 0, 1, 1]]),
    "few rows": (400, lambda r, n: correlated(r, n, 16)),
    "wide": (600, lambda r, n: correlated(r, n, 100)),
}


def assert_uniform(p, fitted, slack=0.0):
    """Within the sampling error of the rows that were fitted and of those that were scored."""
    error = np.sqrt(1 / min(fitted, 4096) + 1 / len(p))
    for level in (0.002, 0.01, 0.05, 0.25, 0.5, 0.75, 0.95):
        allowed = 3.5 * error * np.sqrt(level * (1 - level)) + slack * min(level, 0.25)
        assert np.mean(p <= level) == pytest.approx(level, abs=allowed)


@pytest.fixture
def r():
    return np.random.default_rng(0)


@pytest.mark.parametrize("name", LAWS)
def test_tail_probability_is_uniform_on_new_rows(name, r):
    n, draw = LAWS[name]
    assert_uniform(dsk.Density().fit(draw(r, n)).tail_probability(draw(r, 20_000)), n)


@pytest.mark.filterwarnings("ignore::densketch.LeftOutWarning")
@pytest.mark.parametrize("name", ["cauchy", "clusters", "unlike columns", "few rows"])
@pytest.mark.parametrize("fitted_with_gaps", [False, True])
def test_tail_probability_is_uniform_with_scattered_gaps(name, fitted_with_gaps, r):
    n, draw = LAWS[name]
    old, new = draw(r, n), draw(r, 10_000)
    for rows in (old, new) if fitted_with_gaps else (new,):
        rows[r.random(rows.shape) < 0.25] = np.nan
    new = new[~np.isnan(new).all(axis=1)]
    assert_uniform(dsk.Density().fit(old).tail_probability(new), n, slack=0.1)


@pytest.mark.parametrize("width", [3, 6])
def test_tail_probability_is_uniform_without_any_one_column(width, r):
    d = dsk.Density().fit(unlike_columns(r, 8000)[:, :width])
    for column in range(width):
        new = unlike_columns(r, 10_000)[:, :width]
        new[:, column] = np.nan
        assert_uniform(d.tail_probability(new), 8000, slack=0.1)


def test_a_gap_is_marginalised_and_not_filled(r):
    t = r.normal(size=8000)
    d = dsk.Density().fit(np.c_[t, t + 0.3 * r.normal(size=8000)])
    # P(|Z| > 1.96) is 0.05, though beside a typical second value the row would be far out.
    assert d.tail_probability([1.96, np.nan])[0] == pytest.approx(0.05, abs=0.025)
    assert d.tail_probability([1.96, 0])[0] < 0.005


def test_a_row_with_no_value_has_no_answer(r):
    d = dsk.Density().fit(r.normal(size=(500, 2)))
    rows = [[0, 0], [np.nan, np.nan], [np.nan, 0]]
    for answers in d.anomaly_score(rows), d.tail_probability(rows), *d.blame(rows).T:
        assert np.isnan(answers).tolist() == [False, True, False]


def test_gaps_do_not_inflate_a_heavy_tail(r):
    rows = r.normal(size=(30_000, 32))
    rows[::100, :4] *= np.exp(r.exponential(2, (300, 1)))
    d = dsk.Density().fit(rows[:8000])
    gapped = np.where(r.random(rows.shape) < 0.1, np.nan, rows)[8000:]
    p = d.tail_probability(gapped)
    assert 3e-4 < np.mean(p < 1e-3) < 2e-3 and np.mean(p < 1e-4) < 6e-4


def test_ties_get_the_chance_of_a_row_at_least_as_strange(r):
    d = dsk.Density().fit(r.poisson(3, 50_000))
    p = d.tail_probability(r.poisson(3, 50_000))
    for level in np.unique(p):
        assert np.mean(p <= level) == pytest.approx(level, rel=0.1, abs=0.002)


def test_weights_count_as_repeats(r):
    x = r.uniform(-5, 5, 30_000)
    d = dsk.Density().fit(x, sample_weight=np.exp(-x * x / 2))
    assert_uniform(d.tail_probability(r.normal(size=20_000)), 4000)


@pytest.mark.parametrize("width", [1, 3, 256])
def test_tail_probability_keeps_falling(width, r):
    rows = np.zeros((5, width))
    rows[:, 0] = [20, 50, 5e3, 5e6, np.inf]
    d = dsk.Density().fit(r.normal(size=(1000, width)))
    p = d.tail_probability(rows)
    assert p[1] < 1e-3
    assert (np.diff(p) < 0).all()
    assert p[-1] > 0
    np.testing.assert_allclose(d.anomaly_score(rows), -np.log10(p))


@pytest.mark.parametrize("others", [[], [1e12]])
def test_outliers_do_not_mask_one_another(others, r):
    x = np.r_[r.normal(size=1000), 30, 0, 30, others]
    p = dsk.Density().fit(x).tail_probability(x)
    assert max(p[1000], p[1002]) < 1e-4 < p[:1000].min()


def test_a_crowd_of_anomalies_is_not_taken_for_normal(r):
    rows = np.r_[r.normal(size=(9500, 4)), r.normal(5, 0.05, (500, 4))]
    scores = dsk.Density().fit(rows).anomaly_score(rows)
    assert scores[9500:].min() > np.quantile(scores[:9500], 0.99)


@pytest.mark.parametrize("constant", [0, 7, 1e-12])
@pytest.mark.parametrize("width", [1, 3])
def test_leaving_a_constant_is_extreme(constant, width, r):
    rows = r.normal(size=(5000, width))
    rows[:, 0] = constant
    new = np.zeros((2, width))
    new[:, 0] = constant, 1.07 * constant or 1e-9
    d = dsk.Density().fit(rows)
    same, other = d.tail_probability(new)
    assert same > 0.9
    assert other < 1e-6
    assert d.blame(new)[1, 0] > 0.9


@pytest.mark.parametrize("law", ["normal", "lognormal"])
@pytest.mark.parametrize("strays", [0, 10])
def test_points_off_a_plane_are_extreme(law, strays, r):
    t = getattr(r, law)(size=999)
    rows = np.c_[t, 2 * t, r.normal(size=999)]
    rows[:strays, 1] += r.normal(size=strays)
    d = dsk.Density().fit(rows)
    on, off = d.tail_probability([[1, 2, 0], [1, 2.1, 0]])
    assert on > 0.2
    assert off < (0.02 if strays else 1e-4)
    assert d.blame([1, 2.1, 0])[0, 2] < 0.05


def test_mostly_zero_columns(r):
    x = np.where(r.random(9999) < 0.8, 0, r.lognormal(size=9999))
    zero, usual, large, negative = dsk.Density().fit(x).tail_probability([0, 1, 1000, -50])
    assert zero > 0.95
    assert 0.05 < usual < 0.2
    assert max(large, negative) < 0.002


@pytest.mark.parametrize(("scale", "shift"), [(1e-12, 0), (1e12, 0), (1, 1.7e9)])
def test_units_do_not_matter(scale, shift, r):
    rows = unlike_columns(r, 2000)
    moved = rows.copy()
    moved[:, ::2] = scale * rows[:, ::2] + shift
    before, after = (dsk.Density().fit(x).anomaly_score(x) for x in (rows, moved))
    np.testing.assert_allclose(after, before, atol=0.02)


@pytest.mark.parametrize("count", [1, 2, 4, 30])
@pytest.mark.parametrize("width", [1, 2, 7, 70])
def test_tiny_sketches_score(count, width, r):
    rows = r.normal(size=(count, width))
    d = dsk.Density().fit(rows)
    new = np.r_[rows, np.full((1, width), 1000)]
    new[0, 1::2] = np.nan
    p = d.tail_probability(new)
    assert 0 < p[-1] < p[:-1].min() <= p.max() <= 1
    np.testing.assert_allclose(d.blame(new).sum(axis=1), 1)


def test_blame_names_the_columns_at_fault(r):
    rows = r.normal(size=(5000, 6))
    rows[:, 4] = rows[:, 3] + 0.4 * rows[:, 4]
    d = dsk.Density().fit(rows)
    one, pair, gapped = d.blame(
        [[0, 6, 1, 0, 0, 0], [0, 1, 0, 1.5, -1.5, 0], [np.nan, 1, 7, np.nan, 1, 0]]
    )
    assert one[1] > 0.9
    assert pair[3] + pair[4] > 0.9
    assert gapped[2] > 0.9
    assert gapped[0] == gapped[3] == 0


def test_every_kind_of_table_and_thread_count_agree(r):
    frame = pd.DataFrame(unlike_columns(r, 12_000), columns=list("abcdef"))
    d = dsk.Density(n_jobs=1).fit(frame)
    scores = d.anomaly_score(frame.to_numpy())
    chunked = pa.Table.from_batches(pa.table(frame).to_batches(777))
    np.testing.assert_array_equal(d.anomaly_score(frame[list("fedcba")]), scores)
    np.testing.assert_array_equal(d.anomaly_score(chunked), scores)
    np.testing.assert_array_equal(d.blame(chunked), d.blame(frame))
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(d)).anomaly_score(frame), scores)
    np.testing.assert_array_equal(dsk.Density(n_jobs=2).fit(frame).anomaly_score(frame), scores)
    assert d.blame(frame[:0]).shape == (0, 6)


def test_bad_input_is_refused(r):
    with pytest.raises(dsk.Error, match="X has 2 features"):
        dsk.Density().fit(r.normal(size=(9, 3))).anomaly_score(np.zeros((4, 2)))
    with pytest.raises(dsk.Error, match="no rows"):
        dsk.Density().fit(np.empty((0, 2))).anomaly_score(np.zeros((4, 2)))
