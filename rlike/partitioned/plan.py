"""What a worker does with a partition: its model frame, its design and its triangle."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd

from rlike.errors import UnsupportedError
from rlike.formulas.algebra import Expansion
from rlike.formulas.factor_contrasts import as_coded
from rlike.formulas.frame import ModelFrame, build_frame
from rlike.formulas.levels import with_levels
from rlike.formulas.recipe import Recipe
from rlike.formulas.rows import missing_rows
from rlike.formulas.terms import Terms
from rlike.formulas.variables import data_class, evaluate_in
from rlike.language.library import EVERY_FUNCTION
from rlike.models.linear import reduce_frame
from rlike.numerics.arrays import Ints
from rlike.numerics.design import Design
from rlike.numerics.least_squares import Triangle
from rlike.syntax import Node
from rlike.values import Vector, to_r


@dataclass(frozen=True)
class Plan:
    """A model's code, all of it row by row. It holds nothing of the caller's, so it can travel.

    `arguments` are those of `subset`, `weights` and `offset` that were given.
    """

    expansion: Expansion
    variables: tuple[Node, ...]
    arguments: Mapping[str, Node]
    na_action: str

    def terms(self, data_classes: dict[str, str] | None = None) -> Terms:
        return Terms(self.expansion, EVERY_FUNCTION, self.variables, data_classes)

    def frame(self, rows: pd.DataFrame, drop_unused_levels: bool = False) -> ModelFrame:
        table, arguments = to_r(rows), self.arguments
        subset = evaluate_in(arguments.get("subset"), table, EVERY_FUNCTION)
        if subset is not None and subset.kind != "logical":
            raise UnsupportedError("with a Dask frame, 'subset' must be a condition on its columns")
        frame = build_frame(
            self.terms(),
            *(table, subset, arguments.get("weights"), arguments.get("offset"), self.na_action),
            drop_unused_levels=drop_unused_levels,
            allow_empty=True,
        )
        if subset is None or frame.omitted is None or not frame.omitted.exclude:
            return frame
        # R renames a row whose condition is NA, but a lazy result must keep the data's index.
        names = table.row_names.take(np.flatnonzero(subset.data != 0))
        return replace(frame, omitted=frame.omitted._replace(all_row_names=names))

    def incomplete(self, rows: pd.DataFrame) -> frozenset[str]:
        """The variables that have missing values."""
        return frozenset(missing_rows(build_frame(self.terms(), rows, na_action="na.pass").named))

    def labelling(self, rows: pd.DataFrame) -> tuple[dict[str, Vector], Ints | None]:
        """The variables that are not numbers, on the rows that enter the model."""
        frame = self.frame(rows)
        coded = {name: each for name, each in frame.named.items() if not _is_numbers(each)}
        return coded, frame.source_rows


def _is_numbers(column: Vector) -> bool:
    return column.is_numeric and column.kind != "logical"


def design_of(frame: ModelFrame, recipe: Recipe) -> Design:
    """A partition's design, with columns for the levels of all partitions."""
    columns = dict(frame.named)
    for name, _ in recipe.numerics:
        _check_type(name, columns[name], columns[name].is_numeric)
    for name, levels, _, _, is_logical in recipe.factors:
        column = columns[name]
        _check_type(name, column, data_class(column) == "logical" or not is_logical)
        columns[name] = as_coded(column) if is_logical else with_levels(column, levels, name)
    return recipe.design(columns, frame.n_rows)


def _check_type(name: str, column: Vector, is_expected: bool) -> None:
    if not is_expected:
        found = data_class(column)
        raise UnsupportedError(
            f"'{name}' must have one type in all partitions, but is {found} here"
        )


class Tally(NamedTuple):
    """What a fit needs to know of some rows, besides their triangle.

    `incomplete` names the variables that may be why rows were omitted.
    """

    n_rows: int
    n_omitted: int
    incomplete: frozenset[str]
    log_weights: float = 0.0
    lightest: float = math.inf
    heaviest: float = -math.inf

    @classmethod
    def of(cls, frame: ModelFrame, incomplete: frozenset[str]) -> Tally:
        omitted, weights = len(frame.omitted.positions) if frame.omitted else 0, frame.weights
        if weights is None or not len(weights):
            return cls(frame.n_rows, omitted, incomplete)
        logs = np.log(weights[weights > 0]).sum()
        return cls(frame.n_rows, omitted, incomplete, logs, weights.min(), weights.max())

    def merge(self, other: Tally) -> Tally:
        return Tally(
            self.n_rows + other.n_rows,
            self.n_omitted + other.n_omitted,
            self.incomplete | other.incomplete,
            self.log_weights + other.log_weights,
            min(self.lightest, other.lightest),
            max(self.heaviest, other.heaviest),
        )


def reduce_partition(plan: Plan, recipe: Recipe, rows: pd.DataFrame) -> tuple[Triangle, Tally]:
    frame = plan.frame(rows)
    if frame.n_rows and (frame.weights is None or frame.weights.any()):
        triangle = reduce_frame(frame, design_of(frame, recipe), frame.numeric_response())
    else:
        frame.refuse_non_finite()
        width = len(recipe.names)
        triangle = Triangle(np.zeros((width + 1, width + 1), order="F"), width, 0)
    return triangle, Tally.of(frame, plan.incomplete(rows) if frame.omitted else frozenset())


def merge_reductions(parts: Sequence[tuple[Triangle, Tally]]) -> tuple[Triangle, Tally]:
    triangles, tallies = zip(*parts, strict=True)
    return reduce(Triangle.merge, triangles), reduce(Tally.merge, tallies)
