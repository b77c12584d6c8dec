"""Painters for titles, labels and legends."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from rlike.graphics.marks import (
    GREY,
    Key,
    Legend,
    MarginText,
    Math,
    Pen,
    Texts,
    Title,
)
from rlike.graphics.painting.easel import Easel, line_style, literal, paint, text_style
from rlike.graphics.painting.scales import show_axis
from rlike.graphics.painting.symbols import SYMBOL_SCALE, face_and_edge, outline

_LINE_HEIGHT = 1.2

_CORNERS = {
    "bottomleft": "lower left",
    "bottom": "lower center",
    "bottomright": "lower right",
    "left": "center left",
    "center": "center",
    "right": "center right",
    "topleft": "upper left",
    "top": "upper center",
    "topright": "upper right",
    "best": "best",
}


def _aligned(across: float, up: float) -> dict[str, Any]:
    column, row = (int(np.clip(round(2 * part), 0, 2)) for part in (across, up))
    return {"ha": ("left", "center", "right")[column], "va": ("bottom", "center", "top")[row]}


@paint.register
def _texts(texts: Texts, easel: Easel) -> None:
    style = text_style(texts.font, easel.points) | _aligned(*texts.anchor)
    for x, y, label in zip(texts.x, texts.y, texts.labels, strict=True):
        if np.isfinite(x + y):
            easel.ax.annotate(
                literal(label),
                (x, y),
                texts.offset,
                textcoords="offset fontsize",
                annotation_clip=texts.clipped,
                rotation=texts.degrees,
                rotation_mode="anchor",
                zorder=easel.layer,
                **style,
            )


@dataclass
class _Wrapper:
    """Breaks a title into lines that fit its axes, unless the caller has since replaced it."""

    label: Text
    text: str
    shown: str
    ax: Axes
    direction: int

    def __call__(self) -> None:
        if self.label.get_text() != self.shown:
            return
        self.label.set_text(literal(self.text))
        room = 1.04 * self.ax.bbox.size[self.direction]
        length = self.label.get_window_extent().size[self.direction]
        if length > room:
            lines = self.text.splitlines()
            letters = max(12, int(max(map(len, lines)) * room / length))
            wrapped = (textwrap.fill(line, letters, max_lines=4) for line in lines)
            self.label.set_text(literal("\n".join(wrapped)))
        self.shown = self.label.get_text()


@paint.register
def _title(title: Title, easel: Easel) -> None:
    ax, text = easel.ax, literal(title.text)
    style = text_style(title.font, easel.points)
    if title.role == "main":
        label = ax.set_title(text, pad=easel.title_gap, **style)
    elif title.role == "sub":
        below = show_axis(easel, 1).label
        place: Any = {"xycoords": below, "textcoords": "offset points", "annotation_clip": False}
        label = ax.annotate(text, (0.5, 0), (0, -4), **place, **_aligned(0.5, 1), **style)
    else:
        label = show_axis(easel, 1 if title.role == "xlab" else 2).set_label_text(text, **style)
    if not isinstance(title.text, Math):
        easel.fitters.append(_Wrapper(label, title.text, text, ax, int(title.role == "ylab")))


@paint.register
def _margin_text(mark: MarginText, easel: Easel) -> None:
    outward = 1 if mark.side > 2 else -1
    distance = outward * (mark.line * _LINE_HEIGHT + 0.3) * easel.points
    along, units = (mark.along, "axes fraction") if mark.at is None else (mark.at, "data")
    anchor = (0.5 if mark.perpendicular else mark.along, float(outward < 0))
    order = slice(None, None, 1 if mark.side % 2 else -1)
    upright = bool(mark.side % 2) == mark.perpendicular
    style = text_style(mark.font, easel.points) | _aligned(*list(anchor)[order])
    style |= {"xycoords": (units, "axes fraction")[order], "textcoords": "offset points"}
    place: Any = (along, float(outward > 0))[order]
    shift: Any = (0, distance)[order]
    easel.ax.annotate(
        literal(mark.text), place, shift, rotation=90 * upright, annotation_clip=False, **style
    )
    if mark.side == 3 and mark.line < 2:
        easel.title_gap = max(easel.title_gap, distance + _LINE_HEIGHT * style["fontsize"] + 3)
        title = easel.ax.title
        easel.ax.set_title(
            title.get_text(),
            pad=easel.title_gap,
            fontproperties=title.get_fontproperties().copy(),
            color=title.get_color(),
        )


def _sample(key: Key, easel: Easel) -> Artist:
    if key.box is not None:
        return Patch(facecolor=key.box, edgecolor=GREY, linewidth=0.6)
    sample = Line2D([], [], **line_style(key.pen or Pen(dash=None)))
    if key.symbol is not None:
        shape = outline(int(key.symbol))
        # matplotlib rescales a marker to be one unit across.
        across = Affine2D().scale(2 * np.abs(shape.vertices).max())
        face, edge = face_and_edge(int(key.symbol), key.colour, key.fill)
        sample.set(marker=MarkerStyle(shape, transform=across), mfc=face, mec=edge, mew=0.8)
        sample.set_markersize(key.size * SYMBOL_SCALE * easel.points)
    return sample


def _legend_place(legend: Legend, easel: Easel) -> dict[str, Any]:
    if legend.place == "beside":
        return {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    if not isinstance(legend.place, str):
        corner = {"bbox_to_anchor": legend.place, "bbox_transform": easel.ax.transData}
        column, row = _aligned(*legend.anchor).values()
        keyword = (row + column).replace("center", "") or "center"
        return {"loc": _CORNERS[keyword], "borderaxespad": 0, **corner}
    across, up = legend.inset
    inside = (across, up, 1 - 2 * across, 1 - 2 * up)
    return {"loc": _CORNERS[legend.place], "bbox_to_anchor": inside}


@paint.register
def _legend(legend: Legend, easel: Easel) -> None:
    ax = easel.ax
    if earlier := ax.get_legend():
        ax.add_artist(earlier).set_clip_on(False)
    points = 0.92 * easel.points
    box = ax.legend(
        [_sample(key, easel) for key in legend.keys],
        [" "] * len(legend.keys),
        title=legend.title and literal(legend.title),
        ncols=legend.columns,
        frameon=legend.framed,
        facecolor=legend.background,
        edgecolor="#D0D0D0",
        framealpha=None if len(legend.background) < 9 else int(legend.background[7:], 16) / 255,
        fontsize=points * legend.keys[0].font.size,
        title_fontsize=points * legend.keys[0].font.size,
        handlelength=2.4 if any(key.pen for key in legend.keys) else 1.0,
        **_legend_place(legend, easel),
    )
    box.set_zorder(easel.layer + 2)
    for text, key in zip(box.get_texts(), legend.keys, strict=True):
        text.set(text=literal(key.label), **text_style(key.font, points))
