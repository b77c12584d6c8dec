"""The functions that NumPy, pandas or Python's syntax can do faithfully, and on what terms."""

from __future__ import annotations

from rlike.language.library import DataSets
from rlike.port.assignments import column_for
from rlike.port.code import Binding, Code, Level, Unportable, list_of, r_text, string
from rlike.port.expressions import Writer, idiom
from rlike.port.operators import condition, refuse_assignments, where_true
from rlike.port.variables import calls_to, names_assigned, number_in, text_in
from rlike.script.ported_values import Form
from rlike.script.spelling import identifier
from rlike.syntax import Argument, Call, Constant, Node, Symbol, walk

_UFUNCS = ("sqrt", "exp", "log", "log2", "log10", "log1p", "abs", "sin", "cos", "tan", "tanh")
_ROWS_IN_A_HEAD = 6


def _only_argument(writer: Writer, node: Call) -> Code | None:
    is_alone = len(node.args) == len(node.operands) == 1 and node.args[0].name in (None, "x")
    return writer.write(node.operands[0]) if is_alone else None


def _truth(node: Node | None) -> bool | None:
    if isinstance(node, Symbol):
        return {"T": True, "F": False}.get(node.name)
    is_flag = isinstance(node, Constant) and node.kind == "logical" and node.value in (0, 1)
    return bool(node.value) if isinstance(node, Constant) and is_flag else None


@idiom(*_UFUNCS, up_to=Level.R_FUNCTIONS)
def _elementwise(writer: Writer, node: Call) -> Code | None:
    x = _only_argument(writer, node)
    is_table = (
        x
        and x.shape.form is Form.FRAME
        and all(each.is_number for each in x.shape.members.values())
    )
    if not x or not (x.shape.is_number or is_table):
        return None
    return Code(
        f"np.{writer.builtin_called(node)}({x})",
        x.shape if is_table else x.shape._replace(kind="double"),
        frame=x.frame,
    )


@idiom("sum", "mean", up_to=Level.IDIOMS)
def _reduction(writer: Writer, node: Call) -> Code | None:
    """pandas skips NA unless told not to, and NumPy only if told to."""
    name, options = writer.builtin_called(node), node.args[1:]
    skips = _truth(options[0].value) if options else False
    if not node.operands or node.args[0].name or skips is None:
        return None
    if [each.name for each in options] not in ([], ["na.rm"]):
        return None
    x = writer.write(node.operands[0])
    if not x.shape.is_number or x.shape.form in (Form.NAMED, Form.LABELLED_MATRIX):
        return None
    if not x.frame:
        return Code(f"np.{'nan' * skips}{name}({x})")
    if skips:
        return Code(f"{x.atom}.{name}()")
    # A column of integers would give pd.NA, which no array can hold.
    is_of_floats = x.shape.kind == "double" and x.text.endswith("]") and x.binding == Binding.ATOM
    return Code(f"{x}.{name}(skipna=False)") if is_of_floats else None


@idiom("nrow", "ncol", "length", up_to=Level.R_FUNCTIONS)
def _size(writer: Writer, node: Call) -> Code | None:
    x, name = _only_argument(writer, node), writer.builtin_called(node)
    if x and name == "length":
        if x.frame or x.shape.form in (Form.NAMED, Form.FACTOR, Form.DICT, Form.LIST):
            return Code(f"len({x})")
        # On other data a vector may have one entry, and so be a scalar.
        is_fixed = x.shape.form is Form.ARRAY and writer.never_na(node.operands[0])
        return Code(f"len({x})") if is_fixed else None
    if x and x.shape.form in (Form.FRAME, Form.MATRIX, Form.LABELLED_MATRIX):
        return Code(f"len({x})" if name == "nrow" else f"{x.atom}.shape[1]")
    return None


@idiom("t", up_to=Level.R_FUNCTIONS)
def _transpose(writer: Writer, node: Call) -> Code | None:
    x = _only_argument(writer, node)
    is_matrix = x and x.shape.form in (Form.MATRIX, Form.LABELLED_MATRIX)
    return Code(f"{x.atom}.T", shares=x.shares) if x and is_matrix else None


