"""R's Mersenne Twister, read through a buffer so that samplers can look ahead.

A rejection sampler uses an unknown number of uniforms for each draw, and the next call must start
exactly where R's would. So a vectorised sampler `peek`s at more uniforms than it is likely to
need, works on them all at once, and then `skip`s only those that a loop would have used.
"""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import repeat
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import scipy

from rlike.numerics.arrays import Bools, Floats, Ints
from rlike.numerics.threads import entry_by_entry
from rlike.session import current_session

SampleKind: TypeAlias = Literal["Rounding", "Rejection"]

_STATE_WORDS = 624
_DISCARDED_WORDS = 51
_SMALLEST_UNIFORM = 0.5 / (2**32 - 1)
# Each refill draws more uniforms than were asked for, and more again the longer a stream runs.
_FIRST_SPARE, _MOST_SPARE = 128, 8192
# Work on this many draws at a time, so that temporaries stay in the cache.
BLOCK = 1 << 15
# One uniform has too few bits for the normal's tails, so each normal draw joins two.
NORMAL_RESOLUTION = 2.0**27


class Place(NamedTuple):
    """A state of the twister, and how many uniforms have been `used` since."""

    words: list[int]
    position: int
    used: int = 0

    @property
    def state(self) -> Any:
        return {"bit_generator": "MT19937", "state": {"key": self.words, "pos": self.position}}

    def settled(self) -> Place:
        """The same place, as the state that a twister without a buffer would have."""
        twister = np.random.MT19937(0)
        twister.state = self.state
        twister.random_raw(self.used, output=False)
        state = twister.state["state"]
        return Place(state["key"].tolist(), state["pos"])


class RandomStream:
    """A stream of uniforms on (0, 1). Without a seed it starts at an unpredictable place."""

    def __init__(self, seed: int | None = None, sample_kind: SampleKind = "Rejection") -> None:
        self.sample_kind = sample_kind
        self._twister = np.random.Generator(np.random.MT19937(0))
        self.reseed(seed)

    def reseed(self, seed: int | None) -> None:
        """Start where R does after `set.seed(seed)`."""
        start = np.uint32(secrets.randbits(32) if seed is None else seed % 2**32)
        multipliers, increments = _seeding_steps()
        self.resume(Place((multipliers * start + increments).tolist(), _STATE_WORDS))

    @property
    def place(self) -> Place:
        """Where the stream is now."""
        return self._origin._replace(used=self._n_made - len(self._buffer) + self._position)

    def resume(self, place: Place) -> None:
        """Go to a place, which must have no uniforms `used`."""
        self._twister.bit_generator.state = place.state
        self._origin, self._n_made = place, 0
        self._buffer: Floats = np.empty(0)
        self._position = 0
        self._spare = _FIRST_SPARE

    def peek(self, count: int) -> Floats:
        """The next `count` uniforms, without using them up."""
        ahead = self._buffer[self._position :]
        if len(ahead) < count:
            words = self._twister.integers(
                2**32, size=count - len(ahead) + self._spare, dtype=np.uint32
            )
            self._n_made += len(words)
            self._buffer = np.empty(len(ahead) + len(words))
            self._buffer[: len(ahead)] = ahead
            fresh = np.multiply(words, 2.0**-32, out=self._buffer[len(ahead) :])
            if not words.all():
                fresh[words == 0] = _SMALLEST_UNIFORM
            ahead, self._position = self._buffer, 0
            self._spare = min(2 * self._spare, _MOST_SPARE)
        return ahead[:count]

    def skip(self, count: int) -> None:
        """Use up `count` uniforms that have been peeked at."""
        self._position += count

    def uniform(self) -> float:
        try:
            drawn = self._buffer.item(self._position)
        except IndexError:
            drawn = self.peek(1).item()
        self._position += 1
        return drawn

    def uniforms(self, count: int) -> Floats:
        drawn = self.peek(count)
        self.skip(count)
        return drawn

    def normals(self, count: int) -> Floats:
        """Standard normal draws, by inversion."""
        drawn = np.empty(count)
        for start in range(0, count, BLOCK):
            block = drawn[start : start + BLOCK]
            pairs = self.uniforms(2 * len(block))
            np.floor(pairs[::2] * NORMAL_RESOLUTION, out=block)
            block += pairs[1::2]
            block *= 1 / NORMAL_RESOLUTION
        return entry_by_entry(scipy.special.ndtri, drawn)

    def accepted(
        self, count: int, width: int, attempt: Callable[[Floats], tuple[Floats | Ints, Bools]]
    ) -> Floats:
        """The first `count` successes of a rejection sampler that takes `width` uniforms a try.

        `attempt` maps an array with a row of uniforms per try to candidates and their verdicts.
        """
        drawn = np.empty(count)
        filled = 0
        while filled < count:
            tries = min(2 * (count - filled) + 16, BLOCK)
            candidates, verdicts = attempt(self.peek(tries * width).reshape(tries, width))
            kept = verdicts.nonzero()[0][: count - filled]
            drawn[filled : filled + len(kept)] = candidates[kept]
            filled += len(kept)
            self.skip(width * (int(kept[-1]) + 1 if filled == count else tries))
        return drawn


def in_turn(sampler: Callable[..., float]) -> Callable[..., Floats]:
    """A sampler of many draws, from one that makes a single draw."""

    def draw(stream: RandomStream, count: int, *parameters: Floats) -> Floats:
        columns = [repeat(each.item()) if len(each) == 1 else each.tolist() for each in parameters]
        return np.fromiter(map(sampler, repeat(stream, count), *columns), float, count)

    return draw


@cache
def _seeding_steps() -> tuple[Ints, Ints]:
    """R fills the state by repeating x -> 69069 x + 1; word k is `a[k] * seed + c[k]`."""
    steps = np.full(_DISCARDED_WORDS + _STATE_WORDS, 69069, np.uint32)
    powers = np.cumprod(steps, dtype=np.uint32)
    sums = np.cumsum(powers, dtype=np.uint32) - powers + np.uint32(1)
    return powers[_DISCARDED_WORDS:], sums[_DISCARDED_WORDS:]


class _SessionStream:
    def __init__(self) -> None:
        self.stream = RandomStream()


class StreamMirror:
    """The layer that has variables sets this, to keep `.Random.seed` and the stream in step."""

    synchronise: Callable[[RandomStream], None] = staticmethod(lambda stream: None)


def current_stream() -> RandomStream:
    """The stream that `set.seed` seeds and `runif` reads."""
    stream = current_session().state(_SessionStream).stream
    StreamMirror.synchronise(stream)
    return stream


@contextmanager
def private_stream(seed: int) -> Iterator[RandomStream]:
    """Draw from a stream of its own, with the caller's sample kind; then restore the caller's."""
    holder = current_session().state(_SessionStream)
    callers = current_stream()
    holder.stream = RandomStream(seed, callers.sample_kind)
    try:
        yield holder.stream
    finally:
        holder.stream = callers
