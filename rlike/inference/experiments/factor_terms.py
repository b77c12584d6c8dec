"""The means and effects of a fit's factor terms, in each combination of their levels.

Taken in order, the terms split the fitted values into orthogonal parts. A term's effects are its
own part, averaged in each cell; its means also take in the intercept and its margins. In an
unbalanced design these depend on the order of the terms, as the sums of squares do.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rlike.errors import RlikeError, UnsupportedError, did_you_mean
from rlike.models.analysis_of_variance import term_sums
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import NA, Floats, Ints
from rlike.numerics.reflections import ReflectedSolution
from rlike.values import Vector, as_strings, check_length, encode


@dataclass(frozen=True)
class FactorTerm:
    """Term `number` of the fit, counting from 1. Its cells run with the first factor fastest."""

    fit: LinearFit
    number: int

    @property
    def label(self) -> str:
        return self.fit.frame.terms.labels[self.number - 1]

    @property
    def variables(self) -> tuple[int, ...]:
        return self.fit.frame.terms.terms[self.number - 1]

    @property
    def is_categorical(self) -> bool:
        columns = (self.fit.frame.columns[variable] for variable in self.variables)
        return all(not column.is_numeric or column.kind == "logical" for column in columns)

    @cached_property
    def _encoded(self) -> dict[str, tuple[Ints, Vector]]:
        frame = self.fit.frame
        return {frame.names[at]: encode(frame.columns[at]) for at in self.variables}

    @property
    def levels(self) -> dict[str, list[str]]:
        return {name: as_strings(levels).tolist() for name, (_, levels) in self._encoded.items()}

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(levels) for _, levels in self._encoded.values())

    @cached_property
    def _cells(self) -> Ints:
        codes = [codes for codes, _ in self._encoded.values()]
        return np.ravel_multi_index(codes, self.shape, order="F")

    @cached_property
    def sizes(self) -> Floats:
        return np.bincount(self._cells, minlength=check_length(math.prod(self.shape))).astype(float)

    def effects(self) -> Floats:
        return self._cell_averages([self.number])

    def means(self) -> Floats:
        terms = enumerate([(), *self.fit.frame.terms.terms])
        return self._cell_averages([at for at, term in terms if set(term) <= set(self.variables)])

    def _cell_averages(self, terms: list[int]) -> Floats:
        sums = np.zeros(len(self.sizes), np.longdouble)
        np.add.at(sums, self._cells, projection(self.fit, terms).astype(np.longdouble))
        return np.divide(sums, self.sizes, out=np.full(len(sums), NA), where=self.sizes > 0)


def projection(fit: LinearFit, terms: list[int]) -> Floats:
    """The part of the fitted values that is due to these terms, each after those before it."""
    solution, assign = fit.solution, fit.recipe.assign[fit.solution.kept]
    if isinstance(solution, ReflectedSolution):
        parts = (solution.projection(np.flatnonzero(assign == term)) for term in terms)
        return sum(parts, np.zeros(fit.frame.n_rows))
    effects = solution.effects * np.isin(assign, terms)
    coefficients = np.zeros(len(solution.coefficients))
    coefficients[solution.kept] = solution.inverse_factor @ effects
    return fit.design.times(coefficients)


def estimable_terms(fit: LinearFit, labels: list[str] | None, function: str) -> list[FactorTerm]:
    """The terms with these labels, or all of them, but for those that are wholly aliased."""
    if fit.frame.weights is not None or fit.frame.offset is not None:
        raise UnsupportedError(f"{function}() does not support weights or an offset")
    numbers = term_sums(fit)[0][1:].nonzero()[0] + 1
    terms = {term.label: term for term in (FactorTerm(fit, int(number)) for number in numbers)}
    for label in labels or ():
        if label not in terms:
            raise RlikeError(f"the model has no term '{label}'{did_you_mean(label, terms)}")
    return [terms[label] for label in labels or terms]
