"""Unrolls a short loop with constant bounds completely.

    for (let dx = -1; dx <= 1; dx++) ...        for (let i = 0; i < arguments.length; i++) ...

LLVM would too, but later: by then the loop has kept its function from being inlined, and its array in the heap.
"""

from jsvm.ir import folding, ops
from jsvm.ir.cfg import Dominators, Loop, Loops, apply_replacements, resolve
from jsvm.ir.copying import copy_blocks
from jsvm.ir.graph import Edge, Function, Instr, Value
from jsvm.opt.analysis.matching import match_float_constant
from jsvm.opt.scalar.cleanup import replace_with_jump

_MAX_TRIPS = 4
_MAX_RESULT_SIZE = 240
_TESTS = (ops.FLT, ops.FLE)
_STEPS = (ops.FADD, ops.FSUB)


def unroll_loops(function: Function) -> bool:
    if len(function.blocks) == 1:
        return False
    dominators = Dominators(function)
    changed = False
    for loop in Loops(dominators).all:
        ways_in = [edge for _, edge in dominators.incoming[loop.header]]
        if loop.children or len(ways_in) != 2 or loop.header.cold or not _leaves_only_by_header(loop):
            continue
        entry, latch = ways_in
        trips = _compute_trip_count(loop, entry, latch)
        if trips is not None and trips * len(loop.instrs()) <= _MAX_RESULT_SIZE:
            _unroll(function, loop, entry, trips)
            changed = True
    if changed:
        apply_replacements(function)
    return changed


def _leaves_only_by_header(loop: Loop) -> bool:
    """Whether the header has the only exit, apart from exits that throw a loop-invariant value."""
    exits = [edge for block in list(loop.blocks)[1:] for edge in block.edges if edge.target not in loop.blocks]
    return leaves_only_to_throw(loop, exits)


def leaves_only_to_throw(loop: Loop, exits: list[Edge]) -> bool:
    """Whether each of `exits` throws a loop-invariant value, so that a copy of the loop can share it."""
    inside = loop.values()
    return all(
        each.target.instrs[0].op is ops.THROW and inside.isdisjoint(each.target.instrs[0].args) for each in exits
    )


def _compute_trip_count(loop: Loop, entry: Edge, latch: Edge) -> int | None:
    branch = loop.header.terminator
    test = branch.args[0] if branch.op is ops.BRANCH else None
    if not isinstance(test, Instr) or test.op not in _TESTS or branch.edges[1].target in loop.blocks:
        return None
    for counter, start, update in zip(loop.header.params, entry.args, latch.args, strict=True):
        if not isinstance(update, Instr) or update.op not in _STEPS or update.args[0] is not counter:
            continue
        value, step = match_float_constant(start), match_float_constant(update.args[1])
        for trips in range(_MAX_TRIPS + 1):
            left, right = (value if each is counter else match_float_constant(each) for each in test.args)
            if value is None or step is None or left is None or right is None or counter not in test.args:
                break
            if not folding.COMPARISONS[test.op](left, right):
                return trips
            value = folding.NUMBER_OPS[update.op](value, step)
    return None


def _unroll(function: Function, loop: Loop, entry: Edge, trips: int) -> None:
    header = loop.header
    for trip in range(trips + 1):
        values: dict[Value, Value] = dict(zip(header.params, map(resolve, entry.args), strict=True))
        copies = copy_blocks(loop.blocks if trip < trips else [header], values)
        function.blocks += copies.values()
        first = copies[header]
        entry.target, entry.args = first, []
        replace_with_jump(first, first.edges[0 if trip < trips else 1])
        entry = next((edge for block in copies.values() for edge in block.edges if edge.target is first), entry)
    for value in (*header.params, *header.instrs[:-1]):
        value.replacement = values[value]
    function.blocks = [block for block in function.blocks if block not in loop.blocks]
