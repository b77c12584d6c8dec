"""car's scatterplots, with lines, smooths and groups."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rlike.base.distributions.sampling import jitter
from rlike.errors import RlikeError
from rlike.graphics.charts.boxplots import add_boxes, summarise_boxes
from rlike.graphics.coordinates import (
    Variable,
    is_formula,
    named,
    rows_by_group,
)
from rlike.graphics.legends import legend_key, legend_place
from rlike.graphics.marks import DASHED, Legend, Lines
from rlike.graphics.page import Panel, Scale
from rlike.graphics.results import Plotted
from rlike.graphics.style import Style
from rlike.language import Promise, r_function
from rlike.numerics.arrays import Floats, Ints
from rlike.plots.conditions import conditioned_variables
from rlike.plots.ellipses import add_data_ellipses
from rlike.plots.identification import Identified, Labelling, identified, settings_of
from rlike.plots.named_outliers import draw_labelled_boxes, outlier_names
from rlike.plots.panels import (
    add_points,
    add_smooth,
    blank,
    group_style,
    loess_line,
    smoothing,
    straight_line,
)
from rlike.plots.terms import is_categorical
from rlike.values import Data, RowNames, row_names_of, to_floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BOX_ROOM = 0.1


@dataclass(frozen=True)
class Sample:
    """Variables on their complete rows, with the rows of each group. One group may be nameless."""

    variables: list[Variable]
    names: RowNames
    groups: dict[str, Ints]
    grouped_by: str | None

    @classmethod
    def of(cls, variables: list[Variable], names: RowNames, by: list[Variable]) -> Sample:
        if len({len(each.values) for each in variables + by}) > 1:
            raise RlikeError("the variables must all have the same length")
        rows = np.flatnonzero(
            ~np.logical_or.reduce([each.values.is_na() for each in variables + by])
        )
        if len(rows) < len(names):
            variables, by = (
                [Variable(v.name, v.values.take(rows)) for v in part] for part in (variables, by)
            )
            names = names.take(rows)
        groups = rows_by_group(by, len(rows))
        return cls(variables, names, groups, ":".join(each.name for each in by) or None)

    @classmethod
    def of_formula(
        cls, given: Data, data: Data, subset: Promise | Data, by: list[Variable]
    ) -> Sample:
        """From `y ~ x | g` or `~ a + b | g`. The response comes first."""
        variables, by, names = conditioned_variables(given, data, subset, by)
        return cls.of(variables, names, by)

    def legend(self, option: Data, style: Style, place: str) -> list[Legend]:
        given = settings_of(option, "legend", "title coords")
        if given is None or not self.grouped_by:
            return []
        keys = [
            legend_key(name, group_style(style, k).without("lwd", "cex"), 0)
            for k, name in enumerate(self.groups)
        ]
        title = Style({}, **given).title("title", self.grouped_by)
        return [
            Legend(
                keys,
                legend_place(given["coords"]) if "coords" in given else place,
                title,
                framed=False,
            )
        ]


def _add_cloud(
    panel: Panel,
    x: Floats,
    y: Floats,
    style: Style,
    line: dict[str, Data] | None,
    smooth: dict[str, Any] | None,
) -> None:
    """One group's points, least-squares line (solid), smooth (dashed) and band of spread."""
    pen, across, up = style.pen(), panel.x.linear(x), panel.y.linear(y)
    factors = settings_of(style.value("jitter") or False, "jitter", "x y") or {}
    across_shown, up_shown = (
        to_floats(jitter(values, to_floats(factors[axis])[0])) if axis in factors else values
        for axis, values in (("x", x), ("y", y))
    )
    add_points(panel, across_shown, up_shown, style)
    if line is not None and len(x) > 1:
        intercept, slope = straight_line(across, up)
        ends = np.array([np.nanmin(across), np.nanmax(across)])
        heights = panel.y.restored(intercept + slope * ends)
        panel.add(Lines(panel.x.restored(ends), heights, Style(line).pen(pen)))
    curve = add_smooth(panel, x, y, replace(pen, dash=DASHED), smooth)
    if smooth and smooth["spread"] and curve and len(curve.x):
        residuals, edges = up - np.interp(across, curve.x, curve.y), []
        for sign in (-1, 1):
            side = sign * residuals > 0
            squares = loess_line(across[side], residuals[side] ** 2, pen, smooth["span"], 1, 1)
            known = (
                np.interp(curve.x, squares.x, squares.y, np.nan, np.nan) if len(squares.x) else 0
            )
            spread = np.sqrt(np.maximum(known, 0))
            edges.append(panel.y.restored(curve.y + sign * spread))
        panel.band(panel.x.restored(curve.x), edges[0], edges[1], pen.colour)


