"""Making a time series, asking for its times, and taking a part of it."""

from __future__ import annotations

import math

import numpy as np

from rlike.errors import RlikeError, warn
from rlike.language import call_function, r_function
from rlike.numerics.arrays import Floats
from rlike.values import Value, Vector, character, double, inherits, integer, make_matrix
from rlike.values.recycling import recycled
from rlike.values.timing import TOLERANCE, Timing


def _time(moment: Floats, frequency: float, argument: str) -> float:
    """A time that is given as a number, or as `c(year, period)`."""
    if len(moment) not in (1, 2) or not np.isfinite(moment).all():
        raise RlikeError(f"'{argument}' must be a time, or a year and a period")
    return float(moment[0] + (moment[1] - 1) / frequency if len(moment) == 2 else moment[0])


@r_function("ts", package="stats")
def ts(
    data: Vector,
    start: Floats | None = None,
    end: Floats | None = None,
    frequency: float | None = None,
    deltat: float = 1,
    *,
    names: list[str] | None = None,
) -> Vector:
    """A series of a vector, or one for each column. It is recycled to reach a given `end`."""
    data = call_function("data.matrix", data) if data.is_frame else data
    frequency = 1 / deltat if frequency is None else frequency
    if not len(data) or not frequency > 0:
        raise RlikeError("a 'ts' object needs one or more observations and a positive frequency")
    span = (data.n_rows - 1) / frequency
    first = 1.0 if start is None else _time(start, frequency, "start")
    last = first + span if end is None else _time(end, frequency, "end")
    timing = Timing(last - span if start is None and end is not None else first, last, frequency)
    if timing.start > timing.end:
        raise RlikeError("'start' cannot be after 'end'")
    if data.array.ndim != 2:
        if timing.length != len(data):
            return timing.stamp(Vector(data.kind, recycled(data.data, timing.length)))
        return timing.stamp(data.with_only().with_attrs(names=data.attrs.get("names")))
    labels = names or (data.dimnames[1] if data.dimnames else None)
    if labels is None:
        labels = [f"Series {number + 1}" for number in range(data.array.shape[1])]
    rows = np.arange(timing.length) % data.n_rows
    return timing.stamp(make_matrix(data.array[rows], None, labels, data.kind))


@r_function("as.ts", package="stats")
def as_ts(x: Vector) -> Vector:
    """A series as it is; anything else gets the times 1, 2, 3..."""
    return Timing.of(x).stamp(x) if "tsp" in x.attrs else ts(x)


@r_function("is.ts", package="stats")
def _is_ts(x: Value) -> bool:
    return inherits(x, "ts")


@r_function("tsp", package="stats")
def _tsp(x: Vector) -> Value:
    return x.attrs.get("tsp")


@r_function("frequency", package="stats")
def _frequency(x: Vector) -> float:
    return float(Timing.of(x).frequency)


@r_function("deltat", package="stats")
def _deltat(x: Vector) -> float:
    return 1 / Timing.of(x).frequency


def _moment(time: float, frequency: float) -> Vector:
    periods = time * frequency
    if frequency % 1 or abs(periods - round(periods)) > TOLERANCE:
        return double(time)
    year, period = divmod(round(periods), frequency)
    return double([year, period + 1])


@r_function("start", package="stats")
def _start(x: Vector) -> Vector:
    return _moment(Timing.of(x).start, Timing.of(x).frequency)


@r_function("end", package="stats")
def _end(x: Vector) -> Vector:
    return _moment(Timing.of(x).end, Timing.of(x).frequency)


def timed_like(x: Vector, values: Vector, timing: Timing) -> Vector:
    """The values with these times. They are of class "ts" only if `x` is."""
    return timing.stamp(values) if inherits(x, "ts") else values.with_attrs(tsp=double(timing))


@r_function("time", package="stats")
def _times(x: Vector, offset: float = 0) -> Vector:
    timing = Timing.of(x)
    return timed_like(x, double(timing.times + offset / timing.frequency), timing)


@r_function("cycle", package="stats")
def _cycle(x: Vector) -> Vector:
    timing = Timing.of(x)
    periods = np.arange(timing.length) + round(timing.start % 1 * timing.frequency)
    return timed_like(x, double(periods % timing.frequency + 1), timing)


@r_function("window", package="stats")
def _window(
    x: Vector, start: Floats | None = None, end: Floats | None = None, *, extend: bool = False
) -> Vector:
    whole = Timing.of(x)

    def steps(moment: Floats, argument: str) -> float:
        return (_time(moment, whole.frequency, argument) - whole.start) * whole.frequency

    first = 0 if start is None else math.ceil(steps(start, "start") - TOLERANCE)
    last = whole.length - 1 if end is None else math.floor(steps(end, "end") + TOLERANCE)
    if not extend and (first < 0 or last >= whole.length):
        warn(f"'{'start' if first < 0 else 'end'}' value not changed")
        first, last = max(first, 0), min(last, whole.length - 1)
    if first > last:
        raise RlikeError("'start' cannot be after 'end'")
    first_time, last_time = (whole.start + step / whole.frequency for step in (first, last))
    part = Timing(first_time, last_time, whole.frequency).cut(x)
    return part if inherits(x, "ts") else part.with_attrs({"class": None})


@r_function("na.contiguous", package="stats")
def _longest_complete_stretch(object: Vector) -> Vector:
    is_complete = ~object.is_na().reshape(object.n_rows, -1, order="F").any(axis=1)
    edges = np.flatnonzero(np.diff(is_complete, prepend=False, append=False)).reshape(-1, 2)
    if not len(edges):
        raise RlikeError("all times contain an NA")
    first, end = edges[np.diff(edges).argmax()]
    if end - first == object.n_rows:
        return object
    whole = Timing.of(object)
    part = Timing(whole.times[first], whole.times[end - 1], whole.frequency).cut(object)
    omitted = integer(np.r_[:first, end : object.n_rows] + 1).with_attrs(
        {"class": character("omit")}
    )
    classes = object.attrs.get("class")
    return part.with_attrs({"na.action": omitted, "class": classes})
