"""Tests that the errors have a constant variance."""

from __future__ import annotations

import math
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np
import scipy

from rlike.diagnostics.auxiliary import (
    LmTest,
    bare_regression,
    data_of,
    design_beside,
    ordering,
    regress,
)
from rlike.diagnostics.deletions import linear
from rlike.display import AnovaTable, format_pvalues
from rlike.errors import RlikeError, warn
from rlike.formulas.frame import ModelFrame, build_frame
from rlike.formulas.terms import terms_of
from rlike.inference.htest import named
from rlike.inference.samples import Groups, data_label, grouped, numbers_in
from rlike.inference.tails import choose_tail
from rlike.language import (
    Formula,
    as_formula,
    calling_environment,
    find_function,
    one_of,
    r_function,
    written,
)
from rlike.models.distributions import f_tail
from rlike.models.fit import Fit
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.decimals import number_text
from rlike.numerics.design import Design
from rlike.numerics.order_statistics import median
from rlike.session import current_session
from rlike.syntax import deparse
from rlike.values import (
    Data,
    Record,
    Vector,
    as_strings,
    integer,
    record,
    to_floats,
    to_r,
)

Direction: TypeAlias = Literal["greater", "two.sided", "less"]

_TRENDS = {"greater": "increases", "two.sided": "changes", "less": "decreases"}


@record
class ScoreTest(Record):
    """The score test that the variance does not depend on the terms of `formula`."""

    formula: Formula
    chi_square: float
    df: float
    p: float

    formula_name: ClassVar[str] = "Variance"
    test: ClassVar[str] = "Non-constant Variance Score Test"
    r_class: ClassVar[tuple[str, ...]] = ("chisqTest",)
    r_components: ClassVar[tuple[str, ...]] = (
        "formula",
        "formula.name",
        "ChiSquare",
        "Df",
        "p",
        "test",
    )

    def __str__(self) -> str:
        digits = current_session().options.digits
        return (
            f"{self.test} \nVariance formula: ~ {deparse(self.formula.right)} \n"
            f"Chisquare = {number_text(self.chi_square, digits)}, Df = {self.df:g}, "
            f"p = {format_pvalues([self.p])[0]}\n"
        )


@r_function("ncvTest", package="car", generic=True)
def ncv_test(model: Data, var_formula: Data = None, *, data: Data = None) -> ScoreTest:
    """Cook and Weisberg's test that the variance changes with the fitted values, or with the terms
    of a formula such as "~ x + z". These are sought in the model's own data unless given."""
    fit = linear(model, "ncvTest")
    if isinstance(fit, GeneralizedFit):
        raise RlikeError("'ncvTest' requires an lm object, not a glm")
    if var_formula is None:
        formula = as_formula("~fitted.values")
        design = Design.from_matrix(fit.raw_fitted[:, None], intercept=True)
    else:
        formula = as_formula(var_formula)
        design = design_beside(fit, formula, data_of(fit) if data is None else data)
    squares = np.square(fit.pearson_residuals)
    solution = regress(design, squares / _mean_square(squares))
    first = int(terms_of(formula, fit.frame.data_names).intercept)
    statistic, df = float(np.square(solution.effects[first:]).sum()) / 2, solution.rank - first
    if not df:
        raise RlikeError("there is nothing for the variance to depend on: it is all constant")
    return ScoreTest(formula, statistic, float(df), float(scipy.special.chdtrc(df, statistic)))


def _mean_square(squares: Floats) -> float:
    if not squares.any():
        raise RlikeError("every residual is zero, so their variance cannot be tested")
    return float(squares.mean())


@r_function("bptest", package="lmtest")
def bptest(
    formula: Data, varformula: Data = None, studentize: bool = True, data: Data = None
) -> LmTest:
    """The Breusch-Pagan test of a fit or a formula, in Koenker's form if `studentize`.

    varformula: what the variance may depend on, such as "~ x"; by default the model's terms.
    """
    fit = bare_regression(formula, data, keep_weights=True)
    if varformula is not None and data is None and isinstance(formula, LinearFit):
        data = data_of(formula)
    design = fit.design if varformula is None else design_beside(fit, as_formula(varformula), data)
    variance = (
        _mean_square(np.square(fit.pearson_residuals)) * fit.frame.n_rows / fit.n_observations
    )
    excess = np.square(fit.raw_residuals) - variance
    solution = regress(design, excess, fit.frame.weights)
    if solution.rank < 2:
        raise RlikeError("the auxiliary variance regression requires an intercept and a regressor")
    scale = (excess @ excess) / fit.n_observations if studentize else 2 * variance**2
    statistic, df = float(np.square(solution.effects).sum() / scale), solution.rank - 1
    return LmTest(
        "studentized " * studentize + "Breusch-Pagan test",
        data_label(formula=formula),
        float(scipy.special.chdtrc(df, statistic)),
        named({"BP": statistic}),
        named({"df": df}),
    )


