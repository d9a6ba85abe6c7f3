from __future__ import annotations

from typing import Any


def draw(sketch: Any, names: list[str], columns: Any, ax: Any, smooth: float) -> Any:
    raise NotImplementedError


def for_notebook(sketch: Any, names: list[str]) -> dict[str, Any]:
    return {}
