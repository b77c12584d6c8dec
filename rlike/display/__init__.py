"""R's printed text: one formatter for vectors, one layout for tables, and results that use them."""

from rlike.display import classed, series, tibbles
from rlike.display.coefficients import (
    format_pvalues,
    render_anova,
    render_coefficients,
    significance_stars,
    stars_legend,
)
from rlike.display.formatting import FormatStyle, format_c, format_values
from rlike.display.layout import align, render_named, render_table, text_width
from rlike.display.printing import render, show
from rlike.display.prose import call_text, wrap_text
from rlike.display.results import (
    AnovaTable,
    CoefficientTable,
    Matrix,
    NamedVector,
    Table,
    UnnamedInR,
    as_result,
    per_row,
)
from rlike.display.style import PrintStyle, printer

__all__ = [
    "AnovaTable",
    "CoefficientTable",
    "FormatStyle",
    "Matrix",
    "NamedVector",
    "PrintStyle",
    "Table",
    "UnnamedInR",
    "align",
    "as_result",
    "call_text",
    "format_c",
    "format_pvalues",
    "format_values",
    "per_row",
    "printer",
    "render",
    "render_anova",
    "render_coefficients",
    "render_named",
    "render_table",
    "show",
    "significance_stars",
    "stars_legend",
    "text_width",
    "wrap_text",
]
