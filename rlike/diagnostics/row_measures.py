"""Leverage, scaled residuals and the influence of each row on a fit."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np

from rlike.base.matrices.construction import as_matrix
from rlike.base.matrices.qr import qr_q
from rlike.diagnostics.deletions import Deletions, linear, per_observation
from rlike.display import Matrix, NamedVector, render
from rlike.display.results import UnnamedInR
from rlike.errors import RlikeError, warn
from rlike.language import one_of, r_function
from rlike.models.generalized.fit import GeneralizedFit, family
from rlike.models.linear import LinearFit
from rlike.models.multiple import MultipleFit
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.design import Design
from rlike.numerics.least_squares import Triangle
from rlike.values import Data, Record, Vector, as_floats, as_vector, record, to_r

LinearScaling: TypeAlias = Literal["sd.1", "predictive"]
GeneralizedScaling: TypeAlias = Literal["deviance", "pearson"]


@record
class Influence(Record):
    """For each row: its leverage, and the coefficients' change and sigma when it is left out."""

    _deletions: Deletions
    _with_coefficients: bool
    _with_pearson: bool

    r_class: ClassVar[tuple[str, ...]] = ()

    def component_names(self) -> tuple[str, ...]:
        coefficients = ("coefficients",) if self._with_coefficients else ()
        residuals = ("dev.res", "pear.res") if self._with_pearson else ("wt.res",)
        return ("hat", *coefficients, "sigma", *residuals)

    @property
    def hat(self) -> NamedVector:
        return hatvalues(self._deletions.fit, self)

    @property
    def coefficients(self) -> Matrix:
        return dfbeta(self._deletions.fit, self)

    @property
    def sigma(self) -> NamedVector:
        rows = self._deletions
        return per_observation(rows.fit, rows.sigma, fill=rows.overall_sigma)

    @property
    def wt_res(self) -> NamedVector:
        return per_observation(self._deletions.fit, self._deletions.residuals)

    dev_res = wt_res

    @property
    def pear_res(self) -> NamedVector:
        return per_observation(self._deletions.fit, self._deletions.fit.pearson_residuals)

    def __str__(self) -> str:
        return render(as_vector(self))


def deletions_of(model: Data, infl: Influence | None, verb: str) -> Deletions:
    fit = linear(model, verb)
    if infl is not None and infl._deletions.fit is not fit:
        raise RlikeError("'infl' is the influence on another model; leave it out")
    return Deletions(fit) if infl is None else infl._deletions


def _by_row(
    verb: str,
    model: Data,
    infl: Influence | None,
    measure: Callable[[Deletions], Floats],
    fill: float = NA,
) -> Any:
    """One measure of each row. A model of several responses has a column for each."""
    if isinstance(model, MultipleFit) and infl is None:
        columns = np.column_stack([measure(Deletions(fit)) for fit in model.fits])
        return per_observation(model.fits[0], columns, model.responses, fill)
    deletions = deletions_of(model, infl, verb)
    return per_observation(deletions.fit, measure(deletions), fill=fill)


@r_function("lm.influence", package="stats", generic=True)
def lm_influence(model: Data, do_coef: bool = True) -> Influence:
    """The quantities that the deletion diagnostics are made from."""
    return Influence(Deletions(linear(model, "lm.influence")), do_coef, False)


@r_function("influence", package="stats", generic=True)
def influence(model: Data, do_coef: bool = True) -> Influence:
    """As `lm_influence`, but a generalised linear model has Pearson residuals too."""
    is_generalized = isinstance(model, GeneralizedFit)
    return Influence(Deletions(linear(model, "influence")), do_coef, is_generalized)


@r_function("hatvalues", package="stats", generic=True)
def hatvalues(model: Data, infl: Influence | None = None) -> NamedVector:
    """The leverages: the diagonal of the hat matrix. Rows excluded for NA have zero."""
    single = model.fits[0] if isinstance(model, MultipleFit) else model
    values = _by_row("hatvalues", single, infl, lambda rows: rows.hat, fill=0.0)
    return values if single is model else UnnamedInR.from_r(to_r(values))


@r_function("hat", package="stats")
def hat(x: Data, intercept: bool = True) -> Floats:
    """The leverages of the rows of a matrix, or of a QR decomposition."""
    value = to_r(x)
    if not isinstance(value, Vector) or not len(value):
        raise RlikeError("'x' must be a matrix of predictors; for a model, use hatvalues()")
    if "qr" in value.classes:
        rank = int(as_floats(value.get("rank"))[0])
        return np.square(qr_q(value).array[:, :rank]).sum(axis=1)
    matrix = as_floats(as_matrix(value)).reshape((value.n_rows, -1), order="F")
    design = Design.from_matrix(matrix, intercept)
    triangle = Triangle.of(design, np.zeros(len(matrix)))
    if not triangle.is_finite:
        raise RlikeError("'x' has missing or infinite values")
    return triangle.solve().variances(design)


@r_function("rstandard", package="stats", generic=True)
def rstandard(
    model: Data, infl: Influence | None = None, sd: float | None = None, type: str | None = None
) -> NamedVector:
    """The residuals, each over its own standard deviation.

    type: for a linear model "sd.1", or "predictive" for the leave-one-out errors; for a
        generalised one "deviance" or "pearson".
    """
    choices = GeneralizedScaling if isinstance(model, GeneralizedFit) else LinearScaling
    kind = None if type is None else one_of("type", type, choices)
    if kind == "predictive":
        return _by_row("rstandard", model, infl, lambda rows: rows.predictive)
    return _by_row("rstandard", model, infl, lambda rows: rows.standardized(kind == "pearson", sd))


