"""Where names get their values: environments, and the promises that stand for arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar, TypeAlias

from rlike.errors import RlikeError, did_you_mean
from rlike.syntax import Node, Symbol
from rlike.values import Opaque, Value, Vector, as_node

ABSENT: Any = type(
    "Absent", (), {"__repr__": lambda _: "ABSENT", "__reduce__": lambda _: "ABSENT"}
)()


class Promise:
    """An argument: its code, where to evaluate that, and the value once someone has needed it."""

    __slots__ = ("code", "env", "value")
    evaluator: ClassVar[Callable[[Node, Environment], Any]]

    def __init__(self, node: Node | None, env: Environment, value: Any = ABSENT) -> None:
        self.code = node
        self.env = env
        self.value = value

    @property
    def node(self) -> Node:
        return self.code or as_node(self.value)

    def force(self) -> Any:
        if self.value is ABSENT:
            self.value = Promise.evaluator(self.code or self.node, self.env)
        return self.value


class Unsupplied(Promise):
    """A parameter for which the call gave nothing. Its node is the default, if there is one."""

    __slots__ = ("forcing", "name")

    def __init__(self, name: str, default: Node | None, env: Environment) -> None:
        super().__init__(default, env)
        self.name = name
        self.forcing = False

    @property
    def has_default(self) -> bool:
        return self.code is not None

    def force(self) -> Any:
        if not self.has_default:
            raise RlikeError(f'argument "{self.name}" is missing, with no default')
        if self.forcing:
            raise RlikeError(f"the default of '{self.name}' refers to itself")
        self.forcing = True
        try:
            return super().force()
        finally:
            self.forcing = False


def passes_on_nothing(promise: Promise) -> bool:
    """Whether an argument is just a parameter of the caller that was itself given nothing."""
    if type(promise.code) is not Symbol or promise.value is not ABSENT:
        return False
    found = promise.env.variables.get(promise.code.name)
    return type(found) is Unsupplied and not found.has_default


Arguments: TypeAlias = list[tuple[str | None, Promise | None]]
"""The arguments of a call with their names. An empty one, as in `x[, 1]`, is None."""


class Dots(Opaque):
    """The arguments that `...` took."""

    r_type = "..."

    def __init__(self, arguments: Iterable[tuple[str | None, Promise | None]] = ()) -> None:
        self.arguments: Arguments = list(arguments)

    def __len__(self) -> int:
        return len(self.promises)

    @property
    def promises(self) -> list[Promise]:
        return [promise for _, promise in self.arguments if promise]

    @property
    def values(self) -> list[Any]:
        return [promise.force() for _, promise in self.arguments if promise]

    @property
    def names(self) -> list[str | None]:
        """Each argument's name, or None where it has none."""
        return [name for name, promise in self.arguments if promise]


class LazyVariables(dict[str, Any]):
    """Variables that are made when first asked for."""

    def fetch(self, name: str) -> Any:
        raise NotImplementedError

    def available(self) -> Iterable[str]:
        raise NotImplementedError

    def get(self, name: str, default: Any = None) -> Any:
        if name not in self:
            value = self.fetch(name)
            if value is ABSENT:
                return default
            self[name] = value
        return self[name]


class Environment(Opaque):
    r_type = "environment"

    def __init__(
        self,
        parent: Environment | None = None,
        variables: dict[str, Any] | None = None,
        name: str = "",
    ) -> None:
        self.parent = parent
        self.variables = {} if variables is None else variables
        self.name = name

    def __str__(self) -> str:
        return f"<environment: {self.name or hex(id(self))}>\n"

    def binding(self, name: str) -> Any:
        """The nearest value or promise of this name, or ABSENT."""
        env: Environment | None = self
        while env is not None:
            found = env.variables.get(name, ABSENT)
            if found is not ABSENT:
                return found
            env = env.parent
        return ABSENT

    def lookup(self, name: str) -> Any:
        """The nearest value of this name."""
        found = self.binding(name)
        if found is ABSENT:
            raise RlikeError(f"object '{name}' not found{self._suggestion(name)}")
        return found.force() if isinstance(found, Promise) else found

    def has(self, name: str) -> bool:
        return self.binding(name) is not ABSENT

    def assign(self, name: str, value: Value) -> None:
        self.variables[name] = value

    def chain(self) -> Iterator[Environment]:
        env: Environment | None = self
        while env is not None:
            yield env
            env = env.parent

    def component_names(self) -> tuple[str, ...]:
        lazy = self.variables.available() if isinstance(self.variables, LazyVariables) else ()
        return tuple(dict.fromkeys([*lazy, *self.variables]))

    def component(self, name: str) -> Any:
        found = self.variables.get(name)
        return found.force() if isinstance(found, Promise) else found

    def _suggestion(self, name: str) -> str:
        """The nearest name in the nearest environment that has one: columns come first."""
        owner, dot, column = name.partition(".")
        if (
            dot
            and isinstance(frame := self.binding(owner), Vector)
            and frame.is_frame
            and frame.get(column)
        ):
            return f"; in R, that column is {owner}${column}"
        hints = (did_you_mean(name, env.component_names()) for env in self.chain())
        return next(filter(None, hints), "")


class _Columns(LazyVariables):
    def __init__(self, data: Vector) -> None:
        self.data = data
        names = [] if data.names is None else data.names.tolist()
        self.positions = dict(zip(reversed(names), reversed(range(len(names))), strict=True))

    def fetch(self, name: str) -> Any:
        return self.data.item(self.positions[name]) if name in self.positions else ABSENT

    def available(self) -> Iterable[str]:
        return reversed(self.positions)


def data_environment(data: Vector, parent: Environment | None) -> Environment:
    """An environment whose variables are the columns of a data frame or the entries of a list."""
    return Environment(parent, _Columns(data))
