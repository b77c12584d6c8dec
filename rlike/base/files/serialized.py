"""R's own binary files, parsed and written by the `rdata` library. They hold data, never code."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping
from os import PathLike
from typing import Any, Literal

import numpy as np

from rlike.base.atomic_files import replacing
from rlike.base.files.datasets import with_proper_row_names
from rlike.base.files.sources import existing_file
from rlike.base.frames.columns import written_names
from rlike.base.vectors.python_results import returning_pandas
from rlike.errors import RlikeError, UnsupportedError, warn
from rlike.language import Dots, Environment, calling_environment, r_function
from rlike.numerics.arrays import NA
from rlike.values import (
    Kind,
    RowNames,
    Value,
    Vector,
    as_strings,
    character,
    class_of,
    integer,
    object_array,
)

_KINDS: dict[str, Kind] = {
    "LGL": "logical",
    "INT": "integer",
    "REAL": "double",
    "STR": "character",
    "VEC": "list",
}
_R_TYPES = {kind: r_type for r_type, kind in _KINDS.items()}
_LATIN_1_FLAG = 4


@returning_pandas
@r_function("readRDS")
def read_rds(file: str | PathLike[str]) -> Value:
    """The one object that R's `saveRDS` wrote to a file."""
    root = _parsed(str(file), ".rds")
    if root.info.type.name == "LIST":
        raise RlikeError(f"'{file}' holds a workspace; read it with load()")
    return _decoded(root)


@r_function("load", invisible=True)
def _load(file: str, envir: Environment | None = None) -> Vector:
    root = _parsed(file, ".rda")
    if root.info.type.name not in ("LIST", "NILVALUE"):
        raise RlikeError(f"'{file}' holds one object; read it with readRDS()")
    names = []
    for name, node in _tagged(root):
        try:
            (envir or calling_environment()).assign(name, _decoded(node))
            names.append(name)
        except UnsupportedError as error:
            warn(f"'{name}' was not loaded: {error}")
    return character(names)


def _parsed(file: str, extension: str) -> Any:
    import rdata

    content = existing_file(file).read_bytes()
    expanders = {**rdata.parser.DEFAULT_ALTREP_MAP, b"deferred_string": _numbers_as_text}
    try:
        with warnings.catch_warnings(action="ignore"):  # It guesses from the extension aloud.
            return rdata.parser.parse_data(
                content, extension=extension, altrep_constructor_dict=expanders
            ).object
    except Exception as problem:  # The parser has no error class of its own.
        raise RlikeError(f"'{file}' is not an R data file, or is damaged") from problem


def _numbers_as_text(state: Any) -> tuple[Any, Any]:
    """R saves `as.character(numbers)` as the numbers; rdata would spell an NA among them "nan"."""
    node = _encoded(character(as_strings(_decoded(state.value[0]))))
    return node.info, node.value


def _tagged(pairs: Any) -> Iterator[tuple[str, Any]]:
    while pairs is not None and pairs.info.type.name == "LIST":
        symbol = pairs.tag.referenced_object or pairs.tag
        node, pairs = pairs.value
        yield str(_text(symbol.value)), node


def _text(node: Any) -> str | None:
    encoding = "latin-1" if node.info.gp & _LATIN_1_FLAG else "utf-8"
    return None if node.value is None else node.value.decode(encoding, errors="backslashreplace")


def _decoded(node: Any) -> Value:
    r_type = node.info.type.name
    if r_type == "NILVALUE":
        return None
    if r_type not in _KINDS:
        raise UnsupportedError("rlike reads data from R's files, not functions or fitted models")
    kind = _KINDS[r_type]
    if kind in ("character", "list"):
        data: Any = object_array(map(_text if kind == "character" else _decoded, node.value))
    else:
        data = np.ma.filled(node.value.astype(np.float64), NA)
    # data.table and readr keep a pointer among a frame's attributes, which means nothing here.
    attributes = (pair for pair in _tagged(node.attributes) if pair[1].info.type.name != "EXTPTR")
    vector = Vector(kind, data, {name: _decoded(attr) for name, attr in attributes})
    if not vector.is_frame:
        return vector
    is_automatic = vector.attrs["row.names"].is_na().any()
    return with_proper_row_names(vector.with_attrs({"row.names": None}) if is_automatic else vector)


@r_function("saveRDS", invisible=True)
def _save_rds(object: Value, file: str) -> None:
    _write(_encoded(object), file, "rds")


@r_function(
    "save",
    invisible=True,
    lacks="ascii version envir compress compression_level eval.promises precheck",
)
def _save(dots: Dots, file: str, list: Value = None) -> None:
    env = calling_environment()
    names = [*written_names(dots), *as_strings(list)]
    if not names:
        raise RlikeError("nothing specified to be save()d")
    _write(_pair_list({name: env.lookup(name) for name in names}), file, "rda")


def _write(root: Any, file: str, file_type: Literal["rds", "rda"]) -> None:
    import rdata

    r_data = rdata.conversion.convert_python_to_r_data(None)
    r_data.object = root
    with replacing(file) as scratch:
        rdata.unparser.unparse_file(scratch, r_data, file_type=file_type)


def _pair_list(values: Mapping[str, Value]) -> Any:
    from rdata.conversion.to_r import build_r_list, build_r_object
    from rdata.parser import RObjectType

    tags = [build_r_object(RObjectType.SYM, value=_encoded_text(name)) for name in values]
    return build_r_list(list(zip(tags, map(_encoded, values.values()), strict=True)))


def _encoded_text(text: str | None) -> Any:
    from rdata.conversion.to_r import build_r_char

    return build_r_char(text, encoding="utf-8")


def _encoded(value: Value) -> Any:
    from rdata.conversion.to_r import build_r_object
    from rdata.parser import RObjectType

    if value is None:
        return build_r_object(RObjectType.NILVALUE)
    if not isinstance(value, Vector):
        raise UnsupportedError(f"rlike saves data only, not a {class_of(value)[0]}")
    attrs = dict(value.attrs)
    if isinstance(rows := attrs.get("row.names"), RowNames) and rows.are_numbers:
        attrs["row.names"] = integer([NA, -len(rows)] if rows.automatic else rows.labels)
    data: Any = value.data
    if value.kind in ("character", "list"):
        data = list(map(_encoded_text if value.kind == "character" else _encoded, data))
    elif value.kind != "double":
        whole = np.nan_to_num(data).astype(bool if value.kind == "logical" else np.int32)
        data = np.ma.array(whole, mask=value.is_na())
    return build_r_object(
        RObjectType[_R_TYPES[value.kind]],
        value=data,
        is_object="class" in attrs,
        attributes=_pair_list(attrs) if attrs else None,
    )
