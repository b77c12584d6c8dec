"""`predict` for linear models."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from rlike.display import NamedVector, UnnamedInR, per_row, render
from rlike.errors import RlikeError, UnsupportedError, warn
from rlike.formulas.design import recode
from rlike.formulas.variables import evaluate_in
from rlike.language import Formula, disregards, one_of, r_function, r_method
from rlike.models.distributions import half_width
from rlike.models.fit import refuse_object
from rlike.models.linear import DesignedFit, LinearFit
from rlike.models.term_effects import term_effects
from rlike.numerics.arrays import NA, Bools, Floats
from rlike.numerics.design import Design
from rlike.numerics.least_squares import Solution, squared_lengths
from rlike.values import Data, RowNames, Vector, as_floats, integer, named_list, r_name, to_r
from rlike.values.builders import Texts

Interval: TypeAlias = Literal["none", "confidence", "prediction"]
Kind: TypeAlias = Literal["response", "terms"]
RankDeficient: TypeAlias = Literal["warnif", "simple", "non-estim", "NA", "NAwarn"]


@dataclass(frozen=True, eq=False, repr=False)
class Prediction:
    """Predictions with their standard errors. A script sees a list of the fields that are set."""

    fit: Any
    se_fit: Any
    lwr: Any = None
    upr: Any = None
    df: float | None = None
    residual_scale: float | None = None

    def __r_value__(self) -> Vector:
        parts = {r_name(field.name): getattr(self, field.name) for field in fields(self)}
        return named_list({name: to_r(part) for name, part in parts.items() if part is not None})

    def __repr__(self) -> str:
        return render(self).rstrip("\n")


class Cases(NamedTuple):
    """The rows to predict for. `names` is None when they are the fitted rows themselves."""

    fit: DesignedFit
    design: Design
    offset: Floats | None
    names: RowNames | None

    @classmethod
    def of(cls, fit: DesignedFit, newdata: Data, na_action: Data = "na.pass") -> Cases:
        if newdata is None:
            return cls(fit, fit.design, fit.frame.offset, None)
        offset = next((code for name, code in fit.call.args if name == "offset"), None)
        frame, design = recode(fit.frame, fit.recipe, newdata, na_action, offset)
        return cls(fit, design, frame.offset, frame.row_names)

    def labelled(self, values: Floats, columns: Texts | None = None) -> Any:
        if self.names is None:
            return self.fit.padded(values, columns)
        return per_row(values, self.names, columns)

    def linear_predictors(self, fit: LinearFit) -> Floats:
        # R's `predict.lm` uses coefficients that a script has replaced; `predict.glm` does not.
        if self.names is None and ("coefficients" not in fit.added or "glm" in fit.r_class):
            return fit.raw_predictors
        kept = fit.solution.kept
        design = self.design.select(kept) if len(kept) < self.design.n_columns else self.design
        values = design.times(fit.estimates[kept])
        return values if self.offset is None else values + self.offset


@r_function("predict", package="stats", generic=True)
def predict(object: Data, *arguments: Any, **options: Any) -> Any:
    """A model's predictions. The arguments are those of its method, such as `predict_lm`."""
    refuse_object("predict", object)


@r_method("predict", on=LinearFit)
@r_function("predict.lm", package="stats")
@disregards("data conf.level alpha new.data")
def predict_lm(
    object: LinearFit,
    newdata: Data = None,
    se_fit: bool = False,
    scale: float | None = None,
    df: float = math.inf,
    interval: Interval = "none",
    level: float = 0.95,
    type: Kind = "response",
    terms: Data = None,
    na_action: Data = "na.pass",
    pred_var: Data = None,
    weights: Data = None,
    rankdeficient: RankDeficient = "warnif",
    tol: float = 1e-6,
) -> Any:
    """Predictions for `newdata`, or for the fitted rows.

    An `interval` adds the columns lwr and upr. `type="terms"` gives each term's share. With
    `se_fit`, the result is a `Prediction`. `weights` or `pred_var` give the variance of a future
    response, and `scale` and `df` replace the fit's own residual standard deviation.
    """
    cases, interval = Cases.of(object, newdata, na_action), one_of("interval", interval, Interval)
    if "glm" in object.r_class and scale is None and (se_fit or interval != "none"):
        raise UnsupportedError("predict.lm() gives no errors for a glm; use predict()")
    variance, df = (object.dispersion, object.residual_df) if scale is None else (scale**2, df)
    noise: Floats | float = 0.0
    if interval == "prediction":
        noise = _future_variance(cases, newdata, variance, pred_var, weights)
    limits = None if interval == "none" else _Limits(half_width(level, df), noise)
    if type == "terms":
        parts = _by_term(object, cases, terms, variance, limits, se_fit)
    else:
        doubt = _Doubt(rankdeficient, tol)
        parts = _in_total(object, cases, doubt, variance, limits, se_fit)
    return parts[0] if len(parts) == 1 else Prediction(*parts, df=df, residual_scale=variance**0.5)  # type: ignore[misc]


