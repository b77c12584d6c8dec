"""Matrices of scatterplots, with a panel for every pair of variables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

from rlike.errors import RlikeError
from rlike.graphics.axes import add_series, scale_for
from rlike.graphics.coordinates import Variable, columns_of, formula_variables, is_formula, pair
from rlike.graphics.device import Layout, current_panel, new_panel, own_layout
from rlike.graphics.labels import as_labels
from rlike.graphics.marks import VERMILION, Axis, Font, Frame, Lines, Pen, Texts
from rlike.graphics.page import Page, Panel, Scale, sparse
from rlike.graphics.style import Style
from rlike.language import Promise, r_function
from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.smoothing.lowess import lowess_curve
from rlike.values import Data, encode, to_r, to_vector

PanelFunction = Callable[..., Any]

_MOST_VARIABLES = 30
_MOST_POINTS_SMOOTHED = 50_000
CELL_FRAME = Frame(pen=Pen("#C8C8C8"))
_TITLES = ("main", "sub", "xlab", "ylab", "xlim", "ylim", "log", "labels")


def rows_to_smooth(x: Floats, y: Floats) -> Ints:
    """The finite points; of very many, an even sample along x gives much the same curve."""
    rows = np.flatnonzero(np.isfinite(x + y))
    if len(rows) <= _MOST_POINTS_SMOOTHED:
        return rows
    ranks = np.linspace(0, len(rows) - 1, _MOST_POINTS_SMOOTHED).astype(np.intp)
    return rows[np.argsort(x[rows])[ranks]]


def smooth_line(x: Floats, y: Floats, pen: Pen, span: float = 2 / 3, iterations: int = 3) -> Lines:
    """The lowess curve through the finite points."""
    rows = rows_to_smooth(x, y)
    if not len(rows):
        return Lines(x[rows], y[rows], pen)
    across, up = sparse(*lowess_curve(x[rows], y[rows], span, iterations))
    return Lines(across, up, pen)


@r_function("panel.smooth", package="graphics", invisible=True)
def panel_smooth(x: Data, y: Data, *, span: float = 2 / 3, iter: int = 3, **pars: Data) -> Panel:
    """Add points and their lowess curve: a `panel` for `pairs` and `coplot`."""
    style, (across, up) = Style(pars, also="col_smooth"), (each.numbers for each in pair(x, y))
    pen = style.without("col").pen(Pen(style.colour("col_smooth", VERMILION), width=1.4))
    return current_panel().add(style.points(across, up), smooth_line(across, up, pen, span, iter))


def matrix_cell(x: Scale, y: Scale, at_left: bool, at_bottom: bool) -> Panel:
    panel = new_panel(x, y, flush=True)
    return panel.add(*[Axis(1)] * at_bottom, *[Axis(2)] * at_left)


def draw_matrix(
    variables: Sequence[Variable], style: Style, fill: Callable[[Panel, int, int], None]
) -> Page:
    """Lay out a scatterplot matrix. `fill` gets each panel and the positions of its x and y."""
    count = len(variables)
    if not 2 <= count <= _MOST_VARIABLES:
        raise RlikeError(
            f"a scatterplot matrix needs 2 to {_MOST_VARIABLES} variables, not {count}"
        )
    across, up = ([scale_for(name, each.numbers, style) for each in variables] for name in "xy")
    with own_layout(Layout.matrix(count, count), style.title("main", None)):
        for row, column in product(range(count), repeat=2):
            panel = matrix_cell(across[column], up[row], column == 0, row == count - 1)
            fill(panel, column, row)
    return panel.page


def name_cell(panel: Panel, name: str, count: int, height: float) -> None:
    """Write a variable's name in its cell of the diagonal, `height` of the way up."""
    font = Font(size=float(np.clip(max(14, 75 / count) / max(len(name), 1), 0.7, 1.35)), bold=True)
    x, y = panel.x.spaced(3)[1:2], panel.y.spaced(101)[[round(100 * height)]]
    panel.add(CELL_FRAME, Texts(x, y, [name], font))


def call_panel(function: PanelFunction, style: Style, *values: Floats) -> None:
    passed = style.without(*_TITLES).given
    function(*values, **{name: to_r(style.value(name)) for name in passed})


def draw_pairs(
    variables: Sequence[Variable],
    style: Style,
    lower: PanelFunction | bool | None = True,
    upper: PanelFunction | bool | None = True,
    diagonal: PanelFunction | None = None,
) -> Page:
    """Draw a scatterplot matrix. Each half is drawn by a function, as points, or not at all."""
    variables = [coded(each) for each in variables]
    names = as_labels(style.value("labels")) or [each.name for each in variables]

    def fill(panel: Panel, column: int, row: int) -> None:
        x, y = variables[column].numbers, variables[row].numbers
        draw = lower if row > column else upper
        if row == column:
            name_cell(panel, names[row % len(names)], len(variables), 0.85 if diagonal else 0.5)
            if diagonal:
                call_panel(diagonal, style, x)
        elif callable(draw):
            panel.add(CELL_FRAME)
            call_panel(draw, style, x, y)
        elif draw:
            add_series(panel.add(CELL_FRAME), x, y, style)

    return draw_matrix(variables, style, fill)


def coded(variable: Variable) -> Variable:
    """Text as the numbers of its sorted values, as in R's `data.matrix`."""
    if variable.values.kind != "character":
        return variable
    codes = encode(variable.values)[0]
    return Variable(variable.name, to_r(np.where(codes < 0, np.nan, codes + 1)))


@r_function("pairs", "pairs.default", package="graphics", invisible=True)
def pairs(
    x: Data,
    labels: Data = None,
    panel: PanelFunction | None = None,
    *,
    data: Data = None,
    subset: Promise | Data = None,
    lower_panel: PanelFunction | bool | None = True,
    upper_panel: PanelFunction | bool | None = True,
    diag_panel: PanelFunction | None = None,
    **pars: Data,
) -> Page:
    """Plot each pair of a table's columns, or of a formula's variables as in "~ a + b + c".

    A panel function gets x and y, and adds to the current plot. `None` leaves a half empty.
    """
    style = Style(pars)
    if is_formula(x):
        data, labels = (labels, None) if data is None else (data, labels)
        response, predictors, _, _ = formula_variables(x, data, subset, Style({}))
        variables = [response, *predictors] if response else predictors
    else:
        variables = columns_of(to_vector(x))
    lower, upper = (panel or half if half is True else half for half in (lower_panel, upper_panel))
    return draw_pairs(variables, style.over(labels=labels), lower, upper, diag_panel)
