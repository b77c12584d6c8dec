"""Numerical routines: arrays in, arrays out, and nothing of R's values or formulas."""
