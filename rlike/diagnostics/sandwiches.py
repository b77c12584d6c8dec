"""Covariances of the coefficients that allow for unequal variances or for clusters."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations
from typing import Any, Literal, TypeAlias

import numpy as np
import scipy

from rlike.diagnostics.auxiliary import data_of, frame_beside
from rlike.diagnostics.deletions import Deletions, kept_design, linear, prior_weights
from rlike.display import Matrix
from rlike.errors import RlikeError, warn
from rlike.language import Formula, as_formula, r_function
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.linear import LinearFit, refuse_aliased
from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.reduction import reduce_rows
from rlike.values import Data, Vector, encode, to_floats, to_vector

WhiteType: TypeAlias = Literal["hc3", "hc0", "hc1", "hc2", "hc4"]
SandwichType: TypeAlias = Literal["HC3", "const", "HC", "HC0", "HC1", "HC2", "HC4", "HC4m", "HC5"]

# The power of 1 - h that a squared residual is divided by, from h over the mean of h.
_POWERS: dict[str, Callable[[Floats], Floats | float]] = {
    "HC2": lambda _: 1,
    "HC3": lambda _: 2,
    "HC4": lambda ratio: np.minimum(ratio, 4),
    "HC4m": lambda ratio: np.minimum(ratio, 1) + np.minimum(ratio, 1.5),
    "HC5": lambda ratio: np.minimum(ratio, max(4, 0.7 * ratio.max())) / 2,
}
_MOST_ROWS_NAMED = 10
_MOST_LAGS_SUMMED = 200  # beyond this a Fourier transform is quicker
_LEAST_WEIGHT = 1e-7


def _scores(fit: LinearFit) -> Floats:
    """Times a row of the design, this is the row's share of the normal equations."""
    weights = fit.working_weights
    return fit.raw_residuals if weights is None else fit.raw_residuals * weights


def _row_variances(fit: LinearFit, kind: str, scores: Floats) -> Floats:
    squares, count = np.square(scores), fit.n_observations
    if kind == "const":
        weights = prior_weights(fit)
        counted = 1.0 if weights is None else weights > 0
        return np.full(len(squares), squares.sum() / fit.residual_df) * counted
    if kind in _POWERS:
        rows = Deletions(fit)
        return squares / rows.room ** _POWERS[kind](rows.hat * (count / fit.solution.rank))
    return squares * (count / fit.residual_df) if kind == "HC1" else squares


def _sandwich(fit: LinearFit, variances: Floats) -> Matrix:
    """(X'WX)^-1 X' diag(variances) X (X'WX)^-1, from the triangle of its middle."""
    covariance = np.full((fit.solution.rank,) * 2, np.nan)
    if np.isfinite(variances).all():
        half = reduce_rows(kept_design(fit), variances) @ fit.solution.unscaled_covariance
        covariance = half.T @ half
    return Matrix.of(covariance, fit.kept_names, fit.kept_names)


def _rows_of_leverage_one(fit: LinearFit) -> str:
    rows = np.flatnonzero(Deletions(fit).hat == 1)
    names = fit.frame.row_names.take(rows[:_MOST_ROWS_NAMED]).data.tolist()
    return ", ".join(names + ["..."] * (len(rows) > _MOST_ROWS_NAMED))


def _with_residuals(model: Data, verb: str) -> LinearFit:
    fit = linear(model, verb)
    if not fit.residual_df or not fit.solution.rank:
        raise RlikeError(f"'{verb}' needs coefficients and residual degrees of freedom")
    if fit.n_observations < fit.frame.n_rows:
        warn(f"'{verb}' leaves out the rows of zero weight; R counts them, so its figures differ")
    return fit


@r_function("hccm", package="car", generic=True)
def hccm(model: Data, type: WhiteType = "hc3", singular_ok: bool = True) -> Matrix:
    """White's heteroscedasticity-consistent covariances, or one of their corrections."""
    fit = _with_residuals(model, "hccm")
    if not singular_ok:
        refuse_aliased(fit.solution, fit.recipe)
    if names := _rows_of_leverage_one(fit):
        raise RlikeError(f"hccm is undefined or singular, since these have leverage 1: {names}")
    scores, weights = fit.deviance_residuals, prior_weights(fit)
    if weights is not None:
        scores = scores * (weights if isinstance(fit, GeneralizedFit) else np.sqrt(weights))
    return _sandwich(fit, _row_variances(fit, type.upper(), scores))


