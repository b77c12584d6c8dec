"""`predict` for generalised linear models."""

from __future__ import annotations

import math
from typing import Any, Literal, TypeAlias

import numpy as np

from rlike.display import NamedVector
from rlike.language import disregards, r_function, r_method
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.prediction import Prediction, predict_lm
from rlike.numerics.arrays import Floats
from rlike.values import Data, Vector, to_r

Kind: TypeAlias = Literal["link", "response", "terms"]


@r_method("predict", on=GeneralizedFit)
@r_function("predict.glm", package="stats")
@disregards("data interval level new.data")
def predict_glm(
    object: GeneralizedFit,
    newdata: Data = None,
    type: Kind = "link",
    se_fit: bool = False,
    dispersion: float | None = None,
    terms: Data = None,
    na_action: Data = "na.pass",
) -> Any:
    """Predictions of the linear predictor ("link"), of the mean ("response"), or of each term's
    share of the linear predictor. With `se_fit`, the result is a `Prediction`."""
    kind, family = type, object.model_family
    scale = math.sqrt(dispersion or object.dispersion) if se_fit else 1.0
    linear: Literal["terms", "response"] = "terms" if kind == "terms" else "response"
    result = predict_lm(
        object, newdata, se_fit, scale, type=linear, terms=terms, na_action=na_action
    )
    values, errors = (result.fit, result.se_fit) if se_fit else (result, None)
    if kind == "response":
        eta = to_r(values).data
        with np.errstate(all="ignore"):
            values = _holding(values, family.linkinv(eta))
            errors = (
                _holding(values, to_r(errors).data * np.abs(family.mu_eta(eta))) if se_fit else None
            )
    return Prediction(values, errors, residual_scale=scale) if se_fit else values


def _holding(result: Any, values: Floats) -> Any:
    """A result like this one, with other values."""
    return NamedVector.from_r(Vector("double", values, to_r(result).attrs))
