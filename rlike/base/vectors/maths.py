"""Mathematical functions of each entry, rounding, and running sums and extremes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from rlike.base.vectors.operands import arithmetic_kind, numeric_operand
from rlike.errors import RlikeError, warn
from rlike.language import r_function
from rlike.numerics.arrays import NA, Floats, has_na
from rlike.numerics.decimals import round_decimals, signif, zap_small
from rlike.numerics.sums import widened
from rlike.session import current_session
from rlike.values import Value, Vector, as_floats, double, entry_names, object_array
from rlike.values.coercion import MAX_INTEGER
from rlike.values.recycling import recycled

Formula = Callable[..., Floats]


def entrywise(name: str, formula: Formula, x: Value, y: Value = None) -> Vector:
    """A formula on one or two recycled vectors, keeping their attributes and their NA."""
    if isinstance(x, Vector) and x.is_frame:
        return _by_column(name, x, lambda column: entrywise(name, formula, column, y))
    if x is None:
        raise RlikeError(f"non-numeric argument to mathematical function: {name}() of NULL")
    first = numeric_operand(x, name)
    operands, attrs = [first.data], first.attrs
    if y is not None:
        second = numeric_operand(y, name)
        length = max(len(first), len(second)) if len(first) and len(second) else 0
        operands = [recycled(first.data, length), second.data]
        if len(second) != 1:
            operands[1] = recycled(second.data, length)
        attrs = attrs if len(first) == length else second.attrs
    result = formula(*operands)
    return Vector("double", _with_na_of(operands, result) if has_na(result) else result, attrs)


def _with_na_of(operands: list[Floats], result: Floats) -> Floats:
    produced = np.isnan(result)
    result = np.where(produced, np.nan, result)
    for operand in operands:
        missing = np.isnan(operand)
        produced &= ~missing
        np.copyto(result, operand, where=missing)
    if produced.any():
        warn("NaNs produced")
    return result


def _by_column(name: str, frame: Vector, function: Callable[[Vector], Vector]) -> Vector:
    columns = zip(frame.attrs["names"].data, frame.data, strict=True)
    if others := [label for label, column in columns if not column.is_numeric]:
        raise RlikeError(f"{name}() of non-numeric variable(s) in data frame: {', '.join(others)}")
    return Vector("list", object_array(map(function, frame.data)), frame.attrs)


def _keeping_integers(result: Vector, x: Value) -> Vector:
    """The result with integer kind wherever the argument was integer or logical."""
    if not isinstance(x, Vector) or x.kind == "double":
        return result
    if x.is_frame:
        return Vector("list", object_array(map(_keeping_integers, result.data, x.data)), x.attrs)
    return Vector("integer", result.data, result.attrs)


def _is_pole(x: Floats) -> Any:
    return (x <= 0) & (x == np.floor(x))


def gamma(x: Floats) -> Floats:
    """The gamma function, NaN at its poles."""
    return np.where(_is_pole(x), np.nan, scipy.special.gamma(x))


_FORMULAS: dict[str, Formula] = {
    "sqrt": np.sqrt,
    "exp": np.exp,
    "expm1": np.expm1,
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "floor": np.floor,
    "ceiling": np.ceil,
    "trunc": np.trunc,
    "sign": np.sign,
    "Re": np.positive,
    "Mod": np.abs,
    "cos": np.cos,
    "sin": np.sin,
    "tan": np.tan,
    "acos": np.arccos,
    "asin": np.arcsin,
    "atan": np.arctan,
    "cosh": np.cosh,
    "sinh": np.sinh,
    "tanh": np.tanh,
    "acosh": np.arccosh,
    "asinh": np.arcsinh,
    "atanh": np.arctanh,
    "cospi": lambda x: scipy.special.cosdg(180 * np.fmod(x, 2)),
    "sinpi": lambda x: scipy.special.sindg(180 * np.fmod(x, 2)),
    "tanpi": lambda x: np.where(x % 1 == 0.5, np.nan, scipy.special.tandg(180 * np.fmod(x, 1))),
    "gamma": gamma,
    "lgamma": lambda x: scipy.special.gammaln(x),
    "digamma": lambda x: np.where(_is_pole(x), np.nan, scipy.special.digamma(x)),
    "trigamma": lambda x: scipy.special.polygamma(1, x),
    "factorial": lambda x: gamma(x + 1),
    "lfactorial": lambda x: scipy.special.gammaln(x + 1),
}


def _register(name: str, formula: Formula) -> None:
    @r_function(name)
    def function(x: Value) -> Vector:
        return entrywise(name, formula, x)


for _name, _formula in _FORMULAS.items():
    _register(_name, _formula)


@r_function("abs")
def _abs(x: Value) -> Vector:
    return _keeping_integers(entrywise("abs", np.abs, x), x)


def _log_to_base(x: Floats, base: Floats) -> Floats:
    if len(base) == 1 and base[0] in (2, 10):
        return np.log2(x) if base[0] == 2 else np.log10(x)
    return np.log(x) / np.log(base)


@r_function("log", "logb")
def _log(x: Value, base: Value = None) -> Vector:
    return entrywise("log", np.log if base is None else _log_to_base, x, base)


@r_function("atan2")
def _atan2(y: Vector, x: Vector) -> Vector:
    return entrywise("atan2", np.arctan2, y, x)


@r_function("beta")
def _beta(a: Vector, b: Vector) -> Vector:
    return entrywise("beta", _of_positives(scipy.special.beta), a, b)


@r_function("lbeta")
def _lbeta(a: Vector, b: Vector) -> Vector:
    return entrywise("lbeta", _of_positives(scipy.special.betaln), a, b)


def _of_positives(formula: Formula) -> Formula:
    return lambda a, b: np.where((a < 0) | (b < 0), np.nan, formula(a, b))


@r_function("round")
def _round(x: Value, digits: Value = None) -> Vector:
    formula = np.rint if digits is None else round_decimals
    return entrywise("round", formula, x, digits)


@r_function("signif")
def _signif(x: Value, digits: Value = None) -> Vector:
    return entrywise("signif", signif, x, digits)


@r_function("zapsmall")
def _zapsmall(x: Value, digits: int | None = None) -> Vector:
    kept = current_session().options.digits if digits is None else digits
    return entrywise("zapsmall", lambda values: zap_small(values, kept), x)


def _running(name: str, step: np.ufunc, x: Value) -> Vector:
    if isinstance(x, Vector) and x.is_frame:
        return _by_column(name, x, lambda column: _running(name, step, column))
    if isinstance(x, Vector) and x.kind in ("character", "list"):
        x = double(as_floats(x), x.names)
    vector = numeric_operand(x, name)
    values = step.accumulate(widened(vector.data)).astype(float, copy=False)
    kind = "double" if step is np.multiply or x is None else arithmetic_kind(vector)
    if kind == "integer" and (too_large := np.abs(values) > MAX_INTEGER).any():
        warn(f"integer overflow in '{name}'; use '{name}(as.numeric(.))'")
        values[too_large.argmax() :] = NA
    names = entry_names(vector)
    return Vector(kind, values, {"names": names} if names else None)


@r_function("cumsum")
def _cumsum(x: Value) -> Vector:
    return _running("cumsum", np.add, x)


@r_function("cumprod")
def _cumprod(x: Value) -> Vector:
    return _running("cumprod", np.multiply, x)


@r_function("cummax")
def _cummax(x: Value) -> Vector:
    return _running("cummax", np.maximum, x)


@r_function("cummin")
def _cummin(x: Value) -> Vector:
    return _running("cummin", np.minimum, x)
