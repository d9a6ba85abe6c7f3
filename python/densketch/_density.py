"""The `Density` class."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _options, _table, _times
from ._answers import Floats
from ._core import Error
from ._declaration import Bounds, Step, intervals, steps
from ._estimator import Estimator, ignoring_labels, not_fitted
from ._feed import Feed, parts
from ._omissions import warn_of
from ._questions import Questions


class Density(Questions, Estimator):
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

    @ignoring_labels
    def fit(self, X: Any, sample_weight: Any = None, time: Any = None) -> Density:
        """Forgets any earlier rows, and learns from these.

        `sample_weight` and `time` have a value for each row, or name a column of a frame.
        """
        self._warned = False
        return self._learn(None, X, sample_weight, time)

    @ignoring_labels
    def partial_fit(self, X: Any, sample_weight: Any = None, time: Any = None) -> Density:
        """Learns from more rows. A row of weight 2 has the mass of two rows."""
        if self._sketch is None or sample_weight is not None or time is not None:
            return self._learn(self._sketch, X, sample_weight, time)
        # Rows may come one at a time, and each call on the way would then add a twentieth.
        omissions = self._fitted().update(_table.read(X, self._names)[0], None, None)
        self._warned = self._warned or warn_of(omissions, depth=3)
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
        return self._fitted().info()

    def save(self, path: str | os.PathLike[str], frozen: bool = False) -> None:
        """Writes a .dsk file, atomically.

        It holds some real rows, unless `frozen`: that saves the density alone, which can be
        queried but not updated or merged.
        """
        self._fitted().save(path, frozen)

    def score_samples(self, X: Any) -> Floats:
        """scikit-learn's name for `logpdf`."""
        return self.logpdf(X)

    def score(self, X: Any, y: Any = None) -> float:
        """The mean log density of the rows without gaps. scikit-learn ranks models by it."""
        return float(np.nanmean(self.logpdf(X)))

    @property
    def n_features_in_(self) -> int:
        self._fitted()
        return len(self._names)

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        if not (self._names and all(self._names)):
            raise AttributeError("the density's columns have no names")
        return np.array(self._names, dtype=object)

    def __sklearn_is_fitted__(self) -> bool:
        return self._sketch is not None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __repr__(self) -> str:
        if self._sketch is None:
            return super().__repr__()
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
            raise not_fitted("the sketch has no rows yet; call fit or partial_fit first")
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

    def _learn(self, sketch: _core.Sketch | None, X: Any, weights: Any, time: Any) -> Density:
        names = None if sketch is None else self._names
        sketch, tables = parts(sketch, X, weights, time)
        for table in tables:
            feed = Feed(table, weights, time, names)
            names = names or feed.names
            if sketch is None:
                sketch = self._empty_sketch(names, time is not None)
            sketch.set_threads(_options.threads(self.n_jobs))
            omissions = sketch.update(feed.table, feed.weights, feed.times)
        self._sketch, self._names = sketch, names or []
        self._warned = self._warned or warn_of(omissions, depth=4)
        return self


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
