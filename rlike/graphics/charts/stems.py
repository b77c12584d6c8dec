"""Stem-and-leaf displays."""

from __future__ import annotations

import math

import numpy as np

from rlike.errors import RlikeError
from rlike.graphics.coordinates import finite_in_order
from rlike.language import r_function
from rlike.numerics.arrays import Floats
from rlike.session import current_session
from rlike.values import Data, check_length, to_floats

_STEM_ROOM = 12


@r_function("stem", package="graphics", invisible=True)
def stem(x: Data, scale: float = 1, width: int = 80, atom: float = 1e-8) -> None:
    """Print a stem-and-leaf display; `scale=2` makes it about twice as long."""
    values = finite_in_order(to_floats(x))
    if not len(values) or not scale > 0:
        raise RlikeError("stem() needs some finite values and a positive 'scale'")
    power, step = _units(values, scale, atom)
    place = f"{abs(power - 1)} digit(s) to the {'left' if power > 1 else 'right'} of"
    heading = f"  The decimal point is {'at' if power == 1 else place} the |"
    current_session().write(
        "\n".join(["", heading, "", *_rows(values * 10.0**power, step, width), "", ""])
    )


def _units(values: Floats, scale: float, atom: float) -> tuple[int, int]:
    """The power of ten that makes leaves whole numbers, and how many of them a row spans."""
    spread = atom + (np.ptp(values) or abs(values[0])) / scale
    power = 1 - math.floor(math.log10(spread))
    if values[0] == values[-1]:
        return power, 10
    # More values, or a spread just above a power of ten, get narrower rows.
    coarseness = min(2, int(spread * 10.0**power / 25)) + (len(values) <= 25) + (len(values) <= 100)
    return [(power + 1, 10), (power + 1, 20), (power, 5), (power, 10), (power, 20)][coarseness]


def _rows(scaled: Floats, step: int, width: int) -> list[str]:
    leaves = np.trunc(np.abs(scaled) + 0.5).astype(np.int64)
    # Rows are numbered from 0 upwards and from -1, whose stem is -0, downwards.
    rows = np.where(scaled < 0, -(leaves // step) - 1, leaves // step)
    first = int(rows[0]) if scaled[0] < 0 else math.floor(scaled[0] / step)
    last = math.floor(scaled[-1] / step)
    digits = max(len(str(-first * step)) * (first < 0), (len(str(last * step)) - 1) * (last > 0))
    check_length(100 * (rows[-1] - first))
    lines = []
    for row in range(first, rows[-1] + 1):
        name = f"-{(-row - 1) * step // 10}" if row < 0 else str(row * step // 10)
        own = leaves[slice(*np.searchsorted(rows, [row, row + 1]))] % 10
        shown = "".join(map(str, own[: max(0, width - _STEM_ROOM)].tolist()))
        more = f"+{len(own) - width}" if len(own) > width else ""
        lines.append(f"  {name:>{digits}} | {shown}{more}")
    return lines
