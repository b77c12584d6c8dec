"""The lines with which scripts set up and sign off. None of them should stop a run."""

from __future__ import annotations

import os
import platform
from time import asctime, gmtime, sleep

from rlike.errors import RlikeError
from rlike.language import Dots, Promise, r_constant, r_function
from rlike.session import current_session
from rlike.values import Value, Vector, as_strings, character, logical

_R_VERSION = "4.5.3"
_DESCRIPTION = f"rlike, following R version {_R_VERSION}"


class _Variables(dict[str, str]):
    """The environment variables that a script has set. The process's own are left alone."""


@r_function("Sys.setenv", invisible=True)
def _set_variables(dots: Dots) -> Vector:
    for name, value in zip(dots.names, dots.values, strict=True):
        if not name:
            raise RlikeError("all arguments must be named")
        current_session().state(_Variables)[name] = "".join(as_strings(value)[:1])
    return logical([True] * len(dots))


@r_function("Sys.getenv")
def _get_variable(x: str, unset: str = "") -> str:
    return current_session().state(_Variables).get(x, os.environ.get(x, unset))


@r_function("Sys.setlocale")
def _set_locale(category: str = "LC_ALL", locale: str = "") -> str:
    """As R does when a locale is not available, this answers with an empty string."""
    current_session().note("Note: rlike always reads UTF-8, and sorts and writes as in en_US.\n")
    return ""


@r_function("Sys.sleep", invisible=True)
def _sleep(time: float) -> None:
    sleep(time)


@r_function("date")
def _date() -> str:
    return asctime(gmtime())


@r_function("sessionInfo", package="utils", invisible=True)
def _session_info() -> None:
    current_session().write(f"{_DESCRIPTION}\nPython {platform.python_version()}\n")


@r_function("citation", package="utils", invisible=True)
def _citation(package: str = "base") -> None:
    current_session().note(f"Note: R's '{package}' is not in use; this is {_DESCRIPTION}.\n")


@r_function("packageVersion", package="utils", invisible=True)
def _package_version(pkg: str) -> None:
    _citation(pkg)


@r_function("edit", package="utils")
def _edit(name: Value) -> Value:
    current_session().note("Note: there is no editor; the data are as they were.\n")
    return name


@r_function("fix", package="utils", invisible=True)
def _fix(x: Promise) -> Value:
    return _edit(x.force())


r_constant("R.version.string", character(_DESCRIPTION))


@r_function("readline")
def _readline(prompt: str = "") -> str:
    """As in a script that R runs, nobody is asked and the answer is empty."""
    current_session().write(prompt + "\n")
    return ""
