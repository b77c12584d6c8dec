"""Contingency tables."""

from __future__ import annotations

from types import EllipsisType
from typing import Literal

import numpy as np

from rlike.base.frames.columns import Part, entries_of, parts_of
from rlike.base.frames.factors import add_na, code_as_factor, drop_levels, level_list
from rlike.base.frames.formula_variables import formula_variables
from rlike.base.frames.grids import axis_labels
from rlike.base.frames.grouping import Grouping
from rlike.errors import RlikeError
from rlike.language import Dots, Formula, Function, Promise, as_formula, matched_call, r_function
from rlike.syntax import Symbol
from rlike.values import (
    Kind,
    Value,
    Vector,
    as_strings,
    as_vector,
    character,
    integer,
    make_factor,
    r_list,
)

UseNa = Literal["no", "ifany", "always"]
_NA_AND_NAN = character([None, "NaN"])


@r_function("table")
def _table(
    dots: Dots,
    exclude: Value = _NA_AND_NAN,
    use_na: UseNa | None = None,
    dnn: list[str] | EllipsisType | None = ...,
    deparse_level: int = 1,
) -> Vector:
    parts = classifying_parts(dots, None if dnn is ... else dnn, deparse_level)
    table = count_table(parts, exclude, use_na)
    return table if dnn else table.with_attrs(dimnames=table.attrs["dimnames"].with_only())


def classifying_parts(dots: Dots, names: list[str] | None, deparse_level: int = 1) -> list[Part]:
    """The variables to tabulate, named after the code that gave them if it is a bare name."""
    parts = parts_of(dots)
    if not parts:
        raise RlikeError("nothing to tabulate")

    def named(part: Part) -> Part:
        spelt = deparse_level == 2 or (deparse_level == 1 and isinstance(part.node, Symbol))
        return part._replace(name=part.name or (part.code if spelt else ""))

    if len(parts) == 1 and (listed := as_vector(parts[0].value)).kind == "list":
        stem = named(parts[0]).name
        entries = enumerate(entries_of(listed), start=1)
        parts = [Part(each.name or f"{stem}.{number}", each.value) for number, each in entries]
    if names is None:
        return list(map(named, parts))
    if len(names) != len(parts):
        raise RlikeError(f"'dnn' has {len(names)} names for {len(parts)} variables")
    return [part._replace(name=name) for part, name in zip(parts, names, strict=True)]


def count_table(
    parts: list[Part], exclude: Value = _NA_AND_NAN, use_na: UseNa | None = None
) -> Vector:
    use_na = use_na or ("no" if None in as_strings(exclude).tolist() else "ifany")
    factors = [
        Part(part.name, _classified(as_vector(part.value), exclude, use_na)) for part in parts
    ]
    grouping = Grouping.of(factors)
    return grouping.as_array(integer(grouping.totals()), "table")


def _classified(x: Vector, exclude: Value, use_na: UseNa) -> Vector:
    if exclude is _NA_AND_NAN and use_na == "no":
        return x if x.is_factor else code_as_factor(x, exclude=exclude)
    if exclude is _NA_AND_NAN:
        exclude = None
    if not x.is_factor:
        x = code_as_factor(x, exclude=None)
    elif use_na != "no":
        x = add_na(x, ifany=True)
    if exclude is None and use_na != "always":
        return x
    excluded = set(as_strings(exclude)) | ({None} if use_na == "no" else set())
    levels = [level for level in level_list(x) if level not in excluded]
    if use_na == "always" and None not in levels:
        levels.append(None)
    return code_as_factor(x, character(levels), exclude=None)


@r_function("xtabs", package="stats")
def _xtabs(
    formula: Formula | None = None,
    data: Value = None,
    subset: Promise | None = None,
    *,
    na_action: Function | None = None,
    na_rm: bool = False,
    add_na: bool = False,
    drop_unused_levels: bool = False,
) -> Vector:
    variables = formula_variables(formula or as_formula("~ ."), data, subset)
    variables = variables.handled_by(na_action) if na_action else variables
    use_na: UseNa = "ifany" if add_na else "no"
    factors = [_classified(as_vector(part.value), _NA_AND_NAN, use_na) for part in variables.right]
    factors = list(map(drop_levels, factors)) if drop_unused_levels else factors
    grouping = Grouping(factors, [part.name for part in variables.right])
    if variables.left:
        table = _summed_table(grouping, as_vector(variables.left[0].value), na_rm)
    else:
        table = grouping.as_array(integer(grouping.totals()), "xtabs", "table")
    return table.with_attrs(call=matched_call(_xtabs))


def _summed_table(grouping: Grouping, weights: Vector, na_rm: bool) -> Vector:
    """The totals in each cell. The columns of a matrix make one more dimension."""
    if not weights.is_numeric:
        raise RlikeError("the left side of the formula must be counts or other numbers")
    columns = weights.data.reshape(-1, len(grouping))
    if na_rm:
        columns = np.where(np.isnan(columns), 0, columns)
    totals = [grouping.totals(each) for each in columns]
    if len(columns) > 1:
        layers = make_factor(np.arange(0), axis_labels(weights)[1])
        grouping = Grouping([*grouping.factors, layers], [*grouping.names, ""])
    kind: Kind = "double" if weights.kind == "double" else "integer"
    return grouping.as_array(Vector(kind, np.concatenate(totals)), "xtabs", "table")


@r_function("as.table")
def as_table(x: Vector) -> Vector:
    if "table" in x.classes:
        return x
    if x.kind == "list":
        raise RlikeError("cannot coerce to a table")
    if not x.dim:
        x = x.with_only({"dim": integer(len(x)), "dimnames": r_list([x.attrs.get("names")])})
    names = x.attrs["dimnames"].attrs.get("names") if "dimnames" in x.attrs else None
    return x.with_attrs({"dimnames": r_list(axis_labels(x), names), "class": character("table")})


@r_function("is.table")
def _is_table(x: Value) -> bool:
    return isinstance(x, Vector) and "table" in x.classes
