"""Tells rounding noise from real differences, by asking R whether it agrees with itself.

The script is run again in R with its data multiplied by `nudge`, a number a few bits short of 1.
That keeps ties, order and every digit that means something, and changes how each step rounds. A
word that then changes in R's own output is noise, and rlike may print anything in its place. Every
other word must be the same, or a number within the promised accuracy.

A nudge cannot reach what depends on the coding of factors alone. So a number under 1e-14 of its
table's largest is a zero too, but only if no other number is near so small, and never a p-value.
"""

import math
import re

NUDGES = ("1 - 2^-53", "1 - 2^-52", "1 - 3 * 2^-53", "1 - 2^-51")
ACCURACY = 2e-9
DECIMAL = re.compile(r"\d+\.\d+(?:e[-+]\d+)?")
ZERO, GAP = 1e-14, 1e-6


def is_noise(ours, theirs, nudged):
    """Whether our lines differ from R's only where R's `nudged` versions of them do."""
    if ours[-1:] and ours[-1].startswith("Error"):
        return any(version[-1:] == ["Error"] for version in nudged)
    if any(len(version) != len(theirs) for version in nudged) or _differ_in_zeros(ours, theirs):
        return True
    unsteady = any(version != theirs for version in nudged)
    if len(ours) != len(theirs):  # Noise of another width can wrap a table at another column.
        return unsteady and set.intersection(*map(_words, [theirs, *nudged])) <= _words(ours)
    same_words = [line.split() for line in ours] == [line.split() for line in theirs]
    return (unsteady or not same_words) and all(map(_line_agrees, ours, theirs, *nudged))


def _differ_in_zeros(ours, theirs):
    """Whether the only change is in zeros, and in the layout that they force on their columns."""
    texts = ["\n".join(lines) for lines in (ours, theirs)]
    if re.search(r"Pr\(|p.value", texts[1]):
        return False
    sizes = [{abs(float(word)) for word in DECIMAL.findall(text)} for text in texts]
    largest = max(sizes[1], default=0)
    first, second = ({size for size in each if size > ZERO * largest} for each in sizes)
    has_zeros = any(0 < size <= ZERO * largest for each in sizes for size in each)
    if not has_zeros or min(first | second, default=0) < GAP * largest:
        return False
    pairs = ((first, second), (second, first))
    return all(
        any(math.isclose(a, b, rel_tol=1e-5) for b in two) for one, two in pairs for a in one
    )


def _words(lines):
    return {word for line in lines for word in line.split()}


def _line_agrees(*lines):
    ours, theirs, *nudged = (line.split() for line in lines)
    if any(len(version) != len(theirs) for version in nudged):
        return True
    return len(ours) == len(theirs) and all(map(_word_agrees, ours, theirs, *nudged))


def _word_agrees(ours, theirs, *nudged):
    if ours == theirs or any(version != theirs for version in nudged):
        return True
    try:
        return math.isclose(float(ours), float(theirs), rel_tol=ACCURACY)
    except ValueError:
        return False
