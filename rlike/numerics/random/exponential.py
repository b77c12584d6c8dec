"""Standard exponential draws by algorithm SA of Ahrens and Dieter (1972).

The leading zero bits of a uniform give the whole multiples of log 2 in the draw. Its other bits
either are the remainder, or say how many further uniforms to take the least of.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from itertools import accumulate

import numpy as np

from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.random.stream import BLOCK, RandomStream

_LOG_2 = math.log(2)
_MOST_UNIFORMS = 17
_THRESHOLDS = [*accumulate(_LOG_2**k / math.factorial(k) for k in range(1, 16)), 1.0]
_LOOP_LIMIT = 60
_DOUBLINGS = 4


def exponential(stream: RandomStream) -> float:
    """One draw."""
    whole, fraction = 0.0, 2 * stream.uniform()
    while fraction <= 1:
        whole, fraction = whole + _LOG_2, 2 * fraction
    if further := bisect_left(_THRESHOLDS, fraction - 1):
        return whole + min([stream.uniform() for _ in range(further + 1)]) * _LOG_2
    return whole + (fraction - 1)


def exponentials(stream: RandomStream, count: int) -> Floats:
    """`count` draws."""
    if count < _LOOP_LIMIT:
        return np.array([exponential(stream) for _ in range(count)], float)
    blocks = []
    while count:
        blocks.append(_some_exponentials(stream, min(count, BLOCK // 2)))
        count -= len(blocks[-1])
    return np.concatenate(blocks)


def _some_exponentials(stream: RandomStream, most: int) -> Floats:
    """Find how long a draw starting at each place would be, and follow those that do start."""
    reach = most * 7 // 4 + _MOST_UNIFORMS
    uniforms = stream.peek(reach + _MOST_UNIFORMS)
    # Shrinking by less than the uniforms' spacing puts an exact power of two in the lower octave.
    powers = np.frexp(uniforms[:reach] * (1 - 2.0**-40))[1]
    fractions = np.ldexp(uniforms[:reach], 1 - powers) - 1
    long = np.flatnonzero(fractions > _LOG_2)
    lengths = np.ones(reach, np.intp)
    lengths[long] = np.searchsorted(_THRESHOLDS, fractions[long]) + 2

    starts = _chain(lengths)[:most]
    remainders, lengths = fractions[starts], lengths[starts]
    long = np.flatnonzero(lengths > 1)
    bounds = np.column_stack([starts[long] + 1, starts[long] + lengths[long]]).ravel()
    remainders[long] = np.minimum.reduceat(uniforms, bounds)[::2] * _LOG_2
    stream.skip(int(starts[-1] + lengths[-1]))
    multiples = np.concatenate([[0], np.full(33, _LOG_2).cumsum()])
    return multiples[-powers[starts]] + remainders


def _chain(lengths: Ints) -> Ints:
    """The places visited by starting at 0 and moving on by the length found at each."""
    end = len(lengths)
    step = np.minimum(np.append(np.arange(end) + lengths, end), end)
    stride = step
    for _ in range(_DOUBLINGS):
        stride = stride[stride]
    milestones = [0]
    while (place := stride.item(milestones[-1])) < end:
        milestones.append(place)
    visits = [np.array(milestones)]
    for _ in range(2**_DOUBLINGS - 1):
        visits.append(step[visits[-1]])
    visited = np.column_stack(visits).ravel()
    return visited[visited < end]
