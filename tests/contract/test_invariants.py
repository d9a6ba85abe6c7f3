"""What holds for every density, whatever the input."""

from functools import partial

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from measures import distance, integral, points_of, total_mass
from pytest import approx
from scipy import stats

import densketch as dsk

pytestmark = pytest.mark.filterwarnings("ignore::densketch.LeftOutWarning")


def correlated(columns, rho=0.7):
    return stats.multivariate_normal(cov=(1 - rho) * np.eye(columns) + rho)


def draw(law, rows, r):
    return law.rvs(rows, random_state=r).reshape(rows, -1)


@pytest.mark.parametrize("rows", [30, 3000, 100_000])
@pytest.mark.parametrize("kind", ["normal", "tilted", "skewed", "counts"])
def test_two_columns_integrate_to_one(new, raw, r, rows, kind):
    x = draw(correlated(2, 0.9 if kind == "tilted" else 0.3), rows, r)
    if kind == "skewed":
        x = np.c_[np.exp(x[:, 0]), stats.norm.cdf(x[:, 1])]
    if kind == "counts":
        x[:, 0] = np.where(x[:, 0] < 0, -3, r.poisson(np.exp(x[:, 0] / 2) + 3))
    density = new().fit(x)
    # Importance sampling, from a heavy-tailed law round the data, reaches a tilted ridge's tails.
    proposal = stats.multivariate_t(x.mean(axis=0), np.cov(x.T), df=1)
    points = draw(proposal, 400_000, r)
    ratios = density.pdf(points) / proposal.pdf(points)
    assert raw or ratios.min() >= 0
    assert ratios.mean() == approx(1, abs=4 * stats.sem(ratios) + 0.002)
    assert stats.sem(ratios) < (0.02 if raw else 0.01)


@pytest.mark.parametrize("columns", [3, 4])
def test_more_columns_integrate_to_one(new, raw, r, columns):
    axes, values = new().fit(draw(correlated(columns), 20_000, r)).grid(28)
    assert raw or values.min() >= 0
    assert integral(values, axes) == approx(1, abs=0.01)


def test_point_masses_integrate_to_one(new, r):
    x = r.normal(size=20_000)
    x[:6000], x[6000:7000] = 0.123, -2
    density = new().fit(x)
    near = np.linspace(-3e-3, 3e-3, 20_001)
    axis = np.unique(np.r_[np.linspace(-9, 9, 9001), near + 0.123, near - 2])
    assert np.trapezoid(density.pdf(axis), axis) == approx(1, abs=1e-3)


@pytest.mark.parametrize("columns", [1, 2, 3, 4])
def test_grid_is_the_pdf_at_its_points(new, raw, r, columns):
    x = np.cumsum(r.normal(size=(5000, columns)), axis=1)
    x[:, 0] = np.where(x[:, 0] < 0, -2, x[:, 0].round())
    density = new().fit(x)
    axes, values = density.grid({1: 10_000, 2: 600}.get(columns, 9))
    assert values.ravel() == approx(density.pdf(points_of(axes)), rel=1e-4)
    kept = values.ravel() > (1e-12 if raw else -np.inf)
    logs = density.logpdf(points_of(axes)[kept])
    assert np.log(values.ravel()[kept]) == approx(logs, abs=1e-4)


def test_cdf_is_the_integral_of_pdf(new, method, r):
    density = new().fit(r.gamma(2, size=5000))
    axis = np.linspace(0.2, 7, 20_001)
    # A mixture's cdf comes from the column's own grid, so the two agree only as estimates do.
    # That of a series leaves out the dips below zero.
    expected = approx(
        np.trapezoid(density.pdf(axis), axis),
        abs={"mixture": 1e-2, "series": 3e-3}.get(method, 1e-6),
    )
    assert np.diff(density.cdf(axis[[0, -1]])) == expected


def test_every_row_is_accounted_for(new, r):
    x = r.normal(size=(100_003, 3))
    x[r.random(x.shape) < 0.3] = np.nan
    x[5], x[6, 0] = np.inf, -1.7e308
    info = new(bounds={2: (-1, 2)}).fit(x).info()
    finite = np.abs(x) < 1e200
    used = finite & ((np.arange(3) < 2) | ((x >= -1) & (x <= 2)))
    assert info["rows"] == used.any(axis=1).sum()
    assert info["skipped_rows"] == len(x) - info["rows"]
    for j, column in enumerate(info["columns"]):
        values = x[used[:, j], j]
        assert column["missing"] == (~finite[:, j]).sum()
        assert column["out_of_bounds"] == (finite[:, j] & ~used[:, j]).sum()
        assert (column["min"], column["max"]) == (values.min(), values.max())
        assert column["mean"] == approx(values.mean(), abs=1e-14)


@pytest.mark.frame
def test_a_column_uses_the_values_of_incomplete_rows(new, r):
    x = r.normal(size=(100_000, 2))
    x[x[:, 0] > 0, 1] = np.nan
    assert new().fit(x).quantile([0.1, 0.9], 0) == approx([-1.28, 1.28], abs=0.02)
    x[x[:, 0] <= 0, 0] = np.nan
    assert np.isfinite(new().fit(x).logpdf([[1, 0]]))


@pytest.mark.parametrize(("columns", "budget"), [(1, 50_000), (2, 10**6), (4, 4 * 10**6)])
def test_memory_is_fixed_by_the_budget(new, r, columns, budget):
    density = new(memory=budget)
    for step in range(60):
        rows = 2.0**step * r.standard_cauchy((int(r.integers(1, 9000)), columns))
        density.partial_fit(rows, sample_weight=r.random(len(rows)))
        assert density.info()["memory"] <= budget
    with pytest.raises(dsk.Error, match="too few"):
        new(memory=1000).fit(rows)


