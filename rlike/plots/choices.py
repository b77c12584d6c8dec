"""Figures for choosing: among subsets of predictors, among penalties and among means."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import numpy as np

from rlike.graphics.axes import start_plot
from rlike.graphics.labels import as_labels
from rlike.graphics.marks import (
    BLUE,
    GREY,
    GROUP_COLOURS,
    Cells,
    Grid,
    Key,
    Legend,
    Lines,
    Pen,
    PointLabels,
    Points,
    Segments,
)
from rlike.graphics.page import Page, Panel
from rlike.graphics.results import DrawnTable, Plotted, invisibly, with_page
from rlike.graphics.style import Style
from rlike.language import call_function, r_function, r_method
from rlike.numerics.decimals import signif
from rlike.plots.panels import REFERENCE, blank, draw_each, group_style, shared_page
from rlike.selection.ridge import RidgePath
from rlike.selection.subset_results import BestSubsets
from rlike.values import Data, to_floats, to_r, to_vector

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Criterion = Literal["bic", "Cp", "adjr2", "r2"]
Statistic = Literal["bic", "cp", "adjr2", "rsq", "rss"]

_BEST_TO_WORST = ("#08306B", "#08519C", "#2171B5", "#4292C6", "#6BAED6", "#9ECAE1", "#C6DBEF")


@r_method("plot", on=BestSubsets, invisible=True)
def _plot_subsets(
    x: BestSubsets,
    labels: Data = None,
    main: Data = None,
    scale: Criterion = "bic",
    *,
    ax: Axes | None = None,
    **pars: Data,
) -> Panel:
    """A row for each model, the best at the top, with a shaded cell for each of its columns."""
    which, values = x.which(), x.statistics()[{"Cp": "cp", "r2": "rsq"}.get(scale, scale)]
    badness = values if scale in ("bic", "Cp") else -values
    order = np.argsort(-badness, kind="stable")
    style = Style(pars, main=main).over(xaxs="i", yaxs="i", col=_BEST_TO_WORST)
    colours = style.colours("col", "").tolist()
    shades = np.floor(np.linspace(len(colours) - 0.01, 0, len(order)))
    across, up = (np.arange(count + 1) + 0.5 for count in which.shape[::-1])
    x_ticks = across[1:] - 0.5, as_labels(labels) or x.xnames
    y_ticks = up[1:] - 0.5, [f"{value:g}" for value in signif(values[order], 2)]
    panel = start_plot(across, up, style, None, scale, None, ax, x_ticks, y_ticks)
    panel.add(Cells(across, up, np.where(which[order].T, shades, np.nan), colours))
    return panel.upright(across, Pen("#FFFFFF")).across(up, Pen("#FFFFFF"))


@r_function("subsets", package="car")
def subsets(
    object: BestSubsets,
    names: Data = None,
    abbrev: int = 1,
    min_size: int = 1,
    max_size: int | None = None,
    legend: Data = "interactive",
    statistic: Statistic = "bic",
    *,
    ax: Axes | None = None,
    **pars: Data,
) -> DrawnTable | Plotted:
    """Plot a statistic of each model of `regsubsets` against its size, named by its predictors.

    With `legend=False`, returns the abbreviations.
    """
    style = Style(pars)
    which, columns, values = object.which(), list(object.xnames), object.statistics()[statistic]
    short = as_labels(
        call_function("abbreviate", columns, minlength=abbrev) if names is None else names
    )
    if columns[0] == "(Intercept)":
        which, columns = which[:, 1:], columns[1:]
    short, sizes = short[-len(columns) :], which.sum(axis=1)
    rows = np.flatnonzero((sizes >= min_size) & (sizes <= (max_size or np.inf)))
    x, y, at = sizes[rows], values[rows], np.unique(sizes[rows])
    words = "Subset Size", f"Statistic: {statistic}"
    panel = blank([at[0] - 0.3, at[-1] + 0.3], y, style, *words, None, ax, (at, None))
    models = ["-".join(np.compress(which[row], short)) for row in rows]
    panel.add(style.points(x, y, BLUE, 16), PointLabels(x, y, models))
    if to_r(legend).kind == "logical" and not to_floats(legend)[0]:
        return with_page(DrawnTable.of({"Abbreviation": short}, columns), panel.page)
    keys = [Key(f"{each}: {column}") for each, column in zip(short, columns, strict=True)]
    return invisibly(Plotted(panel.add(Legend(keys, "beside", framed=False)).page, None))


@r_method("plot", on="TukeyHSD", invisible=True)
def _plot_differences(x: Data, *, ax: Axes | None = None, **pars: Data) -> Page:
    """Each difference of means with its interval; those that exclude zero are in colour."""
    tables, style = to_vector(x), Style(pars)
    level = to_floats(call_function("attr", x, "conf.level"))[0]

    def draw(term: int) -> None:
        table = to_r(tables.data[term])
        difference, lower, upper = table.array[:, :3].T
        rows = np.arange(len(lower), 0.0, -1)
        xlab = f"Differences in mean levels of {as_labels(tables.attrs['names'])[term]}"
        main, ticks = (
            f"{100 * level:g}% family-wise confidence level",
            (rows, table.dimnames[0].tolist()),
        )
        panel = start_plot(
            np.r_[0, lower, upper], [0.5, rows[0] + 0.5], style, xlab, None, main, ax, None, ticks
        )
        panel.add(Grid(upright=False)).upright(0, REFERENCE)
        for own, colour in ((lower * upper > 0, BLUE), (~(lower * upper > 0), GREY)):
            pen = style.pen(Pen(colour, width=1.8))
            panel.add(Segments(lower[own], rows[own], upper[own], rows[own], pen))
            panel.add(Points(difference[own], rows[own], pen.colour, 16))

    return draw_each(range(len(tables)), draw, shared_page())[1]


@r_method("plot", on=RidgePath, invisible=True)
def _plot_ridge(x: RidgePath, *, ax: Axes | None = None, **pars: Data) -> Panel:
    """The ridge trace: each standardized coefficient against the penalty."""
    style = Style(pars, "grid")
    panel = blank(x.lambda_, x.standardized, style, "Penalty", "Standardized coefficient", ax=ax)
    pens = [
        group_style(style.over(lty=1 + k // len(GROUP_COLOURS)), k).pen()
        for k in range(len(x.names))
    ]
    lines = [Lines(x.lambda_, path, pen) for path, pen in zip(x.standardized, pens, strict=True)]
    legend = Legend(list(map(Key, x.names, pens)), "beside", framed=False)
    return panel.across(0, REFERENCE).add(*lines, legend)
