"""The verbs that have a result for each row, as lazy Dask collections, and `summary`.

None of them computes anything itself: each hands a partition's rows to the verb for data in memory.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from functools import partial, wraps
from typing import Any

import numpy as np
import pandas as pd

from rlike import diagnostics, models
from rlike.diagnostics.deletions import Deletions
from rlike.diagnostics.row_measures import Influence
from rlike.errors import UnsupportedError, handling_warnings, warn
from rlike.language import one_of, r_method
from rlike.models.accessors import ResidualType, residuals_lm
from rlike.models.calls import ModelCall
from rlike.models.prediction import Interval, Kind, Prediction, predict_lm
from rlike.models.summaries import LinearSummary, summary_lm
from rlike.models.summary_text import quartiles_text, residuals_heading, residuals_text
from rlike.partitioned.absent_rows import refuse_rows
from rlike.partitioned.fit import PartitionedFit, PartitionFit, Solved
from rlike.partitioned.frame import make_plan
from rlike.partitioned.passes import DaskFrame, is_dask_frame, lazily
from rlike.syntax import call
from rlike.values import Data, python_name, record

Verb = Callable[[PartitionFit], Any]


def _per_row(fit: PartitionedFit, verb: Verb, columns: Sequence[str] | None = None) -> Any:
    return lazily(fit.frame.data, partial(_on_partition, fit.solved, verb), columns)


def _on_partition(solved: Solved, verb: Verb, rows: pd.DataFrame) -> Any:
    return verb(solved.on(rows))


@r_method("fitted", on=PartitionedFit)
def _fitted(object: PartitionedFit) -> Any:
    return _per_row(object, models.fitted)


@r_method("residuals", on=PartitionedFit)
def residuals(object: PartitionedFit, type: ResidualType = "working") -> Any:
    """The residuals, as a lazy Series."""
    if type == "partial":
        raise UnsupportedError('residuals(type = "partial") is not supported for a Dask frame')
    return _per_row(object, partial(residuals_lm, type=type))


@r_method("weights", on=PartitionedFit)
def _weights(object: PartitionedFit) -> Any:
    return None if object.frame.weights is None else _per_row(object, _own_weights)


def _own_weights(fit: PartitionFit) -> Any:
    return fit.padded(np.array(fit.frame.weights))


class _PartitionDeletions(Deletions):
    @property
    def sum_of_squares(self) -> float:
        return self.fit.residual_deviance


def _measured(measure: Callable[..., Any], options: dict[str, Any], fit: PartitionFit) -> Any:
    return measure(fit, Influence(_PartitionDeletions(fit), True, False), **options)


def _lazy_measure(name: str, measure: Callable[..., Any], has_columns: bool = False) -> None:
    @r_method(name, on=PartitionedFit)
    def method(model: PartitionedFit, infl: Influence | None = None, **options: Any) -> Any:
        if infl is not None:
            refuse_rows()
        inspect.signature(measure).bind(model, **options)
        columns = model.kept_names if has_columns else None
        return _per_row(model, partial(_measured, measure, options), columns)


_lazy_measure("hatvalues", diagnostics.hatvalues)
_lazy_measure("rstandard", diagnostics.rstandard)
_lazy_measure("rstudent", diagnostics.rstudent)
_lazy_measure("cooks.distance", diagnostics.cooks_distance)
_lazy_measure("dffits", diagnostics.dffits)
_lazy_measure("covratio", diagnostics.covratio)
_lazy_measure("dfbeta", diagnostics.dfbeta, has_columns=True)
_lazy_measure("dfbetas", diagnostics.dfbetas, has_columns=True)


def _refused(name: str) -> None:
    @r_method(name, on=PartitionedFit)
    def method(model: PartitionedFit, *arguments: Any, **options: Any) -> None:
        refuse_rows(python_name(name))


# These would be refused later all the same, but when the verb's name is no longer known.
for _name in ("influence", "lm.influence", "model.frame", "model.matrix"):
    _refused(_name)


@r_method("predict", on=PartitionedFit)
@wraps(predict_lm, assigned=(), updated=())  # It has the same parameters.
def predict(object: PartitionedFit, newdata: Data = None, *arguments: Any, **named: Any) -> Any:
    """As `predict_lm`. The result is lazy for the fitted rows, and for `newdata` in Dask."""
    given = inspect.signature(predict_lm).bind(object, newdata, *arguments, **named).arguments
    options = {name: value for name, value in given.items() if name not in ("object", "newdata")}
    if one_of("type", options.get("type", "response"), Kind) == "terms":
        raise UnsupportedError('predict(type = "terms") is not supported for a Dask frame')
    if newdata is not None and not is_dask_frame(newdata):
        return predict_lm(object, newdata, **options)
    for name in ("weights", "pred_var"):
        if not isinstance(options.get(name), int | float | None):
            raise UnsupportedError(f"predict() takes only one number as '{name}' for a Dask frame")
    data, predictor = object.frame.data, _Predictor(object, options)
    if newdata is not None:
        data = predictor.prepare_for(object, newdata)
    trial = predictor.try_out(object.frame.few_rows)
    is_plain = one_of("interval", options.get("interval", "none"), Interval) == "none"
    columns = None if is_plain else ["fit", "lwr", "upr"]
    if not isinstance(trial, Prediction):
        return lazily(data, predictor, columns)
    errors = lazily(data, partial(predictor, part="se_fit"))
    return replace(trial, fit=lazily(data, partial(predictor, part="fit"), columns), se_fit=errors)


class _Predictor:
    """Predicts for one partition of the fitted data, or of new data once prepared for them."""

    def __init__(self, fit: PartitionedFit, options: dict[str, Any]) -> None:
        self.solved = fit.solved
        self.options = options
        self.for_new_data: PartitionFit | None = None
        self.already_given: list[str] = []

    def prepare_for(self, fit: PartitionedFit, newdata: DaskFrame) -> DaskFrame:
        """Make the model's code row by row in the new data, and give the columns that it reads."""
        offset = (fit.origin.values or {}).get("offset")
        terms, specimen = fit.frame.terms.without_response(), fit.frame.specimen
        data, plan, _ = make_plan(terms, {"data": newdata, "offset": offset})
        frame = replace(specimen, terms=plan.terms(specimen.terms.data_classes))
        origin = ModelCall(predict_lm, call("lm", **plan.arguments), None)
        self.for_new_data = PartitionFit(
            origin, frame, fit.design, fit.recipe, frozenset(), fit.triangle, fit.solution, fit.tol
        )
        return data

    def try_out(self, rows: pd.DataFrame) -> Any:
        """Give errors and warnings about the arguments now, and not from each worker."""
        with handling_warnings(self.already_given.append):
            result = self._predict(rows)
        for message in self.already_given:
            warn(message)
        return result

    def __call__(self, rows: pd.DataFrame, part: str | None = None) -> Any:
        with handling_warnings(lambda text: None if text in self.already_given else warn(text)):
            result = self._predict(rows)
        return result if part is None else getattr(result, part)

    def _predict(self, rows: pd.DataFrame) -> Any:
        if self.for_new_data is None:
            return predict_lm(self.solved.on(rows), **self.options)
        return predict_lm(self.for_new_data, rows, **self.options)


@record
class PartitionedSummary(LinearSummary):
    """The summary of a fit to a Dask frame. Only printing it reads the data again."""

    _fit: PartitionedFit

    @property
    def residuals(self) -> Any:
        return residuals(self._fit, "pearson")

    @property
    def weights(self) -> Any:
        return _weights(self._fit)

    def _residuals_text(self, digits: int) -> str:
        fit, tally = self._fit, self._fit.frame.tally
        heading = residuals_heading(tally.lightest < tally.heaviest)
        if not fit.residual_df:
            return heading + residuals_text(fit, digits)
        return heading + quartiles_text(fit.residual_quartiles, digits)


@r_method("summary", on=PartitionedFit)
def summary(
    object: PartitionedFit, correlation: bool = False, symbolic_cor: bool = False
) -> PartitionedSummary:
    """As `summary_lm`."""
    whole = summary_lm(object, correlation, symbolic_cor)
    return PartitionedSummary(**{each.name: getattr(whole, each.name) for each in fields(whole)})
