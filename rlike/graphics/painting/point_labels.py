"""Names beside points, placed so that they hide neither each other nor, if possible, the data."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.patheffects import withStroke
from matplotlib.text import Annotation, Text

from rlike.graphics.marks import GREY, PointLabels, Points
from rlike.graphics.painting.easel import Easel, literal, paint, text_style
from rlike.numerics.arrays import Floats

_MOST_LABELS_MOVED = 60
_MOST_POINTS_AVOIDED = 5_000
# Where a label may go, best first: right, left, above, below, the diagonals, then further out.
_WAYS = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
_REACHES = np.array([4.5, 14, 25, 36, 47])


def _overlaps(middles: Floats, half: Floats, others: Floats, other_halves: Any) -> Floats:
    """How many of the other boxes each box meets. A box is its middle and half its size."""
    return (np.abs(middles[:, None] - others) < half + other_halves).all(axis=2).sum(axis=1)


class _Placer(Artist):
    """Moves labels apart just before they are drawn, when their size on the page is known."""

    def __init__(self, labels: list[Annotation], data: Floats) -> None:
        super().__init__()
        self.labels, self.data = labels, data
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        ax: Any = self.axes
        point = ax.figure.dpi / 72
        data = ax.transData.transform(self.data)
        spots = ax.transData.transform([label.xy for label in self.labels])
        taken, halves = spots, np.full_like(spots, 2.5 * point)
        for label, spot in zip(self.labels, spots, strict=True):
            half = np.divide(Text.get_window_extent(label, renderer).size, 2)
            middles = spot + (_WAYS * (_REACHES[:, None, None] * point + half)).reshape(-1, 2)
            middles = middles.clip(ax.bbox.p0 + half, ax.bbox.p1 - half)
            costs = 10 * _overlaps(middles, half, taken, halves)
            costs = costs + np.minimum(_overlaps(middles, half, data, 1.5 * point), 3)
            best = int(np.argmin(costs + 1.5 * (np.arange(len(costs)) // len(_WAYS))))
            taken, halves = np.vstack([taken, middles[best]]), np.vstack([halves, half])
            label.xyann = tuple((middles[best] - spot) / point)
            if label.arrow_patch:
                label.arrow_patch.set_visible(best >= len(_WAYS))


@paint.register
def _point_labels(mark: PointLabels, easel: Easel) -> None:
    few = len(mark.labels) <= _MOST_LABELS_MOVED
    leader = {"arrowstyle": "-", "color": GREY, "linewidth": 0.5, "shrinkA": 0, "shrinkB": 3}
    style: dict[str, Any] = {
        **text_style(mark.font, easel.points),
        "ha": "center",
        "va": "center",
        "textcoords": "offset points",
        "arrowprops": leader if few else None,
        "path_effects": [withStroke(linewidth=2, foreground="#FFFFFFC0")],
        "zorder": easel.layer + 1,
        "in_layout": False,
    }
    labels = [
        easel.ax.annotate(literal(text), (x, y), (0, 8), **style)
        for x, y, text in zip(mark.x, mark.y, mark.labels, strict=True)
        if np.isfinite(easel.panel.x.linear(x) + easel.panel.y.linear(y))
    ]
    if labels and few:
        clouds = [
            each for each in easel.panel.marks_of(Points) if len(each.x) < _MOST_POINTS_AVOIDED
        ]
        data = np.vstack([np.empty((0, 2)), *(np.column_stack([c.x, c.y]) for c in clouds)])
        easel.ax.add_artist(_Placer(labels, data))
