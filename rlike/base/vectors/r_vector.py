"""R's vectors for Python callers: `c(7, 16)` is a NumPy array that prints and counts as in R."""

from __future__ import annotations

from typing import Any

import numpy as np

from rlike.base.vectors.combine import combine
from rlike.display import Matrix, as_result, render
from rlike.language import checked
from rlike.syntax import Call, Node, call
from rlike.values import Data, Value, Vector, double, spell, to_python, to_r

_MOST_ENTRIES_IN_A_REPR = 2_000


class RVector(np.ndarray[Any, Any]):
    """An array that prints as in R. As a `subset=` it means R's positions, which count from 1.

    In all else it is a NumPy array: `c(7, 16)[0]` is 7.0.
    """

    # These choose among spellings, each of which is right whatever the array comes to hold.
    _is_listed = False
    _is_negated = False

    @property
    def code(self) -> Node:
        """R code for this vector, as a model's `Call:` shows it."""
        if self._is_negated:
            code = (-self).code
            is_range = isinstance(code, Call) and code.name == ":"
            return call("-", call("(", code) if is_range else code)
        vector = self.__r_value__()
        if vector.kind != "integer":
            return spell(vector)
        is_range = not self._is_listed and len(self) > 1 and bool((np.diff(self) == 1).all())
        return spell(vector if is_range else double(vector.data))

    def __neg__(self) -> RVector:
        negated = np.negative(self).view(RVector)
        negated._is_listed, negated._is_negated = self._is_listed, not self._is_negated
        return negated

    def __r_value__(self) -> Vector:
        return to_r(self.view(np.ndarray))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if array.ndim == 0 else array.view(RVector)

    def __repr__(self) -> str:
        return render(self, max=_MOST_ENTRIES_IN_A_REPR).removesuffix("\n")

    def __str__(self) -> str:
        return render(self).removesuffix("\n")


def as_array_result(value: Value) -> Any:
    """As `as_result`, but a bare vector is an `RVector` and any matrix a `Matrix`."""
    if not isinstance(value, Vector) or value.kind == "list":
        return as_result(value)
    if value.is_matrix:
        return Matrix.from_r(value)
    if value.attrs:
        return as_result(value)
    dtype = object if value.kind == "character" else None
    return np.array(to_python(value), dtype, ndmin=1).view(RVector)


def _as_typed(value: Data) -> Data:
    """A whole number typed in R is a double, which a later `x[0] = 2.5` cannot truncate."""
    return float(value) if type(value) is int else value


@checked
def c(*values: Data, **named: Data) -> Any:
    """R's `c`: the values joined into one vector. None is NA, and keywords name their entries.

    Without names the result is an `RVector`, so `subset=-c(7, 16)` leaves out R's rows 7 and 16.
    """
    given = [*values, *named.values()]
    parts = [to_r([None] if value is None else _as_typed(value)) for value in given]
    result = as_array_result(combine(parts, [None] * len(values) + list(named)))
    if isinstance(result, RVector):
        result._is_listed = len(result) == len(values)
    return result
