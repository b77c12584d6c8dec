"""Polynomial bases for formulas: `poly` and `polym`."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from rlike.errors import RlikeError
from rlike.language import Dots, r_function, r_method
from rlike.numerics.arrays import Floats
from rlike.numerics.reflections import orthonormal_powers
from rlike.values import (
    Value,
    Vector,
    as_floats,
    as_vector,
    character,
    check_length,
    double,
    integer,
    make_matrix,
    named_list,
    r_list,
)

_POLY = character(["poly", "matrix"])

# A short basis that crosses zero at a point is made R's way, so that it prints as R's does.
_MOST_PRINTED, _NOISE = 100, 1e-14


@r_function("poly", package="stats")
def poly(
    x: Vector,
    dots: Dots,
    degree: int = 1,
    coefs: Vector | None = None,
    raw: bool = False,
    simple: bool = False,
) -> Vector:
    """Polynomials of degree 1 to `degree`, orthonormal over `x` unless `raw`."""
    others = [as_vector(value) for value in dots.values]
    if len(others) == 1 == len(others[0]) and (coefs is None or "names" in coefs.attrs):
        degree = int(np.nan_to_num(as_floats(others.pop())[0]))
    if others or x.dim:
        return _in_several(
            [*map(double, _numbers(x).reshape(x.n_rows, -1, order="F").T), *others],
            degree,
            coefs,
            raw,
        )
    powers, coefs = _powers(x, degree, coefs, raw)
    basis = make_matrix(
        powers[:, 1:], x.attrs.get("names") if raw else None, map(str, range(1, degree + 1))
    )
    if simple:
        return basis
    return basis.with_attrs(
        {"coefs": coefs, "degree": integer(range(1, degree + 1)), "class": _POLY}
    )


@r_function("polym", package="stats")
def polym(dots: Dots, degree: int = 1, coefs: Vector | None = None, raw: bool = False) -> Vector:
    """Products of polynomials in several variables, up to a total of `degree`."""
    return _in_several([as_vector(value) for value in dots.values], degree, coefs, raw)


@r_method("predict", on="poly")
def _predict(object: Vector, newdata: Vector | None = None) -> Vector:
    if newdata is None:
        return object
    degree, coefs = int(object.attrs["degree"].data.max()), object.attrs.get("coefs")
    return poly(newdata, Dots(), degree, coefs, raw=coefs is None, simple=True)


def _in_several(
    variables: Sequence[Vector], degree: int, coefs: Vector | None, raw: bool
) -> Vector:
    lengths = sorted({len(variable) for variable in variables})
    if len(lengths) != 1:
        raise RlikeError(f"the variables of a polynomial must have one length, not {lengths}")
    known = [None] * len(variables) if coefs is None else coefs.data
    if len(known) != len(variables):
        raise RlikeError(f"wrong number of columns in new data: {len(known)} are needed")
    powers, found = zip(
        *(_powers(x, degree, each, raw) for x, each in zip(variables, known, strict=True)),
        strict=True,
    )
    check_length(math.comb(degree + len(variables), degree) * lengths[0])
    exponents = list(_exponents(len(variables), degree))[1:]
    columns = [
        math.prod(each[:, k] for each, k in zip(powers, row, strict=True)) for row in exponents
    ]
    basis = make_matrix(np.array(columns).T, None, (".".join(map(str, row)) for row in exponents))
    degrees = integer([sum(row) for row in exponents])
    return basis.with_attrs(
        {"degree": degrees, "coefs": None if raw else r_list(found), "class": _POLY}
    )


def _exponents(count: int, total: int) -> Iterator[tuple[int, ...]]:
    """The tuples of `count` exponents that sum to at most `total`, the first varying fastest."""
    if not count:
        yield ()
        return
    for last in range(total + 1):
        yield from ((*first, last) for first in _exponents(count - 1, total - last))


def _numbers(x: Vector) -> Floats:
    if x.kind in ("character", "list"):
        raise RlikeError(f"poly() needs numbers, not a {x.kind} vector")
    return x.data


def _powers(x: Vector, degree: int, coefs: Value, raw: bool) -> tuple[Floats, Vector | None]:
    """A column for each degree from 0, and the constants that give the same ones at new points."""
    if degree < 1:
        raise RlikeError("'degree' must be at least 1")
    points = _numbers(x)
    check_length(len(points) * degree)
    if raw:
        return np.array([points**power for power in range(degree + 1)]).T, None
    if coefs is None:
        _check_points(points, degree)
        return _orthonormal(points, degree, [], [1.0, float(len(points))])
    centres, norms = (as_floats(as_vector(coefs).get(name)).tolist() for name in ("alpha", "norm2"))
    if len(centres) < degree or len(norms) < degree + 2:
        raise RlikeError(f"'coefs' does not hold the constants for degree {degree}")
    return _orthonormal(points, degree, centres, norms)


def _check_points(points: Floats, degree: int) -> None:
    if not np.isfinite(points).all():
        fix = "drop those rows first, as with na.omit(), or use raw = TRUE"
        raise RlikeError(f"missing values are not allowed in 'poly', nor infinite ones; {fix}")
    if len(set(points[: 20 * degree].tolist())) <= degree >= len(np.unique(points)):
        count = len(np.unique(points))
        raise RlikeError(f"'degree' must be less than number of unique points, which is {count}")


def _orthonormal(
    points: Floats, degree: int, centres: list[float], norms: list[float]
) -> tuple[Floats, Vector]:
    """Run the three-term recurrence, taking from the points any constants not yet known."""
    columns, is_fresh = np.ones((degree + 1, len(points))), not centres
    for k in range(degree):
        is_new = k == len(centres)
        if is_new:
            centres.append(float((points * columns[k]) @ columns[k]) / norms[k + 1])
        columns[k + 1] = (points - centres[k]) * columns[k]
        if k:
            columns[k + 1] -= norms[k + 1] / norms[k] * columns[k - 1]
        if is_new:
            norms.append(float(columns[k + 1] @ columns[k + 1]))
    columns[1:] /= np.sqrt(norms[2 : degree + 2])[:, None]
    if is_fresh and len(points) <= _MOST_PRINTED and np.abs(columns).min() < _NOISE:
        columns[1:] = orthonormal_powers(points, degree).T[1:]
    return columns.T, named_list({"alpha": double(centres), "norm2": double(norms)})
