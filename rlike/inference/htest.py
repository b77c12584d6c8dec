"""The record that every hypothesis test returns, and its printed text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self, TypeAlias

import scipy

from rlike.display import (
    NamedVector,
    PrintStyle,
    format_pvalues,
    printer,
    render,
    wrap_text,
)
from rlike.language import replace_one
from rlike.numerics.decimals import format_numbers, number_text
from rlike.session import current_session
from rlike.values import (
    Record,
    Value,
    Vector,
    as_floats,
    as_strings,
    as_vector,
    character,
    double,
    integer,
    record,
    to_r,
)

_RELATIONS = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}


class NamedNumber(float):
    """A float that keeps the name R gives it."""

    name: str

    def __new__(cls, value: float, name: str = "") -> Self:
        number = super().__new__(cls, value)
        number.name = name
        return number

    def __r_value__(self) -> Vector:
        return double(float(self), [self.name])


class NamedCount(NamedNumber):
    """One that R holds as an integer."""

    def __r_value__(self) -> Vector:
        return integer(float(self), [self.name])


Named: TypeAlias = NamedNumber | NamedVector


def named(numbers: Mapping[str, float]) -> Named:
    """Numbers with R's names: a float if there is one, and a Series if there are several."""
    if len(numbers) == 1:
        ((name, value),) = numbers.items()
        return NamedNumber(value, name)
    return NamedVector.from_r(double(list(numbers.values()), numbers))


class Interval(tuple[float, float]):
    """The lower and upper limits of a confidence interval, with its `conf_level`."""

    conf_level: float

    def __new__(cls, limits: tuple[float, float], conf_level: float = 0.95) -> Self:
        interval = super().__new__(cls, map(float, limits))
        interval.conf_level = conf_level
        return interval

    def __r_value__(self) -> Vector:
        return double(self).with_attrs({"conf.level": double(self.conf_level)})


@record
class HTest(Record):
    """The result of a hypothesis test. What a test does not give is None."""

    method: str
    data_name: str
    p_value: float
    statistic: Named | None = None
    parameter: Named | None = None
    conf_int: Interval | None = None
    estimate: Named | None = None
    null_value: Named | None = None
    alternative: str | None = None

    r_class: ClassVar[tuple[str, ...]] = ("htest",)
    r_components: ClassVar[tuple[str, ...]] = (
        *("statistic", "parameter", "p.value", "conf.int", "estimate", "null.value"),
        *("alternative", "method", "data.name"),
    )
    # The components that R lists even when they are NULL.
    r_nullable: ClassVar[tuple[str, ...]] = ()

    def component_names(self) -> tuple[str, ...]:
        return tuple(
            name
            for name in self.r_components
            if name in self.r_nullable or self.component(name) is not None
        )

    def with_component(self, name: str, value: Value) -> Value:
        listing = as_vector(self).with_attrs({"class": character(self.r_class)})
        return replace_one(listing, [character(name)], value)

    def printed(self, digits: int | None = None, prefix: str = "\t") -> str:
        """R's text for the test."""
        parts = {name: to_r(self.component(name)) for name in HTest.r_components}
        return _text(parts, digits, prefix)

    def __str__(self) -> str:
        return self.printed()


def chi_squared_test(method: str, data_name: str, name: str, statistic: float, df: float) -> HTest:
    """The test whose statistic, called `name`, is chi-squared under the null hypothesis."""
    p_value = float(scipy.special.chdtrc(df, max(statistic, 0)))
    return HTest(method, data_name, p_value, named({name: statistic}), named({"df": df}))


@printer("htest")
def _render_list(test: Vector, style: PrintStyle) -> str:
    """A test that a script has built or changed is a plain list of this class."""
    return _text({name: test.get(name) for name in HTest.r_components}, style.digits, "\t")


def _text(parts: Mapping[str, Any], digits: int | None, prefix: str) -> str:
    digits = digits or current_session().options.digits
    lines = [
        "",
        *(prefix + line for line in wrap_text(_string(parts["method"]))),
        "",
        f"data:  {_string(parts['data.name'])}",
        *wrap_text(", ".join(_findings(parts, digits))),
    ]
    if parts["alternative"]:
        lines += _alternative(_string(parts["alternative"]), parts["null.value"], digits)
    if interval := parts["conf.int"]:
        level = number_text(100 * as_floats(interval.attrs["conf.level"])[0], 7)
        limits = " ".join(format_numbers(interval.data[:2], digits))
        lines += [f"{level} percent confidence interval:", f" {limits}"]
    if parts["estimate"]:
        lines += ["sample estimates:", render(parts["estimate"], digits=digits)[:-1]]
    return "\n".join([*lines, "", ""])


def _string(value: Vector | None) -> str:
    return "".join(map(str, as_strings(value)))


def _findings(parts: Mapping[str, Any], digits: int) -> Iterator[str]:
    for numbers in filter(None, (parts["statistic"], parts["parameter"])):
        texts = format_numbers(as_floats(numbers), max(1, digits - 2))
        names = [""] * len(texts) if numbers.names is None else numbers.names
        yield from (f"{name} = {text}" for name, text in zip(names, texts, strict=True))
    if parts["p.value"]:
        for text in format_pvalues(parts["p.value"].data, max(1, digits - 3)):
            yield f"p-value {text}" if text.startswith("<") else f"p-value = {text}"


def _alternative(alternative: str, null_value: Vector | None, digits: int) -> list[str]:
    if null_value is None:
        return [f"alternative hypothesis: {alternative}"]
    if len(null_value) > 1:
        values = render(null_value, digits=digits)[:-1]
        return [f"alternative hypothesis: {alternative}", "null values:", values]
    name = _string(null_value.attrs.get("names"))
    value = number_text(as_floats(null_value)[0], current_session().options.digits)
    return [f"alternative hypothesis: true {name} is {_RELATIONS.get(alternative, '')} {value}"]
