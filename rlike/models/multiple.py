"""A linear model with several responses, as from `cbind(y1, y2) ~ x`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from rlike.display import Matrix, as_result, call_text, render_table
from rlike.display.coefficients import summary_digits
from rlike.errors import warn
from rlike.language import r_method
from rlike.models.calls import ModelCall
from rlike.models.fit import Components
from rlike.models.linear import LM_COMPONENTS, DesignedFit, LinearFit, in_order
from rlike.models.prediction import Cases
from rlike.models.summaries import LinearSummary, summary_lm
from rlike.models.uncertainty import covariance_matrix, intervals, standard_errors
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import format_numbers
from rlike.numerics.least_squares import Triangle
from rlike.numerics.reduction import triangle_of
from rlike.numerics.reflections import with_ties_as_in_r
from rlike.syntax import Argument, Call, Symbol, call
from rlike.values import Data, Record, Vector, double, make_unique, named_list, record, to_r


@record
class MultipleFit(DesignedFit):
    """One least-squares fit for each column of the response, all from one `triangle`."""

    triangle: Triangle
    tol: float

    r_class: ClassVar[tuple[str, ...]] = ("mlm", "lm")
    components: ClassVar[Components] = in_order(
        LM_COMPONENTS,
        {
            **DesignedFit.components,
            "coefficients": lambda fit: Matrix.of(fit.estimates, fit.recipe.names, fit.responses),
            "residuals": lambda fit: fit.per_row(fit.stacked("raw_residuals"), fit.responses),
            "effects": lambda fit: fit.fits[0].decomposition.effects(
                fit.stacked("working_response"), fit.fits[0].kept_names, fit.responses
            ),
            "rank": lambda fit: fit.fits[0].solution.rank,
            "fitted.values": lambda fit: fit.per_row(fit.stacked("raw_fitted"), fit.responses),
            "qr": lambda fit: fit.fits[0].decomposition.qr,
            "df.residual": lambda fit: fit.fits[0].residual_df,
            "weights": lambda fit: fit.frame.weights,
            "y": lambda fit: fit.per_row(fit.stacked("response"), fit.responses),
        },
    )

    @property
    def responses(self) -> list[str] | None:
        """The names of the response's columns, if it has any."""
        labels = self.frame.columns[0].dimnames
        return None if labels is None or labels[1] is None else labels[1].tolist()

    @property
    def titles(self) -> list[str]:
        """A name for every response."""
        names = self.responses or [""] * (len(self.triangle.matrix) - self.design.n_columns)
        return make_unique(name or f"Y{number}" for number, name in enumerate(names, 1))

    @cached_property
    def fits(self) -> list[LinearFit]:
        """The model of each response alone."""
        columns = self.frame.numeric_response().T
        return [self._alone(j, name, columns[j]) for j, name in enumerate(self.titles)]

    def _alone(self, position: int, name: str, response: Floats) -> LinearFit:
        count = self.design.n_columns
        triangle = self.triangle.select(range(count), count + position)
        formula = call("~", Symbol(name), self.frame.terms.formula.right)
        node = Call(self.call.function, [Argument("formula", formula), *self.call.args[1:]])
        frame = replace(
            self.frame, named=self.frame.named | {self.frame.names[0]: double(response)}
        )
        solution = triangle.solve(self.tol)
        if frame.weights is None and frame.offset is None:
            solution = with_ties_as_in_r(solution, self.design, response)
        return LinearFit(
            ModelCall(self.origin.function, node, None),
            *(frame, self.design, self.recipe, self.left_out),
            *(triangle, solution, self.tol),
        )

    def stacked(self, field: str) -> Floats:
        """A column for each response, of that field of its fit."""
        return np.array([getattr(fit, field) for fit in self.fits]).T

    @property
    def estimates(self) -> Floats:
        return self.stacked("estimates")

    @property
    def residual_products(self) -> Floats:
        """The weighted sums of squares and products of the residuals."""
        count, matrix = self.design.n_columns, self.triangle.matrix
        columns = [*self.fits[0].solution.kept, *range(count, len(matrix))]
        corner = triangle_of(matrix[:, columns])[-len(self.fits) :, -len(self.fits) :]
        return corner.T @ corner

    def coefficient_names(self, names: Sequence[str]) -> list[str]:
        responses = self.responses or [""] * len(self.fits)
        return [f"{response}:{name}" for response in responses for name in names]

    def printed(self, digits: int | None = None) -> str:
        texts = format_numbers(self.estimates.ravel("F"), summary_digits(digits))
        count = self.design.n_columns
        columns = [texts[start : start + count] for start in range(0, len(texts), count)]
        labels = self.responses or [f"[,{j + 1}]" for j in range(len(columns))]
        table = render_table(columns, self.recipe.names, labels, right=False, gap=2)
        return f"\nCall:\n{call_text(self.call)}\n\nCoefficients:\n{table}\n"

    def __str__(self) -> str:
        return self.printed()


@record
class ResponseSummaries(Record):
    """The summary for each response, by its name."""

    summaries: dict[str, LinearSummary]

    r_class: ClassVar[tuple[str, ...]] = ("listof",)

    def component_names(self) -> tuple[str, ...]:
        return tuple(f"Response {name}" for name in self.summaries)

    def component(self, name: str) -> LinearSummary:
        return self.summaries[name.removeprefix("Response ")]

    def __str__(self) -> str:
        return "".join(f"{name} :\n{self.component(name)}\n" for name in self.component_names())


@r_method("summary", on=MultipleFit)
def _summary(object: MultipleFit, *, correlation: bool = False) -> ResponseSummaries:
    summaries = (summary_lm(fit, correlation) for fit in object.fits)
    return ResponseSummaries(dict(zip(object.titles, summaries, strict=True)))


@r_method("coef", on=ResponseSummaries)
def _coefficient_tables(object: ResponseSummaries) -> Vector:
    tables = {name: to_r(object.component(name).coefficients) for name in object.component_names()}
    return named_list(tables, ["listof"])


@r_method("deviance", on=MultipleFit)
def _deviance(object: MultipleFit) -> Any:
    return as_result(double(object.stacked("residual_deviance"), object.responses))


@r_method("sigma", on=MultipleFit)
def _sigma(object: MultipleFit) -> Any:
    if object.frame.weights is not None:
        warn("sigma() uses the weights; with several responses R ignores them, so it differs")
    return as_result(double(np.sqrt(object.stacked("dispersion")), object.responses))


@r_method("vcov", on=MultipleFit)
def _vcov(object: MultipleFit, complete: bool = True) -> Matrix:
    first = object.fits[0]
    unscaled = to_r(covariance_matrix(first, 1.0, complete)).array
    names = object.coefficient_names(first.recipe.names if complete else first.kept_names)
    return Matrix.of(np.kron(object.residual_products / first.residual_df, unscaled), names, names)


@r_method("confint", on=MultipleFit)
def _confint(object: MultipleFit, parm: Data = None, level: float = 0.95) -> Matrix:
    errors = np.concatenate([standard_errors(fit) for fit in object.fits])
    names, df = object.coefficient_names(object.recipe.names), object.fits[0].residual_df
    return intervals(object.estimates.ravel("F"), errors, names, parm, level, df)


@r_method("predict", on=MultipleFit)
def _predict(object: MultipleFit, newdata: Data = None, *, na_action: Data = "na.pass") -> Matrix:
    cases = Cases.of(object, newdata, na_action)
    values = np.array([cases.linear_predictors(fit) for fit in object.fits]).T
    return cases.labelled(values, object.responses)
