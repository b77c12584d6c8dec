"""R values that are Python objects: functions, environments, formulas and result records."""

from __future__ import annotations

import dataclasses
import keyword
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, dataclass_transform

import numpy as np

from rlike.errors import UnsupportedError
from rlike.syntax.nodes import Node

RecordType = TypeVar("RecordType", bound=type)


@cache
def python_name(r_name: str) -> str:
    """R's name in snake_case: `conf.level`, `outlierTest`, `TukeyHSD` and `from` become
    `conf_level`, `outlier_test`, `tukey_hsd` and `from_`."""
    name = re.sub(r"(?<=[a-z])\.$", "", r_name)  # As in car's `vcov.`.
    name = re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", name).replace(".", "_").lower()
    return name + "_" if keyword.iskeyword(name) else name


def r_name(name: str) -> str:
    """The usual R spelling of a Python name: `conf_level` is `conf.level`."""
    return name.strip("_").replace("_", ".")


class Opaque:
    """Scripts see its class, its printed text (`str`), its attributes and its `$` components.

    Components and attributes may be any Python values; the evaluator converts them.
    """

    r_type: ClassVar[str] = "list"
    r_class: ClassVar[tuple[str, ...]] = ()

    def component_names(self) -> tuple[str, ...]:
        """R's names for the components, in R's order."""
        return ()

    def component(self, name: str) -> Any:
        """The component for one of `component_names`."""
        return getattr(self, python_name(name))

    def with_component(self, name: str, value: Any) -> Any:
        """A copy after `x$name <- value`. Most results would then disagree with themselves."""
        kind = (*self.r_class, self.r_type)[0]
        raise UnsupportedError(f"rlike cannot change the component '{name}' of a {kind}")

    def attributes(self) -> dict[str, Any]:
        """R's attributes, apart from names and class."""
        return {}

    def as_code(self) -> Node | None:
        """R code for this value, as a `Call:` line shows it, if there is any."""
        return None

    def __repr__(self) -> str:
        return str(self).rstrip("\n")

    def __str__(self) -> str:
        return f"<{' '.join(self.r_class) or self.r_type}>"


class Record(Opaque):
    """A result. Its public fields are its components, `p_value` being `$p.value`.

    Set `r_components` to give R's own names and order, or to include properties. A component that
    is neither is still an attribute for Python, converted by `for_python`, which `display` sets.
    """

    r_components: ClassVar[tuple[str, ...]] = ()
    __dataclass_fields__: ClassVar[dict[str, dataclasses.Field[Any]]]
    for_python: ClassVar[Callable[[Any], Any]]

    def component_names(self) -> tuple[str, ...]:
        if self.r_components:
            return self.r_components
        names = (field.name for field in dataclasses.fields(self))
        return tuple(r_name(name) for name in names if name[0] != "_")

    def possible_components(self) -> Iterable[str]:
        """The components that Python can ask for, some of which R may leave out of `names`."""
        return self.component_names()

    def __dir__(self) -> Iterable[str]:
        return {*super().__dir__(), *filter(str.isidentifier, self._by_python_name())}

    def _by_python_name(self) -> dict[str, str]:
        return {python_name(name): name for name in self.possible_components()}

    def _component_attribute(self, name: str) -> Any:
        known = {} if name.startswith("_") else self._by_python_name()
        # What the class defines is no component to fall back on: its own error would be hidden.
        if name not in known or hasattr(type(self), name):
            return object.__getattribute__(self, name)
        with np.errstate(all="ignore"):
            return Record.for_python(self.component(known[name]))

    if not TYPE_CHECKING:  # A type checker would take any misspelling for a component.
        __getattr__ = _component_attribute


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(dataclasses.field,))
def record(cls: RecordType) -> RecordType:
    """Make a `Record` subclass a frozen dataclass that keeps R's text as its `repr`."""
    dataclasses.dataclass(frozen=True, eq=False, repr=False)(cls)
    return cls
