"""car's `powerTransform`: the powers that make some variables most nearly normal."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np
import scipy

from rlike.base.matrices.construction import as_matrix
from rlike.diagnostics.powers import box_cox, mean_log_slope, yeo_johnson
from rlike.display import Matrix, NamedVector, Table, as_result, format_pvalues, render
from rlike.errors import RlikeError
from rlike.formulas.design import build_design
from rlike.formulas.frame import ModelFrame, build_frame
from rlike.inference.samples import data_label
from rlike.language import Formula, Promise, as_formula, call_function, r_function, r_method
from rlike.models.linear import DesignedFit, check_weights
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import number_text, round_decimals
from rlike.numerics.design import Design
from rlike.numerics.least_squares import Triangle
from rlike.values import (
    Data,
    Record,
    Vector,
    character,
    double,
    integer,
    make_matrix,
    record,
    to_floats,
    to_r,
)

FamilyName: TypeAlias = Literal["bcPower", "yjPower"]

_FAMILIES = {"bcPower": box_cox, "yjPower": yeo_johnson}
_FAMILIAR_POWERS = np.array([1, 0, -1, 0.5, 0.33, -0.5, -0.33, 2, -2])
_RANGE = (-3, 3)
_WALD_WIDTH = 1.96
_POWERS_KEPT = 5
# R's step for numerical derivatives, and its tolerance. The digits that it prints depend on both.
_STEP = 1e-3
_TOLERANCE = sys.float_info.epsilon**0.25


class _Likelihood:
    """The normal likelihood of the residuals of some powers of `y`, with their Jacobian."""

    def __init__(self, y: Floats, design: Design, weights: Floats | None, family: str) -> None:
        triangle = Triangle.of(design, y, weights)
        if not triangle.is_finite:
            raise RlikeError("the variables must be finite")
        solution = triangle.solve()
        if len(y) - solution.rank < y.shape[1] or not np.ptp(y, axis=0).all():
            raise RlikeError("there are too few distinct values to choose a power from")
        self.y, self.family = y, _FAMILIES[family]
        self.roots = np.ones(len(y)) if weights is None else np.sqrt(weights)
        self.basis = (
            design.select(solution.kept).times(solution.inverse_factor) * self.roots[:, None]
        )
        self.slopes = [mean_log_slope(self.family, column) for column in y.T]
        self._residuals: dict[int, dict[float, Floats]] = {j: {} for j in range(y.shape[1])}

    def residuals(self, column: int, power: float) -> Floats:
        """Numerical derivatives move one power at a time, so each column's latest are kept."""
        known = self._residuals[column]
        if power not in known:
            values = self.family(self.y[:, column], power) * self.roots
            values -= self.basis @ (values @ self.basis)
            values -= values.mean()
            if len(known) >= _POWERS_KEPT:
                del known[next(iter(known))]
            known[power] = values / math.exp((power - 1) * self.slopes[column])
        return known[power]

    def cost(self, powers: Floats, columns: range | None = None) -> float:
        """Minus the log-likelihood."""
        pairs = zip(columns or range(len(powers)), powers.tolist(), strict=True)
        residuals = [self.residuals(*pair) for pair in pairs]
        products = np.array([[a @ b for a in residuals] for b in residuals]) / len(self.y)
        return float(len(self.y) / 2 * np.linalg.slogdet(products)[1])

    def gradient(self, powers: Floats) -> Floats:
        return _slopes(self.cost, powers)

    def best_alone(self, column: int) -> float:
        def cost(power: float) -> float:
            return self.cost(np.array([power]), range(column, column + 1))

        return float(scipy.optimize.fminbound(cost, *_RANGE, xtol=_TOLERANCE, disp=0))


def _slopes(function: Callable[[Floats], Any], at: Floats) -> Floats:
    steps = _STEP * np.eye(len(at))
    return np.array([function(at + step) - function(at - step) for step in steps]) / (2 * _STEP)


@record
class PowerTransform(Record):
    """`lambda_` holds the most likely powers, and `roundlam` familiar ones that fit as well."""

    _likelihood: _Likelihood
    _powers: Floats
    _names: list[str]
    family: str
    y: Data

    r_class: ClassVar[tuple[str, ...]] = ("powerTransform",)
    r_components: ClassVar[tuple[str, ...]] = (
        "value",
        "hessian",
        "lambda",
        "roundlam",
        "invHess",
        "family",
        "y",
    )

    @cached_property
    def value(self) -> float:
        return self._likelihood.cost(self._powers)

    @cached_property
    def hessian(self) -> Floats:
        slopes = _slopes(self._likelihood.gradient, self._powers)
        return (slopes + slopes.T) / 2

    @property
    def inv_hess(self) -> Floats:
        return np.asarray(np.linalg.inv(self.hessian), np.float64)

    @property
    def lambda_(self) -> NamedVector:
        return NamedVector.of(self._powers.copy(), self._names)

    @property
    def roundlam(self) -> NamedVector:
        reach = _WALD_WIDTH * np.sqrt(self.inv_hess.diagonal())
        is_near = np.abs(self._powers[:, None] - _FAMILIAR_POWERS) <= reach[:, None]
        first = _FAMILIAR_POWERS[is_near.argmax(axis=1)]
        return NamedVector.of(np.where(is_near.any(axis=1), first, self._powers), self._names)

    def coef(self, round: bool = False) -> NamedVector:
        """The powers, or the familiar ones if `round`."""
        return self.roundlam if round else self.lambda_

    def vcov(self) -> Matrix:
        """The covariances of the powers."""
        return Matrix.of(self.inv_hess, self._names, self._names)

    def test_transform(self, lambda_: Data = 1) -> Table:
        """The likelihood ratio test that the powers are `lambda_`."""
        powers, count = to_floats(lambda_), len(self._powers)
        if len(powers) not in (1, count):
            raise RlikeError(f"'lambda' must have 1 value or {count}, not {len(powers)}")
        powers = np.broadcast_to(powers, count)
        ratio = 2 * (self._likelihood.cost(powers) - self.value)
        p_value = 1 - scipy.special.chdtr(count, max(ratio, 0))
        label = " ".join(map(number_text, round_decimals(powers, 2)))
        columns = {"LRT": ratio, "df": integer(count), "pval": character(format_pvalues([p_value]))}
        return Table.of(columns, [f"LR test, lambda = ({label})"])

    def summary(self) -> PowerSummary:
        """The powers with their Wald intervals, and tests of logs and of no transformation."""
        reach = _WALD_WIDTH * np.sqrt(self.inv_hess.diagonal())
        powers = self._powers
        table = np.column_stack([powers, to_r(self.roundlam).data, powers - reach, powers + reach])
        result = Matrix.of(
            table, self._names, ["Est Power", "Rounded Pwr", "Wald Lwr Bnd", "Wald Upr Bnd"]
        )
        aim = (
            "Transformations to Multinormality"
            if len(powers) > 1
            else "Transformation to Normality"
        )
        tests = [self.test_transform(power) for power in (0, 1)[: 1 + (self.family == "bcPower")]]
        return PowerSummary(f"{self.family} {aim}", result, self.family, tests)

    def __str__(self) -> str:
        plural = "s" * (len(self._powers) > 1)
        return f"Estimated transformation parameter{plural} \n{render(self.lambda_)}"


