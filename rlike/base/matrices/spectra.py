"""Eigenvalues, singular values, and the norms and inverses that rest on them.

The signs of eigenvectors and singular vectors are arbitrary, so each decomposition calls the
LAPACK routine that R calls, on the same triangle.
"""

from __future__ import annotations

import sys
from typing import Literal

import numpy as np
import scipy

from rlike.base.matrices.construction import make_array
from rlike.base.matrices.patterns import is_symmetric
from rlike.base.matrices.qr import qr, qr_r
from rlike.base.matrices.solving import numeric_matrix, square_matrix
from rlike.display import PrintStyle, printer
from rlike.display.printing import render_default
from rlike.errors import RlikeError, UnsupportedError
from rlike.language import call_function, r_function
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.condition import estimate_condition
from rlike.values import Value, Vector, check_length, double, inherits, named_list


def _finite(matrix: Vector) -> Floats:
    if not len(matrix):
        raise RlikeError("a dimension is zero")
    if not np.isfinite(matrix.data).all():
        raise RlikeError("infinite or missing values in 'x'")
    return matrix.array


@r_function("eigen")
def _eigen(x: Value, symmetric: bool | None = None, only_values: bool = False) -> Vector:
    matrix = square_matrix(x, "eigen")
    array = _finite(matrix)
    if is_symmetric(matrix, check_attributes=False) if symmetric is None else symmetric:
        values, vectors = scipy.linalg.eigh(array, driver="evr", check_finite=False)
        order = np.arange(len(values))[::-1]
    else:
        values, vectors = scipy.linalg.eig(array, check_finite=False)
        if (np.abs(values.imag) > 10 * sys.float_info.epsilon * np.abs(values.real)).any():
            raise UnsupportedError("this matrix has complex eigenvalues, which are not supported")
        order = np.argsort(-np.abs(values), kind="stable")
    if only_values:
        return named_list({"values": double(values.real[order]), "vectors": None})
    parts = {"values": double(values.real[order]), "vectors": make_array(vectors.real[:, order])}
    return named_list(parts, ["eigen"])


@printer("eigen")
def _render_eigen(parts: Vector, style: PrintStyle) -> str:
    return "eigen() decomposition\n" + render_default(parts.with_attrs({"class": None}), style)


@r_function("svd")
def _svd(x: Value, nu: int | None = None, nv: int | None = None) -> Vector:
    array = _finite(numeric_matrix(x, "svd"))
    rank = min(array.shape)
    counts = {"u": rank if nu is None else nu, "v": rank if nv is None else nv}
    if not any(counts.values()):
        return named_list({"d": double(scipy.linalg.svdvals(array))})
    is_full = max(counts.values()) > rank
    check_length(max(array.shape) ** 2 * is_full)
    left, values, right = scipy.linalg.svd(array, is_full, check_finite=False)
    sides = zip(counts.items(), (left, right.T), strict=True)
    kept = {name: make_array(vectors[:, :count]) for (name, count), vectors in sides if count}
    return named_list({"d": double(values), **kept})


@r_function("ginv", package="MASS")
def _ginv(x: Value, tol: float = sys.float_info.epsilon**0.5) -> Vector:
    return make_array(scipy.linalg.pinv(_finite(numeric_matrix(x, "ginv")), atol=0, rtol=tol))


@r_function("norm")
def _norm(x: Vector, type: str = "O") -> float:
    letter = type[:1].upper()
    if letter == "2":
        array = numeric_matrix(x, "norm").array
        return NA if np.isnan(array).any() else float(scipy.linalg.svdvals(array)[0])
    if letter not in ("O", "1", "I", "F", "E", "M"):
        raise RlikeError(f"type = '{type}' must be one of 'M', '1', 'O', 'I', 'F', 'E' or '2'")
    if not x.is_matrix:
        raise RlikeError("'A' must be a numeric matrix; type = \"2\" also takes a vector")
    return float(scipy.linalg.lapack.dlange(letter, numeric_matrix(x, "norm").array))


@r_function("rcond")
def _rcond(x: Value, norm: Literal["O", "I", "1"] = "O") -> float:
    lapack = scipy.linalg.lapack
    array = _finite(square_matrix(x, "rcond"))
    factors, _, singular = lapack.dgetrf(array)
    return 0.0 if singular else float(lapack.dgecon(factors, lapack.dlange(norm, array), norm)[0])


@r_function("kappa")
def _kappa(z: Value, exact: bool = False, *, method: Literal["qr", "direct"] = "qr") -> float:
    if inherits(z, "lm"):
        z = call_function("qr", z)
    if not inherits(z, "qr"):
        array = _finite(numeric_matrix(z, "kappa"))
        if exact:
            values = scipy.linalg.svdvals(array)
            return float(values[0] / values[values > 0][-1]) if values.all() else np.inf
        if method == "direct":
            return float(np.divide(1, _rcond(z)))
        z = qr(make_array(array if len(array) >= array.shape[1] else array.T))
    triangle = qr_r(z)
    return _kappa(triangle, exact) if exact else estimate_condition(triangle.array)
