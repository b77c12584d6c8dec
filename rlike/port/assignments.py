"""Assignment and replacement.

R copies on assignment, and Python does not. So a value is copied where it could share memory with
a variable that is ever changed in place, and a replacement is made in place only where it cannot
change the variable's type or length. Any other makes a new value, as it does in R.
"""

from __future__ import annotations

from rlike.language.library import EVERY_FUNCTION
from rlike.port.code import Code, Level, Unportable, string
from rlike.port.expressions import Writer, in_namespace
from rlike.port.indexing import cell, member, member_name, subscripts
from rlike.port.operators import where_true
from rlike.port.variables import root_of, text_in
from rlike.script.ported_values import Form
from rlike.script.spelling import identifier
from rlike.syntax import Call, Node, Symbol

_CHANGED_IN_PLACE = (Form.ARRAY, Form.MATRIX, Form.FRAME, Form.DICT, None)


def owned(writer: Writer, code: Code, name: str) -> Code:
    """A value that the variable `name` can keep, whatever is later done to it or to others."""
    code = code.standalone
    others = code.shares - {name}
    is_exposed = others and not writer.variables.replaced.isdisjoint({name, *others})
    if not is_exposed or code.shape.form not in _CHANGED_IN_PLACE:
        return code
    if code.shape.form in (Form.FRAME, Form.MATRIX) or code.shape.is_number:
        return Code(f"{code.atom}.copy()", code.shape)
    return Code(f"deepcopy({code})", code.shape)


def assignment(writer: Writer, target: Node, value: Code) -> str:
    name = root_of(target)
    if not name:
        raise Unportable("the target of the assignment is not a variable")
    variable = writer.variables.python_names[name]
    if not isinstance(target, Call):
        return f"{variable} = {owned(writer, value, name)}"
    may_change = writer.level < Level.R_OPERATORS and _is_own(writer, name)
    while isinstance(target, Call):
        holder = _holder(writer, target.operands[0])
        is_variable = isinstance(target.operands[0], Symbol)
        if may_change and is_variable and (line := _in_place(writer, target, holder, value)):
            return line
        value, target = _replaced(writer, target, holder, value), target.operands[0]
    return f"{variable} = {value}"


def _is_own(writer: Writer, name: str) -> bool:
    """Whether a change in place stays out of the caller's sight, or is meant not to by `<<-`."""
    scope = writer.enclosing[-1] if writer.enclosing else None
    return not scope or name in scope.made or name not in scope.names


def _holder(writer: Writer, node: Node) -> Code:
    if isinstance(node, Call) and node.name == "$":
        return member(writer, _holder(writer, node.operands[0]), member_name(node))
    return writer.write(node)


def _key(target: Call) -> str | None:
    if target.name == "$":
        return member_name(target)
    return text_in(target.operands[-1]) if target.name == "[[" and len(target.args) == 2 else None


def _in_place(writer: Writer, target: Call, holder: Code, value: Code) -> str | None:
    form, key, shape = holder.shape.form, _key(target), value.shape
    if form is Form.FRAME and key:
        return _column_assignment(holder, key, value)
    if form is Form.DICT and key and shape.form not in (Form.NULL, None):
        return f"{holder}[{string(key)}] = {owned(writer, value, next(iter(holder.shares)))}"
    indices = [each for _, each in target.args[1:]]
    rank = {Form.ARRAY: 1, Form.MATRIX: 2}.get(form)  # type: ignore[arg-type]
    at = target.name == "[" and len(indices) == rank and cell(writer, indices)
    if not at or holder.shape.kind != "double" or not shape.is_number:
        return None
    fills = [n for n, each in zip(holder.shape.extents or (), indices, strict=False) if not each]
    if shape.is_single or shape.extents == tuple(fills):
        return f"{holder}[{at}] = {value.unlabelled}"
    return None


def _column_assignment(frame: Code, key: str, value: Code) -> str | None:
    place = f"{frame}[{string(key)}]"
    if value.shape.form is Form.NULL:
        return f"del {place}" if key in frame.shape.members else None
    column = column_for(frame, value)
    return f"{place} = {column}" if column else None


def column_for(frame: Code, value: Code) -> Code | None:
    """The value as pandas will put it in a frame by position, if it is a vector that fits."""
    shape = value.shape
    is_named = shape.form is Form.NAMED and shape.is_number
    fits = shape.form is Form.SCALAR or shape.extents in (None, (frame.shape.extents or ())[:1])
    if not (fits and (shape.is_plain or shape.form is Form.FACTOR or is_named)):
        return None
    return value if value.frame == frame.text else value.unlabelled


def _replaced(writer: Writer, target: Call, holder: Code, value: Code) -> Code:
    """The holder as it is after the replacement."""
    rest = target.args[1:]
    if target.name == "[":
        indices = [each for _, each in rest]
        # A single value is put where the mask is TRUE, and NA counts as FALSE.
        is_mask = len(indices) == 1 and value.shape.is_single and isinstance(indices[0], Call)
        is_mask = is_mask and getattr(indices[0], "name", "") != ":"
        inside = where_true(writer, target.operands[1]) if is_mask else subscripts(writer, indices)
        keeps_kind = holder.shape.kind == value.shape.kind or holder.shape.form is Form.FACTOR
        is_column = holder.frame and (keeps_kind or holder.shape.is_number or value.text == "R.NA")
        shape = holder.shape if is_column else Code("").shape
        return Code(f"{holder.in_r}.at[{inside}].set({value})", shape)
    if target.name == "$" or (target.name == "[[" and len(rest) == 1):
        key = (
            string(member_name(target)) if target.name == "$" else writer.write(target.operands[1])
        )
        return Code(f"{holder.in_r}.with_item({key}, {value})")
    if not EVERY_FUNCTION.has(f"{target.name}<-") or not all(each for _, each in rest):
        raise Unportable(f"rlike has no `{target.name}<-` for Python to call")
    given = [holder.text]
    for name, each in rest:
        given.append(f"{identifier(name) + '=' if name else ''}{writer.write(each or target)}")
    given.append(f"value={value}" if rest or target.name in ("contrasts", "diag") else value.text)
    is_relabelled = target.name == "levels" and holder.shape.form is Form.FACTOR
    shape = holder.shape if is_relabelled else Code("").shape
    return Code(f"{in_namespace(f'{target.name}<-')}({', '.join(given)})", shape)
