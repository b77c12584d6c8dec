"""Sums, products, extremes and means."""

from __future__ import annotations

import math
from functools import reduce

import numpy as np

from rlike.base.vectors.combine import concatenate, unlist
from rlike.base.vectors.matching import match_positions
from rlike.base.vectors.operands import arithmetic_kind, numeric_operand, vector_operand
from rlike.base.vectors.ordering import sort_key
from rlike.errors import RlikeError, UnsupportedError, warn
from rlike.language import Dots, r_function
from rlike.numerics.arrays import NA, Floats, has_na, is_plain_nan, without_na
from rlike.numerics.order_statistics import median
from rlike.numerics.sums import mean_of, wide_sum, widened
from rlike.values import Data, Value, Vector, common_kind, double
from rlike.values.coercion import MAX_INTEGER
from rlike.values.recycling import recycled


def _pooled(values: list[Value], function: str) -> Vector:
    """All the arguments' entries in one vector. A data frame gives those of its columns."""
    if len(values) == 1 and isinstance(values[0], Vector) and not values[0].attrs:
        return values[0]
    parts = []
    for vector in (vector_operand(value, function) for value in values if value is not None):
        if vector.is_frame:
            parts += [numeric_operand(column, function) for column in vector.data]
        elif vector.is_factor and "ordered" not in vector.classes:
            raise RlikeError(f"'{function}' not meaningful for factors")
        else:
            parts.append(vector)
    return concatenate(parts) if parts else Vector("integer", np.empty(0))


@r_function("sum")
def _sum(dots: Dots, na_rm: bool = False) -> Vector:
    vector = numeric_operand(_pooled(dots.values, "sum"), "sum")
    values = without_na(vector.data) if na_rm else vector.data
    if vector.kind == "double":
        return Vector("double", np.array([float(wide_sum(values))]))
    total = np.add.reduce(values, keepdims=True)
    return Vector("double" if abs(total[0]) > MAX_INTEGER else "integer", total)


@r_function("prod")
def _prod(dots: Dots, na_rm: bool = False) -> float:
    values = numeric_operand(_pooled(dots.values, "prod"), "prod").data
    return float(widened(without_na(values) if na_rm else values).prod())


def _extreme(vector: Vector, function: str, na_rm: bool) -> Vector:
    """The least entry for "min" and the greatest for "max". NA wins over NaN."""
    if vector.kind == "list":
        raise RlikeError(f"invalid 'type' (list) of argument to {function}(); use unlist()")
    if na_rm:
        vector = vector.pick((~vector.is_na()).nonzero()[0], vector.element_attrs())
    if not len(vector):
        if vector.kind == "character":
            raise RlikeError(f"{function}() of no strings has no value")
        bound = "Inf" if function == "min" else "-Inf"
        warn(f"no non-missing arguments to {function}; returning {bound}")
        return double(float(bound))
    key = sort_key(vector)
    place = key.argmin() if function == "min" else key.argmax()
    if math.isnan(key[place]):
        place = np.argmax(np.isnan(key) * (2 - is_plain_nan(key)))
    return Vector(arithmetic_kind(vector), vector.data[[place]], vector.element_attrs())


@r_function("min")
def _min(dots: Dots, na_rm: bool = False) -> Vector:
    return _extreme(_pooled(dots.values, "min"), "min", na_rm)


@r_function("max")
def _max(dots: Dots, na_rm: bool = False) -> Vector:
    return _extreme(_pooled(dots.values, "max"), "max", na_rm)


@r_function("range")
def _range(dots: Dots, na_rm: bool = False, finite: bool = False) -> Vector:
    vector = _pooled([_flattened(value) for value in dots.values], "range")
    if finite and vector.is_numeric:
        vector = vector.take(np.isfinite(vector.data).nonzero()[0])
    return concatenate([_extreme(vector, end, na_rm or finite) for end in ("min", "max")])


def _flattened(value: Value) -> Value:
    is_list = isinstance(value, Vector) and value.kind == "list" and not value.is_frame
    return unlist(value, use_names=False) if is_list else value


def _parallel_extreme(values: list[Value], choose: np.ufunc, function: str) -> Vector:
    vectors = [vector_operand(value, function) for value in values]
    if not vectors:
        raise RlikeError(f"{function}() needs at least one argument")
    if any(vector.kind == "list" for vector in vectors):
        raise UnsupportedError(f"{function}() of a list or a data frame; use as.matrix() first")
    sizes = [len(vector) for vector in vectors]
    length = max(sizes) if all(sizes) else 0
    if length and any(length % size for size in sizes):
        warn("an argument will be fractionally recycled")
    attrs = vectors[0].attrs if sizes[0] == length else {}
    if all(vector.is_numeric for vector in vectors):
        arrays = (v.data if len(v) == 1 else recycled(v.data, length) for v in vectors)
        kind = common_kind(map(arithmetic_kind, vectors))
        return Vector(kind, reduce(choose, arrays), attrs)
    # Text and ordered factors are compared by their places in the sorted pool of all entries.
    pool = _pooled(list(vectors), function)
    key = sort_key(pool)
    best = reduce(choose, (recycled(part, length) for part in np.split(key, np.cumsum(sizes)[:-1])))
    return pool.pick(match_positions(double(best), double(key)), attrs)


@r_function("pmin")
def _pmin(dots: Dots, na_rm: bool = False) -> Vector:
    return _parallel_extreme(dots.values, np.fmin if na_rm else np.minimum, "pmin")


@r_function("pmax")
def _pmax(dots: Dots, na_rm: bool = False) -> Vector:
    return _parallel_extreme(dots.values, np.fmax if na_rm else np.maximum, "pmax")


@r_function("mean")
def _mean(x: Value, trim: float = 0, na_rm: bool = False) -> Vector:
    if not isinstance(x, Vector) or not x.is_numeric:
        warn("argument is not numeric or logical: returning NA")
        return double(NA)
    values = without_na(x.data) if na_rm else x.data
    mean = _trimmed_mean(values, trim) if trim > 0 and len(values) else mean_of(values)
    return Vector("double", np.array([mean]), x.element_attrs())


def _trimmed_mean(values: Floats, trim: float) -> float:
    if has_na(values):
        return NA
    if trim >= 0.5:
        return float(median(values))
    cut = math.floor(len(values) * trim)
    return mean_of(np.sort(values)[cut : len(values) - cut])


@r_function("weighted.mean", package="stats")
@np.errstate(all="ignore")
def weighted_mean(x: Data, w: Data = None, *, na_rm: bool = False) -> float:
    """The mean of `x` with weights `w`. An entry of weight zero is left out even if it is NA."""
    values = numeric_operand(x, "weighted.mean").data
    weights = np.ones(len(values)) if w is None else numeric_operand(w, "weighted.mean").data
    if len(weights) != len(values):
        raise RlikeError(
            f"'x' and 'w' must have the same length, not {len(values)}, {len(weights)}"
        )
    kept = (weights != 0) & ~np.isnan(values) if na_rm else weights != 0
    if not kept.all():
        values, weights = values[kept], weights[kept]
    return float(np.float64(wide_sum(values * weights)) / np.float64(wide_sum(weights)))
