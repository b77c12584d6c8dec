"""`plot` for vectors, factors, tables, data frames, formulas and functions."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from rlike.errors import RlikeError, UnsupportedError
from rlike.graphics.axes import Ticks, add_series, start_plot
from rlike.graphics.charts.bars import draw_counts, draw_mosaic, draw_shares
from rlike.graphics.charts.boxplots import draw_boxes_by
from rlike.graphics.charts.curves import draw_function
from rlike.graphics.charts.scatter_matrices import draw_pairs
from rlike.graphics.coordinates import (
    Variable,
    columns_of,
    formula_variables,
    is_formula,
    named,
    pair,
    warn_if_not_for_formula,
)
from rlike.graphics.device import current_panel
from rlike.graphics.page import Drawn, Panel
from rlike.graphics.style import Style
from rlike.language import Function, Promise, r_function, written
from rlike.numerics.round_numbers import round_numbers
from rlike.syntax import deparse
from rlike.values import Data, Opaque, as_strings, class_of, double, inherits, to_r, to_vector

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_OWN = "panel_first panel_last border horizontal names varwidth notch outline range from_ to n add"


@r_function("plot", "plot.default", package="base", invisible=True, generic=True)
def plot(
    x: Data = None,
    y: Data = None,
    type: Data = None,
    *,
    formula: Data = None,
    sub: Data = None,
    data: Data = None,
    subset: Promise | Data = None,
    ax: Axes | None = None,
    **pars: Promise | Data,
) -> Drawn:
    """Draw `y` against `x`, a formula such as "y ~ x", a data frame, a function, or a model.

    A factor gives bars, and a factor against numbers gives box plots. `pars` are R's graphical
    parameters, such as `main`, `xlab`, `xlim`, `log`, `col` and `pch`.
    """
    x = formula or x
    if is_formula(x):
        style = Style(pars, _OWN, type=type, sub=sub)
        return _plot_formula(x, y if data is None else data, subset, style, ax)
    warn_if_not_for_formula(data, subset)
    if isinstance(x, Function) or (callable(x) and not isinstance(x, Opaque)):
        is_limit = getattr(to_r(type), "is_numeric", False)
        style = Style(pars, _OWN, from_=y, sub=sub, **{"to" if is_limit else "type": type})
        return _plot_function(x, style, ax)
    style = Style(pars, _OWN, type=type, sub=sub)
    if isinstance(x, Opaque) and not {"x", "y"} <= set(x.component_names()):
        raise UnsupportedError(f"plot() of a '{class_of(x)[0]}' object is not supported")
    if x is None:
        x, y = double([]), double([])
    return plot_pair(*pair(x, y), style, ax) if y is not None else _plot_alone(x, style, ax)


def _plot_alone(x: Data, style: Style, ax: Axes | None) -> Drawn:
    variable = named("x", x)
    values = variable.values
    if values.is_factor:
        return draw_counts(values, style, ax)
    if values.is_frame and len(values) > 2:
        return draw_pairs(columns_of(values), style)
    if inherits(values, "table"):
        return _plot_table(variable, style, ax)
    return plot_pair(*pair(x, None), style.over(type="l") if "tsp" in values.attrs else style, ax)


def _plot_formula(
    formula: Data, data: Data, subset: Promise | Data, style: Style, ax: Axes | None
) -> Drawn:
    response, predictors, style, _ = formula_variables(formula, data, subset, style)
    if response is None and len(predictors) > 2:
        return draw_pairs(predictors, style)
    if response is None and len(predictors) == 2:
        response = predictors.pop()
    if response is None or not predictors:
        response = response or predictors[0]
        predictors = [Variable("Index", double(np.arange(1.0, len(response.values) + 1)))]
    return [plot_pair(predictor, response, style, ax) for predictor in predictors][-1]


def plot_pair(x: Variable, y: Variable, style: Style, ax: Axes | None = None) -> Drawn:
    """The plot that suits two variables: points, box plots, or bars of shares."""
    if x.values.is_factor and y.values.is_factor:
        return draw_shares(x, y, style, ax)
    if x.values.is_factor and style.word("type", "p") != "n":
        return draw_boxes_by(y, [x], style, ax)
    across, up = x.numbers, y.numbers
    ticks = _ticks(x), _ticks(y)
    panel = start_plot(across, up, style, x.name, y.name, None, ax, *ticks)
    style.value("panel_first")
    add_series(panel, across, up, style)
    style.value("panel_last")
    return panel


def _ticks(variable: Variable) -> Ticks | None:
    """Names in place of the numbers that stand for levels and dates."""
    values = variable.values
    if values.is_factor:
        return np.arange(1, len(values.attrs["levels"]) + 1), list(values.attrs["levels"].data)
    if inherits(values, "Date") and not values.is_na().all():
        days = round_numbers(np.nanmin(values.data), np.nanmax(values.data), 3).round()
        return days, days.astype("datetime64[D]").astype(str).tolist()
    if inherits(values, "POSIXct") and not values.is_na().all():
        minutes = np.linspace(np.nanmin(values.data), np.nanmax(values.data), 4) // 60
        return 60 * minutes, [
            str(time).replace("T", "\n") for time in minutes.astype("datetime64[m]")
        ]
    return None


def _plot_table(table: Variable, style: Style, ax: Axes | None) -> Drawn:
    counts, labels = table.values.array, table.values.dimnames
    if counts.ndim == 2:
        return draw_mosaic(table.values, style.over(main=table.name), ax)
    if counts.ndim != 1 or not labels or labels[0] is None:
        raise UnsupportedError("plot() of a table of more than two ways is not supported")
    is_numeric = all(re.fullmatch(r"-?[\d.]+(e[-+]\d+)?", label or "") for label in labels[0])
    at = labels[0].astype(float) if is_numeric else np.arange(1.0, len(counts) + 1)
    ticks = at, list(labels[0])
    panel = start_plot(at, np.r_[0, counts], style, None, table.name, None, ax, ticks)
    return add_series(panel, at, counts, style.over(lwd=2), "h")


def _plot_function(function: Callable[..., Any], style: Style, ax: Axes | None) -> Panel:
    label = getattr(function, "__name__", None) or deparse(written("x", function))
    return draw_function(function, label, style, ax)[0]


def _columns(x: Data, y: Data) -> tuple[list[Variable], list[Variable]]:
    up = columns_of(to_vector(x if y is None else y))
    index = [Variable("", double(np.arange(1.0, len(up[0].values) + 1)))]
    across = index if y is None else columns_of(to_vector(x))
    if len(across[0].values) != len(up[0].values):
        raise RlikeError("'x' and 'y' must have same number of rows")
    return across, up


def _add_columns(panel: Panel, x: Data, y: Data, style: Style) -> Panel:
    across, up = _columns(x, y)
    style = style.over(lty=range(1, 6), col=range(1, 7), pch=list("1234567890abcdefghijklmnop"))
    kinds = [letter for word in as_strings(style.vector("type")) for letter in word]
    for index in range(max(len(across), len(up))):
        own = style.nth(index).without("type")
        series = across[index % len(across)].numbers, up[index % len(up)].numbers
        add_series(panel, *series, own, kinds[index % len(kinds)])
    return panel


@r_function("matplot", package="graphics", invisible=True)
def matplot(
    x: Data,
    y: Data = None,
    type: Data = "p",
    *,
    add: bool = False,
    ax: Axes | None = None,
    **pars: Data,
) -> Panel:
    """Plot each column of `y` against the matching column of `x`, each in its own style."""
    style = Style(pars, type=type)
    if add:
        return _add_columns(current_panel(ax), x, y, style)
    across, up = ([each.numbers for each in columns] for columns in _columns(x, y))
    names = [named("x", x).name, None if y is None else named("y", y).name]
    xlab, ylab = names[::-1] if y is None else names
    return _add_columns(start_plot(across, up, style, xlab, ylab, ax=ax), x, y, style)


@r_function("matlines", package="graphics", invisible=True)
def matlines(
    x: Data, y: Data = None, type: Data = "l", *, ax: Axes | None = None, **pars: Data
) -> Panel:
    """Add a line for each column of `y`, such as a fit and the ends of its intervals."""
    return _add_columns(current_panel(ax), x, y, Style(pars, type=type))


@r_function("matpoints", package="graphics", invisible=True)
def _matpoints(x: Data, y: Data = None, type: Data = "p", **pars: Data) -> Panel:
    return matlines(x, y, type, **pars)
