"""How names and strings are spelt in R code."""

import re
import sys

_RESERVED = frozenset(
    {"if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE"}
    | {"NULL", "Inf", "NaN", "NA", "NA_integer_", "NA_real_", "NA_character_"}
)
_NAME = re.compile(r"(?:[^\W\d_]|\.(?!\d))[\w.]*")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ESCAPED = {code: f"\\{code:03o}" for code in (*range(32), 127)} | {ord("\\"): "\\\\"}
_ESCAPED |= {ord(control): f"\\{letter}" for letter, control in _CONTROLS.items()}
_ESCAPE = re.compile(
    r"\\(?:([0-7]{1,3})|(x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8}|[uU]\{[\da-fA-F]+\})|(.))",
    re.DOTALL,
)


def is_syntactic(name: str) -> bool:
    """Whether a name can be written without backticks."""
    return name not in _RESERVED and _NAME.fullmatch(name) is not None


def quote_name(name: str) -> str:
    """A name as code: in backticks if it needs them."""
    return name if is_syntactic(name) or not name else quote_text(name, "`")


def quote_text(text: str, mark: str = '"') -> str:
    """Text between quotation marks, with R's escapes. An empty `mark` gives the escapes alone."""
    escaped = text.translate(_ESCAPED)
    return mark + escaped.replace(mark, "\\" + mark) + mark if mark else escaped


def unquote(literal: str) -> str:
    """The text of a quoted literal. Raises ValueError at an escape that R does not know."""
    return _ESCAPE.sub(_unescape, literal[1:-1])


def _unescape(match: re.Match[str]) -> str:
    octal, hexadecimal, character = match.groups()
    if character in _CONTROLS:
        return _CONTROLS[character]
    if character is None:
        code = int(octal, 8) if octal else int(hexadecimal[1:].strip("{}"), 16)
        if 0 < code <= sys.maxunicode and not 0xD800 <= code < 0xE000:
            return chr(code)
    elif character in "\\\"'` \n":
        return character
    raise ValueError(f"'{match[0]}' is an unrecognized escape; write a backslash as '\\\\'")
