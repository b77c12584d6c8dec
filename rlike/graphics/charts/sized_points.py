"""Scatter plots whose marks have a size: circles and squares, and counts of coincident points."""

from __future__ import annotations

import numpy as np

from rlike.errors import RlikeError
from rlike.graphics.axes import start_plot
from rlike.graphics.coordinates import pair
from rlike.graphics.device import current_panel
from rlike.graphics.marks import INK, Texts
from rlike.graphics.page import Panel
from rlike.graphics.style import Style
from rlike.language import r_function
from rlike.values import Data, to_floats

_CIRCLE, _SQUARE = 21, 22
_SYMBOL_INCHES, _PANEL_INCHES = 0.075, 5.75


@r_function("symbols", package="graphics", invisible=True)
def _symbols(
    x: Data,
    y: Data = None,
    circles: Data = None,
    squares: Data = None,
    *,
    inches: float = 1,
    add: bool = False,
    fg: Data = None,
    **pars: Data,
) -> Panel:
    """The largest circle has a radius of `inches`, and the largest square a side."""
    if (circles is None) == (squares is None):
        raise RlikeError("exactly one of 'circles' and 'squares' must be given")
    (across, up), style = pair(x, y), Style(pars, lacking="rectangles stars thermometers boxplots")
    if add:
        panel = current_panel(None)
    else:
        panel = start_plot(across.numbers, up.numbers, style, across.name, up.name)
    widths = to_floats(squares) if circles is None else 2 * to_floats(circles)
    if inches:
        scale = inches * (1 if circles is None else 2) / float(np.nanmax(widths))
    else:
        scale = _PANEL_INCHES / abs(panel.x.high - panel.x.low)
    shape, sizes = _SQUARE if circles is None else _CIRCLE, widths * scale / _SYMBOL_INCHES
    marks = style.without("cex", "pch").over(cex=sizes, pch=shape, col=INK if fg is None else fg)
    return panel.add(marks.points(across.numbers, up.numbers))


@r_function("sunflowerplot", package="graphics", invisible=True)
def _sunflowerplot(x: Data, y: Data = None, **pars: Data) -> Panel:
    """Where R draws a petal for each of several coincident points, this writes their number."""
    (across, up), style = pair(x, y), Style(pars).over(pch=16)
    places, counts = np.unique([across.numbers, up.numbers], axis=1, return_counts=True)
    panel = start_plot(places[0], places[1], style, across.name, up.name)
    shared, labels = places[:, counts > 1], counts[counts > 1].astype(str).tolist()
    numbers = Texts(shared[0], shared[1], labels, anchor=(-0.6, -0.3))
    return panel.add(style.points(places[0], places[1]), numbers)
