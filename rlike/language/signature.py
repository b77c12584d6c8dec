"""A Python function's signature, read as R's formal arguments."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection
from functools import lru_cache
from types import SimpleNamespace
from typing import Any, TypeVar, get_type_hints

from rlike.errors import RlikeError, UnsupportedError, did_you_mean, warn
from rlike.language.conversion import converter_for, members_of
from rlike.language.environment import Arguments, Dots, Promise, passes_on_nothing
from rlike.language.matching import DOTS, UnusedArgumentError, match_arguments
from rlike.syntax import deparse
from rlike.values import python_name, r_name, spell, to_r

Parameter = inspect.Parameter
Defined = TypeVar("Defined", bound=Callable[..., Any])

DISREGARDED = "(disregarded)"
_SLIPS: dict[Callable[..., Any], frozenset[str]] = {}


def disregards(names: str) -> Callable[[Defined], Defined]:
    """List the arguments that scripts often give a function, although R's own takes no notice.

    Such a script gets R's result, and a warning that R does not give. Python callers are refused.
    """

    def note(function: Defined) -> Defined:
        _SLIPS[function] = frozenset(names.split())
        return function

    return note


class Signature:
    def __init__(self, function: Callable[..., Any], lacks: Collection[str] = ()) -> None:
        self._lacks = lacks
        self._slips = _SLIPS.get(inspect.unwrap(function), frozenset())
        self._globals = getattr(inspect.unwrap(function), "__globals__", {})
        self.python = inspect.signature(function).parameters
        self.dots = self.star = self.star_star = None
        names = []
        for name, parameter in self.python.items():
            if parameter.annotation in ("Dots", Dots, "Dots | None", Dots | None):
                self.dots = name
            elif parameter.kind is Parameter.VAR_POSITIONAL:
                self.star = name
            elif parameter.kind is Parameter.VAR_KEYWORD:
                self.star_star = name
            names.append(DOTS if name in (self.dots, self.star, self.star_star) else name)
        self.parameters = tuple(dict.fromkeys(names))
        self._positional = [
            name for name, each in self.python.items() if each.kind < Parameter.VAR_POSITIONAL
        ]
        self._by_position = bool(self.star) or any(
            each.kind is Parameter.POSITIONAL_ONLY for each in self.python.values()
        )
        self._required = [
            name for name in names if name != DOTS and self.python[name].default is Parameter.empty
        ]
        self._readers: dict[str, Callable[[Promise], Any]] = {}
        self._remembered_match = lru_cache(maxsize=64)(self._match)

    def targets(self, arguments: Arguments) -> tuple[str, ...]:
        return self._remembered_match(tuple([name for name, _ in arguments]))

    def _match(self, names: tuple[str | None, ...]) -> tuple[str, ...]:
        for name in self._lacks:
            if name in names:
                raise UnusedArgumentError(name, ())
        heeded = tuple(name for name in names if name not in self._slips)
        targets = iter(match_arguments(self.parameters, heeded, python_name, len(self._positional)))
        return tuple(DISREGARDED if name in self._slips else next(targets) for name in names)

    @property
    def usage(self) -> list[str]:
        """Each parameter as R would list it, with its default if that is a plain constant."""
        defaults = {name: each.default for name, each in self.python.items()}
        return [
            f"{r_name(name)} = {deparse(spell(to_r(default)), integer_marks=False)}"
            if isinstance(default := defaults.get(name, ...), str | int | float | None)
            else r_name(name)
            for name in self.parameters
        ]

    def is_lazy(self, name: str) -> bool:
        return Promise in members_of(self.annotation(name))

    def annotation(self, name: str) -> Any:
        annotation = self.python[name].annotation
        if annotation is Parameter.empty:
            return Any
        holder = SimpleNamespace(__annotations__={name: annotation})
        try:
            return get_type_hints(holder, self._globals)[name]
        except NameError:  # Its type is imported for type checkers alone, as matplotlib's are.
            raise UnsupportedError(f"the argument '{name}' can be given only from Python") from None

    def bind(self, arguments: Arguments) -> tuple[list[Any], dict[str, Any]]:
        """The Python arguments for these R arguments."""
        named: dict[str, Any] = {}
        rest: Arguments = []
        targets = self.targets(arguments)
        for at, argument in enumerate(arguments):
            target, promise = targets[at], argument[1]
            if target == DOTS:
                rest.append(argument)
            elif target == DISREGARDED:
                hint = did_you_mean(str(argument[0]), map(r_name, self.parameters))
                warn(f"the argument '{argument[0]}' has no effect here, nor in R{hint}")
            elif promise and (target in self._required or not passes_on_nothing(promise)):
                named[target] = (self._readers.get(target) or self._reader(target))(promise)
        for name in self._required:
            if name not in named:
                raise RlikeError(f'argument "{name.strip("_")}" is missing, with no default')
        if self.dots:
            named[self.dots] = Dots(rest)
        extra = self._spread(rest, named) if rest and not self.dots else []
        if not self._by_position:
            return extra, named
        leading = [named.pop(name, self.python[name].default) for name in self._positional]
        return leading + extra, named

    def _spread(self, rest: Arguments, named: dict[str, Any]) -> list[Any]:
        """Share what `...` took between `*args`, which is returned, and `**kwargs`."""
        extra = []
        for name, promise in rest:
            if promise and name and self.star_star:
                named[name] = self._reader(self.star_star)(promise)
            elif promise and not name and self.star:
                extra.append(self._reader(self.star)(promise))
            elif promise:
                raise UnusedArgumentError(name, self.parameters)
        return extra

    def _reader(self, name: str) -> Callable[[Promise], Any]:
        if name not in self._readers:
            if self.is_lazy(name):
                self._readers[name] = lambda promise: promise
            else:
                convert = converter_for(self.annotation(name), name)
                self._readers[name] = lambda promise: convert(promise.force())
        return self._readers[name]
