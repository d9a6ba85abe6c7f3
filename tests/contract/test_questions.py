"""Each question, against closed forms. A series answers from its positive part."""

import functools
import pickle

import numpy as np
import pytest
from measures import integral
from pytest import approx
from scipy import stats

import densketch as dsk

ROWS = 200_000
MEAN = np.array([1.0, -20.0, 300.0])
SCALE = np.array([1.0, 5.0, 0.1])
# A joint grid is sheared at the second, and its marginals and conditionals then go another way.
CORRELATIONS = [0.4, 0.97]


def covariance(rho):
    return ((1 - rho) * np.eye(3) + rho) * np.outer(SCALE, SCALE)


@functools.cache
def normal(method, rho, columns=3):
    rows = np.random.default_rng(1).multivariate_normal(MEAN, covariance(rho), ROWS)
    options = {"level": 5, "threshold": "none"} if method == "series" else {}
    return dsk.Density(method, **options).fit(rows[:, :columns])


@functools.cache
def orders(method):
    """A count, a tip that is zero more often when the count is low, and a price that follows it."""
    r = np.random.default_rng(2)
    count = r.poisson(3, ROWS)
    tip = np.where(r.random(ROWS) < np.where(count < 3, 0.8, 0.3), 0, r.lognormal(size=ROWS))
    rows = np.c_[count, tip, r.normal(count, 2)]
    return dsk.Density(method).fit(rows), rows


@pytest.fixture(params=CORRELATIONS)
def rho(request, raw):
    if raw and request.param > 0.9:
        return 0.7  # A series cannot resolve a thinner ridge.
    return request.param


def test_boxes(method, raw, rho):
    law = stats.multivariate_normal(MEAN, covariance(rho))
    for low, high in [
        ([-1, -0.5, -9], [0.5, 9, 1]),
        ([-np.inf, 0, -np.inf], [0.3, np.inf, np.inf]),
        ([-np.inf, 1, 1], [np.inf] * 3),
        ([2.5, 2.5, -np.inf], [np.inf] * 3),
    ]:
        low, high = MEAN + SCALE * low, MEAN + SCALE * high
        exact = law.cdf(high, lower_limit=low)
        found = normal(method, rho).probability(low, high)
        assert found == approx(exact, abs=(0.03 if raw else 0.01) * np.sqrt(exact) + 5e-5)


def test_one_side_is_the_cdf_and_no_side_is_everything(method):
    density = normal(method, 0.4)
    assert density.probability(high={1: -18}) == approx(density.cdf(-18, 1), abs=1e-12)
    assert density.probability() == 1
    assert density.probability([0, -20, 300], [1, -21, 301]) == 0


def test_histogram_is_the_probability_of_each_cell(method, rho):
    density = normal(method, rho, columns=2)
    edges = [np.r_[-np.inf, MEAN[j] + SCALE[j] * np.linspace(-2, 2, 7), np.inf] for j in range(2)]
    rows = np.random.default_rng(3).multivariate_normal(MEAN, covariance(rho), 2_000_000)
    expected = np.histogram2d(rows[:, 0], rows[:, 1], edges)[0] / len(rows)
    assert density.histogram(edges) == approx(expected, abs=0.003)
    assert density.histogram(edges).sum() == approx(1, abs=1e-3)


@pytest.mark.parametrize("columns", [[1], [0, 1], [2, 0], [2, 1, 0]])
def test_marginals(method, rho, columns):
    law = stats.multivariate_normal(MEAN[columns], covariance(rho)[np.ix_(columns, columns)])
    points = law.rvs(5000, random_state=4)
    errors = normal(method, rho).marginal(columns).pdf(points) / law.pdf(points) - 1
    assert np.median(np.abs(errors)) < 0.02 * len(columns)


@pytest.mark.parametrize("given", [[0], [2], [0, 1], [1, 2]])
def test_conditionals(method, rho, given):
    cov, rest = covariance(rho), [j for j in range(3) if j not in given]
    values = (MEAN + 0.7 * SCALE)[given]
    slopes = cov[np.ix_(rest, given)] @ np.linalg.inv(cov[np.ix_(given, given)])
    mean = MEAN[rest] + slopes @ (values - MEAN[given])
    left = cov[np.ix_(rest, rest)] - slopes @ cov[np.ix_(given, rest)]
    density = normal(method, rho).conditional(dict(zip(given, values, strict=True)))

    law = stats.multivariate_normal(mean, left)
    points = law.rvs(5000, random_state=5)
    assert np.median(np.abs(density.pdf(points) / law.pdf(points) - 1)) < 0.08
    for j, deviation in enumerate(np.sqrt(np.diag(left))):
        scores = (density.quantile(stats.norm.cdf([-1, 0, 1]), j) - mean[j]) / deviation
        assert scores == approx([-1, 0, 1], abs=0.12)
    axes, values = density.grid(150)
    assert integral(values, axes) == approx(1, abs=0.01)


