"""Cubic splines through points."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np

from rlike.base.vectors.interpolation import Ties, distinct_points
from rlike.base.vectors.operands import count_operand
from rlike.errors import RlikeError
from rlike.language import Builtin, Function, r_function
from rlike.numerics.arrays import Floats
from rlike.numerics.smoothing.cubic_splines import fmm_spline, natural_spline
from rlike.values import Vector, double

Method = Literal["fmm", "natural"]


def _curve(xs: Floats, ys: Floats, method: Method) -> Any:
    if len(xs) < 2:
        raise RlikeError("need at least two distinct points for a spline")
    return fmm_spline(xs, ys) if method == "fmm" else natural_spline(xs, ys)


@r_function("spline", package="stats")
def _spline(
    x: Vector,
    y: Vector | None = None,
    n: float | None = None,
    method: Method = "fmm",
    xmin: float | None = None,
    xmax: float | None = None,
    xout: Floats | None = None,
    ties: Ties = None,
) -> dict[str, Vector]:
    xs, ys = distinct_points(x, y, ties)
    curve = _curve(xs, ys, method)
    if xout is None:
        count = 3 * len(xs) if n is None else count_operand(n, "n")
        xout = np.linspace(xs[0] if xmin is None else xmin, xs[-1] if xmax is None else xmax, count)
    return {"x": double(xout), "y": double(curve(xout))}


@r_function("splinefun", package="stats")
def _splinefun(
    x: Vector, y: Vector | None = None, method: Method = "fmm", ties: Ties = None
) -> Function:
    curve = _curve(*distinct_points(x, y, ties), method)

    def at(x: Floats, deriv: int = 0) -> Floats:
        if not 0 <= deriv <= 3:
            raise RlikeError("'deriv' must be between 0 and 3")
        return curve(x, deriv)

    return Builtin("splinefun", at, "stats")
