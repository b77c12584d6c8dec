"""car's conveniences for data: `recode`, `some` and `Tapply`."""

from __future__ import annotations

import numpy as np

from rlike.base.frames.formula_variables import formula_variables
from rlike.errors import RlikeError, UnsupportedError
from rlike.language import (
    Dots,
    Environment,
    Formula,
    Function,
    call_function,
    calling_environment,
    evaluate,
    r_function,
    replace,
    subset_rows,
)
from rlike.numerics.arrays import Bools
from rlike.syntax import Call, Node, parse_expression
from rlike.values import (
    Value,
    Vector,
    as_floats,
    as_strings,
    character,
    double,
    logical,
    named_list,
)


@r_function("recode", "Recode", package="car")
def _recode(
    var: Vector,
    recodes: str,
    as_factor: bool | None = None,
    as_numeric: bool = True,
    levels: Vector | None = None,
) -> Value:
    """Rules such as "lo:2 = 'low'; c(3, 4) = 'high'; else = NA". The first that applies wins."""
    old = character(as_strings(var)) if var.is_factor else var
    env = Environment(calling_environment(), {"lo": double(-np.inf), "hi": double(np.inf)})
    result = old
    for rule in reversed([rule for rule in recodes.split(";") if rule.strip()]):
        source, equals, target = rule.partition("=")
        if not equals:
            raise RlikeError(f"the recode rule '{rule.strip()}' has no '='")
        is_else = source.strip() == "else"
        hit = np.ones(len(old)) if is_else else _matches(old, parse_expression(source), env)
        result = replace(result, [logical(hit)], evaluate(parse_expression(target), env))
    if var.is_factor if as_factor is None else as_factor:
        return call_function("factor", result, **({"levels": levels} if levels else {}))
    if as_numeric and result.kind == "character":
        numbers = call_function("type.convert", result, **{"as.is": True})
        return double(numbers.data) if numbers.kind in ("integer", "double") else result
    return result


def _matches(values: Vector, source: Node, env: Environment) -> Bools:
    if isinstance(source, Call) and source.name == ":":
        low, high = (as_floats(evaluate(end, env))[0] for end in source.operands)
        return (as_floats(values) >= low) & (as_floats(values) <= high)
    return call_function("%in%", values, evaluate(source, env)).data == 1


@r_function("some", package="car")
def _some(x: Vector, n: int = 10) -> Vector:
    drawn = call_function("sample.int", x.n_rows, min(n, x.n_rows))
    return subset_rows(x, np.sort(drawn.data).astype(np.intp) - 1)


@r_function("Tapply", package="car", lacks="targs")
def _tapply_formula(
    formula: Formula, fun: Function, data: Value, na_action: Value = None, *, dots: Dots
) -> Value:
    if na_action is not None:
        raise UnsupportedError("Tapply() does not support the argument 'na.action'")
    variables = formula_variables(formula, data)
    if len(variables.left) != 1 or not variables.right:
        raise RlikeError("Tapply() needs a formula such as response ~ factors")
    factors = named_list({part.name: part.value for part in variables.right})
    index = factors if len(factors) > 1 else factors.data[0]
    return call_function("tapply", variables.left[0].value, index, fun, dots)
