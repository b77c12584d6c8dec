"""`lm`, `aov` and `glm`, and the classes of their results, which bind every verb as a method."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Concatenate, ParamSpec, TypeVar

from rlike import diagnostics, formulas, inference, models, partitioned, plots, selection
from rlike.base.overview import summary
from rlike.display import NamedVector
from rlike.errors import RlikeError, UnsupportedError
from rlike.formulas.design import build_design
from rlike.inference.variance_analysis import (
    AovFit,
    MultipleAovFit,
    coef_aov,
    confint_aov,
    refuse_strata,
    vcov_aov,
)
from rlike.language import Formula, Promise, as_formula, disregards, r_function, r_method
from rlike.models.accessors import residuals_lm
from rlike.models.analysis_of_variance import anova_lm
from rlike.models.calls import ModelCall, specify
from rlike.models.fitting import fit_least_squares
from rlike.models.generalized.analysis_of_deviance import anova_glm
from rlike.models.generalized.families import as_family
from rlike.models.generalized.fit import GeneralizedFit, residuals_glm, weights_glm
from rlike.models.generalized.fitting import Start, as_control, fit_generalized
from rlike.models.generalized.negative_binomial import (
    NegativeBinomialFit,
    anova_negbin,
    fit_negative_binomial,
    summary_negbin,
)
from rlike.models.generalized.profiles import confint_glm
from rlike.models.linear import LinearFit, left_out, refuse_aliased
from rlike.models.multiple import MultipleFit
from rlike.models.multivariate_tests import summary_manova
from rlike.numerics.least_squares import DEFAULT_TOL
from rlike.syntax import Symbol
from rlike.values import Data

__all__ = [
    "AnalysisOfVariance",
    "GeneralizedLinearModel",
    "LinearModel",
    "MultipleLinearModel",
    "NegativeBinomialModel",
    "PartitionedLinearModel",
    "aov",
    "glm",
    "glm_nb",
    "lm",
]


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


@r_function("lm", package="stats")
@disregards("family na.rm header type test")
def lm(
    formula: Data,
    data: Data = None,
    subset: Promise | Data = None,
    weights: Promise | Data = None,
    na_action: Data = None,
    method: str = "qr",
    model: bool = True,
    x: bool = False,
    y: bool = False,
    qr: bool = True,
    singular_ok: bool = True,
    contrasts: Data = None,
    offset: Promise | Data = None,
    *,
    tol: float = DEFAULT_TOL,
) -> LinearModel:
    """Fit a linear model by least squares.

    formula: R's, such as "log(y) ~ a * x". A name that is not in `data` is the caller's variable.
    data: a pandas, Polars or Dask frame, an Arrow table or a dict of columns.
    subset: R code ("x > 5", "-c(7, 16)"), `c(...)`, a Boolean mask or an Index of labels.
    weights, offset: R code ("1 / x"), or a value for each row of the data.
    na_action: "na.omit" (the default), "na.exclude" or "na.fail".
    model, x, y, qr: which of these `$` components a script sees. None of them costs memory.
    singular_ok: whether aliased coefficients are NA, or else an error.
    contrasts: a coding for each of some factors, such as {"a": "contr.sum"}.
    tol: a column is aliased if under this share of its length is new.
    """
    _check_method(method, "qr")
    if partitioned.is_dask_frame(data):
        return partitioned.fit_partitioned(PartitionedLinearModel, lm, locals())
    origin, frame = specify(lm, locals())
    kinds, unwanted = (LinearModel, MultipleLinearModel), left_out(model=model, x=x, y=y, qr=qr)
    return fit_least_squares(*kinds, origin, frame, contrasts, unwanted, tol, singular_ok)


@r_function("aov", package="stats")
@disregards("na.rm type")
def aov(
    formula: Data,
    data: Data = None,
    *,
    contrasts: Data = None,
    subset: Promise | Data = None,
    weights: Promise | Data = None,
    na_action: Data = None,
    offset: Promise | Data = None,
) -> AnalysisOfVariance:
    """Fit a linear model as `lm` does, to be shown as an analysis of variance."""
    if isinstance(formula, Formula | str):
        refuse_strata(as_formula(formula))
    if isinstance(formula, LinearFit):
        if any(each is not None for each in (data, subset, weights, na_action, offset)):
            raise UnsupportedError("aov() of a fit uses the fit's own rows; give it a formula")
        origin, frame = ModelCall.of(aov, locals()), formula.frame
    else:
        origin, frame = specify(aov, locals())
        origin = origin.in_written_order(("subset", "weights", "na_action", "offset"))
    kinds = AnalysisOfVariance, MultipleAnalysisOfVariance
    return fit_least_squares(*kinds, origin, frame, contrasts, left_out(x=False, y=False))


@r_function("manova", package="stats")
def manova(
    formula: Data, data: Data = None, *, subset: Promise | Data = None, na_action: Data = None
) -> AnalysisOfVariance:
    """Fit several responses, as in `cbind(y1, y2) ~ group`, for a multivariate analysis."""
    origin, frame = specify(manova, locals())
    if frame.numeric_response().ndim < 2:
        raise RlikeError("need multiple responses: join them with cbind()")
    kinds = AnalysisOfVariance, MultivariateAnalysisOfVariance
    return fit_least_squares(*kinds, origin, frame, None, left_out(x=False, y=False))


@r_function("glm", package="stats")
def glm(
    formula: Data,
    family: Data = "gaussian",
    data: Data = None,
    weights: Promise | Data = None,
    subset: Promise | Data = None,
    na_action: Data = None,
    start: Data = None,
    etastart: Promise | Data = None,
    mustart: Promise | Data = None,
    offset: Promise | Data = None,
    control: Data = None,
    model: bool = True,
    method: str = "glm.fit",
    x: bool = False,
    y: bool = True,
    singular_ok: bool = True,
    contrasts: Data = None,
    *,
    epsilon: float = 1e-8,
    maxit: int = 25,
    trace: bool = False,
) -> GeneralizedLinearModel:
    """Fit a generalised linear model by iteratively reweighted least squares.

    family: `binomial`, `poisson("sqrt")` and so on, or R code for one.
    start, etastart, mustart: coefficients, linear predictors or means to start from.
    control: a `glm_control`; without one, `epsilon`, `maxit` and `trace` serve.
    The other arguments are those of `lm`.
    """
    model_family = as_family(family)
    origin, frame = specify(glm, locals(), extras=("etastart", "mustart"))
    _check_method(method, "glm.fit")
    design, recipe = build_design(frame, contrasts)
    control = as_control(control, epsilon=epsilon, maxit=maxit, trace=trace)
    fit = GeneralizedLinearModel(
        *(origin, frame, design, recipe, left_out(model=model, x=x, y=y)),
        **fit_generalized(frame, design, model_family, control, Start.of(start, frame)),
        tol=control.tol,
        model_family=model_family,
        control=control,
        source=data if origin.values is None else origin.values.get("data"),
    )
    if not singular_ok:
        refuse_aliased(fit.solution, recipe)
    return fit


@r_function("glm.nb", package="MASS")
def glm_nb(
    formula: Data,
    data: Data = None,
    weights: Promise | Data = None,
    subset: Promise | Data = None,
    na_action: Data = None,
    start: Data = None,
    *,
    control: Data = None,
    contrasts: Data = None,
    maxit: int = 25,
    init_theta: float | None = None,
    link: Promise | str = "log",
) -> NegativeBinomialModel:
    """Fit a negative binomial model of counts, estimating its shape theta too.

    The arguments are those of `glm`. Without `init_theta`, the first fit is Poisson.
    """
    origin, frame = specify(glm_nb, locals())
    design, recipe = build_design(frame, contrasts)
    control, link = as_control(control, maxit=maxit), models.poisson(link).link
    parts = fit_negative_binomial(frame, design, link, init_theta, control, Start.of(start, frame))
    if origin.values is None:  # R notes where it ended, so that `update` starts from there.
        theta = float(f"{parts['shape'].theta:.10g}")
        origin = replace(origin, node=origin.changed({"init_theta": theta, "link": Symbol(link)}))
    shared = origin, frame, design, recipe, left_out(x=False)
    return NegativeBinomialModel(*shared, **parts, tol=control.tol, control=control, source=None)


def _check_method(method: str, supported: str) -> None:
    if method != supported:
        raise UnsupportedError(f"method '{method}' is not supported; only '{supported}' is")
