"""Functions that add points, lines and shapes to the current plot."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rlike.errors import RlikeError, warn
from rlike.graphics.axes import BOX_SIDES, add_series
from rlike.graphics.coordinates import coordinates, pair
from rlike.graphics.device import current_panel
from rlike.graphics.marks import (
    CLEAR,
    GREY,
    INK,
    ArrowHeads,
    Axis,
    Frame,
    Grid,
    Lines,
    Pen,
    Polygons,
    Rug,
    Segments,
    Side,
)
from rlike.graphics.page import Panel
from rlike.graphics.style import Style
from rlike.language import Promise, call_function, r_function
from rlike.numerics.arrays import Floats
from rlike.values import Data, Opaque, to_floats, to_r

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LINE = Pen(width=1.2)


def recycled(*values: Data) -> list[Floats]:
    """The values as numbers, each repeated to the length of the longest."""
    parts = list(map(to_floats, values))
    count = max(map(len, parts))
    if count and not all(map(len, parts)):
        raise RlikeError("cannot mix zero-length and non-zero-length coordinates")
    return [np.resize(part, count) for part in parts]


@r_function("points", "points.default", package="graphics", invisible=True, generic=True)
def points(
    x: Data,
    y: Data = None,
    type: str = "p",
    *,
    data: Data = None,
    subset: Promise | Data = None,
    ax: Axes | None = None,
    **pars: Promise | Data,
) -> Panel:
    """Add points to the current plot: two vectors, a list with x and y, or a formula."""
    across, up, style = coordinates(x, y, Style(pars), data, subset)
    return add_series(current_panel(ax), across, up, style, type)


@r_function("lines", "lines.default", package="graphics", invisible=True, generic=True)
def lines(
    x: Data,
    y: Data = None,
    type: str = "l",
    *,
    data: Data = None,
    subset: Promise | Data = None,
    ax: Axes | None = None,
    **pars: Promise | Data,
) -> Panel:
    """Join points in the order given, on the current plot."""
    across, up, style = coordinates(x, y, Style(pars), data, subset)
    return add_series(current_panel(ax), across, up, style, type)


@r_function("abline", package="graphics", invisible=True)
def abline(
    a: Data = None,
    b: Data = None,
    h: Data = None,
    v: Data = None,
    reg: Data = None,
    coef: Data = None,
    untf: bool = False,
    *,
    ax: Axes | None = None,
    **pars: Data,
) -> Panel:
    """Add straight lines: a fit's, intercept `a` and slope `b`, horizontal `h` or vertical `v`."""
    panel, style = current_panel(ax), Style(pars)
    source = next((each for each in (reg, coef, a) if each is not None), None)
    if source is not None:
        intercept, slope = _coefficients(to_r(source), b)
        if untf:
            x = panel.x.spaced(101)
            panel.add(Lines(x, intercept + slope * x, style.pen(_LINE)))
        else:
            panel.rule(intercept, slope, style.pen(_LINE))
    for places, draw in ((to_floats(h), panel.across), (to_floats(v), panel.upright)):
        for pen, rows in style.pens(len(places)).items():
            draw(places[rows], pen)
    return panel


def _coefficients(source: Any, slope: Data) -> Floats:
    if isinstance(source, Opaque) or source.kind == "list":
        found = to_floats(call_function("coef", source))
        if len(found) > 2:
            warn(f"only using the first two of {len(found)} regression coefficients")
        found = np.r_[0, found] if len(found) == 1 else found
    else:
        found = (
            to_floats(source) if slope is None else np.r_[to_floats(source)[:1], to_floats(slope)]
        )
    if len(found) < 2 or not np.isfinite(found[:2]).all():
        raise RlikeError("a line needs a finite intercept and slope")
    return found[:2]


def _segments(ends: list[Floats], style: Style, panel: Panel, heads: ArrowHeads | None) -> Panel:
    for pen, rows in style.pens(len(ends[0])).items():
        x0, y0, x1, y1 = (end[rows] for end in ends)
        panel.add(Segments(x0, y0, x1, y1, pen, heads))
    return panel


def _ends(x0: Data, y0: Data, x1: Data, y1: Data) -> list[Floats]:
    if x1 is None and y1 is None:
        raise RlikeError("one of 'x1' and 'y1' must be given")
    return recycled(x0, y0, x0 if x1 is None else x1, y0 if y1 is None else y1)


