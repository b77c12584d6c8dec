"""Outliers in one, two or many variables. The functions that also draw are in `rlike.plots`."""

from __future__ import annotations

import math
from typing import ClassVar

import numpy as np

from rlike.display import UnnamedInR
from rlike.errors import RlikeError, UnsupportedError, warn
from rlike.language import r_function
from rlike.numerics.arrays import Bools, Floats
from rlike.numerics.order_statistics import mad
from rlike.numerics.robust.outlier_rules import box_fences, mgv_outliers, projection_outliers
from rlike.numerics.robust.scatter import BivariateBox, bivariate_box
from rlike.robust.arguments import require_range
from rlike.robust.results import Flagging
from rlike.robust.sample import Sample, read_sample
from rlike.values import Data, record, to_floats

_MEDIAN_CENTRE = 3


class Outliers(Flagging):
    r_components: ClassVar[tuple[str, ...]] = ("n", "n.out", "out.id", "keep")


@record
class BoxOutliers(Flagging):
    """Outliers lie below `cl` or above `cu`."""

    cl: float
    cu: float

    r_components: ClassVar[tuple[str, ...]] = (
        *("out.val", "out.id", "keep", "n", "n.out", "cl", "cu"),
    )

    @property
    def out_val(self) -> UnnamedInR:
        outliers = self.sample.where(self.flagged)
        return UnnamedInR.of(outliers.y, outliers.rows)


@record
class Relplot(Flagging):
    """Robust centres `mest`, variances `mvar` and correlation `mrho`, with the two ellipses."""

    box: BivariateBox

    r_components: ClassVar[tuple[str, ...]] = ("mest", "mvar", "mrho")

    @property
    def mest(self) -> Floats:
        return self.box.centre.copy()

    @property
    def mvar(self) -> Floats:
        return self.box.variances.copy()

    @property
    def mrho(self) -> float:
        return self.box.correlation

    @property
    def inner(self) -> Floats:
        """Points of the ellipse that holds half the data, a row for each."""
        return self.box.ellipse(self.box.radii[0])

    @property
    def outer(self) -> Floats:
        """Points of the ellipse that holds all but the outliers."""
        return self.box.ellipse(self.box.radii[1])


@r_function("outbox", package="wrs")
def outbox(
    x: Data, mbox: bool = False, gval: float | None = None, *, data: Data = None
) -> BoxOutliers:
    """The values beyond `gval` interquartile ranges from the quartiles, or with `mbox` the median.

    >>> outbox([2, 3, 3, 4, 5, 6, 40]).out_id.tolist()
    [6]
    """
    sample = read_sample(x, data=data).require("outbox", 3, 1, 1)
    lower, upper = box_fences(sample.y, mbox, _multiplier(gval))
    return BoxOutliers(sample, (sample.y < lower) | (sample.y > upper), lower, upper)


def bivariate_boxplot(sample: Sample, c: float, epsilon: float) -> Relplot:
    require_range("C", c, 1)
    require_range("epsilon", epsilon, 0)
    sample.require("relplot", 4, 2, 2).require_mad("relplot")
    box = bivariate_box(*sample.pair, c, epsilon)
    return Relplot(sample, box.outliers, box)


def flagged_by_mgv(sample: Sample, se: bool = True, op: int = 1) -> Bools:
    if op not in (0, 1):
        raise UnsupportedError(
            f"op = {op} is not supported; 1 is the median ball, 0 total distance"
        )
    sample.require("outmgv", len(sample.names) + 2, 2).require_variation("outmgv")
    if op == 1 or se:
        sample.require_mad("outmgv")
    return mgv_outliers(sample.values, op == 1, se)


def flagged_by_projection(
    sample: Sample,
    gval: float | None = None,
    center: Data = None,
    mm: bool = False,
    cop: int = _MEDIAN_CENTRE,
    stand: bool = True,
) -> Bools:
    if cop != _MEDIAN_CENTRE:
        raise UnsupportedError(
            f"cop = {cop} is not supported; use the medians (3) or give 'center'"
        )
    count = len(sample.require("outpro", 3).names)
    if count == 1 and (cause := sample.lack_of_spread(mad(sample.values.T), "MAD")):
        warn(f"every value but the median counts as an outlier: {cause}")
    elif stand:
        sample.require_mad("outpro")
    return projection_outliers(sample.values, _multiplier(gval), _centre(center, count), mm, stand)


def _multiplier(gval: float | None) -> float | None:
    if gval is None or (isinstance(gval, float) and math.isnan(gval)):
        return None
    require_range("gval", gval, 0)
    return gval


def _centre(center: Data, count: int) -> Floats | None:
    if center is None or np.isnan(point := to_floats(center)).all():
        return None
    if len(point) != count or not np.isfinite(point).all():
        raise RlikeError(f"'center' must be {count} finite numbers, one for each variable")
    return point
