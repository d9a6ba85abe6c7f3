"""How far a sample lies from the rows that it stands for."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from densities import Array
from scipy.spatial.distance import pdist

FEATURES = 1000


class Discrepancy:
    """Maximum mean discrepancy under a Gaussian kernel, by random Fourier features.

    Columns are standardised, and the kernel's width is the median distance between rows. The
    samplers optimise another kernel.
    """

    def __init__(self, rows: Array) -> None:
        rng = np.random.default_rng(0)
        deviations = rows.std(axis=0)
        self.points = (rows - rows.mean(axis=0)) / np.where(deviations > 0, deviations, 1)
        self.width = np.median(pdist(self.points[rng.integers(0, len(rows), 1000)]))
        self.frequencies = rng.normal(size=(rows.shape[1], FEATURES)) / self.width
        parts = np.array_split(self.points, 1 + len(rows) // 2000)
        self.whole = sum(self._summed_features(part) for part in parts) / len(rows)

    def mean_of(self, samples: Iterable[np.ndarray]) -> float:
        """The root mean square over several samples, each given by its row indices."""
        gaps = [self._summed_features(self.points[s]) / len(s) - self.whole for s in samples]
        return float(np.sqrt(2 * np.mean(np.square(gaps))))

    def of_uniform(self, n: int) -> float:
        """The same over every sample of n distinct rows. A row's features have a known length."""
        rows = len(self.points)
        return float(np.sqrt((1 - 2 * np.mean(self.whole**2)) / n * (rows - n) / (rows - 1)))

    def _summed_features(self, points: Array) -> Array:
        phases = (points @ self.frequencies).astype(np.float32)
        return np.r_[
            np.cos(phases).sum(axis=0, dtype=float), np.sin(phases).sum(axis=0, dtype=float)
        ]
