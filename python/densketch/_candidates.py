"""The rows that a sample may yet be chosen from, in the caller's own kind of table."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core, _frames
from ._frames import Indices

# Each part is a table, which takes far more memory than a few rows do.
_MOST_PARTS = 1024


class Part(NamedTuple):
    """Rows in the order of the stream. `labels` are those that came apart from the table."""

    positions: Indices
    rows: Any
    labels: NDArray[Any] | None

    def take(self, which: Indices) -> Part:
        labels = None if self.labels is None else self.labels[which]
        return Part(self.positions[which], _frames.take(self.rows, which), labels)


class Candidates:
    """Holds the rows that the core's sampler named, until it no longer needs them."""

    def __init__(self, sampler: _core.Sampler, first: Part) -> None:
        self._sampler = sampler
        self._parts = [first]
        self._held = len(first.positions)

    def add(self, part: Part) -> None:
        self._parts.append(part)
        self._held += len(part.positions)
        if self._held > 2 * self._sampler.capacity() or len(self._parts) > _MOST_PARTS:
            self.joined()

    def joined(self) -> Part:
        """Just the rows that can still be chosen."""
        positions, rows, labels = zip(*self._parts, strict=True)
        whole = Part(
            np.concatenate(positions),
            _frames.concatenate(rows),
            None if labels[0] is None else np.concatenate(labels),
        )
        if self._held > self._sampler.capacity():
            whole = whole.take(np.searchsorted(whole.positions, self._sampler.candidates()))
        self._parts, self._held = [whole], len(whole.positions)
        return whole
