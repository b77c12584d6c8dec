"""One predictor's effect with the others allowed for: `avPlots`, `crPlots` and their kin."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rlike.diagnostics.deletions import linear
from rlike.display import Matrix, Table
from rlike.errors import RlikeError
from rlike.graphics.charts.boxplots import draw_boxes_by
from rlike.graphics.coordinates import Variable
from rlike.graphics.device import current_panel
from rlike.graphics.page import Page
from rlike.graphics.results import Plotted
from rlike.graphics.style import Style
from rlike.language import Promise, r_function
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.linear import LinearFit
from rlike.models.term_effects import term_effects
from rlike.numerics.arrays import Floats
from rlike.plots.ellipses import add_data_ellipses
from rlike.plots.identification import Labelling
from rlike.plots.panels import (
    CAR_PARS,
    SMOOTH,
    add_smooth,
    draw_each,
    line_pen,
    scatter,
    smoothing,
    straight_line,
)
from rlike.plots.terms import chosen_terms, is_categorical, is_matrix, position_of, term_variable
from rlike.syntax import deparse
from rlike.values import Data, double, is_string

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def added_variable(fit: LinearFit, column: int) -> tuple[Floats, Floats]:
    """What is left of one column of the design, and of the response, after the other columns."""
    kept = fit.solution.kept.tolist()
    if column not in kept:
        raise RlikeError(
            f"'{fit.recipe.names[column]}' is aliased, so it has no added-variable plot"
        )
    covariances = fit.solution.unscaled_covariance[kept.index(column)]
    combination = np.zeros(fit.design.n_columns)
    combination[kept] = covariances / covariances[kept.index(column)]
    x = fit.design.times(combination)
    if not isinstance(fit, GeneralizedFit):
        return x, fit.raw_residuals + fit.estimates[column] * x
    # Wang's (1985) plot has the Pearson residuals of the fit without the column.
    others = fit.design.select([other for other in kept if other != column])
    return x, fit.refit(fit.frame, others, fit.recipe).pearson_residuals


def _draw_added(fit: LinearFit, column: int, id: Data, style: Style, ax: Axes | None) -> Matrix:
    name, (x, y) = fit.recipe.names[column], added_variable(fit, column)
    weights = 1.0 if fit.working_weights is None else fit.working_weights
    if style.flag("pt_wts", False):
        style = style.over(cex=np.sqrt(weights / np.mean(weights)))
    if style.flag("marginal_scale", False):
        marginals = fit.design.select([column]).dense()[:, 0], fit.working_response
        xlim, ylim = (np.array([each.min(), each.max()]) - each.mean() for each in marginals)
        style = style.over(xlim=xlim, ylim=ylim)
    panel = scatter(x, y, style, f"{name} | others", f"{fit.response_label} | others", ax=ax)
    add_data_ellipses(panel, x, y, line_pen(style), style.value("ellipse"), robust=False)
    slope = float((weights * x) @ y / ((weights * x) @ x))
    panel.rule(0, slope, line_pen(style))
    Labelling.of(id, fit.frame.row_names, np.abs(fit.pearson_residuals), "x").label(panel, x, y)
    return Matrix.of(np.column_stack([x, y]), fit.frame.row_names, [name, fit.response_label])


_ADDED_PARS = f"{CAR_PARS} pt_wts ellipse marginal_scale"


def _variable_name(variable: Promise | str) -> str:
    """A script may give the name in quotes, or the variable itself."""
    if isinstance(variable, str):
        return variable
    value = variable.force()
    is_name = is_string(value)
    return value.data[0] if is_name else deparse(variable.node)


@r_function("avPlot", package="car", invisible=True)
def av_plot(
    model: LinearFit,
    variable: Promise | str,
    id: Data = True,
    *,
    ax: Axes | None = None,
    **pars: Data,
) -> Plotted:
    """Draw the added-variable plot of one coefficient, whose slope is that coefficient."""
    fit, style = linear(model, "avPlot"), Style(pars, _ADDED_PARS, "type")
    variable = _variable_name(variable)
    column = position_of(variable, fit.recipe.names, "coefficient")
    points = _draw_added(fit, column, id, style.over(main=f"Added-Variable Plot: {variable}"), ax)
    return Plotted(current_panel().page, points)


@r_function("avPlots", "avp", package="car", invisible=True)
def av_plots(
    model: LinearFit,
    terms: Data = None,
    intercept: bool = False,
    layout: Data = None,
    *,
    id: Data = True,
    **pars: Data,
) -> Plotted:
    """Draw an added-variable plot for each coefficient of `terms`, such as "~ . - x".

    Each labels the two largest residuals and the two points of most partial leverage. The
    result's `value` has the points by coefficient.
    """
    fit, style = linear(model, "avPlots"), Style(pars, _ADDED_PARS, "type")
    wanted = [0] * intercept + [term + 1 for term in chosen_terms(fit, terms)]
    columns = [j for term in wanted for j in fit.solution.kept if fit.recipe.assign[j] == term]
    points, page = draw_each(
        columns,
        lambda column: _draw_added(fit, column, id, style.without("main"), None),
        layout,
        style.title("main", "Added-Variable Plots"),
    )
    return Plotted(
        page, {fit.recipe.names[j]: each for j, each in zip(columns, points, strict=True)}
    )


def _draw_component(
    fit: LinearFit, term: int, id: Data, line: bool, smooth: Data, style: Style, ax: Axes | None
) -> Table | None:
    variable = term_variable(fit, term)
    if variable is None or max(fit.frame.terms.order) > 1:
        raise RlikeError("C+R plots not available for models with interactions.")
    effect = term_effects(fit, fit.design, variable.name).values[:, 0]
    y, ylab = effect + fit.raw_residuals, f"Component+Residual({fit.response_label})"
    if is_categorical(variable):
        draw_boxes_by(Variable(ylab, double(y)), [variable], style.without("col", "lwd"), ax)
        return None
    x = effect if is_matrix(variable) else variable.numbers
    panel = scatter(x, y, style, variable.name, ylab, ax=ax)
    if line:
        intercept, slope = straight_line(x, y)
        panel.rule(intercept, slope, line_pen(style.over(lty=2)))
    add_smooth(panel, x, y, line_pen(style, SMOOTH, 1), smoothing(smooth))
    Labelling.of(id, fit.frame.row_names, np.abs(fit.pearson_residuals), "x").label(panel, x, y)
    return Table.of({variable.name: x, fit.response_label: y}, fit.frame.row_names)


@r_function("crPlot", package="car", invisible=True)
def cr_plot(
    model: LinearFit,
    variable: Promise | str,
    id: Data = False,
    *,
    line: bool = True,
    smooth: Data = True,
    ax: Axes | None = None,
    **pars: Data,
) -> Plotted:
    """Plot one term's partial residuals, with their line (dashed) and a loess smooth."""
    fit, style = linear(model, "crPlot"), Style(pars, CAR_PARS, lacking="order")
    term = chosen_terms(fit, [_variable_name(variable)])[0]
    points = _draw_component(fit, term, id, line, smooth, style, ax)
    return Plotted(current_panel().page, points)


