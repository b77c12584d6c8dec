"""Painters for lines, arrows, polygons and surfaces."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from rlike.graphics.marks import ArrowHeads, Cells, Contours, Lines, Pen, Polygons, Rug, Segments
from rlike.graphics.page import Scale
from rlike.graphics.painting.easel import Easel, line_style, paint
from rlike.numerics.arrays import Floats

# Agg runs out of memory on a jagged path much longer than this.
_LONGEST_PATH = 5_000
_COLUMNS = 2_000


def _stroke(x: Floats, y: Floats, pen: Pen, easel: Easel, **placing: Any) -> None:
    if easel.panel.x.log or easel.panel.y.log:
        hidden = (easel.panel.x.log & (x <= 0)) | (easel.panel.y.log & (y <= 0))
        y = y if placing else np.where(hidden, np.nan, y)
    for start in range(0, len(x), _LONGEST_PATH):
        part = slice(start, start + _LONGEST_PATH + 1)
        line = Line2D(x[part], y[part], zorder=easel.layer, **line_style(pen), **placing)
        line.set(clip_on=pen.clipped, in_layout=False, solid_capstyle="round")
        easel.ax.add_line(line)


def _with_gaps(starts: Floats, ends: Floats) -> Floats:
    return np.column_stack([starts, ends, np.full_like(starts, np.nan)]).ravel()


@paint.register
def _lines(lines: Lines, easel: Easel) -> None:
    _stroke(lines.x, lines.y, lines.pen, easel)


def _merged(spikes: Segments, scale: Scale) -> Segments:
    """One upright line for all those, from a common base, in each thin column of the panel."""
    along = scale.fraction(spikes.x0)
    shown = (along >= 0) & (along <= 1)
    column = np.rint(along[shown] * (_COLUMNS - 1)).astype(np.intp)
    low, high = np.full((2, _COLUMNS), np.nan)
    np.fmin.at(low, column, np.minimum(spikes.y0, spikes.y1)[shown])
    np.fmax.at(high, column, np.maximum(spikes.y0, spikes.y1)[shown])
    return Segments(scale.spaced(_COLUMNS), low, scale.spaced(_COLUMNS), high, spikes.pen)


@paint.register
def _segments(segments: Segments, easel: Easel) -> None:
    is_many = len(segments.x0) > 10 * _COLUMNS
    if is_many and np.array_equal(segments.x0, segments.x1, True) and not np.ptp(segments.y0):
        segments = _merged(segments, easel.panel.x)
    x, y = _with_gaps(segments.x0, segments.x1), _with_gaps(segments.y0, segments.y1)
    _stroke(x, y, segments.pen, easel)
    if heads := segments.heads:
        starts = np.column_stack([segments.x0, segments.y0])
        ends = np.column_stack([segments.x1, segments.y1])
        if heads.at_start:
            _arrow_heads(ends, starts, heads, segments.pen, easel)
        if heads.at_end:
            _arrow_heads(starts, ends, heads, segments.pen, easel)


def _arrow_heads(tails: Floats, tips: Floats, heads: ArrowHeads, pen: Pen, easel: Easel) -> None:
    ax = easel.ax
    across, up = (ax.transData.transform(tips) - ax.transData.transform(tails)).T
    shown = np.hypot(across, up) > 0
    back, out = np.cos(np.radians(heads.degrees)), np.sin(np.radians(heads.degrees))
    barbs = Path(heads.inches * np.array([(-back, out), (0, 0), (-back, -out)]))
    collection = PathCollection(
        [barbs.transformed(Affine2D().rotate(turn)) for turn in np.arctan2(up, across)[shown]],
        offsets=tips[shown],
        offset_transform=ax.transData,
        transform=ax.figure.dpi_scale_trans,
        facecolors="none",
        edgecolors=pen.colour,
        linewidths=line_style(pen)["linewidth"],
        zorder=easel.layer,
        in_layout=False,
    )
    ax.add_collection(collection, autolim=False)


@paint.register
def _polygons(polygons: Polygons, easel: Easel) -> None:
    style = line_style(polygons.pen)
    collection = PolyCollection(
        polygons.outlines,  # type: ignore[arg-type]
        facecolors=polygons.fill,
        edgecolors=style.pop("color"),
        zorder=easel.layer,
        clip_on=polygons.pen.clipped,
        in_layout=False,
        **style,
    )
    easel.ax.add_collection(collection, autolim=False)


@paint.register
def _rug(rug: Rug, easel: Easel) -> None:
    upright = rug.side in (1, 3)
    scale = easel.panel.x if upright else easel.panel.y
    at = np.unique(scale.fraction(rug.at).round(3))
    edge = np.full_like(at, 0.0 if rug.side <= 2 else 1 - rug.length)
    along, inward = _with_gaps(at, at), _with_gaps(edge, edge + rug.length)
    x, y = (along, inward) if upright else (inward, along)
    _stroke(x, y, rug.pen, easel, transform=easel.ax.transAxes)


@paint.register
def _cells(cells: Cells, easel: Easel) -> None:
    shades = ListedColormap(list(cells.colours))
    easel.ax.pcolormesh(
        cells.x, cells.y, cells.shade.T, cmap=shades, vmin=-0.5, vmax=shades.N - 0.5
    ).set(zorder=easel.layer, rasterized=True)


@paint.register
def _contours(contours: Contours, easel: Easel) -> None:
    style = line_style(contours.pen)
    curves = easel.ax.contour(
        contours.x,
        contours.y,
        contours.z.T,
        levels=contours.levels,
        colors=[style["color"]],
        linewidths=style["linewidth"],
        linestyles=[style["linestyle"]],
        zorder=easel.layer,
    )
    if contours.labelled:
        easel.ax.clabel(curves, fontsize=0.75 * easel.points, fmt="%g")
