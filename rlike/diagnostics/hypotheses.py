"""Tests of restrictions on a model: linear equations, or the smaller of two nested models."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
import scipy

from rlike.base.matrices.construction import as_matrix
from rlike.base.text.patterns import grep
from rlike.diagnostics.auxiliary import regress
from rlike.diagnostics.equations import read_equation, write_equation
from rlike.diagnostics.estimates import Estimates, whiten
from rlike.diagnostics.term_tests import white_covariance
from rlike.display import AnovaTable, call_text, render
from rlike.errors import RlikeError, UnsupportedError
from rlike.language import Formula, as_formula, call_function, one_of, r_function
from rlike.models.accessors import coef, df_residual
from rlike.models.analysis_of_variance import falls, model_lines
from rlike.models.choosing import chosen_positions
from rlike.models.distributions import f_tail, two_sided_p
from rlike.models.fit import Fit, refuse_object
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.likelihood import log_lik
from rlike.models.linear import LinearFit
from rlike.models.multiple import MultipleFit
from rlike.models.updating import update
from rlike.numerics.arrays import NA, Floats
from rlike.session import current_session
from rlike.syntax import deparse
from rlike.values import (
    Data,
    Vector,
    as_vector,
    character,
    double,
    make_matrix,
    rows_to_r,
    to_floats,
    to_r,
    to_vector,
)

Test: TypeAlias = Literal["F", "Chisq"]


def _tested(test: str, chi_squares: Floats, dfs: Floats, error_dfs: Floats) -> dict[str, Floats]:
    """The last two columns of a table whose first row has no test."""
    if test == "F":
        statistics = chi_squares / dfs
        p_values = np.array([f_tail(*row) for row in zip(statistics, dfs, error_dfs, strict=True)])
    else:
        statistics, p_values = chi_squares, scipy.special.chdtrc(dfs, chi_squares)
        p_values[dfs == 0] = chi_squares[dfs == 0] == 0
    return {test: np.append(NA, statistics), f"Pr(>{test})": np.append(NA, p_values)}


def _model(value: Data, verb: str) -> Fit:
    if isinstance(value, MultipleFit):
        raise UnsupportedError(f"{verb}() of several responses is not supported")
    if not isinstance(value, Fit):
        refuse_object(verb, value)
    return value


@r_function("linearHypothesis", "lht", package="car", generic=True)
def linear_hypothesis(
    model: Data,
    hypothesis_matrix: Data,
    rhs: Data = None,
    test: Test | None = None,
    vcov: Data = None,
    white_adjust: bool | str = False,
    singular_ok: bool = False,
    *,
    verbose: bool = False,
) -> AnovaTable:
    """The Wald test that some linear combinations of the coefficients have given values.

    hypothesis_matrix: equations such as ["wt = 2 * hp", "qsec"], or a matrix with a row for each
        and a column for each coefficient, whose values are in `rhs`.
    test: "F" for a linear model and otherwise "Chisq", unless given.
    vcov, white_adjust: any covariance matrix or function, or a type of `hccm`.
    """
    fit = _model(model, "linearHypothesis")
    vcov = white_covariance(fit, white_adjust) if white_adjust else vcov
    estimates = Estimates.of(fit, vcov)
    if len(estimates.names) < len(estimates.all_names) and not singular_ok:
        raise RlikeError("there are aliased coefficients in the model")
    rows, constants, labels = _restrictions(hypothesis_matrix, rhs, estimates.names)
    values, covariance = rows @ estimates.values - constants, rows @ estimates.covariance @ rows.T
    if verbose:
        current_session().write(
            _workings(
                make_matrix(rows, labels, None if labels is None else estimates.names),
                constants,
                values,
                covariance,
            )
        )
    chi_square, count = np.square(whiten(values, covariance)).sum(), len(rows)

    columns = _wald_columns(fit, estimates, chi_square, count, test, is_own_vcov=vcov is None)
    heading = [
        "\nLinear hypothesis test:",
        *(write_equation(*each, estimates.names) for each in zip(rows, constants, strict=True)),
        "",
        f"Model 1: restricted model\nModel 2: {call_text(fit.frame.terms.formula.call)}",
        "" if vcov is None else "\nNote: Coefficient covariance matrix supplied.\n",
    ]
    attrs = {
        "value": make_matrix(values[:, None], labels),
        "vcov": make_matrix(covariance, labels, labels),
    }
    return AnovaTable.from_r(to_r(AnovaTable.of(columns, ["1", "2"], heading)).with_attrs(attrs))


def _wald_columns(
    fit: Fit,
    estimates: Estimates,
    chi_square: float,
    count: int,
    test: Test | None,
    is_own_vcov: bool,
) -> dict[str, Floats]:
    """The restricted model and the whole one. Sums of squares need the fit's own covariances."""
    is_linear = isinstance(fit, LinearFit) and not isinstance(fit, GeneralizedFit)
    df = (
        fit.residual_df if isinstance(fit, LinearFit) else fit.n_observations - len(estimates.names)
    )
    columns = {"Res.Df": np.array([df + count, df], float), "Df": np.array([NA, count])}
    if isinstance(fit, LinearFit) and is_linear and is_own_vcov:
        rise = chi_square * fit.dispersion
        squares = fit.residual_deviance + np.array([rise, 0])
        columns = {
            "Res.Df": columns["Res.Df"],
            "RSS": squares,
            **columns,
            "Sum of Sq": np.array([NA, rise]),
        }
    test = one_of("test", test or ("F" if is_linear else "Chisq"), Test)
    return columns | _tested(test, np.array([chi_square]), np.array([count]), np.array([df]))


