"""R's functions that make colours. Each gives hexadecimal names."""

from __future__ import annotations

import colorsys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlike.errors import RlikeError, UnsupportedError
from rlike.graphics.colours import (
    DEFAULT_PALETTE,
    Palette,
    as_colours,
    channels,
    hexadecimal,
    named_colours,
)
from rlike.language import Builtin, Invisible, r_function
from rlike.numerics.arrays import Floats
from rlike.session import current_session
from rlike.values import Data, Vector, as_strings, character, check_length, make_matrix


def _colours(*parts: ArrayLike | None, reverse: bool = False) -> Vector:
    """Colours from red, green, blue and perhaps opacity, each recycled to the longest."""
    given = [np.ravel(part) for part in parts if part is not None]
    count = max(map(len, given)) if all(map(len, given)) else 0
    names = hexadecimal(np.column_stack([np.resize(part, count) for part in given]))
    return character(names[::-1] if reverse else names)


@r_function("rgb", package="grDevices")
def _rgb(
    red: Floats,
    green: Floats | None = None,
    blue: Floats | None = None,
    alpha: Floats | None = None,
    names: list[str] | None = None,
    max_color_value: float = 1,
) -> Vector:
    parts = [*red.T[:3], alpha] if green is None and red.ndim == 2 else [red, green, blue, alpha]
    if any(part is None for part in parts[:3]):
        raise RlikeError("rgb() needs red, green and blue")
    whole = np.trunc if max_color_value == 255 else np.asarray
    colours = _colours(*(None if part is None else whole(part) / max_color_value for part in parts))
    return character(colours.data, names)


@r_function("gray", "grey", package="grDevices")
def _gray(level: Floats, alpha: Floats | None = None) -> Vector:
    return _colours(level, level, level, alpha)


@r_function("gray.colors", "grey.colors", package="grDevices")
def _grays(
    n: int,
    start: float = 0.3,
    end: float = 0.9,
    gamma: float = 2.2,
    alpha: Floats | None = None,
    rev: bool = False,
) -> Vector:
    level = np.linspace(start**gamma, end**gamma, check_length(n)) ** (1 / gamma)
    return _colours(level, level, level, alpha, reverse=rev)


@r_function("hsv", package="grDevices")
def _hsv(
    h: Floats | float = 1, s: Floats | float = 1, v: Floats | float = 1, alpha: Floats | None = None
) -> Vector:
    return _from_hsv([(h, s, v)], alpha, False)


def _from_hsv(runs: list[tuple[Any, Any, Any]], alpha: Floats | None, reverse: bool) -> Vector:
    mixed = [colorsys.hsv_to_rgb(*colour) for run in runs for colour in np.broadcast(*run)]
    return _colours(*np.reshape(mixed, (-1, 3)).T, alpha, reverse=reverse)


@r_function("rainbow", package="grDevices")
def _rainbow(
    n: int,
    s: float = 1,
    v: float = 1,
    start: float = 0,
    end: float | None = None,
    alpha: Floats | None = None,
    rev: bool = False,
) -> Vector:
    end = max(1, n - 1) / max(1, n) if end is None else end
    hues = np.linspace(start, end + (start > end), check_length(n)) % 1
    return _from_hsv([(hues, s, v)], alpha, rev)


@r_function("heat.colors", package="grDevices")
def _heat(n: int, alpha: Floats | None = None, rev: bool = False) -> Vector:
    pale = check_length(n) // 4
    fading = 1 - (np.arange(pale) + 0.5) / max(pale, 1)
    return _from_hsv([(np.linspace(0, 1 / 6, n - pale), 1, 1), (1 / 6, fading, 1)], alpha, rev)


@r_function("terrain.colors", package="grDevices")
def _terrain(n: int, alpha: Floats | None = None, rev: bool = False) -> Vector:
    green, yellow, white = (1 / 3, 1, 0.65), (1 / 6, 1, 0.9), (0, 0, 0.95)
    low = np.linspace(green, yellow, check_length(n) // 2)
    high = np.linspace(yellow, white, n - n // 2 + 1)[1:]
    return _from_hsv([tuple(np.vstack([low, high]).T)], alpha, rev)


@r_function("topo.colors", package="grDevices")
def _topographic(n: int, alpha: Floats | None = None, rev: bool = False) -> Vector:
    third = check_length(n) // 3
    sea = np.linspace(43 / 60, 31 / 60, n - 2 * third), 1, 1
    land = np.linspace(23 / 60, 11 / 60, third), 1, 1
    hills = np.linspace(10 / 60, 6 / 60, third), np.linspace(1, 0.3, third), 1
    return _from_hsv([sea, land, hills], alpha, rev)


@r_function("col2rgb", package="grDevices")
def _col2rgb(col: Vector, alpha: bool = False) -> Vector:
    rows = ["red", "green", "blue", "alpha"][: 3 + alpha]
    return make_matrix(channels(as_colours(col)).T[: len(rows)], rows, col.names)


@r_function("adjustcolor", package="grDevices")
def _adjust(
    col: Data, alpha_f: float = 1, red_f: float = 1, green_f: float = 1, blue_f: float = 1
) -> Vector:
    adjusted = channels(as_colours(col)) / 255 * [red_f, green_f, blue_f, alpha_f]
    return character(hexadecimal(adjusted.clip(0, 1)))


@r_function("colorRampPalette", package="grDevices")
def _ramp(colors: Data) -> Builtin:
    stops = channels(as_colours(colors))[:, :3].T / 255

    def palette(n: int) -> Vector:
        at, known = np.linspace(0, 1, check_length(n)), np.linspace(0, 1, stops.shape[1])
        return _colours(*(np.trunc(255 * np.interp(at, known, stop)) / 255 for stop in stops))

    return Builtin("palette", palette, "grDevices")


@r_function("colors", "colours", package="grDevices")
def _names() -> Vector:
    return character(named_colours())


@r_function("palette", package="grDevices")
def _palette(value: Vector | None = None) -> Vector | Invisible:
    state = current_session().state(Palette)
    old = character(state.colours)
    if value is None:
        return old
    names = tuple(as_strings(value))
    if len(names) > 1:
        pairs = zip(names, as_colours(value).tolist(), strict=True)
        state.colours = tuple(code if name.isdecimal() else name for name, code in pairs)
    elif names in (("default",), ("R4",)):
        state.colours = DEFAULT_PALETTE
    elif names == ("R3",):
        state.colours = ("black", "red", "green3", "blue", "cyan", "magenta", "yellow", "gray")
    else:
        raise UnsupportedError("the only named palettes are 'default', 'R4' and 'R3'")
    return Invisible(old)


@r_function("carPalette", package="car")
def _car_palette() -> Vector:
    return character(["black", "blue", "magenta", "cyan", "orange", "gray", "green3", "red"])
