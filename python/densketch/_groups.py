"""The `GroupedDensity` class, and `load`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from typing import Any

from . import _codes, _core, _options
from ._core import Error
from ._density import Density, declared_as, density_of
from ._feed import Feed, parts
from ._omissions import warn_of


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
        self._warned = False

    def fit(self, X: Any, by: Any, sample_weight: Any = None, time: Any = None) -> GroupedDensity:
        """Forgets any earlier rows, and learns from these. `by` is a column's name, or values."""
        self._warned = False
        return self._learn(None, X, by, sample_weight, time)

    def partial_fit(
        self, X: Any, by: Any, sample_weight: Any = None, time: Any = None
    ) -> GroupedDensity:
        """Learns from more rows."""
        return self._learn(self._groups, X, by, sample_weight, time)

    def merge(self, other: GroupedDensity) -> GroupedDensity:
        """Takes in the rows that `other` has seen."""
        if other._groups is not None:
            groups = self._groups or self._empty(
                other._groups.by(), other._names, other._groups.declaration()[5][2]
            )
            groups.set_threads(_options.threads(self._like.n_jobs))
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
        sketch = None if self._groups is None else self._groups.find(_codes.text_of(value))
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

    def _learn(
        self, groups: _core.Groups | None, X: Any, by: Any, weights: Any, time: Any
    ) -> GroupedDensity:
        names = None if groups is None else self._names
        threads = _options.threads(self._like.n_jobs)
        groups, tables = parts(groups, X, weights, time, by)
        for table in tables:
            feed = Feed(table, weights, time, names, by)
            names = names or feed.names
            if groups is None:
                groups = self._empty(
                    by if isinstance(by, str) else "group", names, time is not None
                )
            groups.set_threads(threads)
            codes, values = _codes.coded(feed.by, threads)
            omissions = groups.update(feed.table, feed.weights, feed.times, codes, values)
        self._groups, self._names = groups, names or []
        self._warned = self._warned or warn_of(omissions, depth=3)
        return self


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
