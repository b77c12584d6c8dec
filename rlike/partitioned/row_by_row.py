"""Rewriting a model's code so that each row's value depends on that row alone, or refusing it.

`I(x - mean(x))` would run on a partition without complaint, and give the wrong answer. So a
function may be applied to columns only if it is listed here. Code that names no column is
evaluated once, in the caller's process, and its value goes to the workers in its place.
"""

from __future__ import annotations

from typing import Any, NoReturn

from rlike.errors import UnsupportedError
from rlike.language import Environment, evaluate, find_function
from rlike.language.binder import Builtin
from rlike.language.library import EVERY_FUNCTION
from rlike.partitioned import transforms
from rlike.partitioned.passes import DaskFrame
from rlike.partitioned.transforms import Operand
from rlike.syntax import Argument, Call, Node, Symbol, all_vars, call, deparse
from rlike.values import Vector, as_node, r_name

_ELEMENTWISE = frozenset(
    """( + - * / ^ %% %/% == != < <= > >= ! & | xor I offset ifelse pmin pmax
    abs sign sqrt exp expm1 log log2 log10 log1p floor ceiling trunc round signif
    sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh gamma lgamma
    plogis qlogis pnorm qnorm is.na is.nan is.finite is.infinite
    as.numeric as.double as.integer as.logical as.character
    paste paste0 nchar tolower toupper trimws substr startsWith endsWith""".split()  # noqa: SIM905
)
# These do not recycle: the result is as long as one argument.
_AS_LONG_AS = {"ifelse": "test", "substr": "x", "trimws": "x", "nchar": "x"}
_FACTORS = frozenset({"factor", "ordered", "as.factor", "as.ordered"})
_BASES = {
    "scale": transforms.learn_scale,
    "poly": transforms.learn_poly,
    "ns": transforms.learn_ns,
    "bs": transforms.learn_bs,
}
# The first argument of these has the rows, and the others may be constants of any length.
_OF_FIRST = frozenset({"%in%", "cut", "findInterval", "relevel", *_FACTORS, *_BASES})
_ADD_A_COLUMN = "compute it with Dask first, as a column of the data or as one number"


