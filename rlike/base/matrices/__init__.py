"""Matrices and arrays: their shapes, products, decompositions and margins."""

from rlike.base.matrices import binding, distances, products, scaling, solving, spectra
from rlike.base.matrices.covariance import cov, sd, var
from rlike.base.vectors.python_results import returning_rows

scale = returning_rows(scaling.scale)
mahalanobis = returning_rows(solving.mahalanobis)

__all__ = ["cov", "mahalanobis", "scale", "sd", "var"]
