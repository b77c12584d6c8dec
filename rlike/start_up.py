"""Keeps the garbage collector out of the way of imports."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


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
