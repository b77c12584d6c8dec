"""The times of a series, which R keeps in the attribute `tsp`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlike.errors import RlikeError
from rlike.numerics.arrays import NA, Floats
from rlike.values.builders import character, double, integer
from rlike.values.vector import Vector, check_length

TOLERANCE = 1e-5
_ONE_SERIES = character("ts")
_SEVERAL_SERIES = character(["mts", "ts", "matrix", "array"])


class Timing(NamedTuple):
    """The first and last time, and the observations in each unit of time."""

    start: float
    end: float
    frequency: float

    @classmethod
    def of(cls, x: Vector) -> Timing:
        """A vector that is no series has the times 1, 2, 3..."""
        return cls(*x.attrs["tsp"].data.tolist()) if "tsp" in x.attrs else cls(1, x.n_rows, 1)

    @classmethod
    def common(cls, series: Sequence[Vector], union: bool = False) -> Timing:
        """The times that all of the series cover, or that any of them does."""
        starts, ends, frequencies = np.array([cls.of(each) for each in series]).T
        if np.ptp(frequencies) > TOLERANCE:
            raise RlikeError("not all series have the same frequency")
        steps = (starts - starts[0]) * frequencies
        if np.abs(steps - steps.round()).max() > TOLERANCE:
            raise RlikeError("not all series have the same phase")
        start, end = (starts.min(), ends.max()) if union else (starts.max(), ends.min())
        if start > end + TOLERANCE:
            raise RlikeError("non-intersecting series")
        return cls(start, end, frequencies[0])

    @property
    def length(self) -> int:
        return check_length(round((self.end - self.start) * self.frequency) + 1)

    @property
    def times(self) -> Floats:
        return np.linspace(self.start, self.end, self.length)

    def stamp(self, x: Vector) -> Vector:
        """The vector or matrix as a series with these times."""
        classes = _SEVERAL_SERIES if x.array.ndim == 2 and x.array.shape[1] > 1 else _ONE_SERIES
        return x.with_attrs({"tsp": double(self), "class": classes})

    def cut(self, x: Vector) -> Vector:
        """A series at these times, with NA where it has no value."""
        rows = np.arange(self.length) + round((self.start - Timing.of(x).start) * self.frequency)
        inside = (rows >= 0) & (rows < x.n_rows)
        shape = (self.length, *x.array.shape[1:])
        data = np.full(shape, None if x.data.dtype == object else NA, x.data.dtype)
        data[inside] = x.array[rows[inside]]
        part = Vector(x.kind, data.ravel("F"))
        if len(shape) > 1:
            part = part.with_attrs(dim=integer(shape), dimnames=x.attrs.get("dimnames"))
        return self.stamp(part)
