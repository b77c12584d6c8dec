"""Arithmetic, comparison and logic.

NumPy's operator is written where it agrees with R's on any data, or else stops with an error:
on numbers whose shapes need no recycling, of which at most one keeps its pandas labels. Otherwise
the left operand is wrapped, `R(x) + y`, which makes the operator R's own.
"""

from __future__ import annotations

from dataclasses import replace

from rlike.port.code import Binding, Code, Level, Unportable, binary, list_of
from rlike.port.expressions import Writer, idiom, words_in
from rlike.port.variables import names_assigned, number_in, text_in
from rlike.script.ported_values import Form
from rlike.syntax import Call, Node, Symbol, call

_ARITHMETIC = {
    "+": ("+", Binding.SUM),
    "-": ("-", Binding.SUM),
    "*": ("*", Binding.PRODUCT),
    "/": ("/", Binding.PRODUCT),
    "%%": ("%", Binding.PRODUCT),
    "%/%": ("//", Binding.PRODUCT),
    "^": ("**", Binding.POWER),
}
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_OPERATORS = {
    **_ARITHMETIC,
    **{name: (name, Binding.COMPARISON) for name in _COMPARISONS},
    "&": ("&", Binding.BIT_AND),
    "|": ("|", Binding.BIT_OR),
}
_MATRICES = (Form.MATRIX, Form.LABELLED_MATRIX)


def _operate(node: Call, left: Code, right: Code) -> Code:
    operator, binding = _OPERATORS[node.name or ""]
    return binary(left, operator, right, binding)


@idiom("(")
def _parentheses(writer: Writer, node: Call) -> Code:
    inner = writer.write(node.operands[0])
    return inner if inner.binding == Binding.ATOM else replace(inner, binding=Binding.CONDITIONAL)


@idiom(*_OPERATORS)
def _operator(writer: Writer, node: Call) -> Code:
    operands = [writer.write(each) for each in node.operands]
    trusts_numpy = writer.level < Level.R_OPERATORS
    if len(operands) == 1:
        return _signed(node, operands[0], trusts_numpy or number_in(node) is not None)
    left, right = operands
    if trusts_numpy and _conform(writer, node, left, right):
        if node.name in _ARITHMETIC and (plain := _arithmetic(writer, node, left, right)):
            return plain
        if node.name not in _ARITHMETIC and _is_faithful_logic(writer, node, left, right):
            return _operate(node, left, right)
    if left.text.startswith("R(") and right.shape.form is Form.SCALAR and right.text.isidentifier():
        return replace(_operate(node, left, right.in_r), frame=None)  # To spare an R(R(x)[i]).
    return replace(_operate(node, left.in_r, right), frame=None)


def _signed(node: Call, operand: Code, trusts_numpy: bool) -> Code:
    if node.name == "+":
        return operand
    operand = operand if trusts_numpy and operand.shape.is_number else operand.in_r
    return Code(f"-{operand.within(Binding.POWER)}", operand.shape, Binding.SIGN, operand.frame)


def _conform(writer: Writer, node: Call, left: Code, right: Code) -> bool:
    """Whether one operand was always a single value, or the two were always of one shape."""
    if left.shape.is_single or right.shape.is_single:
        return True
    first, second = (
        {each.extents for each in writer.seen.sightings.get(operand, [code.shape])}
        for operand, code in zip(node.operands, (left, right), strict=True)
    )
    return first == second and None not in first


def _arithmetic(writer: Writer, node: Call, left: Code, right: Code) -> Code | None:
    if not (left.shape.is_number and right.shape.is_number):
        return None
    divisor = writer.variables.least(node.operands[1])
    if node.name in ("%%", "%/%") and not (divisor and divisor > 0):
        return None  # NumPy makes 0 of an integer divided by zero.
    fits = {fit_behind(writer, each) for each in node.operands}
    if len(fits) > 1 or None in fits or left.shape.is_single or right.shape.is_single:
        left, right = _without_alignment(left, right)
    if node.name != "/" and "integer" in (left.shape.kind, right.shape.kind):
        left, right = _as_double(node, left, right), _as_double(node, right, left)
    result = _operate(node, left, right)
    fuller = right if left.shape.form is Form.SCALAR else left
    is_whole = node.name not in ("/", "^") and left.shape.kind == right.shape.kind == "integer"
    return result.shaped(fuller.shape._replace(kind="integer" if is_whole else "double"))


