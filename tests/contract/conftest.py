"""The suite that every model passes. A new method is added to METHODS, and to nothing else."""

import numpy as np
import pytest

import densketch as dsk

METHODS = ["wavelet", "copula", "mixture", "series"]
# By the marker of a test; pyproject.toml says what each means.
EXCUSED = {"shape": ["mixture", "series"], "frame": ["series"]}


def pytest_generate_tests(metafunc):
    if "method" in metafunc.fixturenames:
        markers = metafunc.definition.iter_markers()
        excused = [method for marker in markers for method in EXCUSED.get(marker.name, [])]
        metafunc.parametrize("method", [method for method in METHODS if method not in excused])


@pytest.fixture
def new(method):
    """Makes an empty density of the method under test."""
    return lambda **options: dsk.Density(method=method, **options)


@pytest.fixture
def raw(method):
    """Whether the estimate may dip below zero, and is cut off at a fixed box."""
    return method == "series"


@pytest.fixture
def box(raw):
    """Bounds for a method whose box would otherwise depend on which rows come first."""
    return lambda low, high: (low, high) if raw else None


@pytest.fixture
def r():
    return np.random.default_rng(0)
