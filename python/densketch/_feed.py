"""The rows that a sketch learns from, with their weights and times."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from . import _frames, _table, _times
from ._core import Error

_Held = TypeVar("_Held")


class Feed:
    """`wanted` is the names of the sketch that the rows are for, if there is one yet."""

    __slots__ = ("by", "names", "table", "times", "weights")

    def __init__(
        self, X: Any, weights: Any, time: Any, wanted: Sequence[str] | None, by: Any = None
    ) -> None:
        if _names_a_column(weights, time, by):
            taken = [given for given in (weights, time, by) if isinstance(given, str)]
            weights, time, by = (_column_or_values(X, given) for given in (weights, time, by))
            wanted = wanted or [
                name for name in map(str, _frames.names_of(X) or []) if name not in taken
            ]
        self.table, self.names = _table.read(X, wanted)
        self.weights = None if weights is None else _table.numbers(weights, "sample_weight")
        self.times = None if time is None else _times.seconds(time)
        self.by = by


def parts(held: _Held, X: Any, *given: Any) -> tuple[_Held, Iterator[Any] | tuple[Any]]:
    """What to update, and the parts of `X` to feed it.

    A stream's named columns can be had only a batch at a time. A copy then takes the batches, so
    that a bad one loses nothing.
    """
    if not (_names_a_column(*given) and _frames.is_stream(X)):
        return held, (X,)
    if not all(each is None or isinstance(each, str) for each in given):
        raise Error("with a stream, sample_weight, time and by must all be names, or all values")
    return copy.copy(held), _frames.batches(X)


def _names_a_column(weights: Any, time: Any, by: Any = None) -> bool:
    return isinstance(weights, str) or isinstance(time, str) or isinstance(by, str)


def _column_or_values(X: Any, given: Any) -> Any:
    if not isinstance(given, str):
        return given
    names = _frames.names_of(X)
    if names is None:
        raise Error(f'"{given}" names a column, and X is not a frame; give the values themselves')
    return X[names[_table.position_of(given, [str(name) for name in names])]]
