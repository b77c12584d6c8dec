"""R's `qr` object and the functions that read it.

R's default decomposition is LINPACK's. It keeps the columns in order, except that one which adds
next to nothing to those before it goes to the end. LAPACK makes the same Householder reflections,
so the work is left to it and the result is rewritten in LINPACK's compact form, which scripts
read: `qraux` is LAPACK's `tau`, and under the diagonal is LAPACK's vector multiplied by `tau`.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy

from rlike.base.matrices.construction import as_matrix
from rlike.base.matrices.solving import like_right_side, numeric_matrix
from rlike.errors import RlikeError
from rlike.language import r_function, r_method
from rlike.numerics.arrays import NA, Floats, Ints
from rlike.values import (
    Value,
    Vector,
    as_vector,
    character,
    check_length,
    double,
    inherits,
    integer,
    labels_along,
    logical,
    make_matrix,
    named_list,
)

_PANEL = 64  # LAPACK works on up to this many columns at a time.


def _with_dependent_columns_last(array: Floats, tol: float) -> tuple[Floats, Floats, Ints, int]:
    """LAPACK's factors and `tau`, the order of the columns, and the rank."""
    order, kept = np.arange(array.shape[1]), array.shape[1]
    while True:
        work = _PANEL * len(order)
        factors, tau = scipy.linalg.lapack.dgeqrf(array.T[order].T, work, overwrite_a=True)[:2]
        rank = min(kept, len(array))
        # A column of the triangle is as long as that of the array.
        lengths = np.hypot.accumulate(factors[:rank, :rank], axis=0).diagonal()
        negligible = np.abs(factors.diagonal()[:rank]) < tol * np.where(lengths, np.abs(lengths), 1)
        if not negligible.any():
            return factors, tau, order, rank
        first = negligible.argmax()
        order, kept = np.append(np.delete(order, first), order[first]), kept - 1


def _as_linpack(factors: Floats, tau: Floats) -> tuple[Floats, Floats]:
    rows, columns = factors.shape
    qraux = np.zeros(columns)
    for k, scale in enumerate(tau[: rows - 1].tolist()):
        factors[k + 1 :, k] *= scale
        qraux[k] = scale
        # LAPACK leaves a column that is already triangular; LINPACK reflects it all the same.
        if not scale and factors[k, k]:
            factors[k, k:] *= -1
            qraux[k] = 2
    qraux[rows - 1 :] = np.abs(factors[-1, rows - 1 :])
    return factors, qraux


@r_function("qr")
def qr(x: Value, tol: float = 1e-7, lapack: bool = False) -> Vector:
    """The QR decomposition of a matrix, as R's list of `qr`, `rank`, `qraux` and `pivot`."""
    matrix = numeric_matrix(x, "qr")
    if not len(matrix) or not np.isfinite(matrix.data).all():
        raise RlikeError("qr() needs a matrix that is not empty and has no NA, NaN or Inf")
    if lapack:
        (factors, qraux), _, order = scipy.linalg.qr(matrix.array, mode="raw", pivoting=True)
        rank = len(qraux)
    else:
        factors, tau, order, rank = _with_dependent_columns_last(matrix.array, tol)
        factors, qraux = _as_linpack(factors, tau)
    labels = labels_along(matrix, 1)
    compact = make_matrix(factors, labels_along(matrix, 0), labels and labels.take(order))
    parts = {
        "qr": compact if lapack else compact.with_only(matrix.attrs | compact.attrs),
        "rank": integer(rank),
        "qraux": double(qraux),
        "pivot": integer(order + 1),
    }
    result = named_list(parts)
    return result.with_attrs(
        {"useLAPACK": logical(True) if lapack else None, "class": character("qr")}
    )


@r_method("qr", on="lm")
def _qr_of_fit(x: Value) -> Value:
    return as_vector(x).get("qr")


