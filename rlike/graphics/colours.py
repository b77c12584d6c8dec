"""R's ways of naming a colour: by name, in hexadecimal, or by its number in the palette."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from importlib import resources

import numpy as np
from numpy.typing import NDArray

from rlike.errors import RlikeError, did_you_mean
from rlike.graphics.marks import CLEAR
from rlike.session import current_session
from rlike.values import Data, encode, to_vector

DEFAULT_PALETTE = (
    "black",
    "#DF536B",
    "#61D04F",
    "#2297E6",
    "#28E2E5",
    "#CD0BBC",
    "#F5C710",
    "gray62",
)
_HEXADECIMAL = re.compile(r"#(?:[0-9A-Fa-f]{3,4}|[0-9A-Fa-f]{6}|[0-9A-Fa-f]{8})")


@dataclass
class Palette:
    colours: tuple[str, ...] = DEFAULT_PALETTE


@cache
def named_colours() -> dict[str, str]:
    """The colour names that R shares with X11."""
    table = resources.files(__package__).joinpath("colour_names.txt").read_text("ascii")
    return dict(line.split() for line in table.splitlines())


def _numbered(number: float) -> str:
    if not 0 <= number < np.inf:
        raise RlikeError(f"a numerical colour must be 0 or more, not {number:g}")
    palette = current_session().state(Palette).colours
    return CLEAR if number < 1 else _named(palette[(int(number) - 1) % len(palette)])


def _named(name: str) -> str:
    if _HEXADECIMAL.fullmatch(name):
        return (name if len(name) > 5 else re.sub(r"(\w)", r"\1\1", name)).upper()
    if name.isdecimal():
        return _numbered(int(name))
    key = name.lower().replace(" ", "")
    if key in ("transparent", "na", CLEAR):
        return CLEAR
    if key not in named_colours():
        raise RlikeError(f"invalid color name '{name}'{did_you_mean(key, named_colours())}")
    return named_colours()[key]


def colour_name(colour: str) -> str:
    """A colour as R reports it: by its name, if it has one."""
    names = (name for name, code in named_colours().items() if code == colour)
    return "transparent" if colour == CLEAR else next(names, colour)


def as_colours(value: Data) -> NDArray[np.str_]:
    """Each colour as marks hold it. A factor is taken as its level numbers, and NA is clear."""
    vector = to_vector(value)
    if vector.kind == "list":
        raise RlikeError("colours must be names or numbers, not a list")
    codes, distinct = encode(vector.with_only())
    read = _named if distinct.kind == "character" else _numbered
    return np.array([*map(read, distinct.data.tolist()), CLEAR])[codes]


def channels(colours: NDArray[np.str_]) -> NDArray[np.int_]:
    """Red, green, blue and opacity from 0 to 255, in a row for each colour."""
    digits = ("FFFFFF00" if colour == CLEAR else (colour + "FF")[1:9] for colour in colours)
    return np.frombuffer(bytes.fromhex("".join(digits)), np.uint8).reshape(-1, 4).astype(int)


def hexadecimal(fractions: NDArray[np.floating]) -> list[str]:
    """The names of colours given as rows of three or four channels from 0 to 1."""
    if not ((fractions >= 0) & (fractions <= 1)).all():
        raise RlikeError("color intensities must be between 0 and 1")
    return ["#" + bytes(row).hex().upper() for row in (255 * fractions + 0.5).astype(np.uint8)]
