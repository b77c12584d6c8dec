"""What importing rlike needs: the garbage collector out of the way, and a list of its names."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import ModuleType


@contextmanager
def collection_paused() -> Iterator[None]:
    """Importing makes many objects and no garbage; looking for some takes a fifth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            # This counts them all as old without looking at any.
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()


def public_names(namespace: Mapping[str, object]) -> list[str]:
    """The functions and classes in a module's namespace."""
    return sorted(
        name
        for name, value in namespace.items()
        if not name.startswith("_") and not isinstance(value, ModuleType | bool)
    )
