"""A formula as a value: the unevaluated `~` call and the environment it was written in."""

from __future__ import annotations

from typing import Any, ClassVar

from rlike.errors import RlikeError
from rlike.language.caller import calling_environment
from rlike.language.environment import Environment
from rlike.language.forms import operands, special_form
from rlike.syntax import Call, Node, deparse_lines, parse_expression
from rlike.values import Opaque, Vector, as_strings, class_of


class Formula(Opaque):
    r_type = "language"
    r_class: ClassVar[tuple[str, ...]] = ("formula",)

    def __init__(self, call: Call, env: Environment) -> None:
        self.call = call
        self.env = env

    def as_code(self) -> Call:
        return self.call

    @property
    def response(self) -> Node | None:
        """The left side, if there is one."""
        return self.call.args[0].value if len(self.call.args) == 2 else None

    @property
    def right(self) -> Node:
        return self.call.operands[-1]

    def attributes(self) -> dict[str, Any]:
        return {".Environment": self.env}

    def __str__(self) -> str:
        return "\n".join(deparse_lines(self.call))


@special_form("~")
def _tilde(call: Call, env: Environment) -> Formula:
    operands(call, 1, 2)
    return Formula(call, env)


def as_formula(value: Any, env: Environment | None = None) -> Formula:
    """A formula from itself, its text or its call. Its environment defaults to the caller's."""
    if isinstance(value, Formula):
        return value
    if isinstance(value, Vector) and value.kind == "character" and len(value):
        value = " ".join(map(str, as_strings(value)))
    node = parse_expression(value) if isinstance(value, str) else value
    while isinstance(node, Call) and node.name == "(" and node.operands:
        node = node.operands[0]
    if isinstance(node, Call) and node.name == "~" and len(node.operands) in (1, 2):
        return Formula(node, env or calling_environment())
    if isinstance(node, Node):
        raise RlikeError("a formula needs a ~, as in y ~ x", node.span)
    found = class_of(value)[0] if isinstance(value, Vector | Opaque) else type(value).__name__
    raise RlikeError(f'expected a formula, such as "y ~ x", not a {found}')
