"""Histograms with R's breaks and counts, and `pretty`, which chooses the breaks."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from rlike.errors import RlikeError, warn
from rlike.graphics.additions import SHADING, filled, rectangles
from rlike.graphics.axes import start_plot
from rlike.graphics.coordinates import finite_in_order, named
from rlike.graphics.device import current_panel
from rlike.graphics.labels import as_labels
from rlike.graphics.marks import BLUE, PALE_BLUE, Font, Texts
from rlike.graphics.page import Panel
from rlike.graphics.results import Listed, invisibly
from rlike.graphics.style import Style
from rlike.language import r_function, r_method
from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.decimals import round_decimals, signif
from rlike.numerics.order_statistics import sorted_median
from rlike.numerics.round_numbers import round_numbers
from rlike.values import Data, Vector, check_length, to_floats, to_r

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_CELLS = 1_000_000
_OWN = f"{SHADING} labels add"


@dataclass(frozen=True, eq=False, repr=False)
class Histogram(Listed):
    """The cells of a histogram, and how many values fall in each."""

    r_class = ("histogram",)
    breaks: Floats
    counts: Ints
    density: Floats
    mids: Floats
    xname: str
    equidist: bool


@r_function("pretty")
def pretty(x: Data, n: int = 5, min_n: int | None = None, *, high_u_bias: float = 1.5) -> Floats:
    """About `n + 1` evenly spaced round numbers that cover `x`."""
    values = to_floats(x)
    values = values[np.isfinite(values)]
    if n < 0 or not 0 <= (min_n or 0) <= n:
        raise RlikeError("'n' must not be negative, and 'min.n' must be between 0 and 'n'")
    if not len(values):
        return values
    return round_numbers(values.min(), values.max(), check_length(n), min_n, high_u_bias)


@r_function("nclass.Sturges", package="grDevices")
def _sturges(x: Floats) -> float:
    return float(math.ceil(math.log2(x.size) + 1))


@r_function("nclass.scott", package="grDevices")
def _scott(x: Floats) -> float:
    return _cells_of_width(x, 3.5 * x.std(ddof=1)) if x.size > 1 else 1.0


@r_function("nclass.FD", package="grDevices")
def _freedman_diaconis(x: Floats) -> float:
    rounded = signif(x.ravel(), 5)
    # Where the quartiles coincide, ever more extreme quantiles take their place.
    for tail in 0.25 / 2.0 ** np.arange(8):
        if spread := np.ptp(np.quantile(rounded, [tail, 1 - tail])):
            return _cells_of_width(x, spread / (1 - 2 * tail))
    return _scott(x)


def _cells_of_width(x: Floats, spread: float) -> float:
    return max(1.0, np.ceil(np.ptp(x) / (spread * x.size ** (-1 / 3)))) if spread > 0 else 1.0


_RULES: dict[str, Callable[[Floats], float]] = {
    "sturges": _sturges,
    "scott": _scott,
    "fd": _freedman_diaconis,
    "freedman-diaconis": _freedman_diaconis,
}


def _breaks(x: Floats, wanted: Data) -> Floats:
    """The cell edges for sorted values."""
    wanted = to_r(wanted(x) if callable(wanted) else wanted)
    if wanted.kind == "character":
        rules = {rule for name, rule in _RULES.items() if name.startswith(wanted.data[0].lower())}
        if len(rules) != 1:
            raise RlikeError("""'breaks' must be numbers, "Sturges", "Scott" or "FD\"""")
        wanted = rules.pop()(x)
    given = to_floats(wanted)
    if len(given) > 1 and np.isfinite(given).all():
        return np.sort(given)
    if len(given) != 1 or not given[0] >= 1:
        raise RlikeError("invalid number of 'breaks'")
    if given[0] > _MOST_CELLS:
        warn(f"'breaks = {given[0]:g}' is too large and set to 1e6")
    return round_numbers(x[0], x[-1], int(min(given[0], _MOST_CELLS)), min_n=1)


def _cell_size(widths: Floats, span: float) -> float:
    if len(widths) > 4:
        return float(sorted_median(np.sort(widths)))
    return span if len(widths) < 3 else widths[widths > 0].min()


