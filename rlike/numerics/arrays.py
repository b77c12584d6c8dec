"""Names for the kinds of array that the project passes around."""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Objects: TypeAlias = NDArray[np.object_]

_SHORT = 4096
# R's NA is the NaN whose low word is 1954. Hardware carries the payload through arithmetic.
_NA_PAYLOAD = 1954
NA: float = float(np.array(0x7FF8_0000_0000_0000 | _NA_PAYLOAD, np.uint64).view(np.float64))


def is_plain_nan(values: Floats) -> Bools:
    """Which entries are NaN proper, as from 0/0, and not NA."""
    return np.isnan(values) & (values.view(np.uint64) & 0xFFFF_FFFF != _NA_PAYLOAD)


def least(values: NDArray[Any]) -> Any:
    """The least entry, or NaN if there is one. On a short array `min` takes five times as long."""
    return values.item(values.argmin()) if values.size < _SHORT else values.min()


def greatest(values: NDArray[Any]) -> Any:
    """The greatest entry, or NaN if there is one."""
    return values.item(values.argmax()) if values.size < _SHORT else values.max()


def has_na(values: Floats | Ints) -> bool:
    """Whether any entry is NA or NaN."""
    return values.size > 0 and math.isnan(greatest(values))


def without_na(values: Floats) -> Floats:
    return values[~np.isnan(values)] if has_na(values) else values


def addresses(objects: Objects) -> Ints:
    """The `id` of each entry of a one-dimensional array, which is what the array holds."""
    return np.frombuffer(objects.tobytes(), np.intp)
