"""Coefficients with a covariance matrix, which is all that a Wald test needs."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import scipy

from rlike.base.matrices.construction import as_matrix
from rlike.errors import RlikeError
from rlike.models.accessors import coef
from rlike.models.linear import LinearFit
from rlike.models.uncertainty import vcov
from rlike.numerics.arrays import Floats, Ints
from rlike.values import Data, Vector, to_r

_SINGULAR = 1e-15


class Estimates(NamedTuple):
    """The coefficients that are not aliased. `all_names` has the aliased too."""

    values: Floats
    covariance: Floats
    names: list[str]
    all_names: list[str]

    @classmethod
    def of(cls, model: Data, covariance: Any = None) -> Estimates:
        """`covariance` is a matrix, a function that makes one from the model, or None."""
        coefficients = to_r(coef(model))
        if coefficients is None or coefficients.names is None:
            raise RlikeError("the model must have one vector of named coefficients")
        all_names = coefficients.names.tolist()
        if isinstance(model, LinearFit):
            all_names, values = list(model.recipe.names), model.estimates
        else:
            values = coefficients.data
        kept = np.flatnonzero(~np.isnan(values))
        given = vcov(model) if covariance is None else covariance
        matrix = _square(to_r(given(model) if callable(given) else given))
        names = [all_names[j] for j in kept]
        return cls(values[kept], _rows_for(matrix, names, kept, len(values)), names, all_names)

    @property
    def errors(self) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.sqrt(self.covariance.diagonal())

    def wald(self, tested: Ints, given: Ints | None = None) -> float:
        """The chi-square for `tested` all being zero, if those at `given` are taken to be."""
        chosen = tested if given is None else np.concatenate([given, tested])
        scores = whiten(self.values[chosen], self.covariance[np.ix_(chosen, chosen)])
        return float(np.square(scores[len(chosen) - len(tested) :]).sum())


def whiten(values: Floats, covariance: Floats) -> Floats:
    """Each value's standardized departure from what those before it predict."""
    if not np.isfinite(covariance).all():
        raise RlikeError("the covariance matrix of the coefficients has missing values")
    root, failed = scipy.linalg.lapack.dpotrf(covariance, lower=True)
    if failed or (np.square(root.diagonal()) < _SINGULAR * covariance.diagonal()).any():
        raise RlikeError("the hypotheses are redundant, or their covariance matrix is singular")
    return scipy.linalg.lapack.dtrtrs(root, values, lower=True)[0]


def _square(matrix: Any) -> Vector:
    shape = matrix.dim if isinstance(matrix, Vector) and matrix.is_numeric else None
    if isinstance(matrix, Vector) and matrix.is_frame:
        return _square(as_matrix(matrix))
    if shape is None or len(shape) != 2 or shape[0] != shape[1]:
        raise RlikeError("'vcov' must be a square matrix, or a function that makes one")
    return matrix


def _rows_for(matrix: Vector, names: list[str], kept: Ints, count: int) -> Floats:
    """The part of a matrix that is for some coefficients: by name, or else by position."""
    labels = matrix.dimnames[1] if matrix.dimnames else None
    array = matrix.array
    if labels is not None and len(set(labels)) == len(labels) and set(names) <= set(labels):
        places = {label: at for at, label in enumerate(labels)}
        kept = np.array([places[name] for name in names], np.intp)
    elif len(array) == len(kept):
        return array
    elif len(array) != count:
        raise RlikeError(f"'vcov' has {len(array)} rows, but there are {count} coefficients")
    return array[np.ix_(kept, kept)]
