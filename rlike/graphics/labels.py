"""R values as the text of labels. An expression is typeset by the rules of R's plotmath."""

from __future__ import annotations

import re

from rlike.graphics.marks import Math
from rlike.syntax import Call, Constant, Node, Symbol, deparse
from rlike.values import Data, Vector, as_strings, to_r

_GREEK = (
    "alpha beta gamma delta zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega cdots ldots"
)
_SYMBOLS = {name: rf"\{name} " for name in _GREEK.split()} | {
    "epsilon": r"\varepsilon ",
    "varepsilon": r"\varepsilon ",
    "infinity": r"\infty ",
    "partialdiff": r"\partial ",
    "degree": r"{}^{\circ}",
}
_OPERATORS = {
    "*": "",
    "~": r"\ ",
    "+": "+",
    "-": "-",
    "/": "/",
    ":": ":",
    "==": "=",
    "<": "<",
    ">": ">",
    "!=": r"\neq ",
    "<=": r"\leq ",
    ">=": r"\geq ",
    "%+-%": r"\pm ",
    "%*%": r"\times ",
    "%.%": r"\cdot ",
    "%~~%": r"\approx ",
    "%~%": r"\sim ",
    "%in%": r"\in ",
    "%->%": r"\rightarrow ",
}
# By function and number of arguments, whose places are marked by <0>, <1> and <2>.
_FORMS = {
    ("^", 2): "{<0>}^{<1>}",
    ("[", 2): "{<0>}_{<1>}",
    ("(", 1): "(<0>)",
    ("{", 1): "{<0>}",
    ("frac", 2): r"\frac{<0>}{<1>}",
    ("over", 2): r"\frac{<0>}{<1>}",
    ("atop", 2): r"\genfrac{}{}{0}{0}{<0>}{<1>}",
    ("sqrt", 1): r"\sqrt{<0>}",
    ("abs", 1): "|<0>|",
    ("hat", 1): r"\hat{<0>}",
    ("widehat", 1): r"\widehat{<0>}",
    ("tilde", 1): r"\tilde{<0>}",
    ("dot", 1): r"\dot{<0>}",
    ("bar", 1): r"\overline{<0>}",
    ("group", 3): "<0><1><2>",
    ("bgroup", 3): "<0><1><2>",
    ("sum", 1): r"\sum <0>",
    ("sum", 3): r"\sum_{<1>}^{<2>}<0>",
    ("phantom", 1): r"\ ",
}
_FACES = {"plain": "mathrm", "italic": "mathit", "bold": "mathbf", "bolditalic": "mathbfit"}
_ESCAPES = {
    " ": r"\ ",
    "\n": r"\ ",
    "\t": r"\ ",
    "\\": r"\backslash ",
    "~": r"\sim ",
    "^": "\N{MODIFIER LETTER CIRCUMFLEX ACCENT}",
}
_ESCAPES |= {
    "'": "\N{RIGHT SINGLE QUOTATION MARK}",
    "`": "\N{LEFT SINGLE QUOTATION MARK}",
    '"': "\N{RIGHT DOUBLE QUOTATION MARK}",
    "-": "\N{HYPHEN}",
}
_ESCAPES |= {letter: "\\" + letter for letter in "$%#_{}"}


def _letters(text: str, face: str) -> str:
    return rf"\{face}{{{text.translate(str.maketrans(_ESCAPES))}}}" if text else "{}"


def _typeset(node: Node | None, face: str = "mathrm") -> str:
    if isinstance(node, Symbol):
        return _SYMBOLS.get(node.name) or _letters(node.name, face)
    if isinstance(node, Constant) and isinstance(node.value, str):
        return _letters(node.value, face)
    if not isinstance(node, Call):
        return _letters(deparse(node, integer_marks=False) if node else "", face)
    name = node.name or ""
    parts = [_typeset(operand, _FACES.get(name, face)) for operand in node.operands]
    if name == "paste" or name in _FACES:
        return "".join(parts)
    if name in _OPERATORS:
        return _OPERATORS[name].join(["", *parts][-2:])
    if form := _FORMS.get((name, len(parts))):
        return re.sub(r"<(\d)>", lambda place: parts[int(place[1])], form)
    if name == "$":
        return _letters(deparse(node), face)
    listed = r",\ ".join(parts)
    return listed if name == "list" else f"{_typeset(node.function, face)}({listed})"


def as_labels(value: Data) -> list[str]:
    """One label for each entry; NA gives an empty one."""
    if isinstance(value, Math):
        return [value]
    value = to_r(value)
    if isinstance(value, Constant) and isinstance(value.value, str):
        return [value.value]
    if isinstance(value, Node):
        return [Math(f"${_typeset(value)}$")]
    if isinstance(value, Vector) and value.kind == "list":
        return [label for item in value.data for label in as_labels(item)]
    return [text or "" for text in as_strings(value)]


def as_title(value: Data) -> str:
    """A title, in which the entries of a vector are lines."""
    labels = as_labels(value)
    return labels[0] if labels and isinstance(labels[0], Math) else "\n".join(labels)
