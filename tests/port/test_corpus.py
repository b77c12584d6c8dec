"""Whole scripts: the lectures, course handouts, and a sample of the transcripts recorded from R."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rlike.port import port
from rlike.script.transcripts import read_transcript

TESTS = Path(__file__).parents[1]
HANDOUTS = sorted((TESTS / "port" / "handouts").iterdir())
SAMPLE = [
    "lectures/prediction",
    "base/frames/groups",
    "language/indexing",
    "base/matrices/fits_by_hand",
]


@pytest.mark.parametrize("name", ["correlation", "effort"])
def test_a_lecture_is_all_python(name, monkeypatch):
    monkeypatch.chdir(TESTS.parent)
    result = port(Path("examples", f"{name}.R"))
    assert (result.problems, result.left_as_r) == ([], [])


def test_handouts_are_python_that_ruff_accepts():
    reasons = []
    for path in HANDOUTS:
        result = port(path)
        assert not result.problems, path.name
        reasons += [reason for _, reason in result.left_as_r]
        Path(f"{path.stem}.py").write_text(result.script, encoding="utf-8")
    assert reasons == ["Python has no faithful form of `tryCatch` here"]
    if ruff := shutil.which("ruff", path=Path(sys.executable).parent):
        command = [ruff, "check", "--isolated", "--no-cache", "--select", "E,F,W,I"]
        check = subprocess.run([*command, "--ignore", "E501"], capture_output=True, text=True)
        assert check.returncode == 0, check.stdout


@pytest.mark.parametrize("name", SAMPLE)
def test_a_ported_transcript_prints_what_r_did(name, ported):
    text = (TESTS / "transcripts" / f"{name}.Rout").read_text(encoding="utf-8")
    exchanges = read_transcript(text, strict=True)
    result = ported("\n".join(each.code for each in exchanges))
    assert result.output.splitlines() == [line for each in exchanges for line in each.answer]
    assert len(result.left_as_r) <= 0.1 * result.statements
