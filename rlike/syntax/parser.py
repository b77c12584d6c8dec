"""Parses R code with the grammar in `grammar/r.lark`, and words its syntax errors."""

from __future__ import annotations

import sys
from contextlib import suppress
from functools import cache, lru_cache
from importlib.util import cache_from_source
from pathlib import Path

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from rlike.errors import IncompleteInputError, ParseError, Source, Span
from rlike.syntax.builder import NodeBuilder, current_source
from rlike.syntax.line_breaks import MAX_NESTING, LineBreaks, TooDeepError
from rlike.syntax.nodes import Node

_DESCRIPTIONS = {
    "NAME": "symbol",
    "QUOTED_NAME": "symbol",
    "NUMBER": "numeric constant",
    "STRING": "string constant",
    "_NEWLINE": "end of line",
}


@cache
def _parser() -> Lark:
    package = Path(__file__).parent.parent
    # A wheel holds the grammar inside the package; a checkout holds it beside.
    folder = package / "grammar" if (package / "grammar").is_dir() else package.parent / "grammar"
    grammar = (folder / "r.lark").read_text(encoding="utf-8")
    # Building the tables takes 0.1 s. They are kept where only those who can already change this
    # module's bytecode can write, not in the shared temporary folder that `cache=True` would use.
    tables = Path(cache_from_source(__file__)).with_suffix(".lark")
    return Lark(
        grammar,
        parser="lalr",
        lexer="basic",
        postlex=LineBreaks(),
        transformer=NodeBuilder(),
        cache=str(tables) if tables.exists() or not sys.dont_write_bytecode else False,
    )


def parse(text: str, file: str | None = None, first_line: int = 1) -> list[Node]:
    """The statements of some R code. `file` and `first_line` place it for error messages."""
    source = Source(text, file, first_line)
    token = current_source.set(source)
    try:
        return _parser().parse(text)  # type: ignore[return-value]
    except UnexpectedToken as problem:
        raise _unexpected_token(problem.token, source) from None
    except UnexpectedCharacters as problem:
        raise _unexpected_character(problem.pos_in_stream or 0, source) from None
    except TooDeepError as problem:
        message = f"brackets are nested beyond the limit of {MAX_NESTING}"
        raise ParseError(message, _span(problem.token, source)) from None
    finally:
        current_source.reset(token)


@lru_cache(maxsize=512)
def parse_expression(text: str) -> Node:
    """The one expression that `text` holds."""
    statements = parse(text)
    if len(statements) != 1:
        span = statements[1].span if statements else None
        raise ParseError(f"expected one expression, found {len(statements)}", span)
    return statements[0]


def end_of_whole_statements(text: str) -> int:
    """Where the last line that completes a top-level statement ends. The text may stop short."""
    end = depth = 0
    with suppress(UnexpectedCharacters, TooDeepError):
        # A line break is passed on only once a token follows it.
        for token in _parser().lex(text + " x"):
            depth += (token.type == "LBRACE") - (token.type == "RBRACE")
            if token.type == "_NEWLINE" and not depth:
                end = token.end_pos or 0
    return end


def _span(token: Token, source: Source) -> Span:
    return Span(source, token.start_pos or 0, token.end_pos or 0)


def _unexpected_token(token: Token, source: Source) -> ParseError:
    span = _span(token, source)
    if token.type == "$END":
        message = "unexpected end of input: an operand or a closing bracket is missing"
        return IncompleteInputError(message, span)
    message = f"unexpected {_DESCRIPTIONS.get(token.type, repr(token.value))}"
    if token.type == "_ELSE":
        message += "; at top level, 'else' must stand on the line where its 'if' ends"
    elif token.type in ("NAME", "NUMBER"):
        message += "; is an operator or a comma missing, or does a name need `backticks`?"
    return ParseError(message, span)


def _unexpected_character(position: int, source: Source) -> ParseError:
    character, span = source.text[position], Span(source, position, position + 1)
    if character in "\"'`":
        return IncompleteInputError(f"the quote {character} is never closed", span)
    hint = "; use a straight quote" if character in "“”‘’" else ""
    return ParseError(f"unexpected character {character!r}{hint}", span)
