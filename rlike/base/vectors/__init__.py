"""Vectors: making, testing, ordering and summarising them."""

from rlike.base.vectors import (  # noqa: F401
    combinatorics,
    comparison,
    kinds,
    logic,
    missing,
    names,
    runs,
)
from rlike.base.vectors.covariance import cov, sd, var
from rlike.base.vectors.quantiles import iqr, mad
from rlike.base.vectors.r_vector import RVector, c, fivenum, quantile, rep, seq
from rlike.base.vectors.summaries import weighted_mean

__all__ = ["RVector", "c", "cov", "fivenum", "iqr", "mad", "quantile", "rep", "sd", "seq", "var", "weighted_mean"]
