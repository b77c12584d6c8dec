"""Vectors: making, testing, ordering and summarising them."""

from rlike.base.vectors import (
    calculus,
    combinatorics,
    comparison,
    interpolation,
    kinds,
    logic,
    missing,
    names,
    runs,
    splines,
)
from rlike.base.vectors.quantiles import iqr, mad
from rlike.base.vectors.r_vector import RVector, c, fivenum, quantile, rep, seq
from rlike.base.vectors.summaries import weighted_mean

__all__ = ["RVector", "c", "fivenum", "iqr", "mad", "quantile", "rep", "seq", "weighted_mean"]
