"""Finding NA, NaN and infinite entries."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlike.errors import RlikeError
from rlike.language import call_function, r_function, replace
from rlike.numerics.arrays import NA, Bools, Floats, is_plain_nan
from rlike.values import Value, Vector, as_vector, logical, object_array, shape_attrs


@r_function("is.na")
def _is_na(x: Value) -> Vector:
    vector = as_vector(x)
    if vector.is_frame:
        flags = Vector("list", object_array(map(_is_na, vector.data)), vector.attrs)
        return call_function("as.matrix", flags)
    return Vector("logical", vector.is_na().astype(float), shape_attrs(vector))


@r_function("is.na<-")
def _set_na(x: Value, value: Value) -> Value:
    return replace(x, [value], logical(NA))


@r_function("anyNA")
def _any_na(x: Value, recursive: bool = False) -> bool:
    vector = as_vector(x)
    if vector.is_frame or (recursive and vector.kind == "list"):
        return any(_any_na(entry, recursive) for entry in vector.data if isinstance(entry, Vector))
    return bool(vector.is_na().any())


def _flag_numbers(x: Value, test: Callable[[Floats], Bools], function: str) -> Vector:
    vector = as_vector(x)
    if vector.kind == "list":
        raise RlikeError(f"{function}() does not take a list or a data frame; use sapply()")
    flags = np.zeros(len(vector)) if vector.kind == "character" else test(vector.data)
    return Vector("logical", flags.astype(float), shape_attrs(vector))


@r_function("is.nan")
def _is_nan(x: Value) -> Vector:
    return _flag_numbers(x, is_plain_nan, "is.nan")


@r_function("is.finite")
def _is_finite(x: Value) -> Vector:
    return _flag_numbers(x, np.isfinite, "is.finite")


@r_function("is.infinite")
def _is_infinite(x: Value) -> Vector:
    return _flag_numbers(x, np.isinf, "is.infinite")
