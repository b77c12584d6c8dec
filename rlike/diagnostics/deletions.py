"""What leaving out one row does to a fit, for every row at once and with no refitting.

With e the weighted residual of a row and h its leverage, the fit without that row misses it by
e / (1 - h), and its coefficients move by (X'WX)^-1 x times that. Every deletion diagnostic is a
rescaling of these two. For a generalised linear model they are the first step of a refit.

A row of leverage one fixes a coefficient alone. Its residual is zero and most diagnostics are
0 / 0, so rounding must not be left to turn them into numbers.
"""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rlike.display import per_row
from rlike.models.fit import refuse_object
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.design import Design
from rlike.values import Data, to_r
from rlike.values.builders import Texts

_ROUNDING = 10 * sys.float_info.epsilon


def linear(model: Data, verb: str) -> LinearFit:
    """The model, which must be a linear or a generalised linear one."""
    if not isinstance(model, LinearFit):
        refuse_object(verb, model)
    return model


def kept_design(fit: LinearFit) -> Design:
    """The columns that are not aliased."""
    is_full = fit.solution.rank == fit.design.n_columns
    return fit.design if is_full else fit.design.select(fit.solution.kept)


def prior_weights(fit: LinearFit) -> Floats | None:
    return fit.problem.weights if isinstance(fit, GeneralizedFit) else fit.frame.weights


def per_observation(
    fit: LinearFit, values: Floats, column_names: Texts | None = None, fill: Any = NA
) -> Any:
    """As `fit.padded`, but rows of zero weight are not observations and so are left out."""
    weights = prior_weights(fit)
    if weights is None or fit.n_observations == fit.frame.n_rows:
        return fit.padded(values, column_names, fill)
    whole = to_r(fit.padded(values, column_names, fill))
    shown = np.flatnonzero(to_r(fit.padded(weights)).data != 0)
    names = whole.attrs.get("names") or whole.attrs["dimnames"].data[0]
    return per_row(whole.array[shown], names.take(shown), column_names)


@dataclass(frozen=True)
class Deletions:
    """Each array has an entry for every row of the fit's frame. What is undefined is NaN."""

    fit: LinearFit

    @cached_property
    def hat(self) -> Floats:
        """The leverages. Those within the rounding error of one are exactly one."""
        solution, leverages = self.fit.solution, self.fit.leverages
        lengths = np.hypot.reduce(solution.factor, axis=0)
        limit = 1 - _ROUNDING * np.linalg.norm(lengths * solution.unscaled_errors)
        return (
            leverages
            if leverages.max(initial=0) < limit
            else np.where(leverages < limit, leverages, 1)
        )

    @cached_property
    def room(self) -> Floats:
        """One less the leverage, or NaN if that leaves nothing."""
        room = 1 - self.hat
        room[room == 0] = math.nan
        return room

    @cached_property
    def residuals(self) -> Floats:
        """The deviance residuals."""
        residuals = self.fit.deviance_residuals
        return residuals if self.hat.max(initial=0) < 1 else np.where(self.hat < 1, residuals, 0.0)

    @property
    def sum_of_squares(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def predictive(self) -> Floats:
        """The weighted error of predicting each row from the others."""
        return self.residuals / self.room

    @property
    def overall_sigma(self) -> float:
        fit = self.fit
        return math.sqrt(fit.residual_deviance / fit.residual_df) if fit.residual_df else math.nan

    @cached_property
    def sigma(self) -> Floats:
        """The residual standard deviation without each row."""
        squares = self.predictive
        squares *= self.residuals
        squares[self.hat == 1] = 0
        np.subtract(self.sum_of_squares, squares, out=squares)
        if self.fit.residual_df <= 1:
            return np.where(self.hat == 1, math.inf if squares.any() else math.nan, math.nan)
        squares /= self.fit.residual_df - 1
        return np.sqrt(np.maximum(squares, 0, out=squares), out=squares)

    def standardized(self, pearson: bool = False, sd: float | None = None) -> Floats:
        """The deviance or Pearson residuals, each over its own standard deviation."""
        residuals = self.fit.pearson_residuals if pearson else self.residuals
        spread = np.sqrt(self.room)
        spread *= math.sqrt(self.fit.dispersion) if sd is None else sd
        return _ratio(residuals, spread)

    @property
    def studentized(self) -> Floats:
        """As `standardized`, but each row is judged by the others alone."""
        fit = self.fit
        if not isinstance(fit, GeneralizedFit):
            return self._studentized_deviances()
        squares = self.residuals**2 + self.hat * fit.pearson_residuals**2 / self.room
        signed = np.sign(self.residuals) * np.sqrt(squares)
        return signed if fit.model_family.has_fixed_dispersion else _ratio(signed, self.sigma)

    def cooks_distances(self, sd: float | None = None) -> Floats:
        variance = self.fit.dispersion if sd is None else sd**2
        squares = self.fit.pearson_residuals / self.room
        squares *= squares
        squares *= self.hat
        return _ratio(squares, variance * self.fit.solution.rank)

    @property
    def dffits(self) -> Floats:
        return _ratio(self.predictive * np.sqrt(self.hat), self.sigma)

    @property
    def covratio(self) -> Floats:
        variance_ratio = _ratio(self.sigma**2 * self.fit.residual_df, self.fit.residual_deviance)
        return variance_ratio**self.fit.solution.rank / self.room

    def dfbeta(self, scaled: bool = False) -> Floats:
        """How much each kept coefficient owes to each row; in standard errors if `scaled`."""
        fit, pulls = self.fit, np.where(self.hat < 1, self.predictive, 0.0)
        covariance = fit.solution.unscaled_covariance
        if fit.working_weights is not None:
            pulls *= np.sqrt(fit.working_weights)
        if scaled:
            pulls, covariance = _ratio(pulls, self.sigma), covariance / fit.solution.unscaled_errors
        changes = kept_design(fit).times(covariance)
        changes *= pulls[:, None]
        changes += 0.0  # No negative zeros.
        return changes

    def _studentized_deviances(self) -> Floats:
        spread = np.sqrt(self.room)
        spread *= self.sigma
        return _ratio(self.residuals, spread)


def _ratio(above: Floats, below: Floats | float) -> Floats:
    """A quotient that is NaN where it would be infinite."""
    with np.errstate(all="ignore"):
        ratio = above / below
    ratio[np.isinf(ratio)] = math.nan
    return ratio
