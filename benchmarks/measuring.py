"""Times one case at one size for every contestant, and checks that their answers agree."""

import contextlib
import gc
import io
import time
import tracemalloc
import warnings
from dataclasses import dataclass, field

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


def seconds(work, budget):
    """The best time of several rounds; the same schedule as R's timer follows."""

    def clock(count):
        start = time.perf_counter()
        for _ in range(count):
            work()
        return (time.perf_counter() - start) / count

    best = clock(1)
    # The first call may have had to import something.
    best = min(best, clock(1)) if best < 10 * budget else best
    count = max(1, int(0.02 / max(best, 1e-6)))
    return min([best, *(clock(count) for _ in range(min(7, int(budget / (count * best)))))])


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _r(code):
    return evaluate(parse_expression(f"{{ {code} }}"), global_environment())


def _answer_of(case, work):
    rlike.set_seed(1)
    global_environment().assign("result", to_r(work()))
    return _r(f"as.numeric(unlist({{ {case.answer} }}))").data


def measure(case, size, is_small, r_processes, budget, seed):
    variables = case.data(np.random.default_rng(seed), size)
    found = Measurement(case.name, size, case.small_target if is_small else case.target)
    quiet = contextlib.redirect_stdout(io.StringIO())
    with fresh_session(), quiet, warnings.catch_warnings(action="ignore"):
        for name, value in variables.items():
            global_environment().assign(name, to_r(value))
        _r(case.setup)
        answers = {"script": _answer_of(case, lambda: _r(case.r))}
        found.script = seconds(lambda: _r(case.r), budget)
        arguments = variables | (case.python_setup(**variables) if case.python_setup else {})
        if case.python:
            found.python = seconds(lambda: case.python(**arguments), budget)
            answers["Python"] = _answer_of(case, lambda: case.python(**arguments))
        if not is_small:
            found.peak_bytes = peak_bytes(lambda: _r(case.r))
        for name, peer in case.peers.items():
            if callable(peer) and not (is_small and case.in_r):
                answers[name] = peer(**arguments)
                found.peers[name] = seconds(lambda peer=peer: peer(**arguments), budget)
    gc.collect()
    for r in r_processes[: 1 if is_small else None]:
        _measure_in_r(r, case, variables, found, answers, budget, is_small)
    expected = answers.get("R", answers["script"])
    found.disagreeing = [name for name, got in answers.items() if not _agree(got, expected, case)]
    return found


def _measure_in_r(r, case, variables, found, answers, budget, is_small):
    codes = {"R": case.r} if case.in_r else {}
    if not is_small:
        codes |= {name: peer for name, peer in case.peers.items() if isinstance(peer, str)}
    if not codes:
        return
    r.define(variables)
    r.run(case.setup + "\nNULL")
    for name, code in codes.items():
        found.peers[name] = min(r.seconds(code, budget), found.peers.get(name, np.inf))
        if name not in answers:
            answers[name] = r.answer(code, case.answer if name == "R" else "result")


def _agree(got, expected, case):
    if got is None or not np.size(got):
        return True
    got = np.asarray(got, dtype=float).ravel("F")
    floor = case.tolerance * np.abs(expected[np.isfinite(expected)]).max(initial=0)
    is_alike = got.shape == expected.shape
    return is_alike and np.allclose(got, expected, case.tolerance, floor, equal_nan=True)
