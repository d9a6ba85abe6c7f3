"""The `GaussianMixture` class."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _options, _table
from ._answers import Floats
from ._core import Error
from ._estimator import ConvergenceWarning, seed_from, theirs_if_loaded
from ._matrix import read_matrix
from ._mixture_attributes import MixtureAttributes
from ._mixture_options import options_from


def _weights(sample_weight: ArrayLike | None) -> NDArray[Any] | None:
    return None if sample_weight is None else _table.numbers(sample_weight, "sample_weight")


class GaussianMixture(MixtureAttributes):
    """A Gaussian mixture, in place of `sklearn.mixture.GaussianMixture`, that also takes streams.

    `fit` uses every row. `partial_fit` and `merge` keep a random pool of real rows, which a pickle
    includes, and fit to it when a result is next asked for. Parameters are scikit-learn's, but for
    these.

    Parameters
    ----------
    n_components : int or "auto"
        "auto" chooses by BIC, up to `max_components`. `n_components_` is the choice.
    reg_covar : float or "auto"
        A number is added to every variance. "auto" follows each column's spread, in any units.
    n_init : int
        Each start has a short run on a sample of the rows, and the best goes on to all of them.
    memory : a size such as "64MB", or a number of bytes
        The most that the pool may take.
    n_jobs : int
        Threads. None or -1 uses every core, -2 all but one. The results are the same.

    Examples
    --------
    >>> rows = np.random.default_rng(0).normal(size=(1000, 2)) + np.repeat([[0], [9]], 500, axis=0)
    >>> GaussianMixture().fit(rows).weights_.round(2)
    array([0.5, 0.5])
    """

    def __init__(
        self,
        n_components: int | str = "auto",
        *,
        covariance_type: str = "full",
        tol: float = 1e-4,
        reg_covar: float | str = "auto",
        max_iter: int = 200,
        n_init: int = 4,
        init_params: str = "kmeans",
        weights_init: ArrayLike | None = None,
        means_init: ArrayLike | None = None,
        precisions_init: ArrayLike | None = None,
        random_state: Any = 0,
        warm_start: bool = False,
        verbose: int = 0,
        verbose_interval: int = 10,
        max_components: int = 32,
        memory: str | int = "64MB",
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.tol = tol
        self.reg_covar = reg_covar
        self.max_iter = max_iter
        self.n_init = n_init
        self.init_params = init_params
        self.weights_init = weights_init
        self.means_init = means_init
        self.precisions_init = precisions_init
        self.random_state = random_state
        self.warm_start = warm_start
        self.verbose = verbose
        self.verbose_interval = verbose_interval
        self.max_components = max_components
        self.memory = memory
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None, sample_weight: ArrayLike | None = None) -> GaussianMixture:
        """Forgets any earlier rows, and fits every one of these."""
        rows, names = read_matrix(X)
        warm = self.warm_start and self.__sklearn_is_fitted__()
        if warm:
            rows, names = self._matched(X), self._names()
        learner = self._new_learner(rows.shape[1], self._fitted() if warm else None)
        learner.fit(rows, _weights(sample_weight))
        self._adopt(learner, rows.shape[1], names)
        self._report()
        return self

    def partial_fit(
        self, X: Any, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> GaussianMixture:
        """Learns from more rows, in any order."""
        if self.__sklearn_is_fitted__():
            self._learner().update(self._matched(X), _weights(sample_weight))
            return self
        rows, names = read_matrix(X)
        learner = self._new_learner(rows.shape[1])
        learner.update(rows, _weights(sample_weight))
        self._adopt(learner, rows.shape[1], names)
        return self

    def merge(self, other: GaussianMixture) -> GaussianMixture:
        """Takes in the rows that `other` has seen. The parameters stay this mixture's."""
        if not other.__sklearn_is_fitted__():
            return self
        if not self.__sklearn_is_fitted__():
            width = other.n_features_in_
            self._adopt(self._new_learner(width), width, other._names())
        if self._names() and other._names() and self._names() != other._names():
            raise Error("cannot merge: the mixtures need the same columns in the same order")
        self._learner().merge(other._learner())
        return self

    def fit_predict(
        self, X: Any, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> NDArray[np.int64]:
        return self.fit(X, y, sample_weight).predict(X)

    def predict(self, X: Any) -> NDArray[np.int64]:
        """The likeliest component of each row."""
        mixture, rows = self._fitted(), self._matched(X)
        labels = np.empty(len(rows), np.int64)
        mixture.predict(rows, labels)
        return labels

    def predict_proba(self, X: Any) -> Floats:
        """The probability that each row came from each component."""
        mixture, rows = self._fitted(), self._matched(X)
        probabilities = np.empty((len(rows), mixture.components()))
        mixture.responsibilities(rows, probabilities)
        return probabilities

    def score_samples(self, X: Any) -> Floats:
        """The log density at each row."""
        mixture, rows = self._fitted(), self._matched(X)
        logs = np.empty(len(rows))
        mixture.logpdf(rows, logs)
        return logs

    def score(self, X: Any, y: Any = None, sample_weight: ArrayLike | None = None) -> float:
        """The mean log density of the rows."""
        return self._fitted().score(self._matched(X), _weights(sample_weight))[0]

    def bic(self, X: Any) -> float:
        """The Bayesian information criterion on these rows. Lower is better."""
        return self._fitted().score(self._matched(X), None)[1]

    def aic(self, X: Any) -> float:
        """Akaike's information criterion on these rows. Lower is better."""
        return self._fitted().score(self._matched(X), None)[2]

    def sample(self, n_samples: int = 1) -> tuple[Floats, NDArray[np.int64]]:
        """New rows drawn from the mixture, in random order, and the component of each."""
        mixture = self._fitted()
        rows, labels = np.empty((n_samples, self.n_features_in_)), np.empty(n_samples, np.int64)
        mixture.sample(seed_from(self.random_state), rows, labels)
        return rows, labels

    def _new_learner(
        self, width: int, start: _core.FittedMixture | None = None
    ) -> _core.GaussianMixture:
        options = options_from(self.get_params(), width)
        if start:
            options.components = options.components or start.components()
            options.start = start.parameters()
        learner = _core.GaussianMixture(width, options, str(self.memory))
        learner.set_threads(_options.threads(self.n_jobs))
        return learner

    def _report(self) -> None:
        if self.verbose:
            for iteration in range(0, self.n_iter_, self.verbose_interval):
                print(f"Iteration {iteration + 1}: {self.lower_bounds_[iteration]:.5f}")
        if not self.converged_ and self.max_iter > 0:
            message = f"EM did not converge in {self.max_iter} iterations; raise max_iter or tol"
            warnings.warn(message, theirs_if_loaded(ConvergenceWarning), stacklevel=3)
