"""Checks and small readings of the arguments that the vector functions share."""

from __future__ import annotations

import numpy as np

from rlike.errors import RlikeError
from rlike.values import (
    Data,
    Kind,
    Value,
    Vector,
    as_vector,
    check_length,
    class_of,
    is_record,
    to_r,
)


def numeric_operand(x: Data, function: str) -> Vector:
    """The argument as a vector of numbers, or an error that says what it was."""
    vector = x if isinstance(x, Vector) else to_r(x)
    if isinstance(vector, Vector) and vector.is_numeric:
        return vector
    if vector is None:
        return Vector("integer", np.empty(0))
    is_plain = isinstance(vector, Vector) and not vector.classes
    found = vector.kind if is_plain else class_of(vector)[0]
    raise RlikeError(f"{function}() needs numbers, but its argument is of class '{found}'")


def vector_operand(x: Value, function: str) -> Vector:
    """The argument as a vector or a list; functions and code are refused."""
    if isinstance(x, Vector):
        return x
    if x is None or is_record(x):
        return as_vector(x)
    raise RlikeError(f"{function}() needs a vector, but its argument is a {class_of(x)[0]}")


def count_operand(count: float, argument: str) -> int:
    """A length that the user chose."""
    if not count >= 0:
        raise RlikeError(f"invalid '{argument}' argument: it must be a number, zero or more")
    return check_length(count)


def arithmetic_kind(x: Vector) -> Kind:
    """Sums and differences of logical values are integers."""
    return "integer" if x.kind == "logical" else x.kind