class _Limits(NamedTuple):
    """The standard errors that an interval reaches, and the variance of a future response."""

    reach: float
    noise: Floats | float

    def around(self, values: Floats, variances: Floats) -> tuple[Floats, Floats]:
        margins = self.reach * np.sqrt(variances.T + self.noise).T
        return values - margins, values + margins


class _Doubt(NamedTuple):
    """What to do about predictions that depend on which columns were chosen as aliased."""

    action: RankDeficient
    tol: float


@np.errstate(invalid="ignore")
def _in_total(
    fit: LinearFit, cases: Cases, doubt: _Doubt, variance: float, limits: _Limits | None, se: bool
) -> list[Any]:
    values, doubtful = _judged(fit, cases, doubt)
    result = cases.labelled(values)
    if doubtful is not None:
        result = NamedVector.from_r(to_r(result).with_attrs({"non-estim": doubtful}))
    if not (se or limits):
        return [result]
    variances = fit.solution.variances(cases.design) * variance
    if limits:
        table = np.array([values, *limits.around(values, variances)]).T
        result = cases.labelled(table, ["fit", "lwr", "upr"])
    if not se:
        return [result]
    errors = to_r(cases.labelled(np.sqrt(variances)))
    # R loses the names wherever it drops a matrix of one row or one column to a vector.
    is_dropped = len(errors) == 1 or fit.solution.rank == 1
    is_unnamed = is_dropped or (cases.names is None and fit.working_weights is None)
    return [result, UnnamedInR.from_r(errors) if is_unnamed else NamedVector.from_r(errors)]


@np.errstate(invalid="ignore")
def _by_term(
    fit: LinearFit, cases: Cases, terms: Data, variance: float, limits: _Limits | None, se: bool
) -> list[Any]:
    effects = term_effects(fit, cases.design, terms, with_variances=se or limits is not None)

    def table(values: Floats) -> Any:
        return effects.with_constant(cases.labelled(values, effects.labels))

    if effects.unscaled_variances is None:
        return [table(effects.values)]
    variances = effects.unscaled_variances * variance
    bounds = limits.around(effects.values, variances) if limits else ()
    errors = cases.labelled(np.sqrt(variances), effects.labels)
    return [table(effects.values), errors, *map(table, bounds)]


def _judged(fit: LinearFit, cases: Cases, doubt: _Doubt) -> tuple[Floats, Vector | None]:
    """The predictions, and the numbers of the rows to mark as not estimable."""
    values = cases.linear_predictors(fit)
    if cases.names is None or fit.solution.rank == len(fit.estimates):
        return values, None
    if doubt.action == "simple":
        warn('prediction from rank-deficient fit; consider predict(., rankdeficient="NA")')
        return values, None
    rows = np.flatnonzero(_breaks_dependencies(fit.solution, cases.design, doubt.tol))
    if not len(rows):
        return values, None
    if doubt.action == "warnif":
        warn('prediction from rank-deficient fit; attr(*, "non-estim") has doubtful cases')
    if doubt.action == "NAwarn":
        warn("prediction from rank-deficient fit: NAs produced for non-estimable cases")
    if doubt.action.startswith("NA"):
        values[rows] = NA
        return values, None
    return values, integer(rows + 1, cases.names.pick(rows, {}))


def _breaks_dependencies(solution: Solution, design: Design, tol: float) -> Bools:
    """Which rows reach out of the space of the fitted rows, by more than `tol` of their length."""
    null_space = -np.eye(design.n_columns)[:, solution.aliased]
    null_space[solution.kept] = solution.dependencies
    outside = squared_lengths(design, np.linalg.qr(null_space)[0])
    return outside > tol**2 * design.map_rows(lambda block: np.square(block).sum(axis=1))


def _future_variance(
    cases: Cases, newdata: Data, variance: float, pred_var: Data, weights: Data
) -> Floats | float:
    frame = cases.fit.frame
    if newdata is None:
        warn("predictions on current data refer to _future_ responses")
    if pred_var is not None:
        return _for_each_case("pred.var", to_r(pred_var), cases)
    if isinstance(weights, Formula | str):
        code = weights.right if isinstance(weights, Formula) else weights.lstrip("~ ")
        weights = evaluate_in(
            code, to_r(frame if newdata is None else newdata), frame.terms.formula.env
        )
    if weights is not None:
        with np.errstate(divide="ignore"):
            return variance / _for_each_case("weights", to_r(weights), cases)
    if frame.weights is None:
        return variance
    if newdata is not None:
        warn("Assuming constant prediction variance even though model fit is weighted")
        return variance
    warn("assuming prediction variance inversely proportional to weights used for fitting")
    with np.errstate(divide="ignore"):
        return variance / frame.weights


def _for_each_case(name: str, given: Vector, cases: Cases) -> Floats:
    if len(given) not in (1, cases.design.n_rows):
        raise RlikeError(
            f"'{name}' has {len(given)} values, but there are {cases.design.n_rows} rows to predict"
        )
    return as_floats(given)
