"""Chi-squared tests on counts."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np
import scipy

from rlike.base.matrices.construction import as_matrix
from rlike.base.matrices.shape import extents
from rlike.display import NamedVector, as_result
from rlike.errors import RlikeError, warn
from rlike.inference.htest import HTest, chi_squared_test, named
from rlike.inference.samples import data_label, numbers_in
from rlike.language import r_function
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.decimals import number_text
from rlike.numerics.random.sampling import sample_positions
from rlike.numerics.random.stream import current_stream
from rlike.numerics.random.tables import random_tables
from rlike.values import (
    Data,
    Vector,
    as_strings,
    attrs_named,
    character,
    check_length,
    encode,
    entry_names,
    integer,
    make_matrix,
    r_list,
    record,
    rows_to_r,
    to_r,
)

_LEAST_EXPECTED = 5
_LONGEST_TITLE = 30
# Outcomes that differ by no more than rounding count as equally extreme.
_SAME_CHANCE = 1 + 1e-7
_SAME_STATISTIC = 1 - 64 * 2.0**-52


@record
class ChisqTest(HTest):
    """Pearson's test, with the counts, and their residuals plain and standardized."""

    observed: Any = None
    expected: Any = None
    residuals: Any = None
    stdres: Any = None

    r_components: ClassVar[tuple[str, ...]] = (
        *HTest.r_components,
        *("observed", "expected", "residuals", "stdres"),
    )


@r_function("chisq.test", package="stats")
def chisq_test(
    x: Data,
    y: Data = None,
    correct: bool = True,
    p: Data = None,
    rescale_p: bool = False,
    simulate_p_value: bool = False,
    b: int = 2000,
) -> ChisqTest:
    """Pearson's test: of independence in a table or of two factors, or of counts against `p`."""
    table, label = count_table(x, y)
    is_two_way = table.is_matrix
    observed = table.array if is_two_way else table.data
    if is_two_way:
        method, expected, variances, df = "Pearson's Chi-squared test", *_independence(observed)
    else:
        method = "Chi-squared test for given probabilities"
        expected, variances, df = _given_chances(observed, p, rescale_p)
    gaps = np.abs(observed - expected)
    if correct and observed.shape == (2, 2) and not simulate_p_value and gaps.min() > 0:
        method += " with Yates' continuity correction"
        gaps -= min(0.5, gaps.min())
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic = (gaps * gaps / expected).sum()
        residuals, stdres = (
            (observed - expected) / np.sqrt(each) for each in (expected, variances)
        )
    if simulate_p_value:
        method += simulation_note(b)
        p_value, df = _simulated_p_value(observed, expected, statistic, b), NA
    else:
        check_expected_counts(expected)
        p_value = float(scipy.special.chdtrc(df, statistic))
    plain = attrs_named(table, "dim", "dimnames") if is_two_way else {"names": entry_names(table)}
    return ChisqTest(
        method,
        label,
        p_value,
        named({"X-squared": statistic}),
        NamedVector.from_r(integer(df, ["df"])) if is_two_way else named({"df": df}),
        observed=as_result(table),
        expected=_shaped(expected, plain),
        residuals=_shaped(residuals, table.attrs),
        stdres=_shaped(stdres, table.attrs),
    )


def _shaped(values: Floats, attrs: dict[str, Any]) -> Any:
    return as_result(Vector("double", values.ravel("F")).with_attrs(attrs))


def _independence(observed: Floats) -> tuple[Floats, Floats, float]:
    """The expected counts, the variances of the counts about them, and the degrees of freedom."""
    total = observed.sum()
    rows, columns = observed.sum(axis=1), observed.sum(axis=0)
    expected = np.outer(rows, columns) / total
    variances = expected * np.outer(1 - rows / total, 1 - columns / total)
    return expected, variances, (len(rows) - 1) * (len(columns) - 1)


def _given_chances(observed: Floats, p: Data, rescale: bool) -> tuple[Floats, Floats, float]:
    if len(observed) < 2:
        raise RlikeError("'x' must have at least 2 elements")
    chances = np.full(len(observed), 1 / len(observed)) if p is None else numbers_in(p, "p")
    if len(chances) != len(observed) or not (chances >= 0).all():
        raise RlikeError(f"'p' must have {len(observed)} probabilities, none of them negative")
    if rescale:
        chances = chances / chances.sum()
    if not abs(chances.sum() - 1) <= 2.0**-26:
        raise RlikeError("probabilities must sum to 1; to scale them, pass rescale.p = TRUE")
    expected = observed.sum() * chances
    return expected, expected * (1 - chances), len(observed) - 1


