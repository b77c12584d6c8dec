"""The record of a least-squares fit."""

from __future__ import annotations

import math
from dataclasses import fields, replace
from functools import cached_property
from typing import Any, ClassVar, NoReturn, Self

import numpy as np

from rlike.display import call_text, render_named
from rlike.display.coefficients import summary_digits
from rlike.errors import RlikeError
from rlike.formulas.design import design_matrix
from rlike.formulas.frame import ModelFrame
from rlike.formulas.recipe import Recipe
from rlike.models.decomposition import Decomposition
from rlike.models.fit import Components, Fit
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import format_numbers
from rlike.numerics.design import Design
from rlike.numerics.least_squares import Solution, Triangle
from rlike.numerics.reflections import ReflectedSolution
from rlike.values import Value, Vector, character, double, named_list, record


@record
class DesignedFit(Fit):
    """A fit whose terms were coded as the columns of a design matrix.

    `left_out` are the components that the call asked not to keep, such as `x` and `y`.
    """

    design: Design
    recipe: Recipe
    left_out: frozenset[str]

    components: ClassVar[Components] = {
        **Fit.components,
        "assign": lambda fit: fit.recipe.assign,
        "offset": lambda fit: fit.frame.offset,
        "contrasts": lambda fit: named_list(fit.recipe.contrasts) if fit.recipe.contrasts else None,
        "xlevels": lambda fit: named_list(
            {name: character(levels) for name, levels in fit.recipe.xlevels.items()}
        ),
        "x": lambda fit: design_matrix(fit.frame, fit.design, fit.recipe),
    }

    def absent_components(self) -> set[str]:
        is_absent = {
            "weights": self.frame.weights is None,
            "offset": self.frame.offset is None,
            "contrasts": not self.recipe.contrasts,
            "xlevels": not self.frame.terms.labels,
        }
        absent = {name for name, flag in is_absent.items() if flag}
        return super().absent_components() | self.left_out | absent


def in_order(names: str, components: Components) -> Components:
    """The components that are named, in that order."""
    return {name: components[name] for name in names.split()}


LM_COMPONENTS = (
    "coefficients residuals effects rank fitted.values assign qr df.residual weights na.action "
    "offset contrasts xlevels call terms model x y"
)
WEIGHTED_ORDER = ("coefficients", "residuals", "fitted.values", "effects", "weights", "rank")
_EMPTY_ORDER = ("coefficients", "residuals", "fitted.values", "weights", "rank")
_UNMADE = ("effects", "assign", "qr")


