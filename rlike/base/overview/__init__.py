"""First looks at any value: `summary` and `str`."""

from rlike.base.overview import structure, summary_tables
from rlike.base.overview.summaries import summary

__all__ = ["summary"]
