"""Each term's share of a prediction, which partial residuals and term plots are made of."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.display import Matrix
from rlike.models.choosing import chosen_positions
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import Floats
from rlike.numerics.design import Design
from rlike.numerics.reduction import triangle_of
from rlike.values import Data, double, to_r


class TermEffects(NamedTuple):
    """A column for each term. With the constant, a row sums to the prediction less its offset."""

    labels: list[str]
    values: Floats
    constant: float
    unscaled_variances: Floats | None

    def with_constant(self, table: Matrix) -> Matrix:
        """As in R, a table that was padded for excluded rows goes without."""
        matrix = to_r(table)
        constant = double(self.constant) if matrix.n_rows == len(self.values) else None
        return Matrix.from_r(matrix.with_attrs(constant=constant))


def term_effects(
    fit: LinearFit, design: Design, chosen: Data = None, with_variances: bool = False
) -> TermEffects:
    """With an intercept, each effect is measured from its mean over the fitted rows."""
    solution, all_labels = fit.solution, fit.frame.terms.labels
    terms = chosen_positions(chosen, all_labels, "term")
    means = fit.design.means() if fit.frame.terms.intercept else np.zeros(design.n_columns)
    assign, slopes = fit.recipe.assign[solution.kept], fit.estimates[solution.kept]
    values = np.zeros((design.n_rows, len(terms)), order="F")
    variances = np.zeros_like(values) if with_variances else None
    for place, term in enumerate(terms):
        own = assign == term + 1
        columns, centre = design.select(solution.kept[own]), means[solution.kept[own]]
        values[:, place] = columns.times(slopes[own]) - centre @ slopes[own]
        if variances is not None:
            variances[:, place] = _spread(columns, centre, solution.inverse_factor[own])
    labels = [all_labels[term] for term in terms]
    return TermEffects(labels, values, float(means[solution.kept] @ slopes), variances)


def _spread(columns: Design, centre: Floats, root: Floats) -> Floats:
    narrow = triangle_of(root.T).T
    return columns.map_rows(lambda block: np.square((block - centre) @ narrow).sum(axis=1))
