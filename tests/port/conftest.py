from pathlib import Path

import pytest

from rlike.port import port


@pytest.fixture
def ported():
    """Ports some R code, and insists that the result was checked."""

    def run(code):
        Path("script.R").write_text(code, encoding="utf-8")
        result = port(Path("script.R"))
        assert not result.problems, result.script
        return result

    return run
