"""The verbs that read one thing from a fit. As in R, they work on any list with the components."""

from __future__ import annotations

from typing import Any, Literal, TypeAlias

import numpy as np

from rlike.display import Matrix, NamedVector, UnnamedInR, as_result
from rlike.errors import RlikeError, UnsupportedError
from rlike.formulas.design import design_matrix, recode
from rlike.formulas.frame import build_frame
from rlike.formulas.frame_functions import with_xlev
from rlike.formulas.terms import Terms
from rlike.language import Formula, Promise, disregards, r_function, r_method
from rlike.models.fit import Fit, refuse_object
from rlike.models.linear import DesignedFit, LinearFit
from rlike.models.term_effects import term_effects
from rlike.syntax import Node
from rlike.values import Data, Opaque, Value, Vector, character, integer, to_r

ResidualType: TypeAlias = Literal["working", "response", "deviance", "pearson", "partial"]


def part_of(model: Data, name: str, verb: str) -> Any:
    """`model$name` as an R value: the component of that name, or the only one that starts so."""
    value = to_r(model)
    if isinstance(value, Opaque):
        names, get = value.component_names(), value.component
    elif isinstance(value, Vector) and value.kind == "list":
        names, get = () if value.names is None else tuple(value.names), value.get
    else:
        refuse_object(verb, model)
    matches = [name] if name in names else [each for each in names if each.startswith(name)]
    return to_r(get(matches[0])) if len(matches) == 1 else None


def _with_excluded_rows(model: Data, values: Vector | None) -> Any:
    omitted = model.frame.omitted if isinstance(model, Fit) else None
    if values is None or omitted is None or not omitted.exclude:
        return as_result(values)
    return model.padded(values.array, values.dimnames[1] if values.dimnames else None)


@r_function("coef", "coefficients", package="stats", generic=True)
@disregards("digits")
def coef(object: Data, complete: bool = True) -> NamedVector:
    """The coefficients of a model. Aliased ones are NA, or are left out unless `complete`."""
    return stored_coefficients(object, complete)


def stored_coefficients(model: Data, complete: bool) -> NamedVector:
    """The default of `coef`, for the methods that only change an argument."""
    values = part_of(model, "coefficients", "coef")
    if not complete and values is not None and values.dim is None:
        values = values.take(np.flatnonzero(~values.is_na()))
    return as_result(values)


@r_function("fitted", "fitted.values", package="stats", generic=True)
def fitted(object: Data) -> NamedVector:
    """The fitted values of a model, including any offset."""
    values = part_of(object, "fitted.values", "fitted") or part_of(object, "fitted", "fitted")
    return _with_excluded_rows(object, values)


@r_function("residuals", "resid", package="stats", generic=True)
def residuals(object: Data, type: str | None = None) -> NamedVector:
    """The residuals of a model. Linear and generalised linear models have several types."""
    if type is not None:
        raise RlikeError("this kind of model has only one type of residual; leave 'type' out")
    return _with_excluded_rows(object, part_of(object, "residuals", "residuals"))


@r_method("residuals", on=LinearFit)
@r_function("residuals.lm", package="stats")
def residuals_lm(object: LinearFit, type: ResidualType = "working") -> NamedVector:
    """The residuals: plain, times the roots of the weights ("deviance" and "pearson"), or with
    each term's effect added in a column of its own ("partial")."""
    kind = type
    if kind == "partial":
        effects = term_effects(object, object.design)
        table = object.padded(effects.values + object.raw_residuals[:, None], effects.labels)
        return effects.with_constant(table)
    if kind == "response" and "glm" in object.r_class:
        return object.padded(object.response - object.raw_fitted)
    if kind == "deviance":
        return object.padded(object.deviance_residuals)
    return object.padded(object.pearson_residuals if kind == "pearson" else object.raw_residuals)


@r_function("weighted.residuals", package="stats")
def weighted_residuals(obj: LinearFit, drop0: bool = True) -> NamedVector:
    """The deviance residuals, without the rows of zero weight if `drop0`."""
    values, prior = residuals_lm(obj, "deviance"), to_r(weights(obj))
    if prior is None or not drop0:
        return values
    return NamedVector.from_r(to_r(values).take(np.flatnonzero(prior.data != 0)))


@r_function("weights", package="stats", generic=True)
def weights(object: Data) -> Any:
    """The weights of a model, or None."""
    values = part_of(object, "weights", "weights")
    if values is None or values.names is not None or not isinstance(object, Fit):
        return _with_excluded_rows(object, values)
    return UnnamedInR.from_r(to_r(object.padded(values.data)))


