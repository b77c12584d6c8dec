"""The figure of a bootstrap."""

from __future__ import annotations

import numpy as np

from rlike.graphics.device import current_panel
from rlike.graphics.histograms import hist
from rlike.graphics.page import Page
from rlike.graphics.quantile_plots import qqnorm
from rlike.inference.bootstrap.intervals import chosen_columns
from rlike.inference.bootstrap.replicates import Bootstrap
from rlike.language import r_method
from rlike.plots.panels import REFERENCE, draw_each
from rlike.values import Data, to_r


@r_method("plot", on=Bootstrap, invisible=True)
def _plot_replicates(x: Bootstrap, index: int = 1, nclass: int | None = None, **pars: Data) -> Page:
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
