"""The interaction plot of a two-way layout."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rlike.errors import RlikeError
from rlike.graphics.axes import add_series, start_plot
from rlike.graphics.coordinates import group_codes, named, split
from rlike.graphics.legends import legend_key
from rlike.graphics.marks import GROUP_COLOURS, Legend
from rlike.graphics.page import Panel
from rlike.graphics.style import Style
from rlike.language import r_function, written
from rlike.syntax import deparse
from rlike.values import Data, to_floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@r_function("interaction.plot", package="stats", invisible=True)
def interaction_plot(
    x_factor: Data,
    trace_factor: Data,
    response: Data,
    fun: Callable[..., Any] | None = None,
    type: Literal["l", "p", "b", "o", "c"] = "l",
    legend: bool = True,
    trace_label: Data = None,
    fixed: bool = False,
    *,
    ax: Axes | None = None,
    **pars: Data,
) -> Panel:
    """Plot the mean response (or `fun` of it) by one factor, with a line for each level of another.

    The legend follows the order of the lines at the right-hand end, unless it is `fixed`.
    """
    x, trace, y = (
        named("x_factor", x_factor),
        named("trace_factor", trace_factor),
        named("response", response),
    )
    if not len(x.values) == len(trace.values) == len(y.values):
        raise RlikeError("the factors and the response must have the same length")
    places, traces = group_codes([x])[1], group_codes([trace])[1]
    cells = [cell.numbers for cell in split(y.values, *group_codes([x, trace]))]
    heights = [to_floats((fun or np.mean)(cell))[0] if len(cell) else np.nan for cell in cells]
    table, at = np.reshape(heights, (len(traces), -1)), np.arange(1.0, len(places) + 1)
    style = Style(pars, also="leg_bty", trace_label=trace_label).over(
        col=GROUP_COLOURS, lty=range(len(traces), 0, -1), lwd=1.6
    )
    style = style.without("pch") if type in "lc" else style.over(pch=list("1234567890"))
    ylab = f"{deparse(written('fun', fun)) if fun else 'mean'} of {y.name}"
    panel = start_plot([0.85, at[-1] + 0.15], table, style, x.name, ylab, None, ax, (at, places))
    for index, row in enumerate(table):
        add_series(panel, at, row, style.nth(index), type)
    order = range(len(traces)) if fixed else np.argsort(-table[:, -1], kind="stable")
    keys = [legend_key(traces[index], style, index) for index in order]
    title, framed = style.title("trace_label", trace.name), style.word("leg_bty", "n") != "n"
    return panel.add(*[Legend(keys, "beside", title, framed=framed)] * legend)
