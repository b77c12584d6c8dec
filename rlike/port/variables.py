"""What a script's text alone proves about its variables, whatever data it is run on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from rlike.script.spelling import identifier
from rlike.syntax import Call, Constant, FunctionDef, Node, Symbol, walk

ASSIGNMENTS = ("<-", "=", "<<-")
# The names that ported code cannot do without.
_RESERVED = {"R", "np", "rlike", "len", "range", "float", "int", "deepcopy", "args", "kwargs"}
_REFITS = ("update", "step", "stepAIC", "add1")
_COUNTS = {"length", "nrow", "ncol", "NROW", "NCOL", "nlevels", "seq_len", "seq_along", "is.na"}
_NEVER_MAKE_NA = {
    *("(", "+", "-", "*", ":", "c", "seq", "rep", "matrix", "numeric", "cbind", "rbind", "t"),
    *("abs", "exp", "sum", "mean", "min", "max", "cumsum", "round", "floor", "ceiling", "sort"),
    *("rnorm", "runif", "rbinom", "rpois", "rexp", "rt", "rchisq", "sample", "<", ">", "<=", ">="),
}


def root_of(target: Node) -> str | None:
    """The variable that an assignment to this target changes."""
    while isinstance(target, Call) and target.operands:
        target = target.operands[0]
    if isinstance(target, Constant):
        return target.value if isinstance(target.value, str) else None
    return target.name if isinstance(target, Symbol) else None


def own_parts(node: Node) -> Iterator[Node]:
    """A node and all below it, but for the insides of the functions that it defines."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, Call):
            pending += reversed(node.operands)


def calls_to(names: Collection[str], parts: Iterable[Node]) -> list[Call]:
    return [
        each for each in parts if isinstance(each, Call) and each.name in names and each.operands
    ]


def names_assigned(node: Node, operators: Collection[str] = ("<-", "=", "for")) -> list[str]:
    roots = (root_of(each.operands[0]) for each in calls_to(operators, own_parts(node)))
    return list(dict.fromkeys(filter(None, roots)))


def names_read(node: Node) -> list[str]:
    """The variables that some code may read from outside itself."""
    parts = list(walk(node, functions=False))
    skipped = {each.operands[0] for each in calls_to((*ASSIGNMENTS, "for", "data"), parts)}
    skipped |= {each.operands[-1] for each in calls_to(("$", "::"), parts)}
    functions = (each for each in parts if isinstance(each, FunctionDef))
    parameters = {name for each in functions for name, _ in each.parameters}
    names = (each.name for each in parts if isinstance(each, Symbol) and each not in skipped)
    return [name for name in dict.fromkeys(names) if name not in parameters]


def number_in(node: Node | None) -> float | None:
    """The value of a literal number, with its sign."""
    if isinstance(node, Call) and node.name in ("-", "(") and len(node.operands) == 1:
        inner = number_in(node.operands[0])
        return inner and (-inner if node.name == "-" else inner)
    is_number = isinstance(node, Constant) and node.kind in ("double", "integer")
    return (
        node.value
        if isinstance(node, Constant) and is_number and node.value == node.value
        else None
    )


def text_in(node: Node | None) -> str | None:
    return node.value if isinstance(node, Constant) and node.kind == "character" else None


def _line(node: Node) -> int:
    return node.span.line if node.span else 0


class Variables:
    """Every variable of a script. `others` get their values from elsewhere, as data sets do."""

    def __init__(self, statements: Iterable[Node], others: Iterable[str]) -> None:
        self.sources: dict[str, list[Node | None]] = defaultdict(list)
        self.replaced: set[str] = set()
        self._refits: list[Call] = []
        for statement in statements:
            for part in walk(statement):
                self._note(part)
        for name in others:
            self.sources[name].append(None)
        self.python_names: dict[str, str] = {}
        taken = set(_RESERVED)
        for name in sorted(self.sources, key=lambda name: identifier(name) != name):
            spelling = identifier(name).lstrip("_") if name[0] in "._" else identifier(name)
            spelling = identifier(spelling)
            while spelling in taken:
                spelling += "_"
            taken.add(spelling)
            self.python_names[name] = spelling

    def _note(self, node: Node) -> None:
        self._refits += calls_to(_REFITS, [node])
        if isinstance(node, FunctionDef):
            for parameter, _ in node.parameters:
                if parameter and parameter != "...":
                    self.sources[parameter].append(None)
        for call in calls_to((*ASSIGNMENTS, "for"), [node]):
            if len(call.operands) > 1 and (name := root_of(call.operands[0])):
                is_replacement = isinstance(call.operands[0], Call)
                self.sources[name].append(call.operands[1])
                if is_replacement:
                    self.replaced.add(name)

    def number(self, node: Node) -> float | None:
        """The value of a literal, or of a variable that is only ever given that literal."""
        if isinstance(node, Symbol) and len(self.sources.get(node.name, ())) == 1:
            return number_in(self.sources[node.name][0])
        return number_in(node)

    def least(self, node: Node) -> float | None:
        """The least value of a variable that is only ever given whole literals."""
        sources = self.sources.get(node.name, [None]) if isinstance(node, Symbol) else [node]
        numbers = [number for each in sources if (number := number_in(each)) is not None]
        are_whole = len(numbers) == len(sources) and all(each.is_integer() for each in numbers)
        return min(numbers) if are_whole else None

    def has_numbered_rows(self, python_name: str) -> bool:
        """Whether no data can give a frame row names such as NA.1, as picking rows by NA does."""
        names = [name for name, each in self.python_names.items() if each == python_name]
        sources = [each for name in names for each in self.sources[name] if each]
        return bool(names) and not any(
            isinstance(each, Symbol) or getattr(each, "name", "") in ("[", *self.sources)
            for each in sources
        )

    def changes_before_a_refit(self, symbol: Symbol) -> bool:
        """Whether a variable is assigned below this mention, and a model is refitted later."""
        last_refit = max(map(_line, self._refits), default=0)
        sources = self.sources.get(symbol.name, ())
        return any(_line(symbol) < _line(each) <= last_refit for each in sources if each)

    def functions(self, name: str) -> list[FunctionDef]:
        return [each for each in self.sources.get(name, ()) if isinstance(each, FunctionDef)]

    def never_na(self, node: Node | None, assumed: frozenset[str] = frozenset()) -> bool:
        """Whether a value is made of literals, counts and draws alone, so that no data reach it."""
        if isinstance(node, Constant):
            return node.value is not None and node.value == node.value
        if isinstance(node, Symbol):
            sources = self.sources.get(node.name, [None])
            inner = assumed | {node.name}
            return node.name in assumed or all(self.never_na(each, inner) for each in sources)
        if not isinstance(node, Call) or node.name in self.sources:
            return False
        by_literal = node.name in ("/", "%%", "%/%", "^") and self.number(node.operands[-1])
        if node.name in _NEVER_MAKE_NA or (by_literal and float(by_literal).is_integer()):
            return all(self.never_na(each, assumed) for each in node.operands)
        return node.name in _COUNTS
