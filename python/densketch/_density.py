"""The `Density` class."""

from __future__ import annotations

import os
import warnings
from typing import Any

import numpy as np

from . import _core, _options, _times
from ._core import Error
from ._declaration import Bounds, Step, intervals, steps
from ._feed import Feed
from ._questions import Questions


class LeftOutWarning(UserWarning):
    """Some values were missing, not finite or out of bounds. `Density.info` counts them."""


class Density(Questions):
    """The density of a table or a stream, from one pass and in fixed memory.

    Rows `X` are an (n, d) or (n,) array, a pandas or Polars frame, or anything with the Arrow
    stream interface. They are read in place, with the GIL released.

    Parameters
    ----------
    method : "auto", "wavelet", "copula", "mixture" or "series"
        "auto" is "wavelet" for one or two columns, and above that whichever of "wavelet", "copula"
        and "mixture" predicts best. "mixture" is a Gaussian mixture, which follows neither bounds
        nor point masses. "series" is a raw wavelet series on a fixed box, for up to eight columns;
        it may dip below zero.
    bounds : (low, high), one pair for each column, or a dict of pairs by column
        The density is zero outside them. None leaves a side open.
    step : a number, one for each column, or a dict by column
        The unit that values were rounded to; 0 for none. By default it is detected.
    half_life, window : a number, a timedelta, or text such as "10m"
        Old rows fade with this half-life, or leave a window of this length. A number counts rows,
        unless the rows have a `time`; then it is in that unit, and timestamps are in seconds.
    wavelet, level, threshold : for "series" alone
        "haar", "db1" to "db10" or "sym2" to "sym10"; 2**level cells a column; "hard", "soft" or
        "none". By default the first two suit the columns and `memory`, and the last is "hard".
    memory : a size such as "64MB", or a number of bytes
        The most that the sketch's state may take.
    n_jobs : int
        Threads. None or -1 uses every core, -2 all but one.
    random_state : int
        Decides which rows the sketch keeps. None draws a seed afresh.

    Examples
    --------
    >>> density = Density().fit(np.random.default_rng(0).normal(size=100_000))
    >>> density.pdf([0.0]).round(2)
    array([0.4])
    """

    def __init__(
        self,
        method: str = "auto",
        bounds: Bounds = None,
        step: Step = None,
        half_life: _times.Stretch | None = None,
        window: _times.Stretch | None = None,
        memory: str | int = "64MB",
        n_jobs: int | None = None,
        random_state: int | None = 0,
        *,
        wavelet: str | None = None,
        level: int | None = None,
        threshold: str | None = None,
    ) -> None:
        self.method = method
        self.bounds = bounds
        self.step = step
        self.half_life = half_life
        self.window = window
        self.wavelet = wavelet
        self.level = level
        self.threshold = threshold
        self.memory = memory
        self.n_jobs = n_jobs
        self.random_state = random_state
        self._sketch: _core.Sketch | None = None
        self._names: list[str] = []
        self._warned = False
        self._calls = 0

    def fit(self, X: Any, sample_weight: Any = None, time: Any = None) -> Density:
        """Forgets any earlier rows, and learns from these.

        `sample_weight` and `time` have a value for each row, or name a column of a frame.
        """
        feed = Feed(X, sample_weight, time, None)
        self._learn(
            self._empty_sketch(feed.names, time is not None), feed.names, feed, warned=False
        )
        return self

    def partial_fit(self, X: Any, sample_weight: Any = None, time: Any = None) -> Density:
        """Learns from more rows. A row of weight 2 has the mass of two rows."""
        feed = Feed(X, sample_weight, time, self._names or None)
        is_new = self._sketch is None
        sketch = self._empty_sketch(feed.names, time is not None) if is_new else self._fitted()
        self._learn(sketch, self._names or feed.names, feed, self._warned)
        return self

    def merge(self, other: Density) -> Density:
        """Takes in the rows that `other` has seen, as if they had been fitted here."""
        if other._sketch is not None:
            has_times = other._sketch.declaration()[5][2]
            is_new = self._sketch is None
            sketch = self._empty_sketch(other._names, has_times) if is_new else self._fitted()
            sketch.merge(other._sketch)
            self._sketch, self._names = sketch, other._names
        return self

    def info(self) -> dict[str, Any]:
        """Exact counts of the rows used and skipped, and each column's range and mean."""
        return self._fitted().info(False)

    def save(self, path: str | os.PathLike[str], frozen: bool = False) -> None:
        """Writes a .dsk file, atomically.

        It holds some real rows, unless `frozen`: that saves the density alone, which can be
        queried but not updated or merged.
        """
        self._fitted().save(path, frozen)

    def __repr__(self) -> str:
        if self._sketch is None:
            return f"Density(method={self.method!r})"
        info = self.info()
        return f"<Density: {info['method']}, {len(self._names)} columns, {info['rows']} rows>"

    def _declaration(self, names: list[str], has_times: bool) -> _core.Declaration:
        declared = zip(names, intervals(self.bounds, names), steps(self.step, names), strict=True)
        columns = [(name, low, high, step) for name, (low, high), step in declared]
        seed = _options.seed(self.random_state)
        if self.level is not None and not (
            isinstance(self.level, int | np.integer) and self.level >= 0
        ):
            raise Error(f"the level must be a whole number, 0 or more, not {self.level!r}")
        series = (self.wavelet, self.level, self.threshold)
        half_life = _times.length("half_life", self.half_life, has_times)
        forgetting = (half_life, _times.length("window", self.window, has_times), has_times)
        return _core.Declaration(columns, self.method, str(self.memory), seed, series, forgetting)

    def _empty_sketch(self, names: list[str], has_times: bool) -> _core.Sketch:
        sketch = _core.Sketch(self._declaration(names, has_times))
        sketch.set_threads(_options.threads(self.n_jobs))
        return sketch

    def _fitted(self) -> _core.Sketch:
        if self._sketch is None:
            raise Error("the sketch has no rows yet; call fit or partial_fit first")
        self._sketch.set_threads(_options.threads(self.n_jobs))
        return self._sketch

    def _holding(self, sketch: _core.Sketch) -> Density:
        density = density_of(sketch)
        density.n_jobs = self.n_jobs
        return density

    def _next_seed(self, random_state: int | None) -> int:
        if random_state is not None:
            return _options.seed(random_state)
        self._calls += 1
        return _options.seed(_options.seed(self.random_state) + ((self._calls - 1) << 32))

    def _learn(self, sketch: _core.Sketch, names: list[str], feed: Feed, warned: bool) -> None:
        left_out = sketch.update(feed.table, feed.weights, feed.times)
        self._sketch, self._names, self._warned = sketch, names, left_out
        if left_out and not warned:
            warnings.warn(_omissions(sketch.info(True)), LeftOutWarning, stacklevel=3)


