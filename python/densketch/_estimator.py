"""scikit-learn's conventions for estimators, met without importing it, which takes a second."""

from __future__ import annotations

import inspect
import sys
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _frames, _options, _table
from ._core import Error

Self = TypeVar("Self", bound="Estimator")


class NotFittedError(Error, AttributeError):
    """The estimator has seen no rows."""


class ConvergenceWarning(UserWarning):
    """EM reached `max_iter` before its tolerance."""


def theirs_if_loaded(ours: type[Any]) -> Any:
    """scikit-learn's exception of that name, if the program has loaded it and so may catch it."""
    return getattr(sys.modules.get("sklearn.exceptions"), ours.__name__, ours)


def seed_from(random_state: Any) -> int:
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return int.from_bytes(random_state.bytes(8), "little")
    return _options.seed(random_state)


def read_matrix(X: Any) -> tuple[NDArray[Any], list[str] | None]:
    """The rows, and the names of their columns. scikit-learn's checks fix some of the wording."""
    if hasattr(X, "toarray"):
        raise Error("sparse input is not supported; call X.toarray()")
    table = _frames.concatenate(list(_frames.batches(X))) if _is_table(X) else np.asanyarray(X)
    names = _frames.names_of(table)
    array = np.asanyarray(table)
    if array.dtype.kind == "c":
        raise Error("Complex data not supported")
    if array.ndim != 2:
        raise Error(
            f"X has shape {array.shape}; expected (n, d). Reshape your data with "
            "X.reshape(-1, 1) if it is one column, or X.reshape(1, -1) if it is one row"
        )
    if array.shape[1] == 0:
        raise Error(f"X has 0 feature(s) (shape={array.shape}) while a minimum of 1 is required.")
    array = _table.numbers(array.astype(np.float64) if array.dtype == object else array, "X")
    return array, names if names and all(isinstance(name, str) for name in names) else None


def _is_table(X: Any) -> bool:
    return hasattr(X, "__arrow_c_stream__") or hasattr(X, "columns")


class Estimator:
    """The parameters are the constructor's arguments, stored as they were given."""

    n_features_in_: int
    feature_names_in_: NDArray[np.object_]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self: Self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise Error(f'{type(self).__name__} has no parameter "{min(unknown)}"')
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        changed = [
            f"{name}={getattr(self, name)!r}"
            for name, parameter in inspect.signature(type(self)).parameters.items()
            if repr(getattr(self, name)) != repr(parameter.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        return Tags(estimator_type="density_estimator", target_tags=TargetTags(required=False))

    def _names(self) -> list[str] | None:
        return list(self.feature_names_in_) if hasattr(self, "feature_names_in_") else None

    def _set_columns(self, count: int, names: list[str] | None) -> None:
        self.n_features_in_ = count
        vars(self).pop("feature_names_in_", None)
        if names:
            self.feature_names_in_ = np.array(names, dtype=object)

    def _matched(self, X: Any) -> NDArray[Any]:
        """`X` with the fitted columns: by name where both sides have names."""
        array, names = read_matrix(X)
        wanted = self._names()
        if names and wanted and names != wanted:
            array = array[:, [_table.position_of(name, names) for name in wanted]]
        if array.shape[1] != self.n_features_in_:
            raise Error(
                f"X has {array.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input"
            )
        return array
