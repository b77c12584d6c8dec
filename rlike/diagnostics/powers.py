"""Families of transformations: Box and Cox's, Yeo and Johnson's, plain powers and the logit."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import scipy

from rlike.base.matrices.construction import as_matrix
from rlike.display import as_result
from rlike.errors import RlikeError, warn
from rlike.language import r_function
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.decimals import number_text, round_decimals
from rlike.session import current_session
from rlike.values import (
    Data,
    Vector,
    double,
    make_frame,
    make_matrix,
    to_floats,
    to_vector,
)

Family: TypeAlias = Callable[[Floats, float], Floats]

_AS_GOOD_AS_ZERO = 1e-6
_LOGIT_MARGIN = 0.025


def _require_positive(values: Floats) -> None:
    if (values <= 0).any():
        raise RlikeError("the values must be strictly positive; yjPower takes any numbers")


def box_cox(values: Floats, power: float) -> Floats:
    _require_positive(values)
    logs = np.log(values)
    return logs if abs(power) <= _AS_GOOD_AS_ZERO else np.expm1(power * logs) / power


def yeo_johnson(values: Floats, power: float) -> Floats:
    sizes = np.abs(values) + 1
    return np.where(values >= 0, box_cox(sizes, power), -box_cox(sizes, 2 - power))


def _plain_power(values: Floats, power: float) -> Floats:
    _require_positive(values)
    return np.log(values) if abs(power) <= _AS_GOOD_AS_ZERO else values**power


def mean_log_slope(family: Family, values: Floats) -> float:
    """Times the power less one, this is the mean log of the transformation's derivative."""
    logs = box_cox(values, 0) if family is box_cox else np.sign(values) * np.log1p(np.abs(values))
    return float(np.nanmean(logs))


def _transformed(u: Data, lambda_: Data, family: Family, adjusted: bool, gamma: Data = None) -> Any:
    """A vector, or each column of a table with a power of its own."""
    given, powers = to_vector(u), to_floats(lambda_)
    matrix = as_matrix(given)
    count = matrix.array.shape[1]
    if not matrix.is_numeric or len(powers) != count:
        raise RlikeError(f"there must be numbers to transform, and {count} power(s) in 'lambda'")
    columns = []
    shifts = 0.0 if gamma is None else to_floats(gamma)
    for values, power in zip((matrix.array + shifts).T, powers.tolist(), strict=True):
        column = family(values, power)
        columns.append(
            column / np.exp((power - 1) * mean_log_slope(family, values)) if adjusted else column
        )
    if given.dim is None and not given.is_frame and (gamma is None or isinstance(u, pd.Series)):
        return _like(u, given, columns[0])
    labels = matrix.dimnames or [None, None]
    stems = [f"Z{j + 1}" for j in range(count)] if labels[1] is None else labels[1]
    names = [
        f"log({stem})" if family is _plain_power and not power else f"{stem}^{number_text(power)}"
        for stem, power in zip(stems, round_decimals(powers, 2).tolist(), strict=True)
    ]
    if given.is_frame:
        return as_result(make_frame(map(double, columns), names, given.row_names))
    return as_result(make_matrix(np.column_stack(columns), labels[0], names))


def _like(original: Data, given: Vector, values: Floats) -> Any:
    """New numbers in the shape of the old, and under the caller's index."""
    if isinstance(original, pd.Series):
        return pd.Series(values, original.index, name=original.name)
    return as_result(Vector("double", values, given.attrs))


@r_function("bcPower", package="car")
def bc_power(u: Data, lambda_: Data, jacobian_adjusted: bool = False, gamma: Data = None) -> Any:
    """(u^lambda - 1) / lambda, or log(u) at zero, after adding any `gamma`."""
    return _transformed(u, lambda_, box_cox, jacobian_adjusted, gamma)


@r_function("yjPower", package="car")
def yj_power(u: Data, lambda_: Data, jacobian_adjusted: bool = False) -> Any:
    """Yeo and Johnson's powers, which extend `bc_power` to zero and below."""
    return _transformed(u, lambda_, yeo_johnson, jacobian_adjusted)


@r_function("basicPower", package="car")
def basic_power(u: Data, lambda_: Data, gamma: Data = None) -> Any:
    """u^lambda, or log(u) at zero, after adding any `gamma`."""
    return _transformed(u, lambda_, _plain_power, False, gamma)


def _numbers(x: Data) -> Vector:
    given = to_vector(x)
    if not given.is_numeric:
        raise RlikeError("the argument must be a numeric vector or matrix")
    return given


@r_function("logit", package="car")
def logit(p: Data, percents: bool | None = None, adjust: float | None = None) -> Any:
    """The log odds of proportions or percentages.

    adjust: how far from 0 and 1 the scale is pulled in; by default 0.025 if either occurs.
    """
    given = _numbers(p)
    if percents is None and (percents := bool((given.data > 1).any())):
        current_session().note(
            "Note: largest value of p > 1 so values of p interpreted as percents\n"
        )
    shares = given.data / 100 if percents else given.data
    if ((shares < 0) | (shares > 1)).any():
        raise RlikeError(f"p must be in the range 0 to {100 if percents else 1}")
    if adjust is None:
        adjust = _LOGIT_MARGIN * bool(((shares == 0) | (shares == 1)).any())
        if adjust:
            warn(f"proportions remapped to ({adjust}, {1 - adjust})")
    return _like(
        p, given, scipy.special.logit(0.5 + (1 - 2 * adjust) * (shares - 0.5) if adjust else shares)
    )


@r_function("logit", package="boot")
@r_function("logit", package="faraway")
def _strict_logit(x: Vector) -> Any:
    shares = _numbers(x).data
    return _like(x, x, np.where((shares > 0) & (shares < 1), scipy.special.logit(shares), NA))


@r_function("inv.logit", package="boot")
@r_function("ilogit", package="faraway")
def ilogit(x: Data) -> Any:
    """The proportions that have these log odds."""
    given = _numbers(x)
    return _like(x, given, scipy.special.expit(given.data))
