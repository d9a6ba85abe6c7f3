"""From scikit-learn's parameters and array shapes to the core's, and back."""

from __future__ import annotations

import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._core import Covariance, Error, Seeding
from ._estimator import seed_from

_SEEDINGS = {
    "kmeans": Seeding.k_means,
    "k-means++": Seeding.k_means_plus_plus,
    "random_from_data": Seeding.random_rows,
    "random": Seeding.random_rows,
}


def _choice(params: dict[str, Any], name: str, choices: Mapping[str, Any]) -> Any:
    if params[name] not in choices:
        raise Error(f"{name} must be one of {', '.join(choices)}; not {params[name]!r}")
    return choices[params[name]]


def _number(params: dict[str, Any], name: str, least: int, whole: bool = True) -> Any:
    value = params[name]
    if (
        not isinstance(value, numbers.Integral if whole else numbers.Real)
        or not float(value) >= least
    ):
        kind = "a whole number" if whole else "a number"
        raise Error(f"{name} must be {kind}, {least} or more; not {value!r}")
    return (int if whole else float)(params[name])


def _given(params: dict[str, Any], name: str, shape: tuple[int, ...]) -> NDArray[Any]:
    if params[name] is None:
        return np.empty(0)
    if params["n_components"] == "auto":
        raise Error(f"{name} needs n_components to be a number")
    array = np.asarray(params[name], np.float64)
    if array.shape != shape:
        raise Error(f"{name} has shape {array.shape}; expected {shape}")
    return array


def _starting_covariances(params: dict[str, Any], count: int, width: int) -> NDArray[Any]:
    kind = params["covariance_type"]
    shape = {
        "full": (count, width, width),
        "tied": (width, width),
        "diag": (count, width),
        "spherical": (count,),
    }[kind]
    precisions = _given(params, "precisions_init", shape)
    if precisions.size == 0:
        return precisions
    if kind in ("diag", "spherical"):
        if not (precisions > 0).all():
            raise Error("precisions_init must be positive")
        return np.broadcast_to(1 / precisions.reshape(count, -1), (count, width))
    symmetric = np.allclose(precisions, precisions.swapaxes(-1, -2))
    if not symmetric or not (np.linalg.eigvalsh(precisions) > 0).all():
        raise Error("precisions_init must be symmetric and positive definite")
    return np.broadcast_to(np.linalg.inv(precisions), (count, width, width))


def options_from(params: dict[str, Any], width: int) -> _core.MixtureOptions:
    options = _core.MixtureOptions()
    if params["n_components"] != "auto":
        options.components = _number(params, "n_components", 1)
    if params["reg_covar"] != "auto":
        options.ridge = _number(params, "reg_covar", 0, whole=False)
    options.max_components = _number(params, "max_components", 1)
    options.covariance = _choice(params, "covariance_type", Covariance.__members__)
    options.tolerance = _number(params, "tol", 0, whole=False)
    options.max_iterations = _number(params, "max_iter", 0)
    options.starts = _number(params, "n_init", 1)
    options.seeding = _choice(params, "init_params", _SEEDINGS)
    options.seed = seed_from(params["random_state"])
    count = options.components
    options.start = (
        _given(params, "weights_init", (count,)).tolist(),
        _given(params, "means_init", (count, width)).ravel().tolist(),
        _starting_covariances(params, count, width).ravel().tolist(),
    )
    return options


def shaped(values: list[float], kind: str, width: int) -> NDArray[np.float64]:
    """The core's matrices, one for each component, in the shape that `kind` has in scikit-learn."""
    if kind in ("full", "tied"):
        matrices = np.reshape(values, (-1, width, width))
        return matrices if kind == "full" else matrices[0]
    diagonals = np.reshape(values, (-1, width))
    return diagonals if kind == "diag" else diagonals[:, 0]
