"""A column of labels as whole-number codes, which is how the core takes them."""

from __future__ import annotations

import datetime
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _times
from ._core import Error

MISSING = np.iinfo(np.uint32).max


def text_of(value: Any) -> str:
    """A time or a whole number has one spelling, whichever type a library gives it."""
    if _is_missing(value):
        return ""
    if isinstance(value, datetime.date | np.datetime64):
        return str(np.datetime_as_string(np.datetime64(_times.in_utc(value)), "auto"))
    is_whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value) if is_whole else value)


def coded(values: Any, threads: int = 0) -> tuple[NDArray[np.uint32], list[str]]:
    """A code for each value, which is `MISSING` for a missing one, and the text of each code."""
    if _is_arrow(values) and (labels := _core.labels_of(values.__arrow_c_stream__(), threads)):
        return labels
    codes, distinct = _factorised(values)
    codes = np.asarray(codes).astype(np.uint32)
    if gaps := [code for code, value in enumerate(distinct) if _is_missing(value)]:
        codes[np.isin(codes, gaps)] = MISSING
    return codes, [text_of(value) for value in distinct]


def _is_arrow(values: Any) -> bool:
    pandas = sys.modules.get("pandas")
    # Any other column of pandas would first be converted, which takes PyArrow and time.
    is_pandas = pandas and isinstance(values, pandas.Series)
    is_held_so = not is_pandas or getattr(values.dtype, "storage", None) == "pyarrow"
    return is_held_so and hasattr(values, "__arrow_c_stream__")


def _is_missing(value: Any) -> bool:
    return value is None or bool(value != value)


def _factorised(values: Any) -> tuple[Any, list[Any]]:
    """A code of -1 wraps round to `MISSING`."""
    pandas = sys.modules.get("pandas")
    if not (pandas and isinstance(values, pandas.Series)):
        values = np.asarray(values)
    if values.ndim != 1:
        raise Error("labels must be a column's name, as text, or one value for each row")
    if pandas:
        codes, distinct = pandas.factorize(
            values.astype(object) if values.dtype.kind in "SU" else values
        )
        return codes, list(np.asarray(distinct) if distinct.dtype.kind == "f" else distinct)
    if values.dtype.kind in "biuf":
        distinct, codes = np.unique(values, return_inverse=True)
        return codes, list(distinct)
    found: dict[Any, int] = {}
    return [found.setdefault(value, len(found)) for value in values.tolist()], list(found)
