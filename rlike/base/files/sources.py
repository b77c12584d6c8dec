"""Where text is read from: a file on this machine, or a string."""

from __future__ import annotations

import gzip
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rlike.base.scratch import path_to_read
from rlike.errors import RlikeError, UnsupportedError, did_you_mean
from rlike.language import r_function
from rlike.values import Data, Opaque, Value, Vector, as_strings, character, is_string, to_r

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_R_ENCODINGS = {
    "": "utf-8-sig",
    "utf-8": "utf-8-sig",
    "utf8": "utf-8-sig",
    "utf-8-bom": "utf-8-sig",
}
_R_ENCODINGS |= {"unknown": "utf-8-sig", "ucs-2le": "utf-16", "utf-16le": "utf-16"}


@dataclass(frozen=True, repr=False)
class TextConnection(Opaque):
    text: str
    r_class = ("textConnection", "connection")


@r_function("textConnection")
def _text_connection(object: Value) -> TextConnection:
    return TextConnection(_joined_lines(object))


@r_function("file", "gzfile")
def _file(description: str, open: str = "", *, encoding: str = "") -> Vector:
    """The path, which each function that is given it reads or writes whole."""
    if open not in ("", "r", "rt"):
        raise UnsupportedError(f'file(open = "{open}") is not supported; write to the path itself')
    attrs = {"encoding": character(encoding), "class": character(["file", "connection"])}
    return character(description).with_attrs(attrs)


@r_function("close", "closeAllConnections", invisible=True)
def _close(con: Value = None) -> None:
    """Nothing stays open, so there is nothing to release."""


@r_function("url", "download.file")
def _refuse_url(url: str, *others: Value, **options: Value) -> None:
    raise UnsupportedError(
        f"rlike does not open the network: download {url} yourself and give the path of the file"
    )


def existing_file(name: str | os.PathLike[str]) -> Path:
    """The path of a file to read, or an error that says why there is none."""
    spelling = os.fspath(name)
    if _URL.match(spelling):
        _refuse_url(spelling)
    path = path_to_read(spelling)
    if os.path.isdir(path):
        raise RlikeError(f"cannot open file '{spelling}': it is a folder")
    if not os.path.exists(path):
        where = "" if path.is_absolute() else f" in {Path.cwd()}"
        hint = did_you_mean(path.name, (each.name for each in path.parent.glob("*")))
        raise RlikeError(f"cannot open file '{spelling}': no such file{where}{hint}")
    return path


def read_text(name: str | os.PathLike[str], encoding: str = "") -> str:
    """A file's text, without a byte-order mark and with plain line ends."""
    path = existing_file(name)
    opener: Any = gzip.open if path.suffix == ".gz" else open
    advice = 'pass its encoding, such as fileEncoding = "latin1" or "UTF-16", or save it as UTF-8'
    try:
        with opener(path, "rt", encoding=_R_ENCODINGS.get(encoding.lower(), encoding)) as stream:
            text: str = stream.read()
    except UnicodeError:
        raise RlikeError(f"'{name}' is not {encoding or 'UTF-8'} text; {advice}") from None
    except (OSError, LookupError, EOFError) as error:
        raise RlikeError(f"cannot read file '{name}': {error}") from None
    if "\0" in text:
        raise RlikeError(f"'{name}' is not {encoding or 'UTF-8'} text; {advice}")
    return text


def source_text(file: Data, text: Data = None, encoding: str = "") -> str:
    """The text that a reader's `file` or `text` argument gives."""
    if text is not None:
        return _joined_lines(to_r(text))
    if isinstance(file, TextConnection):
        return file.text
    if hasattr(file, "read"):
        return _joined_lines(character(file.read()))
    if is_string(file):
        encoding = encoding or "".join(as_strings(file.attrs.get("encoding")))
        file = file.data[0]
    if not isinstance(file, str | os.PathLike) or not file:
        raise RlikeError("'file' must be the path of a file; to read a string, pass it as text =")
    return read_text(file, encoding)


def _joined_lines(lines: Value) -> str:
    text = "\n".join("NA" if line is None else line for line in as_strings(lines))
    return text.removeprefix("\ufeff").replace("\r\n", "\n")