@r_function("crPlots", "crp", package="car", invisible=True)
def cr_plots(
    model: LinearFit,
    terms: Data = None,
    layout: Data = None,
    *,
    id: Data = False,
    line: bool = True,
    smooth: Data = True,
    **pars: Data,
) -> Plotted:
    """Draw a component-plus-residual plot for each term. A smooth that bends suggests a curve.

    The result's `value` has the points of each numeric term.
    """
    fit, style = linear(model, "crPlots"), Style(pars, CAR_PARS, lacking="order")
    chosen = chosen_terms(fit, terms)
    points, page = draw_each(
        chosen,
        lambda term: _draw_component(fit, term, id, line, smooth, style.without("main"), None),
        layout,
        style.title("main", "Component + Residual Plots"),
    )
    pairs = zip(chosen, points, strict=True)
    return Plotted(page, {fit.frame.terms.labels[t]: each for t, each in pairs if each is not None})


def _draw_leverage(fit: LinearFit, term: int, id: Data, style: Style) -> None:
    own = fit.recipe.assign[fit.solution.kept] == term + 1
    columns, covariance = fit.solution.kept[own], fit.solution.unscaled_covariance
    combination = np.zeros(fit.design.n_columns)
    restricted = np.linalg.solve(covariance[np.ix_(own, own)], fit.estimates[columns])
    combination[fit.solution.kept] = covariance[:, own] @ restricted
    x, label = fit.design.times(combination), fit.frame.terms.labels[term]
    y = x + fit.raw_residuals
    panel = scatter(x, y, style, f"{label} | others", f"{fit.response_label} | others")
    panel.rule(0, 1, line_pen(style))
    Labelling.of(id, fit.frame.row_names, np.abs(fit.pearson_residuals), "x").label(panel, x, y)


@r_function("leveragePlots", package="car", invisible=True)
def leverage_plots(
    model: LinearFit, terms: Data = None, layout: Data = None, *, id: Data = True, **pars: Data
) -> Page:
    """Draw Sall's leverage plots: added-variable plots with one panel for a whole term."""
    fit, style = linear(model, "leveragePlots"), Style(pars, CAR_PARS)
    if isinstance(fit, GeneralizedFit):
        raise RlikeError("leverage plot requires an lm object")
    own, title = style.without("main"), style.title("main", "Leverage Plots")
    chosen = chosen_terms(fit, terms)
    return draw_each(chosen, lambda term: _draw_leverage(fit, term, id, own), layout, title)[1]
