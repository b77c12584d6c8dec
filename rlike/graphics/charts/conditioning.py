"""Conditioning plots: one pair of variables for each level or range of others."""

from __future__ import annotations

from itertools import product

import numpy as np

from rlike.errors import RlikeError
from rlike.graphics.axes import add_series, scale_for
from rlike.graphics.charts.scatter_matrices import (
    CELL_FRAME,
    PanelFunction,
    call_panel,
    matrix_cell,
)
from rlike.graphics.coordinates import Variable, formula_variables
from rlike.graphics.device import Layout, own_layout
from rlike.graphics.marks import MarginText
from rlike.graphics.page import Page
from rlike.graphics.style import Style
from rlike.language import Formula, as_formula, r_function
from rlike.numerics.arrays import Bools
from rlike.syntax import Call, call
from rlike.values import Data, as_strings, encode


def _conditions(given: Variable, number: int, overlap: float) -> list[tuple[str, Bools]]:
    """The rows at each level of a factor, or in overlapping ranges of about equal counts."""
    if not given.values.is_numeric or given.values.kind == "logical":
        codes, levels = encode(given.values)
        return [
            (f"{given.name} = {level}", codes == k) for k, level in enumerate(as_strings(levels))
        ]
    x = given.numbers
    known = np.sort(x[~np.isnan(x)])
    size = len(known) / (number * (1 - overlap) + overlap)
    starts = np.arange(number) * (1 - overlap) * size
    ranges = zip(
        known[np.rint(1 + starts).astype(int) - 1],
        known[np.rint(size + starts).astype(int) - 1],
        strict=True,
    )
    return [
        (f"{given.name}: {a:.4g} to {b:.4g}", (x >= a) & (x <= b)) for a, b in dict.fromkeys(ranges)
    ]


def _variables(formula: Formula, data: Data) -> tuple[Variable, Variable, list[Variable]]:
    right = formula.right
    if formula.response is None or not isinstance(right, Call) or right.name != "|":
        raise RlikeError("coplot() needs a formula such as y ~ x | a")
    plain = Formula(call("~", formula.response, call("+", *right.operands)), formula.env)
    y, (x, *given), _, _ = formula_variables(plain, data, None, Style({}))
    if y is None or len(given) not in (1, 2):
        raise RlikeError("coplot() needs one or two variables after the |")
    return x, y, given


@r_function("coplot", package="graphics", invisible=True)
def coplot(
    formula: Formula | str,
    data: Data = None,
    *,
    panel: PanelFunction | None = None,
    number: int = 6,
    overlap: float = 0.5,
    **pars: Data,
) -> Page:
    """Plot "y ~ x | a" or "y ~ x | a * b": y against x for each level or range of the rest."""
    style = Style(pars, also="rows columns show_given")
    x, y, given = _variables(as_formula(formula), data)
    sets = [_conditions(each, number, overlap) for each in reversed(given)]
    cells = list(product(*sets))
    rows = len(sets[0]) if len(sets) == 2 else style.number("rows", np.sqrt(len(cells)))
    columns = int(style.number("columns", np.ceil(len(cells) / rows)))
    scales = scale_for("x", x.numbers, style), scale_for("y", y.numbers, style)
    layout = Layout.matrix(-(-len(cells) // columns), columns, headroom=0.25)
    with own_layout(layout, style.title("main", None)):
        for place, conditions in enumerate(cells):
            cell = matrix_cell(*scales, place % columns == 0, place + columns >= len(cells))
            cell.add(CELL_FRAME, MarginText(", ".join(name for name, _ in conditions)))
            shown = np.flatnonzero(np.logical_and.reduce([chosen for _, chosen in conditions]))
            own = style.without("rows", "columns", "show_given").on_rows(shown)
            if panel and len(shown):
                call_panel(panel, own.over(col=1, pch=1), x.numbers[shown], y.numbers[shown])
            else:
                add_series(cell, x.numbers[shown], y.numbers[shown], own)
    cell.page.caption(MarginText(style.title("xlab", x.name) or "", 1))
    cell.page.caption(MarginText(style.title("ylab", y.name) or "", 2))
    return cell.page
