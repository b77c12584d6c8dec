"""R's base graphics. Functions record marks on pages, which `painting` turns into matplotlib."""

from rlike.graphics import overviews, sized_points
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
from rlike.graphics.bars import barplot, dotchart, pie
from rlike.graphics.boxplots import boxplot, boxplot_stats, stripchart
from rlike.graphics.conditioning import coplot
from rlike.graphics.curves import curve
from rlike.graphics.densities import density
from rlike.graphics.files import dev_off, jpeg, pdf, png, svg
from rlike.graphics.histograms import hist, pretty
from rlike.graphics.interactions import interaction_plot
from rlike.graphics.legends import legend
from rlike.graphics.parameters import layout, par
from rlike.graphics.plotting import matlines, matplot, plot
from rlike.graphics.quantile_plots import ppoints, qqline, qqnorm, qqplot
from rlike.graphics.scatter_matrices import pairs, panel_smooth
from rlike.graphics.stems import stem
from rlike.graphics.surfaces import contour, image, persp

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
