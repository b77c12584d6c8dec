"""R's functions about R itself: packages, environments, classes, conditions and code."""

from rlike.base.programming import (
    attributes,
    calls,
    code,
    conditions,
    environments,
    housekeeping,
    lists,
    mapping,
    packages,
    process,
    sourcing,
)
from rlike.base.programming.process import options

__all__ = ["options"]
