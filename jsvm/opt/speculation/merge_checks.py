"""Merges the bounds checks of a block whose indices differ by constants into two guards.

    bytes[i] | bytes[i + 1] << 8 | bytes[i + 2] << 16 | bytes[i + 3] << 24    // 0 <= i, and i + 3 < bytes.length

Range analysis often proves the first. With no exits between the loads, LLVM can also combine them.
"""

from collections.abc import Hashable

from jsvm.ir import ops
from jsvm.ir.builder import Builder
from jsvm.ir.graph import Function, Instr, make_int
from jsvm.opt.analysis.matching import split_offset
from jsvm.opt.scalar.simplify import get_identity

_ZERO = make_int(0)


def merge_bounds_checks(function: Function) -> bool:
    builder = Builder(function)
    changed = False
    for block in function.blocks:
        groups: dict[Hashable, dict[Instr, int]] = {}
        for instr in block.instrs:
            if test := _match_upper_bound_test(instr):
                base, offset = split_offset(test.args[0])
                groups.setdefault((test.op, base, get_identity(test.args[1])), {})[instr] = offset
        merged = {guard: group for group in groups.values() if len(group) > 1 for guard in group}
        if not merged:
            continue
        changed = True
        builder.enter(block)
        for instr in block.take_instrs():
            if instr in merged:
                if instr is next(iter(merged[instr])):
                    _guard_ends(builder, instr, list(merged[instr].values()))
                instr.op, instr.args, instr.attr = ops.FACT, instr.args[1:], None
            builder.append(instr)
    return changed


def _match_upper_bound_test(guard: Instr) -> Instr | None:
    test = guard.args[1] if guard.op is ops.GUARD and len(guard.args) == 2 else None
    return test if isinstance(test, Instr) and test.op in (ops.ULT, ops.ILT) else None


def _guard_ends(builder: Builder, first: Instr, offsets: list[int]) -> None:
    checkpoint, test = first.args
    assert isinstance(test, Instr)
    base, count = split_offset(test.args[0])[0] or _ZERO, test.args[1]
    builder.span = first.span
    lowest, highest = (builder.emit(ops.IADD, base, make_int(each)) for each in (min(offsets), max(offsets)))
    if test.op is ops.ULT:
        builder.emit(ops.GUARD, checkpoint, builder.emit(ops.ILE, _ZERO, lowest), attr=first.attr)
    builder.emit(ops.GUARD, checkpoint, builder.emit(test.op, highest, count), attr=first.attr)
