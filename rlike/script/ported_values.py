"""The Python value that stands for each R value in ported code. Both ways, nothing is lost.

Plain data becomes plain NumPy and pandas; docs/porting.md has the table. What they cannot hold,
such as a list with a class, stays an `RValue`. `R(x)` makes one of anything, to get R's own
indexing and operators, and what those give is Python data again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rlike.display import Matrix, NamedVector, as_result, render
from rlike.errors import RlikeError
from rlike.language import Dots, Environment, Function, call_function
from rlike.language.caller import PythonFunction
from rlike.language.environment import Arguments
from rlike.language.evaluator import Invisible, current_frame
from rlike.language.indexing.extraction import component
from rlike.script.spelling import identifier
from rlike.syntax import Call
from rlike.values import (
    Opaque,
    Value,
    Vector,
    as_vector,
    double,
    named_list,
    r_list,
    r_name,
    to_column,
    to_python,
    to_r,
)


class Form(Enum):
    """Which kind of Python object an R value is."""

    NULL = auto()
    SCALAR = auto()
    ARRAY = auto()
    NAMED = auto()
    MATRIX = auto()
    LABELLED_MATRIX = auto()
    FACTOR = auto()
    FRAME = auto()
    DICT = auto()
    LIST = auto()
    FUNCTION = auto()
    RECORD = auto()
    OTHER = auto()


_PLAIN_FORMS = {
    frozenset(): Form.ARRAY,
    frozenset({"names"}): Form.NAMED,
    frozenset({"dim"}): Form.MATRIX,
    frozenset({"dim", "dimnames"}): Form.LABELLED_MATRIX,
    frozenset({"levels", "class"}): Form.FACTOR,
}
_FRAME_ATTRIBUTES = {"names", "row.names", "class", "na.action"}
_SCALAR_TYPES = {"double": np.float64, "integer": np.int64, "logical": np.bool_}


def form_of(value: Value) -> Form:
    if not isinstance(value, Vector):
        kinds = {type(None): Form.NULL, Function: Form.FUNCTION, Opaque: Form.RECORD}
        return next((form for kind, form in kinds.items() if isinstance(value, kind)), Form.OTHER)
    if value.kind == "list":
        return _form_of_list(value)
    form = _PLAIN_FORMS.get(frozenset(value.attrs), Form.OTHER)
    if form is Form.ARRAY and len(value) == 1:
        return Form.SCALAR
    if form is Form.FACTOR:
        is_plain = value.classes in (("factor",), ("ordered", "factor"))
        return form if is_plain and not value.attrs["levels"].is_na().any() else Form.OTHER
    if "dim" in value.attrs:
        is_plain = value.kind == "double" or (value.is_numeric and not value.is_na().any())
        return form if is_plain and len(value.attrs["dim"]) == 2 else Form.OTHER
    return form


def _form_of_list(value: Vector) -> Form:
    names = [] if value.names is None else value.names.tolist()
    are_keys = value.names is not None and all(names) and len(set(names)) == len(names)
    if value.classes == ("data.frame",) and are_keys and value.attrs.keys() <= _FRAME_ATTRIBUTES:
        columns = (Form.SCALAR, Form.ARRAY, Form.FACTOR)
        return Form.FRAME if all(form_of(each) in columns for each in value.data) else Form.OTHER
    if names and are_keys and len(value.attrs) == 1:
        return Form.DICT
    return Form.OTHER if value.attrs else Form.LIST


def from_r(value: Any) -> Any:
    """An R value as ported code holds it."""
    match form_of(value):
        case Form.SCALAR:
            return _scalar(value)
        case Form.ARRAY:
            return _array(value)
        case Form.NAMED:
            return NamedVector.from_r(value)
        case Form.LABELLED_MATRIX:
            return Matrix.from_r(value)
        case Form.MATRIX | Form.FACTOR:
            return to_python(value)
        case Form.FRAME:
            return _frame(value)
        case Form.DICT:
            return dict(zip(value.names, map(from_r, value.data), strict=True))
        case Form.LIST:
            return RList(map(from_r, value.data))
        case Form.FUNCTION:
            return value.function if isinstance(value, PythonFunction) else RFunction(value)
    if not isinstance(value, Vector):
        return value
    is_table = "anova" in value.classes or (value.kind != "list" and "dimnames" in value.attrs)
    return as_result(value) if is_table and len(value.dim or ()) < 3 else RValue(value)


class _Omitted(NamedTuple):
    """R's note of the rows that `na.omit` dropped. pandas would copy it at every operation."""

    rows: Vector

    def __deepcopy__(self, memo: dict[int, Any]) -> _Omitted:
        return self


