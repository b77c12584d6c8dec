"""`R`: every R function for Python callers, and the few things that Python's syntax lacks."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from rlike.base.programming.process import ScriptArguments
from rlike.base.scratch import is_rehearsal
from rlike.errors import RlikeError, UnsupportedError, did_you_mean
from rlike.graphics.device import close_devices, log_pages, save_under_new_name
from rlike.language import Function, call_function, evaluate, global_environment
from rlike.language.caller import spellings
from rlike.language.environment import ABSENT
from rlike.language.library import EVERY_FUNCTION, PACKAGES
from rlike.script.call_sites import Code, Labelled, Named
from rlike.script.ported_values import RFunction, RList, RValue, from_r, into_r
from rlike.script.spelling import attribute_for, r_name_of
from rlike.session import current_session
from rlike.syntax import Symbol, call, parse_expression


class Namespace:
    """R's functions under R's rules, on Python's data: `R.paste("x", 1)`, `R.is_na(x)`.

    Names are in snake_case, and `R.with_names(x, v)` is a copy after `names(x) <- v`. `R(x)`
    gives R's indexing and operators: see `RValue`.

    >>> R.rev(R([10, 20, 30])[-1]).tolist()
    [30.0, 20.0]
    """

    NA = pd.NA

    def __call__(self, value: Any) -> RValue:
        return RValue(value)

    def __getattr__(self, attribute: str) -> Any:
        if name := r_name_of(attribute):
            return self[name]
        raise AttributeError(f"R has no '{attribute}' in rlike{did_you_mean(attribute, dir(self))}")

    def __getitem__(self, name: str) -> Any:
        """The function or constant that R calls so, as in `R["%o%"]` or `R["faraway::vif"]`."""
        package, _, name = name.rpartition("::")
        found = (
            PACKAGES.get(package, {}).get(name, ABSENT) if package else EVERY_FUNCTION.binding(name)
        )
        if found is ABSENT:
            raise UnsupportedError(f"rlike does not support '{name}'")
        return RFunction(found, name) if isinstance(found, Function) else from_r(found)

    def __dir__(self) -> list[str]:
        names = (name for scope in EVERY_FUNCTION.chain() for name in scope.variables)
        return [*filter(None, map(attribute_for, names)), *vars(Namespace)]

    def colon(self, start: Any, end: Any) -> Any:
        """R's `start:end`, which includes both and may count down."""
        return from_r(call_function(":", into_r(start), into_r(end)))

    def through(self, start: float, end: float) -> Iterable[Any]:
        """`start:end` for a loop. As in R, `R.through(1, 0)` counts down."""
        return RValue(self.colon(start, end))

    def data(self, name: str, package: str = "datasets") -> Any:
        """One of R's data sets, with all that R knows of it."""
        return from_r(evaluate(call("::", Symbol(package), Symbol(name)), EVERY_FUNCTION))

    def matmul(self, *matrices: Any) -> Any:
        """R's `a %*% b %*% ...`."""
        product = functools.partial(call_function, "%*%")
        return from_r(functools.reduce(product, map(into_r, matrices)))

    def values(self, column: Any) -> Any:
        """A column as R's vector: its values and their NAs, without the frame's index."""
        return from_r(into_r(column))

    def replicate(self, n: int, draw: Callable[[], Any], simplify: bool = True) -> Any:
        """R's `replicate`, with a function of no arguments for its expression."""
        results = into_r(RList(draw() for _ in range(int(n))))
        return from_r(call_function("sapply", results, "identity", simplify=simplify))

    def code(self, text: str) -> Code:
        """An argument that R must evaluate itself, such as a condition on columns."""
        return Code(parse_expression(text))

    def labelled(self, value: Any, code: str) -> Labelled:
        """An argument, with the text that headings and axes are to show for it."""
        return Labelled(value, parse_expression(code))

    def named(self, name: str, value: Any) -> Named:
        """An argument with any name, in any position: `R.c(R.named("2.5 %", 1), 2)`."""
        return Named(name, value)

    def spell(self, **names: str) -> None:
        """Give R's names for Python variables, for formulas and printed calls to use."""
        spellings().update(names)

    def take(self, name: str) -> Any:
        """Move a variable that `r("...")` assigned out of R's workspace, and return it."""
        value = global_environment().component(name)
        if global_environment().variables.pop(name, ABSENT) is ABSENT:
            raise RlikeError(f"the R code did not assign '{name}'")
        return from_r(value)

    def command_args(self, trailing_only: bool = False) -> Any:
        """R's `commandArgs`, of the words that this Python program was started with."""
        current_session().state(ScriptArguments)[:] = [] if is_rehearsal() else sys.argv[1:]
        return from_r(call_function("commandArgs", trailing_only))

    def keep_figures(self) -> None:
        """Keep each page that is drawn from now on, for `save_figures` or `show_figures`."""
        log_pages()

    def save_figures(self, stem: str) -> None:
        """Save the kept pages as `stem-1.png` and so on, under names that are not yet taken."""
        close_devices()
        for page in log_pages().take_finished():
            if not is_rehearsal():
                path = save_under_new_name(page, Path.cwd() / stem)
                current_session().note(f"Figure saved as {path.name}\n")

    def show_figures(self) -> None:
        """In a notebook, show the kept pages that are new or have changed."""
        if not is_rehearsal():
            from IPython.display import display

            for page in log_pages().changed():
                display(page)


R = Namespace()
