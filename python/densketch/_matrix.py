"""Rows as one matrix, checked as scikit-learn checks them."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _frames, _table
from ._core import Error
from ._estimator import Estimator


def read_matrix(X: Any) -> tuple[NDArray[Any], list[str] | None]:
    """The rows, and the names of their columns. scikit-learn's checks fix some of the wording."""
    _table.refuse_sparse(X)
    table = _frames.concatenate(list(_frames.batches(X))) if _is_table(X) else np.asanyarray(X)
    names = _frames.names_of(table)
    array = np.asanyarray(table)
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


class MatrixEstimator(Estimator):
    n_features_in_: int
    feature_names_in_: NDArray[np.object_]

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
            raise _table.wrong_width(array.shape[1], type(self).__name__, self.n_features_in_)
        return array
