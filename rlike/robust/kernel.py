"""Kernel regression, on vectors as Wilcox has it and as a fit from a formula."""

from __future__ import annotations

from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rlike.display import call_text, render_named
from rlike.display.coefficients import summary_digits
from rlike.errors import UnsupportedError
from rlike.formulas.design import build_design
from rlike.language import Formula, Promise, r_method
from rlike.models.calls import specify
from rlike.models.fit import Components
from rlike.models.linear import in_order
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import format_numbers
from rlike.numerics.smoothing.kernel_regression import kernel_estimates, kernel_radii
from rlike.robust.arguments import require_range
from rlike.robust.sample import Sample, predictor_names
from rlike.robust.surfaces import NewPoints, SurfaceFit, fitted_surface, surface_sample
from rlike.values import Data, RowNames, record, to_floats


@record
class KernelFit(SurfaceFit):
    """A local linear smooth whose weights reach `radii` along the predictors."""

    radii: Floats

    r_class: ClassVar[tuple[str, ...]] = ("kerreg",)
    components: ClassVar[Components] = in_order(
        "n fitted residuals radii call terms x y model na.action",
        {**SurfaceFit.components, "radii": lambda fit: fit.radii},
    )

    @cached_property
    def raw_fitted(self) -> Floats:
        return self.at(self.sample.x)

    def at(self, points: Floats) -> Floats:
        return kernel_estimates(self.sample.x, self.sample.y, self.radii, points)

    def printed(self, digits: int | None = None) -> str:
        radii = format_numbers(self.radii, summary_digits(digits))
        return (
            f"Call:\n{call_text(self.call)}\n\n"
            f"Number of Observations: {self.sample.n}\n{self.omission_note}"
            f"Kernel radii:\n{render_named(radii, self.sample.names[:-1], gap=2)}"
        )


def radii_of(sample: Sample) -> Floats:
    radii = kernel_radii(sample.require("kerreg", max(3, len(sample.names)), 2).x)
    sample.predictors.require_spread("kerreg", radii, "interquartile range")
    return radii


def kernel_targets(sample: Sample, pts: Data, count: int) -> tuple[Floats, RowNames]:
    """Where Wilcox's `kerreg` estimates, with labels. One predictor's targets are sorted."""
    require_range("np", count, 0)
    given = np.empty(0) if pts is None else to_floats(pts)
    given, x = given[~np.isnan(given)], sample.x[:, 0]
    if sample.x.shape[1] > 1:
        if len(given):
            raise UnsupportedError("'pts' is for one predictor; fit a formula and use predict")
        return sample.x, sample.rows
    if not len(given) and not count:
        order = x.argsort(kind="stable")
        return sample.x[order], sample.rows.take(order)
    points = np.sort(given) if len(given) else np.linspace(x.min(), x.max(), int(count))
    return points[:, None], RowNames(pd.Index(points), distinct=False)


@r_method("kerreg", on=(Formula, str))
def kerreg(
    formula: Formula | str, data: Data = None, subset: Promise | Data = None, na_action: Data = None
) -> KernelFit:
    """`kerreg` of a formula."""
    origin, frame = specify(kerreg, locals())
    variables = predictor_names(frame)
    sample = surface_sample("kerreg", frame, variables)
    coded = *build_design(frame), frozenset[str]()
    return KernelFit(origin, frame, *coded, variables, sample, radii_of(sample))


@r_method("predict", on=KernelFit)
def _predict(object: KernelFit, newdata: Data = None, na_action: Data = "na.pass") -> Any:
    if newdata is None:
        return fitted_surface(object)
    new = NewPoints.of(object, newdata, na_action)
    return new.labelled(object.at(new.points))
