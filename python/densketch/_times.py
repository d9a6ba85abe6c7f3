"""Times and durations, in seconds."""

from __future__ import annotations

import datetime
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core, _table
from ._core import Error

Stretch: TypeAlias = float | str | datetime.timedelta | np.timedelta64
_SECOND = np.timedelta64(1, "s")


def seconds(times: Any) -> NDArray[Any]:
    """Timestamps as seconds since 1970 in UTC. Numbers stay as they are."""
    # A pandas column with a time zone would otherwise give an object for each row.
    array = np.asarray(
        times.values if getattr(getattr(times, "dtype", None), "tz", None) else times
    )
    if array.dtype == object and array.size > 0 and isinstance(array.flat[0], datetime.date):
        array = np.array([in_utc(time) for time in array], "datetime64[us]")
    if array.size > 0 and isinstance(array.flat[0], str):
        raise Error("time holds text; parse it first, as pandas.to_datetime does")
    if array.dtype.kind == "M":
        array = array - np.datetime64(0, "s")
    return array / _SECOND if array.dtype.kind == "m" else _table.numbers(times, "time")


def in_utc(time: Any) -> Any:
    if time != time:
        return None
    is_aware = getattr(time, "tzinfo", None) is not None
    return time.astimezone(datetime.UTC).replace(tzinfo=None) if is_aware else time


def stretch(given: Stretch) -> tuple[float, bool]:
    """The amount, and whether it is a duration, and so in seconds."""
    if isinstance(given, str):
        return _core.parse_duration(given), True
    if isinstance(given, datetime.timedelta):
        return given.total_seconds(), True
    if isinstance(given, np.timedelta64):
        return float(given / _SECOND), True
    return float(given), False


def length(option: str, given: Stretch | None, has_times: bool) -> float | None:
    """A half-life or a window. A number is rows, or else in the unit of the times."""
    if given is None:
        return None
    amount, is_duration = stretch(given)
    if is_duration and not has_times:
        raise Error(f"{option} is a duration, so the rows need time=")
    return amount
