"""`rlm`: M- and MM-estimates of a linear model, as in MASS."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias

import numpy as np

from rlike import diagnostics, models
from rlike.base.overview import summary
from rlike.display import UnnamedInR, call_text, render
from rlike.errors import RlikeError, UnsupportedError, warn
from rlike.formulas.design import build_design
from rlike.language import (
    Dots,
    Formula,
    Promise,
    call_function,
    matched_call,
    one_of,
    r_function,
    r_method,
)
from rlike.language.evaluator import Function
from rlike.language.forms import registered
from rlike.models.accessors import coef, part_of
from rlike.models.calls import specify
from rlike.models.fit import Components
from rlike.models.linear import check_weights, in_order, left_out
from rlike.models.summary_text import rounded_text
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.least_squares import Solution
from rlike.numerics.robust.m_estimation import Iteration, MEstimate, Problem, m_estimate
from rlike.numerics.robust.resistant_starts import S_TUNING, least_trimmed_squares, s_estimate
from rlike.robust.arguments import as_r_function, require_positive, require_range
from rlike.robust.fits import LineFit, matrix_model, single_response
from rlike.robust.psi import psi_huber
from rlike.values import Data, Vector, as_floats, double, logical, record, to_r
from rlike.values.builders import Texts

Method: TypeAlias = Literal["M", "MM"]
ScaleRule: TypeAlias = Literal["MAD", "Huber", "proposal 2"]
WeightMethod: TypeAlias = Literal["inv.var", "case"]
Watched: TypeAlias = Literal["resid", "coef", "w"]

_NOT_CONVERGED = "Ran {} iterations without convergence"
_THROUGH_DOTS = ("init", "psi", "scale_est", "k2", "maxit", "acc", "test_vec", *"kabc")


class Psi(NamedTuple):
    """A psi function with its tuning constants."""

    function: Function
    tuning: dict[str, float]

    def weights(self, u: Floats) -> Floats:
        return self._applied(u)

    def slopes(self, u: Floats) -> Floats:
        return self._applied(u, deriv=1.0)

    def _applied(self, u: Floats, **more: float) -> Floats:
        values = as_floats(self.function(double(u), **self.tuning, **more))
        if len(values) != len(u):
            raise RlikeError("'psi' must return one number for each residual")
        return values


@record
class RobustFit(LineFit):
    """An M-estimate. `s` is the robust scale, and `w` the weight that each row ended with."""

    problem: Problem
    least_squares: Solution
    result: MEstimate
    psi: Psi
    k2: float

    r_class: ClassVar[tuple[str, ...]] = ("rlm", "lm")
    components: ClassVar[Components] = in_order(
        "coefficients residuals wresid rank fitted.values assign df.residual w s psi k2 weights "
        "conv converged x call terms contrasts xlevels na.action model y offset",
        {
            **LineFit.components,
            "wresid": lambda fit: fit.per_row(fit.result.residuals.copy()),
            "rank": lambda fit: len(fit.estimates),
            "df.residual": lambda fit: logical(NA),
            "w": lambda fit: fit.w,
            "s": lambda fit: fit.s,
            "psi": lambda fit: fit.psi.function,
            "k2": lambda fit: float(fit.k2),
            "weights": lambda fit: fit.prior_weights,
            "conv": lambda fit: fit.result.changes,
            "converged": lambda fit: fit.converged,
            "y": lambda fit: fit.per_row(fit.frame.numeric_response().copy()),
        },
    )

    summary = summary
    vcov = models.vcov
    confint = models.confint
    weights = models.weights
    deviance = models.deviance
    sigma = models.sigma
    log_lik = models.log_lik
    aic = models.aic
    bic = models.bic
    hatvalues = diagnostics.hatvalues

    def absent_components(self) -> set[str]:
        return super().absent_components() - {"weights"}

    @property
    def s(self) -> float:
        return float(self.result.scale)

    @property
    def w(self) -> UnnamedInR:
        counts = 1.0 if self.problem.counts is None else self.problem.counts
        return UnnamedInR.of(self.result.weights * counts, self.frame.row_names)

    @property
    def converged(self) -> bool:
        return self.result.converged

    @property
    def prior_weights(self) -> Floats:
        weights = self.frame.weights
        return np.ones(self.frame.n_rows) if weights is None else weights.copy()

    @property
    def leverages(self) -> Floats:
        """The hat values of the last weighted fit."""
        return (
            self.result.solution.variances(self.design) * self.result.weights * self.prior_weights
        )

    def printed(self, digits: int | None = None) -> str:
        steps, n = len(self.result.changes), self.frame.n_rows
        outcome = "Converged in {} iterations" if self.converged else _NOT_CONVERGED
        style = {} if digits is None else {"digits": digits}
        return (
            f"Call:\n{call_text(self.call)}\n{outcome.format(steps)}\n\n"
            f"Coefficients:\n{render(coef(self), **style)}\n"
            f"Degrees of freedom: {n} total; {n - len(self.estimates)} residual\n"
            f"{self.omission_note}Scale estimate: {rounded_text(self.s, 3)} \n"
        )


@r_function("rlm", package="MASS")
def rlm(
    formula: Formula | str,
    data: Data = None,
    weights: Promise | Data = None,
    *,
    init: Data = "ls",
    psi: Callable[..., Any] | str = psi_huber,
    scale_est: ScaleRule = "MAD",
    k2: float = 1.345,
    maxit: int = 20,
    acc: float = 1e-4,
    test_vec: Watched = "resid",
    k: float | None = None,
    a: float | None = None,
    b: float | None = None,
    c: float | None = None,
    subset: Promise | Data = None,
    na_action: Data = None,
    method: Method = "M",
    wt_method: WeightMethod = "inv.var",
    model: bool = True,
    x_ret: bool = True,
    y_ret: bool = False,
    contrasts: Data = None,
) -> RobustFit:
    """Fit a linear model by reweighting, so that large residuals have a bounded influence.

    `psi` is `psi_huber`, `psi_hampel`, `psi_bisquare` or one like them; `k`, `a`, `b` and `c` tune
    it. `init` is "ls", "lts", coefficients or a fit. `method="MM"` resists outlying predictors too.
    """
    origin, frame = specify(rlm, locals())
    design, recipe = build_design(frame, contrasts)
    check_weights(frame)
    kind = "counts" if wt_method == "case" else "precisions"
    problem = Problem(design, single_response("rlm", frame), **{kind: frame.weights})
    first = _least_squares(problem, recipe.names)
    tuning = {
        name: value for name, value in zip("kabc", (k, a, b, c), strict=True) if value is not None
    }
    scale: Literal["MAD", "Huber"] | float
    if method == "MM":
        weigher, (start, scale) = _mm_psi(problem, tuning), s_estimate(problem)
    else:
        weigher, start = Psi(as_r_function(psi), tuning), _start(problem, first, init)
        scale = "MAD" if scale_est == "MAD" else "Huber"
    for name, value in {"k2": k2, "maxit": maxit, **tuning}.items():
        require_positive(name, value)
    require_range("acc", acc, 0)
    plan = Iteration(weigher.weights, scale, k2, maxit, acc, test_vec)
    result = m_estimate(problem, first, start, plan)
    if not result.converged:
        warn(f"'rlm' failed to converge in {maxit} steps")
    origin, unkept = (
        origin.named("rlm").in_written_order(_THROUGH_DOTS),
        left_out(model=model, x=x_ret, y=y_ret),
    )
    return RobustFit(
        origin,
        frame,
        design,
        recipe,
        unkept,
        result.coefficients,
        problem,
        first,
        result,
        weigher,
        k2,
    )


def _least_squares(problem: Problem, names: tuple[str, ...]) -> Solution:
    if not names:
        raise RlikeError("rlm needs a model with at least one coefficient")
    if problem.n <= len(names):
        raise RlikeError(
            f"rlm needs more rows than its {len(names)} coefficients, not {problem.n:g}"
        )
    solution = problem.solve(None)
    for j in np.flatnonzero(solution.aliased):
        raise RlikeError(
            f"'x' is singular: singular fits are not implemented in 'rlm'; '{names[j]}' is "
            "constant or a combination of the columns before it"
        )
    return solution


def _mm_psi(problem: Problem, tuning: dict[str, float]) -> Psi:
    if problem.counts is not None:
        raise UnsupportedError('case weights are not supported for method = "MM"')
    if tuning.get("c", np.inf) <= S_TUNING:
        warn(f"'c' must be at least {S_TUNING} and has been ignored")
        tuning = {}
    return Psi(as_r_function("psi.bisquare"), tuning)


def _start(problem: Problem, first: Solution, init: Data) -> Floats:
    value = to_r(init)
    if isinstance(value, Vector) and value.kind == "character":
        is_trimmed = one_of("init", value.data[0], Literal["ls", "lts"]) == "lts"
        return least_trimmed_squares(problem) if is_trimmed else first.coefficients
    if not (isinstance(value, Vector) and value.is_numeric):
        value = part_of(value, "coef", "coef")
    start = as_floats(value)
    if len(start) != problem.design.n_columns or not np.isfinite(start).all():
        raise RlikeError(f"'init' must give {problem.design.n_columns} finite coefficients")
    return start


class _MatrixFit(RobustFit):
    """A fit to a matrix. Its rows have names only if the matrix or the response had."""

    def per_row(self, values: Floats, column_names: Texts | None = None) -> Any:
        is_named = not isinstance(self.frame.row_names.labels, range)
        return super().per_row(values, column_names) if is_named else values


@r_method("rlm", on=("matrix", "data.frame", "numeric"))
def _rlm_of_matrix(x: Vector, y: Vector, dots: Dots) -> RobustFit:
    formula, data, names = matrix_model(x, y, intercept=False)
    fit = call_function(registered("MASS", "rlm"), formula, data, dots)
    code = matched_call(_rlm_of_matrix)
    assert code is not None
    changes = {
        "origin": replace(fit.origin, node=code).named("rlm"),
        "recipe": replace(fit.recipe, names=names),
    }
    return _MatrixFit(**{each.name: getattr(fit, each.name) for each in fields(fit)} | changes)


@r_method("residuals", on=_MatrixFit)
def _residuals(object: _MatrixFit) -> Any:
    return object.component("residuals")


@r_method("fitted", on=_MatrixFit)
def _fitted(object: _MatrixFit) -> Any:
    return object.component("fitted.values")
