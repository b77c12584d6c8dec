"""A fit's cases, with the measures by which diagnostic plots place and single them out."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rlike.errors import RlikeError, UnsupportedError
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import Floats, Ints
from rlike.values import Data, RowNames, class_of, to_r


def linear_fit(model: Data, function: str) -> LinearFit:
    if not isinstance(model, LinearFit):
        found = class_of(to_r(model))[0]
        raise UnsupportedError(f"{function}() needs a fit by lm or glm, not a '{found}'")
    return model


@dataclass(frozen=True)
class Cases:
    """The rows of a fit whose weight is not zero. Every array has an entry for each."""

    fit: LinearFit

    def __post_init__(self) -> None:
        if self.fit.residual_df < 1:
            raise RlikeError("the fit has no residual degrees of freedom, so nothing to diagnose")

    @property
    def is_glm(self) -> bool:
        return isinstance(self.fit, GeneralizedFit)

    @cached_property
    def rows(self) -> Ints:
        weights = self.fit.frame.weights
        return np.arange(self.fit.frame.n_rows) if weights is None else np.flatnonzero(weights)

    @cached_property
    def names(self) -> RowNames:
        names = self.fit.frame.row_names
        return names if len(names) == len(self.rows) else names.take(self.rows)

    @cached_property
    def hat(self) -> Floats:
        return self.fit.leverages[self.rows]

    def _scaled(self, r, dispersion):
        with np.errstate(all="ignore"):
            return np.where(
                self.hat > 1 - 1e-12, np.nan, r[self.rows] / np.sqrt(dispersion * (1 - self.hat))
            )

    @cached_property
    def standardized(self) -> Floats:
        return self._scaled(self.fit.deviance_residuals, self.fit.dispersion)

    @cached_property
    def standardized_pearson(self) -> Floats:
        return self._scaled(self.fit.pearson_residuals, self.fit.dispersion)

    @cached_property
    def studentized(self) -> Floats:
        d, p, df = (
            self.fit.deviance_residuals[self.rows],
            self.fit.pearson_residuals[self.rows],
            self.fit.residual_df,
        )
        s = np.sqrt(((d @ d) - d**2 / (1 - self.hat)) / (df - 1))
        t = np.sign(d) * np.sqrt(d**2 + self.hat * p**2 / (1 - self.hat))
        return t if np.isinf(self.fit.test_df) else t / s

    @cached_property
    def cooks(self) -> Floats:
        return self.standardized_pearson**2 * self.hat / (1 - self.hat) / self.fit.solution.rank
