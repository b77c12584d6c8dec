"""The contrasts that a factor carries: `contrasts`, `contrasts<-` and `C`."""

from __future__ import annotations

from typing import Any

import numpy as np

from rlike.display import as_result
from rlike.errors import RlikeError
from rlike.language import Dots, Function, Promise, call_function, r_function
from rlike.numerics.arrays import Floats
from rlike.session import current_session
from rlike.syntax import Symbol
from rlike.values import Data, Vector, character, encode, make_factor, make_matrix, rows_to_r, to_r

SHORT_NAMES = ("poly", "helmert", "sum", "treatment", "SAS")
_TRUTH_LEVELS = character(["FALSE", "TRUE"])
_RANK_TOLERANCE = 1e-7


def as_coded(column: Vector) -> Vector:
    """A factor, text or logical variable as the factor that a model codes."""
    if column.is_factor:
        return column
    if column.kind == "logical":
        return make_factor(np.fmax(column.data, -1).astype(np.int8), _TRUTH_LEVELS)
    return make_factor(*encode(column))


def default_contrasts(factor: Vector) -> str:
    """The name of the function that codes a factor which has no contrasts of its own."""
    return current_session().options.contrasts["ordered" in factor.classes]


@r_function("contrasts", package="stats")
def contrasts(x: Data, contrasts: bool = True) -> Any:
    """The matrix that codes a factor, with a row for each level."""
    factor = _factor(to_r(x))
    levels = factor.attrs["levels"]
    if not contrasts:
        return as_result(make_matrix(np.eye(len(levels)), levels, levels))
    own = factor.attrs.get("contrasts") or character(default_contrasts(factor))
    return as_result(call_function(own.data[0], levels) if own.kind == "character" else own)


@r_function("contrasts<-", package="stats")
def _set_contrasts(x: Vector, how_many: int | None = None, *, value: Any) -> Vector:
    factor = _factor(x)
    if len(factor.attrs["levels"]) < 2:
        raise RlikeError("contrasts can be applied only to factors with 2 or more levels")
    return factor.with_attrs(contrasts=checked_contrasts(value, factor.attrs["levels"], how_many))


@r_function("C", package="stats")
def _with_contrasts(
    object: Vector,
    contr: Promise | None = None,
    how_many: int | None = None,
    dots: Dots | None = None,
) -> Vector:
    if object.kind == "character":  # New data often give a factor's levels as text.
        object = call_function("factor", object)
    if not object.is_factor:
        raise RlikeError("object not interpretable as a factor; write C(factor(x), ...)")
    if contr is None:
        value = character(
            default_contrasts(object), ["ordered" if "ordered" in object.classes else "unordered"]
        )
    elif isinstance(contr.node, Symbol) and contr.node.name in SHORT_NAMES:
        value = character(f"contr.{contr.node.name}")
    else:
        value = contr.force()
    is_name = isinstance(value, Vector) and value.kind == "character"
    if isinstance(value, Function) or (is_name and (how_many is not None or dots)):
        value = call_function(value, object.attrs["levels"], dots or Dots())
    return _set_contrasts(object, how_many, value=value)


def _factor(x: Any) -> Vector:
    if not isinstance(x, Vector) or not (x.is_factor or x.kind == "logical"):
        raise RlikeError("contrasts apply only to factors; convert the variable with factor()")
    return as_coded(x)


def checked_contrasts(value: Any, levels: Vector, how_many: int | None) -> Vector | None:
    """The name of a contrast function as it is; a function or numbers as a matrix for `levels`."""
    given = rows_to_r(value(levels) if callable(value) else value)
    if given is None or (isinstance(given, Vector) and given.kind == "character"):
        return given
    if not isinstance(given, Vector) or not given.is_numeric or not np.isfinite(given.data).all():
        raise RlikeError("numeric contrasts or contrast name expected")
    if given.n_rows != len(levels):
        raise RlikeError(
            f"wrong number of contrast matrix rows: {given.n_rows} for {len(levels)} levels"
        )
    matrix = given.data.reshape(len(levels), -1, order="F")
    names = (given.dimnames or [None, None])[-1] if given.array.ndim == 2 else None
    wanted = len(levels) - 1 if how_many is None else how_many
    if not 0 < wanted < len(levels) + (wanted <= matrix.shape[1]):
        raise RlikeError(f"{len(levels)} levels cannot have {wanted} contrasts")
    if matrix.shape[1] < wanted:
        matrix = _completed(matrix)
        names = None if names is None else np.append(names, [""] * wanted).astype(object)
    return make_matrix(matrix[:, :wanted], levels, None if names is None else names[:wanted])


def _completed(matrix: Floats) -> Floats:
    """The contrasts, then orthonormal ones that span what they and the mean leave."""
    spanned = np.column_stack([np.ones(len(matrix)), matrix])
    q, r = np.linalg.qr(spanned, mode="complete")
    if (np.abs(np.diag(r)) <= _RANK_TOLERANCE * np.linalg.norm(spanned, axis=0)).any():
        raise RlikeError(
            "singular contrast matrix: a column is a combination of the mean and the others"
        )
    return np.column_stack([matrix, q[:, spanned.shape[1] :]])
