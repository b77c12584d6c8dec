"""Box plots that name their outliers, as car's do."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rlike.errors import UnsupportedError
from rlike.graphics.charts.boxplots import draw_boxes_by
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
from rlike.plots.identification import Labelling, largest, settings_of
from rlike.values import Data, RowNames, make_factor, row_names_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_MOST_NAMED_OUTLIERS = 10


def draw_labelled_boxes(
    y: Variable,
    by: list[Variable],
    names: RowNames,
    style: Style,
    ax: Axes | None,
    most: int = _MOST_NAMED_OUTLIERS,
) -> Ints:
    """Draw box plots and name up to `most` outliers on each side of each. Gives their positions."""
    boxes, codes = draw_boxes_by(y, by, style, ax), group_codes(by)[0]
    found = []
    for group, (low, *_, high) in enumerate(boxes.stats.T):
        for excess in (low - y.numbers, y.numbers - high):
            beyond = np.where((codes == group) & (excess > 0), excess, np.nan)
            rows = largest(beyond, most)
            found.append(rows if (beyond > 0).sum() > most else np.sort(rows))
    rows = np.concatenate(found)
    return Labelling(names).label_rows(current_panel(), codes.astype(float) + 1, y.numbers, rows)


def outlier_names(rows: Ints, names: RowNames) -> Plotted:
    result = Plotted(current_panel().page, names.take(rows).data.tolist() or None)
    return result if len(rows) else invisibly(result)


@r_function("Boxplot", package="car")
def _labelled_boxplot(
    y: Data,
    g: Data = None,
    *,
    data: Data = None,
    subset: Promise | Data = None,
    id: Data = True,
    **pars: Data,
) -> Plotted:
    style, given = Style(pars, lacking="horizontal=FALSE"), settings_of(id, "id", "n labels")
    if is_formula(y):
        response, by, _, names = formula_variables(
            y, g if data is None else data, subset, Style({})
        )
        values = response or by.pop()
    else:
        values, by, names = named("y", y), [] if g is None else [named("g", g)], row_names_of(y)
    whole = [Variable("", make_factor(np.zeros(len(names), np.intp), ["1"]))]
    if len(values.values) != len(names):
        raise UnsupportedError("Boxplot() does not support a matrix; use boxplot()")
    labelling = Labelling.of(
        False if given is None else {"n": _MOST_NAMED_OUTLIERS, **given}, names
    )
    names, most = labelling.names, 0 if given is None else labelling.count
    rows = draw_labelled_boxes(values, by or whole, names, style, None, most)
    if is_formula(y) or by or not len(rows) or "labels" in (given or ()):
        return outlier_names(rows, names)
    return Plotted(current_panel().page, rows + 1)
