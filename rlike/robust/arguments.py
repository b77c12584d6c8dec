"""Checks and conversions of the arguments that tune a robust method."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from rlike.errors import RlikeError
from rlike.language import calling_environment
from rlike.language.caller import PythonFunction
from rlike.language.evaluator import Function, as_function
from rlike.values import to_r


def require_range(name: str, value: float, least: float, limit: float = np.inf) -> None:
    """Refuse an argument that is under `least`, or not under `limit`."""
    if not (isinstance(value, int | float | np.number) and least <= value < limit):
        upper = "" if limit == np.inf else f" and less than {limit:g}"
        raise RlikeError(f"'{name}' must be a number of at least {least:g}{upper}, not {value!r}")


def require_positive(name: str, value: float) -> None:
    if not (isinstance(value, int | float | np.number) and 0 < value < np.inf):
        raise RlikeError(f"'{name}' must be a positive number, not {value!r}")


def as_r_function(function: Callable[..., Any] | str) -> Function:
    """A function of R or Python, or its name, as one to call on R values."""
    if callable(function) and not isinstance(function, Function):
        return PythonFunction(function)
    return as_function(to_r(function), calling_environment())
