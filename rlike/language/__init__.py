"""R's language: environments, calls, operators and indexing. It knows no statistics."""

from rlike.language import assignment, control, operators
from rlike.language.binder import Builtin, matched_call, r_function, r_method
from rlike.language.caller import calling_environment, written
from rlike.language.choices import one_of
from rlike.language.environment import Dots, Environment, Promise, data_environment
from rlike.language.evaluator import Function, Invisible, call_function, evaluate, find_function
from rlike.language.formula import Formula, as_formula
from rlike.language.indexing import index_forms
from rlike.language.indexing.extraction import component, extract, extract_one, subset_rows
from rlike.language.indexing.replacement import replace, replace_one
from rlike.language.indexing.subscripts import ALL, positions_of
from rlike.language.library import global_environment, r_constant
from rlike.language.operators import operate
from rlike.language.python_calls import checked
from rlike.language.signature import disregards

__all__ = [
    "ALL",
    "Builtin",
    "Dots",
    "Environment",
    "Formula",
    "Function",
    "Invisible",
    "Promise",
    "as_formula",
    "call_function",
    "calling_environment",
    "checked",
    "component",
    "data_environment",
    "disregards",
    "evaluate",
    "extract",
    "extract_one",
    "find_function",
    "global_environment",
    "matched_call",
    "one_of",
    "operate",
    "positions_of",
    "r_constant",
    "r_function",
    "r_method",
    "replace",
    "replace_one",
    "subset_rows",
    "written",
]
