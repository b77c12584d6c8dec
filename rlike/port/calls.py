"""Any other call: to rlike's Python function, to `R.name`, or to one of the script's own.

Nothing here lists functions' arguments. Their names, their order and whether R evaluates them
among a frame's columns all come from the signature that the binder reads.
"""

from __future__ import annotations

import ast
import inspect
from contextlib import suppress
from functools import cache
from typing import Any, Literal, NamedTuple, get_args, get_origin

import rlike
from rlike.errors import RlikeError
from rlike.language import Builtin
from rlike.language.conversion import members_of
from rlike.language.library import EVERY_FUNCTION, PACKAGES
from rlike.language.matching import DOTS, match_arguments
from rlike.language.signature import Signature
from rlike.port.code import Code, Level, Unportable, list_of, r_text, string
from rlike.port.expressions import Writer, idiom, in_namespace, words_in
from rlike.port.variables import calls_to, number_in, text_in
from rlike.script.call_sites import as_r_code
from rlike.script.ported_values import Form
from rlike.script.spelling import identifier
from rlike.syntax import Call, Constant, Node, Symbol, deparse, walk
from rlike.values import python_name

# Python would have to evaluate their arguments late, or to show them its variables and frames.
_PART_OF_R = {
    *("tryCatch", "try", "withCallingHandlers", "local", "within", "system.time", "capture.output"),
    *("eval", "evalq", "substitute", "missing", "on.exit", "match.arg", "match.call", "sys.call"),
    *("UseMethod", "NextMethod", "Recall", "nargs", "...length", "parent.frame", "environment"),
    *("assign", "load", "source", "ls", "rm", "attach", "detach", "data", "body", "formals"),
    *("library", "require", "list2env"),
}
# The arguments that R evaluates in a place of its own, and that rlike takes as R code.
_CODE = {"subset", "select", "weights", "offset", "etastart", "mustart", "link", "variance", "expr"}
_CODE_IN_DOTS = {"transform", "expression", "save", "update"}
# They name their results after their arguments, so each name must be passed exactly.
_NAMING = {"c", "list", "data.frame", "cbind", "rbind", "transform", "table", "expand.grid"}
_NAMING |= {"structure", "options", "tibble"}
_LABELS_ONLY_BY_NAME = {"cbind", "rbind", "table"}
_NEVER_SHOW_LABELS = {"lines", "points", "text", "abline", "rug", "qqline", "matlines"}


class Given(NamedTuple):
    """An argument: its name if any, the parameter that it goes to, and whether R reads its code."""

    name: str | None
    target: str
    node: Node
    is_labelled: bool


def _arguments(writer: Writer, node: Call, signature: Signature | None) -> list[Given]:
    names = [name for name, _ in node.args]
    targets = (DOTS,) * len(names)
    with suppress(RlikeError):
        targets = signature.targets([(name, None) for name in names]) if signature else targets
    callee = writer.seen.callees.get(node)
    if any(each is None for _, each in node.args[:-1]):
        raise Unportable("an argument is left empty")
    return [
        Given(name, target, each, bool(callee and at in callee.labelled))
        for at, ((name, each), target) in enumerate(zip(node.args, targets, strict=True))
        if each
    ]


def _is_dots(node: Node) -> bool:
    return isinstance(node, Symbol) and node.name == "..."


def _is_code(name: str, signature: Signature, given: Given) -> bool:
    if isinstance(given.node, Constant) and given.target != "expr":
        return False
    if given.target == DOTS:
        return name in _CODE_IN_DOTS and (name != "update" or given.name in _CODE)
    return (
        given.target in _CODE
        and given.target in signature.python
        and signature.is_lazy(given.target)
    )


def _value(writer: Writer, node: Node) -> Code:
    """An argument's value. A few words read better as a list than in `c`."""
    words = words_in(writer, node)
    return Code(list_of(words)) if len(words) > 1 else writer.write(node)


