"""The families of `glm`: a distribution of the response, and a link for its mean."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np

from rlike.errors import RlikeError, UnsupportedError
from rlike.language import (
    Builtin,
    Promise,
    calling_environment,
    evaluate,
    r_function,
)
from rlike.language.library import EVERY_FUNCTION
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.decimals import format_numbers
from rlike.numerics.links import LINKS, Curve
from rlike.numerics.variances import VARIANCES, variance_function
from rlike.syntax import Constant, Node, Symbol, call, deparse, parse_expression
from rlike.values import (
    Data,
    Record,
    Vector,
    as_floats,
    as_strings,
    character,
    is_string,
    named_list,
    record,
)

_FIXED_DISPERSION = ("binomial", "poisson")


@record
class Family(Record):
    """A family, its link and its variance function, each by R's name.

    The negative binomial has its shape theta as `varfun`.
    """

    family: str
    link: str
    varfun: str | float

    r_class: ClassVar[tuple[str, ...]] = ("family",)
    r_components: ClassVar[tuple[str, ...]] = (
        *("family", "link", "linkfun", "linkinv", "variance", "dev.resids", "mu.eta", "dispersion"),
    )

    @property
    def has_fixed_dispersion(self) -> bool:
        return self.family in _FIXED_DISPERSION

    @property
    def is_for_counts(self) -> bool:
        return self.family.endswith("poisson") or not isinstance(self.varfun, str)

    @property
    def dispersion(self) -> float:
        return 1.0 if self.has_fixed_dispersion else NA

    @property
    def linkfun(self) -> Curve:
        return LINKS[self.link].forward

    @property
    def linkinv(self) -> Curve:
        return LINKS[self.link].inverse

    @property
    def mu_eta(self) -> Curve:
        return LINKS[self.link].slope

    @property
    def variance(self) -> Curve:
        return variance_function(self.varfun).of_mean

    def dev_resids(self, y: Floats, mu: Floats, wt: Floats) -> Floats:
        """Each observation's share of the deviance."""
        return wt * variance_function(self.varfun).deviances(y, mu)

    def component(self, name: str) -> Any:
        part = super().component(name)
        if not callable(part):
            return part

        def apply(*arguments: Vector) -> Vector:
            with np.errstate(all="ignore"):
                return Vector("double", part(*map(as_floats, arguments)), arguments[0].attrs)

        return Builtin(name, apply, "stats")

    def as_code(self) -> Node:
        if not isinstance(self.varfun, str):
            theta, link = Constant(self.varfun, "double"), Constant(self.link, "character")
            return call("negative.binomial", theta, link=link)
        variance = (
            {"variance": Constant(self.varfun, "character")} if self.family == "quasi" else {}
        )
        return call(self.family, link=Constant(self.link, "character"), **variance)

    def __str__(self) -> str:
        return f"\nFamily: {self.family} \nLink function: {self.link} \n\n"


def _option(noun: str, given: Promise | str, known: dict[str, Any]) -> str:
    """As in R, a link or a variance may be written without quotes."""
    if isinstance(given, Promise):
        written = deparse(given.node).replace(" ", "")
        value = written if written in known else given.force()
        given = (
            as_strings(value)[0]
            if isinstance(value, Vector) and value.kind == "character"
            else written
        )
    if given not in known:
        raise UnsupportedError(f"{noun} '{given}' is not one of {', '.join(known)}")
    return given


def _family(name: str, link: Promise | str, variance: str) -> Family:
    return Family(name, _option("link", link, LINKS), variance)


@r_function("gaussian", package="stats")
def gaussian(link: Promise | str = "identity") -> Family:
    """Normal errors."""
    return _family("gaussian", link, "constant")


@r_function("binomial", package="stats")
def binomial(link: Promise | str = "logit") -> Family:
    """Proportions, two-level outcomes, or `cbind(successes, failures)`."""
    return _family("binomial", link, "mu(1-mu)")


@r_function("poisson", package="stats")
def poisson(link: Promise | str = "log") -> Family:
    """Counts."""
    return _family("poisson", link, "mu")


@r_function("Gamma", package="stats")
def gamma(link: Promise | str = "inverse") -> Family:
    """Positive responses whose standard deviation is proportional to their mean: R's `Gamma`."""
    return _family("Gamma", link, "mu^2")


@r_function("inverse.gaussian", package="stats")
def inverse_gaussian(link: Promise | str = "1/mu^2") -> Family:
    """Positive responses whose variance is proportional to the cube of their mean."""
    return _family("inverse.gaussian", link, "mu^3")


@r_function("quasibinomial", package="stats")
def quasibinomial(link: Promise | str = "logit") -> Family:
    """As `binomial`, with a dispersion that is estimated."""
    return _family("quasibinomial", link, "mu(1-mu)")


@r_function("quasipoisson", package="stats")
def quasipoisson(link: Promise | str = "log") -> Family:
    """As `poisson`, with a dispersion that is estimated."""
    return _family("quasipoisson", link, "mu")


@r_function("quasi", package="stats")
def quasi(link: Promise | str = "identity", variance: Promise | str = "constant") -> Family:
    """Any link with any of the variances constant, mu(1-mu), mu, mu^2 and mu^3."""
    return _family("quasi", link, _option("variance", variance, VARIANCES))


@r_function("negative.binomial", package="MASS")
def negative_binomial(theta: float, link: Promise | str = "log") -> Family:
    """Counts with the variance mu + mu^2 / theta, for a known `theta`. See also `glm_nb`."""
    if not 0 < theta < np.inf:
        raise RlikeError(f"'theta' must be a positive number, not {theta}")
    name = f"Negative Binomial({format_numbers([round(theta, 4)], 7)[0]})"
    return Family(name, _option("link", link, LINKS), float(theta))


_R_SPELLINGS = {"gamma": "Gamma", "inverse_gaussian": "inverse.gaussian"}


def as_family(given: Data) -> Family:
    """A family from itself, its function, or R code such as `poisson` or `binomial("probit")`."""
    if is_string(given):
        given = given.data[0]
    if isinstance(given, str):
        node = parse_expression(given)
        given = (
            EVERY_FUNCTION.lookup(_R_SPELLINGS.get(given, given))
            if isinstance(node, Symbol)
            else evaluate(node, calling_environment())
        )
    if callable(given):
        given = given()
    if not isinstance(given, Family):
        raise RlikeError("'family' must be a family, such as binomial or poisson(link = \"sqrt\")")
    return given


@r_function("make.link", package="stats")
def _make_link(link: str) -> Vector:
    family = _family("quasi", link, "constant")
    curves = {name: family.component(name) for name in ("linkfun", "linkinv", "mu.eta")}
    return named_list(curves | {"name": character(link)}, ["link-glm"])
