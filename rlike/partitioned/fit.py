"""The record of a fit to a Dask frame, and how `add1` and `step` fit other terms to its data."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from rlike.formulas.recipe import Recipe
from rlike.formulas.terms import Terms
from rlike.formulas.terms_functions import formula as formula_of
from rlike.language import Environment, Formula
from rlike.models.calls import ModelCall
from rlike.models.linear import LinearFit, left_out, refuse_aliased
from rlike.models.summary_text import QUARTILES
from rlike.numerics.arrays import Floats
from rlike.numerics.least_squares import Solution, Triangle
from rlike.partitioned.frame import PartitionedFrame, read_frame
from rlike.partitioned.plan import Plan, design_of
from rlike.partitioned.quantiles import exact_quantiles
from rlike.selection.refitting import Designed, Refitter, refitter_for
from rlike.values import record

Kind = TypeVar("Kind", bound="PartitionedFit")


@record
class PartitionedFit(LinearFit):
    """A linear model whose rows are in the partitions of a Dask frame."""

    frame: PartitionedFrame

    @property
    def n_observations(self) -> int:
        return self.triangle.n_rows

    @property
    def log_weights(self) -> float:
        return self.frame.tally.log_weights

    @property
    def solved(self) -> Solved:
        return Solved(self.frame.plan, self.recipe, self.triangle, self.solution, self.tol)

    @cached_property
    def residual_quartiles(self) -> Floats:
        """The least, the quartiles and the greatest of the weighted residuals: two passes."""
        return exact_quantiles(self.frame.data, partial(_residuals, self.solved), QUARTILES)


@record
class PartitionFit(LinearFit):
    """The rows of one partition under the solution for them all."""

    @property
    def residual_df(self) -> int:
        return self.triangle.n_rows - self.solution.rank


class Solved(NamedTuple):
    """What a worker needs of a fit, to give results for its own rows."""

    plan: Plan
    recipe: Recipe
    triangle: Triangle
    solution: Solution
    tol: float

    def on(self, rows: pd.DataFrame, origin: Any = None) -> PartitionFit:
        frame = self.plan.frame(rows)
        design = design_of(frame, self.recipe)
        return PartitionFit(origin, frame, design, self.recipe, frozenset(), *self[2:])


def _residuals(solved: Solved, rows: pd.DataFrame) -> Floats:
    fit = solved.on(rows)
    return fit.pearson_residuals if fit.frame.n_rows else np.empty(0)


def fit_partitioned(kind: type[Kind], function: Any, given: Mapping[str, Any]) -> Kind:
    """A record of the class `kind`, from the arguments that were `given` to `lm`."""
    formula = given["formula"]
    formula = formula if isinstance(formula, Formula) else formula_of(formula)
    frame = read_frame(formula, given, given["contrasts"])
    solution = frame.triangle.solve(given["tol"])
    if not given["singular_ok"]:
        refuse_aliased(solution, frame.recipe)
    origin = ModelCall.of(function, given, formula=formula, data=given["data"].copy())
    unwanted = left_out(**{name: given[name] for name in ("model", "x", "y", "qr")})
    shared = origin, frame, frame.design, frame.recipe, unwanted, frame.triangle
    return kind(*shared, solution, given["tol"])


class _PartitionedRefitter(Refitter):
    """Reads the data only for terms whose columns are in no triangle that it has."""

    def __init__(self, fit: PartitionedFit, *homes: Environment) -> None:
        super().__init__(fit, *homes)
        self._frames = [fit.frame]

    def designed(self, terms: Terms) -> Designed:
        names = terms.expansion.variable_names
        contrasts = {
            name: each for name, each in self.fit.recipe.contrasts.items() if name in names
        }
        frame = next(filter(None, (each.narrowed(terms, contrasts) for each in self._frames)), None)
        if frame is None:
            frame = read_frame(terms, self.fit.origin.values or {}, contrasts)
            self._frames.append(frame)
        return Designed(frame, frame.design, frame.recipe)

    def triangle(self, designed: Designed) -> Triangle:
        assert isinstance(designed.frame, PartitionedFrame)
        return designed.frame.triangle


refitter_for.register(PartitionedFit, _PartitionedRefitter)
