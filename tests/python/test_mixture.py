"""`GaussianMixture`, with scikit-learn's as the oracle."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx
from sklearn import mixture
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

import densketch as dsk

KINDS = ["full", "tied", "diag", "spherical"]


def clusters(rows, columns=3, count=3, spread=4, seed=0):
    """Rows and their labels. The law depends on the shape alone, and the draws on the seed."""
    law, r = np.random.default_rng(columns), np.random.default_rng(seed)
    means = spread * law.normal(size=(count, columns))
    shapes = np.eye(columns) + law.normal(size=(count, columns, columns)) / (2 * columns**0.5)
    labels = r.integers(0, count, rows)
    x = r.normal(size=(rows, columns))
    for k in range(count):
        x[labels == k] = means[k] + x[labels == k] @ shapes[k]
    return x, labels


X, LABELS = clusters(3000)


@pytest.mark.filterwarnings("ignore:.*does not inherit")
@pytest.mark.parametrize("options", [{}, {"n_components": 1, "covariance_type": "diag"}])
def test_estimator_checks(options):
    check_estimator(dsk.GaussianMixture(**options), on_skip=None)


@pytest.mark.parametrize("kind", KINDS)
def test_one_start_gives_what_scikit_learn_gives(kind):
    x = clusters(3000, spread=1)[0] * [1, 30, 0.1] + 100
    first = mixture.GaussianMixture(3, covariance_type=kind, max_iter=0, random_state=0).fit(x)
    options = {
        "covariance_type": kind,
        "reg_covar": 1e-4,
        "tol": 1e-4,
        "weights_init": first.weights_,
        "means_init": first.means_,
        "precisions_init": first.precisions_cholesky_**2
        if kind in ("diag", "spherical")
        else np.linalg.inv(first.covariances_),
    }
    ours, theirs = (module.GaussianMixture(3, **options).fit(x) for module in (dsk, mixture))
    for name in (name for name in vars(theirs) if name.endswith("_")):
        assert getattr(ours, name) == approx(getattr(theirs, name), rel=1e-6, abs=1e-9), name
    for name in ("predict", "predict_proba", "score_samples", "score", "bic", "aic"):
        assert getattr(ours, name)(x) == approx(getattr(theirs, name)(x), rel=1e-6, abs=1e-9), name


def test_takes_every_parameter_of_scikit_learn():
    assert dsk.GaussianMixture(**mixture.GaussianMixture(3).get_params()).fit(X).converged_


@pytest.mark.parametrize("start", ["kmeans", "k-means++", "random_from_data"])
def test_finds_the_clusters(start):
    found = dsk.GaussianMixture(init_params=start, n_init=8).fit_predict(X)
    assert pd.crosstab(found, LABELS).max(axis=0).sum() > 0.99 * len(X)
    assert found.max() == 2


@pytest.mark.parametrize("seed", range(5))
def test_small_clusters_are_not_lost_among_large_ones(seed):
    r = np.random.default_rng(seed)
    means = 8 * np.column_stack(np.divmod(np.arange(20), 5))
    x = np.repeat(means, r.integers(50, 1000, 20), axis=0)
    found = dsk.GaussianMixture(20).fit(x + r.normal(size=x.shape)).means_
    assert np.linalg.norm(means[:, None] - found, axis=2).min(axis=1).max() < 0.5


def test_fit_uses_every_row():
    x = np.random.default_rng(0).exponential(size=(300_000, 2))
    fitted = dsk.GaussianMixture(1, reg_covar=0, memory="50kB").fit(x)
    assert fitted.means_[0] == approx(x.mean(axis=0), rel=1e-10)
    assert fitted.covariances_[0] == approx(np.cov(x.T, bias=True), rel=1e-8)


def test_few_rows_do_not_get_a_component_each():
    r = np.random.default_rng(0)
    counts = [dsk.GaussianMixture().fit(r.normal(size=(40, 2))).n_components_ for _ in range(20)]
    assert np.mean(counts) < 1.2


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_weights_are_like_repeated_rows(method):
    weights = np.random.default_rng(0).integers(0, 3, len(X)) + 4 * (X[:, 0] > np.median(X[:, 0]))
    repeated = np.repeat(X, weights, axis=0)
    weighted = getattr(dsk.GaussianMixture(3, tol=1e-9), method)(X, sample_weight=weights)
    expected = dsk.GaussianMixture(3, tol=1e-9).fit(repeated)
    assert weighted.score_samples(X) == approx(expected.score_samples(X), abs=1e-3)
    assert weighted.score(X, sample_weight=weights) == approx(expected.score(repeated))


@pytest.mark.parametrize("columns", [2, 8])
@pytest.mark.parametrize("sharded", [False, True])
def test_one_pass_over_sorted_rows_is_close_to_batch(columns, sharded):
    x, held = clusters(200_000, columns, 8)[0], clusters(20_000, columns, 8, seed=1)[0]
    streamed = dsk.GaussianMixture(8)
    for batch in np.array_split(x[np.argsort(x[:, 0])], 20):
        if sharded:
            streamed.merge(pickle.loads(pickle.dumps(dsk.GaussianMixture(8).partial_fit(batch))))
        else:
            streamed.partial_fit(batch)
    assert streamed.score(held) > dsk.GaussianMixture(8).fit(x).score(held) - 0.02


def test_a_stream_goes_on_from_fit_within_its_memory():
    fitted = dsk.GaussianMixture(memory="100kB").fit(X)
    for _ in range(3):
        fitted.partial_fit(X + 100)
    assert len(pickle.dumps(fitted)) < 100_000
    assert fitted.weights_[fitted.means_[:, 0] > 50].sum() == approx(0.75, abs=0.04)


@pytest.mark.parametrize("kind", ["full", "diag"])
def test_samples_have_the_fitted_moments(kind):
    fitted = dsk.GaussianMixture(3, covariance_type=kind).fit(X[: 2000 + np.argmax(LABELS)])
    rows, labels = fitted.sample(200_000)
    assert np.bincount(labels) / len(rows) == approx(fitted.weights_, abs=0.005)
    for k in range(3):
        expected = fitted.covariances_[k] if kind == "full" else np.diag(fitted.covariances_[k])
        assert rows[labels == k].mean(axis=0) == approx(fitted.means_[k], abs=0.03)
        assert np.cov(rows[labels == k].T) == approx(expected, abs=0.05)
    assert (fitted.set_params(n_jobs=1).sample(200_000)[0] == rows).all()


def test_warm_start_goes_on_where_it_stopped():
    x = clusters(3000, spread=1)[0]
    options = {"n_components": 3, "means_init": x[:3], "tol": 0}
    with pytest.warns(ConvergenceWarning):
        twice = dsk.GaussianMixture(**options, max_iter=3, warm_start=True).fit(x).fit(x)
        assert twice.means_ == approx(dsk.GaussianMixture(**options, max_iter=6).fit(x).means_)


def test_verbose_prints_the_likelihoods(capsys):
    fitted = dsk.GaussianMixture(3, verbose=1, verbose_interval=1).fit(X)
    assert capsys.readouterr().out.endswith(f"{fitted.n_iter_}: {fitted.lower_bound_:.5f}\n")


def test_columns_go_by_name():
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    fitted = dsk.GaussianMixture(3).fit(frame)
    assert list(fitted.feature_names_in_) == ["a", "b", "c"]
    turned = frame[["c", "a", "b"]]
    for table in (turned, pl.from_pandas(turned), pa.table(turned).to_reader(max_chunksize=99)):
        assert (fitted.score_samples(table) == fitted.score_samples(X)).all()
    with pytest.raises(dsk.Error, match="same columns"):
        fitted.merge(dsk.GaussianMixture(3).fit(turned))


def test_works_in_a_grid_search():
    search = GridSearchCV(dsk.GaussianMixture(), {"n_components": [1, 2, 3]}).fit(X)
    assert search.best_params_ == {"n_components": 3}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_components": 0}, "n_components must be a whole number, 1 or more"),
        ({"covariance_type": "round"}, "one of full, tied, diag, spherical"),
        ({"tol": -1}, "tol must be"),
        ({"means_init": X[:2]}, "needs n_components"),
        ({"n_components": 3, "means_init": X[:2]}, r"expected \(3, 3\)"),
        ({"n_components": 2, "weights_init": [0.5, 0.6]}, "sum to 1"),
        ({"n_components": 1, "precisions_init": [-np.eye(3)]}, "positive definite"),
        ({"memory": 100}, "too few"),
    ],
)
def test_bad_parameters_are_named(options, message):
    with pytest.raises(dsk.Error, match=message):
        dsk.GaussianMixture(**options).fit(X)


def test_bad_rows_leave_the_mixture_as_it_was():
    fitted = dsk.GaussianMixture(3).fit(X)
    before = pickle.dumps(fitted)
    for learn in (fitted.fit, fitted.partial_fit):
        with pytest.raises(dsk.Error, match="column 1 has NaN"):
            learn([[0, np.nan, 0]])
        with pytest.raises(dsk.Error, match="weight"):
            learn(X[:1], sample_weight=[-1])
    assert pickle.dumps(fitted) == before


def test_needs_only_numpy():
    script = """
import sys
sys.modules.update(sklearn=None, scipy=None, pandas=None, pyarrow=None)
import densketch
assert densketch.GaussianMixture().fit([[0.0], [2.0]]).means_ == 1
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_density_has_a_pool_to_suit_its_columns_and_its_memory():
    def held(columns, **options):
        x = np.random.default_rng(0).random((300_000, columns), np.float32)
        info = dsk.Density("mixture", **options).fit(x).info()
        assert info["memory"] <= options.get("memory", 64e6)
        return info["held_rows"]

    parameters_of_32_components = 32 * (1 + 10 + 55) - 1
    assert held(2) < 50 * parameters_of_32_components <= held(10)
    assert held(10, memory=2 * 10**6) < held(2)


def test_a_density_merges_only_with_another_mixture():
    with pytest.raises(dsk.Error, match="method wavelet into one of method mixture"):
        dsk.Density("mixture").fit(X[:, 0]).merge(dsk.Density().fit(X[:, 0]))
