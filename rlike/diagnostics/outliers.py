"""car's Bonferroni test of the largest studentized residuals."""

from __future__ import annotations

import math
from typing import ClassVar

import numpy as np
import pandas as pd

from rlike.diagnostics.deletions import Deletions, linear, prior_weights
from rlike.display import NamedVector, render
from rlike.errors import RlikeError
from rlike.language import r_function
from rlike.models.distributions import half_width, two_sided_p
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import NA
from rlike.numerics.decimals import number_text, signif
from rlike.values import (
    Data,
    Record,
    Vector,
    as_strings,
    character,
    double,
    make_frame,
    record,
    to_r,
)


@record
class OutlierTest(Record):
    """The rows whose Bonferroni p-value is within `cutoff` if `signif`, or else the worst row."""

    rstudent: NamedVector
    p: NamedVector
    bonf_p: NamedVector
    signif: bool
    cutoff: float

    r_class: ClassVar[tuple[str, ...]] = ("outlierTest",)

    @property
    def out_id(self) -> pd.Index:
        """The labels of the significant outliers, as `DataFrame.drop` takes them."""
        return self.rstudent.index[: None if self.signif else 0]

    def printed(self, digits: int = 5) -> str:
        statistics, p, adjusted = map(to_r, (self.rstudent, self.p, self.bonf_p))
        capped = np.where(adjusted.data > 1, NA, adjusted.data)
        table = make_frame(
            map(double, (statistics.data, signif(p.data, digits), signif(capped, digits))),
            ["rstudent", "unadjusted p-value", "Bonferroni p"],
            statistics.attrs["names"],
        )
        if self.signif:
            return render(table)
        cutoff = number_text(self.cutoff, 7)
        return (
            f"No Studentized residuals with Bonferroni p < {cutoff}\n"
            f"Largest |rstudent|:\n{render(table)}"
        )

    def __str__(self) -> str:
        return self.printed()


@r_function("outlierTest", package="car", generic=True)
def outlier_test(
    model: Data, cutoff: float = 0.05, n_max: float = 10, order: bool = True, labels: Data = None
) -> OutlierTest:
    """Test each studentized residual, allowing for how many there are.

    At most `n_max` rows are reported, the most extreme first if `order`.
    """
    fit = linear(model, "outlierTest")
    statistics = Deletions(fit).studentized
    if fit.n_observations < fit.frame.n_rows:
        statistics[prior_weights(fit) == 0] = math.nan
    sizes = np.abs(statistics)
    count = int(np.count_nonzero(sizes >= 0))
    if not count:
        raise RlikeError("no row has a studentized residual: too few residual degrees of freedom")
    df = math.inf if isinstance(fit, GeneralizedFit) else fit.residual_df - 1
    # Tail areas are slow, so only the rows that may pass the cut-off get one.
    least = half_width(1 - min(cutoff / count, 1), df) * (1 - 1e-3) if cutoff > 1e-12 * count else 0
    rows = np.flatnonzero(sizes >= least)
    rows = rows[count * two_sided_p(statistics[rows], df) <= cutoff]
    is_significant = bool(len(rows))
    if not is_significant:
        rows = np.array([np.nanargmax(sizes)])
    elif order:
        rows = rows[np.argsort(-sizes[rows], kind="stable")]
    rows = rows[: int(min(n_max, count))]
    names = _labels(fit, labels).take(rows)
    p = two_sided_p(statistics[rows], df)
    found, plain, adjusted = (
        NamedVector.of(each, names) for each in (statistics[rows], p, count * p)
    )
    return OutlierTest(found, plain, adjusted, is_significant, cutoff)


def _labels(fit: LinearFit, labels: Data) -> Vector:
    if labels is None:
        return fit.frame.row_names
    texts = as_strings(to_r(labels))
    if fit.frame.omitted is not None and len(texts) == len(fit.frame.omitted.all_row_names):
        texts = np.delete(texts, fit.frame.omitted.positions)
    if len(texts) != fit.frame.n_rows:
        raise RlikeError(f"there are {len(texts)} labels for {fit.frame.n_rows} rows")
    return character(texts)
