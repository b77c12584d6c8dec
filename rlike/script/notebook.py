"""The `%%rlike` cell of IPython and Jupyter."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from rlike.errors import RlikeError
from rlike.graphics.device import log_pages
from rlike.language import Function
from rlike.script.embedding import for_python, sharing
from rlike.script.entries import entries_of
from rlike.script.toplevel import run_entry


def load_ipython_extension(shell: Any) -> None:
    """Lets `%load_ext rlike` add the `%%rlike` cell."""
    display = import_module("IPython.display").display
    usage_error = import_module("IPython.core.error").UsageError

    def rlike(line: str, cell: str) -> None:
        """Run the cell as R. It reads Python's variables, and what it assigns becomes Python's."""
        if line.strip():
            raise usage_error(f"%%rlike takes no options, but was given '{line.strip()}'")
        log = log_pages()
        log.changed()  # What Python cells drew, they have shown.
        error = _run_cell(cell, shell.user_ns)
        for page in log.changed():
            display(page)
        log.take_finished()
        if error:
            # IPython shows this kind without a traceback, and still stops a "run all".
            raise usage_error(str(error))

    shell.register_magic_function(rlike, "cell")


def _run_cell(code: str, variables: dict[str, Any]) -> RlikeError | None:
    with sharing(variables) as env:
        error = next(filter(None, (run_entry(entry, env) for entry in entries_of(code))), None)
        for name in env.component_names():
            value = env.component(name)
            if not isinstance(value, Function):
                variables[name] = for_python(value)
    return error