def _workings(matrix: Vector, constants: Floats, values: Floats, covariance: Floats) -> str:
    labels, is_single = matrix.dimnames[0] if matrix.dimnames else None, len(values) == 1
    right = double(constants, ["*rhs*"] if is_single and labels is not None else None)
    spread = (
        f"variance of linear function\n{render(double(covariance[0]))}"
        if is_single
        else "variance/covariance matrix for linear function\n"
        + render(make_matrix(covariance, labels, labels))
    )
    return (
        f"\nHypothesis matrix:\n{render(matrix)}\nRight-hand-side vector:\n{render(right)}\n"
        "Estimated linear function (hypothesis.matrix %*% coef - rhs)\n"
        f"{render(double(values, labels))}\n\nEstimated {spread}\n"
    )


def _restrictions(given: Data, rhs: Data, names: list[str]) -> tuple[Floats, Floats, Any]:
    """The rows of the hypothesis matrix, their right sides, and their labels if they have any."""
    value = as_vector(rows_to_r(given))
    if not len(value):
        raise RlikeError("there is no hypothesis to test")
    if value.kind == "character":
        labels = value.data.tolist()
        equations = [read_equation(str(text), names) for text in labels]
        rows, constants = (np.array(part) for part in zip(*equations, strict=True))
    else:
        matrix = as_matrix(value) if value.is_frame else value
        rows = np.atleast_2d(matrix.array)
        constants, labels = np.zeros(len(rows)), matrix.dimnames[0] if matrix.dimnames else None
    constants = constants if rhs is None else to_floats(rhs)
    if rows.shape[1] != len(names) or len(constants) not in (1, len(rows)):
        raise RlikeError(
            f"the hypothesis needs {len(names)} columns and a value in 'rhs' for each row, "
            f"but has {rows.shape[1]} columns, {len(rows)} rows and {len(constants)} values"
        )
    if np.linalg.matrix_rank(rows / (np.abs(rows).max(axis=0) + (rows == 0).all(axis=0))) < len(
        rows
    ):
        raise RlikeError("the hypotheses are redundant: one follows from the others")
    return rows, np.broadcast_to(constants, len(rows)), labels


@r_function("matchCoefs", package="car")
def _match_coefs(model: Data, pattern: str) -> Vector:
    return grep(character(pattern), to_r(coef(model)).attrs["names"], value=True)


