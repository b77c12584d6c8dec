"""R's base graphics. Functions record marks on pages, which `painting` turns into matplotlib."""

from rlike.graphics import palettes as palettes
from rlike.graphics.additions import (
    abline,
    arrows,
    grid,
    lines,
    points,
    polygon,
    rect,
    rug,
    segments,
)
from rlike.graphics.annotation import axis, mtext, text, title
from rlike.graphics.charts import overviews, sized_points
from rlike.graphics.charts.bars import barplot, dotchart, pie
from rlike.graphics.charts.boxplots import boxplot, boxplot_stats, stripchart
from rlike.graphics.charts.conditioning import coplot
from rlike.graphics.charts.curves import curve
from rlike.graphics.charts.densities import density
from rlike.graphics.charts.histograms import hist, pretty
from rlike.graphics.charts.interactions import interaction_plot
from rlike.graphics.charts.plotting import matlines, matplot, plot
from rlike.graphics.charts.quantile_plots import ppoints, qqline, qqnorm, qqplot
from rlike.graphics.charts.scatter_matrices import pairs, panel_smooth
from rlike.graphics.charts.stems import stem
from rlike.graphics.charts.surfaces import contour, image, persp
from rlike.graphics.files import dev_off, jpeg, pdf, png, svg
from rlike.graphics.legends import legend
from rlike.graphics.parameters import layout, par

__all__ = [
    "abline",
    "arrows",
    "axis",
    "barplot",
    "boxplot",
    "boxplot_stats",
    "contour",
    "coplot",
    "curve",
    "density",
    "dev_off",
    "dotchart",
    "grid",
    "hist",
    "image",
    "interaction_plot",
    "jpeg",
    "layout",
    "legend",
    "lines",
    "matlines",
    "matplot",
    "mtext",
    "pairs",
    "panel_smooth",
    "par",
    "pdf",
    "persp",
    "pie",
    "plot",
    "png",
    "points",
    "polygon",
    "ppoints",
    "pretty",
    "qqline",
    "qqnorm",
    "qqplot",
    "rect",
    "rug",
    "segments",
    "stem",
    "stripchart",
    "svg",
    "text",
    "title",
]
