"""R's `ksmooth`: the Nadaraya-Watson average of the responses near each point."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.errors import RlikeError
from rlike.language import r_function
from rlike.numerics.arrays import NA, Floats
from rlike.robust.smoothers import Curve
from rlike.values import check_length

# The kernels have their quartiles a quarter of the bandwidth from the centre.
_NORMAL_DEVIATION = 0.3706506
_NORMAL_REACH = 4


@r_function("ksmooth", package="stats")
def _kernel_smooth(
    x: Floats,
    y: Floats,
    kernel: Literal["box", "normal"] = "box",
    bandwidth: float = 0.5,
    range_x: Floats | None = None,
    n_points: int | None = None,
    x_points: Floats | None = None,
) -> Curve:
    if len(x) != len(y) or not len(x) or not np.isfinite(x + y).all() or not bandwidth > 0:
        raise RlikeError("ksmooth() needs complete pairs of 'x' and 'y', and a positive bandwidth")
    ends, order = x if range_x is None else range_x, x.argsort()
    count = check_length(n_points or max(100, len(x)))
    at = np.linspace(ends.min(), ends.max(), count) if x_points is None else np.sort(x_points)
    x, y, deviation = x[order], y[order], _NORMAL_DEVIATION * bandwidth
    reach = bandwidth / 2 if kernel == "box" else _NORMAL_REACH * deviation
    starts, stops = x.searchsorted(at - reach), x.searchsorted(at + reach, "right")
    means = np.full(len(at), NA)
    for row in np.flatnonzero(starts < stops):
        near = slice(starts[row], stops[row])
        weights = None if kernel == "box" else np.exp(-0.5 * ((x[near] - at[row]) / deviation) ** 2)
        means[row] = np.average(y[near], weights=weights)
    return Curve(at, means)
