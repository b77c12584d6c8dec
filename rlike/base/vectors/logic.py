"""Choosing and locating entries by conditions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlike.base.vectors.operands import vector_operand
from rlike.errors import RlikeError
from rlike.language import Dots, Promise, r_function, replace
from rlike.language.operators import operate
from rlike.numerics.arrays import NA, Floats, Ints, has_na
from rlike.values import (
    Kind,
    Value,
    Vector,
    as_floats,
    as_kind,
    as_vector,
    common_kind,
    entry_names,
    integer,
    logical,
    make_matrix,
    r_list,
)
from rlike.values.recycling import missing_entries, recycled


@r_function("ifelse")
def _ifelse(test: Value, yes: Promise, no: Promise) -> Vector:
    condition = as_kind(vector_operand(test, "ifelse"), "logical")
    chosen, passed_over = condition.data == 1, condition.data == 0
    # A branch that no entry takes is not evaluated, and has no say in the result's kind.
    branches = [
        _branch(promise) if np.count_nonzero(taken) else logical(NA)
        for promise, taken in ((yes, chosen), (no, passed_over))
    ]
    kind = common_kind(branch.kind for branch in branches)
    data = np.where(chosen, *(_spread(branch, kind, len(chosen)) for branch in branches))
    if has_na(condition.data):
        data[np.isnan(condition.data)] = missing_entries(kind, 1)
    return Vector(kind, data, {} if condition.is_factor else condition.attrs)


def _branch(promise: Promise) -> Vector:
    value = promise.force()
    if value is None:
        raise RlikeError("replacement has length zero: a branch of ifelse() is NULL")
    return vector_operand(value, "ifelse")


def _spread(branch: Vector, kind: Kind, length: int) -> NDArray[Any]:
    data = as_kind(branch, kind).data if kind in ("character", "list") else branch.data
    return data if len(data) == 1 else recycled(data, length)


@r_function("replace")
def _replace(x: Value, list: Value, values: Value) -> Value:
    return replace(x, [list], values)


def _positions(found: Ints, x: Vector, use_names: bool = True) -> Vector:
    names = entry_names(x) if use_names else None
    return integer(found + 1.0, names and names.pick(found, {}))


@r_function("which")
def _which(x: Value, arr_ind: bool = False, use_names: bool = True) -> Vector:
    if not isinstance(x, Vector) or x.kind != "logical":
        raise RlikeError("argument to 'which' is not logical")
    found = (x.data == 1).nonzero()[0]
    if arr_ind and "dim" in x.attrs:
        return _array_ind(found + 1.0, x.attrs["dim"].data, x.attrs.get("dimnames"), use_names)
    return _positions(found, x, use_names)


@r_function("arrayInd")
def _array_ind(
    ind: Floats, _dim: Floats, _dimnames: Vector | None = None, use_names: bool = False
) -> Vector:
    shape = _dim.astype(np.intp)
    places = np.unravel_index((ind.astype(np.intp) - 1) % max(shape.prod(), 1), shape, order="F")
    table = np.column_stack(places) + 1
    if not use_names:
        return make_matrix(table)
    labels = _dimnames or r_list([None])
    titles = ["row", "col"] if len(shape) == 2 else [f"dim{k + 1}" for k in range(len(shape))]
    if labels.names is not None and any(labels.names):
        titles = list(labels.names)
    rows = labels.data[0]
    return make_matrix(table, rows and rows.pick(places[0], {}), titles)


def _first_extreme(x: Value, locate: Callable[[Floats], Any]) -> Vector:
    values = as_floats(x)
    if len(values) and not np.isnan(values[place := locate(values)]):
        return _positions(np.array([place]), as_vector(x))
    present = (~np.isnan(values)).nonzero()[0]
    return _positions(present[[locate(values[present])] if len(present) else []], as_vector(x))


@r_function("which.max")
def _which_max(x: Value) -> Vector:
    return _first_extreme(x, np.ndarray.argmax)


@r_function("which.min")
def _which_min(x: Value) -> Vector:
    return _first_extreme(x, np.ndarray.argmin)


def _truths(values: list[Value], function: str) -> list[Floats]:
    """The entries of each argument, and of each column of a data frame."""
    truths = []
    for vector in (vector_operand(value, function) for value in values):
        if vector.kind == "list":
            truths += _truths(vector.data.tolist(), function)
        elif vector.is_numeric or not len(vector):
            truths.append(as_kind(vector, "logical").data)
        else:
            raise RlikeError(f"{function}() needs logical values, not text or a factor")
    return truths


def _settled_by(decisive: float, truths: list[Floats], na_rm: bool) -> Vector:
    """One decisive entry settles the answer; failing that, an NA leaves it unknown."""
    if any(np.count_nonzero(part == decisive) for part in truths):
        return logical(decisive)
    return logical(NA if not na_rm and any(map(has_na, truths)) else 1 - decisive)


@r_function("any")
def _any(dots: Dots, na_rm: bool = False) -> Vector:
    return _settled_by(1.0, _truths(dots.values, "any"), na_rm)


@r_function("all")
def _all(dots: Dots, na_rm: bool = False) -> Vector:
    return _settled_by(0.0, _truths(dots.values, "all"), na_rm)


@r_function("xor")
def _xor(x: Vector, y: Vector) -> Value:
    return operate("!=", as_kind(x, "logical"), as_kind(y, "logical"))
