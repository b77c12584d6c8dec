"""`simulate`: new responses drawn from a fitted model, with R's random numbers."""

from __future__ import annotations

from contextlib import nullcontext

import numpy as np

from rlike.base.distributions.draws import rbinom, rnorm, rpois
from rlike.base.distributions.saved_seeds import SavedSeed
from rlike.display import Table
from rlike.errors import RlikeError, UnsupportedError, warn
from rlike.language import call_function, r_function
from rlike.models.fit import refuse_object
from rlike.models.generalized.fit import GeneralizedFit, family
from rlike.models.linear import LinearFit
from rlike.numerics.random.stream import private_stream
from rlike.values import Data, RowNames, Vector, double, make_factor, make_matrix, to_r


@r_function("simulate", package="stats", generic=True)
def simulate(object: Data, nsim: int = 1, seed: int | None = None) -> Table:
    """`nsim` columns of responses from a normal, Poisson or binomial model.

    With a `seed`, the session's own random numbers are left where they were.
    """
    if not isinstance(object, LinearFit):
        refuse_object("simulate", object)
    if object.frame.omitted is not None and object.frame.omitted.exclude:
        raise UnsupportedError("simulate() does not support rows excluded by na.exclude")
    if nsim < 1:
        raise RlikeError(f"'nsim' must be at least 1, but is {nsim}")
    start = to_r(SavedSeed() if seed is None else _with_kinds(seed))
    with nullcontext() if seed is None else private_stream(seed):
        columns = {f"sim_{number + 1}": _draw(object) for number in range(nsim)}
    rows = RowNames(object.frame.row_names.data)  # R spells them out, even if they are 1 to n.
    table = to_r(Table.of(columns, object.frame.row_names))
    return Table.from_r(table.with_attrs({"row.names": rows, "seed": start}))


def _with_kinds(seed: int) -> Vector:
    kinds = call_function("as.list", call_function("RNGkind"))
    return double(seed).with_attrs(kind=kinds)


def _draw(fit: LinearFit) -> Vector:
    name, means = family(fit).family, fit.raw_fitted
    weights = 1.0 if fit.frame.weights is None else fit.frame.weights
    if name == "gaussian":
        if not fit.residual_df:
            raise RlikeError("a fit with no residual degrees of freedom has no variance to draw by")
        with np.errstate(divide="ignore"):
            spreads = np.sqrt(fit.residual_deviance / fit.residual_df / weights)
        return double(means + rnorm(len(means), 0, spreads))
    if name == "poisson":
        if np.any(weights != 1):
            warn("ignoring prior weights")
        return to_r(rpois(len(means), means))
    if name == "binomial" and isinstance(fit, GeneralizedFit):
        return _draw_binomial(fit)
    raise UnsupportedError(f"simulate() does not support the {name} family")


def _draw_binomial(fit: GeneralizedFit) -> Vector:
    """In the form that the response had: a factor, two columns of counts, or proportions."""
    trials, response = fit.problem.weights, fit.frame.columns[0]
    if (trials % 1).any():
        raise RlikeError("cannot simulate from non-integer prior.weights")
    sizes = 1 if response.is_factor else trials
    successes = np.asarray(rbinom(len(trials), sizes, fit.raw_fitted))
    if response.is_factor:
        return make_factor(successes.astype(np.intp), response.attrs["levels"])
    if fit.observed.trials is None:
        with np.errstate(invalid="ignore"):
            return double(successes / trials)
    labels = response.dimnames[1] if response.dimnames else None
    return make_matrix(
        np.column_stack([successes, trials - successes]), fit.frame.row_names, labels
    )
