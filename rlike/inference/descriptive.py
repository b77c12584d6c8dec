"""Correlation and regression as a description of the sample, with N as every divisor."""

from __future__ import annotations

import math
from typing import Any, ClassVar

import numpy as np

from rlike.display import per_row, render
from rlike.errors import RlikeError
from rlike.inference.correlation import pearson
from rlike.inference.samples import complete_pairs, data_label, numbers_in
from rlike.language import r_function
from rlike.numerics.arrays import Floats, without_na
from rlike.numerics.decimals import number_text
from rlike.numerics.sums import mean_of, variance_of
from rlike.values import Data, Record, Vector, make_matrix, record, row_names_of


def _moments(values: Floats, name: str) -> tuple[float, float]:
    """The mean, and the variance with divisor N."""
    if len(values) < 2 or not np.isfinite(values).all() or values.min() == values.max():
        raise RlikeError(f"'{name}' must have two different values or more, all of them finite")
    return mean_of(values), variance_of(values) * (1 - 1 / len(values))


@r_function("z.scores", package="rlike")
def z_scores(x: Data) -> Any:
    """The values less their mean, over their standard deviation with divisor N.

    The mean product of two variables' z-scores is their correlation. `scale` divides by N - 1.
    """
    values = numbers_in(x, "x")
    mean, variance = _moments(without_na(values), "x")
    scores = (values - mean) / math.sqrt(variance)
    if isinstance(x, Vector):
        return Vector("double", scores).with_attrs(names=x.attrs.get("names"))
    return per_row(scores, row_names_of(x))


@record
class LineDescription(Record):
    """The least-squares line of y on x. Its variances divide by `n`, unlike those of `lm`."""

    data_name: str
    n: int
    mean_x: float
    mean_y: float
    variance_x: float
    variance_y: float
    r: float
    r_squared: float
    intercept: float
    slope: float
    variance_of_estimate: float
    standard_error_of_estimate: float

    r_class: ClassVar[tuple[str, ...]] = ("line.description",)

    def printed(self, digits: int = 4) -> str:
        """The figures as text."""
        variances = np.array([self.variance_x, self.variance_y])
        moments = np.column_stack([[self.mean_x, self.mean_y], variances, np.sqrt(variances)])
        table = render(make_matrix(moments, ["x", "y"], ["mean", "variance", "sd"]), digits=digits)
        figures = [self.r, self.r_squared, self.slope, abs(self.intercept)]
        figures += [self.variance_of_estimate, self.standard_error_of_estimate]
        r, r_squared, slope, intercept, variance, error = (number_text(x, digits) for x in figures)
        return (
            f"\n\tLeast-squares line, with divisor N = {self.n}\n\n"
            f"data:  {self.data_name}\n{table}r = {r}, r-squared = {r_squared}\n"
            f"y' = {slope} x {'-' if self.intercept < 0 else '+'} {intercept}\n"
            f"variance of estimate = {variance}, standard error of estimate = {error}\n\n"
        )

    def __str__(self) -> str:
        return self.printed()


@r_function("describe.line", package="rlike")
def describe_line(x: Data, y: Data) -> LineDescription:
    """The means, variances, correlation, line and error of estimate for predicting `y` from `x`."""
    xs, ys = complete_pairs(numbers_in(x, "x"), numbers_in(y, "y"))
    (mean_x, variance_x), (mean_y, variance_y) = _moments(xs, "x"), _moments(ys, "y")
    r = pearson(xs, ys)
    slope = r * math.sqrt(variance_y / variance_x)
    errors = ys - mean_y - slope * (xs - mean_x)
    unexplained = float(errors @ errors) / len(xs)
    return LineDescription(
        *(data_label(x=x, y=y), len(xs), mean_x, mean_y, variance_x, variance_y, r, r * r),
        *(mean_y - slope * mean_x, slope, unexplained, math.sqrt(unexplained)),
    )
