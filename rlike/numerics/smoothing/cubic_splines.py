"""Cubic splines through points, as SciPy's callable piecewise polynomials."""

from __future__ import annotations

from typing import Any

import numpy as np
import scipy

from rlike.numerics.arrays import Floats


def fmm_spline(x: Floats, y: Floats) -> Any:
    """Forsythe, Malcolm and Moler's: each end has the third derivative of its last four points."""
    if len(x) < 4:
        return scipy.interpolate.CubicSpline(x, y)
    ends = [
        [(3, 6 * np.polyfit(x[part] - x[part].mean(), y[part], 3)[0])]
        for part in (slice(4), slice(-4, None))
    ]
    return scipy.interpolate.make_interp_spline(x, y, bc_type=ends)


def natural_spline(x: Floats, y: Floats) -> Any:
    """One without curvature at its ends, beyond which it goes on as a straight line."""
    curve = scipy.interpolate.CubicSpline(x, y, bc_type="natural")
    left, right = curve(x[[0, -1]], 1)
    curve.extend(np.array([[0], [0], [left], [y[0] - left]]), x[:1] - 1)
    curve.extend(np.array([[0], [0], [right], [y[-1]]]), x[-1:] + 1)
    return curve
