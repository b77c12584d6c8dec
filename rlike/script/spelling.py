"""R's names as ported code spells them, and back."""

from __future__ import annotations

import keyword
import re
from functools import cache

from rlike.language.library import EVERY_FUNCTION
from rlike.values import python_name

_AMBIGUOUS = ("l", "O", "I")


def identifier(name: str) -> str:
    """A variable's or an argument's name in Python: `my.data` is `my_data`, and case is kept."""
    spelling = re.sub(r"\W", "_", name, flags=re.ASCII if not name.isidentifier() else 0)
    spelling = spelling if spelling.isidentifier() else f"x{spelling}"
    return spelling + "_" * (keyword.iskeyword(spelling) or spelling in _AMBIGUOUS)


@cache
def _attributes() -> dict[str, str]:
    """R's name for each attribute of `R`. Of `nrow` and `NROW`, the second keeps its capitals."""
    names = [name for scope in EVERY_FUNCTION.chain() for name in scope.variables]
    table: dict[str, str] = {}
    for name in sorted(names, key=lambda name: (name != name.lower(), name)):
        stem = f"with.{name[:-2]}" if name.endswith("<-") else name
        spellings = (stem,) if stem.isupper() and len(stem) == 1 else ()
        for spelling in (*spellings, python_name(stem), identifier(stem)):
            if re.fullmatch(r"[A-Za-z][\w.]*", stem) and spelling not in table:
                table[spelling] = name
                break
    return table


def r_name_of(attribute: str) -> str | None:
    """`is_na` is R's `is.na`, and `with_names` is `names<-`."""
    return _attributes().get(attribute)


@cache
def attribute_for(name: str) -> str | None:
    return next((spelling for spelling, each in _attributes().items() if each == name), None)