@r_function("rstudent", package="stats", generic=True)
def rstudent(model: Data, infl: Influence | None = None) -> NamedVector:
    """The residuals, each over its standard deviation as estimated from the other rows."""
    return _by_row("rstudent", model, infl, lambda rows: rows.studentized)


@r_function("cooks.distance", package="stats", generic=True)
def cooks_distance(
    model: Data, infl: Influence | None = None, *, sd: float | None = None
) -> NamedVector:
    """Cook's distances: how far all the coefficients move when each row is left out."""
    return _by_row("cooks.distance", model, infl, lambda rows: rows.cooks_distances(sd))


@r_function("dffits", package="stats", generic=True)
def dffits(model: Data, infl: Influence | None = None) -> NamedVector:
    """How many standard errors each fitted value moves when its row is left out."""
    return _by_row("dffits", model, infl, lambda rows: rows.dffits)


@r_function("covratio", package="stats", generic=True)
def covratio(model: Data, infl: Influence | None = None) -> NamedVector:
    """The determinant of the coefficients' covariance without each row, over that with it."""
    return _by_row("covratio", model, infl, lambda rows: rows.covratio)


@r_function("dfbeta", package="stats", generic=True)
def dfbeta(model: Data, infl: Influence | None = None) -> Matrix:
    """The coefficients less those that are fitted without each row."""
    rows = deletions_of(model, infl, "dfbeta")
    return per_observation(rows.fit, rows.dfbeta(), rows.fit.kept_names, fill=0.0)


@r_function("dfbetas", package="stats", generic=True)
def dfbetas(model: Data, infl: Influence | None = None) -> Matrix:
    """`dfbeta` in standard errors."""
    rows = deletions_of(model, infl, "dfbetas")
    return per_observation(rows.fit, rows.dfbeta(scaled=True), rows.fit.kept_names, fill=0.0)


@r_function("stdres", package="MASS")
def stdres(object: Data) -> NamedVector:
    """MASS's standardized residuals. For a generalised linear model they are Pearson's."""
    fit = linear(object, "stdres")
    return per_observation(fit, _standardized_working_residuals(fit))


@r_function("studres", package="MASS")
def studres(object: Data) -> NamedVector:
    """MASS's studentized residuals. Unlike `rstudent`, they count rows of zero weight."""
    fit = linear(object, "studres")
    scaled, df = _standardized_working_residuals(fit), fit.frame.n_rows - fit.solution.rank
    with np.errstate(all="ignore"):
        return per_observation(fit, scaled * np.sqrt((df - 1) / (df - scaled**2)))


def _standardized_working_residuals(fit: LinearFit) -> Floats:
    if ignored := fit.frame.n_rows - fit.n_observations:
        warn(f"{ignored} row{'s' * (ignored > 1)} with zero weights not counted")
    weights = fit.working_weights
    residuals = fit.raw_residuals if weights is None else fit.raw_residuals * np.sqrt(weights)
    with np.errstate(all="ignore"):
        return residuals / np.sqrt(Deletions(fit).room * (residuals @ residuals) / fit.residual_df)


@r_function("PRESS", package="rlike")
def press(model: Data) -> float:
    """The weighted sum of the squared errors of predicting each row from the others."""
    errors = _exact_deletions(model, "PRESS").predictive
    return float(errors @ errors)


@r_function("loo.fitted", package="rlike")
def loo_fitted(model: Data) -> NamedVector:
    """What the model predicts for each row when it is fitted to all the others."""
    rows = _exact_deletions(model, "loo.fitted")
    return rows.fit.padded(rows.fit.response - rows.fit.raw_residuals / rows.room)


def _exact_deletions(model: Data, verb: str) -> Deletions:
    if isinstance(model, GeneralizedFit):
        raise RlikeError(f"'{verb}' is for linear models; cross-validate this one with cv.glm")
    return Deletions(linear(model, verb))


@r_function("glm.diag", package="boot")
def _glm_diagnostics(glmfit: LinearFit) -> dict[str, Any]:
    variances: dict[str, float] = {
        "gaussian": glmfit.residual_deviance / glmfit.residual_df,
        "Gamma": np.square(glmfit.pearson_residuals).sum() / glmfit.residual_df,
    }
    variance = variances.get(family(glmfit).family, 1.0)
    hat_values = glmfit.leverages
    spreads = np.sqrt(variance * (1 - hat_values))
    deviance, pearson = glmfit.deviance_residuals / spreads, glmfit.pearson_residuals / spreads
    jackknife = np.sqrt((1 - hat_values) * deviance**2 + hat_values * pearson**2)
    by_row = {
        "res": np.sign(deviance) * jackknife,
        "rd": deviance,
        "rp": pearson,
        "cook": hat_values * pearson**2 / ((1 - hat_values) * glmfit.solution.rank),
    }
    named = {name: glmfit.per_row(values) for name, values in by_row.items()}
    return named | {"h": hat_values.copy(), "sd": np.sqrt(variance)}
