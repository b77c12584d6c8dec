"""Distributions of whole vectors."""

from __future__ import annotations

from typing import Any

import numpy as np
import scipy

from rlike.base.distributions.draws import rnorm
from rlike.base.distributions.elementwise import for_caller
from rlike.base.distributions.sampling import checked_weights
from rlike.base.vectors.operands import count_operand, numeric_operand
from rlike.errors import RlikeError
from rlike.language import r_function
from rlike.numerics.arrays import Floats
from rlike.numerics.random.binomial import binomial
from rlike.numerics.random.stream import RandomStream, current_stream
from rlike.values import Data, double, entry_names, make_matrix, r_list, rows_to_r, to_r


@r_function("mvrnorm", package="MASS")
def mvrnorm(
    n: int = 1, mu: Data = None, sigma: Data = None, tol: float = 1e-6, empirical: bool = False
) -> Any:
    """Multivariate normal draws, one in each row. If `empirical`, the sample's own mean and
    covariance are `mu` and `sigma`."""
    means, covariance = numeric_operand(mu, "mvrnorm"), numeric_operand(rows_to_r(sigma), "mvrnorm")
    p = len(means)
    if (covariance.dim or (len(covariance), 1)) != (p, p) or not p:
        raise RlikeError(f"'Sigma' must be a {p} by {p} matrix, to match the length of 'mu'")
    root = _square_root(covariance.data.reshape(p, p, order="F"), tol)
    normals = rnorm(count_operand(n, "n") * p).reshape(n, p, order="F")
    drawn = means.data + (_whitened(normals) if empirical else normals) @ root.T
    names = means.attrs.get("names") or (covariance.dimnames or [None])[0]
    if n == 1:
        return for_caller(double(drawn[0], names), mu)
    return for_caller(make_matrix(drawn, None, names), mu)


def _square_root(covariance: Floats, tol: float) -> Floats:
    if not np.isfinite(covariance).all():
        raise RlikeError("'Sigma' has infinite or missing values")
    # The draws depend on the eigenvectors' signs, so this must be the LAPACK routine that R calls.
    values, vectors = scipy.linalg.eigh(covariance, driver="evr")
    if values[0] < -tol * abs(values[-1]):
        raise RlikeError("'Sigma' is not positive definite")
    return (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1]


def _whitened(normals: Floats) -> Floats:
    if len(normals) <= normals.shape[1]:
        raise RlikeError("'empirical = TRUE' needs more draws than variables")
    centred = normals - normals.mean(axis=0)
    rotated = centred @ np.linalg.svd(centred, full_matrices=False).Vh.T
    return rotated / rotated.std(axis=0, ddof=1)


@r_function("rmultinom", package="stats")
def rmultinom(n: int, size: int, prob: Data) -> Any:
    """Multinomial counts, one draw in each column."""
    weights = checked_weights(prob, None, 1)
    chances = weights / weights.sum()
    spent = np.cumsum(chances, dtype=np.longdouble)
    unspent = spent[-1] - (spent - chances)
    shares = np.minimum(chances / np.maximum(unspent, 1e-300), 1).astype(float)
    stream, total = current_stream(), count_operand(size, "size")
    draws = [_multinomial(stream, total, shares.tolist()) for _ in range(count_operand(n, "n"))]
    counts = np.array(draws, np.int64).reshape(-1, len(chances))
    dimnames = r_list([entry_names(to_r(prob)), None])
    matrix = make_matrix(counts.T)
    return for_caller(matrix.with_attrs(dimnames=dimnames) if dimnames.data[0] else matrix, prob)


def _multinomial(stream: RandomStream, left: float, shares: list[float]) -> list[float]:
    """Each category takes its share, by a binomial draw, of what those before it have left."""
    counts = []
    for share in shares[:-1]:
        counts.append(binomial(stream, left, share))
        left -= counts[-1]
    return [*counts, left]


@r_function("dmultinom", package="stats")
def dmultinom(x: Data, size: float | None = None, prob: Data = None, log: bool = False) -> float:
    """The chance of one vector of multinomial counts."""
    counts = np.rint(numeric_operand(x, "dmultinom").data)
    weights = checked_weights(prob, len(counts), 1)
    if not (counts >= 0).all() or size not in (None, counts.sum()):
        raise RlikeError("'x' must be counts, none of them negative, that sum to 'size'")
    ways = scipy.special.gammaln(counts.sum() + 1) - scipy.special.gammaln(counts + 1).sum()
    log_chance = ways + scipy.special.xlogy(counts, weights / weights.sum()).sum()
    return float(log_chance if log else np.exp(log_chance))
