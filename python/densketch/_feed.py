"""The rows that a sketch learns from, with their weights and times."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from . import _frames, _table, _times
from ._core import Error


def column_or_values(X: Any, given: Any) -> Any:
    """Text is the name of a column of `X`."""
    if not isinstance(given, str):
        return given
    names = _frames.names_of(X)
    if names is None or not hasattr(X, "__getitem__"):
        raise Error(f'"{given}" names a column, and X is not a frame; give the values themselves')
    _table.position_of(given, [str(name) for name in names])
    return X[given]


class Feed:
    """`wanted` is the names of the sketch that the rows are for, if there is one yet."""

    def __init__(
        self, X: Any, weights: Any, time: Any, wanted: Sequence[str] | None, by: Any = None
    ) -> None:
        taken = [given for given in (weights, time, by) if isinstance(given, str)]
        if taken:
            weights, time = column_or_values(X, weights), column_or_values(X, time)
            wanted = wanted or [name for name in _frames.names_of(X) or [] if name not in taken]
        self.table, self.names = _table.read(X, wanted)
        self.weights = None if weights is None else _table.numbers(weights, "sample_weight")
        self.times = None if time is None else _times.seconds(time)
