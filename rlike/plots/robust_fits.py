"""The robust lines and smooths that draw themselves, and `plot` of such fits."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, overload

import numpy

from rlike.display import UnnamedInR
from rlike.errors import RlikeError
from rlike.graphics.axes import start_plot
from rlike.graphics.charts.surfaces import PERSPECTIVE, draw_surface
from rlike.graphics.marks import BLUE, GROUP_COLOURS, INK, Key, Legend, Lines, Pen
from rlike.graphics.page import Page, Panel
from rlike.graphics.results import Plotted, Printed, invisibly, with_page
from rlike.graphics.style import Style
from rlike.language import Formula, r_function, r_method
from rlike.numerics.arrays import Bools, Floats
from rlike.numerics.smoothing.kernel_regression import kernel_estimates
from rlike.plots.model_checks import plot_lm
from rlike.robust.kernel import KernelFit, kernel_targets, radii_of
from rlike.robust.rlm_fit import RobustFit
from rlike.robust.rlm_verbs import for_diagnosis
from rlike.robust.sample import Sample, read_sample
from rlike.robust.smoothers import Family, Smooth, read_points, smooth_curve, smooth_sample
from rlike.robust.surfaces import SurfaceFit
from rlike.robust.theil_sen import TheilSen, TheilSenFit, theil_sen_of
from rlike.values import Data, to_r, to_vector

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CURVE = Pen(BLUE, width=2)
_CURVE_POINTS = 100
_GRID_POINTS = 25


class DrawnValues(Printed, UnnamedInR):
    """A Series of estimates that also has their `figure`."""


@overload
def tsreg(x: Formula | str, /, data: Data = None, **options: Any) -> TheilSenFit: ...
@overload
def tsreg(
    x: Data,
    y: Data,
    xout: bool = False,
    iter: int = 5,
    hd: bool = False,
    opt: bool = False,
    *,
    plotit: bool = False,
    ax: Axes | None = None,
    **pars: Data,
) -> TheilSen: ...
@r_function("tsreg", package="wrs", generic=True)  # type: ignore[misc]
def tsreg(
    x: Data,
    y: Data,
    xout: bool = False,
    iter: int = 5,
    hd: bool = False,
    opt: bool = False,
    *,
    plotit: bool = False,
    ax: Axes | None = None,
    **pars: Data,
) -> TheilSen | TheilSenFit:
    """Theil-Sen regression of `y` on the columns of `x`, whose slopes are refined `iter` times.

    `xout` leaves out rows with outlying predictors, `hd` uses Harrell-Davis medians, and `opt`
    puts the line through the medians. `tsreg(formula, data)` takes those, `subset`, `na_action`
    and `contrasts`; it allows factors, and returns a fit.
    """
    found, style = theil_sen_of(read_sample(x, y), xout, iter, hd, opt), _style(pars)
    if plotit or ax is not None:
        intercept, *slopes = to_r(found.coef).data
        found.drawn_on(_draw(found.sample, lambda points: intercept + points @ slopes, style, ax))
    return found


@overload
def kerreg(x: Formula | str, /, data: Data = None, **options: Any) -> KernelFit: ...
@overload
def kerreg(
    x: Data,
    y: Data,
    pyhat: bool = False,
    pts: Data = None,
    np: int = 100,
    *,
    plotit: bool = True,
    ax: Axes | None = None,
    **pars: Data,
) -> Any: ...
@r_function("kerreg", package="wrs", generic=True)  # type: ignore[misc]
def kerreg(
    x: Data,
    y: Data,
    pyhat: bool = False,
    pts: Data = None,
    np: int = 100,
    *,
    plotit: bool = True,
    ax: Axes | None = None,
    **pars: Data,
) -> Any:
    """Draw a local linear smooth with Epanechnikov weights; with `pyhat`, return its values.

    For one predictor they are at the sorted `pts`, or else on a grid of `np` points, or with
    `np=0` at the sorted data. For several they are at the data. `kerreg(formula, data)` takes
    `subset` and `na_action`, and returns a fit.
    """
    sample, style = read_sample(x, y), _style(pars)
    smooth = partial(kernel_estimates, sample.x, sample.y, radii_of(sample))
    targets, labels = kernel_targets(sample, pts, np)
    # Wilcox leaves out the curve's outer tenths, where it rests on few points.
    panel = _draw(sample, smooth, style, ax, margin=0.1) if plotit else None
    page = panel.page if panel else None
    if pyhat:
        return with_page(DrawnValues.of(smooth(targets), labels), page)
    return invisibly(Plotted(page, None))


@r_function("lplot", package="wrs")
def lplot(
    x: Data,
    y: Data = None,
    low_span: float = 2 / 3,
    span: float = 0.75,
    pyhat: bool = False,
    xout: bool = False,
    eout: bool = False,
    cor_op: bool = False,
    *,
    plotit: bool = True,
    data: Data = None,
    ax: Axes | None = None,
    **pars: Data,
) -> Smooth:
    """A lowess curve for one predictor, or a loess surface for up to four, and what it explains.

    `xout` leaves out rows with outlying predictors, and `eout` any outlying row. `pyhat` keeps
    the fitted values. `cor_op` measures the power by the percentage bend correlation.
    """
    found = smooth_sample(read_sample(x, y, data), low_span, span, pyhat, xout, eout, cor_op)
    style = _style(pars)
    if plotit:
        found.drawn_on(_draw(found.sample, found.at, style, ax))
    return found


@r_function("scatter.smooth", package="stats", invisible=True)
def scatter_smooth(
    x: Data,
    y: Data = None,
    span: float = 2 / 3,
    degree: int = 1,
    family: Family = "symmetric",
    *,
    evaluation: int = 50,
    lpars: Data = None,
    data: Data = None,
    ax: Axes | None = None,
    **pars: Data,
) -> Panel:
    """A scatter plot with a loess curve, whose `col`, `lty` and `lwd` are in `lpars`."""
    sample, style = read_points("scatter.smooth", x, y, data), Style(pars)
    curve, listed = smooth_curve(sample, span, degree, family, evaluation), to_vector(lpars)
    line = Style({} if listed.names is None else dict(zip(listed.names, listed.data, strict=True)))
    return _draw_curve(sample, Lines(curve.x, curve.y, line.pen(_CURVE)), style, ax)


@r_method("plot", on=SurfaceFit, invisible=True)
def _plot_surface_fit(x: SurfaceFit, *, ax: Axes | None = None, **pars: Data) -> Panel:
    if panel := _draw(x.sample, x.at, _style(pars), ax):
        return panel
    raise RlikeError("plot takes a smooth of one or two predictors, with enough data near them")


@r_method("plot", on=TheilSenFit, invisible=True)
def _plot_theil_sen(x: TheilSenFit, *, ax: Axes | None = None, **pars: Data) -> Panel:
    """The fitted line of each group, or with several numeric predictors the residuals."""
    style, y = Style(pars), x.frame.numeric_response()
    if len(x.design.variables) != 1:
        panel = start_plot(x.raw_fitted, x.raw_residuals, style, "Fitted", "Residuals", ax=ax)
        return panel.across(0, _CURVE).add(style.points(x.raw_fitted, x.raw_residuals))
    along, keys = x.design.variables[0], []
    panel = start_plot(along, y, style, x.recipe.numerics[0].name, x.response_label, ax=ax)
    for number, (label, rows) in enumerate(x.groups().items()):
        colour = GROUP_COLOURS[number % len(GROUP_COLOURS)]
        pen, rows = Pen(colour, width=2), rows[along[rows].argsort()]
        panel.add(style.points(along[rows], y[rows], colour if label else INK))
        panel.add(Lines(along[rows], x.raw_fitted[rows], pen))
        keys.append(Key(label, pen))
    return panel.add(Legend(keys)) if len(keys) > 1 else panel


@r_method("plot", on=RobustFit, invisible=True)
def _plot_m_estimate(
    x: RobustFit,
    which: Data = (1, 2, 3, 5),
    *,
    id_n: int | None = 3,
    labels_id: Data = None,
    ax: Axes | None = None,
    **pars: Data,
) -> Page:
    """The diagnostic plots of `lm`, on the robust scale."""
    return plot_lm(for_diagnosis(x), which, id_n=id_n, labels_id=labels_id, ax=ax, **pars)


def _style(pars: dict[str, Data]) -> Style:
    return Style(pars, also=PERSPECTIVE)


def _draw(
    sample: Sample,
    smooth: Callable[[Floats], Floats],
    style: Style,
    ax: Axes | None,
    margin: float = 0.0,
) -> Panel | None:
    """A curve through the points for one predictor, a surface for two, and nothing for more."""
    low, high = sample.x.min(axis=0), sample.x.max(axis=0)
    if len(low) == 1:
        grid = numpy.linspace(
            low + margin * (high - low), high - margin * (high - low), _CURVE_POINTS
        )
        return _draw_curve(sample, Lines(grid[:, 0], smooth(grid), _CURVE), style, ax)
    if len(low) > 2:
        return None
    across, up = numpy.linspace(low, high, _GRID_POINTS).T
    nodes = numpy.dstack(numpy.meshgrid(across, up, indexing="ij")).reshape(-1, 2)
    # Away from the data a surface is extrapolation, and would dwarf the rest.
    inside = _within_hull(sample.x, nodes, (high - low) / (_GRID_POINTS - 1))
    heights = numpy.full(len(nodes), numpy.nan)
    heights[inside], slack = smooth(nodes[inside]), 0.1 * numpy.ptp(sample.y)
    heights[(heights < sample.y.min() - slack) | (heights > sample.y.max() + slack)] = numpy.nan
    if numpy.isnan(heights).all():
        return None
    shaped = heights.reshape(_GRID_POINTS, _GRID_POINTS)
    xlab, ylab, zlab = sample.names
    page = draw_surface(across, up, shaped, style, xlab, ylab, zlab, ax).page
    return page.panels[-1] if page else None


def _within_hull(x: Floats, nodes: Floats, step: Floats) -> Bools:
    """Which nodes are within about a `step` of the convex hull, judged from 32 directions."""
    angles = numpy.linspace(0, 2 * numpy.pi, 32, endpoint=False)
    directions = numpy.column_stack([numpy.cos(angles), numpy.sin(angles)]) / step
    reach = [(x @ direction).max() + 1 for direction in directions]
    return (nodes @ directions.T <= reach).all(axis=1)


def _draw_curve(sample: Sample, curve: Lines, style: Style, ax: Axes | None) -> Panel:
    x, y = sample.pair
    # Where data are sparse a local line can shoot far away, and must not squash them.
    heights = curve.y.clip(y.min() - numpy.ptp(y) / 4, y.max() + numpy.ptp(y) / 4)
    panel = start_plot(x, numpy.concatenate([y, heights]), style, *sample.axis_labels, ax=ax)
    return panel.add(style.points(x, y), curve)