def fit_behind(writer: Writer, node: Node | None) -> str | None:
    """The one fit that a named vector comes from, as `resid(fit) / 2` does. Its labels agree."""
    if isinstance(node, Symbol):
        sources = writer.variables.sources.get(node.name, [])
        source = sources[0] if len(sources) == 1 else None
        is_direct = isinstance(source, Call) and source.name not in (*_OPERATORS, "(")
        fit = fit_behind(writer, source) if is_direct else None
        return fit if len(writer.variables.sources.get(fit or "", ())) == 1 else None
    if not isinstance(node, Call) or writer.seen.shape(node).form is not Form.NAMED:
        return None
    if node.name in (*_ARITHMETIC, "("):
        parts = [each for each in node.operands if not writer.seen.shape(each).is_single]
        fits = {fit_behind(writer, each) for each in parts if number_in(each) is None}
        return fits.pop() if len(fits) == 1 else None
    first, *others = node.operands or [node]
    is_verb = node.name == "$" or (not others and writer.builtin_called(node))
    is_fit = writer.seen.shape(first).form is Form.RECORD
    return first.name if isinstance(first, Symbol) and is_verb and is_fit else None


def _without_alignment(left: Code, right: Code) -> tuple[Code, Code]:
    """The operands, of which only the one whose names R keeps still has pandas labels."""
    if left.frame and left.frame == right.frame:
        return left, right
    labelled = (Form.NAMED, Form.LABELLED_MATRIX)

    def keeps_names(code: Code, other: Code) -> bool:
        return code.shape.form in labelled and (other.shape.is_single or not code.shape.is_single)

    if keeps_names(left, right) or (left.frame and not keeps_names(right, left)):
        return left, right.unlabelled
    if keeps_names(right, left) or right.frame:
        return left.unlabelled, right
    return left.unlabelled, right.unlabelled


def _as_double(node: Call, code: Code, other: Code) -> Code:
    """A whole number as a float, where R's result is a double and NumPy's would be integers."""
    is_needed = other.shape.kind == "integer" and (node.name == "^" or not other.shape.is_single)
    if (
        is_needed
        and code.text.lstrip("-").isdigit()
        and (code.shape.kind == "double" or node.name == "^")
    ):
        return replace(code, text=f"{code}.0")
    return code


def _is_faithful_logic(writer: Writer, node: Call, left: Code, right: Code) -> bool:
    if left.frame or right.frame or not (left.shape.is_plain and right.shape.is_plain):
        return False
    if node.name not in _COMPARISONS:
        return left.shape.kind == right.shape.kind == "logical"  # pandas' NA has R's logic.
    are_numbers = left.shape.is_number and right.shape.is_number
    are_words = left.shape.kind == right.shape.kind == "character" and node.name in ("==", "!=")
    if are_words and left.shape.form is right.shape.form is Form.SCALAR:
        return True  # A missing word is an `RValue`.
    return are_numbers and all(map(writer.never_na, node.operands))


@idiom("!")
def _negation(writer: Writer, node: Call) -> Code:
    operand = writer.write(node.operands[0])
    is_plain = operand.shape.kind == "logical" and operand.shape.is_plain
    if is_plain and operand.shape.form is Form.SCALAR and writer.never_na(node.operands[0]):
        return Code(f"not {operand.within(Binding.NOT)}", binding=Binding.NOT)
    if not (is_plain and operand.shape.form is Form.ARRAY and writer.level < Level.R_OPERATORS):
        operand = operand.in_r  # Python's ~True is -2.
    return Code(f"~{operand.within(Binding.POWER)}", operand.shape, Binding.SIGN, operand.frame)


def condition(writer: Writer, node: Node) -> Code:
    """The test of an `if` or a `while`. As in R, an NA there is an error."""
    name = writer.builtin_called(node)
    if isinstance(node, Call) and name == "!":
        inner = condition(writer, node.operands[0])
        if inner.text.endswith(" is None") and inner.binding == Binding.COMPARISON:
            return replace(inner, text=inner.text.removesuffix("None") + "not None")
        return Code(f"not {inner.within(Binding.NOT)}", binding=Binding.NOT)
    code = writer.write(node)
    is_truth = code.shape.form is Form.SCALAR and code.shape.kind == "logical" and not code.frame
    if (
        is_truth
        or name in ("&&", "||", "is.null")
        or (code.shape.form is None and name in _OPERATORS)
    ):
        return code
    return Code(f"R.as_logical({code})")


