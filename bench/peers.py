"""The automatic kernel density estimates that densketch is compared with."""

from __future__ import annotations

import numpy as np
from densities import Array
from KDEpy.bw_selection import improved_sheather_jones, silvermans_rule
from scipy import signal


def kernel_covariances(rows: Array) -> dict[str, Array]:
    """SciPy's Scott rule, and KDEpy's two rules applied to each column."""
    n, d = rows.shape
    found = {"Scott": np.atleast_2d(np.cov(rows.T)) * n ** (-2 / (d + 4))}
    for name, rule in (("ISJ", improved_sheather_jones), ("Silverman", silvermans_rule)):
        try:
            with np.errstate(all="ignore"):
                found[name] = np.diag([rule(column[:, None]) ** 2 for column in rows.T])
        except ValueError:  # ISJ's root finding does not always converge.
            continue
    return found


def kde_on_grid(rows: Array, covariance: Array, axes: list[Array]) -> Array:
    """A Gaussian KDE by binning on the fine, even grid that it is then read from."""
    cells = np.array([axis[1] - axis[0] for axis in axes])
    edges = [np.append(a, a[-1] + c) - c / 2 for a, c in zip(axes, cells, strict=True)]
    counts = np.histogramdd(rows, edges)[0]
    offsets = [np.arange(1 - len(a), len(a)) * c for a, c in zip(axes, cells, strict=True)]
    z = np.stack(np.meshgrid(*offsets, indexing="ij"), axis=-1) @ _whitener(covariance)
    kernel = np.exp(-0.5 * (z * z).sum(axis=-1))
    return signal.fftconvolve(counts, kernel / kernel.sum(), "same") / (len(rows) * cells.prod())


def kde_logpdf(rows: Array, covariance: Array, points: Array) -> Array:
    """A Gaussian KDE, exactly."""
    whitener = _whitener(covariance)
    centre = rows.mean(axis=0)
    rows, points = (rows - centre) @ whitener, (points - centre) @ whitener
    logs = []
    for some in np.array_split(points, 1 + len(points) // 64):
        exponents = some @ rows.T - 0.5 * (rows * rows).sum(axis=1)
        top = exponents.max(axis=1)
        total = np.exp(exponents - top[:, None]).mean(axis=1)
        logs.append(np.log(total) + top - 0.5 * (some * some).sum(axis=1))
    return np.concatenate(logs) + np.linalg.slogdet(whitener / np.sqrt(2 * np.pi))[1]


def _whitener(covariance: Array) -> Array:
    return np.linalg.inv(np.linalg.cholesky(covariance)).T
