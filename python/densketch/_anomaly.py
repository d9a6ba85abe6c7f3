from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray


def scores(sketch: Any, names: list[str], X: Any) -> NDArray[np.float64]:
    raise NotImplementedError


def tail_probabilities(sketch: Any, names: list[str], X: Any) -> NDArray[np.float64]:
    raise NotImplementedError


def blame(sketch: Any, names: list[str], X: Any) -> NDArray[np.float64]:
    raise NotImplementedError
