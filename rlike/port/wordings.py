"""The ways to write a top-level statement, from the most idiomatic to plain R."""

from __future__ import annotations

import symtable
from collections import Counter
from dataclasses import dataclass, field

from rlike.errors import UnsupportedError
from rlike.language.binder import METHODS
from rlike.language.library import EVERY_FUNCTION
from rlike.port import calls, idioms  # noqa: F401  They enter their idioms.
from rlike.port.code import Code, Level, Unportable, string
from rlike.port.expressions import Writer
from rlike.port.observation import Observations, Step
from rlike.port.printing import is_visible, show
from rlike.port.statements import statement
from rlike.port.variables import ASSIGNMENTS, Variables, calls_to, names_assigned, root_of, text_in
from rlike.syntax import Call, FunctionDef, Node, Symbol, all_names, walk

DIFFERS = "its Python did not give the same result"


@dataclass
class Wording:
    """`reason` says why a statement stays R. `spoken` are the names that R must be able to find."""

    level: Level
    lines: list[str]
    spoken: set[str] = field(default_factory=set)
    reason: str | None = None


def function_defined(node: Node) -> str | None:
    for call in calls_to(ASSIGNMENTS, [node]):
        if isinstance(call.operands[-1], FunctionDef) and not isinstance(call.operands[0], Call):
            return root_of(call.operands[0])
    return None


def methods_among(statements: list[Node]) -> set[str]:
    """The script's methods and replacement functions, which R finds only among its variables."""
    parts = [part for node in statements for part in walk(node)]
    generics = {text_in(each.operands[0]) for each in calls_to(["UseMethod"], parts)}
    words = {text_in(each) for each in parts}
    mentions = Counter(each.name for each in parts if isinstance(each, Symbol))

    def is_method(name: str) -> bool:
        splits = ((name[:at], name[at + 1 :]) for at, each in enumerate(name) if each == ".")
        return name.endswith("<-") or any(
            generic in generics
            or (kind in words and EVERY_FUNCTION.has(generic))
            or (mentions[name] == 1 and generic in METHODS)
            for generic, kind in splits
        )

    return {name for node in statements if (name := function_defined(node)) and is_method(name)}


class Wordsmith:
    def __init__(self, steps: list[Step], seen: Observations) -> None:
        nodes = [step.node for step in steps]
        in_text = {name for node in nodes for name in names_assigned(node)}
        others = [name for step in steps for name in (*step.data_sets, *step.attached)]
        for step in steps:
            own = names_assigned(step.node, (*ASSIGNMENTS, "for"))
            is_load = bool(calls_to(["data", "load", "source", "assign"], walk(step.node)))
            others += [
                name
                for name in step.assigned
                if name not in own and (is_load or name not in in_text)
            ]
        self.seen, self.variables = seen, Variables(nodes, others)
        self.methods = methods_among(nodes)

    def wordings(self, step: Step) -> list[Wording]:
        found: list[Wording] = []
        reason = DIFFERS
        for level in (Level.IDIOMS, Level.R_FUNCTIONS, Level.R_OPERATORS):
            try:
                wording = self._in_python(step, level)
            except Unportable as refusal:
                reason = reason if found else str(refusal)
            else:
                if not found or wording.lines != found[-1].lines:
                    found.append(wording)
        return [*found, self._in_r(step, DIFFERS if found else reason)]

    def _in_python(self, step: Step, level: Level) -> Wording:
        if function_defined(step.node) in self.methods:
            raise Unportable(
                "R finds a method or a replacement function only among its own variables"
            )
        writer = Writer(self.seen, self.variables, level)
        try:
            lines = statement(writer, step.node, show)
            symtable.symtable("\n".join(lines), "<statement>", "exec")
        except (SyntaxError, ValueError, IndexError, RecursionError) as problem:
            raise Unportable("it has a form that Python lacks") from problem
        for name, holder in step.attached.items():
            if holder not in self.variables.python_names:
                raise Unportable("what is attached is not a variable")
            frame = self.variables.python_names[holder]
            value = f"R.values({frame}[{string(name)}])"
            value = value if level == Level.IDIOMS else f"{Code(frame).in_r}.get({string(name)})"
            lines.append(f"{self.variables.python_names[name]} = {value}")
        return Wording(level, [*self._loads(writer, step), *lines], writer.spoken)

    def _loads(self, writer: Writer, step: Step) -> list[str]:
        spellings, found = self.variables.python_names, step.data_sets.items()
        return [f"{spellings[name]} = {writer.data_set(name, home)}" for name, home in found]

    def _in_r(self, step: Step, reason: str) -> Wording:
        writer = Writer(self.seen, self.variables, Level.R_CODE)
        assert step.node.span
        text = step.node.span.text
        if is_visible(writer, step.node):
            text = f"print({text})"
        if isinstance(step.error, UnsupportedError) and not names_assigned(step.node):
            text = f"try({text})"  # It is sure to fail, and nothing later waits for its value.
        is_plain = "\n" in text and '"""' not in text and text.replace("\n", "").isprintable()
        literal = f'{"r" * (chr(92) in text)}"""\n{text}\n"""' if is_plain else string(text)
        lines = [
            *self._loads(writer, step),
            f"# Left as R: {reason}.",
            f"{writer.public('r')}({literal})",
        ]
        assigned = step.assigned if not step.error else names_assigned(step.node)
        spellings = self.variables.python_names
        lines += [
            f"{spellings[n]} = R.take({string(n)})" for n in assigned if n not in self.methods
        ]
        lines += [
            f"{spellings[n]} = R.get({string(n)}, envir=R.globalenv())" for n in step.attached
        ]
        return Wording(Level.R_CODE, lines, {*all_names(step.node), *assigned}, reason)
