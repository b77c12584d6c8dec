"""Densities, tail areas, quantiles and random draws."""

from benchmarks.case import Case

# Each family's parameters, and the numbers at which it is evaluated.
FAMILIES = {
    "norm": ("0, 1", "x"),
    "t": ("7", "x"),
    "logis": ("0, 1", "x"),
    "cauchy": ("0, 1", "x"),
    "unif": ("0, 2", "p"),
    "beta": ("2, 3", "p"),
    "chisq": ("5", "size"),
    "f": ("3, 20", "size"),
    "gamma": ("2.5", "size"),
    "exp": ("2", "size"),
    "lnorm": ("0, 1", "size"),
    "weibull": ("1.5", "size"),
    "binom": ("10, 0.3", "k"),
    "pois": ("3", "k"),
    "geom": ("0.3", "k"),
    "nbinom": ("4, 0.5", "k"),
    "hyper": ("20, 30, 10", "k"),
}
# These are drawn one at a time, so a longer run would show nothing more.
LOOPED = ("t", "chisq", "f", "gamma", "geom", "nbinom")


def numbers(rng, n):
    return {
        "x": rng.normal(size=n),
        "p": rng.uniform(size=n),
        "size": rng.gamma(2, size=n),
        "k": rng.binomial(10, 0.3, n),
    }


def evaluation(code, large=200_000, **options):
    return Case(code.partition("(")[0], numbers, code, large=large, **options)


def draws(code, name=None, large=200_000, **options):
    """Every contestant's first run starts from the same seed."""
    name = name or code.partition("(")[0]
    return Case(name, lambda rng, n: {"n": n}, code, large=large, **options)


def of_family(family, parameters, at):
    yield evaluation(f"d{family}({at}, {parameters})")
    yield evaluation(f"p{family}({at}, {parameters})")
    yield evaluation(f"q{family}(p, {parameters})", 50_000)
    if family != "hyper":
        yield draws(f"r{family}(n, {parameters})", large=20_000 if family in LOOPED else 1_000_000)


CASES = [
    *(case for family, spelling in FAMILIES.items() for case in of_family(family, *spelling)),
    evaluation("ptukey(size, 4, 20)", 1_000, tolerance=1e-6),
    evaluation("qtukey(p, 4, 20)", 100, small=5, tolerance=1e-3),
    evaluation("dmultinom(k, prob = p, log = TRUE)"),
    evaluation("jitter(k)"),
    draws("sample(n)", large=1_000_000),
    draws("sample.int(n, replace = TRUE)", large=1_000_000),
    draws("rmultinom(n, 20, c(0.2, 0.3, 0.5))", large=10_000),
    draws("mvrnorm(n, 1:3, diag(3:1))", setup="library(MASS)"),
    draws("RNGversion('4.5.0'); RNGkind(); set.seed(n)", "set.seed", None, answer="runif(1)"),
]