@idiom("numeric", up_to=Level.IDIOMS)
def _zeros(writer: Writer, node: Call) -> Code | None:
    count = _only_argument(writer, node)
    is_whole = count and (count.shape.kind == "integer" or writer.variables.least(node.operands[0]))
    return (
        Code(f"np.zeros({count})")
        if count and is_whole and count.shape.form is Form.SCALAR
        else None
    )


@idiom("head", "tail", up_to=Level.IDIOMS)
def _ends(writer: Writer, node: Call) -> Code | None:
    if len(node.operands) not in (1, 2) or any(name not in (None, "n") for name, _ in node.args):
        return None
    count = number_in(node.operands[1]) if len(node.operands) == 2 else _ROWS_IN_A_HEAD
    if count and count > 0 and writer.seen.shape(node.operands[0]).form in (Form.FRAME, Form.NAMED):
        return Code(
            f"{writer.write(node.operands[0]).atom}.{writer.builtin_called(node)}({int(count)})"
        )
    return None


@idiom("is.na", up_to=Level.R_FUNCTIONS)
def _is_na(writer: Writer, node: Call) -> Code | None:
    x = _only_argument(writer, node)
    if x and x.frame:
        return Code(
            f"{x.atom}.isna()", x.shape._replace(form=Form.ARRAY, kind="logical"), frame=x.frame
        )
    return None


@idiom("is.null")
def _is_null(writer: Writer, node: Call) -> Code | None:
    x = _only_argument(writer, node)
    if x and not isinstance(node.operands[0], Constant):
        return Code(f"{x.within(Binding.BIT_OR)} is None", binding=Binding.COMPARISON)
    return None


@idiom("%in%")
def _membership(writer: Writer, node: Call) -> Code:
    x, table = map(writer.write, node.operands)
    return Code(f"R.is_element({x}, {table})")


@idiom("which", up_to=Level.IDIOMS)
def _which(writer: Writer, node: Call) -> Code | None:
    is_alone = len(node.args) == len(node.operands) == 1
    return Code(f"R.which({where_true(writer, node.operands[0])})") if is_alone else None


@idiom("list", up_to=Level.R_FUNCTIONS)
def _dictionary(writer: Writer, node: Call) -> Code | None:
    names = [name for name, each in node.args if name and each]
    if not names or len(set(names)) < len(node.args):
        return None
    values = [writer.write(each).standalone for each in node.operands]
    entries = (f"{string(name)}: {value}" for name, value in zip(names, values, strict=True))
    shares = frozenset().union(*(each.shares for each in values))
    return Code("{" + ", ".join(entries) + "}", shares=shares)


def _frame_first(writer: Writer, node: Call) -> Code | None:
    """The first argument, if it is a frame or a list that can be named again and again."""
    if not node.operands or node.args[0].name not in (None, "x", "data"):
        return None
    frame = writer.write(node.operands[0])
    return frame if isinstance(node.operands[0], Symbol) and frame.shape.members else None


@idiom("subset", up_to=Level.IDIOMS)
def _subset(writer: Writer, node: Call) -> Code | None:
    """As in pandas, a row whose condition is NA is left out."""
    frame = _frame_first(writer, node)
    given = {name or "subset": each for name, each in node.args[1:] if each}
    if not frame or frame.shape.form is not Form.FRAME or len(given) != len(node.args) - 1:
        return None
    columns = _selected(writer, frame, given.pop("select")) if "select" in given else ""
    if columns is None or given.keys() - {"subset"}:
        return None
    if not given:
        return Code(f"{frame}[{columns}]") if columns else None
    with writer.among_columns(frame):
        mask = where_true(writer, given["subset"])
    rows = (frame.shape.extents or ())[:1]
    if (
        mask.shape.kind != "logical"
        or mask.shape.extents != rows
        or mask.frame not in (None, frame.text)
    ):
        return None
    return Code(f"{frame}.loc[{mask}, {columns}]" if columns else f"{frame}[{mask}]")