def _frame(vector: Vector) -> pd.DataFrame:
    frame = to_python(vector)
    if "na.action" in vector.attrs:
        frame.attrs["na.action"] = _Omitted(vector.attrs["na.action"])
    return frame


def _scalar(vector: Vector) -> Any:
    entry = vector.data[0]
    if vector.kind == "character":
        return RValue(vector) if entry is None else entry
    if entry != entry:
        return pd.NA if vector.kind == "logical" else np.float64(entry)
    return _SCALAR_TYPES[vector.kind](entry)


def _array(vector: Vector) -> Any:
    missing = vector.kind != "double" and vector.is_na()
    if vector.kind == "character":
        return RValue(vector) if np.all(missing) else vector.data.copy()
    if vector.kind == "integer" and np.any(missing):
        return vector.data.copy().view(IntegersWithNA)
    return to_column(vector)


def into_r(value: Any) -> Any:
    """A value of ported code as an R value. A Python int is a double, as a number typed in R is."""
    if type(value) is int:
        return double(float(value))
    if type(value) is pd.Series:  # A column, whose labels are its frame's and not its own.
        return to_r(value).with_attrs(names=None)
    if type(value) is pd.DataFrame and isinstance(note := value.attrs.get("na.action"), _Omitted):
        return to_r(value).with_attrs({"na.action": note.rows})
    if type(value) is dict:
        return named_list({name: into_r(item) for name, item in value.items()})
    if type(value) is list and value and all(type(item) is int for item in value):
        return double(value)
    if callable(value) and not isinstance(value, Opaque | RFunction):
        return PortedFunction(value)
    return to_r(value)


class IntegersWithNA(np.ndarray[Any, Any]):
    """Floats, since NumPy's integers have no NA, that are integers to R while they are whole."""

    def __r_value__(self) -> Vector:
        vector = to_r(self.view(np.ndarray))
        is_whole = vector.kind == "double" and not (vector.data % 1 > 0).any()
        return Vector("integer", vector.data, vector.attrs) if is_whole else vector

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if array.ndim == 0 else array.view(np.ndarray)


class RList(list[Any]):
    """A list that is a list to R too. A plain one of numbers would be a vector."""

    def __r_value__(self) -> Vector:
        return r_list(map(into_r, self))


class PortedFunction(PythonFunction):
    """A Python function as R code calls it."""

    def invoke(self, arguments: Arguments, call: Call, env: Environment) -> Any:
        values = [(name, from_r(promise.force())) for name, promise in arguments if promise]
        named = {identifier(name): value for name, value in values if name}
        token = current_frame.set(None)
        try:
            result = self.function(*(value for name, value in values if not name), **named)
        finally:
            current_frame.reset(token)
        is_procedure = result is None and isinstance(self.function, FunctionType)
        return Invisible() if is_procedure else into_r(result)


class RFunction:
    """An R function as Python code calls it."""

    def __init__(self, function: Function, name: str = "FUN") -> None:
        self.function = function
        self.name = name

    def __r_value__(self) -> Function:
        return self.function

    def __repr__(self) -> str:
        return repr(self.function)

    def __call__(self, /, *values: Any, **named: Any) -> Any:
        from rlike.script.call_sites import call_from_python  # It converts with this module.

        return call_from_python(self.function, self.name, values, named)


def _operator(name: str, reflected: bool = False) -> Callable[[RValue, Any], Any]:
    def apply(self: RValue, other: Any) -> Any:
        operands = (into_r(other), self._value) if reflected else (self._value, into_r(other))
        return from_r(call_function(name, *operands))

    return apply


