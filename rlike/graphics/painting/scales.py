"""Painters for axes, frames and grids."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib import ticker

from rlike.graphics.marks import GREY, Axis, Frame, Grid
from rlike.graphics.page import Scale
from rlike.graphics.painting.easel import Easel, line_style, literal, paint, text_style

SIDE_NAMES = {1: "bottom", 2: "left", 3: "top", 4: "right"}
_SLANT_DEGREES = 40


def show_axis(easel: Easel, side: int) -> Any:
    """matplotlib's axis for side 1 or 2, made visible but still without ticks of its own."""
    axis = easel.ax.xaxis if side == 1 else easel.ax.yaxis
    if not axis.get_visible():
        axis.set_visible(True)
        axis.set_major_locator(ticker.NullLocator())
        axis.set_minor_locator(ticker.NullLocator())
    return axis


def _free_axis(mark: Axis, easel: Easel) -> Any:
    """An axis with no ticks yet. The top, the right and a side used twice need a second one."""
    name = SIDE_NAMES[mark.side]
    if mark.side <= 2 and mark.side not in easel.sides_with_ticks:
        easel.sides_with_ticks.add(mark.side)
        easel.ax.spines[name].set(visible=mark.ticks, color=GREY)
        return show_axis(easel, mark.side)
    ax: Any = easel.ax
    second = ax.secondary_xaxis(name) if mark.side % 2 else ax.secondary_yaxis(name)
    second.spines[name].set(visible=mark.ticks, color=GREY)
    # A secondary axis copies its parent's scale when first drawn, which would reset its ticks.
    second.get_tightbbox()
    return second.xaxis if mark.side % 2 else second.yaxis


def _round_numbers(scale: Scale, few: bool) -> ticker.Locator:
    decades = abs(np.log10(scale.high / scale.low)) if scale.log else 0
    if decades > 0.8:
        return ticker.LogLocator(subs=(1, 2, 5) if decades < (1.5 if few else 3.2) else (1,))
    return ticker.MaxNLocator(4 if few else "auto", steps=[1, 2, 5, 10], min_n_ticks=3 - few)


class _Numbers(ticker.Formatter):
    """Each tick in full, with no shared offset or power of ten to be overlooked."""

    def __init__(self, aligned: bool) -> None:
        self.aligned = aligned

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:.12g}"

    def format_ticks(self, values: list[float]) -> list[str]:
        largest = max(map(abs, values), default=0.0)
        ticks = [0.0 if self.aligned and abs(v) < 1e-12 * largest else v for v in values]
        texts = [self(tick) for tick in ticks]
        if largest >= 1e7 or any("e" in text for text in texts):
            texts = [np.format_float_scientific(t, 11, trim="-") if t else "0" for t in ticks]
            texts = [text.replace(".e", "e") for text in texts]
        elif self.aligned:
            decimals = max((len(text.partition(".")[2]) for text in texts), default=0)
            texts = [f"{tick:.{decimals}f}" for tick in ticks]
        return [text.replace("-", "\N{MINUS SIGN}") for text in texts]


@paint.register
def _axis(mark: Axis, easel: Easel) -> None:
    axis = _free_axis(mark, easel)
    scale = easel.panel.x if mark.side % 2 else easel.panel.y
    style = text_style(mark.font, 0.9 * easel.points)
    axis.set_minor_locator(ticker.NullLocator())
    axis.set_tick_params(
        color=GREY,
        length=3.5 * mark.ticks,
        labelcolor=style["color"],
        labelsize=style["fontsize"],
        labelrotation=90 * (mark.perpendicular and mark.side % 2),
    )
    few = easel.panel.flush
    axis.set_major_locator(
        _round_numbers(scale, few) if mark.at is None else ticker.FixedLocator(list(mark.at))
    )
    if mark.labels is None:
        axis.set_major_formatter(_Numbers(aligned=not scale.log))
    else:
        axis.set_major_formatter(ticker.FixedFormatter([literal(text) for text in mark.labels]))
    if mark.side % 2 and not mark.perpendicular:
        easel.fitters.append(lambda: _make_room(axis, mark))
    elif mark.at is not None:
        easel.fitters.append(lambda: _drop_crowded(axis, 1 - mark.side % 2))


def _collide(axis: Any, direction: int) -> bool:
    low, high = sorted(axis.get_view_interval())
    labels = zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=False)
    shown = [label for at, label in labels if low <= at <= high and label.get_text()]
    spans = sorted(tuple(label.get_window_extent().get_points()[:, direction]) for label in shown)
    ends = np.reshape(spans, (-1, 2))
    return bool((ends[1:, 0] < ends[:-1, 1] + 3 * (1 - direction)).any())


def _make_room(axis: Any, mark: Axis) -> None:
    """Keep horizontal labels apart: by using fewer round numbers, or by slanting names."""
    locator = axis.get_major_locator()
    if isinstance(locator, ticker.MaxNLocator):
        for bins in (5, 3, 2):
            if not _collide(axis, 0):
                return
            locator.set_params(nbins=bins, min_n_ticks=2)
    elif axis.get_tick_params().get("rotation") or not _collide(axis, 0):
        return
    elif mark.labels and len(mark.labels) <= 15 and mark.side == 1:
        axis.set_tick_params(labelrotation=_SLANT_DEGREES)
        for label in axis.get_majorticklabels():
            label.set(ha="right", rotation_mode="anchor")
    else:
        axis.set_tick_params(labelrotation=90)
        _drop_crowded(axis, 0)


def _drop_crowded(axis: Any, direction: int) -> None:
    """Shrink labels that overlap, and if that is not enough keep every second one."""
    if _collide(axis, direction):
        axis.set_tick_params(labelsize=7)
    while _collide(axis, direction):
        labels = [label.get_text() for label in axis.get_majorticklabels()]
        axis.set_major_locator(ticker.FixedLocator(axis.get_majorticklocs()[::2]))
        axis.set_major_formatter(ticker.FixedFormatter(labels[::2]))


@paint.register
def _frame(frame: Frame, easel: Easel) -> None:
    for side in frame.sides:
        easel.ax.spines[SIDE_NAMES[side]].set(visible=True, **line_style(frame.pen))


@paint.register
def _grid(grid: Grid, easel: Easel) -> None:
    easel.ax.set_axisbelow(True)
    for wanted, axis in ((grid.upright, easel.ax.xaxis), (grid.across, easel.ax.yaxis)):
        if wanted:
            axis.grid(True, **line_style(grid.pen))
