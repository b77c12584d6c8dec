"""What every model that is fitted from a formula has in common."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import field, replace
from functools import cached_property
from typing import Any, ClassVar, NoReturn, Self, TypeAlias

import numpy as np

from rlike.display import per_row
from rlike.errors import RlikeError
from rlike.formulas.frame import ModelFrame
from rlike.models.calls import ModelCall
from rlike.numerics.arrays import NA, Floats
from rlike.syntax import Call
from rlike.values import Data, Record, Value, class_of, record, to_r
from rlike.values.builders import Texts

Components: TypeAlias = Mapping[str, Callable[[Any], Data]]


@record
class Fit(Record):
    """A model with the call that made it and the rows it was fitted to.

    A subclass lists R's `$` components in `components`, and then has `coef`, `fitted`,
    `residuals`, `update`, `formula`, `model_frame` and the like with no more code. Verbs are bound
    as methods, so no field may have the name of one.
    """

    origin: ModelCall
    frame: ModelFrame
    added: Mapping[str, Value] = field(default_factory=dict, kw_only=True)
    """Components that came later, such as the `anova` of `step`."""

    components: ClassVar[Components] = {
        "na.action": lambda fit: fit.frame.omitted,
        "call": lambda fit: fit.call,
        "terms": lambda fit: fit.frame.terms,
        "model": lambda fit: fit.frame,
    }

    @property
    def call(self) -> Call:
        return self.origin.node

    @property
    def response_label(self) -> str:
        return self.frame.terms.variable_labels[0]

    @cached_property
    def n_observations(self) -> int:
        """The rows that count: those whose weight is not zero."""
        weights = self.frame.weights
        return self.frame.n_rows if weights is None else int(np.count_nonzero(weights))

    @property
    def omission_note(self) -> str:
        """R's line about the rows that were left out, or "" if none were."""
        if self.frame.omitted is None:
            return ""
        count = len(self.frame.omitted.positions)
        return f"  ({count} observation{'s' * (count > 1)} deleted due to missingness)\n"

    def component_names(self) -> tuple[str, ...]:
        return self._present_components

    @cached_property
    def _present_components(self) -> tuple[str, ...]:
        absent = self.absent_components()
        present = (name for name in self.components if name not in absent)
        return tuple(dict.fromkeys([*present, *self.added]))

    def possible_components(self) -> Iterable[str]:
        return (*self.components, *self.added)

    def absent_components(self) -> set[str]:
        return {"na.action"} if self.frame.omitted is None else set()

    def component(self, name: str) -> Data:
        if name in self.added:
            return self.added[name]
        return self.components[name](self) if name in self.components else super().component(name)

    def with_component(self, name: str, value: Value) -> Self:
        """A script may change a fit's call, and keep things of its own in it."""
        if name == "call" and isinstance(value, Call):
            return replace(self, origin=ModelCall(self.origin.function, value, None))
        if name in self.components and name not in ("x", "y"):
            return super().with_component(name, value)
        added = {key: each for key, each in {**self.added, name: value}.items() if each is not None}
        return replace(self, added=added)

    def per_row(self, values: Floats, column_names: Texts | None = None) -> Any:
        """A value or a row of values for each fitted row, under the row's name."""
        return per_row(values, self.frame.row_names, column_names)

    def padded(self, values: Floats, column_names: Texts | None = None, fill: float = NA) -> Any:
        """As `per_row`, but under `na.exclude` the rows that were left out come back as `fill`."""
        omitted = self.frame.omitted
        if omitted is None or not omitted.exclude:
            return self.per_row(values, column_names)
        is_fitted = np.ones(len(omitted.all_row_names), bool)
        is_fitted[omitted.positions] = False
        whole = np.full((len(is_fitted), *values.shape[1:]), fill, order="F")
        whole[is_fitted] = values
        return per_row(whole, omitted.all_row_names, column_names)


def refuse_object(verb: str, value: Data) -> NoReturn:
    """The error of a verb that was given something that it has no method for."""
    kind = ", ".join(class_of(to_r(value)))
    raise RlikeError(f"no applicable method for '{verb}' applied to an object of class '{kind}'")
