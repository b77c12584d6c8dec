"""The correlation of two variables with others held constant, and the limits it implies."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
import scipy

from rlike.base.matrices.construction import as_matrix
from rlike.display import NamedVector
from rlike.errors import RlikeError
from rlike.inference.correlation import pearson
from rlike.inference.correlation_tests import CorTest, pearson_test
from rlike.inference.fishers_z import checked_correlations
from rlike.inference.htest import named
from rlike.inference.samples import data_label, numbers_in
from rlike.inference.tails import Alternative
from rlike.language import r_function
from rlike.numerics.arrays import Floats
from rlike.values import Data, to_r

# As in `lm`: what is left of a column is nothing if it is this small a part of it.
_TOLERANCE = 1e-7


@r_function("partial.cor", package="rlike")
def partial_cor(x: Data, y: Data, w: Data) -> float:
    """The correlation of `x` and `y` once the variable or columns `w` are regressed out of both.

    Rows with NA are left out.
    """
    return _partial(x, y, w)[0]


@r_function("partial.cor.test", package="rlike")
def partial_cor_test(
    x: Data, y: Data, w: Data, alternative: Alternative = "two.sided", conf_level: float = 0.95
) -> CorTest:
    """The t test of `partial_cor`, which is that of the slope of `x` in `y ~ x + w`."""
    r, effective_n = _partial(x, y, w)
    label = f"{data_label(x=x, y=y)} given {data_label(w=w)}"
    return replace(
        pearson_test(r, effective_n, alternative, conf_level, label),
        method="Pearson's partial correlation",
        estimate=named({"partial cor": r}),
        null_value=named({"partial correlation": 0}),
    )


def _partial(x: Data, y: Data, w: Data) -> tuple[float, int]:
    """The partial correlation, and the number of rows less the independent columns of `w`."""
    columns = _centred_complete_rows(x, y, w)
    pair, held = columns[:, :2], columns[:, 2:]
    slopes, _, rank, _ = scipy.linalg.lstsq(held, pair, _TOLERANCE, check_finite=False)
    if len(columns) - rank < 3:
        raise RlikeError(
            f"{len(columns)} complete rows are too few to hold {rank} variables constant"
        )
    residuals = pair - held @ slopes
    for name, left in zip("xy", residuals.T, strict=True):
        if left @ left <= _TOLERANCE**2:
            raise RlikeError(f"'{name}' does not vary once 'w' is held constant")
    return pearson(*residuals.T), len(columns) - int(rank)


def _centred_complete_rows(x: Data, y: Data, w: Data) -> Floats:
    """The columns x, y and w, each centred and then of unit length unless it is constant."""
    held = as_matrix(to_r(w))
    columns = [numbers_in(x, "x"), numbers_in(y, "y")]
    columns += list(numbers_in(held, "w").reshape(held.dim or -1, order="F").T)
    if len(set(map(len, columns))) > 1:
        raise RlikeError("'x', 'y' and 'w' must have the same number of rows")
    rows = np.array(columns)
    rows = rows[:, ~np.isnan(rows).any(axis=0)]
    if not rows.size or not np.isfinite(rows).all():
        raise RlikeError("'x', 'y' and 'w' must have complete rows, and no infinite values")
    rows -= rows[:, :1]
    rows -= rows.mean(axis=1, keepdims=True)
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    rows /= np.where(lengths > 0, lengths, 1)[:, None]
    return rows.T


@r_function("cor.bounds", package="rlike")
def cor_bounds(r_xw: float, r_yw: float) -> NamedVector:
    """The least and the greatest that r(x, y) can be in any data with these r(x, w) and r(y, w).

    They are where the partial correlation given w is -1 and 1; it is 0 midway between them.
    """
    for name, r in (("r.xw", r_xw), ("r.yw", r_yw)):
        checked_correlations(np.array([r]), name)
    centre, reach = r_xw * r_yw, math.sqrt((1 - r_xw**2) * (1 - r_yw**2))
    return NamedVector.of(np.clip([centre - reach, centre + reach], -1, 1), ["lower", "upper"])
