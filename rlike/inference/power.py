"""Power and sample size for t tests and one-way layouts."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Literal

from rlike.base.distributions import pf, pt, qf, qt
from rlike.display import FormatStyle, PrintStyle, format_values, printer
from rlike.errors import RlikeError
from rlike.language import r_function
from rlike.numerics.roots import DEFAULT_TOLERANCE, find_root
from rlike.values import Vector, named_list, to_r

_LEVELS = (1e-10, 1 - 1e-10)
_PAIRS = "n is number of *pairs*, sd is std.dev. of *differences* within pairs"
_DESIGNS = {
    "two.sample": ("Two-sample", "n is number in *each* group"),
    "one.sample": ("One-sample", None),
    "paired": ("Paired", _PAIRS),
}


def _solved(
    given: Mapping[str, float | None],
    power_of: Callable[..., float],
    ranges: Mapping[str, tuple[float, float]],
    tolerance: float = DEFAULT_TOLERANCE,
) -> dict[str, float]:
    """The quantities, with the one that is None found from the rest. The power comes last."""
    known = {name: value for name, value in given.items() if value is not None}
    if len(known) != len(given) - 1:
        raise RlikeError(f"exactly one of {', '.join(map(repr, given))} must be NULL")
    (unknown,), causes = given.keys() - known.keys(), list(given)[:-1]
    if unknown == "power":
        return known | {"power": power_of(*known.values())}

    def excess(value: float) -> float:
        return power_of(*(known.get(name, value) for name in causes)) - known["power"]

    if not excess(ranges[unknown][0]) * excess(ranges[unknown][1]) <= 0:
        raise RlikeError(f"no value of '{unknown}' gives a power of {known['power']:g}")
    root = find_root(excess, *ranges[unknown], tolerance)[0]
    return {name: known.get(name, root) for name in given}


def _result(facts: Mapping[str, float | str | None], note: str | None, method: str) -> Vector:
    entries = {**facts, "note": note, "method": f"{method} power calculation"}
    return named_list({name: to_r(value) for name, value in entries.items()}, ["power.htest"])


@r_function("power.t.test", package="stats")
def _power_t_test(
    n: float | None = None,
    delta: float | None = None,
    sd: float | None = 1,
    sig_level: float | None = 0.05,
    power: float | None = None,
    type: Literal["two.sample", "one.sample", "paired"] = "two.sample",
    alternative: Literal["two.sided", "one.sided"] = "two.sided",
    strict: bool = False,
    tol: float = DEFAULT_TOLERANCE,
) -> Vector:
    samples, tails = 1 + (type == "two.sample"), 1 + (alternative == "two.sided")

    def power_of(size: float, difference: float, spread: float, level: float) -> float:
        df, shift = (size - 1) * samples, math.sqrt(size / samples) * difference / spread
        critical = qt(level / tails, df, lower_tail=False)
        far_tail = pt(-critical, df, shift) if strict and tails == 2 else 0
        return float(pt(critical, df, shift, lower_tail=False) + far_tail)

    delta = delta and (abs(delta) if tails == 2 else delta)
    scale = delta or sd or 1
    scales = (1e-7 * scale, 1e7 * scale)
    given = {"n": n, "delta": delta, "sd": sd, "sig.level": sig_level, "power": power}
    ranges = {"n": (2, 1e7), "delta": scales, "sd": scales, "sig.level": _LEVELS}
    design, note = _DESIGNS[type]
    facts = {**_solved(given, power_of, ranges, tol), "alternative": alternative}
    return _result(facts, note, f"{design} t test")


@r_function("power.anova.test", package="stats")
def _power_anova_test(
    groups: float | None = None,
    n: float | None = None,
    between_var: float | None = None,
    within_var: float | None = None,
    sig_level: float | None = 0.05,
    power: float | None = None,
) -> Vector:
    def power_of(count: float, size: float, between: float, within: float, level: float) -> float:
        dfs, shift = (count - 1, (size - 1) * count), (count - 1) * size * between / within
        return float(pf(qf(level, *dfs, lower_tail=False), *dfs, shift, lower_tail=False))

    scale = between_var or within_var or 1
    given = {"groups": groups, "n": n, "between.var": between_var, "within.var": within_var}
    given |= {"sig.level": sig_level, "power": power}
    ranges = dict.fromkeys(["between.var", "within.var"], (1e-7 * scale, 1e7 * scale))
    ranges |= {"groups": (2, 100), "n": (2, 1e5), "sig.level": _LEVELS}
    method = "Balanced one-way analysis of variance"
    return _result(_solved(given, power_of, ranges), "n is number in each group", method)


@printer("power.htest")
def _render_power(result: Vector, style: PrintStyle) -> str:
    lines = [
        f"{name:>15} = {format_values(value, FormatStyle(style.digits))[0]}\n"
        for name, value in zip(result.attrs["names"].data, result.data, strict=True)
        if name not in ("note", "method")
    ]
    note = f"\nNOTE: {result.get('note').data[0]}\n" if result.get("note") else ""
    return f"\n     {result.get('method').data[0]} \n\n{''.join(lines)}{note}\n"
