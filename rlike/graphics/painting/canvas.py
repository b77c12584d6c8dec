"""A page's matplotlib figure: its axes, and margins just wide enough for their labels."""

from __future__ import annotations

import os
from collections import defaultdict
from typing import IO, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from rlike.errors import RlikeError
from rlike.graphics.marks import MarginText
from rlike.graphics.page import Page, Panel
from rlike.graphics.painting import lettering, point_labels, scales, shapes, symbols
from rlike.graphics.painting.easel import Easel, literal, paint, text_style
from rlike.numerics.arrays import Floats

__all__ = ["Canvas", "lettering", "point_labels", "scales", "shapes", "symbols"]

_FONT_POINTS = 10.5
_GAP_INCHES = 0.1
_OWN_LAYOUT: Any = "none"
_CAPTION_INCHES = 0.3


class Canvas:
    """Paints only what is new at each `update`, so the caller's own changes to it survive."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.axes: dict[Panel, Axes] = {}
        self._easels: dict[Panel, Easel] = {}
        self._captions: list[MarginText] = []
        self._changes = -1

    @classmethod
    def of(cls, page: Page) -> Canvas:
        if page.borrowed is not None:
            figure: Any = page.borrowed.figure
            return cls(figure.figure)
        figure = Figure(page.inches, page.dpi, facecolor=page.background, layout=_OWN_LAYOUT)
        FigureCanvasAgg(figure)
        return cls(figure)

    def update(self, page: Page) -> None:
        if self._changes == page.changes:
            return
        self._changes = page.changes
        for panel in page.panels:
            easel = self._easels.get(panel) or self._set_up(panel)
            for mark in panel.marks[easel.painted :]:
                easel.painted += 1
                paint(mark, easel)
        for caption in page.captions[len(self._captions) :]:
            self._write_caption(caption, _FONT_POINTS * page.text_size)
        if page.borrowed is None:
            self.fit_margins()

    def save(self, file: str | os.PathLike[str] | IO[bytes], **options: Any) -> None:
        try:
            self.figure.savefig(file, **{"dpi": "figure", **options})
        except (OSError, ValueError) as error:
            raise RlikeError(f"cannot save the figure: {error}") from None

    def _set_up(self, panel: Panel) -> Easel:
        ax = panel.page.borrowed
        if ax is None:
            ax = self.figure.add_axes(self._box(panel).bounds, facecolor="none")
            ax.spines[:].set_visible(False)
            ax.xaxis.set_visible(False)
            ax.yaxis.set_visible(False)
        elif panel.bare:
            ax.set_axis_off()
        for scale, name in ((panel.x, "x"), (panel.y, "y")):
            if scale.log:
                ax.set(**{f"{name}scale": "log"})
            ax.set(**{f"{name}lim": (scale.low, scale.high)})
        if panel.aspect:
            ax.set_aspect(panel.aspect)
        elif panel.square:
            ax.set_box_aspect(1)
        room = min(ax.bbox.width, 1.25 * ax.bbox.height) / self.figure.dpi
        zoom = panel.page.text_size * float(np.clip((room / 5.5) ** 0.3, 0.65, 1.0))
        self.axes[panel] = ax
        self._easels[panel] = Easel(ax, panel, _FONT_POINTS * zoom)
        return self._easels[panel]

    def _write_caption(self, caption: MarginText, points: float) -> None:
        before = sum(other.side == caption.side for other in self._captions)
        self._captions.append(caption)
        sideways = caption.side in (2, 4)
        depth = (before + 0.65) * _CAPTION_INCHES / self.figure.get_size_inches()[1 - sideways]
        edge = depth if caption.side <= 2 else 1 - depth
        x, y = (edge, caption.along) if sideways else (caption.along, edge)
        style = text_style(caption.font, points)
        text = literal(caption.text)
        self.figure.text(x, y, text, ha="center", va="center", rotation=90 * sideways, **style)

    def _box(self, panel: Panel) -> Bbox:
        """The panel's region of what the captions leave, as fractions of the figure."""
        counts = np.bincount([caption.side for caption in panel.page.captions], minlength=5)
        width, height = self.figure.get_size_inches() / _CAPTION_INCHES
        left, right, bottom, top = panel.region
        x = np.interp([left, right], [0, 1], [counts[2] / width, 1 - counts[4] / width])
        y = np.interp([bottom, top], [0, 1], [counts[1] / height, 1 - counts[3] / height])
        return Bbox(np.column_stack([x, y]))

    def fit_margins(self) -> None:
        """Shrink each panel until its labels fit its region. Panels in line stay in line."""
        for panel, ax in self.axes.items():
            ax.set_position(
                self._box(panel) if panel.flush else self._box(panel).expanded(0.85, 0.8)
            )
        # The ticks and the wrapping of titles depend on the size, so a poor first guess is redone.
        if self._resize() < 0.95:
            self._resize()

    def _resize(self) -> float:
        """Fit the panels to their labels as they now are, and give the least ratio of widths."""
        fitted = {panel: ax for panel, ax in self.axes.items() if not panel.flush}
        margins: dict[tuple[int, float], float] = defaultdict(float)
        for panel in fitted:
            for edge, needed in zip(_edges(panel), self._overhang(panel), strict=True):
                margins[edge] = max(margins[edge], needed)
        ratio = 1.0
        for panel, ax in fitted.items():
            box, before = self._box(panel), ax.bbox.width
            inset = np.array([margins[edge] for edge in _edges(panel)]).reshape(2, 2)
            inset *= np.minimum(1, 0.75 * np.array(box.size) / inset.sum(axis=0))
            ax.set_position(Bbox(box.get_points() + inset * [[1], [-1]]))
            ratio = min(ratio, ax.bbox.width / before)
        return ratio

    def _overhang(self, panel: Panel) -> Floats:
        """How far labels reach beyond the left, bottom, right and top, as parts of the figure."""
        ax = self.axes[panel]
        self._easels[panel].fit_labels()
        outer = ax.get_tightbbox(for_layout_only=True) or ax.bbox
        pixels = np.maximum(np.subtract(ax.bbox.extents, outer.extents) * [1, 1, -1, -1], 0)
        return (pixels + _GAP_INCHES * self.figure.dpi) / np.tile(self.figure.bbox.size, 2)


def _edges(panel: Panel) -> list[tuple[int, float]]:
    left, right, bottom, top = panel.region
    return list(enumerate([left, bottom, right, top]))
