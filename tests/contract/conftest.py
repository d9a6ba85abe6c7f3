"""The suite that every model passes. A new method is added to METHODS, and to nothing else."""

import numpy as np
import pytest

import densketch as dsk

METHODS = ["wavelet", "copula"]


@pytest.fixture(params=METHODS)
def new(request):
    """Makes an empty density of the method under test."""
    return lambda **options: dsk.Density(method=request.param, **options)


@pytest.fixture
def r():
    return np.random.default_rng(0)
