"""What `scale`, `poly`, `ns`, `bs` and `factor` learn from all the rows, found by passes.

Each function here gives the arguments with which the transform needs no row but its own.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import partial, reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rlike.errors import RlikeError, UnsupportedError
from rlike.formulas.variables import evaluate_in
from rlike.language import call_function
from rlike.language.library import EVERY_FUNCTION
from rlike.numerics.arrays import Floats
from rlike.numerics.design import Design
from rlike.numerics.least_squares import DEFAULT_TOL, Triangle
from rlike.partitioned.levels import rows_of_each_level
from rlike.partitioned.passes import DaskFrame, one_pass, with_columns
from rlike.partitioned.quantiles import exact_quantiles
from rlike.syntax import Node, all_vars
from rlike.values import Vector, double, named_list

Settings: TypeAlias = Mapping[str, Vector]
"""The arguments that are not rows, under the names of the Python function's parameters."""


class Operand(NamedTuple):
    """Row-by-row `code` in some data. `label` is how it was written."""

    data: DaskFrame
    code: Node
    label: str

    @classmethod
    def of(cls, data: DaskFrame, code: Node, label: str) -> Operand:
        return cls(with_columns(data, all_vars(code)), code, label)


def distinct_values(x: Operand) -> Vector:
    """A short vector that has every value of `x`."""
    rows = rows_of_each_level(x.data, partial(_labelling, x.code, x.label))
    return evaluate_in(x.code, rows, EVERY_FUNCTION)


def _labelling(code: Node, label: str, rows: pd.DataFrame) -> tuple[dict[str, Vector], None]:
    return {label: evaluate_in(code, rows, EVERY_FUNCTION)}, None


def learn_scale(x: Operand, given: Settings) -> dict[str, Vector]:
    wanted = {name: _is_learnt(given.get(name)) for name in ("center", "scale")}
    if not any(wanted.values()):
        return {}
    triangle = _powers(x, 1, 0.0, skip_missing=True)
    mean, count = triangle.matrix[0, 1] / triangle.matrix[0, 0], triangle.n_rows
    centre = mean if wanted["center"] else _number(given, "center", 0)
    squares = triangle.matrix[1, 1] ** 2 + count * (mean - centre) ** 2
    found = {"center": centre, "scale": math.sqrt(squares / max(count - 1, 1))}
    return {name: double(value) for name, value in found.items() if wanted[name]}


def _is_learnt(amount: Vector | None) -> bool:
    return amount is None or (amount.kind == "logical" and bool(amount.data.any()))


def learn_poly(x: Operand, given: Settings) -> dict[str, Vector]:
    """The triangle of the centred powers holds the constants of the three-term recurrence."""
    degree = int(_number(given, "...", _number(given, "degree", 1)))
    if "coefs" in given or _number(given, "raw", 0) or degree < 1:
        return {}
    line = _powers(x, 1, 0.0).matrix
    mean = line[0, 1] / line[0, 0]
    triangle = _powers(x, degree, mean)
    matrix, diagonal = triangle.matrix, triangle.matrix.diagonal()
    if (abs(diagonal) <= DEFAULT_TOL * np.linalg.norm(matrix, axis=0)).any():
        raise RlikeError(f"'degree' must be less than number of unique points in '{x.label}'")
    centres = mean + np.diff(matrix.diagonal(1) / diagonal[:-1], prepend=0)
    norms = np.array([1, triangle.n_rows, *diagonal[1:] ** 2])
    return {"coefs": named_list({"alpha": double(centres), "norm2": double(norms)})}


def learn_ns(x: Operand, given: Settings) -> dict[str, Vector]:
    return _learn_knots(x, given, 1)


def learn_bs(x: Operand, given: Settings) -> dict[str, Vector]:
    return _learn_knots(x, given, int(_number(given, "degree", 3)))


def _learn_knots(x: Operand, given: Settings, degree: int) -> dict[str, Vector]:
    spare = int(_number(given, "df", 0) - degree - _number(given, "intercept", 0))
    count, stated = 0 if "knots" in given else max(spare, 0), given.get("boundary_knots")
    if stated is not None and not count:
        return {}
    limits = (-math.inf, math.inf) if stated is None else (stated.data.min(), stated.data.max())
    numbers = partial(_between, x.code, x.label, *limits)
    quantiles = exact_quantiles(x.data, numbers, np.linspace(0, 1, count + 2))
    knots, ends = quantiles[1:-1], quantiles[[0, -1]] if stated is None else stated.data
    if np.isin(knots, ends).any():
        raise UnsupportedError(
            f"some quantiles of '{x.label}' fall on a boundary knot; lower 'df' or give 'knots'"
        )
    return {"boundary_knots": double(ends)} | ({"knots": double(knots)} if count else {})


def learn_levels(values: Vector, given: Settings) -> dict[str, Vector]:
    excluded: dict[str, Any] = {name: given[name] for name in given.keys() & {"exclude"}}
    return {"levels": call_function("factor", values, **excluded).attrs["levels"]}


def _number(given: Settings, name: str, default: float) -> float:
    value = given.get(name)
    if value is not None and not (value.is_numeric and len(value) == 1 and not value.is_na()[0]):
        raise RlikeError(f"'{name}' must be one number")
    return default if value is None else float(value.data[0])


def _numbers(code: Node, label: str, rows: pd.DataFrame) -> Floats:
    values = evaluate_in(code, rows, EVERY_FUNCTION)
    if not values.is_numeric:
        raise RlikeError(f"'{label}' must be numeric")
    return values.raw


def _between(code: Node, label: str, low: float, high: float, rows: pd.DataFrame) -> Floats:
    values = _numbers(code, label, rows)
    return values[(values >= low) & (values <= high)]


def _powers(x: Operand, degree: int, centre: float, skip_missing: bool = False) -> Triangle:
    """The triangle of the powers of `x - centre`, from 0 to `degree`."""
    work = partial(_own_powers, x.code, x.label, degree, centre, skip_missing)
    triangle = one_pass(x.data, work, partial(reduce, Triangle.merge))
    if triangle is None:
        raise RlikeError(f"0 (non-NA) cases: '{x.label}' has no values")
    if not triangle.is_finite:
        found = "infinite" if skip_missing else "missing or infinite"
        raise RlikeError(f"'{x.label}' has {found} values, which its transform does not allow")
    return triangle


def _own_powers(
    code: Node, label: str, degree: int, centre: float, skip_missing: bool, rows: pd.DataFrame
) -> Triangle | None:
    values = _numbers(code, label, rows) - centre
    values = values[~np.isnan(values)] if skip_missing else values
    design = Design(len(values), (values,), tuple((0,) * power for power in range(degree)))
    return Triangle.of(design, values**degree) if len(values) else None
