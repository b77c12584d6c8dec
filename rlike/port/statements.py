"""Writes statements: blocks, branches, loops, assignments and functions."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeAlias

from rlike.port.assignments import assignment, owned
from rlike.port.code import Binding, Code, Level, Unportable, r_text, string
from rlike.port.comments import comments_in, gaps_around, lines_between, with_comment
from rlike.port.expressions import Scope, Writer, idiom
from rlike.port.operators import condition
from rlike.port.printing import CONTROL, discard, is_visible, show
from rlike.port.shapes import Shape
from rlike.port.variables import (
    ASSIGNMENTS,
    calls_to,
    names_assigned,
    number_in,
    own_parts,
    root_of,
    text_in,
)
from rlike.script.ported_values import Form
from rlike.script.spelling import identifier
from rlike.syntax import Call, Constant, FunctionDef, Node, Symbol, all_names, walk

Use: TypeAlias = Callable[[Writer, Node], list[str]]
"""What becomes of a statement's value: the lines that evaluate an expression and use it."""

_QUIET = ("suppressWarnings", "suppressMessages", "suppressPackageStartupMessages")


def indented(lines: list[str]) -> list[str]:
    has_code = any(line and not line.startswith("#") for line in lines)
    return [line and f"    {line}" for line in (lines if has_code else [*lines, "pass"])]


def _give_back(writer: Writer, node: Node) -> list[str]:
    name = writer.builtin_called(node)
    if name == "print" and isinstance(node, Call) and node.operands:
        if isinstance(node.operands[0], Symbol):
            return [*discard(writer, node), *_give_back(writer, node.operands[0])]
    elif name == "stop" or (
        not is_visible(writer, node) and writer.seen.shape(node).form is Form.NULL
    ):
        return discard(writer, node)
    code = writer.write(node)
    outer = code.shares - writer.enclosing[-1].names  # The caller answers for the parameters.
    return [f"return {owned(writer, replace(code, shares=outer), '')}"]


def statement(writer: Writer, node: Node, use: Use) -> list[str]:
    """The lines for a statement, after those that its expressions need."""
    outer, writer.hoisted = writer.hoisted, []
    try:
        lines = _statement(writer, node, use)
        return [*writer.hoisted, *lines]
    finally:
        writer.hoisted = outer


def _statement(writer: Writer, node: Node, use: Use) -> list[str]:
    name = writer.builtin_called(node)
    if _sets_chunk_options(node):
        return []
    write = _STATEMENTS.get(name or "")
    lines = write(writer, node, use) if write and isinstance(node, Call) else None
    return [*_inner_comments(node), *use(writer, node)] if lines is None else lines


def _inner_comments(node: Node) -> list[str]:
    """The comments among a call's arguments. Those in a block are written with it."""
    has_block = any(isinstance(each, Call) and each.name == "{" for each in walk(node))
    return comments_in(node.span.text) if node.span and not has_block else []


def _block(writer: Writer, node: Call, use: Use) -> list[str]:
    assert node.span
    gaps = gaps_around(node.operands, node.span.source.text, node.span.start + 1, node.span.end - 1)
    opening, lines = lines_between(gaps[0])
    lines = with_comment([], opening) + lines
    for each, gap in zip(node.operands, gaps[1:], strict=True):
        comment, between = lines_between(gap)
        own = statement(writer, each, use if each is node.operands[-1] else discard)
        lines += with_comment(own, comment) + between
    return lines


def _if(writer: Writer, node: Call, use: Use) -> list[str]:
    test, yes, *no = node.operands
    lines = [f"if {condition(writer, test)}:", *indented(statement(writer, yes, use))]
    if not no:
        return lines
    other = statement(writer, no[0], use)
    if writer.builtin_called(no[0]) == "if" and other[0].startswith("if "):
        return [*lines, f"el{other[0]}", *other[1:]]
    return [*lines, "else:", *indented(other)]


def _range(writer: Writer, node: Node) -> tuple[str, bool] | None:
    """A `range` for a sequence that cannot count down, and whether it starts from 1 or more."""
    name = writer.builtin_called(node)
    if not isinstance(node, Call) or writer.level >= Level.R_OPERATORS:
        return None
    last = node.operands[-1] if node.operands else node
    if name == "seq_along":
        return f"range(1, R.length({writer.write(last)}) + 1)", True
    is_count = writer.builtin_called(last) in ("nrow", "ncol", "length")
    if name == "seq_len" and (is_count or writer.variables.least(last) is not None):
        return f"range(1, {writer.write(last)} + 1)", True
    start, end = (
        (number_in(node.operands[0]), writer.variables.least(last)) if name == ":" else (None, None)
    )
    if start is None or end is None or start > end or not start.is_integer() or end >= 1e5:
        return None
    stop = f"{writer.write(last)} + 1" if isinstance(last, Symbol) else int(end) + 1
    return f"range({int(start)}, {stop})", start >= 1


