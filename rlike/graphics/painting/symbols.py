"""R's plotting symbols, and clouds of too many points to draw one by one."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, IdentityTransform

from rlike.graphics.marks import CLEAR, Points
from rlike.graphics.page import Panel
from rlike.graphics.painting.easel import Easel, literal, paint
from rlike.numerics.arrays import Ints

SYMBOL_SCALE = 0.52  # of the size of text
_CROWD = 20_000
_CROWD_CELLS = 280
_DOT = ord(".")

# The strokes of each pch from 0 to 25, named by letters that `_stroke` draws.
_STROKES = "s o ^ + x D v sx +x D+ o+ ^v s+ ox sA s o ^ d o . o s d ^ v".split()  # noqa: SIM905
_CORNERS = {
    "s": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "^": [(0, 1.4), (1.2, -0.7), (-1.2, -0.7)],
    "v": [(0, -1.4), (1.2, 0.7), (-1.2, 0.7)],
    "A": [(0, 0.9), (0.9, -0.9), (-0.9, -0.9)],
    "D": [(0, 1.35), (1.35, 0), (0, -1.35), (-1.35, 0)],
    "d": [(0, 1.15), (1.15, 0), (0, -1.15), (-1.15, 0)],
}
_CROSSES = {
    "+": [(-1.3, 0), (1.3, 0), (0, -1.3), (0, 1.3)],
    "x": [(-0.9, -0.9), (0.9, 0.9), (-0.9, 0.9), (0.9, -0.9)],
}


def _stroke(letter: str) -> Path:
    if letter in _CORNERS:
        return Path([*_CORNERS[letter], _CORNERS[letter][0]], closed=True)
    if letter in _CROSSES:
        return Path(_CROSSES[letter], [Path.MOVETO, Path.LINETO] * 2)
    return Path.circle(radius=1.0 if letter == "o" else 0.65)


@cache
def outline(symbol: int) -> Path:
    """The shape of a symbol, about one unit across and centred on the origin."""
    if symbol < len(_STROKES):
        shape = Path.make_compound_path(*map(_stroke, _STROKES[symbol]))
        return shape.transformed(Affine2D().scale(0.5))
    if symbol == _DOT:
        return Path.circle(radius=0.14)
    if symbol <= ord(" "):
        return Path([(0, 0)])
    glyph = TextPath((0, 0), literal(chr(symbol)), size=1.8)
    return glyph.transformed(Affine2D().translate(*-glyph.get_extents().get_points().mean(axis=0)))


def face_and_edge(symbol: int, colour: Any, fill: Any) -> tuple[Any, Any]:
    if symbol < 15:
        return CLEAR, colour
    return (fill, colour) if 21 <= symbol <= 25 else (colour, CLEAR)


def _chosen(points: Points, rows: Ints) -> Points:
    names = ("x", "y", "colour", "symbol", "size", "fill")
    fields = {name: getattr(points, name) for name in names}
    return replace(points, **{name: f[rows] for name, f in fields.items() if np.ndim(f)})


def _thinned(points: Points, panel: Panel) -> Points:
    """The last or largest point in each cell of a fine grid, so that a lone point is never lost.

    A cloud of one colour turns paler where it is denser, which shows its shape.
    """
    across, up = panel.x.fraction(points.x), panel.y.fraction(points.y)
    inside = np.flatnonzero((across >= 0) & (across <= 1) & (up >= 0) & (up <= 1))
    if np.ndim(points.size):
        inside = inside[np.argsort(np.take(points.size, inside))]
    column, row = ((part[inside] * (_CROWD_CELLS - 1)).astype(int) for part in (across, up))
    cell = column * _CROWD_CELLS + row
    counts = np.bincount(cell, minlength=1)
    last = np.zeros_like(counts)
    last[cell] = inside
    occupied = np.flatnonzero(counts)
    if np.ndim(points.colour) or np.ndim(points.symbol) or np.ndim(points.size):
        return _chosen(replace(points, size=points.size * 0.6), np.sort(last[occupied]))
    occupied = occupied[np.argsort(counts[occupied], kind="stable")]
    density = np.log(counts[occupied, None]) / np.log(max(counts.max(), 50))
    colour = to_rgba_array(points.colour)
    shades = colour + density * (np.array([0.62, 0.82, 0.95, 1.0]) - colour)
    return replace(_chosen(points, last[occupied]), colour=shades, symbol=16, size=0.6)


@paint.register
def _points(points: Points, easel: Easel) -> None:
    crowded = len(points.x) > _CROWD
    if crowded:
        points = _thinned(points, easel.panel)
    shown = np.isfinite(easel.panel.x.linear(points.x) + easel.panel.y.linear(points.y))
    shown &= np.isfinite(points.size)
    for symbol in np.unique(np.asarray(points.symbol)[np.isfinite(points.symbol)]):
        alike = _chosen(points, np.flatnonzero(shown & (points.symbol == symbol)))
        face, edge = face_and_edge(int(symbol), alike.colour, alike.fill)
        collection = PathCollection(
            [outline(int(symbol))],
            sizes=np.atleast_1d(alike.size * SYMBOL_SCALE * easel.points) ** 2,
            offsets=np.column_stack([alike.x, alike.y]),
            offset_transform=easel.ax.transData,
            transform=IdentityTransform(),
            facecolors=face,
            edgecolors=edge,
            linewidths=0.8 * points.width,
            zorder=easel.layer,
            rasterized=crowded,
            in_layout=False,
        )
        easel.ax.add_collection(collection, autolim=False)