def _sequence(first: Data, others: Sequence[Data], verb: str) -> list[Fit]:
    """Each model is given whole, or as a change to the one before: a formula, or terms to drop."""
    fits = [_model(first, verb)]
    is_bare = verb == "waldtest" and not fits[0].frame.terms.intercept
    for given in others or [". ~ 1 - 1" if is_bare else ". ~ 1"]:
        last = fits[-1]
        if not isinstance(given, Fit):
            given = update(last, _change(last, given))
            given = _on_rows_of(given, last) if verb == "waldtest" else given
        fits.append(given)
    if len({fit.response_label for fit in fits}) > 1:
        raise RlikeError("the models do not all have the same response")
    if len({fit.frame.n_rows for fit in fits}) > 1:
        raise RlikeError(
            "models were not all fitted to the same size of dataset; "
            "drop the rows with missing values first"
        )
    return fits


def _on_rows_of(fit: Fit, other: Fit) -> Fit:
    """Dropping a variable can bring back rows that it was missing in. lmtest leaves them out.

    Its `lrtest` leaves out the wrong ones, so there a difference in rows stays an error.
    """
    if fit.frame.n_rows <= other.frame.n_rows or not isinstance(fit, LinearFit):
        return fit
    rows = np.flatnonzero(np.isin(fit.frame.row_names.data, other.frame.row_names.data))
    return fit.refit(fit.frame.take(rows), fit.design.take(rows), fit.recipe)


def _change(fit: Fit, given: Data) -> Formula:
    if isinstance(given, Formula) or (isinstance(given, str) and "~" in given):
        return as_formula(given)
    if (texts := to_vector(given)).kind == "character" and "~" in texts.data[0]:
        return as_formula(texts)
    labels = fit.frame.terms.labels
    dropped = (labels[at] for at in chosen_positions(given, labels, "term"))
    return as_formula(" - ".join([". ~ .", *dropped]))


@r_function("waldtest", package="lmtest", generic=True)
def waldtest(object: Data, *others: Data, vcov: Data = None, test: Test = "F") -> AnovaTable:
    """Wald tests of nested models, each against the one before.

    others: fits, formulas to update with, or terms to drop. By default, the intercept alone.
    vcov: a function that makes a covariance matrix; or, for two models, that of the larger.
    """
    fits = _sequence(object, others, "waldtest")
    if len(fits) > 2 and not (vcov is None or callable(vcov)):
        raise RlikeError("to compare more than 2 models 'vcov' needs to be a function")
    dfs = np.array([df_residual(fit) for fit in fits], float)
    chi_squares = np.array([_nested_wald(pair, vcov) for pair in itertools.pairwise(fits)])
    steps, smaller = falls(dfs), np.minimum(dfs[1:], dfs[:-1])
    tests = _tested(test, chi_squares, np.abs(steps[1:]), smaller)
    return _comparison("Wald test\n", fits, {"Res.Df": dfs, "Df": steps, **tests})


def _nested_wald(pair: Sequence[Fit], vcov: Data) -> float:
    smaller, larger = sorted(pair, key=df_residual, reverse=True)
    is_empty = isinstance(smaller, LinearFit) and not smaller.solution.rank
    estimates, shared = (
        Estimates.of(larger, vcov),
        set(() if is_empty else Estimates.of(smaller).names),
    )
    if not shared < set(estimates.names):
        raise RlikeError("the models are not nested: one must have all the other's coefficients")
    return estimates.wald(np.flatnonzero([name not in shared for name in estimates.names]))


@r_function("lrtest", package="lmtest", generic=True)
def lrtest(object: Data, *others: Data) -> AnovaTable:
    """Likelihood ratio tests of nested models, which are given as for `waldtest`."""
    fits = _sequence(object, others, "lrtest")
    likelihoods = [log_lik(fit) for fit in fits]
    values, dfs = np.array(likelihoods), np.array([each.df for each in likelihoods], float)
    steps = np.diff(dfs)
    tests = _tested("Chisq", 2 * np.abs(np.diff(values)), np.abs(steps), steps)
    tests = {name: np.where(np.isnan(each), NA, each) for name, each in tests.items()}
    columns = {"#Df": dfs, "LogLik": values, "Df": np.append(NA, steps), **tests}
    return _comparison("Likelihood ratio test\n", fits, columns)


