"""`$`, `[` and `[[`.

pandas' and NumPy's brackets are written for what the data cannot change: a column by its name or
number, an entry of a list, and a position that is known to be a whole number from 1 up. A mask may
come to hold NA and a range may come to pass the end, so those are R's: `R(x)[i]`.
"""

from __future__ import annotations

from collections.abc import Sequence

from rlike.port.code import Binding, Code, Level, Unportable, list_of, string
from rlike.port.expressions import Writer, column, idiom, words_in
from rlike.port.observation import full_name
from rlike.port.operators import fit_behind
from rlike.port.variables import number_in, text_in
from rlike.script.ported_values import Form, RValue
from rlike.script.spelling import identifier
from rlike.syntax import Call, Node, Symbol
from rlike.values import python_name

_HOLDERS = (Form.FRAME, Form.DICT)
_EXTRACTORS = {"residuals": "resid", "fitted.values": "fitted"}


def member_name(node: Call) -> str:
    member = node.operands[-1]
    name = member.name if isinstance(member, Symbol) else text_in(member)
    if not name:
        raise Unportable("`$` is not followed by a name")
    return name


def member(writer: Writer, holder: Code, name: str) -> Code:
    """R's `holder$name`."""
    name = name if name in holder.shape.members else full_name(name, holder.shape.members)
    if (
        holder.shape.form in _HOLDERS
        and name in holder.shape.members
        and writer.level < Level.R_OPERATORS
    ):
        return column(holder, name)
    spelling = identifier(name)
    twins = [each for each in holder.shape.members if each and identifier(each) == spelling]
    is_spelt_back = twins == [name] or (not twins and spelling.replace("_", ".") == name)
    if is_spelt_back and not hasattr(RValue, spelling) and spelling[0] != "_":
        return Code(f"{holder.in_r}.{spelling}")
    return Code(f"{holder.in_r}.get({string(name)})")


@idiom("$", up_to=Level.IDIOMS)
def _by_extractor(writer: Writer, node: Call) -> Code | None:
    """`fit$residuals` is `resid(fit)` for an `lm`, though not for a `glm`."""
    fit = node.operands[0]
    if not isinstance(fit, Symbol) or writer.enclosing or writer.seen.sets_na_action:
        return None
    makers = {writer.builtin_called(each) for each in writer.variables.sources.get(fit.name, ())}
    extractor = _EXTRACTORS.get(full_name(member_name(node), writer.seen.shape(fit).members))
    if makers != {"lm"} or not extractor:
        return None
    return Code(f"{writer.public(extractor)}({writer.write(fit)})")


@idiom("$")
def _dollar(writer: Writer, node: Call) -> Code:
    holder, name = writer.write(node.operands[0]), member_name(node)
    callee, shape = writer.seen.callees.get(node), writer.seen.shape(node)
    # Whole numbers may be row numbers, which a result gives Python callers as labels instead.
    is_measure = shape.kind in ("double", "logical") or len(shape.extents or ()) == 2
    is_measure = is_measure or (shape.form is Form.SCALAR and name.startswith("df"))
    is_record = holder.shape.form is Form.RECORD and callee and callee.is_attribute
    # What a script gets as a list, rlike's Python function gives as a record.
    function = python_name(writer.builtin_called(node.operands[0]) or "")
    is_fresh = (
        holder.shape.form is Form.DICT and function and holder.text.startswith(f"{function}(")
    )
    if writer.level == Level.IDIOMS and is_measure and (is_record or is_fresh):
        attribute = python_name(full_name(name, holder.shape.members))
        return Code(f"{holder.atom}.{attribute}", shares=holder.shares)
    return member(writer, holder, name)


def position(writer: Writer, node: Node | None) -> str | None:
    """Python's position for an R one that is known to be a whole number from 1 up."""
    if (number := number_in(node)) is not None:
        return str(int(number) - 1) if number >= 1 and number.is_integer() else None
    if isinstance(node, Symbol) and node.name in writer.counters:
        return f"{writer.write(node)} - 1"
    return None


