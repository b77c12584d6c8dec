"""The steps that every plot shares: choose the scales, draw axes and titles, add a series."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from rlike.errors import RlikeError, warn
from rlike.graphics.device import new_panel
from rlike.graphics.marks import INK, Axis, Frame, Lines, Pen, Segments, Side, Title
from rlike.graphics.page import Panel, Scale
from rlike.graphics.style import Style
from rlike.language import r_function
from rlike.numerics.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Ticks = tuple[ArrayLike, Sequence[str] | None]
"""Where an axis has its ticks, and their labels."""

BOX_SIDES: dict[str, tuple[Side, ...]] = {
    "o": (1, 2, 3, 4),
    "l": (1, 2),
    "7": (3, 4),
    "c": (1, 2, 3),
    "[": (1, 2, 3),
    "]": (1, 3, 4),
    "u": (1, 2, 4),
    "n": (),
}


def start_plot(
    x: ArrayLike,
    y: ArrayLike,
    style: Style,
    xlab: str | None = None,
    ylab: str | None = None,
    main: str | None = None,
    ax: Axes | None = None,
    x_ticks: Ticks | None = None,
    y_ticks: Ticks | None = None,
) -> Panel:
    """A new panel that covers `x` and `y`, with axes and titles. `style` overrides the titles."""
    if set(style.word("log", "")) - set("xy"):
        raise RlikeError(f"""invalid 'log="{style.word("log", "")}"' specification""")
    aspect = style.number("asp", 0)
    panel = new_panel(
        scale_for("x", x, style),
        scale_for("y", y, style),
        ax,
        aspect=aspect if aspect > 0 else None,
        square=style.word("pty", "m") == "s",
        bare=not style.flag("axes", True),
    )
    has_axes = style.flag("axes", True)
    sides: tuple[tuple[Side, str, Ticks | None], ...] = ((1, "xaxt", x_ticks), (2, "yaxt", y_ticks))
    for side, switch, ticks in sides:
        if has_axes and style.word(switch, "s") != "n":
            panel.add(styled_axis(side, style, ticks))
    if style.flag("frame_plot", style.flag("frame", has_axes)):
        panel.add(Frame(BOX_SIDES.get(style.word("bty", "l").lower(), (1, 2))))
    if style.flag("ann", True):
        panel.add(*titles(style, main=main, xlab=xlab, ylab=ylab))
    return panel


def scale_for(name: str, values: ArrayLike, style: Style) -> Scale:
    """The "x" or "y" scale: the user's limits, or else those of the values."""
    log, padded = name in style.word("log", ""), style.word(name + "axs", "r") != "i"
    if log and (omitted := int(np.count_nonzero(np.less_equal(values, 0)))):
        warn(f"{omitted} {name} value{'s' * (omitted > 1)} <= 0 omitted from logarithmic plot")
    if style.vector(name + "lim") is None:
        return Scale.covering(values, log=log, padded=padded)
    limits = style.numbers(name + "lim", 0)
    if len(limits) != 2 or not np.isfinite(limits).all():
        raise RlikeError(f"'{name}lim' must be two finite numbers")
    if log and limits.min() <= 0:
        warn(f"'{name}lim' is not positive, so the logarithmic axis starts at the data")
        return Scale.covering(values, limits, log=True, padded=padded)
    return Scale.between(limits[0], limits[1], log, padded)


def styled_axis(side: Side, style: Style, ticks: Ticks | None = None) -> Axis:
    at, labels = (None, None) if ticks is None else (np.asarray(ticks[0], dtype=float), ticks[1])
    return Axis(side, at, labels, style.font("_axis"), style.number("las", 0) in (2, 3))


def titles(style: Style, **defaults: str | None) -> list[Title]:
    roles: tuple[Literal["main", "xlab", "ylab", "sub"], ...] = ("main", "xlab", "ylab", "sub")
    fonts = style.font("_main", 1.15, 2), style.font("_lab"), style.font("_lab"), style.font("_sub")
    texts = [style.title(role, defaults.get(role)) for role in roles]
    return [Title(r, text, font) for r, text, font in zip(roles, texts, fonts, strict=True) if text]


def add_series(
    panel: Panel, x: Floats, y: Floats, style: Style, kind: str = "p", colour: str = INK
) -> Panel:
    """Draw one series as R's `type` says; `kind` is the type when `style` has none."""
    kind = style.word("type", kind)[:1]
    if not kind or kind not in "plbcohsSn":
        raise RlikeError(f"invalid plot type '{kind}'")
    pen = style.pen(Pen(colour, width=1.2))
    if kind in "lbco":
        panel.add(Lines(x, y, pen))
    elif kind in "sS":
        early, late = slice(None, -1), slice(1, None)
        across, up = (late, early) if kind == "s" else (early, late)
        panel.add(Lines(x.repeat(2)[across], y.repeat(2)[up], pen))
    elif kind == "h":
        base = np.full_like(y, panel.y.low if panel.y.log else 0.0)
        for pen, rows in style.pens(len(x), Pen(colour)).items():
            panel.add(Segments(x[rows], base[rows], x[rows], y[rows], pen))
    if kind in "pbo":
        panel.add(style.points(x, y, colour))
    return panel


@r_function("extendrange", package="grDevices")
def _extended_range(x: Floats, *, f: float = 0.05) -> Floats:
    ends = np.array([np.nanmin(x), np.nanmax(x)])
    return ends + f * np.ptp(ends) * np.array([-1, 1])
