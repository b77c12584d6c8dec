"""Centring and scaling the columns of a matrix."""

from __future__ import annotations

import numpy as np

from rlike.base.matrices.margins import totals_along
from rlike.base.matrices.solving import numeric_matrix
from rlike.base.vectors.operands import numeric_operand
from rlike.errors import RlikeError
from rlike.language import r_function
from rlike.numerics.arrays import Floats
from rlike.values import Data, Vector, double, labels_along, to_r


@r_function("scale")
@np.errstate(all="ignore")
def scale(x: Data, center: Data = True, scale: Data = True) -> Vector:
    """Each column less its mean and divided by its standard deviation, both ignoring NA.

    `center` and `scale` may each be False, or a number for each column. Columns that are not
    centred are divided by their root mean square.
    """
    matrix = numeric_matrix(to_r(x), "scale")
    array, attrs = matrix.array, dict(matrix.attrs)
    for name, given, statistic, step in (
        ("center", center, _means, np.subtract),
        ("scale", scale, _root_mean_squares, np.divide),
    ):
        amounts = numeric_operand(given, "scale")
        if amounts.kind == "logical":
            if not amounts.data.any():
                continue
            amounts = double(statistic(array), labels_along(matrix, 1))
        if len(amounts) != array.shape[1]:
            raise RlikeError(f"length of '{name}' must equal the number of columns of 'x'")
        array, attrs[f"scaled:{name}"] = step(array, amounts.data), amounts
    return Vector("double", array.ravel("F"), attrs)


def _means(array: Floats) -> Floats:
    return totals_along(array, 0, mean=True, na_rm=True)


def _root_mean_squares(array: Floats) -> Floats:
    counts = len(array) - np.count_nonzero(np.isnan(array), axis=0)
    return np.sqrt(
        totals_along(array * array, 0, mean=False, na_rm=True) / np.maximum(counts - 1, 1)
    )