@pytest.mark.parametrize("given", [0, 1])
def test_a_conditional_on_an_interval(method, rho, given):
    other = 1 - given
    density = normal(method, rho, columns=2).conditional(
        {given: (MEAN[given] + SCALE[given], None)}
    )
    cut = stats.truncnorm(1, np.inf)
    moments = density.moments()
    assert (moments.mean[0] - MEAN[other]) / SCALE[other] == approx(rho * cut.mean(), abs=0.03)
    variance = 1 - rho**2 * (1 - cut.var())
    assert moments.variance[0] / SCALE[other] ** 2 == approx(variance, rel=0.06)


def test_moments(method, rho):
    moments = normal(method, rho).moments()
    assert (moments.mean - MEAN) / SCALE == approx(np.zeros(3), abs=0.01)
    assert moments.covariance == approx(covariance(rho), rel=0.04)
    assert moments.skewness == approx(np.zeros(3), abs=0.03)
    assert moments.excess_kurtosis == approx(np.zeros(3), abs=0.08)


@pytest.mark.shape
def test_moments_of_a_skewed_column(new, r):
    moments = new().fit(r.gamma(4, 1e-30, ROWS)).moments()
    assert np.r_[moments[:4]] / [4e-30, 4e-60, 1, 1.5] == approx(np.ones(4), rel=0.06)


def test_draws_follow_the_density(method, rho):
    rows = normal(method, rho).sample(20_000, random_state=0)
    scores = np.linalg.solve(np.linalg.cholesky(covariance(rho)), (rows - MEAN).T)
    for direction in [*np.eye(3), np.ones(3) / np.sqrt(3)]:
        assert stats.kstest(direction @ scores, "norm").statistic < 0.02
    assert abs(np.corrcoef(rows[1:, 0], rows[:-1, 0])[0, 1]) < 0.03


def test_draws_depend_on_the_seed_alone(method):
    density = normal(method, 0.4)
    first = density.sample(5000, random_state=7)
    density.n_jobs = 1
    assert np.array_equal(first[:3000], density.sample(3000, random_state=7))
    density.n_jobs = None
    assert not np.array_equal(density.sample(10), density.sample(10))


def test_an_expectation_and_its_standard_error(method):
    density = normal(method, 0.4)
    value, error = density.expectation(lambda x: (x[:, 0] - 1) ** 2, 400_000, random_state=0)
    assert error == approx(np.sqrt(2 / 400_000), rel=0.05)
    assert value == approx(1, abs=0.04)


@pytest.mark.parametrize("columns", [1, 2])
def test_modes(new, r, columns):
    centres = np.array([[0.0, 0.0], [5, 3], [-6, 4]])[:, :columns]
    rows = r.normal(size=(ROWS, columns)) + centres[r.choice(3, ROWS, p=[0.6, 0.3, 0.1])]
    modes = new().fit(rows).modes()
    assert np.array([mode.point for mode in modes]) == approx(centres, abs=0.4)
    assert [mode.mass for mode in modes] == approx([0.6, 0.3, 0.1], abs=0.04)
    assert modes[0].density == approx(0.6 * stats.norm.pdf(0) ** columns, rel=0.1)


def test_a_bell_has_one_mode(method, rho):
    [mode] = normal(method, rho).modes()
    assert (mode.point - MEAN) / SCALE == approx(np.zeros(3), abs=0.5)


def test_highest_density_regions(new, raw, method, r):
    options = {"threshold": "none", "level": 6} if raw else {}
    bells = new(**options).fit(r.normal(size=ROWS) + 10 * r.integers(0, 2, ROWS))
    level, intervals = bells.highest_density_region(0.9)
    z = stats.norm.ppf(0.95)
    assert np.array(intervals) == approx(np.array([[-z, z], [10 - z, 10 + z]]), abs=0.05)
    assert level == approx(stats.norm.pdf(z) / 2, rel=0.05)

    peak = stats.multivariate_normal(MEAN[:2], covariance(0.4)[:2, :2]).pdf(MEAN[:2])
    level, intervals = normal(method, 0.4, columns=2).highest_density_region(0.5)
    assert (level, intervals) == (approx(peak / 2, rel=0.03), [])


