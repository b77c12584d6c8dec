from pathlib import Path

import pytest

from rlike import RlikeError, r


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ('sprintf("%d", 1.5)', "use format %f"),
        ('sprintf("%f", "a")', "use format %s"),
        ('sprintf("%s %s", 1)', "too few arguments"),
        ('sprintf("100%")', "write % as %%"),
        ('sprintf("%999999999999d", 1L)', "beyond the limit"),
        ('strrep("ab", 1e12)', "beyond the limit"),
        ('grepl("(", "a")', "invalid regular expression"),
        ('grepl("[[:alphabet:]]", "a")', "alphabet"),
        ('as.Date("31.01.2020")', "31.01.2020"),
        ("print(pi, digits = 30)", "digits"),
        ("print(1, colour = 2)", "colour"),
        ("cat(list(1:2))", "type 'list'"),
        ("cat(sum)", "cannot be handled"),
        ('nchar(factor("a"))', "as.character"),
        ("printCoefmat(1:3)", "matrix"),
        ("symnum(2)", "between 0 and 1"),
        ('sink("no/such/folder/log.txt")', "cannot write"),
        ('knitr::kable(cars, format = "latex")', "format"),
    ],
)
def test_a_mistake_is_named(code, cause):
    with pytest.raises(RlikeError, match=cause):
        r(code)


def test_messages_go_to_standard_error(capsys):
    r('message("n = ", 3); cat("x", file = stderr())')
    assert capsys.readouterr() == ("", "n = 3\nx")


def test_a_split_sink_writes_to_both(capsys):
    r('sink("log.txt", split = TRUE); cat("both\\n"); sink(); cat("console\\n")')
    assert Path("log.txt").read_text() == "both\n"
    assert capsys.readouterr().out == "both\nconsole\n"


def test_the_console_returns_after_an_error_in_capture_output(capsys):
    r('try(capture.output(stop("no")), silent = TRUE); cat("back")')
    assert capsys.readouterr().out == "back"
