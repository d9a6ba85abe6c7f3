"""Views of the caller's arrays and frames, with their columns matched to a sketch's."""

from __future__ import annotations

import difflib
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._core import Error

# Up to this many rows, one array of a whole pandas frame is quicker to get than its columns.
_FEW_ROWS = 1024
# These need no closer look, which matters when rows come one at a time.
_PLAIN = frozenset({np.ndarray, list, tuple, float, int, np.float64})


def numbers(values: Any, subject: str) -> NDArray[Any]:
    """`values` as an array that the core can read; in place, where its type allows."""
    array = np.asarray(values) if type(values) in _PLAIN else _with_gaps_as_nan(values)
    kind = array.dtype.kind
    if kind == "b":
        return array.view(np.uint8)
    readable = kind in "iu" or array.dtype.char in "fd"
    if readable and array.dtype.isnative and array.flags.aligned:
        return array
    if kind in "iuf" or (kind == "O" and not any(isinstance(v, str | bytes) for v in array.flat)):
        try:
            return array.astype(np.float64)
        except (TypeError, ValueError):
            pass
    if kind == "c":
        raise Error(f"Complex data not supported: {subject} must hold real numbers")
    raise Error(f"{subject} does not hold numbers; select the columns that do")


def _with_gaps_as_nan(values: Any) -> NDArray[Any]:
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(values, pandas.Series | pandas.Index):
        if isinstance(values.dtype, np.dtype) and values.dtype != object:
            values = values.values
        elif values.dtype.kind in "biuf":
            values = values.to_numpy(np.float64, na_value=np.nan)
        elif values.dtype == object:
            values = values.to_numpy(na_value=None)
    elif hasattr(getattr(values, "type", None), "index_type"):
        # PyArrow would give a null the value of its dictionary's last entry.
        values = values.cast(values.type.value_type)
    elif np.ma.isMaskedArray(values):
        values = np.ma.filled(values.astype(np.float64), np.nan)
    return np.asarray(values)


def position_of(column: str, names: Sequence[str]) -> int:
    if names.count(column) > 1:
        raise Error(f'there are several columns named "{column}"')
    if column not in names:
        close = difflib.get_close_matches(column, names, n=1)
        raise Error(f'no column "{column}"' + (f'; did you mean "{close[0]}"?' if close else ""))
    return names.index(column)


def refuse_sparse(X: Any) -> None:
    if hasattr(X, "toarray"):
        raise Error("sparse input is not supported; call X.toarray()")


def wrong_width(found: int, reader: str, wanted: int) -> Error:
    """In the words that scikit-learn's checks ask for."""
    return Error(f"X has {found} features, but {reader} is expecting {wanted} features as input")


def is_labelled(values: Any, names: Sequence[str] | None) -> bool:
    """Whether it is a pandas Series with columns' names for labels, such as a row of a frame."""
    pandas = sys.modules.get("pandas")
    if not (pandas and isinstance(values, pandas.Series) and names and all(names)):
        return False
    return values.index.inferred_type == "string" and bool(values.index.isin(names).any())


def _choose(names: list[str], wanted: Sequence[str] | None) -> list[int]:
    """Columns go by name where both sides have names, and otherwise by position."""
    if names == wanted or not all(names) or (wanted is not None and not all(wanted)):
        return list(range(len(names)))
    return [position_of(name, names) for name in wanted or names]


def _read_pandas(frame: Any, wanted: Sequence[str] | None) -> tuple[_core.Table, list[str]]:
    labels = list(frame.columns)
    names = [""] * len(labels) if labels == list(range(len(labels))) else list(map(str, labels))
    chosen = _choose(names, wanted)
    if len(frame) <= _FEW_ROWS and chosen == list(range(len(names))):
        whole = frame.to_numpy()
        if whole.dtype.kind in "iuf":
            return _core.Table(numbers(whole, "X")), names
    by_label = frame.columns.is_unique and frame.columns.nlevels == 1
    columns = [frame[labels[j]] if by_label else frame.iloc[:, j] for j in chosen]
    arrays = [numbers(c, f'column "{labels[j]}"') for c, j in zip(columns, chosen, strict=True)]
    return _core.Table(arrays), [names[j] for j in chosen]


def _read_arrow(X: Any, wanted: Sequence[str] | None) -> tuple[_core.Table, list[str]]:
    # Asking a query for its length would run it.
    is_in_memory = type(X).__module__.startswith(("polars.", "pyarrow.")) and hasattr(X, "__len__")
    table = _core.Table(X.__arrow_c_stream__(), len(X) if is_in_memory else None)
    names = table.names()
    chosen = _choose(names, wanted)
    table.select(chosen)
    return table, [names[j] for j in chosen]


def read(X: Any, wanted: Sequence[str] | None = None) -> tuple[_core.Table, list[str]]:
    """The rows of `X`, and their column names, which are empty where there are none.

    `wanted` is the names of the sketch that the rows are for, if there is one yet.
    """
    if type(X) not in _PLAIN:
        pandas = sys.modules.get("pandas")
        if is_labelled(X, wanted):
            X = X.to_frame().T
        if pandas and isinstance(X, pandas.DataFrame):
            return _read_pandas(X, wanted)
        if hasattr(X, "__arrow_c_stream__") and not (pandas and isinstance(X, pandas.Series)):
            return _read_arrow(X, wanted)
        refuse_sparse(X)

    array = numbers(X, "X")
    if array.ndim > 2:
        raise Error(f"X has shape {array.shape}; expected (n,) or (n, d)")
    if array.ndim < 2:
        # To a sketch of several columns, a flat list is one row.
        several = wanted is not None and len(wanted) > 1 and array.size in (0, len(wanted))
        array = array.reshape(-1, len(wanted) if wanted and several else 1)
    if wanted is not None and array.shape[1] != len(wanted):
        raise wrong_width(array.shape[1], "Density", len(wanted))
    return _core.Table(array), [""] * array.shape[1]
