"""R's regression toolkit for Python."""

from typing import TYPE_CHECKING

from rlike import start_up

with start_up.collection_paused():
    from rlike.base.distributions import *
    from rlike.base.files import *
    from rlike.base.frames import *
    from rlike.base.matrices import *
    from rlike.base.overview import *
    from rlike.base.programming import *
    from rlike.base.series import *
    from rlike.base.text import *
    from rlike.base.vectors import *
    from rlike.diagnostics import *
    from rlike.display import AnovaTable as AnovaTable
    from rlike.display import Matrix as Matrix
    from rlike.display import NamedVector as NamedVector
    from rlike.display import Table as Table
    from rlike.display import show as show
    from rlike.errors import ArgumentError as ArgumentError
    from rlike.errors import ParseError as ParseError
    from rlike.errors import RlikeError as RlikeError
    from rlike.errors import RlikeWarning as RlikeWarning
    from rlike.errors import UnsupportedError as UnsupportedError
    from rlike.formulas import *
    from rlike.graphics import *
    from rlike.inference import *
    from rlike.linear_model import *
    from rlike.models import *
    from rlike.plots import *
    from rlike.robust import *
    from rlike.script import *
    from rlike.selection import *

if not TYPE_CHECKING:
    # Without this, `from rlike import *` would bring subpackages too, and hide IPython's `display`.
    __all__ = start_up.public_names(globals())
