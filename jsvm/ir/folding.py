"""Constant folding: the value of each op on Python numbers. Every stage that folds uses these tables."""

import math
import operator
import struct
from collections.abc import Callable

from jsvm.ir import ops
from jsvm.ir.arithmetic import as_integer, to_int32, wrap_integer


def _divide(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


def _compute_remainder(left: float, right: float) -> float:
    return math.fmod(left, right) if right and math.isfinite(left) else math.nan


def _make_rounding(to_integer: Callable[[float], int]) -> Callable[[float], float]:
    return lambda number: math.copysign(to_integer(number), number) if math.isfinite(number) else number


def _compute_power(base: float, exponent: float) -> float | None:
    """Only where the result is exact, so that it can't depend on whose libm computes it."""
    if base == 2 and exponent.is_integer() and -1075 < exponent < 1024:
        return math.ldexp(1, int(exponent))
    if as_integer(base) and as_integer(exponent, 1000) is not None:
        exact = int(base) ** int(abs(exponent))
        if abs(exact).bit_length() < 1000 and float(exact) == exact and (exponent >= 0 or exact.bit_count() == 1):
            return float(exact) if exponent >= 0 else 1 / exact
    return None


def _make_extremum(choose: Callable[..., float]) -> Callable[[float, float], float]:
    return lambda a, b: math.nan if a != a or b != b else choose(a, b, key=lambda x: (x, math.copysign(1, x)))


# By the attribute of `math`. None means that the result is left to run time.
MATH: dict[str, Callable[..., float | None]] = {
    "floor": _make_rounding(math.floor),
    "ceil": _make_rounding(math.ceil),
    "trunc": _make_rounding(math.trunc),
    "round": _make_rounding(lambda number: math.floor(number) + (number - math.floor(number) >= 0.5)),
    "integer": lambda number: _make_rounding(math.trunc)(number) + 0.0 if number == number else 0.0,
    "abs": abs,
    "sqrt": lambda number: math.sqrt(number) if number >= 0 else math.nan,
    "fround": lambda number: struct.unpack("f", struct.pack("f", number))[0] if abs(number) < 3e38 else None,
    "clz32": lambda number: float(32 - wrap_integer(to_int32(number), 32, signed=False).bit_length()),
    "imul": lambda left, right: float(wrap_integer(to_int32(left) * to_int32(right), 32)),
    "min": _make_extremum(min),
    "max": _make_extremum(max),
    "pow": _compute_power,
}


def _divide_truncating(left: int, right: int) -> int:
    return abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)


def _to_unsigned(value: int) -> int:
    return wrap_integer(value, 64, signed=False)


def _make_bitwise(fold: Callable[[int, int], int]) -> Callable[[float, float], float]:
    return lambda left, right: float(fold(to_int32(left), to_int32(right)))


NUMBER_OPS: dict[ops.Op, Callable[..., float]] = {
    **dict.fromkeys((ops.ADD, ops.FADD), operator.add),
    **dict.fromkeys((ops.SUBTRACT, ops.FSUB), operator.sub),
    **dict.fromkeys((ops.MULTIPLY, ops.FMUL), operator.mul),
    **dict.fromkeys((ops.DIVIDE, ops.FDIV), _divide),
    **dict.fromkeys((ops.REMAINDER, ops.FREM), _compute_remainder),
    ops.NEGATE: lambda number: -number,
    ops.FNEG: lambda number: -number,
    ops.BIT_AND: _make_bitwise(operator.and_),
    ops.BIT_OR: _make_bitwise(operator.or_),
    ops.BIT_XOR: _make_bitwise(operator.xor),
    ops.SHIFT_LEFT: _make_bitwise(lambda value, count: wrap_integer(value << (count & 31), 32)),
    ops.SHIFT_RIGHT: _make_bitwise(lambda value, count: value >> (count & 31)),
    ops.SHIFT_RIGHT_UNSIGNED: _make_bitwise(lambda value, count: value % 2**32 >> (count & 31)),
}

# The results are exact: the caller wraps them to its width.
INTEGER_OPS: dict[ops.Op, Callable[[int, int], int]] = {
    ops.IADD: operator.add,
    ops.ISUB: operator.sub,
    ops.IMUL: operator.mul,
    ops.IDIV: _divide_truncating,
    ops.IREM: lambda left, right: left - right * _divide_truncating(left, right),
    **dict.fromkeys((ops.IAND, ops.BAND), operator.and_),
    **dict.fromkeys((ops.IOR, ops.BOR), operator.or_),
    **dict.fromkeys((ops.IXOR, ops.BXOR), operator.xor),
    ops.SHL: operator.lshift,
    ops.SAR: operator.rshift,
    ops.SHR: lambda value, count: _to_unsigned(value) >> count,
    ops.IMIN: min,
    ops.IMAX: max,
}

_MAX_FOLDED_BIGINT_BITS = 4096
_BIGINT_OPS: dict[ops.Op, Callable[..., int]] = {
    ops.ADD: operator.add,
    ops.SUBTRACT: operator.sub,
    ops.MULTIPLY: operator.mul,
    ops.DIVIDE: INTEGER_OPS[ops.IDIV],
    ops.REMAINDER: INTEGER_OPS[ops.IREM],
    ops.MATH: operator.pow,
    ops.NEGATE: lambda value: -value,
    ops.BIT_AND: operator.and_,
    ops.BIT_OR: operator.or_,
    ops.BIT_XOR: operator.xor,
    ops.SHIFT_LEFT: operator.lshift,
    ops.SHIFT_RIGHT: operator.rshift,
}


def fold_bigints(op: ops.Op, *operands: int) -> int | None:
    """The generic `op` on BigInts, where `math` is "pow". None if it throws or the result may be large."""
    left, right = operands[0], operands[-1]
    if max(left.bit_length(), right.bit_length()) > _MAX_FOLDED_BIGINT_BITS:
        return None
    if op in (ops.MATH, ops.SHIFT_LEFT, ops.SHIFT_RIGHT):
        added_bits = right * left.bit_length() if op is ops.MATH else right
        if right < 0 or added_bits > _MAX_FOLDED_BIGINT_BITS:
            return None
    return None if op in (ops.DIVIDE, ops.REMAINDER) and right == 0 else _BIGINT_OPS[op](*operands)


COMPARISONS: dict[ops.Op, Callable[..., bool]] = {
    **dict.fromkeys((ops.FEQ, ops.IEQ), operator.eq),
    ops.INE: operator.ne,
    **dict.fromkeys((ops.LESS, ops.FLT, ops.ILT), operator.lt),
    **dict.fromkeys((ops.LESS_EQUAL, ops.FLE, ops.ILE), operator.le),
    ops.GREATER: operator.gt,
    ops.GREATER_EQUAL: operator.ge,
    ops.ULT: lambda left, right: _to_unsigned(left) < _to_unsigned(right),
}
