"""Bar, dot and pie charts."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from rlike.errors import RlikeError
from rlike.graphics.additions import SHADING, filled, rectangles
from rlike.graphics.axes import Ticks, start_plot
from rlike.graphics.coordinates import Variable
from rlike.graphics.device import current_panel
from rlike.graphics.labels import as_labels
from rlike.graphics.marks import BLUE, GROUP_COLOURS, PALE_BLUE, Grid, Key, Legend, Texts
from rlike.graphics.page import Panel
from rlike.graphics.results import Plotted
from rlike.graphics.style import Style
from rlike.language import call_function, r_function
from rlike.numerics.arrays import Floats
from rlike.values import (
    Data,
    Vector,
    double,
    has_kind,
    make_matrix,
    to_floats,
    to_r,
    to_vector,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_OWN = f"{SHADING} add"


def _row_and_column_names(heights: Vector) -> tuple[list[str], list[str]]:
    names = heights.dimnames or [heights.names]
    rows, columns = [None, *names][-2:]
    return as_labels(rows), as_labels(columns)


def _gaps(shape: tuple[int, ...], space: Data, grouped: bool) -> Floats:
    """The space before each bar, in mean bar widths."""
    given = to_floats(space) if space is not None else np.array([0.0, 1.0] if grouped else [0.2])
    if grouped and len(given) == 2:
        return np.tile(np.r_[given[1], np.full(shape[0] - 1, given[0])], shape[1])
    return np.resize(given, shape[0] * shape[1] if grouped else shape[1])


def _bars(values: Floats, width: Floats, gaps: Floats, grouped: bool) -> tuple[Floats, Floats]:
    """The middle of each bar, and the outline of each value's part of one."""
    widths = np.resize(width, len(gaps))
    mids = np.cumsum(gaps * widths.mean() + widths) - widths / 2
    tops = (values if grouped else values.cumsum(axis=0)).ravel("F")
    left, right = (np.repeat(mids + side * widths / 2, len(tops) // len(mids)) for side in (-1, 1))
    return mids, rectangles(left, tops - values.ravel("F"), right, tops)


def _name_ticks(names: list[str], mids: Floats, groups: int) -> Ticks:
    """A name under each bar, or else under each group of bars."""
    centres = mids if len(names) == len(mids) else mids.reshape(groups, -1).mean(axis=1)
    if names and len(names) != len(centres):
        raise RlikeError("incorrect number of names")
    return centres[: len(names)], names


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
    table, style = to_vector(height), Style(pars, _OWN, lacking="offset plot data")
    if not table.is_numeric or table.n_axes > 2 or not len(table):
        raise RlikeError("'height' must be a numeric vector or matrix")
    values, is_matrix = np.atleast_2d(table.array), table.is_matrix
    grouped = beside and is_matrix
    mids, outlines = _bars(values, to_floats(width), _gaps(values.shape, space, grouped), grouped)
    outlines = outlines[..., :: -1 if horiz else 1]
    rows, columns = _row_and_column_names(table)
    ticks = _name_ticks(as_labels(names_arg) or columns, mids, values.shape[1])
    if style.flag("add", False):
        panel = current_panel(ax)
    else:
        x_ticks, y_ticks = (None, ticks) if horiz else (ticks, None)
        panel = start_plot(
            outlines[..., 0], outlines[..., 1], style, ax=ax, x_ticks=x_ticks, y_ticks=y_ticks
        )
    fills = style.over(col=GROUP_COLOURS if is_matrix else PALE_BLUE).colours("col", "")
    if is_matrix and not (grouped and style.vector("col")):
        fills = np.resize(fills, len(values))
    border = "#FFFFFF" if is_matrix else BLUE
    panel.add(filled(outlines, style.without("col").over(col=fills), border=border))
    panel.add(*_legend(legend_text, rows, fills))
    shape = values.shape if grouped else (-1,) if is_matrix else (-1, 1)
    return Plotted(panel.page, mids.reshape(shape, order="F"))


def _legend(wanted: Data, rows: list[str], fills: NDArray[np.str_]) -> list[Legend]:
    given = to_r(wanted)
    is_switch = has_kind(given, "logical")
    labels = rows * bool(given.data[0]) if is_switch else as_labels(wanted)
    keys = [Key(label, box=fills[row % len(fills)]) for row, label in enumerate(labels)]
    return [Legend(keys, "beside", framed=False)] if keys else []


def draw_counts(factor: Vector, style: Style, ax: Axes | None) -> Plotted:
    """A bar for each level of a factor."""
    levels = factor.attrs["levels"]
    counts = np.bincount(factor.codes[factor.codes >= 0], minlength=len(levels))
    return barplot(double(counts, levels), ax=ax, **style.given)


def draw_shares(x: Variable, y: Variable, style: Style, ax: Axes | None) -> Plotted:
    """R's spine plot of two factors."""
    counts = call_function("table", x.values, y.values)
    return draw_mosaic(counts, style.over(xlab=x.name, ylab=f"Share of {y.name}"), ax)


def draw_mosaic(table: Vector, style: Style, ax: Axes | None) -> Plotted:
    """A bar for each row of a table, as wide as its total and divided among the columns."""
    (across, up), totals = _row_and_column_names(table), table.array.sum(axis=1)
    shares = make_matrix(
        table.array.T / np.where(totals > 0, totals, 1), up or None, across or None
    )
    return barplot(shares, totals, 0.05, legend_text=True, ax=ax, **style.given)


@r_function("dotchart", package="graphics", invisible=True)
def dotchart(x: Data, labels: Data = None, *, ax: Axes | None = None, **pars: Data) -> Panel:
    """Draw Cleveland's dot chart: a labelled row for each value, the first at the bottom."""
    vector, style = to_vector(x), Style(pars, lacking="groups gdata")
    values, rows = to_floats(vector), np.arange(1.0, len(vector) + 1)
    names = as_labels(labels) or _row_and_column_names(vector)[1]
    panel = start_plot(values, [0.5, len(rows) + 0.5], style, ax=ax, y_ticks=(rows, names))
    return panel.add(Grid(upright=False), style.points(values, rows))


@r_function("pie", package="graphics", invisible=True)
def pie(
    x: Data, labels: Data = None, *, clockwise: bool = False, ax: Axes | None = None, **pars: Data
) -> Panel:
    """Draw a pie chart, from three o'clock, or `clockwise` from twelve."""
    vector, style = (
        to_vector(x),
        Style(pars, "border").over(col=GROUP_COLOURS, asp=1, axes=False),
    )
    values = to_floats(vector)
    if not ((values >= 0).all() and values.any()):
        raise RlikeError("'x' values must be positive.")
    turns = 2 * np.pi * np.cumsum(np.r_[0, values]) / values.sum()
    turns = np.pi / 2 - turns if clockwise else turns
    arcs = np.exp(1j * np.linspace(turns[:-1], turns[1:], 101).T)
    slices = [np.column_stack([np.r_[0, arc.real], np.r_[0, arc.imag]]) for arc in arcs]
    panel = start_plot([-1.25, 1.25], [-1.15, 1.15], style, ax=ax)
    panel.add(filled(slices, style, border="#FFFFFF"))
    names = (
        as_labels(labels) or _row_and_column_names(vector)[1] or as_labels(range(1, len(arcs) + 1))
    )
    for name, middle in zip(names, 1.05 * arcs[:, 50:51], strict=False):
        panel.add(Texts(middle.real, middle.imag, [name], anchor=(float(middle.real[0] < 0), 0.5)))
    return panel
