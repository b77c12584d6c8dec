"""R's `density`: the estimate, its printed form and its plot."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from rlike.display import format_c, printer, render
from rlike.display.style import PrintStyle
from rlike.errors import RlikeError, UnsupportedError, warn
from rlike.graphics.axes import add_series, start_plot
from rlike.graphics.coordinates import finite_in_order, named
from rlike.graphics.marks import GREY, Pen
from rlike.graphics.page import Panel
from rlike.graphics.results import Listed
from rlike.graphics.style import Style
from rlike.language import call_function, matched_call, r_function, r_method, written
from rlike.numerics.arrays import Bools, Floats
from rlike.numerics.smoothing.kernel_density import (
    kernel_density,
    scott_bandwidth,
    sheather_jones_bandwidth,
    silverman_bandwidth,
)
from rlike.syntax import Argument, Call, Symbol, deparse_lines
from rlike.values import Data, Vector, check_length, make_frame, to_floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Kernel = Literal[
    "gaussian", "epanechnikov", "rectangular", "triangular", "biweight", "cosine", "optcosine"
]
_RULES: dict[str, Callable[[Floats], float]] = {"nrd0": silverman_bandwidth, "nrd": scott_bandwidth}
_RULES |= dict.fromkeys(["sj", "sj-ste"], sheather_jones_bandwidth)

r_function("bw.SJ", package="stats")(sheather_jones_bandwidth)


@r_function("bw.nrd0", package="stats")
def _silverman(x: Floats) -> float:
    return silverman_bandwidth(np.sort(x, axis=None))


@r_function("bw.nrd", package="stats")
def _scott(x: Floats) -> float:
    return scott_bandwidth(np.sort(x, axis=None))


@dataclass(frozen=True, eq=False, repr=False)
class Density(Listed):
    """A kernel density estimate `y` at the points `x`, from `n` values with bandwidth `bw`."""

    r_class = ("density",)
    x: Floats
    y: Floats
    bw: float
    n: int
    old_coords: bool
    call: Call
    data_name: str
    has_na: bool


@r_function("density", "density.default", package="stats")
def density(
    x: Data,
    bw: float | str = "nrd0",
    adjust: float = 1,
    kernel: Kernel = "gaussian",
    weights: Data = None,
    *,
    n: int = 512,
    from_: float | None = None,
    to: float | None = None,
    cut: float = 3,
    na_rm: bool = False,
) -> Density:
    """Estimate a density at `n` points; `bw` is the kernel's standard deviation, or a rule."""
    variable = named("x", x)
    if not variable.values.is_numeric:
        raise RlikeError("argument 'x' must be numeric")
    known = ~np.isnan(variable.numbers)
    count = int(np.count_nonzero(known))
    if count < len(known) and not na_rm:
        raise RlikeError("'x' contains missing values")
    values, shares = finite_in_order(variable.numbers), None
    if weights is not None:
        finite = np.isfinite(variable.numbers)
        shares = _shares(weights, known)[finite][variable.numbers[finite].argsort()]
    if isinstance(bw, str) and bw.lower() not in _RULES:
        raise UnsupportedError(f"the bandwidth rule '{bw}' is not supported; use nrd0, nrd or SJ")
    width = adjust * (_RULES[bw.lower()](values) if isinstance(bw, str) else bw)
    if not (0 < width < np.inf and len(values) and n >= 1):
        raise RlikeError("a density needs some values, and a positive 'bw' and 'n'")
    low = values[0] - cut * width if from_ is None else from_
    at = np.linspace(low, values[-1] + cut * width if to is None else to, check_length(n))
    heights = kernel_density(values, shares, width, at, kernel)
    heights /= count if shares is None else 1
    matched = matched_call(density)
    arguments = matched.args if matched else (Argument("x", written("x", x)),)
    call = Call(Symbol("density.default"), arguments)
    return Density(at, heights, width, count, False, call, variable.name, False)


def _shares(weights: Data, known: Bools) -> Floats:
    given = to_floats(weights)
    if len(given) != len(known) or not (given >= 0).all():
        raise RlikeError("'weights' must be as many as 'x', and not negative")
    if abs(given.sum() - 1) < 1.5e-8:
        return given / given[known].sum()
    warn("sum(weights) != 1  -- will not get true density")
    return given


def _facts(estimate: Vector, digits: int | None = None) -> tuple[int, str]:
    return int(estimate.get("n").data[0]), format_c(estimate.get("bw").data[0], digits or 4).strip()


@printer("density")
def _render(estimate: Vector, style: PrintStyle) -> str:
    count, width = _facts(estimate, style.digits)
    table = call_function("summary", make_frame([estimate.get("x"), estimate.get("y")], "xy"))
    return (
        f"\nCall:\n\t{''.join(deparse_lines(estimate.get('call')))}\n\n"
        f"Data: {estimate.get('data.name').data[0]} ({count} obs.);\tBandwidth 'bw' = {width}\n\n"
        f"{render(table)}"
    )


@r_method("plot", on="density", invisible=True)
def _plot(x: Vector, *, zero_line: bool = True, ax: Axes | None = None, **pars: Data) -> Panel:
    style, at, heights = Style(pars), x.get("x").data, x.get("y").data
    xlab = "N = {}   Bandwidth = {}".format(*_facts(x))
    panel = start_plot(
        at, heights, style, xlab, "Density", f"Density of {x.get('data.name').data[0]}", ax
    )
    if zero_line:
        panel.across(0, Pen(GREY, width=0.5))
    return add_series(panel, at, heights, style, "l")
