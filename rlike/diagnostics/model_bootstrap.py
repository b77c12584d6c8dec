"""car's `Boot` of a fitted model, and its `summary`, `confint` and `vcov` of any bootstrap."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal, TypeAlias

import numpy as np

from rlike.diagnostics.deletions import linear
from rlike.display import Matrix, PrintStyle, Table, printer, render
from rlike.display.coefficients import summary_digits
from rlike.errors import RlikeError, UnsupportedError, warn
from rlike.inference.bootstrap import limits
from rlike.inference.bootstrap.replicates import Bootstrap, boot
from rlike.language import call_function, calling_environment, one_of, r_function, r_method
from rlike.models.accessors import coef
from rlike.models.choosing import chosen_positions
from rlike.models.distributions import limit_labels
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import NA, Floats, Ints, without_na
from rlike.syntax import Call, parse_expression
from rlike.values import (
    Data,
    Vector,
    character,
    double,
    make_frame,
    make_matrix,
    name_list,
    to_floats,
    to_r,
)

Resampled: TypeAlias = Literal["case", "residual"]
IntervalType: TypeAlias = Literal["bca", "norm", "basic", "perc"]

# What R shows as the call: the one that car makes to boot.
_INNER_CALL = (
    "boot::boot(data = dd, statistic = boot.f, R = R, .fn = f, parallel = p_type, "
    "ncpus = ncores, cl = cl2)"
)
_TITLES = {"bca": "bca", "norm": "normal", "basic": "basic", "perc": "percent"}


class ModelBootstrap(Bootstrap):
    """A bootstrap whose replicates have the names of the statistics."""

    def component(self, name: str) -> Any:
        return (
            make_matrix(self.t, None, statistic_names(self))
            if name == "t"
            else super().component(name)
        )

    def component_names(self) -> tuple[str, ...]:
        return tuple(
            name for name in super().component_names() if name not in ("data", "statistic")
        )


@r_function("Boot", package="car")
def boot_model(
    object: Data,
    f: Callable[..., Any] = coef,
    labels: list[str] | None = None,
    R: int = 999,
    method: Resampled = "case",
) -> ModelBootstrap:
    """The statistic `f` of a model refitted to resamples of its rows, or of its residuals.

    A resample on which the model loses rank gives NA.
    """
    fit, method = linear(object, "Boot"), one_of("method", method, Resampled)
    if "negbin" in fit.r_class or (method == "residual" and isinstance(fit, GeneralizedFit)):
        raise UnsupportedError(f'Boot(method = "{method}") does not support a {fit.r_class[0]}')
    original = to_r(f(fit))
    names = original.names if labels is None else labels
    if names is None or len(names) != len(original):
        names = [f"V{number + 1}" for number in range(len(original))]
    refit = _on_cases(fit) if method == "case" else _on_residuals(fit)

    def statistic(_: Data, rows: Ints) -> Vector:
        other = refit(rows)
        is_whole = other.solution.rank == fit.solution.rank
        return double(to_floats(f(other)) if is_whole else np.full(len(names), NA), names)

    result = boot(np.zeros(fit.frame.n_rows), statistic, R)
    code = parse_expression(_INNER_CALL)
    assert isinstance(code, Call)
    return ModelBootstrap(
        result.t0, result.t, result.sim, code, result.estimator, result.positions, result.seed
    )


def _on_cases(fit: LinearFit) -> Callable[[Ints], LinearFit]:
    return lambda rows: fit.refit(fit.frame.take(rows), fit.design.take(rows), fit.recipe)


def _on_residuals(fit: LinearFit) -> Callable[[Ints], LinearFit]:
    """Residuals are given equal variances and a mean of zero before they are drawn."""
    pool = fit.pearson_residuals / np.sqrt(1 - fit.leverages)
    pool -= pool.mean()
    roots = 1.0 if fit.frame.weights is None else np.sqrt(fit.frame.weights)

    def refit(rows: Ints) -> LinearFit:
        response = {fit.frame.names[0]: double(fit.raw_fitted + pool[rows] / roots)}
        frame = replace(fit.frame, named={**fit.frame.named, **response})
        return fit.refit(frame, fit.design, fit.recipe)

    return refit


def statistic_names(result: Bootstrap) -> list[str]:
    """car numbers the statistics unless `Boot` made them."""
    names = to_r(result.t0).names if isinstance(result, ModelBootstrap) else None
    return [str(j + 1) for j in range(result.t.shape[1])] if names is None else names.tolist()


@r_method("summary", on=Bootstrap)
def _summary(object: Bootstrap, parm: Data = None, high_moments: bool = False) -> Any:
    if not calling_environment().has("Boot"):  # Only car has this method.
        return call_function("summary.default", object)
    replicates = [without_na(column) for column in object.t.T]
    columns = {
        "R": np.array([len(each) for each in replicates], float),
        "original": to_r(object.t0).data,
        "bootBias": object.bias,
        "bootSE": object.std_error,
        "bootMed": np.array([np.median(each) for each in replicates]),
    }
    if high_moments:
        scores = [(each - each.mean()) / each.std(ddof=1) for each in replicates]
        columns["bootSkew"] = np.array([np.mean(each**3) for each in scores])
        columns["bootKurtosis"] = np.array([np.mean(each**4) - 3 for each in scores])
    names = statistic_names(object)
    chosen = chosen_positions(parm, names, "statistic")
    rows = character(names[j] for j in chosen)
    table = make_frame([double(each[chosen]) for each in columns.values()], list(columns), rows)
    return Table.from_r(table.with_attrs({"class": character(["summary.boot", "data.frame"])}))


@printer("summary.boot")
def _render_summary(table: Vector, style: PrintStyle) -> str:
    counts, digits = table.data[0].data, style.digits or summary_digits(None) + 1
    if len(counts) == 1 or np.ptp(counts):
        return render(make_frame(table.data, name_list(table), table.row_names), digits=digits)
    rest = make_frame(table.data[1:], name_list(table)[1:], table.row_names)
    return f"\nNumber of bootstrap replications R = {counts[0]:.0f} \n{render(rest, digits=digits)}"


@r_method("vcov", on=Bootstrap)
def _vcov(object: Bootstrap) -> Matrix:
    names = statistic_names(object) if isinstance(object, ModelBootstrap) else None
    complete = object.t[~np.isnan(object.t).any(axis=1)]
    return Matrix.of(np.atleast_2d(np.cov(complete.T)), names, names)


@r_method("confint", on=Bootstrap)
def _confint(
    object: Bootstrap, parm: Data = None, level: Data = 0.95, type: IntervalType = "bca"
) -> Matrix:
    levels, names = np.sort(to_floats(level)), statistic_names(object)
    if not len(levels) or not ((levels > 0) & (levels < 1)).all():
        raise RlikeError("'level' must lie between 0 and 1")
    chosen = chosen_positions(parm, names, "statistic")
    try:
        found = [_limits(object, column, levels, type) for column in chosen]
    except RlikeError:
        warn("BCa method fails for this problem.  Using 'perc' instead")
        return _confint(object, parm, level, "perc")
    table = np.array([np.append(each[::-1, 0], each[:, 1]) for each in found])
    lower, upper = zip(*map(limit_labels, levels.tolist()), strict=True)
    matrix = make_matrix(table, [names[j] for j in chosen], [*reversed(lower), *upper])
    marks = {
        "class": character(["confint.boot", "matrix", "array"]),
        "type": character(_TITLES[type]),
    }
    return Matrix.from_r(matrix.with_attrs(marks))


def _limits(result: Bootstrap, column: int, levels: Floats, kind: IntervalType) -> Floats:
    usable = np.isfinite(result.t[:, column])
    t0, t = to_r(result.t0).data[column], result.t[usable, column]
    if kind == "bca":
        influence = limits.regression_influence(result, t, usable)
        return limits.accelerated_limits(t0, t, levels, influence).values
    if kind == "norm":
        return limits.normal_limits(t0, t, levels, None).values
    if kind == "basic":
        return limits.basic_limits(t0, t, levels).values
    return limits.percentile_limits(t, levels).values


@r_method("Confint", on=Bootstrap)
def _estimates_with_limits(
    object: Bootstrap, parm: Data = None, level: Data = 0.95, type: IntervalType = "bca"
) -> Matrix:
    found = to_r(_confint(object, parm, level, type))
    estimates = to_r(object.t0).data[chosen_positions(parm, statistic_names(object), "statistic")]
    rows, columns = found.attrs["dimnames"].data
    table = make_matrix(
        np.column_stack([estimates, found.array]), rows, ["Estimate", *columns.data]
    )
    return Matrix.from_r(table.with_attrs({name: found.attrs[name] for name in ("class", "type")}))


@printer("confint.boot")
def _render_limits(table: Vector, style: PrintStyle) -> str:
    rows, columns = table.attrs["dimnames"].data
    frame = make_frame(map(double, table.array.T), columns, rows)
    title = f"Bootstrap {table.attrs['type'].data[0]} confidence intervals"
    return f"{title}\n\n{render(frame, digits=style.digits)}"