class RValue:
    """A value under R's rules: `R(x)[-1]` drops the first entry, and `R(x) > 2` keeps NA.

    Subscripts count from 1, `a:b` includes both ends, `:` is R's empty subscript, and an
    attribute is R's `$`. Operators recycle, go by position and never by label.
    """

    __array_ufunc__ = None  # With the next line, makes NumPy and pandas leave operators to us.
    __pandas_priority__ = 10_000

    def __init__(self, value: Any) -> None:
        self._value = into_r(value)

    def __r_value__(self) -> Value:
        return self._value

    def __repr__(self) -> str:
        return render(self._value).removesuffix("\n")

    def __bool__(self) -> bool:
        raise RlikeError("this R value is neither TRUE nor FALSE")

    def __iter__(self) -> Iterator[Any]:
        """The entries that R's `for` would visit."""
        vector = as_vector(self._value)
        entries = call_function("as.character", vector) if vector.is_factor else vector.with_only()
        return map(from_r, call_function("as.list", entries).data)

    def __getitem__(self, subscripts: Any) -> Any:
        return self.select(*_each(subscripts))

    def select(self, *subscripts: Any, **options: bool) -> Any:
        """R's `x[i, j, drop = FALSE]`."""
        return from_r(_indexed("[", self._value, subscripts, **options))

    def item(self, *subscripts: Any, **options: bool) -> Any:
        """R's `x[[i]]`."""
        return from_r(_indexed("[[", self._value, subscripts, **options))

    def get(self, name: str) -> Any:
        """R's `x$name`."""
        return from_r(component(self._value, name))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        known = call_function("names", self._value)
        spellings = (each for each in (known.data if known else ()) if each)
        return self.get(
            next((each for each in spellings if identifier(each) == name), r_name(name))
        )

    @property
    def at(self) -> _Places:
        """`x = R(x).at[i].set(v)` is R's `x[i] <- v`. The old value is left as it was."""
        return _Places(self._value)

    def with_item(self, subscript: Any, value: Any) -> Any:
        """A copy after R's `x[[subscript]] <- value` or `x$name <- value`."""
        is_dollar = isinstance(subscript, str) and self._value is None
        target = r_list([]) if is_dollar else self._value
        return from_r(_indexed("[[<-", target, [subscript], value=into_r(value)))

    def __neg__(self) -> Any:
        return from_r(call_function("-", self._value))

    def __invert__(self) -> Any:
        return from_r(call_function("!", self._value))

    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __pow__, __rpow__ = _operator("^"), _operator("^", True)
    __mod__, __rmod__ = _operator("%%"), _operator("%%", True)
    __floordiv__, __rfloordiv__ = _operator("%/%"), _operator("%/%", True)
    __matmul__, __rmatmul__ = _operator("%*%"), _operator("%*%", True)
    __and__, __rand__ = _operator("&"), _operator("&", True)
    __or__, __ror__ = _operator("|"), _operator("|", True)
    __lt__, __le__, __gt__, __ge__ = map(_operator, ("<", "<=", ">", ">="))
    __eq__, __ne__ = _operator("=="), _operator("!=")


class _Places:
    def __init__(self, value: Value, subscripts: tuple[Any, ...] = ()) -> None:
        self._value = value
        self._subscripts = subscripts

    def __getitem__(self, subscripts: Any) -> _Places:
        return _Places(self._value, _each(subscripts))

    def set(self, value: Any) -> Any:
        return from_r(_indexed("[<-", self._value, self._subscripts, value=into_r(value)))


def _each(subscripts: Any) -> tuple[Any, ...]:
    return subscripts if isinstance(subscripts, tuple) else (subscripts,)


def _indexed(brackets: str, target: Value, subscripts: Iterable[Any], **named: Any) -> Any:
    return call_function(brackets, target, *map(_subscript, subscripts), **named)


def _subscript(given: Any) -> Any:
    if not isinstance(given, slice):
        return into_r(given)
    if given.start is given.stop is given.step is None:
        return Dots([(None, None)])
    if given.start is None or given.stop is None or given.step is not None:
        raise RlikeError("a range in R(x)[a:b] needs both ends, and takes no step")
    return call_function(":", into_r(given.start), into_r(given.stop))
