"""Small, mergeable sketches of a table's or a stream's distribution."""

from ._core import Error, __version__
from ._density import Density, LeftOutWarning, load

__all__ = ["Density", "Error", "LeftOutWarning", "__version__", "load"]
