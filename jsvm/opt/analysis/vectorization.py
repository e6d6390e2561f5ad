"""Predicts whether LLVM's loop vectoriser will accept a loop."""

from enum import Enum

from jsvm.ir import ops
from jsvm.ir.builder import get_effects
from jsvm.ir.cfg import Dominators, Loop, Loops, find_reachable
from jsvm.ir.graph import Block, Edge, Function, Instr, LoopHint, Value
from jsvm.opt.analysis.matching import ELEMENT_ACCESSES, has_index

_REDUCTION_OPS = (ops.IADD, ops.ISUB, ops.FADD, ops.IMIN, ops.IMAX, ops.IOR, ops.SELECT)
_COMPUTING = (ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV, ops.IMUL, ops.NARROW32, ops.IMIN, ops.IMAX, ops.SELECT, ops.IXOR)
_MAX_FUNCTION_TO_LOOP_RATIO = 25


class Blocker(Enum):
    """What prevents vectorisation."""

    CHECK = "it contains a guard or a bounds check"
    CALL = "it contains a call or an allocation"
    EXITS = "it has several exits"
    NO_ARRAY = "it has no indexed memory access"
    DEPENDENCE = "it has a loop-carried dependence"


def find_blocker(loop: Loop) -> Blocker | None:
    instrs = loop.instrs()
    if any(instr.op is ops.GUARD or instr.op in ELEMENT_ACCESSES for instr in instrs):
        return Blocker.CHECK
    if any(map(_calls_or_allocates, instrs)):
        return Blocker.CALL
    if len(loop.exits()) > 1:
        return Blocker.EXITS
    if not any(map(has_index, instrs)):
        return Blocker.NO_ARRAY
    latches = [edge for block in loop.blocks for edge in block.edges if edge.target is loop.header]
    return Blocker.DEPENDENCE if has_recurrence(loop.header, latches) else None


def has_recurrence(header: Block, latches: list[Edge]) -> bool:
    """Whether a parameter of `header` is neither a counter nor a reduction."""
    return not all(_is_reduction(*pair) for edge in latches for pair in zip(edge.args, header.params, strict=True))


def is_vectorisable(loop: Loop) -> bool:
    return find_blocker(loop) is None


def gains_from_wider_vectors(function: Function) -> bool:
    """Multiversioning doubles a function's compile time, so a loop that only copies or fills is not enough."""
    if any(block.loop_hint is LoopHint.LANES for block in function.blocks):
        return True
    loops = (loop for loop in Loops(Dominators(function)).all if not loop.children and is_vectorisable(loop))
    instrs = [instr for loop in loops for instr in loop.instrs()]
    is_large_part = len(instrs) * _MAX_FUNCTION_TO_LOOP_RATIO >= function.size()
    return is_large_part and any(instr.op in _COMPUTING for instr in instrs)


def _calls_or_allocates(instr: Instr) -> bool:
    return instr.op is not ops.STORE and not instr.op.is_terminator and bool(get_effects(instr) & ~ops.READS)


def _is_reduction(update: Value, param: Value) -> bool:
    """Whether `update` only accumulates terms into `param`, as for a counter or a sum."""
    terms = find_reachable(
        [update], lambda value: value.args if isinstance(value, Instr) and value.op in _REDUCTION_OPS else ()
    )
    return param in terms or not isinstance(update, Instr)
