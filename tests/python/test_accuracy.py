"""A quick guard on accuracy, against SciPy's KDE. `./dev bench` has the full study."""

import numpy as np
import pandas as pd
import pytest
from densities import DENSITIES
from measures import DATA, needs_data
from more_densities import MORE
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
