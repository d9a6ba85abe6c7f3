"""How strange rows are to a sketch, whose columns have these names."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _table


def scores(sketch: _core.Sketch, names: list[str], X: Any) -> NDArray[np.float64]:
    return _shaped_as(X, _core.anomaly_scores(sketch, _table.read(X, names)[0]))


def tail_probabilities(sketch: _core.Sketch, names: list[str], X: Any) -> NDArray[np.float64]:
    return _shaped_as(X, _core.tail_probabilities(sketch, _table.read(X, names)[0]))


def blame(sketch: _core.Sketch, names: list[str], X: Any) -> NDArray[np.float64]:
    return _core.blame(sketch, _table.read(X, names)[0]).reshape(-1, len(names))


def _shaped_as(X: Any, values: NDArray[np.float64]) -> NDArray[np.float64]:
    return values.reshape(())[()] if np.isscalar(X) else values