def _columns(writer: Writer, frame: Code, index: Node | None, drops: bool) -> Code | None:
    known = list(frame.shape.members)
    name, names, at = text_in(index), words_in(writer, index), position(writer, index)
    if name in known:
        return column(frame, name or "") if drops else Code(f"{frame.atom}[[{string(name or '')}]]")
    if len(names) > 1 and set(names) <= set(known):
        return Code(f"{frame.atom}[{list_of(names)}]")
    if at and drops:
        return Code(f"{frame.atom}.iloc[:, {at}]", frame=frame.text)
    if number_in(index) == -1 and len(known) > 2:
        return Code(f"{frame.atom}.iloc[:, 1:]")
    if isinstance(index, Call) and index.name == ":":
        first, last = (number_in(each) or 0.0 for each in index.operands)
        if 1 <= first < last <= len(known) and first.is_integer():
            return Code(f"{frame.atom}.iloc[:, {int(first) - 1 or ''}:{int(last)}]")
    return None


def _entry(writer: Writer, node: Call, target: Code, index: Node) -> Code | None:
    form, at, name = target.shape.form, position(writer, index), text_in(index)
    is_bare = node.name == "[["
    if form is Form.FRAME:
        return _columns(writer, target, index, drops=is_bare)
    if form is Form.DICT and is_bare and name in target.shape.members:
        return column(target, name or "")
    if form is Form.LIST and is_bare and at:
        return Code(f"{target.atom}[{at}]", shares=target.shares)
    if form is Form.NAMED and is_bare and at and target.shape.kind == "double":
        return Code(f"{target.atom}.iloc[{at}]")
    if form is Form.NAMED and not is_bare and fit_behind(writer, node.operands[0]):
        if at:
            return Code(f"{target.atom}.iloc[[{at}]]", bare=f"{target.atom}.iloc[{at}]")
        if name:
            return Code(f"{target.atom}[[{string(name)}]]", bare=f"{target.atom}[{string(name)}]")
    # Past the end R gives NA, so the length must be fixed, or a loop must be running over it.
    is_within = isinstance(index, Symbol) or writer.never_na(node.operands[0])
    if form is Form.ARRAY and at and is_within and target.shape.is_number and not target.frame:
        return Code(f"{target.atom}[{at}]")
    return None


def cell(writer: Writer, indices: Sequence[Node | None]) -> str | None:
    """NumPy's subscripts for R's, if each is empty or a known position."""
    positions = [position(writer, each) if each else ":" for each in indices]
    return None if None in positions else ", ".join(map(str, positions))


@idiom("[", "[[")
def _brackets(writer: Writer, node: Call) -> Code:
    target = writer.write(node.operands[0])
    options = [(name, each) for name, each in node.args[1:] if name in ("drop", "exact") and each]
    indices = [each for name, each in node.args[1:] if name not in ("drop", "exact")]
    if (
        writer.level < Level.R_OPERATORS
        and not options
        and (plain := _plain(writer, node, target, indices))
    ):
        return plain
    if node.name == "[" and not options:
        return Code(f"{target.in_r}[{subscripts(writer, indices)}]")
    given = [writer.write(each).text if each else "slice(None)" for each in indices]
    given += [f"{name}={writer.write(each)}" for name, each in options]
    return Code(f"{target.in_r}.{'select' if node.name == '[' else 'item'}({', '.join(given)})")


def _plain(writer: Writer, node: Call, target: Code, indices: list[Node | None]) -> Code | None:
    if len(indices) == 1 and indices[0]:
        return _entry(writer, node, target, indices[0])
    if len(indices) == 2 and target.shape.form is Form.FRAME and indices[0] is None:
        return _columns(writer, target, indices[1], drops=True)
    is_matrix = target.shape.form is Form.MATRIX and target.shape.is_number
    if len(indices) == 2 and is_matrix and (at := cell(writer, indices)):
        return Code(f"{target.atom}[{at}]", shares=target.shares if ":" in at else frozenset())
    return None


def subscripts(writer: Writer, indices: Sequence[Node | None]) -> str:
    """What stands between the brackets of `R(x)[...]`."""

    def subscript(node: Node | None) -> str:
        if isinstance(node, Call) and node.name == ":":
            ends = [writer.write(each) for each in node.operands]
            gap = "" if all(each.text.replace("_", "").isalnum() for each in ends) else " "
            return f"{gap}:{gap}".join(each.within(Binding.SUM) for each in ends)
        if names := words_in(writer, node):
            return list_of(names)
        return writer.write(node).text if node else ":"

    return ", ".join(map(subscript, indices))
