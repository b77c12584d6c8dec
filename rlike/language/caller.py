"""What a function may know of its caller, in R or in Python: its variables and what it wrote."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Mapping
from types import FunctionType
from typing import Any

import numpy as np
import pandas as pd

from rlike.errors import RlikeError, users_frame
from rlike.language.environment import ABSENT, Arguments, Environment, LazyVariables
from rlike.language.evaluator import Function, current_frame
from rlike.language.library import EVERY_FUNCTION, name_in_r
from rlike.session import current_session
from rlike.syntax import Call, Node, Symbol, call
from rlike.values import Opaque, Vector, as_node, double, to_python, to_r

_LONGEST_SPELT_OUT = 12


class PythonFunction(Function):
    """One of the caller's own functions. It gets NumPy and pandas values."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def invoke(self, arguments: Arguments, call: Call, env: Environment) -> Any:
        values = [(name, to_python(promise.force())) for name, promise in arguments if promise]
        positional = [value for name, value in values if not name]
        token = current_frame.set(None)
        try:
            result = self.function(*positional, **{name: value for name, value in values if name})
        except RlikeError:
            raise
        except Exception as problem:
            name = call.name or getattr(self.function, "__name__", "")
            raise RlikeError(f"the Python function {name} raised {problem!r}") from problem
        finally:
            current_frame.reset(token)
        return to_r(result)


class _Spellings(dict[str, str]):
    pass


def spellings() -> dict[str, str]:
    """R's names for Python variables, where a ported program has said that they differ."""
    return current_session().state(_Spellings)


class PythonVariables(LazyVariables):
    """A Python scope. Each variable is converted when first used, and is then kept as it was."""

    def __init__(self, *scopes: Mapping[str, Any]) -> None:
        self.scopes = scopes

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def __deepcopy__(self, memo: dict[int, Any]) -> dict[str, Any]:
        return copy.copy(self)

    def available(self) -> Iterable[str]:
        return [name for scope in self.scopes for name in scope if not name.startswith("_")]

    def fetch(self, name: str) -> Any:
        if renamed := spellings():
            own = "" if name in renamed else name
            name = next((each for each, in_r in renamed.items() if in_r == name), own)
        for scope in self.scopes:
            if name in scope and not name.startswith("__"):
                return self._converted(name, scope[name])
        return ABSENT

    def _converted(self, name: str, value: Any) -> Any:
        if callable(value) and not isinstance(value, Opaque):
            return PythonFunction(value) if self._is_own(name, value) else ABSENT
        if isinstance(value, int | np.integer) and not isinstance(value, bool):
            return double(value)  # As a number typed in R is; an integer could overflow.
        try:
            return to_r(value)
        except RlikeError:
            return ABSENT

    def _is_own(self, name: str, function: Any) -> bool:
        """An imported `log` or `scale` must not hide R's; one that the caller defined does."""
        if getattr(function, "__module__", None) == "builtins":
            return False
        is_defined_here = getattr(function, "__globals__", None) is self.scopes[-1]
        return is_defined_here or not EVERY_FUNCTION.has(name)


def python_scopes() -> tuple[Mapping[str, Any], ...]:
    """The local and the global variables of the nearest Python caller outside rlike."""
    frame = users_frame()[0]
    local_variables = frame.f_locals
    if local_variables is frame.f_globals:
        return (frame.f_globals,)
    return dict(local_variables), frame.f_globals


def calling_environment() -> Environment:
    """The environment of the R code that made the current call, or else Python's variables."""
    frame = current_frame.get()
    if frame:
        return frame.caller
    return Environment(EVERY_FUNCTION, PythonVariables(*python_scopes()), "Python")


def written(parameter: str, value: Any) -> Node:
    """The code that the caller wrote for an argument, for `Call:` and `data:` lines.

    Python keeps no such code, so there it is the caller's name for the object, or `frame$column`,
    or a short value spelt out, or else the parameter's name.
    """
    frame = current_frame.get()
    if frame:
        promise = getattr(frame.function, "promise_for", lambda *_: None)(parameter, value, frame)
        if promise:
            return promise.node
    elif not isinstance(value, str | int | float | None) and (
        name := _python_name(parameter, value)
    ):
        return Symbol(name)
    if isinstance(value, Node):
        return value
    if isinstance(value, Opaque):
        return value.as_code() or Symbol(parameter)
    if isinstance(value, pd.Series) and (holder := _frame_holding(value)):
        return call("$", Symbol(holder), Symbol(value.name))
    if hasattr(value, "__dask_graph__"):  # Even its length would take a pass over the data.
        return Symbol(parameter)
    is_short = not hasattr(value, "__len__") or len(value) <= _LONGEST_SPELT_OUT
    if isinstance(value, str) or (is_short and not callable(value)):
        converted = double(value) if _is_typed_out(value) else to_r(value)
        if not (isinstance(converted, Vector) and converted.kind == "list"):
            return as_node(converted)
    return Symbol(parameter)


def _is_typed_out(value: Any) -> bool:
    """Whether these are Python's integers, which in R one would type as plain numbers."""
    entries = value if isinstance(value, list | tuple) and value else [value]
    return all(type(entry) is int for entry in entries)


def _python_name(parameter: str, value: Any) -> str | None:
    """The caller's name for an object. Of several, the parameter's own is the likeliest."""
    if isinstance(value, FunctionType) and (name := name_in_r(value)):
        return name
    for scope in python_scopes():
        if scope.get(parameter) is value:
            return parameter
        for name, candidate in list(scope.items()):
            if candidate is value and not name.startswith("_"):
                return spellings().get(name, name)
    return None


def _frame_holding(column: pd.Series) -> str | None:
    """The caller's name for a frame with this column. The name is no proof: `1 / x` keeps it."""
    if not isinstance(column.name, str):
        return None
    for scope in python_scopes():
        for name, frame in list(scope.items()):
            is_candidate = isinstance(frame, pd.DataFrame) and not name.startswith("_")
            if is_candidate and column.name in frame and column.equals(frame[column.name]):
                return spellings().get(name, name)
    return None
