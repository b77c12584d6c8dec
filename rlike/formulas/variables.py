"""Evaluating a formula's variables in data, and remembering how to do the same on new data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from rlike.errors import RlikeError, did_you_mean
from rlike.formulas.terms import Terms
from rlike.language import Environment, Promise, call_function, data_environment, evaluate
from rlike.language.caller import PythonVariables
from rlike.syntax import Argument, Call, Node, Symbol, all_vars, parse_expression
from rlike.values import (
    Data,
    RowNames,
    Vector,
    as_node,
    as_vector,
    class_of,
    is_record,
    logical,
    row_names_of,
    to_r,
    type_of,
)

# For each transform, the arguments that fix its result, and the attributes that hold their values.
_SPLINE_STATE = {name: name for name in ("knots", "Boundary.knots", "intercept")}
_STATE = {
    "poly": {"coefs": "coefs"},
    "polym": {"coefs": "coefs"},
    "scale": {"center": "scaled:center", "scale": "scaled:scale"},
    "ns": _SPLINE_STATE,
    "bs": {"degree": "degree", **_SPLINE_STATE},
}


def as_table(data: Data) -> Vector | Environment | None:
    """The `data` of a model as a list of named columns, or as an environment."""
    table = to_r(data)
    if table is None or isinstance(table, Environment):
        return table
    if is_record(table):
        return as_vector(table)
    if isinstance(table, Vector) and table.kind == "list":
        return table
    if isinstance(table, Vector) and table.dim and table.classes:
        return call_function("as.data.frame", table)
    hint = "; convert it with as.data.frame()" if isinstance(table, Vector) and table.dim else ""
    raise RlikeError(f"'data' must be a data frame or a list, not a {class_of(table)[0]}{hint}")


def column_names(table: Vector | Environment | None) -> list[str] | None:
    if not isinstance(table, Vector):
        return None
    return [] if table.names is None else table.names.tolist()


def scope_of(table: Vector | Environment | None, env: Environment) -> Environment:
    """Where names are looked up: among the columns first, then where the formula was written."""
    return data_environment(table, env) if isinstance(table, Vector) else table or env


def evaluate_argument(argument: Any, scope: Environment) -> Any:
    """The value of an argument such as `weights`, which is R code or else data."""
    if isinstance(argument, str):
        argument = parse_expression(argument)
    elif isinstance(argument, Promise):
        argument = argument.node
    return evaluate(argument, scope) if isinstance(argument, Node) else to_r(argument)


def evaluate_in(argument: Any, data: Data, env: Environment) -> Any:
    """`evaluate_argument` among the columns of `data`."""
    return evaluate_argument(argument, scope_of(as_table(data), env))


def as_column(value: Any, name: str, node: Node | None, scope: Environment) -> Vector:
    """A variable's value, if it is something that a model frame can hold."""
    if isinstance(value, Vector) and value.kind != "list":
        return value
    if isinstance(value, Vector):
        hint = "; use as.matrix() or name its columns" if value.is_frame else "; use unlist()"
    else:
        hint = did_you_mean(name, scope.component_names()) or "; is it a column of the data?"
    message = f"invalid type ({type_of(value)}) for variable '{name}'{hint}"
    raise RlikeError(message, node.span if node else None)


def data_class(column: Vector) -> str:
    """The type of a variable, in the words of R's `dataClasses`."""
    if column.is_factor:
        return "ordered" if "ordered" in column.classes else "factor"
    if column.kind in ("logical", "character"):
        return column.kind
    if "dim" in column.attrs and column.array.ndim == 2:
        return f"nmatrix.{column.array.shape[1]}"
    is_time = "class" in column.attrs and {"Date", "POSIXct", "difftime"} & set(column.classes)
    return "other" if is_time else "numeric"


def with_state(variable: Node, value: Vector) -> Node:
    """The code that gives the same transform of new data: `scale(x)` gains its centre and scale."""
    if not isinstance(variable, Call) or "dim" not in value.attrs:
        return variable
    function = variable.function
    if isinstance(function, Call) and function.name in ("::", ":::"):
        function = function.operands[1]
    name = function.name if isinstance(function, Symbol) else ""
    state = {
        argument: value.attrs[attr]
        for argument, attr in _STATE.get(name, {}).items()
        if attr in value.attrs
    }
    if not state:
        return variable
    if name.startswith("poly"):
        kept = [argument for argument in variable.args if argument.name not in state]
    else:
        kept = [
            min(variable.args, key=lambda argument: (argument.name != "x", bool(argument.name)))
        ]
    if name == "scale":
        state = {argument: state.get(argument) or logical(False) for argument in _STATE[name]}
    fixed = (Argument(argument, as_node(each)) for argument, each in state.items())
    return Call(variable.function, [*kept, *fixed], variable.span)


def is_from_python(env: Environment) -> bool:
    return env.name == "Python"


def name_rows(
    data: Data,
    table: Vector | Environment | None,
    count: int,
    terms: Terms,
    columns: Sequence[Vector],
) -> RowNames:
    """The data's row names if they fit; else the response's names, or else plain numbers."""
    if isinstance(table, Vector) and "row.names" in table.attrs and table.n_rows == count:
        return table.row_names
    if terms.variables and (index := _callers_index(data, terms, count)) is not None:
        return RowNames(index)
    if terms.has_response and not {"names", "dimnames"}.isdisjoint(columns[0].attrs):
        return row_names_of(columns[0])
    return RowNames(pd.RangeIndex(count) if is_from_python(terms.env) else range(1, count + 1))


def _callers_index(data: Data, terms: Terms, count: int) -> pd.Index | None:
    """The index of the pandas object that the first variable is made from, if it is."""
    variables = terms.env.variables
    scopes = variables.scopes if isinstance(variables, PythonVariables) else ()
    places = [data, *scopes] if isinstance(data, Mapping) else scopes
    for name in all_vars(terms.variables[0]):
        source = next((place[name] for place in places if name in place), None)
        if isinstance(source, pd.Series | pd.DataFrame) and len(source) == count:
            return source.index
    return None
