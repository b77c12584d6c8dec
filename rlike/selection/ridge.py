"""MASS's `lm.ridge`: ridge regression on standardised predictors, for a range of penalties."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np

from rlike import graphics
from rlike.display import Matrix, NamedVector, render
from rlike.errors import RlikeError
from rlike.formulas.design import build_design
from rlike.formulas.frame import build_frame
from rlike.formulas.terms_functions import formula as formula_of
from rlike.language import Promise, r_function, r_method
from rlike.models.linear import reduce_frame
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.decimals import format_numbers
from rlike.session import current_session
from rlike.values import Data, Record, logical, record, to_floats

_NEGLIGIBLE = 1e-13


@record
class RidgePath(Record):
    """`standardized` has a row of coefficients for each predictor and a column for each penalty.

    `means` are those of the predictors and then of y, or None without an intercept. `k_hkb` and
    `k_lw` are the penalties that Hoerl, Kennard and Baldwin and that Lawless and Wang suggest.
    """

    names: tuple[str, ...]
    standardized: Floats
    scales: Floats
    means: Floats | None
    lambda_: Floats
    gcv: Floats
    k_hkb: float
    k_lw: float

    r_class: ClassVar[tuple[str, ...]] = ("ridgelm",)
    r_components: ClassVar[tuple[str, ...]] = (
        "coef",
        "scales",
        "Inter",
        "lambda",
        "ym",
        "xm",
        "GCV",
        "kHKB",
        "kLW",
    )

    plot = graphics.plot

    def component(self, name: str) -> Any:
        means, labels = self.means, format_numbers(self.lambda_)
        parts = {
            "coef": NamedVector.of(self.standardized[:, 0], self.names)
            if len(labels) == 1
            else Matrix.of(self.standardized, self.names, labels),
            "scales": NamedVector.of(self.scales, self.names),
            "Inter": int(means is not None),
            "ym": logical(NA) if means is None else means[-1],
            "xm": logical(NA) if means is None else NamedVector.of(means[:-1], self.names),
            "GCV": NamedVector.of(self.gcv, labels),
        }
        return parts[name] if name in parts else super().component(name)

    def coef(self) -> NamedVector | Matrix:
        """The coefficients in the data's units, the intercept first: a row for each penalty."""
        table, names = self.standardized.T / self.scales, self.names
        if self.means is not None:
            table, names = (
                np.column_stack([self.means[-1] - table @ self.means[:-1], table]),
                ("", *names),
            )
        return (
            NamedVector.of(table[0], names)
            if len(table) == 1
            else Matrix.of(table, format_numbers(self.lambda_), names)
        )

    def select(self) -> None:
        """Print the penalties that three rules choose."""
        hkb, lw, gcv = (
            format_numbers([each])[0]
            for each in (self.k_hkb, self.k_lw, self.lambda_[np.nanargmin(self.gcv)])
        )
        current_session().write(
            f"modified HKB estimator is {hkb} \nmodified L-W estimator is {lw} \n"
            f"smallest value of GCV  at {gcv} \n"
        )

    def __str__(self) -> str:
        return render(self.coef())


r_method("coef", on=RidgePath)(RidgePath.coef)


@r_function("select", package="MASS", invisible=True)
def select(obj: RidgePath) -> None:
    """Print the ridge penalties that three rules choose."""
    obj.select()


@r_function("lm.ridge", package="MASS")
def lm_ridge(
    formula: Data,
    data: Data = None,
    subset: Promise | Data = None,
    na_action: Data = None,
    lambda_: Data = 0,
    *,
    contrasts: Data = None,
) -> RidgePath:
    """Ridge regression, for one penalty `lambda_` or several. The intercept is not penalised."""
    frame = build_frame(formula_of(formula), data, subset, na_action=na_action)
    design, recipe = build_design(frame, contrasts)
    response, penalties = frame.numeric_response(), to_floats(lambda_)
    first, count = int(frame.terms.intercept), frame.n_rows
    if response.ndim > 1 or design.n_columns == first:
        raise RlikeError("lm.ridge() needs one response and at least one predictor")
    if not len(penalties) or not np.isfinite(penalties).all():
        raise RlikeError("'lambda' must be one or more finite numbers")
    whole = reduce_frame(frame, design, response).matrix
    lengths, names = np.linalg.norm(whole[first:, first:-1], axis=0), recipe.names[first:]
    for at in np.flatnonzero(lengths <= _NEGLIGIBLE * np.linalg.norm(whole[:, first:-1], axis=0)):
        raise RlikeError(f"'{names[at]}' is constant, so it cannot be standardised; drop it")
    scales, means = lengths / np.sqrt(count), whole[0, 1:] / whole[0, 0] if first else None
    coefficients, gcv, *suggested = _solve(
        whole[first:, first:-1] / scales, whole[first:, -1], penalties, count, first
    )
    return RidgePath(names, coefficients, scales, means, penalties, gcv, *suggested)


def _solve(
    x: Floats, y: Floats, penalties: Floats, count: int, intercept: int
) -> tuple[Floats, Floats, float, float]:
    """The coefficients and the GCV for each penalty, and the two suggested penalties."""
    left, spread, right = np.linalg.svd(x, full_matrices=False)
    kept = spread > _NEGLIGIBLE * spread[0]
    left, spread, right, width = left[:, kept], spread[kept, None], right[kept], x.shape[1]
    effects = left.T @ y[:, None]
    rss = np.square(y - left @ effects[:, 0]).sum()
    with np.errstate(all="ignore"):
        shrinkage = spread**2 / (spread**2 + penalties)
        gcv = (rss + np.square((1 - shrinkage) * effects).sum(axis=0)) / (
            count - shrinkage.sum(axis=0)
        ) ** 2
        noise = (width - 2) * rss / (count - width - intercept)
        hkb, lw = (
            noise / np.square(effects / spread).sum(),
            noise * count / np.square(effects).sum(),
        )
    return right.T @ (shrinkage * effects / spread), gcv, float(hkb), float(lw)