def _comparison(title: str, fits: Sequence[Fit], columns: dict[str, Floats]) -> AnovaTable:
    numbers = [str(number + 1) for number in range(len(fits))]
    return AnovaTable.of(columns, numbers, [title, model_lines(fits)])


def _rivals(formula1: Data, formula2: Data, data: Data, verb: str) -> tuple[LinearFit, LinearFit]:
    first, second = (
        each if isinstance(each, LinearFit) else call_function("lm", as_formula(each), data=data)
        for each in (formula1, formula2)
    )
    if any(
        fit.r_class[0] != "lm" or fit.frame.weights is not None or fit.frame.offset is not None
        for fit in (first, second)
    ):
        raise UnsupportedError(f"{verb}() supports only lm fits without weights or an offset")
    if not np.array_equal(first.response, second.response):
        raise RlikeError("the two models must have the same response, on the same rows")
    return first, second


@r_function("encomptest", package="lmtest")
def _encompassing_test(formula1: Data, formula2: Data, data: Data = None) -> AnovaTable:
    first, second = _rivals(formula1, formula2, data, "encomptest")
    extra = [j for j, name in enumerate(second.recipe.names) if name not in first.recipe.names]
    both = regress(first.design.beside(*second.design.select(extra).dense().T), first.response)
    df = first.frame.n_rows - both.rank
    steps = np.array([both.rank - fit.solution.rank for fit in (first, second)], float)
    if not steps.all() or df < 1:
        raise RlikeError("the models must not be nested, nor together fit every row")
    gains = np.array([fit.solution.rss for fit in (first, second)]) - both.rss
    ratios = gains / steps / (both.rss / df)
    labels = dict.fromkeys([*first.frame.terms.labels, *second.frame.terms.labels])
    models = (
        f"Model 1: {deparse(first.frame.terms.call)}\nModel 2: {deparse(second.frame.terms.call)}\n"
        f"Model E: {first.response_label} ~ {' + '.join(labels)}"
    )
    columns = {"Res.Df": np.full(2, float(df)), "Df": -steps, "F": ratios}
    columns["Pr(>F)"] = f_tail(ratios, steps, df)
    return AnovaTable.of(columns, ["M1 vs. ME", "M2 vs. ME"], ["Encompassing test\n", models])


@r_function("jtest", package="lmtest")
def _j_test(formula1: Data, formula2: Data, data: Data = None) -> AnovaTable:
    fits = _rivals(formula1, formula2, data, "jtest")
    estimates, errors, dfs = np.array([_rival_effect(*fits), _rival_effect(*fits[::-1])]).T
    ratios = estimates / errors
    columns = {"Estimate": estimates, "Std. Error": errors, "t value": ratios}
    columns["Pr(>|t|)"] = np.array(list(map(two_sided_p, ratios, dfs)))
    models = (f"Model {at}: {deparse(fit.frame.terms.call)}" for at, fit in enumerate(fits, 1))
    labels = ["M1 + fitted(M2)", "M2 + fitted(M1)"]
    return AnovaTable.of(columns, labels, ["J test\n", "\n".join(models)])


def _rival_effect(fit: LinearFit, rival: LinearFit) -> tuple[float, float, float]:
    """The coefficient of the rival's fitted values in `fit`, its standard error and its df."""
    both = regress(fit.design.beside(rival.response - rival.raw_residuals), fit.response)
    df = fit.frame.n_rows - both.rank
    if both.rank == fit.solution.rank or df < 1:
        raise RlikeError("the models must not be nested, nor together fit every row")
    return both.coefficients[-1], np.sqrt(both.unscaled_covariance[-1, -1] * both.rss / df), df
