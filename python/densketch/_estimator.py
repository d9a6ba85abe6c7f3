"""scikit-learn's conventions for estimators, met without importing it, which takes a second."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from . import _options
from ._core import Error

Self = TypeVar("Self", bound="Estimator")
Method = TypeVar("Method", bound=Callable[..., Any])


class NotFittedError(Error, AttributeError):
    """The estimator has seen no rows."""


class ConvergenceWarning(UserWarning):
    """EM reached `max_iter` before its tolerance."""


def theirs_if_loaded(ours: type[Any]) -> Any:
    """scikit-learn's exception of that name, if the program has loaded it and so may catch it."""
    return getattr(sys.modules.get("sklearn.exceptions"), ours.__name__, ours)


def not_fitted(message: str) -> Exception:
    """Our error, and scikit-learn's too if the program has loaded it."""
    return _joined(theirs_if_loaded(NotFittedError))(message)


@functools.cache
def _joined(theirs: type[Exception]) -> type[Exception]:
    if theirs is NotFittedError:
        return theirs
    reduce = {"__reduce__": lambda error: (not_fitted, error.args)}
    return type(theirs.__name__, (NotFittedError, theirs), reduce)


def ignoring_labels(fit: Method) -> Method:
    """scikit-learn passes its labels as the second argument, where a density takes weights."""

    @functools.wraps(fit)
    def call(self: Any, X: Any, *given: Any, y: Any = None, **named: Any) -> Any:
        if given and sys._getframe(1).f_globals.get("__name__", "").startswith("sklearn."):
            given = given[1:]
        return fit(self, X, *given, **named)

    return cast(Method, call)


def seed_from(random_state: Any) -> int:
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return int.from_bytes(random_state.bytes(8), "little")
    return _options.seed(random_state)


class Estimator:
    """The parameters are the constructor's arguments, stored as they were given."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self: Self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise Error(f'{type(self).__name__} has no parameter "{min(unknown)}"')
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        changed = [
            f"{name}={getattr(self, name)!r}"
            for name, parameter in inspect.signature(type(self)).parameters.items()
            if repr(getattr(self, name)) != repr(parameter.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        return Tags(estimator_type="density_estimator", target_tags=TargetTags(required=False))
