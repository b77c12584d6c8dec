"""The figure of a linear discriminant analysis."""

from __future__ import annotations

import numpy as np

from rlike.graphics.charts.histograms import hist
from rlike.graphics.coordinates import Variable
from rlike.graphics.page import Page
from rlike.graphics.style import Style
from rlike.language import call_function, r_method
from rlike.models.discriminants import LinearDiscriminants
from rlike.plots.panels import add_points, blank, draw_each, group_style
from rlike.plots.scatterplots import Sample
from rlike.values import Data


@r_method("plot", on=LinearDiscriminants, invisible=True)
def _plot_discriminants(x: LinearDiscriminants, **pars: Data) -> Page:
    """The cases on the first two discriminants; or, if there is one, a histogram for each class."""
    places, classes = x.places(x.x), call_function("factor", x.frame.response)
    sample = Sample.of([], x.frame.row_names, [Variable(x.response_label, classes)])
    if places.shape[1] == 1:
        breaks = np.histogram_bin_edges(places, "scott")

        def histogram(name: str) -> None:
            labels = {"main": "", "xlab": f"group {name}", **pars}
            hist(places[sample.groups[name], 0], breaks, freq=False, **labels)

        return draw_each(list(sample.groups), histogram, (len(sample.groups), 1))[1]
    style = Style(pars)
    panel = blank(places[:, 0], places[:, 1], style, "LD1", "LD2")
    for index, rows in enumerate(sample.groups.values()):
        add_points(panel, places[rows, 0], places[rows, 1], group_style(style, index))
    return panel.add(*sample.legend(True, style, "beside")).page
