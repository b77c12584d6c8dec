"""The order in which R sorts text under en_US, the same on every machine.

Strings compare first by their letters alone, then by accents, and last by case, lower first.
White space and punctuation come before digits, and digits before letters.
"""

import unicodedata

_BEFORE_DIGITS = "\t\n\v\f\r _-–—,;:!?.'‘’\"“”()[]{}§@*/\\&#%`^°+±<=>|~$£€"
_RANKS = {ord(mark): chr(rank) for rank, mark in enumerate(_BEFORE_DIGITS, start=1)}
_AS_PLAIN_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d"})
# Accents in their order: acute, grave, breve, circumflex, caron, ring, diaeresis, tilde.
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u0303"
_ACCENT_RANKS = {ord(accent): chr(0x2F0 + rank) for rank, accent in enumerate(_ACCENTS)}


def collation_key(text: str) -> tuple[str, str, str]:
    if text.isascii():
        lower = text.lower()
        return lower.translate(_RANKS), lower, text.swapcase()
    parts = unicodedata.normalize("NFD", text)
    folded = parts.casefold()
    letters = "".join(part for part in folded if not unicodedata.combining(part))
    primary = letters.translate(_AS_PLAIN_LETTERS).translate(_RANKS)
    return primary, folded.translate(_ACCENT_RANKS), parts.swapcase()
