"""Runs the benchmarks and prints a Markdown table, furthest from its target first."""

import argparse
import importlib
import pkgutil
import re
import sys
from contextlib import closing

from benchmarks import cases
from benchmarks.coverage import untimed_functions
from benchmarks.measuring import measure
from benchmarks.real_r import RealR

HEADER = """\
| Work | n | Python | Script | Fastest peer | Ratio | Target | Peak MB |
|---|--:|--:|--:|---|--:|--:|--:|"""


def all_cases(pattern):
    for module in pkgutil.iter_modules(cases.__path__):
        for case in importlib.import_module(f"{cases.__name__}.{module.name}").CASES:
            if re.search(pattern, f"{module.name}: {case.name}"):
                yield case


def duration(seconds):
    if seconds is None:
        return ""
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def row(found):
    cells = [found.name, f"{found.size:,}", duration(found.python), duration(found.script)]
    if found.peers:
        ratio = f"{found.ratio:.{1 if found.ratio < 10 else 0}f}x"
        cells.append(f"{found.rival} {duration(found.peers[found.rival])}")
        cells += [ratio if found.ratio >= found.target else f"**{ratio}**", f"{found.target:g}x"]
    else:
        cells += ["none", "", ""]
    cells.append(f"{found.peak_bytes / 1e6:.0f}" if found.peak_bytes else "")
    if found.disagreeing:
        cells[0] += f" (ANSWERS DIFFER: {', '.join(found.disagreeing)})"
    return f"| {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regex for 'module: case name'")
    parser.add_argument("--only", choices=["small", "large"])
    parser.add_argument("--scale", type=float, default=1, help="multiplies the large sizes")
    parser.add_argument("--budget", type=float, default=0.1, help="seconds of repeats for each")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-r", action="store_true", help="leave R out")
    options = parser.parse_args()
    results, failed = [], False
    with closing(RealR(threads=1)) as one_thread, closing(RealR(threads=2)) as two_threads:
        processes = [] if options.no_r else [two_threads, one_thread]
        for case in all_cases(options.pattern):
            sizes = {"small": case.small, "large": case.large and int(case.large * options.scale)}
            for label, size in sizes.items():
                if not size or options.only not in (None, label):
                    continue
                try:
                    found = measure(
                        case, size, label == "small", processes, options.budget, options.seed
                    )
                except Exception as problem:
                    print(f"FAILED {case.name} at {size}: {problem!r}", file=sys.stderr)
                    failed = True
                else:
                    print(row(found), file=sys.stderr, flush=True)
                    results.append(found)
    results.sort(key=lambda found: found.ratio / found.target)
    print(HEADER, *map(row, results), sep="\n")
    if untimed := untimed_functions(all_cases("")):
        print("No case times:", *untimed, file=sys.stderr)
    return failed or any(found.disagreeing for found in results)


sys.exit(main())
