"""`Sampler` and `subsample`."""

from __future__ import annotations

import operator
from collections.abc import Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _frames, _options, _table
from ._core import Error
from ._declaration import index_of
from ._frames import Indices

# Each part is a table, which takes far more memory than a few rows do.
_MOST_PARTS = 1024


@dataclass
class _Kept:
    """Rows that may be chosen, in the order of the stream."""

    positions: Indices
    rows: Any
    labels: NDArray[Any] | None

    def take(self, which: Indices) -> _Kept:
        labels = None if self.labels is None else self.labels[which]
        return _Kept(self.positions[which], _frames.take(self.rows, which), labels)


@dataclass
class _Chosen:
    kept: _Kept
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
        self._core = _core.Sampler(
            max(0, operator.index(n)),
            method,
            max(0, pool or 0),
            max(0, mixtures or 0),
            _options.threads(n_jobs),
            _options.seed(random_state),
        )
        self._columns = columns
        self._parts: list[_Kept] = []
        self._held = 0
        self._chosen: _Chosen | None = None

    def partial_fit(self, X: Any, labels: Any = None) -> Sampler:
        """Offers more rows.

        `labels` is a class for each row, or the name of a column that holds it. Each class then
        gets its share of the sample, and is matched by itself.
        """
        given = None if labels is None or isinstance(labels, str) else np.asarray(labels)
        mismatch = Error("there must be one label for each row")
        if given is not None and (
            given.ndim != 1 or (isinstance(X, Sized) and len(given) != len(X))
        ):
            raise mismatch
        done = 0
        for batch in _frames.batches(X):
            own = None if given is None else given[done : done + len(batch)]
            if own is not None and len(own) != len(batch):
                raise mismatch
            self._offer(batch, labels if own is None else own)
            done += len(batch)
        if given is not None and len(given) != done:
            raise mismatch
        return self

    def merge(self, other: Sampler) -> Sampler:
        """Appends the stream that `other` has seen. Both must have the same size and method."""
        if other._parts:
            theirs = other._candidates()
            self._check_layout(theirs.rows, theirs.labels is not None)
            offset = self._core.seen()
            self._core.merge(other._core)
            self._keep(_Kept(theirs.positions + offset, theirs.rows, theirs.labels))
        return self

    def sample(self) -> Any:
        """The chosen rows, in the order of the stream, as the kind of table that was given."""
        return self._choose().kept.rows

    def indices(self) -> Indices:
        """The chosen rows' positions in the stream."""
        return self._choose().kept.positions

    def weights(self) -> NDArray[np.float64]:
        """How many rows each chosen one stands for. They differ only for "coreset"."""
        return self._choose().weights

    def components(self) -> NDArray[np.float64]:
        """For "emr", the chosen rows' first two principal components."""
        chosen = self._choose()
        if len(chosen.components) != len(chosen.weights):
            raise Error('only method "emr" finds principal components')
        return chosen.components

    def _offer(self, batch: Any, labels: str | NDArray[Any] | None) -> None:
        self._check_layout(batch, labels is not None)
        if isinstance(labels, str):
            _table.position_of(labels, [str(name) for name in _frames.names_of(batch) or []])
        offset = self._core.seen()
        which = self._core.offer(len(batch))
        if len(which) == 0 and self._parts:
            self._chosen = None
            return
        rows = _frames.take(batch, which)
        if isinstance(labels, str):
            self._keep(_Kept(which + offset, rows, np.asarray(rows[labels])))
        else:
            self._keep(_Kept(which + offset, rows, None if labels is None else labels[which]))

    def _check_layout(self, rows: Any, labelled: bool) -> None:
        if not self._parts or not self._core.seen():
            return
        if _frames.layout(rows) != _frames.layout(self._parts[0].rows):
            raise Error("these rows differ from the earlier ones in their columns or kind of table")
        if labelled != (self._parts[0].labels is not None):
            raise Error("give labels with every batch, or with none")

    def _keep(self, part: _Kept) -> None:
        self._parts = [*self._parts, part] if self._held else [part]
        self._held += len(part.positions)
        self._chosen = None
        if self._held > 2 * self._core.capacity() or len(self._parts) > _MOST_PARTS:
            self._candidates()

    def _candidates(self) -> _Kept:
        """Joins the parts, and drops the rows that can no longer be chosen."""
        if not self._parts:
            raise Error("the sampler has no rows yet; call partial_fit first")
        labels = [part.labels for part in self._parts if part.labels is not None]
        joined = _Kept(
            np.concatenate([part.positions for part in self._parts]),
            _frames.concatenate([part.rows for part in self._parts]),
            np.concatenate(labels) if labels else None,
        )
        needed = self._core.candidates()
        if len(needed) < len(joined.positions):
            joined = joined.take(np.searchsorted(joined.positions, needed))
        self._parts, self._held = [joined], len(needed)
        return joined

    def _choose(self) -> _Chosen:
        if self._chosen is None:
            kept = self._candidates()
            picks, weights, components = self._core.choose(
                _core.Table(self._guides(kept.rows)), len(kept.positions), _codes(kept.labels)
            )
            self._chosen = _Chosen(kept.take(picks), weights, components.reshape(-1, 2))
        return self._chosen

    def _guides(self, rows: Any) -> list[NDArray[Any]]:
        columns = _frames.columns_of(rows)
        if self._columns is not None:
            names = [str(name) for name in _frames.names_of(rows) or [""] * len(columns)]
            return [
                _table.numbers(columns[index_of(column, names)], f'column "{column}"')
                for column in self._columns
            ]
        guides = []
        for column in columns:
            with suppress(Error):
                guides.append(_table.numbers(column, "a column"))
        return guides


def _codes(labels: NDArray[Any] | None) -> NDArray[np.uint32]:
    """Classes numbered by first appearance. As text, missing labels are one class too."""
    found: dict[str, int] = {}
    texts = [] if labels is None else map(str, labels.tolist())
    return np.array([found.setdefault(text, len(found)) for text in texts], np.uint32)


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
    sampler = Sampler(n, method, random_state, **options).partial_fit(X, labels)
    return (sampler.indices(), sampler.weights()) if method == "coreset" else sampler.indices()
