"""Runs the script as R, and notes what its expressions were and what its statements did."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rlike.base.files.datasets import DATA_PACKAGES
from rlike.errors import RlikeError
from rlike.language import Builtin, Environment, Function, Invisible, Promise, global_environment
from rlike.language.binder import methods_for
from rlike.language.environment import ABSENT
from rlike.language.evaluator import arguments_of
from rlike.language.library import DATA_SETS, EVERY_FUNCTION, PACKAGES, DataSets, PackageVariables
from rlike.port.agreement import holds_same, stream_position
from rlike.port.shapes import Shape, common_shape, shape_of
from rlike.port.variables import names_read
from rlike.script.entries import Entry
from rlike.script.toplevel import Recorder
from rlike.session import Options, current_session
from rlike.syntax import Call, FunctionDef, Node, Symbol, walk
from rlike.values import Record, python_name

# After so many turns of a loop a call is left alone, and runs at its usual speed.
_MOST_SIGHTINGS = 30
_ASSIGNMENTS = ("<-", "=", "<<-")


@dataclass
class Callee:
    """What a call reached. `labelled` are the positions of the arguments whose code it read."""

    function: Function
    method: Function
    labelled: set[int] = field(default_factory=set)
    is_visible: bool = False
    is_attribute: bool = True


@dataclass
class Step:
    """A top-level statement, and what came of it."""

    node: Node
    output: str = ""
    error: RlikeError | None = None
    assigned: dict[str, Any] = field(default_factory=dict)
    data_sets: dict[str, str] = field(default_factory=dict)
    attached: dict[str, str] = field(default_factory=dict)
    random_position: float = 0.0
    options: Options | None = None
    has_quit: bool = False

    @property
    def line(self) -> int:
        return self.node.span.line if self.node.span else 0


class _Spy(Promise):
    """An argument that notices when its code is read for anything but evaluation."""

    __slots__ = ("was_read",)
    was_read: bool

    @property
    def node(self) -> Node:
        self.was_read = True
        return super().node

    def force(self) -> Any:
        was_read = self.was_read
        value = super().force()
        self.was_read = was_read
        return value


class Observations:
    def __init__(self) -> None:
        self.sightings: dict[Node, list[Shape]] = defaultdict(list)
        self.callees: dict[Call, Callee] = {}
        self.builtins: dict[Symbol, Function] = {}

    def shape(self, node: Node) -> Shape:
        return common_shape(self.sightings.get(node, ()))

    @cached_property
    def needs_search_path(self) -> bool:
        """Whether the script uses a name that two packages have, as car and faraway do `vif`."""
        return any(
            isinstance(callee.function, Builtin)
            and EVERY_FUNCTION.binding(call.name or "") is not callee.function
            and PACKAGES[callee.function.package].get(call.name or "") is callee.function
            for call, callee in self.callees.items()
        )

    @cached_property
    def sets_na_action(self) -> bool:
        """Whether a fit may come to pad its residuals with NA, as under `na.exclude`."""
        names = (name or "" for call in self.callees for name, _ in call.args)
        return any(name.startswith("na.a") for name in names)

    def treat_alike(self, twin: Call, original: Call) -> None:
        if original in self.callees:
            self.callees[twin], self.sightings[twin] = (
                self.callees[original],
                self.sightings[original],
            )

    def watch(self, function: Function, call: Call, env: Environment) -> Any:
        callee = self.callees.setdefault(call, Callee(function, function))
        symbols = _symbols_used_by(call)
        is_block = call.name in ("{", "if", "while")
        waiting = [each for each in symbols if is_block or not self._peek(each, env)]
        if isinstance(function, Builtin):
            result = _call_builtin(function, callee, call, env)
        else:
            result = function.evaluate(call, env)
        for symbol in waiting:
            self._peek(symbol, env)
        value = result.value if isinstance(result, Invisible) else result
        callee.is_visible |= not isinstance(result, Invisible)
        self.sightings[call].append(shape_of(value))
        if len(self.sightings[call]) >= _MOST_SIGHTINGS:
            call.watcher = None
        return result

    def watch_dollar(self, function: Function, call: Call, env: Environment) -> Any:
        """Also find out whether a result's component is a Python attribute too."""
        holder = Promise(call.operands[0], env)
        arguments = [(None, holder), (None, Promise(call.operands[1], env))]
        self.sightings[call.operands[0]].append(shape_of(holder.force()))
        result = function.invoke(arguments, call, env)  # type: ignore[arg-type]
        callee = self.callees.setdefault(call, Callee(function, function, is_visible=True))
        self.sightings[call].append(shape_of(result))
        if isinstance(holder.value, Record):
            name = full_name(getattr(call.operands[1], "name", ""), holder.value.component_names())
            callee.is_attribute &= holds_same(
                getattr(holder.value, python_name(name), call), result
            )
        if len(self.sightings[call]) >= _MOST_SIGHTINGS:
            call.watcher = None
        return result

    def _peek(self, symbol: Symbol, env: Environment) -> bool:
        """Note a variable's value, unless to get it would evaluate something."""
        found = env.binding(symbol.name)
        value = found.value if isinstance(found, Promise) else found
        if value is not ABSENT and len(self.sightings[symbol]) < 2 * _MOST_SIGHTINGS:
            self.sightings[symbol].append(shape_of(value))
        if isinstance(value, Function) and not isinstance(found, Promise):
            self.builtins[symbol] = value
        return value is not ABSENT


