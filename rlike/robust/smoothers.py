"""Smooths of plain vectors: R's `lowess` and `loess.smooth`, and Wilcox's `lplot`."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import ClassVar, Literal, TypeAlias

import numpy as np

from rlike.display import UnnamedInR
from rlike.errors import RlikeError, warn
from rlike.graphics.coordinates import is_formula
from rlike.language import one_of, r_function
from rlike.numerics.arrays import Floats
from rlike.numerics.robust.correlations import explanatory_power
from rlike.numerics.smoothing.local_polynomials import LocalModel
from rlike.numerics.smoothing.loess import (
    MOST_PREDICTORS,
    LoessSettings,
    LoessSurface,
    fit_loess,
    loess_curve,
)
from rlike.numerics.smoothing.lowess import lowess_curve
from rlike.robust.arguments import require_positive, require_range
from rlike.robust.outliers import flagged_by_projection
from rlike.robust.results import Illustrated, ListResult
from rlike.robust.sample import Sample, read_sample
from rlike.values import Data, record, to_r

Family: TypeAlias = Literal["gaussian", "symmetric"]


@record
class Curve(ListResult):
    """Points to join, in order of `x`."""

    x: Floats
    y: Floats


@record
class Smooth(Illustrated):
    """A smooth, and a robust measure of how much of the response's variation it explains."""

    sample: Sample
    surface: LoessSurface | None
    smoothed: Floats
    explanatory_power: float
    yhat_values: UnnamedInR | None
    n: int

    r_components: ClassVar[tuple[str, ...]] = (
        *("Strength.Assoc", "Explanatory.power", "yhat.values", "n", "n.keep"),
    )

    @property
    def strength_assoc(self) -> float:
        return math.sqrt(self.explanatory_power)

    @property
    def n_keep(self) -> int:
        return self.sample.n

    def at(self, points: Floats) -> Floats:
        """The smooth at each row of `points`, which lie within the range of the data."""
        if self.surface:
            return self.surface.at(points)
        order = self.sample.x[:, 0].argsort()
        return np.interp(points[:, 0], self.sample.x[order, 0], self.smoothed[order])


@r_function("lowess", package="stats")
def lowess(
    x: Data,
    y: Data = None,
    f: float = 2 / 3,
    iter: int = 3,
    delta: float | None = None,
    *,
    data: Data = None,
) -> Curve:
    """A robust smooth by local lines, each through the share `f` of the points.

    Points within `delta` of a fitted one, by default 1% of the range of `x`, are interpolated.

    >>> lowess([1, 2, 3, 4, 5, 6], [1, 4, 9, 16, 25, 36], f=1).y.round(2).tolist()
    [-0.17, 4.98, 10.32, 17.32, 25.98, 34.83]
    """
    require_positive("f", f)
    require_range("iter", iter, 0)
    require_range("delta", delta or 0, 0)
    sample = read_points("lowess", x, y, data)
    if dropped := sample.n_missing:
        warn(f"lowess left out {dropped} row{'s' * (dropped > 1)} with missing values")
    return Curve(*lowess_curve(*sample.pair, f, int(iter), delta))


@r_function("loess.smooth", package="stats")
def loess_smooth(
    x: Data,
    y: Data = None,
    span: float = 2 / 3,
    degree: int = 1,
    family: Family = "symmetric",
    evaluation: int = 50,
    *,
    data: Data = None,
) -> Curve:
    """A loess smooth at `evaluation` evenly spaced points."""
    return smooth_curve(read_points("loess.smooth", x, y, data), span, degree, family, evaluation)


def smooth_curve(sample: Sample, span: float, degree: int, family: str, evaluation: int) -> Curve:
    require_local_model(span, degree)
    require_range("evaluation", evaluation, 1)
    sample.predictors.require_variation("loess")
    iterations = 4 if one_of("family", family, Family) == "symmetric" else 1
    return Curve(*loess_curve(*sample.pair, span, int(degree), iterations, int(evaluation)))


def require_local_model(span: float, degree: int) -> None:
    require_positive("span", span)
    if degree not in (0, 1, 2):
        raise RlikeError("'degree' must be 0, 1 or 2")


def read_points(method: str, x: Data, y: Data, data: Data) -> Sample:
    """Points in the plane. As in R's plots, a lone vector is set against its positions or times."""
    sample = read_sample(x, y, data)
    if y is not None or len(sample.names) == 2 or is_formula(x):
        return sample.require(method, 1, 2, 2)
    values, names = sample.values, sample.names
    if len(names) == 1:
        timing = to_r(x).attrs.get("tsp")
        start, _, frequency = timing.data if timing else (1.0, None, 1.0)
        values = np.column_stack([start + sample.positions / frequency, sample.y])
        names = ("Time" if timing else "Index", *names)
    return replace(sample, values=values[:, :2], names=names[:2]).require(method, 1)


def smooth_sample(
    sample: Sample, low_span: float, span: float, pyhat: bool, xout: bool, eout: bool, cor_op: bool
) -> Smooth:
    """What `lplot` returns: lowess for one predictor, and loess for up to four."""
    require_positive("low.span", low_span)
    require_positive("span", span)
    if xout and eout:
        raise RlikeError("give only one of 'xout' and 'eout'")
    kept = sample.require("lplot", 4, 2, MOST_PREDICTORS + 1)
    if xout or eout:
        kept = sample.where(~flagged_by_projection(sample.predictors if xout else sample))
    kept.predictors.require_variation("lplot")
    d, surface = kept.x.shape[1], None
    if d == 1:
        smoothed = np.empty(kept.n)
        smoothed[kept.x[:, 0].argsort(kind="stable")] = lowess_curve(*kept.pair, low_span)[1]
    else:
        model = LocalModel(span, 2, (False,) * d, (False,) * d)
        surface = fit_loess(kept.x, kept.y, model, LoessSettings(statistics="none"))
        smoothed = surface.fitted
    values = UnnamedInR.of(smoothed.copy(), kept.rows) if pyhat else None
    power = explanatory_power(smoothed, kept.y, cor_op)
    return Smooth(kept, surface, smoothed, power, values, sample.n)
