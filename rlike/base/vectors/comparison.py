"""`all.equal`: whether two values are nearly the same, and if not, how they differ."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rlike.base.vectors.kinds import as_list
from rlike.language import r_function
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import number_text
from rlike.session import current_session
from rlike.syntax import deparse
from rlike.values import (
    Value,
    Vector,
    as_strings,
    as_vector,
    character,
    class_of,
    inherits,
    integer,
    length_of,
    logical,
    named_list,
    spell,
    type_of,
)

_MODES = {"integer": "numeric", "double": "numeric", "closure": "function", "builtin": "function"}
_MODES |= {"symbol": "name", "language": "call"}


@r_function("all.equal")
def all_equal(
    target: Value,
    current: Value,
    tolerance: float = sys.float_info.epsilon**0.5,
    scale: float | None = None,
    count_eq: bool = False,
    *,
    check_attributes: bool = True,
    check_names: bool = True,
    check_class: bool = True,
    use_names: bool = True,
) -> Vector:
    """TRUE, or a description of each difference."""
    if inherits(target, "POSIXct"):  # Times are alike to the millisecond, however late they are.
        tolerance, scale = max(tolerance, 1e-3), 1
    checks = _Checks(
        tolerance, scale, count_eq, check_attributes, check_names, check_class, use_names
    )
    found = list(checks.differences(target, current))
    return character(found) if found else logical(True)


@dataclass(frozen=True)
class _Checks:
    tolerance: float
    scale: float | None
    count_equal: bool
    attributes: bool
    names: bool
    classes: bool
    labels: bool

    def differences(self, target: Value, current: Value) -> Iterator[str]:
        if target is current:
            return
        if type_of(target) == "list":
            yield from self._of_lists(as_vector(target), current)
        elif not isinstance(target, Vector):
            yield from self._of_others(target, current)
        elif target.is_factor and not (isinstance(current, Vector) and current.is_factor):
            yield "'current' is not a factor"
        else:
            yield from self._of_attributes(target, current)
            if self.classes and _data_class(target) != _data_class(current):
                yield f"target is {_data_class(target)}, current is {_data_class(current)}"
            else:
                yield from self._of_entries(target, as_vector(current))

    def _of_others(self, target: Value, current: Value) -> Iterator[str]:
        if target is None:
            yield f"target is NULL, current is {_data_class(current)}"
        elif deparse(spell(target)) != deparse(spell(current)):
            yield "target, current do not match when deparsed"

    def _of_lists(self, target: Vector, current: Value) -> Iterator[str]:
        yield from self._of_attributes(
            target, as_vector(current) if type_of(current) == "list" else current
        )
        if current is None:
            yield "current is not list-like"
            return
        other = as_list(current)
        shared = min(len(target), len(other))
        if len(target) != len(other):
            yield f"Length mismatch: comparison on first {shared} components"
        for place in range(shared):
            name, others = (None if x.names is None else x.names[place] for x in (target, other))
            label = f"“{name}”" if self.labels and name and name == others else place + 1
            for difference in self.differences(target.item(place), other.item(place)):
                yield f"Component {label}: {difference}"

    def _of_attributes(self, target: Value, current: Value) -> Iterator[str]:
        if not self.attributes:
            return
        if _mode(target) != _mode(current):
            yield f"Modes: {_mode(target)}, {_mode(current)}"
            if length_of(target) != length_of(current):
                yield f"Lengths: {length_of(target)}, {length_of(current)}"
        first, second = as_vector(target), as_vector(current)
        if self.names and first.names is not None and second.names is not None:
            for difference in self._of_entries(first.attrs["names"], second.attrs["names"]):
                yield f"Names: {difference}"
        elif self.names and first.names is not None:
            yield "names for target but not for current"
        elif self.names and second.names is not None:
            yield "names for current but not for target"
        ours, theirs = _other_attributes(first), _other_attributes(second)
        for difference in self.differences(ours, theirs):
            yield f"Attributes: < {difference} >"

    def _of_entries(self, target: Vector, current: Vector) -> Iterator[str]:
        is_numeric = target.is_numeric and target.kind != "logical"
        if len(target) != len(current):
            lengths, shared = f"({len(target)}, {len(current)})", min(len(target), len(current))
            if is_numeric:
                yield f"Numeric: lengths {lengths} differ"
                return
            if target.kind == "logical":
                yield f"Lengths {lengths} differ (comparison on first {shared} components)"
            else:
                yield f"Lengths {lengths} differ (string compare on first {shared})"
            target, current = target.take(np.arange(shared)), current.take(np.arange(shared))
        missing = target.is_na()
        if (missing != current.is_na()).any():
            counts = f"{current.is_na().sum()} in current {missing.sum()} in target"
            yield f"'is.NA' value mismatch: {counts}"
        elif is_numeric and current.is_numeric:
            yield from self._of_numbers(target.data[~missing], current.data[~missing])
        elif count := int((as_strings(target) != as_strings(current)).sum()):
            entry = "element" if target.kind == "logical" else "string"
            yield f"{count} {entry} mismatch{'es' * (count > 1)}"

    @np.errstate(all="ignore")
    def _of_numbers(self, target: Floats, current: Floats) -> Iterator[str]:
        unequal = target != current
        if not unequal.any():
            return
        count = len(target) if self.count_equal else unequal.sum()
        gap = np.abs(target[unequal] - current[unequal]).sum() / count
        size = np.abs(target[unequal]).sum() / count
        if self.scale is not None:
            gap, kind = gap / self.scale, "absolute" if self.scale == 1 else "scaled"
        elif self.tolerance < size < np.inf:
            gap, kind = gap / size, "relative"
        else:
            kind = "absolute"
        if not gap <= self.tolerance:
            yield f"Mean {kind} difference: {number_text(gap, current_session().options.digits)}"


def _mode(value: Value) -> str:
    return _MODES.get(type_of(value), type_of(value))


def _data_class(value: Value) -> str:
    name = class_of(value)[0]
    return "numeric" if name == "integer" else name


def _other_attributes(vector: Vector) -> Vector | None:
    attrs = {name: vector.attrs[name] for name in sorted(vector.attrs) if name != "names"}
    if vector.is_frame and vector.row_names.are_numbers:
        attrs["row.names"] = integer(vector.row_names.labels)
    return named_list(attrs) if attrs else None
