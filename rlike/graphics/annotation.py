"""Functions that add text, titles and axes to the current plot."""

from __future__ import annotations

from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Literal

import numpy as np

from rlike.errors import RlikeError
from rlike.graphics.additions import recycled
from rlike.graphics.axes import styled_axis, titles
from rlike.graphics.coordinates import coordinates, is_formula
from rlike.graphics.device import current_panel
from rlike.graphics.labels import as_labels
from rlike.graphics.marks import MarginText, Side, Texts
from rlike.graphics.page import Panel, Scale
from rlike.graphics.results import Plotted
from rlike.graphics.style import Style
from rlike.language import Dots, Promise, r_function
from rlike.numerics.arrays import Floats
from rlike.values import Data, Vector, has_kind, integer, to_floats, to_r

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Units = Literal["user", "figure", "inches"]

# For R's `pos` of below, left, above and right: the direction in which a label lies.
_DIRECTIONS = {1: (0, -1), 2: (-1, 0), 3: (0, 1), 4: (1, 0)}
_SIDES: dict[str, Side] = {"main": 3, "sub": 1, "xlab": 1, "ylab": 2}


@r_function("text", "text.default", package="graphics", invisible=True)
def text(
    x: Data,
    y: Data = None,
    labels: Promise | Data = None,
    adj: Data = None,
    pos: Data = None,
    offset: float = 0.5,
    *,
    data: Data = None,
    subset: Promise | Data = None,
    ax: Axes | None = None,
    **pars: Promise | Data,
) -> Panel:
    """Write labels at points: centred, or below, left, above or right for `pos` 1 to 4."""
    style = Style(pars, labels=labels, pos=pos)
    if labels is None and has_kind(to_r(y), "character"):
        y, style = None, style.over(labels=y)
    if y is not None and not is_formula(x):
        x, y = recycled(x, y)
    across, up, style = coordinates(x, y, style, data, subset)
    texts = as_labels(
        range(1, len(across) + 1) if style.value("labels") is None else style.value("labels")
    )
    count = max(len(across), len(texts)) if len(across) and texts else 0
    across, up, panel = np.resize(across, count), np.resize(up, count), current_panel(ax)
    anchor = np.r_[to_floats(adj), 0.5, 0.5][:2]
    looks = [(style.font(index=row), style.number("pos", 0, row)) for row in range(count)]
    for (font, side), run in groupby(range(count), looks.__getitem__):
        rows = list(run)
        mark = Texts(across[rows], up[rows], [texts[row % len(texts)] for row in rows], font)
        mark = replace(
            mark, anchor=tuple(anchor), degrees=style.number("srt", 0), clipped=style.clipped
        )
        if side in _DIRECTIONS:
            way = np.array(_DIRECTIONS[int(side)])
            mark = replace(mark, anchor=tuple(0.5 - way / 2), offset=tuple(offset * way))
        panel.add(mark)
    return panel


@r_function("title", package="graphics", invisible=True)
def title(
    main: Data = None,
    sub: Data = None,
    xlab: Data = None,
    ylab: Data = None,
    line: Data = None,
    outer: bool = False,
    *,
    ax: Axes | None = None,
    **pars: Data,
) -> Panel:
    """Add titles to the current plot, or with `outer` to its whole page.

    Each is put where it fits, unless a negative `line` moves it inside the plot.
    """
    panel, depth = current_panel(ax), np.r_[to_floats(line), 0][0]
    for mark in titles(Style(pars, main=main, sub=sub, xlab=xlab, ylab=ylab)):
        placed = MarginText(mark.text, _SIDES[mark.role], depth, font=mark.font)
        if outer:
            panel.page.caption(placed)
        else:
            panel.add(placed if depth < 0 else mark)
    return panel


@r_function("mtext", package="graphics", invisible=True)
def mtext(
    text: Data,
    side: Data = 3,
    line: Data = 0,
    outer: bool = False,
    at: Data = None,
    adj: Data = None,
    *,
    ax: Axes | None = None,
    **pars: Data,
) -> Panel:
    """Write in a margin: `side` 1 to 4 is the bottom, left, top or right."""
    panel, texts = current_panel(ax), as_labels(text)
    style = Style(pars, side=side, line=line, at=at, adj=adj)
    for row in range(max(len(texts), len(to_floats(at)), len(to_floats(side))) if texts else 0):
        place = style.number("at", np.nan, row)
        mark = MarginText(
            texts[row % len(texts)],
            _as_side(style.number("side", 3, row)),
            style.number("line", 0, row),
            None if np.isnan(place) else place,
            style.number("adj", 0.5, row),
            style.font(index=row),
        )
        if outer:
            panel.page.caption(replace(mark, along=mark.along if mark.at is None else mark.at))
        else:
            turned = style.number("las", 0) in ((2, 3) if mark.side % 2 else (1, 2))
            panel.add(replace(mark, perpendicular=turned))
    return panel


def _as_side(number: float) -> Side:
    if number not in _DIRECTIONS:
        raise RlikeError("'side' must be 1, 2, 3 or 4")
    return int(number)  # type: ignore[return-value]


@r_function("axTicks", package="graphics")
def _axis_ticks(side: Side) -> Floats:
    panel = current_panel()
    return (panel.x if side % 2 else panel.y).ticks()


@r_function("axis", package="graphics", invisible=True)
def axis(
    side: Side,
    at: Data = None,
    labels: Data = True,
    tick: bool = True,
    *,
    ax: Axes | None = None,
    **pars: Data,
) -> Plotted:
    """Add an axis on `side` 1 to 4, with ticks `at` these values and these `labels`."""
    panel, style, given = current_panel(ax), Style(pars), to_r(labels)
    is_switch = given is None or (has_kind(given, "logical") and len(given) == 1)
    texts = (None if given is None or given.data[0] else []) if is_switch else as_labels(labels)
    if texts and len(texts) != len(to_floats(at)):
        raise RlikeError(f"'at' and 'labels' lengths differ, {len(to_floats(at))} != {len(texts)}")
    mark = styled_axis(side, style, None if at is None else (to_floats(at), None))
    panel.add(replace(mark, labels=texts, ticks=tick))
    places = (panel.x if side % 2 else panel.y).ticks() if at is None else np.sort(to_floats(at))
    return Plotted(panel.page, places)


@r_function("identify", package="graphics")
def _identify(dots: Dots) -> Vector:
    """No point is ever clicked on, as when R runs a script."""
    return integer([])


@r_function("locator", package="graphics", invisible=True)
def _locator(dots: Dots) -> None:
    return None


def _text_extent(inches: list[float], scale: Scale, units: str, cex: float | None) -> Floats:
    """A length in inches, in other units. The plot is taken to be of the usual five inches."""
    return (
        np.multiply(inches, cex or 1)
        * {"inches": 1, "figure": 1 / 7, "user": np.ptp(scale.linear(scale[:2])) / 5}[units]
    )


@r_function("strwidth", package="graphics")
def _text_width(s: Data, units: Units = "user", cex: float | None = None) -> Floats:
    widths = [0.085 * max(map(len, label.split("\n"))) for label in as_labels(s)]
    return _text_extent(widths, current_panel().x, units, cex)


@r_function("strheight", package="graphics")
def _text_height(s: Data, units: Units = "user", cex: float | None = None) -> Floats:
    heights = [0.12 + 0.2 * label.count("\n") for label in as_labels(s)]
    return _text_extent(heights, current_panel().y, units, cex)
