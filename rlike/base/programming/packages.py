"""Packages and the search path, and the calls that must never stop a script."""

from __future__ import annotations

import inspect
import textwrap
from typing import Any

import numpy as np

from rlike.base.files.datasets import DATA_PACKAGES, dataset_names
from rlike.errors import RlikeError
from rlike.language import (
    Dots,
    Environment,
    Function,
    Promise,
    data_environment,
    global_environment,
    r_function,
)
from rlike.language.binder import Builtin
from rlike.language.control import name_in
from rlike.language.evaluator import visible_function
from rlike.language.library import (
    BASE,
    DEFAULT_PACKAGES,
    PACKAGES,
    DataSets,
    Workspace,
)
from rlike.session import current_session
from rlike.syntax import Call, Symbol, call, deparse
from rlike.values import Value, Vector, as_strings, character, make_matrix

_DEPENDS = {"car": ["carData"], "tidyverse": ["magrittr"], "dplyr": ["magrittr"]}
_ALWAYS_THERE = (*DEFAULT_PACKAGES, "datasets", "magrittr")


def _is_supported(package: str) -> bool:
    return package in _ALWAYS_THERE or package in PACKAGES or bool(dataset_names(package))


def _attached() -> list[Environment]:
    chain = list(global_environment().chain())
    return chain[1 : chain.index(BASE)]


def _put_on_search_path(env: Environment, name: str) -> None:
    top = global_environment()
    env.name, env.parent, top.parent = name, top.parent, env


def _attach_package(package: str) -> bool:
    for needed in _DEPENDS.get(package, ()):
        _attach_package(needed)
    if not _is_supported(package):
        wanted = current_session().state(Workspace).unsupported_packages
        wanted += [package] * (package not in wanted)
        current_session().note(f"Note: rlike does not have the package '{package}'; going on.\n")
        return False
    name = f"package:{package}"
    if package not in _ALWAYS_THERE and all(env.name != name for env in _attached()):
        _put_on_search_path(Environment(None, _contents(package)), name)
    return True


def _contents(package: str) -> dict[str, Any]:
    """Every call of a base function looks here first, so this is a plain dictionary."""
    data_sets = {
        name: Promise(call("::", Symbol(package), Symbol(name)), BASE)
        for name in DataSets.names(package)
    }
    return data_sets | PACKAGES.get(package, {})


def _package_name(package: Promise, character_only: bool) -> str:
    if character_only or isinstance(package.node, Call):
        return as_strings(package.force())[0]
    return name_in(package.node)


@r_function("library", invisible=True)
def _library(
    package: Promise,
    *,
    lib_loc: Promise | None = None,
    character_only: bool = False,
    warn_conflicts: bool = True,
    quietly: bool = False,
    verbose: bool = False,
) -> Vector:
    _attach_package(_package_name(package, character_only))
    return character(name.removeprefix("package:") for name in _search().data if ":" in name)


@r_function("require", invisible=True)
def _require(
    package: Promise,
    lib_loc: Promise | None = None,
    quietly: bool = False,
    warn_conflicts: bool = True,
    character_only: bool = False,
) -> bool:
    return _attach_package(_package_name(package, character_only))


@r_function("requireNamespace", invisible=True)
def _require_namespace(package: str, quietly: bool = False) -> bool:
    return _is_supported(package)


@r_function("search")
def _search() -> Vector:
    usual = ("stats", "graphics", "grDevices", "utils", "datasets", "methods")
    names = [*(env.name for env in _attached()), *(f"package:{name}" for name in usual)]
    return character([".GlobalEnv", *names, "Autoloads", "package:base"])


@r_function("attach", invisible=True)
def _attach(what: Promise, *, name: str | None = None, warn_conflicts: bool = True) -> Environment:
    data = what.force()
    if not isinstance(data, Vector) or data.kind != "list":
        raise RlikeError("'attach' only works for lists and data frames")
    env = data_environment(data, None)
    name = name or deparse(what.node)
    masked = [each for each in env.component_names() if each in global_environment().variables]
    if masked and warn_conflicts:
        note = f"Note: your own variables hide these columns of {name}: {', '.join(masked)}\n"
        current_session().note(note)
    _put_on_search_path(env, name)
    return env


@r_function("detach", invisible=True)
def _detach(
    name: Promise | None = None, pos: int = 2, unload: bool = False, character_only: bool = False
) -> None:
    attached = _attached()
    names = [env.name for env in attached]
    if name is None:
        wanted = names[pos - 2] if 0 <= pos - 2 < len(names) else ""
    elif isinstance(name.node, Symbol | Call) and not character_only:
        wanted = deparse(name.node)
    else:
        wanted = as_strings(name.force())[0]
    if wanted in names:
        at = names.index(wanted)
        [global_environment(), *attached][at].parent = attached[at].parent
    elif name is not None and not wanted.startswith("package:"):
        raise RlikeError(f"invalid 'name' argument: '{wanted}' is not attached")


@r_function("install.packages", "update.packages", package="utils", invisible=True)
def _install_packages(dots: Dots) -> None:
    current_session().note("Note: rlike installs nothing; what it supports is built in.\n")


@r_function("View", package="utils", invisible=True)
def _view(x: Value, title: str = "") -> None:
    current_session().note("Note: there is no viewer; print the data, or head() of it.\n")


@r_function("?", "help", package="utils", invisible=True)
def _help(topic: Promise | None = None, package: Promise | None = None) -> None:
    node = topic.node if topic else Symbol("help")
    if isinstance(node, Call):
        node = node.operands[-1] if node.name == "::" else node.function
    name = deparse(node).strip('"`')
    candidates = (functions.get(name) for functions in PACKAGES.values())
    function = visible_function(name, BASE) or next(filter(None, candidates), None)
    current_session().note(_help_text(name, function))


def _help_text(name: str, function: Value) -> str:
    if not isinstance(function, Function):
        return f"Note: rlike has no help on '{name}'.\n"
    if not isinstance(function, Builtin):
        return f"{name} is part of the language.\n"
    usage = ", ".join(each.replace(" ", "\0") for each in function.signature.usage)
    call = textwrap.fill(f"{name}({usage})", subsequent_indent="    ").replace("\0", " ")
    parts = [call, inspect.getdoc(function.function), "It follows R's own help page."]
    return "\n\n".join(filter(None, parts)) + "\n"


@r_function("installed.packages", package="utils")
def _installed_packages() -> Vector:
    """Only the column of names, for scripts that ask before they install."""
    names = sorted({*PACKAGES, *_ALWAYS_THERE, *DATA_PACKAGES})
    return make_matrix(np.array(names)[:, None], names, ["Package"])
