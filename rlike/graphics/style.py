"""Graphical parameters, read in one way for every drawing function.

A parameter is what the call gave, or else what `par` has set, or else the figure's own default.
"""

from __future__ import annotations

import copy
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlike.errors import RlikeError, UnsupportedError, did_you_mean, warn
from rlike.graphics.colours import as_colours
from rlike.graphics.device import current_device
from rlike.graphics.labels import as_title
from rlike.graphics.marks import CLEAR, INK, SOLID, Dash, Font, Pen, Points
from rlike.language import Promise
from rlike.language.evaluator import current_frame
from rlike.numerics.arrays import Floats, Ints
from rlike.values import (
    Data,
    Vector,
    as_floats,
    as_strings,
    as_vector,
    python_name,
    to_r,
    to_vector,
)

_ROLES = ("", "_axis", "_lab", "_main", "_sub")
SUPPORTED = frozenset(
    [kind + role for kind in ("col", "cex", "font") for role in _ROLES]
    + "ann asp axes bg bty frame_plot frame las log lty lwd main pch srt sub type".split()  # noqa: SIM905
    + "xaxs xaxt xlab xlim xpd yaxs yaxt ylab ylim".split()  # noqa: SIM905
    # These pause between pages or make room for labels, neither of which is ever needed.
    + "ask mai mar mgp oma omi".split()  # noqa: SIM905
)
_COSMETIC = re.compile(
    r"adj|angle|border|density|family|fg|lab|lend|lheight|ljoin|lmitre|mex|padj|hadj|ps|pty|tc[kl]"
    r"|merge|[xy]_intersp|seg_len|text_width|title_adj|line|pos|outer|args_legend|shade|ltheta|lphi"
    r"|[xy]axp|[xy]?gap(_axis)?|(col|lty|lwd|cex|pch|font)_\w+|\w+(col|lty|lwd|cex|pch|fill|wex)"
)
_PER_ROW = ("col", "pch", "cex", "bg", "labels", "pos")
_LINE_TYPES: dict[str, Dash] = {
    "blank": None,
    "solid": SOLID,
    "dashed": (4, 4),
    "dotted": (1, 3),
    "dotdash": (1, 3, 4, 3),
    "longdash": (7, 3),
    "twodash": (2, 2, 6, 2),
}


def as_dash(line_type: str | float | None) -> Dash:
    """R's `lty`: a name, a number, or the lengths of strokes and gaps in hexadecimal."""
    if not isinstance(line_type, str):
        if line_type is None or not 1 <= line_type < np.inf:
            return None
        return list(_LINE_TYPES.values())[(int(line_type) - 1) % 6 + 1]
    if line_type in _LINE_TYPES:
        return _LINE_TYPES[line_type]
    if re.fullmatch(r"([1-9A-Fa-f]{2}){1,4}", line_type):
        return tuple(int(digit, 16) for digit in line_type)
    raise RlikeError(f"invalid line type '{line_type}'{did_you_mean(line_type, _LINE_TYPES)}")


def as_symbols(value: Data) -> Floats:
    """R's `pch` as numbers; a character is its code, and NaN draws nothing."""
    vector = to_vector(value)
    if vector.kind == "character":
        return np.array([ord(text[0]) if text else np.nan for text in vector.data], dtype=float)
    symbols = np.trunc(np.abs(as_floats(vector)))
    return np.where(symbols < 0xD800, symbols, np.nan)


def _per_point(values: NDArray[Any], count: int) -> Any:
    return values[0].item() if len(values) == 1 else np.resize(values, count)


