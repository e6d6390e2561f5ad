"""Finds the loops that must poll for an interrupt.

A poll would stop LLVM from vectorising or unrolling a loop, so those that must end soon have none: a nest with a small
constant trip count, and an innermost loop that steps through an array. Neither have the runtime's own loops, where an
abort could leave a built-in structure half updated.
"""

from collections.abc import Container
from typing import NamedTuple

from jsvm.ir import ops
from jsvm.ir.cfg import Dominators, Loop, Loops, find_reachable
from jsvm.ir.graph import Block, Function, Instr, LoopHint, Value
from jsvm.ir.spans import is_in_runtime
from jsvm.opt.analysis.matching import has_index, match_int_constant, match_operands

_MAX_SHORT_TRIP_COUNT = 1 << 16
_MAX_UNROLLED_TRIP_COUNT = 32  # LLVM may unroll such a loop completely, and vectorise the one around it.
_CONVERSIONS = (ops.ASSUME, ops.CONVERT, ops.WRAP)
_AFFINE = (ops.IADD, ops.ISUB, ops.IMUL, ops.SHL, ops.NARROW32, *_CONVERSIONS)


def find_long_loops(function: Function) -> list[Block]:
    """The blocks that start with a poll."""
    if len(function.blocks) == 1:
        return []
    dominators = Dominators(function)
    loops = Loops(dominators)
    own = {loop for block, loop in loops.innermost.items() if not is_in_runtime(block.terminator.span)}
    trip_counts: dict[Loop, int] = {}  # Of the short loops, with those of their children multiplied in.
    polled: set[Loop] = set()  # Those that poll in each iteration, themselves or in a child.
    headers = []
    for loop in reversed(loops.all):
        counters = _find_counters(loop, dominators)
        latches = [source for source, _ in dominators.incoming[loop.header] if source in loop.blocks]
        blocks = [block for block in loop.blocks if all(dominators.dominates(block, latch) for latch in latches)]
        inner_count = max((trip_counts.get(child, _MAX_SHORT_TRIP_COUNT + 1) for child in loop.children), default=1)
        if (count := _bound_trip_count(loop, blocks, counters)) and count * inner_count <= _MAX_SHORT_TRIP_COUNT:
            trip_counts[loop] = count * inner_count
        is_short = loop in trip_counts or (
            inner_count <= _MAX_UNROLLED_TRIP_COUNT and _steps_through_memory(loop, blocks, counters)
        )
        if any(child in polled and child.header in blocks for child in loop.children):
            polled.add(loop)
        elif loop in own and (not is_short or any(map(_may_loop, loop.instrs()))):
            headers.append(block := _choose_polling_block(loop, dominators))
            if block is loop.header:
                polled.add(loop)
    for source in dominators.blocks:  # A generator may be resumed inside a loop, which then has several entries.
        for edge in () if is_in_runtime(source.terminator.span) else source.edges:
            if dominators.rank[edge.target] < dominators.rank[source] and not dominators.dominates(edge.target, source):
                headers.append(edge.target)
    return list(dict.fromkeys(headers))


def _choose_polling_block(loop: Loop, dominators: Dominators) -> Block:
    """In an innermost loop the poll follows the exit test, since LLVM rotates a loop around its first exit only."""
    if loop.header.loop_hint is LoopHint.LANES:
        return loop.header  # LLVM packs and unpacks a vector of conditions that is live across the poll's branch.
    inside = [edge.target for edge in loop.header.edges if edge.target in loop.blocks]
    has_test = len(inside) == 1 and loop.header.terminator.op is ops.BRANCH and len(dominators.incoming[inside[0]]) == 1
    return inside[0] if has_test and not loop.children else loop.header


def _may_loop(instr: Instr) -> bool:
    callee = instr.attr
    return instr.op is ops.INVOKE_POINTER or (isinstance(callee, Function) and bool(callee.effects & ops.LOOPS))


class _Counter(NamedTuple):
    """Each is None unless it is a constant."""

    start: int | None
    step: int | None


def _find_counters(loop: Loop, dominators: Dominators) -> dict[Value, _Counter]:
    """The header's parameters that every iteration advances by the same integer."""
    edges, variants = dominators.incoming[loop.header], loop.values()
    counters: dict[Value, _Counter] = {}
    for index, param in enumerate(loop.header.params):
        steps = {_find_step(edge.args[index], param, variants) for source, edge in edges if source in loop.blocks}
        starts = [match_int_constant(edge.args[index]) for source, edge in edges if source not in loop.blocks]
        if len(steps) == 1 and (step := steps.pop()):
            counters[param] = _Counter(starts[0] if len(starts) == 1 else None, step if type(step) is int else None)
    return counters


def _find_step(update: Value, param: Value, variants: Container[Value]) -> int | Value | None:
    """`update - param`: a constant, or a loop-invariant value that is a term of it; or None."""
    step: int | Value = 0
    while update is not param:
        if not isinstance(update, Instr):
            return None
        op = update.attr if update.op is ops.NARROW32 else update.op
        if op in (ops.IADD, ops.ISUB):
            rest, term = reversed(update.args) if op is ops.IADD and update.args[1] in variants else update.args
            if term in variants:
                return None
            constant = match_int_constant(term)
            if constant is None:
                step = term
            elif isinstance(step, int):
                step += constant if op is ops.IADD else -constant
            update = rest
        elif op in _CONVERSIONS:
            update = update.args[0]
        else:
            return None
    return step


def _list_affine_terms(value: Value) -> set[Value]:
    return find_reachable([value], lambda each: each.args if isinstance(each, Instr) and each.op in _AFFINE else ())


def _bound_trip_count(loop: Loop, blocks: list[Block], counters: dict[Value, _Counter]) -> int | None:
    """`blocks` are those that every iteration runs."""
    for block in blocks:
        last = block.terminator
        if last.op is ops.BRANCH and any(edge.target not in loop.blocks for edge in last.edges):
            operands = match_operands(last.args[0], ops.ILT) or match_operands(last.args[0], ops.ILE)
            for counter, other in zip(operands, reversed(operands), strict=True):
                (start, step), end = counters.get(counter, (None, None)), match_int_constant(other)
                if start is not None and end is not None and step and (end - start) * step > 0:
                    return (end - start) // step + 1
    return None


def _steps_through_memory(loop: Loop, blocks: list[Block], counters: dict[Value, _Counter]) -> bool:
    nested = [block for child in loop.children if child.header in blocks for block in child.blocks]
    accesses = (instr for block in (*blocks, *nested) for instr in block.instrs if has_index(instr))
    return any(counters.keys() & _list_affine_terms(instr.args[1]) for instr in accesses)