@record
class LinearFit(DesignedFit):
    """A linear model: the `triangle` of its weighted [X y], and the `solution` found from that.

    Whatever needs another pass over the data is computed when it is first asked for. Per-row
    arrays have an entry for every row of the frame, including those of zero weight.
    """

    triangle: Triangle
    solution: Solution
    tol: float

    r_class: ClassVar[tuple[str, ...]] = ("lm",)
    components: ClassVar[Components] = in_order(
        LM_COMPONENTS,
        {
            **DesignedFit.components,
            "coefficients": lambda fit: double(fit.estimates.copy(), fit.recipe.names or None),
            "residuals": lambda fit: fit.per_row(fit.raw_residuals),
            "effects": lambda fit: fit.decomposition.effects(fit.working_response, fit.kept_names),
            "rank": lambda fit: fit.solution.rank,
            "fitted.values": lambda fit: fit.per_row(fit.raw_fitted),
            "qr": lambda fit: fit.decomposition.qr,
            "df.residual": lambda fit: fit.residual_df,
            "weights": lambda fit: fit.working_weights,
            "y": lambda fit: fit.per_row(fit.response),
        },
    )

    def component_names(self) -> tuple[str, ...]:
        names = super().component_names()
        if "glm" in self.r_class:
            return names
        if not self.recipe.names:
            return (*_EMPTY_ORDER, *(name for name in names if name not in _EMPTY_ORDER + _UNMADE))
        if self.frame.weights is None:
            return names
        return tuple(dict.fromkeys((*WEIGHTED_ORDER, *names)))

    def with_component(self, name: str, value: Value) -> Self:
        """The coefficients may be renamed or replaced. As in R, the residuals stay as they were."""
        if name == "coefficients" and isinstance(value, Vector) and value.is_numeric:
            if not np.array_equal(value.is_na(), self.solution.aliased):
                count = len(self.estimates)
                raise RlikeError(f"this fit needs {count} coefficients, NA only where aliased")
            names = self.recipe.names if value.names is None else tuple(value.names)
            changed = {**self.added, name: value}
            return replace(self, recipe=replace(self.recipe, names=names), added=changed)
        return super().with_component(name, value)

    def refit(self, frame: ModelFrame, design: Design, recipe: Recipe) -> Self:
        """The same kind of fit to another design. It keeps this one's call."""
        triangle = reduce_frame(frame, design, frame.numeric_response())
        solution = triangle.solve(self.tol)
        return replace(
            self,
            frame=frame,
            design=design,
            recipe=recipe,
            triangle=triangle,
            solution=solution,
            added={},
        )

    @property
    def estimates(self) -> Floats:
        """The coefficients, with NA for those that are aliased."""
        given = self.added.get("coefficients")
        return given.data if isinstance(given, Vector) else self.own_estimates

    @property
    def own_estimates(self) -> Floats:
        """The coefficients that the fit found, whatever a script has put in their place."""
        return self.solution.coefficients

    @property
    def kept_names(self) -> list[str]:
        """The names of the coefficients that are not aliased."""
        names = self.recipe.names
        return [names[j] for j in self.solution.kept.tolist()]

    @property
    def response(self) -> Floats:
        return self.frame.numeric_response()

    @property
    def working_response(self) -> Floats:
        """The y of the triangle: the response less the offset."""
        return self.response if self.frame.offset is None else self.response - self.frame.offset

    @property
    def working_weights(self) -> Floats | None:
        """The weights of the triangle."""
        return self.frame.weights

    @property
    def log_weights(self) -> float:
        """The sum of the logs of the weights that are not zero."""
        weights = self.frame.weights
        return 0.0 if weights is None else np.log(weights[weights > 0]).sum()

    @property
    def residual_df(self) -> int:
        return self.n_observations - self.solution.rank

    @property
    def residual_deviance(self) -> float:
        """The weighted sum of the squared residuals."""
        return self.solution.rss if self.residual_df else 0.0

    @property
    def dispersion(self) -> float:
        """The variance of a residual of weight one."""
        return self.solution.rss / self.residual_df if self.residual_df else math.nan

    @property
    def test_df(self) -> float:
        """The degrees of freedom of `dispersion`; infinite when it is known."""
        return self.residual_df

    @cached_property
    def raw_residuals(self) -> Floats:
        if isinstance(self.solution, ReflectedSolution):
            return self.solution.residuals
        residuals = self.solution.predict(self.design)
        np.subtract(self.working_response, residuals, out=residuals)
        if not self.residual_df:
            residuals[slice(None) if self.frame.weights is None else self.frame.weights > 0] = 0
        return residuals

    @property
    def pearson_residuals(self) -> Floats:
        """The residuals times the roots of their weights."""
        weights = self.frame.weights
        return self.raw_residuals if weights is None else self.raw_residuals * np.sqrt(weights)

    @property
    def deviance_residuals(self) -> Floats:
        return self.pearson_residuals

    @cached_property
    def raw_fitted(self) -> Floats:
        return self.response - self.raw_residuals

    @property
    def raw_predictors(self) -> Floats:
        return self.raw_fitted

    @cached_property
    def leverages(self) -> Floats:
        """The diagonal of the hat matrix."""
        variances, weights = self.solution.variances(self.design), self.working_weights
        return variances if weights is None else np.multiply(variances, weights, out=variances)

    @property
    def decomposition(self) -> Decomposition:
        matrix = design_matrix(self.frame, self.design, self.recipe)
        return Decomposition(matrix, self.working_weights, self.tol)

    def printed(self, digits: int | None = None) -> str:
        body = (
            self._coefficients_text(digits) + "\n" if self.recipe.names else "No coefficients\n\n"
        )
        return f"\nCall:\n{call_text(self.call)}\n\n{body}"

    def _coefficients_text(self, digits: int | None) -> str:
        texts = format_numbers(self.estimates, summary_digits(digits))
        return "Coefficients:\n" + render_named(texts, self.recipe.names, gap=2)

    def __str__(self) -> str:
        return self.printed()

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the per-row results that were cached."""
        return {field.name: getattr(self, field.name) for field in fields(self)}


def reduce_frame(frame: ModelFrame, design: Design, response: Floats) -> Triangle:
    """The triangle of a design and a response, with the frame's weights and offset."""
    check_weights(frame)
    if frame.offset is not None:
        response = (response.T - frame.offset).T
    triangle = Triangle.of(design, response, frame.weights)
    if not triangle.is_finite:
        refuse_non_finite(frame)
    return triangle


def left_out(**is_kept: bool) -> frozenset[str]:
    return frozenset(name for name, flag in is_kept.items() if not flag)


def refuse_aliased(solution: Solution, recipe: Recipe) -> None:
    for position in np.flatnonzero(solution.aliased):
        name = recipe.names[position]
        raise RlikeError(f"singular fit encountered: '{name}' depends on the columns before it")


def check_weights(frame: ModelFrame) -> None:
    if frame.weights is None:
        return
    if not frame.weights.min() >= 0:
        position = int(np.argmin(frame.weights >= 0))
        row, weight = frame.row_names.take(np.array([position])).data[0], frame.weights[position]
        raise RlikeError(f"missing or negative weights not allowed: row {row} has {weight:g}")
    if not frame.weights.any():
        raise RlikeError("no rows are left to fit: every weight is zero")


def refuse_non_finite(frame: ModelFrame) -> NoReturn:
    frame.refuse_non_finite()
    raise RlikeError("the model's columns or weights are too large to be finite; rescale them")