@r_function("segments", package="graphics", invisible=True)
def segments(
    x0: Data,
    y0: Data,
    x1: Data = None,
    y1: Data = None,
    col: Data = None,
    *,
    ax: Axes | None = None,
    **pars: Data,
) -> Panel:
    """Add lines from each (x0, y0) to its (x1, y1)."""
    return _segments(_ends(x0, y0, x1, y1), Style(pars, col=col), current_panel(ax), None)


@r_function("arrows", package="graphics", invisible=True)
def arrows(
    x0: Data,
    y0: Data,
    x1: Data = None,
    y1: Data = None,
    length: float = 0.25,
    angle: float = 30,
    code: Literal[0, 1, 2, 3] = 2,
    col: Data = None,
    *,
    ax: Axes | None = None,
    **pars: Data,
) -> Panel:
    """Add arrows, with heads `length` inches long at the start (code 1), end (2) or both (3)."""
    heads = ArrowHeads(code in (1, 3), code in (2, 3), length, angle)
    return _segments(_ends(x0, y0, x1, y1), Style(pars, col=col), current_panel(ax), heads)


def rectangles(left: Floats, bottom: Floats, right: Floats, top: Floats) -> Floats:
    """The outlines of rectangles, for `Polygons`."""
    corners = np.broadcast_arrays(left, bottom, right, bottom, right, top, left, top)
    return np.column_stack(corners).reshape(-1, 4, 2)


def filled(outlines: Any, style: Style, fill: str = CLEAR, border: str = INK) -> Polygons:
    """Shapes filled with `col` and edged with `border`. Hatching is shown as a tint."""
    fills = np.resize(style.colours("col", fill), len(outlines))
    if style.number("density", -1) >= 0:
        tinted = [(INK if each == CLEAR else each[:7]) + "50" for each in fills]
        fills = np.array(tinted if style.number("density", 0) else [CLEAR])
    pen = replace(style.pen(Pen(width=0.8)), colour=style.colour("border", border))
    return Polygons(outlines, fills, pen)


SHADING = "border density angle"


@r_function("rect", package="graphics", invisible=True)
def rect(
    xleft: Data, ybottom: Data, xright: Data, ytop: Data, *, ax: Axes | None = None, **pars: Data
) -> Panel:
    """Add rectangles, filled with `col` and edged with `border`."""
    outlines = rectangles(*recycled(xleft, ybottom, xright, ytop))
    return current_panel(ax).add(filled(outlines, Style(pars, also=SHADING)))


@r_function("polygon", package="graphics", invisible=True)
def polygon(x: Data, y: Data = None, *, ax: Axes | None = None, **pars: Data) -> Panel:
    """Add a polygon, or several if NAs part them, filled with `col` and edged with `border`."""
    corners = np.column_stack([variable.numbers for variable in pair(x, y)])
    parts = np.split(corners, np.flatnonzero(np.isnan(corners).any(axis=1)))
    outlines = [part[~np.isnan(part).any(axis=1)] for part in parts]
    return current_panel(ax).add(filled(outlines, Style(pars, also=SHADING)))


@r_function("rug", package="graphics", invisible=True)
def rug(
    x: Data, ticksize: float = 0.03, side: Side = 1, *, ax: Axes | None = None, **pars: Data
) -> Panel:
    """Mark each value with a short tick along one side."""
    pen = Style(pars).pen(Pen(width=0.5))
    return current_panel(ax).add(Rug(to_floats(x), side, pen, abs(ticksize)))


@r_function("grid", package="graphics", invisible=True)
def grid(nx: Data = None, ny: Data = "nx", *, ax: Axes | None = None, **pars: Data) -> Panel:
    """Add grid lines: at the ticks, or making `nx` by `ny` cells. NA leaves a direction out."""
    panel, pen = current_panel(ax), Style(pars).pen(Pen("#DDDDDD", width=0.7))
    ny = nx if isinstance(ny, str) else ny
    for cells, scale, draw in ((nx, panel.x, panel.upright), (ny, panel.y, panel.across)):
        if cells is not None and to_floats(cells)[0] >= 1:
            draw(scale.spaced(int(to_floats(cells)[0]) + 1)[1:-1], pen)
        elif cells is None and not panel.marks_of(Axis):
            draw(scale.ticks(), pen)
    return panel.add(Grid(nx is None, ny is None, pen))


@r_function("box", package="graphics", invisible=True)
def _box(which: Literal["plot"] = "plot", **pars: Data) -> Panel:
    style = Style(pars)
    sides = BOX_SIDES.get(style.word("bty", "o").lower(), BOX_SIDES["o"])
    return current_panel().add(Frame(sides, style.pen(Pen(GREY))))
