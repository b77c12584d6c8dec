"""Exact quantiles of numbers that are spread over partitions, in two passes.

First each partition sorts its numbers and reports every s-th. A reported number stands for the s
up to it, so the rank of any number is known to within the sum of the strides. That puts each
quantile between two reported numbers. The second pass counts what lies below that bracket, and
fetches the small share that lies within it.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rlike.base.vectors.quantiles import quantiles_of
from rlike.errors import RlikeError
from rlike.numerics.arrays import NA, Floats, Ints
from rlike.partitioned.passes import DaskFrame, one_pass

Numbers: TypeAlias = Callable[[pd.DataFrame], Floats]

_REPORTED = 1024
_ROUNDING = 1e-9  # Two workers may round the same number differently.


class _Sketch(NamedTuple):
    reported: Floats
    stride: int
    size: int


class _Window(NamedTuple):
    """How many numbers are below a bracket, and the distinct ones in it with their counts."""

    below: int
    distinct: Floats
    counts: Ints


def exact_quantiles(data: DaskFrame, numbers: Numbers, probs: Floats) -> Floats:
    """R's default quantiles of the `numbers` of all partitions, which hold no NaN."""
    sketches = one_pass(data, partial(_sketch, numbers), lambda parts: [*chain(*parts)])
    if not sketches:
        return np.full(len(probs), NA)
    last = sum(sketch.size for sketch in sketches) - 1
    fractions, places = np.modf(last * probs)
    ranks = np.minimum(places.astype(np.intp)[:, None] + [0, 1], last)
    work = partial(_windows, numbers, _brackets(sketches, ranks))
    found = one_pass(data, work, lambda parts: [*chain(*parts)]) or []
    pairs = (_ranked([each[at] for each in found], own) for at, own in enumerate(ranks))
    return np.concatenate(list(map(quantiles_of, pairs, fractions[:, None])))


def _sketch(numbers: Numbers, rows: pd.DataFrame) -> list[_Sketch]:
    values = np.sort(numbers(rows))
    stride = math.ceil(len(values) / _REPORTED)
    return [_Sketch(values[stride - 1 :: stride].copy(), stride, len(values))] if stride else []


def _brackets(sketches: list[_Sketch], ranks: Ints) -> Floats:
    """For each pair of ranks, counting from 0, two numbers that both lie between."""
    reported = np.concatenate([sketch.reported for sketch in sketches])
    strides = np.concatenate([np.full(len(each.reported), each.stride) for each in sketches])
    order = reported.argsort()
    fewest_up_to = strides[order].cumsum()
    most_below = fewest_up_to - strides[order] + sum(sketch.stride - 1 for sketch in sketches)
    edges = np.concatenate([[-np.inf], reported[order], [np.inf]])
    lower = edges[most_below.searchsorted(ranks[:, 0], "right")]
    upper = edges[fewest_up_to.searchsorted(ranks[:, 1], "right") + 1]
    return np.column_stack([lower - _ROUNDING * abs(lower), upper + _ROUNDING * abs(upper)])


def _windows(numbers: Numbers, brackets: Floats, rows: pd.DataFrame) -> list[list[_Window]]:
    values = numbers(rows)

    def window(lower: float, upper: float) -> _Window:
        is_below = values < lower
        inside = values[~is_below & (values <= upper)]
        return _Window(int(np.count_nonzero(is_below)), *np.unique(inside, return_counts=True))

    return [[window(*bracket) for bracket in brackets]]


def _ranked(windows: list[_Window], ranks: Ints) -> Floats:
    distinct = np.concatenate([window.distinct for window in windows])
    order = distinct.argsort()
    up_to = np.concatenate([window.counts for window in windows])[order].cumsum()
    ranks = ranks - sum(window.below for window in windows)
    if ranks[0] < 0 or ranks[1] >= up_to.max(initial=0):
        raise RlikeError("the Dask frame gave other rows when it was read again; persist() it")
    return distinct[order][up_to.searchsorted(ranks, "right")]
