"""A factor's levels in a model frame: dropping the unused, and matching new data to the old."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlike.errors import RlikeError, did_you_mean, warn
from rlike.numerics.arrays import Bools, Ints
from rlike.values import Vector, encode, make_factor

_SAMPLE = 20_000
_MOST_SHOWN = 8


def without_unused_levels(factor: Vector, name: str) -> Vector:
    levels = factor.attrs["levels"].data
    used = _used(factor.codes, len(levels))
    if np.count_nonzero(used) == len(levels):
        return factor
    if "contrasts" in factor.attrs:
        warn(f"contrasts dropped from factor {name} due to missing levels")
    codes = np.append(np.cumsum(used) - 1, -1)[factor.codes]
    return make_factor(codes, levels[used], "ordered" in factor.classes)


def _used(codes: Ints, n_levels: int) -> Bools:
    seen = np.zeros(n_levels + 1, dtype=bool)  # The last is where NA points.
    # A sample nearly always meets every level, and spares a pass over a long column.
    seen[codes[:: len(codes) // _SAMPLE + 1]] = True
    if len(codes) >= _SAMPLE and not seen[:-1].all():
        seen[codes] = True
    return seen[:-1]


def with_levels(column: Vector, levels: Sequence[str], name: str) -> Vector:
    """Text or a factor as a factor with the given levels, matched by label."""
    codes, found = encode(column)
    position = {level: at for at, level in enumerate(levels)}
    places = np.array([*(position.get(label, -1) for label in found.data), -1])
    unseen = found.data[(places[:-1] < 0) & _used(codes, len(found))].tolist()
    if unseen:
        hint = (
            did_you_mean(str(unseen[0]), map(str, levels)) or f"; its levels are {_listed(levels)}"
        )
        plural = "s" * (len(unseen) > 1)
        raise RlikeError(f"factor {name} has new level{plural} {_listed(unseen)}{hint}")
    return make_factor(places[codes], levels, "ordered" in column.classes)


def _listed(labels: Sequence[str]) -> str:
    return ", ".join(map(str, labels[:_MOST_SHOWN])) + ", ..." * (len(labels) > _MOST_SHOWN)
