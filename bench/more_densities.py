"""Further test densities, of kinds that densities.py lacks: skew, walls, curves, correlation."""

from __future__ import annotations

import numpy as np
from densities import Array, Density, mixture, normal, product
from scipy import stats


def banana(d: int) -> Density:
    """A normal whose second axis is bent along a parabola of the first."""

    def bend(x: Array, sign: float) -> Array:
        bent = x.copy()
        bent[:, 1] += sign * 0.5 * (x[:, 0] ** 2 - 1)
        return bent

    straight = mixture([(1.0, 0.0, np.diag([1.0, 0.25] + [1.0] * (d - 2)))], ((-6.0, 6.0),) * d)
    return Density(
        lambda rng, n: bend(straight.sample(rng, n), 1),
        lambda x: straight.pdf(bend(x, -1)),
        ((-5.0, 5.0), (-3.0, 10.0), *straight.box[2:]),
    )


def ring() -> Density:
    radius = stats.norm(2, 0.2)

    def sample(rng: np.random.Generator, n: int) -> Array:
        r, angle = radius.rvs(n, random_state=rng), 2 * np.pi * rng.random(n)
        return np.column_stack([r * np.cos(angle), r * np.sin(angle)])

    def pdf(x: Array) -> Array:
        r = np.maximum(np.hypot(*x.T), 1e-3)
        return radius.pdf(r) / (2 * np.pi * r)

    return Density(sample, pdf, ((-3.5, 3.5),) * 2)


def student(d: int, rho: float, freedom: float) -> Density:
    law = stats.multivariate_t(shape=(1 - rho) * np.eye(d) + rho, df=freedom)
    return Density(lambda rng, n: law.rvs(n, random_state=rng), law.pdf, ((-9.0, 9.0),) * d)


def lognormal(d: int, rho: float) -> Density:
    logs = mixture([(1.0, 0.0, 0.36 * ((1 - rho) * np.eye(d) + rho))], ((-4.0, 4.0),) * d)

    def pdf(x: Array) -> Array:
        positive = np.maximum(x, 1e-30)
        return logs.pdf(np.log(positive)) / positive.prod(axis=1)

    return Density(lambda rng, n: np.exp(logs.sample(rng, n)), pdf, ((-1.0, 9.0),) * d)


def random_mixture(d: int, components: int, seed: int) -> Density:
    """Components of random place, size and tilt."""
    rng = np.random.default_rng(seed)
    parts = []
    for weight in rng.dirichlet(np.full(components, 3.0)):
        rotation = np.linalg.qr(rng.normal(size=(d, d)))[0]
        root = rotation * rng.uniform(0.2, 0.9, d)
        parts.append((weight, rng.uniform(-2.5, 2.5, d), root @ root.T))
    return mixture(parts, ((-6.5, 6.5),) * d)


def chain(d: int, rho: float) -> Density:
    lags = np.abs(np.subtract.outer(np.arange(d), np.arange(d)))
    return mixture([(1.0, 0.0, rho**lags)], ((-6.0, 6.0),) * d)


MORE: dict[str, Density] = {
    "student3": product(stats.t(3), -25.0, 25.0),
    "gamma2": product(stats.gamma(2), -3.1, 20.0),
    "beta_2_5": product(stats.beta(2, 5), -0.47, 1.53),
    "beta_2_2": product(stats.beta(2, 2), -0.47, 1.53),
    "triangle": product(stats.triang(0.3), -0.47, 1.53),
    "half_normal": product(stats.halfnorm(), -2.1, 6.0),
    "gumbel": product(stats.gumbel_r(), -6.0, 16.0),
    "logistic": product(stats.logistic(), -16.0, 16.0),
    "pareto": product(stats.pareto(2.5), -3.1, 40.0),
    "weibull": product(stats.weibull_min(1.5), -2.1, 7.0),
    "mixture1": random_mixture(1, 5, 1),
    "banana2": banana(2),
    "ring2": ring(),
    "student2": student(2, 0.6, 4),
    "lognormal2": lognormal(2, 0.7),
    "square2": product(stats.uniform(), -0.47, 1.53, 2),
    "gamma2x2": product(stats.gamma(2), -2.1, 14.0, 2),
    "mild2": normal(2, 0.5),
    "mixture2": random_mixture(2, 6, 2),
} | {
    f"{name}{d}": density
    for d in (3, 4)
    for name, density in {
        "mild": normal(d, 0.5),
        "correlated": normal(d, 0.9),
        "chain": chain(d, -0.98),
        "banana": banana(d),
        "student_t": student(d, 0.7, 5),
        "lognormal": lognormal(d, 0.6),
        "mixture": random_mixture(d, 4, d),
    }.items()
}
