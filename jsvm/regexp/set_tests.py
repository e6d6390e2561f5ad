"""Emits the test of whether a code unit is in a character set: comparisons, a table lookup or a binary search."""

from collections.abc import Sequence
from functools import reduce
from itertools import chain

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import ops
from jsvm.ir.builder import Builder
from jsvm.ir.graph import Constant, Rep, Storage, Value, make_bool, make_int
from jsvm.ir.memory import Access, Data
from jsvm.regexp.bytecode import NARROW_UNIT_COUNT, WIDE_UNIT_COUNT, CharacterSet

_MAX_COMPARED_RANGES = 2
_SETS_PER_TABLE = 8


class SetTests:
    """Holds the static data that all of a program's matchers share."""

    def __init__(self, core: CoreLibrary) -> None:
        self._core = core
        self._encoded_sets: dict[bytes, Data] = {}
        self._table_bits: dict[tuple[range, ...], tuple[Data, int]] = {}
        self._table = Data("sets")
        self._entries = bytearray()

    def get_encoded_set(self, members: CharacterSet) -> Constant:
        data = self._encoded_sets.setdefault(members.encoded, Data("set", [members.encoded]))
        return Constant(data, Rep.INT)

    def emit_test(self, builder: Builder, members: CharacterSet, unit: Value, is_wide: bool) -> Value:
        unit_count = WIDE_UNIT_COUNT if is_wide else NARROW_UNIT_COUNT
        if (result := _emit_comparisons(builder, members, unit, range(unit_count))) is not None:
            return result
        if not is_wide:
            return self._emit_lookup(builder, members, unit)
        if members.clip(NARROW_UNIT_COUNT, unit_count) in ([], [range(NARROW_UNIT_COUNT, unit_count)]):
            return self._emit_lookup(builder, members, builder.emit(ops.IMIN, unit, make_int(NARROW_UNIT_COUNT)))
        narrow, wide, done = (builder.new_block() for _ in range(3))
        builder.branch(builder.emit(ops.ILT, unit, make_int(NARROW_UNIT_COUNT)), narrow, wide)
        builder.enter(narrow)
        builder.jump(done, self.emit_test(builder, members, unit, is_wide=False))
        builder.enter(wide)
        result = _emit_comparisons(builder, members, unit, range(NARROW_UNIT_COUNT, unit_count))
        is_member = self._core.get_function("isWideMember")
        builder.jump(done, result or builder.invoke(is_member, self.get_encoded_set(members), unit))
        builder.enter(done)
        return done.add_param(Rep.BOOL)

    def _emit_lookup(self, builder: Builder, members: CharacterSet, index: Value) -> Value:
        """A table has a byte for each narrow code unit and one for the first wide one, with a bit for each set."""
        ranges = tuple(members.clip(0, NARROW_UNIT_COUNT + 1))
        if ranges not in self._table_bits:
            mask = 1 << len(self._table_bits) % _SETS_PER_TABLE
            if mask == 1:
                self._table, self._entries = Data("sets"), bytearray(NARROW_UNIT_COUNT + 1)
            for unit in chain.from_iterable(ranges):
                self._entries[unit] |= mask
            self._table.chunks = [bytes(self._entries)]
            self._table_bits[ranges] = (self._table, mask)
        table, mask = self._table_bits[ranges]
        entry = builder.emit(ops.LOAD, Constant(table, Rep.INT), index, attr=Access(Storage.U8))
        return builder.emit(ops.INE, builder.emit(ops.IAND, entry, make_int(mask)), make_int(0))


def _emit_comparisons(builder: Builder, members: CharacterSet, unit: Value, domain: range) -> Value | None:
    """None unless the set or its complement has few ranges within `domain`, which contains `unit`."""
    ranges = members.clip(domain.start, domain.stop)
    bounds = [domain.start, *chain.from_iterable((each.start, each.stop) for each in ranges), domain.stop]
    gaps = [gap for gap in map(range, bounds[::2], bounds[1::2], strict=True) if gap]
    if not ranges or not gaps:
        return make_bool(bool(ranges))
    if min(len(ranges), len(gaps)) > _MAX_COMPARED_RANGES:
        return None
    if len(ranges) <= len(gaps):
        return _emit_range_tests(builder, ranges, unit)
    return builder.emit(ops.BNOT, _emit_range_tests(builder, gaps, unit))


def _emit_range_tests(builder: Builder, ranges: Sequence[range], unit: Value) -> Value:
    offsets = [builder.emit(ops.ISUB, unit, make_int(each.start)) for each in ranges]
    tests = [builder.emit(ops.ULT, offset, make_int(len(each))) for offset, each in zip(offsets, ranges, strict=True)]
    return reduce(lambda left, right: builder.emit(ops.BOR, left, right), tests)
