"""What R reports about any value: its type, class and length."""

from typing import TypeGuard

from rlike.syntax.nodes import Call, FunctionDef, Node, Symbol
from rlike.values.opaque import Opaque
from rlike.values.vector import Kind, Value, Vector

_CALLS_WITH_A_CLASS = frozenset({"if", "for", "while", "(", "{", "<-", "="})


def type_of(value: Value) -> str:
    if isinstance(value, Vector):
        return "expression" if value.classes == ("expression",) else value.kind
    if isinstance(value, Node):
        return "symbol" if isinstance(value, Symbol) else "language"
    return "NULL" if value is None else value.r_type


def class_of(value: Value) -> tuple[str, ...]:
    if isinstance(value, Vector):
        return value.classes or _shape_classes(value) or (_mode(value),)
    if isinstance(value, Call) and value.name in _CALLS_WITH_A_CLASS:
        return (value.name,)
    if isinstance(value, Node):
        return ("name",) if isinstance(value, Symbol) else ("call",)
    return ("NULL",) if value is None else value.r_class or (value.r_type,)


def dispatch_classes(value: Value) -> tuple[str, ...]:
    """The classes whose methods apply to a value, the most particular first."""
    if isinstance(value, Vector) and "class" not in value.attrs:
        numeric = ("numeric",) if value.kind in ("integer", "double") else ()
        return (*_shape_classes(value), value.kind, *numeric)
    return class_of(value)


def inherits(value: Value, name: str) -> bool:
    return name in class_of(value)


def is_frame(value: object) -> TypeGuard[Vector]:
    return isinstance(value, Vector) and value.is_frame


def is_record(value: object) -> TypeGuard[Opaque]:
    """Whether a value is a Python object that scripts see as a list, such as a fitted model."""
    return isinstance(value, Opaque) and value.r_type == "list"


def has_kind(value: object, kind: Kind) -> TypeGuard[Vector]:
    """Whether a value is a vector of this kind."""
    return isinstance(value, Vector) and value.kind == kind


def is_string(value: object) -> TypeGuard[Vector]:
    """Whether a value is a character vector of one entry."""
    return isinstance(value, Vector) and value.kind == "character" and len(value) == 1


def code_of(value: object) -> Node | None:
    """Code as it is, and the code that stands for a formula, a function or a family."""
    if isinstance(value, Opaque):
        return value.as_code()
    return value if isinstance(value, Node) else None


def length_of(value: Value) -> int:
    if isinstance(value, Vector):
        return len(value)
    if isinstance(value, Call):
        return len(value.args) + 1
    if isinstance(value, Opaque) and value.r_type in ("list", "environment"):
        return len(value.component_names())
    if isinstance(value, Opaque) and value.r_type == "language":
        return length_of(value.as_code())
    return 0 if value is None else 4 if isinstance(value, FunctionDef) else 1


def _shape_classes(vector: Vector) -> tuple[str, ...]:
    if "dim" not in vector.attrs:
        return ()
    return ("matrix", "array") if len(vector.attrs["dim"]) == 2 else ("array",)


def _mode(vector: Vector) -> str:
    return "numeric" if vector.kind == "double" else vector.kind
