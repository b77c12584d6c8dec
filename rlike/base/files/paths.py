"""Folders and file names."""

from __future__ import annotations

import atexit
import os
import shutil
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from rlike.base.scratch import path_to_change, path_to_read, paths_to_list
from rlike.base.text.regex import compile_pattern
from rlike.errors import RlikeError, UnsupportedError, warn
from rlike.language import r_function
from rlike.values import Value, Vector, as_strings, character, collation_key, logical


@r_function("getwd")
def _getwd() -> str:
    return Path.cwd().as_posix()


@r_function("setwd", invisible=True)
def _setwd(dir: str) -> str:
    previous = _getwd()
    try:
        os.chdir(path_to_read(dir))
    except OSError as error:
        raise RlikeError(
            f"cannot change working directory to '{dir}': {error.strerror}; "
            "if it is a folder on another machine, remove the line and run beside the data"
        ) from None
    return previous


@r_function("file.choose")
def _file_choose() -> None:
    raise UnsupportedError("file.choose() needs a dialog box; write the file's path instead")


@r_function("file.path")
def _file_path(*parts: Value, fsep: str = "/") -> Vector:
    texts = [["NA" if text is None else text for text in as_strings(part)] for part in parts]
    count = max(map(len, texts)) if texts and all(texts) else 0
    return character(fsep.join(each[at % len(each)] for each in texts) for at in range(count))


def _each_path(function: Callable[[str], str], paths: Value) -> Vector:
    return character(path and function(os.path.expanduser(path)) for path in as_strings(paths))


@r_function("basename")
def _basename(path: Value) -> Vector:
    return _each_path(lambda each: os.path.basename(each.rstrip("/")), path)


@r_function("dirname")
def _dirname(path: Value) -> Vector:
    return _each_path(lambda each: os.path.dirname(each.rstrip("/") or "/") or ".", path)


@r_function("path.expand")
def _path_expand(path: Value) -> Vector:
    return _each_path(str, path)


@r_function("normalizePath")
def _normalize_path(path: Value) -> Vector:
    return _each_path(lambda each: os.path.realpath(each) if os.path.exists(each) else each, path)


def _test_paths(test: Callable[[str], bool], parts: tuple[Value, ...]) -> Vector:
    paths = [path for part in parts for path in _path_expand(part).data]
    return logical([bool(path) and test(path) for path in paths])


@r_function("file.exists")
def _file_exists(*paths: Value) -> Vector:
    return _test_paths(lambda path: os.path.exists(path_to_read(path)), paths)


@r_function("dir.exists")
def _dir_exists(paths: Value) -> Vector:
    return _test_paths(lambda path: os.path.isdir(path_to_read(path)), (paths,))


@r_function("dir.create", invisible=True)
def _dir_create(path: str, show_warnings: bool = True, recursive: bool = False) -> bool:
    try:
        path_to_change(path).mkdir(parents=recursive)
    except OSError as error:
        if show_warnings:
            warn(f"cannot create dir '{path}': {error.strerror}")
        return False
    return True


def _remove(path: str) -> bool:
    try:
        os.remove(path_to_change(path))
    except OSError as error:
        warn(f"cannot remove file '{path}': {error.strerror}")
        return False
    return True


@r_function("file.remove")
def _file_remove(*paths: Value) -> Vector:
    return _test_paths(_remove, paths)


@r_function("unlink", invisible=True)
def _unlink(x: Value) -> int:
    """Removes files named in full: no folders and no wildcards. Gives 0 for success."""
    gone = _test_paths(lambda path: not os.path.lexists(path_to_read(path)) or _remove(path), (x,))
    return int(not gone.data.all())


@r_function("tempdir")
def _tempdir() -> str:
    return _scratch_folder()


@cache
def _scratch_folder() -> str:
    folder = tempfile.mkdtemp(prefix="rlike")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder).as_posix()


@r_function("tempfile")
def _tempfile(pattern: str = "file", tmpdir: str | None = None, fileext: str = "") -> str:
    return f"{tmpdir or _scratch_folder()}/{pattern}{os.urandom(6).hex()}{fileext}"


@r_function("list.files", "dir")
def _list_files(
    path: str = ".",
    pattern: str | None = None,
    all_files: bool = False,
    full_names: bool = False,
    recursive: bool = False,
    ignore_case: bool = False,
) -> Vector:
    found = {
        each.relative_to(root)
        for root in paths_to_list(path)
        for each in root.glob("**/*" if recursive else "*")
        if path_to_read(each).is_file() or (each.is_dir() and not recursive)
    }
    matches = compile_pattern(pattern or "", ignore_case).search
    names = [
        relative.as_posix()
        for relative in found
        if matches(relative.name) and (all_files or all(part[0] != "." for part in relative.parts))
    ]
    names.sort(key=collation_key)
    return character(f"{path}/{name}" if full_names else name for name in names)