def full_name(begun: str, names: Iterable[str]) -> str:
    """The name that R's partial matching takes this one for."""
    matches = [name for name in names if name and name.startswith(begun)]
    return matches[0] if len(matches) == 1 else begun


def _symbols_used_by(call: Call) -> list[Symbol]:
    operands = [] if call.name == "~" else list(call.operands)
    if call.name in _ASSIGNMENTS:
        target = operands.pop(0)
        while isinstance(target, Call) and target.operands:
            operands += target.operands[: 1 if target.name == "$" else None]
            target = target.operands[0]
    return [each for each in operands if isinstance(each, Symbol)]


def _call_builtin(function: Builtin, callee: Callee, call: Call, env: Environment) -> Any:
    arguments = arguments_of(call, env)
    if any(isinstance(each, Symbol) and each.name == "..." for each in call.operands):
        return function.invoke(arguments, call, env)
    spies = {at: _Spy(node, env) for at, (_, node) in enumerate(call.args) if node}
    for spy in spies.values():
        spy.was_read = False
    arguments = [(name, spies.get(at)) for at, (name, _) in enumerate(arguments)]
    result = function.invoke(arguments, call, env)
    callee.labelled |= {at for at, spy in spies.items() if spy.was_read}
    if arguments and (subject := function.subject(arguments)) and subject.value is not ABSENT:
        callee.method = [*methods_for(function.name, subject.value, env), function][0]
    return result


class Observer:
    """Runs one statement after another in the current session."""

    def __init__(self, statements: Iterable[Node]) -> None:
        self.observations = Observations()
        self.recorder = Recorder()
        self._last_use = {name: node for node in statements for name in names_read(node)}
        self._values = _global_values()
        self._holders: dict[str, Environment] = {}

    def run(self, node: Node) -> Step:
        if self.recorder.has_quit:
            return Step(node, has_quit=True)
        for part in walk(node):
            if isinstance(part, Call):
                is_dollar = part.name == "$" and len(part.operands) == 2
                watch = self.observations
                part.watcher = watch.watch_dollar if is_dollar else watch.watch
        homes = {name: _home_of(name) for name in names_read(node)}
        outcome = self.recorder.run(Entry([], 0, [node]))
        before, self._values = self._values, _global_values()
        step = Step(node, outcome.output, outcome.error, random_position=stream_position())
        step.options = copy.copy(current_session().options)
        step.has_quit = self.recorder.has_quit
        step.assigned = {k: v for k, v in self._values.items() if before.get(k, ABSENT) is not v}
        self._last_use = {name: last for name, last in self._last_use.items() if last is not node}
        self._note_data_sets(step, homes)
        self._note_attachments(step)
        return step

    def _note_data_sets(self, step: Step, homes: dict[str, Environment | None]) -> None:
        """R finds its data sets by name, where Python has to load them."""
        may_wait = any(isinstance(part, FunctionDef) for part in walk(step.node))
        for name, home in homes.items():
            if home and self._holders.get(name) is not home:
                package = "datasets" if home is DATA_SETS else home.name.partition("package:")[2]
                found = dict.get(home.variables, name, ABSENT)  # Without loading it.
                is_used = (found.value if isinstance(found, Promise) else found) is not ABSENT
                if (is_used or may_wait) and name in DataSets.names(package):
                    step.data_sets[name], self._holders[name] = package, home
        is_data = isinstance(step.node, Call) and step.node.name == "data"
        for name, value in step.assigned.items():
            self._holders.pop(name, None)
            for package in DATA_PACKAGES if is_data else ():
                if name in DataSets.names(package) and DataSets.load(package, name) is value:
                    step.data_sets[name] = package

    def _note_attachments(self, step: Step) -> None:
        """The names, of those still to be used, that now stand for an attached column."""
        if not (isinstance(step.node, Call) and step.node.name in ("attach", "detach", "rm")):
            return
        for name in self._last_use:
            home = _home_of(name)
            is_attached = home and home.name not in ("R_GlobalEnv", "base") and ":" not in home.name
            if home and is_attached and self._holders.get(name) is not home:
                step.attached[name], self._holders[name] = home.name, home


def _home_of(name: str) -> Environment | None:
    def holds(env: Environment) -> bool:
        scope = env.variables
        if isinstance(scope, PackageVariables):
            return name in scope.available()
        return scope.get(name, ABSENT) is not ABSENT

    return next(filter(holds, global_environment().chain()), None)


def _global_values() -> dict[str, Any]:
    env = global_environment()
    return {name: env.component(name) for name in env.variables if name != ".Random.seed"}
