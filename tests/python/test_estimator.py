"""`Density` among scikit-learn's estimators."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import densketch as dsk

X = np.random.default_rng(0).lognormal(size=(3000, 2))
LABELS = (X[:, 0] > 1).astype(int)

NOT_APPLYING = {
    "check_all_zero_sample_weights_error": "a shard may have no row that counts",
    "check_estimators_empty_data_messages": "a shard may be empty",
    "check_fit1d": "a flat array is one column",
    "check_fit_score_takes_y": "the second argument is the weights, unless scikit-learn passes it",
    "check_dtype_object": "what is not a number raises our Error, and not TypeError",
}


@pytest.mark.filterwarnings("ignore:.*does not inherit", "ignore::densketch.LeftOutWarning")
def test_estimator_checks():
    results = check_estimator(dsk.Density(), on_skip=None, on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert failed.keys() == NOT_APPLYING.keys(), failed


def test_a_clone_has_the_options_and_no_rows():
    density = dsk.Density("copula", bounds=(0, None), memory="8MB").fit(X)
    copy = clone(density)
    assert copy.get_params() == density.get_params()
    with pytest.raises(NotFittedError) as caught:
        copy.pdf(X)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), dsk.Error)
    assert (copy.fit(X).pdf(X) == density.pdf(X)).all()


def test_a_pipeline_passes_weights_and_not_labels():
    scaled = StandardScaler().fit_transform(X)
    pipeline = make_pipeline(StandardScaler(), dsk.Density())
    assert pipeline.fit(X, LABELS).score_samples(X) == approx(
        dsk.Density().fit(scaled).logpdf(scaled)
    )
    weighted = dsk.Density().fit(scaled, X[:, 1]).logpdf(scaled)
    assert pipeline.fit(X, LABELS, density__sample_weight=X[:, 1]).score_samples(X) == approx(
        weighted
    )
    assert weighted != approx(dsk.Density().fit(scaled).logpdf(scaled))


def test_models_are_ranked_by_their_likelihood():
    entropy = 2 * stats.lognorm(1).entropy()
    assert cross_val_score(dsk.Density(), X, LABELS).mean() == approx(-entropy, abs=0.1)
    search = GridSearchCV(dsk.Density(), {"step": [0, 3]}).fit(pd.DataFrame(X, columns=["a", "b"]))
    assert search.best_params_ == {"step": 0}
    assert list(search.feature_names_in_) == ["a", "b"]
