"""R code inside a Python program."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rlike.display import as_result
from rlike.language import Environment, checked, evaluate, global_environment
from rlike.language.caller import python_scopes
from rlike.script.call_sites import LiveVariables
from rlike.syntax import parse
from rlike.values import Value, Vector, to_python


@checked
def r(code: str, /, **variables: Any) -> Any:
    """Evaluate R code, and return the value of its last statement as pandas or plain Python.

    A name is looked up in `variables`, then in the caller's variables, then among those that
    earlier R code assigned. Python's variables are never changed.

    >>> r("quantile(x, 0.9, names = FALSE)", x=[1, 2, 4, 8])
    6.8
    """
    result = None
    with sharing(variables, *python_scopes()) as env:
        for statement in parse(code):
            result = evaluate(statement, env)
    return for_python(result)


@contextmanager
def sharing(*scopes: Mapping[str, Any]) -> Iterator[Environment]:
    """A top level that reads Python's variables, and whose own outlast it in the workspace."""
    workspace = global_environment()
    python = LiveVariables(*scopes)
    env = Environment(Environment(workspace, python), name=workspace.name)
    try:
        yield env
    finally:
        python.stop_keeping()
        workspace.variables.update(env.variables)
        # Functions made here must see later assignments, so they now look in the workspace too.
        env.variables = workspace.variables


def for_python(value: Value) -> Any:
    """A data frame as an ordinary DataFrame; other labelled data still prints as in R."""
    is_frame = isinstance(value, Vector) and value.classes == ("data.frame",)
    return to_python(value) if is_frame else as_result(value)
