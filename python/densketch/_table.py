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


def numbers(values: Any, subject: str) -> NDArray[Any]:
    """`values` as an array that the core can read; in place, where its type allows."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(values, pandas.Series | pandas.Index):
        if not isinstance(values.dtype, np.dtype) and values.dtype.kind in "biuf":
            values = values.to_numpy(np.float64, na_value=np.nan)
        elif values.dtype == object:
            values = values.to_numpy(na_value=None)
    elif type(values) is not np.ndarray and np.ma.isMaskedArray(values):
        values = np.ma.filled(values.astype(np.float64), np.nan)
    array = np.asarray(values)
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
    raise Error(f"{subject} does not hold numbers; select the columns that do")


def position_of(column: str, names: Sequence[str]) -> int:
    if names.count(column) > 1:
        raise Error(f'there are several columns named "{column}"')
    if column not in names:
        close = difflib.get_close_matches(column, names, n=1)
        raise Error(f'no column "{column}"' + (f'; did you mean "{close[0]}"?' if close else ""))
    return names.index(column)


def is_labelled(values: Any, names: Sequence[str] | None) -> bool:
    """Whether it is a pandas Series with columns' names for labels, such as a row of a frame."""
    pandas = sys.modules.get("pandas")
    if not (pandas and isinstance(values, pandas.Series) and names and all(names)):
        return False
    return values.index.inferred_type == "string" and bool(values.index.isin(names).any())


def _choose(names: list[str], wanted: Sequence[str] | None) -> list[int]:
    """Columns go by name where both sides have names, and otherwise by position."""
    if not all(names) or (wanted is not None and not all(wanted)):
        return list(range(len(names)))
    return [position_of(name, names) for name in wanted or names]


def read(X: Any, wanted: Sequence[str] | None = None) -> tuple[_core.Table, list[str]]:
    """The rows of `X`, and their column names, which are empty where there are none.

    `wanted` is the names of the sketch that the rows are for, if there is one yet.
    """
    pandas = sys.modules.get("pandas")
    if is_labelled(X, wanted):
        X = X.to_frame().T
    if pandas and isinstance(X, pandas.DataFrame):
        names = [name if isinstance(name, str) else "" for name in X.columns]
        chosen = _choose(names, wanted)
        arrays = [numbers(X.iloc[:, j], f'column "{X.columns[j]}"') for j in chosen]
        return _core.Table(arrays), [names[j] for j in chosen]

    if hasattr(X, "__arrow_c_stream__") and not (pandas and isinstance(X, pandas.Series)):
        table = _core.Table(X.__arrow_c_stream__())
        names = table.names()
        chosen = _choose(names, wanted)
        table.select(chosen)
        return table, [names[j] for j in chosen]

    array = numbers(X, "X")
    if array.ndim > 2:
        raise Error(f"X has shape {array.shape}; expected (n,) or (n, d)")
    if array.ndim < 2:
        # To a sketch of several columns, a flat list is one row.
        several = wanted is not None and len(wanted) > 1 and array.size in (0, len(wanted))
        array = array.reshape(-1, len(wanted) if wanted and several else 1)
    return _core.Table([array]), [""] * array.shape[1]
