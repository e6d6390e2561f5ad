"""Chooses the functions to speculate in. Each needs a fallback, which doubles its size and its compile time."""

from jsvm.ir import ops
from jsvm.ir.builder import calls_pointer
from jsvm.ir.cfg import has_cycles
from jsvm.ir.graph import Function
from jsvm.opt.analysis.block_frequency import estimate_block_frequencies, estimate_cost
from jsvm.opt.analysis.frequency import Frequency

_SPECULATED_OPS = frozenset((ops.TO_INDEX, ops.TO_INT32, ops.FREM, ops.ELEMENT, ops.FADD, ops.FSUB, ops.FLT, ops.FLE))
_MAX_SMALL_SIZE = 400  # instructions
# The speculated ops that a call runs must be a fraction of its time, and of the function's size.
_MIN_TIME_FRACTION = 0.1
_MIN_SIZE_FRACTION = 0.05
# In a large package they must be more of its time; or in a small function, which loops, more of its size.
_HIGH_TIME_FRACTION = 0.25
_HIGH_SIZE_FRACTION = 0.4


def should_speculate(function: Function, frequency: Frequency, is_in_large_package: bool) -> bool:
    has_loops = has_cycles(function)
    if not has_loops and frequency <= Frequency.ONCE:
        return False
    size = function.size()
    if not is_in_large_package and size <= _MAX_SMALL_SIZE:
        op_count = sum(instr.op in _SPECULATED_OPS for instr in function.instrs())
        # One faster op is not measurable beside an indirect call or a generic access.
        return has_loops or op_count > (1 if any(map(calls_pointer, function.instrs())) else 0)
    gain = time = 0.0
    for block, count in estimate_block_frequencies(function).items():
        gain += count * sum(instr.op in _SPECULATED_OPS for instr in block.instrs)
        time += count * sum(map(estimate_cost, block.instrs))
    if gain < max(_MIN_TIME_FRACTION * time, _MIN_SIZE_FRACTION * size):
        return False
    is_small_loop = size <= _MAX_SMALL_SIZE and gain >= _HIGH_SIZE_FRACTION * size
    return not is_in_large_package or is_small_loop or gain >= _HIGH_TIME_FRACTION * time
