"""`rlike port` at the command line: writes the file and says how far it can be trusted."""

from __future__ import annotations

from pathlib import Path

from rlike.base.atomic_files import write_text
from rlike.errors import RlikeError
from rlike.port.porting import Port, port

_MOST_PROBLEMS = 5


def port_file(
    path: Path, output: Path | None = None, force: bool = False, encoding: str = "utf-8"
) -> bool:
    """Write a script as Python, beside it unless `output` is given. Say whether it was checked."""
    output = output or path.with_suffix(".py")
    if output.suffix not in (".py", ".ipynb"):
        raise RlikeError(f"the output must be a .py or an .ipynb file, not '{output}'")
    if output.exists() and not force:
        raise RlikeError(f"'{output}' exists; give --force to replace it")
    result = port(path, encoding)
    write_text(output, result.notebook if output.suffix == ".ipynb" else result.script)
    print(_report(result, output))
    return not result.problems


def _report(result: Port, output: Path) -> str:
    plain = result.statements - len(result.left_as_r)
    lines = [f"Wrote {output}: {plain} of {result.statements} statements are Python."]
    lines += [f"  line {line} is left as R: {reason}" for line, reason in result.left_as_r]
    if not result.problems:
        return "\n".join([*lines, "Checked: on this data it prints the same text as the script."])
    more = len(result.problems) - _MOST_PROBLEMS
    lines += ["UNCHECKED:", *(f"  {each}" for each in result.problems[:_MOST_PROBLEMS])]
    return "\n".join(lines + [f"  and {more} more statements failed"] * (more > 0))
