"""Least squares on a ready matrix, with no formula: `lm.fit`, and `lsfit` with its two readers."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.base.matrices.construction import as_matrix
from rlike.base.matrices.qr import qr_q, qr_r
from rlike.display import render
from rlike.errors import RlikeError, UnsupportedError, warn
from rlike.language import component, r_function
from rlike.models.decomposition import Decomposition
from rlike.models.distributions import f_tail, two_sided_p
from rlike.models.linear import WEIGHTED_ORDER
from rlike.numerics.arrays import NA, Bools, Floats
from rlike.numerics.decimals import format_numbers, round_decimals
from rlike.numerics.design import Design
from rlike.numerics.least_squares import DEFAULT_TOL, Solution, Triangle
from rlike.numerics.reduction import invert_triangle
from rlike.session import current_session
from rlike.values import (
    Value,
    Vector,
    double,
    integer,
    labels_along,
    logical,
    make_matrix,
    named_list,
    r_list,
)

_HEADING = "Residual Standard Error={0}\nR-Square={1}\nF-statistic (df={3}, {4})={2}\np-value={5}"


def _solve(x: Floats, y: Floats, weights: Floats | None, tol: float) -> tuple[Solution, Floats]:
    """The solution and the residuals."""
    if weights is not None and not (weights >= 0).all():
        raise RlikeError("missing or negative weights not allowed")
    design = Design.from_matrix(x)
    triangle = Triangle.of(design, y, weights)
    if not triangle.is_finite:
        raise RlikeError("NA/NaN/Inf in 'x' or 'y'")
    solution = triangle.solve(tol)
    return solution, y - solution.predict(design)


def _checked(x: Vector, **columns: Vector | Floats | None) -> Vector:
    """`x` as a matrix, if it is numeric and each of the others has a value for each of its rows."""
    matrix = as_matrix(x)
    if not matrix.is_numeric or not len(matrix):
        raise RlikeError("'x' must be a numeric matrix that is not empty")
    for name, column in columns.items():
        if isinstance(column, Vector) and not column.is_numeric:
            raise RlikeError(f"'{name}' must be numeric")
        if isinstance(column, Vector) and len(column) > column.n_rows:
            raise UnsupportedError("a matrix of responses is supported by lm() alone")
        if column is not None and len(column) != matrix.n_rows:
            raise RlikeError(f"'x' has {matrix.n_rows} rows, but '{name}' has {len(column)} values")
    return matrix


def _column_names(matrix: Vector, prefix: str) -> list[str]:
    labels = labels_along(matrix, 1)
    return (
        labels.data.tolist()
        if labels
        else [f"{prefix}{j + 1}" for j in range(matrix.array.shape[1])]
    )


@r_function("lm.fit", package="stats")
def _lm_fit(
    x: Vector, y: Vector, offset: Floats | None = None, *, tol: float = DEFAULT_TOL
) -> Vector:
    return _lm_wfit(x, y, None, offset, tol=tol)


@r_function("lm.wfit", package="stats")
def _lm_wfit(
    x: Vector,
    y: Vector,
    w: Floats | None,
    offset: Floats | None = None,
    *,
    tol: float = DEFAULT_TOL,
) -> Vector:
    matrix = _checked(x, y=y, w=w, offset=offset)
    names, target = _column_names(matrix, "x"), y.data if offset is None else y.data - offset
    solution, residuals = _solve(matrix.array, target, w, tol)
    decomposition = Decomposition(matrix, w, tol)
    parts = {
        "coefficients": double(solution.coefficients, names),
        "residuals": double(residuals, y.attrs.get("names")),
        "effects": decomposition.effects(target, [names[j] for j in solution.kept]),
        "rank": integer(solution.rank),
        "fitted.values": double(y.data - residuals, y.attrs.get("names")),
        "assign": matrix.attrs.get("assign"),
        "qr": decomposition.qr,
        "df.residual": integer((len(y) if w is None else np.count_nonzero(w)) - solution.rank),
    }
    if w is not None:
        parts = {**dict.fromkeys(WEIGHTED_ORDER), **parts, "weights": double(w)}
    return named_list(parts)


@r_function("lsfit", package="stats")
def _lsfit(
    x: Vector,
    y: Vector,
    wt: Floats | None = None,
    intercept: bool = True,
    tolerance: float = DEFAULT_TOL,
) -> Vector:
    matrix = _checked(x, y=y, wt=wt)
    array, names = matrix.array, _column_names(matrix, "X")
    names = ["X"] if names == ["X1"] and not labels_along(matrix, 1) else names
    if intercept:
        array, names = np.column_stack([np.ones(len(y)), array]), ["Intercept", *names]
    complete = ~np.isnan(array.sum(axis=1) + y.data + (0 if wt is None else wt))
    if not complete.all():
        warn(f"{np.count_nonzero(~complete)} missing values deleted")
    array, response, weights = (
        array[complete],
        y.data[complete],
        None if wt is None else wt[complete],
    )
    residuals = np.full(len(y), NA)
    solution, residuals[complete] = _solve(array, response, weights, tolerance)
    if solution.rank < len(names):
        raise UnsupportedError("lsfit() does not support collinear columns; use lm()")
    decomposition = Decomposition(make_matrix(array, None, names), weights, tolerance)
    qr = {name: decomposition.qr.get(name) for name in ("qr", "qraux", "rank", "pivot", "tol")}
    return named_list(
        {
            "coefficients": double(solution.coefficients, names),
            "residuals": double(residuals),
            **({} if wt is None else {"wt": double(np.where(complete, wt, NA))}),
            "intercept": logical(intercept),
            "qr": named_list({"qt": double(decomposition.rotated(response)), **qr}, ["qr"]),
        }
    )


class _Fitted(NamedTuple):
    """What `ls.diag` and `ls.print` read from the result of `lsfit` or `lm`."""

    coefficients: Vector
    residuals: Floats
    used: Bools
    qr: Vector
    unscaled: Floats

    @classmethod
    def of(cls, fit: Value) -> _Fitted:
        qr, residuals = component(fit, "qr"), component(fit, "residuals")
        if qr is None or residuals is None:
            raise RlikeError("'ls.out' must be the result of lsfit() or lm()")
        coefficients, given = component(fit, "coefficients"), component(fit, "wt")
        if coefficients.is_na().any() or component(fit, "weights") is not None:
            raise UnsupportedError(
                "use the diagnostics of lm() for a weighted or singular lm() fit"
            )
        weights = np.ones(len(residuals)) if given is None else given.data
        used = ~residuals.is_na() & (weights != 0)
        root = invert_triangle(qr_r(qr).array)
        return cls(coefficients, (residuals.data * np.sqrt(weights))[used], used, qr, root @ root.T)

    @property
    def df(self) -> int:
        return len(self.residuals) - len(self.coefficients)

    @property
    def scale(self) -> float:
        return float(np.sqrt(self.residuals @ self.residuals / self.df))

    @property
    def errors(self) -> Floats:
        return np.sqrt(self.unscaled.diagonal()) * self.scale


@r_function("ls.diag", package="stats")
def _ls_diag(ls_out: Value) -> Vector:
    fit = _Fitted.of(ls_out)
    names, count = fit.coefficients.names, len(fit.coefficients)
    hat = np.square(qr_q(fit.qr).array).sum(axis=1)
    standardized = fit.residuals / (fit.scale * np.sqrt(1 - hat))
    studentized = standardized * np.sqrt((fit.df - 1) / (fit.df - standardized**2))
    by_row = np.full((5, len(fit.used)), NA)
    odds = hat / (1 - hat)
    by_row[:, fit.used] = (
        hat,
        standardized,
        studentized,
        standardized**2 * odds / count,
        studentized * np.sqrt(odds),
    )
    covariance = fit.unscaled * fit.scale**2
    return named_list(
        {
            "std.dev": double(fit.scale),
            **dict(
                zip(
                    ("hat", "std.res", "stud.res", "cooks", "dfits"),
                    map(double, by_row),
                    strict=True,
                )
            ),
            "correlation": make_matrix(covariance / np.outer(fit.errors, fit.errors), names, names),
            "std.err": make_matrix(fit.errors[:, None], names),
            "cov.scaled": make_matrix(covariance, names, names),
            "cov.unscaled": make_matrix(fit.unscaled, names, names),
        }
    )


@r_function("ls.print", package="stats", invisible=True)
def _ls_print(ls_out: Vector, digits: int = 4, print_it: bool = True) -> Vector:
    fit, first = _Fitted.of(ls_out), int(ls_out.get("intercept").data[0])
    count, names = len(fit.coefficients), fit.coefficients.names
    explained = np.square(fit.qr.get("qt").data[first:count]).sum()
    statistic = explained / (count - first) / fit.scale**2
    r_squared = explained / (explained + fit.df * fit.scale**2)
    figures = (
        fit.scale,
        r_squared,
        statistic,
        count - first,
        fit.df,
        f_tail(statistic, count - first, fit.df),
    )
    texts = [format_numbers([figure])[0] for figure in round_decimals(np.array(figures), digits)]
    ratios = fit.coefficients.data / fit.errors
    table = np.array([fit.coefficients.data, fit.errors, ratios, two_sided_p(ratios, fit.df)]).T
    columns = ["Estimate", "Std.Err", "t-value", "Pr(>|t|)"]
    if print_it:
        rounded = render(make_matrix(round_decimals(table, digits), names, columns))
        current_session().write(f"{_HEADING.format(*texts)}\n\n{rounded}\n\n")
    labels = ["Mean Sum Sq", "R Squared", "F-value", "Df 1", "Df 2", "Pr(>F)"]
    overall = make_matrix(np.array([texts], object), None, labels)
    return named_list(
        {"summary": overall, "coef.table": r_list([make_matrix(table, names, columns)])}
    )
