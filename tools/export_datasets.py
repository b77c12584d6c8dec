"""Export the data sets of installed R packages to rlike/datasets; docs/data.md has the format.

Usage: python tools/export_datasets.py [path to Rscript]
"""

import json
import os
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

TOOLS = Path(__file__).parent
PACKAGES = ["datasets", "MASS", "carData", "faraway", "boot", "ISLR", "lmtest", "sandwich"]
MAX_COMPRESSED_BYTES = 120_000
LARGE_BUT_OFTEN_TAUGHT = {"Vocab", "Default"}


def members(rscript: str, package: str) -> Iterator[tuple[str, bytes]]:
    """The path within the archive and the JSON of each data set that is worth its size."""
    dump = subprocess.run(
        [rscript, TOOLS / "dump_datasets.R", package],
        stdout=subprocess.PIPE,
        env=os.environ | {"LC_ALL": "C.UTF-8"},
        check=True,
    )
    for entry in map(json.loads, dump.stdout.splitlines()):
        text = json.dumps(entry["value"], separators=(",", ":"), ensure_ascii=False).encode()
        small = len(zlib.compress(text)) <= MAX_COMPRESSED_BYTES
        if small or entry["name"] in LARGE_BUT_OFTEN_TAUGHT:
            yield f"{entry['topic']}/{entry['name']}.json", text
        else:
            print(f"{entry['name']}: too large", file=sys.stderr)


def export(rscript: str, package: str) -> None:
    folder = TOOLS.parent / "rlike" / "datasets" / package
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / "data.zip", "w") as archive:
        for path, text in members(rscript, package):
            # A bare ZipInfo has a fixed date, so the same data give the same archive.
            archive.writestr(zipfile.ZipInfo(path), text, zipfile.ZIP_DEFLATED, compresslevel=9)


if __name__ == "__main__":
    for package in PACKAGES:
        export(sys.argv[1] if len(sys.argv) > 1 else "Rscript", package)
