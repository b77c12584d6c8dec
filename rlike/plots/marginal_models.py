"""Marginal model plots: does the model reproduce the trend of the data along each variable?"""

from __future__ import annotations

from typing import TYPE_CHECKING

from rlike.diagnostics.deletions import linear
from rlike.errors import RlikeError, warn
from rlike.graphics.coordinates import Variable, named
from rlike.graphics.marks import DASHED, VERMILION, Key, Legend, Pen
from rlike.graphics.page import Page, Panel
from rlike.graphics.style import Style
from rlike.language import r_function
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.linear import LinearFit
from rlike.models.term_effects import term_effects
from rlike.plots.identification import Labelling
from rlike.plots.panels import (
    FIT,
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
    on_fitted_rows,
    term_variable,
)
from rlike.values import Data, double

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _draw_marginal(fit: LinearFit, x: Variable, style: Style, ax: Axes | None) -> Panel:
    across, is_glm = x.numbers, isinstance(fit, GeneralizedFit)
    if len(across) != fit.frame.n_rows:
        raise RlikeError(
            f"'{x.name}' must have a value for each of the {fit.frame.n_rows} fitted rows"
        )
    panel = scatter(across, fit.response, style, x.name, fit.response_label, ax=ax)
    settings = smoothing(True if style.value("smooth") is None else style.value("smooth"), is_glm)
    of_model = Pen(VERMILION, DASHED, FIT.width)
    add_smooth(panel, across, fit.response, FIT, settings)
    add_smooth(panel, across, fit.raw_fitted, of_model, settings)
    Labelling.of(style.value("id") or False, fit.frame.row_names, "y").label(
        panel, across, fit.response
    )
    keys = [Key("Data", FIT), Key("Model", of_model)]
    return panel.add(Legend(keys, framed=False)) if style.flag("key", True) else panel


_MARGINAL_PARS = "grid id smooth key"


@r_function("mmp", "marginalModelPlot", package="car", invisible=True)
def marginal_model_plot(
    model: LinearFit, variable: Data = None, *, ax: Axes | None = None, **pars: Data
) -> Panel:
    """Smooth the response and the fitted values against a variable; in a good model they agree."""
    fit, style = linear(model, "mmp"), Style(pars, _MARGINAL_PARS, lacking="groups sd=FALSE")
    if isinstance(variable, str):
        return _draw_marginal(fit, on_fitted_rows(fit, variable), style, ax)
    return _draw_marginal(
        fit, fitted_variable(fit) if variable is None else named("variable", variable), style, ax
    )


@r_function("mmps", "marginalModelPlots", package="car", invisible=True)
def marginal_model_plots(
    model: LinearFit, terms: Data = None, fitted: bool = True, layout: Data = None, **pars: Data
) -> Page:
    """Draw a marginal model plot for each numeric term and for the fitted values."""
    fit, style = linear(model, "mmps"), Style(pars, _MARGINAL_PARS, lacking="groups sd=FALSE")
    variables = [term_variable(fit, term) for term in chosen_terms(fit, terms)]
    numeric = [x for x in variables if x and not is_categorical(x)]
    if len(numeric) < len(variables):
        warn("Interactions and/or factors skipped")
    shown = [
        Variable(x.name, double(term_effects(fit, fit.design, x.name).values[:, 0]))
        if is_matrix(x)
        else x
        for x in numeric
    ] + [fitted_variable(fit)] * fitted
    own, title = style.without("main"), style.title("main", "Marginal Model Plots")
    return draw_each(shown, lambda x: _draw_marginal(fit, x, own, None), layout, title)[1]
