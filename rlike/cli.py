"""The `rlike` command."""

from __future__ import annotations

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from rlike.base.programming.process import Quit
from rlike.base.programming.sourcing import read_code
from rlike.errors import RlikeError
from rlike.script.runner import run_file
from rlike.script.transcripts import differences, read_transcript

_INTERRUPTED, _PIPE_CLOSED = 130, 141
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rlike", description="R's regression toolkit. With no command, an R console."
    )
    parser.set_defaults(command=_console)
    commands = parser.add_subparsers(title="commands")
    file = argparse.ArgumentParser(add_help=False)
    file.add_argument("file", type=Path)
    file.add_argument("--encoding", default="utf-8", help="the file's encoding (default: utf-8)")

    run = commands.add_parser("run", parents=[file], help="run an .R, .Rmd or .qmd file")
    run.add_argument("arguments", nargs="*", help="words for the script's commandArgs()")
    run.add_argument("--echo", action="store_true", help="show the code too, with prompts")
    run.add_argument("--keep-going", action="store_true", help="go on after an error")
    run.add_argument("--html", type=Path, metavar="OUT", help="write one page of it all instead")
    run.set_defaults(command=_run)

    check = commands.add_parser("check", parents=[file], help="replay a console transcript")
    check.add_argument("--strict", action="store_true", help="compare character for character")
    check.set_defaults(command=_check)

    port = commands.add_parser("port", parents=[file], help="write a script as checked Python")
    port.add_argument("-o", "--output", type=Path, metavar="OUT", help="a .py or .ipynb file")
    port.add_argument("--force", action="store_true", help="replace OUT if it exists")
    port.set_defaults(command=_port)
    return parser


# Commands with libraries of their own are imported on use, to keep the others quick to start.
def _console(options: argparse.Namespace) -> bool:
    import_module("rlike.script.console").run_console()
    return True


def _run(options: argparse.Namespace) -> bool:
    common = options.keep_going, options.encoding, options.arguments
    if options.html:
        write_report = import_module("rlike.script.report").write_report
        return write_report(options.file, options.html, *common)
    return run_file(options.file, options.echo, *common)


def _port(options: argparse.Namespace) -> bool:
    port_file = import_module("rlike.port").port_file
    return port_file(options.file, options.output, options.force, options.encoding)


def _check(options: argparse.Namespace) -> bool:
    exchanges = read_transcript(read_code(options.file, options.encoding), options.strict)
    total = sum(1 for exchange in exchanges if exchange.code.partition("#")[0].strip())
    if not total:
        raise RlikeError(f"{options.file} holds no statement after a '> ' prompt")
    count = 0
    for difference in differences(exchanges, options.strict):
        print(difference, end="\n\n")
        count += 1
    legend = " (- the transcript, + rlike)" * bool(count)
    print(f"{total - count} of {total} statements agree{legend}")
    return not count


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        succeeded = options.command(options)
        sys.stdout.flush()
    except Quit as request:
        return request.status
    except KeyboardInterrupt:
        print("Interrupted", file=sys.stderr)
        return _INTERRUPTED
    except RlikeError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        # Python flushes standard output on exit, which would fail a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return _PIPE_CLOSED
        print(f"Error: {error}", file=sys.stderr)
        return 1
    return 0 if succeeded else 1


def program() -> int:
    """`main` as the whole of a process, which can have the garbage collector to itself."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        return main()
    finally:
        gc.freeze()  # Spares a last search for garbage on the way out.
