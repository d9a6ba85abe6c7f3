from __future__ import annotations

from typing import Any


class ChangeDetector:
    pass


def compare(before: Any, after: Any) -> Any:
    raise NotImplementedError
