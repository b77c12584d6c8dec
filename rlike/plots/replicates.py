"""The figure of a bootstrap."""

from __future__ import annotations

import numpy as np

from rlike.diagnostics.model_bootstrap import statistic_names
from rlike.graphics.charts.densities import density
from rlike.graphics.charts.histograms import hist
from rlike.graphics.charts.quantile_plots import qqnorm
from rlike.graphics.device import current_panel
from rlike.graphics.marks import Lines
from rlike.graphics.page import Page
from rlike.inference.bootstrap.intervals import chosen_columns
from rlike.inference.bootstrap.replicates import Bootstrap
from rlike.language import r_method
from rlike.models.choosing import chosen_positions
from rlike.plots.panels import FIT, REFERENCE, draw_each
from rlike.values import Data, to_r


@r_method("plot", on=Bootstrap, invisible=True)
def _plot_replicates(
    x: Bootstrap, index: int = 1, *, nclass: int | None = None, **pars: Data
) -> Page:
    """A histogram of one statistic's replicates about its value, and their normal Q-Q plot."""
    (column,) = chosen_columns(index, x.t.shape[1])
    replicates = x.t[np.isfinite(x.t[:, column]), column]

    def histogram() -> None:
        cells = nclass or min(max(len(replicates) // 25, 10), 100)
        hist(replicates, cells, freq=False, **{"main": "Histogram of t", "xlab": "t*", **pars})
        current_panel().upright(to_r(x.t0).data[column], REFERENCE)

    def quantiles() -> None:
        qqnorm(replicates, **{"xlab": "Quantiles of Standard Normal", "ylab": "t*", **pars})
        current_panel().rule(replicates.mean(), replicates.std(ddof=1), REFERENCE)

    return draw_each([histogram, quantiles], lambda draw: draw())[1]


@r_method("hist", on=Bootstrap, invisible=True)
def _histograms(x: Bootstrap, parm: Data = None, layout: Data = None, **pars: Data) -> Page:
    """car's histogram of each statistic's replicates, with its value and a kernel density."""
    names = statistic_names(x)

    def histogram(column: int) -> None:
        replicates = x.t[np.isfinite(x.t[:, column]), column]
        hist(replicates, "FD", freq=False, **{"main": "", "xlab": names[column], **pars})
        curve = density(replicates)
        current_panel().add(Lines(curve.x, curve.y, FIT))
        current_panel().upright(to_r(x.t0).data[column], REFERENCE)

    return draw_each(list(chosen_positions(parm, names, "statistic")), histogram, layout)[1]
