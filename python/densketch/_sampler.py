"""`Sampler` and `subsample`."""

from __future__ import annotations

import copy
import operator
from collections.abc import Sequence, Sized
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _codes, _core, _frames, _options, _table
from ._candidates import Candidates, Part
from ._core import Error
from ._declaration import index_of
from ._frames import Indices

# Trying a column's first rows spares converting all its text, only to find that it is text.
_TRIAL_ROWS = 16
_NO_CODES = np.empty(0, np.uint32)
_MISCOUNT = "there must be one label for each row"


class _Form(NamedTuple):
    """What all the batches of a stream have in common."""

    layout: object
    # The name of a column, or whether labels come apart from the rows.
    labels: str | bool


class _Chosen(NamedTuple):
    part: Part
    weights: NDArray[np.float64]
    components: NDArray[np.float64]


class Sampler:
    """Chooses n real rows that stand in for a stream, in one pass.

    Batches are arrays, or pandas, Polars or Arrow tables. Rows keep all their columns; the numeric
    ones guide the choice, and may have missing values.

    Parameters
    ----------
    n : int
        The size of the sample. A stream of fewer rows is returned whole.
    method : "balanced", "coreset", "uniform" or "emr"
        "balanced" gives every row the same chance, and matches the whole far better than "uniform"
        does. "coreset" keeps rare clusters, and its rows have unequal `weights`.
    columns : names or positions
        The columns that guide the choice. By default, all the numeric ones.
    pool : int
        The rows kept to choose from; by default 16 to 64 times n. A pool of c times n leaves at
        best 1 / sqrt(c) of a uniform sample's error.
    mixtures : int
        For "emr", the mixture's components. By default one for each class, or else BIC's choice.

    Examples
    --------
    >>> sampler = Sampler(10)
    >>> for start in range(0, 1000, 100):
    ...     sampler = sampler.partial_fit(np.arange(start, start + 100))
    >>> len(sampler.sample())
    10
    """

    def __init__(
        self,
        n: int,
        method: str = "balanced",
        random_state: int | None = 0,
        *,
        columns: Sequence[str | int] | None = None,
        pool: int | None = None,
        mixtures: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self._threads = _options.threads(n_jobs)
        self._core = _core.Sampler(
            max(0, operator.index(n)),
            method,
            _options.count(pool or 0, "pool"),
            _options.count(mixtures or 0, "mixtures"),
            self._threads,
            _options.seed(random_state),
        )
        self._columns = [columns] if isinstance(columns, str) else columns
        self._is_guided = method != "uniform" or columns is not None
        self._form = _Form(None, False)
        self._candidates: Candidates | None = None
        self._chosen: _Chosen | None = None

    def partial_fit(self, X: Any, labels: Any = None) -> Sampler:
        """Offers more rows.

        `labels` is a class for each row, or the name of a column that holds it. Each class then
        gets its share of the sample, and is matched by itself.
        """
        if labels is None or isinstance(labels, str):
            for batch in _frames.batches(X):
                self._offer(batch, labels or False, None)
            return self
        labels = np.asarray(labels)
        if labels.ndim != 1 or (isinstance(X, Sized) and len(labels) != len(X)):
            raise Error(_MISCOUNT)
        # A stream's length shows only at its end, so a copy takes its rows.
        taker = self if isinstance(X, Sized) else copy.deepcopy(self)
        for batch in _frames.batches(X):
            if len(labels) < len(batch):
                raise Error(_MISCOUNT)
            taker._offer(batch, True, labels)
            labels = labels[len(batch) :]
        if len(labels) > 0:
            raise Error(_MISCOUNT)
        vars(self).update(vars(taker))
        return self

    def merge(self, other: Sampler) -> Sampler:
        """Appends the stream that `other` has seen. Both must have the same size and method."""
        if other._candidates is not None:
            self._check(other._form)
            theirs, offset = other._candidates.joined(), self._core.seen()
            self._core.merge(other._core)
            self._keep(theirs._replace(positions=theirs.positions + offset), other._form, offset)
        return self

    def sample(self) -> Any:
        """The chosen rows, in the order of the stream, as the kind of table that was given."""
        return self._choose().part.rows

    def indices(self) -> Indices:
        """The chosen rows' positions in the stream."""
        return self._choose().part.positions

    def weights(self) -> NDArray[np.float64]:
        """How many rows each chosen one stands for. They differ only for "coreset"."""
        return self._choose().weights

    def components(self) -> NDArray[np.float64]:
        """For "emr", the chosen rows' first two principal components."""
        chosen = self._choose()
        if len(chosen.components) != len(chosen.weights):
            raise Error('only method "emr" finds principal components')
        return chosen.components

    def __getstate__(self) -> dict[str, Any]:
        if self._candidates is not None:
            self._candidates.joined()
        return vars(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._core.set_threads(self._threads)

    def _offer(self, batch: Any, source: str | bool, labels: NDArray[Any] | None) -> None:
        form, offset = _Form(_frames.layout(batch), source), self._core.seen()
        self._check(form)
        if offset == 0 and isinstance(source, str):
            _column_of(batch, source)
        which = self._core.offer(len(batch))
        self._chosen = None
        if len(which) > 0 or offset == 0:
            own = None if labels is None else labels[which]
            self._keep(Part(which + offset, _frames.take(batch, which), own), form, offset)

    def _check(self, form: _Form) -> None:
        if form == self._form or self._core.seen() == 0:
            return
        if form.layout != self._form.layout:
            raise Error("these rows differ from the earlier ones in their columns or kind of table")
        raise Error("give labels in one way with every batch, or with none")

    def _keep(self, part: Part, form: _Form, offset: int) -> None:
        """A table with no rows may have any types, so it counts only while there is no other."""
        self._chosen = None
        if self._candidates is None or offset == 0:
            self._candidates, self._form = Candidates(self._core, part), form
        elif len(part.positions) > 0:
            self._candidates.add(part)

    def _choose(self) -> _Chosen:
        if self._candidates is None:
            raise Error("the sampler has no rows yet; call partial_fit first")
        if self._chosen is None:
            kept, source = self._candidates.joined(), self._form.labels
            labels = _column_of(kept.rows, source) if isinstance(source, str) else kept.labels
            codes = _NO_CODES if labels is None else _codes.coded(labels, self._threads)[0]
            guides = _core.Table(_guides(kept.rows, self._columns) if self._is_guided else [])
            picks, weights, components = self._core.choose(guides, len(kept.positions), codes)
            self._chosen = _Chosen(kept.take(picks), weights, components.reshape(-1, 2))
        return self._chosen


def _column_of(table: Any, column: str | int) -> Any:
    columns = _frames.columns_of(table)
    names = [str(name) for name in _frames.names_of(table) or [""] * len(columns)]
    return columns[index_of(column, names)]


def _guides(table: Any, columns: Sequence[str | int] | None) -> list[NDArray[Any]]:
    """These columns, or else all that hold numbers."""
    if columns is not None:
        return [_table.numbers(_column_of(table, each), f'column "{each}"') for each in columns]
    guides = []
    for column in _frames.columns_of(table):
        with suppress(Error):
            _table.numbers(getattr(column, "iloc", column)[:_TRIAL_ROWS], "")
            guides.append(_table.numbers(column, ""))
    return guides


def subsample(
    X: Any,
    n: int,
    method: str = "balanced",
    labels: Any = None,
    random_state: int | None = 0,
    **options: Any,
) -> Indices | tuple[Indices, NDArray[np.float64]]:
    """The indices, in order, of n rows that stand in for `X`; for "coreset", their weights too.

    The arguments and further options are those of `Sampler`.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(100_000, 3))
    >>> X[subsample(X, 1000)].shape
    (1000, 3)
    """
    if method == "uniform" and options.get("pool") is None:
        options["pool"] = max(n, 0)  # It gives the same rows; a larger pool is only for merging.
    sampler = Sampler(n, method, random_state, **options).partial_fit(X, labels)
    return (sampler.indices(), sampler.weights()) if method == "coreset" else sampler.indices()
