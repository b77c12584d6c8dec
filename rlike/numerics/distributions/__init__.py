"""Densities, tail probabilities and quantiles with R's conventions, on `scipy.special`."""
