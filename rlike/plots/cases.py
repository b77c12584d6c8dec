"""A fit's cases, with the measures by which diagnostic plots place and single them out."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rlike.diagnostics.deletions import Deletions, prior_weights
from rlike.errors import RlikeError
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import Floats, Ints
from rlike.values import RowNames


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
        weights = prior_weights(self.fit)
        return np.arange(self.fit.frame.n_rows) if weights is None else np.flatnonzero(weights)

    @cached_property
    def names(self) -> RowNames:
        names = self.fit.frame.row_names
        return names if len(names) == len(self.rows) else names.take(self.rows)

    @cached_property
    def deletions(self) -> Deletions:
        return Deletions(self.fit)

    @cached_property
    def hat(self) -> Floats:
        return self.deletions.hat[self.rows]

    @cached_property
    def standardized(self) -> Floats:
        return self.deletions.standardized()[self.rows]

    @cached_property
    def standardized_pearson(self) -> Floats:
        return self.deletions.standardized(pearson=True)[self.rows]

    @cached_property
    def studentized(self) -> Floats:
        residuals = self.deletions.studentized[self.rows]
        if not np.isfinite(residuals).any():
            raise RlikeError(
                "no studentized residual is defined: without any one row, the fit is exact"
            )
        return residuals

    @cached_property
    def cooks(self) -> Floats:
        return self.deletions.cooks_distances()[self.rows]
