"""The delta method: the standard error of a function of the coefficients."""

from __future__ import annotations

import math

import numpy as np
import pandas as pd

from rlike.diagnostics.estimates import Estimates
from rlike.display import PrintStyle, Table, printer, render_coefficients
from rlike.errors import RlikeError
from rlike.language import Environment, calling_environment, evaluate, r_function
from rlike.models.distributions import half_width, limit_labels, two_sided_p
from rlike.numerics.arrays import Floats
from rlike.syntax import Node, all_names, deparse, parse_expression
from rlike.values import (
    Data,
    Vector,
    as_floats,
    character,
    double,
    named_list,
    to_r,
    to_vector,
)

# Steps, as shares of a coefficient's size, and their weights in a sixth-order difference.
_STEPS = 1e-3 * np.array([-3, -2, -1, 1, 2, 3])
_WEIGHTS = np.array([-1, 9, -45, 45, -9, 1]) / 60e-3


@r_function("deltaMethod", package="car", generic=True)
def delta_method(
    object: Data,
    g: str,
    vcov: Data = None,
    parameter_names: list[str] | None = None,
    *,
    func: str | None = None,
    constants: Data = None,
    level: float = 0.95,
    rhs: float | None = None,
) -> Table:
    """Estimate `g`, R code in the coefficients' names such as "wt / hp", with its standard error.

    object: a model, or named estimates whose covariances are `vcov`.
    parameter_names: other names for the coefficients. The intercept is also `Intercept`.
    func: the row's label. constants: more named numbers. rhs: a value to test.
    """
    estimates = _estimates(object, vcov)
    given = estimates.all_names if parameter_names is None else parameter_names
    if len(given) != len(estimates.all_names):
        raise RlikeError(f"'parameterNames' must name {len(estimates.all_names)} coefficients")
    renamed = dict(zip(estimates.all_names, given, strict=True))
    names = [renamed[name].replace("(Intercept)", "Intercept") for name in estimates.names]
    text = g.replace("`(Intercept)`", "Intercept").replace("(Intercept)", "Intercept")
    code = parse_expression(text)
    value, gradient = _linearized(code, names, estimates, constants)
    error = math.sqrt(gradient @ estimates.covariance @ gradient)
    reach = half_width(level, math.inf) * error
    columns: dict[str, Data] = {"Estimate": value, "SE": error}
    columns |= zip(limit_labels(level), (value - reach, value + reach), strict=True)
    if rhs is not None:
        z = np.array([value - rhs]) / error
        columns |= {"Hypothesis": rhs, "z value": z, "Pr(>|z|)": two_sided_p(z, math.inf)}
    return Table.of(
        columns, [func or deparse(code)], {"class": character(["deltaMethod", "data.frame"])}
    )


def _estimates(model: Data, vcov: Data) -> Estimates:
    given = to_r(model)
    if not (isinstance(given, Vector) and given.is_numeric):
        return Estimates.of(model, vcov)
    if vcov is None:
        raise RlikeError("bare estimates need their covariance matrix in 'vcov.'")
    names = model.index if isinstance(model, pd.Series) else given.names
    return Estimates.of(named_list({"coefficients": double(given.data, names)}), vcov)


def _linearized(
    code: Node, names: list[str], estimates: Estimates, constants: Data
) -> tuple[float, Floats]:
    """The value of the code at the estimates, and its slope in each."""
    fixed, home = to_vector(constants), calling_environment()
    known = {
        name: fixed.item(at) for at, name in enumerate(() if fixed.names is None else fixed.names)
    }
    known |= zip(names, map(double, estimates.values), strict=True)

    def value(**moved: Vector) -> float:
        result = as_floats(evaluate(code, Environment(home, known | moved)))
        if len(result) != 1:
            raise RlikeError("'g.' must give one number")
        return float(result[0])

    used, gradient = set(all_names(code)), np.zeros(len(names))
    for at, name in enumerate(names):
        if name in used:
            centre, error = estimates.values[at], estimates.errors[at]
            size = min(abs(centre), 10 * error) or error or 1
            values = [value(**{name: double(centre + size * step)}) for step in _STEPS]
            gradient[at] = _WEIGHTS @ values / size
    return value(), gradient


@printer("deltaMethod")
def _render(table: Vector, style: PrintStyle) -> str:
    numbers = np.column_stack([column.data for column in table.data])
    rows = table.row_names.data.tolist()
    return render_coefficients(
        numbers, rows, table.attrs["names"].data.tolist(), style.digits, style.signif_stars
    )
