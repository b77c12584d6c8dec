"""The variables of a formula that only groups data, as in `aggregate(y ~ a + b)` and `xtabs`."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.base.frames.columns import Part, entries_of, incomplete_rows, shared_row_count
from rlike.base.frames.construction import frame_of
from rlike.base.frames.verbs import evaluate_in
from rlike.errors import RlikeError, UnsupportedError
from rlike.language import (
    Formula,
    Function,
    Promise,
    call_function,
    data_environment,
    evaluate,
    positions_of,
    subset_rows,
)
from rlike.numerics.arrays import Ints
from rlike.syntax import Call, Constant, Node, Symbol, all_vars, is_dot
from rlike.values import Value, as_vector, make_frame

_JOINING = frozenset({"+", "*", ":", "/", "%in%", "("})


class Variables(NamedTuple):
    left: list[Part]
    right: list[Part]

    def take(self, rows: Ints) -> Variables:
        def rows_of(parts: list[Part]) -> list[Part]:
            return [part._replace(value=subset_rows(as_vector(part.value), rows)) for part in parts]

        return Variables(rows_of(self.left), rows_of(self.right))

    def complete(self) -> Variables:
        flags = [incomplete_rows(as_vector(part.value)) for part in self.left + self.right]
        incomplete = np.logical_or.reduce(flags)
        return self.take(np.flatnonzero(~incomplete)) if incomplete.any() else self

    def handled_by(self, na_action: Function) -> Variables:
        """The rows that a function such as `na.omit` or `na.pass` leaves."""
        parts = self.left + self.right
        frame = make_frame([part.value for part in parts], [part.name for part in parts])
        kept = entries_of(call_function(na_action, frame))
        return Variables(kept[: len(self.left)], kept[len(self.left) :])


def formula_variables(formula: Formula, data: Value, subset: Promise | None = None) -> Variables:
    """Each side's variables. A dot stands for the columns that the other side does not use."""
    frame = frame_of(data)
    *response, predictors = formula.call.operands
    used = all_vars(formula.call)
    others = [Symbol(part.name) for part in entries_of(frame) if part.name not in used]

    scope = data_environment(frame, formula.env)

    def evaluated(nodes: list[Node]) -> list[Part]:
        expanded = [each for node in nodes for each in (others if is_dot(node) else [node])]
        named = {Part("", None, node).code: node for node in expanded}
        return [Part(name, evaluate(node, scope), node) for name, node in named.items()]

    variables = Variables(evaluated(response), evaluated(_variable_nodes(predictors)))
    parts = variables.left + variables.right
    if not parts:
        raise RlikeError("the formula has no variables")
    count = shared_row_count(
        [as_vector(part.value) for part in parts], [part.name for part in parts]
    )
    if subset is None:
        return variables
    rows = positions_of(evaluate_in(frame, subset), count)
    return variables.take(rows[(rows >= 0) & (rows < count)])


def _variable_nodes(node: Node) -> list[Node]:
    if isinstance(node, Call) and node.name in _JOINING:
        return [variable for operand in node.operands for variable in _variable_nodes(operand)]
    if isinstance(node, Call) and node.name == "-":
        raise UnsupportedError("'-' is not supported in a grouping formula", node.span)
    return [] if isinstance(node, Constant) else [node]
