"""Hypothesis tests, correlation, analysis of variance and the bootstrap."""
