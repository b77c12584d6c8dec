"""R's values on NumPy, and their conversion to and from Python's."""

from rlike.values.builders import (
    character,
    double,
    integer,
    logical,
    make_factor,
    make_frame,
    make_matrix,
    named_list,
    object_array,
    r_list,
)
from rlike.values.classes import class_of, dispatch_classes, inherits, length_of, type_of
from rlike.values.coercion import as_floats, as_kind, as_strings, as_vector, common_kind
from rlike.values.collation import collation_key
from rlike.values.encoding import encode
from rlike.values.from_python import Data, row_names_of, rows_to_r, to_r
from rlike.values.opaque import Opaque, Record, python_name, r_name, record
from rlike.values.row_names import RowNames, make_unique
from rlike.values.spelling import as_node, from_node, spell
from rlike.values.to_python import to_column, to_python
from rlike.values.vector import MAX_LENGTH, Kind, Value, Vector, check_length

__all__ = [
    "MAX_LENGTH",
    "Data",
    "Kind",
    "Opaque",
    "Record",
    "RowNames",
    "Value",
    "Vector",
    "as_floats",
    "as_kind",
    "as_node",
    "as_strings",
    "as_vector",
    "character",
    "check_length",
    "class_of",
    "collation_key",
    "common_kind",
    "dispatch_classes",
    "double",
    "encode",
    "from_node",
    "inherits",
    "integer",
    "length_of",
    "logical",
    "make_factor",
    "make_frame",
    "make_matrix",
    "make_unique",
    "named_list",
    "object_array",
    "python_name",
    "r_list",
    "r_name",
    "record",
    "row_names_of",
    "rows_to_r",
    "spell",
    "to_column",
    "to_python",
    "to_r",
    "type_of",
]
