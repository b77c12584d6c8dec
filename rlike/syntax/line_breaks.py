"""Which line breaks end a statement.

A break is only white space inside `(` and `[`, and wherever the statement cannot be over yet:
after an operator, or after the `(...)` that heads an `if`, a loop or a function. Inside `{`, R
also looks past breaks for an `else`. At top level it cannot, since the console has by then run
the `if`.
"""

from collections.abc import Iterator

from lark import Token
from lark.lark import PostLex

MAX_NESTING = 200

_HEADED = frozenset({"IF", "FOR", "WHILE", "FUNCTION", "BACKSLASH"})
_OPENERS = {"LPAR": "(", "LBRACKET": "[", "LBRACKETS": "[[", "LBRACE": "{"}
_CLOSERS = frozenset({"RPAR", "RBRACKET", "RBRACE"})
_OPERANDS = frozenset({"NAME", "QUOTED_NAME", "PLACEHOLDER", "NUMBER", "STRING", "RAW_STRING"})
_HEAD = "head"


class TooDeepError(Exception):
    def __init__(self, token: Token) -> None:
        self.token = token


class LineBreaks(PostLex):
    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        brackets: list[str] = []
        previous, can_end = "", False
        held: Token | None = None
        for token in stream:
            kind = token.type
            if kind == "_NEWLINE":
                if can_end and (not brackets or brackets[-1] == "{"):
                    held = token
                continue
            if held is not None and not (kind == "_ELSE" and brackets):
                yield held
            held, can_end = None, kind in _OPERANDS
            if kind in _OPENERS:
                brackets += [_HEAD] if previous in _HEADED else _OPENERS[kind]
                if len(brackets) > MAX_NESTING:
                    raise TooDeepError(token)
            elif kind in _CLOSERS and brackets:
                can_end = brackets.pop() != _HEAD
            previous = kind
            yield token
