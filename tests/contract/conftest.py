"""The suite that every model passes. A new method is added to METHODS, and to nothing else."""

import numpy as np
import pytest

import densketch as dsk

METHODS = ["wavelet", "copula", "mixture"]
# These cannot follow bounds, point masses, counts, heavy tails, far clusters or late structure.
EXCUSED_FROM_SHAPE = ["mixture"]


def pytest_generate_tests(metafunc):
    if "method" in metafunc.fixturenames:
        excused = EXCUSED_FROM_SHAPE if metafunc.definition.get_closest_marker("shape") else []
        metafunc.parametrize("method", [method for method in METHODS if method not in excused])


@pytest.fixture
def new(method):
    """Makes an empty density of the method under test."""
    return lambda **options: dsk.Density(method=method, **options)


@pytest.fixture
def r():
    return np.random.default_rng(0)
