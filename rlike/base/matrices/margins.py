"""Working along the rows or columns of an array: sums, means, `apply` and `sweep`."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from rlike.base.matrices.construction import (
    as_matrix,
    axes_of,
    axis_numbers,
    make_array,
    with_dimnames,
)
from rlike.base.vectors.combine import combine
from rlike.base.vectors.operands import vector_operand
from rlike.errors import RlikeError, warn
from rlike.language import Dots, Function, r_function
from rlike.language.operators import operate
from rlike.numerics.arrays import Floats
from rlike.numerics.sums import wide_sum
from rlike.values import (
    Value,
    Vector,
    as_strings,
    as_vector,
    character,
    double,
    entry_names,
    integer,
    labels_along,
    length_of,
    object_array,
    r_list,
)
from rlike.values.recycling import recycled


def _array_operand(x: Value, least_rank: int, function: str) -> Vector:
    array = as_matrix(x) if isinstance(x, Vector) and x.is_frame else as_vector(x)
    if array.n_axes < least_rank:
        raise RlikeError(
            f"{function}() needs a matrix, an array or a data frame; "
            "one row or column stays a matrix if taken with drop = FALSE"
        )
    return array


def _over_axes(values: Vector, x: Vector, axes: Sequence[int]) -> Vector:
    """One value for each place along some axes of `x`, labelled as they are."""
    if len(axes) == 1:
        return values.with_attrs(names=labels_along(x, axes[0]))
    shape = integer([x.array.shape[axis] for axis in axes])
    return values.with_attrs(dim=shape, dimnames=axes_of(*((x, axis) for axis in axes)))


@np.errstate(all="ignore")
def totals_along(table: Floats, axis: int, mean: bool, na_rm: bool) -> Floats:
    """The sums or means along one axis of a matrix."""
    counts = table.shape[axis]
    if na_rm and (missing := np.isnan(table)).any():
        table, counts = np.where(missing, 0, table), counts - missing.sum(axis)
    totals = wide_sum(table, axis)
    return (totals / counts if mean else totals).astype(float, copy=False)


def _register_totals(name: str, axis: int, mean: bool) -> None:
    @r_function(name)
    def totals(x: Value, na_rm: bool = False, dims: int = 1) -> Vector:
        array = _array_operand(x, 2, name)
        shape = array.array.shape
        if not array.is_numeric:
            raise RlikeError(f"'x' must be numeric: {name}() cannot use text or factors")
        if not 0 < dims < len(shape):
            raise RlikeError(f"invalid 'dims': it must be from 1 to {len(shape) - 1}")
        table = array.data.reshape((math.prod(shape[:dims]), math.prod(shape[dims:])), order="F")
        kept = range(dims) if axis else range(dims, len(shape))
        return _over_axes(double(totals_along(table, axis, mean, na_rm)), array, kept)


_register_totals("colSums", 0, mean=False)
_register_totals("colMeans", 0, mean=True)
_register_totals("rowSums", 1, mean=False)
_register_totals("rowMeans", 1, mean=True)


@r_function("apply")
def _apply(X: Value, MARGIN: Vector, FUN: Function, dots: Dots, simplify: bool = True) -> Value:
    array = _array_operand(X, 1, "apply")
    axes = axis_numbers(array, MARGIN, "MARGIN")
    results = [FUN(piece, dots) for piece in _slices(array, axes)]
    if not results:
        return Vector(array.kind, array.data[:0])
    is_atomic = results[0] is None or as_vector(results[0]).kind != "list"
    if not (simplify and is_atomic and len(set(map(length_of, results))) == 1):
        return _over_axes(r_list(results), array, axes)
    joined = combine(results, [None] * len(results), use_names=False)
    if joined is None or not len(joined):
        return joined
    joined = character(as_strings(joined)) if joined.is_factor else joined.with_only()
    if len(joined) == len(results):
        return _over_axes(joined, array, axes)
    return _stacked(joined, _shared_names(results), array, axes)


def _slices(x: Vector, axes: list[int]) -> Iterator[Vector]:
    """What is left at each place along the axes, the first axis varying fastest."""
    array = x.array
    others = [axis for axis in range(array.ndim) if axis not in axes]
    count, size = (math.prod(array.shape[axis] for axis in group) for group in (axes, others))
    rows = array.transpose([*others, *axes][::-1]).reshape(count, size)
    attrs = _over_axes(Vector(x.kind, x.data), x, others).attrs if others else {}
    return (Vector(x.kind, row, attrs) for row in np.ascontiguousarray(rows))


def _shared_names(results: list[Value]) -> Vector | None:
    first, *rest = (entry_names(as_vector(result)) for result in results)
    alike = first and all(names and np.array_equal(names.data, first.data) for names in rest)
    return first if alike else None


def _stacked(joined: Vector, names: Vector | None, x: Vector, axes: list[int]) -> Vector:
    """Equally long results as the first dimension. It takes the title of an axis it replaces."""
    array = joined.data.reshape((-1, *(x.array.shape[axis] for axis in axes)), order="F")
    others = [axis for axis in range(x.array.ndim) if axis not in axes]
    replaced = labels_along(x, others[0]) if len(others) == 1 else None
    is_titled = names and replaced and len(names) == len(replaced)
    dimnames = axes_of((x, others[0]) if is_titled else None, *((x, axis) for axis in axes))
    dimnames = dimnames or r_list([None] * array.ndim)
    labels = Vector("list", object_array([names, *dimnames.data[1:]]), dimnames.attrs)
    return with_dimnames(make_array(array, kind=joined.kind), labels)


@r_function("sweep")
def _sweep(
    x: Value,
    margin: Vector,
    stats: Value,
    fun: Function | None = None,
    check_margin: bool = True,
    *,
    dots: Dots,
) -> Value:
    array, values = _array_operand(x, 1, "sweep"), vector_operand(stats, "sweep")
    axes, shape = axis_numbers(array, margin, "MARGIN"), array.array.shape
    order = [*axes, *(axis for axis in range(len(shape)) if axis not in axes)]
    if check_margin and len(values) and math.prod(shape[axis] for axis in axes) % len(values):
        warn("STATS does not recycle exactly across MARGIN")
    turned = recycled(values.data, len(array)).reshape([shape[axis] for axis in order], order="F")
    spread = make_array(turned.transpose(np.argsort(order)), kind=values.kind)
    return operate("-", x, spread) if fun is None else fun(x, spread, dots)
