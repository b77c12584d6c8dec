"""Graphs of functions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from rlike.base.vectors.interpolation import Ecdf
from rlike.errors import RlikeError
from rlike.graphics.axes import add_series, start_plot
from rlike.graphics.device import current_device, current_panel
from rlike.graphics.page import Panel, Scale
from rlike.graphics.results import Listed
from rlike.graphics.style import Style
from rlike.language import Environment, Promise, calling_environment, evaluate, r_function, r_method
from rlike.numerics.arrays import Floats
from rlike.syntax import Node, Symbol, all_vars, call, deparse, parse_expression
from rlike.values import Data, check_length, double, to_floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Coordinates(Listed):
    """The points that were plotted."""

    x: Data
    y: Data


def draw_function(
    function: Callable[[Floats], Any], label: str, style: Style, ax: Axes | None
) -> tuple[Panel, Floats, Floats]:
    """Graph a function between the style's `from_` and `to`; give the panel and the points."""
    panel = current_panel(ax) if style.flag("add", False) else None
    span = _default_span(style, panel)
    span = Scale(style.number("from_", span.low), style.number("to", span.high), span.log)
    if span.log and min(span.low, span.high) <= 0:
        raise RlikeError("'from' and 'to' must be > 0 with log=\"x\"")
    x = span.spaced(check_length(style.number("n", 101)))
    y = to_floats(function(x))
    if len(y) != len(x):
        raise RlikeError("'expr' did not evaluate to an object of length 'n'")
    panel = panel or start_plot(x, y, style, "x", label, ax=ax)
    return add_series(panel, x, y, style, "l"), x, y


def _default_span(style: Style, added_to: Panel | None) -> Scale:
    log = added_to.x.log if added_to else "x" in style.word("log", "")
    if style.vector("xlim"):
        return Scale(style.number("xlim", 0), style.number("xlim", 1, 1), log)
    if panel := added_to or current_device().panel:
        # The limits of the plot before, without their padding.
        inner = panel.x.spaced(28)
        return Scale(inner[1], inner[-2], log)
    return Scale(0, 1, log)


def _as_function(code: Node, env: Environment, xname: str) -> tuple[Callable[[Floats], Any], str]:
    if isinstance(code, Symbol) and code.name != xname:
        code = call(code.name, Symbol(xname))
    if xname not in all_vars(code):
        raise RlikeError(f"'expr' must be a function, or an expression containing '{xname}'")
    return lambda x: evaluate(code, Environment(env, {xname: double(x)})), deparse(code)


@r_function("curve", package="graphics", invisible=True)
def curve(
    expr: Promise | str | Callable[[Floats], Any],
    from_: float | None = None,
    to: float | None = None,
    n: int = 101,
    add: bool = False,
    type: str = "l",
    xname: str = "x",
    *,
    ax: Axes | None = None,
    **pars: Data,
) -> Coordinates:
    """Graph R code in `x`, such as "dnorm(x, 0, 2)", or a function of an array."""
    if isinstance(expr, Promise):
        function, label = _as_function(expr.node, expr.env, xname)
    elif isinstance(expr, str):
        function, label = _as_function(parse_expression(expr), calling_environment(), xname)
    else:
        function, label = (
            expr,
            f"{getattr(expr, '__name__', 'f').replace('<lambda>', 'f')}({xname})",
        )
    style = Style(pars, from_=from_, to=to, n=n, add=add, type=type).over(xlab=xname)
    panel, x, y = draw_function(function, label, style, ax)
    return Coordinates(x, y, page=panel.page)


@r_method("plot", on=Ecdf, invisible=True)
def _plot_ecdf(x: Ecdf, *, add: bool = False, ax: Axes | None = None, **pars: Data) -> Panel:
    style, heights = Style(pars, "verticals do_points"), x.shares(double(x.knots))
    words = "x", "Fn(x)", deparse(x.made_by)
    panel = current_panel(ax) if add else start_plot(x.knots, [0, 1], style, *words, ax)
    across, up = np.r_[panel.x.low, x.knots, panel.x.high], np.r_[0, heights, 1]
    return add_series(panel, across, up, style, "s")


@r_method("lines", on=Ecdf, invisible=True)
def _add_ecdf(x: Ecdf, **pars: Data) -> Panel:
    return _plot_ecdf(x, add=True, **pars)
