"""How well a model's coefficients are known: `sigma`, `vcov` and `confint`."""

from __future__ import annotations

import math

import numpy as np

from rlike.display import Matrix
from rlike.language import disregards, r_function, r_method
from rlike.models.accessors import coef, deviance, nobs
from rlike.models.choosing import chosen_positions
from rlike.models.distributions import half_width, limit_labels
from rlike.models.fit import refuse_object
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import NA, Floats
from rlike.values import Data, to_r


@r_function("sigma", package="stats", generic=True)
def sigma(object: Data) -> float:
    """The residual standard deviation."""
    if isinstance(object, LinearFit):
        return math.sqrt(object.dispersion)
    df = nobs(object) - int((~to_r(coef(object)).is_na()).sum())
    return math.sqrt(deviance(object) / df) if df else math.nan


@r_function("vcov", package="stats", generic=True)
def vcov(object: Data, complete: bool = True) -> Matrix:
    """The covariances of the coefficients. Aliased ones have NA, or no row unless `complete`."""
    if not isinstance(object, LinearFit):
        refuse_object("vcov", object)
    return covariance_matrix(object, object.dispersion, complete)


def covariance_matrix(fit: LinearFit, dispersion: float, complete: bool) -> Matrix:
    covariance, kept = fit.solution.unscaled_covariance * dispersion, fit.solution.kept
    if not complete or len(kept) == len(fit.estimates):
        return Matrix.of(covariance, fit.kept_names, fit.kept_names)
    whole = np.full((len(fit.estimates),) * 2, NA)
    whole[np.ix_(kept, kept)] = covariance
    return Matrix.of(whole, fit.recipe.names, fit.recipe.names)


def standard_errors(fit: LinearFit) -> Floats:
    """One for each coefficient, with NA for those that are aliased."""
    errors = np.full(len(fit.estimates), NA)
    errors[fit.solution.kept] = fit.solution.unscaled_errors * math.sqrt(fit.dispersion)
    return errors


@r_function("confint.default", package="stats")
def confint_default(object: Data, parm: Data = None, level: float = 0.95) -> Matrix:
    """Confidence intervals from the normal distribution and `vcov`."""
    estimates, errors = to_r(coef(object)), np.sqrt(to_r(vcov(object)).array.diagonal())
    return intervals(estimates.data, errors, estimates.names.tolist(), parm, level, math.inf)


@r_function("confint", package="stats", generic=True)
def confint(object: Data, parm: Data = None, level: float = 0.95) -> Matrix:
    """Confidence intervals for the coefficients in `parm`, by name or by number from 1."""
    return confint_default(object, parm, level)


@r_method("confint", on=LinearFit)
@r_function("confint.lm", package="stats")
@disregards("conf.level alpha data")
def confint_lm(object: LinearFit, parm: Data = None, level: float = 0.95) -> Matrix:
    """Confidence intervals from Student's t."""
    errors, names = standard_errors(object), list(object.recipe.names)
    return intervals(object.estimates, errors, names, parm, level, object.residual_df)


def intervals(
    estimates: Floats, errors: Floats, names: list[str], parm: Data, level: float, df: float
) -> Matrix:
    chosen, width = chosen_positions(parm, names, "coefficient"), half_width(level, df)
    limits = estimates[chosen, None] + errors[chosen, None] * np.array([-width, width])
    return Matrix.of(limits, [names[j] for j in chosen], limit_labels(level))
