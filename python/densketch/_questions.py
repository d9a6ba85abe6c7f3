"""What a fitted `Density` can be asked."""

from __future__ import annotations

import abc
import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _core, _options, _plot, _table
from ._answers import Expectation, Floats, Mode, Moments, Region
from ._core import Error
from ._declaration import Bounds, Side, index_of, intervals, sides

_Self = TypeVar("_Self", bound="Questions")


class Questions(abc.ABC):
    _sketch: _core.Sketch | None
    _names: list[str]

    @abc.abstractmethod
    def _fitted(self) -> _core.Sketch: ...

    @abc.abstractmethod
    def _holding(self: _Self, sketch: _core.Sketch) -> _Self: ...

    @abc.abstractmethod
    def _next_seed(self, random_state: int | None) -> int: ...

    def pdf(self, X: Any) -> Floats:
        """The density at each row; NaN where a value is missing."""
        return self._per_row(self._fitted().density().pdf, X)

    def logpdf(self, X: Any) -> Floats:
        """The logarithm of `pdf`. It is finite everywhere within the declared bounds.

        A series is the exception: where it is zero or less, this is minus infinity.
        """
        return self._per_row(self._fitted().density().logpdf, X)

    def grid(self, points: int = 512, bounds: Bounds = None) -> tuple[list[Floats], Floats]:
        """The density on an even grid: `values[i, j]` is at `axes[0][i]`, `axes[1][j]`.

        The grid has `points` points a column, and covers the data, far outliers aside, wherever
        `bounds` does not say otherwise.
        """
        density = self._fitted().density()
        box = [_core.Interval(*side) for side in intervals(bounds, self._names)]
        *axes, values = density.grid(max(points, 0), box)
        return axes, values.reshape((points,) * len(axes))

    def cdf(self, x: ArrayLike, column: str | int | None = None) -> Floats:
        """P(X <= x) for one column, which must be named if there are several."""
        return self._map_column(_core.Density.cdf, x, column)

    def quantile(self, p: ArrayLike, column: str | int | None = None) -> Floats:
        """The least x whose `cdf` reaches p. 0 and 1 give the least and greatest value seen."""
        return self._map_column(_core.Density.quantile, p, column)

    def point_masses(self, column: str | int | None = None) -> dict[float, float]:
        """The values that many rows have exactly, each with its probability."""
        found = self._fitted().density().point_masses(self._one_column(column))
        return {point.value: point.mass for point in found}

    def probability(self, low: Any = None, high: Any = None) -> float:
        """P(low <= X <= high), for one box.

        Each is a number, one for each column, or a dict by column. None or infinity leaves a side
        open.
        """
        density = self._fitted().density()
        lows = sides("low", low, -math.inf, self._names)
        box = zip(lows, sides("high", high, math.inf, self._names), strict=True)
        return density.probability(
            [_core.Condition(j, _core.Interval(*side)) for j, side in enumerate(box)]
        )

    def histogram(self, edges: Any) -> Floats:
        """The probability of each cell between `edges`: a rising list of them for each column.

        As in NumPy, a cell has its lower edge, and the last has both.
        """
        density = self._fitted().density()
        each = [edges] if len(edges) > 0 and np.ndim(edges[0]) == 0 else edges
        axes = [np.asarray(along, np.float64).tolist() for along in each]
        masses = np.empty([max(len(along) - 1, 0) for along in axes])
        density.masses(axes, masses)
        return masses

    def marginal(self: _Self, columns: str | int | Sequence[str | int]) -> _Self:
        """The density of these columns, in this order. It is frozen: it takes no more rows."""
        sketch = self._fitted()
        listed: Any = [columns] if np.ndim(columns) == 0 else columns
        return self._holding(sketch.marginal([index_of(c, self._names) for c in listed]))

    def conditional(self: _Self, given: Mapping[str | int, float | Side]) -> _Self:
        """The frozen density of the other columns, given a value or (low, high) for some."""
        sketch = self._fitted()
        conditions = []
        for column, value in given.items():
            [side] = intervals(value if hasattr(value, "__len__") else (value, value), [""])
            conditions.append(_core.Condition(index_of(column, self._names), _core.Interval(*side)))
        return self._holding(sketch.conditional(conditions))

    def moments(self) -> Moments:
        """The mean, variance, skewness and excess kurtosis of each column, and the covariances."""
        found = self._fitted().density().moments()
        each = (found.mean, found.variance, found.skewness, found.excess_kurtosis)
        mean, variance, skewness, kurtosis = map(np.array, each)
        covariance = np.reshape(found.covariance, (len(mean), len(mean)))
        return Moments(mean, variance, skewness, kurtosis, covariance)

    def modes(self) -> list[Mode]:
        """The peaks that stand clear of their surroundings, the heaviest first."""
        found = self._fitted().density().modes()
        return [Mode(np.array(mode.point), mode.density, mode.mass) for mode in found]

    def highest_density_region(self, mass: float = 0.95) -> Region:
        """The smallest region that holds `mass`. A row is in it if `pdf(row) >= level`."""
        found = self._fitted().density().highest_density_region(mass)
        return Region(found.level, [(side.low, side.high) for side in found.intervals])

    def sample(self, n: int = 1, random_state: int | None = None) -> Floats:
        """New rows drawn from the density, as an (n, d) array.

        Without `random_state`, each call draws other rows, in a sequence that the density's own
        seed decides.
        """
        density = self._fitted().density()
        rows = np.empty((_options.count(n, "n"), len(self._names)))
        density.sample(rows, self._next_seed(random_state))
        return rows

    def expectation(
        self,
        function: Callable[[Floats], ArrayLike],
        draws: int = 100_000,
        random_state: int | None = None,
    ) -> Expectation:
        """The mean of `function`, which maps an (n, d) array of draws to n values."""

        def values_of(rows: Floats) -> Floats:
            values = np.array(function(rows), np.float64, order="C")
            if values.size != len(rows):
                raise Error(f"the function gave shape {values.shape} for {len(rows)} rows")
            return values

        density = self._fitted().density()
        count = _options.count(draws, "draws")
        found = density.expectation(values_of, count, self._next_seed(random_state))
        return Expectation(found.value, found.standard_error)

    def anomaly_score(self, X: Any) -> Floats:
        """How strange each row is; higher is stranger. Missing values are left out of it."""
        return self._per_row(partial(_core.anomaly_scores, self._fitted()), X)

    def tail_probability(self, X: Any) -> Floats:
        """The chance that an ordinary row is as strange as each of these; lower is stranger."""
        return self._per_row(partial(_core.tail_probabilities, self._fitted()), X)

    def blame(self, X: Any) -> Floats:
        """Each column's share in making each row strange: (n, d), with rows that sum to 1."""
        return _core.blame(self._fitted(), _table.read(X, self._names)[0]).reshape(
            -1, len(self._names)
        )

    def plot(self, columns: Any = None, ax: Any = None, smooth: float = 1.0) -> Any:
        """Draws the density with Matplotlib, and returns the axes."""
        return _plot.draw(self._fitted(), self._names, columns, ax, smooth)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {} if self._sketch is None else _plot.for_notebook(self._fitted(), self._names)

    def _per_row(self, answer: Callable[[_core.Table], Floats], X: Any) -> Floats:
        values = answer(_table.read(X, self._names)[0])
        return values.reshape(())[()] if np.isscalar(X) else values

    def _one_column(self, column: str | int | None) -> int:
        if column is None and len(self._names) > 1:
            raise Error(f"the density has {len(self._names)} columns; say which with column=")
        return 0 if column is None else index_of(column, self._names)

    def _map_column(self, function: Any, given: ArrayLike, column: str | int | None) -> Floats:
        density = self._fitted().density()
        values = np.asarray(_table.numbers(given, "the argument"), np.float64, order="C")
        if values.shape[1:] == (1,):
            values = values[:, 0]
        results = np.empty(values.shape)
        function(density, self._one_column(column), values, results)
        return results[()]