@r_function("vcovHC", package="sandwich", generic=True)
def vcov_hc(x: Data, type: SandwichType = "HC3", omega: Data = None) -> Matrix:
    """Heteroscedasticity-consistent covariances of a linear or generalised linear model.

    omega: each row's variance in place of `type`, or a function that makes them from the
        residuals, the leverages and the residual degrees of freedom.
    """
    fit, kind = _with_residuals(x, "vcovHC"), type
    if omega is not None:
        return _sandwich(fit, _given_variances(fit, omega))
    if kind in _POWERS and (names := _rows_of_leverage_one(fit)):
        warn(f"{kind} covariances are undefined, since these have leverage 1: {names}")
    return _sandwich(fit, _row_variances(fit, kind, _scores(fit)))


def _given_variances(fit: LinearFit, omega: Any) -> Floats:
    if callable(omega):
        omega = omega(_scores(fit).copy(), fit.leverages.copy(), fit.residual_df)
    variances = to_floats(omega)
    if len(variances) != fit.frame.n_rows or (variances < 0).any():
        raise RlikeError(f"'omega' must give a variance for each of {fit.frame.n_rows} rows")
    return variances


@r_function("sandwich", package="sandwich")
def _plain_sandwich(x: Data, *, adjust: bool = False) -> Matrix:
    return vcov_hc(x, "HC1" if adjust else "HC0")


@r_function("vcovCL", package="sandwich")
def vcov_cl(
    x: Data,
    cluster: Data = None,
    type: Literal["HC0", "HC1"] | None = None,
    *,
    cadjust: bool = True,
) -> Matrix:
    """Covariances that allow any correlation among the rows of a cluster.

    cluster: a label for each row, or a formula such as "~ firm" or "~ firm + year".
    type: "HC1" for a linear model and "HC0" for a generalised one, unless given.
    """
    fit = _with_residuals(x, "vcovCL")
    groupings, shares = _cluster_codes(fit, cluster), _shares(fit)
    meat = np.zeros((shares.shape[1],) * 2)
    # With several groupings, rows that share more than one are counted once: Cameron et al. (2011).
    for size in range(1, len(groupings) + 1):
        for chosen in combinations(groupings, size):
            codes = (
                np.unique(np.column_stack(chosen), axis=0, return_inverse=True)[1].ravel()
                if size > 1
                else chosen[0]
            )
            meat -= (-1) ** size * _cluster_products(shares, codes, cadjust)
    default = "HC0" if isinstance(fit, GeneralizedFit) else "HC1"
    if (type or default) == "HC1":
        meat *= (fit.n_observations - 1) / fit.residual_df
    bread = fit.solution.unscaled_covariance
    return Matrix.of(bread @ meat @ bread, fit.kept_names, fit.kept_names)


def _shares(fit: LinearFit) -> Floats:
    """Each row's share of each normal equation."""
    return kept_design(fit).dense() * _scores(fit)[:, None]


def _cluster_products(shares: Floats, codes: Ints, adjust: bool) -> Floats:
    count = np.count_nonzero(np.bincount(codes))
    if count < 2:
        raise RlikeError("'vcovCL' needs at least two clusters")
    sums = np.array([np.bincount(codes, column) for column in shares.T])
    return sums @ sums.T * (count / (count - 1) if adjust else 1.0)


def _cluster_codes(fit: LinearFit, cluster: Data) -> list[Ints]:
    if cluster is None:
        return [np.arange(fit.frame.n_rows)]
    if isinstance(cluster, Formula | str):
        columns = list(frame_beside(fit, as_formula(cluster), data_of(fit)).columns)
    else:
        given = to_vector(cluster)
        columns = given.data.tolist() if given.kind == "list" else [given]
    if not columns:
        raise RlikeError("'cluster' has no variables")
    return [_codes_of_fitted_rows(fit, column) for column in columns]


def _codes_of_fitted_rows(fit: LinearFit, labels: Vector) -> Ints:
    codes, omitted = encode(labels)[0], fit.frame.omitted
    if omitted is not None and len(codes) == len(omitted.all_row_names):
        codes = np.delete(codes, omitted.positions)
    if len(codes) != fit.frame.n_rows or codes.min() < 0:
        raise RlikeError(f"'cluster' must label each of the {fit.frame.n_rows} rows, with no NA")
    return codes


