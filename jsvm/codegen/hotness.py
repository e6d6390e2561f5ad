"""A static estimate of where a program spends its time, for ranking functions.

Calls are propagated from the roots for a fixed number of rounds, weighted by block frequency. A recursive program has
no finite solution, but the ratios settle: they favour what its busiest cycles call.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from jsvm.ir import ops
from jsvm.ir.cfg import Dominators, Loops
from jsvm.ir.graph import Block, Function, Instr
from jsvm.ir.reachability import Reachable
from jsvm.opt.analysis.block_frequency import estimate_block_frequencies, estimate_cost

_ROUND_COUNT = 20
_MAX_FAN_OUT = 3  # The calls outside the core that one call may make. More would let one deep nest outweigh the rest.
_MAX_CORE_CALL_WEIGHT = 0.7  # For a call within the core, whose callees are mostly slow paths.
_MIN_ARITHMETIC_FRACTION = 0.2
_ARITHMETIC_OPS = frozenset(
    (ops.NARROW32, ops.IADD, ops.ISUB, ops.IMUL, ops.IAND, ops.IOR, ops.IXOR, ops.SHL, ops.SHR, ops.SAR, ops.WRAP)
) | {ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV}


class Hotness(NamedTuple):
    priority: float  # What optimising the function gains for its cost. Only the order is meaningful.
    density: float  # The instructions that one call runs, for each that the function has.
    is_numeric: bool  # Its time goes to arithmetic and indexing.
    block_frequencies: Mapping[Block, float]


type _CallWeights = dict[Function | None, float]  # The calls of each callee per call; None for indirect calls.


def estimate_hotness(roots: Sequence[Function], reachable: Reachable) -> dict[Function, Hotness]:
    summaries = {function: _summarise(function) for function in reachable.functions}
    addressed = [function for function in reachable.list_addressed() if not function.is_cold]
    weights: dict[Function | None, _CallWeights] = {function: calls for function, (calls, _) in summaries.items()}
    weights[None] = dict.fromkeys(addressed, 1 / max(len(addressed), 1))
    counts: dict[Function | None, float] = {}
    for _ in range(_ROUND_COUNT):
        previous, counts = counts, dict.fromkeys(roots, 1.0)
        for caller, count in previous.items():
            for callee, weight in weights[caller].items():
                counts[callee] = counts.get(callee, 0.0) + count * weight
    return {
        function: hotness._replace(priority=counts.get(function, 0.0) * hotness.density**0.5)
        for function, (_, hotness) in summaries.items()
    }


def has_call_free_loop(function: Function) -> bool:
    """Cold blocks don't count, nor do calls of the core's helpers that neither write nor throw."""
    return any(
        all(estimate_cost(instr) == 1 for block in loop.blocks if not block.cold for instr in block.instrs)
        for loop in Loops(Dominators(function)).all
        if not loop.children
    )


def _summarise(function: Function) -> tuple[_CallWeights, Hotness]:
    calls: defaultdict[Function | None, float] = defaultdict(float)
    work = time = arithmetic = 0.0
    frequencies = estimate_block_frequencies(function)
    for block, count in frequencies.items():
        work += count * len(block.instrs)
        for instr in block.instrs:
            if type(instr.attr) is Function or instr.op is ops.INVOKE_POINTER:
                calls[instr.attr if type(instr.attr) is Function else None] += count
                time += count * (estimate_cost(instr) - 1)
            elif _is_arithmetic(instr):
                arithmetic += count
    is_numeric = arithmetic >= _MIN_ARITHMETIC_FRACTION * (time + work)
    hotness = Hotness(0.0, work / function.size(), is_numeric, frequencies)
    if function.is_core:
        return {callee: min(count, 1) * _MAX_CORE_CALL_WEIGHT for callee, count in calls.items()}, hotness
    outer = {callee: count for callee, count in calls.items() if callee is None or not callee.is_core}
    scale = _MAX_FAN_OUT / max(sum(outer.values()), _MAX_FAN_OUT)
    return {callee: count * scale if callee in outer else count for callee, count in calls.items()}, hotness


def _is_arithmetic(instr: Instr) -> bool:
    op = instr.op
    return (
        op in _ARITHMETIC_OPS or (op is ops.LOAD and len(instr.args) > 1) or (op is ops.STORE and len(instr.args) > 2)
    )
