"""Arithmetic, comparison and logic on the bare data of two vectors of fitting lengths."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlike.errors import RlikeError, warn
from rlike.numerics.arrays import NA, Floats, greatest, has_na, least
from rlike.values import Kind, Vector, as_strings, character, encode
from rlike.values.coercion import MAX_INTEGER
from rlike.values.recycling import recycled


def _power(base: Floats, exponent: Floats) -> Floats:
    return (
        base * base if exponent.shape == (1,) and exponent.item() == 2 else np.power(base, exponent)
    )


def _remainder(dividend: Floats, divisor: Floats) -> Floats:
    # NumPy's own is exact but slow; this is as exact for whole numbers.
    if len(dividend) > 1000 and _are_small_whole(dividend) and _are_small_whole(divisor):
        return dividend - np.floor(dividend / divisor) * divisor
    return np.mod(dividend, divisor)


def _are_small_whole(numbers: Floats) -> bool:
    return bool((numbers == numbers.astype(np.int32)).all())


def _quotient(dividend: Floats, divisor: Floats) -> Floats:
    return np.where(np.isinf(dividend), dividend / divisor, np.floor_divide(dividend, divisor))


ARITHMETIC: dict[str, Any] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": _power,
    "%%": _remainder,
    "%/%": _quotient,
}
COMPARISON = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}
LOGIC = ("&", "|")
_NOT_NUMBERS = ("character", "list")


def compute(operator: str, left: Vector, right: Vector) -> tuple[Kind, Floats]:
    """The kind and the data of the result."""
    if left.kind in _NOT_NUMBERS or right.kind in _NOT_NUMBERS:
        if operator not in COMPARISON:
            raise RlikeError(f"non-numeric argument to binary operator {operator}")
        return "logical", _compare_text(operator, left, right)
    first, second = left.data, right.data
    if len(first) != len(second):
        first, second = _of_one_length(first, second)
    if operator in COMPARISON:
        return "logical", _compare(operator, first, second)
    if operator in LOGIC:
        return "logical", _connect(operator, first, second)
    result = ARITHMETIC[operator](first, second)
    if left.kind == "double" or right.kind == "double" or operator in ("/", "^"):
        return "double", result
    return "integer", _as_integers(operator, result)


def _of_one_length(first: NDArray[Any], second: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    if len(first) in (1, len(second)) or len(second) == 1:
        return first, second
    shorter, longer = sorted((len(first), len(second)))
    if shorter == 0:
        return first[:0], second[:0]
    if longer % shorter:
        warn("longer object length is not a multiple of shorter object length")
    return recycled(first, longer), recycled(second, longer)


def _as_integers(operator: str, result: Floats) -> Floats:
    if len(result) == 1 and 0 < abs(result.item()) <= MAX_INTEGER:
        return result
    result += 0.0  # Integers have no negative zero.
    if not len(result) or -MAX_INTEGER <= least(result) <= greatest(result) <= MAX_INTEGER:
        return result
    if operator in ("+", "-", "*") and (np.abs(result) > MAX_INTEGER).any():
        warn("NAs produced by integer overflow")
    return np.where(np.abs(result) <= MAX_INTEGER, result, NA)


def _compare(operator: str, first: Floats, second: Floats) -> Floats:
    result = COMPARISON[operator](first, second).astype(float)
    for side in (first, second):
        if len(side) == 1:
            if math.isnan(side.item()):
                result[:] = NA
        elif has_na(side):
            result[np.isnan(side)] = NA
    return result


def _connect(operator: str, first: Floats, second: Floats) -> Floats:
    connect = np.logical_and if operator == "&" else np.logical_or
    result = connect(first != 0, second != 0).astype(float)
    if has_na(first) or has_na(second):
        # NA has counted as true. The result stands if it is the same when NA counts as false.
        result[result != connect(np.abs(first) > 0, np.abs(second) > 0)] = NA
    return result


def _compare_text(operator: str, left: Vector, right: Vector) -> Floats:
    if "list" in (left.kind, right.kind):
        left, right = _unlisted(left), _unlisted(right)
        return compute(operator, left, right)[1]
    first, second = as_strings(left), as_strings(right)
    if operator in ("==", "!="):
        first, second = _of_one_length(first, second)
        missing = character(first).is_na() | character(second).is_na()
        return np.where(missing, NA, COMPARISON[operator](first, second))
    codes = encode(character(np.concatenate([first, second])))[0]
    ranks = np.where(codes < 0, NA, codes)
    return _compare(operator, *_of_one_length(ranks[: len(first)], ranks[len(first) :]))


def _unlisted(vector: Vector) -> Vector:
    if vector.kind != "list":
        return vector
    if not all(isinstance(x, Vector) and len(x) == 1 and x.kind != "list" for x in vector.data):
        raise RlikeError("comparison of these types is not implemented")
    if any(entry.kind == "character" for entry in vector.data):
        return character(as_strings(vector))
    return Vector("double", np.array([entry.data[0] for entry in vector.data]))
