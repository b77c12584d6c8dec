"""What the porter remembers of a value: enough to choose an idiom, and none of the data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from rlike.script.ported_values import Form, form_of
from rlike.values import Opaque, Vector

_NUMBERS = {"integer", "double"}


class Shape(NamedTuple):
    """`members` are the columns of a frame, the entries of a list or the components of a result."""

    form: Form | None = None
    kind: str = ""
    extents: tuple[int, ...] | None = None
    members: dict[str, Shape] = {}  # noqa: RUF012  It is never changed.
    has_row_names: bool = False

    @property
    def is_number(self) -> bool:
        return self.kind in _NUMBERS and self.form not in (Form.FACTOR, Form.OTHER, None)

    @property
    def is_plain(self) -> bool:
        return self.form in (Form.SCALAR, Form.ARRAY)

    @property
    def is_single(self) -> bool:
        return self.extents == (1,)


UNKNOWN = Shape()


def shape_of(value: Any, with_members: bool = True) -> Shape:
    form = form_of(value)
    if not isinstance(value, Vector):
        is_record = form is Form.RECORD and isinstance(value, Opaque)
        names = value.component_names() if is_record else ()
        return Shape(form, members=dict.fromkeys(names, UNKNOWN))
    members: dict[str, Shape] = {}
    if value.kind == "list" and value.names is not None and with_members:
        pairs = zip(value.names, value.data, strict=True)
        members = {name: shape_of(item, with_members=False) for name, item in pairs}
    if value.is_frame:
        extents = (value.n_rows, len(value))
        return Shape(form, "list", extents, members, not value.row_names.are_numbers)
    return Shape(form, value.kind, value.dim or (len(value),), members)


def common_shape(shapes: Sequence[Shape]) -> Shape:
    """What held every time that an expression ran."""
    if not shapes:
        return UNKNOWN
    forms, kinds = {each.form for each in shapes}, {each.kind for each in shapes}
    forms = {Form.ARRAY} if forms == {Form.SCALAR, Form.ARRAY} else forms
    kinds = {"double"} if kinds == _NUMBERS else kinds
    if len(forms) > 1 or len(kinds) > 1:
        return UNKNOWN
    extents = {each.extents for each in shapes}
    members = {
        name: common_shape([each.members[name] for each in shapes])
        for name in shapes[0].members
        if all(name in each.members for each in shapes)
    }
    has_row_names = any(each.has_row_names for each in shapes)
    only = extents.pop() if len(extents) == 1 else None
    return Shape(forms.pop(), kinds.pop(), only, members, has_row_names)
