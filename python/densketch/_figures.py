"""Draws with Matplotlib what the core has worked out, in the columns' own units."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib import colors, patheffects, ticker
from numpy.typing import ArrayLike, NDArray

from . import _core

CURVE_CELLS = 512
MAP_CELLS = 160
# The points that a character and a line of a tick's label take.
CHARACTER, LINE = 6.5, 14.0
# However far one zooms in, ticks are made for no more room than this.
MOST_ROOM = 5000.0


def draw(
    density: _core.Density, columns: list[int], titles: list[str], ax: Any, smooth: float
) -> Any:
    if ax is None:
        from matplotlib import pyplot

        ax = new_axes(pyplot.figure(), len(columns))
    panels = list(np.ravel(ax))
    if len(columns) == 2 and len(panels) == 1:
        _heat_map(panels[0], density, columns, titles, smooth)
        return ax
    if len(columns) > 1 and len(panels) == 1:
        panels = _insets(panels[0], len(columns))
    if len(panels) < len(columns):
        raise _core.Error(f"ax= has {len(panels)} axes, and there are {len(columns)} columns")
    for panel, column, title in zip(panels, columns, titles, strict=False):
        _curve(panel, density, column, title, smooth)
    return ax


def new_axes(figure: Any, columns: int) -> Any:
    """One axes for one or two columns, and an array of them for more."""
    figure.set_layout_engine("constrained")
    if columns <= 2:
        return figure.subplots()
    down, across = _grid(columns)
    figure.set_size_inches(3.4 * across, 2.2 * down)
    return np.array([figure.add_subplot(down, across, i + 1) for i in range(columns)])


def _grid(count: int) -> tuple[int, int]:
    across = 2 if count == 4 else 3
    return math.ceil(count / across), across


def _insets(ax: Any, count: int) -> list[Any]:
    down, across = _grid(count)
    ax.set_axis_off()
    corners = [(i % across + 0.2, down - i // across - 0.7) for i in range(count)]
    return [ax.inset_axes((x / across, y / down, 0.72 / across, 0.66 / down)) for x, y in corners]


def _each(function: Callable[[Sequence[float]], list[float]]) -> Callable[[ArrayLike], Any]:
    return lambda numbers: np.reshape(function(np.ravel(numbers).tolist()), np.shape(numbers))


def _middles(axis: _core.Axis, cells: int) -> NDArray[np.float64]:
    return np.array(axis.values([(i + 0.5) / cells for i in range(cells)]))


class _Ticks(ticker.Locator):
    """The core's ticks, as many as suit the axes' size and zoom."""

    def __init__(self, axis: _core.Axis, drawn: Any, stacked: bool) -> None:
        self.source, self.drawn, self.stacked = axis, drawn, stacked
        self.labels: dict[float, str] = {}

    def __call__(self) -> list[float]:
        low, high = self.source.positions(self.drawn.get_view_interval().tolist())
        room = _points(self.drawn) / (LINE if self.stacked else CHARACTER) / abs(high - low)
        ticks = self.source.ticks(min(room, MOST_ROOM), self.stacked)
        self.labels = {tick.value: tick.label for tick in ticks}
        return list(self.labels)

    def label(self, value: float, _: int | None) -> str:
        return self.labels.get(value, f"{value:g}")


def _points(drawn: Any) -> float:
    box = drawn.axes.bbox
    return float((box.width if drawn.axis_name == "x" else box.height) * 72 / drawn.figure.dpi)


def _fit_axis(
    ax: Any, side: str, density: _core.Density, column: int, title: str, smooth: float
) -> _core.Axis:
    """Axes that already have something on them keep their scale, so that plots can be overlaid."""
    drawn = getattr(ax, f"{side}axis")
    if ax.has_data():
        spacing = "linear" if drawn.get_scale() == "linear" else "log"
        return _core.Axis.of(density, column, spacing, smooth)
    axis = _core.Axis.of(density, column, "log" if drawn.get_scale() == "log" else "auto", smooth)
    drawn.set_label_text(axis.title(title), parse_math=False)
    low, high = axis.values([0, 1])
    if not axis.is_plain():
        set_scale = getattr(ax, f"set_{side}scale")
        if low > 0 and np.allclose(
            axis.positions(np.geomspace(low, high, 5).tolist()), np.linspace(0, 1, 5), atol=1e-3
        ):
            set_scale("log")
        else:
            set_scale("function", functions=(_each(axis.positions), _each(axis.values)))
        ticks = _Ticks(axis, drawn, stacked=side == "y" or axis.is_address())
        drawn.set_major_locator(ticks)
        drawn.set_major_formatter(ticks.label)
        drawn.set_minor_locator(ticker.NullLocator())
        if side == "x" and axis.is_address():
            drawn.set_tick_params(labelrotation=90)
    for at in axis.breaks():
        place = (at, 0) if side == "x" else (0, at)
        ax.text(*place, "//", transform=ax.transAxes, ha="center", va="center")
    # Not fixed, so that whatever is drawn next can widen them.
    getattr(ax, f"set_{side}lim")(low, high, auto=None)
    ax.margins(**{side: 0})
    return axis


def _curve(ax: Any, density: _core.Density, column: int, title: str, smooth: float) -> None:
    is_first = not ax.has_data()
    axis = _fit_axis(ax, "x", density, column, title, smooth)
    curve = _core.Curve.of(density, axis, CURVE_CELLS)
    x, y = _middles(axis, CURVE_CELLS), curve.top * np.array(curve.heights)
    (line,) = ax.plot(x, y, visible=max(curve.heights) > 0.002)
    ink = line.get_color()
    ax.fill_between(x, y, color=ink, alpha=0.2, linewidth=0).sticky_edges.y.append(0)
    stems = [stem for stem in curve.stems if stem.height > 0]
    if stems:
        values, tops = [s.value for s in stems], [curve.top * s.height for s in stems]
        ax.vlines(values, 0, tops, color=ink)
        ax.scatter(values, tops, s=20, color=ink)
        ax.margins(y=0.16)
    room = _points(ax.xaxis) / CHARACTER
    for stem in stems:
        if stem.room <= room:
            (at,), reach = axis.positions([stem.value]), len(stem.label) / 2 / room
            ax.annotate(
                stem.label,
                (stem.value, curve.top * stem.height),
                xytext=(0, 5),
                textcoords="offset points",
                ha="left" if at < reach else "right" if at > 1 - reach else "center",
                fontsize="small",
                path_effects=[patheffects.withStroke(linewidth=3, foreground=ax.get_facecolor())],
            )
    if is_first:
        ax.set_ylabel(curve.unit)
        ax.yaxis.set_visible(bool(curve.unit))
        if curve.remark:
            ax.set_title(curve.remark, loc="right", fontsize="small")


def _heat_map(
    ax: Any, density: _core.Density, columns: list[int], titles: list[str], smooth: float
) -> None:
    x, y = (
        _fit_axis(ax, side, density, column, title, smooth)
        for side, column, title in zip("xy", columns, titles, strict=True)
    )
    heat = _core.HeatMap.of(density, x, y, MAP_CELLS)
    shades = np.reshape(heat.shades, (MAP_CELLS, MAP_CELLS))
    is_dark = np.mean(colors.to_rgb(ax.get_facecolor())) < 0.5
    ramp = np.array([_core.shade_colour(i / 255, bool(is_dark)) for i in range(256)]) / 255
    edges = [axis.values(np.linspace(0, 1, MAP_CELLS + 1).tolist()) for axis in (x, y)]
    palette = colors.ListedColormap(ramp)
    ax.pcolormesh(*edges, shades, cmap=palette, vmin=0, vmax=1, rasterized=True, zorder=0)
    labels = {heat.levels[p]: f"{p}%" for p in _core.contour_percents if heat.levels[p] > 0}
    if heat.has_contours and labels:
        lines = ax.contour(
            *(_middles(axis, MAP_CELLS) for axis in (x, y)),
            shades,
            levels=sorted(labels),
            colors="white" if is_dark else "black",
            linewidths=0.7,
            linestyles=["dotted", "dashed", "solid"][-len(labels) :],
            alpha=0.6,
        )
        handles = lines.legend_elements()[0][::-1]
        ax.legend(
            handles,
            labels.values(),
            title="of rows",
            fontsize="small",
            frameon=False,
            loc="upper left",
        )
