"""car's `S` and `brief`: a model's summary as Fox and Weisberg print it."""

from __future__ import annotations

import textwrap
from typing import Any

import numpy as np

from rlike.diagnostics.coefficient_tables import coeftest
from rlike.diagnostics.deletions import linear
from rlike.diagnostics.estimates import Estimates
from rlike.display import (
    format_c,
    format_pvalues,
    render,
    render_coefficients,
    render_table,
)
from rlike.display.coefficients import summary_digits
from rlike.errors import UnsupportedError, warn
from rlike.language import call_function, r_function, r_method, subset_rows, written
from rlike.models.distributions import f_tail, limit_labels
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.generalized.profiles import confint_glm
from rlike.models.generalized.summaries import summary_glm
from rlike.models.likelihood import aic, bic, log_lik
from rlike.models.linear import LinearFit, refuse_aliased
from rlike.models.summaries import summary_lm
from rlike.models.summary_text import rounded_text
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import format_numbers, round_decimals
from rlike.session import current_session
from rlike.syntax import deparse
from rlike.values import (
    Data,
    Vector,
    as_floats,
    character,
    class_of,
    double,
    make_matrix,
    name_list,
    row_labels,
    to_floats,
    to_r,
)


def _plain_fit(object: Data, verb: str) -> LinearFit:
    fit = linear(object, verb)
    if fit.r_class[0] not in ("lm", "aov", "glm"):
        raise UnsupportedError(f"{verb}() does not support a {fit.r_class[0]}; use summary()")
    refuse_aliased(fit.solution, fit.recipe)
    return fit


@r_function("S", package="car", invisible=True)
def _summary(object: Data, brief: bool = False, *, vcov: Data = None) -> Any:
    fit, digits = _plain_fit(object, "S"), summary_digits(None)
    if isinstance(fit, GeneralizedFit) and vcov is not None:
        raise UnsupportedError("S() of a glm does not support 'vcov.'; use lmtest::coeftest()")
    summary = summary_glm(fit) if isinstance(fit, GeneralizedFit) else summary_lm(fit)
    table = to_r(summary.coefficients if vcov is None else coeftest(fit, vcov))
    code, width = f"Call: {deparse(fit.call)}", current_session().options.width - 1
    lines = textwrap.wrap(code, width, break_long_words=False, break_on_hyphens=False)
    heading = ("\n" + " " * (code.index("(") + 1)).join(lines) + "\n"
    if vcov is not None:
        heading += f"Standard errors computed by {deparse(written('vcov', vcov))} \n"
    body = render_coefficients(
        table.array, fit.kept_names, table.attrs["dimnames"].data[1].data.tolist(), digits=digits
    )
    ending = _deviances(fit) if isinstance(fit, GeneralizedFit) else _goodness(fit, vcov, digits)
    current_session().write(f"{heading}\n" * (not brief) + f"Coefficients:\n{body}\n{ending}\n")
    return summary


def _rounded_row(figures: dict[str, Any]) -> str:
    values = round_decimals(np.array([float(each) for each in figures.values()]), 2)
    texts = [
        text.removesuffix(".00") if name == "df" else text
        for name, text in zip(figures, format_numbers(values, pad=False), strict=True)
    ]
    return render(character(texts, list(figures)), quote=False)


def _goodness(fit: LinearFit, vcov: Data, digits: int) -> str:
    summary, df = summary_lm(fit), fit.residual_df
    text = (
        f"Residual standard deviation: {rounded_text(summary.sigma, digits)} "
        f"on {df} degrees of freedom\n{fit.omission_note}"
    )
    if len(tested := np.flatnonzero(fit.recipe.assign)):
        ratio = Estimates.of(fit, vcov).wald(tested) / len(tested)
        p_value = format_pvalues([float(f_tail(ratio, len(tested), df))], digits)[0]
        text += (
            f"Multiple R-squared: {format_c(summary.r_squared, digits)}\n"
            f"F-statistic: {format_c(ratio, digits)} on {len(tested)} and {df} DF,  "
            f"p-value: {p_value} \n"
        )
    return text + render(double(round_decimals(np.array([aic(fit), bic(fit)]), 2), ["AIC", "BIC"]))


