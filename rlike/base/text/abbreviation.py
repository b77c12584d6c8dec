"""R's `abbreviate`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable

from rlike.language import r_function
from rlike.values import Value, Vector, as_strings, character

_is_vowel = "aeiouàáâãäåèéêëìíîïòóôõöùúûü".__contains__

# Which characters each pass may drop, and whether only at the end of a word.
_PASSES: list[tuple[Callable[[str], bool], bool]] = [
    (_is_vowel, True),
    (_is_vowel, False),
    (str.islower, True),
    (str.islower, False),
    (bool, False),
]


@r_function("abbreviate")
def abbreviate(
    names_arg: Value,
    minlength: int = 4,
    *,
    dot: bool = False,
    strict: bool = False,
    named: bool = True,
) -> Vector:
    """Short forms of the names, which stay distinct unless `strict`."""
    originals = as_strings(names_arg).tolist()
    names = [name and name.strip(" ") for name in originals]
    short = abbreviations(filter(None, names), minlength, strict)
    if dot:
        short = {name: form + "." * (form != name) for name, form in short.items()}
    return character([name and short[name] for name in names], originals if named else None)


def abbreviations(names: Iterable[str], length: int, strict: bool = False) -> dict[str, str]:
    """Each name's short form. Names whose forms clash get one more character until they differ."""
    short = dict.fromkeys(names, "")
    pending = list(short)
    while pending:
        short |= {name: _shorten(name, length) for name in pending}
        uses = Counter(short.values())
        pending = [] if strict else [name for name in short if uses[short[name]] > 1]
        length += 1
    return short


def _shorten(name: str, length: int) -> str:
    """Drop letters from the right, the least telling first, but never the first of a word."""
    if len(name) <= length:
        return name
    words = [list(word) for word in name.split()]
    excess = sum(map(len, words)) - length
    for is_droppable, only_last in _PASSES:
        places = ((word, at) for word in reversed(words) for at in range(len(word) - 1, 0, -1))
        for word, at in places:
            is_in_reach = at == len(word) - 1 or not only_last
            if excess > 0 and is_in_reach and is_droppable(word[at]):
                del word[at]
                excess -= 1
    # Spaces go last, from the right, and only as far as they must.
    spaces = max(0, -excess)
    texts = ["".join(word) for word in words]
    return " ".join(texts[: spaces + 1]) + "".join(texts[spaces + 1 :])
