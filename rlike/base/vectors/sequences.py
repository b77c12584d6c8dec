"""Regular sequences and repetitions."""

from __future__ import annotations

import math

import numpy as np

from rlike.base.vectors.operands import count_operand, vector_operand
from rlike.errors import RlikeError
from rlike.language import call_function, r_function
from rlike.numerics.arrays import Floats, Ints
from rlike.values import (
    Data,
    Kind,
    Value,
    Vector,
    as_floats,
    as_vector,
    check_length,
    double,
    entry_names,
    inherits,
    integer,
    length_of,
    to_floats,
    to_r,
)
from rlike.values.recycling import recycled

# So that seq(0, 0.3, by = 0.1) reaches 0.3, although 0.3 / 0.1 is just short of 3.
_STEP_FUZZ = 1e-10
_DAYS_IN = {"day": 1, "week": 7}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


@r_function("seq_len")
def _seq_len(length_out: float) -> Vector:
    return Vector("integer", np.arange(1.0, count_operand(length_out, "length.out") + 1))


@r_function("seq_along")
def _seq_along(along_with: Value) -> Vector:
    return _seq_len(length_of(along_with))


@r_function("seq", "seq.int")
def seq(
    from_: Data = None,
    to: Data = None,
    by: Data = None,
    length_out: float | None = None,
    along_with: Data = None,
) -> Vector:
    """R's `seq`: the numbers from `from_` to `to`, both included, in steps of `by`."""
    from_, to, by = to_r(from_), to_r(to), to_r(by)
    if along_with is not None:
        length_out = length_of(to_r(along_with))
    if to is None and by is None and length_out is None:
        is_count = isinstance(from_, Vector) and len(from_) == 1 and from_.is_numeric
        return call_function(":", integer(1), from_) if is_count else _seq_along(from_)
    if isinstance(by, Vector) and by.kind == "character" and inherits(from_, "Date"):
        return _calendar_steps(from_, to, by.data[0], length_out)
    start, end, step = _number(from_, "from"), _number(to, "to"), _number(by, "by")
    if length_out is not None:
        values = _of_length(start, end, step, count_operand(np.ceil(length_out), "length.out"))
    elif step is None:
        return call_function(":", from_ or integer(1), to)
    else:
        values = _in_steps(1 if start is None else start, 1 if end is None else end, step)
    given = [each.kind for each in (from_, to, by) if each]
    is_whole = not given or (by and "double" not in given)
    kind: Kind = "integer" if is_whole else "double"
    return Vector(kind, values, (from_ or to or double(1)).element_attrs())


def _number(value: Value, argument: str) -> float | None:
    if value is None:
        return None
    numbers = as_floats(value)
    if len(numbers) != 1:
        raise RlikeError(f"'{argument}' must be of length 1, not {len(numbers)}")
    if not math.isfinite(numbers[0]):
        raise RlikeError(f"'{argument}' must be a finite number")
    return float(numbers[0])


def _in_steps(start: float, end: float, step: float) -> Floats:
    if start == end:
        return np.array([start], dtype=float)
    if step == 0:
        raise RlikeError("invalid '(to - from)/by' in seq(): 'by' is 0")
    steps = (end - start) / step
    if steps < 0:
        raise RlikeError("wrong sign in 'by' argument")
    values = np.arange(check_length(steps + _STEP_FUZZ) + 1.0)
    values *= step
    values += start
    values[-1] = min(values[-1], end) if step > 0 else max(values[-1], end)
    return values


def _of_length(start: float | None, end: float | None, step: float | None, count: int) -> Floats:
    if start is not None and end is not None:
        if step is not None:
            raise RlikeError("too many arguments: give three of from, to, by and length.out")
        return np.linspace(start, end, count)
    offsets = np.arange(float(count)) * (1 if step is None else step)
    return (1 if start is None else start) + offsets if end is None else end - offsets[::-1]


def _calendar_steps(from_: Vector, to: Vector | None, by: str, length_out: float | None) -> Vector:
    """Dates a step such as "2 weeks" apart. The 31st of a shorter month runs into the next."""
    count, _, unit = by.removesuffix("s").rpartition(" ")
    if unit not in _DAYS_IN and unit not in _MONTHS_IN:
        raise RlikeError(f"invalid string for 'by': '{by}' is no day, week, month, quarter or year")
    size = int(count or 1) * (_DAYS_IN | _MONTHS_IN)[unit]
    if unit in _DAYS_IN:
        return seq(from_, to, size, length_out)
    days = [as_floats(date).astype("datetime64[D]") for date in (from_, to or from_)]
    first, last = (day.astype("datetime64[M]") for day in days)
    months = seq(first.astype(float), to and last.astype(float), size, length_out).data
    dates = months.astype("datetime64[M]") + (days[0] - first)
    kept = dates[(dates - days[1]).astype(float) * size <= 0] if to else dates
    return Vector("double", kept.astype(float), from_.element_attrs())


@r_function("sequence")
def _sequence(nvec: Floats, from_: Floats | None = None, by: Floats | None = None) -> Vector:
    counts = _counts(nvec, "nvec")
    steps = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    first, step = (
        1 if given is None else recycled(given, len(counts)).repeat(counts) for given in (from_, by)
    )
    return integer(first + steps * step)


def _counts(counts: Floats, argument: str) -> Ints:
    if not (counts >= 0).all():
        raise RlikeError(f"invalid '{argument}' argument: counts must be zero or more")
    check_length(counts.sum())
    return counts.astype(np.intp)


@r_function("rep")
def rep(x: Data, times: Data = 1, length_out: float | None = None, each: float = 1) -> Value:
    """R's `rep`: every entry `each` times, and then the whole `times` times or to a length.

    `times` may also give a count for each entry.
    """
    if x is None:
        return None
    vector = vector_operand(to_r(x), "rep")
    counts = to_floats(times)
    repeats = count_operand(each, "each")
    check_length(len(vector) * repeats)
    length = None
    if length_out is not None and not math.isnan(length_out):
        length = count_operand(length_out, "length.out")
    elif len(counts) == 1:
        length = check_length(len(vector) * repeats * count_operand(counts[0], "times"))
    elif len(counts) != len(vector) * repeats:
        raise RlikeError(
            f"invalid 'times' argument: {len(counts)} counts for {len(vector) * repeats} entries"
        )

    def repeated(entries: Vector) -> Vector:
        data = entries.data if repeats == 1 else entries.data.repeat(repeats)
        data = data.repeat(_counts(counts, "times")) if length is None else recycled(data, length)
        names = entry_names(entries)
        named = {} if names is None else {"names": repeated(names)}
        return Vector(entries.kind, data, named | entries.element_attrs())

    return repeated(vector)


@r_function("rep_len")
def _rep_len(x: Value, length_out: float) -> Vector:
    return as_vector(rep(x, length_out=length_out)).with_attrs(names=None)


@r_function("rep.int")
def _rep_int(x: Value, times: Value) -> Vector:
    return as_vector(rep(x, times)).with_attrs(names=None)
