"""The examples in the manual run, and print what it says they print."""

import doctest
import re
import runpy
from pathlib import Path

import pytest

from rlike.script.transcripts import differences, read_transcript

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


class BlankLinesAreSpace(doctest.OutputChecker):
    """Lets a page show R's blank lines as they are, not as <BLANKLINE>."""

    def check_output(self, want, got, optionflags):
        return super().check_output(want, got, doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)


@pages_with("pycon")
def test_python_examples(page):
    text = "\n".join(re.sub(r"\n\s*\n", "\n", block) for block in blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    report = []
    outcome = doctest.DocTestRunner(BlankLinesAreSpace()).run(examples, out=report.append)
    assert outcome.attempted
    assert not outcome.failed, "".join(report)


@pages_with("rconsole")
def test_r_examples(page):
    exchanges = read_transcript("".join(blocks(page, "rconsole")))
    assert exchanges
    assert [str(each) for each in differences(exchanges)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)[^)]*\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_function_reference_is_current():
    expected = runpy.run_path(str(ROOT / "tools" / "list_functions.py"))["page"]()
    is_current = (ROOT / "docs" / "functions.md").read_text(encoding="utf-8") == expected
    assert is_current, "run python tools/list_functions.py"
