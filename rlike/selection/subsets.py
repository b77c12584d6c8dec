"""leaps' `regsubsets` and `leaps`: the best subsets of the predictors, of each size."""

from __future__ import annotations

import string
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

from rlike.display import Matrix
from rlike.errors import RlikeError, UnsupportedError, did_you_mean, warn
from rlike.formulas.design import build_design
from rlike.formulas.frame import build_frame
from rlike.language import (
    Formula,
    Promise,
    as_formula,
    call_function,
    one_of,
    positions_of,
    r_function,
    written,
)
from rlike.language.evaluator import call_with, current_frame
from rlike.models.linear import reduce_frame
from rlike.numerics.design import Design
from rlike.numerics.least_squares import DEFAULT_TOL, Triangle
from rlike.selection import subset_search
from rlike.selection.progress import progress
from rlike.selection.subset_results import BestSubsets, LeapsResult, Predictors
from rlike.syntax import Call, Symbol, call
from rlike.values import Data, Vector, as_strings, character, to_floats, to_r

Method: TypeAlias = Literal["exhaustive", "backward", "forward", "seqrep"]
Statistic: TypeAlias = Literal["Cp", "adjr2", "r2"]

_MANY_PREDICTORS = 50
_SHORT_NAMES = string.digits[1:] + string.ascii_uppercase


@r_function("regsubsets", package="leaps")
def regsubsets(
    x: Data,
    data: Data = None,
    weights: Promise | Data = None,
    nbest: int = 1,
    nvmax: int | None = 8,
    force_in: Data = None,
    force_out: Data = None,
    intercept: bool = True,
    method: Method = "exhaustive",
    really_big: bool = False,
    *,
    y: Data = None,
    subset: Promise | Data = None,
    na_action: Data = None,
) -> BestSubsets:
    """The `nbest` subsets of the design's columns of each size up to `nvmax`; see `summary`.

    x: a formula; or a matrix of predictors, with the response second or as `y`.
    force_in, force_out: columns, by name or by number from 1, that every subset has or lacks.
    method: "exhaustive" is exact; "forward" and "backward" add or drop one column at a time.
    really_big: must be true for an exhaustive search of more than 50 columns.
    """
    method, code = one_of("method", method, Method), None
    if method == "seqrep":
        raise UnsupportedError('method = "seqrep" is not supported; "exhaustive" is exact')
    if isinstance(x, Formula | str):
        formula = as_formula(x)
        code = _call(formula, data)
        predictors = _from_formula(formula, data, subset, weights, na_action, intercept)
    elif subset is None and na_action is None:
        weights = weights.force() if isinstance(weights, Promise) else weights
        predictors = _from_matrix(x, data if y is None else y, weights, intercept)
    else:
        raise RlikeError("'subset' and 'na.action' need a formula")
    forced, barred = (_chosen(each, predictors.names) for each in (force_in, force_out))
    if set(forced) & set(barred):
        raise RlikeError("can't force the same variable in and out")
    if (
        method == "exhaustive"
        and len(predictors.names) - len(forced + barred) > _MANY_PREDICTORS
        and not really_big
    ):
        raise RlikeError("Exhaustive search will be S L O W, must specify really.big=T")
    return _search(predictors, forced, barred, nbest, nvmax, method, code)


@r_function("leaps", package="leaps")
def leaps(
    x: Data,
    y: Data,
    wt: Data = None,
    int: bool = True,
    method: Statistic = "Cp",
    nbest: float = 10,
    names: Sequence[str] | None = None,
    df: float | None = None,
    strictly_compatible: bool = True,
) -> LeapsResult:
    """The older interface to `regsubsets`: every size, judged by one statistic."""
    predictors = _from_matrix(x, y, wt, int)
    count = len(predictors.names)
    if strictly_compatible and count > 31:
        raise RlikeError("leaps does not allow more than 31 variables; use regsubsets()")
    if predictors.triangle.solve().rank < count + int:
        raise RlikeError("leaps requires full-rank design matrix; use regsubsets()")
    if names is None:
        names = list(_SHORT_NAMES[:count]) if strictly_compatible else predictors.names
    if len(names) != count:
        raise RlikeError(f"'names' has {len(names)} entries for {count} columns")
    found = _search(predictors, [], [], round(nbest), None, "exhaustive", None)
    which, sizes = found.which()[:, int:], found.sizes
    statistic = found.statistics(df)[{"Cp": "cp", "adjr2": "adjr2", "r2": "rsq"}[method]]
    table = Matrix.of(which, map(str, sizes), names)
    return LeapsResult(
        table, ["(Intercept)"] * int + list(names), sizes.astype(float) + int, method, statistic
    )


