"""`step` and MASS's `stepAIC`: add or drop one term at a time for as long as that helps."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np

from rlike.display import Table
from rlike.errors import RlikeError
from rlike.formulas.terms import Terms
from rlike.formulas.variables import column_names
from rlike.language import calling_environment, checked, one_of, r_function
from rlike.models.linear import LinearFit
from rlike.selection.comparison import Criterion, Test, compare, with_mass_names
from rlike.selection.neighbours import Neighbours, larger_models, smaller_models
from rlike.selection.progress import progress
from rlike.selection.refitting import Refitter, refitter_for, selectable
from rlike.selection.scopes import changed, may_join, may_leave, scope_terms
from rlike.selection.step_reports import (
    Moves,
    Visit,
    kept_table,
    moves_text,
    path_table,
    visit_text,
)
from rlike.session import current_session
from rlike.values import Data, Vector, to_r

Direction: TypeAlias = Literal["both", "backward", "forward"]
CriterionName: TypeAlias = Literal["AIC", "AICc"]
Model = TypeVar("Model")

_SMALLEST_RISE = 1e-7


@r_function("step", package="stats")
def step(
    object: Model,
    scope: Data = None,
    scale: float = 0,
    direction: Direction | None = None,
    trace: float = 1,
    keep: Callable[[Any, float], Any] | None = None,
    steps: int = 1000,
    k: float = 2,
    *,
    test: Test = "none",
    criterion: CriterionName = "AIC",
    data: Data = None,
) -> Model:
    """Choose a model by AIC, one term at a time. `step_path` of the result lists the steps.

    scope: the largest model, or {"lower": ..., "upper": ...}; each a formula or a fit.
    direction: "both" if there is a scope, and otherwise "backward", unless it is given.
    trace: whether to print each step's table.
    keep: a function of each model and its AIC; its results are the component `keep`.
    k: the penalty for a coefficient; log(n) gives BIC.
    criterion: "AICc" adds the correction for small samples.
    data: as in R, it has no effect; the model's own data are used.
    """
    search = _Search.of(
        selectable(object, "step"), scope, direction, _criterion(scale, k, criterion), test
    )
    return search.run(steps, bool(trace), keep)  # type: ignore[return-value]


@r_function("stepAIC", package="MASS")
def step_aic(
    object: Model,
    scope: Data = None,
    scale: float = 0,
    direction: Direction | None = None,
    trace: float = 1,
    keep: Callable[[Any, float], Any] | None = None,
    steps: int = 1000,
    *,
    k: float = 2,
    test: Test = "none",
    criterion: CriterionName = "AIC",
    data: Data = None,
) -> Model:
    """`step`, with MASS's headings for the tests and for the table of steps."""
    search = _Search.of(
        selectable(object, "stepAIC"), scope, direction, _criterion(scale, k, criterion), test
    )
    return replace(search, is_mass=True).run(steps, bool(trace), keep)  # type: ignore[return-value]


@checked
def step_path(object: LinearFit) -> Table:
    """The steps by which `step` reached a model: R's `$anova`."""
    if "anova" not in object.added:
        raise RlikeError("this model is not a result of step()")
    return Table.from_r(to_r(object.added["anova"]))


def _criterion(scale: float, k: float, name: CriterionName) -> Criterion:
    is_corrected = one_of("criterion", name, CriterionName) == "AICc"
    if is_corrected and (scale or k != 2):
        raise RlikeError(
            "AICc has its own penalty, and estimates the variance: leave out 'k' and 'scale'"
        )
    return Criterion(scale, k, is_corrected)


def _bounds(model: Terms, scope: Data) -> tuple[Terms | None, Terms | None]:
    if scope is None:
        return None, model
    if isinstance(scope, Vector) and scope.kind == "list":
        scope = dict(zip(column_names(scope) or (), scope.data, strict=False))
    if not isinstance(scope, Mapping):
        return None, scope_terms(model, scope)
    if unknown := scope.keys() - {"lower", "upper"}:
        raise RlikeError(f"'scope' has the parts 'lower' and 'upper', not '{min(unknown)}'")
    lower, upper = (
        None if each is None else scope_terms(model, each)
        for each in map(scope.get, ("lower", "upper"))
    )
    return lower, upper


