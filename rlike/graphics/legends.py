"""R's `legend`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rlike.errors import RlikeError, did_you_mean
from rlike.graphics.coordinates import pair
from rlike.graphics.device import current_panel
from rlike.graphics.labels import as_labels
from rlike.graphics.marks import CLEAR, INK, Font, Key, Legend
from rlike.graphics.page import Panel
from rlike.graphics.style import Style, as_symbols
from rlike.language import r_function
from rlike.values import Data, to_floats, to_r

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_KEYWORDS = "bottomright bottom bottomleft left topleft top topright right center"
_OWN = "pt_bg pt_cex text_col xjust yjust box_lty"


@r_function("legend", package="graphics", invisible=True)
def legend(
    x: Data = None,
    y: Data = None,
    legend: Data = None,
    fill: Data = None,
    col: Data = None,
    *,
    ncol: int = 1,
    horiz: bool = False,
    title: Data = None,
    inset: Data = 0,
    ax: Axes | None = None,
    **pars: Data,
) -> Panel:
    """Add a legend at a keyword such as "topleft", or with its top left corner at (x, y).

    Entries show lines if `lty` or `lwd` is given, symbols for `pch`, and boxes for `fill`.
    With no place, as from `locator()`, it goes where it hides least.
    """
    if legend is None:
        y, legend = None, y
    labels = as_labels(legend)
    if not labels:
        raise RlikeError("'legend' is of length 0")
    style = Style(pars, also=_OWN, col=col, fill=fill, title=title)
    across, up = np.resize(to_floats(inset), 2)
    mark = Legend(
        [legend_key(label, style, index) for index, label in enumerate(labels)],
        legend_place(x, y),
        style.title("title", None),
        len(labels) if horiz else max(1, ncol),
        style.word("bty", "o") != "n" and style.word("box_lty", "1") != "0",
        (across, up),
        style.colour("bg", Legend.background),
        (style.number("xjust", 0), style.number("yjust", 1)),
    )
    return current_panel(ax).add(mark)


def legend_key(label: str, style: Style, index: int) -> Key:
    """The entry for the `index`th of the series that a style describes."""
    has_line = style.value("lty") is not None or style.value("lwd") is not None
    symbols = as_symbols(style.value("pch"))
    pch = to_r(style.value("pch"))
    if len(symbols) == 1 and pch.kind == "character" and pch.data[0]:
        symbols = as_symbols(list(pch.data[0]))
    symbol = symbols[index % len(symbols)] if len(symbols) else np.nan
    size = style.number("cex", 1)
    return Key(
        label,
        style.pen(index=index) if has_line else None,
        None if np.isnan(symbol) else symbol,
        style.colour("col", INK, index),
        style.colour("pt_bg", CLEAR, index),
        style.number("pt_cex", size, index),
        style.colour("fill", CLEAR, index) if style.vector("fill") else None,
        Font(style.colour("text_col", INK, index), size),
    )


def legend_place(x: Data, y: Data = None) -> str | tuple[float, float]:
    given = to_r(x)
    if given is None:
        return "best"
    if given.kind == "character":
        word, keywords = given.data[0], _KEYWORDS.split()
        begun = [word] if word in keywords else [each for each in keywords if each.startswith(word)]
        if len(begun) != 1:
            raise RlikeError(f"'{word}' is not a place for a legend{did_you_mean(word, keywords)}")
        return begun[0]
    across, up = pair(x, y)
    return float(across.numbers.min()), float(up.numbers.max())