def _for(writer: Writer, node: Call, use: Use) -> list[str]:
    variable, sequence, body = node.operands
    name = root_of(variable) or ""
    text, counts = _range(writer, sequence) or (_entries(writer, sequence), False)
    before = set(writer.counters)
    writer.counters.discard(name)
    if counts and name not in names_assigned(body):
        writer.counters.add(name)
    lines = indented(statement(writer, body, discard))
    writer.counters = before - {name}
    return [f"for {writer.variables.python_names[name]} in {text}:", *lines]


def _entries(writer: Writer, node: Node) -> str:
    items = node.operands if isinstance(node, Call) and writer.builtin_called(node) == "c" else []
    if items and (None not in map(number_in, items) or None not in map(text_in, items)):
        return f"[{', '.join(writer.write(each).text for each in items)}]"
    if isinstance(node, Call) and node.name == ":":
        return f"R.through({', '.join(writer.write(each).text for each in node.operands)})"
    return writer.write(node).in_r.text


def _while(writer: Writer, node: Call, use: Use) -> list[str]:
    test = "True" if node.name == "repeat" else condition(writer, node.operands[0]).text
    if writer.hoisted:
        raise Unportable("the loop's condition does more than test")
    return [f"while {test}:", *indented(statement(writer, node.operands[-1], discard))]


def _return(writer: Writer, node: Call, use: Use) -> list[str]:
    if not writer.enclosing:
        raise Unportable("return() stands outside a function")
    if not node.operands:
        return ["return None"]
    lines = statement(writer, node.operands[0], _give_back)
    return lines if lines[-1].startswith("return") else [*lines, "return None"]


def _assign(writer: Writer, node: Call, use: Use) -> list[str]:
    target, source = node.operands
    name = root_of(target)
    if isinstance(source, FunctionDef) and name and not isinstance(target, Call):
        lines = definition(writer, writer.variables.python_names[name], source)
    elif (
        writer.builtin_called(source) in ("if", "{")
        and _needs_lines(writer, source)
        and _has_value(source)
    ):
        lines = statement(writer, source, lambda w, value: [assignment(w, target, w.write(value))])
    else:
        lines = [*_inner_comments(node), assignment(writer, target, writer.write(source))]
    if use in (discard, show):
        return lines
    return [
        *lines,
        *use(
            writer,
            source
            if isinstance(target, Call) and isinstance(source, Symbol | Constant)
            else target,
        ),
    ]


def _has_value(node: Node) -> bool:
    """Whether every path through a block or a branch ends in an expression."""
    if not isinstance(node, Call) or node.name not in ("if", "{"):
        return True
    if node.name == "{":
        return bool(node.operands) and _has_value(node.operands[-1])
    return len(node.operands) == 3 and all(map(_has_value, node.operands[1:]))


def _needs_lines(writer: Writer, node: Node) -> bool:
    calls = calls_to(CONTROL, own_parts(node))
    return any(each.name != "if" and (each.name != "{" or len(each.operands) > 1) for each in calls)


def _quietly(writer: Writer, node: Call, use: Use) -> list[str] | None:
    is_invisible = node.name == "invisible" and use is show
    inner = node.operands[0] if len(node.operands) == 1 else None
    return statement(writer, inner, discard if is_invisible else use) if inner else None


def _library(writer: Writer, node: Call, use: Use) -> list[str] | None:
    """These serve the person at R's console; in Python every function is at hand already."""
    if use not in (show, discard):
        return None
    is_needed = node.name in ("library", "require") and writer.seen.needs_search_path
    return [f"R.library({string(root_of(node.operands[0]) or '')})"] if is_needed else []


def _data(writer: Writer, node: Call, use: Use) -> list[str] | None:
    """The observer notes what it loads, as it does for the data sets that R finds by name."""
    return [] if use is show and node.operands and not writer.enclosing else None


def _sets_chunk_options(node: Node) -> bool:
    return isinstance(node, Call) and "opts_chunk" in all_names(node.function)


def _quit(writer: Writer, node: Call, use: Use) -> list[str]:
    status = next((each for name, each in node.args if name == "status"), None)
    return [f"raise SystemExit({writer.write(status) if status else 0})"]


def _remove(writer: Writer, node: Call, use: Use) -> list[str] | None:
    """A variable left in place does no harm: what it hid is given the name again."""
    packages = calls_to([":"], node.operands)
    if packages and writer.seen.needs_search_path:
        return [f"R.detach({r_text(packages[0])}, character_only=True)"]
    return [] if not writer.enclosing and use is show else None


