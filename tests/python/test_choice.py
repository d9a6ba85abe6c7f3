"""The automatic method takes the model that suits the table."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import densketch as dsk


def tangled(r, rows):
    """A checkerboard, which no few Gaussians follow, and a third column."""
    x, y = r.integers(0, 6, (2, rows))
    return np.c_[x, 2 * (y // 2) + x % 2, y] + r.random((rows, 3))


def skewed(r, rows):
    return np.exp(r.normal(size=(rows, 6)) + r.normal(size=(rows, 1)))


def collinear(r, rows):
    """A sum of skewed columns, which is no longer one once each is made normal."""
    parts = r.exponential(size=(rows, 5))
    return np.c_[parts, parts.sum(axis=1) + r.normal(0, 1e-3, rows)]


@pytest.mark.parametrize(
    ("table", "best"), [(tangled, "wavelet"), (skewed, "copula"), (collinear, "mixture")]
)
def test_it_takes_the_method_that_predicts_best(table, best):
    r = np.random.default_rng(0)
    rows, new = table(r, 30_000), table(r, 3000)
    density = dsk.Density().fit(rows)
    assert density.info()["method"] == best
    rival = "mixture" if best == "copula" else "copula"
    assert density.logpdf(new).mean() > dsk.Density(rival).fit(rows[:8000]).logpdf(new).mean()


def test_declared_bounds_rule_out_a_plain_mixture():
    rows = collinear(np.random.default_rng(0), 5000)
    density = dsk.Density(bounds={0: (0, None)}).fit(rows)
    assert density.info()["method"] == "copula"
    assert density.pdf([-0.01, *rows[0, 1:]]) == 0


@pytest.mark.parametrize("columns", [12, 256])
def test_a_wide_copula_is_close_to_the_truth(columns):
    r = np.random.default_rng(0)
    law = stats.multivariate_normal(cov=0.5 * np.eye(columns) + 0.5)
    rows, new = law.rvs(10_000, random_state=r), law.rvs(1000, random_state=r)
    exact = law.logpdf(new) - new.sum(axis=1)
    loss = np.mean(exact - dsk.Density().fit(np.exp(rows)).logpdf(np.exp(new)))
    # Fitting p parameters to n rows costs about p / 2n nats.
    assert 0 < loss < columns**2 / 2 / 10_000 + 0.01 * columns


@pytest.fixture(scope="module")
def trips():
    """Many discrete columns, with rules among a few that one mixture cannot follow."""
    r = np.random.default_rng(0)
    codes = r.integers(0, 4, (6000, 10))
    rate = r.choice([1, 2, 5], 6000, p=[0.95, 0.03, 0.02])
    fare = np.where(rate == 2, 52, np.round(2 * r.lognormal(2.3, 0.7, 6000)) / 2)
    tip = np.where(codes[:, 0] == 1, 0, r.lognormal(size=6000))
    frame = pd.DataFrame(codes).add_prefix("code").assign(rate=rate, fare=fare, tip=tip)
    return frame, dsk.Density().fit(frame)


def test_a_question_about_a_few_of_many_columns_gets_a_model_of_those(trips):
    frame, density = trips
    assert density.conditional({"rate": 2}).quantile([0.2, 0.8], "fare").tolist() == [52, 52]
    assert density.probability({"code0": 1, "tip": 1e-6}, {"code0": 1}) < 0.02
    assert density.probability({"fare": 7.5}, {"fare": 7.5}) == pytest.approx(
        (frame.fare == 7.5).mean(), rel=0.2
    )


def test_a_frozen_copula_does_not_differ_from_its_own_rows(trips, tmp_path):
    frame, density = trips
    density.save(tmp_path / "trips.dsk", frozen=True)
    frozen = dsk.load(tmp_path / "trips.dsk")
    assert not dsk.compare(frozen, frame).changed
    assert dsk.compare(frozen, frame.assign(fare=frame.fare * 1.3)).changed


def test_a_pandas_row_goes_by_its_labels(trips):
    frame, density = trips
    assert density.logpdf(frame.iloc[0][::-1]) == density.logpdf(frame[:1])
    assert density.probability(pd.Series({"tip": 1, "fare": 9})) == density.probability(
        {"fare": 9, "tip": 1}
    )


def test_a_small_budget_does_not_limit_the_questions():
    density = dsk.Density(memory="150kB").fit(
        tangled(np.random.default_rng(0), 2000).repeat(2, axis=1)
    )
    assert density.marginal([0, 2, 4, 5]).probability(high={0: 3}) == pytest.approx(0.5, abs=0.04)


@pytest.mark.filterwarnings("ignore::densketch.LeftOutWarning")
def test_a_column_that_the_pool_missed_still_has_pairs():
    rows = np.random.default_rng(0).normal(size=(100_000, 5))
    rows[2:, 0] = np.nan
    density = dsk.Density(memory="100kB").fit(rows)
    assert density.marginal([0, 1]).probability(high={1: 0}) == pytest.approx(0.5, abs=0.02)