@dataclass(frozen=True)
class _Decomposition:
    compact: Vector
    rank: int
    qraux: Floats
    order: Ints
    is_lapack: bool

    @classmethod
    def of(cls, value: Value) -> _Decomposition:
        if not inherits(value, "qr"):
            raise RlikeError("the first argument must be a QR decomposition, as qr() gives")
        parts = as_vector(value)
        order = parts.get("pivot").data.astype(np.intp) - 1
        rank = int(parts.get("rank").data[0])
        is_lapack = "useLAPACK" in parts.attrs
        return cls(parts.get("qr"), rank, parts.get("qraux").data, order, is_lapack)

    def reflected(self, array: Floats, transpose: bool = False) -> Floats:
        """Q times the array, or Q' times it."""
        rows = self.compact.n_rows
        if len(array) != rows:
            raise RlikeError(
                f"'qr' and 'y' must have the same number of rows: {rows}, {len(array)}"
            )
        count = self.rank if self.is_lapack else min(self.rank, rows - 1)
        if not count:
            return array.copy()
        tau, vectors = self.qraux[:count], self.compact.array[:, :count]
        if not self.is_lapack:
            vectors = vectors / np.where(tau == 0, 1, tau)
        side, work = "T" if transpose else "N", _PANEL * max(array.shape[1], 1)
        return scipy.linalg.lapack.dormqr("L", side, vectors, tau, array, work)[0]

    def projected(self, y: Vector, dropped: slice) -> Vector:
        """`y` without some of its coordinates along the columns of Q."""
        matrix = numeric_matrix(y, "qr")
        coordinates = self.reflected(matrix.array, transpose=True)
        coordinates[dropped] = 0
        return _in_place_of(y, self.reflected(coordinates))

    def column_labels(self) -> Vector | None:
        """The names of the columns in their first order."""
        labels = labels_along(self.compact, 1)
        return labels and labels.take(self.order.argsort())


def _in_place_of(y: Vector, values: Floats) -> Vector:
    return Vector("double", values.ravel("F"), (as_matrix(y) if y.is_frame else y).attrs)


@r_function("is.qr")
def _is_qr(x: Value) -> bool:
    return inherits(x, "qr")


@r_function("qr.qy")
def _qr_qy(qr: Value, y: Vector) -> Vector:
    return _in_place_of(y, _Decomposition.of(qr).reflected(numeric_matrix(y, "qr.qy").array))


@r_function("qr.qty")
def qr_qty(qr: Value, y: Vector) -> Vector:
    return _in_place_of(y, _Decomposition.of(qr).reflected(numeric_matrix(y, "qr.qty").array, True))


@r_function("qr.fitted")
def _qr_fitted(qr: Value, y: Vector, k: int | None = None) -> Vector:
    parts = _Decomposition.of(qr)
    return parts.projected(y, slice(parts.rank if k is None else k, None))


@r_function("qr.resid")
def _qr_resid(qr: Value, y: Vector) -> Vector:
    parts = _Decomposition.of(qr)
    return parts.projected(y, slice(parts.rank))


@r_function("qr.coef")
def _qr_coef(qr: Value, y: Value) -> Vector:
    parts, right = _Decomposition.of(qr), numeric_matrix(y, "qr.coef")
    rank = parts.rank
    coordinates = parts.reflected(right.array, transpose=True)[:rank]
    solution = np.full((len(parts.order), right.array.shape[1]), NA)
    triangle = parts.compact.array[:rank, :rank]
    solution[parts.order[:rank]] = scipy.linalg.blas.dtrsm(1.0, triangle, coordinates)
    return like_right_side(make_matrix(solution, parts.column_labels(), labels_along(right, 1)), y)


@r_function("qr.solve")
@r_method("solve", on="qr")
def _qr_solve(a: Value, b: Value = None, tol: float = 1e-7) -> Vector:
    decomposed = a if inherits(a, "qr") else qr(a, tol)
    parts = _Decomposition.of(decomposed)
    rows, columns = parts.compact.array.shape
    if parts.rank < min(rows, columns):
        raise RlikeError("singular matrix 'a' in solve")
    if b is None:
        if rows != columns:
            raise RlikeError("only square matrices can be inverted")
        b = make_matrix(np.eye(rows))
    solution = _qr_coef(decomposed, b)
    return Vector("double", np.where(solution.is_na(), 0, solution.data), solution.attrs)


@r_function("qr.Q")
def qr_q(qr: Value, complete: bool = False) -> Vector:
    parts = _Decomposition.of(qr)
    rows, columns = parts.compact.array.shape
    columns = rows if complete else min(rows, columns)
    check_length(rows * columns)
    return make_matrix(parts.reflected(np.eye(rows, columns)))


@r_function("qr.R")
def qr_r(qr: Value, complete: bool = False) -> Vector:
    """The triangular factor, its columns in pivoted order."""
    compact = _Decomposition.of(qr).compact
    count = compact.n_rows if complete else min(compact.array.shape)
    labels = labels_along(compact, 0)
    rows = labels and labels.pick(np.arange(count), {})
    return make_matrix(np.triu(compact.array[:count]), rows, labels_along(compact, 1))


@r_function("qr.X")
def _qr_x(qr: Value) -> Vector:
    parts = _Decomposition.of(qr)
    array = parts.reflected(np.triu(parts.compact.array))[:, parts.order.argsort()]
    return make_matrix(array, labels_along(parts.compact, 0), parts.column_labels())
