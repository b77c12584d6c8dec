"""Weighted polynomial fits around many targets at once: the step that loess repeats."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rlike.errors import RlikeError, warn
from rlike.numerics.arrays import Bools, Floats, Ints
from rlike.numerics.smoothing.lowess import tricube

_BLOCK_ENTRIES = 2**15
# Cross-products lose about this factor of accuracy at most; worse fits go through the SVD.
_WORST_CONDITION = 1e5
_RANK_TOLERANCE = 100 * np.finfo(float).eps
_SINGULAR = "pseudoinverse used: a neighbourhood has too few distinct points"
_ZERO_WIDTH = "zero-width neighborhood: too many tied predictor values make the fit NaN"


@dataclass(frozen=True)
class LocalModel:
    """The polynomial and the neighbourhood. `parametric` axes do not count towards distance."""

    span: float
    degree: int
    parametric: tuple[bool, ...]
    drop_square: tuple[bool, ...]

    @property
    def local_axes(self) -> Ints:
        return np.flatnonzero(np.logical_not(self.parametric))

    @property
    def products(self) -> list[tuple[int, int]]:
        """The pairs of axes that make the quadratic terms."""
        pairs = itertools.combinations_with_replacement(range(len(self.parametric)), 2)
        return [(j, k) for j, k in pairs if self.degree == 2 and (j < k or not self.drop_square[j])]

    @property
    def n_terms(self) -> int:
        return 1 + (self.degree > 0) * len(self.parametric) + len(self.products)

    def operators(
        self, x: Floats, weights: Floats, targets: Floats
    ) -> Iterator[tuple[slice, Floats]]:
        """For runs of targets, the weights on y that give the value and the slopes at each."""
        size = min(len(x), math.floor(len(x) * self.span + 1e-5))
        if size < 1:
            raise RlikeError(f"span {self.span:g} is too small: it covers none of {len(x)} points")
        columns, count = np.ascontiguousarray(x.T), max(1, _BLOCK_ENTRIES // len(x))
        kept, problems = x.shape[1] + 1, set()
        for start in range(0, len(targets), count):
            rows = slice(start, start + count)
            offsets = columns - targets[rows, :, None]
            nearness, is_empty = self._near(offsets, size)
            operator, is_singular = _solve(self._terms(offsets), nearness * weights, kept)
            if self.degree == 0:
                operator = np.concatenate([operator, np.zeros_like(offsets)], axis=1)
            if is_singular:
                operator[is_empty] = np.nan
                problems.add(_ZERO_WIDTH if is_empty.any() else _SINGULAR)
            yield rows, operator
        for problem in sorted(problems):
            warn(f"{problem}; make the span bigger")

    def _near(self, offsets: Floats, size: int) -> tuple[Floats, Bools]:
        """The tricube weights, and which neighbourhoods have no width."""
        local = offsets[:, self.local_axes] if any(self.parametric) else offsets
        if local.shape[1] == 1:
            distances = np.abs(local[:, 0])
        else:
            distances = np.sqrt(np.einsum("tdn,tdn->tn", local, local))
        radii = np.partition(distances, size - 1)[:, size - 1] * math.sqrt(max(1.0, self.span))
        is_empty = radii == 0
        distances[is_empty] = radii[is_empty] = 1.0
        distances /= radii[:, None]
        return tricube(distances), is_empty

    def _terms(self, offsets: Floats) -> Floats:
        count, d, n = offsets.shape
        terms = np.empty((count, self.n_terms, n))
        terms[:, 0] = 1.0
        if self.degree > 0:
            terms[:, 1 : d + 1] = offsets
        for column, (j, k) in enumerate(self.products, d + 1):
            np.multiply(offsets[:, j], offsets[:, k], out=terms[:, column])
        return terms


def _solve(terms: Floats, weights: Floats, count: int) -> tuple[Floats, bool]:
    """The operators that give the first `count` coefficients, and whether any fit lacks rank."""
    weighted = terms * weights[:, None]
    gram = weighted @ terms.mT
    norms = np.sqrt(np.einsum("tkk->tk", gram))[:, :, None]
    norms[norms == 0] = 1.0
    values, vectors = np.linalg.eigh(gram / norms / norms.mT)
    delicate = values[:, 0] * _WORST_CONDITION <= values[:, -1]
    values[delicate] = 1.0
    vectors /= norms
    operators = (vectors[:, :count] / values[:, None]) @ vectors.mT @ weighted
    if not delicate.any():
        return operators, False
    roots = np.sqrt(weights[delicate])[:, None]
    left, sizes, right = np.linalg.svd(terms[delicate] * roots / norms[delicate], False)
    kept = sizes > _RANK_TOLERANCE * sizes[:, :1]
    inverse = (left / np.where(kept, sizes, np.inf)[:, None]) @ right
    operators[delicate] = (inverse * roots / norms[delicate])[:, :count]
    return operators, not kept.all()
