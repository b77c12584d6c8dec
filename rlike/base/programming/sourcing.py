"""Running code as the top level does, and `source`."""

from __future__ import annotations

import re
from pathlib import Path

from rlike.base.files.sources import read_text
from rlike.base.scratch import path_to_read
from rlike.errors import RlikeError, UnsupportedError
from rlike.language import (
    Environment,
    Invisible,
    calling_environment,
    evaluate,
    find_function,
    global_environment,
    r_function,
)
from rlike.language.evaluator import evaluate_visibly
from rlike.language.library import BASE
from rlike.session import current_session
from rlike.syntax import Argument, Call, Inline, Node, parse, parse_expression
from rlike.values import Value, spell

_WILCOX_FILE = re.compile(r"rallfun", re.IGNORECASE)


def read_code(path: Path, encoding: str = "utf-8") -> str:
    try:
        return path_to_read(path).read_text(encoding=encoding).removeprefix("\ufeff")
    except OSError as error:
        raise RlikeError(f"cannot open file '{path}': {error.strerror}") from None
    except (UnicodeError, LookupError):
        raise RlikeError(
            f"'{path}' is not {encoding} text; give its encoding, such as latin1"
        ) from None


def evaluate_and_print(statement: Node, env: Environment) -> None:
    result = evaluate_visibly(statement, env)
    if type(result) is not Invisible:
        # R's own print, whatever the script has done with that name.
        printer = Inline(find_function("print", BASE), spell)
        evaluate(Call(printer, [Argument(None, Inline(result, spell))]), env)


@r_function("source", invisible=True)
def _source(
    file: str,
    local: bool | Environment = False,
    echo: bool = False,
    print_eval: bool = False,
    *,
    encoding: str = "utf-8",
) -> None:
    if _WILCOX_FILE.search(file):
        current_session().note(f"Note: '{file}' was not read: Wilcox's functions are built in.\n")
        return
    if "://" in file:
        raise UnsupportedError(f"rlike does not open the network; download '{file}' first")
    if echo:
        raise UnsupportedError("source(echo = TRUE) is not supported; use `rlike run --echo`")
    if not isinstance(local, Environment):
        local = calling_environment() if local else global_environment()
    for statement in parse(read_code(Path(file).expanduser(), encoding), file):
        (evaluate_and_print if print_eval else evaluate)(statement, local)


@r_function("dget")
def _dget(file: str) -> Value:
    return evaluate(parse_expression(read_text(file)), Environment(BASE))
