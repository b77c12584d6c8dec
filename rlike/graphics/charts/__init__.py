"""The functions that start a figure of their own, such as `plot`, `hist` and `boxplot`."""
