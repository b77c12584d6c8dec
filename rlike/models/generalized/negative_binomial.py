"""The negative binomial model whose shape theta is estimated along with the coefficients.

Venables and Ripley (2002, section 7.4) alternate between the two. R's figures depend on where the
alternation stops from about the sixth digit, so the order of the steps here is R's.
"""

from __future__ import annotations

import math
from dataclasses import fields
from functools import partial
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

import numpy as np
import scipy

from rlike.display import Table
from rlike.errors import RlikeError, warn
from rlike.formulas.frame import ModelFrame
from rlike.language import r_method
from rlike.models.fit import Components
from rlike.models.generalized.analysis_of_deviance import anova_glm
from rlike.models.generalized.families import Family, negative_binomial, poisson
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.generalized.fitting import Start, fit_generalized
from rlike.models.generalized.responses import negative_binomial_likelihood
from rlike.models.generalized.summaries import GeneralizedSummary, summary_glm
from rlike.models.likelihood import LogLikelihood
from rlike.models.linear import in_order
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.decimals import format_numbers, round_decimals
from rlike.numerics.design import Design
from rlike.numerics.reweighting import Control
from rlike.syntax import deparse
from rlike.values import character, double, integer, make_frame, record

_NEWTON_TOLERANCE = 2.0**-13


class Shape(NamedTuple):
    """An estimate of theta and its standard error."""

    theta: float
    error: float


class _FittedFamily(Family):
    """With theta fitted to the spread, there is no other dispersion to estimate."""

    @property
    def has_fixed_dispersion(self) -> bool:
        return True


def estimate_shape(y: Floats, mu: Floats, weights: Floats, limit: int) -> Shape:
    """Newton's method on the likelihood for given means, from the estimate by moments."""
    theta = weights.sum() / (weights @ np.square(y / mu - 1))
    digamma, trigamma = scipy.special.digamma, partial(scipy.special.polygamma, 1)
    counts, places = np.unique(y, return_inverse=True)  # They are few, and the functions costly.
    for _ in range(max(limit - 1, 1)):
        theta = abs(theta)
        share = (y + theta) / (mu + theta)
        score = digamma(theta + counts)[places] - digamma(theta) - np.log1p(mu / theta) + 1 - share
        curve = trigamma(theta) - trigamma(theta + counts)[places] - 1 / theta
        curve += (2 - share) / (mu + theta)
        information = weights @ curve
        step = weights @ score / information
        theta += step
        if abs(step) <= _NEWTON_TOLERANCE:
            break
    else:
        warn("iteration limit reached: the counts may be no more spread than Poisson ones")
    if not 0 < theta < math.inf:
        raise RlikeError("theta has no positive estimate; try a Poisson model")
    return Shape(float(theta), math.sqrt(1 / information) if information > 0 else math.nan)


def fit_negative_binomial(
    frame: ModelFrame,
    design: Design,
    link: str,
    theta: float | None,
    control: Control,
    start: Start,
) -> dict[str, Any]:
    """The fields of a `NegativeBinomialFit` that depend on its frame and design."""
    family = poisson(link) if theta is None else negative_binomial(theta, link)
    parts = fit_generalized(frame, design, family, control, start)
    y, weights, point = parts["problem"].y, parts["problem"].weights, parts["scoring"].reached
    shape = estimate_shape(y, point.mu, weights, control.maxit)
    likelihood = negative_binomial_likelihood(y, point.mu, weights, shape.theta)
    unit = math.sqrt(2 * max(1, np.count_nonzero(weights) - parts["solution"].rank))
    for _ in range(control.maxit):
        family = _FittedFamily(negative_binomial(shape.theta).family, link, shape.theta)
        parts = fit_generalized(frame, design, family, control, Start(eta=family.linkfun(point.mu)))
        shape, point = estimate_shape(y, point.mu, weights, control.maxit), parts["scoring"].reached
        before, likelihood = (
            likelihood,
            negative_binomial_likelihood(y, point.mu, weights, shape.theta),
        )
        change = abs(likelihood - before) / unit + abs(shape.theta - float(family.varfun))
        if change <= control.epsilon:
            break
    else:
        warn("alternation limit reached")
    return parts | {"model_family": family, "shape": shape, "misfit": 2 - 2 * likelihood}


