"""R's `str`: a line for a value, and an indented line for each of its parts and attributes."""

from __future__ import annotations

from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from rlike.display.cells import spell_texts
from rlike.display.dates import format_dates
from rlike.display.formatting import FormatStyle, Marks, format_values
from rlike.display.layout import align, text_width
from rlike.language import Builtin, r_function
from rlike.numerics.decimals import number_text, signif
from rlike.session import current_session
from rlike.syntax import Call, FunctionDef, Node, Symbol, deparse, deparse_lines
from rlike.values import (
    Opaque,
    Value,
    Vector,
    as_vector,
    character,
    r_name,
    spell,
    to_r,
)

_LIKELIHOOD_DIGITS = 4
_KINDS = {"logical": "logi", "integer": "int", "double": "num", "character": "chr"}
_USUAL_LENGTH = 4
_LEVELS_WIDTH = 13
_TRUNCATED = "| __truncated__"
_DATES_IN_A_LIST = 2


class _Settings(NamedTuple):
    max_level: float
    vec_len: float | None
    digits: int
    nchar_max: int
    give_attr: bool
    give_head: bool
    give_length: bool
    list_len: int
    level: int = 0

    @property
    def indent(self) -> str:
        return " " + " .." * self.level

    def inner(self) -> _Settings:
        return self._replace(level=self.level + 1)


@r_function("str", package="utils", invisible=True)
def structure(
    object: Value,
    max_level: float | None = None,
    vec_len: float | None = None,
    digits_d: int = 3,
    nchar_max: int = 128,
    give_attr: bool = True,
    *,
    give_head: bool = True,
    give_length: bool | None = None,
    list_len: int = 99,
) -> None:
    """Show the structure of a value."""
    if give_length is None:
        give_length = give_head and not (isinstance(object, Vector) and object.is_frame)
    depth = np.inf if max_level is None or np.isnan(max_level) else max_level
    settings = _Settings(
        depth, vec_len, digits_d, nchar_max, give_attr, give_head, give_length, list_len
    )
    current_session().write(_describe(object, settings))


def _describe(value: Value, settings: _Settings) -> str:
    if value is None:
        return " NULL\n"
    if isinstance(value, Node):
        return _describe_code(value)
    if isinstance(value, Opaque):
        return _describe_opaque(value, settings)
    if value.classes == ("expression",):
        return f"  {deparse(spell(value))}\n"
    if value.kind == "list":
        return _describe_list(value, settings)
    if {"Date", "POSIXct"} & set(value.classes):
        return _describe_dates(value, settings)
    if "logLik" in value.classes:
        number, df = number_text(value.data[0], _LIKELIHOOD_DIGITS), value.attrs["df"].data[0]
        return f"Class 'logLik' : {number} (df={df:g})\n"
    if "tsp" in value.attrs and value.dim is None:
        return _describe_series(value, settings)
    head = _factor_head(value) if value.is_factor else _vector_head(value, settings)
    entries = _first_entries(value, settings, len(head))
    shown = {"dim", "class", "levels"} if value.is_factor else {"dim", "class"}
    line = f"{head} {entries}" if settings.give_head else entries
    return f"{line}\n{_attributes(value.attrs, shown, settings)}"


def _describe_code(node: Node) -> str:
    if isinstance(node, Symbol):
        return f" symbol {node.name}\n"
    mode = ', mode "(":' if isinstance(node, Call) and node.name == "(" else ""
    lines = deparse_lines(node, 500)
    if isinstance(node, Call) and node.name == "{":
        lines = ["{ ", "; ".join(line.strip() for line in lines[1:-1]), "}"]
    return f" language{mode} {' '.join(lines)}\n"


def _describe_opaque(value: Opaque, settings: _Settings) -> str:
    attrs = {name: to_r(attr) for name, attr in value.attributes().items()}
    code = value.as_code()
    if isinstance(value, Builtin):
        return f"function ({', '.join(map(r_name, value.signature.parameters))})  \n"
    if isinstance(code, FunctionDef):
        return f"function {_parameters(code)}  \n"
    if value.r_type == "list":
        classes = {"class": character(value.r_class)} if value.r_class else {}
        return _describe_list(as_vector(value).with_attrs(attrs | classes), settings)
    if value.r_type == "language" and isinstance(code, Node):
        head = f"{_classes(value.r_class)} {_describe_code(code)}"
        return head + _attributes(attrs, set(), settings.inner())
    return f"{str(value).strip()} \n"


def _parameters(function: FunctionDef) -> str:
    heading = deparse(FunctionDef(function.parameters, Symbol("")))
    return heading.removeprefix("function").rstrip()


def _classes(classes: tuple[str, ...]) -> str:
    return f"Class{'es' * (len(classes) > 1)} " + ", ".join(f"'{name}'" for name in classes)