@r_function("gqtest", package="lmtest")
def gqtest(
    formula: Data,
    point: float = 0.5,
    fraction: float = 0,
    alternative: Direction = "greater",
    order_by: Data = None,
    data: Data = None,
) -> LmTest:
    """The Goldfeld-Quandt test: the variance after a break against that before it.

    point, fraction: where the break is and how much around it is left out, as shares or as rows.
    """
    fit, alternative = bare_regression(formula, data), one_of("alternative", alternative, Direction)
    rows = ordering(fit, order_by, data)
    end, start = _segments(len(rows), point, fraction)
    if min(end, len(rows) - start) <= fit.solution.rank:
        raise RlikeError("inadmissible breakpoint: a segment has too few rows to be fitted")
    parts = (slice(start, None), slice(end)) if order_by is None else (rows[start:], rows[:end])
    dfs = [count - fit.design.n_columns for count in (len(rows) - start, end)]
    after, before = (regress(fit.design.take(part), fit.response[part]).rss for part in parts)
    ratio = after / dfs[0] / (before / dfs[1])
    tails = scipy.special.fdtr(*dfs, ratio), scipy.special.fdtrc(*dfs, ratio)
    return LmTest(
        "Goldfeld-Quandt test",
        data_label(formula=formula),
        choose_tail(alternative, *tails),
        named({"GQ": ratio}),
        named({"df1": dfs[0], "df2": dfs[1]}),
        alternative=f"variance {_TRENDS[alternative]} from segment 1 to 2",
    )


def _segments(count: int, point: float, fraction: float) -> tuple[int, int]:
    """Where the first segment ends and the second starts."""
    if point > 1:
        half = (math.floor(fraction * count) if fraction < 1 else fraction) / 2
        return int(point) - math.ceil(half), int(point) + math.ceil(half + 0.01) - 1
    half = (fraction / count if fraction >= 1 else fraction) / 2
    return math.floor((point - half) * count), math.ceil((point + half) * count + 0.01) - 1


@r_function("leveneTest", package="car")
def levene_test(
    y: Data,
    group: Data = None,
    center: Data = None,
    *,
    data: Data = None,
    trim: float | None = None,
) -> AnovaTable:
    """Levene's test that groups have equal variances: an analysis of distances from their centres.

    y: values with their `group`, or a formula or a fit whose factors are fully crossed.
    center: "median" (the default), "mean" with any `trim`, or a function.
    """
    groups = _groups(y, group, data)
    centres = np.array([_centre(part, center, trim) for part in groups.split()])
    sizes, means, squares = groups._replace(
        values=np.abs(groups.values - centres[groups.codes])
    ).moments()
    between = sizes @ np.square(means - sizes @ means / sizes.sum())
    dfs = np.array([len(sizes) - 1, sizes.sum() - len(sizes)])
    with np.errstate(all="ignore"):
        ratio = between / dfs[0] / (squares.sum() / dfs[1])
    label = "median" if center is None else deparse(written("center", center))
    label += "" if trim is None else f": {number_text(trim)}"
    return AnovaTable.of(
        {
            "Df": integer(dfs),
            "F value": np.array([ratio, NA]),
            "Pr(>F)": np.array([f_tail(ratio, *dfs), NA]),
        },
        ["group", " "],
        [f"Levene's Test for Homogeneity of Variance (center = {label})"],
    )


def _groups(y: Data, group: Data, data: Data) -> Groups:
    if isinstance(y, Fit):
        return _crossed_groups(y.frame)
    if isinstance(y, Formula | str):
        return _crossed_groups(build_frame(as_formula(y), group if data is None else data))
    if group is None:
        raise RlikeError("'group' is missing; give it, or a formula such as y ~ group")
    if isinstance(labels := to_r(group), Vector) and labels.is_numeric:
        warn(f"{data_label(group=group)} coerced to factor.")
    return grouped(numbers_in(y, "y"), labels, "")


def _crossed_groups(frame: ModelFrame) -> Groups:
    for name, column in frame.predictors.items():
        if column.kind in ("double", "integer") and not column.is_factor:
            raise RlikeError(
                "Levene's test is not appropriate with quantitative explanatory variables; "
                f"use factor({name})"
            )
    if max(frame.terms.order, default=-1) != len(frame.predictors):
        raise RlikeError("the model must be completely crossed, as in y ~ a * b")
    return grouped(frame.numeric_response(), frame.groups(), "")


def _centre(values: Floats, center: Any, trim: float | None) -> float:
    if center is None and trim is None:
        return float(median(values))
    options = {} if trim is None else {"trim": trim}
    if not callable(center):
        name = "median" if center is None else as_strings(to_r(center))[0]
        center = find_function(name, calling_environment())
    return float(to_floats(center(values, **options))[0])
