"""Whether a Python variable holds what R's did."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rlike.display import Matrix, NamedVector
from rlike.errors import RlikeError
from rlike.language import Environment, Function
from rlike.numerics.arrays import is_plain_nan
from rlike.numerics.random.stream import current_stream
from rlike.script.ported_values import Form, RList, RValue, form_of, into_r
from rlike.syntax import Node, deparse
from rlike.values import RowNames, Vector

ROUNDING = 1e-10
_TYPES: dict[Form, Any] = {
    Form.SCALAR: (int, float, str, np.generic, type(pd.NA), RValue),
    Form.ARRAY: (np.ndarray, pd.arrays.BooleanArray, RValue),
    Form.NAMED: NamedVector,
    Form.MATRIX: np.ndarray,
    Form.LABELLED_MATRIX: Matrix,
    Form.FACTOR: pd.Categorical,
    Form.DICT: dict,
    Form.LIST: RList,
}


def stream_position() -> float:
    """The next random number, which tells how far the stream has got."""
    return float(current_stream().peek(1)[0])


def holds_same(ported: Any, original: Any, tolerance: float = ROUNDING) -> bool:
    """The same value, in the Python type that later idioms will count on."""
    form = form_of(original)
    if not isinstance(ported, _TYPES.get(form, object)):
        return False
    if form is Form.FRAME and type(ported) is not pd.DataFrame:
        return False
    try:
        return _same(into_r(ported), original, tolerance)
    except RlikeError:
        return False


def _same(ours: Any, theirs: Any, tolerance: float) -> bool:
    if isinstance(theirs, Function | Environment):
        return isinstance(ours, Function | Environment)
    if isinstance(theirs, Node):
        return isinstance(ours, Node) and deparse(ours) == deparse(theirs)
    if not (isinstance(ours, Vector) and isinstance(theirs, Vector)):
        return type(ours) is type(theirs) and str(ours) == str(theirs)
    names = (ours.attrs.keys() | theirs.attrs.keys()) - {"na.action"}
    return _same_entries(ours, theirs, tolerance) and all(
        _same(ours.attrs.get(name), theirs.attrs.get(name), tolerance) for name in names
    )


def _same_entries(ours: Vector, theirs: Vector, tolerance: float) -> bool:
    # A Python int stands for either kind of whole number.
    are_numbers = len(ours) == 1 and {ours.kind, theirs.kind} == {"integer", "double"}
    if len(ours) != len(theirs) or not (ours.kind == theirs.kind or (are_numbers and tolerance)):
        return False
    if (
        isinstance(ours, RowNames)
        and isinstance(theirs, RowNames)
        and ours.are_numbers == theirs.are_numbers
    ):
        return (ours.automatic and theirs.automatic) or np.array_equal(ours.labels, theirs.labels)
    if ours.kind == "list":
        return all(_same(a, b, tolerance) for a, b in zip(ours.data, theirs.data, strict=True))
    if ours.kind == "character":
        return ours.data.tolist() == theirs.data.tolist()
    if np.array_equal(ours.data, theirs.data):
        return True
    if not tolerance and (is_plain_nan(ours.data) != is_plain_nan(theirs.data)).any():
        return False
    return np.allclose(ours.data, theirs.data, rtol=tolerance, atol=0, equal_nan=True)
