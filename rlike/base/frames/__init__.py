"""Data frames, factors and tables."""

from rlike.base.frames import (
    aggregation,
    ends,
    flat_tables,
    merging,
    missing,
    recoding,
    reshaping,
    stacking,
)
from rlike.base.frames.construction import data_frame
from rlike.base.frames.factors import factor, ordered, relevel
from rlike.base.frames.intervals import cut

__all__ = ["cut", "data_frame", "factor", "ordered", "relevel"]
