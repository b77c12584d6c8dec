"""A page of panels, each a pair of scales and the marks drawn against them."""

from __future__ import annotations

import io
import os
from dataclasses import dataclass, field
from typing import IO, TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from rlike.errors import RlikeError
from rlike.graphics.marks import Lines, MarginText, Mark, Pen, Polygons, Segments
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import signif
from rlike.numerics.round_numbers import round_numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from rlike.graphics.painting.canvas import Canvas

M = TypeVar("M")

_PADDING = 0.04
_SCREEN_DPI = 110
_CURVE_POINTS = 2_000


def sparse(x: Floats, *heights: Floats) -> list[Floats]:
    """Enough of the points of smooth curves, over increasing `x`, to draw them."""
    if len(x) <= _CURVE_POINTS:
        return [x, *heights]
    rows = np.unique(np.searchsorted(x, np.linspace(x[0], x[-1], _CURVE_POINTS)))
    return [part[rows] for part in (x, *heights)]


class Scale(NamedTuple):
    """The ends of an axis, in the data's units. `low` exceeds `high` on a reversed axis."""

    low: float = 0.0
    high: float = 1.0
    log: bool = False

    @classmethod
    def between(cls, low: float, high: float, log: bool = False, padded: bool = True) -> Scale:
        """R's axis for these limits: 4% longer at each end, and widened if they coincide."""
        if log:
            if min(low, high) <= 0:
                raise RlikeError("a logarithmic axis must have positive limits")
            powers = cls.between(np.log10(low), np.log10(high), padded=padded)
            return cls(10**powers.low, 10**powers.high, log=True)
        if abs(high - low) <= 1e-14 * max(abs(low), abs(high)):
            reach = 0.4 * abs(low) or 1.0
            low, high = low - reach, high + reach
        margin = _PADDING * (high - low) if padded else 0.0
        return cls(float(low - margin), float(high + margin))

    @classmethod
    def covering(cls, *values: ArrayLike, log: bool = False, padded: bool = True) -> Scale:
        """The axis that shows every finite one of `values`."""
        pooled = np.concatenate([np.ravel(part) for part in values])
        shown = pooled[np.isfinite(pooled) & (pooled > 0 if log else True)]
        if not shown.size:
            raise RlikeError("there are no finite values to plot")
        return cls.between(shown.min(), shown.max(), log, padded)

    def linear(self, values: ArrayLike) -> Floats:
        """Values on the scale along which the axis is even: their logarithms on a log axis."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.log10(values) if self.log else np.asarray(values, dtype=float)

    def restored(self, values: Floats) -> Floats:
        """The inverse of `linear`."""
        return 10**values if self.log else values

    def fraction(self, values: ArrayLike) -> Floats:
        """How far along the axis each value lies, from 0 to 1."""
        low, high = self.linear([self.low, self.high])
        return (self.linear(values) - low) / (high - low)

    def ticks(self) -> Floats:
        """Where R puts the ticks of this axis."""
        low, high = sorted((self.low, self.high))
        if self.log and high / low > 10:
            powers = 10.0 ** np.arange(np.floor(np.log10(low)), np.log10(high))
            span = np.floor(np.log10(high)) - np.ceil(np.log10(low))
            at = np.outer(powers, (1, 2, 5) if span <= 2 else (1, 5) if span <= 3 else 1).ravel()
        else:
            at = signif(round_numbers(low, high, 5, 1, bias=0.8), 15)
        slack = 0 if self.log else 1e-10 * (high - low)
        return at[(at >= low - slack) & (at <= high + slack)]

    def spaced(self, count: int) -> Floats:
        """Values from one end to the other that look evenly spaced."""
        return (np.geomspace if self.log else np.linspace)(self.low, self.high, count)


class Region(NamedTuple):
    """A part of the page, as fractions from its bottom left corner."""

    left: float = 0.0
    right: float = 1.0
    bottom: float = 0.0
    top: float = 1.0


class Drawn:
    """A result that carries its figure. Jupyter shows it."""

    page: Page | None

    def _painted(self) -> Canvas:
        if self.page is None:
            raise RlikeError("this result has no figure, because nothing was drawn")
        return self.page.painted()

    @property
    def figure(self) -> Figure:
        """The matplotlib figure. It belongs to no window, and later drawing still reaches it."""
        return self._painted().figure

    def save(self, file: str | os.PathLike[str] | IO[bytes], **options: Any) -> None:
        """Write the figure, in the format its name implies. `options` go to `savefig`."""
        self._painted().save(file, **options)

    def png(self) -> bytes:
        """The figure as the contents of a PNG file."""
        image = io.BytesIO()
        self.save(image, format="png")
        return image.getvalue()

    def _repr_png_(self) -> bytes | None:
        # Jupyter shows a figure of the caller's own by itself.
        return self.png() if self.page and not self.page.borrowed else None


@dataclass(eq=False, repr=False)
class Panel(Drawn):
    """One plot. Its labels must fit in `region`, unless it is `flush` and fills it exactly.

    A `bare` one also hides the ticks and box of axes that the caller lent it.
    """

    page: Page
    x: Scale
    y: Scale
    region: Region
    flush: bool = False
    square: bool = False
    bare: bool = False
    aspect: float | None = None
    marks: list[Mark] = field(default_factory=list)

    @property
    def ax(self) -> Axes:
        """The matplotlib axes of this panel."""
        return self.page.painted().axes[self]

    def add(self, *marks: Mark) -> Panel:
        self.marks.extend(marks)
        self.page.touch()
        return self

    def marks_of(self, kind: type[M]) -> list[M]:
        return [mark for mark in self.marks if isinstance(mark, kind)]

    def rule(self, intercept: float, slope: float, pen: Pen) -> Panel:
        """Add a straight line from side to side; on a log axis it is in base-10 logarithms."""
        x = self.x.spaced(2)
        y = intercept + slope * self.x.linear(x)
        return self.add(Lines(x, self.y.restored(y), pen))

    def across(self, heights: ArrayLike, pen: Pen) -> Panel:
        """Add horizontal lines."""
        y = np.array(heights, dtype=float, ndmin=1)
        return self.add(
            Segments(np.full_like(y, self.x.low), y, np.full_like(y, self.x.high), y, pen)
        )

    def upright(self, places: ArrayLike, pen: Pen) -> Panel:
        """Add vertical lines."""
        x = np.array(places, dtype=float, ndmin=1)
        return self.add(
            Segments(x, np.full_like(x, self.y.low), x, np.full_like(x, self.y.high), pen)
        )

    def band(self, x: Floats, lower: Floats, upper: Floats, colour: str) -> Panel:
        """Tint the area between two curves with the opaque `colour`."""
        known = np.isfinite(lower + upper)
        x, lower, upper = sparse(x[known], lower[known], upper[known])
        outline = np.column_stack([np.r_[x, x[::-1]], np.r_[lower, upper[::-1]]])
        return self.add(Polygons([outline], colour[:7] + "26", Pen(dash=None)))

    def __repr__(self) -> str:
        return repr(self.page)

    def __r_value__(self) -> None:
        return None


@dataclass(eq=False, repr=False)
class Page(Drawn):
    """One figure. `borrowed` is the caller's own axes, when the page stands for those."""

    inches: tuple[float, float]
    dpi: float = _SCREEN_DPI
    background: str = "#FFFFFF"
    text_size: float = 1.0
    borrowed: Axes | None = None
    panels: list[Panel] = field(default_factory=list)
    captions: list[MarginText] = field(default_factory=list)
    changes: int = 0
    _canvas: Canvas | None = None

    def __post_init__(self) -> None:
        self.page = self

    def add_panel(self, x: Scale, y: Scale, region: Region, **shape: Any) -> Panel:
        self.panels.append(Panel(self, x, y, region, **shape))
        return self.panels[-1]

    def caption(self, text: MarginText) -> None:
        """Write in the outer margin, beyond all the panels."""
        self.captions.append(text)
        self.touch()

    def touch(self) -> None:
        """Note a change, and pass it on at once to a figure that the caller may be holding."""
        self.changes += 1
        if self._canvas or self.borrowed:
            self.painted()

    def painted(self) -> Canvas:
        """The page in matplotlib, brought up to date."""
        from rlike.graphics.painting.canvas import Canvas

        self._canvas = self._canvas or Canvas.of(self)
        self._canvas.update(self)
        return self._canvas

    def __repr__(self) -> str:
        count = len(self.panels)
        return f"<rlike figure with {count} panel{'s' * (count != 1)}: use .figure or .save(file)>"

    def __r_value__(self) -> None:
        return None
