"""R's many ways of giving points: two vectors, one, a matrix, a list, or a formula and data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlike.errors import RlikeError, handling_warnings, warn
from rlike.formulas.frame import build_frame
from rlike.formulas.variables import as_table, scope_of
from rlike.graphics.style import Style
from rlike.language import Formula, Promise, as_formula, written
from rlike.numerics.arrays import Floats, Ints
from rlike.syntax import deparse
from rlike.values import (
    Data,
    RowNames,
    Vector,
    as_floats,
    as_strings,
    as_vector,
    check_length,
    double,
    encode,
    to_vector,
)


class Variable(NamedTuple):
    name: str
    values: Vector

    @property
    def numbers(self) -> Floats:
        """The values as coordinates: a factor's are its level numbers."""
        if self.values.kind == "list":
            raise RlikeError(f"'{self.name}' is a list, and cannot be plotted as one variable")
        if self.values.kind != "character":
            return self.values.raw
        warnings: list[str] = []
        with handling_warnings(warnings.append):
            numbers = as_floats(self.values)
        if np.isnan(numbers).all():
            raise RlikeError(f"'{self.name}' is text; use factor() to plot it as categories")
        if warnings:
            warn(f"'{self.name}' has text that is not a number, which is not plotted")
        return numbers


class FormulaVariables(NamedTuple):
    response: Variable | None
    predictors: list[Variable]
    style: Style
    row_names: RowNames


def named(parameter: str, value: Data) -> Variable:
    """An argument, under the name that the caller wrote for it."""
    return Variable(deparse(written(parameter, value)), to_vector(value))


def is_formula(value: Data) -> bool:
    return isinstance(value, Formula | str)


def columns_of(table: Vector) -> list[Variable]:
    """The columns of a matrix, or the entries of a data frame or list. Others are one column."""
    if table.kind == "list":
        columns, names = [as_vector(item) for item in table.data], table.names
    else:
        shaped = (
            table.data.reshape(table.n_rows, -1, order="F") if table.dim else table.data[:, None]
        )
        columns = [Vector(table.kind, column, table.element_attrs()) for column in shaped.T]
        names = table.dimnames[1] if table.dimnames and len(table.dimnames) > 1 else None
    labels = map(str, range(1, len(columns) + 1)) if names is None else names
    return list(map(Variable, labels, columns))


def formula_variables(
    formula: Data, data: Data, subset: Promise | Data, style: Style
) -> FormulaVariables:
    """A formula's variables on the chosen rows, NAs and all, and the style on the same rows.

    As in R, a graphical parameter such as `col = group` may name columns of the data.
    """
    frame = build_frame(
        as_formula(formula), data, subset, na_action="na.pass", drop_unused_levels=False
    )
    table = as_table(data)
    unevaluated = {
        name: Promise(given.node, scope_of(table, given.env))
        for name, given in style.given.items()
        if isinstance(given, Promise) and given.code is not None and data is not None
    }
    style = style.without(*unevaluated).over(**unevaluated)
    if frame.source_rows is not None:
        style = style.on_rows(frame.source_rows)
    variables = list(map(Variable, frame.names, frame.columns))
    response = variables.pop(0) if frame.terms.has_response else None
    return FormulaVariables(response, variables, style, frame.row_names)


def pair(x: Data, y: Data) -> tuple[Variable, Variable]:
    """The horizontal and vertical variables of `plot(x, y)`, `lines(x)` and the like."""
    first = named("x", x)
    if y is not None:
        second = named("y", y)
    elif first.values.kind == "list" or first.values.is_matrix:
        first, second = _two_columns(first)
    else:
        first, second = _index_of(first.values), first
    if len(first.values) != len(second.values):
        counts = f"{len(first.values)} and {len(second.values)}"
        raise RlikeError(f"'x' and 'y' lengths differ ({counts})")
    return first, second


def _two_columns(table: Variable) -> tuple[Variable, Variable]:
    values = table.values
    if values.kind == "list" and not values.is_frame:
        if values.get("x") is None or values.get("y") is None:
            raise RlikeError("'x' is a list, but does not have components 'x' and 'y'")
        return Variable(f"{table.name}$x", values.get("x")), Variable(
            f"{table.name}$y", values.get("y")
        )
    columns = columns_of(values)
    if len(columns) < 2:
        return _index_of(columns[0].values), columns[0]
    if not values.is_frame and not (values.dimnames and values.dimnames[1] is not None):
        columns = [each._replace(name=f"{table.name}[,{each.name}]") for each in columns]
    return columns[0], columns[1]


def _index_of(values: Vector) -> Variable:
    if timing := values.attrs.get("tsp"):
        return Variable("Time", double(np.linspace(timing.data[0], timing.data[1], len(values))))
    return Variable("Index", double(np.arange(1.0, len(values) + 1)))


def coordinates(
    x: Data, y: Data, style: Style, data: Data = None, subset: Promise | Data = None
) -> tuple[Floats, Floats, Style]:
    """The numbers that `points`, `lines` and `text` are given, in any of R's forms."""
    if not is_formula(x):
        warn_if_not_for_formula(data, subset)
        across, up = pair(x, y)
        return across.numbers, up.numbers, style
    found = formula_variables(x, y if data is None else data, subset, style)
    if found.response is None or len(found.predictors) != 1:
        raise RlikeError("the formula must have one variable on each side, as in y ~ x")
    return found.predictors[0].numbers, found.response.numbers, found.style


def warn_if_not_for_formula(data: Data, subset: Promise | Data) -> None:
    for name, given in (("data", data), ("subset", subset)):
        if given is not None:
            warn(f'"{name}" is not a graphical parameter; it applies only to a formula')


def group_codes(factors: Sequence[Variable], separator: str = ".") -> tuple[Ints, list[str]]:
    """Each row's combination of levels (-1 for NA), and their names. The first varies fastest."""
    codes, names = np.zeros(len(factors[0].values), dtype=np.intp), [""]
    for position, factor in enumerate(factors):
        own, levels = encode(factor.values)
        check_length(100 * len(names) * len(levels))
        codes = np.where((own < 0) | (codes < 0), -1, codes + len(names) * own.astype(np.intp))
        joint = separator * bool(position)
        names = [f"{name}{joint}{level}" for level in as_strings(levels) for name in names]
    return codes, names


def split(values: Vector, codes: Ints, names: Sequence[str]) -> list[Variable]:
    """The values of each group, in their original order."""
    order = np.argsort(codes, kind="stable")
    starts = np.searchsorted(codes[order], np.arange(len(names)))
    return list(map(Variable, names, map(values.take, np.split(order, starts)[1:])))


def rows_by_group(factors: Sequence[Variable], count: int) -> dict[str, Ints]:
    """The rows of each combination of levels that occurs. With no factors, all are in one."""
    if not factors:
        return {"": np.arange(count)}
    codes, names = group_codes(factors)
    return {names[code]: np.flatnonzero(codes == code) for code in np.unique(codes[codes >= 0])}


def finite_in_order(values: Floats) -> Floats:
    ordered = np.sort(values)
    return ordered[ordered.searchsorted(-np.inf, "right") : ordered.searchsorted(np.inf)]
