"""The statistical figures, drawn from the records that the earlier layers compute."""

from rlike.plots.robust_fits import kerreg, lplot, scatter_smooth, tsreg
from rlike.plots.robust_outliers import outmgv, outpro, relplot, scor, scor_mgv

__all__ = [
    "kerreg",
    "lplot",
    "outmgv",
    "outpro",
    "relplot",
    "scatter_smooth",
    "scor",
    "scor_mgv",
    "tsreg",
]
