"""Matrices and arrays: their shapes, products, decompositions and margins."""

from rlike.base.matrices import binding, distances, products, scaling, solving, spectra
from rlike.base.matrices.covariance import cov, sd, var
from rlike.base.vectors.r_vector import by_row_for_python

scale = by_row_for_python(scaling.scale)
mahalanobis = by_row_for_python(solving.mahalanobis)

__all__ = ["cov", "mahalanobis", "scale", "sd", "var"]
