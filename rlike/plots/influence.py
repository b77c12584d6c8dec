"""Figures that show which cases move a fit."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from rlike.diagnostics.deletions import linear
from rlike.errors import warn
from rlike.graphics.axes import add_series
from rlike.graphics.labels import as_labels
from rlike.graphics.marks import BLUE, GREY, Font, MarginText
from rlike.graphics.page import Page, Scale
from rlike.graphics.results import DrawnTable, Plotted, invisibly, with_page
from rlike.graphics.style import Style
from rlike.language import one_of, r_function
from rlike.models.distributions import two_sided_p
from rlike.models.linear import LinearFit
from rlike.plots.cases import Cases
from rlike.plots.identification import Labelling
from rlike.plots.panels import POINT_COLOUR, REFERENCE, blank, draw_each
from rlike.values import Data, Vector

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Measure = Literal["cook", "studentized", "bonf", "hat"]


@r_function("influencePlot", package="car")
def influence_plot(
    model: LinearFit, scale: float = 10, *, id: Data = True, ax: Axes | None = None, **pars: Data
) -> DrawnTable | Plotted:
    """Plot studentized residuals against hat values, in circles whose area is Cook's distance.

    Returns the three measures of the two most extreme cases by each.
    """
    cases, style = Cases(linear(model, "influencePlot")), Style(pars, "fill fill_col")
    if model.frame.omitted is not None and model.frame.omitted.exclude:
        warn("under na.exclude car names the wrong cases here, so this table differs from R's")
    hat, residuals, cooks = cases.hat, cases.studentized, cases.cooks
    # The margins leave room for the largest circle.
    across, up = (Scale.covering(values)[:2] for values in (hat, residuals))
    panel = blank(across, up, style.over(grid=False), "Hat-Values", "Studentized Residuals", ax=ax)
    panel.upright(np.array([2, 3]) * hat.mean(), REFERENCE).across([-2, 0, 2], REFERENCE)
    most = np.nanmax(cooks)
    tint = style.colour("fill_col", BLUE)[:7] + "40" if style.flag("fill", True) else "none"
    sizes = np.maximum(0.7 * scale * np.sqrt(cooks / most), 0.25)
    panel.add(replace(style.points(hat, residuals, BLUE, 21), size=sizes, fill=tint))
    note = f"Area is Cook's distance, at most {most:.3g}"
    panel.add(MarginText(note, along=1, font=Font(GREY, 0.85)))
    noteworthy = np.abs(residuals), hat, cooks
    labelling = Labelling.of(id, cases.names, *noteworthy)
    if _asks_for_noteworthy(labelling):
        labelling = replace(labelling, methods=noteworthy)
    rows = labelling.label(panel, hat, residuals)
    if not len(rows):
        return invisibly(Plotted(panel.page, None))
    rows = np.sort(rows) if labelling.methods[0] is noteworthy[0] else rows
    columns = {"StudRes": residuals[rows], "Hat": hat[rows], "CookD": cooks[rows]}
    return with_page(DrawnTable.of(columns, labelling.names.take(rows)), panel.page)


def _asks_for_noteworthy(labelling: Labelling) -> bool:
    words = [m.data[0] for m in labelling.methods if isinstance(m, Vector) and len(m) == 1]
    return "noteworthy" in words


@r_function("influenceIndexPlot", "infIndexPlot", package="car", invisible=True)
def influence_index_plot(
    model: LinearFit,
    vars: Data = ("Cook", "Studentized", "Bonf", "hat"),
    id: Data = True,
    **pars: Data,
) -> Page:
    """Plot Cook's distances, studentized residuals, Bonferroni p-values and hat values by case."""
    cases, style = Cases(linear(model, "influenceIndexPlot")), Style(pars, "grid")
    index, residuals = np.arange(1.0, len(cases.rows) + 1), cases.studentized
    p = np.minimum(1, len(index) * two_sided_p(residuals, model.test_df - 1))
    measures = {
        "cook": ("Cook's distance", cases.cooks, cases.cooks),
        "studentized": ("Studentized residuals", residuals, np.abs(residuals)),
        "bonf": ("Bonferroni p-value", p, np.abs(residuals)),
        "hat": ("Hat-values", cases.hat, cases.hat),
    }

    def draw(name: str) -> None:
        label, y, size = measures[name]
        panel = blank(index, np.r_[0, y], style.without("main"), "Index", label)
        for kind in "p" if name == "bonf" else "hp":
            add_series(panel, index, y, style.over(cex=0.7), kind, POINT_COLOUR)
        Labelling.of(id, cases.names, size).label(panel, index, y)

    names = [one_of("vars", name.lower(), Measure) for name in as_labels(vars)]
    return draw_each(names, draw, title=style.title("main", "Diagnostic Plots"))[1]
