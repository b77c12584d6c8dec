"""Plots that look for curvature which a model has missed, and the tests that go with them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import numpy as np
import scipy

from rlike.diagnostics.deletions import linear
from rlike.display import Matrix, NamedVector, render_coefficients
from rlike.errors import RlikeError, warn
from rlike.graphics.coordinates import Variable
from rlike.graphics.device import current_panel
from rlike.graphics.marks import Lines
from rlike.graphics.results import Plotted
from rlike.graphics.style import Style
from rlike.language import r_function
from rlike.models.distributions import two_sided_p
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.design import Design
from rlike.numerics.least_squares import Triangle
from rlike.plots.cases import Cases
from rlike.plots.identification import Labelling
from rlike.plots.named_outliers import draw_labelled_boxes
from rlike.plots.panels import (
    FIT,
    REFERENCE,
    SMOOTH,
    add_smooth,
    draw_each,
    scatter,
    smoothing,
)
from rlike.plots.terms import (
    chosen_terms,
    fitted_variable,
    is_categorical,
    is_matrix,
    term_variable,
)
from rlike.session import current_session
from rlike.values import Data, double

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Residuals = Literal["pearson", "working", "response", "deviance", "rstudent", "rstandard"]

_TUKEY = "Tukey test"
_COLUMNS = ("Test stat", "Pr(>|Test stat|)")


def curvature_test(fit: LinearFit, variable: Variable | None) -> tuple[float, float]:
    """The statistic and p-value for adding a variable's square; None means the fitted values."""
    is_glm = isinstance(fit, GeneralizedFit)
    if is_glm if variable is None else is_categorical(variable) or is_matrix(variable):
        return NA, NA
    square = (fit.raw_fitted if variable is None else variable.numbers) ** 2
    if fit.residual_df < 2:
        return NA, NA
    if isinstance(fit, GeneralizedFit):
        wider = fit.score_columns(fit.design.beside(square))
        gain = fit.residual_deviance - wider.reached.deviance
        return (
            (NA, NA) if wider.solution.aliased[-1] else (gain, scipy.special.chdtrc(1, abs(gain)))
        )
    t = _added_t(Cases(fit), square)
    df = np.inf if variable is None else fit.residual_df - 1
    return (NA, NA) if np.isnan(t) else (t, float(two_sided_p(np.array(t), df)))


def _added_t(cases: Cases, column: Floats) -> float:
    """The t statistic of one more column, from regressing the residuals on what is new in it.

    With weights this is not the t of the refitted model, because car does not weight the column
    before projecting it. The weights are applied here where car applies them.
    """
    fit, rows = cases.fit, cases.rows
    design, weights = (
        fit.design.take(rows),
        None if fit.frame.weights is None else fit.frame.weights[rows],
    )
    roots, column = 1.0 if weights is None else np.sqrt(weights), column[rows]
    new = column - roots * Triangle.of(design, column / roots, weights).solve(fit.tol).predict(
        design
    )
    if np.linalg.norm(new) <= fit.tol * np.linalg.norm(column):
        return NA
    line = Design.from_matrix(new[:, None], intercept=True)
    found = Triangle.of(line, fit.pearson_residuals[rows], weights).solve()
    return found.coefficients[1] / (
        found.unscaled_errors[1] * np.sqrt(found.rss / (fit.residual_df - 1))
    )


def _residuals(fit: LinearFit, type: Residuals) -> Variable:
    if type in ("rstudent", "rstandard"):
        cases, values = Cases(fit), np.full(fit.frame.n_rows, NA)
        values[cases.rows] = cases.studentized if type == "rstudent" else cases.standardized
    else:
        by_type = {"pearson": fit.pearson_residuals, "deviance": fit.deviance_residuals}
        values = by_type.get(
            type, fit.raw_residuals if type == "working" else fit.response - fit.raw_fitted
        )
    return Variable(f"{type.capitalize()} residuals", double(values))


