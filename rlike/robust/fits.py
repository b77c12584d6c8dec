"""What robust fits from a formula share."""

from __future__ import annotations

from functools import cached_property
from typing import ClassVar

import numpy as np

from rlike import formulas, graphics, models
from rlike.display import NamedVector
from rlike.errors import RlikeError
from rlike.formulas.frame import ModelFrame
from rlike.language import Formula, as_formula, call_function
from rlike.models.fit import Components
from rlike.models.linear import DesignedFit
from rlike.numerics.arrays import Floats
from rlike.numerics.design import Design
from rlike.values import Vector, character, double, make_frame, make_matrix, record


class RobustModel(DesignedFit):
    """The verbs that every robust fit answers, as methods: `coef(fit)` is `fit.coef()`."""

    fitted = models.fitted
    residuals = resid = models.residuals
    predict = models.predict
    update = models.update
    nobs = models.nobs
    formula = formulas.formula
    terms = formulas.terms
    get_call = models.get_call
    case_names = models.case_names
    model_frame = formulas.model_frame
    plot = graphics.plot

    def printed(self, digits: int | None = None) -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        return self.printed()


@record
class LineFit(RobustModel):
    """A linear model whose coefficients, the `estimates`, are not those of least squares."""

    estimates: Floats

    components: ClassVar[Components] = {
        **DesignedFit.components,
        "coefficients": lambda fit: NamedVector.of(fit.estimates.copy(), fit.recipe.names),
        "residuals": lambda fit: fit.per_row(fit.raw_residuals),
        "fitted.values": lambda fit: fit.per_row(fit.raw_fitted.copy()),
    }

    coef = models.coef
    model_matrix = formulas.model_matrix

    def predictions(self, design: Design, offset: Floats | None) -> Floats:
        values = design.times(np.nan_to_num(self.estimates))
        return values if offset is None else values + offset

    @cached_property
    def raw_fitted(self) -> Floats:
        return self.predictions(self.design, self.frame.offset)

    @property
    def raw_residuals(self) -> Floats:
        return self.frame.numeric_response() - self.raw_fitted


def single_response(method: str, frame: ModelFrame) -> Floats:
    """The response less any offset, from a frame that must be finite."""
    response = frame.numeric_response()
    if response.ndim > 1:
        raise RlikeError(f"{method} takes one response, not a matrix")
    frame.refuse_non_finite()
    return response if frame.offset is None else response - frame.offset


def matrix_model(x: Vector, y: Vector, intercept: bool) -> tuple[Formula, Vector, tuple[str, ...]]:
    """A formula and data that regress `y` on the columns of `x`, and MASS's names for those."""
    matrix = call_function("as.matrix", x)
    if not matrix.is_numeric or not y.is_numeric or matrix.n_rows != len(y):
        raise RlikeError("'x' and 'y' must be numbers, with a row of 'x' for each value of 'y'")
    if matrix.is_na().any() or y.is_na().any():
        raise RlikeError("missing values are not allowed in 'x' or 'y'; use a formula")
    rows, columns = matrix.dimnames or (None, None)
    count = matrix.array.shape[1]
    names = [f"X{j + 1}" for j in range(count)] if columns is None else columns.tolist()
    labels = y.attrs.get("names") if rows is None else character(rows)
    data = make_frame([double(y.data), make_matrix(matrix.array)], ["y", "x"], labels)
    return as_formula("y ~ x" if intercept else "y ~ 0 + x"), data, tuple(names)
