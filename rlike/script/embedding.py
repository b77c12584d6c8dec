"""R code inside a Python program."""

from typing import Any

from rlike.display import as_result
from rlike.language import Environment, evaluate, global_environment
from rlike.language.caller import PythonVariables, python_scopes
from rlike.syntax import parse
from rlike.values import Vector, to_python, to_r


def r(code: str, /, **variables: Any) -> Any:
    """Evaluate R code, and return the value of its last statement as pandas or plain Python."""
    callers = Environment(global_environment(), PythonVariables(*python_scopes()))
    env = Environment(callers, {name: to_r(value) for name, value in variables.items()})
    result = None
    for statement in parse(code):
        result = evaluate(statement, env)
    is_labelled = isinstance(result, Vector) and result.attrs and not result.is_frame
    return as_result(result) if is_labelled else to_python(result)