def _call(formula: Formula, data: Data) -> Call:
    name, frame = Symbol("regsubsets.formula"), current_frame.get()
    if frame:
        return call_with(name, frame.arguments)
    return call(
        name.name, formula.call, **({} if data is None else {"data": written("data", data)})
    )


def _from_formula(
    formula: Formula, data: Data, subset: Any, weights: Any, na_action: Data, intercept: bool
) -> Predictors:
    frame = build_frame(formula, data, subset, weights, None, na_action)
    design, recipe = build_design(frame)
    first = int(frame.terms.intercept)
    intercept = intercept and frame.terms.intercept
    design = design.select(range(first - intercept, design.n_columns))
    response = frame.numeric_response()
    if response.ndim > 1:
        raise RlikeError("regsubsets() takes one response")
    return Predictors(
        reduce_frame(frame, design, response), recipe.names[first:], intercept, frame.n_rows
    )


def _from_matrix(x: Data, y: Data, weights: Data, intercept: bool) -> Predictors:
    matrix = to_r(x)
    if isinstance(matrix, Vector) and matrix.is_frame:
        matrix = call_function("as.matrix", matrix)
    if not isinstance(matrix, Vector) or not matrix.is_numeric or not matrix.is_matrix:
        raise RlikeError("'x' must be a formula or a numeric matrix")
    n_rows, count = matrix.array.shape
    response = to_floats(y)
    row_weights = None if weights is None else to_floats(weights)
    for name, values in (("y", response), ("weights", row_weights)):
        if values is not None and len(values) != n_rows:
            raise RlikeError(f"'{name}' has {len(values)} values, but 'x' has {n_rows} rows")
    triangle = Triangle.of(Design.from_matrix(matrix.array, intercept), response, row_weights)
    if not triangle.is_finite:
        raise RlikeError("NA/NaN/Inf in 'x' or 'y', or a missing or negative weight")
    names = (matrix.dimnames or [None])[-1]
    if names is None:
        names = np.array(
            list(string.ascii_lowercase[:count])
            if count <= 26
            else [f"X{j + 1}" for j in range(count)]
        )
    return Predictors(triangle, tuple(names.tolist()), intercept, n_rows)


def _chosen(given: Data, names: Sequence[str]) -> list[int]:
    index = to_r(given)
    positions = positions_of(index, len(names), character(names))
    for at in np.flatnonzero((positions < 0) | (positions >= len(names)))[:1]:
        name = str(as_strings(index)[at])
        raise RlikeError(
            f"there is no column '{name}' to force in or out{did_you_mean(name, names)}"
        )
    return sorted(set(positions.tolist()))


def _search(
    predictors: Predictors,
    forced: list[int],
    barred: list[int],
    n_best: int,
    largest: int | None,
    method: Method,
    code: Call | None,
) -> BestSubsets:
    count = len(predictors.names)
    free = [j for j in range(count) if j not in forced and j not in barred]
    largest = count if largest is None else min(largest, count)
    if not free or n_best < 1 or largest <= len(forced):
        raise RlikeError(
            "there are no subsets to search: check 'nvmax', 'nbest' and the forced columns"
        )
    columns, independent = _free_columns(predictors, forced, free)
    leaders = subset_search.Leaders(len(free), min(largest - len(forced), len(independent)), n_best)
    order = []
    if method == "backward":
        order = subset_search.backward(columns, leaders, independent)
    elif method == "forward":
        order = subset_search.forward(columns, leaders, independent)
    else:
        with progress("regsubsets") as report:
            subset_search.exhaustive(columns, leaders, report)
    found = {
        (*forced, *(free[j] for j in subset)): rss
        for best in leaders.of_size
        for subset, rss in best.items()
    }
    entered = dict.fromkeys([*forced, *(free[j] for j in order), *free, *barred])
    return BestSubsets(
        predictors,
        found,
        (*forced, *free, *barred),
        tuple(entered),
        len(forced),
        len(barred),
        n_best,
        largest,
        method,
        code,
    )


def _free_columns(
    predictors: Predictors, forced: list[int], free: list[int]
) -> tuple[subset_search.Columns, list[int]]:
    """The free columns less their fit on the forced, and those of them that are not aliased."""
    triangle, first = predictors.on(forced + free), predictors.intercept + len(forced)
    aliased = triangle.solve().aliased
    if aliased[:first].any():
        raise RlikeError("the columns that are forced in are linearly dependent")
    if aliased.any():
        warn(f"{aliased.sum()} linear dependencies found")
    limits = DEFAULT_TOL * np.linalg.norm(triangle.matrix[:, first:-1], axis=0)
    return subset_search.Columns(triangle.matrix[first:, first:], limits), np.flatnonzero(
        ~aliased[first:]
    ).tolist()
