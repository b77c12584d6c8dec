"""broom's `augment`: the data with each row's fitted value, residual and influence beside it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from rlike.base.frames import data_frame
from rlike.diagnostics.deletions import Deletions, linear, prior_weights
from rlike.diagnostics.tidying import Columns, tidy_table
from rlike.errors import RlikeError
from rlike.language import data_environment, evaluate, one_of, r_function
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.generalized.prediction import predict_glm
from rlike.models.linear import LinearFit
from rlike.models.prediction import predict_lm
from rlike.numerics.arrays import NA, Floats
from rlike.syntax import all_vars
from rlike.values import Data, Vector, as_floats, as_vector, character, double, to_r

Interval: TypeAlias = Literal["none", "confidence", "prediction"]
Scale: TypeAlias = Literal["link", "response"]
ResidualType: TypeAlias = Literal["deviance", "pearson"]


@r_function("augment", package="broom", generic=True)
def augment(
    x: Data,
    data: Data = None,
    newdata: Data = None,
    se_fit: bool = False,
    interval: Interval = "none",
    conf_level: float = 0.95,
    *,
    type_predict: Scale = "link",
    type_residuals: ResidualType = "deviance",
) -> pd.DataFrame:
    """The model's variables, or all of `data`, with .fitted, .resid, .hat, .sigma, .cooksd and
    .std.resid. With `newdata` there are predictions, and residuals if it has the response.

    interval: for a linear model, adds .lower and .upper.
    type_predict, type_residuals: for a generalised linear model.
    """
    fit = linear(x, "augment")
    added = _predictions(fit, newdata, se_fit, interval, conf_level, type_predict)
    if newdata is not None:
        return _beside(_as_frame(newdata), added | _new_residuals(fit, newdata, added[".fitted"]))
    added |= _row_measures(fit, type_residuals == "pearson")
    table, omitted = _as_frame(fit.frame if data is None else data), fit.frame.omitted
    if omitted is not None and omitted.exclude and table.n_rows == fit.frame.n_rows:
        added = {name: np.delete(values, omitted.positions) for name, values in added.items()}
    return _beside(table, added)


def _predictions(
    fit: LinearFit, newdata: Data, se_fit: bool, interval: Interval, level: float, scale: Scale
) -> dict[str, Floats]:
    if not isinstance(fit, GeneralizedFit):
        result = to_r(predict_lm(fit, newdata, se_fit=se_fit, interval=interval, level=level))
    elif interval == "none":
        result = to_r(
            predict_glm(fit, newdata, one_of("type.predict", scale, Scale), se_fit=se_fit)
        )
    else:
        raise RlikeError("a glm has no 'interval' here; use se_fit on the scale of the link")
    values = as_vector(result).get("fit") if se_fit else result
    columns = values.array.reshape(values.n_rows, -1).T
    added = dict(zip((".fitted", ".lower", ".upper"), columns, strict=False))
    return added | ({".se.fit": as_vector(result).get("se.fit").data} if se_fit else {})


def _new_residuals(fit: LinearFit, newdata: Data, fitted: Floats) -> dict[str, Floats]:
    terms, table = fit.frame.terms, to_r(newdata)
    if isinstance(fit, GeneralizedFit) or not set(all_vars(terms.variables[0])) <= set(table.names):
        return {}
    response = evaluate(terms.variables[0], data_environment(table, terms.env))
    return {".resid": as_floats(response) - fitted}


def _row_measures(fit: LinearFit, pearson: bool) -> dict[str, Floats]:
    """Each measure has broom's values for a row excluded for NA, and for one of zero weight."""
    rows, weights = Deletions(fit), prior_weights(fit)
    residuals = fit.raw_residuals
    if isinstance(fit, GeneralizedFit):
        residuals = fit.pearson_residuals if pearson else fit.deviance_residuals
    measures = {
        ".hat": (rows.hat, 0.0, 0.0),
        ".sigma": (rows.sigma, rows.overall_sigma, 0.0),
        ".cooksd": (rows.cooks_distances(), NA, 0.0),
        ".std.resid": (rows.standardized(pearson), NA, NA),
    }
    columns = {".resid": to_r(fit.padded(residuals)).data}
    for name, (values, fill, uncounted) in measures.items():
        counted = values if weights is None else np.where(weights > 0, values, uncounted)
        columns[name] = to_r(fit.padded(counted, fill=fill)).data
    return columns


def _as_frame(data: Data) -> Vector:
    return to_r(data_frame(data).reset_index(drop=True) if isinstance(data, Mapping) else data)


def _beside(table: Vector, added: dict[str, Floats]) -> Any:
    count = len(added[".fitted"])
    if not table.is_frame or table.n_rows != count:
        raise RlikeError(
            f"'data' must be a data frame of {count} rows, like the fit; "
            "if rows were dropped for NA, fit with na.action = na.exclude"
        )
    rows = table.row_names
    is_numbered = rows.automatic or (
        rows.are_numbers and np.array_equal(rows.labels, np.arange(1, count + 1))
    )
    columns: Columns = {} if is_numbered else {".rownames": character(rows.data)}
    for name, column in zip(table.attrs["names"].data, table.data, strict=True):
        if column.dim is None:
            columns[name] = column
        else:
            parts = column.array.reshape(count, -1).T
            labels = (column.dimnames or [None])[-1]
            suffixes = range(1, len(parts) + 1) if labels is None else labels
            columns |= {
                f"{name}.{suffix}" if len(parts) > 1 else name: double(part)
                for suffix, part in zip(suffixes, parts, strict=True)
            }
    return tidy_table(columns | {name: double(values) for name, values in added.items()}, rows)
