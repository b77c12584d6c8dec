"""The parts of a model's printed summary."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from rlike.base.vectors.quantiles import quantiles_of
from rlike.display import render_coefficients, render_named, render_table
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import NA, Floats, Ints
from rlike.numerics.decimals import format_numbers, round_decimals, zap_small

QUARTILES = np.linspace(0, 1, 5)
_QUARTILE_NAMES = ("Min", "1Q", "Median", "3Q", "Max")
_MOST_DF_LISTED = 5
_CORRELATION_LIMITS = (0.3, 0.6, 0.8, 0.9, 0.95)
_CORRELATION_LEGEND = 'attr(,"legend")\n[1] 0 ‘ ’ 0.3 ‘.’ 0.6 ‘,’ 0.8 ‘+’ 0.9 ‘*’ 0.95 ‘B’ 1\n'


def rounded_text(value: float, digits: int) -> str:
    """R's `format(signif(value, digits))`."""
    return format_numbers([float(f"{value:.{digits - 1}e}") if value == value else value])[0]


def residuals_heading(is_weighted: bool) -> str:
    return "Weighted Residuals:\n" if is_weighted else "Residuals:\n"


def residuals_text(fit: LinearFit, digits: int) -> str:
    if not fit.residual_df:
        return f"ALL {fit.solution.rank} residuals are 0: no residual degrees of freedom!\n"
    return spread_text(fit, fit.pearson_residuals, digits)


def spread_text(fit: LinearFit, residuals: Floats, digits: int, gap: int = 1) -> str:
    """The quartiles of the residuals, or all of them if there are few."""
    if fit.residual_df <= _MOST_DF_LISTED:
        return render_named(
            format_numbers(residuals, digits), fit.frame.row_names.data.tolist(), gap
        )
    return quartiles_text(quantiles_of(residuals, QUARTILES), digits, gap)


def quartiles_text(quartiles: Floats, digits: int, gap: int = 1) -> str:
    texts = format_numbers(zap_small(quartiles, digits + 1), digits)
    return render_named(texts, _QUARTILE_NAMES, gap)


def coefficients_text(
    table: Floats,
    kept: Ints,
    names: Sequence[str],
    column_names: Sequence[str],
    digits: int,
    signif_stars: bool | None,
) -> str:
    """The table of the `kept` coefficients, with a row of NA for each of the others."""
    if not names:
        return "\nNo Coefficients\n"
    note = ""
    if len(kept) < len(names):
        note = f" ({len(names) - len(kept)} not defined because of singularities)"
        whole = np.full((len(names), table.shape[1]), NA)
        whole[kept] = table
        table = whole
    text = render_coefficients(table, names, column_names, digits, signif_stars)
    return f"\nCoefficients:{note}\n{text}"


def correlation_text(correlations: Floats, names: list[str], digits: int, symbolic: bool) -> str:
    """The lower triangle of the correlations of the coefficients."""
    count = len(names)
    if count < 2:
        return ""
    if symbolic:
        columns = [
            [" "] * j + ["1"] + [_symbol(value) for value in correlations[j + 1 :, j]]
            for j in range(count)
        ]
        table = render_table(columns, names, [""] * count, right=False) + _CORRELATION_LEGEND
    else:
        texts = format_numbers(round_decimals(correlations.ravel(), 2), digits, nsmall=2)
        columns = [[""] * j + texts[j * count + j + 1 : (j + 1) * count] for j in range(count - 1)]
        table = render_table(columns, names[1:], names[:-1], right=False)
    return f"\nCorrelation of Coefficients:\n{table}"


def _symbol(correlation: float) -> str:
    return (
        "1"
        if abs(correlation) >= 1
        else " .,+*B"[bisect_left(_CORRELATION_LIMITS, abs(correlation))]
    )
