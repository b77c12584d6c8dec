"""Times whole processes, from start to exit, and prints a Markdown table.

python -m benchmarks.whole_process
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent.resolve() / "examples"
TABLE = EXAMPLES / "simulated_projects.csv"
ROUNDS = 7

FIRST_SUMMARY = {
    "Python": f"""
import pandas as pd
from rlike import lm
print(lm("log(effort) ~ factor(co) * log(loc)", pd.read_csv("{TABLE}")).summary())
""",
    "R": f'summary(lm(log(effort) ~ factor(co) * log(loc), read.csv("{TABLE}")))',
    "statsmodels": f"""
import numpy as np, pandas as pd
from statsmodels.formula.api import ols
print(ols("np.log(effort) ~ C(co) * np.log(loc)", pd.read_csv("{TABLE}")).fit().summary())
""",
}
FIRST_LECTURE = {
    "Python": (EXAMPLES / "correlation.py").read_text(),
    "R": (EXAMPLES / "correlation.R").read_text(),
    "statsmodels": """
import matplotlib.pyplot as plt, pandas as pd
from statsmodels.formula.api import ols
from statsmodels.graphics.regressionplots import abline_plot
community = pd.DataFrame({
    "accidents": [1, 4, 5, 4, 3, 4, 2, 1, 4, 2],
    "vehicles": [4, 10, 15, 12, 8, 16, 5, 7, 9, 10],
    "police": [20, 6, 2, 8, 9, 8, 12, 15, 10, 10],
})
print(community, community.corr(), community.corr("spearman"), community.var(ddof=0))
model = ols("vehicles ~ accidents", community).fit()
plt.scatter(community["accidents"], community["vehicles"])
abline_plot(model_results=model, ax=plt.gca()).savefig("correlation.png")
print(model.params, model.summary())
""",
}


def best_seconds(work):
    """The contestants take turns, so that a slow moment does not fall on one alone."""
    rscript = Path(os.environ.get("RLIKE_R", "R")).with_name("Rscript")
    commands = {
        "Python": [sys.executable, "-c", work["Python"]],
        "script": [sys.executable, "-m", "rlike", "run", "work.R"],
        "statsmodels": [sys.executable, "-c", work["statsmodels"]],
        "Rscript": [rscript, "work.R"],
    }
    best = dict.fromkeys(commands, float("inf"))
    environment = os.environ | {"PYTHONPATH": str(EXAMPLES.parent)}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "work.R").write_text(work["R"])
        for name, command in [*commands.items()] * ROUNDS:
            start = time.perf_counter()
            subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def main():
    print("| Whole process | Python | Script | statsmodels | Ratio | Rscript | Ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, work in {"First summary": FIRST_SUMMARY, "First lecture": FIRST_LECTURE}.items():
        best = best_seconds(work)
        cells = [f"{best[way]:.2f} s" for way in ("Python", "script")]
        for peer in ("statsmodels", "Rscript"):
            ratios = " / ".join(f"{best[peer] / best[way]:.1f}x" for way in ("Python", "script"))
            cells += [f"{best[peer]:.2f} s", ratios]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
