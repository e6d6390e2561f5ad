"""Tagged constants, and the arithmetic on them that is done while lowering."""

import math

from jsvm.ir import folding, model, ops
from jsvm.ir.entities import BigInt, StaticError, StaticObject, Symbol
from jsvm.ir.graph import NULL, UNDEFINED, Constant, Rep, Value

VALUE = model.PRIMITIVE | model.OBJECT  # Every kind but the internal ones, such as ABSENT.
_MAX_FOLDED_LENGTH = 4096  # A few lines that double a string must not fill the compiler's memory.

TRUE = Constant(True, kinds=model.TRUE)
FALSE = Constant(False, kinds=model.FALSE)


def number(value: float) -> Constant:
    value = float(value)
    return Constant(value, Rep.TAGGED, model.LIKELY_INTEGER if value.is_integer() else model.LIKELY_FRACTION)


def bigint(value: int) -> Constant:
    return Constant(BigInt(value), Rep.TAGGED, model.BIGINT)


def string(value: str) -> Constant:
    return Constant(value, Rep.TAGGED, model.STRING)


def symbol(value: Symbol) -> Constant:
    return Constant(value, Rep.TAGGED, model.SYMBOL)


def static(value: StaticObject) -> Constant:
    return Constant(value, Rep.TAGGED, value.kind)


def static_error(error: int, message: str) -> Constant:
    return Constant(StaticError(error, message), Rep.TAGGED, model.STATIC_ERROR)


def literal(value: str | float | bool | None) -> Constant:
    if value is None:
        return NULL
    if isinstance(value, bool):
        return TRUE if value else FALSE
    return string(value) if isinstance(value, str) else number(value)


ZERO = number(0)
ONE = number(1)
LENGTH = string("length")
PROTOTYPE = string("prototype")
DATA_FLAGS = number(model.DATA_FLAGS)
METHOD_FLAGS = number(model.METHOD_FLAGS)
GLOBAL_CONSTANTS = {"undefined": UNDEFINED, "NaN": number(math.nan), "Infinity": number(math.inf)}


def get_number(value: Value) -> float | None:
    """The number that a value is known to be."""
    return value.value if type(value) is Constant and type(value.value) is float else None


def get_truthiness(value: Value) -> bool | None:
    """Whether a value is truthy, if that is known."""
    if not value.kinds & ~(model.NULLISH | model.FALSE):
        return False
    if not value.kinds & ~(model.TRUE | model.OBJECT | model.SYMBOL):
        return True
    if type(value) is Constant and isinstance(value.value, float | str | BigInt):
        return bool(value.value) and value.value == value.value
    return None


def is_index(value: float) -> bool:
    return value.is_integer() and 0 <= value < 2**32 - 1


def fold(operator: str, left: Constant, right: Constant) -> Constant | None:
    """The result of a binary operator, or None unless Python's result is certain to equal JavaScript's."""
    a, b = left.value, right.value
    if type(a) is float and type(b) is float and operator in _FOLDS:
        result = _FOLDS[operator](a, b)
        return None if result is None else number(result)
    if operator == "+" and type(a) is str and type(b) is str and len(a) + len(b) <= _MAX_FOLDED_LENGTH:
        return string(a + b)
    return None


_NUMBER_OPS = {
    "+": ops.ADD, "-": ops.SUBTRACT, "*": ops.MULTIPLY, "/": ops.DIVIDE, "&": ops.BIT_AND, "|": ops.BIT_OR,
    "^": ops.BIT_XOR, "<<": ops.SHIFT_LEFT, ">>": ops.SHIFT_RIGHT, ">>>": ops.SHIFT_RIGHT_UNSIGNED,
}  # fmt: skip
_FOLDS = {"**": folding.MATH["pow"]} | {symbol: folding.NUMBER_OPS[op] for symbol, op in _NUMBER_OPS.items()}
