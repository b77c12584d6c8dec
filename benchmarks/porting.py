"""How long porting takes, and how much of every recorded transcript comes out as plain Python.

python -m benchmarks.porting
"""

import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

from rlike.port import port
from rlike.port.trial import rehearsed_session
from rlike.script.documents import chunks_to_run, read_document
from rlike.script.toplevel import run_entry
from rlike.script.transcripts import read_transcript

ROOT = Path(__file__).parents[1]
SCRIPTS = {
    "2,000 simulated fits": """
        slopes <- numeric(2000)
        x <- runif(50)
        for (i in 1:2000) slopes[i] <- coef(lm(y ~ x, data.frame(y = x + rnorm(50))))[2]
        sd(slopes)
    """,
    "a fit to a million rows": """
        d <- data.frame(x = rnorm(1e6), z = runif(1e6))
        d$y <- d$x + d$z + rnorm(1e6)
        summary(lm(y ~ x * z, data = subset(d, z > 0.1)))
    """,
}


def run(path):
    with rehearsed_session():
        for chunk in chunks_to_run(read_document(path)):
            for entry in chunk.entries():
                assert run_entry(entry) is None


def seconds(work, path):
    """The least processor time of three."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work(path)
        times.append(time.process_time() - start)
    return min(times)


def time_porting(folder):
    paths = {name: ROOT / "examples" / name for name in ("correlation.R", "effort.R")}
    for at, (name, code) in enumerate(SCRIPTS.items()):
        paths[name] = folder / f"script{at}.R"
        paths[name].write_text(code)
    print("| Script | One run, s | Porting, s | Runs |\n|---|--:|--:|--:|")
    for name, path in paths.items():
        once, porting = seconds(run, path), seconds(port, path)
        print(f"| {name} | {once:.3f} | {porting:.3f} | {porting / once:.1f} |")


def measure_share(folder):
    transcripts = sorted((ROOT / "tests" / "transcripts").rglob("*.Rout"))
    statements = left = agreeing = 0
    for transcript in transcripts:
        exchanges = read_transcript(transcript.read_text(encoding="utf-8"), strict=True)
        script = folder / "transcript.R"
        script.write_text("\n".join(each.code for each in exchanges), encoding="utf-8")
        result = port(script)
        statements, left = statements + result.statements, left + len(result.left_as_r)
        agreeing += not result.problems
        for problem in result.problems[:1]:
            print(f"{transcript.parent.name}/{transcript.stem}: {problem}", file=sys.stderr)
    print(f"{1 - left / statements:.1%} of {statements:,} statements are plain Python.")
    print(f"{agreeing} of {len(transcripts)} ported transcripts print the same text.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        with chdir(ROOT):
            time_porting(Path(name))
        with chdir(name):
            measure_share(Path(name))
