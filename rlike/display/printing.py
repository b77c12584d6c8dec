"""The text that R's `print` gives for any value."""

from __future__ import annotations

from typing import Any

from rlike.display.arrays import entries_shown, render_data
from rlike.display.prose import call_text
from rlike.display.style import PrintStyle, omission, printer, printer_for
from rlike.session import current_session
from rlike.syntax import Node, quote_name
from rlike.values import Data, Value, Vector, spell, to_r

_SHOWN_WITH_THE_DATA = frozenset({"names", "dim", "dimnames", "comment", "srcref"})


def show(x: Data, **arguments: Any) -> None:
    """Print anything as R would. The arguments are those of R's `print`, such as `digits`.

    >>> show([1.5, 2, 30])
    [1]  1.5  2.0 30.0
    """
    current_session().write(render(x, **arguments))


def render(value: Data, **arguments: Any) -> str:
    """What R prints for a value, with its last line break. The arguments are `PrintStyle`'s."""
    if arguments and hasattr(type(value), "printed"):
        return value.printed(**arguments)
    return render_value(to_r(value), PrintStyle(**arguments))


def render_value(value: Value, style: PrintStyle, tag: str = "") -> str:
    """`tag` is the path to the value within the list being printed, such as `$a[[2]]`."""
    if isinstance(value, Vector):
        if "class" in value.attrs and (special := printer_for(value)):
            return special(value, style)
        return render_default(value, style, "" if "class" in value.attrs else tag)
    if value is None:
        return "NULL\n"
    if isinstance(value, Node):
        return call_text(value) + "\n"
    text = str(value)
    return text if text.endswith("\n") or not text else text + "\n"


def render_default(vector: Vector, style: PrintStyle, tag: str = "") -> str:
    """R's `print.default`: the data and then the attributes, whatever the class."""
    is_plain_list = vector.kind == "list" and vector.n_axes < 2
    text = _render_list(vector, style, tag) if is_plain_list else render_data(vector, style)
    owner = tag if tag.endswith(")") else ""  # R leaves out the path to a list's entry.
    for name, attribute in vector.attrs.items():
        if name not in _SHOWN_WITH_THE_DATA:
            text += _render_part(attribute, style, f'{owner}attr(,"{name}")')
    return text


def without_class(vector: Vector, name: str) -> Vector:
    """The vector as the printer after that of class `name` should see it."""
    classes = vector.attrs["class"].data
    others = classes[classes != name]
    return vector.with_attrs({"class": Vector("character", others) if len(others) else None})


def _render_list(vector: Vector, style: PrintStyle, tag: str) -> str:
    names = vector.dimnames[0] if vector.dimnames else vector.names
    if not len(vector):
        return "list()\n" if names is None else "named list()\n"
    count = entries_shown(len(vector), style)
    parts = []
    for position, entry in enumerate(vector.data[:count]):
        name = "" if names is None else names[position]
        step = (
            "$<NA>" if name is None else f"${quote_name(name)}" if name else f"[[{position + 1}]]"
        )
        parts.append(_render_part(entry, style, tag + step) + "\n")
    return "".join(parts) + omission(entries=len(vector) - count)


def _render_part(part: Value, style: PrintStyle, tag: str) -> str:
    text = style.script_printer(part) if style.script_printer else None
    is_classed_attribute = tag.endswith(")") and isinstance(part, Vector) and part.classes
    inner_tag = "" if is_classed_attribute else tag
    return f"{tag}\n{render_value(part, style, inner_tag) if text is None else text}"


@printer("expression")
def _render_expression(vector: Vector, style: PrintStyle) -> str:
    return call_text(spell(vector)) + "\n"


@printer("AsIs")
def _render_as_is(vector: Vector, style: PrintStyle) -> str:
    return render_value(without_class(vector, "AsIs"), style)


@printer("noquote")
def _render_without_quotes(vector: Vector, style: PrintStyle) -> str:
    marks = vector.attrs["class"].names
    right = style.right or (marks is not None and "right" in marks)
    return render_value(without_class(vector, "noquote"), style._replace(quote=False, right=right))


@printer("listof")
def _render_list_of(vector: Vector, style: PrintStyle) -> str:
    numbered = [f"Component {position + 1}" for position in range(len(vector))]
    names = numbered if vector.names is None else vector.names
    pairs = zip(names, vector.data, strict=True)
    return "".join(f"{name} :\n{render_value(entry, style)}\n" for name, entry in pairs)