def count_cells(
    values: Floats,
    name: str,
    breaks: Data = "Sturges",
    include_lowest: bool = True,
    right: bool = True,
) -> Histogram:
    """Count the finite values. One within a ten-millionth of a cell of a break counts as on it."""
    x = finite_in_order(values)
    if not len(x):
        raise RlikeError(f"'{name}' has no finite values")
    edges = _breaks(x, breaks)
    widths = np.diff(edges)
    size = _cell_size(widths, x[-1] - x[0])
    fuzzy = edges + 1e-7 * size * (1 if right else -1)
    if include_lowest:
        end, outward = (0, -1) if right else (-1, 1)
        fuzzy[end] = np.nextafter(edges[end] + 1e-7 * size * outward, np.inf * outward)
    counts = np.diff(np.searchsorted(x, fuzzy, "right" if right else "left"))
    if counts.sum() < len(x):
        raise RlikeError("some 'x' not counted; maybe 'breaks' do not span range of 'x'")
    equal = bool(np.ptp(widths) < 1e-7 * (edges[-1] - edges[0]))
    mids = (edges[1:] + edges[:-1]) / 2
    with np.errstate(divide="ignore", invalid="ignore"):
        return Histogram(edges, counts, counts / (len(x) * widths), mids, name, equal)


def draw_histogram(cells: Vector, freq: bool | None, style: Style, ax: Axes | None) -> Panel:
    """Draw the bars of R's histogram list, as counts or else as densities."""
    breaks, name = cells.get("breaks").data, cells.get("xname").data[0]
    equal = bool(cells.get("equidist").data[0])
    freq = equal if freq is None else freq
    if freq and not equal:
        warn("the AREAS in the plot are wrong -- rather use 'freq = FALSE'")
    heights = cells.get("counts" if freq else "density").data
    if style.flag("add", False):
        panel = current_panel(ax)
    else:
        reach = [0, heights.max() * (1.06 if style.vector("labels") else 1)]
        words = name, "Frequency" if freq else "Density", f"Histogram of {name}"
        panel = start_plot(breaks, reach, style, *words, ax)
    panel.add(
        filled(rectangles(breaks[:-1], 0 * heights, breaks[1:], heights), style, PALE_BLUE, BLUE)
    )
    labels = style.vector("labels")
    if labels and (labels.kind != "logical" or labels.data[0]):
        texts = as_labels(round_decimals(heights, 3) if labels.kind == "logical" else labels)
        texts = [texts[cell % len(texts)] for cell in range(len(heights))]
        panel.add(Texts(cells.get("mids").data, heights, texts, Font(size=0.9), (0.5, 0), (0, 0.2)))
    return panel


@r_function("hist", "hist.default", package="graphics")
def hist(
    x: Data,
    breaks: Data = "Sturges",
    freq: bool | None = None,
    probability: bool | None = None,
    include_lowest: bool = True,
    right: bool = True,
    *,
    plot: bool = True,
    nclass: int | None = None,
    ax: Axes | None = None,
    **pars: Data,
) -> Histogram:
    """Draw a histogram, of densities if `freq` is false, and return its breaks and counts.

    `breaks` is the cell edges, a rough number of cells, "Sturges", "Scott", "FD" or a function.
    """
    variable, style = named("x", x), Style(pars, _OWN, lacking="fuzz")
    if not variable.values.is_numeric:
        raise RlikeError("'x' must be numeric")
    if probability is not None and freq == probability:
        raise RlikeError("'probability' is an alias for '!freq', however they differ")
    cells = count_cells(variable.numbers, variable.name, nclass or breaks, include_lowest, right)
    if not plot:
        return cells
    panel = draw_histogram(to_r(cells), freq if probability is None else not probability, style, ax)
    return invisibly(replace(cells, page=panel.page))


@r_method("plot", on="histogram", invisible=True)
def _plot(x: Vector, freq: bool | None = None, *, ax: Axes | None = None, **pars: Data) -> Panel:
    return draw_histogram(x, freq, Style(pars, also=_OWN), ax)


@r_method("lines", on="histogram", invisible=True)
def _add(x: Vector, freq: bool | None = None, **pars: Data) -> Panel:
    return _plot(x, freq, add=True, **pars)


@r_function("truehist", package="MASS", invisible=True)
def _true_histogram(data: Data, nbins: Data = "Scott", *, prob: bool = True, **pars: Data) -> Panel:
    variable, style = named("data", data), Style(pars, _OWN, lacking="h x0 breaks ymax")
    cells = count_cells(variable.numbers, variable.name, nbins, right=False)
    return draw_histogram(to_r(cells), not prob, style.over(main=None), None)
