import re
from pathlib import Path

from rlike.cli import main


def page_of(text, name="notes.Rmd", status=0):
    Path(name).write_text(text, encoding="utf-8")
    assert main(["run", "--html", "out.html", name]) == status
    return Path("out.html").read_text(encoding="utf-8").partition("<body>")[2]


def test_code_output_and_figures_stand_in_order():
    page = page_of("1 + 1\nplot(1:3)\nabline(h = 2)\n'after'\n", "a.R")
    kinds = re.findall(r'<pre class="(\w+)"|<(img) [^>]*src="data:image/png', page)
    assert ["".join(kind) for kind in kinds] == ["code", "output", "code", "img", "code", "output"]
    assert not list(Path().glob("*.png"))


def test_prose_inline_code_and_chunk_options():
    page = page_of(
        "---\ntitle: 'Cars & speed'\n---\n## Fit\n```{r, echo=FALSE}\nhidden <- pi\nhidden\n```\n"
        "It is *about* `r hidden`.\n```{r include=FALSE}\n'secret'\n```\n"
    )
    assert "<h1>Cars &amp; speed</h1>" in page
    assert "<h2>Fit</h2>" in page
    assert "It is <em>about</em> 3.141593." in page
    assert "[1] 3.141593" in page
    assert "hidden" not in page
    assert "secret" not in page


def test_text_stays_text():
    page = page_of(
        "<script>1</script> ![x](http://example.org/x.png) `r '<b>*v*</b>'`\n"
        "```{r}\ncat('<b>$title</b>\\n'); warning('<b>')\nstop('<b>')\n```\n",
        status=1,
    )
    assert not re.search("<(script|b|em|img)>|<img", page)
    assert "&lt;b&gt;$title&lt;/b&gt;" in page
    assert '<pre class="error">' in page


def test_the_script_is_never_overwritten():
    Path("a.R").write_text("1")
    assert main(["run", "--html", "a.R", "a.R"]) == 1
    assert Path("a.R").read_text() == "1"
