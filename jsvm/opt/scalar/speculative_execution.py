"""Speculative execution: always computes a short arm and selects its result, if the branch's comparison is slow.

    const t = 0.5 - x * x - y * y;
    if (t >= 0) term = t * t * (gradients[i] * x + gradients[i + 1] * y);

A misprediction there costs the whole latency of the comparison, while the arm only uses idle execution units. The
comparison may protect a guard in the arm, so such a guard branches to a cold block, which deoptimizes only if the
arm's result is needed.
"""

from jsvm.ir import model, ops
from jsvm.ir.builder import Builder
from jsvm.ir.cfg import Dominators, Loops
from jsvm.ir.graph import HOLE, Block, Edge, Function, Instr, Rep, Value, get_op
from jsvm.ir.memory import TYPED_ELEMENTS, Access
from jsvm.opt.analysis.latency import CARRIED, Latencies, estimate_cycles
from jsvm.opt.analysis.matching import has_index
from jsvm.opt.loops.invariant_code_motion import find_maybe_unset, is_safe_anywhere, may_be_empty_early
from jsvm.opt.scalar.cleanup import clean_up

_MAX_WORK = 24  # instructions
_CYCLES_PER_INSTRUCTION = 2  # How long the comparison must take, for each instruction of the term.
_MAX_INSTRUCTION_LATENCY = 6


def speculate_arms(function: Function) -> None:
    tests = [block for block in function.blocks if _branches_on_doubles(block)]
    if not tests:
        return
    dominators = Dominators(function)
    latencies = Latencies(dominators, Loops(dominators))
    maybe_unset = find_maybe_unset(function)
    changed = False
    for block in tests:
        branch = block.terminator
        delay = latencies.get_ready_time(branch.args[0], block)
        # A test that waits for the last iteration gains from being predicted.
        max_work = min(delay // _CYCLES_PER_INSTRUCTION, _MAX_WORK) if delay < CARRIED else 0
        for taken, skipped in (branch.edges, branch.edges[::-1]):
            if _is_term(dominators, taken.target, skipped, maybe_unset) and 0 < _count_work(taken.target) <= max_work:
                _speculate_arm(Builder(function), block, taken.target, skipped)
                changed = True
                break
    if changed:
        clean_up(function)


def _branches_on_doubles(block: Block) -> bool:
    last = block.terminator
    return not block.cold and last.op is ops.BRANCH and get_op(last.args[0]) in (ops.FLT, ops.FLE)


def _is_term(dominators: Dominators, arm: Block, skipped: Edge, maybe_unset: set[Value]) -> bool:
    """Whether the arm has no effect, and only chooses one double for the block that the other edge goes to."""
    *body, last = arm.instrs
    if arm.cold or arm.params or len(dominators.incoming[arm]) > 1 or last.op is not ops.JUMP:
        return False
    outgoing = last.edges[0]
    if outgoing.target is not skipped.target:
        return False
    choices = [ours.rep for ours, theirs in zip(outgoing.args, skipped.args, strict=True) if ours is not theirs]
    return choices == [Rep.FLOAT] and all(_is_speculatable(each) and maybe_unset.isdisjoint(each.args) for each in body)


def _is_speculatable(instr: Instr) -> bool:
    """No bounds check was proved by a comparison of doubles, so an element is as safe to read as it was."""
    if instr.op is ops.GUARD:
        return len(instr.args) == 2
    if instr.op is ops.LOAD and instr.get_attr(Access).alias_class.is_within(TYPED_ELEMENTS):
        return True
    if instr.op is ops.ASSUME:
        return len(instr.args) == 2
    return (
        is_safe_anywhere(instr, frozenset())
        and estimate_cycles(instr) <= _MAX_INSTRUCTION_LATENCY
        and instr.op is not ops.FMATH
    )


def _count_work(arm: Block) -> int:
    return sum(instr.rep is Rep.FLOAT or has_index(instr) for instr in arm.instrs)


def _speculate_arm(builder: Builder, block: Block, arm: Block, skipped: Edge) -> None:
    branch = block.instrs.pop()
    (test,), is_used_if_true = branch.args, branch.edges[0].target is arm
    *body, last = arm.instrs
    builder.span = branch.span

    escape = builder.function.new_block(cold=True)
    builder.enter(escape)
    if guard := next((instr for instr in body if instr.op is ops.GUARD), None):
        builder.emit(
            ops.GUARD, guard.args[0], builder.emit(ops.BNOT, test) if is_used_if_true else test, attr=guard.attr
        )
    builder.jump(skipped.target, *skipped.args)

    def escape_unless(condition: Value) -> None:
        rest = builder.new_block()
        builder.branch(condition, rest, escape)
        builder.enter(rest)

    builder.enter(block)
    for instr in body:
        if instr.op is ops.GUARD:
            escape_unless(instr.args[1])
            continue
        builder.append(instr)
        if may_be_empty_early(instr):
            escape_unless(builder.emit(ops.INE, instr, HOLE))

    def choose(ours: Value, theirs: Value) -> Value:
        sides = (ours, theirs) if is_used_if_true else (theirs, ours)
        return ours if ours is theirs else builder.emit(ops.SELECT, test, *sides, rep=Rep.FLOAT, kinds=model.NUMBER)

    builder.jump(skipped.target, *map(choose, last.edges[0].args, skipped.args, strict=False))
