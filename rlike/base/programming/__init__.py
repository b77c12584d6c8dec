"""R's functions about R itself: packages, environments, classes, conditions and code."""

from rlike.base.programming import process, sourcing  # noqa: F401

__all__: list[str] = []
