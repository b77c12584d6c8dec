"""Checks and conversions of the arguments that tune a robust method."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import numpy as np

from rlike.errors import RlikeError
from rlike.language import calling_environment
from rlike.language.caller import PythonFunction
from rlike.language.evaluator import Function, as_function, current_frame
from rlike.models.calls import ModelCall
from rlike.syntax import Call, Symbol
from rlike.values import python_name, to_r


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


def in_written_order(origin: ModelCall, dotted: Collection[str]) -> ModelCall:
    """The call as R shows it: arguments that R takes through `...` stay in the script's order."""
    frame = current_frame.get()
    if origin.values is not None or frame is None:
        return origin
    written = [origin.parameter(name) for name, _ in frame.arguments if name]
    given = {python_name(argument.name or ""): argument for argument in origin.node.args}
    queue = (given[name] for name in written if name in dotted and name in given)
    arguments = [next(queue, each) if name in dotted else each for name, each in given.items()]
    return replace(origin, node=Call(origin.node.function, arguments))


def unqualified(origin: ModelCall) -> ModelCall:
    """MASS shows its calls without any `MASS::`."""
    return replace(origin, node=Call(Symbol(origin.function.__name__), origin.node.args))
