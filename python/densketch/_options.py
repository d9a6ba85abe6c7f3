"""scikit-learn's conventions for threads and seeds, in the core's terms."""

from __future__ import annotations

import os
import secrets

from ._core import Error


def threads(n_jobs: int | None) -> int:
    if n_jobs is None or n_jobs == -1:
        return 0
    if n_jobs == 0:
        raise Error("n_jobs must not be 0; None uses every core")
    return n_jobs if n_jobs > 0 else max(1, (os.cpu_count() or 1) + 1 + n_jobs)


def seed(random_state: int | None) -> int:
    return secrets.randbits(64) if random_state is None else int(random_state) % 2**64


def count(value: float, name: str) -> int:
    if not (value >= 0 and float(value).is_integer()):
        raise Error(f"{name} must be a whole number, 0 or more, not {value!r}")
    return int(value)
