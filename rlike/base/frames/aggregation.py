"""`aggregate`: a data frame with a row of summaries for each group."""

from __future__ import annotations

import numpy as np

from rlike.base.frames.binding import join_columns
from rlike.base.frames.by_group import apply_to_rows
from rlike.base.frames.columns import Part, entries_of, plain_column
from rlike.base.frames.construction import frame_of, matrix_as_frame
from rlike.base.frames.formula_variables import formula_variables
from rlike.base.frames.grouping import Grouping
from rlike.errors import RlikeError
from rlike.language import (
    Dots,
    Formula,
    Function,
    Promise,
    calling_environment,
    r_function,
    subset_rows,
)
from rlike.language.evaluator import as_function
from rlike.numerics.arrays import Ints
from rlike.values import (
    Value,
    Vector,
    as_vector,
    double,
    end_to_end,
    make_frame,
    make_matrix,
    r_list,
)


@r_function("aggregate", package="stats")
def _aggregate(
    x: Value = None,
    by: Value = None,
    FUN: Value = None,
    *,
    dots: Dots,
    data: Value = None,
    formula: Formula | None = None,
    subset: Promise | None = None,
    na_action: Function | None = None,
    simplify: bool = True,
    drop: bool = True,
) -> Vector:
    # With `data` or `formula` named, the arguments without names have slipped one place left.
    given: list[Value] = [each for each in (formula, x, data, by, FUN) if each is not None]
    if len(given) == 2 and isinstance(given[0], Formula):
        given.insert(1, None)
    if len(given) != 3:
        raise RlikeError("aggregate() needs a formula, data and FUN, or else x, by and FUN")
    first, second, function = given
    if isinstance(second, Formula):
        first, second = second, first
    if isinstance(first, Formula):
        columns, keys = _from_formula(first, second, subset, na_action)
    elif subset or na_action:
        raise RlikeError("'subset' and 'na.action' need a formula, as in aggregate(y ~ g, ...)")
    else:
        columns, keys = entries_of(frame_of(first)), _named_keys(as_vector(second))
    summary = as_function(function, calling_environment())
    return _summaries(columns, keys, summary, dots, simplify, drop)


def _from_formula(
    formula: Formula, data: Value, subset: Promise | None, na_action: Function | None
) -> tuple[list[Part], list[Part]]:
    if formula.response is None:
        raise RlikeError("'formula' must have both left and right hand sides")
    variables = formula_variables(formula, data, subset)
    variables = variables.handled_by(na_action) if na_action else variables.complete()
    first = as_vector(variables.left[0].value)
    if first.is_matrix:
        return entries_of(matrix_as_frame(first)), variables.right
    return variables.left, variables.right


def _named_keys(by: Vector) -> list[Part]:
    if by.kind != "list":
        raise RlikeError("'by' must be a list, as in by = list(group)")
    keys = enumerate(entries_of(by), start=1)
    return [Part(key.name or f"Group.{number}", key.value) for number, key in keys]


def _summaries(
    columns: list[Part],
    keys: list[Part],
    function: Function,
    dots: Dots,
    simplify: bool,
    drop: bool,
) -> Vector:
    values = [as_vector(column.value) for column in columns]
    if not values or not values[0].n_rows:
        raise RlikeError("no rows to aggregate")
    grouping = Grouping.of(keys or [Part("", double(np.zeros(values[0].n_rows)))])
    grouping.require_rows(values[0])
    cells, groups = grouping.occupied()
    results = [_as_column(apply_to_rows(each, groups, function, dots), simplify) for each in values]
    key_rows: list[Ints] = [np.array([rows[0] for rows in groups], dtype=np.intp)] * len(keys)
    if not drop:
        key_rows, sources = _every_combination(grouping, cells)
        results = [subset_rows(result, sources) for result in results]
    labels = [
        as_vector(key.value).take(rows).with_attrs(names=None)
        for key, rows in zip(keys, key_rows, strict=False)
    ]
    return make_frame(labels + results, [part.name for part in keys + columns])


def _every_combination(grouping: Grouping, cells: Ints) -> tuple[list[Ints], Ints]:
    """For each combination of the levels met: a row with each level, and its place in `cells`."""
    met = [np.unique(each.codes, return_index=True) for each in grouping.factors]
    met = [(codes[codes >= 0], rows[codes >= 0]) for codes, rows in met]
    grid = np.indices([len(codes) for codes, _ in met][::-1]).reshape(len(met), -1)[::-1]
    levels = [codes[at] for (codes, _), at in zip(met, grid, strict=True)]
    wanted = np.ravel_multi_index(levels, grouping.shape, order="F")
    sources = np.where(np.isin(wanted, cells), np.searchsorted(cells, wanted), -1)
    return [rows[at] for (_, rows), at in zip(met, grid, strict=True)], sources


def _as_column(results: list[Value], simplify: bool) -> Vector:
    """Single values make a vector, equally long vectors a matrix, and the rest a list."""
    vectors = [each for each in results if isinstance(each, Vector) and each.kind != "list"]
    lengths = set(map(len, vectors))
    if not simplify or len(vectors) < len(results) or len(lengths) != 1 or lengths == {0}:
        return r_list(results)
    if lengths == {1}:
        return join_columns(vectors, vectors[0])
    cells = end_to_end(vectors)
    names = plain_column(vectors[0]).names
    return make_matrix(cells.data.reshape(len(vectors), -1), None, names, cells.kind)
