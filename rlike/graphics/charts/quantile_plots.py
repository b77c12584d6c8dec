"""Quantile-quantile plots."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy

from rlike.base.vectors.quantiles import quantiles_of
from rlike.display import as_result
from rlike.errors import RlikeError
from rlike.graphics.axes import add_series, start_plot
from rlike.graphics.charts.curves import Coordinates
from rlike.graphics.coordinates import named
from rlike.graphics.device import current_panel
from rlike.graphics.marks import Pen
from rlike.graphics.page import Panel
from rlike.graphics.style import Style
from rlike.language import r_function
from rlike.numerics.arrays import NA, Floats, Ints
from rlike.numerics.ranking import stable_order
from rlike.values import Data, check_length, to_floats, to_vector

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@r_function("ppoints", package="stats")
def ppoints(n: Data, a: float | None = None) -> Floats:
    """The probabilities at which `n` sorted values, or those of a vector, are plotted."""
    given = to_floats(n)
    count = check_length(given[0]) if len(given) == 1 else len(given)
    a = (3 / 8 if count <= 10 else 1 / 2) if a is None else a
    return (np.arange(1, count + 1) - a) / (count + 1 - 2 * a)


def known_in_order(values: Floats) -> Ints:
    """The positions of the values that are not NA, from the least value to the greatest."""
    count = np.count_nonzero(~np.isnan(values))
    if not count:
        raise RlikeError("y is empty or has only NAs")
    return stable_order(values)[:count]


def scores(values: Floats, quantile: Callable[[Floats], Floats]) -> Floats:
    """The quantile that each value is plotted against, in the values' own order."""
    order, result = known_in_order(values), np.full(len(values), NA)
    result[order] = quantile(ppoints(len(order)))
    return result


def quartile_line(
    values: Floats, quantile: Callable[[Floats], Any], probs: Data = (0.25, 0.75), type: int = 7
) -> tuple[float, float]:
    """The intercept and slope of the line through two quantiles of the values and of theory."""
    x = to_floats(quantile(to_floats(probs)))
    y = quantiles_of(values[~np.isnan(values)], to_floats(probs), type)
    slope = (y[1] - y[0]) / (x[1] - x[0])
    return y[0] - slope * x[0], slope


@r_function("qqnorm", package="stats", invisible=True)
def qqnorm(
    y: Data, *, plot_it: bool = True, datax: bool = False, ax: Axes | None = None, **pars: Data
) -> Coordinates:
    """Plot a sample against normal quantiles, and return both in the sample's order."""
    sample, style = to_vector(y), Style(pars)
    values = to_floats(sample)
    theory = scores(values, scipy.special.ndtri)
    turn, page = slice(None, None, -1 if datax else 1), None
    if plot_it:
        across, up = (theory, values)[turn]
        words = [
            style.title("xlab", "Theoretical Quantiles"),
            style.title("ylab", "Sample Quantiles"),
        ]
        xlab, ylab = words[turn]
        panel = start_plot(
            across, up, style.without("xlab", "ylab"), xlab, ylab, "Normal Q-Q Plot", ax
        )
        page = add_series(panel, across, up, style).page
    return Coordinates(*(theory, as_result(sample))[turn], page=page)


@r_function("qqline", package="stats", invisible=True)
def qqline(
    y: Data,
    datax: bool = False,
    distribution: Callable[..., Any] | None = None,
    probs: Data = (0.25, 0.75),
    qtype: int = 7,
    *,
    ax: Axes | None = None,
    **pars: Data,
) -> Panel:
    """Add the line through the quartiles. `distribution` is a quantile function."""
    if len(to_floats(probs)) != 2:
        raise RlikeError("'probs' must be two probabilities")
    intercept, slope = quartile_line(
        to_floats(y), distribution or scipy.special.ndtri, probs, qtype
    )
    if datax:
        intercept, slope = -intercept / slope, 1 / slope
    return current_panel(ax).rule(intercept, slope, Style(pars).pen(Pen(width=1.2)))


@r_function("qqplot", package="stats", invisible=True)
def qqplot(
    x: Data, y: Data, plot_it: bool = True, *, ax: Axes | None = None, **pars: Data
) -> Coordinates:
    """Plot two sorted samples against each other; the longer is interpolated to fit."""
    first, second, style = named("x", x), named("y", y), Style(pars, lacking="conf_level")
    samples = [np.sort(each.numbers[~np.isnan(each.numbers)]) for each in (first, second)]
    count = min(map(len, samples))
    if not count:
        raise RlikeError("'x' and 'y' must each have a value that is not NA")
    across, up = (np.interp(np.linspace(0, len(s) - 1, count), range(len(s)), s) for s in samples)
    if not plot_it:
        return Coordinates(across, up)
    panel = start_plot(across, up, style, first.name, second.name, ax=ax)
    return Coordinates(across, up, page=add_series(panel, across, up, style).page)