@idiom(None)
def _plot_of_columns(writer: Writer, node: Call) -> Code | None:
    """In `plot(y ~ x, d, col = g)`, R looks for `g` among the columns too."""
    function = EVERY_FUNCTION.binding(writer.builtin_called(node) or "")
    draws = node.name == "plot" or getattr(function, "package", "") == "graphics"
    if not draws or not calls_to(["~"], node.operands[:1]):
        return None
    given = (each for name, each in node.args[1:] if name in (None, "data"))
    data = next((writer.write(each) for each in given if isinstance(each, Symbol)), None)
    if not data or data.shape.form is not Form.FRAME or data.text in data.shape.members:
        return None
    with writer.among_columns(data):
        return _any_call(writer, node)


@idiom(None)
def _any_call(writer: Writer, node: Call) -> Code:
    name = writer.builtin_called(node)
    if name is None:
        return _own_call(writer, node)
    function = EVERY_FUNCTION.binding(name)
    callee = writer.seen.callees.get(node)
    if name in _PART_OF_R or (EVERY_FUNCTION.has(name) and not isinstance(function, Builtin)):
        raise Unportable(f"Python has no faithful form of `{name}` here")
    package = getattr(node.function, "operands", [None])[0]
    own = PACKAGES.get(getattr(package, "name", ""), {}).get(name, function)
    own = callee.function if callee else own
    if isinstance(own, Builtin) and own is not function:
        return _namespace_call(writer, node, f"{own.package}::{name}", own.signature)
    if not isinstance(function, Builtin):
        raise Unportable(f"rlike has no `{name}` for Python to call")
    method = callee.method if callee and isinstance(callee.method, Builtin) else function
    if _combines_plainly(writer, node) if name == "c" else writer.level == Level.IDIOMS:
        is_own_method = callee and not isinstance(callee.method, Builtin)
        if not is_own_method and (code := _public_call(writer, node, name, function, method)):
            return code
    return _namespace_call(writer, node, name, method.signature)


def _combines_plainly(writer: Writer, node: Call) -> bool:
    """rlike's `c` gives a NumPy array, in which only numbers and words can be NA."""
    if node.operands and all(
        number_in(each) is not None or text_in(each) for each in node.operands
    ):
        return writer.level < Level.R_OPERATORS
    shape = writer.seen.shape(node)
    is_numbers = shape.kind == "double" and shape.form in (Form.ARRAY, Form.NAMED)
    return writer.level == Level.IDIOMS and is_numbers


@cache
def _public(name: str, function: Builtin) -> str | None:
    """rlike's Python name for a function: its own, or that of its twin for pandas."""
    exported = getattr(rlike, python_name(name), None)
    if not inspect.isfunction(exported):
        return None
    other = (each for scope in EVERY_FUNCTION.chain() for each in scope.variables.values())
    owners = [each for each in other if getattr(each, "exported", None) is exported]
    is_twin = not owners and name not in ("show", "C")
    return python_name(name) if is_twin or function in owners else None


def _public_call(
    writer: Writer, node: Call, name: str, function: Builtin, method: Builtin
) -> Code | None:
    public = _public(name, function)
    if not public or any(map(_is_dots, node.operands)):
        return None
    exported = getattr(rlike, public)
    signature = method.signature if exported is function.exported else Signature(exported)
    if signature.dots or (method is not function and exported is function.function):
        return None
    arguments, frames = _arguments(writer, node, signature), set()
    parts: list[tuple[str, Code]] = []
    for at, given in enumerate(arguments):
        keyword = _public_keyword(name, signature, given, at, any("=" in key for key, _ in parts))
        code = _public_argument(writer, name, signature, given, arguments)
        if keyword is None or code is None:
            return None
        parts.append((keyword, code))
        frames.add(code.frame)
    keywords = [keyword for keyword, _ in parts if keyword]
    if len(set(keywords)) < len(keywords):
        return None
    if name in ("seq", "rep") and writer.seen.shape(node).kind != "character":
        return None  # Python's whole numbers would make integers of R's doubles.
    text = f"{writer.public(public)}({', '.join(f'{key}{code}' for key, code in parts)})"
    shape = writer.seen.shape(node)
    if frames - {None} and shape.form in (Form.ARRAY, Form.FACTOR):
        # These keep the index of the column that they are given.
        return Code(text, frame=parts[0][1].frame) if shape.form is Form.FACTOR else None
    return Code(text)


