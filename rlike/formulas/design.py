"""From a model frame to a design, for the fitted rows and for new data."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from rlike.base.files.stray_words import check_not_spoilt_numbers, warn_of_padded_twins
from rlike.errors import RlikeError, did_you_mean, warn
from rlike.formulas.algebra import Expansion
from rlike.formulas.factor_contrasts import (
    SHORT_NAMES,
    as_coded,
    checked_contrasts,
    default_contrasts,
)
from rlike.formulas.frame import ModelFrame, build_frame
from rlike.formulas.levels import with_levels
from rlike.formulas.recipe import (
    MAX_COLUMNS,
    FactorInput,
    NumericInput,
    Recipe,
    column_suffixes,
    recipe_for,
    too_many_columns,
)
from rlike.formulas.variables import as_table, column_names, data_class, is_from_python
from rlike.language import Function, find_function
from rlike.language.evaluator import current_frame
from rlike.numerics.design import Design
from rlike.syntax import Call, Node, all_vars
from rlike.values import (
    Data,
    Vector,
    character,
    check_length,
    integer,
    make_matrix,
    named_list,
    to_r,
)

_STARTS_AS_NUMBER = re.compile(r"[\s(+$£€.-]*\d")
_CODED_CLASSES = ("factor", "ordered", "character")


def build_design(frame: ModelFrame, contrasts: Any = None) -> tuple[Design, Recipe]:
    """The design of a model frame and its recipe. `contrasts` overrides those of named factors."""
    expansion = frame.terms.expansion
    overrides = _overrides(contrasts, frame) if contrasts is not None else {}
    columns = dict(frame.named)
    inputs: list[NumericInput | FactorInput | None] = []
    for name, node, is_used in zip(frame.names, expansion.variables, _used(expansion), strict=True):
        column = columns[name]
        if not is_used:
            inputs.append(None)
        elif column.kind in ("double", "integer") and not column.is_factor:
            inputs.append(_numeric_input(name, column))
        else:
            columns[name] = as_coded(column)
            inputs.append(_factor_input(name, node, columns[name], frame, overrides.get(name)))
    if expansion.has_response and (0,) in expansion.terms:
        warn("the response appeared on the right-hand side and was dropped")
    recipe = recipe_for(expansion, tuple(inputs))
    return recipe.design(columns, frame.n_rows), recipe


@lru_cache(maxsize=256)
def _used(expansion: Expansion) -> list[bool]:
    response = (0,) if expansion.has_response else None
    used = {at for term in expansion.terms if term != response for at in term}
    return [at in used for at in range(len(expansion.variables))]


def _numeric_input(name: str, column: Vector) -> NumericInput:
    if "dim" not in column.attrs or column.array.shape[1:] in ((), (1,)):
        return NumericInput(name, ("",))
    if column.array.ndim > 2:
        raise RlikeError(f"'{name}' has more than two dimensions")
    return NumericInput(name, column_suffixes(column))


def _factor_input(
    name: str, node: Node, factor: Vector, frame: ModelFrame, override: Any
) -> FactorInput:
    column, levels = frame.named[name], tuple(factor.attrs["levels"].data.tolist())
    if len(factor) != frame.n_rows:
        raise RlikeError(
            f"'{name}' is a {column.kind} matrix; a matrix in a formula must be numeric"
        )
    if (not isinstance(node, Call) or node.name == "$") and _may_be_numbers(levels):
        check_not_spoilt_numbers(name, column, frame.row_names)
    warn_of_padded_twins(name, levels)
    if len(levels) < 2:
        found = f"only '{levels[0]}'" if levels else "none"
        raise RlikeError(
            f"contrasts can be applied only to factors with 2 or more levels: in the rows used, "
            f"'{name}' has {found}; drop it from the formula"
        )
    if len(levels) > MAX_COLUMNS:
        raise too_many_columns(name)
    stated = factor.attrs.get("contrasts")
    if override is not None:
        given = override if callable(override) else to_r(override)
        how_many = given.array.shape[1] if isinstance(given, Vector) and given.is_matrix else None
        stated = checked_contrasts(given, factor.attrs["levels"], how_many)
    if stated is not None and stated.kind != "character":
        return FactorInput(name, levels, stated, stated, column.kind == "logical")
    function_name = default_contrasts(factor) if stated is None else stated.data[0]
    if function_name in SHORT_NAMES:
        raise RlikeError(f"the contrast function for '{name}' is called \"contr.{function_name}\"")
    function = find_function(function_name, frame.terms.env)
    matrix, stated = _named_contrasts(function, function_name, levels)
    return FactorInput(name, levels, matrix, stated, column.kind == "logical")


@lru_cache(maxsize=256)
def _may_be_numbers(levels: tuple[str, ...]) -> bool:
    """Whether the levels are worth the pass over the rows that looks for spoilt numbers."""
    numeric = [level for level in levels if level and _STARTS_AS_NUMBER.match(level)]
    return len(numeric) > 1 and not all(level and level.isdigit() for level in levels)


@lru_cache(maxsize=64)
def _named_contrasts(
    function: Function, name: str, levels: tuple[str, ...]
) -> tuple[Vector, Vector]:
    matrix = function(character(levels))
    if (
        not isinstance(matrix, Vector)
        or not matrix.is_numeric
        or not matrix.is_matrix
        or matrix.n_rows != len(levels)
    ):
        raise RlikeError(f"{name}() must give a numeric matrix with a row for each level")
    return matrix, character(name)


def _overrides(contrasts: Any, frame: ModelFrame) -> Mapping[str, Any]:
    if isinstance(contrasts, Vector) and contrasts.kind != "list":
        warn("non-list contrasts argument ignored")
        return {}
    if isinstance(contrasts, Vector) and (contrasts.names is not None or not len(contrasts)):
        contrasts = dict(zip(column_names(contrasts) or (), contrasts.data, strict=True))
    if not isinstance(contrasts, Mapping):
        example = 'list(a = "contr.sum"), or in Python {"a": "contr.sum"}'
        raise RlikeError(f"'contrasts' must name its factors, as in {example}")
    for name in contrasts:
        if name not in frame.named:
            hint = did_you_mean(name, frame.names)
            warn(f"variable '{name}' is absent, its contrast will be ignored{hint}")
        elif data_class(frame.named[name]) not in (*_CODED_CLASSES, "logical"):
            raise RlikeError(f"contrasts apply only to factors, and '{name}' is numeric")
    return contrasts


def recode(
    frame: ModelFrame, recipe: Recipe, newdata: Data, na_action: Any = "na.pass", offset: Any = None
) -> tuple[ModelFrame, Design]:
    """New data coded as `frame` was: with its bases, its levels and its contrasts."""
    terms, table = frame.terms.without_response(), as_table(newdata)
    if is_from_python(terms.env) and not current_frame.get():  # R code keeps R's rule.
        _check_has_predictors(frame, column_names(table) or [])
    source = newdata if isinstance(newdata, Mapping) else table
    new = build_frame(
        terms, source, None, None, offset, na_action, drop_unused_levels=False, allow_empty=True
    )
    if (
        isinstance(table, Vector)
        and table.is_frame
        and new.source_rows is None
        and new.n_rows != table.n_rows
    ):
        rows = f"{table.n_rows} row{'s' * (table.n_rows != 1)}"
        warn(f"'newdata' had {rows} but variables found have {new.n_rows} rows")
    columns = dict(new.named)
    for name, _ in recipe.numerics:
        _check_same_type(name, frame, columns[name])
        columns[name] = Vector("double", columns[name].data)  # pandas's NaN must predict NA.
    for factor in recipe.factors:
        column = columns[factor.name]
        _check_same_type(factor.name, frame, column)
        columns[factor.name] = (
            as_coded(column)
            if factor.is_logical
            else with_levels(column, factor.levels, factor.name)
        )
    return replace(
        new, named=new.named | {name: columns[name] for name in recipe.xlevels}
    ), recipe.design(columns, new.n_rows)


def _check_has_predictors(frame: ModelFrame, given: list[str]) -> None:
    """R would quietly take a predictor that new data lack from the caller's variables."""
    terms = frame.terms.without_response()
    for name in _names_read(terms.expansion):
        if name in given:
            continue
        found = terms.env.binding(name)
        is_per_row = (
            isinstance(found, Vector)
            and found.kind != "list"
            and found.n_rows >= max(frame.n_rows, 2)
        )
        if is_per_row or name in (frame.data_names or ()):
            near = did_you_mean(name, given).removeprefix("; did you mean ").rstrip("?")
            raise RlikeError(
                f"'newdata' lacks the predictor '{name}'"
                + (f"; is {near} a misspelling of it?" if near else "")
            )


@lru_cache(maxsize=256)
def _names_read(expansion: Expansion) -> list[str]:
    return list(dict.fromkeys(name for node in expansion.variables for name in all_vars(node)))


def _check_same_type(name: str, fitted: ModelFrame, supplied: Vector) -> None:
    old = (fitted.terms.data_classes or {}).get(name) or data_class(fitted.named[name])
    new = data_class(supplied)
    if old == new or {old, new} <= set(_CODED_CLASSES):
        return
    hint = "; give its levels as text or as a factor" if old in _CODED_CLASSES else ""
    raise RlikeError(
        f'variable \'{name}\' was fitted with type "{old}" but type "{new}" was supplied{hint}'
    )


def design_matrix(frame: ModelFrame, design: Design, recipe: Recipe) -> Vector:
    """The whole design as R's model matrix."""
    check_length(design.n_rows * design.n_columns)
    matrix = make_matrix(design.dense(), frame.row_names, recipe.names or None)
    contrasts = named_list(recipe.contrasts) if recipe.factors else None
    return matrix.with_attrs(assign=integer(recipe.assign), contrasts=contrasts)
