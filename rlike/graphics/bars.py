"""Bar charts and dot charts."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from rlike.errors import RlikeError
from rlike.graphics.additions import SHADING, filled, floats, rectangles
from rlike.graphics.axes import start_plot
from rlike.graphics.coordinates import Variable
from rlike.graphics.device import current_panel
from rlike.graphics.labels import as_labels
from rlike.graphics.marks import BLUE, GROUP_COLOURS, PALE_BLUE, Grid, Key, Legend
from rlike.graphics.page import Panel
from rlike.graphics.results import Plotted
from rlike.graphics.style import Style
from rlike.language import r_function
from rlike.numerics.arrays import Floats
from rlike.values import Data, Vector, as_vector, double, make_matrix, to_r

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_OWN = f"{SHADING} add"


def _row_and_column_names(heights: Vector) -> tuple[list[str], list[str]]:
    names = heights.dimnames or [heights.names]
    rows, columns = [None, *names][-2:]
    return as_labels(rows), as_labels(columns)


def _gaps(shape: tuple[int, ...], space: Data, grouped: bool) -> Floats:
    """The space before each bar, in mean bar widths."""
    given = floats(space) if space is not None else np.array([0.0, 1.0] if grouped else [0.2])
    if grouped and len(given) == 2:
        return np.tile(np.r_[given[1], np.full(shape[0] - 1, given[0])], shape[1])
    return np.resize(given, shape[0] * shape[1] if grouped else shape[1])


@r_function("barplot", package="graphics", invisible=True)
def barplot(
    height: Data,
    width: Data = 1,
    space: Data = None,
    names_arg: Data = None,
    legend_text: Data = None,
    beside: bool = False,
    horiz: bool = False,
    *,
    ax: Axes | None = None,
    **pars: Data,
) -> Plotted:
    """Draw a bar for each value; a matrix's columns are stacked, or grouped if `beside`.

    The result's `value` is the middle of each bar.
    """
    table, style = as_vector(to_r(height)), Style(pars, _OWN, lacking="offset plot data")
    if not table.is_numeric or len(table.dim or ()) > 2 or not len(table):
        raise RlikeError("'height' must be a numeric vector or matrix")
    values, is_matrix = np.atleast_2d(table.array), len(table.dim or ()) == 2
    grouped = beside and is_matrix
    gaps = _gaps(values.shape, space, grouped)
    widths = np.resize(floats(width), len(gaps))
    mids = np.cumsum(gaps * widths.mean() + widths) - widths / 2
    tops = (values if grouped else values.cumsum(axis=0)).ravel("F")
    bases = tops - values.ravel("F")
    left, right = (np.repeat(mids + side * widths / 2, len(tops) // len(mids)) for side in (-1, 1))
    rows, columns = _row_and_column_names(table)
    names = as_labels(names_arg) or columns
    centres = mids if len(names) == len(mids) else mids.reshape(values.shape[1], -1).mean(axis=1)
    if names and len(names) != len(centres):
        raise RlikeError("incorrect number of names")
    span, reach, ticks = np.r_[left, right], np.r_[0, tops], (centres[: len(names)], names)
    if style.flag("add", False):
        panel = current_panel(ax)
    elif horiz:
        panel = start_plot(reach, span, style, ax=ax, y_ticks=ticks)
    else:
        panel = start_plot(span, reach, style, ax=ax, x_ticks=ticks)
    fills = style.over(col=GROUP_COLOURS if is_matrix else PALE_BLUE).colours("col", "")
    fills = (
        np.resize(fills, len(values))
        if is_matrix and not (grouped and style.vector("col"))
        else fills
    )
    outlines = rectangles(left, bases, right, tops)[..., :: -1 if horiz else 1]
    shapes = filled(
        outlines, style.without("col").over(col=fills), border="#FFFFFF" if is_matrix else BLUE
    )
    panel.add(shapes, *_legend(legend_text, rows, fills))
    return Plotted(panel.page, mids.reshape(values.shape, order="F") if grouped else mids)


def _legend(wanted: Data, rows: list[str], fills: NDArray[np.str_]) -> list[Legend]:
    given = to_r(wanted)
    is_switch = getattr(given, "kind", "") == "logical"
    labels = rows * bool(given.data[0]) if is_switch else as_labels(wanted)
    keys = [Key(label, box=fills[row % len(fills)]) for row, label in enumerate(labels)]
    return [Legend(keys, "beside", framed=False)] if keys else []


def draw_counts(factor: Vector, style: Style, ax: Axes | None) -> Plotted:
    """A bar for each level of a factor."""
    levels = factor.attrs["levels"]
    counts = np.bincount(factor.codes[factor.codes >= 0], minlength=len(levels))
    return barplot(double(counts, levels), ax=ax, **style.given)


def draw_shares(x: Variable, y: Variable, style: Style, ax: Axes | None) -> Plotted:
    """R's spine plot: each level of `x` is a bar as wide as its count, divided by `y`."""
    across, up = x.values.attrs["levels"], y.values.attrs["levels"]
    counts = np.zeros((len(up), len(across)))
    known = (x.values.codes >= 0) & (y.values.codes >= 0)
    np.add.at(counts, (y.values.codes[known], x.values.codes[known]), 1)
    totals = counts.sum(axis=0)
    shares = make_matrix(counts / np.maximum(totals, 1), up, across)
    pars = style.over(xlab=x.name, ylab=f"Share of {y.name}").given
    return barplot(shares, totals, 0.05, legend_text=True, ax=ax, **pars)


@r_function("dotchart", package="graphics", invisible=True)
def dotchart(x: Data, labels: Data = None, *, ax: Axes | None = None, **pars: Data) -> Panel:
    """Draw Cleveland's dot chart: a labelled row for each value, the first at the bottom."""
    vector, style = as_vector(to_r(x)), Style(pars, lacking="groups gdata")
    values, rows = floats(vector), np.arange(1.0, len(vector) + 1)
    names = as_labels(labels) or _row_and_column_names(vector)[1]
    panel = start_plot(values, [0.5, len(rows) + 0.5], style, ax=ax, y_ticks=(rows, names))
    return panel.add(Grid(upright=False), style.points(values, rows))
