"""Moves the overflow guards out of a sum reduction, so that the loop can be vectorised.

    for (let i = 0; i < a.length; i++) if (a[i] > 0) sum += a[i];

The loop accumulates the magnitudes of the terms instead, and one guard after it tests that so many terms of that size
can't have reached 2**53. If it fails, the fallback runs the loop again, so the loop must have no side effect.
"""

from jsvm.ir import ops
from jsvm.ir.attributes import GuardKind
from jsvm.ir.builder import Builder
from jsvm.ir.cfg import Dominators, Loop, Loops
from jsvm.ir.conversions import make_number
from jsvm.ir.graph import Block, Edge, Function, Instr, Rep, Value, get_op, make_int
from jsvm.opt.loops.invariant_code_motion import find_preheader
from jsvm.opt.scalar.cleanup import remove_dead_code
from jsvm.opt.speculation.deoptimization import find_latest_checkpoint, has_effect
from jsvm.opt.speculation.integers import EXACT


def find_checkpoints_before_loops(function: Function) -> dict[Block, Instr]:
    """By header, for the innermost loops that have no effect."""
    dominators = Dominators(function)
    return {
        loop.header: find_latest_checkpoint(dominators, before)
        for loop in Loops(dominators).all
        if not loop.children and (before := find_preheader(dominators, loop))
        if not any(has_effect(instr) for instr in loop.instrs())
    }


def defer_overflow_guards(function: Function, checkpoints: dict[Block, Instr]) -> None:
    dominators = Dominators(function)
    for loop in Loops(dominators).all:
        if loop.header in checkpoints and len(loop.blocks) == 2 and (additions := _find_guarded_additions(loop)):
            _defer(function, dominators, loop, additions, checkpoints[loop.header])
    remove_dead_code(function)


def _find_guarded_additions(loop: Loop) -> dict[Instr, tuple[Value, Value]] | None:
    """Each guarded addition with its sum's parameter and its term, if those are all the guards there are."""
    header, body = loop.blocks
    instrs = header.instrs + body.instrs
    tested = [instr.args[1] for instr in instrs if instr.op is ops.GUARD]
    if body.terminator.op is not ops.JUMP or any(get_op(each) is not ops.FITS for each in tested):
        return None
    guarded = {each.args[0] for each in tested if isinstance(each, Instr)}
    additions: dict[Instr, tuple[Value, Value]] = {}
    for param, update in zip(header.params, body.edges[0].args, strict=True):
        partial: set[Value] = {param}
        own: dict[Instr, tuple[Value, Value]] = {}
        is_only_summed = True
        for instr in (each for each in instrs if not partial.isdisjoint(each.args)):
            terms = [value for value in instr.args if value not in partial]
            if instr.op is ops.IADD and len(terms) == 1 and instr in guarded and instr in body.instrs:
                own[instr] = (param, terms[0])
            elif instr.op is not ops.SELECT or terms != instr.args[:1]:
                is_only_summed = is_only_summed and instr.op in (ops.FITS, ops.CHECKPOINT)
                continue
            partial.add(instr)
        if is_only_summed and [value for value in body.edges[0].args if value in partial] == [update]:
            additions |= own
    return additions if set(additions) == guarded else None


def _defer(
    function: Function,
    dominators: Dominators,
    loop: Loop,
    additions: dict[Instr, tuple[Value, Value]],
    checkpoint: Instr,
) -> None:
    header, body = loop.blocks
    (entry,) = (edge for source, edge in dominators.incoming[header] if source is not body)
    starts: dict[Value, Value] = dict(zip(header.params, entry.args, strict=True))
    builder = Builder(function)
    emit = builder.emit

    def emit_magnitude(value: Value) -> Value:
        """The absolute value, or one less."""
        return emit(ops.IXOR, value, emit(ops.SAR, value, make_int(63)))

    count, size = header.add_param(Rep.INT), header.add_param(Rep.INT)
    entry.args += [make_int(0), make_int(0)]
    latch = body.instrs.pop()
    body.instrs = [instr for instr in body.instrs if instr.op is not ops.GUARD]
    builder.enter(body)
    gathered: Value = size
    for addition, (_, term) in additions.items():
        addition.attr = None
        gathered = emit(ops.IOR, gathered, emit_magnitude(term))
    latch.edges[0].args += [emit(ops.IADD, count, make_int(len(additions))), gathered]
    builder.append(latch)

    (leaving,) = (edge for edge in header.edges if edge.target is not body)
    outgoing = Edge(leaving.target, leaving.args)
    leaving.target, leaving.args = function.new_block(), []
    builder.enter(leaving.target)
    builder.span = header.terminator.span
    # In doubles, where the product can't wrap. Halving the limit allows for its rounding error.
    bound = emit(ops.FMUL, emit(ops.INT_TO_FLOAT, count), emit(ops.INT_TO_FLOAT, emit(ops.IADD, size, make_int(1))))
    for param in dict.fromkeys(param for param, _ in additions.values()):
        bound = emit(ops.FADD, bound, emit(ops.INT_TO_FLOAT, emit_magnitude(starts[param])))
    emit(ops.GUARD, checkpoint, emit(ops.FLT, bound, make_number(EXACT / 2)), attr=GuardKind.OVERFLOW)
    builder.terminate(ops.JUMP, edges=[outgoing])
