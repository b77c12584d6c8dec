"""Spline bases for formulas: `bs` and `ns`."""

from __future__ import annotations

import numpy as np
import scipy

from rlike.base.vectors.quantiles import quantiles_of
from rlike.errors import RlikeError, warn
from rlike.language import r_function, r_method
from rlike.numerics.arrays import NA, Floats
from rlike.values import Vector, character, check_length, double, integer, logical, make_matrix


@r_function("bs", package="splines")
def bs(
    x: Vector,
    df: int | None = None,
    knots: Floats | None = None,
    degree: int = 3,
    intercept: bool = False,
    boundary_knots: Floats | None = None,
    warn_outside: bool = True,
) -> Vector:
    """The B-spline basis for piecewise polynomials, with `df` columns or with these `knots`."""
    if degree < 1:
        raise RlikeError("'degree' must be integer >= 1")
    points, ends = _points_and_ends(x, boundary_knots)
    if knots is None:
        knots = _quantile_knots(points, ends, df, degree + intercept)
    if warn_outside and ((points < ends[0]) | (points > ends[1])).any():
        warn("some 'x' values beyond boundary knots may cause ill-conditioned bases")
    spline = _b_splines(knots, ends, degree, intercept)
    return _basis("bs", spline(points), x, degree, knots, ends, intercept)


@r_function("ns", package="splines")
def ns(
    x: Vector,
    df: int | None = None,
    knots: Floats | None = None,
    intercept: bool = False,
    boundary_knots: Floats | None = None,
) -> Vector:
    """The basis for natural cubic splines, which are straight beyond the boundary knots."""
    points, ends = _points_and_ends(x, boundary_knots)
    if knots is None:
        knots = _quantile_knots(points, ends, df, 1 + intercept)
    spline = _b_splines(knots, ends, 3, intercept)
    # Keep the combinations of B-splines whose second derivative is zero at both ends.
    spline.c = spline.c @ np.linalg.qr(spline(ends, 2).T, mode="complete").Q[:, 2:]
    nearest = np.clip(points, *ends)
    values = spline(nearest)
    beyond = (points < ends[0]) | (points > ends[1])
    values[beyond] += spline(nearest[beyond], 1) * (points - nearest)[beyond, None]
    return _basis("ns", values, x, 3, knots, ends, intercept)


@r_function("splineDesign", package="splines")
def _spline_design(
    knots: Floats, x: Floats, ord: int = 4, derivs: int = 0, outer_ok: bool = False
) -> Vector:
    knots, count = np.sort(knots), len(knots) - ord
    if ord < 1 or count < ord or not np.isfinite(knots).all():
        raise RlikeError("splineDesign() needs at least twice as many finite knots as 'ord'")
    if not outer_ok and not ((x >= knots[ord - 1]) & (x <= knots[count])).all():
        limits = f"{knots[ord - 1]:g} to {knots[count]:g}"
        raise RlikeError(f"the 'x' data must be in the range {limits} unless 'outer.ok = TRUE'")
    margin = (ord - 1) * outer_ok
    padded = np.pad(knots, margin, "linear_ramp", end_values=(knots[0] - 1, knots[-1] + 1))
    columns = np.eye(count + 2 * margin)[:, margin : margin + count]
    values = scipy.interpolate.BSpline(padded, columns, ord - 1)(x, derivs)
    return make_matrix(np.where(((x < knots[0]) | (x > knots[-1]))[:, None], 0.0, values))


@r_method("predict", on=("bs", "ns"))
def _predict(object: Vector, newx: Vector | None = None) -> Vector:
    if newx is None:
        return object
    knots, ends = object.attrs["knots"].data, object.attrs["Boundary.knots"].data
    intercept = bool(object.attrs["intercept"].data[0])
    if "ns" in object.classes:
        return ns(newx, None, knots, intercept, ends)
    return bs(newx, None, knots, int(object.attrs["degree"].data[0]), intercept, ends)


def _points_and_ends(x: Vector, boundary_knots: Floats | None) -> tuple[Floats, Floats]:
    if not x.is_numeric:
        raise RlikeError(f"a spline needs numbers, not a {'factor' if x.is_factor else x.kind}")
    points = x.data
    if boundary_knots is None:
        present = points[~np.isnan(points)]
        boundary_knots = np.array([present.min(initial=np.inf), present.max(initial=-np.inf)])
        if len(present) == 1:
            boundary_knots *= [7 / 8, 9 / 8]
    ends = np.sort(boundary_knots)
    if len(ends) != 2 or not np.isfinite(ends).all() or ends[0] == ends[1]:
        raise RlikeError(
            "a spline needs two different, finite boundary knots (by default the range of 'x')"
        )
    return points, ends


def _quantile_knots(points: Floats, ends: Floats, df: int | None, fewest: int) -> Floats:
    """Knots at equally spaced quantiles: one for each column beyond the `fewest` possible."""
    if df is not None and df < fewest:
        warn(f"'df' was too small; have used {fewest}")
    if df is None or df <= fewest:
        return np.empty(0)
    check_length(df * max(df, len(points)))
    inside = points[(points >= ends[0]) & (points <= ends[1])]
    if not len(inside):
        raise RlikeError("no 'x' value lies between the boundary knots")
    knots = quantiles_of(inside, np.linspace(0, 1, df - fewest + 2)[1:-1])
    for side, end in zip(("left", "right"), ends, strict=True):
        on_end = knots == end
        if on_end.all():
            raise RlikeError(
                f"all interior knots match {side} boundary knot; lower 'df' or give 'knots'"
            )
        if on_end.any():
            warn("shoving 'interior' knots matching boundary knots to inside")
            knots[on_end] += min(knots[~on_end] - end, key=abs) / 8
    return knots


def _b_splines(
    knots: Floats, ends: Floats, degree: int, intercept: bool
) -> scipy.interpolate.BSpline:
    if not np.isfinite(knots).all():
        raise RlikeError("non-finite knots")
    sequence = np.sort(np.concatenate([np.repeat(ends, degree + 1), knots]))
    check_length(len(sequence) ** 2)
    columns = np.eye(len(sequence) - degree - 1)[:, 0 if intercept else 1 :]
    return scipy.interpolate.BSpline(sequence, columns, degree)


def _basis(
    kind: str, values: Floats, x: Vector, degree: int, knots: Floats, ends: Floats, intercept: bool
) -> Vector:
    values[x.is_na()] = NA
    matrix = make_matrix(values, x.attrs.get("names"), map(str, range(1, values.shape[1] + 1)))
    return matrix.with_attrs(
        {
            "degree": integer(degree),
            "knots": double(knots),
            "Boundary.knots": double(ends),
            "intercept": logical(intercept),
            "class": character([kind, "basis", "matrix"]),
        }
    )
