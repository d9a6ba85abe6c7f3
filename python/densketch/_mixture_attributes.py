"""A mixture's fitted attributes. They are properties, since a stream is fitted only on demand."""

from __future__ import annotations

import math

import numpy as np

from . import _core, _options
from ._answers import Floats
from ._estimator import not_fitted
from ._matrix import MatrixEstimator
from ._mixture_options import shaped


class MixtureAttributes(MatrixEstimator):
    covariance_type: str
    n_jobs: int | None

    @property
    def n_components_(self) -> int:
        return self._fitted().components()

    @property
    def weights_(self) -> Floats:
        return np.array(self._fitted().parameters()[0])

    @property
    def means_(self) -> Floats:
        return np.reshape(self._fitted().parameters()[1], (-1, self.n_features_in_))

    @property
    def covariances_(self) -> Floats:
        return shaped(self._fitted().parameters()[2], self._kind, self.n_features_in_)

    @property
    def precisions_cholesky_(self) -> Floats:
        whiteners = shaped(self._fitted().whiteners(), self._kind, self.n_features_in_)
        return whiteners.swapaxes(-1, -2) if self._kind in ("full", "tied") else whiteners

    @property
    def precisions_(self) -> Floats:
        factors = self.precisions_cholesky_
        return factors @ factors.swapaxes(-1, -2) if self._kind in ("full", "tied") else factors**2

    @property
    def converged_(self) -> bool:
        return self._fitted().convergence()[0]

    @property
    def lower_bounds_(self) -> list[float]:
        return self._fitted().convergence()[1]

    @property
    def lower_bound_(self) -> float:
        return self.lower_bounds_[-1] if self.lower_bounds_ else -math.inf

    @property
    def n_iter_(self) -> int:
        return len(self.lower_bounds_)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_state")

    def _adopt(self, learner: _core.GaussianMixture, width: int, names: list[str] | None) -> None:
        self._state, self._kind = learner, self.covariance_type
        self._set_columns(width, names)

    def _learner(self) -> _core.GaussianMixture:
        if not self.__sklearn_is_fitted__():
            raise not_fitted(
                "this GaussianMixture is not fitted yet; call fit or partial_fit first"
            )
        self._state.set_threads(_options.threads(self.n_jobs))
        return self._state

    def _fitted(self) -> _core.FittedMixture:
        return self._learner().fitted()
