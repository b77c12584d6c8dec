"""More of car's checks: CERES plots, DFBETAS by row, and box plots of a variable's powers."""

from __future__ import annotations

import numpy as np
import scipy

from rlike.diagnostics.deletions import kept_design, linear
from rlike.diagnostics.row_measures import dfbeta, dfbetas
from rlike.errors import RlikeError
from rlike.graphics.charts.boxplots import draw_boxes_by
from rlike.graphics.coordinates import Variable, formula_variables, is_formula, named
from rlike.graphics.page import Page
from rlike.graphics.style import Style
from rlike.language import r_function
from rlike.models.linear import LinearFit
from rlike.models.uncertainty import standard_errors
from rlike.numerics.arrays import Floats, without_na
from rlike.plots.panels import (
    CAR_PARS,
    REFERENCE,
    SMOOTH,
    add_smooth,
    draw_each,
    line_pen,
    loess_line,
    scatter,
    smoothing,
    straight_line,
)
from rlike.plots.terms import chosen_terms
from rlike.values import Data, double, make_factor

_POWERS = double([-1, -0.5, 0, 0.5, 1])
_CERES_SPAN = 0.5


def _columns_of_terms(fit: LinearFit, terms: Data) -> list[int]:
    owners = fit.recipe.assign[fit.solution.kept] - 1
    return np.flatnonzero(np.isin(owners, chosen_terms(fit, terms))).tolist()


@r_function("dfbetasPlots", package="car", invisible=True)
def _dfbetas_plots(
    model: LinearFit, terms: Data = None, *, layout: Data = None, **pars: Data
) -> Page:
    fit = linear(model, "dfbetasPlots")
    units = np.ones(fit.solution.rank)
    return _draw_changes(fit, dfbetas(fit).to_numpy(), units, terms, layout, pars, "dfbetas Plots")


@r_function("dfbetaPlots", package="car", invisible=True)
def _dfbeta_plots(
    model: LinearFit, terms: Data = None, *, layout: Data = None, **pars: Data
) -> Page:
    fit = linear(model, "dfbetaPlots")
    errors = standard_errors(fit)[fit.solution.kept]
    return _draw_changes(fit, dfbeta(fit).to_numpy(), errors, terms, layout, pars, "dfbeta Plots")


def _draw_changes(
    fit: LinearFit,
    changes: Floats,
    errors: Floats,
    terms: Data,
    layout: Data,
    pars: dict[str, Data],
    title: str,
) -> Page:
    """Each row's effect on each coefficient, between lines at one standard error."""
    rows, style = np.arange(1.0, len(changes) + 1), Style(pars, CAR_PARS)

    def draw(column: int) -> None:
        panel = scatter(rows, changes[:, column], style, "Index", fit.kept_names[column])
        panel.across(errors[column] * np.array([-1, 0, 1]), REFERENCE)

    return draw_each(_columns_of_terms(fit, terms), draw, layout, title)[1]


def _ceres_residuals(design: Floats, y: Floats, column: int) -> Floats:
    """Cook's partial residuals, which allow for the other predictors' curves along this one."""
    x = design[:, column]
    others = (each for each in np.delete(design, column, axis=1).T if len(np.unique(each)) > 2)
    curves = (loess_line(x, each, SMOOTH, _CERES_SPAN, 2, 1) for each in others)
    means = [np.interp(x, curve.x, curve.y) for curve in curves if len(curve.x)]
    coefficients = scipy.linalg.lstsq(np.column_stack([design, *means]), y)[0][: design.shape[1]]
    partial = y - design @ coefficients + coefficients[column] * x
    return partial - partial.mean()


@r_function("ceresPlots", package="car", invisible=True)
def _ceres_plots(model: LinearFit, terms: Data = None, layout: Data = None, **pars: Data) -> Page:
    fit, style = linear(model, "ceresPlots"), Style(pars, CAR_PARS)
    if "glm" in fit.r_class or fit.frame.weights is not None or max(fit.frame.terms.order) > 1:
        raise RlikeError("ceresPlots() needs an unweighted linear model without interactions")
    kept = kept_design(fit)
    design = np.column_stack([kept.times(unit) for unit in np.eye(kept.n_columns)])
    numeric = [j for j in _columns_of_terms(fit, terms) if len(np.unique(design[:, j])) > 2]

    def draw(column: int) -> None:
        x, y = design[:, column], _ceres_residuals(design, fit.working_response, column)
        panel = scatter(x, y, style, fit.kept_names[column], "CERES Residual")
        intercept, slope = straight_line(x, y)
        panel.rule(intercept, slope, line_pen(style.over(lty=2)))
        add_smooth(panel, x, y, line_pen(style, SMOOTH, 1), smoothing(True))

    return draw_each(numeric, draw, layout, "CERES Plots")[1]


@r_function("symbox", package="car", invisible=True)
def _symmetry_boxes(x: Data, data: Data = None, *, powers: Data = _POWERS, **pars: Data) -> None:
    style = Style(pars, lacking="start trans")
    variable = formula_variables(x, data, None, style)[1][0] if is_formula(x) else named("x", x)
    values = without_na(variable.numbers)
    if not (len(values) > 1 and values.min() > 0):
        raise RlikeError("symbox() needs values that are all positive")
    raised = scipy.special.boxcox(values, powers.data[:, None])
    scores = (raised - raised.mean(axis=1, keepdims=True)) / raised.std(axis=1, keepdims=True)
    labels = [f"{power:g}" if power else "log" for power in powers.data]
    groups = make_factor(np.arange(len(labels)).repeat(len(values)), labels)
    response = Variable(variable.name, double(scores.ravel()))
    draw_boxes_by(response, [Variable("Powers", groups)], style, None)
