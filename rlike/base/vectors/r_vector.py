"""R's vectors for Python callers: `c(7, 16)` is a NumPy array that prints and counts as in R."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, ParamSpec

import numpy as np

from rlike.base.vectors import quantiles, sequences
from rlike.base.vectors.combine import combine
from rlike.display import Matrix, as_result, render
from rlike.syntax import Node, call
from rlike.values import Data, Value, Vector, double, spell, to_python, to_r

Parameters = ParamSpec("Parameters")


class RVector(np.ndarray[Any, Any]):
    """An array that prints as in R. As a `subset=` it means R's positions, which count from 1.

    In all else it is a NumPy array: `c(7, 16)[0]` is 7.
    """

    @property
    def code(self) -> Node:
        """R code for this vector, as a model's `Call:` shows it."""
        vector = self.__r_value__()
        if vector.kind not in ("integer", "double"):
            return spell(vector)
        if len(vector) and (vector.data < 0).all():
            code = np.negative(self).view(RVector).code
            return call("-", call("(", code) if getattr(code, "name", None) == ":" else code)
        is_range = vector.kind == "integer" and len(self) > 2 and (np.diff(self) == 1).all()
        return spell(vector if is_range else double(vector.data))

    def __r_value__(self) -> Vector:
        return to_r(self.view(np.ndarray))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if array.ndim == 0 else array.view(RVector)

    def __repr__(self) -> str:
        return render(self.__r_value__()).removesuffix("\n")

    __str__ = __repr__


def _for_user(value: Value) -> Any:
    if not isinstance(value, Vector) or value.kind == "list":
        return as_result(value)
    if len(value.dim or ()) == 2:
        return Matrix.from_r(value)
    if value.attrs:
        return as_result(value)
    dtype = object if value.kind == "character" else None
    return np.array(to_python(value), dtype, ndmin=1).view(RVector)


def for_python(function: Callable[Parameters, Value]) -> Callable[Parameters, Any]:
    """A function that gives R values, made to give NumPy and pandas ones that print as in R."""

    @functools.wraps(function)
    def convert(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Any:
        return _for_user(function(*args, **kwargs))

    return convert


def c(*values: Data, **named: Data) -> Any:
    """R's `c`: the values joined into one vector. None is NA, and keywords name their entries.

    Without names the result is an `RVector`, so `subset=-c(7, 16)` leaves out R's rows 7 and 16.
    """
    given = [*values, *named.values()]
    parts = [to_r([None] if value is None else value) for value in given]
    return _for_user(combine(parts, [None] * len(values) + list(named)))


seq = for_python(sequences.seq)
rep = for_python(sequences.rep)
quantile = for_python(quantiles.quantile)
fivenum = for_python(quantiles.fivenum)
