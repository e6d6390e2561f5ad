"""Loop predication: replaces the guards of a counted loop by tests of its first and last iteration, before the loop.

    for (let j = 0; j < n; j++) sum += a[i * n + j];    // 0 <= i * n and i * n + n - 1 < a.length, or n <= 0

That suffices for a guard that runs on every iteration and tests whether a linear function of the induction variables
lies in an interval. The new guards belong to the enclosing loop, which may predicate them in turn.
"""

from typing import NamedTuple, final

from jsvm.ir import folding, ops
from jsvm.ir.attributes import FrameState, GuardKind, Interval
from jsvm.ir.builder import Builder
from jsvm.ir.cfg import Dominators, Loop, Loops
from jsvm.ir.graph import Block, Constant, Function, Instr, Value, make_bool, make_int
from jsvm.opt.analysis.linear import Linearity
from jsvm.opt.analysis.matching import find_checkpoint, match_int_constant, match_operand, match_operands
from jsvm.opt.loops.invariant_code_motion import find_preheader, find_unconditional_blocks
from jsvm.opt.speculation.deoptimization import find_latest_checkpoint
from jsvm.opt.speculation.integers import EXACT

_MAX_GUARDS = 120
# For each comparison, its negation with the operands swapped.
_NEGATED_TESTS = {ops.ILT: ops.ILE, ops.ILE: ops.ILT, ops.IEQ: ops.INE, ops.INE: ops.IEQ}


class _ExitTest(NamedTuple):
    """The loop goes on while `less op more`, and each iteration brings the two closer."""

    block: Block
    op: ops.Op
    less: Value
    more: Value


class _Iteration(NamedTuple):
    """One iteration, counted from 0, and those of its values that have been computed before the loop."""

    values: dict[Value, Value]
    number: Value


def predicate_loops(function: Function, height: int) -> bool:
    """Predicates the loops that contain `height` levels of loops."""
    dominators = Dominators(function)
    changed = False
    for loop in Loops(dominators).all:
        before = find_preheader(dominators, loop)
        if before is not None and _compute_height(loop) == height:
            changed |= _Predicator(function, dominators, loop, before).run()
    return changed


def _compute_height(loop: Loop) -> int:
    return max((_compute_height(child) + 1 for child in loop.children), default=0)


def _checks_counter(guard: Instr, test: _ExitTest) -> bool:
    """Whether it checks `a[i]` under `i < n`. Other accesses may rely on an early exit to stay in bounds."""
    is_bounded = test.op is ops.ILT and not isinstance(test.more, Constant)
    return is_bounded and match_operand(guard.args[1], ops.ULT) is test.less


