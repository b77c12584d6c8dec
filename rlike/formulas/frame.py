"""The model frame: a formula's variables, on the rows that enter the model.

The order is R's: evaluate every variable on all rows, apply `subset`, drop the rows with missing
values, drop unused levels. Only the columns that the formula names are read, and none is copied
unless rows are left out.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from rlike.base.files.stray_words import check_not_spoilt_numbers
from rlike.base.frames.columns import shared_row_count
from rlike.errors import RlikeError
from rlike.formulas.levels import without_unused_levels
from rlike.formulas.rows import (
    Omitted,
    chosen_rows,
    missing_rows,
    missing_value_error,
    na_rule,
    take_complete,
    unusable_rows,
)
from rlike.formulas.terms import Terms, terms_of
from rlike.formulas.variables import (
    as_column,
    as_table,
    column_names,
    data_class,
    evaluate_argument,
    name_rows,
    scope_of,
    with_state,
)
from rlike.language import Environment, Formula, call_function, evaluate, subset_rows
from rlike.numerics.arrays import Floats, Ints
from rlike.values import Data, RowNames, Vector, make_frame, r_list, to_r


@dataclass(frozen=True, eq=False)
class ModelFrame:
    """`named` has a column for each variable of `terms`, then extras such as "(weights)".

    `source_rows` are the positions of these rows in the data, or None if they are all of them.
    """

    terms: Terms
    named: dict[str, Vector]
    row_names: RowNames
    source_rows: Ints | None = None
    omitted: Omitted | None = None
    data_names: list[str] | None = field(default=None, repr=False)

    @property
    def n_rows(self) -> int:
        return len(self.row_names)

    @property
    def names(self) -> tuple[str, ...]:
        return self.terms.expansion.variable_names

    @cached_property
    def columns(self) -> tuple[Vector, ...]:
        return tuple(self.named[name] for name in self.names)

    @property
    def response(self) -> Vector | None:
        return self.named[self.names[0]] if self.terms.has_response else None

    @property
    def predictors(self) -> dict[str, Vector]:
        """The variables of the right side, by name."""
        return {name: self.named[name] for name in self.names[self.terms.has_response :]}

    @property
    def weights(self) -> Floats | None:
        return self._one_a_row("(weights)") if "(weights)" in self.named else None

    @cached_property
    def offset(self) -> Floats | None:
        """The sum of the `offset` argument and the formula's offsets."""
        names = [self.names[at] for at in self.terms.offsets] + ["(offset)"] * (
            "(offset)" in self.named
        )
        parts = [self._one_a_row(name) for name in names]
        return sum(parts[1:], parts[0]) if parts else None

    def numbers(self, name: str) -> Floats:
        """A column that must be numeric: a vector, or a matrix if it has several columns."""
        column = self.named[name]
        if not column.is_numeric:
            check_not_spoilt_numbers(name, column, self.row_names)
            found = "a factor" if column.is_factor else "text"
            raise RlikeError(f"'{name}' must be numeric, but it is {found}")
        return column.array if len(column) > self.n_rows else column.raw

    def _one_a_row(self, name: str) -> Floats:
        values = self.numbers(name)
        if values.ndim > 1:
            raise RlikeError(f"'{name}' must have one number a row, not {values.shape[1]}")
        return values

    def numeric_response(self) -> Floats:
        if not self.terms.has_response:
            raise RlikeError("the formula needs a response to the left of ~", self.terms.call.span)
        return self.numbers(self.names[0])

    def groups(self, separator: str = ".", drop: bool = False) -> Vector:
        """One factor that crosses the variables of the right side, as `y ~ a + b` groups by."""
        if not self.predictors:
            raise RlikeError("the formula needs a grouping variable to the right of ~")
        return call_function(
            "interaction", r_list(self.predictors.values()), sep=separator, drop=drop
        )

    def take(self, positions: Ints) -> ModelFrame:
        """Some of the rows, with the levels left as they are."""
        named = {name: subset_rows(column, positions) for name, column in self.named.items()}
        source = positions if self.source_rows is None else self.source_rows[positions]
        return ModelFrame(
            self.terms, named, self.row_names.take(positions), source, None, self.data_names
        )

    def with_terms(self, terms: Terms) -> ModelFrame:
        """The same rows under a formula that uses only variables of this one."""
        known = dict(zip(self.names, self.terms.predvars or self.terms.variables, strict=True))
        names = terms.expansion.variable_names
        for name in set(names) - known.keys():
            raise RlikeError(f"the model frame has no variable '{name}'")
        named = {
            name: self.named[name]
            for name in (*names, *(name for name in self.named if name not in known))
        }
        classes = {name: data_class(column) for name, column in named.items()}
        fitted = Terms(terms.expansion, terms.env, tuple(known[name] for name in names), classes)
        return replace(self, terms=fitted, named=named)

    def refuse_non_finite(self) -> None:
        """Raise an error that names a variable and row which no model can be fitted to, if any."""
        for name, column in self.named.items():
            bad = ~np.isfinite(column.raw) if column.is_numeric else column.is_na()
            if bad.any():
                at = int(bad.argmax())
                row = self.row_names.take(np.array([at % self.n_rows])).data[0]
                raise RlikeError(_non_finite_message(name, column, at, row))

    def __r_value__(self) -> Vector:
        frame = make_frame(self.named.values(), self.named, self.row_names)
        attrs = {"names": frame.attrs["names"], "terms": self.terms, "row.names": self.row_names}
        return frame.with_only(attrs | frame.attrs).with_attrs({"na.action": to_r(self.omitted)})


