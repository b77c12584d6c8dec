import json
import runpy
from pathlib import Path

from rlike.cli import main


def test_writes_a_program_that_runs_and_draws(capsys):
    Path("a.R").write_text("x <- c(1, 2, 6)\nmean(x)\nplot(x)\ntry(1)\n")
    assert main(["port", "a.R"]) == 0
    report = capsys.readouterr().out
    assert "3 of 4 statements" in report
    assert "line 4 is left as R" in report
    assert sorted(each.name for each in Path().iterdir()) == ["a.R", "a.py"]
    runpy.run_path("a.py")
    assert capsys.readouterr().out == "[1] 3\n[1] 1\n"
    assert Path("a-1.png").exists()


def test_keeps_an_existing_file_unless_forced(capsys):
    Path("a.R").write_text("1")
    Path("a.py").write_text("mine")
    assert main(["port", "a.R"]) == 1
    assert "--force" in capsys.readouterr().err
    assert Path("a.py").read_text() == "mine"
    assert main(["port", "a.R", "--force"]) == 0
    assert "show(1)" in Path("a.py").read_text()


def test_never_changes_the_users_files(tmp_path, ported):
    Path("kept.csv").write_text("x\n1\n")
    Path("log.txt").write_text("old\n")
    code = f"""
    d <- read.csv("kept.csv")
    write.csv(d + 1, "{tmp_path.as_posix()}/kept.csv", row.names = FALSE)
    read.csv("kept.csv")$x
    cat("new\\n", file = "log.txt", append = TRUE)
    readLines("log.txt")
    file.remove("kept.csv")
    file.exists("kept.csv")
    dir.create("out")
    setwd("out")
    saveRDS(d, "../d.rds")
    png("figure.png"); plot(1); invisible(dev.off())
    list.files("..")
    """
    assert ported(code).output.splitlines() == [
        "[1] 2",
        '[1] "old" "new"',
        "[1] TRUE",
        "[1] FALSE",
        '[1] "d.rds"    "log.txt"  "out"      "script.R"',
    ]
    assert Path.cwd() == tmp_path
    assert sorted(each.name for each in Path().iterdir()) == ["kept.csv", "log.txt", "script.R"]
    assert (Path("kept.csv").read_text(), Path("log.txt").read_text()) == ("x\n1\n", "old\n")


def test_a_script_that_cannot_run_is_ported_unchecked(capsys):
    Path("a.R").write_text('k <- 2\nd <- read.csv("later.csv")\nk * mean(d$x[-1])\n')
    assert main(["port", "a.R"]) == 1
    assert "line 2: cannot open file 'later.csv'" in capsys.readouterr().out
    assert "UNCHECKED" in Path("a.py").read_text()
    Path("later.csv").write_text("x\n9\n1\n2\n")
    runpy.run_path("a.py")
    assert capsys.readouterr().out == "[1] 3\n"


def test_a_line_that_is_not_r_becomes_a_comment(capsys):
    Path("a.R").write_text("x <- 1\nthis is prose\nx\n")
    assert main(["port", "a.R"]) == 1
    assert "line 2: " in capsys.readouterr().out
    assert "x = 1\n# Not R: this is prose\nshow(x)" in Path("a.py").read_text()


def test_r_markdown_becomes_a_notebook():
    Path("a.Rmd").write_text(
        "Words.\n\n```{r}\n1 + 1\ntry(2) # two\n```\n\n```{r eval=FALSE}\nstop()\n```\n"
    )
    assert main(["port", "a.Rmd", "-o", "a.ipynb"]) == 0
    cells = json.loads(Path("a.ipynb").read_text())["cells"]
    assert cells[2]["source"][-1] == 'r("print(try(2))");'
    assert [(each["cell_type"], each["source"][0]) for each in cells[1:]] == [
        ("markdown", "Words."),
        ("code", "show(1 + 1)\n"),
        ("markdown", "Not run:\n"),
    ]


def test_output_that_varies_is_not_called_checked(capsys):
    Path("a.R").write_text("1\ntempfile()\n")
    assert main(["port", "a.R"]) == 1
    assert "line 2: the Python program printed other text" in capsys.readouterr().out
