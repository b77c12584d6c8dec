"""The degrees of freedom of a loess fit with smoother matrix L.

With M = (I - L)(I - L)', delta 1 is the trace of M and delta 2 that of M². Cleveland and Grosse
(1991) approximate both from the trace of L. The constants of their formula are measured from R's
output, which they reproduce to rounding error, by tools/measure_loess.R.
"""

from __future__ import annotations

import bisect
import math

import numpy as np

from rlike.numerics.arrays import Floats
from rlike.numerics.smoothing.loess_cells import hermite_weights

# By degree and number of predictors: a, b and c of a z^b (1 - z)^c, for each delta.
_SHAPES = {
    (1, 1): ((0.277381289037, 0.3802660, 0.5886043), (0.265870920445, 0.2254512, 0.2914126)),
    (1, 2): ((0.397994665950, 0.3346498, 0.6271053), (0.503459519622, 0.2517230, 0.3898970)),
    (1, 3): ((0.489231549571, 0.3484836, 0.6687687), (0.709711879589, 0.2969113, 0.4740130)),
    (1, 4): ((0.591685049919, 0.4076457, 0.7207693), (0.902160422182, 0.3629838, 0.5348889)),
    (2, 1): ((0.150447346498, 0.3091323, 0.4401023), (0.193750217126, 0.2822574, 0.2369957)),
    (2, 2): ((0.274393271577, 0.3580278, 0.5555741), (0.365119099761, 0.2981154, 0.3623232)),
    (2, 3): ((0.370796622299, 0.4171278, 0.6293196), (0.514216886532, 0.3501989, 0.4371032)),
    (2, 4): ((0.436396818305, 0.4699070, 0.6674802), (0.653653158599, 0.4291632, 0.4930370)),
}
# The logarithm of a correction that they all share, a cubic between knots: its value and slope.
_KNOTS = (0.0, 0.1204, 0.2017, 0.2815, 0.3705, 0.4536, 0.5591, 0.7132, 0.8751, 1.0)
_CORRECTION = (
    (0.0, 4.19177910536),
    (0.164691390237, -0.7978),
    (0.095036390237, -0.7286),
    (0.036958390237, -0.4457),
    (0.015166390237, -0.3495),
    (0.004714390237, 0.032813),
    (0.010497390237, 0.1611),
    (0.048248390237, 0.335),
    (0.109056390237, -0.041032),
    (0.061817744986, -0.742184838139),
)


def approximate_deltas(trace: float, n: int, d: int, n_terms: int) -> tuple[float, float]:
    """Both deltas, for local polynomials of `n_terms` terms in `d` predictors."""
    n_terms = max(n_terms, d + 1)  # A local constant counts as a local plane.
    floor = math.sqrt(n_terms / n)
    z = (math.sqrt(n_terms / trace) - floor) / (1 - floor) if trace > 0 and floor != 1 else 0.0
    z = min(1.0, max(0.0, z))
    correction = _correction(z)
    linear, quadratic = (
        [n - trace * math.exp(a * z**b * (1 - z) ** c * correction) for a, b, c in _SHAPES[key]]
        for key in ((1, d), (2, d))
    )
    share = (n_terms - d - 1) / math.comb(d + 1, 2)
    one, two = (low + share * (high - low) for low, high in zip(linear, quadratic, strict=True))
    return one, two


def _correction(z: float) -> float:
    piece = min(bisect.bisect(_KNOTS, z), len(_KNOTS) - 1)
    weights = hermite_weights(np.array(z), *np.array(_KNOTS[piece - 1 : piece + 1]))
    return math.exp(np.vdot(np.transpose(weights), _CORRECTION[piece - 1 : piece + 1]))


def exact_deltas(smoother: Floats) -> tuple[float, float]:
    residual_maker = np.eye(len(smoother)) - smoother
    product = residual_maker @ residual_maker.T
    return float(product.trace()), float(np.vdot(product, product))


def approximate_trace(span: float, d: int, n_terms: int) -> float:
    """The trace of L, from the span alone."""
    return n_terms * max(1.0, (1.05 + 0.13 * d - 0.08125 * d * d) / span)
