"""Records a transcript from real R, or shows where rlike differs from R on a script.

    python tests/record.py script.R tests/transcripts/PACKAGE/topic.Rout
    python tests/record.py --diff script.R

A transcript can be given as the script, to record it afresh. The environment variable RLIKE_R
names the R program if it is not `R` on the path.
"""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from rlike.script.transcripts import differences, read_transcript


def run_r(code, keep_going=False):
    """R's finished process for some code, run in an empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        profile = Path(folder, ".Rprofile")
        profile.write_text("options(error = expression(cat('Error\\n')))\n" * keep_going)
        return subprocess.run(
            [os.environ.get("RLIKE_R", "R"), "--quiet", "--no-save"],
            input=code,
            cwd=folder,
            env=os.environ | {"LC_ALL": "C.UTF-8", "R_PROFILE_USER": str(profile)},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )


def differences_from_r(transcript):
    """The statements where rlike differs. Where R fails, any failure of rlike's agrees."""
    exchanges = read_transcript(transcript, strict=True)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        found = [
            each
            for each in differences(exchanges, strict=True)
            if each.exchange.answer[-1:] != ["Error"] or "Error" not in "".join(each.ours[-1:])
        ]
    return found, sum(1 for each in exchanges if each.code.partition("#")[0].strip())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path)
    parser.add_argument("transcript", type=Path, nargs="?")
    parser.add_argument("--diff", action="store_true")
    options = parser.parse_args()
    code = options.script.read_text(encoding="utf-8")
    if options.script.suffix == ".Rout":
        code = "\n".join(each.code for each in read_transcript(code, strict=True))
    result = run_r(code.rstrip() + "\n", keep_going=options.diff)
    if result.returncode:
        sys.exit(f"R failed:\n{result.stdout[-300:]}{result.stderr[-1000:]}")
    if options.transcript:
        options.transcript.parent.mkdir(parents=True, exist_ok=True)
        options.transcript.write_text(result.stdout, encoding="utf-8")
    found, total = differences_from_r(result.stdout)
    print(*found, f"{total - len(found)} of {total} agree (- R, + rlike)", sep="\n\n")


if __name__ == "__main__":
    main()
