"""A series beside its own past, and beside other series."""

from __future__ import annotations

from typing import Literal

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from rlike.base.frames.columns import parts_of
from rlike.base.series.timing import timed_like
from rlike.base.vectors.operands import numeric_operand
from rlike.errors import RlikeError, UnsupportedError
from rlike.language import Dots, r_function
from rlike.numerics.arrays import NA, Floats
from rlike.values import (
    Vector,
    as_kind,
    as_vector,
    common_kind,
    double,
    labels_along,
    make_frame,
    make_matrix,
)
from rlike.values.timing import Timing


@r_function("lag", package="stats")
def _lag(x: Vector, k: int = 1) -> Vector:
    start, end, frequency = Timing.of(x)
    return timed_like(x, x, Timing(start - k / frequency, end - k / frequency, frequency))


@r_function("embed", package="stats")
def _embed(x: Vector, dimension: int = 1) -> Vector:
    if not 1 <= dimension <= x.n_rows:
        raise RlikeError(f"wrong embedding dimension: it must be from 1 to {x.n_rows}")
    windows = sliding_window_view(x.array.reshape(x.n_rows, -1), dimension, axis=0)[..., ::-1]
    return make_matrix(windows.transpose(0, 2, 1).reshape(len(windows), -1), kind=x.kind)


@r_function("filter", package="stats")
def _filter(
    x: Vector,
    filter: Floats,
    method: Literal["convolution", "recursive"] = "convolution",
    sides: int = 2,
    circular: bool = False,
    init: Floats | None = None,
) -> Vector:
    values = numeric_operand(x, "filter").data
    if len(values) != x.n_rows:
        raise UnsupportedError("filter() takes one series at a time")
    if not 0 < len(filter) <= len(values) or np.isnan(filter).any() or sides not in (1, 2):
        raise RlikeError("'filter' must be complete and no longer than 'x', and 'sides' 1 or 2")
    if method == "recursive":
        return Timing.of(x).stamp(double(_feed_back(values, filter, init)))
    ahead = len(filter) // 2 * (sides - 1)
    margins = (len(filter) - 1 - ahead, ahead)
    padded = (
        np.pad(values, margins, "wrap") if circular else np.pad(values, margins, constant_values=NA)
    )
    return Timing.of(x).stamp(double(np.convolve(padded, filter, "valid")))


def _feed_back(values: Floats, weights: Floats, earlier: Floats | None) -> Floats:
    if earlier is not None and len(earlier) != len(weights):
        raise RlikeError("length of 'init' must equal length of 'filter'")
    feedback = np.r_[1, -weights]
    state = scipy.signal.lfiltic([1], feedback, [] if earlier is None else earlier)
    return scipy.signal.lfilter([1], feedback, values, zi=state)[0]


def side_by_side(dots: Dots, union: bool, as_frame: bool = False) -> Vector:
    """A column for each series, over the times that all of them cover, or any."""
    parts = [part for part in parts_of(dots) if part.value is not None]
    vectors = [as_vector(part.value) for part in parts]
    timed = [each for each in vectors if "tsp" in each.attrs]
    if not timed:
        raise RlikeError("no time series supplied")
    timing = Timing.common(timed, union)
    columns, names = [], []
    for part, vector in zip(parts, vectors, strict=True):
        if "tsp" not in vector.attrs and vector.n_rows not in (1, timing.length):
            raise RlikeError(f"non-time series not of the correct length: '{part.code}'")
        block = (timing.cut(vector) if "tsp" in vector.attrs else vector).array
        block = np.broadcast_to(block.reshape(len(block), -1).T, (block[0].size, timing.length))
        given = labels_along(vector, 1)
        labels = given.data if given else range(1, len(block) + 1)
        stem = part.name or part.code
        names += [f"{stem}.{label}" for label in labels] if len(block) > 1 else [stem]
        columns += [(vector.kind, column) for column in block]
    if as_frame:
        return make_frame([timing.stamp(Vector(*column)) for column in columns], names)
    kind = common_kind(each.kind for each in vectors)
    typed = [as_kind(Vector(own, column), kind).data for own, column in columns]
    return timing.stamp(make_matrix(np.array(typed).T, None, names, kind))


@r_function("ts.union", package="stats")
def _union(dots: Dots, dframe: bool = False) -> Vector:
    return side_by_side(dots, True, dframe)


@r_function("ts.intersect", package="stats")
def _intersect(dots: Dots, dframe: bool = False) -> Vector:
    return side_by_side(dots, False, dframe)
