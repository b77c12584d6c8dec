"""Figures that suggest a power for the response."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import numpy as np
import scipy

from rlike.diagnostics.box_cox import box_cox_profile, shifted_log_profile
from rlike.diagnostics.deletions import linear
from rlike.errors import RlikeError
from rlike.graphics.charts.curves import Coordinates
from rlike.graphics.coordinates import is_formula
from rlike.graphics.marks import (
    DASHED,
    GREY,
    GROUP_COLOURS,
    SOLID,
    Font,
    Key,
    Legend,
    Lines,
    Pen,
    Segments,
    Texts,
)
from rlike.graphics.page import Panel
from rlike.graphics.results import DrawnTable, invisibly, with_page
from rlike.graphics.style import Style
from rlike.language import as_formula, call_function, r_function
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import Floats
from rlike.numerics.smoothing.cubic_splines import fmm_spline
from rlike.plots.identification import Labelling
from rlike.plots.panels import FIT, REFERENCE, blank, scatter, straight_line
from rlike.values import Data, to_floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The tolerance of R's `optimize`, on which the digits that R prints depend.
_TOLERANCE = float(np.finfo(float).eps) ** 0.25
_SPLINE_POINTS = 100


def _power_curve(x: Floats, y: Floats, power: float, at: Floats) -> Floats:
    """The least-squares line of y on a Box-Cox power of x, at some values of x."""
    intercept, slope = straight_line(scipy.special.boxcox(x, power), y)
    return intercept + np.nan_to_num(slope) * scipy.special.boxcox(at, power)


@r_function("inverseResponsePlot", "invResPlot", package="car")
def inverse_response_plot(
    model: LinearFit,
    lambda_: Data = (-1, 0, 1),
    *,
    id: Data = False,
    ax: Axes | None = None,
    **pars: Data,
) -> DrawnTable:
    """Plot fitted values against the response, with curves for the best power of it and `lambda_`.

    Returns each power with its residual sum of squares, the best first.
    """
    fit, style = (
        linear(model, "inverseResponsePlot"),
        Style(pars, "grid key", lacking="robust=FALSE family"),
    )
    x, y = fit.response, fit.raw_fitted
    if x.min() <= 0:
        raise RlikeError("the response must be strictly positive")

    def rss(power: float) -> float:
        return float(((y - _power_curve(x, y, power, x)) ** 2).sum())

    best = scipy.optimize.minimize_scalar(rss, bounds=(-10, 10), options={"xatol": _TOLERANCE}).x
    powers, at = np.r_[best, to_floats(lambda_)], np.linspace(x.min(), x.max(), 100)
    panel, keys = scatter(x, y, style, fit.response_label, "yhat", ax=ax), []
    for index, power in enumerate(powers):
        pen = Pen(GROUP_COLOURS[index % len(GROUP_COLOURS)], DASHED if index else SOLID, 1.5)
        panel.add(Lines(at, _power_curve(x, y, power, at), pen))
        keys.append(Key(f"{round(power, 2):g}", pen))
    Labelling.of(id, fit.frame.row_names, "x").label(panel, x, y)
    panel.add(Legend(keys, title="\N{GREEK SMALL LETTER LAMDA}", framed=False))
    table = DrawnTable.of({"lambda": powers, "RSS": np.array([rss(power) for power in powers])})
    return with_page(table, panel.page)


def _interpolated(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    at = np.linspace(x[0], x[-1], _SPLINE_POINTS)
    return at, fmm_spline(x, y)(at) if len(x) > 1 else np.full_like(at, y[0])


def _draw_profile(powers: Floats, heights: Floats, style: Style, ax: Axes | None) -> Panel:
    """The likelihood, with its peak and the 95% interval where they lie within the powers."""
    best = int(np.argmax(heights))
    limit = heights[best] - scipy.special.chdtri(1, 0.05) / 2
    words = "\N{GREEK SMALL LETTER LAMDA}", "log-Likelihood"
    panel = blank(powers, np.r_[heights, limit], style, *words, ax=ax).across(limit, REFERENCE)
    panel.add(Texts(powers[:1], np.array([limit]), ["95%"], Font(GREY), (0, 0), (0, 0.2)))
    sides = [(powers[: best + 1], heights[: best + 1]), (powers[best:][::-1], heights[best:][::-1])]
    marked = [np.interp(limit, rise, along) for along, rise in sides if rise[0] < limit]
    at = np.array(marked + [powers[best]] * (0 < best < len(powers) - 1))
    tops = np.interp(at, powers, heights)
    panel.add(Segments(at, np.full_like(at, panel.y.low), at, tops, REFERENCE))
    return panel.add(Lines(powers, heights, style.pen(FIT)))


def _fit_of(model: Data, data: Data, verb: str) -> LinearFit:
    fit = call_function("lm", as_formula(model), data=data) if is_formula(model) else model
    return linear(fit, verb)


def _profile(
    model: Data, data: Data, lambdas: Data, rescaled: bool, interp: bool
) -> tuple[Floats, Floats]:
    powers = -2 + 0.1 * np.arange(41) if lambdas is None else to_floats(lambdas)
    if not len(powers) or not np.isfinite(powers).all():
        raise RlikeError("'lambda' must be finite numbers")
    heights = box_cox_profile(_fit_of(model, data, "boxcox"), powers, rescaled)
    distinct, first = np.unique(powers, return_index=True)
    return _interpolated(distinct, heights[first]) if interp else (powers, heights)


def _result(powers: Floats, heights: Floats, style: Style | None, ax: Axes | None) -> Coordinates:
    if style is None:
        return Coordinates(powers, heights)
    order = np.argsort(powers)
    page = _draw_profile(powers[order], heights[order], style, ax).page
    return invisibly(Coordinates(powers, heights, page=page))


@r_function("boxcox", package="MASS")
def boxcox(
    object: Data,
    lambda_: Data = None,
    plotit: bool = True,
    interp: bool | None = None,
    *,
    data: Data = None,
    ax: Axes | None = None,
    **pars: Data,
) -> Coordinates:
    """Plot the log-likelihood `y` of each Box-Cox power `x` of a model's or formula's response.

    The powers run from -2 to 2 unless given. When plotted, fewer than 100 are interpolated to 100.
    """
    interp = plotit and len(to_floats(lambda_)) < _SPLINE_POINTS if interp is None else interp
    style = Style(pars, "grid", "eps weights subset")
    return _result(*_profile(object, data, lambda_, True, interp), style if plotit else None, ax)


@r_function("boxCox", package="car")
def box_cox(
    object: Data,
    lambda_: Data = None,
    plotit: bool = True,
    interp: bool | None = None,
    *,
    family: Literal["bcPower"] = "bcPower",
    data: Data = None,
    ax: Axes | None = None,
    **pars: Data,
) -> Coordinates:
    """As `boxcox`, but on car's scale, which differs from MASS's by a constant."""
    style = Style(pars, "grid", "eps weights subset param gamma").over(
        main="Profile Log-likelihood"
    )
    profile = _profile(object, data, lambda_, False, plotit if interp is None else interp)
    return _result(*profile, style if plotit else None, ax)


@r_function("logtrans", package="MASS", invisible=True)
def _shifted_logs(
    object: Data,
    *,
    data: Data = None,
    alpha: Floats | None = None,
    plotit: bool = True,
    interp: bool | None = None,
    **pars: Data,
) -> Coordinates:
    """The log-likelihood of log(y + alpha) as the response, for each `alpha`."""
    fit = _fit_of(object, data, "logtrans")
    shifts = np.arange(0.5, 6.1, 0.25) - fit.response.min() if alpha is None else np.unique(alpha)
    heights = shifted_log_profile(fit, shifts)
    if plotit and len(shifts) < _SPLINE_POINTS if interp is None else interp:
        shifts, heights = _interpolated(shifts, heights)
    style = Style(pars).over(xlab="alpha")
    return _result(shifts, heights, style if plotit else None, None)
