"""Times one case at one size for every contestant, and checks that their answers agree."""

import contextlib
import io
import sys
import time
import tracemalloc
import warnings
from dataclasses import dataclass, field
from functools import partial

import numpy as np

import rlike
from rlike.language import evaluate, global_environment
from rlike.script.toplevel import fresh_session
from rlike.syntax import parse_expression
from rlike.values import to_r


@dataclass
class Measurement:
    name: str
    size: int
    target: float
    python: float | None = None
    script: float = 0
    peers: dict[str, float] = field(default_factory=dict)
    peak_bytes: int = 0
    disagreeing: list[str] = field(default_factory=list)

    @property
    def rival(self):
        return min(self.peers, key=self.peers.get, default=None)

    @property
    def ratio(self):
        """How many times faster than the rival the slower of rlike's two ways is."""
        return self.peers[self.rival] / max(self.script, self.python or 0) if self.peers else np.inf


def timed(work, budget):
    """The first result, and the best time of several rounds on the schedule of R's timer."""

    def clock(count):
        start = time.perf_counter()
        for _ in range(count):
            result = work()
        return result, (time.perf_counter() - start) / count

    rlike.set_seed(1)
    modules = len(sys.modules)
    result, best = clock(1)
    # The first call may have had to import something.
    if best < 3 * budget or len(sys.modules) > modules:
        best = min(best, clock(1)[1])
    count = max(1, int(0.01 / max(best, 1e-6)))
    rounds = min(5, int(budget / (count * best)))
    return result, min([best, *(clock(count)[1] for _ in range(rounds))])


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _script(code):
    """A function that runs some R code in rlike. Like R's, the code is parsed beforehand."""
    return partial(evaluate, parse_expression(f"{{ {code} }}"), global_environment())


def _answer_of(case, result):
    global_environment().assign("result", to_r(result))
    return _script(f"as.numeric(unlist({{ {case.answer} }}))")().data


def measure(case, size, is_small, r_processes, budget, seed):
    variables = case.data(np.random.default_rng(seed), size)
    found = Measurement(case.name, size, case.small_target if is_small else case.target)
    quiet = contextlib.redirect_stdout(io.StringIO())
    with fresh_session(), quiet, warnings.catch_warnings(action="ignore"):
        for name, value in variables.items():
            global_environment().assign(name, to_r(value))
        _script(case.setup)()
        result, found.script = timed(_script(case.r), budget)
        answers = {"script": _answer_of(case, result)}
        arguments = variables | (case.python_setup(**variables) if case.python_setup else {})
        if case.python:
            result, found.python = timed(partial(case.python, **arguments), budget)
            answers["Python"] = _answer_of(case, result)
        if not is_small:
            found.peak_bytes = peak_bytes(_script(case.r))
        for name, peer in case.peers.items():
            if callable(peer) and not (is_small and case.in_r):
                answers[name], found.peers[name] = timed(partial(peer, **arguments), budget)
    codes = {"R": case.r} if case.in_r else {}
    if not is_small:
        codes |= {name: peer for name, peer in case.peers.items() if isinstance(peer, str)}
    for r in r_processes[-1:] if is_small else r_processes:
        codes = _measure_in_r(r, codes, case, variables, found, answers, budget)
    expected = answers.get("R", answers["script"])
    found.disagreeing = [name for name, got in answers.items() if not _agree(got, expected, case)]
    return found


def _measure_in_r(r, codes, case, variables, found, answers, budget):
    """Time the codes, and return those that might yet be the fastest with fewer BLAS threads."""
    if not codes:
        return codes
    r.define(variables)
    r.run(case.setup + "\nNULL")
    threaded = {}
    for name, code in codes.items():
        seconds, is_threaded = r.seconds(code, budget)
        found.peers[name] = min(seconds, found.peers.get(name, np.inf))
        if name not in answers:
            answers[name] = r.answer(case.answer if name == "R" else "result")
        if is_threaded:
            threaded[name] = code
    best = found.peers[found.rival]
    return {name: code for name, code in threaded.items() if found.peers[name] < 2 * best}


def _agree(got, expected, case):
    if got is None or not np.size(got):
        return True
    got = np.asarray(got, dtype=float).ravel("F")
    floor = case.tolerance * np.abs(expected[np.isfinite(expected)]).max(initial=0)
    is_alike = got.shape == expected.shape
    return is_alike and np.allclose(got, expected, case.tolerance, floor, equal_nan=True)
