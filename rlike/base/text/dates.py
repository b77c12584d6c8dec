"""Reading and writing dates."""

from __future__ import annotations

import datetime
import re
import time
from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from rlike.base.text.entries import map_strings
from rlike.display.dates import EPOCH, SECONDS_A_DAY, expand_shorthands, format_dates
from rlike.errors import RlikeError, UnsupportedError
from rlike.language import r_function, r_method
from rlike.numerics.arrays import NA, Floats, Objects
from rlike.values import Vector, as_strings, character, double

_DATE = {"class": character("Date")}
_SECONDS_IN = {"secs": 1, "mins": 60, "hours": 3600, "days": SECONDS_A_DAY, "weeks": 604_800}


@r_function("as.Date")
def as_date(
    x: Vector,
    format: str | None = None,
    try_formats: Sequence[str] = ("%Y-%m-%d", "%Y/%m/%d"),
    *,
    origin: Vector | None = None,
) -> Vector:
    """Dates from text, from times, or from a count of days since `origin`."""
    if x.kind == "list":
        raise RlikeError("do not know how to convert a list to class “Date”")
    if not x.is_numeric:
        texts = as_strings(x)
        days = _parse(texts, format or _first_that_fits(texts, try_formats))
    elif "POSIXct" in x.classes:
        days = np.floor(x.data / SECONDS_A_DAY)
    else:
        days = x.data + (as_date(origin).data if origin and "Date" not in x.classes else 0)
    return double(days, x.names).with_attrs(_DATE)


def _first_that_fits(texts: Objects, templates: Sequence[str]) -> str:
    first = next(filter(None, texts), None)
    for template in templates:
        if first is None or not np.isnan(_parse(np.array([first], object), template)[0]):
            return template
    raise RlikeError(
        f'"{first}" is not a date in a standard format; give one, as in format = "%d/%m/%Y"'
    )


def _parse(texts: Objects, template: str) -> Floats:
    """Days since 1970. As in R, trailing text is ignored and the year defaults to this one."""
    template = expand_shorthands(template).replace("%e", "%d")
    if not re.search("%[dj]", template):
        return np.full(len(texts), NA)
    # With a mark in front of both, a search for the template can only succeed at the start.
    lead, mark = ("^", "^") if "%y" in template.lower() else ("^%Y^", f"^{time.localtime()[0]}^")
    marked = [text and mark + text.lstrip() for text in texts.tolist()]
    months_in_full = re.sub("%[bB]", "%B", template)
    moments = pd.Series(pd.NaT, range(len(texts)), "datetime64[s]")
    for each in dict.fromkeys([months_in_full, months_in_full.replace("%B", "%b")]):
        parsed = pd.to_datetime(pd.Series(marked), format=lead + each, exact=False, errors="coerce")
        moments = moments.fillna(parsed.dt.floor("D"))
    return np.where(moments.isna(), NA, moments.to_numpy().astype("datetime64[D]").astype(float))


@r_function("format.Date", "strftime")
@r_method("format", "as.character", on=("Date", "POSIXct"))
def format_date(x: Vector, format: str = "") -> Vector:
    """Dates as text, by a template such as "%d %B %Y"."""
    dates = x if "POSIXct" in x.classes else as_date(x)
    return character(format_dates(dates, format), x.names)


@r_function("weekdays")
def weekdays(x: Vector, abbreviate: bool = False) -> Vector:
    """The name of each date's day of the week."""
    return format_date(x, "%a" if abbreviate else "%A")


@r_function("months")
def months(x: Vector, abbreviate: bool = False) -> Vector:
    """The name of each date's month."""
    return format_date(x, "%b" if abbreviate else "%B")


@r_function("quarters")
def quarters(x: Vector) -> Vector:
    """The quarter of the year that each date is in, such as "Q1"."""
    return map_strings(
        lambda month: f"Q{(int(month) + 2) // 3}", format_date(x, "%m"), missing="QNA"
    )


@r_function("difftime")
def difftime(
    time1: Vector,
    time2: Vector,
    *,
    units: Literal["auto", "secs", "mins", "hours", "days", "weeks"] = "auto",
) -> Vector:
    """The time from `time2` to `time1`, by default in the largest unit up to days that fits."""
    seconds = _seconds(time1) - _seconds(time2)
    least = min(np.nanmin(np.abs(seconds), initial=np.inf), SECONDS_A_DAY)
    fitting = ["secs", *(name for name, size in _SECONDS_IN.items() if size <= least)]
    unit = fitting[-1] if units == "auto" else units
    attrs = {"class": character("difftime"), "units": character(unit)}
    return double(seconds / _SECONDS_IN[unit]).with_attrs(attrs)


def _seconds(x: Vector) -> Floats:
    if "POSIXct" in x.classes:
        return x.data
    if not x.is_numeric and any(":" in text for text in as_strings(x) if text):
        raise UnsupportedError("difftime() of times of day given as text is not supported")
    return as_date(x).data * SECONDS_A_DAY


@r_function("Sys.Date")
def today() -> Vector:
    """Today's date."""
    return double((datetime.date.today() - EPOCH.date()).days).with_attrs(_DATE)


@r_function("Sys.time")
def now() -> Vector:
    """The present time."""
    return double(time.time()).with_attrs({"class": character(["POSIXct", "POSIXt"])})
