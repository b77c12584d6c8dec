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
    return _log_likelihoods(fit, powers)


def shifted_log_profile(fit: LinearFit, shifts: Floats) -> Floats:
    """The log-likelihood of log(y + shift) for each shift, less a constant."""
    if not len(shifts) or not fit.response.min() + shifts.min() > 0:
        raise RlikeError("response variable must be positive after additions")
    logs = np.log(fit.response[:, None] + shifts)
    return _log_likelihoods(fit, logs) - logs.sum(axis=0)


def _log_likelihoods(fit: LinearFit, responses: Floats) -> Floats:
    weights, rank = fit.working_weights, fit.solution.rank
    if weights is not None:
        responses = responses / np.sqrt(weights)[:, None]
    remainders = Triangle.of(kept_design(fit), responses, weights).matrix[rank:, rank:]
    return -len(responses) / 2 * np.log(np.square(remainders).sum(axis=0))
