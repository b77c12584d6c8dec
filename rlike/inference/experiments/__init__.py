"""Designed experiments: `aov`, its tables of means, and comparisons among them."""
