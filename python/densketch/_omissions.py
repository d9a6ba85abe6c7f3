"""Telling the caller of what a sketch left out."""

from __future__ import annotations

import warnings

from . import _core


class LeftOutWarning(UserWarning):
    """Some values were missing, not finite or out of bounds. `Density.info` counts them."""


def warn_of(omissions: _core.Omissions | None, depth: int) -> bool:
    """Returns whether there were any. The user's code is `depth` calls up."""
    if omissions is None:
        return False
    values = {"missing or not finite": omissions.missing, "out of bounds": omissions.out_of_bounds}
    rows = {
        "outside the box, which bounds= sets": omissions.outside_rows,
        "that came too late to count": omissions.late_rows,
        "without a time or a weight": omissions.timeless_rows,
    }
    parts = [
        f"{kind} left out: " + ", ".join(f"{n} {cause}" for cause, n in counts.items() if n)
        for kind, counts in (("values", values), ("rows", rows))
        if any(counts.values())
    ]
    warnings.warn("; ".join(parts), LeftOutWarning, stacklevel=depth + 1)
    return True
