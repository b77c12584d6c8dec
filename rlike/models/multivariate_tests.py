"""`anova` for several responses at once."""

from __future__ import annotations

from typing import ClassVar, Literal, TypeAlias

import numpy as np
import scipy

from rlike.display import AnovaTable, render
from rlike.errors import RlikeError
from rlike.language import call_function, one_of, r_function, r_method, subset_rows
from rlike.models.analysis_of_variance import TITLE, comparable, falls, model_lines
from rlike.models.distributions import f_tail
from rlike.models.multiple import MultipleFit
from rlike.numerics.arrays import NA, Floats
from rlike.values import Data, Record, Vector, character, integer, record, to_r

Test: TypeAlias = Literal["Pillai", "Wilks", "Hotelling-Lawley", "Roy"]

_UNTESTED = (NA,) * 5
_SINGULAR = 1e-10


@r_method("anova", on=MultipleFit)
def anova_mlm(object: MultipleFit, *others: Data, test: Test = "Pillai") -> AnovaTable:
    """Multivariate tests of the terms of one model in turn, or of several models."""
    fits, test = comparable([object, *others], MultipleFit), one_of("test", test, Test)
    if len(fits) == 1:
        return _sequential_table(object, test)
    dfs = np.array([fit.fits[0].residual_df for fit in fits], float)
    products = np.array([fit.residual_products for fit in fits])
    error, error_df = products[dfs.argmin()], dfs.min()
    rows = [
        multivariate_test(test, change * np.sign(step), abs(step), error, error_df)
        if step
        else _UNTESTED
        for change, step in zip(np.diff(products, axis=0), np.diff(dfs), strict=True)
    ]
    volumes = np.linalg.det(products / dfs[:, None, None]) ** (1 / len(error))
    columns = {"Res.Df": dfs, "Df": -falls(dfs), "Gen.var.": volumes}
    return AnovaTable.of(
        columns | _columns(test, [_UNTESTED, *rows]), None, [TITLE, model_lines(fits)]
    )


@record
class ManovaSummary(Record):
    """The multivariate test of each term after the intercept."""

    _table: Vector

    r_class: ClassVar[tuple[str, ...]] = ("summary.manova",)
    r_components: ClassVar[tuple[str, ...]] = ("row.names", "stats")

    @property
    def row_names(self) -> Vector:
        return character(self._table.row_names.data)

    @property
    def stats(self) -> Vector:
        return call_function("as.matrix", self._table)

    def __str__(self) -> str:
        return render(self._table)


@r_function("summary.manova", package="stats")
def summary_manova(
    object: MultipleFit, test: Test = "Pillai", intercept: bool = False
) -> ManovaSummary:
    """The sequential multivariate tests, with one of the intercept if asked."""
    table = to_r(_sequential_table(object, test))
    rows = np.arange(int(object.frame.terms.intercept and not intercept), table.n_rows)
    return ManovaSummary(subset_rows(table, rows).with_attrs(heading=None))


def _sequential_table(fit: MultipleFit, test: Test) -> AnovaTable:
    first, error = fit.fits[0], fit.residual_products
    assign = fit.recipe.assign[first.solution.kept]
    effects = np.array([each.solution.effects for each in fit.fits])
    terms, dfs = np.unique(assign, return_counts=True)
    parts = (effects[:, assign == term] for term in terms)
    rows = [
        multivariate_test(test, part @ part.T, part.shape[1], error, first.residual_df)
        for part in parts
    ]
    labels = ("(Intercept)", *fit.frame.terms.labels)
    return AnovaTable.of(
        {"Df": integer([*dfs, first.residual_df]), **_columns(test, [*rows, _UNTESTED])},
        [*(labels[term] for term in terms), "Residuals"],
        [TITLE],
    )


def _columns(test: Test, rows: list[tuple[float, ...]]) -> dict[str, Floats]:
    return dict(
        zip((test, "approx F", "num Df", "den Df", "Pr(>F)"), np.array(rows).T, strict=True)
    )


def multivariate_test(
    test: Test, effect: Floats, df: float, error: Floats, error_df: float
) -> tuple[float, ...]:
    """From two matrices of products: the statistic, its approximate F, that F's two df, and p."""
    sizes = np.sqrt(error.diagonal())
    if not (sizes.all() and np.linalg.eigvalsh(error / np.outer(sizes, sizes))[0] > _SINGULAR):
        raise RlikeError("the responses' residuals are linearly dependent; leave a response out")
    roots = scipy.linalg.eigh(effect, error, eigvals_only=True)
    statistic, odds, top, bottom = _approximation(test, roots, df, error_df)
    ratio = odds * bottom / top
    return statistic, ratio, top, bottom, float(f_tail(ratio, top, bottom))


def _approximation(
    test: Test, roots: Floats, q: float, v: float
) -> tuple[float, float, float, float]:
    """The statistic, and the odds and two degrees of freedom that make an approximate F of it.

    The letters are the textbooks': p responses, q df for the hypothesis and v for error.
    """
    p = len(roots)
    s, most = min(p, q), max(p, q)
    if test == "Pillai":
        trace = (roots / (1 + roots)).sum()
        return trace, trace / (s - trace), s * most, s * (v - p + s)
    if test == "Hotelling-Lawley":
        return roots.sum(), roots.sum() / s, s * most, s * (v - p - 1) + 2
    if test == "Roy":
        return roots.max(), roots.max(), most, v - most + q
    wilks = 1 / (1 + roots).prod()
    t = np.sqrt((p**2 * q**2 - 4) / (p**2 + q**2 - 5)) if p**2 + q**2 > 5 else 1
    return wilks, wilks ** (-1 / t) - 1, p * q, (v - (p - q + 1) / 2) * t - (p * q - 2) / 2
