"""Rewrites the chosen numbers as 64-bit integers, with a guard wherever JavaScript's result could differ.

Every such integer lies within 2**53 of zero, where doubles are exact. Other users get `convert` of it, which
the peepholes then see through.
"""

from typing import final

from jsvm.ir import model, ops
from jsvm.ir.attributes import Flag, GuardKind, Interval
from jsvm.ir.builder import Builder
from jsvm.ir.cfg import Dominators, Loop, Loops
from jsvm.ir.conversions import convert_constant, make_number
from jsvm.ir.graph import Block, Constant, Function, Instr, Param, Rep, Value, make_int
from jsvm.opt.analysis.matching import is_positive_constant, match_int_constant, match_integer_quotient, match_operand
from jsvm.opt.analysis.zero_signs import find_sign_sensitive_values
from jsvm.opt.speculation.deoptimization import find_latest_checkpoint, has_effect
from jsvm.opt.speculation.integer_choice import IntegerChoice, Integrality, match_floor_division

EXACT = 1 << 53
_INDEX_LIMIT = 1 << 44  # Sums of indices then need no further guard.
_PRODUCT_LIMIT = EXACT - (1 << 34)  # Adding a few 32-bit terms then needs no further guard.
_LEAF_LIMIT = 1 << 50

_INTEGER = model.LIKELY_INTEGER
_ZERO = make_int(0)


def use_integers(function: Function, fallback: Function) -> bool:
    dominators = Dominators(function)
    choice = IntegerChoice(function, dominators)
    if choice.chosen:
        _Rewriter(function, dominators, choice, find_sign_sensitive_values(function, fallback)).run()
    return bool(choice.chosen)


