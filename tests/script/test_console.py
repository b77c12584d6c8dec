import io
import sys
from pathlib import Path

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from rlike import r
from rlike.cli import main
from rlike.script.completion import completions

CTRL_C, CTRL_D, UP = "\x03", "\x04", "\x1b[A"


@pytest.fixture
def console(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)

    def console(keys):
        with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
            keyboard.send_text(keys + CTRL_D)
            assert main([]) == 0
        return capsys.readouterr()

    return console


def test_continuation_errors_and_ctrl_c_keep_the_workspace(console):
    out, err = console(f"x <- c(1,\r2)\rnothing\rx <- c(9,\r{CTRL_C}x\r")
    assert out == "[1] 1 2\n"
    assert "object 'nothing' not found" in err


def test_pasted_lines_lose_their_prompts_and_answers(console):
    assert console("\x1b[200~> sum(1,\n+ 2)\n[1] 3\n> 4\n[1] 4\x1b[201~\r").out == "[1] 3\n[1] 4\n"


def test_history_is_kept(console):
    console("40 + 2\r")
    assert "40 + 2" in Path(".rlike_history").read_text()


def test_help(console):
    assert "lm(formula, data" in console("?lm\r").err


def test_with_no_display_a_figure_is_one_file_kept_up_to_date(console, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    console("plot(1:3)\rabline(h = 2)\r")
    assert [path.name for path in Path().glob("*.png")] == ["Rplot-1.png"]


def test_piped_input(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("1 +\n2\nq()\n4\n"))
    assert main([]) == 0
    assert capsys.readouterr().out == "[1] 3\n"


def test_completion():
    r("trial <- data.frame(dose = 1:3, `dry weight` = c(2, 1, 5), check.names = FALSE)")
    r("fit <- lm(dist ~ speed, cars)")
    assert completions("mean(trial$d") == ("d", ["dose", "`dry weight`"])
    assert completions("fit$model$sp") == ("sp", ["speed"])
    assert completions("lm(y ~ do")[1][0] == "dose"
    assert completions("lm(mpg ~ ", ", data = mtcars)")[1][:3] == ["mpg", "cyl", "disp"]
    assert "shapiro.test" in completions("shap")[1]
    assert completions("nothing$") == ("", [])
