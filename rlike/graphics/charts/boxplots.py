"""Box plots with R's hinges and whiskers, and strip charts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from rlike.base.vectors.quantiles import fivenum
from rlike.display import as_result
from rlike.errors import RlikeError
from rlike.graphics.additions import filled
from rlike.graphics.axes import start_plot
from rlike.graphics.coordinates import (
    Variable,
    columns_of,
    formula_variables,
    group_codes,
    is_formula,
    split,
)
from rlike.graphics.device import current_panel
from rlike.graphics.labels import as_labels
from rlike.graphics.marks import INK, PALE_BLUE, Pen, Segments
from rlike.graphics.page import Panel
from rlike.graphics.results import Listed, invisibly
from rlike.graphics.style import Style
from rlike.language import Promise, call_function, r_function
from rlike.numerics.arrays import NA, Floats
from rlike.values import Data, Vector, double, to_floats, to_vector

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Spreading = Literal["overplot", "jitter", "stack"]

_OWN = "border horizontal names varwidth notch outline add at boxwex"


@dataclass(frozen=True, eq=False, repr=False)
class BoxStatistics(Listed):
    """Whisker ends, hinges and median; the count; the notch; and the values beyond the whiskers."""

    stats: Data
    n: Data
    conf: Data
    out: Data


@dataclass(frozen=True, eq=False, repr=False)
class Boxes(BoxStatistics):
    """The statistics of each group, by column, and the `group` of each outlier, counted from 1."""

    group: Floats
    names: Data


def _statistics(values: Vector, coef: float) -> tuple[Vector, int, Floats, Vector]:
    if not coef >= 0:
        raise RlikeError("the length of whiskers must not be negative")
    if not (values.is_numeric or values.is_factor):
        raise RlikeError("a box plot needs numbers")
    x = values.data
    five = fivenum(double(x, values.attrs.get("names")))
    stats, count = five.data.copy(), int(np.count_nonzero(~np.isnan(x)))
    spread = stats[3] - stats[1]
    reach = coef * spread if coef else np.inf
    beyond = (x < stats[1] - reach) | (x > stats[3] + reach)
    if beyond.any():
        stats[[0, 4]] = np.nanmin(x[~beyond]), np.nanmax(x[~beyond])
    notch = (
        stats[2] + np.array([-1.58, 1.58]) * spread / np.sqrt(count) if count else np.full(2, NA)
    )
    return Vector("double", stats, five.attrs), count, notch, values.take(np.flatnonzero(beyond))


@r_function("boxplot.stats", package="grDevices")
def boxplot_stats(x: Data, coef: float = 1.5) -> BoxStatistics:
    """The numbers behind a box plot, whose whiskers reach at most `coef` box lengths."""
    stats, count, notch, out = _statistics(to_vector(x), coef)
    return BoxStatistics(as_result(stats), count, notch, as_result(out))


def summarise_boxes(groups: Sequence[Variable], coef: float = 1.5) -> Boxes:
    if not groups:
        raise RlikeError("there are no groups to plot")
    stats, counts, notches, outs = zip(*(_statistics(g.values, coef) for g in groups), strict=True)
    out = call_function("c", double([]), *outs)
    return Boxes(
        np.column_stack([each.data for each in stats]),
        np.array(counts, dtype=float),
        np.column_stack(notches),
        as_result(out),
        np.repeat(np.arange(1.0, len(outs) + 1), list(map(len, outs))),
        [group.name for group in groups],
    )


def _group_panel(
    at: Floats, values: Floats, names: list[str], style: Style, upright: bool, ax: Axes | None
) -> Panel:
    """A panel with the groups along one axis. `xlim` is always for that one, as in R."""
    if style.flag("add", False):
        return current_panel(ax)
    span = [at.min() - 0.5, at.max() + 0.5]
    ticks = (at[:0], []) if names == ["1"] else (at, names)
    if upright:
        return start_plot(span, values, style, ax=ax, x_ticks=ticks)
    return start_plot(values, span, style, ax=ax, y_ticks=ticks)


def _places(count: int, style: Style) -> Floats:
    at = style.numbers("at", 0) if style.vector("at") else np.arange(1.0, count + 1)
    if len(at) != count:
        raise RlikeError(f"'at' must have one entry for each of the {count} groups")
    return at


def draw_boxes(boxes: Boxes, style: Style, ax: Axes | None = None) -> Panel:
    upright, at = not style.flag("horizontal", False), _places(len(boxes.n), style)
    shown = style.flag("outline", True)
    out, owners = to_floats(boxes.out)[: None if shown else 0], boxes.group[: None if shown else 0]
    if not upright:
        style = style.without("xlim", "ylim").over(
            xlim=style.value("ylim"), ylim=style.value("xlim")
        )
    panel = _group_panel(at, np.r_[boxes.stats.ravel(), out], boxes.names, style, upright, ax)
    half = np.full(len(at), style.number("boxwex", 0.6 if len(at) > 1 else 0.35) / 2)
    if style.flag("varwidth", False):
        half *= np.sqrt(boxes.n / boxes.n.max())
    add_boxes(panel, at, half, boxes, style, upright)
    x, y = (at[owners.astype(int) - 1], out)[:: 1 if upright else -1]
    return panel.add(style.without("col").points(x, y, style.colour("border", INK)))


def add_boxes(
    panel: Panel, at: Floats, half: Floats, boxes: Boxes, style: Style, upright: bool
) -> None:
    """Draw boxes and whiskers, `half` their width to each side of `at`."""
    low, lower, median, upper, high = boxes.stats
    turn = slice(None, None, 1 if upright else -1)
    waist = half * (0.5 if style.flag("notch", False) else 1)
    below, above = boxes.conf if style.flag("notch", False) else (median, median)
    reach, heights = np.array([half, half, waist, half, half]), [lower, below, median, above, upper]
    corners = np.dstack(
        [np.vstack([at + reach, at - reach]), np.vstack([*heights, *heights[::-1]])]
    )
    panel.add(filled(corners.swapaxes(0, 1)[..., turn], style, PALE_BLUE))
    pen = Pen(style.colour("border", INK), width=0.8)

    def stroke(left: Floats, bottom: Floats, right: Floats, top: Floats, pen: Pen = pen) -> None:
        x0, y0, x1, y1 = (left, bottom, right, top) if upright else (bottom, left, top, right)
        panel.add(Segments(x0, y0, x1, y1, pen))

    for hinge, end in ((lower, low), (upper, high)):
        stroke(at, hinge, at, end)
        stroke(at - half / 2, end, at + half / 2, end)
    stroke(at - waist, median, at + waist, median, replace(pen, width=2))


def _with_titles(style: Style, values: str, groups: str, upright: bool) -> Style:
    return style.over(xlab=groups, ylab=values) if upright else style.over(xlab=values, ylab=groups)


def draw_boxes_by(
    response: Variable, factors: list[Variable], style: Style, ax: Axes | None
) -> Boxes:
    """Box plots of the response for each combination of the factors."""
    groups, style = _by_factors(response, factors, style, not style.flag("horizontal", False))
    boxes = summarise_boxes(_renamed(groups, style.value("names")), style.number("range", 1.5))
    return replace(boxes, page=draw_boxes(boxes, style, ax).page)


def _by_factors(
    response: Variable, factors: list[Variable], style: Style, upright: bool
) -> tuple[list[Variable], Style]:
    groups = split(response.values, *group_codes(factors))
    return groups, _with_titles(style, response.name, " : ".join(f.name for f in factors), upright)


def _renamed(groups: list[Variable], names: Data) -> list[Variable]:
    labels = as_labels(names) or [group.name for group in groups]
    if len(labels) != len(groups):
        raise RlikeError(f"there are {len(groups)} groups but {len(labels)} names")
    return [Variable(label, group.values) for label, group in zip(labels, groups, strict=True)]


def _groups(
    given: Sequence[Data], data: Data, subset: Promise | Data, style: Style, upright: bool
) -> tuple[list[Variable], Style]:
    """The samples of `boxplot(y ~ g, data)`, `boxplot(table)` or `boxplot(a, b, c)`."""
    if is_formula(given[0]):
        data = given[1] if len(given) > 1 else data
        response, factors, _, _ = formula_variables(given[0], data, subset, Style({}))
        if response is None:
            return factors, style
        if not factors:
            return [Variable("1", response.values)], style
        return _by_factors(response, factors, style, upright)
    samples = [to_vector(sample) for sample in given]
    if samples[0].kind == "list" or samples[0].is_matrix:
        return columns_of(samples[0]), style
    return [Variable(str(number), sample) for number, sample in enumerate(samples, 1)], style


@r_function("boxplot", "boxplot.default", package="graphics")
def boxplot(
    x: Data = None,
    *more: Data,
    formula: Data = None,
    data: Data = None,
    subset: Promise | Data = None,
    range: float = 1.5,
    plot: bool = True,
    ax: Axes | None = None,
    **pars: Data,
) -> Boxes:
    """Draw box plots of vectors, of the columns of a table, or by a formula such as "y ~ g".

    `pars` may include `names`, `horizontal`, `notch`, `varwidth`, `outline`, `at` and `add`.
    """
    style = Style(pars, _OWN, lacking="width drop=FALSE sep lex_order na_action")
    groups, style = _groups(
        [formula or x, *more], data, subset, style, not style.flag("horizontal", False)
    )
    boxes = summarise_boxes(_renamed(groups, style.value("names")), range)
    return invisibly(replace(boxes, page=draw_boxes(boxes, style, ax).page)) if plot else boxes


@r_function("stripchart", package="graphics", invisible=True)
def stripchart(
    x: Data,
    data: Data = None,
    *,
    method: Spreading = "overplot",
    jitter: float = 0.1,
    offset: float = 1 / 3,
    vertical: bool = False,
    group_names: Data = None,
    subset: Promise | Data = None,
    ax: Axes | None = None,
    **pars: Data,
) -> Panel:
    """Plot the values of each group along a line. Jitter draws on the random stream as R does."""
    groups, style = _groups([x], data, subset, Style(pars, "add at"), vertical)
    groups, at = _renamed(groups, group_names), _places(len(groups), style)
    pooled = np.concatenate([group.numbers for group in groups])
    panel = _group_panel(at, pooled, [group.name for group in groups], style, vertical, ax)
    for index, group in enumerate(groups):
        values, shift = group.numbers, np.zeros(len(group.values))
        if method == "jitter":
            shift = to_floats(call_function("runif", len(values), -jitter, jitter))
        elif method == "stack":
            values = np.sort(values)
            height = np.arange(len(values)) - np.searchsorted(values, values)
            shift = height * offset * 0.09 * len(groups)
        across, up = (at[index] + shift, values)[:: 1 if vertical else -1]
        panel.add(style.nth(index).points(across, up, symbol=0))
    return panel