@dataclass(frozen=True)
class _Search:
    refitter: Refitter
    lower: Terms | None
    upper: Terms | None
    direction: Direction
    criterion: Criterion
    test: Test
    is_mass: bool = False

    @classmethod
    def of(
        cls,
        fit: LinearFit,
        scope: Data,
        direction: Direction | None,
        criterion: Criterion,
        test: Test,
    ) -> _Search:
        direction = one_of(
            "direction", direction or ("backward" if scope is None else "both"), Direction
        )
        refitter = refitter_for(fit, calling_environment(), fit.frame.terms.env)
        return cls(
            refitter,
            *_bounds(fit.frame.terms, scope),
            direction,
            criterion,
            one_of("test", test, Test),
        )

    def run(self, steps: int, trace: bool, keep: Callable[[Any, float], Any] | None) -> LinearFit:
        write = current_session().write
        visits = [self._start()]
        label = "AICc" if self.criterion.is_corrected else "AIC"
        if trace:
            write(visit_text(visits[0], label))
        fit = visits[0].fit
        with progress("step") as report:
            while len(visits) <= steps and (change := self._best_change(fit, trace)):
                visit = self._visit(fit, change)
                fit = visit.fit
                if trace:
                    write(visit_text(visit, label))
                else:
                    report(f"{len(visits)} steps, {label} {visit.value:.2f}")
                if visit.value >= visits[-1].value + _SMALLEST_RISE:
                    break
                visits.append(visit)
        added = {"anova": path_table(visits, fit, self.criterion.name(fit), self.is_mass)}
        return replace(fit, added=added | ({"keep": kept_table(visits, keep)} if keep else {}))

    def _start(self) -> Visit:
        fit = self.refitter.fit
        value = self.criterion.of(fit)
        if math.isnan(value) or value == -math.inf:
            state = "not defined" if math.isnan(value) else "-infinity"
            raise RlikeError(f"AIC is {state} for this model, so 'step' cannot proceed")
        return Visit("", _with_own_formula(fit), value)

    def _visit(self, fit: LinearFit, change: str) -> Visit:
        sign, _, label = change.partition(" ")
        designed = self.refitter.designed(changed(fit.frame.terms, sign, [label]))
        if designed.frame.n_rows != fit.frame.n_rows:
            counts = f"'{change}' takes it from {fit.frame.n_rows} to {designed.frame.n_rows}"
            raise RlikeError(f"number of rows in use has changed: remove missing values? {counts}")
        refitted = _with_own_formula(self.refitter.refit(designed))
        return Visit(change, refitted, self.criterion.of(refitted))

    def _best_change(self, fit: LinearFit, trace: bool) -> str | None:
        """Such as "- x", or None if the model is best left as it is."""
        model, with_scores = fit.frame.terms, self.test == "Rao"
        leaving = may_leave(model, self.lower)
        joining = {} if self.upper is None else may_join(model, self.upper)
        tables = []
        if leaving and self.direction != "forward":
            tables.append(self._moves(fit, smaller_models(fit, leaving, with_scores)))
            if len(aliased := np.flatnonzero(tables[0].columns["Df"] == 0)):
                return tables[0].labels[aliased[-1]]
        if joining and self.direction != "backward":
            tables.append(self._moves(fit, larger_models(fit, joining, with_scores, self.refitter)))
        if not tables:
            return None
        moves = _ranked(tables, self.criterion.name(fit))
        if trace:
            current_session().write(moves_text(moves))
        return None if moves.labels[0] == "<none>" else moves.labels[0]

    def _moves(self, fit: LinearFit, models: Neighbours) -> Moves:
        columns = compare(fit, models, self.criterion, self.test)
        labels = [
            "<none>",
            *(f"{'+' if models.is_adding else '-'} {label}" for label in models.labels),
        ]
        return Moves(labels, with_mass_names(columns) if self.is_mass else columns)


def _ranked(tables: list[Moves], criterion: str) -> Moves:
    """The moves that change the model's rank, and staying put, with the best first."""
    first, *others = tables
    labels = first.labels + [label for other in others for label in other.labels[1:]]
    columns = {
        name: np.concatenate([column, *(other.columns[name][1:] for other in others)])
        for name, column in first.columns.items()
    }
    order = np.argsort(columns[criterion], kind="stable")
    order = order[columns["Df"][order] != 0]
    return Moves(
        [labels[at] for at in order], {name: column[order] for name, column in columns.items()}
    )


def _with_own_formula(fit: LinearFit) -> LinearFit:
    """The fit with a call that spells out its terms, and that `update` can make again."""
    origin, changes = fit.origin, {"formula": fit.frame.terms.formula}
    values = None if origin.values is None else {**origin.values, **changes}
    return replace(fit, origin=replace(origin, node=origin.changed(changes), values=values))