@pytest.mark.shape
def test_counts_and_point_masses(method):
    density, rows = orders(method)
    count, tip, price = rows.T
    assert density.probability({0: 2}, {0: 2}) == approx(np.mean(count == 2), abs=1e-3)
    assert density.point_masses(1) == {0: approx(np.mean(tip == 0), abs=1e-3)}
    both = np.mean((count <= 2) & (tip == 0))
    assert density.probability(high=[2, 0, None]) == approx(both, abs=0.02)

    given = density.conditional({0: 5})
    assert given.cdf(0, 0) == approx(0.3, abs=0.04)
    assert given.quantile(0.5, 1) == approx(5, abs=0.15)
    untipped = density.conditional({1: 0})
    assert untipped.moments().mean == approx(rows[tip == 0][:, [0, 2]].mean(axis=0), abs=0.08)

    draws = density.sample(20_000, random_state=0)
    assert np.array_equal(draws[:, 0], np.round(draws[:, 0]))
    assert np.mean(draws[:, 1] == 0) == approx(np.mean(tip == 0), abs=0.02)
    assert np.all(draws.min(axis=0) >= rows.min(axis=0))
    assert np.corrcoef(draws[:, 0], draws[:, 2])[0, 1] == approx(
        np.corrcoef(count, price)[0, 1], abs=0.03
    )


@pytest.mark.frame
def test_one_column_of_many_is_as_sharp_as_one_alone(method):
    density, rows = orders(method)
    p = np.r_[0.001, np.linspace(0.01, 0.99, 50), 0.999]
    for j in range(3):
        alone = dsk.Density().fit(rows[:, j])
        assert density.quantile(p, j) == approx(alone.quantile(p), rel=2e-3, abs=2e-3)


def test_a_derived_density_is_a_frozen_sketch(method, tmp_path):
    density = normal(method, 0.4).conditional({1: -19})
    density.save(tmp_path / "given.dsk")
    points = density.sample(100)
    for copy in [dsk.load(tmp_path / "given.dsk"), pickle.loads(pickle.dumps(density))]:
        assert np.array_equal(copy.pdf(points), density.pdf(points))
        assert copy.quantile(0.3, 1) == density.quantile(0.3, 1)
    with pytest.raises(dsk.Error, match="frozen"):
        density.partial_fit(points)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda d: d.marginal([]), "one or more columns"),
        (lambda d: d.marginal([0, 0]), "named once"),
        (lambda d: d.marginal([3]), "no column 3"),
        (lambda d: d.conditional({0: 1, 1: -20, 2: 300}), "every column is given"),
        (lambda d: d.conditional({0: (50, 60)}), "probability zero"),
        (lambda d: d.conditional({0: np.nan}), "not a number"),
        (lambda d: d.probability([0, 0], [1, 1]), "2 entries"),
        (lambda d: d.histogram([[1, 0], [0, 1], [0, 1]]), "rising order"),
        (lambda d: d.highest_density_region(1), "between 0 and 1"),
        (lambda d: d.sample(-1), "whole number"),
        (lambda d: d.expectation(lambda x: x), "gave shape"),
    ],
)
def test_bad_questions(ask, message):
    with pytest.raises(dsk.Error, match=message):
        ask(normal("wavelet", 0.4))


@pytest.mark.frame
@pytest.mark.parametrize(
    "rows", [[[1, 2]], [[7, 1], [7, 2], [7, 4]], [[t, 2 * t] for t in np.arange(99) / 7.1]]
)
def test_degenerate_tables_answer_every_question(new, rows):
    rows = np.array(rows, float)
    density = new().fit(rows)
    draws = density.sample(200)
    assert np.all((draws >= rows.min(axis=0)) & (draws <= rows.max(axis=0)))
    assert density.probability(rows.min(axis=0), rows.max(axis=0)) == 1
    assert np.isfinite(density.moments().covariance).all()
    assert sum(mode.mass for mode in density.modes()) == approx(1)
    assert density.highest_density_region().level > 0
    middle = rows[len(rows) // 2]
    for j in range(2):
        median = density.conditional({j: middle[j]}).quantile(0.5)
        assert median == approx(middle[1 - j], abs=0.3 * np.ptp(rows[:, 1 - j]) + 1e-3)


def test_a_frozen_sketch_scores_as_the_live_one_does(method, tmp_path):
    density = normal(method, 0.4)
    density.save(tmp_path / "frozen.dsk", frozen=True)
    rows = np.random.default_rng(6).multivariate_normal(MEAN, covariance(0.4), 5000)
    chances = dsk.load(tmp_path / "frozen.dsk").tail_probability(rows)
    assert np.array_equal(chances, density.tail_probability(rows))
    assert stats.kstest(chances, "uniform").statistic < 0.05


@pytest.mark.shape
@pytest.mark.parametrize("scale", [1e12, 1e30])
def test_huge_whole_numbers_can_be_given(new, r, scale):
    rows = np.round(scale * r.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], 50_000))
    assert new().fit(rows).conditional({0: scale}).quantile(0.5) / scale == approx(0.5, abs=0.06)


@pytest.mark.shape
def test_probabilities_of_a_few_rows_agree_with_their_draws(new, r):
    density = new().fit(r.normal(size=(4, 2)))
    corner = [density.quantile(0.8, j) for j in range(2)]
    drawn = np.all(density.sample(20_000) <= corner, axis=1).mean()
    assert density.probability(high=corner) == approx(drawn, abs=0.04)
