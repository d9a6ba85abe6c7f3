"""The `GroupedDensity` class, and `load`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _options
from ._core import Error
from ._density import Density, declared_as, density_of
from ._feed import Feed, column_or_values


class GroupedDensity(Mapping[str, Density]):
    """A `Density` for each value of a column, in one pass and within one memory budget.

    It maps each value, as text, to a copy of its density, the commonest first. A missing value is
    "". Once `memory` is spent, the rarest values share `other`. The options are those of `Density`.

    Examples
    --------
    >>> hosts = GroupedDensity().fit([1.0, 2.0, 30.0], by=["web", "web", "db"])
    >>> list(hosts), float(hosts["db"].quantile(0.5))
    (['web', 'db'], 30.0)
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._like = Density(*arguments, **options)
        self._groups: _core.Groups | None = None
        self._names: list[str] = []

    def fit(self, X: Any, by: Any, sample_weight: Any = None, time: Any = None) -> GroupedDensity:
        """Forgets any earlier rows, and learns from these. `by` is a column's name, or values."""
        return self._learn(None, Feed(X, sample_weight, time, None, by), X, by)

    def partial_fit(
        self, X: Any, by: Any, sample_weight: Any = None, time: Any = None
    ) -> GroupedDensity:
        """Learns from more rows."""
        return self._learn(
            self._groups, Feed(X, sample_weight, time, self._names or None, by), X, by
        )

    def merge(self, other: GroupedDensity) -> GroupedDensity:
        """Takes in the rows that `other` has seen."""
        if other._groups is not None:
            groups = self._groups or self._empty(
                other._groups.by(), other._names, other._groups.declaration()[5][2]
            )
            groups.merge(other._groups)
            self._groups, self._names = groups, other._names
        return self

    @property
    def other(self) -> Density | None:
        """The density of the rows whose values have none of their own, if there are any."""
        sketch = self._fitted().other()
        return None if sketch is None else density_of(sketch)

    def merged(self) -> Density:
        """The density of every row."""
        return density_of(self._fitted().merged())

    def info(self) -> dict[str, Any]:
        """The bytes in use, and each value's rows: in its own sketch, and at most in `other`."""
        groups = self._fitted()
        listed = {
            value: {"rows": rows, "rows_in_other": more} for value, rows, more in groups.list()
        }
        return {"by": groups.by(), "memory": groups.memory(), "groups": listed}

    def save(self, path: str | os.PathLike[str], frozen: bool = False) -> None:
        """Writes one .dsk file, as `Density.save` does."""
        self._fitted().save(path, frozen)

    def __getitem__(self, value: object) -> Density:
        sketch = None if self._groups is None else self._groups.find(_text_of(value))
        if sketch is None:
            raise KeyError(value)
        return density_of(sketch)

    def __iter__(self) -> Iterator[str]:
        return iter([] if self._groups is None else [value for value, *_ in self._groups.list()])

    def __len__(self) -> int:
        return 0 if self._groups is None else len(self._groups.list())

    def __repr__(self) -> str:
        return f"<GroupedDensity: {len(self)} groups, {len(self._names)} columns>"

    def _empty(self, by: str, names: list[str], has_times: bool) -> _core.Groups:
        return _core.Groups(by, self._like._declaration(names, has_times))

    def _fitted(self) -> _core.Groups:
        if self._groups is None:
            raise Error("there are no rows yet; call fit or partial_fit first")
        return self._groups

    def _learn(self, groups: _core.Groups | None, feed: Feed, X: Any, by: Any) -> GroupedDensity:
        names = feed.names if groups is None else self._names
        name = by if isinstance(by, str) else "group"
        groups = groups or self._empty(name, names, feed.times is not None)
        groups.set_threads(_options.threads(self._like.n_jobs))
        groups.update(feed.table, feed.weights, feed.times, *_coded(column_or_values(X, by)))
        self._groups, self._names = groups, names
        return self


def _text_of(value: Any) -> str:
    """A whole number has one spelling, since a gap turns a column of them into floats."""
    if value is None or value != value:
        return ""
    is_whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value) if is_whole else value)


def _coded(values: Any) -> tuple[NDArray[np.uint32], list[str]]:
    """A code for each value, and the text of each code. One past those is a missing value."""
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if polars and isinstance(values, polars.Series):
        distinct = values.drop_nulls().unique(maintain_order=True)
        codes = values.replace_strict(distinct, np.arange(len(distinct)), default=len(distinct))
    elif pandas and isinstance(values, pandas.Series):
        codes, distinct = values.factorize()
    elif (array := np.asarray(values)).dtype.kind in "biuf":
        distinct, codes = np.unique(array, return_inverse=True)
    else:
        found: dict[Any, int] = {}
        codes = [found.setdefault(value, len(found)) for value in array.tolist()]
        distinct = list(found)
    return np.asarray(codes).astype(np.uint32), [_text_of(value) for value in distinct]


def load(path: str | os.PathLike[str]) -> Any:
    """Reads a .dsk file: a `Density`, or a `GroupedDensity` if it holds groups."""
    os.stat(path)  # A missing file raises what Python programs expect.
    held = _core.load(path)
    if isinstance(held, _core.Sketch):
        return density_of(held)
    grouped = GroupedDensity()
    grouped._like = declared_as(held)
    grouped._groups, grouped._names = held, grouped._like._names
    return grouped