@final
class _Predicator:
    def __init__(self, function: Function, dominators: Dominators, loop: Loop, before: Block) -> None:
        self.dominators, self.loop, self.before = dominators, loop, before
        self.builder = Builder(function)
        self.linearity = Linearity(dominators, loop)
        self.varying = self.linearity.varying
        self.unconditional = find_unconditional_blocks(dominators, loop)
        self.exits = [edge for edge in loop.exits() if not edge.target.cold]
        self.first = _Iteration(dict(zip(loop.header.params, before.edges[0].args, strict=True)), make_int(0))
        self.checkpoint = find_latest_checkpoint(dominators, before)
        self.is_empty: Value = make_bool(False)  # Whether the exit test fails the first time.

    def run(self) -> bool:
        test = self._find_exit_test()
        if test is None:
            return False
        guards = [
            (block, instr)
            for block in self.unconditional
            for instr in block.instrs
            if instr.op is ops.GUARD
            and self.linearity.is_convex(instr.args[1])
            and self.varying.isdisjoint(instr.args[2:])
            and (len(self.exits) == 1 or _checks_counter(instr, test))
        ]
        if not guards or len(guards) > _MAX_GUARDS:
            return False
        # A stencil may read before its first row. With the guards left here, only that row runs in the fallback.
        if self.loop.children and any(self._fails_first_iteration(guard.args[1]) for _, guard in guards):
            return False
        if checkpoint := find_checkpoint(self.loop.header):
            # Re-entry may come after the last iteration. That is safe if an ordering test then exits before any access.
            state = checkpoint.get_attr(FrameState)
            state.counters.update(self.linearity.steps)
            if test.op is ops.INE or any(self.dominators.dominates(block, test.block) for block, _ in guards):
                state.is_resumable = False
        jump = self.before.instrs.pop()
        self.builder.enter(self.before)
        self.builder.span = guards[0][1].span
        emit = self.builder.emit
        repeats = self._count_repeats(test)
        # What comes before the exit test runs once more than the rest, and even if the test fails at once.
        before_test = _Iteration({}, emit(ops.SELECT, self.is_empty, make_int(0), emit(ops.IADD, repeats, make_int(1))))
        after_test = _Iteration({}, repeats)
        for block, guard in guards:
            self.builder.span = guard.span
            is_before_test = self.dominators.dominates(block, test.block)
            bypass = make_bool(False) if is_before_test else self.is_empty
            if len(guard.args) > 2:
                bypass = emit(ops.BOR, bypass, guard.args[2])
            for end in (self.first, before_test if is_before_test else after_test):
                self._guard(self._evaluate(guard.args[1], end), bypass, guard.get_attr(GuardKind))
            if len(guard.args) > 2:
                block.instrs.remove(guard)
            guard.op, guard.args, guard.attr = ops.FACT, guard.args[1:2], None
        self.builder.append(jump)
        return True

    def _fails_first_iteration(self, condition: Value) -> bool:
        """Whether `condition` is a lower bound check of an index that starts below 0."""
        index = match_operand(condition, ops.ULT)
        if (bounds := match_operands(condition, ops.ILE)) and match_int_constant(bounds[0]) == 0:
            index = bounds[1]
        return index is not None and (self._estimate_start(index) or 0) < 0

    def _estimate_start(self, value: Value) -> int | None:
        """The linear `value` in the first iteration, if known. An unknown subtrahend is taken to be at least 1."""
        if not isinstance(value, Instr) or value not in self.varying:
            return match_int_constant(self.first.values.get(value, value))
        left, right = map(self._estimate_start, value.args)
        if value.op is ops.IMUL and 0 in (left, right):
            return 0
        if value.op is ops.ISUB and right is None:
            right = 1
        return None if left is None or right is None else folding.INTEGER_OPS[value.op](left, right)

    def _find_exit_test(self) -> _ExitTest | None:
        """The loop's first exit that is not cold, if it is a linear test that every iteration makes."""
        exits = self.exits
        block = next((block for block in self.unconditional if exits and exits[0] in block.edges), None)
        condition = block.terminator.args[0] if block and block.terminator.op is ops.BRANCH else None
        if block is None or not isinstance(condition, Instr) or condition.op not in _NEGATED_TESTS:
            return None
        if not all(map(self.linearity.is_linear, condition.args)):
            return None
        less, more = condition.args
        op, opposite = condition.op, _NEGATED_TESTS[condition.op]
        if exits[0] is block.edges[0]:
            op, less, more = opposite, more, less
        if op is not ops.INE:
            return None if op is ops.IEQ else _ExitTest(block, op, less, more)
        closing = self._get_constant_step(less, more)
        return {1: _ExitTest(block, op, less, more), -1: _ExitTest(block, op, more, less)}.get(closing or 0)

    def _count_repeats(self, test: _ExitTest) -> Value:
        """Sets `is_empty`. If that is false, the result is how often the test passes after the first time."""
        emit = self.builder.emit
        gaps = [
            emit(ops.ISUB, self._evaluate(test.more, end), self._evaluate(test.less, end))
            for end in (self.first, _Iteration({}, make_int(1)))
        ]
        if test.op is ops.INE:
            self._guard(emit(ops.ILE, make_int(0), gaps[0]), make_bool(False), GuardKind.TRIP_COUNT)
        distance = emit(ops.IADD, gaps[0], make_int(0 if test.op is ops.ILE else -1))
        self.is_empty = emit(ops.ILT, distance, make_int(0))
        known = self._get_constant_step(test.less, test.more)
        closing = emit(ops.ISUB, *gaps) if known is None else make_int(known)
        self._guard(emit(ops.ILT, make_int(0), closing), self.is_empty, GuardKind.TRIP_COUNT)
        return emit(ops.UDIV, distance, emit(ops.IMAX, closing, make_int(1)))

    def _get_constant_step(self, less: Value, more: Value) -> int | None:
        less_step, more_step = self.linearity.get_constant_step(less), self.linearity.get_constant_step(more)
        return None if less_step is None or more_step is None else less_step - more_step

    def _guard(self, condition: Value, bypass: Value, kind: GuardKind) -> None:
        self.builder.emit(ops.GUARD, self.checkpoint, condition, bypass, attr=kind)

    def _evaluate(self, value: Value, end: _Iteration) -> Value:
        if value not in self.varying:
            return value
        values = end.values
        if value not in values:
            if isinstance(value, Instr):
                operands = [self._evaluate(each, end) for each in value.args]
                values[value] = self._emit_checked(value.op, operands, value.attr if value.op is ops.FITS else None)
            else:
                start, (step, is_subtracted) = self.first.values[value], self.linearity.steps[value]
                change = self._emit_checked(ops.IMUL, [end.number, step], None)
                values[value] = self.builder.emit(ops.ISUB if is_subtracted else ops.IADD, start, change)
        return values[value]

    def _emit_checked(self, op: ops.Op, operands: list[Value], attr: object) -> Value:
        """Emits `op`, with overflow guards for a product: the facts that bounded it in the loop don't hold here."""
        emit = self.builder.emit
        result = emit(op, *operands, attr=attr)
        if op is ops.IMUL and 1 not in (abs(match_int_constant(each) or 0) for each in operands):
            self._guard(emit(ops.BNOT, emit(ops.IMUL_OVERFLOWS, *operands)), self.is_empty, GuardKind.OVERFLOW)
            self._guard(emit(ops.FITS, result, attr=Interval(-4 * EXACT, 4 * EXACT)), self.is_empty, GuardKind.OVERFLOW)
        return result