def add_clouds(
    panel: Panel, sample: Sample, x: Floats, y: Floats, style: Style
) -> list[tuple[int, int]]:
    """Draw each group. Gives each labelled point's position in its group and in the sample."""
    line = settings_of(style.value("reg_line"), "regLine", "col lty lwd")
    smooth = smoothing(style.value("smooth"), spread=not sample.grouped_by)
    labelling, found = Labelling.of(style.value("id"), sample.names, "mahal"), []
    for index, rows in enumerate(sample.groups.values()):
        _add_cloud(panel, x[rows], y[rows], group_style(style, index), line, smooth)
        pen = group_style(style, index).pen()
        add_data_ellipses(panel, x[rows], y[rows], pen, style.value("ellipse"), robust=True)
        if labelling.methods:
            found += [(own, rows[own]) for own in labelling.on(rows).label(panel, x[rows], y[rows])]
    return found


def _panel_with_boxes(x: Variable, y: Variable, sides: str, style: Style, ax: Axes | None) -> Panel:
    """A panel with a strip along the bottom, the left or both for a variable's box plot."""

    def span(variable: Variable, name: str, other: str) -> Floats:
        scale = Scale.covering(variable.numbers, log=name in style.word("log", ""), padded=False)
        low, high = scale.linear(scale[:2])
        return scale.restored(np.array([low - _BOX_ROOM * (high - low) * (other in sides), high]))

    panel = blank(span(x, "x", "y"), span(y, "y", "x"), style, x.name, y.name, ax=ax)
    for variable, side in ((x, "x"), (y, "y")):
        if side in sides:
            _add_marginal_box(panel, variable, upright=side == "y")
    return panel


def _add_marginal_box(panel: Panel, variable: Variable, upright: bool) -> None:
    near, at, far = (panel.x if upright else panel.y).spaced(101)[[2, 4, 6]]
    boxes, style = summarise_boxes([variable]), Style({})
    add_boxes(panel, np.array([at]), np.array([min(at - near, far - at)]), boxes, style, upright)
    out = to_floats(boxes.out)
    across, up = (np.full(len(out), at), out)[:: 1 if upright else -1]
    panel.add(style.over(cex=0.6).points(across, up))


@r_function("scatterplot", "sp", package="car")
def scatterplot(
    x: Data,
    y: Data = None,
    *,
    data: Data = None,
    subset: Promise | Data = None,
    boxplots: str | bool | None = None,
    reg_line: Data = True,
    legend: Data = True,
    id: Data = False,
    smooth: Data = True,
    groups: Data = None,
    ax: Axes | None = None,
    **pars: Data,
) -> Identified | Plotted:
    """Plot "y ~ x" or "y ~ x | group" with least-squares lines, loess smooths and box plots.

    With `id=True`, labels and returns the two points of each group that lie furthest out.
    """
    style = Style(pars, "grid ellipse jitter", "by_groups", reg_line=reg_line, smooth=smooth, id=id)
    by = [] if groups is None else [named("groups", groups)]
    if is_formula(x):
        sample = Sample.of_formula(x, y if data is None else data, subset, by)
    else:
        sample = Sample.of([named("y", y), named("x", x)], row_names_of(y), by)
    if len(sample.variables) != 2:
        raise RlikeError("scatterplot() needs one response and one predictor")
    up, across = sample.variables
    if is_categorical(across):
        names = sample.names  # car shows the rows' numbers here, even if they have names.
        if not isinstance(names.labels, range) and names.labels.dtype == object:
            everyone = row_names_of(y if data is None else data).data
            names = RowNames(np.flatnonzero(np.isin(everyone, names.data)) + 1)
        return outlier_names(draw_labelled_boxes(up, [across], names, style, ax), names)
    if not isinstance(boxplots, str):
        boxplots = "xy" * (not sample.grouped_by if boxplots is None else boxplots)
    panel = _panel_with_boxes(across, up, boxplots, style, ax)
    found = sorted(
        add_clouds(panel, sample, across.numbers, up.numbers, style), key=lambda pair: pair[0]
    )
    panel.add(*sample.legend(legend, style, "beside"))
    positions, rows = np.reshape(found, (-1, 2)).astype(np.intp).T
    return identified(positions, Labelling.of(id, sample.names).names.take(rows), panel.page)
