"""The session as a process: its options, its clock, its constants and its end."""

from __future__ import annotations

import math
import os
import string
import sys
import time
from typing import Any

from rlike.display import printer, render
from rlike.errors import RlikeError, UnsupportedError, did_you_mean
from rlike.language import Builtin, Dots, Invisible, Promise, checked, r_constant, r_function
from rlike.language.conversion import converter_for
from rlike.session import current_session
from rlike.values import (
    Data,
    Value,
    Vector,
    as_strings,
    character,
    double,
    integer,
    logical,
    named_list,
    python_name,
    to_r,
)

_LIMITS = {"digits": (1, 22), "width": (10, 10_000), "max.print": (1, math.inf)}
_HONOURED: dict[str, Any] = dict.fromkeys([*_LIMITS, "scipen", "warn"], int)
_HONOURED |= {"show.signif.stars": bool, "contrasts": tuple[str, ...], "na.action": str}
# These would change the output, so they cannot just be remembered as other options are.
_FIXED = {"OutDec": ".", "useFancyQuotes": True, "show.coef.Pvalues": True, "echo": False}
_MONTHS = "January February March April May June July August September October November December"


class Quit(BaseException):
    def __init__(self, status: int) -> None:
        self.status = status


class _OtherOptions(dict[str, Value]):
    """Options that scripts set for packages or for themselves."""


def _option(name: str) -> Value:
    session = current_session()
    if name not in _HONOURED:
        return session.state(_OtherOptions).get(name, to_r(_FIXED.get(name)))
    value = getattr(session.options, python_name(name))
    return character(value, ["unordered", "ordered"]) if name == "contrasts" else to_r(value)


def _set_option(name: str, value: Value) -> None:
    session = current_session()
    if name in _FIXED and as_strings(value).tolist() != as_strings(to_r(_FIXED[name])).tolist():
        raise UnsupportedError(f"rlike does not support the option '{name}'")
    if name not in _HONOURED:
        session.state(_OtherOptions)[name] = value
        return
    if name == "na.action" and isinstance(value, Builtin):
        value = character(value.name)
    setting = converter_for(_HONOURED[name], name)(value)
    if name in _LIMITS and not _LIMITS[name][0] <= setting <= _LIMITS[name][1]:
        raise RlikeError("invalid '{}' parameter, allowed {}...{}".format(name, *_LIMITS[name]))
    if name == "contrasts" and len(setting) != 2:
        raise RlikeError("'contrasts' must name two codings: for unordered and ordered factors")
    setattr(session.options, python_name(name), setting)


@r_function("options")
def _options(dots: Dots) -> Vector | Invisible:
    changes: dict[str, Value] = {}
    asked = [] if len(dots) else sorted([*_HONOURED, *current_session().state(_OtherOptions)])
    for name, value in zip(dots.names, dots.values, strict=True):
        if name:
            changes[name] = value
        elif isinstance(value, Vector) and value.kind == "list" and value.names is not None:
            changes |= zip(value.names, value.data, strict=True)
        else:
            asked += as_strings(value).tolist()
    before = named_list({name: _option(name) for name in [*asked, *changes]})
    for name, value in changes.items():
        _set_option(name, value)
    return before if asked else Invisible(before)


@checked
def options(**changes: Data) -> dict[str, Any]:
    """Set R's options, and return what they were, so that `options(**old)` puts them back.

    They are `digits`, `scipen`, `width`, `max_print`, `show_signif_stars`, `contrasts`,
    `na_action` and `warn`. With no arguments, this returns them all.
    """
    known = {python_name(name): name for name in _HONOURED}
    for name in changes.keys() - known:
        raise UnsupportedError(f"rlike has no option '{name}'{did_you_mean(name, known)}")
    before = {name: getattr(current_session().options, name) for name in changes or known}
    for name, value in changes.items():
        _set_option(known[name], to_r(value))
    return before


@r_function("getOption")
def _get_option(x: str, default: Value = None) -> Value:
    return _option(x) or default


@r_function("quit", "q")
def _quit(save: str = "default", status: int = 0) -> None:
    if save == "yes":
        raise UnsupportedError("rlike cannot save the workspace")
    raise Quit(status)


class ScriptArguments(list[str]):
    """The words after the script's name on the command line."""


@r_function("commandArgs")
def _command_args(trailing_only: bool = False) -> Vector:
    words = current_session().state(ScriptArguments)
    return character(words if trailing_only else ["rlike", *["--args"] * bool(words), *words])


@r_function("interactive")
def _interactive() -> bool:
    return False


@r_function("proc.time")
def _process_time() -> Vector:
    used = os.times()
    seconds = [used.user, used.system, time.perf_counter(), 0, 0]
    names = ["user.self", "sys.self", "elapsed", "user.child", "sys.child"]
    return double(seconds, names).with_attrs({"class": character("proc_time")})


@r_function("system.time")
def _system_time(expr: Promise) -> Vector:
    before = _process_time()
    expr.force()
    return Vector("double", (_process_time().data - before.data).round(3), before.attrs)


@printer("proc_time")
def _render_times(times: Vector, style: Any) -> str:
    return render(double(times.data[:3].round(3), ["user", "system", "elapsed"]))


@r_function("gc", "flush.console", invisible=True)
def _do_nothing() -> None:
    """R's housekeeping, for which there is no need here."""


r_constant("pi", double(math.pi))
r_constant("T", logical(True))
r_constant("F", logical(False))
r_constant("letters", character(list(string.ascii_lowercase)))
r_constant("LETTERS", character(list(string.ascii_uppercase)))
r_constant("month.name", character(_MONTHS.split()))
r_constant("month.abb", character(month[:3] for month in _MONTHS.split()))
r_constant(
    ".Machine",
    named_list(
        {
            "double.eps": double(sys.float_info.epsilon),
            "double.neg.eps": double(sys.float_info.epsilon / 2),
            "double.xmin": double(sys.float_info.min),
            "double.xmax": double(sys.float_info.max),
            "double.digits": integer(sys.float_info.mant_dig),
            "integer.max": integer(2**31 - 1),
        }
    ),
)
