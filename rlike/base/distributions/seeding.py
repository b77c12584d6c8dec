"""Seeding the random stream, and choosing between R's old and new ways to sample."""

from __future__ import annotations

import re

from rlike.errors import RlikeError, UnsupportedError, warn
from rlike.language import Invisible, r_function
from rlike.numerics.random.stream import current_stream
from rlike.values import Vector, character

_GENERATOR = "Mersenne-Twister"
_NORMAL_METHOD = "Inversion"
_FIRST_TWISTER_VERSION = (1, 7)
_FIRST_REJECTION_VERSION = (3, 6)


@r_function("set.seed", invisible=True)
def set_seed(
    seed: float | None,
    kind: str | None = None,
    normal_kind: str | None = None,
    sample_kind: str | None = None,
) -> None:
    """Start the random stream where R's starts for this seed.

    `sample_kind="Rounding"` gives the `sample` of R before 3.6.
    """
    if seed is not None and not abs(seed) < 2**31:
        raise RlikeError(f"the seed must be an integer below 2^31 in size, not {seed}")
    _choose_kinds(kind, normal_kind, sample_kind)
    current_stream().reseed(None if seed is None else int(seed))


@r_function("RNGkind")
def _rng_kind(
    kind: str | None = None, normal_kind: str | None = None, sample_kind: str | None = None
) -> Vector | Invisible:
    before = character([_GENERATOR, _NORMAL_METHOD, current_stream().sample_kind])
    _choose_kinds(kind, normal_kind, sample_kind)
    if kind is not None:
        # R seeds the newly chosen generator from the old one, even if they are the same.
        current_stream().reseed(int(current_stream().uniform() * (2**32 - 1)))
    return before if kind is normal_kind is sample_kind is None else Invisible(before)


@r_function("RNGversion")
def _rng_version(vstr: str) -> Vector | Invisible:
    version = tuple(map(int, re.findall(r"\d+", vstr)[:2]))
    if len(version) < 2:
        raise RlikeError(f"malformed version string '{vstr}'")
    if version < _FIRST_TWISTER_VERSION:
        raise UnsupportedError(f"the random number generator of R {vstr} is not supported")
    sample_kind = "Rounding" if version < _FIRST_REJECTION_VERSION else "Rejection"
    return _rng_kind(_GENERATOR, _NORMAL_METHOD, sample_kind)


def _choose_kinds(kind: str | None, normal_kind: str | None, sample_kind: str | None) -> None:
    for given, only in ((kind, _GENERATOR), (normal_kind, _NORMAL_METHOD)):
        if given is not None and not _abbreviates(given, only):
            raise UnsupportedError(f"the generator '{given}' is not supported; only '{only}' is")
    if sample_kind is None:
        return
    if _abbreviates(sample_kind, "Rejection"):
        current_stream().sample_kind = "Rejection"
    elif "Rounding".startswith(sample_kind):
        warn("non-uniform 'Rounding' sampler used")
        current_stream().sample_kind = "Rounding"
    else:
        raise RlikeError(f"'sample.kind' must be 'Rounding' or 'Rejection', not '{sample_kind}'")


def _abbreviates(given: str, default: str) -> bool:
    return default.startswith(given) or "default".startswith(given)
