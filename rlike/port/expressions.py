"""Writes an R expression as a Python one, by handing each kind of node to its own module."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, TypeVar

from rlike.language import Function
from rlike.language.closures import Closure
from rlike.language.environment import ABSENT
from rlike.language.library import EVERY_FUNCTION, DataSets
from rlike.port.code import Code, Level, Unportable, literal, string
from rlike.port.observation import Observations
from rlike.port.shapes import Shape
from rlike.port.variables import Variables, text_in
from rlike.script.ported_values import Form, form_of
from rlike.script.spelling import attribute_for
from rlike.syntax import Call, Constant, FunctionDef, Node, Symbol, all_names

Idiom: TypeAlias = Callable[["Writer", Any], Code | None]
Defined = TypeVar("Defined", bound=Idiom)

_IDIOMS: dict[str | None, list[tuple[Level, Idiom]]] = {}
_CONSTANTS = {
    "T": Code("True", Shape(Form.SCALAR, "logical", (1,))),
    "F": Code("False", Shape(Form.SCALAR, "logical", (1,))),
    "pi": Code("np.pi", Shape(Form.SCALAR, "double", (1,))),
}


def idiom(*names: str | None, up_to: Level = Level.R_OPERATORS) -> Callable[[Defined], Defined]:
    """Enter a way to write calls to these functions, or with None to any other.

    It gives None where it would not be faithful, and then the next is tried.
    """

    def define(function: Defined) -> Defined:
        for name in names:
            _IDIOMS.setdefault(name, []).append((up_to, function))
        return function

    return define


class Scope(NamedTuple):
    """A function's variables, and those of them whose values it made itself."""

    names: set[str]
    made: set[str]


@dataclass
class Writer:
    """The state of writing one top-level statement at one level.

    `hoisted` are lines, such as a `def`, that must come before the line being written. `frames`
    are those whose columns are in scope, as inside `with`. `counters` are loop variables that are
    whole numbers from 1 up. `spoken` are the names that R will look up or print.
    """

    seen: Observations
    variables: Variables
    level: Level
    hoisted: list[str] = field(default_factory=list)
    frames: list[Code] = field(default_factory=list)
    counters: set[str] = field(default_factory=set)
    spoken: set[str] = field(default_factory=set)
    enclosing: list[Scope] = field(default_factory=list)
    _written: dict[Node, tuple[Code, list[str]]] = field(default_factory=dict)

    def write(self, node: Node) -> Code:
        if isinstance(node, Constant):
            return literal(node)
        if isinstance(node, Symbol):
            return self._symbol(node)
        if node not in self._written:
            self._written[node] = self._by_idiom(node)
        code, hoisted = self._written[node]
        self.hoisted += hoisted
        return code

    def _by_idiom(self, node: Node) -> tuple[Code, list[str]]:
        """An expression and the lines that it needs. An idiom that declines leaves no trace."""
        name = "function" if isinstance(node, FunctionDef) else self.builtin_called(node)
        before = len(self.hoisted)
        for up_to, write in [*_IDIOMS.get(name or "", ()), *_IDIOMS[None]]:
            code = write(self, node) if self.level <= up_to else None
            hoisted, self.hoisted[before:] = self.hoisted[before:], []
            if code:
                return code.shaped(self.seen.shape(node)), hoisted
        raise AssertionError("the last idiom takes any call")

    def builtin_called(self, node: Node | None) -> str | None:
        """The name of the function that a call is to, unless that is the script's own."""
        if not isinstance(node, Call):
            return None
        if isinstance(node.function, Call) and node.function.name in ("::", ":::"):
            return getattr(node.function.operands[-1], "name", None)
        if node.name not in self.variables.python_names:
            return node.name
        if callee := self.seen.callees.get(node):
            return node.name if callee.function is EVERY_FUNCTION.binding(node.name) else None
        is_own = self.variables.functions(node.name) or not EVERY_FUNCTION.has(node.name)
        return None if is_own else node.name

    def _symbol(self, symbol: Symbol) -> Code:
        name = symbol.name
        for frame in reversed(self.frames):
            if name in frame.shape.members:
                return column(frame, name)
        found = self.seen.builtins.get(symbol)
        is_builtin = (
            found and not isinstance(found, Closure) and found is EVERY_FUNCTION.binding(name)
        )
        if name in self.variables.python_names and not is_builtin:
            spelling = self.variables.python_names[name]
            return Code(spelling, self.seen.shape(symbol), shares=frozenset([name]))
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        if (value := EVERY_FUNCTION.binding(name)) is ABSENT:
            raise Unportable(f"`{name}` is not a variable that Python can see")
        shape = Shape(Form.FUNCTION) if isinstance(value, Function) else self.seen.shape(symbol)
        return Code(in_namespace(name), shape)

    def public(self, name: str) -> str:
        """One of rlike's names, qualified if the script has a variable that hides it."""
        return f"rlike.{name}" if name in self.variables.python_names.values() else name

    def unnamed(self, code: Code) -> Code:
        """For rlike's Python functions, which take a Series' index of words for R's names."""
        is_numbered = code.shape.form and not code.shape.has_row_names and not self.enclosing
        is_safe = is_numbered and self.variables.has_numbered_rows(code.frame or "")
        return code if is_safe else code.standalone

    def data_set(self, name: str, package: str) -> Code:
        where = f", package={string(package)}" if package != "datasets" else ""
        is_frame = form_of(DataSets.load(package, name)) is Form.FRAME
        return Code(f"{self.public('data') if is_frame else 'R.data'}({string(name)}{where})")

    def speak(self, node: Node) -> None:
        self.spoken.update(all_names(node))

    def never_na(self, node: Node) -> bool:
        columns = {name for frame in self.frames for name in frame.shape.members}
        return columns.isdisjoint(all_names(node)) and self.variables.never_na(node)

    @contextmanager
    def among_columns(self, frame: Code) -> Iterator[None]:
        self.frames.append(frame)
        outside, self._written = self._written, {}
        try:
            yield
        finally:
            self.frames.pop()
            self._written = outside


def words_in(writer: Writer, node: Node | None) -> list[str]:
    """The strings of `c("a", "b")`, if they are all that it holds and none comes twice."""
    if not isinstance(node, Call) or writer.builtin_called(node) != "c":
        return []
    texts = [text for name, each in node.args if not name and (text := text_in(each))]
    return texts if len(set(texts)) == len(node.args) else []


def in_namespace(name: str) -> str:
    attribute = attribute_for(name)
    return f"R.{attribute}" if attribute else f"R[{string(name)}]"


def column(frame: Code, name: str) -> Code:
    shape = frame.shape.members[name]
    if frame.shape.form is Form.FRAME:
        shape = shape._replace(has_row_names=frame.shape.has_row_names)
        return Code(f"{frame.atom}[{string(name)}]", shape, frame=frame.text)
    if frame.shape.form is Form.DICT:
        return Code(f"{frame.atom}[{string(name)}]", shape, shares=frame.shares)
    return Code(f"{frame.in_r}.get({string(name)})", shape)
