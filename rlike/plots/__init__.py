"""The statistical figures, drawn from the records that the earlier layers compute."""

from rlike.plots import discriminants, faraway, further_checks, replicates
from rlike.plots.choices import subsets
from rlike.plots.ellipses import confidence_ellipse, data_ellipse
from rlike.plots.group_lines import fitted_lines
from rlike.plots.identification import show_labels
from rlike.plots.influence import influence_index_plot, influence_plot
from rlike.plots.lack_of_fit import (
    residual_plot,
    residual_plots,
)
from rlike.plots.marginal_models import marginal_model_plot, marginal_model_plots
from rlike.plots.model_checks import plot_lm
from rlike.plots.partial_effects import av_plot, av_plots, cr_plot, cr_plots, leverage_plots
from rlike.plots.quantile_comparisons import halfnorm, qq_plot, residual_histogram
from rlike.plots.robust_fits import kerreg, lplot, scatter_smooth, tsreg
from rlike.plots.robust_outliers import outmgv, outpro, relplot, scor, scor_mgv
from rlike.plots.scatterplot_matrices import scatterplot_matrix
from rlike.plots.scatterplots import scatterplot
from rlike.plots.spread import spread_level_plot
from rlike.plots.term_plots import termplot
from rlike.plots.transformations import box_cox, boxcox, inverse_response_plot

__all__ = [
    "av_plot",
    "av_plots",
    "box_cox",
    "boxcox",
    "confidence_ellipse",
    "cr_plot",
    "cr_plots",
    "data_ellipse",
    "fitted_lines",
    "halfnorm",
    "influence_index_plot",
    "influence_plot",
    "inverse_response_plot",
    "kerreg",
    "leverage_plots",
    "lplot",
    "marginal_model_plot",
    "marginal_model_plots",
    "outmgv",
    "outpro",
    "plot_lm",
    "qq_plot",
    "relplot",
    "residual_histogram",
    "residual_plot",
    "residual_plots",
    "scatter_smooth",
    "scatterplot",
    "scatterplot_matrix",
    "scor",
    "scor_mgv",
    "show_labels",
    "spread_level_plot",
    "subsets",
    "termplot",
    "tsreg",
]
