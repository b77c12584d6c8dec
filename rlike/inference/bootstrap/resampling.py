"""The rows of each resample, drawn in the order in which R's `boot` draws them."""

from __future__ import annotations

from typing import Literal, TypeAlias

import numpy as np

from rlike.numerics.arrays import Ints
from rlike.numerics.random.sampling import sample_positions
from rlike.numerics.random.stream import RandomStream

Simulation: TypeAlias = Literal["ordinary", "parametric", "balanced", "permutation"]

_DRAWS_AT_ONCE = 1 << 18


def resamples(stream: RandomStream, strata: Ints, count: int, sim: Simulation) -> Ints:
    """A row of positions for each of `count` resamples; `strata` numbers each row's stratum."""
    positions = np.empty((count, len(strata)), np.min_scalar_type(len(strata)))
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        size = len(members)
        if sim == "permutation":
            for row in positions:
                row[members] = members[sample_positions(stream, size, size)]
        elif sim == "balanced":
            shuffled = sample_positions(stream, size * count, size * count) % size
            positions[:, members] = members[shuffled.reshape(count, size)]
        elif size == 1:
            positions[:, members] = members
        else:
            # R fills the array by columns: the first row of every resample, then the second.
            for columns in np.array_split(members, size * count // _DRAWS_AT_ONCE + 1):
                drawn = sample_positions(stream, size, len(columns) * count, replace=True)
                positions[:, columns] = members[drawn].reshape(-1, count).T
    return positions
