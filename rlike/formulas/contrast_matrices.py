"""The standard contrast matrices: `contr.treatment` and its kin."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from rlike.display import Matrix
from rlike.errors import RlikeError, UnsupportedError
from rlike.formulas.cells import standard_contrasts
from rlike.language import r_function
from rlike.numerics.reflections import orthonormal_powers
from rlike.values import Data, Vector, as_strings, check_length, to_floats, to_r

_MOST_POLYNOMIAL_LEVELS = 95


@r_function("contr.treatment", package="stats")
def contr_treatment(n: Data, base: int = 1, contrasts: bool = True, sparse: bool = False) -> Matrix:
    """Contrasts of each level with the one numbered `base`. `n` is the levels, or how many."""
    levels = _levels(n, contrasts, sparse)
    if not contrasts:
        return _dummies(levels)
    if not 1 <= base <= len(levels):
        raise RlikeError(f"baseline group number out of range: {base} is not in 1:{len(levels)}")
    matrix = standard_contrasts("Treatment", len(levels), base=base - 1)
    return Matrix.of(matrix, levels, levels[: base - 1] + levels[base:])


@r_function("contr.SAS", package="stats")
def contr_sas(n: Data, contrasts: bool = True, sparse: bool = False) -> Matrix:
    """Contrasts of each level with the last."""
    return contr_treatment(n, len(_levels(n, contrasts, sparse)), contrasts)


@r_function("contr.sum", package="stats")
def contr_sum(n: Data, contrasts: bool = True, sparse: bool = False) -> Matrix:
    """Contrasts of each level but the last with the mean of all levels."""
    return _numbered("Sum", _levels(n, True, sparse), contrasts)


@r_function("contr.helmert", package="stats")
def contr_helmert(n: Data, contrasts: bool = True, sparse: bool = False) -> Matrix:
    """Contrasts of each level with the mean of those before it."""
    return _numbered("Helmert", _levels(n, True, sparse), contrasts)


@r_function("contr.Treatment", package="car")
def _labelled_treatment(n: Data, base: int = 1) -> Matrix:
    levels = _levels(n, True, False)
    return _labelled(contr_treatment(n, base), "T", levels[: base - 1] + levels[base:])


@r_function("contr.Sum", package="car")
def _labelled_sum(n: Data) -> Matrix:
    return _labelled(contr_sum(n), "S", _levels(n, True, False)[:-1])


@r_function("contr.Helmert", package="car")
def _labelled_helmert(n: Data) -> Matrix:
    return _labelled(contr_helmert(n), "H", range(1, len(_levels(n, True, False))))


def _labelled(contrasts: Matrix, letter: str, labels: Sequence[str | int]) -> Matrix:
    """car's columns say what kind of contrast they are, as in "[S.low]"."""
    names = [f"[{letter}.{label}]" for label in labels]
    return Matrix.of(contrasts.to_numpy(), contrasts.index, names)


@r_function("contr.sdif", package="MASS")
def contr_sdif(n: Data, contrasts: bool = True, sparse: bool = False) -> Matrix:
    """Contrasts of each level with the one before it."""
    levels = _levels(n, True, sparse)
    if not contrasts:
        return _dummies(levels)
    names = [f"{later}-{earlier}" for earlier, later in pairwise(levels)]
    return Matrix.of(standard_contrasts("Diff", len(levels)), levels, names)


@r_function("contr.poly", package="stats")
def contr_poly(
    n: Data, scores: Data = None, contrasts: bool = True, sparse: bool = False
) -> Matrix:
    """Orthonormal polynomials in the `scores` of the levels, which are 1 to n by default."""
    count = len(_levels(n, True, sparse))
    if count > _MOST_POLYNOMIAL_LEVELS:
        message = "orthogonal polynomials cannot be represented accurately enough"
        raise RlikeError(f"{message} for {count - 1} degrees of freedom")
    points = np.arange(1.0, count + 1) if scores is None else to_floats(scores)
    if len(points) != count or len(np.unique(points[np.isfinite(points)])) != count:
        raise RlikeError(f"'scores' must be {count} different numbers, one for each level")
    matrix = orthonormal_powers(points, count - 1)
    names = [f"^{degree}" for degree in range(count)]
    if not contrasts:
        return Matrix.of(np.column_stack([np.ones(count), matrix[:, 1:]]), None, names)
    return Matrix.of(matrix[:, 1:], None, [".L", ".Q", ".C", *names[4:]][: count - 1])


def _levels(n: Data, for_contrasts: bool, sparse: bool) -> list[str]:
    if sparse:
        raise UnsupportedError("sparse contrast matrices are not supported")
    given = to_r(() if n is None else n)
    if not isinstance(given, Vector):
        raise RlikeError("'n' must be the levels of a factor, or their number")
    is_count = given.is_numeric and len(given) == 1
    count = check_length(given.data[0]) if is_count else len(given)
    if count < 2 and (for_contrasts or is_count):
        raise RlikeError(f"contrasts not defined for {count - 1} degrees of freedom")
    check_length(count**2)
    return [str(level + 1) for level in range(count)] if is_count else as_strings(given).tolist()


def _dummies(levels: Sequence[str]) -> Matrix:
    return Matrix.of(np.eye(len(levels)), levels, levels)


def _numbered(kind: str, levels: Sequence[str], contrasts: bool) -> Matrix:
    if not contrasts:
        return _dummies(levels)
    return Matrix.of(standard_contrasts(kind, len(levels)), levels, None)
