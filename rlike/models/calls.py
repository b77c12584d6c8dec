"""The call that made a model: what its `Call:` line shows, and how `update` makes it again.

A script's call is code, and as in R it is evaluated afresh. A Python caller leaves no code, so
the values of the arguments are kept instead, and code that describes them is made up for show.
"""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from rlike.base.vectors.r_vector import RVector
from rlike.errors import UnsupportedError, did_you_mean
from rlike.formulas.frame import ModelFrame, build_frame
from rlike.formulas.rows import na_rule
from rlike.formulas.terms_functions import formula as formula_of
from rlike.language import (
    Environment,
    Formula,
    Promise,
    calling_environment,
    evaluate,
    matched_call,
    written,
)
from rlike.language.evaluator import current_frame
from rlike.language.matching import DOTS, match_arguments
from rlike.language.python_calls import call_for_user
from rlike.syntax import (
    Argument,
    Call,
    Constant,
    Node,
    Symbol,
    all_names,
    all_vars,
    parse_expression,
)
from rlike.values import as_node, is_frame, python_name, r_name, to_r

# From Python, text for one of these is R code.
_CODE_ARGUMENTS = frozenset({"subset", "weights", "offset", "na_action", "family"})
_FRAME_ARGUMENTS = frozenset({"data", "subset", "weights", "offset", "na_action"})


@dataclass(frozen=True)
class ModelCall:
    """`values` are the arguments that a Python caller gave, and are None for a script's call."""

    function: Callable[..., Any]
    node: Call
    values: Mapping[str, Any] | None

    @classmethod
    def of(cls, function: Callable[..., Any], given: Mapping[str, Any], **ready: Any) -> ModelCall:
        """The current call of `function`. `ready` are R values made of some that were `given`."""
        if node := matched_call(function):
            return cls(function, node, None)
        arguments, values = [], {}
        for name, default in _defaults(function).items():
            value = given[name]
            if value is not default and not (type(value) is type(default) and value == default):
                values[name] = ready[name] if name in ready else copy.copy(value)
                shown = values[name] if name == "formula" else value
                arguments.append(Argument(r_name(name), _code_for(name, shown)))
        return cls(function, Call(Symbol(function.__name__), arguments), values)

    def changed(self, changes: Mapping[str, Any]) -> Call:
        """The call with other arguments, each a value or a promise. None removes one."""
        arguments = {python_name(each.name or ""): each for each in self.node.args}
        for name, value in changes.items():
            code = _code_for(name, value, in_script=self.values is None)
            spelling = arguments[name].name if name in arguments else r_name(name)
            arguments[name] = Argument(spelling, code)
            if isinstance(code, Constant) and code.kind == "NULL":
                del arguments[name]
        return Call(self.node.function, arguments.values())

    def parameter(self, name: str) -> str:
        """The function's parameter that a name in full, or the start of one, stands for."""
        parameters = (*_defaults(self.function), DOTS)
        target = match_arguments(parameters, (name,), python_name, len(parameters))[0]
        if target == DOTS:
            hint = did_you_mean(name, parameters)
            raise UnsupportedError(f"{self.function.__name__}() has no argument '{name}'{hint}")
        return target

    def in_written_order(self, dotted: Collection[str]) -> ModelCall:
        """The call as R shows it: what R takes through `...` stays in the script's order."""
        frame = current_frame.get()
        if self.values is not None or frame is None:
            return self
        names = [self.parameter(name) for name, _ in frame.arguments if name]
        given = {python_name(argument.name or ""): argument for argument in self.node.args}
        queue = (given[name] for name in names if name in dotted and name in given)
        arguments = [next(queue, each) if name in dotted else each for name, each in given.items()]
        return replace(self, node=Call(self.node.function, arguments))

    def frame_arguments(self, *homes: Environment, leaving: Collection[str] = ()) -> dict[str, Any]:
        """The arguments that made the model frame, but for those in `leaving`.

        A script's `data` is evaluated again, in the first of `homes` that can.
        """
        codes = {python_name(name): node for name, node in self.node.args if name}
        every: Mapping[str, Any] = codes if self.values is None else self.values
        given = {name: every[name] for name in every.keys() & _FRAME_ARGUMENTS - set(leaving)}
        if self.values is None:
            for name in given.keys() & {"data", "na_action"}:
                known = (home for home in homes if all(map(home.has, all_vars(given[name]))))
                given[name] = evaluate(given[name], next(known, homes[0]))
        return given

    def named(self, name: str) -> ModelCall:
        """The call under the name that R gives it, whatever the script wrote."""
        return replace(self, node=Call(Symbol(name), self.node.args))

    def again(self, changes: Mapping[str, Any]) -> Any:
        """Fit again with other arguments."""
        if self.values is None:
            return evaluate(self.changed(changes), calling_environment())
        values = {**self.values, **changes}
        for name, value in changes.items():
            if isinstance(value, Promise) and name not in _CODE_ARGUMENTS:
                values[name] = value.force()
        kept = {name for name in self.values if name not in changes or name == "formula"}
        if isinstance(formula := values.get("formula"), Formula):
            values["formula"] = Formula(formula.call, self._environment(formula.env, kept))
        given = {name: value for name, value in values.items() if value is not None}
        fit = call_for_user(self.function, self.function.__name__, (), given)
        codes = {python_name(name or ""): node for name, node in self.changed(changes).args}
        order = [name for name in _defaults(self.function) if name in codes]
        node = Call(self.node.function, [Argument(r_name(name), codes[name]) for name in order])
        object.__setattr__(fit, "origin", ModelCall(self.function, node, fit.origin.values))
        return fit

    def _environment(self, old: Environment, kept: set[str]) -> Environment:
        """The caller's variables as they are now, but for those that the `kept` arguments used."""
        nodes = (node for name, node in self.node.args if node and python_name(name or "") in kept)
        names = {name for node in nodes for name in all_names(node)}
        scopes = [scope.variables for scope in old.chain() if scope.name == "Python"]
        used = {name: scope[name] for scope in reversed(scopes) for name in names & scope.keys()}
        return Environment(calling_environment(), used, "Python")


