"""R's `sample.int`: positions drawn with or without replacement, counted from zero."""

from __future__ import annotations

import numpy as np

from rlike.numerics.arrays import Bools, Floats, Ints
from rlike.numerics.random.stream import BLOCK, RandomStream

# Below this many draws a plain loop beats NumPy's overhead.
_LOOP_LIMIT = 400
# R's own thresholds for changing algorithm, which change the draws.
_SPARSE_POPULATION = 10**7
_ALIAS_POPULATION = 200


def sample_positions(
    stream: RandomStream, n: int, size: int, replace: bool = False, weights: Floats | None = None
) -> Ints:
    """`sample.int(n, size, replace, weights) - 1`, for valid arguments."""
    if size == 0:
        return np.empty(0, np.intp)
    if weights is not None:
        weighted = _weighted_with_replacement if replace else _weighted_without_replacement
        return weighted(stream, weights / np.cumsum(weights)[-1], size)
    if replace:
        return _with_replacement(stream, n, size)
    if n > _SPARSE_POPULATION and size <= n / 2:
        return _first_distinct(stream, n, size)
    if size < _LOOP_LIMIT:
        return _deal_in_turn(stream, n, size)
    return _deal_at_once(_shrinking_picks(stream, n, size), n)


def _with_replacement(stream: RandomStream, n: int, size: int) -> Ints:
    if stream.sample_kind == "Rounding":
        if n < 2**31:
            return (n * stream.uniforms(size)).astype(np.intp)
        pairs = stream.uniforms(2 * size)
        return (n * ((np.floor(pairs[::2] * 2**25) + pairs[1::2]) / 2**25)).astype(np.intp)
    bits = (n - 1).bit_length()

    def attempt(uniforms: Floats) -> tuple[Ints, Bools]:
        candidates = _random_bits(uniforms, bits)
        return candidates, candidates < n

    return stream.accepted(size, bits // 16 + 1, attempt).astype(np.intp)


def _random_bits(uniforms: Floats, bits: int) -> Ints:
    """An integer below 2**bits from each row, taking 16 bits from each of its uniforms."""
    digits: Ints = (uniforms * 65536).astype(np.int32 if bits < 31 else np.int64)
    joined = digits[:, 0]
    for column in digits.T[1:]:
        joined = (joined << 16) | column
    return joined & ((1 << bits) - 1)


def _first_distinct(stream: RandomStream, n: int, size: int) -> Ints:
    drawn: Ints = np.empty(0, np.intp)
    while len(drawn) < size:
        drawn = np.concatenate([drawn, _with_replacement(stream, n, size - len(drawn))])
        drawn = drawn[np.sort(np.unique(drawn, return_index=True)[1])]
    return drawn


def _deal_in_turn(stream: RandomStream, n: int, size: int) -> Ints:
    """Pick a card from the deck and put the last card in its place, `size` times."""
    moved: dict[int, int] = {}
    dealt = []
    for left in range(n, n - size, -1):
        pick = _pick(stream, left)
        dealt.append(moved.get(pick, pick))
        moved[pick] = moved.get(left - 1, left - 1)
    return np.array(dealt, np.intp)


def _pick(stream: RandomStream, n: int) -> int:
    if stream.sample_kind == "Rounding":
        return int(n * stream.uniform())
    bits = (n - 1).bit_length()
    while True:
        pick = int(stream.uniform() * 65536)
        for _ in range(bits // 16):
            pick = pick << 16 | int(stream.uniform() * 65536)
        pick &= (1 << bits) - 1
        if pick < n:
            return pick


def _shrinking_picks(stream: RandomStream, n: int, size: int) -> Ints:
    """One pick below each of n, n - 1, ..., n - size + 1."""
    if stream.sample_kind == "Rounding":
        return (np.arange(n, n - size, -1) * stream.uniforms(size)).astype(np.intp)
    picks = np.empty(size, np.intp)
    filled = 0
    while filled < size:
        left = n - filled
        bits = (left - 1).bit_length()
        # Each try yields at most one pick, so these tries all use the same number of bits.
        tries = min(size - filled, left - (1 << bits) // 2, BLOCK)
        width = bits // 16 + 1
        candidates = _random_bits(stream.uniforms(tries * width).reshape(tries, width), bits)
        kept = candidates[_below_shrinking_bound(candidates, left)]
        picks[filled : filled + len(kept)] = kept
        filled += len(kept)
    return picks


def _below_shrinking_bound(candidates: Ints, bound: int) -> Bools:
    """Which candidates are accepted, if each acceptance lowers the bound by one."""
    accepted = candidates < bound - len(candidates)
    doubtful = np.flatnonzero(~accepted & (candidates < bound))
    room = bound - np.cumsum(accepted)[doubtful] - candidates[doubtful]
    # A verdict depends only on earlier ones, so iterating settles them from the left.
    verdicts = room > 0
    while not np.array_equal(verdicts, verdicts := room > np.cumsum(verdicts) - verdicts):
        pass
    accepted[doubtful] = verdicts
    return accepted


def _deal_at_once(picks: Ints, n: int) -> Ints:
    """What `_deal_in_turn` deals for these picks, without a loop over them.

    Turn t deals the card at `picks[t]`: the original one, unless an earlier turn picked there
    too and left the card that was then last. That card in its turn is the original `n - 1 - t`
    unless a still earlier turn had picked that place. These chains are short.
    """
    size = len(picks)
    shift = size.bit_length()
    keys = np.sort(picks << shift | np.arange(size))
    places, turns = keys >> shift, keys & ((1 << shift) - 1)
    repeats = places[1:] == places[:-1]

    source = np.arange(size)
    refills = np.flatnonzero(np.append(~repeats, True) & (places >= n - size))
    source[n - 1 - places[refills]] = turns[refills]

    repeated = np.flatnonzero(repeats)
    origins = turns[repeated]
    unsettled = np.arange(len(origins))
    while len(unsettled):
        current = origins[unsettled]
        origins[unsettled] = earlier = source[current]
        unsettled = unsettled[earlier != current]
    dealt = picks.copy()
    dealt[turns[repeated + 1]] = n - 1 - origins
    return dealt


def _weighted_with_replacement(stream: RandomStream, chances: Floats, size: int) -> Ints:
    if np.count_nonzero(len(chances) * chances > 0.1) > _ALIAS_POPULATION:
        return _by_alias(stream, chances, size)
    order = _heaviest_first(chances)
    return order[np.searchsorted(np.cumsum(chances[order])[:-1], stream.uniforms(size))]


def _by_alias(stream: RandomStream, chances: Floats, size: int) -> Ints:
    n = len(chances)
    cutoffs, aliases = _alias_table(chances)
    if stream.sample_kind == "Rounding":
        scaled = stream.uniforms(size) * n
        cells = scaled.astype(np.intp)
        return np.where(scaled < cutoffs[cells] + cells, cells, aliases[cells])
    tries = np.array([(_pick(stream, n), stream.uniform()) for _ in range(size)])
    cells = tries[:, 0].astype(np.intp)
    return np.where(tries[:, 1] < cutoffs[cells], cells, aliases[cells])


def _alias_table(chances: Floats) -> tuple[Floats, Ints]:
    """Walker's table: cell k yields k with chance `cutoffs[k]`, and otherwise `aliases[k]`."""
    scaled = chances * len(chances)
    poor, rich = np.flatnonzero(scaled < 1), np.flatnonzero(scaled >= 1)
    queue, cutoffs = poor.tolist() + rich[::-1].tolist(), scaled.tolist()
    aliases = list(range(len(chances)))
    giver = len(poor)
    for cell in queue[:-1] if len(poor) else []:
        if giver == len(queue):
            break
        aliases[cell] = alias = queue[giver]
        cutoffs[alias] += cutoffs[cell] - 1
        giver += cutoffs[alias] < 1
    return np.array(cutoffs), np.array(aliases)


def _weighted_without_replacement(stream: RandomStream, chances: Floats, size: int) -> Ints:
    order = _heaviest_first(chances)
    left, places, mass = chances[order], order.tolist(), 1.0
    dealt = []
    for uniform in stream.uniforms(size).tolist():
        pick = int(left[: len(places) - 1].cumsum().searchsorted(mass * uniform))
        dealt.append(places.pop(pick))
        mass -= left[pick]
        left[pick:-1] = left[pick + 1 :]
    return np.array(dealt, np.intp)


def _heaviest_first(chances: Floats) -> Ints:
    """The order of decreasing chance. Ties fall as a heapsort leaves them, as they do in R."""
    order = np.argsort(-chances)
    if np.diff(chances[order]).all():
        return order
    keys, heap = chances.tolist(), list(range(len(chances)))

    def sift_down(item: int, slot: int, end: int) -> None:
        while (child := 2 * slot + 1) < end:
            child += child + 1 < end and keys[heap[child]] > keys[heap[child + 1]]
            if keys[item] <= keys[heap[child]]:
                break
            heap[slot], slot = heap[child], child
        heap[slot] = item

    for slot in reversed(range(len(heap) // 2)):
        sift_down(heap[slot], slot, len(heap))
    for end in reversed(range(1, len(heap))):
        item, heap[end] = heap[end], heap[0]
        sift_down(item, 0, end)
    return np.array(heap, np.intp)
