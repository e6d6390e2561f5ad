"""Rewrites the body of a loop that LLVM may vectorise into forms that suit vector units.

- A conditional store to an element that has just been read becomes a store of a `select`. Masked stores are slow, and
  exist only for wide elements.
- Arithmetic on elements uses 32 bits where its range allows, which doubles the lanes of a vector.
- ToInt32 uses only floating-point operations, without the branch for huge values.
"""

from jsvm.ir import model, ops
from jsvm.ir.arithmetic import CONVERSION_BIAS
from jsvm.ir.builder import Builder
from jsvm.ir.cfg import Dominators, Loop, Loops, apply_replacements
from jsvm.ir.conversions import make_number
from jsvm.ir.graph import Block, Function, Instr, Rep, Storage, Value
from jsvm.opt.analysis.intervals import INT32
from jsvm.opt.analysis.linear import Linearity
from jsvm.opt.analysis.matching import find_overwritten_load, has_index
from jsvm.opt.analysis.vectorization import is_vectorisable
from jsvm.opt.scalar.cleanup import clean_up, replace_with_jump
from jsvm.opt.scalar.if_conversion import can_run_unconditionally, drop_range_facts
from jsvm.opt.speculation.ranges import Ranges

_NARROWED = (ops.IADD, ops.ISUB, ops.IMUL, ops.IMIN, ops.IMAX)
_TWO_TO_32 = float(1 << 32)


def select_stored_values(function: Function) -> bool:
    """Also pays in a scalar loop, which then has no branch to mispredict."""
    dominators = Dominators(function)
    changed = False
    for loop in Loops(dominators).all:
        if not loop.children and len(loop.blocks) > 2:
            linearity = Linearity(dominators, loop)
            changed |= any([_select_stored_value(block, dominators, linearity) for block in loop.blocks])
    if changed:
        clean_up(function)
    return changed


def _select_stored_value(block: Block, dominators: Dominators, linearity: Linearity) -> bool:
    branch = block.terminator
    for taken, skipped in (branch.edges, branch.edges[::-1]) if branch.op is ops.BRANCH else ():
        arm = taken.target
        if arm.cold or arm.params or len(dominators.incoming[arm]) > 1 or len(arm.instrs) < 2:
            continue
        *body, store, jump = arm.instrs
        if store.op is not ops.STORE or not has_index(store) or jump.op is not ops.JUMP:
            continue
        *address, value = store.args
        is_sequential = address[1] in linearity.varying and linearity.is_linear(address[1])
        if (jump.edges[0].target, jump.edges[0].args) != (skipped.target, skipped.args) or not is_sequential:
            continue
        if (old := find_overwritten_load(block.instrs[:-1], store)) is None or not can_run_unconditionally(body):
            continue
        kept = Instr(ops.FREEZE, [old], rep=old.rep, kinds=old.kinds)  # Or LLVM would make a masked store of this.
        sides = (value, kept) if taken is branch.edges[0] else (kept, value)
        chosen = Instr(
            ops.SELECT, [branch.args[0], *sides], rep=old.rep, span=store.span, kinds=old.kinds | value.kinds
        )
        store.args[2] = chosen
        block.instrs[-1:-1] = [*drop_range_facts(body), kept, chosen, store]
        arm.instrs = [jump]
        replace_with_jump(block, skipped)
        return True
    return False


def use_vector_forms(function: Function) -> None:
    dominators = Dominators(function)
    loops = [loop for loop in Loops(dominators).all if _streams_elements(dominators, loop)]
    ranges = Ranges(function) if any(each.op in _NARROWED for loop in loops for each in loop.instrs()) else None
    builder = Builder(function)
    for loop in loops:
        from_elements: set[Value] = set()
        for block in loop.blocks:
            from_elements.update(block.params if block is not loop.header else ())
            builder.enter(block)
            for instr in block.take_instrs():
                builder.span = instr.span
                if has_index(instr) or not from_elements.isdisjoint(instr.args):
                    from_elements.add(instr)
                if instr.op is ops.TO_INT32 and instr in from_elements:
                    instr.replacement = _emit_to_int32(builder, instr.args[0])
                elif instr in from_elements and ranges and _can_narrow(instr, ranges):
                    instr.op, instr.attr = ops.NARROW32, instr.op
                builder.append(instr)
    apply_replacements(function)


def _can_narrow(instr: Instr, ranges: Ranges) -> bool:
    return instr.op in _NARROWED and all(ranges.get_range(each) <= INT32 for each in (instr, *instr.args))


def _streams_elements(dominators: Dominators, loop: Loop) -> bool:
    if loop.children or not is_vectorisable(loop):
        return False
    linearity = Linearity(dominators, loop)
    return all(linearity.is_linear(each.args[1]) for each in loop.instrs() if has_index(each))


def _emit_to_int32(builder: Builder, value: Value) -> Value:
    emit = builder.emit
    whole = emit(ops.FTRUNC, value)
    high = emit(ops.FMUL, emit(ops.FTRUNC, emit(ops.FMUL, value, make_number(1 / _TWO_TO_32))), make_number(_TWO_TO_32))
    low = emit(ops.FSUB, whole, high)  # Exact, and NaN unless `value` is finite.
    finite = emit(ops.SELECT, emit(ops.FEQ, low, low), low, make_number(0.0), rep=Rep.FLOAT)
    bits = emit(ops.FLOAT_TO_BITS, emit(ops.FADD, finite, make_number(CONVERSION_BIAS)))
    return emit(ops.WRAP, bits, attr=Storage.I32, kinds=model.LIKELY_INTEGER)