def _selected(writer: Writer, frame: Code, node: Node) -> str | None:
    """The columns of `select = c(a, b)`."""
    items = (
        node.operands if isinstance(node, Call) and writer.builtin_called(node) == "c" else [node]
    )
    names = [each.name if isinstance(each, Symbol) else text_in(each) or "" for each in items]
    return list_of(names) if len(frame.shape.members.keys() & names) == len(names) else None


@idiom("transform", up_to=Level.IDIOMS)
def _transform(writer: Writer, node: Call) -> Code | None:
    frame, parts = _frame_first(writer, node), []
    if not frame or frame.shape.form is not Form.FRAME:
        return None
    for name, each in node.args[1:]:
        with writer.among_columns(frame):
            value = each and column_for(frame, writer.write(each))
        if not name or not value or identifier(name) != name:
            return None
        parts.append(f"{name}={value}")
    return Code(f"{frame}.assign({', '.join(parts)})")


@idiom("with")
def _with(writer: Writer, node: Call) -> Code:
    frame = _frame_first(writer, node)
    if not frame or len(node.operands) != 2 or names_assigned(node):
        raise Unportable("with() is given more than a variable and an expression")
    inner = node.operands[1]
    if isinstance(inner, Call) and calls_to(["~"], inner.operands[:1]):
        twin = Call(inner.function, [*inner.args, Argument("data", node.operands[0])], inner.span)
        writer.seen.treat_alike(twin, inner)
        with writer.among_columns(frame):
            return writer.write(twin)
    if calls_to(["~"], walk(node)):
        raise Unportable("a formula inside with() has no data argument to find its columns by")
    with writer.among_columns(frame):
        return writer.write(node.operands[1])


@idiom("~")
def _formula(writer: Writer, node: Call) -> Code:
    writer.speak(node)
    return Code(f"{writer.public('formula')}({r_text(node)})")


@idiom("quote")
def _quotation(writer: Writer, node: Call) -> Code:
    return Code(f"R.str2lang({r_text(node.operands[0])})")


@idiom("::")
def _from_package(writer: Writer, node: Call) -> Code:
    package, name = (getattr(each, "name", None) or text_in(each) for each in node.operands)
    if name and package and name in DataSets.names(package):
        return writer.data_set(name, package)
    return writer.write(Symbol(name or ""))


@idiom("suppressWarnings", "suppressMessages", "suppressPackageStartupMessages", "invisible", "{")
def _transparent(writer: Writer, node: Call) -> Code | None:
    """Warnings and messages go to standard error, where they do no harm."""
    return writer.write(node.operands[0]) if len(node.operands) == 1 else None


@idiom("if")
def _conditional(writer: Writer, node: Call) -> Code:
    refuse_assignments(node.operands[1:])
    test = condition(writer, node.operands[0])
    yes, no, *_ = [*(writer.write(each).standalone for each in node.operands[1:]), Code("None")]
    text = f"{yes.within(Binding.OR)} if {test.within(Binding.OR)} else {no}"
    return Code(text, binding=Binding.CONDITIONAL, shares=yes.shares | no.shares)


@idiom("switch")
def _switch(writer: Writer, node: Call) -> Code:
    refuse_assignments(node.operands[1:])
    (_, subject), *cases = node.args
    if not isinstance(subject, Symbol | Constant) or not any(name for name, _ in cases):
        raise Unportable("switch() is not choosing by a word in a variable")
    key, text, waiting = writer.write(subject), "", []
    for name, value in cases:
        waiting.append(string(name or ""))
        if value and not name:
            return Code(text + writer.write(value).standalone.text, binding=Binding.CONDITIONAL)
        if value:
            test = f"== {waiting[0]}" if len(waiting) == 1 else f"in ({', '.join(waiting)})"
            text += f"{writer.write(value).standalone.within(Binding.OR)} if {key} {test} else "
            waiting = []
    return Code(text + "None", binding=Binding.CONDITIONAL)
