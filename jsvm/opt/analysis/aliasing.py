"""The alias classes of the core's fields that the optimiser treats specially."""

from jsvm.ir.memory import get_field_class

CELL_SHAPE = get_field_class("Cell", "shape")
ARRAY_LENGTH = get_field_class("ArrayCell", "length")
ARRAY_USED = get_field_class("ArrayCell", "used")
TYPED_ARRAY_LENGTH = get_field_class("TypedArrayCell", "length")
# The fields that growing or shrinking an array writes.
ARRAY_HEADER = (
    get_field_class("ArrayCell", "elements"),
    ARRAY_USED,
    ARRAY_LENGTH,
    get_field_class("ArrayCell", "capacity"),
)
