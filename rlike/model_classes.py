"""The classes of fitted models. They bind every verb as a method, and compute nothing."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

from rlike import diagnostics, formulas, inference, models, partitioned, plots, selection
from rlike.base.overview import summary
from rlike.display import NamedVector
from rlike.inference.experiments.variance_analysis import (
    AovFit,
    MultipleAovFit,
    coef_aov,
    confint_aov,
    vcov_aov,
)
from rlike.language import r_method
from rlike.models.accessors import residuals_lm
from rlike.models.analysis_of_variance import anova_lm
from rlike.models.generalized.analysis_of_deviance import anova_glm
from rlike.models.generalized.fit import GeneralizedFit, residuals_glm, weights_glm
from rlike.models.generalized.negative_binomial import (
    NegativeBinomialFit,
    anova_negbin,
    summary_negbin,
)
from rlike.models.generalized.profiles import confint_glm
from rlike.models.linear import LinearFit
from rlike.models.multiple import MultipleFit
from rlike.models.multivariate_tests import summary_manova

Rest = ParamSpec("Rest")
Result = TypeVar("Result")


def _method(
    verb: Callable[Concatenate[Any, Rest], Result],
) -> Callable[Concatenate[Any, Rest], Result]:
    """The verb itself. mypy will not bind a function whose first parameter has a default."""
    return verb


class _CommonVerbs:
    coef = models.coef
    fitted = models.fitted
    vcov = models.vcov
    sigma = models.sigma
    deviance = models.deviance
    df_residual = models.df_residual
    nobs = models.nobs
    update = models.update
    formula = formulas.formula
    terms = formulas.terms
    model_frame = formulas.model_frame
    model_matrix = formulas.model_matrix
    get_call = models.get_call
    case_names = models.case_names


class _SingleResponseVerbs(_CommonVerbs, LinearFit):
    coefficients: NamedVector
    fitted_values: NamedVector
    rank: int

    log_lik = models.log_lik
    aic = models.aic
    bic = models.bic
    extract_aic = models.extract_aic
    family = models.family
    aicc = selection.aicc
    drop1 = selection.drop1
    add1 = selection.add1
    dropterm = selection.dropterm
    addterm = selection.addterm
    step = selection.step
    step_aic = selection.step_aic
    step_path = selection.step_path
    dummy_coef = models.dummy_coef
    simulate = models.simulate
    effects = models.effects
    weighted_residuals = models.weighted_residuals
    confint_default = models.confint_default
    variable_names = models.variable_names
    hatvalues = diagnostics.hatvalues
    rstandard = diagnostics.rstandard
    rstudent = diagnostics.rstudent
    cooks_distance = diagnostics.cooks_distance
    dffits = diagnostics.dffits
    dfbeta = diagnostics.dfbeta
    dfbetas = diagnostics.dfbetas
    covratio = diagnostics.covratio
    stdres = diagnostics.stdres
    studres = diagnostics.studres
    influence = diagnostics.influence
    lm_influence = diagnostics.lm_influence
    influence_measures = diagnostics.influence_measures
    press = diagnostics.press
    loo_fitted = diagnostics.loo_fitted
    outlier_test = diagnostics.outlier_test
    vif = diagnostics.vif
    alias = diagnostics.alias
    car_anova = diagnostics.car_anova
    linear_hypothesis = diagnostics.linear_hypothesis
    waldtest = diagnostics.waldtest
    lrtest = diagnostics.lrtest
    coeftest = diagnostics.coeftest
    coefci = diagnostics.coefci
    hccm = diagnostics.hccm
    vcov_hc = diagnostics.vcov_hc
    vcov_cl = diagnostics.vcov_cl
    delta_method = diagnostics.delta_method
    ncv_test = diagnostics.ncv_test
    bptest = diagnostics.bptest
    gqtest = diagnostics.gqtest
    levene_test = diagnostics.levene_test
    dwtest = diagnostics.dwtest
    durbin_watson_test = diagnostics.durbin_watson_test
    bgtest = diagnostics.bgtest
    resettest = diagnostics.resettest
    power_transform = diagnostics.power_transform
    sumary = diagnostics.sumary
    tidy = diagnostics.tidy
    glance = diagnostics.glance
    augment = diagnostics.augment
    cor_test = _method(inference.cor_test)
    relplot = plots.relplot
    plot = plots.plot_lm
    qq_plot = plots.qq_plot
    residual_histogram = plots.residual_histogram
    residual_plot = plots.residual_plot
    residual_plots = plots.residual_plots
    cr_plot = plots.cr_plot
    cr_plots = plots.cr_plots
    av_plot = plots.av_plot
    av_plots = plots.av_plots
    leverage_plots = plots.leverage_plots
    marginal_model_plot = plots.marginal_model_plot
    marginal_model_plots = plots.marginal_model_plots
    influence_plot = plots.influence_plot
    influence_index_plot = plots.influence_index_plot
    spread_level_plot = plots.spread_level_plot
    inverse_response_plot = plots.inverse_response_plot
    confidence_ellipse = plots.confidence_ellipse
    boxcox = plots.boxcox
    box_cox = plots.box_cox
    termplot = plots.termplot
    fitted_lines = plots.fitted_lines


class LinearModel(_SingleResponseVerbs):
    """What `lm` returns. Each verb is a method too: `coef(fit)` is `fit.coef()`."""

    summary = models.summary_lm
    anova = anova_lm
    predict = models.predict_lm
    residuals = resid = residuals_lm
    weights = models.weights
    confint = models.confint
    cross_validate = selection.cross_validate
    relweights = selection.relweights
    lmg = selection.lmg


class PartitionedLinearModel(partitioned.PartitionedFit, LinearModel):
    """What `lm` returns for a Dask frame. Results with an entry for each row are lazy."""

    summary = partitioned.summary
    predict = partitioned.predict
    residuals = partitioned.residuals


class GeneralizedLinearModel(_SingleResponseVerbs, GeneralizedFit):
    """What `glm` returns. It has the verbs of a `LinearModel`."""

    summary = models.summary_glm
    anova = anova_glm
    predict = models.predict_glm
    residuals = resid = residuals_glm
    weights = weights_glm
    confint = confint_glm


class NegativeBinomialModel(NegativeBinomialFit, GeneralizedLinearModel):
    """What `glm_nb` returns."""

    summary = summary_negbin  # type: ignore[assignment]
    anova = anova_negbin  # type: ignore[assignment]


class MultipleLinearModel(_CommonVerbs, MultipleFit):
    """What `lm` returns for a matrix of responses."""

    summary = summary
    anova = models.anova
    predict = models.predict
    residuals = resid = models.residuals
    weights = models.weights
    confint = models.confint
    hatvalues = diagnostics.hatvalues
    rstandard = diagnostics.rstandard
    rstudent = diagnostics.rstudent
    cooks_distance = diagnostics.cooks_distance


class AnalysisOfVariance(AovFit, LinearModel):
    """What `aov` returns. It has the verbs of a `LinearModel`, and two more."""

    coef = coef_aov
    vcov = vcov_aov
    confint = confint_aov
    summary = inference.summary_aov  # type: ignore[assignment]
    tukey_hsd = inference.tukey_hsd
    model_tables = inference.model_tables


class MultipleAnalysisOfVariance(MultipleAovFit, MultipleLinearModel):
    """What `aov` returns for a matrix of responses."""


class MultivariateAnalysisOfVariance(MultipleAnalysisOfVariance):
    """What `manova` returns. Its summary tests each term on all the responses together."""

    r_class = ("manova", *MultipleAovFit.r_class)


r_method("summary", on=MultivariateAnalysisOfVariance)(summary_manova)
