"""Small least-squares problems with round answers, solved in R's own order of operations.

A balanced experiment recorded to one decimal has means and sums of squares that are short
decimals, such as 205.35. Whether that prints as 205.3 or 205.4 is settled by its last bit, and so
is whether an effect of zero prints as 0 or sends its whole column into scientific notation. Any
two correct methods disagree about half the time, and these are the examples in every textbook.

So when a small fit has a round figure it is solved again, by Householder reflections applied a
column at a time through BLAS, as the LINPACK Users' Guide (chapter 9) describes. LAPACK's blocked
and rescaled form of the same reflections rounds differently.
"""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np
import scipy

from rlike.numerics.arrays import Floats
from rlike.numerics.design import Design
from rlike.numerics.least_squares import Solution
from rlike.numerics.sums import mean_of, wide_sum

_MOST_ROWS, _MOST_COLUMNS = 1000, 40
_DECIMAL_SCALE = 1e7


def with_ties_as_in_r(solution: Solution, design: Design, response: Floats) -> Solution:
    """The solution of an unweighted problem, or R's version of it if the last bits could show."""
    if design.n_rows > _MOST_ROWS or not 0 < solution.rank <= _MOST_COLUMNS:
        return solution
    # The intercept's sum of squares is round in most recorded data, and is seldom printed.
    squares = np.square(solution.effects[1:]).tolist()
    figures = [*solution.coefficients.tolist(), *squares, solution.rss]
    return ReflectedSolution(solution, design, response) if _any_round(figures) else solution


def _any_round(figures: list[float]) -> bool:
    for figure in figures:
        scaled = abs(figure) * _DECIMAL_SCALE
        if scaled < 1e12 and abs(math.remainder(scaled, 1)) < 1e-6 + 4e-15 * scaled:
            return True
    return False


class ReflectedSolution(Solution):
    """A solution whose coefficients, effects and `residuals` have R's last bits."""

    def __init__(self, first: Solution, design: Design, response: Floats) -> None:
        vars(self).update(vars(first))
        rank = self.rank
        columns = np.vstack([design.select(self.kept).dense().T, response]).copy("C")
        self._mirrors = [_reflect_from(columns, k) for k in range(min(rank, len(response) - 1))]
        self._own_effects = columns[rank, :rank].copy()
        self.effects = np.copysign(self._own_effects, first.effects)
        self.coefficients = first.coefficients.copy()
        self.coefficients[self.kept] = _back_substituted(columns[:rank], self._own_effects)
        columns[rank, :rank] = 0
        self.residuals = _unreflected(self._mirrors, columns[rank].copy())
        self.rss = float(wide_sum(np.square(self.residuals)))

    def projection(self, places: Iterable[int]) -> Floats:
        """The part of the fitted values that is due to these of the kept columns."""
        total = np.zeros(len(self.residuals))
        for place in places:
            part = np.zeros(len(total))
            part[place] = self._own_effects[place]
            total += _unreflected(self._mirrors, part)
        return total


def orthonormal_powers(points: Floats, degree: int) -> Floats:
    """Orthonormal polynomials in some points, in columns, with R's noise where they cross zero."""
    columns = np.ascontiguousarray((points - mean_of(points)) ** np.arange(degree + 1)[:, None])
    mirrors = [_reflect_from(columns, k) for k in range(min(degree + 1, len(points) - 1))]
    axes = np.eye(degree + 1, len(points)) * columns.diagonal()[:, None]
    raw = np.column_stack([_unreflected(mirrors, axis) for axis in axes])
    return raw / np.sqrt(wide_sum(raw * raw).astype(float))


def _unreflected(mirrors: list[Floats], vector: Floats) -> Floats:
    for k, mirror in reversed(list(enumerate(mirrors))):
        _reflect(mirror, [vector[k:]])
    return vector


def _reflect_from(columns: Floats, k: int) -> Floats:
    """Reflect column `k` onto its first `k + 1` entries, and the later columns with it."""
    column = columns[k, k:]
    length = math.copysign(scipy.linalg.blas.dnrm2(column), column[0] or 1)
    mirror = column * (1 / length)
    mirror[0] += 1
    _reflect(mirror, columns[k + 1 :, k:])
    column[0] = -length
    return mirror


def _reflect(mirror: Floats, vectors: Iterable[Floats]) -> None:
    """In place; each vector must be contiguous."""
    dot, add_multiple, first = scipy.linalg.blas.ddot, scipy.linalg.blas.daxpy, mirror.item(0)
    for vector in vectors:
        add_multiple(mirror, vector, len(vector), -dot(mirror, vector) / first)


def _back_substituted(columns: Floats, effects: Floats) -> Floats:
    solved = effects.copy()
    for k in reversed(range(len(solved))):
        solved[k] /= columns[k, k]
        if k:
            scipy.linalg.blas.daxpy(columns[k], solved, k, -solved[k])
    return solved
