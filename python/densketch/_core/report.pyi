from collections.abc import Sequence

from . import Density

contour_percents: list[int]

class Tick:
    value: float
    label: str

class Axis:
    @staticmethod
    def of(density: Density, column: int, spacing: str, smooth: float, /) -> Axis: ...
    def positions(self, values: Sequence[float], /) -> list[float]: ...
    def values(self, positions: Sequence[float], /) -> list[float]: ...
    def ticks(self, room: float, stacked: bool, /) -> list[Tick]: ...
    def breaks(self) -> list[float]: ...
    def title(self, name: str, /) -> str: ...
    def is_plain(self) -> bool: ...
    def is_address(self) -> bool: ...

class Stem:
    value: float
    height: float
    label: str
    room: float

class Curve:
    heights: list[float]
    stems: list[Stem]
    top: float
    unit: str
    remark: str
    @staticmethod
    def of(density: Density, axis: Axis, cells: int, /) -> Curve: ...

class HeatMap:
    shades: list[float]
    levels: list[float]
    has_contours: bool
    @staticmethod
    def of(density: Density, x: Axis, y: Axis, cells: int, /) -> HeatMap: ...

def shade_colour(shade: float, dark: bool, /) -> list[int]: ...
