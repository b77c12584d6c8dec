"""Writes docs/functions.md from the binder's table.

python tools/list_functions.py
"""

import inspect
import textwrap
from collections import defaultdict
from pathlib import Path

import rlike
from rlike.language import Builtin
from rlike.language.library import DEFAULT_PACKAGES, PACKAGES

PAGE = Path(__file__).parent.parent / "docs" / "functions.md"
INTRODUCTION = """\
# Functions

This page is made from the table that scripts find their functions in, by
`python tools/list_functions.py`. Any other function or argument is refused by name. For a
function's arguments, type `?name` in the console or `help(rlike.name)` in Python.

The groups `wrs` (Wilcox's functions) and `rlike` (what R has no name for) need no `library()`.
"""


def python_names():
    """The public names of rlike, by the function that each is."""
    names = defaultdict(list)
    for name, value in sorted(vars(rlike).items()):
        if inspect.isfunction(value) and not name.startswith("_"):
            names[value].append(name)
    return names


def code(names):
    return ", ".join(f"`{name}`".replace("|", "\\|") for name in names)


def section(package, in_python):
    spellings = defaultdict(list)
    for name, value in sorted(
        PACKAGES[package].items(), key=lambda pair: (pair[0].lower(), pair[0])
    ):
        spellings[value.exported if isinstance(value, Builtin) else name].append(name)
    needs = "" if package in DEFAULT_PACKAGES else f"\nScripts need `library({package})`.\n"
    text = f"\n## {package}\n{needs}"
    if shared := [function for function in spellings if function in in_python]:
        text += "\n| In R | In Python | |\n|---|---|---|\n"
    for function in shared:
        summary = " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())
        cells = (
            code(spellings.pop(function)),
            code(in_python[function]),
            summary.replace("|", "\\|"),
        )
        text += f"| {' | '.join(cells)} |\n"
    if rest := [f"`{name}`" for names in spellings.values() for name in names]:
        listing = f"In R code only: {', '.join(rest)}."
        text += "\n" + textwrap.fill(listing, 100, break_long_words=False, break_on_hyphens=False)
        text += "\n"
    return text


def page():
    in_python = python_names()
    packages = sorted(PACKAGES, key=lambda name: (name != "stats", name.lower()))
    return INTRODUCTION + "".join(section(name, in_python) for name in packages if PACKAGES[name])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
