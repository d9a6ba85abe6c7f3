"""From the forms in which users give bounds and steps to one value for each column."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from ._core import Error
from ._table import is_labelled, position_of

Side: TypeAlias = tuple[float | None, float | None]
Bounds: TypeAlias = Side | Sequence[Side | None] | Mapping[str | int, Side] | None
Step: TypeAlias = float | Sequence[float | None] | Mapping[str | int, float] | None


def index_of(column: str | int, names: Sequence[str]) -> int:
    if isinstance(column, str):
        return position_of(column, names)
    if str(column) in names and names.index(str(column)) != column:
        raise Error(f'{column} is the name of one column and not its position; write "{column}"')
    if not -len(names) <= column < len(names):
        raise Error(f"no column {column}; there are {len(names)}")
    return column % len(names)


def _for_each_column(option: str, given: Any, is_one: bool, names: Sequence[str]) -> list[Any]:
    if isinstance(given, Mapping) or is_labelled(given, names):
        by_index = {index_of(column, names): value for column, value in given.items()}
        return [by_index.get(j) for j in range(len(names))]
    if is_one:
        return [given] * len(names)
    if len(given) != len(names):
        raise Error(f"{option} has {len(given)} entries, and there are {len(names)} columns")
    return list(given)


def intervals(bounds: Any, names: Sequence[str]) -> list[tuple[float, float]]:
    if bounds is not None and not hasattr(bounds, "__len__"):
        raise Error("bounds must be (low, high), or one such pair for each column")
    is_one = bounds is None or (len(bounds) == 2 and all(np.ndim(side) == 0 for side in bounds))
    result = []
    for pair in _for_each_column("bounds", bounds, is_one, names):
        if pair is not None and np.shape(pair) != (2,):
            raise Error(f"bounds must be pairs (low, high), not {pair!r}")
        low, high = (None, None) if pair is None else pair
        result.append(
            (-math.inf if low is None else float(low), math.inf if high is None else float(high))
        )
    return result


def steps(step: Step, names: Sequence[str]) -> list[float | None]:
    each = _for_each_column("step", step, not hasattr(step, "__len__"), names)
    return [None if value is None else float(value) for value in each]


def sides(option: str, given: Any, otherwise: float, names: Sequence[str]) -> list[float]:
    each = _for_each_column(
        option, given, not isinstance(given, Mapping) and np.ndim(given) == 0, names
    )
    return [otherwise if value is None else float(value) for value in each]
