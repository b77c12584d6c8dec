"""Box plots that name their outliers, as car's do."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rlike.graphics.boxplots import draw_boxes_by
from rlike.graphics.coordinates import (
    Variable,
    formula_variables,
    group_codes,
    is_formula,
    named,
)
from rlike.graphics.device import current_panel
from rlike.graphics.results import Plotted, invisibly
from rlike.graphics.style import Style
from rlike.language import Promise, r_function
from rlike.numerics.arrays import Ints
from rlike.plots.identification import Labelling, largest
from rlike.values import Data, RowNames, make_factor, row_names_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_MOST_NAMED_OUTLIERS = 10


def draw_labelled_boxes(
    y: Variable, by: list[Variable], names: RowNames, style: Style, ax: Axes | None
) -> Ints:
    """Draw box plots and name up to ten outliers on each side of each. Gives their positions."""
    boxes, codes = draw_boxes_by(y, by, style, ax), group_codes(by)[0]
    found = []
    for group, (low, *_, high) in enumerate(boxes.stats.T):
        for excess in (low - y.numbers, y.numbers - high):
            beyond = np.where((codes == group) & (excess > 0), excess, np.nan)
            rows = largest(beyond, _MOST_NAMED_OUTLIERS)
            found.append(rows if (beyond > 0).sum() > _MOST_NAMED_OUTLIERS else np.sort(rows))
    rows = np.concatenate(found)
    return Labelling(names).label_rows(current_panel(), codes.astype(float) + 1, y.numbers, rows)


def outlier_names(rows: Ints, names: RowNames) -> Plotted:
    result = Plotted(current_panel().page, names.take(rows).data.tolist() or None)
    return result if len(rows) else invisibly(result)


@r_function("Boxplot", package="car")
def _labelled_boxplot(
    y: Data, g: Data = None, *, data: Data = None, subset: Promise | Data = None, **pars: Data
) -> Plotted:
    style = Style(pars, lacking="id horizontal=FALSE")
    if is_formula(y):
        response, by, _, names = formula_variables(
            y, g if data is None else data, subset, Style({})
        )
        values = response or by.pop()
    else:
        values, by, names = named("y", y), [] if g is None else [named("g", g)], row_names_of(y)
    whole = [Variable("", make_factor(np.zeros(len(names), np.intp), ["1"]))]
    rows = draw_labelled_boxes(values, by or whole, names, style, None)
    if is_formula(y) or by or not len(rows):
        return outlier_names(rows, names)
    return Plotted(current_panel().page, rows + 1)
