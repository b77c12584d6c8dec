"""Order statistics: medians, quantiles and the robust spreads made of them."""

from __future__ import annotations

import math
import sys

import numpy as np

from rlike.base.vectors.operands import numeric_operand
from rlike.base.vectors.ordering import ordering
from rlike.errors import RlikeError
from rlike.language import r_function
from rlike.numerics.arrays import NA, Floats, has_na, without_na
from rlike.numerics.decimals import format_numbers
from rlike.numerics.order_statistics import MAD_CONSTANT, median
from rlike.values import Data, Value, Vector, character, double, to_floats, to_r

_QUARTILES = (0, 0.25, 0.5, 0.75, 1)
_FUZZ = 4 * sys.float_info.epsilon
# Hyndman and Fan's continuous types put the k-th value at (k - a) / (n + 1 - a - b).
_PLOTTING_POSITIONS = {
    4: (0, 1),
    5: (0.5, 0.5),
    6: (0, 0),
    7: (1, 1),
    8: (1 / 3, 1 / 3),
    9: (3 / 8, 3 / 8),
}


def _places(count: int, probs: Floats, type: int) -> tuple[Floats, Floats]:
    """For each probability the order statistic below it, from 1, and the weight of the next."""
    if type in _PLOTTING_POSITIONS:
        a, b = _PLOTTING_POSITIONS[type]
        place = a + probs * (count + 1 - a - b)
        fuzz = 0 if type == 7 else _FUZZ
        below = np.floor(place + fuzz)
        return below, np.where(np.abs(place - below) < fuzz, 0, place - below)
    if type not in (1, 2, 3):
        raise RlikeError(f"'type' must be a whole number from 1 to 9, not {type}")
    place = count * probs - (0.5 if type == 3 else 0)
    below = np.floor(place * (1 + _FUZZ))
    at_a_jump = below % 2 if type == 3 else 0.5 if type == 2 else 0.0
    return below, np.where(place > below, 1.0, at_a_jump)


@np.errstate(invalid="ignore")
def quantiles_of(values: Floats, probs: Floats, type: int = 7) -> Floats:
    """The quantiles, of one of R's nine types, of values that hold no NaN."""
    if not len(values):
        return np.full(len(probs), NA)
    below, weight = _places(len(values), np.fmax(probs, 0), type)
    in_order = np.sort(values)
    low, high = (in_order.take(below.astype(np.intp) + step, mode="clip") for step in (-1, 0))
    between = np.where(weight == 1, high, (1 - weight) * low + weight * high)
    return np.where(np.isnan(probs), probs, np.where((weight == 0) | (low == high), low, between))


@r_function("quantile", package="stats")
def quantile(
    x: Data,
    probs: Data = _QUARTILES,
    na_rm: bool = False,
    names: bool = True,
    type: int = 7,
    digits: int = 7,
) -> Vector:
    """Sample quantiles, named by their percentages. `type` picks one of R's nine definitions."""
    vector, shares = to_r(x), to_floats(probs)
    is_ordered = isinstance(vector, Vector) and "ordered" in vector.classes and type in (1, 3)
    vector = vector if is_ordered else numeric_operand(vector, "quantile")
    if not na_rm and has_na(vector.data):
        raise RlikeError("missing values and NaN's not allowed if 'na.rm' is FALSE")
    if (np.abs(shares - 0.5) > 0.5 + 25 * _FUZZ).any():
        raise RlikeError("'probs' outside [0,1]")
    shares = np.minimum(np.maximum(shares, 0), 1)
    values = quantiles_of(without_na(vector.data), shares, type)
    attrs = {"names": _percentages(shares, digits)} if names and len(shares) else {}
    kind = vector.kind if is_ordered else "double"
    return Vector(kind, values, attrs | vector.element_attrs())


def _percentages(shares: Floats, digits: int) -> Vector:
    def label(percent: float) -> str:
        text = np.format_float_positional(percent, digits, fractional=False, trim="-")
        return "" if math.isnan(percent) else f"{text}%"

    if len(shares) < 100:
        return character(map(label, (100 * shares).tolist()))
    return character(f"{text}%" for text in format_numbers(100 * shares, digits, pad=False))


@r_function("median", package="stats")
def _median(x: Value, na_rm: bool = False) -> Value:
    if x is None:
        return None
    if isinstance(x, Vector) and x.kind == "character" and len(x) % 2:
        return x.pick(ordering([x])[[len(x) // 2]], {})
    vector = numeric_operand(x, "median")
    values = without_na(vector.data)
    if not len(values) or (len(values) < len(vector) and not na_rm):
        return Vector(vector.kind, np.array([NA]))
    kind = vector.kind if len(values) % 2 else "double"
    return Vector(kind, np.array([median(values)]), vector.element_attrs())


@r_function("fivenum", package="stats")
def fivenum(x: Data, na_rm: bool = True) -> Vector:
    """Tukey's five numbers: the minimum, lower hinge, median, upper hinge and maximum."""
    vector = numeric_operand(x, "fivenum")
    values = without_na(vector.data)
    count = len(values)
    if not count or (count < len(vector) and not na_rm):
        return Vector("logical", np.full(5, NA))
    hinge = (count + 3) // 2 / 2
    depths = np.array([1, hinge, (count + 1) / 2, count + 1 - hinge, count]) - 1
    low, high = np.floor(depths).astype(np.intp), np.ceil(depths).astype(np.intp)
    in_order = np.sort(values)
    names = vector.attrs.get("names")
    names = names and names.pick(ordering([vector])[low], {})
    return double(0.5 * (in_order[low] + in_order[high]), names)


@r_function("IQR", package="stats")
def iqr(x: Data, na_rm: bool = False, type: int = 7) -> float:
    """The distance between the quartiles."""
    lower, upper = quantile(x, (0.25, 0.75), na_rm, names=False, type=type).data.tolist()
    return upper - lower


@r_function("mad", package="stats")
@np.errstate(invalid="ignore")
def mad(
    x: Data,
    center: float | None = None,
    constant: float = MAD_CONSTANT,
    na_rm: bool = False,
    low: bool = False,
    high: bool = False,
) -> float:
    """The median absolute deviation, scaled to estimate a normal standard deviation.

    For an even count, `low` or `high` takes one of the two middle deviations, not their mean.
    """
    if low and high:
        raise RlikeError("'low' and 'high' cannot be both TRUE")
    values = numeric_operand(x, "mad").data
    values = without_na(values) if na_rm else values
    if not len(values):
        return NA
    deviations = np.abs(values - (median(values) if center is None else center))
    if has_na(deviations):
        return NA
    if low or high:
        return constant * float(np.sort(deviations)[(len(values) - low) // 2])
    return constant * float(median(deviations))