@r_function("deviance", package="stats", generic=True)
def deviance(object: Data) -> float:
    """The deviance; for a linear model, the weighted sum of the squared residuals."""
    if isinstance(object, LinearFit):
        return object.residual_deviance
    return as_result(part_of(object, "deviance", "deviance"))


@r_function("df.residual", package="stats", generic=True)
def df_residual(object: Data) -> int:
    """The residual degrees of freedom."""
    return as_result(part_of(object, "df.residual", "df.residual"))


@r_function("nobs", package="stats", generic=True)
def nobs(object: Data) -> int:
    """The number of observations that were fitted. Rows of zero weight do not count."""
    if isinstance(object, Fit):
        return object.n_observations
    value = to_r(object)
    if isinstance(value, Vector) and "nobs" in value.attrs:
        return as_result(value.attrs["nobs"])
    return as_result(part_of(object, "nobs", "nobs") or refuse_object("nobs", object))


@r_function("getCall", package="stats", generic=True)
def get_call(x: Data) -> Node:
    """The call that made a model."""
    return part_of(x, "call", "getCall")


@r_function("na.action", package="stats", generic=True)
def _na_action(object: Data) -> Value:
    value = to_r(object)
    if isinstance(value, Vector) and (value.kind != "list" or "na.action" in value.attrs):
        return value.attrs.get("na.action")
    return part_of(value, "na.action", "na.action")


@r_function("case.names", package="stats")
def case_names(object: Fit, full: bool = False) -> list[str]:
    """The names of the fitted rows; of those with zero weight too if `full`."""
    names, prior = object.frame.row_names.data, object.frame.weights
    return (names if full or prior is None else names[prior != 0]).tolist()


@r_function("variable.names", package="stats")
def variable_names(object: LinearFit, full: bool = False) -> list[str]:
    """The names of the coefficients; the aliased ones follow if `full`."""
    aliased = [object.recipe.names[j] for j in np.flatnonzero(object.solution.aliased)]
    return object.kept_names + aliased if full else object.kept_names


@r_method("labels", on=LinearFit)
def _labels(object: LinearFit) -> Vector:
    used = np.unique(object.recipe.assign[object.solution.kept])
    return character(object.frame.terms.labels[term - 1] for term in used if term)


@r_function("effects", package="stats", generic=True)
def effects(object: LinearFit, set_sign: bool = False) -> NamedVector:
    """The response in the orthogonal basis that the columns of the design give, in turn."""
    values = object.decomposition.effects(object.working_response, object.kept_names)
    if set_sign:
        signed, rank = values.data.copy(), object.solution.rank
        signed[:rank] = np.copysign(signed[:rank], object.estimates[object.solution.kept])
        values = Vector("double", signed, values.attrs)
    attrs = {"assign": integer(object.recipe.assign), "class": character("coef")}
    return NamedVector.from_r(values.with_attrs(attrs))


@r_method("formula", on=Fit)
def _formula(x: Fit) -> Formula:
    return x.frame.terms.formula


@r_method("terms", on=Fit)
def _terms(x: Fit) -> Terms:
    return x.frame.terms


@r_method("model.frame", on=Fit)
def _model_frame(
    formula: Fit, data: Data = None, na_action: Data = None, subset: Promise | Data = None
) -> Any:
    """The fit's own frame, or the same variables of other data or rows."""
    given = {"data": data, "na_action": na_action, "subset": subset}
    changes = {name: value for name, value in given.items() if value is not None}
    terms = formula.frame.terms
    if not changes:
        return as_result(to_r(formula.frame))
    arguments = formula.origin.frame_arguments(terms.env, leaving=changes) | changes
    frame = build_frame(terms, **arguments, drop_unused_levels=False)
    return as_result(to_r(with_xlev(frame, part_of(formula, "xlevels", "model.frame"))))


@r_method("model.matrix", on=DesignedFit)
def _model_matrix(object: DesignedFit, data: Data = None) -> Matrix:
    frame, design = object.frame, object.design
    if data is not None:
        if any(name == "subset" for name, _ in object.call.args):
            raise UnsupportedError("'data' is not supported for a model that has a 'subset'")
        frame, design = recode(frame, object.recipe, data, na_action=None)
    return Matrix.from_r(design_matrix(frame, design, object.recipe))
