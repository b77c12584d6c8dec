"""Finds the statistical functions that no case times."""

import re

from rlike.language.binder import Builtin
from rlike.language.library import PACKAGES

STATISTICS = re.compile(
    r"rlike\.(formulas|models|inference|diagnostics|selection|robust|linear_model"
    r"|base\.distributions|base\.matrices\.covariance|base\.vectors\.quantiles)"
)
# R does not export these methods, so cases reach them through their generics.
HIDDEN_IN_R = ("anova.lm", "anova.glm", "predict.loess")


def untimed_functions(cases):
    """R's names for them. A function with several names need be timed under only one."""
    called = set(re.findall(r"([\w.]+)\(", " ".join(case.r for case in cases)))
    functions = [item for package in PACKAGES.values() for item in package.items()]
    timed = {function for name, function in functions if name in called}
    return sorted(
        {
            function.name
            for _, function in functions
            if isinstance(function, Builtin)
            and STATISTICS.match(function.function.__module__)
            and not function.name.endswith("<-")
            and function.name not in HIDDEN_IN_R
            and function not in timed
        }
    )
