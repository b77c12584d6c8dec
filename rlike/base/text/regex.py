"""R's regular expressions, POSIX and Perl, in the dialect of Python's `re`."""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import groupby

from rlike.errors import RlikeError

_TOKEN = re.compile(r"\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\(\?<(?=\w)|.", re.DOTALL)
_PERL_TOKEN = re.compile(_TOKEN.pattern.replace(r"|[^\]])", r"|\\.|[^\]])"), re.DOTALL)
_POSIX_SPELLINGS = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)", "$": r"\Z"}
_PERL_SPELLINGS = {r"\h": r"[ \t]", r"\z": r"\Z", "(?<": "(?P<"}
_CASES: dict[str, Callable[[str], str]] = {"U": str.upper, "L": str.lower, "E": str}
_LAST_LETTER = 0xFFFF

_CLASSES: dict[str, str | Callable[[str], bool]] = {
    "alpha": str.isalpha,
    "alnum": str.isalnum,
    "upper": str.isupper,
    "lower": str.islower,
    "print": str.isprintable,
    "graph": lambda character: character.isprintable() and not character.isspace(),
    "digit": "0-9",
    "xdigit": "0-9A-Fa-f",
    "space": r"\s",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "punct": re.escape(string.punctuation),
}


@lru_cache(maxsize=256)
def compile_pattern(
    pattern: str, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> re.Pattern[str]:
    if fixed:
        return re.compile(re.escape(pattern))
    tokens = (_PERL_TOKEN if perl else _TOKEN).findall(pattern)
    flags = (re.ASCII if perl else re.DOTALL) | (re.IGNORECASE if ignore_case else 0)
    if tokens[:1] == ["*"] and not perl:
        del tokens[0]  # R lets a pattern start with a star, as in "*.csv".
    try:
        return re.compile("".join(_translate(token, perl) for token in tokens), flags)
    except (re.error, OverflowError) as error:
        raise RlikeError(f"invalid regular expression '{pattern}': {error}") from None


def _translate(token: str, perl: bool) -> str:
    if token.startswith(r"\Q"):
        return re.escape(token[2:].removesuffix(r"\E"))
    if token[0] != "[" or len(token) == 1:
        return (_PERL_SPELLINGS if perl else _POSIX_SPELLINGS).get(token, token)
    # In POSIX brackets a backslash stands for itself.
    parts = r"\[:(\w+):\]|\\.|[\[&~|]" if perl else r"\[:(\w+):\]|[\\\[&~|]"
    return f"[{re.sub(parts, _bracket_part, token[1:-1])}]"


def _bracket_part(part: re.Match[str]) -> str:
    if part[1]:
        return _class_members(part[1])
    if part[0] == r"\h":
        return r" \t"
    return part[0] if len(part[0]) > 1 else "\\" + part[0]


@lru_cache
def _class_members(name: str) -> str:
    if name not in _CLASSES:
        raise re.error(f"unknown character class '{name}'")
    if isinstance(members := _CLASSES[name], str):
        return members
    runs = (list(run) for held, run in groupby(map(chr, range(_LAST_LETTER)), members) if held)
    return "".join(f"{re.escape(run[0])}-{re.escape(run[-1])}" for run in runs)


def find_all(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The matches that R finds: unlike Python, it does not search on from the end of the text."""
    position = 0
    while match := pattern.search(text, position):
        yield match
        position = max(match.end(), match.start() + 1)
        if position >= len(text):
            return


def replacer(replacement: str, perl: bool) -> Callable[[re.Match[str]], str]:
    r"""A replacement as a function of the match. `\1` is a group; Perl adds `\U`, `\L`, `\E`."""
    cases = _CASES if perl else {}
    pieces = re.findall(r"\\(.?)|([^\\]+)", replacement, re.DOTALL)

    def replace(match: re.Match[str]) -> str:
        text = ""
        change_case: Callable[[str], str] = str
        for code, literal in pieces:
            if code in cases:
                change_case = cases[code]
            elif code.isdigit() and code != "0":
                text += change_case(match[int(code)] or "") if int(code) <= match.re.groups else ""
            else:
                text += code + literal
        return text

    return replace