def _describe_list(entries: Vector, settings: _Settings) -> str:
    count = len(entries)
    if entries.is_frame:
        others = [f"‘{name}’" for name in entries.classes if name != "data.frame"]
        head = f"Classes {', '.join(others)} and " * bool(others) + "'data.frame':\t"
        head += f"{entries.n_rows} obs. of  {count} variable{'s' * (count != 1)}{':' * bool(count)}"
    else:
        head = f"List of {count}" if count else f" {'Named ' * ('names' in entries.attrs)}list()"
    text = f"{head}\n"
    if settings.level < settings.max_level:
        names = align(
            [""] * count if entries.names is None else spell_texts(entries.names, na="NA")
        )
        for name, entry in zip(names[: settings.list_len], entries.data, strict=False):
            text += f"{settings.indent}$ {name}:{_describe(entry, settings.inner())}"
        if count > settings.list_len:
            text += f"{settings.indent} [list output truncated]\n"
    shown = {"names", "row.names", "class"} if entries.is_frame else {"names"}
    return text + _attributes(entries.attrs, shown, settings)


def _attributes(attrs: dict[str, Any], shown: set[str], settings: _Settings) -> str:
    inner = settings.inner()._replace(give_length=settings.give_head)
    return "".join(
        f'{settings.indent}- attr(*, "{name}")={_describe(attr, inner)}'
        for name, attr in attrs.items()
        if settings.give_attr and name not in shown
    )


def _vector_head(vector: Vector, settings: _Settings) -> str:
    """Such as ` Named num [1:3]`."""
    head = f" '{vector.classes[0]}'" if vector.classes else ""
    head += " Named" * ("names" in vector.attrs) + f" {_KINDS[vector.kind]}"
    if vector.dim:
        extents = [f"1:{size}" if size > 1 else "1" if size else "0 " for size in vector.dim]
        return (
            f"{head}{' ' * bool(len(vector))}[{', '.join(extents)}{'(1d)' * (len(extents) == 1)}]"
        )
    if len(vector) <= 1:
        return head + "(0)" * (not len(vector) and settings.give_length)
    return f"{head} [1:{len(vector)}]" if settings.give_length else f"{head} "


def _factor_head(factor: Vector) -> str:
    levels = spell_texts(factor.attrs["levels"].data, '"', "NA")
    ordered = "ordered" in factor.classes
    ends = accumulate(len(level) + 1 for level in levels)
    count = sum(end <= _LEVELS_WIDTH for end in ends) + 1
    listed = ("<" if ordered else ",").join(levels[:count] + [".."] * (count < len(levels)))
    title = f" {'Ord.factor' if ordered else 'Factor'} w/ {len(levels)} level"
    return f"{title}{'s' * (len(levels) != 1)}{' ' * bool(levels)}{listed}:"


def _first_entries(vector: Vector, settings: _Settings, head_width: int) -> str:
    count = _entry_count(vector, settings, head_width)
    first = Vector(vector.kind, vector.pick(np.arange(min(count, len(vector))), {}).data)
    if vector.kind == "character":
        texts = [
            _shortened(text, settings.nchar_max) for text in spell_texts(first.data, '"', "NA")
        ]
    else:
        as_is = vector.element_attrs() if vector.classes == ("AsIs",) else {}
        style = FormatStyle(settings.digits, trim=True, marks=Marks(drop0trailing=True))
        texts = format_values(first.with_only(as_is), style)
    return " ".join(texts + ["..."] * (len(vector) > count))


def _shortened(quoted: str, width: int) -> str:
    return (
        quoted if len(quoted) <= width else f'{quoted[: width - len(_TRUNCATED) - 1]}"{_TRUNCATED}'
    )


def _entry_count(vector: Vector, settings: _Settings, head_width: int) -> int:
    """How many entries to show: more of those that are short."""
    usual = _USUAL_LENGTH if settings.vec_len is None else settings.vec_len
    if vector.kind == "character":
        if settings.vec_len is not None or settings.level:
            return int(usual)
        width = current_session().options.width
        first = vector.pick(np.arange(min(width, len(vector))), {}).data
        ends = accumulate(3 + text_width(text or "") for text in first)
        return max(1, sum(end < width - 4 - head_width for end in ends))
    if vector.kind == "logical":
        return int(1.5 * usual)
    many = round(2.5 * usual)
    if vector.kind == "integer":
        return many
    sizes = np.abs(vector.raw[:many])
    sizes = sizes[sizes > 0]
    is_moderate = ((sizes > 1e-10) & (sizes < 1e10)).all()
    is_short = (
        is_moderate and (np.abs(sizes - signif(sizes, settings.digits)) <= 9e-16 * sizes).all()
    )
    return many if is_short else round(1.25 * usual)


def _describe_series(series: Vector, settings: _Settings) -> str:
    start, end = (number_text(time, settings.digits) for time in series.attrs["tsp"].data[:2])
    length = f"[1:{len(series)}]" * settings.give_length
    head = f" Time-Series {length} from {start} to {end}:"
    return f"{head} {_first_entries(series, settings, len(head))}\n"


def _describe_dates(dates: Vector, settings: _Settings) -> str:
    length = (
        f"[1:{len(dates)}]" if settings.give_length and len(dates) else "(0)" * (not len(dates))
    )
    head = f" {dates.classes[0]}{length}, format: "
    texts = character(format_dates(dates.take(np.arange(min(len(dates), 1000)))))
    count = _DATES_IN_A_LIST if settings.level else settings.vec_len
    return f"{head}{_first_entries(texts, settings._replace(vec_len=count), 0)}\n"
