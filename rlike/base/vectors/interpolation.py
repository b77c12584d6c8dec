"""Functions drawn through points: linear and stepwise interpolation, and the empirical CDF."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

import numpy as np

from rlike.base.vectors.operands import count_operand, numeric_operand
from rlike.display import PrintStyle, call_text, printer, render
from rlike.errors import RlikeError, warn
from rlike.language import Builtin, Dots, Function, call_function, r_function, r_method, written
from rlike.numerics.arrays import NA, Floats, without_na
from rlike.numerics.ranking import stable_order
from rlike.session import current_session
from rlike.syntax import Node, call
from rlike.values import Value, Vector, as_floats, character, double

Method = Literal["linear", "constant"]
Ties = Literal["ordered"] | Function | None


def _coordinates(x: Vector, y: Vector | None) -> tuple[Floats, Floats]:
    if y is not None:
        return as_floats(x), as_floats(y)
    if x.kind == "list":
        columns = x.data[:2] if x.is_frame else (x.get("x"), x.get("y"))
        return as_floats(columns[0]), as_floats(columns[1])
    if x.array.ndim == 2 and x.array.shape[1] > 1:
        return x.array[:, 0], x.array[:, 1]
    return np.arange(1.0, len(x) + 1), as_floats(x)


def distinct_points(x: Vector, y: Vector | None, ties: Ties) -> tuple[Floats, Floats]:
    """The complete points from left to right, those with the same x merged by `ties`."""
    xs, ys = _coordinates(x, y)
    if len(xs) != len(ys):
        raise RlikeError(f"'x' and 'y' lengths differ: {len(xs)} and {len(ys)}")
    kept = (~np.isnan(xs) & ~np.isnan(ys)).nonzero()[0]
    if ties == "ordered":
        return xs[kept], ys[kept]
    order = kept[stable_order(xs[kept])]
    distinct, starts, counts = np.unique(xs[order], return_index=True, return_counts=True)
    if len(distinct) == len(order):
        return distinct, ys[order]
    if ties is None:
        warn("collapsing to unique 'x' values")
        return distinct, np.add.reduceat(ys[order], starts) / counts
    groups = np.split(ys[order], starts[1:])
    return distinct, np.array([as_floats(call_function(ties, double(g)))[0] for g in groups])


def _interpolator(
    points: tuple[Floats, Floats],
    method: Method,
    beyond: tuple[float | None, float | None],
    rule: Floats | None,
    f: float,
) -> Callable[[Floats], Floats]:
    xs, ys = points
    if len(xs) < (2 if method == "linear" else 1):
        raise RlikeError("need at least two non-NA values to interpolate")
    left, right = (
        given if given is not None else NA if rule is None or rule[end] == 1 else ys[end]
        for given, end in zip(beyond, (0, -1), strict=True)
    )

    def interpolate(at: Floats) -> Floats:
        if method == "linear":
            return np.interp(at, xs, ys, left, right)
        below = xs.searchsorted(at, "right") - 1
        mixed = (1 - f) * ys[below] + f * ys.take(below + 1, mode="clip")
        cases = [np.isnan(at), at < xs[0], at > xs[-1], at == xs[below]]
        return np.select(cases, [at, left, right, ys[below]], mixed)

    return interpolate


@r_function("approx", package="stats")
def _approx(
    x: Vector,
    y: Vector | None = None,
    xout: Vector | None = None,
    method: Method = "linear",
    n: float = 50,
    yleft: float | None = None,
    yright: float | None = None,
    rule: Floats | None = None,
    f: float = 0,
    ties: Ties = None,
) -> dict[str, Vector]:
    points = distinct_points(x, y, ties)
    interpolate = _interpolator(points, method, (yleft, yright), rule, f)
    xout = xout or double(np.linspace(points[0][0], points[0][-1], count_operand(n, "n")))
    return {"x": xout, "y": double(interpolate(as_floats(xout)))}


@r_function("approxfun", package="stats")
def _approxfun(
    x: Vector,
    y: Vector | None = None,
    method: Method = "linear",
    yleft: float | None = None,
    yright: float | None = None,
    rule: Floats | None = None,
    f: float = 0,
    ties: Ties = None,
) -> Function:
    interpolate = _interpolator(distinct_points(x, y, ties), method, (yleft, yright), rule, f)

    def at(v: Vector) -> Floats:
        return interpolate(as_floats(v))

    return Builtin("approxfun", at, "stats")


class Ecdf(Builtin):
    """The share of a sample that is at or below each number."""

    r_class = ("ecdf", "stepfun", "function")

    def __init__(self, sample: Floats, made_by: Node) -> None:
        super().__init__("ecdf", self.shares, "stats")
        self.sample = np.sort(sample)
        self.knots = np.unique(sample)
        self.made_by = made_by

    def shares(self, v: Vector) -> Floats:
        at = as_floats(v)
        return np.where(np.isnan(at), at, self.sample.searchsorted(at, "right") / len(self.sample))

    def __str__(self) -> str:
        digits, count = current_session().options.digits - 2, len(self.knots)
        shown = [f"{knot:6.{digits}g}" for knot in [*self.knots[:3], *self.knots[3:][-2:]]]
        if count > 5:
            shown.insert(3, " ...")
        return (
            f"Empirical CDF \nCall: {call_text(self.made_by)}\n x[1:{count}] = {', '.join(shown)}\n"
        )


@r_function("ecdf", package="stats")
def _ecdf(x: Value) -> Ecdf:
    sample = without_na(numeric_operand(x, "ecdf").data)
    if not len(sample):
        raise RlikeError("'x' must have 1 or more non-missing values")
    return Ecdf(sample, call("ecdf", written("x", x)))


@r_function("knots", package="stats")
def _knots(fn: Ecdf) -> Floats:
    return fn.knots


@r_method("quantile", on=Ecdf)
def _quantile_of_ecdf(x: Ecdf, dots: Dots) -> Value:
    return call_function("quantile", double(x.sample), dots)


@r_method("summary", on=Ecdf)
def _summary_of_ecdf(object: Ecdf) -> Vector:
    summary = call_function("summary", double(object.knots))
    heading = f"Empirical CDF:\t  {len(object.knots)} unique values with summary\n"
    marks = {"header": character(heading), "class": character("summary.ecdf")}
    return summary.with_attrs(marks)


@printer("summary.ecdf")
def _render_summary(summary: Vector, style: PrintStyle) -> str:
    marks = {"header": None, "class": character(["summaryDefault", "table"])}
    return summary.attrs["header"].data[0] + render(summary.with_attrs(marks), digits=style.digits)