@r_function("NeweyWest", package="sandwich")
def newey_west(
    x: Data, lag: int | None = None, *, prewhite: bool = True, adjust: bool = False
) -> Matrix:
    """Covariances that allow for unequal variances and for serial correlation up to `lag`.

    Without a `lag`, Newey and West's (1994) rule chooses it. `prewhite` first takes out what a
    first-order vector autoregression explains; `adjust` multiplies by n / (n - k).
    """
    fit = _with_residuals(x, "NeweyWest")
    shares, bread = _serial_parts(fit, prewhite)
    if lag is None:
        lag = _automatic_lag(_of_slopes(fit, shares).sum(axis=1), fit.frame.n_rows, prewhite)
    if lag < 0:
        raise RlikeError(f"'lag' must not be negative, but is {lag}")
    weights = 1 - np.arange(min(lag + 1, len(shares))) / (lag + 1)
    return _serial_sandwich(fit, shares, bread, weights, adjust)


@r_function("vcovHAC", package="sandwich")
def _andrews_covariance(x: Data, *, prewhite: bool = False, adjust: bool = True) -> Matrix:
    fit = _with_residuals(x, "vcovHAC")
    shares, bread = _serial_parts(fit, prewhite)
    weights = _quadratic_spectral_weights(_of_slopes(fit, shares))
    return _serial_sandwich(fit, shares, bread, weights, adjust)


@r_function("kernHAC", package="sandwich")
def _prewhitened_andrews(x: Data, *, prewhite: bool = True, adjust: bool = True) -> Matrix:
    return _andrews_covariance(x, prewhite=prewhite, adjust=adjust)


def _serial_parts(fit: LinearFit, prewhite: bool) -> tuple[Floats, Floats]:
    """The rows' shares and the bread, which puts back what prewhitening takes from the shares."""
    shares, bread = _shares(fit), fit.solution.unscaled_covariance
    if prewhite:
        carried = np.linalg.lstsq(shares[:-1], shares[1:])[0]
        shares = shares[1:] - shares[:-1] @ carried
        bread = scipy.linalg.solve(np.eye(len(carried)) - carried, bread)
    return shares, bread


def _of_slopes(fit: LinearFit, shares: Floats) -> Floats:
    return shares[:, fit.frame.terms.intercept and shares.shape[1] > 1 :]


def _serial_sandwich(
    fit: LinearFit, shares: Floats, bread: Floats, weights: Floats, adjust: bool
) -> Matrix:
    """`weights` has one for each lag, starting from lag 0."""
    meat = shares.T @ shares
    if len(weights) > _MOST_LAGS_SUMMED:
        earlier = scipy.linalg.matmul_toeplitz(
            (np.pad(weights[1:], (1, len(shares) - len(weights))), np.zeros(len(shares))), shares
        )
        products = earlier.T @ shares
    else:
        products = np.zeros_like(meat)
        for j in range(1, len(weights)):
            products += weights[j] * (shares[:-j].T @ shares[j:])
    meat += products + products.T
    scale = fit.frame.n_rows / fit.residual_df if adjust else 1.0
    return Matrix.of(scale * (bread.T @ meat @ bread), fit.kept_names, fit.kept_names)


def _quadratic_spectral_weights(series: Floats) -> Floats:
    """Andrews' (1991) kernel, whose bandwidth comes from an autoregression of each column."""
    before, after = (part - part.mean(axis=0) for part in (series[:-1], series[1:]))
    with np.errstate(all="ignore"):
        rho = (before * after).sum(axis=0) / np.square(before).sum(axis=0)
        spectra = np.square(after - rho * before).sum(axis=0) ** 2 / (1 - rho) ** 4
        alpha = np.sum(spectra * 4 * rho**2 / (1 - rho) ** 4) / spectra.sum()
    if not 0 < alpha < np.inf:
        raise RlikeError("the residuals vary too little to choose a bandwidth")
    angles = 1.2 * np.pi * np.arange(1, len(series)) / (1.3221 * (len(series) * alpha) ** 0.2)
    weights = np.append(1.0, 3 * (np.sin(angles) / angles - np.cos(angles)) / angles**2)
    return weights[: np.flatnonzero(np.abs(weights) > _LEAST_WEIGHT)[-1] + 1]


def _automatic_lag(series: Floats, count: int, prewhitened: bool) -> int:
    lags = np.arange(1, int((3 if prewhitened else 4) * (count / 100) ** (2 / 9)) + 1)
    products = np.array([series[:-j] @ series[j:] for j in lags])
    ratio = 2 * (lags @ products) / (series @ series + 2 * products.sum())
    return int(1.1447 * (ratio * ratio * count) ** (1 / 3))
