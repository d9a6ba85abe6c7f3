"""`compare` and `ChangeDetector`."""

from __future__ import annotations

import copy
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _mixed, _options, _table, _times
from ._core import Error
from ._density import Density
from ._findings import Comparison, Event, events_of, findings_of
from ._times import Stretch


def _excerpt(side: Any, when: str, seed: int) -> _core.Excerpt:
    if isinstance(side, Density):
        return _core.Excerpt.of(side._fitted())
    excerpt = None
    for found, rows in _mixed.read(side, None):
        excerpt = excerpt or _core.Excerpt(*found, seed)
        excerpt.update(rows)
    if excerpt is None:
        raise Error(f"there are no rows {when}")
    return excerpt


def compare(
    before: Any,
    after: Any,
    *,
    alpha: float = 0.01,
    min_effect: float = 0.02,
    max_pairs: int = 64,
    n_jobs: int | None = None,
    random_state: int | None = 0,
) -> Comparison:
    """Whether two tables or two `Density` sketches differ, by how much, and where.

    Columns go by name where both sides have names. A frame's columns of text count too.

    Parameters
    ----------
    alpha : float
        The greatest chance of finding a change between two independent samples of one law.
    min_effect : float
        The smallest change that matters, in standard deviations.
    max_pairs : int
        The most pairs of columns to look at. Where there are more, the most dependent are chosen.

    Examples
    --------
    >>> before, after = np.random.default_rng(0).normal(size=(2, 10_000, 3))
    >>> compare(before, after).changed
    False
    >>> after[:500, 1] = 7
    >>> print(compare(before, after))
    changed: 5.2% of the rows moved
      column 1 = 7: 0% -> 5% of rows
    """
    seed = _options.seed(random_state)
    sides = _excerpt(before, "before", seed), _excerpt(after, "after", seed ^ 1)
    pairs = _options.count(max_pairs, "max_pairs")
    findings, *rest = _core.compare(*sides, min_effect, pairs, alpha, _options.threads(n_jobs))
    return Comparison(findings_of(findings), *rest)


class ChangeDetector:
    """Watches a stream, in fixed memory, for changes in its distribution.

    It learns how erratic the stream usually is, so rows need not be independent. Without a
    `reference`, the first 32 windows are a warm-up that raises nothing.

    Parameters
    ----------
    window : a number of rows, or a duration such as "10s" or a timedelta
        One check follows each window. A duration needs the rows' times.
    arl : a number of checks, or a duration
        The mean run between false alarms.
    reference : rows that are known to be good, a `Density` or another `ChangeDetector`
        Alarms start at once. They are provisional until 32 windows have been learnt from.
    reference_time : array or column name
        The times of the reference's rows.
    min_effect, max_pairs
        As for `compare`.
    flag_below : float
        A row whose tail probability is below this raises an "anomaly".
    silence : seconds, or a duration
        How long a pause `idle` reports. By default it is learnt from the feed.

    Examples
    --------
    >>> rows = np.random.default_rng(0).normal(size=(80_000, 3))
    >>> rows[50_000:60_000:10, 1] = -200
    >>> for event in ChangeDetector(window=1000).update(rows):
    ...     print(event)
    row 51000 change: column 1 = -200: 0% -> 10% of rows
    row 55000 settled: alarm 1 is the new normal: column 1 = -200: 0% -> 10% of rows
    row 61000 end: alarm 1, of row 51000, is over
    """

    def __init__(
        self,
        window: Stretch = 1000,
        arl: Stretch = 1000,
        *,
        reference: Any = None,
        reference_time: Any = None,
        min_effect: float = 0.02,
        max_pairs: int = 64,
        flag_below: float | None = None,
        silence: Stretch | None = None,
        n_jobs: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self._options = (
            _times.stretch(window),
            _times.stretch(arl),
            min_effect,
            _options.count(max_pairs, "max_pairs"),
            flag_below or 0.0,
            _times.stretch(silence or 0)[0],
            _options.threads(n_jobs),
            _options.seed(random_state),
        )
        # It stands in until the columns are known, and checks the settings now.
        self._detector = _core.ChangeDetector([""], [], self._options)
        self._schema: _mixed.Schema | None = None
        self._scores: list[float] = []
        if reference is not None:
            self._start_from(reference, reference_time)

    def update(self, X: Any, time: Any = None) -> list[Event]:
        """Returns the events that these rows raise.

        `time` is each row's time, as datetimes or seconds, or the name of the column that has it.
        By default it is a frame's first column of datetimes, if there is one.
        """
        if self._schema and time is None and _mixed.is_plain(X, self._schema):
            table, _ = _table.read(X, self._schema.numbers)
            records, self._scores = self._detector.update(table)
            return events_of(records) if records else []
        events: list[Event] = []
        self._scores = []
        for schema, batch in _mixed.read(X, self._schema, time):
            records, scores = self._for(schema).update(batch)
            events += events_of(records)
            self._scores += scores
        return events

    def idle(self, seconds: float) -> list[Event]:
        """Says that a live feed has given no row for so long. That may be a "silence"."""
        return events_of(self._detector.idle(seconds))

    def scores(self) -> NDArray[np.float64]:
        """For each window that the last `update` closed, its score over the alarm threshold.

        It is NaN during the warm-up.
        """
        return np.array(self._scores, np.float64)

    def status(self) -> dict[str, Any]:
        """The counts of rows, checks and alarms, and how ready and how sensitive it is."""
        return self._detector.status()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the whole state, which holds some real rows, atomically."""
        if self._schema is None:
            raise Error("the detector has no rows yet; call update first")
        self._detector.save(path)

    @classmethod
    def load(cls, path: str | os.PathLike[str], n_jobs: int | None = None) -> ChangeDetector:
        """Goes on from where `save`, or `densketch watch --state`, left off."""
        os.stat(path)  # A missing file raises what Python programs expect.
        self = cls()
        detector = _core.ChangeDetector.load(path)
        *saved, _, seed = detector.options()
        self._options = (*saved, _options.threads(n_jobs), seed)  # type: ignore[assignment]
        self._adopt(detector)
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # The core does not save its threads.
        self._detector.set_options(self._options)

    def __repr__(self) -> str:
        return "<ChangeDetector: {rows} rows, {checks} checks, {alarms} alarms>".format(
            **self.status()
        )

    def _for(self, schema: _mixed.Schema) -> _core.ChangeDetector:
        if self._schema is None:
            self._adopt(_core.ChangeDetector(*schema, self._options))
        return self._detector

    def _adopt(self, detector: _core.ChangeDetector) -> None:
        detector.set_options(self._options)
        self._detector, self._schema = detector, _mixed.Schema(*detector.names())

    def _start_from(self, reference: Any, time: Any) -> None:
        if isinstance(reference, Density):
            sketch = reference._fitted()
            self._for(_mixed.Schema(reference._names, [])).learn_sketch(sketch)
            return
        if isinstance(reference, ChangeDetector):
            self._adopt(copy.copy(reference._detector))
        else:
            for schema, rows in _mixed.read(reference, None, time):
                self._for(schema).learn(rows)
        self._detector.restart()
