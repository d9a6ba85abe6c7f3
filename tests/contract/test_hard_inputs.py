"""Inputs that other density tools get wrong, each with its right answer."""

import numpy as np
import pytest
from measures import distance, total_mass
from pytest import approx
from scipy import stats

import densketch as dsk


def whole(density, rows):
    return density.fit(rows)


def streamed(density, rows):
    for batch in np.array_split(rows, 1 + len(rows) // 3000):
        density.partial_fit(batch)
    return density


@pytest.fixture(params=[whole, streamed])
def fit(request, new):
    return lambda rows, **options: request.param(new(**options), rows)


@pytest.mark.frame
@pytest.mark.parametrize("rows", [10**4, 2 * 10**5])
@pytest.mark.parametrize("outlier", [1e12, -1e38, 1e150])
@pytest.mark.parametrize("place", [0, -1])
def test_one_outlier(fit, r, rows, outlier, place):
    x = r.normal(size=rows)
    plain = fit(x)
    x[place] = outlier
    density = fit(x)
    assert density.pdf(0.0) == approx(0.399, abs=0.02)
    assert density.info()["memory"] < plain.info()["memory"] + 150_000


@pytest.mark.frame
def test_outliers_in_a_joint_density(fit, r):
    x = r.normal(size=(10**5, 2))
    x[::400, 0] = 1e9 * r.standard_cauchy(250)
    x[-1] = -1e12
    truth = stats.multivariate_normal([0, 0])
    assert distance(fit(x).pdf, truth.pdf, r.normal(size=(5000, 2))) < 0.03


@pytest.mark.frame
def test_a_cluster_of_outliers_has_a_peak(fit, r):
    density = fit(r.permutation(np.r_[r.normal(size=10**5), r.normal(1e6, 1, 300)]))
    assert density.pdf(1e6) == approx(0.003 * 0.399, rel=0.3)


@pytest.mark.parametrize("columns", [1, 2, 3])
@pytest.mark.parametrize("unit", [1e-12, 1e12, -3.7])
def test_units(fit, method, r, columns, unit):
    x = np.cumsum(r.gamma(4, size=(40_000, columns)), axis=1)
    scaled = fit(unit * x).pdf(unit * x[:300]) * abs(unit) ** columns
    ratios = scaled / fit(x).pdf(x[:300])
    # The wavelet is not symmetric, so a mirrored column gives a slightly different estimate.
    if unit < 0 and method == "copula":
        # That is enough to start its mixture elsewhere, and end in another fit that is as good.
        assert np.log(ratios).mean() == approx(0, abs=0.04)
    elif unit < 0 and method == "series":
        # Its values near zero make some ratios wild.
        assert np.median(np.abs(ratios - 1)) < 0.15
    else:
        assert np.abs(ratios - 1).mean() < (1e-4 if unit > 0 else 0.03)


def test_offset(fit, r):
    x = r.normal(size=10**4)
    assert fit(1.7e9 + x).pdf(1.7e9 + x[:100]) == approx(fit(x).pdf(x[:100]), rel=1e-3)
    narrow = (1e4 + 0.05 * r.normal(size=999)).astype(np.float32)
    (axis,), values = fit(narrow).grid(2000)
    mean = np.average(axis, weights=values)
    assert np.average((axis - mean) ** 2, weights=values) == approx(0.0025, rel=0.15)


@pytest.mark.frame
def test_two_scales(fit, r):
    density = fit(np.r_[r.normal(0, 0.01, 5000), r.normal(10, 1, 5000)])
    assert density.pdf([0, 10]) == approx([19.9, 0.2], rel=0.07)


@pytest.mark.shape
@pytest.mark.parametrize(
    ("law", "rows"),
    [(stats.cauchy(), 10**4), (stats.lognorm(2), 10**5), (stats.pareto(0.5), 10**5)],
)
def test_heavy_tails(fit, r, law, rows):
    density = fit(law.rvs(rows, random_state=r))
    assert total_mass(density) == approx(1, abs=3e-3)
    assert distance(density.pdf, law.pdf, law.rvs(5000, random_state=r)) < 3.5 / rows**0.45


@pytest.mark.shape
@pytest.mark.parametrize("rows", [10**4, 10**5])
def test_a_bound(fit, r, rows):
    x = r.exponential(size=rows)
    below = -np.geomspace(1e9, 1e-12, 5000)
    density = fit(x)
    assert np.trapezoid(density.pdf(below), below) < 1 / rows
    assert np.isfinite(density.logpdf(below)).all()
    assert density.pdf([1e-9, 0.01]) == approx([1, 1], abs=0.1)

    declared = fit(x, bounds=(0, None))
    assert not declared.pdf(below).any()
    assert declared.pdf([0, 0.01]) == approx([1, 1], abs=0.1)
    assert total_mass(declared) == approx(1, abs=1e-3)


@pytest.mark.shape
def test_walls_are_found_anywhere(fit, r):
    density = fit(r.uniform(-7, -5, 10**4))
    assert density.pdf([-6.995, -5.005]) == approx([0.5, 0.5], abs=0.04)
    assert density.pdf([-7.01, -4.99]).max() < 0.01


@pytest.mark.shape
def test_mostly_zeros(fit, r):
    x = np.where(r.random(9999) < 0.8, 0, r.lognormal(size=9999))
    density = fit(x)
    assert density.cdf(0) - density.cdf(-1e-9) == approx((x == 0).mean(), abs=1e-3)
    assert density.quantile([0.1, 0.7]) == approx([0, 0], abs=0)
    points = np.array([0.3, 1, 2, 4])
    assert density.pdf(points) == approx(0.2 * stats.lognorm(1).pdf(points), rel=0.2)


@pytest.mark.frame
@pytest.mark.parametrize("value", [7.0, 0.0, -1e-9])
def test_constant(fit, value):
    density = fit(np.full(5000, value))
    assert (density.quantile([0, 1e-6, 0.5, 1]) == value).all()
    assert -np.inf < density.logpdf(value + 0.5) < density.logpdf(value) - 20
    density.partial_fit([value + 0.5])
    assert (density.quantile([0, 0.01, 0.5, 0.99]) == value).all()
    assert density.logpdf(value + 0.5) < density.logpdf(value) - 10


def test_a_constant_is_every_quantile(fit):
    density = fit(np.full(5000, 7.0))
    assert (density.quantile([0, 1e-6, 0.5, 1]) == 7).all()
    assert abs(density.pdf(7.5)) < 0.01 * density.pdf(7.0)


@pytest.mark.parametrize("coarse_share", [1, 0.5, 0.15])
def test_rounded(fit, raw, r, coarse_share):
    x = r.normal(size=10**5)
    density = fit(np.where(r.random(10**5) < coarse_share, x.round(1), x.round(2)))
    assert distance(density.pdf, stats.norm.pdf, r.normal(size=5000)) < (0.04 if raw else 0.015)


@pytest.mark.frame
def test_a_declared_step(fit, r):
    x = 0.5 * np.round(r.normal(size=30) / 0.5)
    assert fit(x, step=0.5).pdf(np.linspace(-1, 1, 99)).max() < 0.7
    assert fit(np.tile(x, 100), step=0).pdf(0.0) > 10


@pytest.mark.shape
@pytest.mark.parametrize(("mean", "unit"), [(3, 1), (0.2, 1), (40, 1), (3, 5), (3, 0.5)])
def test_counts(fit, r, mean, unit):
    x = unit * r.poisson(mean, 10**5)
    density = fit(x)
    values = unit * np.arange(-1, 70)
    exact = (x[:, None] <= values).mean(axis=0)
    assert density.cdf(values) == approx(exact, abs=3e-3)
    assert density.pdf(values[1:]) * unit == approx(np.diff(exact), abs=3e-3)
    assert (density.cdf(values + 0.9 * unit) == density.cdf(values)).all()
    quantiles = density.quantile(np.linspace(0, 1, 101))
    assert np.isin(quantiles, values).all()
    assert (density.quantile(density.cdf(quantiles)) == quantiles).all()


@pytest.mark.shape
@pytest.mark.parametrize("clusters", [5, 20, 50])
def test_far_clusters(fit, r, clusters):
    density = fit(r.normal(size=10**5) + 1e6 * r.integers(0, clusters, 10**5))
    for offset in (-1, 0, 1):
        heights = density.pdf(1e6 * np.arange(clusters) + offset) * clusters
        assert heights == approx(stats.norm.pdf(offset), rel=0.025 * clusters**0.5)


@pytest.mark.shape
@pytest.mark.parametrize("late_rows", [200_000, 20_000])
def test_late_structure(fit, r, late_rows):
    density = fit(np.r_[r.normal(size=800_000), r.normal(1, 1e-4, late_rows)])
    share = late_rows / (800_000 + late_rows)
    points = 1 + 1e-4 * np.array([-1, 0, 1])
    assert density.pdf(points) == approx(share * stats.norm(1, 1e-4).pdf(points), rel=0.05)
    assert density.pdf(0.0) == approx((1 - share) * 0.399, rel=0.02)


def test_collinear(fit, raw, r):
    t = r.normal(size=999)
    x = np.c_[t, 2 * t, r.normal(size=999)]
    density = fit(x)
    on_plane = density.logpdf(x)
    off_plane = density.logpdf([[0, 1, 0], [1, -2, 0]])
    assert raw or np.isfinite(np.r_[on_plane, off_plane]).all()
    assert (on_plane > off_plane.max()).mean() >= (0.5 if raw else 1)


@pytest.mark.parametrize("columns", [1, 2, 4])
@pytest.mark.parametrize("rows", [1, 2, 4])
def test_tiny(fit, raw, r, rows, columns):
    x = r.normal(size=(rows, columns))
    density = fit(x)
    assert np.isfinite(density.logpdf(x if raw else np.r_[x, x + 1])).all()
    assert x[:, 0].min() <= density.quantile(0.5, 0) <= x[:, 0].max()


def test_no_rows(new):
    density = new().fit(np.empty((0, 2)))
    assert density.info()["rows"] == 0
    with pytest.raises(dsk.Error, match="no rows"):
        density.pdf([[0, 0]])


def test_not_finite(fit, r):
    x = r.normal(size=50_000)
    with pytest.warns(dsk.LeftOutWarning, match="missing or not finite"):
        density = fit(np.r_[np.full(1000, np.nan), x, np.inf])
    info = density.info()
    assert (info["rows"], info["skipped_rows"], info["columns"][0]["missing"]) == (
        50_000,
        1001,
        1001,
    )
    assert info["columns"][0]["max"] == x.max()
    assert density.pdf(0.0) == approx(0.399, abs=0.01)


@pytest.mark.parametrize("direction", [1, -1])
def test_sorted(fit, box, r, direction):
    def draw(n):
        return r.normal(size=n) + 8 * r.integers(0, 4, n)

    def truth(x):
        return stats.norm.pdf(x[:, None] - 8 * np.arange(4)).mean(axis=1)

    x, draws = draw(10**5), draw(20_000)
    shuffled = fit(x, bounds=box(-6, 30))
    error = distance(shuffled.pdf, truth, draws)
    in_order = fit(np.sort(x)[::direction], bounds=box(-6, 30))
    assert distance(in_order.pdf, shuffled.pdf, draws) < error


@pytest.mark.parametrize("columns", [1, 2])
def test_weights_are_like_repeated_rows(new, box, r, columns):
    x = r.normal(size=(20_000, columns))
    weights = r.integers(0, 3, 20_000) + 3 * (x[:, 0] > 1)
    weighted = new(bounds=box(-5, 5)).fit(x, sample_weight=weights)
    repeated = new(bounds=box(-5, 5)).fit(np.repeat(x, weights, axis=0))
    points = np.linspace(-3, 3, 61)
    assert weighted.cdf(points, 0) == approx(repeated.cdf(points, 0), abs=3e-3)
    assert distance(weighted.pdf, repeated.pdf, np.repeat(x, weights, axis=0)) < 0.08
    assert weighted.info()["columns"][0]["mean"] == approx(np.average(x[:, 0], weights=weights))


@pytest.mark.frame
def test_a_table_of_counts(new, r):
    values, counts = np.unique(r.poisson(3, 10**6), return_counts=True)
    density = new().fit(values, sample_weight=counts)
    assert density.cdf(values) == approx(np.cumsum(counts) / 10**6, abs=1e-4)


def test_zero_weights_do_nothing_and_negative_ones_are_refused(new, r):
    x = r.normal(size=5000)
    density = new().fit(np.r_[x, 1e6, 50], sample_weight=np.r_[np.full(5000, 1e-30), 0, 0])
    assert density.pdf(x) == approx(new().fit(x).pdf(x), rel=1e-5)
    before = density.info()
    assert (before["skipped_rows"], before["columns"][0]["max"]) == (2, x.max())
    for weight in (-1, np.inf):
        with pytest.raises(dsk.Error, match="weight"):
            density.partial_fit([1, 2], sample_weight=[1, weight])
    assert density.info() == before


@pytest.mark.frame
@pytest.mark.parametrize("columns", [1, 2, 4])
@pytest.mark.parametrize("correlated", [False, True])
def test_far_queries(fit, r, columns, correlated):
    x = r.normal(size=(10**4, columns))
    density = fit(np.cumsum(x, axis=1) if correlated else x)
    for direction in np.r_[np.eye(columns), -np.ones((1, columns))]:
        logs = density.logpdf(np.outer([0, 5, 50, 5e6, 1e180], 2 * direction))
        assert np.isfinite(logs).all()
        assert (np.diff(logs) < 0).all()
    assert density.pdf(np.full((1, columns), np.inf)) == 0
    assert np.isnan(density.pdf(np.full((1, columns), np.nan)))


@pytest.mark.parametrize("law", [stats.norm(), stats.expon(), stats.cauchy()])
@pytest.mark.parametrize("rows", [10, 10**5])
def test_inverse(fit, box, r, law, rows):
    x = law.rvs(rows, random_state=r)
    density = fit(x, bounds=box(x.min(), x.max()))
    p = [0, 1e-9, 1e-4, 0.5, 0.999, 1]
    assert density.cdf(density.quantile(p)) == approx(p, abs=1e-9)
    assert density.quantile(density.cdf(x[:50])) == approx(x[:50], rel=1e-6, abs=1e-8)
    assert density.quantile([0, 1]).tolist() == [x.min(), x.max()]


@pytest.mark.parametrize("choice", ["auto", "mixture"])
def test_wide(r, choice):
    covariance = 0.5 * np.eye(16) + 0.5
    truth = stats.multivariate_normal(cov=covariance)
    density = dsk.Density(choice, memory="1MB").fit(truth.rvs(400, random_state=r))
    assert density.info()["memory"] <= 10**6
    fresh = truth.rvs(2000, random_state=r)
    assert density.logpdf(fresh).mean() > truth.logpdf(fresh).mean() - 1


def test_empty_is_the_identity_of_merge(new, r, tmp_path):
    x = r.normal(size=4)
    merged = None
    for rows in np.split(x, [0, 1, 2, 2]):
        new().fit(rows).save(tmp_path / "part.dsk")
        part = dsk.load(tmp_path / "part.dsk")
        merged = merged.merge(part) if merged else part
        merged.save(tmp_path / "all.dsk")
    assert dsk.load(tmp_path / "all.dsk").pdf(x) == approx(new().fit(x).pdf(x), rel=1e-6)

    large = new().fit(r.normal(size=10**5))
    expected = large.pdf(x)
    assert (new().fit([]).merge(large).pdf(x) == expected).all()
    assert (large.merge(new().fit([])).pdf(x) == expected).all()


@pytest.mark.shape
@pytest.mark.parametrize("codes", [[200, 301, 404, 500], [2, 16, 17, 18, 20, 24], [22, 443, 8080]])
def test_codes_are_not_taken_for_rounded_values(new, r, codes):
    x = r.choice(codes, 20_000, p=r.dirichlet(np.full(len(codes), 5)))
    exact = [np.mean(x <= code) for code in codes]
    assert new().fit(x).cdf(codes) == approx(exact, abs=5e-3)


def test_pairs_of_far_codes_keep_their_mass(r):
    hosts = np.array([1e3, 2e3, 5e3, 2**48 + 1e6, 2**48 + 3e6, 2**48 + 4e6])
    source = r.integers(0, 6, 3000)
    rows = np.c_[hosts[source], hosts[source // 3 * 3 + r.integers(0, 3, 3000)]]
    found = dsk.Density().fit(rows).probability(rows[0], rows[0])
    assert found == approx(np.all(rows == rows[0], axis=1).mean(), abs=0.005)
