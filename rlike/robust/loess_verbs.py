"""The summary, predictions and analysis of variance of loess fits."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rlike.display import AnovaTable, call_text
from rlike.errors import RlikeError
from rlike.language import r_function, r_method
from rlike.models.analysis_of_variance import comparable, falls
from rlike.models.distributions import f_tail
from rlike.numerics.arrays import NA
from rlike.numerics.decimals import number_text, round_decimals
from rlike.robust.loess_fit import LoessFit, two_decimals
from rlike.robust.results import ListResult
from rlike.robust.surfaces import NewPoints, fitted_surface
from rlike.values import Data, Record, RowNames, object_array, record


@record
class LoessPrediction(ListResult):
    fit: Any
    se_fit: Any
    residual_scale: float
    df: float


@record
class LoessSummary(Record):
    """A loess fit with its settings. It has the components of the `fit`."""

    fit: LoessFit

    r_class: ClassVar[tuple[str, ...]] = ("summary.loess",)

    def component_names(self) -> tuple[str, ...]:
        return self.fit.component_names()

    def component(self, name: str) -> Any:
        return self.fit.component(name)

    def printed(self, digits: int | None = None) -> str:
        pars = {name: _words(value) for name, value in self.fit.pars.items()}
        is_robust, is_interpolated = pars["family"] == "symmetric", pars["surface"] == "interpolate"
        iterations = f"\t    iterations = {pars['iterations']}" if is_robust else ""
        cell = f"\t  cell = {pars['cell']}" if is_interpolated else ""
        trace = two_decimals(self.fit.surface.trace)
        return (
            f"{self.fit.printed(digits)}"
            f"Trace of smoother matrix: {trace}  ({pars['trace.hat']})\n\n"
            "Control settings:\n"
            f"  span     :  {pars['span']} \n"
            f"  degree   :  {pars['degree']} \n"
            f"  family   :  {pars['family']}{iterations}\n"
            f"  surface  :  {pars['surface']}{cell}\n"
            f"  normalize:  {pars['normalize']}\n"
            f" parametric:  {pars['parametric']}\n"
            f"drop.square:  {pars['drop.square']} \n"
        )

    def __str__(self) -> str:
        return self.printed()


def _words(value: Any) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_words, value))
    if isinstance(value, bool):
        return str(value).upper()
    return value if isinstance(value, str) else number_text(value, 7)


@r_method("summary", on=LoessFit)
def _summary(object: LoessFit) -> LoessSummary:
    return LoessSummary(object)


@r_method("predict", on=LoessFit)
@r_function("predict.loess", package="stats")
def predict_loess(
    object: LoessFit, newdata: Data = None, se: bool = False, na_action: Data = "na.pass"
) -> Any:
    """The surface at `newdata`: NA outside the range of the data, unless the surface is direct.

    With `se` the result has `fit`, `se_fit`, `residual_scale` and `df`.
    """
    if newdata is None and not se:
        return fitted_surface(object)
    if newdata is None:
        new = NewPoints(object.sample.x, object.frame.row_names, None)
    else:
        new = NewPoints.of(object, newdata, na_action)
    values = new.labelled(object.at(new.points))
    if not se:
        return values
    if object.settings.statistics == "none":
        raise RlikeError('standard errors need a fit whose statistics are not "none"')
    errors = new.labelled(object.surface.standard_errors(new.points))
    return LoessPrediction(values, errors, object.s, object.test_df)


@r_method("anova", on=LoessFit)
def _anova(object: LoessFit, *others: Data) -> AnovaTable:
    """Approximate F tests of each fit against the one before, on the scale of the roughest."""
    fits = comparable([object, *others], LoessFit)
    if len(fits) < 2:
        raise RlikeError("no models to compare: anova takes two or more loess fits")
    one, two, enp, scales = np.array(
        [(fit.surface.one_delta, fit.surface.two_delta, fit.enp, fit.s) for fit in fits]
    ).T
    rss, roughest = scales**2 * one, fits[enp.argmax()]
    with np.errstate(all="ignore"):
        ratios = np.abs(falls(rss) / falls(one)) / roughest.s**2
        p_values = f_tail(ratios, falls(one) ** 2 / np.abs(falls(two)), roughest.test_df)
    calls = (call_text(fit.call).replace("\n", "") for fit in fits)
    models = "".join(f"Model {number}: {call}\n" for number, call in enumerate(calls, 1))
    title = f"Analysis of Variance:   denominator df {two_decimals(roughest.test_df)}\n"
    columns = {"ENP": round_decimals(enp, 2), "RSS": rss, "F-value": ratios, "Pr(>F)": p_values}
    numbers = pd.RangeIndex(1, len(fits) + 1)
    rows = RowNames(object_array(f"[{number},]" for number in numbers), callers_index=numbers)
    p_values[0] = NA
    return AnovaTable.of(columns, rows, [f"{models}\n{title}"])
