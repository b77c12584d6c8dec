"""The rows of a matrix as points: their distances, and their weighted centre and scatter."""

from __future__ import annotations

from typing import Literal

import numpy as np
import scipy

from rlike.display import FormatStyle, PrintStyle, format_values, printer, render_table
from rlike.errors import RlikeError
from rlike.language import call_function, matched_call, r_function, r_method
from rlike.numerics.arrays import Floats
from rlike.values import Data, Value, Vector, as_strings, double, labels_along, make_matrix, to_r

_METRICS = {"maximum": "chebyshev", "manhattan": "cityblock"}


def _points(x: Vector, function: str) -> Vector:
    matrix = call_function("as.matrix", x)
    if not (matrix.is_numeric and np.isfinite(matrix.data).all()):
        raise RlikeError(f"{function}() needs finite numbers only, without NA or text")
    return matrix


@r_function("dist", package="stats")
def dist(
    x: Vector,
    method: Literal["euclidean", "maximum", "manhattan", "minkowski"] = "euclidean",
    diag: bool = False,
    upper: bool = False,
    p: float = 2,
) -> Vector:
    """The distance between each pair of rows; `diag` and `upper` say how much is printed."""
    points, power = _points(x, "dist"), {"p": p} if method == "minkowski" else {}
    lengths = scipy.spatial.distance.pdist(points.array, _METRICS.get(method, method), **power)
    labels = labels_along(points, 0)
    facts: dict[str, Data] = {"Size": points.n_rows, "Labels": labels, "Diag": diag, "Upper": upper}
    facts |= {"method": method, **power, "call": matched_call(dist), "class": "dist"}
    return double(lengths).with_attrs({name: to_r(fact) for name, fact in facts.items()})


@r_method("as.matrix", on="dist")
def _square(x: Vector) -> Vector:
    table = scipy.spatial.distance.squareform(x.data)
    labels = as_strings(x.attrs.get("Labels") or double(np.arange(len(table)) + 1))
    return make_matrix(table, labels, labels)


@printer("dist")
def _render_distances(x: Vector, style: PrintStyle) -> str:
    if not len(x):
        return "dist(0)\n"
    square, (diagonal, upper) = _square(x), (x.attrs[name].data[0] for name in ("Diag", "Upper"))
    count, labels = square.n_rows, square.attrs["dimnames"].data[0].data.tolist()
    texts = np.reshape(format_values(square.with_only(), FormatStyle(style.digits)), (count, -1))
    rows, columns = np.indices(texts.shape)
    texts[((rows < columns) & (not upper)) | ((rows == columns) & (not diagonal))] = ""
    if diagonal or upper:
        return render_table(texts.T.tolist(), labels, labels)
    return render_table(texts[1:, :-1].T.tolist(), labels[1:], labels[:-1])


@r_function("cov.wt", package="stats")
def _weighted_covariance(
    x: Vector,
    wt: Floats | None = None,
    cor: bool = False,
    center: bool | Floats = True,
    method: Literal["unbiased", "ML"] = "unbiased",
) -> dict[str, Value | int]:
    points = _points(x, "cov.wt")
    shares = np.ones(points.n_rows) if wt is None else wt
    if len(shares) != points.n_rows or not ((shares >= 0).all() and shares.any()):
        raise RlikeError("'wt' needs a weight for each row, non-negative and not all zero")
    shares, names = shares / shares.sum(), points.dimnames[1] if points.dimnames else None
    middle = double(shares @ points.array, names) if center is True else double(center)
    if center is not False and len(middle) != points.array.shape[1]:
        raise RlikeError("length of 'center' must equal the number of columns in 'x'")
    deviations = (points.array - middle.data) * np.sqrt(shares)[:, None]
    scatter = deviations.T @ deviations / (1 - shares @ shares if method == "unbiased" else 1)
    covariance = make_matrix(scatter, names, names)
    result: dict[str, Value | int] = {"cov": covariance, "center": middle, "n.obs": points.n_rows}
    result |= {} if wt is None else {"wt": double(shares)}
    return result | ({"cor": call_function("cov2cor", covariance)} if cor else {})