def _public_keyword(
    name: str, signature: Signature, given: Given, at: int, after_keyword: bool
) -> str | None:
    """ "name=", or "" for an argument by position, or None if Python cannot pass it."""
    if given.target != DOTS and given.target not in signature.python:
        return None
    if given.target != DOTS:
        is_in_place = signature.parameters[at : at + 1] == (given.target,) and not after_keyword
        return "" if is_in_place and (not given.name or at == 0) else f"{given.target}="
    spelling = given.name
    if not spelling and name == "data.frame" and isinstance(given.node, Symbol):
        spelling = given.node.name
    if not spelling:
        return None if after_keyword or not signature.star else ""
    is_exact = name in _NAMING and name != "options"
    if not signature.star_star or (is_exact and identifier(spelling) != spelling):
        return None
    return f"{spelling if is_exact else identifier(python_name(spelling))}="


def _public_argument(
    writer: Writer, name: str, signature: Signature, given: Given, others: list[Given]
) -> Code | None:
    node, called = given.node, writer.builtin_called(given.node)
    if called == "~" and name not in _NAMING:
        writer.speak(node)
        return Code(r_text(node))
    is_choice = python_name(given.name or given.target) in ("family", "na_action")
    if _is_code(name, signature, given) or (is_choice and not isinstance(node, Constant)):
        writer.speak(node)
        is_listed = all(getattr(each, "name", "c") in ("c", "-") for each in walk(node))
        return writer.write(node) if is_listed and isinstance(node, Call) else Code(r_text(node))
    if (
        called == ":"
        and not given.is_labelled
        and name not in _NAMING
        and (ends := _neighbours(node))
    ):
        return Code(str(ends))
    found = writer.seen.builtins.get(node) if isinstance(node, Symbol) else None
    if isinstance(found, Builtin) and (public := _public(found.name, found)):
        return Code(writer.public(public))
    code = _value(writer, node)
    if code.shape.form is Form.FUNCTION or (name == "c" and code.shape.form is Form.NULL):
        return None  # rlike's Python functions call theirs in Python's manner.
    if name == "data.frame" and not given.name:
        is_vector = code.shape.is_plain or code.shape.form is Form.FACTOR
        return (
            code
            if is_vector == isinstance(node, Symbol) and (is_vector or code.shape.members)
            else None
        )
    if (
        given.is_labelled
        and name not in _NAMING | _NEVER_SHOW_LABELS
        and not _keeps_label(writer, given, code, others)
    ):
        return None
    return writer.unnamed(code) if name in _NAMING else _in_full(code, signature, given)


def _neighbours(node: Node) -> list[int] | None:
    """`1:2` or `1:3` in full."""
    start, end = (number_in(each) for each in getattr(node, "operands", ()))
    is_short = start and end and start.is_integer() and end - start in (1, 2)
    return list(range(int(start), int(end) + 1)) if start and end and is_short else None


def _keeps_label(writer: Writer, given: Given, code: Code, others: list[Given]) -> bool:
    """Whether a Python function can tell what to call this argument, or has no need to."""
    node = given.node
    writer.speak(node)
    names = {each.name for each in others}
    if {"xlab", "ylab"} <= names or {"xlab", "main"} <= names or isinstance(node, Constant):
        return True
    if writer.frames and given.name and given.target == DOTS:
        return True  # Its code was read only to evaluate it among the columns.
    if isinstance(node, Symbol):
        # A Python fit keeps its data, where R's `update` would look the variable up again.
        is_stale = given.target == "data" and writer.variables.changes_before_a_refit(node)
        return not code.frame and not is_stale
    if isinstance(node, Call) and node.name == "$":
        return bool(code.frame) and isinstance(node.operands[0], Symbol)
    return number_in(node) is not None or writer.builtin_called(node) == "list"


