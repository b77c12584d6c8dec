"""The one way from a Python user's code to a function of rlike.

A script's arguments are checked by the binder. A Python caller's get the same treatment here, from
the same signature: an argument that is not what its annotation asks for is converted as R would
convert it, or is refused by name. Calls that rlike makes itself go straight through.
"""

from __future__ import annotations

import functools
import inspect
import math
import sys
import traceback
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypeVar, get_args, get_origin

import numpy as np

from rlike.errors import PACKAGE_FOLDER, ArgumentError, RlikeError, UnsupportedError, did_you_mean
from rlike.language.conversion import converter_for, members_of, origin_of
from rlike.language.environment import Promise
from rlike.language.evaluator import as_r_error
from rlike.language.signature import Defined, Signature
from rlike.values import python_name, to_r

Check: TypeAlias = Callable[[Any], Any]

# Being one of these is not enough: its entries must be right too.
_CONTAINERS = (list, tuple, dict, Sequence, Iterable, Collection, Mapping, np.ndarray)
_CHECKED: set[Callable[..., Any]] = set()


def checked(function: Defined) -> Defined:
    """`function` for Python users: it checks its arguments, and raises only an `RlikeError`."""
    if function in _CHECKED:
        return function

    @functools.wraps(function)
    def entry(*args: Any, **kwargs: Any) -> Any:
        if sys._getframe(1).f_code.co_filename.startswith(PACKAGE_FOLDER):
            return function(*args, **kwargs)
        return call_for_user(function, function.__name__, args, kwargs)

    _CHECKED.add(entry)
    return entry  # type: ignore[return-value]


def dispatching(choose: Callable[..., Any], default: Defined) -> Defined:
    """As `checked`, where `choose(args, kwargs)` gives the method to call and its `args`."""

    @functools.wraps(default)
    def entry(*args: Any, **kwargs: Any) -> Any:
        method, args = choose(args, kwargs)
        if sys._getframe(1).f_code.co_filename.startswith(PACKAGE_FOLDER):
            return method(*args, **kwargs)
        return call_for_user(method, default.__name__, args, kwargs)

    _CHECKED.add(entry)
    return entry  # type: ignore[return-value]


def call_for_user(
    function: Callable[..., Any], name: str, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    positional, named = _parameters(function).bind(name, args, kwargs)
    try:
        # Where R warns of a NaN, rlike gives R's warning; NumPy's would only point into rlike.
        with np.errstate(all="ignore"):
            return function(*positional, **named)
    except Exception as problem:
        if isinstance(problem, RlikeError | Warning) or _is_users_own(problem, args, kwargs):
            raise
        given = functools.partial(_parameters(function).describe, args, kwargs)
        raise as_r_error(problem, f"{name}()", given=given)  # noqa: B904


def _is_users_own(problem: Exception, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    """Whether an exception came out of a function that the caller wrote and passed in."""
    own = {
        inspect.unwrap(each).__code__
        for each in (*args, *kwargs.values())
        if inspect.isfunction(each) and each not in _CHECKED
    }
    return any(frame.f_code in own for frame, _ in traceback.walk_tb(problem.__traceback__))


class _Parameters(Signature):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._named = [name for name in self.python if name not in (self.star, self.star_star)]
        self._checks: dict[str, Check | None] = {}

    def bind(  # type: ignore[override]
        self, function: str, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> tuple[list[Any], dict[str, Any]]:
        leading = self._positional[: len(args)]
        if len(args) > len(leading) and not self.star:
            raise ArgumentError(
                f"{function}() takes at most {len(leading)} arguments by position, not {len(args)}"
            )
        positional = [*map(self._check, leading, args), *args[len(leading) :]]
        named = {}
        for keyword, value in kwargs.items():
            name = keyword if keyword in self._named else self._meant_by(keyword, function)
            if name in named or (name in leading and not self._by_position):
                raise ArgumentError(f"{function}() was given the argument '{name}' twice")
            named[name] = self._check(name, value) if name in self._named else value
        for name in self._required:
            if name not in named and name not in leading:
                raise ArgumentError(f"{function}() needs the argument '{name}'")
        return positional, named

    def describe(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
        """The type of each argument, as in "'x' is of type dict"."""
        given = dict(zip(self._positional, args, strict=False)) | kwargs
        return "; ".join(
            f"'{name}' is of type {type(each).__name__}" for name, each in given.items()
        )

    def _meant_by(self, keyword: str, function: str) -> str:
        """The parameter that a keyword spells in R's way, as `B` does `b`."""
        if self.star and self.star_star:  # These keywords are the user's own names for things.
            return keyword
        for name in self._named:
            if python_name(name) == python_name(keyword):
                return name
        if keyword == "formula" and self._named[:1] == ["x"]:  # As R's formula methods call it.
            return "x"
        if self.star_star:
            return keyword
        hint = did_you_mean(keyword, self._named)
        raise ArgumentError(f"rlike's {function}() has no argument '{keyword}'{hint}")

    def _check(self, name: str, value: Any) -> Any:
        if value is self.python[name].default:
            return value
        if name not in self._checks:
            try:
                self._checks[name] = _check_for(self.annotation(name), name)
            except UnsupportedError:  # Its type is known to type checkers alone.
                self._checks[name] = None
        check = self._checks[name]
        return check(value) if check else value


_parameters = functools.cache(_Parameters)


def _check_for(annotation: Any, name: str) -> Check | None:
    members = [member for member in members_of(annotation) if member is not Promise]
    origins = [origin_of(member) for member in members]
    if Any in members or object in members or any(type(each) is TypeVar for each in members):
        return None
    choices = [
        each for member in members if get_origin(member) is Literal for each in get_args(member)
    ]
    classes = tuple(each for each in origins if isinstance(each, type) and each not in _CONTAINERS)
    convert = converter_for(annotation, name, spelling=str)

    def check(value: Any) -> Any:
        if isinstance(value, float) and math.isnan(value):
            raise RlikeError(f"'{name}' must not be NaN")
        if isinstance(value, classes) or (type(value) is str and value in choices):
            return value
        if type(value) is int and float in classes:
            return value
        return convert(_as_r_value(value, name))

    return check


def _as_r_value(value: Any, name: str) -> Any:
    try:
        return to_r(value)
    except RlikeError:
        raise RlikeError(f"'{name}' cannot be a Python {type(value).__name__}") from None
