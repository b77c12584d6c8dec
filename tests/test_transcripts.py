"""Every file under transcripts/ was recorded from R, and must replay character for character."""

from pathlib import Path

import pytest

from rlike.script.transcripts import differences, read_transcript

FOLDER = Path(__file__).parent / "transcripts"


def replay(path):
    exchanges = read_transcript(path.read_text(encoding="utf-8"), strict=True)
    assert len(exchanges) > 1
    return "\n\n".join(map(str, differences(exchanges, strict=True)))


@pytest.mark.parametrize(
    "path", sorted(FOLDER.rglob("*.Rout")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_transcript(path):
    if report := replay(path):
        pytest.fail(report, pytrace=False)
