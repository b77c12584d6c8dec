"""Prints a time series: as a calendar if it is monthly or quarterly, else with its span."""

from __future__ import annotations

import calendar

import numpy as np

from rlike.display.arrays import render_data
from rlike.display.formatting import FormatStyle, format_values
from rlike.display.layout import render_table
from rlike.display.style import PrintStyle, printer
from rlike.numerics.decimals import format_numbers
from rlike.values import Vector, double, make_matrix
from rlike.values.timing import Timing

_MONTHS, _QUARTERS = 12, 4


@printer("ts")
def _render_series(series: Vector, style: PrintStyle) -> str:
    if series.n_axes > 1:
        return _render_several(series, style)
    if "tsp" not in series.attrs:
        return render_data(series, style)
    start, _, frequency = timing = Timing.of(series)
    if frequency in (_MONTHS, _QUARTERS):
        return _render_calendar(series, start, int(frequency), style)
    return _heading(timing) + render_data(series, style._replace(quote=False))


def _heading(timing: Timing) -> str:
    start, end, frequency = timing
    span = f"Start = {_moment(start, frequency)} \nEnd = {_moment(end, frequency)} \n"
    return f"Time Series:\n{span}Frequency = {format_numbers([frequency], 15)[0]} \n"


def _render_several(series: Vector, style: PrintStyle) -> str:
    """A row for each time and a column for each series."""
    timing, heading = Timing.of(series), ""
    dates = [divmod(round(time * timing.frequency), timing.frequency) for time in timing.times]
    if timing.frequency == _MONTHS:
        rows = [f"{calendar.month_abbr[int(month) + 1]} {year:.0f}" for year, month in dates]
    elif timing.frequency == _QUARTERS:
        rows = [f"{year:.0f} Q{quarter + 1:.0f}" for year, quarter in dates]
    else:
        heading, rows = _heading(timing), format_values(double(timing.times), FormatStyle())
    columns = series.dimnames[1] if series.dimnames else None
    table = make_matrix(series.array, rows, columns, series.kind)
    return heading + render_data(table, style._replace(quote=False))


def _moment(time: float, frequency: float) -> str:
    """A time as a number, or as `c(year, period)` where it is one of a year's periods."""
    periods = time * frequency
    if frequency <= 1 or not frequency.is_integer() or abs(periods - round(periods)) > 1e-5:
        return format_numbers([time], 15)[0]
    year, period = divmod(round(periods), int(frequency))
    return f"c({year}, {period + 1})"


def _render_calendar(series: Vector, start: float, frequency: int, style: PrintStyle) -> str:
    year, before = divmod(round(start * frequency), frequency)
    texts = [""] * before + format_values(series.with_only(), FormatStyle(style.digits))
    quarters = [f"Qtr{quarter + 1}" for quarter in range(_QUARTERS)]
    labels = list(calendar.month_abbr)[1:] if frequency == _MONTHS else quarters
    if len(texts) <= frequency:
        columns = [[text] for text in texts[before:]]
        return render_table(columns, [str(year)], labels[before : len(texts)])
    rows = np.array(texts + [""] * (-len(texts) % frequency)).reshape(-1, frequency)
    return render_table(rows.T.tolist(), [str(year + row) for row in range(len(rows))], labels)