@record
class NegativeBinomialFit(GeneralizedFit):
    """A generalised linear model of counts, with its estimate of `theta`."""

    shape: Shape

    r_class: ClassVar[tuple[str, ...]] = ("negbin", "glm", "lm")
    components: ClassVar[Components] = in_order(
        "coefficients residuals fitted.values effects R rank qr family linear.predictors deviance "
        "aic null.deviance iter weights prior.weights df.residual df.null y converged boundary "
        "terms call model na.action x theta SE.theta twologlik contrasts xlevels method control "
        "offset",
        {
            **GeneralizedFit.components,
            "theta": lambda fit: fit.theta,
            "SE.theta": lambda fit: fit.shape.error,
            "twologlik": lambda fit: fit.twice_log_likelihood,
        },
    )

    def absent_components(self) -> set[str]:
        return super(GeneralizedFit, self).absent_components() - {"weights"}

    @property
    def theta(self) -> float:
        """The variance is mu + mu^2 / theta."""
        return self.shape.theta

    @property
    def twice_log_likelihood(self) -> float:
        return 2 - self.misfit


@r_method("logLik", on=NegativeBinomialFit)
def _log_lik(object: NegativeBinomialFit) -> LogLikelihood:
    df = object.solution.rank + 1
    return LogLikelihood.of(object.twice_log_likelihood / 2, df, object.frame.n_rows)


@r_method("extractAIC", on=NegativeBinomialFit)
def _extract_aic(fit: NegativeBinomialFit, scale: float = 0, k: float = 2) -> Floats:
    """As in MASS, theta is not counted here, although `AIC` counts it."""
    used = fit.frame.n_rows - fit.residual_df
    return np.array([used, k * used - fit.twice_log_likelihood])


@record
class NegativeBinomialSummary(GeneralizedSummary):
    """The summary of a generalised linear model, followed by theta."""

    theta: float
    se_theta: float
    twologlik: float

    r_class: ClassVar[tuple[str, ...]] = ("summary.negbin", "summary.glm")
    r_components: ClassVar[tuple[str, ...]] = (
        *GeneralizedSummary.r_components,
        *("theta", "SE.theta", "twologlik"),
    )

    def __str__(self) -> str:
        places = max(2 - math.floor(math.log10(self.se_theta)), 0) if self.se_theta > 0 else 0
        theta, error = (f"{value:.{places}f}" for value in (self.theta, self.se_theta))
        likelihood = format_numbers(round_decimals(np.array([self.twologlik]), 3), nsmall=places)[0]
        return (
            f"{self.printed()}\n              Theta:  {theta} \n          Std. Err.:  {error} \n"
            f"\n 2 x log-likelihood:  {likelihood} \n"
        )


@r_method("summary", on=NegativeBinomialFit)
def summary_negbin(
    object: NegativeBinomialFit, dispersion: float = 1, correlation: bool = False
) -> NegativeBinomialSummary:
    """Wald tests of the coefficients for the estimated theta, and its standard error."""
    plain = summary_glm(object, dispersion, correlation)
    return NegativeBinomialSummary(
        **{each.name: getattr(plain, each.name) for each in fields(plain)},
        theta=object.theta,
        se_theta=object.shape.error,
        twologlik=object.twice_log_likelihood,
    )


@r_method("anova", on=NegativeBinomialFit)
def anova_negbin(
    object: NegativeBinomialFit, *others: NegativeBinomialFit, test: str = "Chisq"
) -> Table:
    """Likelihood-ratio tests of several models; or one model's terms in turn, with theta fixed."""
    if test != "Chisq":
        warn("only Chi-squared LR tests are implemented")
    if not others:
        warn("tests made without re-estimating 'theta'")
        return anova_glm(object, test="Chisq")
    if not all(isinstance(fit, NegativeBinomialFit) for fit in others):
        raise RlikeError('not all objects are of class "negbin"')
    fits = sorted([object, *others], key=lambda fit: -fit.residual_df)
    dfs = np.array([fit.residual_df for fit in fits], float)
    likelihoods = np.array([fit.twice_log_likelihood for fit in fits])
    steps, rises = np.append(NA, -np.diff(dfs)), np.append(NA, np.diff(likelihoods))
    columns = {
        "Model": character(deparse(fit.frame.terms.formula.right) for fit in fits),
        "theta": double([fit.theta for fit in fits]),
        "Resid. df": integer(dfs),
        "   2 x log-lik.": double(likelihoods),
        "Test": character(["", *(f"{a} vs {b}" for a, b in pairwise(range(1, len(fits) + 1)))]),
        "   df": integer(steps),
        "LR stat.": double(rises),
        "Pr(Chi)": double(np.append(NA, 1 - scipy.special.chdtr(steps, np.maximum(rises, 0))[1:])),
    }
    heading = [
        "Likelihood ratio tests of Negative Binomial Models\n",
        f"Response: {object.response_label}",
    ]
    marks = {"class": character(["Anova", "data.frame"]), "heading": character(heading)}
    return Table.from_r(make_frame(columns.values(), list(columns)).with_attrs(marks))
