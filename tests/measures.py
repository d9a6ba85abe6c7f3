"""Distances and integrals that the tests judge densities by."""

from pathlib import Path

import numpy as np
import pytest

DATA = Path(__file__).parents[2] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="../shared/data is absent")


def integral(values, axes):
    for axis in reversed(axes):
        values = np.trapezoid(values, axis)
    return values


def points_of(axes):
    return np.column_stack([x.ravel() for x in np.meshgrid(*axes, indexing="ij")])


def axis_for(density, column=0, points=4000):
    """Points that are dense wherever the mass is, and run far into both tails."""
    inner = density.quantile(np.linspace(0, 1, points // 8), column)
    inner = np.interp(np.arange(0, len(inner) - 1, 0.125), np.arange(len(inner)), inner)
    low, high = density.quantile([0, 1], column)
    far = (high - low) * np.geomspace(1e-14, 1e4, points)
    return np.unique(np.r_[inner, np.add.outer([low, high], np.r_[far, -far]).ravel()])


def total_mass(density, columns=1, points=4000):
    axes = [axis_for(density, j, points) for j in range(columns)]
    return integral(density.pdf(points_of(axes)).reshape([len(a) for a in axes]), axes)


def distance(pdf, other, draws):
    """The L1 distance between two densities, from draws of the second."""
    return 2 * np.maximum(0, 1 - pdf(draws) / other(draws)).mean()
