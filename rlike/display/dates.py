"""Dates and times as text. Times are in UTC."""

from __future__ import annotations

import datetime
import re

import numpy as np

from rlike.errors import RlikeError, UnsupportedError
from rlike.numerics.arrays import Objects
from rlike.values import Vector, object_array

SECONDS_A_DAY = 86_400
EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)

# Spelt out because not every platform's strftime has them.
_SHORTHANDS = {"%F": "%Y-%m-%d", "%T": "%H:%M:%S", "%D": "%m/%d/%y", "%R": "%H:%M", "%h": "%b"}


def expand_shorthands(template: str) -> str:
    return re.sub("%.", lambda code: _SHORTHANDS.get(code[0], code[0]), template)


def format_dates(dates: Vector, template: str | None = None) -> Objects:
    """A Date or POSIXct vector by a `strftime` template, with None for NA."""
    zone = dates.attrs["tzone"].data[0] if "tzone" in dates.attrs else ""
    if zone not in ("", "UTC", "GMT"):
        raise UnsupportedError(f"the time zone '{zone}' is not supported; times are in UTC")
    known = np.isfinite(dates.data)
    unit = SECONDS_A_DAY if "Date" in dates.classes else 1
    seconds, codes = np.unique(np.floor(dates.data[known]) * unit, return_inverse=True)
    if not template:
        clock = " %T" if (seconds % 60).any() else " %R" if (seconds % SECONDS_A_DAY).any() else ""
        template = "%F" + clock
    template = expand_shorthands(template)
    try:
        moments = [EPOCH + datetime.timedelta(seconds=each) for each in seconds.tolist()]
    except OverflowError:
        raise RlikeError("dates must lie between the years 1 and 9999") from None
    texts = np.full(len(dates), None, object)
    texts[known] = object_array(moment.strftime(template) for moment in moments)[codes]
    texts[dates.data == np.inf], texts[dates.data == -np.inf] = "Inf", "-Inf"
    return texts
