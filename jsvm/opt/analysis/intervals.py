"""Closed intervals of 64-bit integers, and the machine's arithmetic on them."""

from functools import cache

from jsvm.ir import ops
from jsvm.ir.attributes import EMPTY, FULL, Interval
from jsvm.ir.graph import Storage

INT32 = Interval(-(1 << 31), (1 << 31) - 1)
_SHIFTS = Interval(0, 63)


def compute_hull(first: Interval, second: Interval) -> Interval:
    if first.low <= second.low and second.high <= first.high:
        return first
    if second.low <= first.low and first.high <= second.high:
        return second
    return Interval(min(first.low, second.low), max(first.high, second.high))


@cache
def get_storage_range(storage: Storage) -> Interval:
    size = 1 << 8 * storage.size
    return Interval(-size // 2, size // 2 - 1) if storage.is_signed else Interval(0, size - 1)


def _make_spanning(*values: int) -> Interval:
    result = Interval(min(values), max(values))
    return result if result <= FULL else FULL


def evaluate_binary(op: ops.Op, left: Interval, right: Interval) -> Interval:
    """FULL where the result may wrap."""
    if EMPTY in (left, right):
        return EMPTY
    if op is ops.IADD:
        return _make_spanning(left.low + right.low, left.high + right.high)
    if op is ops.ISUB:
        return _make_spanning(left.low - right.high, left.high - right.low)
    if op is ops.IMUL:
        return _make_spanning(*(a * b for a in left for b in right))
    if op in (ops.IMIN, ops.IMAX):
        return Interval(*map(min if op is ops.IMIN else max, left, right, strict=False))
    if op in (ops.IREM, ops.UREM) and (op is ops.IREM or min(left.low, right.low) >= 0):
        largest = max(-right.low, right.high, 1) - 1
        return Interval(max(min(left.low, 0), -largest), min(max(left.high, 0), largest))
    if op in (ops.IDIV, ops.UDIV) and right.low > 0 and (op is ops.IDIV or left.low >= 0):
        return _make_spanning(*(abs(a) // b * (-1 if a < 0 else 1) for a in left for b in right))
    if op is ops.FLOOR_DIV:
        return _make_spanning(*(a // right.low for a in left))
    if op is ops.IDIV:
        return _make_spanning(left.low, left.high, -left.low, -left.high)
    if op in (ops.SAR, ops.SHL) and right <= _SHIFTS:
        return _make_spanning(*(a >> b if op is ops.SAR else a << b for a in left for b in right))
    if op is ops.IAND and (bounds := [each.high for each in (left, right) if each.low >= 0]):
        return Interval(0, min(bounds))
    if op in (ops.IAND, ops.IOR, ops.IXOR):
        size = 1 << max((~end if end < 0 else end).bit_length() for end in (*left, *right))
        return Interval(0 if min(left.low, right.low) >= 0 else -size, size - 1)
    return FULL


def evaluate_narrow32(op: ops.Op, *operands: Interval) -> Interval:
    if op is ops.CLZ:
        return Interval(0, 32)
    left, right = (each if each <= INT32 else INT32 for each in operands)
    if op is ops.SHR:
        if left.low < 0:
            return Interval(0, 0xFFFFFFFF >> right.low) if 0 < right.low <= 31 else INT32
        op = ops.SAR
    result = evaluate_binary(op, left, right)
    return result if result <= INT32 else INT32
