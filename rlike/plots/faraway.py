"""The small plots of Faraway's "Linear Models with R"."""

from __future__ import annotations

import numpy as np
import scipy

from rlike.diagnostics.deletions import kept_design, linear
from rlike.errors import RlikeError
from rlike.graphics.charts.quantile_plots import scores
from rlike.graphics.marks import Texts
from rlike.graphics.page import Panel
from rlike.graphics.style import Style
from rlike.language import r_function
from rlike.models.linear import LinearFit
from rlike.plots.panels import FIT, REFERENCE, blank, scatter
from rlike.selection.subset_results import LeapsResult
from rlike.values import Data, to_floats, to_r


@r_function("qqnorml", package="faraway", invisible=True)
def _numbered_quantiles(y: Data, **pars: Data) -> Panel:
    values, style = to_floats(y), Style(pars).over(main="Normal Q-Q Plot")
    theory = scores(values, scipy.special.ndtri)
    panel = blank(theory, values, style, "Theoretical Quantiles", "Sample Quantiles")
    return panel.add(Texts(theory, values, [str(row + 1) for row in range(len(values))]))


@r_function("prplot", package="faraway", invisible=True)
def _partial_residuals(g: LinearFit, i: int) -> Panel:
    fit = linear(g, "prplot")
    if not 1 <= i < fit.solution.rank:
        raise RlikeError(f"'i' must be the number of a predictor, 1 to {fit.solution.rank - 1}")
    x, name = kept_design(fit).select(np.array([i])).times(np.ones(1)), fit.kept_names[i]
    slope = fit.estimates[fit.solution.kept[i]]
    panel = scatter(x, slope * x + fit.raw_residuals, Style({}), name, f"beta*{name}+res")
    return panel.rule(0, slope, FIT)


@r_function("Cpplot", package="faraway", invisible=True)
def _mallows_plot(cp: LeapsResult) -> Panel:
    """The subsets whose Cp is not well above the largest size, each shown by its columns."""
    if cp.method != "Cp":
        raise RlikeError(f"Cpplot() needs leaps(method = 'Cp'), not '{cp.method}'")
    shown = cp.values < cp.size.max() + 1
    chosen = to_r(cp.which).array[shown]
    labels = ["".join(map(str, np.flatnonzero(row) + 1)) for row in chosen]
    panel = blank(cp.size[shown], cp.values[shown], Style({}), "p", "Cp").rule(0, 1, REFERENCE)
    return panel.add(Texts(cp.size[shown], cp.values[shown], labels))
