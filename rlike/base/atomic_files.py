"""Writing a file so that a failure never leaves half of it in place of a good one."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rlike.base.scratch import path_to_change
from rlike.errors import RlikeError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a scratch path, of the same suffix, that replaces `path` if the block succeeds."""
    try:
        given = path_to_change(path)
        if given.exists() and not given.is_file():
            yield given  # A device or a pipe can be written to but not replaced.
            return
        target = given.resolve()
        if target.exists() and not os.access(target, os.W_OK):
            raise RlikeError(f"cannot write '{os.fspath(path)}': the file is read-only")
        scratch = target.with_name(f".rlike-{os.urandom(6).hex()}{given.suffix}")
        try:
            yield scratch
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise RlikeError(f"cannot write '{os.fspath(path)}': {error.strerror}") from None


def write_text(
    path: str | os.PathLike[str], text: str, encoding: str = "utf-8", append: bool = False
) -> None:
    """Replace a file with `text`, wholly or not at all, or add the text to its end."""
    try:
        content = text.encode(encoding)
        if append:
            with path_to_change(path).open("ab") as stream:
                stream.write(content)
        else:
            with replacing(path) as scratch:
                scratch.write_bytes(content)
    except (UnicodeError, LookupError, OSError) as error:
        raise RlikeError(f"cannot write '{os.fspath(path)}': {error}") from None
