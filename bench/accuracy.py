"""Integrated squared error, over that of the best automatic KDE, on known densities."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from densities import DENSITIES, Array, Density
from more_densities import MORE
from peers import kde_logpdf, kde_on_grid, kernel_covariances
from scipy import stats

import densketch as dsk

# Columns, rows, and samples to average over.
SETTINGS = [(1, 10**3, 20), (1, 10**5, 5), (2, 10**4, 3), (3, 10**5, 1), (4, 10**5, 1)]
GRID_POINTS = {1: 2**15, 2: 1024}
MONTE_CARLO_POINTS = 3000


class Scorer:
    """Integrates squared errors: on a grid up to two columns, and by Monte Carlo above."""

    def __init__(self, density: Density) -> None:
        self.axes = None
        if density.dim <= 2:
            self.axes = [np.linspace(*side, GRID_POINTS[density.dim]) for side in density.box]
            mesh = np.meshgrid(*self.axes, indexing="ij")
            self.points = np.column_stack([coordinate.ravel() for coordinate in mesh])
            self.truth = density.pdf(self.points)
            self.weights = np.prod([axis[1] - axis[0] for axis in self.axes])
        else:
            self.points = density.sample(np.random.default_rng(99), MONTE_CARLO_POINTS)
            self.truth = density.pdf(self.points)
            self.weights = 1 / (self.truth * MONTE_CARLO_POINTS)

    def error(self, pdf: Callable[[Array], Array]) -> float:
        return float(((pdf(self.points).ravel() - self.truth) ** 2 * self.weights).sum())

    def peer_errors(self, rows: Array) -> dict[str, float]:
        covariances = kernel_covariances(rows)
        if self.axes is None:
            scott = covariances["Scott"]
            return {"Scott": self.error(lambda x: np.exp(kde_logpdf(rows, scott, x)))}
        return {
            name: self.error(lambda _, c=covariance: kde_on_grid(rows, c, self.axes))
            for name, covariance in covariances.items()
        }


def error_ratio(density: Density, rows: int, samples: int) -> float:
    """The best peer is picked with hindsight, for each density."""
    scorer = Scorer(density)
    drawn = [density.sample(np.random.default_rng(seed), rows) for seed in range(samples)]
    ours = np.mean([scorer.error(dsk.Density().fit(x).pdf) for x in drawn])
    peers = [scorer.peer_errors(x) for x in drawn]
    names = set().union(*peers)
    return ours / min(np.mean([p[name] for p in peers if name in p]) for name in names)


def run() -> None:
    print("| columns | rows | densities | geometric mean | worst |\n|---|---|---|---|---|")
    for columns, rows, samples in SETTINGS:
        for label, suite in (("standard", DENSITIES), ("further", MORE)):
            ratios = {
                name: error_ratio(density, rows, samples)
                for name, density in suite.items()
                if density.dim == columns
            }
            worst = max(ratios, key=ratios.get)
            mean = stats.gmean(list(ratios.values()))
            print(
                f"| {columns} | {rows:,} | {len(ratios)} {label} | {mean:.2f} "
                f"| {ratios[worst]:.2f} ({worst}) |"
            )
