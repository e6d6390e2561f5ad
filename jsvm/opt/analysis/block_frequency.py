"""Estimates how many times each block runs in one call of its function, from the control flow alone."""

from collections import defaultdict

from jsvm.ir import ops
from jsvm.ir.builder import calls_pointer
from jsvm.ir.cfg import Dominators, Loops
from jsvm.ir.graph import Block, Function, Instr

_TRIP_COUNT = 8
_CALL_COST = 12  # In instructions.


def estimate_block_frequencies(function: Function) -> defaultdict[Block, float]:
    """A branch shares its frequency equally among its targets that are not cold, except that loops seldom exit."""
    dominators = Dominators(function)
    loops = Loops(dominators)
    frequencies: defaultdict[Block, float] = defaultdict(float, {function.entry: 1.0})
    entry_frequencies: dict[Block, float] = {}  # Of each loop, by its header.
    for block in dominators.blocks:
        loop = loops.innermost.get(block)
        if loop is not None and loop.header is block:
            entry_frequencies[block] = frequencies[block]
            frequencies[block] *= _TRIP_COUNT
        last = block.instrs[-1]
        edges = last.edges[:1] if last.op is ops.CHECK else last.edges
        targets = [edge.target for edge in edges if not edge.target.cold]
        inside = targets if loop is None else [target for target in targets if target in loop.blocks]
        for target in targets:
            if dominators.rank[target] <= dominators.rank[block]:
                continue
            if loop is None or target in inside:
                frequencies[target] += frequencies[block] / len(inside)
            else:
                frequencies[target] += min(frequencies[block], entry_frequencies[loop.header])
    return frequencies


def estimate_cost(instr: Instr) -> int:
    """The time that `instr` takes, in instructions."""
    if instr.op is ops.INVOKE:
        callee = instr.get_attr(Function)
        return _CALL_COST if not callee.is_core or callee.effects & (ops.WRITES | ops.THROWS) else 1
    return _CALL_COST if calls_pointer(instr) else 1


def estimate_work_density(function: Function) -> float:
    """The instructions that one call runs, for each that the function has: what optimising it gains for its cost."""
    frequencies = estimate_block_frequencies(function)
    return sum(count * len(block.instrs) for block, count in frequencies.items()) / function.size()
