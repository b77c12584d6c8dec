"""Roots, extremes and integrals of a function of one number.

SciPy has the methods that R uses, Brent's two and QUADPACK, so with R's tolerances the answers
agree even in the digits that those tolerances leave inexact.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable

import scipy

from rlike.errors import RlikeError, warn
from rlike.language import Dots, Function, r_function
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.decimals import number_text
from rlike.numerics.roots import find_root
from rlike.session import current_session
from rlike.values import Record, Value, as_floats, double, integer, record

_TOLERANCE = sys.float_info.epsilon**0.25


def _of_one_number(f: Function, dots: Dots) -> Callable[[float], float]:
    def evaluate(x: float) -> float:
        values = as_floats(f(double(x), dots))
        if len(values) != 1:
            raise RlikeError(f"'f' must give one number for one number, but gave {len(values)}")
        return float(values[0])

    return evaluate


def _bounds(
    interval: Floats | None, lower: float | None, upper: float | None
) -> tuple[float, float]:
    if interval is not None:
        lower = interval.min() if lower is None else lower
        upper = interval.max() if upper is None else upper
    if lower is None or upper is None or not -math.inf < lower < upper < math.inf:
        raise RlikeError("'interval', or 'lower' and 'upper', must be finite with lower < upper")
    return lower, upper


@r_function("uniroot", package="stats", lacks="f.lower f.upper extendInt check.conv trace")
def _uniroot(
    f: Function,
    interval: Floats | None = None,
    *,
    dots: Dots,
    lower: float | None = None,
    upper: float | None = None,
    tol: float = _TOLERANCE,
    maxiter: int = 1000,
) -> dict[str, Value]:
    function, ends = _of_one_number(f, dots), _bounds(interval, lower, upper)
    if not function(ends[0]) * function(ends[1]) <= 0:
        raise RlikeError("f() values at end points not of opposite sign")
    root = find_root(function, *ends, tol, maxiter)
    if math.isnan(root.precision):
        warn(f"_NOT_ converged in {maxiter} iterations")
    return {
        "root": double(root.x),
        "f.root": f(double(root.x), dots),
        "iter": integer(root.steps),
        "init.it": integer(NA),
        "estim.prec": double(root.precision),
    }


@r_function("optimize", "optimise", package="stats")
def _optimize(
    f: Function,
    interval: Floats | None = None,
    *,
    dots: Dots,
    lower: float | None = None,
    upper: float | None = None,
    maximum: bool = False,
    tol: float = _TOLERANCE,
) -> dict[str, Value]:
    function, ends = _of_one_number(f, dots), _bounds(interval, lower, upper)

    def cost(x: float) -> float:
        if math.isfinite(value := function(x)):
            return -value if maximum else value
        warn("NA/Inf replaced by maximum positive value")
        return sys.float_info.max

    best = double(scipy.optimize.fminbound(cost, *ends, xtol=tol, disp=0))
    return {"maximum" if maximum else "minimum": best, "objective": f(best, dots)}


@record
class Integral(Record):
    r_class = ("integrate",)

    value: float
    abs_error: float
    subdivisions: int
    message: str = "OK"

    def __str__(self) -> str:
        value = number_text(self.value, current_session().options.digits)
        return f"{value} with absolute error < {number_text(self.abs_error, 2)}\n"


@r_function("integrate", package="stats", lacks="stop.on.error keep.xy aux")
def _integrate(
    f: Function,
    lower: float,
    upper: float,
    dots: Dots,
    subdivisions: int = 100,
    rel_tol: float = _TOLERANCE,
    abs_tol: float | None = None,
) -> Integral:
    function = _of_one_number(f, dots)

    def finite(x: float) -> float:
        if not math.isfinite(value := function(x)):
            raise RlikeError(f"non-finite function value at {number_text(x, 7)}")
        return value

    if math.isnan(lower) or math.isnan(upper):
        raise RlikeError("a limit is NA or NaN")
    absolute = rel_tol if abs_tol is None else abs_tol
    value, error, work, *trouble = scipy.integrate.quad(
        finite, lower, upper, full_output=True, epsabs=absolute, epsrel=rel_tol, limit=subdivisions
    )
    if trouble:
        raise RlikeError(" ".join(trouble[0].partition(".")[0].split()))
    return Integral(value, error, int(work["last"]))
