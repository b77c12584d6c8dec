"""Neighbouring entries and bins: differences, runs, intervals and counts."""

from __future__ import annotations

import dataclasses
import io

import numpy as np

from rlike.base.overview.structure import structure
from rlike.base.vectors.operands import count_operand, numeric_operand
from rlike.base.vectors.sequences import rep
from rlike.display import PrintStyle, printer
from rlike.errors import RlikeError
from rlike.language import extract, r_function, subset_rows
from rlike.language.operators import operate
from rlike.numerics.arrays import NA, Floats
from rlike.session import current_session, using_session
from rlike.values import Value, Vector, attrs_named, double, integer, named_list


@r_function("diff")
def _diff(x: Value, lag: int = 1, differences: int = 1) -> Value:
    if lag < 1 or differences < 1:
        raise RlikeError("'lag' and 'differences' must be integers >= 1")
    vector = numeric_operand(x, "diff")
    if lag * differences >= vector.n_rows:
        return x and vector.take(np.arange(0))
    timing = attrs_named(vector, "tsp", "class") if "tsp" in vector.attrs else {}
    for _ in range(differences):
        later, earlier = _rows(vector, lag, vector.n_rows), _rows(vector, 0, vector.n_rows - lag)
        vector = operate("-", later, earlier)
    if timing:
        start, end, frequency = timing["tsp"].data
        timing["tsp"] = double([start + lag * differences / frequency, end, frequency])
    return vector.with_attrs(timing)


def _rows(x: Vector, start: int, stop: int) -> Value:
    if not x.attrs:
        return Vector(x.kind, x.data[start:stop])
    rows = np.arange(start, stop)
    return extract(x, [integer(rows + 1)]) if x.n_axes == 1 else subset_rows(x, rows)


@r_function("rle")
def _rle(x: Value) -> Vector:
    if not isinstance(x, Vector) or x.kind == "list" or x.attrs.keys() - {"names"}:
        raise RlikeError("'x' must be a vector of an atomic type")
    is_last = x.is_na()
    is_last[:-1] |= x.data[1:] != x.data[:-1]
    is_last[-1:] = True
    ends = is_last.nonzero()[0]
    next_names = None if x.names is None else np.append(x.names, "")[ends + 1]
    lengths = integer(np.diff(ends, prepend=-1), next_names)
    return named_list({"lengths": lengths, "values": x.take(ends)}, ["rle"])


@printer("rle")
def _render_runs(runs: Vector, style: PrintStyle) -> str:
    text = io.StringIO()
    with using_session(dataclasses.replace(current_session(), out=text)):
        for label, part in zip(("lengths", "values "), runs.data, strict=True):
            text.write(f"  {label}:")
            structure(part.with_attrs(names=None))
    return f"Run Length Encoding\n{text.getvalue()}"


@r_function("inverse.rle")
def _inverse_rle(x: Vector) -> Value:
    return rep(x.get("values"), x.get("lengths"))


@r_function("findInterval")
def _find_interval(
    x: Floats,
    vec: Floats,
    rightmost_closed: bool = False,
    all_inside: bool = False,
    left_open: bool = False,
) -> Vector:
    if np.isnan(vec).any() or (vec[1:] < vec[:-1]).any():
        raise RlikeError("'vec' must be sorted non-decreasingly and not contain NAs")
    places = vec.searchsorted(x, "left" if left_open else "right")
    if rightmost_closed and len(vec):
        places[x == vec[0 if left_open else -1]] = 1 if left_open else len(vec) - 1
    if all_inside:
        places = places.clip(1, len(vec) - 1)
    return integer(np.where(np.isnan(x), NA, places))


@r_function("tabulate")
def _tabulate(bin: Vector, nbins: float | None = None) -> Vector:
    values = bin.data if bin.is_factor else numeric_operand(bin, "tabulate").data
    count = count_operand(np.fmax.reduce(values, initial=1) if nbins is None else nbins, "nbins")
    bins = np.fmin(values.clip(0), count + 1).astype(np.intp)
    return integer(np.bincount(bins, minlength=count + 2)[1:-1])
