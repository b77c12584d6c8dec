"""R's `$qr` and `$effects`. They need the whole design matrix, so a fit makes them on request."""

from __future__ import annotations

import numpy as np

from rlike.base.matrices.qr import qr, qr_qty
from rlike.numerics.arrays import Floats
from rlike.values import Vector, double, make_matrix, named_list


class Decomposition:
    """The QR decomposition of a weighted matrix, without its rows of zero weight."""

    def __init__(self, matrix: Vector, weights: Floats | None, tol: float) -> None:
        self._weights = weights
        if weights is not None:
            rows, columns = matrix.attrs["dimnames"].data if matrix.dimnames else (None, None)
            rows = rows and rows.take(np.flatnonzero(weights))
            weighted = make_matrix(self._weighted(matrix.array), rows, columns)
            matrix = weighted.with_only(matrix.attrs | weighted.attrs)
        parts = qr(matrix, tol)
        fields = {name: parts.get(name) for name in ("qr", "qraux", "pivot")}
        self.qr = named_list(fields | {"tol": double(tol), "rank": parts.get("rank")}, ["qr"])

    def _weighted(self, values: Floats) -> Floats:
        if self._weights is None:
            return values
        weighted = values.T * np.sqrt(self._weights)
        return (weighted if self._weights.all() else weighted.compress(self._weights != 0, -1)).T

    def rotated(self, response: Floats) -> Floats:
        """Q'y."""
        weighted = self._weighted(response)
        return qr_qty(self.qr, make_matrix(weighted.reshape(len(weighted), -1))).data.reshape(
            weighted.shape, order="F"
        )

    def effects(
        self, response: Floats, kept: list[str], responses: list[str] | None = None
    ) -> Vector:
        """Q'y, whose first entries are named for the `kept` columns."""
        rotated = self.rotated(response)
        names = np.full(len(rotated), "", object)
        names[: len(kept)] = kept
        return (
            double(rotated, names) if rotated.ndim == 1 else make_matrix(rotated, names, responses)
        )
