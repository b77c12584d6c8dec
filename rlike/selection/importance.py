"""Each term's share of R-squared: Johnson's relative weights, and LMG."""

from __future__ import annotations

import numpy as np

from rlike.display import NamedVector, Table
from rlike.errors import RlikeError
from rlike.language import r_function
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import Bools, Floats, Ints
from rlike.numerics.reduction import triangles_of
from rlike.selection.progress import progress
from rlike.selection.refitting import least_squares_fit
from rlike.values import Data

MAX_LMG_TERMS = 22


@r_function("relweights", package="rlike")
def relweights(fit: Data) -> Table:
    """Each term's percentage of R-squared, by regression on the nearest orthogonal predictors.

    A term's columns count as one space, so a factor's contrasts do not affect its main effect.
    """
    model = least_squares_fit(fit, "relweights")
    triangle, assign = _centred(model, "relweights")
    blocks = [
        np.linalg.qr(triangle[:, :-1][:, assign == term]).Q for term in range(assign.max() + 1)
    ]
    left, spread, right = np.linalg.svd(np.hstack(blocks), full_matrices=False)
    loadings, coefficients = right.T * spread @ right, triangle[:, -1] @ left @ right
    # What each term's orthogonal stand-ins explain together, as it loads on every column.
    explained = np.add.reduceat(loadings * coefficients, np.unique(assign, return_index=True)[1], 1)
    weights = np.bincount(assign, np.square(explained).sum(axis=1))
    return Table.of({"Weights": 100 * weights / weights.sum()}, model.frame.terms.labels)


@r_function("lmg", package="rlike")
def lmg(fit: Data) -> NamedVector:
    """Each term's gain in R-squared, averaged over the orders in which the terms could enter.

    An interaction enters only after its margins. The shares add up to R-squared.
    """
    model = least_squares_fit(fit, "lmg")
    triangle, assign = _centred(model, "lmg")
    terms = model.frame.terms.expansion.label_sets
    if len(terms) > MAX_LMG_TERMS:
        raise RlikeError(
            f"lmg() fits every subset, and has a limit of {MAX_LMG_TERMS} terms; use relweights()"
        )
    sums = _sums_of_all_subsets(triangle, np.bincount(assign))
    inside = np.array([[one < other for other in terms] for one in terms])
    ways_in, ways_on = _orderings(inside.T), _orderings(inside)[::-1]
    shares = []
    for term in range(len(terms)):
        # The middle axis is whether a subset holds the term.
        ins, ons, left = (each.reshape(-1, 2, 2**term) for each in (ways_in, ways_on, sums))
        shares.append((ins[:, 0] * ons[:, 1] * (left[:, 0] - left[:, 1])).sum())
    return NamedVector.of(np.array(shares) / (ways_in[-1] * sums[0]), model.frame.terms.labels)


def _centred(fit: LinearFit, verb: str) -> tuple[Floats, Ints]:
    """The triangle with the intercept taken out, and each column's term, counting from 0."""
    first = int(fit.frame.terms.intercept)
    if fit.solution.aliased.any():
        name = fit.recipe.names[fit.solution.aliased.argmax()]
        raise RlikeError(f"{verb}() cannot share R-squared among aliased columns: drop '{name}'")
    assign = fit.recipe.assign[first:] - 1
    if not len(assign) or len(set(assign.tolist())) < len(fit.frame.terms.terms):
        raise RlikeError(f"{verb}() needs at least one predictor, and none that is the response")
    return fit.triangle.matrix[first:, first:], assign


def _sums_of_all_subsets(triangle: Floats, widths: Ints) -> Floats:
    """The residual sum of squares of each subset of the terms, whose index has a bit for each."""
    stack = triangle[None]
    with progress("lmg") as report:
        for width in widths.tolist():
            report(f"{len(stack):,} of {2 ** len(widths):,} subsets")
            without = triangles_of(stack[:, :, width:])
            stack = np.concatenate([without, stack[:, width:, width:]])
    return np.square(stack[:, 0, 0])


def _orderings(needs: Bools) -> Floats:
    """For each subset, the orders in which it can enter; term i waits for j if `needs[i, j]`."""
    count = len(needs)
    masks = (needs @ (1 << np.arange(count))).tolist()
    ways = np.zeros(2**count)
    ways[0] = 1
    sizes = np.bitwise_count(np.arange(2**count))
    for size in range(count):
        layer = np.flatnonzero(sizes == size)
        for term, mask in enumerate(masks):
            ready = layer[layer & (mask | 1 << term) == mask]
            ways[ready | 1 << term] += ways[ready]
    return ways
