"""R's matching of arguments to parameters, for closures and for Python functions alike.

It takes three passes. Names that match exactly go first. Then a name that begins exactly one
free parameter before `...` takes that one. Last, unnamed arguments fill the free parameters
before `...` from the left. `...` takes whatever remains; without it, what remains is an error.
"""

from collections.abc import Callable
from functools import lru_cache

from rlike.errors import RlikeError, did_you_mean
from rlike.values import r_name

DOTS = "..."
_EXTRA = "argument that is one more than it takes by position"


class UnusedArgumentError(RlikeError):
    def __init__(self, name: str | None, parameters: tuple[str, ...]) -> None:
        spelt_as_in_r = map(r_name, parameters)
        self.culprit = f"argument '{name}'{did_you_mean(name, spelt_as_in_r)}" if name else _EXTRA
        super().__init__(f"unused {self.culprit}")


@lru_cache(maxsize=4096)
def match_arguments(
    parameters: tuple[str, ...],
    names: tuple[str | None, ...],
    respell: Callable[[str], str] = str,
    positional: int | None = None,
) -> tuple[str, ...]:
    """The parameter that each argument goes to.

    `respell` turns an argument's name into the parameters' style, and only the first
    `positional` parameters can be filled by position.
    """
    leading = parameters[: parameters.index(DOTS)] if DOTS in parameters else parameters
    targets: list[str | None] = [None] * len(names)

    def give(at: int, parameter: str) -> None:
        if parameter in targets:
            raise RlikeError(f'formal argument "{names[at]}" matched by multiple actual arguments')
        targets[at] = parameter

    for at, name in enumerate(names):
        if name and name != DOTS and (name in parameters or respell(name) in parameters):
            give(at, name if name in parameters else respell(name))
    unmatched = [each for each in leading if each not in targets]
    for at, name in enumerate(names):
        if name and targets[at] is None:
            begun = [each for each in unmatched if each.startswith((name, respell(name)))]
            if len(begun) > 1:
                raise RlikeError(f"argument '{name}' could be any of: {', '.join(begun)}")
            if begun:
                give(at, begun[0])
    free = (each for each in leading[:positional] if each not in targets)
    for at, name in enumerate(names):
        if not name:
            targets[at] = next(free, None)
    if DOTS not in parameters and None in targets:
        raise UnusedArgumentError(names[targets.index(None)], parameters)
    return tuple(target or DOTS for target in targets)
