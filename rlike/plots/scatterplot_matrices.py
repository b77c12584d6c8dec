"""car's scatterplot matrix, with each variable's distribution on the diagonal."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import numpy as np

from rlike.graphics.additions import filled, rectangles
from rlike.graphics.charts.densities import density
from rlike.graphics.charts.histograms import count_cells
from rlike.graphics.charts.scatter_matrices import CELL_FRAME, coded, draw_matrix, name_cell
from rlike.graphics.coordinates import (
    columns_of,
    is_formula,
    named,
)
from rlike.graphics.labels import as_labels
from rlike.graphics.marks import BLUE, PALE_BLUE, Lines, Rug
from rlike.graphics.page import Page, Panel
from rlike.graphics.style import Style
from rlike.language import Promise, one_of, r_function
from rlike.numerics.arrays import Floats
from rlike.plots.identification import settings_of
from rlike.plots.panels import (
    group_style,
)
from rlike.plots.scatterplots import Sample, add_clouds
from rlike.values import Data, row_names_of, to_r, to_vector

if TYPE_CHECKING:
    pass


def _diagonal(option: Data) -> str:
    if to_r(option).kind == "character":
        option = {"method": option}
    given = settings_of(option, "diagonal", "method")
    method = "none" if given is None else Style({}, **given).word("method", "density")
    return one_of("diagonal", method, Literal["adaptiveDensity", "density", "histogram", "none"])


def _in_cell(panel: Panel, shares: Floats) -> Floats:
    """Heights from 0 to 1, scaled to fill the lower part of a diagonal cell."""
    return panel.y.low + (panel.y.high - panel.y.low) * (0.04 + 0.7 * shares)


def _add_histogram(panel: Panel, x: Floats) -> None:
    cells = count_cells(x, "x", "FD")
    base, tops = _in_cell(panel, np.outer([0, 1], cells.density / cells.density.max()))
    panel.add(
        filled(
            rectangles(cells.breaks[:-1], base, cells.breaks[1:], tops), Style({}), PALE_BLUE, BLUE
        )
    )


def _add_densities(panel: Panel, sample: Sample, x: Floats, style: Style) -> None:
    estimates = {
        k: density(x[rows]) for k, rows in enumerate(sample.groups.values()) if len(rows) > 1
    }
    top = max((estimate.y.max() for estimate in estimates.values()), default=1)
    for index, estimate in estimates.items():
        heights = _in_cell(panel, estimate.y / top)
        panel.add(Lines(estimate.x, heights, group_style(style, index).pen()))
    panel.add(Rug(x))


@r_function("scatterplotMatrix", "spm", package="car", invisible=True)
def scatterplot_matrix(
    x: Data,
    data: Data = None,
    *,
    subset: Promise | Data = None,
    smooth: Data = True,
    id: Data = False,
    reg_line: Data = True,
    legend: Data = True,
    var_labels: Data = None,
    diagonal: Data = True,
    groups: Data = None,
    **pars: Data,
) -> Page:
    """Draw `scatterplot`s of each pair of columns, or of "~ a + b | group", and densities."""
    lacking = "by_groups use plot_points"
    style = Style(pars, "ellipse", lacking, reg_line=reg_line, smooth=smooth, id=id).over(cex=0.8)
    by = [] if groups is None else [named("groups", groups)]
    if is_formula(x):
        sample = Sample.of_formula(x, data, subset, by)
    else:
        sample = Sample.of(columns_of(to_vector(x)), row_names_of(x), by)
    variables = list(map(coded, sample.variables))
    names = as_labels(var_labels) or [each.name for each in variables]
    shown = _diagonal(diagonal)

    def fill(panel: Panel, column: int, row: int) -> None:
        across, up = variables[column].numbers, variables[row].numbers
        if row != column:
            add_clouds(panel.add(CELL_FRAME), sample, across, up, style.over(lwd=1.2))
            return
        name_cell(panel, names[row % len(names)], len(variables), 0.5 if shown == "none" else 0.88)
        if shown == "histogram":
            _add_histogram(panel, across)
        elif shown != "none":
            _add_densities(panel, sample, across, style.over(lwd=1.2))
        if row == 0:
            panel.add(*sample.legend(legend, style, "right"))

    return draw_matrix(variables, style, fill)