def _in_full(code: Code, signature: Signature, given: Given) -> Code:
    """A choice such as "conf" as "confidence"."""
    begun = text_in(given.node)
    if not begun or given.target not in signature.python:
        return code
    members: Any = members_of(signature.annotation(given.target))
    choices = [each for one in members if get_origin(one) is Literal for each in get_args(one)]
    matches = [each for each in choices if str(each).startswith(begun)]
    return Code(string(matches[0])) if len(matches) == 1 else code


def _namespace_call(writer: Writer, node: Call, name: str, signature: Signature) -> Code:
    arguments = _arguments(writer, node, signature)
    names = [None if _is_dots(each.node) else each.name or "" for each in arguments]
    # Python's keywords come last and cannot repeat, but R's order may matter.
    awkward = (at for at, each in enumerate(names) if each == "" or names.count(each) > 1)
    last_by_position = max(awkward, default=-1)
    positional, named = [], []
    for at, given in enumerate(arguments):
        if _is_dots(given.node):
            positional.append("*args")
            named.append("**kwargs")
            continue
        text = _namespace_argument(writer, name, signature, given)
        is_exact = given.target == DOTS and name in _NAMING
        if not given.name:
            positional.append(text)
        elif is_exact and at <= last_by_position:
            positional.append(f"R.named({string(given.name)}, {text})")
        elif (is_exact and identifier(given.name) != given.name) or given.name.endswith("."):
            named.append(f"**{{{string(given.name)}: {text}}}")
        else:
            named.append(f"{_namespace_keyword(given)}={text}")
    return Code(f"{in_namespace(name)}({', '.join(positional + named)})")


def _namespace_keyword(given: Given) -> str:
    name = given.name or ""
    is_abbreviated = given.target.isidentifier() and python_name(name) != given.target
    if is_abbreviated or (name != name.lower() and not name.isupper() and given.target != DOTS):
        return given.target
    return identifier(name)


def _namespace_argument(writer: Writer, name: str, signature: Signature, given: Given) -> str:
    node = given.node
    if _is_code(name, signature, given) and not (name == "update" and not given.name):
        if writer.frames:
            raise Unportable("R code inside with() cannot see the columns")
        writer.speak(node)
        return f"R.code({r_text(node)})"
    code = _value(writer, node)
    has_own_names = name in _NAMING and (given.name or len(code.shape.extents or ()) > 1)
    is_unread = name in _LABELS_ONLY_BY_NAME and not isinstance(node, Symbol)
    if not given.is_labelled or has_own_names or is_unread or name in _NEVER_SHOW_LABELS:
        return code.text
    writer.speak(node)
    spellings = {python: each for each, python in writer.variables.python_names.items()}
    read = (
        None
        if "*args" in code.text
        else as_r_code(ast.parse(code.text, mode="eval").body, spellings)
    )
    is_function = code.shape.form is Form.FUNCTION and writer.level == Level.IDIOMS
    if (read and deparse(read) == deparse(node)) or is_function:
        return code.text
    return f"R.labelled({code}, {r_text(node)})"


def _own_call(writer: Writer, node: Call) -> Code:
    definitions = writer.variables.functions(node.name or "")
    parameters = tuple(name or "" for name, _ in definitions[-1].parameters) if definitions else ()
    names = tuple(name for name, each in node.args if each)
    targets = tuple(DOTS for _ in names)
    with suppress(RlikeError):
        targets = match_arguments(parameters, names) if parameters else targets
    positional: list[str] = []
    named, shares = [], frozenset[str]()
    for at, (name, target, each) in enumerate(zip(names, targets, node.operands, strict=True)):
        if _is_dots(each):
            positional.append("*args")
            named.append("**kwargs")
            continue
        code = writer.write(each).standalone
        shares |= code.shares
        if not name and (target == DOTS or (parameters[at] == target and not named)):
            positional.append(code.text)
        else:
            keyword = (
                identifier(name or "") if target == DOTS else writer.variables.python_names[target]
            )
            named.append(f"{keyword}={code}")
    function = writer.write(node.function).atom
    return Code(f"{function}({', '.join(positional + named)})", shares=shares)
