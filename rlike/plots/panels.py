"""What the statistical figures share: their look, their smooths and their sets of panels."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from rlike.errors import RlikeError, UnsupportedError, handling_warnings
from rlike.graphics.axes import Ticks, add_series, start_plot
from rlike.graphics.charts.scatter_matrices import rows_to_smooth
from rlike.graphics.device import Layout, current_device, current_panel, own_layout
from rlike.graphics.marks import BLUE, DASHED, GREY, GROUP_COLOURS, VERMILION, Grid, Lines, Pen
from rlike.graphics.page import Page, Panel
from rlike.graphics.style import Style
from rlike.language import r_function
from rlike.numerics.arrays import Floats
from rlike.numerics.design import Design
from rlike.numerics.least_squares import Triangle
from rlike.numerics.robust.m_estimation import Iteration, Problem, m_estimate
from rlike.numerics.smoothing.loess import loess_curve
from rlike.plots.identification import settings_of
from rlike.robust.psi import psi_huber
from rlike.values import Data, to_floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Item = TypeVar("Item")
Result = TypeVar("Result")

FIT = Pen(BLUE, width=1.6)
SMOOTH = Pen(VERMILION, width=1.6)
REFERENCE = Pen(GREY, DASHED, 0.8)
POINT_COLOUR = "#3C3C3C"
CAR_PARS = "grid col_lines"

_MOST_PANELS_IN_A_FILE = 9


def blank(
    x: Any,
    y: Any,
    style: Style,
    xlab: str | None,
    ylab: str | None,
    main: str | None = None,
    ax: Axes | None = None,
    x_ticks: Ticks | None = None,
) -> Panel:
    """A panel with axes, titles and a faint grid."""
    panel = start_plot(x, y, style, xlab, ylab, main, ax, x_ticks)
    return panel.add(Grid()) if style.flag("grid", True) else panel


def add_points(panel: Panel, x: Floats, y: Floats, style: Style) -> Panel:
    """Add the data. `lwd` and `lty` are for a figure's lines, so the points do not take them."""
    return add_series(panel, x, y, style.without("lwd"), colour=POINT_COLOUR)


def scatter(
    x: Floats,
    y: Floats,
    style: Style,
    xlab: str,
    ylab: str,
    main: str | None = None,
    ax: Axes | None = None,
) -> Panel:
    return add_points(blank(x, y, style, xlab, ylab, main, ax), x, y, style)


def line_pen(style: Style, default: Pen = FIT, index: int = 0) -> Pen:
    """The pen of a figure's `index`th line, by `col.lines`, `lty` and `lwd`."""
    own = style.without("col").over(col=style.colour("col_lines", default.colour, index))
    return own.pen(default)


def group_style(style: Style, index: int) -> Style:
    """The style of one group: both its colour and its symbol set it apart."""
    return style.over(col=GROUP_COLOURS, pch=(1, 2, 0, 5, 6, 3, 4), lwd=FIT.width).nth(index)


def straight_line(x: Floats, y: Floats, robust: bool = False) -> Floats:
    """The intercept and slope through the finite points: by least squares, or as `rlm` fits."""
    finite = np.isfinite(x + y)
    design = Design.from_matrix(x[finite, None], intercept=True)
    solution = Triangle.of(design, y[finite]).solve()
    if not robust or solution.rank < 2:
        return solution.coefficients
    problem, plan = Problem(design, y[finite]), Iteration(lambda u: np.asarray(psi_huber(u), float))
    return m_estimate(problem, solution, solution.coefficients, plan).coefficients


def smoothing(smooth: Data, is_glm: bool = False, spread: bool = False) -> dict[str, Any] | None:
    """car's `smooth` argument as settings, or None for no smooth.

    A glm's is not robust, which would ignore the rarer of two outcomes.
    """
    given = settings_of(smooth, "smooth", "span degree family iterations spread var style smoother")
    if given is None:
        return None
    if getattr(given.get("smoother"), "function", _add_loess) is not _add_loess:
        raise UnsupportedError("the only 'smoother' supported is loessLine")
    style = Style({}, **given)
    return {
        "span": style.number("span", 2 / 3),
        "degree": int(style.number("degree", 1)),
        "iterations": 1
        if is_glm or style.word("family", "s")[0] == "g"
        else int(style.number("iterations", 4)),
        "spread": style.flag("spread", style.flag("var", spread))
        and style.word("style", "") != "none",
    }


def loess_line(
    x: Floats, y: Floats, pen: Pen, span: float = 2 / 3, degree: int = 1, iterations: int = 4
) -> Lines:
    """car's loess curve. It is empty if there are too few distinct points to smooth."""
    rows = rows_to_smooth(x, y)
    if len(np.unique(x[rows])) < 3 or len(rows) * span < degree + 3:
        return Lines(x[:0], y[:0], pen)
    with handling_warnings(lambda message: None):
        return Lines(*loess_curve(x[rows], y[rows], span, degree, iterations), pen)


def add_smooth(
    panel: Panel, x: Floats, y: Floats, pen: Pen, settings: dict[str, Any] | None
) -> Lines | None:
    """Add a loess curve, fitted on the scales of the axes, and give it on those scales."""
    if settings is None:
        return None
    fitting = {name: settings[name] for name in ("span", "degree", "iterations")}
    curve = loess_line(panel.x.linear(x), panel.y.linear(y), pen, **fitting)
    panel.add(Lines(panel.x.restored(curve.x), panel.y.restored(curve.y), pen))
    return curve


@r_function("loessLine", package="car", invisible=True)
def _add_loess(
    x: Floats,
    y: Floats,
    col: Data = None,
    log_x: bool = False,
    log_y: bool = False,
    *,
    smoother_args: Data = True,
) -> None:
    panel = current_panel()
    if (log_x, log_y) != (panel.x.log, panel.y.log):
        raise UnsupportedError("'log.x' and 'log.y' must be as the plot's axes are")
    add_smooth(panel, x, y, Style({}, col=col).pen(FIT), smoothing(smoother_args))


def shared_page() -> float | None:
    """The `layout` of panels that R draws one by one: on the screen they share a page."""
    device = current_device()
    return None if not device.output and len(device.layout.regions) == 1 else np.nan


def draw_each(
    items: Sequence[Item],
    draw: Callable[[Item], Result],
    layout: Data = None,
    title: str | None = None,
) -> tuple[list[Result], Page]:
    """Draw a panel for each item, in a grid of their own unless `layout` is NA."""
    if not items:
        raise RlikeError("there is nothing to plot: no term was chosen")
    shape = to_floats(layout)
    if np.isnan(shape).any() or (len(items) == 1 and not len(shape)):
        grid = None
    elif len(shape):
        rows, columns = map(int, np.resize(shape, 2).clip(1, 20))
        grid = Layout.grid(rows, columns)
    elif current_device().output:
        # A file's page has its own size, which is about square, and is not made for many panels.
        count = min(len(items), _MOST_PANELS_IN_A_FILE)
        grid = Layout.for_count(count + (count == 3))
    else:
        grid = Layout.for_count(len(items))
    with own_layout(grid, title) if grid else nullcontext():
        results = [draw(item) for item in items]
    return results, current_panel().page
