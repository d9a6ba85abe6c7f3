"""The `Density` class."""

from __future__ import annotations

import os
import warnings
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _anomaly, _core, _options, _plot, _table
from ._core import Error
from ._declaration import Bounds, Step, index_of, intervals, steps

Floats: TypeAlias = NDArray[np.float64]


class LeftOutWarning(UserWarning):
    """Some values were missing, not finite or out of bounds. `Density.info` counts them."""


class Density:
    """The density of a table or a stream, from one pass and in fixed memory.

    Rows `X` are an (n, d) or (n,) array, a pandas or Polars frame, or anything with the Arrow
    stream interface. They are read in place, with the GIL released.

    Parameters
    ----------
    method : "auto", "wavelet", "copula", "mixture" or "series"
        "auto" is "wavelet" up to four columns, and "copula" above. "mixture" is a Gaussian
        mixture, which follows neither bounds nor point masses. "series" is a raw wavelet series
        on a fixed box, for up to eight columns; it may dip below zero.
    bounds : (low, high), one pair for each column, or a dict of pairs by column
        The density is zero outside them. None leaves a side open.
    step : a number, one for each column, or a dict by column
        The unit that values were rounded to; 0 for none. By default it is detected.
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
        *,
        wavelet: str | None = None,
        level: int | None = None,
        threshold: str | None = None,
        memory: str | int = "64MB",
        n_jobs: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.method = method
        self.bounds = bounds
        self.step = step
        self.wavelet = wavelet
        self.level = level
        self.threshold = threshold
        self.memory = memory
        self.n_jobs = n_jobs
        self.random_state = random_state
        self._sketch: _core.Sketch | None = None
        self._names: list[str] = []
        self._warned = False

    def fit(self, X: Any, sample_weight: ArrayLike | None = None) -> Density:
        """Forgets any earlier rows, and learns from these."""
        table, names = _table.read(X)
        self._learn(self._empty_sketch(names), names, table, sample_weight, warned=False)
        return self

    def partial_fit(self, X: Any, sample_weight: ArrayLike | None = None) -> Density:
        """Learns from more rows. A row of weight 2 has the mass of two rows."""
        table, names = _table.read(X, self._names or None)
        sketch = self._empty_sketch(names) if self._sketch is None else self._fitted()
        self._learn(sketch, self._names or names, table, sample_weight, self._warned)
        return self

    def merge(self, other: Density) -> Density:
        """Takes in the rows that `other` has seen, as if they had been fitted here."""
        if other._sketch is not None:
            sketch = self._empty_sketch(other._names) if self._sketch is None else self._fitted()
            sketch.merge(other._sketch)
            self._sketch, self._names = sketch, other._names
        return self

    def pdf(self, X: Any) -> Floats:
        """The density at each row; NaN where a value is missing."""
        return self._evaluate(X, log=False)

    def logpdf(self, X: Any) -> Floats:
        """The logarithm of `pdf`. It is finite everywhere within the declared bounds.

        A series is the exception: where it is zero or less, this is minus infinity.
        """
        return self._evaluate(X, log=True)

    def cdf(self, x: ArrayLike, column: str | int | None = None) -> Floats:
        """P(X <= x) for one column, which must be named if there are several."""
        return self._map_column(_core.Density.cdf, x, column)

    def quantile(self, p: ArrayLike, column: str | int | None = None) -> Floats:
        """The least x whose `cdf` reaches p. 0 and 1 give the least and greatest value seen."""
        return self._map_column(_core.Density.quantile, p, column)

    def grid(self, points: int = 512, bounds: Bounds = None) -> tuple[list[Floats], Floats]:
        """The density on an even grid: `values[i, j]` is at `axes[0][i]`, `axes[1][j]`.

        The grid has `points` points a column, and covers the data, far outliers aside, wherever
        `bounds` does not say otherwise.
        """
        density = self._fitted().density()
        axes = density.axes(max(points, 0), intervals(bounds, self._names))
        values = np.empty((points,) * len(axes))
        density.on_grid(axes, values)
        return [np.array(axis) for axis in axes], values

    def anomaly_score(self, X: Any) -> Floats:
        """How strange each row is; higher is stranger. Missing values are left out of it."""
        return _anomaly.scores(self._fitted(), self._names, X)

    def tail_probability(self, X: Any) -> Floats:
        """The chance that an ordinary row is as strange as each of these; lower is stranger."""
        return _anomaly.tail_probabilities(self._fitted(), self._names, X)

    def blame(self, X: Any) -> Floats:
        """Each column's share in making each row strange: (n, d), with rows that sum to 1."""
        return _anomaly.blame(self._fitted(), self._names, X)

    def plot(self, columns: Any = None, ax: Any = None, smooth: float = 1.0) -> Any:
        """Draws the density with Matplotlib, and returns the axes."""
        return _plot.draw(self._fitted(), self._names, columns, ax, smooth)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {} if self._sketch is None else _plot.for_notebook(self._fitted(), self._names)

    def info(self) -> dict[str, Any]:
        """Exact counts of the rows used and skipped, and each column's range and mean."""
        return self._fitted().info()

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

    def _empty_sketch(self, names: list[str]) -> _core.Sketch:
        declared = zip(names, intervals(self.bounds, names), steps(self.step, names), strict=True)
        columns = [(name, low, high, step) for name, (low, high), step in declared]
        seed = _options.seed(self.random_state)
        if self.level is not None and not (
            isinstance(self.level, int | np.integer) and self.level >= 0
        ):
            raise Error(f"the level must be a whole number, 0 or more, not {self.level!r}")
        series = (self.wavelet, self.level, self.threshold)
        sketch = _core.Sketch(columns, self.method, str(self.memory), seed, series)
        sketch.set_threads(_options.threads(self.n_jobs))
        return sketch

    def _fitted(self) -> _core.Sketch:
        if self._sketch is None:
            raise Error("the sketch has no rows yet; call fit or partial_fit first")
        self._sketch.set_threads(_options.threads(self.n_jobs))
        return self._sketch

    def _learn(
        self,
        sketch: _core.Sketch,
        names: list[str],
        table: _core.Table,
        weights: ArrayLike | None,
        warned: bool,
    ) -> None:
        left_out = sketch.update(
            table, None if weights is None else _table.numbers(weights, "sample_weight")
        )
        self._sketch, self._names, self._warned = sketch, names, left_out
        if left_out and not warned:
            warnings.warn(_omissions(self.info()), LeftOutWarning, stacklevel=3)

    def _evaluate(self, X: Any, log: bool) -> Floats:
        density = self._fitted().density()
        parts: list[Floats] = []

        def allocate(rows: int) -> Floats:
            parts.append(np.empty(rows))
            return parts[-1]

        density.evaluate(_table.read(X, self._names)[0], log, allocate)
        values = parts[0] if len(parts) == 1 else np.concatenate([np.empty(0), *parts])
        return values.reshape(())[()] if np.isscalar(X) else values

    def _map_column(self, function: Any, given: ArrayLike, column: str | int | None) -> Floats:
        density = self._fitted().density()
        if column is None and len(self._names) > 1:
            raise Error(f"the density has {len(self._names)} columns; say which with column=")
        values = np.asarray(_table.numbers(given, "the argument"), np.float64, order="C")
        if values.shape[1:] == (1,):
            values = values[:, 0]
        results = np.empty(values.shape)
        function(density, index_of(column or 0, self._names), values, results)
        return results[()]


def _omissions(info: dict[str, Any]) -> str:
    counts = {
        "missing or not finite": sum(column["missing"] for column in info["columns"]),
        "out of bounds": sum(column["out_of_bounds"] for column in info["columns"]),
    }
    causes = ", ".join(f"{count} {cause}" for cause, count in counts.items() if count)
    parts = [f"values left out: {causes}"] if causes else []
    if outside := info.get("series", {}).get("outside_rows"):
        parts.append(f"rows left out: {outside} outside the box, which bounds= sets")
    return "; ".join(parts)


def load(path: str | os.PathLike[str]) -> Density:
    """Reads a .dsk file, from `Density.save` or the command line."""
    os.stat(path)  # A missing file raises what Python programs expect.
    sketch = _core.Sketch.load(path)
    columns, method, memory, seed = sketch.declaration()
    bounds = [(low, high) for _, low, high, _ in columns]
    density = Density(method, bounds, [c[3] for c in columns], memory=memory, random_state=seed)
    if series := sketch.info().get("series"):
        density.wavelet, density.level = series["wavelet"], series["level"]
        density.threshold = series["threshold"]
    density._sketch, density._names = sketch, [name for name, *_ in columns]
    return density
