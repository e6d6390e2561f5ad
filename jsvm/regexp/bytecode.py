"""Decodes the bytecode that runtime/core/regexp/bytecode.js defines."""

import struct
from itertools import groupby
from typing import NamedTuple

from jsvm.core_compiler.library import CoreLibrary
from jsvm.regexp.compiler import CompiledPattern

NARROW_UNIT_COUNT = 0x100
WIDE_UNIT_COUNT = 0x10000
MAX_INSTRUCTION_WORDS = 4

# The operands of each instruction, in order: a set, a target, or another integer.
_OPERANDS = {
    **dict.fromkeys(("NEXT_START", "MATCH", "FAIL", "SKIP_STARTS"), ""),
    **dict.fromkeys(("ASSERT_START", "ASSERT_END", "ASSERT_CODE_POINT"), ""),
    **dict.fromkeys(("MARK", "SAVE", "INCREMENT", "CLEAR", "CHECK_PROGRESS"), "i"),
    **dict.fromkeys(("ENTER_LOOKAROUND", "LEAVE_LOOKAROUND", "DISPATCH"), "i"),
    **dict.fromkeys(("UNIT", "SET_REGISTER", "BACKREFERENCE"), "ii"),
    **dict.fromkeys(("STEP", "BACK_OFF", "PEEK", "BOUNDARY"), "si"),
    **dict.fromkeys(("SPAN", "SPAN_CODE_POINTS"), "sii"),
    "SET": "s",
    "JUMP": "t",
    "BRANCH": "st",
    "FORK": "sts",
    "JUMP_IF_LESS": "iit",
}


class CharacterSet(NamedTuple):
    ranges: tuple[range, ...]  # Sorted and not adjacent.
    includes_end: bool = False
    encoded: bytes = b""  # The `EncodedSet` record.

    def clip(self, start: int, stop: int) -> list[range]:
        """The ranges of the members in [start, stop)."""
        clipped = (range(max(each.start, start), min(each.stop, stop)) for each in self.ranges)
        return [each for each in clipped if each]


class Instruction(NamedTuple):
    offset: int  # In words.
    name: str
    operands: tuple[int | CharacterSet, ...]
    target: int | None


def decode_instructions(core: CoreLibrary, pattern: CompiledPattern) -> list[Instruction]:
    names = {core.get_constant(f"OP_{name}"): name for name in _OPERANDS}
    instructions = []
    index = 0
    while index < len(pattern.code):
        name = names[pattern.code[index]]
        end = index + 1 + len(_OPERANDS[name])
        words = list(zip(_OPERANDS[name], pattern.code[index + 1 : end], strict=True))
        operands = tuple(_decode_set(core, pattern.sets, word) if kind == "s" else word for kind, word in words)
        instructions.append(Instruction(index, name, operands, dict(words).get("t")))
        index = end
    return instructions


def _decode_set(core: CoreLibrary, sets: bytes, offset: int) -> CharacterSet:
    layout = core.get_struct("EncodedSet")
    includes_end, bound_count = (
        struct.unpack_from("i", sets, offset + layout.fields[name].offset)[0] for name in ("includesEnd", "boundCount")
    )
    bitmap = int.from_bytes(sets[offset : offset + NARROW_UNIT_COUNT // 8], "little")
    runs = [list(units) for bit, units in groupby(range(NARROW_UNIT_COUNT), lambda unit: bitmap >> unit & 1) if bit]
    ranges = [range(run[0], run[-1] + 1) for run in runs]
    bounds = struct.unpack_from(f"{bound_count}i", sets, offset + layout.size)
    for start, stop in zip(bounds[::2], bounds[1::2], strict=True):
        if ranges and start <= ranges[-1].stop:
            start = ranges.pop().start
        ranges.append(range(start, stop))
    return CharacterSet(tuple(ranges), bool(includes_end), sets[offset : offset + layout.size + 4 * bound_count])
