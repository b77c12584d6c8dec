"""`.Random.seed`: the variable through which a script saves and restores the random stream.

Writing out 626 numbers after every draw would be slow. So the variable is bound to a stand-in that
reads the stream when asked, and the stream notices when a script has put a value in its place.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from rlike.errors import RlikeError
from rlike.language import Promise, global_environment
from rlike.numerics.random.stream import (
    Place,
    RandomStream,
    SampleKind,
    StreamMirror,
    current_stream,
)
from rlike.syntax import Symbol
from rlike.values import Vector, integer

_NAME = ".Random.seed"
_LENGTH = 626
# R's codes for the Mersenne Twister with normals by inversion, under each way to sample.
_KIND_CODES: dict[SampleKind, int] = {"Rounding": 403, "Rejection": 10403}


class SavedSeed:
    """The stream's place when this was made; R's numbers for it are found only if wanted."""

    def __init__(self) -> None:
        stream = current_stream()
        self._place, self._code = stream.place, _KIND_CODES[stream.sample_kind]

    def __r_value__(self) -> Vector:
        place = self._place.settled()
        words = np.array(place.words, np.uint32).view(np.int32)
        return integer(np.append([self._code, place.position], words).astype(float))


class _StandIn(Promise):
    def force(self) -> Vector:
        return SavedSeed().__r_value__()


def _synchronise(stream: RandomStream) -> None:
    workspace = global_environment()
    found = workspace.variables.get(_NAME)
    if type(found) is not _StandIn:
        workspace.variables[_NAME] = _StandIn(Symbol(_NAME), workspace)
        if found is not None:
            _restore(stream, found)


def _restore(stream: RandomStream, seed: Any) -> None:
    is_whole = isinstance(seed, Vector) and seed.kind == "integer" and len(seed) == _LENGTH
    kinds = [kind for kind, code in _KIND_CODES.items() if is_whole and code == seed.data[0]]
    if not kinds or not 0 <= seed.data[1] <= _LENGTH - 2:
        raise RlikeError(f"'{_NAME}' is not a state of the Mersenne-Twister generator")
    words = np.nan_to_num(seed.data[2:], nan=-(2**31)).astype(np.int64) % 2**32
    stream.sample_kind = kinds[0]
    stream.resume(Place(words.tolist(), int(seed.data[1])))


StreamMirror.synchronise = _synchronise
