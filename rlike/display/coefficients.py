"""P-values, and the tables that hold them: coefficients and analyses of variance."""

from __future__ import annotations

import math
import re
import sys
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from rlike.display.arrays import first_labels
from rlike.display.cells import spell_texts
from rlike.display.layout import align, render_table
from rlike.display.printing import render
from rlike.display.prose import wrap_text
from rlike.display.style import PrintStyle, printer
from rlike.errors import RlikeError
from rlike.numerics.arrays import Floats, is_plain_nan
from rlike.numerics.decimals import Numbers, format_numbers, number_text, round_decimals, zap_small
from rlike.session import current_session
from rlike.values import Data, Vector, as_floats, character, encode, make_frame, to_r

EPSILON = sys.float_info.epsilon

_STAR_LIMITS = (0.001, 0.01, 0.05, 0.1)
_STARS = ("***", "**", "*", ".", " ")
_LEGEND_TITLE = "Signif. codes:  "
_SMALLEST_FIXED = 1e-3
_STATISTIC = re.compile(r".( value| test$)|(F|Cp|Chisq)$")


def summary_digits(digits: int | None) -> int:
    """The digits of a printed model or summary, unless given: three fewer than the session's."""
    return max(3, current_session().options.digits - 3) if digits is None else digits


def table_digits(digits: int | None = None) -> int:
    """The digits of a table of tests, unless given: two fewer than the session's."""
    return max(3, current_session().options.digits - 2) if digits is None else digits


def format_pvalues(
    pvalues: Numbers,
    digits: int | None = None,
    eps: float = EPSILON,
    na: str = "NA",
    nsmall: int = 0,
    scipen: int | None = None,
) -> list[str]:
    """R's `format.pval`. Small and large values have a style each; those below `eps` a bound."""
    digits = max(1, current_session().options.digits - 2) if digits is None else digits
    values = np.asarray(pvalues, float).tolist()
    smallest_fixed = _SMALLEST_FIXED / 10 if digits > 1 else _SMALLEST_FIXED
    texts = [na] * len(values)
    widest = 0
    for is_small in (False, True):
        group = [i for i, p in enumerate(values) if p >= eps and (p < smallest_fixed) == is_small]
        written = format_numbers([values[i] for i in group], digits, nsmall=nsmall, scipen=scipen)
        for position, text in zip(group, written, strict=True):
            texts[position], widest = text, max(widest, len(text))
    if any(p < eps for p in values):
        bound = _bound(eps, max(1, digits - 2), widest, nsmall, scipen)
        texts = [bound if p < eps else text for p, text in zip(values, texts, strict=True)]
    return texts


def _bound(eps: float, digits: int, widest: int, nsmall: int, scipen: int | None) -> str:
    """Such as `< 2.2e-16`, shortened to suit the width of the other p-values."""
    if widest and digits > 1 and digits + 6 > widest:
        digits = max(1, widest - 7)
    space = "" if digits == 1 and widest <= 6 else " "
    return f"<{space}{format_numbers([eps], digits, nsmall=nsmall, scipen=scipen)[0]}"


def significance_stars(pvalues: Numbers) -> list[str]:
    return ["" if math.isnan(p) else _STARS[bisect_left(_STAR_LIMITS, p)] for p in pvalues]


def symbols_key(cuts: Sequence[float], symbols: Sequence[str]) -> str:
    """Each symbol between the ends of its interval, as in `0 ‘*’ 0.05 ‘ ’ 1`."""
    digits = current_session().options.digits
    *starts, end = (number_text(cut, digits) for cut in cuts)
    return "".join(f"{at} ‘{symbol}’ " for at, symbol in zip(starts, symbols, strict=True)) + end


def stars_legend() -> str:
    key = symbols_key((0, *_STAR_LIMITS, 1), _STARS)
    width = current_session().options.width
    if width >= len(_LEGEND_TITLE + key):
        return f"---\n{_LEGEND_TITLE}{key}\n"
    lines = [key] if width >= len(key) else wrap_text(key, width - 2, prefix="  ")
    return "\n".join(["---", _LEGEND_TITLE, *lines, ""])


