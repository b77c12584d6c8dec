"""R's recycling of a vector's data to a length."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlike.numerics.arrays import NA
from rlike.values.vector import Kind


def missing_entries(kind: Kind, count: int) -> NDArray[Any]:
    return np.full(count, None if kind in ("character", "list") else NA)


def recycled(data: NDArray[Any], length: int) -> NDArray[Any]:
    """The data repeated or cut to a length. Empty data give NA."""
    if len(data) >= length:
        return data[:length]
    if not len(data):
        return missing_entries("list" if data.dtype == object else "double", length)
    if len(data) == 1:
        return data.repeat(length)
    return np.tile(data, -(-length // len(data)))[:length]
