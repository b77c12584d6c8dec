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
    quantiles,
    runs,
    sequences,
    splines,
)
from rlike.base.vectors.python_results import returning_arrays
from rlike.base.vectors.quantiles import iqr, mad
from rlike.base.vectors.r_vector import RVector, c
from rlike.base.vectors.summaries import weighted_mean

seq = returning_arrays(sequences.seq)
rep = returning_arrays(sequences.rep)
quantile = returning_arrays(quantiles.quantile)
fivenum = returning_arrays(quantiles.fivenum)

__all__ = ["RVector", "c", "fivenum", "iqr", "mad", "quantile", "rep", "seq", "weighted_mean"]