def _parabola(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    def powers(at: Floats) -> Design:
        return Design.from_matrix((at[:, None] - x.mean()) ** [1, 2], intercept=True)

    grid = np.linspace(x.min(), x.max(), 100)
    return grid, Triangle.of(powers(x), y).solve().predict(powers(grid))


def _draw_residuals(
    fit: LinearFit, x: Variable | None, y: Variable, style: Style, ax: Axes | None
) -> None:
    x, is_glm = x or fitted_variable(fit), isinstance(fit, GeneralizedFit)
    if is_categorical(x):
        draw_labelled_boxes(y, [x], fit.frame.row_names, style.without("col", "lwd"), ax)
        current_panel().across(0, REFERENCE)
        return
    across, up = x.numbers[: fit.frame.n_rows], y.numbers
    panel = scatter(across, up, style, x.name, y.name, ax=ax).across(0, REFERENCE)
    known = np.isfinite(up)
    if style.flag("quadratic", not is_glm):
        at, parabola = _parabola(across[known], up[known])
        panel.add(Lines(at, parabola, FIT))
    smooth = is_glm if style.value("smooth") is None else style.value("smooth")
    add_smooth(panel, across, up, SMOOTH, smoothing(smooth))
    Labelling.of(style.value("id") or False, fit.frame.row_names, "r").label(panel, across, up)


_RESIDUAL_PARS = "grid id smooth quadratic"


@r_function("residualPlot", package="car", invisible=True)
def residual_plot(
    model: LinearFit,
    variable: str = "fitted",
    type: Residuals = "pearson",
    *,
    ax: Axes | None = None,
    **pars: Data,
) -> Plotted:
    """Plot residuals against one term or the fitted values; `value` is the test of curvature."""
    fit, style = (
        linear(model, "residualPlot"),
        Style(pars, _RESIDUAL_PARS, lacking="groups plot"),
    )
    x = None if variable == "fitted" else term_variable(fit, chosen_terms(fit, [variable])[0])
    if x is None and variable != "fitted":
        raise RlikeError(f"'{variable}' is an interaction, which has no residual plot")
    _draw_residuals(fit, x, _residuals(fit, type), style, ax)
    test = np.array(curvature_test(fit, x))
    return Plotted(current_panel().page, NamedVector.of(test, ["Test", "Pvalue"]))


@r_function("residualPlots", package="car", invisible=True)
def residual_plots(
    model: LinearFit,
    terms: Data = None,
    layout: Data = None,
    *,
    fitted: bool = True,
    plot: bool = True,
    tests: bool = True,
    type: Residuals = "pearson",
    **pars: Data,
) -> Plotted:
    """Plot residuals against each term and the fitted values, and print tests of curvature.

    A term's test is for adding its square, and Tukey's for adding that of the fitted values. The
    result's `value` is the table. `pars` may include `id`, `smooth` and `quadratic`.
    """
    fit, style = (
        linear(model, "residualPlots"),
        Style(pars, _RESIDUAL_PARS, lacking="groups as_is"),
    )
    variables = [term_variable(fit, term) for term in chosen_terms(fit, terms)]
    shown = [*filter(None, variables), *[None] * fitted]
    page, y = None, _residuals(fit, type)
    if plot:
        own, title = style.without("main"), style.title("main", None)
        page = draw_each(shown, lambda x: _draw_residuals(fit, x, y, own, None), layout, title)[1]
    tested = [x for x in shown if x or not isinstance(fit, GeneralizedFit)] if tests else []
    table = np.reshape([curvature_test(fit, x) for x in tested], (-1, 2))
    if np.isnan(table).all():
        if tests:
            warn("No possible lack-of-fit tests")
        return Plotted(page, None)
    names = [x.name if x else _TUKEY for x in tested]
    text = render_coefficients(table, names, _COLUMNS, has_pvalue=True, na_print="")
    current_session().write(text)
    return Plotted(page, Matrix.of(table, names, _COLUMNS))