def refuse_assignments(branches: list[Node]) -> None:
    """An assignment inside an expression is moved before it, where it would always be made."""
    if any(map(names_assigned, branches)):
        raise Unportable("an assignment stands in a part of an expression that may not run")


@idiom("&&", "||")
def _short_circuit(writer: Writer, node: Call) -> Code:
    refuse_assignments(node.operands[1:])
    left, right = (condition(writer, each) for each in node.operands)
    word, binding = ("and", Binding.AND) if node.name == "&&" else ("or", Binding.OR)
    return binary(left, word, right, binding)


def where_true(writer: Writer, node: Node) -> Code:
    """A condition for a place where NA counts as FALSE, as it does in pandas' comparisons."""
    name = writer.builtin_called(node)
    if not isinstance(node, Call) or writer.level >= Level.R_OPERATORS:
        return writer.write(node)
    if name == "(":
        return where_true(writer, node.operands[0])
    if name in ("&", "|"):
        left, right = (where_true(writer, each) for each in node.operands)
        if left.frame and left.frame == right.frame:
            return _operate(node, left, right).shaped(left.shape)
    if name == "%in%" and (words := words_in(writer, node.operands[1])):
        x = writer.write(node.operands[0])
        if x.frame and (x.shape.kind == "character" or x.shape.form is Form.FACTOR):
            shape = x.shape._replace(form=Form.ARRAY, kind="logical")
            return Code(f"{x.atom}.isin({list_of(words)})", shape, frame=x.frame)
    if name in _COMPARISONS:
        left, right = map(writer.write, node.operands)
        are_numbers = all(each.shape.is_number and each.shape.is_plain for each in (left, right))
        has_words = left.shape.kind == "character" or left.shape.form is Form.FACTOR
        is_word = name in ("==", "!=") and has_words and text_in(node.operands[1]) is not None
        is_aligned = right.shape.form is Form.SCALAR or (left.frame and left.frame == right.frame)
        if is_aligned and (are_numbers or (is_word and left.frame)):
            shape = left.shape._replace(form=Form.ARRAY, kind="logical")
            test = _operate(node, left, right).shaped(shape)
            if name != "!=":
                return test
            if left.frame and writer.never_na(node.operands[1]):
                known = Code(f"{left.atom}.notna()")
                return binary(test, "&", known, Binding.BIT_AND).shaped(shape)
    return writer.write(node)


@idiom("%*%")
def _matrix_product(writer: Writer, node: Call) -> Code:
    left, right = map(writer.write, node.operands)
    forms = left.shape.form, right.shape.form
    is_cross_product = left.text == f"{right}.T" and forms[1] in _MATRICES  # The labels agree.
    are_numbers = left.shape.kind == right.shape.kind == "double"
    are_matrices = forms == (Form.MATRIX, Form.MATRIX) or is_cross_product
    if writer.level < Level.R_OPERATORS and are_numbers and are_matrices:
        return binary(left, "@", right, Binding.PRODUCT)
    if writer.builtin_called(node.operands[0]) == "%*%" and left.text.startswith("R.matmul("):
        return Code(f"{left.text[:-1]}, {right})")
    return Code(f"R.matmul({left}, {right})")


@idiom(":")
def _colon(writer: Writer, node: Call) -> Code:
    start, end = map(writer.write, node.operands)
    first, last = number_in(node.operands[0]), number_in(node.operands[1])
    is_rising = first is not None and last is not None and first < last
    if writer.level < Level.R_OPERATORS and is_rising and f"{start}{end}".isdigit():
        return Code(f"np.arange({start}, {int(end.text) + 1})")
    return Code(f"R.colon({start}, {end})")


@idiom("%>%")
def _pipe(writer: Writer, node: Call) -> Code:
    piped, target = node.operands
    if isinstance(target, Call) and not any(
        getattr(each, "name", "") == "." for each in target.operands
    ):
        first = call("(", piped).args
        return writer.write(Call(target.function, (*first, *target.args), node.span))
    raise Unportable("this pipe does not simply fill the first argument")
