"""First looks at a design, a table or a series."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from rlike.errors import UnsupportedError
from rlike.graphics.axes import add_series, start_plot
from rlike.graphics.charts.bars import draw_mosaic
from rlike.graphics.charts.plotting import plot_pair
from rlike.graphics.coordinates import (
    columns_of,
    formula_variables,
    group_codes,
    is_formula,
    named,
    pair,
    split,
)
from rlike.graphics.marks import GREY, GROUP_COLOURS, Pen, Segments, Texts
from rlike.graphics.page import Drawn, Panel
from rlike.graphics.style import Style
from rlike.language import call_function, r_function, r_method
from rlike.values import Data, Vector, to_floats
from rlike.values.timing import Timing

_TICK = 0.06


@r_function("plot.design", package="graphics", invisible=True)
def _plot_design(
    x: Data, y: Data = None, fun: Callable[..., Any] | None = None, data: Data = None, **pars: Data
) -> Panel:
    """The mean response (or `fun` of it) at each level of each factor."""
    style, centre = Style(pars), fun or np.mean
    if is_formula(x) or is_formula(y):
        formula, table = (x, y if data is None else data) if is_formula(x) else (y, x)
        response, columns, style, _ = formula_variables(formula, table, None, style)
    else:
        columns = columns_of(x)
        numeric = (column for column in columns if column.values.is_numeric)
        response = next(numeric, None) if y is None else named("y", y)
    factors = [column for column in columns if not column.values.is_numeric]
    if response is None or not factors:
        raise UnsupportedError("plot.design() needs a numeric response and at least one factor")
    groups = [split(response.values, *group_codes([factor])) for factor in factors]
    heights = [np.array([to_floats(centre(cell.numbers))[0] for cell in cells]) for cells in groups]
    ticks = np.arange(1.0, len(factors) + 1), [factor.name for factor in factors]
    limits, ylab = [0.5, len(factors) + 0.5], f"{response.name} by level"
    panel = start_plot(limits, np.concatenate(heights), style, "Factors", ylab, x_ticks=ticks)
    panel.across(to_floats(centre(response.numbers)), Pen(GREY))
    for place, cells, levels in zip(ticks[0], groups, heights, strict=True):
        at = np.full(len(levels), place)
        add_series(panel, at, levels, style, "l").add(Segments(at - _TICK, levels, at, levels))
        panel.add(Texts(at - 2 * _TICK, levels, [cell.name for cell in cells], anchor=(1, 0.5)))
    return panel


@r_function("mosaicplot", package="graphics", invisible=True)
def _mosaicplot(x: Data, data: Data = None, *, color: Vector | None = None, **pars: Data) -> Drawn:
    table = call_function("xtabs", x, data) if is_formula(x) else x
    if not table.is_matrix:
        raise UnsupportedError("mosaicplot() is supported for two-way tables only")
    colours = GROUP_COLOURS if color is None or color.kind == "logical" else color
    return draw_mosaic(table, Style(pars).over(main=named("x", x).name, col=colours), None)


@r_method("plot", on="mts", invisible=True)
@r_function("ts.plot", "plot.ts", package="stats", invisible=True)
def _plot_series(*series: Vector, gpars: dict[str, Data] | None = None, **pars: Data) -> Panel:
    """One or more series in one panel, against their times."""
    style = Style({**(gpars or {}), **pars}, "plot_type").over(col=GROUP_COLOURS)
    curves = [
        (Timing.of(each).times, column.numbers) for each in series for column in columns_of(each)
    ]
    times, values = (np.concatenate(part) for part in zip(*curves, strict=True))
    panel = start_plot(times, values, style, "Time")
    for index, curve in enumerate(curves):
        add_series(panel, *curve, style.nth(index), "l")
    return panel


@r_function("eqscplot", package="MASS", invisible=True)
def _plot_equal_scales(x: Data, y: Data = None, **pars: Data) -> Drawn:
    return plot_pair(*pair(x, y), Style(pars, "tol").over(asp=1))
