"""Smooth curves and surfaces: kernels, splines, lowess and loess."""