def render_coefficients(
    table: Floats,
    row_names: Sequence[str],
    column_names: Sequence[str],
    digits: int | None = None,
    signif_stars: bool | None = None,
    *,
    signif_legend: bool = True,
    dig_tst: int | None = None,
    cs_ind: Sequence[int] | None = None,
    tst_ind: Sequence[int] | None = None,
    zap_ind: Sequence[int] = (),
    has_pvalue: bool | None = None,
    p_values: bool | None = None,
    eps_pvalue: float = EPSILON,
    na_print: str = "NA",
) -> str:
    """R's `printCoefmat`. Columns count from 0.

    Estimates and standard errors (`cs_ind`) share their decimals, test statistics (`tst_ind`)
    have `dig_tst` decimals, and the columns of `zap_ind` lose digits that are only noise.
    """
    digits = table_digits(digits)
    dig_tst = max(1, min(5, digits - 1)) if dig_tst is None else dig_tst
    if has_pvalue is None:
        has_pvalue = len(column_names) >= 4 and column_names[-1].startswith(("Pr(", "p-v"))
    p_values = has_pvalue and p_values is not False
    count = table.shape[1] - has_pvalue
    if cs_ind is None:
        cs_ind = range(count - (1 if tst_ind is None else len(tst_ind)))
    tst_ind = [count - 1] if tst_ind is None else tst_ind
    numbers = np.array(table[:, :count], float)
    for column in zap_ind:
        numbers[:, column] = zap_small(numbers[:, column], digits)
    columns = _number_columns(numbers, list(cs_ind), list(tst_ind), digits, dig_tst)
    labels, legend = list(column_names[: count + p_values]), ""
    if p_values:
        pvalues = table[:, -1].tolist()
        columns.append(format_pvalues(pvalues, dig_tst, eps_pvalue))
        if signif_stars is None:
            signif_stars = current_session().options.show_signif_stars
        if signif_stars and any(p < _STAR_LIMITS[-1] for p in pvalues):
            columns.append(align(significance_stars(pvalues)))
            labels.append("")
            legend = stars_legend() if signif_legend else ""
    if (missing := np.isnan(table[:, : count + p_values])).any():
        is_nan = is_plain_nan(np.asarray(table, float))
        for row, column in np.argwhere(missing).tolist():
            columns[column][row] = "NaN" if is_nan[row, column] else na_print
    return render_table(columns, spell_texts(row_names), labels) + legend


def _number_columns(
    numbers: Floats, estimates: list[int], statistics: list[int], digits: int, dig_tst: int
) -> list[list[str]]:
    rows = len(numbers)
    columns: list[list[str]] = [[] for _ in range(numbers.shape[1])]
    places = shared_decimals(numbers.T[estimates], digits)
    for group, decimals in ((estimates, places), (statistics, dig_tst)):
        if group:
            texts = format_numbers(round_decimals(numbers.T[group].ravel(), decimals), digits)
            for position, column in enumerate(group):
                columns[column] = texts[position * rows : (position + 1) * rows]
    columns = [texts or format_numbers(numbers[:, j], digits) for j, texts in enumerate(columns)]
    # A number that is not zero must not look like one.
    lost = [
        (j, i)
        for j, values in enumerate(numbers.T.tolist())
        for i, value in enumerate(values)
        if value and j not in statistics and not columns[j][i].strip(" -0.e+")
    ]
    restored = format_numbers([numbers[i, j] for j, i in lost], max(1, digits - 1))
    for (j, i), text in zip(lost, restored, strict=True):
        columns[j][i] = text
    return columns


def shared_decimals(estimates: Floats, digits: int) -> int:
    """The decimals at which the smallest of some estimates keeps `digits` digits."""
    sizes = [abs(value) for value in estimates.ravel().tolist() if value and math.isfinite(value)]
    return max(1, digits - 1 - math.floor(math.log10(min(sizes, default=1))))


def render_anova(table: Data, digits: int | None = None, signif_stars: bool | None = None) -> str:
    """A data frame of class `anova` under its heading, with blanks for its missing cells."""
    frame = to_r(table)
    names = frame.attrs["names"].data.tolist()
    if not names:
        raise RlikeError("an 'anova' table must have columns")
    has_pvalue = names[-1].startswith(("P(", "Pr("))
    statistics = [j for j, name in enumerate(names) if _STATISTIC.match(name)]
    measures = range(len(names) - has_pvalue)
    heading = frame.attrs["heading"].data.tolist() if "heading" in frame.attrs else []
    return "".join(f"{line}\n" for line in heading) + render_coefficients(
        np.column_stack([_column_numbers(column) for column in frame.data]),
        first_labels(frame.row_names, frame.n_rows),
        names,
        digits,
        signif_stars,
        cs_ind=(),
        tst_ind=statistics,
        zap_ind=[j for j in measures if j not in statistics and not names[j].endswith("Df")],
        has_pvalue=has_pvalue,
        na_print="",
    )


def _column_numbers(column: Vector) -> Floats:
    """As in R, a column of text is shown as its level numbers."""
    return (
        (encode(column)[0] + 1).astype(float) if column.kind == "character" else as_floats(column)
    )


@printer("anova")
def _render_anova(frame: Vector, style: PrintStyle) -> str:
    return render_anova(frame, style.digits, style.signif_stars)


@printer("coeftest")
def _render_coefficient_tests(matrix: Vector, style: PrintStyle) -> str:
    rows, columns = (labels.data.tolist() for labels in matrix.attrs["dimnames"].data)
    table = render_coefficients(matrix.array, rows, columns, style.digits, style.signif_stars)
    return f"\n{matrix.attrs['method'].data[0]}:\n\n{table}\n"


@printer("Anova")
def _render_mass_anova(table: Vector, style: PrintStyle) -> str:
    """MASS's tables of models are data frames under a heading, with blanks for NA."""

    def blanked(column: Vector) -> Vector:
        if not column.is_numeric:
            return column
        texts = format_numbers(column.data, style.digits)
        return character(np.where(column.is_na(), "", texts).tolist())

    heading = table.attrs["heading"].data if "heading" in table.attrs else ()
    texts = make_frame(map(blanked, table.data), table.attrs["names"], table.row_names)
    return "".join(f"{line}\n" for line in heading) + render(texts)