class Rewriter:
    """Rewrites code for the columns of `data`. Other names are looked up in `env`."""

    def __init__(self, data: DaskFrame, env: Environment, all_columns: list[str]) -> None:
        self.data = data
        self.env = env
        self._columns = set(all_columns)
        # Errors offer the nearest column, and `get("x")` must not find the caller's `x` instead.
        self._scope = Environment(env, dict.fromkeys(all_columns, Environment()))

    def variable(self, node: Node) -> tuple[Node, Node]:
        """A formula's variable as code for new data, which is R's `predvars`, and for a partition.

        R keeps a basis for new data only where it is a whole variable, so only that is learnt.
        """
        if not (isinstance(node, Call) and self._has_rows(node) and self._name(node) in _BASES):
            return node, self.rewritten(node)
        x, settings = self._split(node)
        learnt = _BASES[self._name(node)](x, settings)
        return self._with(node, learnt), self._with(self._filled(node, x, settings), learnt)

    def rewritten(self, node: Node) -> Node:
        """Code with a value for each row, as code that any partition can evaluate by itself."""
        if not self._has_rows(node):
            self._constant(node)  # A misspelt name has a better message than the next.
            _refuse(node, "it is not made from the frame's columns; add it with assign()")
        if isinstance(node, Symbol):
            return node
        if not isinstance(node, Call):
            _refuse(node, "it defines a function")
        name = self._name(node)
        if name in _BASES:
            _refuse(node, f"{name}() must be a whole variable of the formula, not part of one")
        if name in _ELEMENTWISE:
            return self._elementwise(node, name)
        x, settings = self._split(node)
        if name == "cut" and len(settings.get("breaks", ())) == 1:
            _refuse(node, "its intervals depend on all the rows; give the cut points as 'breaks'")
        if name in _FACTORS and "levels" not in settings:
            return self._with_all_levels(node, x, settings)
        return self._filled(node, x, settings)

    def _has_rows(self, node: Node) -> bool:
        return not self._columns.isdisjoint(all_vars(node))

    def _name(self, node: Call) -> str:
        """The name of the function called, which must be one of rlike's that is listed here."""
        function, env = node.function, self.env
        if isinstance(function, Call) and function.name == "::":
            function, env = function.operands[1], EVERY_FUNCTION
        name = function.name if isinstance(function, Symbol) else deparse(function)
        found = find_function(name, env)
        is_listed = name in _ELEMENTWISE or name in _OF_FIRST
        if not is_listed or found is not find_function(name, EVERY_FUNCTION):
            _refuse(node, f"{name}() is not known to work row by row; {_ADD_A_COLUMN}")
        return name

    def _elementwise(self, node: Call, name: str) -> Node:
        if leader := _AS_LONG_AS.get(name):
            given = dict(zip(self._targets(node), node.args, strict=True)).get(leader)
            if not (given and given.value and self._has_rows(given.value)):
                _refuse(node, f"its '{leader}' must be made from the frame's columns")
        arguments = []
        for label, value in node.args:
            if label == "collapse" or (
                label in ("sep", "na.rm") and value and self._has_rows(value)
            ):
                _refuse(node, f"'{label}' does not work row by row")
            if value is not None and self._has_rows(value):
                value = self.rewritten(value)
            elif value is not None:
                constant = self._constant(value)
                if constant is not None and len(constant) != 1:
                    reason = f"'{deparse(value)}' has {len(constant)} values; {_ADD_A_COLUMN}"
                    _refuse(node, reason)
                value = as_node(constant)
            arguments.append(Argument(label, value))
        return Call(Symbol(name), arguments, node.span)

    def _constant(self, node: Node) -> Any:
        value = evaluate(node, self._scope)
        if value is not None and not isinstance(value, Vector):
            _refuse(node, "it is not a vector")
        return value

    def _targets(self, node: Call) -> tuple[str, ...]:
        """The parameter that each argument goes to."""
        function = find_function(self._name(node), EVERY_FUNCTION)
        assert isinstance(function, Builtin)
        return function.signature.targets([(name, None) for name, _ in node.args])

    def _split(self, node: Call) -> tuple[Operand, dict[str, Any]]:
        """The argument that has the rows, and the values of the others."""
        targets = self._targets(node)
        given = {at: value for at, (_, value) in zip(targets, node.args, strict=True) if value}
        x = given.pop("x", None)
        if (
            x is None
            or len(set(targets)) < len(targets)
            or any(map(self._has_rows, given.values()))
        ):
            _refuse(node, f"only the first argument of {self._name(node)}() may be a column")
        settings = {name: self._constant(value) for name, value in given.items()}
        # NULL is every default here, but for `exclude`.
        settings = {
            at: each for at, each in settings.items() if each is not None or at == "exclude"
        }
        return Operand.of(self.data, self.rewritten(x), deparse(x)), settings

    def _filled(self, node: Call, x: Operand, settings: dict[str, Any]) -> Call:
        """The call with its arguments rewritten or evaluated."""
        arguments = (
            Argument(name, x.code if target == "x" else value and as_node(settings.get(target)))
            for target, (name, value) in zip(self._targets(node), node.args, strict=True)
        )
        return Call(Symbol(self._name(node)), arguments, node.span)

    def _with(self, node: Call, learnt: dict[str, Vector]) -> Call:
        """The call with other values for some parameters, whether it gave them or not."""
        codes = {name: as_node(value) for name, value in learnt.items()}
        given = [
            Argument(name, codes.pop(target, value))
            for target, (name, value) in zip(self._targets(node), node.args, strict=True)
        ]
        spellings = {"boundary_knots": "Boundary.knots"}
        added = [Argument(spellings.get(name, r_name(name)), code) for name, code in codes.items()]
        return Call(node.function, given + added, node.span)

    def _with_all_levels(self, node: Call, x: Operand, settings: dict[str, Any]) -> Node:
        name, values = self._name(node), transforms.distinct_values(x)
        if name == "as.factor" and values.is_factor:
            return x.code
        if values.kind == "double" and not values.classes:
            # Integers are labelled otherwise, and a partition with no NA may have them as such.
            x = x._replace(code=call("as.numeric", x.code))
        filled = Call(Symbol(name.removeprefix("as.")), self._filled(node, x, settings).args)
        return self._with(filled, transforms.learn_levels(values, settings))


def _refuse(node: Node, reason: str) -> NoReturn:
    raise UnsupportedError(
        f"'{deparse(node)}' cannot be used with a Dask frame: {reason}", node.span
    )
