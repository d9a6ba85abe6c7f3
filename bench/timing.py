"""A stopwatch for a noisy machine."""

from __future__ import annotations

import time
from collections.abc import Callable

# A job that takes longer is run only once.
LONG_SECONDS = 3


def best_times(*jobs: Callable[[], object], seconds: float = 1.5) -> list[float]:
    """The least time that each job took. They take turns, so that noise falls on all alike."""
    runs: list[list[float]] = [[] for _ in jobs]
    for _ in range(3):
        for job, times in zip(jobs, runs, strict=True):
            if times and min(times) > LONG_SECONDS:
                continue
            turn_ends = time.perf_counter() + seconds / 3
            while (start := time.perf_counter()) < turn_ends:
                job()
                times.append(time.perf_counter() - start)
    return [min(times) for times in runs]
