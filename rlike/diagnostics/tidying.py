"""broom's `tidy` and `glance`: a result as a table with a row for each term, or with one row."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
import pandas as pd

from rlike.diagnostics.deletions import linear
from rlike.display.tibbles import render_tibble
from rlike.errors import RlikeError
from rlike.inference.experiments.tukey import TukeyComparisons
from rlike.inference.experiments.variance_analysis import AovFit, summary_aov
from rlike.language import Dots, extract, r_function, r_method
from rlike.language.evaluator import current_frame
from rlike.language.indexing.index_forms import subscripts
from rlike.models.distributions import f_tail
from rlike.models.fit import refuse_object
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.likelihood import aic, bic, log_lik
from rlike.models.linear import LinearFit
from rlike.models.multiple import MultipleFit
from rlike.models.summaries import CoefficientSummary, LinearSummary, coefficient_tests, summary_lm
from rlike.models.uncertainty import confint, confint_lm
from rlike.numerics.arrays import NA
from rlike.session import current_session
from rlike.values import (
    Data,
    RowNames,
    Vector,
    as_floats,
    as_strings,
    as_vector,
    character,
    class_of,
    double,
    integer,
    make_frame,
    to_python,
    to_r,
)

Columns = dict[str, Vector]

_TIBBLE = character(["tbl_df", "tbl", "data.frame"])
_COEFFICIENT_COLUMNS = ("estimate", "std.error", "statistic", "p.value")
_ANOVA_COLUMNS = {
    "Df": "df",
    "Sum Sq": "sumsq",
    "Sum of Sq": "sumsq",
    "Mean Sq": "meansq",
    "RSS": "rss",
    "Res.Df": "df.residual",
    "Resid. Df": "df.residual",
    "Resid. Dev": "residual.deviance",
    "Deviance": "deviance",
    "#Df": "X.Df",
    **dict.fromkeys(("F", "F value", "Chisq", "LR Chisq"), "statistic"),
}


def tidy_table(columns: Columns, rows: RowNames | None = None) -> Any:
    """A tibble for a script, and a plain DataFrame for Python."""
    frame = make_frame([column.with_attrs(names=None) for column in columns.values()], columns)
    if current_frame.get() is not None:
        return frame.with_attrs({"class": _TIBBLE})
    table = to_python(frame)
    return table.reset_index(drop=True) if rows is None else table.set_axis(rows.index)


@r_function("tidy", package="broom", generic=True)
def tidy(
    x: Data, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
) -> pd.DataFrame:
    """A row for each coefficient, term or comparison of a model, an analysis of variance or a test.

    conf_int, exponentiate: for coefficients, add confidence limits; give odds or rate ratios.
    """
    value = to_r(x)
    classes = class_of(value)
    if (
        "coeftest" in classes
        or isinstance(x, CoefficientSummary)
        or (isinstance(x, LinearFit) and not isinstance(x, AovFit))
    ):
        return tidy_table(_coefficients(value, conf_level if conf_int else None, exponentiate))
    if isinstance(x, MultipleFit) and not exponentiate:
        return tidy_table(_by_response(x, conf_level if conf_int else None))
    if exponentiate:
        raise RlikeError("'exponentiate' applies only to tables of coefficients")
    if isinstance(x, AovFit):
        return tidy_table(_analysis(to_r(summary_aov(x).table)))
    if isinstance(x, TukeyComparisons):
        return tidy_table(_comparisons(x))
    if "anova" in classes:
        return tidy_table(_analysis(value))
    if "htest" in classes:
        return tidy_table(_test(value))
    return refuse_object("tidy", x)


def _coefficients(source: Any, level: float | None, exponentiate: bool) -> Columns:
    if isinstance(source, LinearFit):
        names, table = source.recipe.names, np.full((len(source.estimates), 4), NA)
        table[source.solution.kept] = coefficient_tests(source, source.dispersion, source.test_df)
    else:
        matrix = source if isinstance(source, Vector) else to_r(source.coefficients)
        names, table = tuple(matrix.attrs["dimnames"].data[0].data), matrix.array
    numbers = dict(zip(_COEFFICIENT_COLUMNS, table.T, strict=True))
    if level is not None:
        if isinstance(source, CoefficientSummary):
            limits = confint_lm(source._fit, source._fit.kept_names, level)
        else:
            limits = confint(source, level=level)
        numbers["conf.low"], numbers["conf.high"] = to_r(limits).array.reshape(-1, 2).T
    if exponentiate:
        numbers |= {
            name: np.exp(numbers[name])
            for name in numbers.keys() & {"estimate", "conf.low", "conf.high"}
        }
    return {
        "term": character(names),
        **{name: double(each.copy()) for name, each in numbers.items()},
    }


def _by_response(model: MultipleFit, level: float | None) -> Columns:
    parts = [_coefficients(fit, level, False) for fit in model.fits]
    stacked = {
        name: Vector(first.kind, np.concatenate([part[name].data for part in parts]))
        for name, first in parts[0].items()
    }
    return {"response": character(np.repeat(model.titles, model.design.n_columns)), **stacked}


def _analysis(table: Vector) -> Columns:
    heading = "\n".join(as_strings(table.attrs.get("heading")))
    columns = {
        "p.value" if name.startswith("Pr(") else _ANOVA_COLUMNS.get(name, name): column
        for name, column in zip(table.attrs["names"].data, table.data, strict=True)
    }
    if heading.startswith("Levene"):
        first, second = (columns["df"].take(np.array([row])) for row in (0, 1))
        test = {name: double(columns[name].data[0]) for name in ("statistic", "p.value")}
        return test | {"df": first, "df.residual": second}
    if "value" in table.attrs:
        return _hypotheses(table, columns)
    models = re.findall(r"^Model +\d+: (.*(?:\n {4}.*)*)", heading, re.MULTILINE)
    terms = [" ".join(text.split()) for text in models or table.row_names.data]
    return {"term": character(terms), **columns}


def _hypotheses(table: Vector, columns: Columns) -> Columns:
    """A row for each equation of a `linearHypothesis`, each with the joint test."""
    departures = table.attrs["value"].data
    sides = [
        line.rpartition(" = ") for line in table.attrs["heading"].data[1 : len(departures) + 1]
    ]
    nulls = np.array([float(right.replace(" ", "")) for _, _, right in sides])
    order = ("statistic", "p.value", "df.residual", "rss", "df", "sumsq")
    return {
        "term": character(left for left, _, _ in sides),
        "null.value": double(nulls),
        "estimate": double(departures),
        "std.error": double(np.sqrt(table.attrs["vcov"].array.diagonal())),
        **{
            name: columns[name].take(np.ones(len(nulls), np.intp))
            for name in order
            if name in columns
        },
    }


def _comparisons(tukey: TukeyComparisons) -> Columns:
    tables = {term: to_r(table) for term, table in tukey.tables.items()}
    numbers = np.concatenate([table.array for table in tables.values()])
    names = ("estimate", "conf.low", "conf.high", "adj.p.value")
    return {
        "term": character(term for term, table in tables.items() for _ in range(table.n_rows)),
        "contrast": character(name for table in tables.values() for name in table.dimnames[0]),
        "null.value": double(np.zeros(len(numbers))),
        **{name: double(column.copy()) for name, column in zip(names, numbers.T, strict=True)},
    }


def _test(test: Any) -> Columns:
    part = as_vector(test).get
    estimates, parameter, method = as_floats(part("estimate")), part("parameter"), part("method")
    columns: Columns = {}
    if len(estimates) == 1 or "Two Sample t-test" in method.data[0]:
        columns["estimate"] = double(estimates[0] - estimates[1:].sum())
    if len(estimates) > 1:
        columns |= {f"estimate{at + 1}": double(each) for at, each in enumerate(estimates)}
    if parameter is not None and len(parameter) > 1:
        names = (name.replace("denom", "den").replace(" ", ".") for name in parameter.names)
        columns |= {name: parameter.take(np.array([at])) for at, name in enumerate(names)}
        parameter = None
    rest = {"statistic": part("statistic"), "p.value": part("p.value"), "parameter": parameter}
    rest |= zip(("conf.low", "conf.high"), map(double, as_floats(part("conf.int"))), strict=False)
    rest |= {"method": character(method.data[0].strip()), "alternative": part("alternative")}
    return columns | {name: each for name, each in rest.items() if each is not None}


@r_function("glance", package="broom", generic=True)
def glance(x: Data) -> pd.DataFrame:
    """One row of figures about the whole of a model or a test."""
    if "htest" in class_of(to_r(x)):
        return tidy(x)
    if "anova" in class_of(table := to_r(x)):
        last = np.array([table.n_rows - 1])
        pairs = {"deviance": table.get("RSS"), "df.residual": table.get("Res.Df")}
        return tidy_table({name: each.take(last) for name, each in pairs.items() if each})
    fit = x._fit if isinstance(x, LinearSummary) else linear(x, "glance")
    sizes = {"df.residual": integer(fit.residual_df), "nobs": integer(fit.n_observations)}
    if isinstance(x, LinearSummary):
        return tidy_table(_overall_test(x) | sizes | {"nobs": double(fit.n_observations)})
    figures = {
        "logLik": log_lik(fit),
        "AIC": aic(fit),
        "BIC": bic(fit),
        "deviance": fit.residual_deviance,
    }
    criteria = {name: double(float(value)) for name, value in figures.items()}
    if isinstance(fit, GeneralizedFit):
        null = {"null.deviance": double(fit.null_deviance), "df.null": integer(fit.null_df)}
        return tidy_table(null | criteria | sizes)
    overall = _overall_test(summary_lm(fit))
    if isinstance(fit, AovFit):
        return tidy_table(criteria | {"nobs": sizes["nobs"], "r.squared": overall["r.squared"]})
    return tidy_table(overall | criteria | sizes)


def _overall_test(summary: LinearSummary) -> Columns:
    ratio, df, error_df = (
        (NA, NA, NA) if summary.fstatistic is None else to_r(summary.fstatistic).data
    )
    figures = {
        "r.squared": summary.r_squared,
        "adj.r.squared": summary.adj_r_squared,
        "sigma": summary.sigma,
        "statistic": ratio,
        "p.value": NA if summary.fstatistic is None else f_tail(ratio, df, error_df),
        "df": df,
    }
    return {name: double(value) for name, value in figures.items()}


@r_method("print", on="tbl_df", invisible=True)
def _print_tibble(x: Vector, width: float | None = None, *, n: float | None = None) -> Vector:
    current_session().write(render_tibble(x, n, width))
    return x


@r_method("[", on="tbl_df")
def _index_tibble(x: Vector, dots: Dots) -> Any:
    """A tibble stays one even if a single column is taken, and its rows are always renumbered."""
    indices, options = subscripts(dots.arguments)
    part = extract(x, indices, options.get("drop", False) if len(indices) > 1 else None)
    if not part.is_frame:
        return part
    return part.with_attrs({"row.names": RowNames(range(1, part.n_rows + 1))})