@final
class _Rewriter:
    def __init__(self, function: Function, dominators: Dominators, choice: IntegerChoice, signed: set[Value]) -> None:
        self.function, self.dominators, self.choice, self.signed = function, dominators, choice, signed
        self.builder = Builder(function)
        self.loops = Loops(dominators)
        self.ints: dict[Value, Value] = {}
        self.substitutes: dict[Value, Value] = {}
        self.homes: dict[Value, Block] = {}
        self.checkpoint: Instr | None = None

    def run(self) -> None:
        merged = self.choice.chosen - self.choice.leaves
        originals = {block: list(block.params) for block in self.function.blocks}
        for block in self.function.blocks:
            block.params = [Param(Rep.INT, _INTEGER) if param in merged else param for param in block.params]
        for block in self.function.blocks:
            self._rewrite_block(block, originals[block])
            for edge in block.edges:
                edge.args = [
                    self.as_int(value) if param in merged else self.substitutes.get(value, value)
                    for value, param in zip(edge.args, originals[edge.target], strict=True)
                ]

    def _rewrite_block(self, block: Block, params: list[Param]) -> None:
        builder, choice = self.builder, self.choice
        instrs = block.take_instrs()
        self.homes.update(dict.fromkeys([*params, *instrs], block))
        if block is not self.function.entry and not block.cold:
            self.checkpoint = find_latest_checkpoint(self.dominators, self.dominators.parent[block])
        builder.enter(block)
        for original, param in zip(params, block.params, strict=True):
            if original is not param:
                self._define(original, param)
        # A leaf is tested as soon as there is a checkpoint to fall back to.
        untested: list[Value] = [param for param in params if param in choice.chosen and param in choice.leaves]
        is_current = len(self.dominators.incoming[block]) == 1 and not untested
        for instr in instrs:
            builder.span = instr.span
            if untested and (is_current or instr in choice.chosen or instr.op.is_terminator):
                self._test_leaves(untested)
            if instr in choice.chosen and instr not in choice.leaves:
                self._define(instr, self._compute(instr))
                continue
            if instr.op in (ops.FLT, ops.FLE) and (bounded := self._compare_with_bound(instr, block)):
                self.substitutes[instr] = bounded
                continue
            instr.args = [self.substitutes.get(value, value) for value in instr.args]
            builder.append(instr)
            if instr.op is ops.CHECKPOINT:
                self.checkpoint, is_current = instr, True
            elif instr.op.effects & ops.WRITES:
                is_current = is_current and not has_effect(instr)
            if instr in choice.chosen:
                untested.append(instr)

    def _test_leaves(self, untested: list[Value]) -> None:
        for leaf in untested:
            self._define(leaf, self._test(leaf))
        untested.clear()

    def _define(self, value: Value, exact: Value) -> None:
        self.substitutes[value] = substitute = self.builder.emit(ops.CONVERT, exact, rep=value.rep, kinds=_INTEGER)
        self.ints[value] = self.ints[substitute] = exact  # A floor finds its dividend in a division already rewritten.

    def as_int(self, value: Value) -> Value:
        if isinstance(value, Constant):
            return convert_constant(value, Rep.INT)
        return value if value.rep is Rep.INT else self.ints[value]

    def op(self, op: ops.Op, *args: Value) -> Value:
        return self.builder.emit(op, *args, kinds=_INTEGER if op.result is Rep.INT else model.BOOLEAN)

    def guard(self, condition: Value, kind: GuardKind) -> None:
        assert self.checkpoint is not None
        self.builder.emit(ops.GUARD, self.checkpoint, condition, attr=kind)

    def within(self, value: Value, limit: int) -> Value:
        self.guard(self.builder.emit(ops.FITS, value, attr=Interval(-limit, limit)), GuardKind.OVERFLOW)
        return value

    def _test(self, leaf: Value) -> Value:
        emit = self.builder.emit
        quotient = match_operand(leaf, ops.FFLOOR)
        if quotient and (division := match_integer_quotient(quotient)):
            dividend, divisor = division
            self.guard(self.op(ops.ILT, _ZERO, divisor), GuardKind.INTEGER)
            borrow = self.op(ops.SAR, self.op(ops.IREM, dividend, divisor), make_int(63))
            return self.op(ops.IADD, self.op(ops.IDIV, dividend, divisor), borrow)
        source = match_operand(leaf, ops.CONVERT) or match_operand(leaf, ops.AS_NUMBER) or leaf
        if Rep.TAGGED in (leaf.rep, source.rep):
            tagged = leaf if leaf.rep is Rep.TAGGED else source
            self.guard(self.op(ops.IS_INTEGER, tagged), GuardKind.INTEGER)
            return self.op(ops.UNBOX_INTEGER, tagged)
        exact = emit(ops.FLOAT_TO_INT, leaf, attr=Flag.EXACT)
        back = emit(ops.INT_TO_FLOAT, exact)
        if leaf in self.signed:
            self.guard(
                self.op(ops.IEQ, emit(ops.FLOAT_TO_BITS, back), emit(ops.FLOAT_TO_BITS, leaf)), GuardKind.INTEGER
            )
        else:
            self.guard(self.op(ops.FEQ, back, leaf), GuardKind.INTEGER)
        return self.within(exact, _INDEX_LIMIT if leaf in self.choice.indices else _LEAF_LIMIT)

    def _compute(self, instr: Instr) -> Value:
        op, choice = instr.op, self.choice
        first, *others = map(self.as_int, choice.inputs(instr))
        is_signed = instr in self.signed
        if division := match_floor_division(instr):
            return self._floor_divide(first, division[1])
        if op in (ops.FADD, ops.FSUB):
            return self.within(self.op(ops.IADD if op is ops.FADD else ops.ISUB, first, *others), EXACT)
        if op is ops.FMUL:
            limit = _INDEX_LIMIT if instr in choice.indices else _PRODUCT_LIMIT
            return self._multiply(first, others[0], limit, is_signed)
        if op in (ops.FREM, ops.FDIV):
            return self._divide(op, first, others[0], is_signed)
        if op is ops.FNEG:
            if is_signed:
                self.guard(self.op(ops.INE, first, _ZERO), GuardKind.NEGATIVE_ZERO)
            return self.op(ops.ISUB, _ZERO, first)
        if op is ops.FABS:
            return self.op(ops.IMAX, first, self.op(ops.ISUB, _ZERO, first))
        if op is ops.SELECT:
            return self.op(ops.SELECT, self.substitutes.get(instr.args[0], instr.args[0]), first, *others)
        if op is ops.FMATH and others:
            return self.op(ops.IMIN if instr.attr == "min" else ops.IMAX, first, *others)
        return first  # A copy, or a rounding of an integer.

    def _multiply(self, left: Value, right: Value, limit: int, is_signed: bool) -> Value:
        self.guard(self.op(ops.BNOT, self.op(ops.IMUL_OVERFLOWS, left, right)), GuardKind.OVERFLOW)
        product = self.within(self.op(ops.IMUL, left, right), limit)
        is_never_negative_zero = left is right or is_positive_constant(left) or is_positive_constant(right)
        if is_signed and not is_never_negative_zero:
            self._guard_sign(product, self.op(ops.IOR, left, right))
        return product

    def _guard_sign(self, result: Value, signs: Value) -> None:
        """A result of zero would be -0 if `signs` is negative."""
        is_positive = self.op(ops.ILE, _ZERO, signs)
        self.guard(self.op(ops.BOR, is_positive, self.op(ops.INE, result, _ZERO)), GuardKind.NEGATIVE_ZERO)

    def _divide(self, op: ops.Op, dividend: Value, divisor: Value, is_signed: bool) -> Value:
        self.guard(self.op(ops.INE, divisor, _ZERO), GuardKind.INTEGER)
        remainder = self.op(ops.IREM, dividend, divisor)
        if op is ops.FREM:
            if is_signed:
                self._guard_sign(remainder, dividend)
            return remainder
        self.guard(self.op(ops.IEQ, remainder, _ZERO), GuardKind.INTEGER)
        if is_signed:
            self._guard_sign(dividend, divisor)
        known = match_int_constant(divisor) or 0
        if known > 0 and known.bit_count() == 1:
            return self._floor_divide(dividend, known)
        return self.op(ops.IDIV, dividend, divisor)

    def _floor_divide(self, dividend: Value, divisor: int) -> Value:
        if divisor.bit_count() == 1:
            return self.op(ops.SAR, dividend, make_int(divisor.bit_length() - 1))
        return self.op(ops.FLOOR_DIV, dividend, make_int(divisor))

    def _compare_with_bound(self, instr: Instr, block: Block) -> Value | None:
        """`i < x`, for an x that the loop doesn't change, is `i < ceil(x)` in integers, whatever x is."""
        loop = self.loops.innermost.get(block)
        is_counter_first, is_counter_second = (value in self.ints for value in instr.args)
        if loop is None or is_counter_first == is_counter_second:
            return None
        counter, bound = instr.args if is_counter_first else instr.args[::-1]
        is_integer_constant = isinstance(bound, Constant) and self.choice.grade(bound) > Integrality.NEVER
        if is_integer_constant or not self._is_invariant(bound, loop):
            return None
        emit, bound = self.builder.emit, self.substitutes.get(bound, bound)
        rounded = emit(ops.FCEIL if (instr.op is ops.FLT) == is_counter_first else ops.FFLOOR, bound)
        # The first clamp also catches NaN, and sends it to the end at which the comparison is false.
        low, high = make_number(-2.0 * EXACT), make_number(2.0 * EXACT)
        for end in (low, high) if is_counter_first else (high, low):
            is_inside = emit(ops.FLT, end, rounded) if end is low else emit(ops.FLT, rounded, end)
            rounded = emit(ops.SELECT, is_inside, rounded, end, rep=Rep.FLOAT)
        operands = [self.ints[counter], emit(ops.FLOAT_TO_INT, rounded, attr=Interval(-2 * EXACT, 2 * EXACT))]
        return self.op(ops.ILT if instr.op is ops.FLT else ops.ILE, *(operands if is_counter_first else operands[::-1]))

    def _is_invariant(self, value: Value, loop: Loop) -> bool:
        if self.homes.get(value) not in loop.blocks:
            return True
        if not isinstance(value, Instr) or value.op.effects != ops.PURE or len(value.args) > 2:
            return False
        return all(self._is_invariant(each, loop) for each in value.args)
