"""Starting fits that half the data cannot break, sought among exact fits to a few rows each.

See Rousseeuw and Leroy (1987). The subsets come from R's random stream, so a seed repeats R's.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rlike.errors import RlikeError, warn
from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.least_squares import DEFAULT_TOL
from rlike.numerics.order_statistics import median
from rlike.numerics.random.stream import current_stream
from rlike.numerics.reduction import triangles_of
from rlike.numerics.robust.m_estimation import NORMAL_QUARTILE, Problem

_BLOCK_ENTRIES = 2**16
_MOST_ENUMERATED = 5000
_TRIMMED_SAMPLES = 200
_MOST_STEPS = 30
_TIE = 1e-11
_NEGLIGIBLE = 1e-100
# With this constant the biweight's S-estimate breaks down at one half.
S_TUNING = 1.548


def least_trimmed_squares(problem: Problem) -> Floats:
    """The exact fit whose smaller half of the squared residuals has the least sum."""
    kept = len(problem.y) // 2 + (problem.design.n_columns + 1) // 2
    return best_exact_fit(problem, kept, True, _TRIMMED_SAMPLES, adjust=False).coefficients


class Resistant(NamedTuple):
    """A fit, and the sum or the quantile of its squared residuals that was least."""

    coefficients: Floats
    criterion: float


def best_exact_fit(
    problem: Problem, kept: int, is_trimmed: bool, count: int | None, adjust: bool
) -> Resistant:
    """The least sum of the `kept` smallest squared residuals, or else the least `kept`-th.

    If `adjust`, each candidate's first coefficient, the intercept, is made the best for its slopes.
    """
    best, x = Resistant(np.empty(0), math.inf), problem.design.dense()
    for fits, squares in _exact_fits(problem, count):
        if adjust:
            shifts, criteria = _best_shifts(np.sort(problem.y - fits @ x.T), kept, is_trimmed)
            fits[:, 0] += shifts
        else:
            smallest = np.partition(squares, kept - 1)[:, :kept]
            criteria = smallest.sum(axis=1) if is_trimmed else smallest[:, -1]
        # Whole-number data often tie. The first of the tied wins, whatever rounding says.
        first = int(np.argmax(criteria <= criteria.min() * (1 + _TIE)))
        if criteria[first] < best.criterion * (1 - _TIE):
            best = Resistant(fits[first], float(criteria[first]))
    return best


def _best_shifts(ordered: Floats, kept: int, is_trimmed: bool) -> tuple[Floats, Floats]:
    """For each row of sorted residuals, the centre and the criterion of its tightest run."""
    if is_trimmed:
        sums, squares = (_run_sums(ordered**power, kept) for power in (1, 2))
        centres, criteria = sums / kept, np.maximum(squares - sums * sums / kept, 0)
    else:
        lows, highs = ordered[:, : ordered.shape[1] - kept + 1], ordered[:, kept - 1 :]
        centres, criteria = (lows + highs) / 2, np.square((highs - lows) / 2)
    rows = np.arange(len(ordered))
    best = np.argmax(criteria <= criteria.min(axis=1, keepdims=True) * (1 + _TIE), axis=1)
    return centres[rows, best], criteria[rows, best]


def _run_sums(values: Floats, length: int) -> Floats:
    """The sum of every run in each row, as the end of one block and the start of the next.

    Differences of one running total would let a far outlier spoil the runs that leave it out.
    """
    rows, count = values.shape
    blocks = np.pad(values, [(0, 0), (0, length - count % length)]).reshape(rows, -1, length)
    ends = blocks[..., ::-1].cumsum(axis=2)[..., ::-1].reshape(rows, -1)
    starts = np.zeros(blocks.shape)
    blocks[..., :-1].cumsum(axis=2, out=starts[..., 1:])
    return ends[:, : count - length + 1] + starts.reshape(rows, -1)[:, length : count + 1]


def s_estimate(problem: Problem) -> tuple[Floats, float]:
    """The coefficients with the least biweight scale of residuals, and that scale."""
    target = (len(problem.y) - problem.design.n_columns) / 2
    best, scale = np.empty(0), math.inf
    for fits, squares in _exact_fits(problem, None):
        for row in np.flatnonzero(_loss(squares, scale) <= target):
            if not _loss(squares[row], scale) <= target:  # An earlier row lowered the scale.
                continue
            trial = _solve_scale(squares[row], scale, target)
            if trial == 0:
                return fits[row], 0.0
            if trial < scale:
                best, scale = fits[row], trial
    return _refine(problem, best, scale, target)


def _loss(squares: Floats, scale: float) -> Floats:
    rest = 1 - np.minimum(squares / (S_TUNING * scale) ** 2, 1.0)
    return squares.shape[-1] - np.vecdot(rest * rest, rest)


def _solve_scale(squares: Floats, scale: float, target: float) -> float:
    if scale == math.inf:
        scale = math.sqrt(median(squares)) / NORMAL_QUARTILE
    for _ in range(_MOST_STEPS):
        if scale < _NEGLIGIBLE:
            return 0.0
        ratio = float(_loss(squares, scale)) / target
        scale *= math.sqrt(ratio)
        if abs(ratio - 1) < 1e-4:
            break
    return scale


def _refine(problem: Problem, start: Floats, scale: float, target: float) -> tuple[Floats, float]:
    squares = problem.residuals(start) ** 2
    for _ in range(_MOST_STEPS):
        weights = (1 - np.minimum(squares / (S_TUNING * scale) ** 2, 1.0)) ** 2
        coefficients = problem.solve(weights).coefficients
        squares = problem.residuals(coefficients) ** 2
        change = math.sqrt(_loss(squares, scale) / target)
        if abs(change - 1) < 1e-5 or change == 0:
            return coefficients, scale
        scale *= change
    warn(f"the S-estimate did not converge in {_MOST_STEPS} steps")
    return coefficients, scale


def _exact_fits(problem: Problem, count: int | None) -> Iterator[tuple[Floats, Floats]]:
    """Blocks of fits through as many rows as there are columns, and their squared residuals."""
    x, y = problem.design.dense(), problem.y
    if problem.precisions is not None:
        x, y = x * np.sqrt(problem.precisions)[:, None], y * np.sqrt(problem.precisions)
    subsets = _subsets(len(x), x.shape[1], count)
    systems = x[subsets]
    remainders = np.abs(triangles_of(systems).diagonal(axis1=1, axis2=2))
    regular = (remainders > DEFAULT_TOL * np.linalg.norm(systems, axis=1)).all(axis=1)
    if not regular.any():
        raise RlikeError("no resistant start: every sampled subset of the rows is singular")
    fits = np.linalg.solve(systems[regular], y[subsets[regular], None])[:, :, 0]
    # Blocks start small, since the early fits are often bettered and the later ones seldom.
    start, most = 0, max(1, _BLOCK_ENTRIES // len(y))
    while len(block := fits[start : start + min(start + 4, most)]):
        yield block, (y - block @ x.T) ** 2
        start += len(block)


def _subsets(n: int, p: int, count: int | None) -> Ints:
    """All the subsets if they are few, or else a sample, which takes one uniform a row."""
    if math.comb(n, p) < (count or _MOST_ENUMERATED):
        return np.array(list(itertools.combinations(range(n), p)))
    uniforms = current_stream().uniforms(p * (count or min(500 * p, 3000))).reshape(-1, p)
    picks = (uniforms * (n - np.arange(p))).astype(np.intp)
    # Each pick's place in the deck is filled by the last card, so trace the later picks back.
    rows = picks.copy()
    for turn in reversed(range(p - 1)):
        later = rows[:, turn + 1 :]
        later[later == picks[:, turn, None]] = n - 1 - turn
    return rows
