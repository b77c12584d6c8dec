"""One panel's axes while it is painted, and marks' styles in matplotlib's terms."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import singledispatch
from typing import Any

from matplotlib.axes import Axes

from rlike.graphics.marks import CLEAR, Font, Mark, Math, Pen, Side
from rlike.graphics.page import Panel

LINE_POINTS = 1.0


@dataclass
class Easel:
    """`points` is the size of ordinary text; `fitters` adapt labels to the size of the axes."""

    ax: Axes
    panel: Panel
    points: float
    painted: int = 0
    sides_with_ticks: set[Side] = field(default_factory=set)
    fitters: list[Callable[[], None]] = field(default_factory=list)
    title_gap: float = 7.0

    @property
    def layer(self) -> float:
        """The z-order that puts a mark over all earlier ones."""
        return 3 + self.painted / 1000

    def fit_labels(self) -> None:
        for fit in self.fitters:
            fit()


@singledispatch
def paint(mark: Mark, easel: Easel) -> None:
    """Add one mark to the axes. The modules beside this one register a painter for each kind."""
    raise NotImplementedError(type(mark))


def literal(text: str) -> str:
    """The string that makes matplotlib show `text`, whose dollar signs would start mathtext."""
    return text if isinstance(text, Math) else text.replace("$", r"\$")


def text_style(font: Font, points: float) -> dict[str, Any]:
    return {
        "color": font.colour,
        "fontsize": font.size * points,
        "fontweight": "bold" if font.bold else "normal",
        "fontstyle": "italic" if font.italic else "normal",
        "usetex": False,
    }


def line_style(pen: Pen) -> dict[str, Any]:
    return {
        "color": CLEAR if pen.dash is None else pen.colour,
        "linewidth": pen.width * LINE_POINTS,
        "linestyle": (0, pen.dash) if pen.dash and pen.width else "solid",
    }