@pytest.mark.parametrize("columns", [1, 2, 3, 4])
@pytest.mark.parametrize("arrangement", ["batches", "sorted", "shards", "sorted shards"])
def test_arrangement_matters_less_than_sampling_error(new, box, method, r, columns, arrangement):
    new = partial(new, bounds=box(-6, 6))
    truth = correlated(columns)
    x, draws = draw(truth, 300_000, r), draw(truth, 5000, r)
    reference = new().fit(x)
    if "sorted" in arrangement:
        x = x[np.argsort(x[:, 0])]
    density = new()
    if "shards" in arrangement:
        for shard in np.split(x, [10, 50_000, 100_000, 110_000, 200_000, 250_000]):
            density.merge(new().fit(shard))
    else:
        for batch in np.array_split(x, 70):
            density.partial_fit(batch)
    assert density.info()["rows"] == len(x)
    # Two independent samples' densities lie this far apart. With a mixture's few parameters, one
    # such distance is too noisy to judge by.
    others = [new().fit(draw(truth, len(x), r)) for _ in range(3 if method == "mixture" else 1)]
    sampling_error = np.mean([distance(other.pdf, reference.pdf, draws) for other in others])
    pooled = method == "mixture" or (method == "copula" and columns > 1)
    allowance = 2.5 if pooled else 1  # Another pool is another sample.
    assert distance(density.pdf, reference.pdf, draws) < allowance * sampling_error


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_threads_change_only_rounding(new, r, columns):
    x = np.cumsum(r.standard_t(3, size=(500_000, columns)), axis=1).round(2)
    one, two = (new(n_jobs=jobs).fit(x) for jobs in (1, 2))
    assert one.info() == two.info()
    assert one.pdf(x[:20_000]) == approx(two.pdf(x[:20_000]), rel=1e-6)


@pytest.mark.parametrize("rows", [100, 50_000])
@pytest.mark.parametrize("frozen", [False, True])
def test_a_file_gives_the_same_density(new, r, tmp_path, rows, frozen):
    x = np.c_[r.poisson(2, rows), r.normal(size=rows), np.maximum(0, r.normal(size=rows))]
    x[:, 1] += 3 * x[:, 0]
    density = new().fit(x).partial_fit(x[:7])
    density.save(tmp_path / "d.dsk", frozen=frozen)
    loaded = dsk.load(tmp_path / "d.dsk")
    assert (loaded.pdf(x) == density.pdf(x)).all()
    assert (loaded.cdf(x[:, 2], 2) == density.cdf(x[:, 2], 2)).all()
    assert loaded.info()["columns"] == density.info()["columns"]


@pytest.mark.parametrize("rows", [100, 50_000])
def test_a_frozen_file_holds_no_rows(new, r, tmp_path, rows):
    x = r.normal(size=(rows, 2))
    density = new().fit(x)
    inner = x[(x > x.min(axis=0)) & (x < x.max(axis=0))]

    def values_in_file(frozen):
        density.save(tmp_path / "d.dsk", frozen=frozen)
        data = (tmp_path / "d.dsk").read_bytes()
        words = [np.frombuffer(data, np.uint64, len(data) // 8 - 1, shift) for shift in range(8)]
        return np.isin(inner.view(np.uint64), np.concatenate(words)).sum()

    assert values_in_file(frozen=False) >= 2 * density.info()["held_rows"] - 4
    assert values_in_file(frozen=True) == 0
    with pytest.raises(dsk.Error, match="frozen"):
        dsk.load(tmp_path / "d.dsk").partial_fit(x)


def test_a_lone_outlier_leaves_no_peak_at_its_other_values(new, r):
    x = np.r_[r.normal(size=(5000, 3)), [[300, 0.8, -1.1]]]
    own, *beside = new().fit(x).logpdf([[300, 0.8, -1.1], [300, 0.7, -1], [300, 0.9, -1.2]])
    assert not own > max(beside) + 1


def test_a_damaged_file_is_refused(new, r, tmp_path):
    path = tmp_path / "d.dsk"
    new().fit(r.normal(size=(50_000, 2))).save(path)
    data = path.read_bytes()
    for place in [0, 3, 9, 13, 25, *r.integers(0, len(data), 20), len(data) - 1]:
        flipped = bytearray(data)
        flipped[place] ^= 0x10
        for damaged in (flipped, data[:place], data + b"\0"):
            path.write_bytes(damaged)
            with pytest.raises(dsk.Error, match=r"d\.dsk: .*(corrupt|truncated|not a sketch)"):
                dsk.load(path)


@settings(
    max_examples=150,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    arrays.arrays(
        np.float64,
        st.tuples(st.integers(1, 400), st.integers(1, 3)),
        elements=st.floats(-1e200, 1e200) | st.integers(-3, 3).map(float),
    )
)
def test_any_finite_rows_give_a_usable_density(new, raw, x):
    density = new(memory="200kB")
    for batch in (x[:1].repeat(3000, axis=0), x.repeat(20, axis=0)):
        density.partial_fit(batch)
    for fitted in (density, new().fit(x)):
        logs = fitted.logpdf(x)
        assert (np.isfinite(logs) | (raw & (logs == -np.inf))).all()
        quantiles = fitted.quantile(np.linspace(0, 1, 21), 0)
        assert (np.diff(quantiles) >= 0).all()
        assert raw or (quantiles[0], quantiles[-1]) == (x[:, 0].min(), x[:, 0].max())
        assert (np.diff(fitted.cdf(np.sort(x[:, 0]), 0)) >= -1e-12).all()


def test_total_mass_on_few_rows(new, raw, r):
    for rows in (2, 5, 20):
        assert total_mass(new().fit(r.normal(size=rows))) == approx(1, abs=0.05 if raw else 2e-3)
