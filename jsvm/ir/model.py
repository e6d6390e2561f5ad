"""The value model. The runtime imports these same constants, by name, from "jsvm:intrinsics".

A tagged value is 64 bits:

    0x0000_0000_0000_000x   absent, null, false, true, undefined
    0x0000_pppp_pppp_pppp   a pointer to a cell, unchanged
    0x0002... to 0xFFFA...  a double, plus DOUBLE_OFFSET
    0xFFFE... to 0xFFFF...  an integer in [-2**48, 2**48), plus INTEGER_BIAS

Tagged numbers are canonical: an integer in range is never stored as a double, and there is one NaN.
"""

# Kinds are bits, so that a set of them is a mask. A cell's shape holds the cell's kind.
UNDEFINED = 1 << 0
NULL = 1 << 1
FALSE = 1 << 2
TRUE = 1 << 3
# Each of these three stands for any number. They differ only as an estimate, from how the number was computed.
LIKELY_INTEGER = 1 << 4
UNKNOWN_NUMBER = 1 << 5
LIKELY_FRACTION = 1 << 6
STRING = 1 << 7
SYMBOL = 1 << 8
HOLE = 1 << 9  # A hole, a missing property or an uninitialised binding. Programs never see it.
STATIC_ERROR = 1 << 10  # A thrown error that has no Error object yet.
ACCESSOR = 1 << 11  # A getter and setter pair, in a property's slot.
SCOPE = 1 << 12  # The record that holds captured variables.
PLAIN = 1 << 13
ARRAY = 1 << 14
ARGUMENTS = 1 << 15
FUNCTION = 1 << 16
INT8 = 1 << 17
UINT8 = 1 << 18
UINT8_CLAMPED = 1 << 19
INT16 = 1 << 20
UINT16 = 1 << 21
INT32 = 1 << 22
UINT32 = 1 << 23
FLOAT32 = 1 << 24
FLOAT64 = 1 << 25
INTEGRAL32 = 1 << 26  # A proved kind of number: an integer that fits 32 bits, signed or unsigned.
BIGINT = 1 << 27
BIGINT64 = 1 << 28
BIGUINT64 = 1 << 29
FLOAT16 = 1 << 30
KIND_COUNT = 31  # At most 32: a shape holds its kind in a u32.

NULLISH = UNDEFINED | NULL
BOOLEAN = FALSE | TRUE
NUMBER = INTEGRAL32 | LIKELY_INTEGER | UNKNOWN_NUMBER | LIKELY_FRACTION
NUMERIC = NUMBER | BIGINT
PRIMITIVE = NULLISH | BOOLEAN | NUMERIC | STRING | SYMBOL
KEY = PRIMITIVE & ~BIGINT  # The primitives that property operations accept as keys.
LIST = ARRAY | ARGUMENTS  # Both are laid out as an ArrayCell.
FLOAT_ARRAY = FLOAT16 | FLOAT32 | FLOAT64
BIGINT_ARRAY = BIGINT64 | BIGUINT64
TYPED_ARRAY = INT8 | UINT8 | UINT8_CLAMPED | INT16 | UINT16 | INT32 | UINT32 | FLOAT_ARRAY | BIGINT_ARRAY
OBJECT = PLAIN | LIST | FUNCTION | TYPED_ARRAY
CELL = STRING | SYMBOL | BIGINT | STATIC_ERROR | ACCESSOR | SCOPE | OBJECT
ANY = (1 << KIND_COUNT) - 1


def split_kinds(kinds: int) -> list[int]:
    return [1 << bit for bit in range(KIND_COUNT) if 1 << bit & kinds]


# Tagged values, as signed 64-bit integers. Zeroed memory reads as absent.
HOLE_BITS = 0
NULL_BITS = 2
FALSE_BITS = 6
TRUE_BITS = 7
UNDEFINED_BITS = 10
FIRST_POINTER = 16
DOUBLE_OFFSET = 1 << 49
INTEGER_BIAS = -(1 << 48)
FIRST_INTEGER = -(1 << 49)  # Compared unsigned.
INTEGER_LIMIT = 1 << 48
NAN_BITS = 0x7FF8_0000_0000_0000

# A float slot holds a bare double, or one of these two NaNs. Any other NaN is stored as NAN_BITS.
FLOAT_HOLE_BITS = HOLE_BITS - DOUBLE_OFFSET
FLOAT_UNDEFINED_BITS = UNDEFINED_BITS - DOUBLE_OFFSET

# Property flags.
WRITABLE = 1 << 0
ENUMERABLE = 1 << 1
CONFIGURABLE = 1 << 2
IS_ACCESSOR = 1 << 3  # The slot holds an AccessorCell.
IS_INLINE = 1 << 4  # The slot is in the object's own cell.
IS_FLOAT = 1 << 5  # The slot is a float slot.
DATA_FLAGS = WRITABLE | ENUMERABLE | CONFIGURABLE
METHOD_FLAGS = WRITABLE | CONFIGURABLE

# Shape flags.
IS_BUILTIN = 1 << 0
HAS_FLOAT_ELEMENTS = 1 << 1
IS_CLASS = 1 << 2
NOT_EXTENSIBLE = 1 << 3
HAS_SEALED_ELEMENTS = 1 << 4
HAS_FROZEN_ELEMENTS = 1 << 5
IS_PROXY = 1 << 6
IS_CONSTRUCTOR = 1 << 7
IS_SLOPPY_FUNCTION = 1 << 8  # An ordinary function in sloppy mode.
HAS_NO_ENUMERABLE_KEYS = 1 << 9  # A built-in that the program gives none.
IS_PROTECTED = 1 << 10  # A built-in that only some instructions may modify; see infer/builtin_changes.py.
FIRST_RUNTIME_FLAG = 1 << 11  # This bit and those above it are the runtime's own.

# The type of the Error object that a static error becomes when it is caught.
TYPE_ERROR = 0
RANGE_ERROR = 1
REFERENCE_ERROR = 2
SYNTAX_ERROR = 3
URI_ERROR = 4
INTERRUPT_ERROR = 5  # Never caught, so it has no class.
