"""R's functions on model frames and model matrices."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Literal

from rlike.display import Matrix, Table, as_result
from rlike.errors import RlikeError, warn
from rlike.formulas.algebra import joined
from rlike.formulas.design import build_design, design_matrix
from rlike.formulas.frame import ModelFrame, build_frame
from rlike.formulas.levels import with_levels
from rlike.formulas.terms import Terms, terms_of
from rlike.formulas.terms_functions import formula as formula_of
from rlike.formulas.variables import as_table, column_names
from rlike.language import Dots, Formula, Promise, call_function, r_function
from rlike.numerics.arrays import Floats
from rlike.syntax import Symbol, all_vars, call
from rlike.values import (
    Data,
    Vector,
    as_kind,
    as_strings,
    make_frame,
    r_list,
    to_r,
    to_vector,
)


@r_function("model.frame", "model.frame.default", package="stats", generic=True)
def model_frame(
    formula: Any,
    data: Data = None,
    subset: Promise | Data = None,
    na_action: Any = None,
    drop_unused_levels: bool = False,
    xlev: Data = None,
    dots: Dots | None = None,
) -> Table:
    """The variables of a formula or a model, on the rows that a fit would use."""
    if data is None and not isinstance(formula, Formula | str):
        data = to_r(formula)
        if isinstance(data, Vector) and "terms" in data.attrs:
            return Table.from_r(data)
    extras = dict(zip(dots.names, dots.promises, strict=True)) if dots else {}
    if None in extras:
        raise RlikeError("the extra arguments of model.frame() must be named, as in weights = w")
    frame = build_frame(
        _formula(formula),
        data,
        subset,
        na_action=na_action,
        drop_unused_levels=drop_unused_levels and xlev is None,
        extras={str(name): promise for name, promise in extras.items()},
        allow_empty=True,
    )
    return Table.from_r(to_r(with_xlev(frame, xlev)))


@r_function("model.matrix", "model.matrix.default", package="stats", generic=True)
def model_matrix(
    object: Any, data: Data = None, contrasts_arg: Any = None, xlev: Data = None
) -> Matrix:
    """The design matrix of a formula or a model, with R's coding and column names."""
    formula, table = _formula(object), as_table(data)
    if isinstance(table, Vector) and "terms" in table.attrs:
        frame = _as_model_frame(table).with_terms(terms_of(formula, column_names(table)))
    else:
        frame = with_xlev(
            build_frame(formula, data, drop_unused_levels=False, allow_empty=True), xlev
        )
    return Matrix.from_r(design_matrix(frame, *build_design(frame, contrasts_arg)))


def _formula(source: Any) -> Formula:
    return source if isinstance(source, Formula) else formula_of(source)


def with_xlev(frame: ModelFrame, xlev: Data) -> ModelFrame:
    """The frame with the levels that `xlev` lists for its factors."""
    wanted = to_vector(xlev)
    named = dict(frame.named)
    for name, levels in zip(column_names(wanted) or (), wanted.data, strict=False):
        if name in named and named[name].is_numeric:
            warn(f"variable '{name}' is not a factor")
        elif name in named:
            named[name] = with_levels(named[name], as_strings(levels).tolist(), name)
    return replace(frame, named=named)


def _as_model_frame(value: Any) -> ModelFrame:
    terms = value.attrs.get("terms") if isinstance(value, Vector) else None
    if not isinstance(terms, Terms):
        raise RlikeError("expected a model frame, as from model.frame()")
    named = dict(zip(value.names, value.data, strict=True))
    return ModelFrame(terms, named, value.row_names)


@r_function("model.response", package="stats")
def model_response(data: Data, type: Literal["any", "numeric", "double"] = "any") -> Any:
    """The response of a model frame, named by its rows."""
    frame = _as_model_frame(to_r(data))
    response = frame.response
    if response is None:
        return None
    if type != "any" and not response.is_factor:
        response = as_kind(response, "double")
    return as_result(_named_by_rows(response, frame))


def _named_by_rows(column: Vector, frame: ModelFrame) -> Vector:
    if column.classes == ("AsIs",):
        column = column.with_attrs({"class": None})
    if len(column) == frame.n_rows:
        return column.with_attrs(dim=None, dimnames=None, names=frame.row_names)
    rows, names = column.attrs["dimnames"].data if "dimnames" in column.attrs else (None, None)
    return column.with_attrs(dimnames=r_list([rows or frame.row_names, names]))


@r_function("model.weights", package="stats")
def _model_weights(x: Vector) -> Vector | None:
    return x.get("(weights)")


@r_function("model.offset", package="stats")
def _model_offset(x: Vector) -> Floats | None:
    return _as_model_frame(x).offset


@r_function("model.extract", package="stats")
def _model_extract(frame: Vector, component: Promise) -> Any:
    node = component.node
    name = node.name if isinstance(node, Symbol) else as_strings(component.force())[0]
    if name == "response":
        return model_response(frame)
    column = to_r(_model_offset(frame)) if name == "offset" else frame.get(f"({name})")
    return column and _named_by_rows(column, _as_model_frame(frame))


@r_function("get_all_vars", package="stats")
def _get_all_vars(formula: Any, data: Data = None, dots: Dots | None = None) -> Vector:
    terms = terms_of(_formula(formula), column_names(as_table(data)))
    plain = Formula(call("~", joined("+", map(Symbol, all_vars(terms.call)))), terms.env)
    frame = build_frame(
        plain, data, na_action="na.pass", drop_unused_levels=False, allow_empty=True
    )
    table = make_frame(frame.columns, frame.names, frame.row_names)
    return call_function("cbind", table, dots) if dots else table
