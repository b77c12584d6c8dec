"""Box and Cox's family of powers, and the likelihood of each power of a model's response."""

from __future__ import annotations

import numpy as np
import scipy

from rlike.diagnostics.deletions import kept_design
from rlike.errors import RlikeError
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import Floats
from rlike.numerics.least_squares import Triangle


def box_cox_profile(fit: LinearFit, lambdas: Floats, rescaled: bool = True) -> Floats:
    """The log-likelihood of each power of the response, less a constant.

    MASS first divides the response by its geometric mean, which is `rescaled`; car does not.
    Both project the unweighted response on the weighted design, and so does this.
    """
    y, weights = fit.response, fit.working_weights
    if y.min() <= 0:
        raise RlikeError("response variable must be positive")
    if weights is not None and not weights.all():
        raise RlikeError("the Box-Cox likelihood needs positive weights; leave out the other rows")
    centre = np.exp(np.log(y).mean())
    if rescaled:
        y, centre = y / centre, 1.0
    powers = (scipy.special.boxcox(y, lambdas[:, None]) / centre ** (lambdas[:, None] - 1)).T
    if weights is not None:
        powers /= np.sqrt(weights)[:, None]
    rank = fit.solution.rank
    remainders = Triangle.of(kept_design(fit), powers, weights).matrix[rank:, rank:]
    return -len(y) / 2 * np.log(np.square(remainders).sum(axis=0))
