"""The table of R's functions by package, and the search path on which a script finds them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from typing import Any

from rlike.errors import UnsupportedError, did_you_mean
from rlike.language.environment import ABSENT, Environment, LazyVariables
from rlike.session import current_session
from rlike.values import Value

# Packages that a script need not attach. "rlike" holds what R keeps in no package.
DEFAULT_PACKAGES = ("base", "stats", "utils", "graphics", "grDevices", "methods", "wrs", "rlike")

PACKAGES: dict[str, dict[str, Any]] = defaultdict(dict)
_always_visible: dict[str, Any] = {}
_in_any_package: dict[str, Any] = {}


class DataSets:
    """Where packages' data sets come from. The layer that reads files sets both functions."""

    names: Callable[[str], Collection[str]] = staticmethod(lambda package: ())
    load: Callable[[str, str], Value]


def register(name: str, value: Any, package: str) -> None:
    assert name not in PACKAGES[package], f"{package}::{name} is defined twice"
    PACKAGES[package][name] = value
    if package.lower() in map(str.lower, DEFAULT_PACKAGES):
        _always_visible[name] = value
    else:
        _in_any_package.setdefault(name, value)


@lru_cache(maxsize=64)
def name_in_r(function: Callable[..., Any]) -> str | None:
    """What scripts call one of the functions that Python users import, as `Gamma` for `gamma`."""
    builtins = (each for package in PACKAGES.values() for each in package.values())
    return next((b.name for b in builtins if getattr(b, "exported", None) is function), None)


def r_constant(name: str, value: Value, package: str = "base") -> None:
    """Give scripts a constant, such as `pi`."""
    register(name, value, package)


class PackageVariables(LazyVariables):
    def __init__(self, package: str) -> None:
        self.package = package

    def fetch(self, name: str) -> Any:
        if name in PACKAGES.get(self.package, ()):
            return PACKAGES[self.package][name]
        is_data = name in DataSets.names(self.package)
        return DataSets.load(self.package, name) if is_data else ABSENT

    def available(self) -> Iterable[str]:
        return [*PACKAGES.get(self.package, ()), *DataSets.names(self.package)]


class _SharedEnvironment(Environment):
    """One that every session shares, and that is pickled by name."""

    def __init__(
        self, parent: Environment | None, variables: dict[str, Any], constant: str
    ) -> None:
        super().__init__(parent, variables, "base")
        self._constant = constant

    def __reduce__(self) -> str:
        return self._constant

    def assign(self, name: str, value: Value) -> None:
        raise UnsupportedError(f"cannot change the value of '{name}' in the base environment")


DATA_SETS = _SharedEnvironment(None, PackageVariables("datasets"), "DATA_SETS")
BASE = _SharedEnvironment(DATA_SETS, _always_visible, "BASE")
# Python callers attach nothing: they see every function, and no data set by accident.
_OTHER_PACKAGES = _SharedEnvironment(None, _in_any_package, "_OTHER_PACKAGES")
EVERY_FUNCTION = _SharedEnvironment(_OTHER_PACKAGES, _always_visible, "EVERY_FUNCTION")


class Workspace:
    """A session's global environment, and the packages it asked for in vain."""

    def __init__(self) -> None:
        self.globals = Environment(BASE, name="R_GlobalEnv")
        self.globals.assign(".GlobalEnv", self.globals)
        self.unsupported_packages: list[str] = []


def global_environment() -> Environment:
    return current_session().state(Workspace).globals


def missing_function(name: str, env: Environment) -> UnsupportedError:
    """The error for a function that cannot be found, with the likeliest reason."""
    message = f'could not find function "{name}"'
    homes = [package for package, functions in PACKAGES.items() if name in functions]
    if homes:
        return UnsupportedError(f"{message}; it needs library({homes[0]})")
    module, _, bare = name.partition(".")
    if module in ("np", "numpy", "math", "pd") and env.has(bare):
        return UnsupportedError(f"{message}: this is R, not Python, so write {bare}()")
    if env.has(name):
        return UnsupportedError(f"{message}: '{name}' is not a function; is an operator missing?")
    message += ": it is not defined here, and rlike does not support it"
    if wanted := current_session().state(Workspace).unsupported_packages:
        return UnsupportedError(f"{message} (nor these packages: {', '.join(wanted)})")
    known = (known for scope in env.chain() for known in scope.variables)
    return UnsupportedError(message + did_you_mean(name, known))
