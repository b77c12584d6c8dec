"""How a file's text divides into fields, and the signs that it was described wrongly."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import NamedTuple

from rlike.errors import RlikeError
from rlike.session import current_session

HEAD_ROWS = 30
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_NUMBER = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?\s*")
_OTHER_SEPARATORS = {";": "semicolons", "\t": "tabs"}


class Row(NamedTuple):
    line: int
    fields: list[str]


@dataclass(frozen=True)
class Dialect:
    """An empty `sep` means any run of white space."""

    sep: str
    quote: str
    dec: str
    comment: str

    def __post_init__(self) -> None:
        if len(self.sep.encode()) > 1:
            raise RlikeError("invalid 'sep' value: must be one byte")
        if self.dec not in (".", ","):
            raise RlikeError('\'dec\' must be "." or ","')
        if len(self.comment) > 1:
            raise RlikeError("invalid 'comment.char' argument: must be one character or none")

    @property
    def quote_mark(self) -> str:
        """The one mark that `plain` leaves, as pandas' reader knows only one."""
        return '"' if '"' in self.quote else self.quote[:1]

    def plain(self, text: str) -> str:
        """The text without comments, and with one style of quoting. Lines keep their numbers."""
        mark = self.quote_mark
        signs = [*self.quote.replace(mark, ""), *self.comment]
        signs += [f"\\{mark}"] if mark and not self.sep else []
        if not any(sign in text for sign in signs):
            return text

        def rewritten(match: re.Match[str]) -> str:
            if match.lastgroup == "comment":
                return ""
            used, body = match[0][0], match[0][1:-1]
            body = body.replace(used * 2 if self.sep else f"\\{used}", used)
            return mark + body.replace(mark, mark * 2) + mark

        comments = [f"(?P<comment>{re.escape(self.comment)}.*)"] if self.comment else []
        return re.sub("|".join([*self._quoted_fields(), *comments]), rewritten, text)

    def _quoted_fields(self) -> list[str]:
        """Patterns for a field in each of the quote marks. A mark inside a field is plain text."""
        boundary = re.escape(self.sep) + r"\n" if self.sep else r"\s"
        patterns = []
        for mark in map(re.escape, self.quote):
            inside = f"[^{mark}]|{mark}{mark}" if self.sep else rf"\\{mark}|[^{mark}]"
            patterns.append(f"(?<![^{boundary}]){mark}(?:{inside})*+{mark}")
        return patterns

    def without_empty_rows(self, text: str) -> tuple[str, int]:
        """The text with the rows of bare separators that spreadsheets save blanked; their count."""
        sep = re.escape(self.sep)
        empty_row = rf"\n *{sep}[{sep} ]*+(?![^\n])"
        if not self.sep or not (re.search(empty_row, text) or text.startswith(self.sep)):
            return text, 0
        count = 0

        def blanked(match: re.Match[str]) -> str:
            nonlocal count
            count += match[0][0] == "\n"
            return "\n" if match[0][0] == "\n" else match[0]

        return re.sub("|".join([empty_row, *self._quoted_fields()]), blanked, "\n" + text)[
            1:
        ], count

    def rows(self, text: str) -> Iterator[Row]:
        """The fields of each row that is not blank. For a look at a few rows; pandas reads all."""
        lines = (match[0] for match in _LINE.finditer(text))
        reader = csv.reader(
            lines if self.sep else (line.replace("\t", " ").strip() + "\n" for line in lines),
            delimiter=self.sep or " ",
            quotechar=self.quote_mark or None,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            skipinitialspace=not self.sep,
        )
        start = 1
        try:
            for fields in reader:
                if len(fields) > 1 or (fields and not fields[0].isspace()):
                    yield Row(start, fields)
                start = reader.line_num + 1
        except csv.Error:
            raise unclosed_quote_error(start) from None

    def head(self, text: str) -> list[Row]:
        return list(islice(self.rows(text), HEAD_ROWS))


def unclosed_quote_error(line: int) -> RlikeError:
    return RlikeError(
        f'a quotation mark on line {line} is never closed; correct it, or pass quote = ""'
    )


def _usual_width(rows: list[Row]) -> int:
    return Counter(len(row.fields) for row in reversed(rows)).most_common(1)[0][0]


def _is_table(rows: list[Row]) -> bool:
    widths = {len(row.fields) for row in rows}
    return len(widths) == 1 and widths != {1}


def with_evident_separator(dialect: Dialect, text: str) -> Dialect:
    """The dialect, with another separator if that one makes a table and commas plainly do not."""
    rows = dialect.head(text) if dialect.sep == "," else []
    for sep, name in _OTHER_SEPARATORS.items():
        if len(rows) < 2 or (_is_table(rows) and not _has_numbers_cut_in_two(rows, sep)):
            continue
        other = replace(dialect, sep=sep)
        other_rows = other.head(text)
        title = title_lines(other_rows)
        if _is_table([row for row in other_rows if row.line > title]):
            other = replace(other, dec=_evident_decimal_mark(other, text))
            marks = " and decimal commas" if other.dec == "," else ""
            current_session().note(f"Note: the file has {name}{marks}, and was read that way.\n")
            return other
    return dialect


def _has_numbers_cut_in_two(rows: list[Row], sep: str) -> bool:
    """Whether every row has the other separator between digits, as `1,5;2,5` has."""
    cut = re.compile(rf"\d{sep}[-\d]")
    return all(any(map(cut.search, row.fields)) for row in rows[1:])


def _evident_decimal_mark(dialect: Dialect, text: str) -> str:
    def field(pattern: str) -> re.Match[str] | None:
        edge = f'{dialect.sep}\n" '
        return re.search(rf"(?<![^{edge}])[-+]?(?:{pattern})(?![^{edge}])", text)

    if not (field(r"\d*,\d+") or field(r"[1-9]\d{0,2}\.\d{3}")):
        return "."
    for mark in ",.":
        if field(rf"\d*[{mark}](\d{{1,2}}|\d{{4,}})|(0|\d{{4,}})[{mark}]\d+"):
            return mark
    doubtful = field(r"\d+[,.]\d+")
    raise RlikeError(
        f"the file's separator is {dialect.sep!r}, and {doubtful and doubtful[0]} could have a "
        "decimal or a thousands mark; pass sep and dec"
    )


def title_lines(rows: list[Row]) -> int:
    """How many lines stand above the real header: a full row of words with numbers below it."""
    width = _usual_width(rows)

    def could_be_header(row: Row, shortfall: int) -> bool:
        filled = sum(bool(field.strip()) for field in row.fields)
        return len(row.fields) <= width and filled >= max(width - shortfall, min(width, 2))

    def has_numbers(row: Row) -> bool:
        return any(map(_NUMBER.fullmatch, row.fields))

    if could_be_header(rows[0], shortfall=0):
        return 0
    for row, below in pairwise(rows[1:]):
        if not could_be_header(row, shortfall=1):
            continue
        if has_numbers(below) and not has_numbers(row) and "NA" not in row.fields:
            return row.line - 1
        if len(row.fields) == width:
            break
    return 0