class Style:
    """The graphical parameters of one call.

    `also` names the function's own parameters, which as Python arguments would swallow `col` or
    `cex` by partial matching. `lacking` names arguments of R's function that rlike refuses;
    one written `name=FALSE` is accepted with that value.
    """

    def __init__(
        self, pars: Mapping[str, Data], also: str = "", lacking: str = "", **named: Data
    ) -> None:
        self.given = {python_name(name): value for name, value in pars.items()}
        for name in pars:
            key = python_name(name)
            if key in lacking.split() or (f"{key}=FALSE" in lacking.split() and self._is_on(key)):
                raise UnsupportedError(f"argument '{name}' is not supported")
            if key not in SUPPORTED and not {key, f"{key}=FALSE"} & {
                *also.split(),
                *lacking.split(),
            }:
                _turn_down(name)
        self.given |= {name: value for name, value in named.items() if value is not None}

    def _is_on(self, name: str) -> bool:
        value = self.vector(name)
        return value is not None and not (value.kind == "logical" and not value.data.any())

    def over(self, **defaults: Data) -> Style:
        """The same style, with values for the parameters that the call left out."""
        twin = copy.copy(self)
        twin.given = defaults | self.given
        return twin

    def without(self, *names: str) -> Style:
        twin = copy.copy(self)
        twin.given = {name: value for name, value in self.given.items() if name not in names}
        return twin

    def nth(self, index: int) -> Style:
        """The style of one of several series, among which `col`, `pch` and so on are shared."""
        shared = {name: self.vector(name) for name in ("col", "lty", "lwd", "pch", "cex", "bg")}
        own = {name: v.take(np.array([index % len(v)])) for name, v in shared.items() if v}
        return self.without(*own).over(**own)

    def on_rows(self, rows: Ints) -> Style:
        """The style for some of the rows: what was given once per row is picked to match."""
        given = {name: self.vector(name) for name in _PER_ROW if name in self.given}
        own = {
            name: v.take(rows) for name, v in given.items() if v and len(v) > rows.max(initial=1)
        }
        return self.without(*own).over(**own)

    def value(self, name: str) -> Data:
        """What the call gave for a parameter, or None."""
        value = self.given.get(name)
        return value.force() if isinstance(value, Promise) else value

    def vector(self, name: str) -> Vector | None:
        value = self.value(name)
        value = to_r(current_device().settings.get(name) if value is None else value)
        return as_vector(value) if value is not None and len(as_vector(value)) else None

    def numbers(self, name: str, default: float) -> Floats:
        vector = self.vector(name)
        if vector and vector.kind == "character":
            raise RlikeError(f"graphical parameter '{name.replace('_', '.')}' must be numeric")
        return as_floats(vector) if vector else np.array([float(default)])

    def number(self, name: str, default: float, index: int = 0) -> float:
        number = float(self.numbers(name, default).take(index, mode="wrap"))
        return number if np.isfinite(number) else default

    def flag(self, name: str, default: bool) -> bool:
        return bool(self.number(name, default))

    def word(self, name: str, default: str, index: int = 0) -> str:
        vector = self.vector(name)
        return (as_strings(vector)[index % len(vector)] or "") if vector else default

    def title(self, name: str, default: str | None) -> str | None:
        """A title. NULL asks for the default axis labels, but for no main title."""
        if self.value(name) is None:
            return None if name == "main" and name in self.given else default
        return as_title(self.value(name))

    def colours(self, name: str, default: str) -> NDArray[np.str_]:
        vector = self.vector(name)
        return as_colours(vector) if vector else np.array([default])

    def colour(self, name: str, default: str, index: int = 0) -> str:
        return str(self.colours(name, default).take(index, mode="wrap"))

    def pen(self, default: Pen = Pen(), index: int = 0) -> Pen:  # noqa: B008
        """The line that `col`, `lty` and `lwd` describe, recycled to the `index`th one."""
        types = self.vector("lty")
        return Pen(
            self.colour("col", default.colour, index),
            as_dash(types.data[index % len(types)]) if types else default.dash,
            max(0.0, self.number("lwd", default.width, index)),
            self.clipped,
        )

    def pens(self, count: int, default: Pen = Pen()) -> dict[Pen, NDArray[np.intp]]:  # noqa: B008
        """The distinct pens of `count` lines, each with the positions of the lines it draws."""
        lengths = [len(self.vector(name) or "x") for name in ("col", "lty", "lwd")]
        period = min(int(np.lcm.reduce(lengths)), count)
        starts: dict[Pen, list[int]] = {}
        for index in range(period):
            starts.setdefault(self.pen(default, index), []).append(index)
        turns = np.arange(count) % max(period, 1)
        return {pen: np.flatnonzero(np.isin(turns, own)) for pen, own in starts.items()}

    @property
    def clipped(self) -> bool:
        return not self.numbers("xpd", 0)[0]

    def font(self, role: str = "", size: float = 1.0, face: int = 1, index: int = 0) -> Font:
        """The font for text, or for a `role` such as "_main"."""
        face = int(self.number("font" + role, face, index))
        colour = self.colour("col" + role, INK, index)
        return Font(colour, self.number("cex" + role, size, index), face in (2, 4), face in (3, 4))

    def points(self, x: Floats, y: Floats, colour: str = INK, symbol: int = 1) -> Points:
        """The symbols that `col`, `pch`, `cex`, `bg` and `lwd` describe."""
        symbols = self.vector("pch")
        return Points(
            x,
            y,
            _per_point(self.colours("col", colour), len(x)),
            _per_point(as_symbols(symbols), len(x)) if symbols else symbol,
            _per_point(np.maximum(self.numbers("cex", 1), 0), len(x)),
            _per_point(self.colours("bg", CLEAR), len(x)),
            max(0.0, self.number("lwd", 1)),
        )


def is_cosmetic(name: str) -> bool:
    return bool(_COSMETIC.fullmatch(python_name(name)))


def _turn_down(name: str) -> None:
    """Warn of a cosmetic parameter. Another is an error in Python, and in scripts R's warning."""
    hint = did_you_mean(name, (known.replace("_", ".") for known in SUPPORTED))
    if is_cosmetic(name):
        warn(f"graphical parameter '{name}' is not supported; the figure is drawn without it")
    elif current_frame.get():
        warn(f'"{name}" is not a graphical parameter{hint}')
    else:
        raise UnsupportedError(f"argument '{name}' is not supported{hint}")
