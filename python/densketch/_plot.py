"""`Density.plot`, and the picture in a notebook. Matplotlib is imported only to draw."""

from __future__ import annotations

import base64
import io
from importlib.util import find_spec
from typing import Any

import numpy as np

from . import _core
from ._declaration import index_of

# A notebook shows this many columns, so that a wide sketch does not flood it.
NOTEBOOK_COLUMNS = 12


def draw(sketch: Any, names: list[str], columns: Any, ax: Any, smooth: float) -> Any:
    if find_spec("matplotlib") is None:
        raise ImportError("plot() needs Matplotlib: pip install matplotlib")
    from . import _figures

    if np.isscalar(columns):
        columns = [columns]
    chosen = [index_of(each, names) for each in (range(len(names)) if columns is None else columns)]
    if not chosen or len(set(chosen)) < len(chosen):
        raise _core.Error("columns= must name at least one column, and none twice")
    titles = [names[j] or f"column {j}" for j in chosen]
    return _figures.draw(sketch.density(), chosen, titles, ax, smooth)


def for_notebook(sketch: Any, names: list[str]) -> dict[str, Any]:
    if find_spec("matplotlib") is None:
        return {}
    from matplotlib.figure import Figure

    from . import _figures

    count = min(len(names), NOTEBOOK_COLUMNS)
    # A figure that pyplot does not know of is not shown a second time, nor kept open.
    figure = Figure()
    try:
        draw(sketch, names, range(count), _figures.new_axes(figure, count), 1.0)
    except _core.Error:  # It has no density yet, and its text will do.
        return {}
    if count < len(names):
        figure.suptitle(f"The first {count} of {len(names)} columns")
    image = io.BytesIO()
    figure.savefig(image, format="png")
    return {"image/png": base64.b64encode(image.getvalue()).decode()}
