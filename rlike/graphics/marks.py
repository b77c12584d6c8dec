"""What a panel can hold: plain records of numbers and styles, with no matplotlib in them.

Drawing functions only append marks to a panel. matplotlib is imported when a page is saved or
shown, so a script whose figures nobody asks for never pays for it, and a test can read back
exactly what was plotted.

Coordinates are in the data's units, also on a log axis. Colours are "#RRGGBB", "#RRGGBBAA" or
"none". Sizes and widths are multiples of the default, like R's `cex` and `lwd`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

from rlike.numerics.arrays import Floats

# The default colours come from Okabe and Ito's set, which colour-blind readers can tell apart.
INK = "#1A1A1A"
GREY = "#8C8C8C"
BLUE = "#0072B2"
VERMILION = "#D55E00"
GREEN = "#009E73"
PALE_BLUE = "#BFDCEC"
CLEAR = "none"
GROUP_COLOURS = (BLUE, VERMILION, GREEN, "#CC79A7", "#E69F00", "#56B4E9", INK, GREY)

# A dash pattern is the lengths of its strokes and gaps in turn; None draws no line.
Dash: TypeAlias = tuple[int, ...] | None
SOLID: Dash = ()
DASHED: Dash = (4, 4)

Colours: TypeAlias = str | NDArray[Any]
Side: TypeAlias = Literal[1, 2, 3, 4]  # bottom, left, top, right


class Math(str):
    """A label in matplotlib's mathtext. Any other string is shown letter for letter."""


@dataclass(frozen=True)
class Pen:
    colour: str = INK
    dash: Dash = SOLID
    width: float = 1.0
    clipped: bool = True


@dataclass(frozen=True)
class Font:
    colour: str = INK
    size: float = 1.0
    bold: bool = False
    italic: bool = False


@dataclass(frozen=True)
class Points:
    """Symbols, given by R's `pch` (a character by its code). A style may be one per point."""

    x: Floats
    y: Floats
    colour: Colours = INK
    symbol: float | Floats = 1
    size: float | Floats = 1.0
    fill: Colours = CLEAR
    width: float = 1.0


@dataclass(frozen=True)
class Lines:
    """Points joined in order. A NaN leaves a gap."""

    x: Floats
    y: Floats
    pen: Pen = Pen()


@dataclass(frozen=True)
class ArrowHeads:
    at_start: bool
    at_end: bool
    inches: float
    degrees: float


@dataclass(frozen=True)
class Segments:
    x0: Floats
    y0: Floats
    x1: Floats
    y1: Floats
    pen: Pen = Pen()
    heads: ArrowHeads | None = None


@dataclass(frozen=True)
class Polygons:
    """Closed shapes, each an array with a row per corner. `fill` may be one per shape."""

    outlines: Sequence[Floats] | Floats
    fill: Colours = CLEAR
    pen: Pen = Pen()


@dataclass(frozen=True)
class Texts:
    """Labels whose point `anchor` (0 to 1 across and up) lies `offset` characters from (x, y)."""

    x: Floats
    y: Floats
    labels: Sequence[str]
    font: Font = Font()
    anchor: tuple[float, float] = (0.5, 0.5)
    offset: tuple[float, float] = (0.0, 0.0)
    degrees: float = 0.0
    clipped: bool = True


@dataclass(frozen=True)
class PointLabels:
    """Names beside points, each moved to where it covers no other and stays in the panel."""

    x: Floats
    y: Floats
    labels: Sequence[str]
    font: Font = Font(size=0.85)


@dataclass(frozen=True)
class Rug:
    """Short ticks inside one side; `length` is a fraction of the panel."""

    at: Floats
    side: Side = 1
    pen: Pen = Pen(width=0.5)
    length: float = 0.03


@dataclass(frozen=True)
class Cells:
    """A grid of rectangles between the edges `x` and `y`; `shade[i, j]` indexes `colours`."""

    x: Floats
    y: Floats
    shade: Floats
    colours: Sequence[str]


@dataclass(frozen=True)
class Contours:
    """Level curves of the heights `z[i, j]` at `x[i]`, `y[j]`."""

    x: Floats
    y: Floats
    z: Floats
    levels: Floats
    pen: Pen = Pen()
    labelled: bool = True


@dataclass(frozen=True)
class Axis:
    """Ticks on one side: at round numbers unless `at` is given. No labels if `labels` is empty."""

    side: Side
    at: Floats | None = None
    labels: Sequence[str] | None = None
    font: Font = Font()
    perpendicular: bool = False
    ticks: bool = True


@dataclass(frozen=True)
class Frame:
    """Lines along sides of the panel."""

    sides: tuple[Side, ...] = (1, 2, 3, 4)
    pen: Pen = Pen(GREY)


@dataclass(frozen=True)
class Grid:
    """Faint lines at the ticks, behind everything else."""

    upright: bool = True
    across: bool = True
    pen: Pen = Pen("#E8E8E8", width=0.7)


@dataclass(frozen=True)
class Title:
    role: Literal["main", "sub", "xlab", "ylab"]
    text: str
    font: Font = Font()


@dataclass(frozen=True)
class MarginText:
    """Text `line` lines outside a side, at the coordinate `at` or else the fraction `along`."""

    text: str
    side: Side = 3
    line: float = 0.0
    at: float | None = None
    along: float = 0.5
    font: Font = Font()
    perpendicular: bool = False


@dataclass(frozen=True)
class Key:
    """One entry of a legend: any of a line, a symbol and a filled box."""

    label: str
    pen: Pen | None = None
    symbol: float | None = None
    colour: str = INK
    fill: str = CLEAR
    size: float = 1.0
    box: str | None = None
    font: Font = Font()


@dataclass(frozen=True)
class Legend:
    """`place` is R's keyword ("topleft"), "best", "beside", or where its `anchor` lies."""

    keys: Sequence[Key]
    place: str | tuple[float, float] = "best"
    title: str | None = None
    columns: int = 1
    framed: bool = True
    inset: tuple[float, float] = (0.0, 0.0)
    background: str = "#FFFFFFD9"
    anchor: tuple[float, float] = (0.0, 1.0)


Mark: TypeAlias = (
    Points
    | Lines
    | Segments
    | Polygons
    | Texts
    | PointLabels
    | Rug
    | Cells
    | Contours
    | Axis
    | Frame
    | Grid
    | Title
    | MarginText
    | Legend
)
