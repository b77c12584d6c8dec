"""Tells rounding noise from real differences, by asking R whether it agrees with itself.

The script is run again in R with its data multiplied by `nudge`, a number a few bits short of 1.
That keeps ties, order and every digit that means something, and changes how each step rounds. A
word that then changes in R's own output is noise, and rlike may print anything in its place. Every
other word must be the same, or a number within the promised accuracy.
"""

import math

NUDGES = ("1 - 2^-53", "1 - 2^-52", "1 - 3 * 2^-53", "1 - 2^-51")
ACCURACY = 2e-9


def is_noise(ours, theirs, nudged):
    """Whether our lines differ from R's only where R's `nudged` versions of them do."""
    if ours[-1:] and ours[-1].startswith("Error"):
        return any(version[-1:] == ["Error"] for version in nudged)
    if any(len(version) != len(theirs) for version in nudged):
        return True
    unsteady = any(version != theirs for version in nudged)
    if len(ours) != len(theirs):  # Noise of another width can wrap a table at another column.
        return unsteady and set.intersection(*map(_words, [theirs, *nudged])) <= _words(ours)
    same_words = [line.split() for line in ours] == [line.split() for line in theirs]
    return (unsteady or not same_words) and all(map(_line_agrees, ours, theirs, *nudged))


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
