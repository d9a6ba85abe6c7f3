"""A quick guard on accuracy, against SciPy's KDE. `./dev bench` has the full study."""

import pickle

import numpy as np
import pandas as pd
import pytest
from densities import DENSITIES
from measures import DATA, needs_data
from more_densities import MORE, banana
from scipy import stats

import densketch as dsk


@pytest.mark.parametrize(
    ("name", "rows", "most"),
    [
        ("mw01_gaussian", 10**5, 1),
        ("mw10_claw", 10**4, 0.1),
        ("exponential", 10**4, 0.1),
        ("paper_mixture2", 10**4, 0.6),
        ("correlated2", 10**4, 0.8),
        ("banana3", 30_000, 0.4),
        ("correlated4", 30_000, 0.5),
        ("laplace4", 30_000, 0.3),
    ],
)
def test_squared_error_beside_scotts_rule(name, rows, most):
    law = (DENSITIES | MORE)[name]
    r = np.random.default_rng(1)
    x, points = law.sample(r, rows), law.sample(r, 600)
    truth = law.pdf(points)
    ours, scott = (
        ((pdf - truth) ** 2 / truth).mean()
        for pdf in (dsk.Density().fit(x).pdf(points), stats.gaussian_kde(x.T)(points.T))
    )
    assert ours < most * scott


@needs_data
@pytest.mark.parametrize(
    ("table", "columns"),
    [
        ("old_faithful.csv", ["eruptions", "waiting"]),
        ("diamonds.csv", ["carat", "price"]),
        ("diamonds.csv", ["x", "y", "z"]),
        ("nyc_taxis.csv", ["fare_amount", "tip_amount"]),
    ],
)
def test_held_out_likelihood_beats_scotts_rule(table, columns):
    rows = pd.read_csv(DATA / "tables" / table)[columns].sample(frac=1, random_state=0).to_numpy()
    test, train = np.split(rows, [min(500, len(rows) // 3)])
    lead = dsk.Density().fit(train).logpdf(test) - stats.gaussian_kde(train.T).logpdf(test.T)
    assert np.minimum(lead, 5).mean() > 0.05


def test_far_clusters_on_a_diagonal_stay_round():
    r = np.random.default_rng(0)
    density = dsk.Density().fit(1e6 * r.integers(0, 20, (10**5, 1)) + r.normal(size=(10**5, 2)))
    offsets = np.array([[0, 0], [1, 1], [1, -1]])
    truth = stats.norm.pdf(offsets).prod(axis=1) / 20
    assert density.pdf(7e6 + offsets) == pytest.approx(truth, rel=0.15)


@pytest.mark.filterwarnings("ignore::densketch.LeftOutWarning")
@pytest.mark.parametrize("present", [1e-3, 2e-4])
def test_a_column_that_is_nearly_always_missing(present):
    r = np.random.default_rng(0)
    rare = np.where(r.random(2 * 10**6) < present, r.lognormal(0, 3, 2 * 10**6), np.nan)
    density = dsk.Density()
    for batch in np.array_split(np.c_[r.normal(size=len(rare)), rare], 40):
        density.partial_fit(batch)
    p = np.array([0.1, 0.3, 0.5, 0.9])
    assert density.cdf(np.nanquantile(rare, p), 1) == pytest.approx(p, abs=0.03)


def test_a_wide_table_keeps_dependence_that_is_not_monotone():
    r = np.random.default_rng(0)
    law = banana(6)
    points = law.sample(r, 3000)
    loss = np.log(law.pdf(points)) - dsk.Density().fit(law.sample(r, 20_000)).logpdf(points)
    # The bent columns are uncorrelated, so a single normal would miss the bend.
    assert loss.mean() < 0.1


@pytest.mark.parametrize("columns", [2, 3, 6])
def test_a_rule_at_one_code_does_not_leak_to_its_neighbours(columns):
    r = np.random.default_rng(0)
    code = r.integers(1, 5, 6000)
    tip = np.where(code == 2, 0, r.lognormal(size=6000))
    density = dsk.Density().fit(np.c_[code, tip, r.normal(size=(6000, columns - 2))])
    assert density.probability({0: 2, 1: 0.01}, {0: 2}) < 5e-4
    assert density.probability({0: 3}, {0: 3, 1: 0}) < 5e-4


@pytest.mark.parametrize(
    ("codes", "new"), [([1, 2, 3], 2.5), ([200, 300, 400], 304), ([0.99, 4.99], 3)]
)
@pytest.mark.parametrize("count", [400, 5000])
def test_a_code_that_comes_later_has_its_mass(codes, new, count):
    density = dsk.Density().fit(np.resize(codes, 100_000)).partial_fit(np.full(count, new))
    assert density.probability(new, new) == pytest.approx(count / (100_000 + count), rel=0.01)
    assert set(density.sample(5000).ravel()) == {*codes, new}


def test_draws_given_a_code_follow_the_rule_at_it():
    r = np.random.default_rng(0)
    flag = r.random(6000) < 0.2
    fare = np.where(flag, r.normal(50, 1, 6000), r.lognormal(2, 0.5, 6000))
    given = dsk.Density().fit(np.c_[flag, fare, r.normal(size=(6000, 20))]).conditional({0: 1})
    for density in given, pickle.loads(pickle.dumps(given)):
        assert np.mean(density.sample(5000)[:, 0] < 45) < 0.03