def _omissions(info: dict[str, Any]) -> str:
    counts = {
        "missing or not finite": sum(column["missing"] for column in info["columns"]),
        "out of bounds": sum(column["out_of_bounds"] for column in info["columns"]),
    }
    causes = ", ".join(f"{count} {cause}" for cause, count in counts.items() if count)
    parts = [f"values left out: {causes}"] if causes else []
    if outside := info.get("series", {}).get("outside_rows"):
        parts.append(f"rows left out: {outside} outside the box, which bounds= sets")
    if info.get("late_rows"):
        parts.append(f"rows left out: {info['late_rows']} that came too late to count")
    if "latest_time" in info and info["weightless_rows"]:
        parts.append(f"rows left out: {info['weightless_rows']} without a time or a weight")
    return "; ".join(parts)


def declared_as(held: _core.Sketch | _core.Groups) -> Density:
    """A density with the same columns and options, and no rows."""
    columns, method, memory, seed, series, (half_life, window, _) = held.declaration()
    bounds = [(low, high) for _, low, high, _ in columns]
    density = Density(
        method, bounds, [c[3] for c in columns], half_life, window, memory, None, seed
    )
    density.wavelet, density.level, density.threshold = series
    density._names = [name for name, *_ in columns]
    return density


def density_of(sketch: _core.Sketch) -> Density:
    density = declared_as(sketch)
    density._sketch = sketch
    return density
