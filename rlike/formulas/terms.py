"""R's terms object: a formula that knows its terms, and how to evaluate its variables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from rlike.display import render
from rlike.formulas.algebra import Expansion, expand
from rlike.language import Environment, Formula
from rlike.syntax import Call, Node, all_names, call
from rlike.values import Vector, character, integer, logical, make_matrix, named_list


class Terms(Formula):
    """An expanded formula in its environment.

    Once it has met data it also has `predvars`, the variables rewritten to give the same basis
    on new data, and `data_classes`, the type that each column had.
    """

    r_class: ClassVar[tuple[str, ...]] = ("terms", "formula")

    def __init__(
        self,
        expansion: Expansion,
        env: Environment,
        predvars: tuple[Node, ...] | None = None,
        data_classes: dict[str, str] | None = None,
        specials: Sequence[str] = (),
    ) -> None:
        super().__init__(expansion.call, env)
        self.expansion = expansion
        self.variables = expansion.variables
        self.variable_labels = expansion.variable_labels
        self.terms = expansion.terms
        self.labels = expansion.labels
        self.intercept = expansion.intercept
        self.has_response = expansion.has_response
        self.offsets = expansion.offsets
        self.predvars = predvars
        self.data_classes = data_classes
        self.specials = specials

    @property
    def formula(self) -> Formula:
        return Formula(self.call, self.env)

    @property
    def term_labels(self) -> list[str]:
        return list(self.labels)

    @property
    def order(self) -> tuple[int, ...]:
        return tuple(map(len, self.terms))

    def without_response(self) -> Terms:
        """The right side alone, as new data need."""
        if not self.has_response:
            return self
        expansion = _without_response(self.expansion)
        predvars = self.predvars and self.predvars[len(self.variables) - len(expansion.variables) :]
        return Terms(expansion, self.env, predvars, self.data_classes, self.specials)

    def attributes(self) -> dict[str, Any]:
        classes = self.data_classes
        attributes = {
            "variables": call("list", *self.variables),
            "offset": integer(np.add(self.offsets, 1)) if self.offsets else None,
            "factors": self._factors(),
            "term.labels": character(self.labels),
            "specials": self._specials(),
            "order": integer(self.order),
            "intercept": integer(self.intercept),
            "response": integer(self.has_response),
            ".Environment": self.env,
            "predvars": None if self.predvars is None else call("list", *self.predvars),
            "dataClasses": None if classes is None else character(classes.values(), classes),
        }
        return {name: value for name, value in attributes.items() if value is not None}

    def _factors(self) -> Vector:
        """Which variables each term has: 1 where contrasts would do, 2 where dummies are needed."""
        if not self.terms:
            return integer([])
        table = np.zeros((len(self.variables), len(self.terms)), dtype=int)
        for column, term, flags in zip(table.T, self.terms, self.expansion.contrasted, strict=True):
            column[list(term)] = np.where(flags, 1, 2)
        return make_matrix(table, self.variable_labels, self.labels)

    def _specials(self) -> Vector | None:
        called = np.array([isinstance(node, Call) and node.name for node in self.variables], object)
        found = {name: np.flatnonzero(called == name) + 1 for name in self.specials}
        entries = {name: integer(at) if len(at) else None for name, at in found.items()}
        return named_list(entries) if entries else None

    def __str__(self) -> str:
        attributes = render(logical([]).with_only(self.attributes())).partition("\n")[2]
        return f"{super().__str__()}\n{attributes}"


def terms_of(
    formula: Formula, columns: Iterable[str] | None = None, keep_order: bool = False
) -> Terms:
    """The terms of a formula, in which `.` stands for the data's other `columns`."""
    if isinstance(formula, Terms):
        return formula
    names = tuple(columns) if columns is not None and _has_dot(formula.call) else None
    return Terms(_expansion(formula.call, names, keep_order), formula.env)


# Both caches know a formula by the identity of its call, which a loop or a repeated text keeps.
_expansion = lru_cache(maxsize=256)(expand)


@lru_cache(maxsize=256)
def _has_dot(formula: Call) -> bool:
    return "." in all_names(formula)


@lru_cache(maxsize=256)
def _without_response(expansion: Expansion) -> Expansion:
    shift = 0 if any(0 in term and len(term) > 1 for term in expansion.terms) else 1
    return replace(
        expansion,
        call=call("~", expansion.call.operands[-1]),
        variables=expansion.variables[shift:],
        variable_labels=expansion.variable_labels[shift:],
        terms=tuple(tuple(at - shift for at in term) for term in expansion.terms if term != (0,)),
        has_response=False,
        offsets=tuple(at - shift for at in expansion.offsets),
    )
