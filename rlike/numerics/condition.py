"""The quick estimate of a condition number that R's `kappa` reports.

This is the method of Cline, Moler, Stewart and Wilkinson (1979). Solve T'y = e, choosing each
sign in e = (±1, ..., ±1) to make y grow, and then Tz = y. The ratio of the sizes of z and y
approaches the norm of the inverse from below. LAPACK's newer estimate gives other numbers.
"""

import numpy as np
import scipy

from rlike.numerics.arrays import Floats


def estimate_condition(upper: Floats) -> float:
    """The estimate for an upper triangular matrix, in the 1-norm."""
    if not upper.diagonal().all():
        return np.inf
    grown = _growing_solution(upper)
    solution = scipy.linalg.solve_triangular(upper, grown)
    return float(np.abs(upper).sum(axis=0).max() * np.abs(solution).sum() / np.abs(grown).sum())


def _growing_solution(upper: Floats) -> Floats:
    """Each entry's sign is the one that most enlarges both it and the sums still to be used."""
    sums = np.zeros(len(upper))
    sign = 1.0
    for k, row in enumerate(upper):
        sign = -np.sign(sums[k]) if sums[k] else sign
        remainders = np.array([sign, -sign]) - sums[k]
        ahead = sums[k + 1 :] + np.outer(remainders / row[k], row[k + 1 :])
        best = np.argmax(np.abs(remainders) + np.abs(ahead).sum(axis=1))
        sums[k], sums[k + 1 :] = remainders[best] / row[k], ahead[best]
    return sums
