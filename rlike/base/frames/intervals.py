"""Cutting numbers into intervals."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from rlike.base.frames.factors import code_as_factor
from rlike.base.vectors.python_results import returning_pandas
from rlike.errors import RlikeError
from rlike.language import r_function
from rlike.numerics.arrays import NA, Floats, Ints
from rlike.values import (
    Data,
    Vector,
    check_length,
    integer,
    make_factor,
    to_floats,
    to_r,
    to_vector,
)

_MOST_DIGITS = 12


@returning_pandas
@r_function("cut")
def cut(
    x: Data,
    breaks: Data,
    labels: Data = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Vector:
    """A factor of the intervals that the numbers `x` fall in.

    `breaks` is the cut points or a number of equal intervals. `labels=False` numbers them.
    """
    numbers, names = to_vector(x), to_r(labels)
    if not numbers.is_numeric or numbers.kind == "logical":
        raise RlikeError("'x' must be numeric")
    points = _cut_points(numbers.raw, to_floats(breaks))
    codes = _interval_codes(numbers.raw, points, right, include_lowest)
    if names is None:
        levels = _interval_labels(points, right, include_lowest, dig_lab)
        return make_factor(codes, levels, ordered_result)
    if names.kind == "logical" and names.data.tolist() == [0]:
        return integer(np.where(codes < 0, NA, codes + 1))
    if len(names) != len(points) - 1:
        raise RlikeError(
            f"number of intervals and length of 'labels' differ: {len(points) - 1} and {len(names)}"
        )
    numbered = make_factor(codes, map(str, range(len(names))))
    return code_as_factor(numbered, numbered.attrs["levels"], names, ordered=ordered_result)


def _cut_points(numbers: Floats, breaks: Floats) -> Floats:
    if len(breaks) == 1:
        return _equal_intervals(numbers, breaks[0])
    points = np.sort(breaks[~np.isnan(breaks)])
    if len(points) < 2:
        raise RlikeError("'breaks' needs two or more cut points, or a number of intervals")
    if (points[1:] == points[:-1]).any():
        raise RlikeError("'breaks' are not unique")
    return points


def _equal_intervals(numbers: Floats, count: float) -> Floats:
    """The outer limits move out by a thousandth of the range, so that both extremes are inside."""
    if not count >= 2:
        raise RlikeError("invalid number of intervals")
    low, high = np.nanmin(numbers, initial=np.inf), np.nanmax(numbers, initial=-np.inf)
    if not np.isfinite([low, high]).all():
        raise RlikeError("equal intervals need finite numbers in 'x'; give the cut points instead")
    margin = ((high - low) or abs(low) or 1) / 1000
    inner = (low, high) if high > low else (low - margin, high + margin)
    points = np.linspace(*inner, check_length(count + 1))
    points[[0, -1]] = low - margin, high + margin
    return points


def _interval_codes(numbers: Floats, points: Floats, right: bool, closed_end: bool) -> Ints:
    last = len(points) - 2
    codes = np.searchsorted(points, numbers, side="left" if right else "right") - 1
    codes[codes > last] = -1
    if closed_end:
        codes[numbers == points[0 if right else -1]] = 0 if right else last
    return codes


def _interval_labels(points: Floats, right: bool, closed_end: bool, digits: int) -> list[str]:
    for precision in range(digits, max(digits, _MOST_DIGITS) + 1):
        texts = [f"{point + 0:.{precision}g}".replace("inf", "Inf") for point in points]
        if len(set(texts)) == len(texts):
            break
    else:
        return [f"Range_{number}" for number in range(1, len(points))]
    if texts[0] == "-Inf" and texts[-1] == "Inf":
        texts[-1] = " Inf"  # R pads the infinities to one width.
    labels = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(texts)]
    if closed_end and right:
        labels[0] = "[" + labels[0][1:]
    elif closed_end:
        labels[-1] = labels[-1][:-1] + "]"
    return labels