def _non_finite_message(name: str, column: Vector, at: int, row: str) -> str:
    if column.is_na()[at]:
        return f"NA/NaN/Inf in '{name}': row {row} is missing; use na.action = na.omit"
    value = "Inf" if column.raw[at] > 0 else "-Inf"
    cause = ", as the log of 0 is; add a constant or" if "log" in name and value == "-Inf" else ";"
    return f"NA/NaN/Inf in '{name}': row {row} is {value}{cause} leave such rows out with 'subset'"


def build_frame(
    formula: Formula,
    data: Data = None,
    subset: Any = None,
    weights: Any = None,
    offset: Any = None,
    na_action: Any = None,
    drop_unused_levels: bool = True,
    extras: Mapping[str, Any] | None = None,
    allow_empty: bool = False,
) -> ModelFrame:
    """The model frame. `subset`, `weights`, `offset` and `extras` are R code or else data."""
    table = as_table(data)
    data_names = column_names(table)
    scope = scope_of(table, formula.env)
    arguments = {"weights": weights, "offset": offset, **(extras or {})}
    terms, named = _evaluated(terms_of(formula, data_names), arguments, scope)
    columns = list(named.values())
    count = shared_row_count(columns, list(named)) if named else _rows_in(table)
    frame = ModelFrame(
        terms, named, name_rows(data, table, count, terms, columns), None, None, data_names
    )
    chosen = None if subset is None else chosen_rows(subset, scope, frame.row_names)
    kept = _on_usable_rows(frame, chosen, na_rule(na_action))
    if not kept.n_rows and not allow_empty:
        raise RlikeError(f"0 (non-NA) cases: {_why_empty(frame, chosen)}")
    if drop_unused_levels:
        for name, column in kept.named.items():
            if column.is_factor:
                kept.named[name] = without_unused_levels(column, name)
    return kept


def _evaluated(
    terms: Terms, arguments: Mapping[str, Any], scope: Environment
) -> tuple[Terms, dict[str, Vector]]:
    """Each variable and argument on all rows, and the terms with what they learn from those."""
    nodes = terms.predvars or terms.variables
    pairs = zip(terms.expansion.variable_names, nodes, strict=True)
    named = {name: as_column(evaluate(node, scope), name, node, scope) for name, node in pairs}
    if len(named) < len(nodes):
        raise RlikeError("two variables of the formula have the same name; rename the column")
    predvars = terms.predvars or tuple(map(with_state, nodes, named.values()))
    for name, argument in arguments.items():
        if argument is not None and (value := evaluate_argument(argument, scope)) is not None:
            named[f"({name})"] = as_column(value, f"({name})", None, scope)
    classes = {name: data_class(column) for name, column in named.items()}
    return Terms(terms.expansion, terms.env, predvars, classes, terms.specials), named


def _rows_in(table: Vector | Environment | None) -> int:
    return table.n_rows if isinstance(table, Vector) and table.is_frame else 0


def _on_usable_rows(frame: ModelFrame, chosen: Ints | None, rule: str) -> ModelFrame:
    if rule == "pass":
        return frame if chosen is None else frame.take(chosen)
    missing = missing_rows(frame.named)
    if chosen is None and not missing:
        return frame
    rows = frame.row_names
    incomplete = unusable_rows(missing, chosen, len(rows))
    dropped, complete = np.flatnonzero(incomplete), np.flatnonzero(~incomplete)
    if len(dropped) and rule == "fail":
        raise missing_value_error(
            missing, dropped[0] if chosen is None else chosen[dropped[0]], rows
        )
    kept = complete if chosen is None else chosen[complete]
    named = {
        name: take_complete(column, kept, chosen is None) for name, column in frame.named.items()
    }
    omitted = None
    if len(dropped):
        omitted = Omitted(dropped, rows if chosen is None else rows.take(chosen), rule == "exclude")
    return ModelFrame(frame.terms, named, rows.take(kept), kept, omitted, frame.data_names)


def _why_empty(frame: ModelFrame, chosen: Ints | None) -> str:
    if not frame.n_rows:
        return "the data have no rows"
    if chosen is not None and not (chosen >= 0).any():
        return "'subset' leaves no rows"
    counts = {name: flags.sum() for name, flags in missing_rows(frame.named).items()}
    worst = max(counts, key=counts.__getitem__)
    cause = f"'{worst}' is NA in {counts[worst]} of {frame.n_rows}"
    return f"no rows are left once missing values are dropped; {cause}"
