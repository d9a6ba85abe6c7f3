"""The EMR paper's Table I: how well a known mixture's parameters are recovered."""

from __future__ import annotations

import numpy as np
from densities import Array
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import densketch as dsk

COMPONENTS = (2, 6, 8, 12, 14, 16, 18, 20)
METHODS = ("emr", "uniform", "balanced")
SHARE = 0.25
REPEATS = 20
# The paper gives no means or covariances. These are near 1, and far enough apart to be told apart.
SPACING, VARIANCES = 8, (0.5, 1.5)


def errors(true_means: Array, true_covariances: Array, means: Array, covariances: Array) -> Array:
    """The Euclidean error of a mean and the Frobenius error of a covariance, on average."""
    matched = linear_sum_assignment(cdist(true_means, means))[1]
    return np.array(
        [
            np.linalg.norm(true_means - means[matched], axis=1).mean(),
            np.linalg.norm(true_covariances - covariances[matched], axis=(1, 2)).mean(),
        ]
    )


def trial(count: int, seed: int) -> dict[str, Array]:
    r = np.random.default_rng([count, seed])
    means = SPACING * np.column_stack(np.divmod(r.permutation(25)[:count], 5))
    variances = r.uniform(*VARIANCES, (count, 2))
    labels = np.repeat(np.arange(count), r.integers(50, 1001, count))
    x = means[labels] + np.sqrt(variances[labels]) * r.normal(size=(len(labels), 2))

    def of_groups(groups: list[Array]) -> tuple[Array, Array]:
        return np.array([g.mean(axis=0) for g in groups]), np.array([np.cov(g.T) for g in groups])

    def by_em(rows: Array) -> tuple[Array, Array]:
        fitted = dsk.GaussianMixture(count, n_jobs=1).fit(rows)
        return fitted.means_, fitted.covariances_

    found = {"true labels": of_groups([x[labels == k] for k in range(count)]), "all rows": by_em(x)}
    for order, rows in {"": r.permutation(x), ", sorted": x}.items():
        for method in METHODS:
            size = round(SHARE * len(x))
            chosen = dsk.subsample(rows, size, method, random_state=seed, mixtures=count, n_jobs=1)
            found[method + order] = by_em(rows[chosen])
    found["one Gaussian"] = of_groups([r.permutation(x)[:size]] * count)
    covariances = variances[:, :, None] * np.eye(2)
    return {name: errors(means, covariances, *estimate) for name, estimate in found.items()}


def report() -> None:
    print(f"Error of the means / of the covariances. Samples are {SHARE:.0%} of the rows.\n")
    for count in COMPONENTS:
        trials = [trial(count, seed) for seed in range(REPEATS)]
        names = list(trials[0])
        if count == COMPONENTS[0]:
            print(f"| K | {' | '.join(names)} |\n|---|{'---|' * len(names)}")
        averages = [np.mean([each[name] for each in trials], axis=0) for name in names]
        print(f"| {count} | {' | '.join(f'{a:.2f} / {b:.2f}' for a, b in averages)} |")
