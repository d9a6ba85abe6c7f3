"""Small, mergeable sketches of a table's or a stream's distribution."""

from . import dask as dask
from . import spark as spark
from ._change import ChangeDetector, compare
from ._core import Error, __version__
from ._density import Density
from ._findings import Comparison, Event, Finding
from ._groups import GroupedDensity, load
from ._mixture import GaussianMixture
from ._omissions import LeftOutWarning
from ._sampler import Sampler, subsample

__all__ = [
    "ChangeDetector",
    "Comparison",
    "Density",
    "Error",
    "Event",
    "Finding",
    "GaussianMixture",
    "GroupedDensity",
    "LeftOutWarning",
    "Sampler",
    "__version__",
    "compare",
    "load",
    "subsample",
]
