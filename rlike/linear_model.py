"""`lm`, `glm` and their kin: each joins a model frame, a design and a fit."""

from __future__ import annotations

from dataclasses import replace

from rlike import models, partitioned
from rlike.errors import RlikeError, UnsupportedError
from rlike.formulas.design import build_design
from rlike.inference.experiments.variance_analysis import (
    refuse_strata,
)
from rlike.language import Formula, Promise, as_formula, disregards, r_function
from rlike.language.evaluator import call_with, current_frame
from rlike.model_classes import (
    AnalysisOfVariance,
    GeneralizedLinearModel,
    LinearModel,
    MultipleAnalysisOfVariance,
    MultipleLinearModel,
    MultivariateAnalysisOfVariance,
    NegativeBinomialModel,
    PartitionedLinearModel,
)
from rlike.models.calls import ModelCall, specify
from rlike.models.fitting import fit_least_squares
from rlike.models.generalized.families import as_family
from rlike.models.generalized.fitting import Start, as_control, fit_generalized
from rlike.models.generalized.negative_binomial import (
    fit_negative_binomial,
)
from rlike.models.linear import LinearFit, left_out, refuse_aliased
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
    if origin.values is None and (caller := current_frame.get()):  # R keeps this call as written.
        origin = replace(origin, node=call_with(origin.node.function, caller.arguments))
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