_STATEMENTS: dict[str, Callable[[Writer, Call, Use], list[str] | None]] = {
    "{": _block,
    "if": _if,
    "for": _for,
    "return": _return,
    "data": _data,
    "break": lambda *_: ["break"],
    **dict.fromkeys(("q", "quit"), _quit),
    "next": lambda *_: ["continue"],
    **dict.fromkeys(("while", "repeat"), _while),
    **dict.fromkeys(ASSIGNMENTS, _assign),
    **dict.fromkeys((*_QUIET, "invisible"), _quietly),
    **dict.fromkeys(("library", "require", "install.packages", "?", "help", "View"), _library),
    **dict.fromkeys(("rm", "remove", "attach", "detach"), _remove),
}


@idiom(*ASSIGNMENTS)
def _assignment_as_value(writer: Writer, node: Call) -> Code:
    """The assignment goes on a line of its own, before the statement that uses its value."""
    target, source = node.operands
    if isinstance(target, Call) and not isinstance(source, Symbol | Constant):
        raise Unportable("the value of a replacement is used")
    writer.hoisted += statement(writer, node, discard)
    if isinstance(target, Call):
        return writer.write(source)
    name = root_of(target) or ""
    return Code(writer.variables.python_names[name], shares=frozenset([name]))


@contextmanager
def _function_scope(writer: Writer, node: FunctionDef) -> Iterator[None]:
    own = {*(name or "" for name, _ in node.parameters), *names_assigned(node.body)}
    frames, counters = writer.frames, writer.counters
    if any(own & frame.shape.members.keys() for frame in frames):
        raise Unportable("a function's variable has the name of a column that is in scope")
    targets = (each.operands[0] for each in calls_to(("<-", "="), own_parts(node.body)))
    made = {each.name for each in targets if isinstance(each, Symbol)}
    writer.enclosing.append(Scope(own, made - {name for name, _ in node.parameters}))
    writer.counters = counters - own
    try:
        yield
    finally:
        writer.enclosing.pop()
        writer.counters = counters


def _parameters(writer: Writer, node: FunctionDef) -> tuple[str, list[str]]:
    """A parameter list, and the lines that work out the defaults which are not constants."""
    parts, lines, is_optional = [], [], False
    for name, default in node.parameters:
        if name == "...":
            parts.append("*args")
            continue
        variable = writer.variables.python_names[name or ""]
        value = default and writer.write(default).standalone
        is_constant = isinstance(default, Constant) or number_in(default) is not None
        if value and not (is_constant or value.text in ("True", "False")):
            lines += [f"if {variable} is None:", f"    {variable} = {value}"]
            value = None
        is_optional |= default is not None
        parts.append(f"{variable}={value}" if is_optional else variable)
    return ", ".join(parts + ["**kwargs"] * ("*args" in parts)), lines


def definition(writer: Writer, name: str, node: FunctionDef) -> list[str]:
    outer = names_assigned(node.body, ["<<-"])
    declarations = [
        f"{'nonlocal' if any(each in scope.names for scope in writer.enclosing) else 'global'} "
        f"{writer.variables.python_names[each]}"
        for each in outer
    ]
    with _function_scope(writer, node):
        if writer.enclosing[-1].names & set(outer):
            raise Unportable("a function assigns one name both inside itself and outside")
        parameters, defaults = _parameters(writer, node)
        body = statement(writer, node.body, _give_back)
    return [f"def {name}({parameters}):", *indented([*declarations, *defaults, *body])]


@idiom("function")
def _anonymous_function(writer: Writer, node: FunctionDef) -> Code:
    shape = Shape(Form.FUNCTION)
    if not _needs_lines(writer, node.body):
        with _function_scope(writer, node):
            parameters, defaults = _parameters(writer, node)
            hoisted = len(writer.hoisted)
            body = writer.write(node.body)
        if not defaults and hoisted == len(writer.hoisted):
            return Code(f"lambda {parameters}".rstrip() + f": {body}", shape, Binding.CONDITIONAL)
        del writer.hoisted[hoisted:]
    name = (
        "one_draw"
        if not node.parameters
        else f"for_each_{identifier(node.parameters[0].name or '')}"
    )
    taken = {
        *writer.variables.python_names.values(),
        *re.findall(r"def (\w+)", "".join(writer.hoisted)),
    }
    while name in taken:
        name += "_"
    writer.hoisted += definition(writer, name, node)
    return Code(name, shape)


@idiom("replicate")
def _replicate(writer: Writer, node: Call) -> Code:
    count, expression, *options = node.args
    if (
        count.name not in (None, "n")
        or expression.name not in (None, "expr")
        or not expression.value
    ):
        raise Unportable("replicate() is given its arguments out of order")
    draw = writer.write(FunctionDef((), expression.value))
    given = [f"simplify={writer.write(each)}" for _, each in options if each]
    return Code(
        f"R.replicate({', '.join([writer.write(node.operands[0]).text, draw.text, *given])})"
    )