def _simulated_p_value(observed: Floats, expected: Floats, statistic: float, count: int) -> float:
    if observed.ndim == 2:
        tables = simulated_tables(observed, count)
    else:
        k, total = len(observed), int(observed.sum())
        cells = sample_positions(current_stream(), k, check_length(count * total), True, expected)
        cells += k * np.arange(count).repeat(total)
        tables = np.bincount(cells, minlength=k * count).reshape(count, k).astype(float)
    statistics = ((tables - expected) ** 2 / expected).reshape(count, -1).sum(axis=1)
    return (1 + int(np.count_nonzero(statistics >= _SAME_STATISTIC * statistic))) / (count + 1)


def simulated_tables(observed: Floats, count: int) -> Floats:
    """Random tables with the margins of this one."""
    rows, columns = (np.rint(observed.sum(axis=axis)).astype(int).tolist() for axis in (1, 0))
    if 0 in rows + columns:
        raise RlikeError("cannot compute a simulated p-value with an empty row or column")
    check_length(count * observed.size)
    return random_tables(current_stream(), rows, columns, count)


def simulation_note(count: int) -> str:
    if count < 1:
        raise RlikeError(f"'B' must be a positive number of replicates, not {count}")
    return f" with simulated p-value\n\t (based on {number_text(count)} replicates)"


def check_expected_counts(expected: Floats) -> None:
    if (expected < _LEAST_EXPECTED).any():
        warn("Chi-squared approximation may be incorrect")


def no_likelier_mass(masses: Floats, observed: float) -> float:
    """An exact two-sided p-value: the chance of the outcomes no likelier than the one observed."""
    return min(1.0, float(masses[masses <= observed * _SAME_CHANCE].sum()))


def count_table(x: Data, y: Data) -> tuple[Vector, str]:
    """The counts in `x`, or those of `x` against `y`, and the `data:` line."""
    table = rows_to_r(x)
    if isinstance(table, Vector) and table.is_frame:
        table = as_matrix(table)
    shape = extents(table)
    if y is not None and (len(shape) != 2 or 1 in shape):
        titles = [data_label(x=x), data_label(y=y)]
        return _cross_table(table, to_r(y), titles), " and ".join(titles)
    counts = numbers_in(table, "x")
    if not ((counts >= 0) & (counts < np.inf)).all() or not counts.any():
        raise RlikeError("all entries of 'x' must be nonnegative and finite, and one positive")
    return (table.with_only() if len(shape) == 2 and 1 in shape else table), data_label(x=x)


def _cross_table(x: Vector, y: Vector, titles: list[str]) -> Vector:
    if len(x) != len(y) or "list" in (x.kind, y.kind):
        raise RlikeError("'x' and 'y' must be vectors of the same length")
    (rows, row_levels), (columns, column_levels) = encode(x), encode(y)
    # Shifting by one gives the missing values a row and a column of their own, to be cut off.
    shape = len(row_levels) + 1, len(column_levels) + 1
    cells = (rows.astype(np.intp) + 1) * shape[1] + columns + 1
    counts = np.bincount(cells, minlength=check_length(shape[0] * shape[1])).reshape(shape)[1:, 1:]
    used = counts.any(axis=1), counts.any(axis=0)
    if min(map(np.count_nonzero, used)) < 2:
        raise RlikeError("'x' and 'y' must have at least 2 levels")
    labels = [as_strings(row_levels)[used[0]], as_strings(column_levels)[used[1]]]
    titles = ["" if len(title) > _LONGEST_TITLE else title for title in titles]
    return make_matrix(counts[np.ix_(*used)]).with_attrs(
        {"dimnames": r_list(map(character, labels), titles), "class": character("table")}
    )


@r_function("mcnemar.test", package="stats")
def mcnemar_test(x: Data, y: Data = None, correct: bool = True) -> HTest:
    """McNemar's test that a square table of paired outcomes is symmetric."""
    table, label = count_table(x, y)
    counts = table.array
    if counts.ndim != 2 or counts.shape[0] != counts.shape[1]:
        raise RlikeError("the table must be square, with at least two rows and columns")
    upper = np.triu_indices(len(counts), 1)
    gaps, totals = np.abs(counts - counts.T)[upper], (counts + counts.T)[upper]
    corrected = bool(correct and len(counts) == 2 and gaps.any())
    with np.errstate(invalid="ignore"):
        statistic = ((gaps - corrected) ** 2 / totals).sum()
    method = "McNemar's Chi-squared test" + " with continuity correction" * corrected
    return chi_squared_test(method, label, "McNemar's chi-squared", statistic, len(gaps))
