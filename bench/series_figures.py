"""Draws the wavelet paper's figures, for docs/series.md."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from densities import Array, Density
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

import densketch as dsk

FOLDER = Path(__file__).parents[1] / "docs" / "images"
LABELS = ("series", "default")


def save(figure: Figure, name: str) -> None:
    """With a palette, which keeps the file small."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    FOLDER.mkdir(exist_ok=True)
    image.quantize(96, Image.Quantize.FASTOCTREE).save(FOLDER / name, optimize=True)


def draw_errors(rows: list[int], curves: dict[int, Array]) -> None:
    """`curves` has, by columns, the error of each method at each number of rows."""
    figure = Figure(figsize=(9, 2.6), layout="constrained")
    for plot, (columns, errors) in zip(figure.subplots(1, 4), curves.items(), strict=True):
        plot.loglog(rows, errors, marker=".", label=LABELS)
        plot.set(title=f"{columns}-D", xlabel="rows")
    figure.axes[0].set_ylabel("mean absolute error")
    figure.axes[0].legend(frameon=False)
    save(figure, "series-errors.png")


def draw_surfaces(cases: dict[str, tuple[Density, list[dsk.Density]]]) -> None:
    """A row for each law: the truth, and the estimate of each method."""
    figure = Figure(figsize=(9, 7.5))
    figure.subplots_adjust(left=0, right=0.96, bottom=0.03, top=0.97, wspace=0.05, hspace=0.15)
    plots = figure.subplots(len(cases), 3, subplot_kw={"projection": "3d"})
    x, y = np.meshgrid(*[np.linspace(-4, 4, 81)] * 2)
    points = np.column_stack([x.ravel(), y.ravel()])
    for row, (name, (law, estimates)) in zip(plots, cases.items(), strict=True):
        peak = law.pdf(points).max()
        for plot, label, density in zip(row, ("truth", *LABELS), (law, *estimates), strict=True):
            heights = density.pdf(points).reshape(x.shape)
            plot.plot_surface(
                x, y, heights, rstride=1, cstride=1, cmap="viridis", antialiased=False
            )
            plot.set(zlim=(0, peak), xticks=[-3, 0, 3], yticks=[-3, 0, 3])
            plot.set_title(f"{name}: {label}, peak {heights.max():.3f}", fontsize=10, y=0.98)
            plot.locator_params(axis="z", nbins=3)
            plot.view_init(25, -125)
    save(figure, "series-surfaces.png")
