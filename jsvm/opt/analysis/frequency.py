"""Estimates each function's execution frequency, from the loops and the recursion that reach it."""

from collections import defaultdict
from enum import IntEnum

from jsvm.ir import ops
from jsvm.ir.builder import calls_pointer
from jsvm.ir.cfg import find_loop_blocks
from jsvm.ir.graph import Block, Function
from jsvm.opt.analysis.call_graph import CallGraph
from jsvm.specialise.program import CompiledProgram


class Frequency(IntEnum):
    COLD = 0  # Reached only on error paths, or shared runtime code: compiled for size.
    ONCE = 1  # Start-up code: only its loops are hot.
    EXPORTED = 2  # Runs once for each of the host's calls, of which there may be many.
    REPEATED = 3


def find_hot_blocks(function: Function, frequency: Frequency) -> set[Block]:
    if frequency > Frequency.ONCE:
        return set(function.blocks)
    return find_loop_blocks(function) if frequency is Frequency.ONCE else set()


def estimate_frequencies(program: CompiledProgram, graph: CallGraph) -> defaultdict[Function, Frequency]:
    frequency: defaultdict[Function, Frequency] = defaultdict(lambda: Frequency.COLD)
    indirect_callees = [each for each in graph.addressed if not program.is_improbable_callee(each)]
    pending = []
    indirect_level = Frequency.COLD  # Of the most frequent indirect call so far.
    for entry in program.entries.values():
        is_export = program.specializations[entry] is not program.analysis.initializer and not program.reports_errors(
            entry
        )
        pending.append((entry, Frequency.EXPORTED if is_export else Frequency.ONCE))
    while pending:
        function, level = pending.pop()
        if program.analysis.singletons.is_called_once(program.specializations[function]):
            level = Frequency.ONCE  # Even a module's body that is on a cycle of `require`s.
        elif function.is_recursive:
            level = Frequency.REPEATED
        if level <= frequency[function] or program.is_tagged_cold(function):
            continue
        frequency[function] = level
        looping = find_loop_blocks(function)
        for block in function.blocks:
            if block.cold:
                continue
            here = Frequency.REPEATED if block in looping else level
            for instr in block.instrs:
                if calls_pointer(instr):
                    pending += [(callee, here) for callee in indirect_callees] if here > indirect_level else []
                    indirect_level = max(indirect_level, here)
                elif instr.op is ops.INVOKE and not instr.get_attr(Function).is_core:
                    pending.append((instr.get_attr(Function), here))
    return frequency
