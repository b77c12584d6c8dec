"""Robust correlation, outlier detection, robust regression and smoothers.

The functions that draw as well as compute, such as `relplot` and `tsreg`, are in `rlike.plots`.
"""

from rlike.robust import (
    kernel,
    kernel_smooth,
    loess_verbs,
    rlm_verbs,
    theil_sen,
)
from rlike.robust.any_correlation import corb
from rlike.robust.correlation import pbcor, pcor, spear, wincor
from rlike.robust.loess_fit import loess, loess_control
from rlike.robust.outliers import outbox
from rlike.robust.psi import psi_bisquare, psi_hampel, psi_huber
from rlike.robust.resistant import lqs
from rlike.robust.rlm_fit import rlm
from rlike.robust.smoothers import loess_smooth, lowess

__all__ = [
    "corb",
    "loess",
    "loess_control",
    "loess_smooth",
    "lowess",
    "lqs",
    "outbox",
    "pbcor",
    "pcor",
    "psi_bisquare",
    "psi_hampel",
    "psi_huber",
    "rlm",
    "spear",
    "wincor",
]
