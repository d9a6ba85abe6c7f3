"""What a density's questions return."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]


class Moments(NamedTuple):
    """One value for each column, and their covariance matrix."""

    mean: Floats
    variance: Floats
    skewness: Floats
    excess_kurtosis: Floats
    covariance: Floats


class Mode(NamedTuple):
    """A peak, its height, and the share of rows that lie on its hill."""

    point: Floats
    density: float
    mass: float


class Region(NamedTuple):
    """The points whose density reaches `level`. For one column, `intervals` lists them."""

    level: float
    intervals: list[tuple[float, float]]


class Expectation(NamedTuple):
    """A Monte Carlo estimate. The standard error is of the draws, and not of the density."""

    value: float
    standard_error: float
