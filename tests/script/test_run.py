import subprocess
import sys
from pathlib import Path

import pytest

import rlike
from rlike.cli import main


@pytest.fixture
def run(capsys):
    def run(code, *options, name="script.R"):
        Path(name).write_bytes(code if isinstance(code, bytes) else code.encode())
        status = main(["run", *options, name])
        return status, *capsys.readouterr()

    return run


def test_output_is_what_rscript_prints(run):
    assert run("x <- 1:3\nx\ninvisible(2); (y <- 'a')\n") == (0, '[1] 1 2 3\n[1] "a"\n', "")


def test_echo_is_the_console_transcript(run):
    _, out, _ = run("# note\nf <- function(x)\n  x + 1\n\nf(1); f(2)", "--echo")
    assert out == "> # note\n> f <- function(x)\n+   x + 1\n> \n> f(1); f(2)\n[1] 2\n[1] 3\n> \n"


def test_an_error_gives_file_line_and_caret(run):
    status, out, err = run("speed <- 1\nspeed\n1 + sped\n2\n")
    assert (status, out) == (1, "[1] 1\n")
    assert err == (
        "Error: script.R:3: object 'sped' not found; did you mean 'speed'?\n"
        "  1 + sped\n      ^^^^\n"
    )


def test_statements_before_a_syntax_error_run(run):
    status, out, err = run("1\nf <- function() {\n  2 +* 3\n}\n")
    assert (status, out) == (1, "[1] 1\n")
    assert "script.R:3: unexpected '*'" in err


def test_keep_going_reports_and_exits_1(run):
    status, out, err = run("stop('first')\n1 1\n2\n", "--keep-going")
    assert (status, out) == (1, "[1] 2\n")
    assert err.count("Error: script.R") == 2


def test_warnings_go_to_standard_error(run):
    assert run("sqrt(-1)") == (0, "[1] NaN\n", "Warning: script.R:1: NaNs produced\n")


def test_recycling_down_a_column_is_noted(run):
    status, out, err = run("d <- data.frame(x = 1:4); d$co <- 1:2; d$co")
    assert (status, out) == (0, "[1] 1 2 1 2\n")
    assert "'co' was filled by repeating 2 values down 4 rows" in err


def test_an_unsupported_package_is_noted_and_its_functions_fail_by_name(run):
    code = "library(ggplot2); install.packages('x'); View(cars); ?lm\n1\nggplot(cars)"
    status, out, err = run(code)
    assert (status, out) == (1, "[1] 1\n")
    assert "package 'ggplot2'" in err
    assert 'could not find function "ggplot"' in err


def test_an_unsupported_argument_is_refused_by_name(run):
    assert "does not support the argument 'colour'" in run("identical(1, 1, colour = 2)")[2]


def test_a_script_cannot_hide_a_gap_in_rlike_with_try(run):
    assert '"nls"' in run("try(nls(y ~ x), silent = TRUE)")[2]


def test_quit_sets_the_status(run):
    assert run("1; quit(status = 3); 2") == (3, "[1] 1\n", "")


def test_figures_are_saved_under_new_names(run):
    Path("script-1.png").write_text("mine")
    assert run("plot(dist ~ speed, cars); abline(h = 1)")[2] == "Figure saved as script-2.png\n"
    assert Path("script-1.png").read_text() == "mine"
    assert Path("script-2.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["notes.Rmd", "notes.qmd"])
def test_markdown_runs_its_chunks(run, name):
    text = (
        "```{r setup, include=FALSE}\nknitr::opts_chunk$set(echo = TRUE)\n```\nProse\n"
        "```{r}\n1\n```\n```{r, eval=FALSE}\n2\n```\n```{r}\n#| eval: false\n3\n```\n"
        "```{python}\n4\n```\n```{r}\nnothing\n```\n"
    )
    status, out, err = run(text, name=name)
    assert (status, out) == (1, "[1] 1\n")
    assert f"{name}:19: object 'nothing' not found" in err


def test_files_as_windows_saves_them(run):
    assert run("\ufeffx <- 'é'\r\nx\r\n") == (0, '[1] "é"\n', "")
    assert "give its encoding" in run("'é'".encode("latin1"))[2]
    assert run("'é'".encode("latin1"), "--encoding", "latin1")[1] == '[1] "é"\n'


def test_a_missing_file_is_named(capsys):
    assert main(["run", "absent.R"]) == 1
    assert "cannot open file 'absent.R'" in capsys.readouterr().err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_closed_pipe_and_a_full_disk_end_cleanly():
    Path("long.R").write_text("for (i in 1:5000) print(1:100)")
    command = [sys.executable, "-m", "rlike", "run", str(Path("long.R").resolve())]
    options = {"cwd": Path(rlike.__file__).parent.parent, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 141)
    with open("/dev/full", "w") as full:
        result = subprocess.run(command, stdout=full, check=False, **options)
    assert result.returncode == 1
    assert "No space left" in result.stderr
    assert "Traceback" not in result.stderr
