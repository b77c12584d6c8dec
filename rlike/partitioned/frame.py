"""The model frame of a Dask frame: the passes that take a formula to a triangle."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from rlike.errors import RlikeError, UnsupportedError, handling_warnings, warn
from rlike.formulas.design import build_design
from rlike.formulas.factor_contrasts import as_coded
from rlike.formulas.frame import ModelFrame
from rlike.formulas.recipe import Recipe
from rlike.formulas.rows import Omitted, na_rule
from rlike.formulas.terms import Terms, terms_of
from rlike.language import Formula, Promise
from rlike.numerics.design import Design
from rlike.numerics.least_squares import Triangle
from rlike.partitioned.absent_rows import AbsentRows
from rlike.partitioned.levels import rows_of_each_level, with_one_meaning
from rlike.partitioned.passes import DaskFrame, no_rows, one_pass, with_columns
from rlike.partitioned.plan import Plan, Tally, merge_reductions, reduce_partition
from rlike.partitioned.row_by_row import Rewriter
from rlike.syntax import Node, all_vars, parse_expression
from rlike.values import Data, RowNames, Vector

_NO_CASES = "0 (non-NA) cases: no rows are left after 'subset' and once missing values are dropped"


@dataclass(frozen=True, eq=False, kw_only=True)
class PartitionedFrame(ModelFrame):
    """A model frame whose rows stay in `data`, with all that the passes over them found.

    `specimen` is the model frame of the `few_rows`, which has the same types and levels.
    """

    data: DaskFrame
    plan: Plan
    few_rows: pd.DataFrame
    specimen: ModelFrame
    design: Design
    recipe: Recipe
    triangle: Triangle
    tally: Tally

    @property
    def weights(self) -> Any:
        return AbsentRows(self.n_rows) if "(weights)" in self.named else None

    @property
    def offset(self) -> Any:
        return None if self.specimen.offset is None else AbsentRows(self.n_rows)

    def narrowed(self, terms: Terms, contrasts: Data) -> PartitionedFrame | None:
        """The frame for other terms, if their triangle can be taken from this one's."""
        names = set(terms.expansion.variable_names)
        # Without a variable that has missing values, some omitted rows might come back.
        if not self.tally.incomplete <= names <= set(self.names):
            return None
        specimen = self.specimen.with_terms(terms)
        design, recipe = _designed(specimen, contrasts)
        places = {key: at for at, key in enumerate(self.recipe.keys)}
        if not places.keys() >= set(recipe.keys):
            return None
        predvars = dict(zip(self.names, self.terms.predvars or (), strict=True))
        known = tuple(predvars[name] for name in specimen.names)
        return replace(
            self,
            terms=Terms(terms.expansion, terms.env, known, specimen.terms.data_classes),
            named={name: self.named[name] for name in specimen.named},
            plan=replace(
                self.plan, expansion=terms.expansion, variables=specimen.terms.predvars or ()
            ),
            specimen=specimen,
            design=_without_rows(design, self.n_rows),
            recipe=recipe,
            triangle=self.triangle.select([places[key] for key in recipe.keys]),
        )


def read_frame(formula: Formula, given: Mapping[str, Any], contrasts: Data) -> PartitionedFrame:
    """Make the passes. `given` are the arguments of `lm`."""
    messages: list[str] = []
    with handling_warnings(messages.append):
        frame = _read(formula, given, contrasts)
    for message in dict.fromkeys(messages):  # Each pass evaluates the same code.
        warn(message)
    return frame


def _read(formula: Formula, given: Mapping[str, Any], contrasts: Data) -> PartitionedFrame:
    data_names = list(map(str, given["data"].columns))
    terms = terms_of(formula, data_names)
    data, plan, predvars = make_plan(terms, given)
    few_rows = _few_rows(data, plan)
    specimen = plan.frame(few_rows, drop_unused_levels=True)
    if specimen.numeric_response().ndim > 1:
        raise UnsupportedError("with a Dask frame, the response must be one column")
    # Contrasts may be the caller's own functions, which only the formula's environment has.
    design, recipe = _designed(specimen.with_terms(terms), contrasts)
    reduced = one_pass(data, partial(reduce_partition, plan, recipe), merge_reductions)
    if reduced is None or not reduced[1].n_rows:
        raise RlikeError(_NO_CASES)
    triangle, tally = reduced
    if not triangle.n_rows:
        raise RlikeError("no rows are left to fit: every weight is zero")
    rows: Any = AbsentRows(tally.n_rows)
    dropped: Any = AbsentRows(tally.n_omitted)
    return PartitionedFrame(
        Terms(terms.expansion, terms.env, predvars, specimen.terms.data_classes),
        {name: Vector(each.kind, rows, each.attrs) for name, each in specimen.named.items()},
        RowNames(rows),
        rows,
        Omitted(dropped, RowNames(rows), plan.na_action == "exclude") if len(dropped) else None,
        data_names,
        data=data,
        plan=plan,
        few_rows=few_rows,
        specimen=specimen,
        design=_without_rows(design, tally.n_rows),
        recipe=recipe,
        triangle=triangle,
        tally=tally,
    )


def make_plan(terms: Terms, given: Mapping[str, Any]) -> tuple[DaskFrame, Plan, tuple[Node, ...]]:
    """The columns that are needed, the plan for their partitions, and the code for new data."""
    names = (name for name in ("subset", "weights", "offset") if given.get(name) is not None)
    arguments = {name: _code(name, given[name]) for name in names}
    nodes = terms.predvars or terms.variables
    read = {name for node in (*nodes, *arguments.values()) for name in all_vars(node)}
    data = with_one_meaning(with_columns(given["data"], read))
    rewriter = Rewriter(data, terms.env, list(map(str, given["data"].columns)))
    arguments = {name: rewriter.rewritten(node) for name, node in arguments.items()}
    pairs = [rewriter.variable(node) for node in nodes]
    variables = tuple(code for _, code in pairs)
    plan = Plan(terms.expansion, variables, arguments, na_rule(given.get("na_action")))
    return data, plan, tuple(code for code, _ in pairs)


def _code(name: str, argument: Any) -> Node:
    if isinstance(argument, Promise):
        return argument.node
    if not isinstance(argument, str | Node):
        example = "x > 0" if name == "subset" else "w"
        raise UnsupportedError(
            f"with a Dask frame, '{name}' must be R code on its columns, such as \"{example}\"; "
            "add other values to the frame with assign()"
        )
    return parse_expression(argument) if isinstance(argument, str) else argument


def _few_rows(data: DaskFrame, plan: Plan) -> pd.DataFrame:
    """A row for each level. A model of numbers alone needs none, and so no pass for them."""
    rows = no_rows(data)
    if plan.labelling(rows)[0]:
        rows = rows_of_each_level(data, plan.labelling)
        if not len(rows):
            raise RlikeError(_NO_CASES)
    return rows


def _designed(specimen: ModelFrame, contrasts: Data) -> tuple[Design, Recipe]:
    """With one row a level, any word among numbers in text would look like a rare slip."""
    texts = {
        name: as_coded(each) for name, each in specimen.named.items() if each.kind == "character"
    }
    return build_design(replace(specimen, named=specimen.named | texts), contrasts)


def _without_rows(design: Design, count: int) -> Design:
    rows: Any = AbsentRows(count)
    codings = tuple(coding._replace(cells=rows) for coding in design.codings)
    return Design(count, (rows,) * len(design.variables), design.products, codings)
