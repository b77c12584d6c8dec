from pathlib import Path

from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

import rlike


def test_cells_in_a_real_kernel(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(rlike.__file__).parent.parent))
    cells = [
        "%load_ext rlike\nimport rlike\nd = rlike.data('cars').head(20)",
        "%%rlike\nfit <- lm(dist ~ speed, d)\nnobs(fit)\nplot(d)\nabline(fit)\nk <- 2",
        "fit.nobs() * k",
        "fit.summary()",
        "fit.anova()",
        "%%rlike\nnothing",
    ]
    notebook = new_notebook(cells=[new_code_cell(cell) for cell in cells])
    NotebookClient(notebook, timeout=120, allow_errors=True).execute()
    _, r_cell, shared, summary, anova, mistake = (cell.outputs for cell in notebook.cells)
    assert r_cell[0].text == "[1] 20\n"
    assert ["image/png" in output.data for output in r_cell[1:]] == [True]
    assert shared[0].data["text/plain"] == "40.0"
    assert "Residual standard error" in summary[0].data["text/plain"]
    assert "Analysis of Variance Table" in anova[0].data["text/html"]
    assert "object 'nothing' not found" in str(mistake)
    assert "Traceback" not in str(mistake)