@record
class PowerSummary(Record):
    """`result` has a row for each variable; `tests` are of all powers being 0, and being 1."""

    label: str
    result: Matrix
    family: str
    _tests: list[Table]

    r_class: ClassVar[tuple[str, ...]] = ("summary.powerTransform",)
    r_components: ClassVar[tuple[str, ...]] = ("label", "result", "tests", "family")

    @property
    def tests(self) -> Table:
        return Table.from_r(call_function("rbind", *self._tests))

    def __str__(self) -> str:
        table = to_r(self.result)
        rounded = round_decimals(table.array, np.array([4, 2, 4, 4]) + np.zeros(table.dim))
        if table.n_rows > 1:
            zero, logs, none = "parameters are", "all log transformations", "transformations are"
        else:
            zero, logs, none = "parameter is", "log transformation", "transformation is"
        title = f"Likelihood ratio test that transformation {zero} equal to 0\n"
        titles = [f"{title} ({logs})\n", f"Likelihood ratio test that no {none} needed\n"]
        if self.family != "bcPower":
            titles = [f" {title}"]
        tests = "".join(
            f"\n{each}{render(test)}" for each, test in zip(titles, self._tests, strict=True)
        )
        return f"{self.label} \n{render(Vector('double', rounded.ravel('F'), table.attrs))}{tests}"


r_method("summary", on=PowerTransform)(PowerTransform.summary)
r_method("coef", on=PowerTransform)(PowerTransform.coef)
r_method("vcov", on=PowerTransform)(PowerTransform.vcov)


@r_function("powerTransform", package="car")
def power_transform(
    object: Data,
    data: Data = None,
    subset: Promise | Data = None,
    weights: Promise | Data = None,
    na_action: Data = None,
    family: FamilyName = "bcPower",
) -> PowerTransform:
    """Estimate powers by maximum likelihood: for the responses of a fit or of a formula, or for a
    vector or the columns of a table. Use the "yjPower" family if some values are not positive."""
    if isinstance(object, Formula | str):
        frame = build_frame(as_formula(object), data, subset, weights, na_action=na_action)
        y, design, prior = _responses(frame), build_design(frame)[0], frame.weights
    elif any(each is not None for each in (data, subset, weights, na_action)):
        raise RlikeError("'data', 'subset', 'weights' and 'na.action' go only with a formula")
    elif isinstance(object, DesignedFit):
        y, design, prior = _responses(object.frame), object.design, object.frame.weights
    else:
        y, prior = _complete_rows(object), None
        design = Design(y.n_rows, (), ((),))
    likelihood = _Likelihood(y.array.reshape(y.n_rows, -1), design, prior, family)
    count = likelihood.y.shape[1]
    start = np.array([likelihood.best_alone(column) for column in range(count)])
    powers = scipy.optimize.fmin_l_bfgs_b(
        likelihood.cost, start, likelihood.gradient, m=5, pgtol=0
    )[0]
    given = y.dimnames[1] if y.dimnames and y.dimnames[1] is not None else [""] * count
    names = [name or f"Y{at + 1}" for at, name in enumerate(given)]
    return PowerTransform(likelihood, powers, names, family, as_result(y))


def _responses(frame: ModelFrame) -> Vector:
    if frame.response is None:
        raise RlikeError("the formula needs a left side, as in cbind(x, y) ~ 1")
    check_weights(frame)
    values = frame.numeric_response()
    return frame.response if values.ndim == 2 else double(values).with_attrs(names=frame.row_names)


def _complete_rows(table: Data) -> Vector:
    given = to_r(table)
    matrix = as_matrix(given)
    if not matrix.is_numeric:
        raise RlikeError("'powerTransform' needs numbers, a formula or a linear model")
    is_vector = given.dim is None and not given.is_frame
    names = [data_label(object=table)] if is_vector else (matrix.dimnames or [None])[-1]
    return make_matrix(matrix.array[~np.isnan(matrix.array).any(axis=1)], None, names)


@r_function("testTransform", package="car")
def _test_transform(object: PowerTransform, lambda_: Data = 1) -> Table:
    return object.test_transform(lambda_)
