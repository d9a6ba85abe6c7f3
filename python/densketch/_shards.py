"""What the cluster engines share: summaries of partitions, and how those are merged.

A partition's summary depends on its rows, its number and the seed alone. Summaries travel as bytes,
so no task changes what another made, and are merged in the partitions' order. A task may therefore
run twice, or late, without changing the result.
"""

from __future__ import annotations

import abc
import copy
import pickle
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from . import _frames, _options, _table
from ._core import Error
from ._density import Density
from ._groups import GroupedDensity
from ._sampler import Sampler

# How many summaries one task merges. Fewer make a deeper tree; more, a longer task.
FAN_IN = 16

_MEASURES = ("anomaly_score", "tail_probability", "logpdf", "pdf")

Summary = TypeVar("Summary", bound="Density | GroupedDensity | Sampler")


@dataclass
class Job(abc.ABC, Generic[Summary]):
    """A pass over partitions, each a pandas or Arrow table or several. `options` are the user's."""

    options: dict[str, Any]
    seed: int = field(init=False)

    def __post_init__(self) -> None:
        self.seed = _options.seed(self.options.get("random_state", 0))

    @abc.abstractmethod
    def _make(self, **options: Any) -> Summary: ...

    @abc.abstractmethod
    def _add(self, summary: Summary, table: Any) -> None: ...

    def check(self, empty: Any) -> None:
        """Finds wrong options and columns from a table with no rows, before any task starts."""
        self._add(self._blank(), empty)

    def summarise(self, tables: Iterable[Any], partition: int, threads: int) -> bytes:
        # With one seed, partitions of one length would all keep the rows at the same positions.
        summary = self._blank(random_state=self.seed + ((partition + 1) << 32), n_jobs=threads)
        for table in tables:
            self._add(summary, table)
        return pickle.dumps(summary)

    def _blank(self, **changes: Any) -> Summary:
        return self._make(**self.options | changes)


def merge(states: Iterable[bytes]) -> bytes:
    summaries = map(pickle.loads, states)
    return pickle.dumps(_merged_into(next(summaries), summaries))


def _merged_into(summary: Any, others: Iterable[Any]) -> Any:
    for other in others:
        summary.merge(other)
    return summary


@dataclass
class Fit(Job[Density | GroupedDensity]):
    columns: list[Any]
    by: Any
    sample_weight: Any
    time: Any

    @classmethod
    def over(
        cls,
        names: Sequence[Any],
        numeric: Sequence[Any],
        columns: Any,
        roles: tuple[Any, Any, Any],
        options: dict[str, Any],
    ) -> Fit:
        """For a table with these columns. `roles` names those of groups, weights and times."""
        job = cls(options, chosen(columns, [name for name in numeric if name not in roles]), *roles)
        positions(job.needed(), names)
        if job.by in job.columns:
            raise Error(f'"{job.by}" gives the groups, so it cannot be one of the columns too')
        if job.time is None and (options.get("half_life") or options.get("window")):
            raise Error("partitions have no order, so half_life and window need time=")
        return job

    def needed(self) -> list[Any]:
        """The columns that it reads."""
        roles = [name for name in (self.by, self.sample_weight, self.time) if name is not None]
        return list(dict.fromkeys(self.columns + roles))

    def result(self, states: Iterable[bytes], empty: Any) -> Any:
        summary = _merged_into(self._blank(), map(pickle.loads, states))
        self._learn(summary, empty)  # Warns, once, of all that the partitions left out.
        return summary

    def _make(self, **options: Any) -> Density | GroupedDensity:
        return Density(**options) if self.by is None else GroupedDensity(**options)

    def _add(self, summary: Density | GroupedDensity, table: Any) -> None:
        summary._warned = True
        self._learn(summary, table)

    def _learn(self, summary: Density | GroupedDensity, table: Any) -> None:
        weights, time = (None if c is None else table[c] for c in (self.sample_weight, self.time))
        if isinstance(summary, Density):
            summary.partial_fit(_select(table, self.columns), weights, time)
        else:
            summary.partial_fit(_select(table, [*self.columns, self.by]), self.by, weights, time)


@dataclass
class Sample(Job[Sampler]):
    n: int
    method: str
    labels: str | None

    def check(self, empty: Any) -> None:
        if not isinstance(self.labels, str | None):
            raise Error("labels must be the name of a column")
        self.result([], empty)

    def result(self, states: Iterable[bytes], empty: Any) -> tuple[Any, dict[str, Any]]:
        """The rows, and any columns to add to them."""
        sampler = self._blank()
        self._add(sampler, empty)
        rows = _merged_into(sampler, map(pickle.loads, states)).sample()
        weight = free_name("weight", _frames.names_of(rows) or [])
        return rows, {weight: sampler.weights()} if self.method == "coreset" else {}

    def _make(self, **options: Any) -> Sampler:
        return Sampler(self.n, self.method, **options)

    def _add(self, summary: Sampler, table: Any) -> None:
        summary.partial_fit(table, self.labels)


class Score:
    """A density as it is now, and what to ask of it. It builds its model once in a process."""

    def __init__(self, density: Density, measure: str, columns: Any, names: Sequence[Any]) -> None:
        if not isinstance(density, Density):
            raise Error(f"rows are scored by a Density, not by a {type(density).__name__}")
        if measure not in _MEASURES:
            raise Error(f'no measure "{measure}"; they are {", ".join(_MEASURES)}')
        density._fitted()
        if columns is None and not all(density._names):
            raise Error("the density's columns have no names; list the table's with columns=")
        self.columns = chosen(columns, density._names)
        if len(self.columns) != len(density._names):
            counts = f"{len(self.columns)} columns, and the density has {len(density._names)}"
            raise Error(f"columns= lists {counts}")
        positions(self.columns, names)
        self.name = free_name(measure, names)
        self._density, self._measure = copy.deepcopy(density), measure

    def __call__(self, columns: Sequence[Any], threads: int) -> Any:
        """A value for each row, given the density's columns in its order."""
        import pyarrow as pa

        pairs = zip(columns, self.columns, strict=True)
        arrays = [_table.numbers(values, f'column "{name}"') for values, name in pairs]
        self._density.n_jobs = threads
        return getattr(self._density, self._measure)(pa.table(arrays, names=self._density._names))


def chosen(columns: Any, otherwise: Sequence[Any]) -> list[Any]:
    """The user's one column or several, as a list."""
    listed = otherwise if columns is None else [columns] if isinstance(columns, str) else columns
    if len(listed) == 0:
        raise Error("there is no column to use; name those that hold numbers with columns=")
    return list(listed)


def positions(columns: Iterable[Any], names: Sequence[Any]) -> list[int]:
    texts = [str(name) for name in names]
    return [_table.position_of(str(column), texts) for column in columns]


def free_name(name: str, taken: Sequence[Any]) -> str:
    """Case does not set a name apart, since to Spark it does not."""
    folded = {str(each).lower() for each in taken}
    while name in folded:
        name += "_"
    return name


def _select(table: Any, columns: list[Any]) -> Any:
    import pyarrow as pa

    return table.select(columns) if isinstance(table, pa.Table) else table[columns]