def _deviances(fit: GeneralizedFit) -> str:
    whole, likelihood = str(summary_glm(fit)), to_r(log_lik(fit))
    figures = {"logLik": likelihood.data[0], "df": as_floats(likelihood.attrs["df"])[0]}
    text = (
        whole[whole.rindex("(Dispersion") : whole.rindex("AIC: ")]
        + f"\n{_rounded_row(figures | {'AIC': aic(fit), 'BIC': bic(fit)})}"
        + f"\nNumber of Fisher Scoring iterations: {fit.scoring.iterations}\n"
    )
    if fit.model_family.link not in ("log", "logit"):
        return text
    table = np.column_stack([fit.estimates, to_floats(confint_glm(fit)).reshape(2, -1).T])
    ratios = make_matrix(np.exp(table), fit.recipe.names, ["Estimate", *limit_labels(0.95)])
    return f"{text}\nExponentiated Coefficients and Confidence Bounds\n{render(ratios)}"


@r_function("brief", package="car", generic=True, invisible=True)
def _brief(object: Data, *, digits: int = 3) -> None:
    fit = _plain_fit(object, "brief")
    rows = {"Estimate": fit.estimates, "Std. Error": Estimates.of(fit).errors}
    if isinstance(fit, GeneralizedFit):
        if fit.model_family.link in ("log", "logit"):
            rows["exp(Estimate)"] = np.exp(fit.estimates)
        deviance, dispersion = (
            format_numbers([each], digits)[0] for each in (fit.residual_deviance, fit.dispersion)
        )
        footer = f"Residual deviance = {deviance} on {fit.residual_df} df"
        footer += f", Est. dispersion = {dispersion}" * (not fit.model_family.has_fixed_dispersion)
    else:
        summary = summary_lm(fit)
        sigma, share = (
            format_numbers([each], digits)[0] for each in (summary.sigma, summary.r_squared)
        )
        footer = f"Residual SD = {sigma} on {fit.residual_df} df, R-squared = {share} "
    table = make_matrix(np.array(list(rows.values())), list(rows), fit.recipe.names)
    current_session().write(f"{render(table, digits=digits)}\n {footer}\n")


@r_method("brief", on="data.frame", invisible=True)
def _brief_frame(object: Vector, rows: Floats | None = None) -> None:
    count = object.n_rows
    head, tail = ((count, 0) if count <= 10 else (3, 2)) if rows is None else np.resize(rows, 2)
    shown = subset_rows(
        object, np.unique(np.r_[: min(head, count), max(count - tail, 0) : count]).astype(np.intp)
    )
    columns = [_marked_cells(column) for column in shown.data]
    lines = render_table(columns, ["", *shown.row_names.data], name_list(object)).splitlines()
    if len(lines) > shown.n_rows + 2:
        raise UnsupportedError(
            "brief() does not support a data frame too wide for a line; use head()"
        )
    if omitted := count - shown.n_rows:
        lines.insert(int(head) + 2, ". . ." + " " * len(lines[0]))
    title = f"{count} x {len(object)} data.frame" + f" ({omitted} rows omitted)" * bool(omitted)
    current_session().write("\n".join([title, *lines, ""]))


def _marked_cells(column: Vector) -> list[str]:
    """A letter for the column's class, and then its entries."""
    mark, texts = f"[{class_of(column)[0][0]}]", call_function("format", column).data.tolist()
    return [mark, *(texts if column.is_numeric else (text.ljust(3) for text in texts))]


@r_function("sigmaHat", package="car")
def _sigma_hat(object: LinearFit) -> float:
    return float(np.sqrt(object.dispersion))


@r_function("whichNames", "which.names", package="car")
def _which_names(names: list[str], object: Vector) -> Vector:
    places = call_function("match", character(names), row_labels(object))
    if unmatched := np.array(names)[places.is_na()].tolist():
        warn(f"{', '.join(unmatched)} not matched")
    found = places.with_attrs(names=character(names)).take(np.flatnonzero(~places.is_na()))
    return found if len(found) else found.with_only()
