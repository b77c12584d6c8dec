"""Finds the wording of each statement that does what R did, all in one run.

The trial is a generated program that holds every wording, each in an attempt:

    if _trial.is_open(3):
        with _trial.attempt(3, 0):
            x = np.mean(y)

An attempt passes if it prints the same text, assigns the same values and draws as many random
numbers as the statement did in R. If not, its effects are undone and the next one runs. So each
statement starts from R's own state, and a difference is always found where it arises. A fault may
also lie in a function that the statement calls, so later attempts define those again, plainer.
"""

from __future__ import annotations

import copy
import io
import runpy
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rlike.base.scratch import rehearsal
from rlike.language import global_environment
from rlike.numerics.random.stream import current_stream
from rlike.port.agreement import holds_same, stream_position
from rlike.port.code import Level
from rlike.port.observation import Step
from rlike.port.statements import indented
from rlike.port.variables import names_assigned
from rlike.port.wordings import Wording, function_defined
from rlike.script.toplevel import fresh_session
from rlike.session import Session, current_session
from rlike.syntax import all_names

Plan = dict[int, int]
"""For each statement that an attempt runs, which of its wordings."""


@contextmanager
def rehearsed_session() -> Iterator[Session]:
    """A session that touches no files, and draws the same numbers even if nothing seeds it."""
    with rehearsal(), fresh_session() as session, warnings.catch_warnings(action="ignore"):
        session.out, session.err = io.StringIO(), io.StringIO()
        current_stream().reseed(1)
        yield session


def run_as_file(source: str, **variables: Any) -> None:
    with tempfile.TemporaryDirectory(prefix="rlike") as folder:
        path = Path(folder, "ported.py")
        path.write_text(source, encoding="utf-8")
        runpy.run_path(str(path), variables, "__main__")


class Trial:
    def __init__(self, steps: list[Step], wordings: list[list[Wording]], tolerance: float) -> None:
        self.steps, self.wordings, self.tolerance = steps, wordings, tolerance
        self.plans = [self._plans(at) for at in range(len(steps))]
        self.chosen = [0] * len(steps)
        self.unsettled = {at for at, step in enumerate(steps) if not (step.error or step.has_quit)}
        self._spellings: dict[str, str] = {}
        self._printing_same: dict[int, int] = {}

    def run(self, header: list[str], spellings: dict[str, str]) -> None:
        self._spellings, lines = spellings, list(header)
        for at in sorted(self.unsettled):
            for number, plan in enumerate(self.plans[at]):
                body = [
                    line for each in sorted(plan) for line in self.wordings[each][plan[each]].lines
                ]
                attempt = [f"with _trial.attempt({at}, {number}, globals()):", *indented(body)]
                lines += [f"if {at} in _trial.unsettled:", *indented(attempt)]
        with rehearsed_session() as session:
            self._out = session.out
            run_as_file("\n".join(lines), _trial=self)

    def plainer_wordings(self) -> list[list[Wording]]:
        """The wordings, less the boldest of each statement that feeds one which nothing settled."""
        wanted: set[str] = set()
        result = []
        for at, step in reversed(list(enumerate(self.steps))):
            own, feeds = self.wordings[at], not wanted.isdisjoint(step.assigned)
            result.append(own[1:] if feeds and len(own) > 2 else own)
            if feeds or at in self.unsettled:
                wanted.update(all_names(step.node))
        return result[::-1]

    def _plans(self, at: int) -> list[Plan]:
        helpers = self._functions_reached(at)
        own = range(len(self.wordings[at]))
        plans = [{at: number} for number in own[:-1]]
        for level in (Level.R_FUNCTIONS, Level.R_OPERATORS, Level.R_CODE) if helpers else ():
            again = {each: self._at_level(each, level) for each in helpers}
            plans += [
                again | {at: number} for number in (own if level == Level.R_CODE else own[:-1])
            ]
            if level == Level.R_OPERATORS:
                plans.append({at: own[-1]})
        return plans if helpers else [*plans, {at: own[-1]}]

    def _at_level(self, at: int, level: Level) -> int:
        levels = [each.level for each in self.wordings[at]]
        return max((n for n, each in enumerate(levels) if each <= level), default=0)

    def _functions_reached(self, at: int) -> set[int]:
        """The statements that define the functions which this one uses, and those that they use."""
        latest = {function_defined(step.node): n for n, step in enumerate(self.steps[:at])}
        reached: set[int] = set()
        pending = [] if function_defined(self.steps[at].node) else [at]
        while pending:
            names = all_names(self.steps[pending.pop()].node)
            found = {latest[name] for name in names if name in latest} - reached
            reached |= found
            pending += found
        return reached

    @contextmanager
    def attempt(self, at: int, number: int, variables: dict[str, Any]) -> Iterator[None]:
        step, plan, out = self.steps[at], self.plans[at][number], self._out
        assert isinstance(out, io.StringIO)
        names = [
            self._spellings.get(name, "") for name in (*step.assigned, *names_assigned(step.node))
        ]
        before = _Snapshot(variables, names)
        out.seek(0)
        out.truncate()
        try:
            yield
            prints_same = out.getvalue() == step.output
            if prints_same and len(plan) == 1:
                self._printing_same.setdefault(at, plan[at])
            passed = prints_same and self._left_same_state(step, variables)
        except (
            Exception,
            SystemExit,
        ):  # A wording may fail in any way at all; that is what the next is for.
            passed = False
        if passed:
            self.unsettled.remove(at)
            for each, wording in plan.items():
                self.chosen[each] = max(self.chosen[each], wording)
        elif number + 1 < len(self.plans[at]):
            before.restore()
        else:  # Not even R's own code agrees: the value varies by run, or the fault is earlier.
            self.chosen[at] = self._printing_same.get(at, plan[at])

    def _left_same_state(self, step: Step, variables: dict[str, Any]) -> bool:
        settings = stream_position(), current_session().options
        return settings == (step.random_position, step.options) and all(
            holds_same(variables[self._spellings[name]], value, self.tolerance)
            for name, value in step.assigned.items()
            if name not in global_environment().variables
        )


class _Snapshot:
    def __init__(self, variables: dict[str, Any], changing: list[str]) -> None:
        self._variables, self._saved = variables, dict(variables)
        for name in changing:
            if (
                isinstance(value := variables.get(name), dict | np.ndarray)
                or type(value) is pd.DataFrame
            ):
                self._saved[name] = copy.copy(value)
        self._stream = copy.deepcopy(vars(current_stream()))
        self._options = copy.copy(current_session().options)
        self._workspace = dict(global_environment().variables)

    def restore(self) -> None:
        for scope, saved in (
            (self._variables, self._saved),
            (global_environment().variables, self._workspace),
            (vars(current_stream()), self._stream),
        ):
            for name in scope.keys() - saved.keys():
                del scope[name]
            scope.update(saved)
        current_session().options = self._options
