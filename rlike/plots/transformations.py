"""Figures that suggest a power for the response."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import scipy

from rlike.errors import RlikeError
from rlike.graphics.additions import floats
from rlike.graphics.marks import DASHED, GROUP_COLOURS, SOLID, Key, Legend, Lines, Pen
from rlike.graphics.results import DrawnTable, with_page
from rlike.graphics.style import Style
from rlike.language import r_function
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import Floats
from rlike.plots.cases import linear_fit
from rlike.plots.identification import Labelling
from rlike.plots.panels import scatter, straight_line
from rlike.values import Data

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The tolerance of R's `optimize`, on which the digits that R prints depend.
_TOLERANCE = float(np.finfo(float).eps) ** 0.25


def _power_curve(x: Floats, y: Floats, power: float, at: Floats) -> Floats:
    """The least-squares line of y on a Box-Cox power of x, at some values of x."""
    intercept, slope = straight_line(scipy.special.boxcox(x, power), y)
    return intercept + np.nan_to_num(slope) * scipy.special.boxcox(at, power)


@r_function("inverseResponsePlot", "invResPlot", package="car")
def inverse_response_plot(
    model: LinearFit,
    lambda_: Data = (-1, 0, 1),
    *,
    id: Data = False,
    ax: Axes | None = None,
    **pars: Data,
) -> DrawnTable:
    """Plot fitted values against the response, with curves for the best power of it and `lambda_`.

    Returns each power with its residual sum of squares, the best first.
    """
    fit, style = (
        linear_fit(model, "inverseResponsePlot"),
        Style(pars, "grid key", lacking="robust family"),
    )
    x, y = fit.response, fit.fitted_values
    if x.min() <= 0:
        raise RlikeError("the response must be strictly positive")

    def rss(power: float) -> float:
        return float(((y - _power_curve(x, y, power, x)) ** 2).sum())

    best = scipy.optimize.minimize_scalar(rss, bounds=(-10, 10), options={"xatol": _TOLERANCE}).x
    powers, at = np.r_[best, floats(lambda_)], np.linspace(x.min(), x.max(), 100)
    panel, keys = scatter(x, y, style, fit.response_label, "yhat", ax=ax), []
    for index, power in enumerate(powers):
        pen = Pen(GROUP_COLOURS[index % len(GROUP_COLOURS)], DASHED if index else SOLID, 1.5)
        panel.add(Lines(at, _power_curve(x, y, power, at), pen))
        keys.append(Key(f"{round(power, 2):g}", pen))
    Labelling.of(id, fit.frame.row_names, "x").label(panel, x, y)
    panel.add(Legend(keys, title="\N{GREEK SMALL LETTER LAMDA}", framed=False))
    table = DrawnTable.of({"lambda": powers, "RSS": np.array([rss(power) for power in powers])})
    return with_page(table, panel.page)