def specify(
    function: Callable[..., Any], given: Mapping[str, Any], extras: Sequence[str] = ()
) -> tuple[ModelCall, ModelFrame]:
    """The first line of a model function: `origin, frame = specify(lm, locals())`.

    It reads whichever of `data`, `subset`, `weights`, `offset` and `na_action` the function has.
    `extras` name other arguments that have a value for each row.
    """
    formula, data = given["formula"], given.get("data")
    if not isinstance(formula, Formula):
        formula = formula_of(formula)
        if data is None and is_frame(given["formula"]):
            data = given["formula"]
    table = to_r(data)
    frame = build_frame(
        formula,
        data if isinstance(data, Mapping) else table,
        given.get("subset"),
        given.get("weights"),
        given.get("offset"),
        given.get("na_action"),
        extras={name: given[name] for name in extras},
    )
    return ModelCall.of(function, given, formula=formula, data=table), frame


@cache
def _defaults(function: Callable[..., Any]) -> dict[str, Any]:
    return {name: each.default for name, each in inspect.signature(function).parameters.items()}


def _code_for(name: str, value: Any, in_script: bool = False) -> Node:
    if isinstance(value, Promise):
        return value.node
    if isinstance(value, str) and name == "na_action":
        return Symbol(f"na.{na_rule(value)}")
    if isinstance(value, str) and name in _CODE_ARGUMENTS:
        return parse_expression(value)
    if in_script:
        return value if isinstance(value, Node) else as_node(to_r(value))
    if isinstance(value, Formula):
        return value.call
    if isinstance(value, RVector):
        return value.code
    if isinstance(value, Mapping) and name != "data":
        return Call(
            Symbol("list"), [Argument(key, written(key, item)) for key, item in value.items()]
        )
    return written(name, value)
