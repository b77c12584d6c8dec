"""Inference from correlations and sample sizes alone, by Fisher's z."""

from __future__ import annotations

import math
from typing import Any, ClassVar

import numpy as np

from rlike.base.distributions.elementwise import entry_for_entry
from rlike.base.vectors.operands import numeric_operand
from rlike.errors import RlikeError
from rlike.inference.correlation_tests import fisher_interval
from rlike.inference.htest import HTest, chi_squared_test, named
from rlike.inference.samples import data_label, numbers_in
from rlike.inference.tails import Alternative, normal_p_value
from rlike.language import r_function
from rlike.numerics.arrays import Floats
from rlike.values import Data, Vector, record


@record
class FisherZTest(HTest):
    """A test on Fisher's scale. `homogeneity` tests whether several studies agree."""

    z: float = math.nan
    stderr: float = math.nan
    homogeneity: HTest | None = None

    r_components: ClassVar[tuple[str, ...]] = (*HTest.r_components, "z", "stderr", "homogeneity")


def checked_correlations(r: Floats, name: str) -> Floats:
    for impossible in r[np.abs(r) > 1][:1]:
        raise RlikeError(
            f"'{name}' must lie between -1 and 1, as a correlation does, not {impossible:g}"
        )
    return r


@r_function("fisher.z", package="rlike")
def fisher_z(r: Data) -> Any:
    """Fisher's z of each correlation: log((1 + r) / (1 - r)) / 2. `tanh` turns it back."""
    vector = numeric_operand(r, "fisher.z")
    with np.errstate(divide="ignore"):
        z = np.arctanh(checked_correlations(vector.data, "r"))
    return entry_for_entry(Vector("double", z, vector.attrs), r)


@r_function("fisher.z.test", package="rlike")
def fisher_z_test(
    r: Data,
    n: Data,
    rho: float = 0,
    alternative: Alternative = "two.sided",
    conf_level: float = 0.95,
) -> FisherZTest:
    """The interval for a correlation `r` of `n` pairs, and the test that it equals `rho`.

    Several studies' correlations are pooled: their z values are averaged with weights n - 3.
    """
    correlations, sizes = checked_correlations(numbers_in(r, "r"), "r"), numbers_in(n, "n")
    if len(correlations) != len(sizes) or not len(sizes):
        raise RlikeError("'r' and 'n' must each have one entry for every study")
    if not ((sizes > 3) & (sizes < np.inf)).all():
        raise RlikeError("each 'n' must be more than 3, since z has variance 1 / (n - 3)")
    if not (np.abs(np.append(correlations, rho)) < 1).all():
        raise RlikeError("'r' and 'rho' must be known and strictly between -1 and 1")
    weights, each_z, label = sizes - 3, np.arctanh(correlations), data_label(r=r, n=n)
    precision, df = float(weights.sum()), len(sizes) - 1
    z = float(weights @ each_z / precision)
    statistic = (z - math.atanh(rho)) * math.sqrt(precision)
    disagreement = float(weights @ (each_z - z) ** 2)
    agreement = chi_squared_test("Test of equal correlations", label, "Q", disagreement, df)
    return FisherZTest(
        f"Fisher's z test of {f'{len(sizes)} pooled correlations' if df else 'a correlation'}",
        label,
        normal_p_value(statistic, alternative),
        statistic=named({"z": statistic}),
        conf_int=fisher_interval(math.tanh(z), precision, alternative, conf_level),
        estimate=named({"cor": math.tanh(z)}),
        null_value=named({"correlation": rho}),
        alternative=alternative,
        z=z,
        stderr=precision**-0.5,
        homogeneity=agreement if df else None,
    )
