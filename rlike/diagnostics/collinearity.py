"""Variance inflation factors, and the exact dependencies among a model's columns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np

from rlike.base.matrices.construction import as_matrix
from rlike.base.text.fractions import fractions
from rlike.diagnostics.auxiliary import bare_regression, regress
from rlike.diagnostics.deletions import linear
from rlike.display import Matrix, NamedVector, Table, render
from rlike.errors import RlikeError, warn
from rlike.language import Formula, r_function
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.decimals import zap_small
from rlike.numerics.design import Design
from rlike.session import current_session
from rlike.values import Data, Record, Vector, double, make_matrix, record, to_r

VifType: TypeAlias = Literal["terms", "predictor"]

_COLUMNS = ("GVIF", "Df", "GVIF^(1/(2*Df))")


class _Inflation:
    """Fox and Monette's factor: how much the other columns swell a group's confidence region.

    It is det(V) for the group, times det of the group's centred cross-products. Both are products
    of the diagonal of a small triangle, so no correlation matrix is inverted.
    """

    def __init__(self, fit: LinearFit) -> None:
        first = int(fit.frame.terms.intercept)
        self.assign = fit.recipe.assign[first:]
        self.factor = fit.solution.factor[first:, first:]
        self.inverse = fit.solution.inverse_factor[first:, first:]
        self.singles = np.square(self.factor).sum(axis=0) * np.square(self.inverse).sum(axis=1)

    def of(self, columns: Ints) -> float:
        if len(columns) == 1:
            return float(self.singles[columns[0]])
        sides = self.factor[:, columns], self.inverse[columns].T
        first, second = (np.linalg.qr(side).R.diagonal() for side in sides)
        return float(np.square(first * second).prod())


@r_function("vif", package="car", generic=True)
def vif(mod: Data, type: VifType = "terms") -> Any:
    """The variance inflation factor of each term.

    It is a Series, or a table of generalised factors if some term has several columns. With
    type="predictor" each variable is taken together with its interactions.
    """
    fit = linear(mod, "vif")
    terms = fit.frame.terms
    if fit.solution.rank < fit.design.n_columns:
        raise RlikeError("there are aliased coefficients in the model; alias() shows which")
    if len(terms.labels) < 2:
        raise RlikeError("model contains fewer than 2 terms")
    if not terms.intercept:
        warn("No intercept: vifs may not be sensible.")
    inflation, has_interactions = _Inflation(fit), max(terms.order) > 1
    if type == "predictor":
        return _by_predictor(fit, inflation)
    if has_interactions:
        current_session().note(
            "there are higher-order terms (interactions) in this model\n"
            "consider setting type = 'predictor'; see ?vif\n"
        )
    groups = [np.flatnonzero(inflation.assign == term + 1) for term in range(len(terms.labels))]
    table = _table(inflation, groups)
    if (table[:, 1] == 1).all():
        return NamedVector.of(table[:, 0], terms.labels)
    return Matrix.of(table, terms.labels, _COLUMNS)


def _table(inflation: _Inflation, groups: Sequence[Ints]) -> Floats:
    factors = np.array([inflation.of(group) for group in groups])
    dfs = np.array([len(group) for group in groups])
    return np.column_stack([factors, dfs, factors ** (0.5 / dfs)])


def _by_predictor(fit: LinearFit, inflation: _Inflation) -> Any:
    sets = fit.frame.terms.expansion.label_sets
    used = frozenset().union(*sets)
    names = [label for label in fit.frame.terms.variable_labels if label in used]
    groups, partners, others = [], [], []
    for name in names:
        involved = [term for term in sets if name in term]
        numbers = [at + 1 for at, term in enumerate(sets) if any(term <= each for each in involved)]
        groups.append(np.flatnonzero(np.isin(inflation.assign, numbers)))
        near = frozenset().union(*involved)
        partners.append(", ".join(each for each in names if each in near - {name}) or "--  ")
        others.append(", ".join(each for each in names if each not in near) or "--  ")
    table = _table(inflation, groups)
    if (table[:, 1] == 1).all():
        current_session().note("VIFs computed for predictors\n")
        return table[:, 0]
    current_session().note("GVIFs computed for predictors\n")
    columns = dict(zip(_COLUMNS, table.T, strict=True))
    return Table.of(columns | {"Interacts With": partners, "Other Predictors": others}, names)


@r_function("vif", package="faraway")
def _vif_by_column(object: Data) -> Vector:
    """Faraway's has a factor for each column of a model or of a matrix, and ignores weights."""
    if isinstance(object, LinearFit):
        first = int(object.frame.terms.intercept)
        if not first:
            warn("No intercept term detected.  Results may surprise.")
        if object.solution.rank < object.design.n_columns:
            raise RlikeError("there are aliased coefficients in the model; alias() shows which")
        lengths = np.square(bare_regression(object, None).solution.factor[first:, first:]).sum(
            axis=0
        )
        return double(
            lengths * object.solution.unscaled_errors[first:] ** 2, object.recipe.names[first:]
        )
    matrix = as_matrix(to_r(object))
    if not matrix.is_numeric:
        raise RlikeError("'vif' needs a model or a numeric matrix")
    solution = regress(Design.from_matrix(matrix.array, intercept=True), np.zeros(matrix.n_rows))
    if solution.aliased.any():
        raise RlikeError("some columns are constant or exactly collinear")
    factors = np.square(solution.factor[1:, 1:]).sum(axis=0) * solution.unscaled_errors[1:] ** 2
    return double(factors, matrix.dimnames[1] if matrix.dimnames else None)


@record
class Aliases(Record):
    """`complete` gives each aliased column as a combination of the others; `partial` holds the
    correlations of the coefficients. Either may be None."""

    model: Formula
    complete: Matrix | None
    partial: Matrix | None

    r_class: ClassVar[tuple[str, ...]] = ("listof",)

    def component_names(self) -> tuple[str, ...]:
        names = ("Model", "Complete", "Partial")
        return tuple(name for name in names if self.component(name) is not None)

    def component(self, name: str) -> Any:
        return self.model.call if name == "Model" else super().component(name)

    def __str__(self) -> str:
        return "".join(
            f"{name} :\n{render(self.component(name))}\n" for name in self.component_names()
        )


@r_function("alias", package="stats", generic=True)
def alias(object: Data, complete: bool = True, partial: bool = False) -> Aliases:
    """The exact linear dependencies among the columns of a model."""
    fit = linear(object, "alias")
    solution, names = fit.solution, fit.kept_names
    dependencies = correlations = None
    if complete and solution.aliased.any():
        aliased = [fit.recipe.names[j] for j in np.flatnonzero(solution.aliased)]
        dependencies = Matrix.from_r(
            fractions(make_matrix(zap_small(solution.dependencies.T, 12), aliased, names))
        )
    if partial:
        errors = solution.unscaled_errors
        upper = np.triu(solution.unscaled_covariance / np.outer(errors, errors), 1)
        correlations = Matrix.of(zap_small(upper, 15), names, names)
    return Aliases(fit.frame.terms.formula, dependencies, correlations)
