"""A rehearsal: a run whose changes to files all land in a scratch folder.

The scratch folder mirrors the whole file system, so absolute paths and `..` are caught too. A
file is read from the mirror once it has been written there, and from its real place until then.
"""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class _Mirror:
    root: Path
    hidden: set[Path] = field(default_factory=set)

    def places(self, path: Path) -> tuple[Path, Path]:
        """Where a path really is, and where its stand-in is."""
        real = Path(os.path.realpath(path))
        if real.is_relative_to(self.root):
            real = Path(real.anchor) / real.relative_to(self.root)
        return real, self.root / real.relative_to(real.anchor)


_mirror: ContextVar[_Mirror | None] = ContextVar("mirror", default=None)


@contextmanager
def rehearsal() -> Iterator[None]:
    with tempfile.TemporaryDirectory(prefix="rlike") as folder, chdir("."):
        token = _mirror.set(_Mirror(Path(folder).resolve()))
        try:
            yield
        finally:
            _mirror.reset(token)


def is_rehearsal() -> bool:
    return _mirror.get() is not None


def path_to_read(name: str | os.PathLike[str]) -> Path:
    path = Path(os.path.expanduser(name))
    if not (mirror := _mirror.get()):
        return path
    real, stand_in = mirror.places(path)
    is_changed = real in mirror.hidden or (stand_in.exists() and not real.is_dir())
    return stand_in if is_changed else real


def paths_to_list(name: str) -> list[Path]:
    """The folders that between them hold a folder's files."""
    path = Path(os.path.expanduser(name))
    return list(mirror.places(path)) if (mirror := _mirror.get()) else [path]


def path_to_change(name: str | os.PathLike[str]) -> Path:
    """The path to write, add to or remove. In a rehearsal it is a copy of the real file."""
    path = Path(os.path.expanduser(name))
    if not (mirror := _mirror.get()):
        return path
    real, stand_in = mirror.places(path)
    if real.is_dir() or real.parent.is_dir():
        (stand_in if real.is_dir() else stand_in.parent).mkdir(parents=True, exist_ok=True)
    if real.is_file() and real not in mirror.hidden:
        shutil.copyfile(real, stand_in)
        mirror.hidden.add(real)
    return stand_in
