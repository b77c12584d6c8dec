"""Spread-level plots, whose slope suggests a power of the response that steadies its variance."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rlike.display import Table, render
from rlike.errors import RlikeError, warn
from rlike.graphics.charts.boxplots import summarise_boxes
from rlike.graphics.coordinates import (
    Variable,
    formula_variables,
    group_codes,
    is_formula,
    named,
    split,
)
from rlike.graphics.marks import PointLabels
from rlike.graphics.page import Page, Panel
from rlike.graphics.results import Printed
from rlike.graphics.style import Style
from rlike.language import Promise, r_function, written
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import number_text
from rlike.plots.cases import Cases
from rlike.plots.identification import Labelling
from rlike.plots.panels import (
    CAR_PARS,
    SMOOTH,
    add_smooth,
    line_pen,
    scatter,
    smoothing,
    straight_line,
)
from rlike.session import current_session
from rlike.syntax import deparse
from rlike.values import Data, Record, double, record

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@record
class SpreadLevel(Printed, Record):
    """The suggested power, and for groups their hinges and medians."""

    statistics: Table | None
    power_transformation: float
    page: Page

    r_class = ("spreadLevelPlot",)

    def component_names(self) -> tuple[str, ...]:
        return ("Statistics", "PowerTransformation")[self.statistics is None :]

    def __str__(self) -> str:
        power = number_text(self.power_transformation, current_session().options.digits)
        table = "" if self.statistics is None else render(self.statistics)
        return f"{table}\nSuggested power transformation:  {power} \n"


def _add_line(panel: Panel, x: Floats, y: Floats, robust: bool, style: Style) -> float:
    """Fit and draw the line of log spread on log level, and give the power that it suggests."""
    with np.errstate(divide="ignore"):
        intercept, slope = straight_line(np.log(x), np.log(y), robust)
    panel.rule(intercept / np.log(10), slope, line_pen(style))
    return 1 - slope


def _of_fit(
    cases: Cases, name: str, robust: bool, id: Data, smooth: Data, style: Style, ax: Axes | None
) -> SpreadLevel:
    fitted = cases.fit.raw_fitted[cases.rows]
    rows = np.flatnonzero(fitted > 0)
    if len(rows) < 2:
        raise RlikeError("a spread-level plot needs positive fitted values")
    if dropped := len(fitted) - len(rows):
        warn(f"{dropped} negative fitted value{'s' * (dropped > 1)} removed")
    x, y = fitted[rows], np.abs(cases.studentized[rows])
    words = "Fitted Values", "Absolute Studentized Residuals", f"Spread-Level Plot for {name}"
    panel = scatter(x, y, style, *words, ax)
    power = _add_line(panel, x, y, robust, style)
    add_smooth(panel, x, y, line_pen(style, SMOOTH, 1), smoothing(smooth))
    Labelling.of(id, cases.names, "x", "y").on(rows).label(panel, x, y)
    return SpreadLevel(None, power, panel.page)


def _of_groups(
    y: Variable, by: list[Variable], start: float, robust: bool, style: Style, ax: Axes | None
) -> SpreadLevel:
    if (lowest := np.nanmin(y.numbers)) + start <= 0:
        raise RlikeError(f"the values must be positive; give a 'start' above {abs(lowest):g}")
    boxes = summarise_boxes(split(double(y.numbers + start), *group_codes(by, ":")))
    order = np.argsort(boxes.stats[2], kind="stable")[: np.count_nonzero(boxes.n)]
    lower, median, upper = boxes.stats[1:4, order]
    names = [boxes.names[group] for group in order]
    main = f"Spread-Level Plot for {y.name} by {':'.join(each.name for each in by)}"
    panel = scatter(median, upper - lower, style, "Median", "Hinge-Spread", main, ax)
    power = _add_line(panel, median, upper - lower, robust, style)
    panel.add(PointLabels(median, upper - lower, names))
    columns = {
        "LowerHinge": lower,
        "Median": median,
        "UpperHinge": upper,
        "Hinge-Spread": upper - lower,
    }
    return SpreadLevel(Table.of(columns, names), power, panel.page)


@r_function("spreadLevelPlot", "slp", package="car")
def spread_level_plot(
    x: Data,
    by: Data = None,
    robust_line: bool = True,
    start: float = 0,
    *,
    id: Data = False,
    smooth: Data = True,
    data: Data = None,
    subset: Promise | Data = None,
    ax: Axes | None = None,
    **pars: Data,
) -> SpreadLevel:
    """Plot spread against level on log scales, and suggest the power 1 minus the slope.

    For a model these are absolute studentized residuals and fitted values. For "y ~ g", or
    values `by` groups, they are each group's hinge-spread and median.
    """
    style = Style(pars, CAR_PARS).over(log="xy")
    if isinstance(x, LinearFit):
        return _of_fit(Cases(x), deparse(written("x", x)), robust_line, id, smooth, style, ax)
    if is_formula(x):
        y, groups, _, _ = formula_variables(x, by if data is None else data, subset, Style({}))
    else:
        y, groups = named("x", x), [] if by is None else [named("by", by)]
    if y is None or not groups:
        raise RlikeError("spreadLevelPlot() needs a model, a formula y ~ g, or values and 'by'")
    return _of_groups(y, groups, start, robust_line, style, ax)
