"""Conversions between doubles, integers and their bits, with JavaScript's semantics."""

import math
import struct

CONVERSION_BIAS = 1.5 * 2**52  # Adding it to an integer within 2**51 of zero leaves that integer in the low bits.


def is_same_number(left: float, right: float) -> bool:
    """Object.is: NaN is itself, and the zeros differ."""
    if left == right:
        return left != 0 or math.copysign(1, left) == math.copysign(1, right)
    return left != left and right != right


def as_integer(number: float, limit: int = 1 << 53) -> int | None:
    """The integer that a number is exactly, within the limit. -0 is not one."""
    if abs(number) <= limit and number == int(number) and not is_same_number(number, -0.0):
        return int(number)
    return None


def wrap_integer(value: int, bits: int, signed: bool = True) -> int:
    value &= (1 << bits) - 1
    return value - (1 << bits) if signed and value >> (bits - 1) else value


def to_int32(number: float) -> int:
    return wrap_integer(int(number), 32) if math.isfinite(number) else 0


def float_to_bits(number: float) -> int:
    bits: int = struct.unpack("<q", struct.pack("<d", number))[0]
    return bits


def bits_to_float(bits: int) -> float:
    number: float = struct.unpack("<d", struct.pack("<q", bits))[0]
    return number
