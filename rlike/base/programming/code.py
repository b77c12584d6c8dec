"""Code as data: quoting, building, parsing and deparsing it."""

from __future__ import annotations

from rlike.base.programming.environments import as_environment
from rlike.errors import RlikeError
from rlike.language import Dots, Environment, Promise, evaluate, r_function
from rlike.language.closures import Closure
from rlike.language.environment import ABSENT, Unsupplied
from rlike.language.evaluator import call_with
from rlike.language.indexing.extraction import as_code_like
from rlike.language.indexing.index_forms import Draft
from rlike.syntax import (
    Argument,
    Call,
    Node,
    Symbol,
    all_names,
    all_vars,
    deparse_lines,
    parse,
    parse_expression,
    substitute,
)
from rlike.values import (
    Value,
    Vector,
    as_node,
    as_vector,
    character,
    from_node,
    named_list,
    r_list,
    spell,
    type_of,
)


def _expression(nodes: list[Node], names: list[str | None] | None = None) -> Vector:
    labels = [name or "" for name in names] if names and any(names) else None
    return r_list(map(from_node, nodes), labels, ["expression"])


@r_function("expression")
def _expression_of(dots: Dots) -> Vector:
    return _expression([promise.node for promise in dots.promises], dots.names)


@r_function("as.expression")
def _as_expression(x: Value) -> Vector:
    is_list = isinstance(x, Vector) and x.kind == "list"
    return _expression([as_node(each) for each in (as_vector(x).data if is_list else [x])])


@r_function("parse")
def _parse(*, text: list[str], keep_source: bool = False) -> Vector:
    return _expression(parse("\n".join(text)))


@r_function("str2lang")
def _str2lang(s: str) -> Value:
    return from_node(parse_expression(s))


@r_function("deparse")
def _deparse(expr: Value, width_cutoff: int = 60, *, nlines: int = -1) -> Vector:
    if isinstance(expr, Symbol):
        return character(expr.name)
    lines = deparse_lines(spell(expr), width_cutoff, as_closure=isinstance(expr, Closure))
    return character(lines[:nlines] if nlines > 0 else lines)


@r_function("deparse1")
def _deparse1(expr: Value, collapse: str = " ", width_cutoff: int = 500) -> str:
    return collapse.join(_deparse(expr, width_cutoff).data)


@r_function("substitute")
def _substitute(expr: Promise, env: Value = ABSENT) -> Value:
    scope = expr.env if env is ABSENT else as_environment(env, expr.env)
    if scope.name == "R_GlobalEnv":
        return from_node(expr.node)
    return from_node(_substituted(expr.node, scope))


def _substituted(code: Node, scope: Environment) -> Node:
    def replacement(node: Node) -> Node | None:
        if isinstance(node, Call) and isinstance(dots := scope.variables.get("..."), Dots):
            return _with_dots_spread(node, dots, scope)
        found = scope.variables.get(node.name, ABSENT) if isinstance(node, Symbol) else ABSENT
        if found is ABSENT or (isinstance(found, Unsupplied) and not found.has_default):
            return None
        if isinstance(found, Draft):
            return as_node(found.force())
        return found.node if isinstance(found, Promise) else as_node(found)

    return substitute(code, replacement)


def _with_dots_spread(node: Call, dots: Dots, scope: Environment) -> Node:
    arguments: list[Argument] = []
    for name, value in node.args:
        if isinstance(value, Symbol) and value.name == "...":
            arguments += call_with(node.function, dots.arguments).args
        else:
            arguments.append(Argument(name, value and _substituted(value, scope)))
    return Call(_substituted(node.function, scope), arguments, node.span)


@r_function("bquote")
def _bquote(expr: Promise, where: Value = ABSENT) -> Value:
    env = expr.env if where is ABSENT else as_environment(where, expr.env)

    def replacement(node: Node) -> Node | None:
        if isinstance(node, Call) and node.name == "." and node.operands:
            return as_node(evaluate(node.operands[0], env))
        return None

    return from_node(substitute(expr.node, replacement))


@r_function("call")
def _call(name: str, dots: Dots) -> Call:
    return Call(Symbol(name), map(Argument, dots.names, map(as_node, dots.values)))


@r_function("as.call")
def _as_call(x: Value) -> Value:
    return as_code_like(None, as_vector(x))


@r_function("as.name", "as.symbol")
def _as_name(x: Symbol | str) -> Symbol:
    return x if isinstance(x, Symbol) else Symbol(x)


@r_function("is.call")
def _is_call(x: Value) -> bool:
    return type_of(x) == "language"


@r_function("is.name", "is.symbol")
def _is_name(x: Value) -> bool:
    return isinstance(x, Symbol)


@r_function("is.expression")
def _is_expression(x: Value) -> bool:
    return type_of(x) == "expression"


def _code_in(expr: Value) -> Node:
    code = spell(expr)
    if type_of(expr) == "expression" and isinstance(code, Call):
        return Call(Symbol("{"), code.args)
    return code


@r_function("all.vars")
def _all_vars(expr: Value) -> Vector:
    return character(all_vars(_code_in(expr)))


@r_function("all.names")
def _all_names(expr: Value) -> Vector:
    return character(all_names(spell(expr)))


@r_function("body")
def _body(fun: Value) -> Value:
    return from_node(_closure(fun).code.body)


@r_function("formals")
def _formals(fun: Value) -> Value:
    parameters = _closure(fun).code.parameters
    defaults = {name or "": from_node(default or Symbol("")) for name, default in parameters}
    return named_list(defaults) if defaults else None


def _closure(fun: Value) -> Closure:
    if not isinstance(fun, Closure):
        raise RlikeError("only a function written in R has code to look at")
    return fun
