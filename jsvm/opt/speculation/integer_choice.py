"""Chooses the numbers to hold as integers, from how they are made and how they are used.

A number *can* be one if it is made by integer arithmetic from constants, known integers and *leaves*:
values from elsewhere that a guard can test. It is *likely* one if every leaf is, by inference's estimate. It is
chosen if it is likely and some use gains from it, or if it can be and is used as an index or with `%`.
"""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import final

from jsvm.ir import model, ops
from jsvm.ir.arithmetic import as_integer
from jsvm.ir.cfg import Dominators, find_param_sources, find_reachable
from jsvm.ir.conversions import FLOAT_SLOT_KINDS, is_within
from jsvm.ir.graph import FLOAT_REPS, Constant, Function, Instr, Op, Rep, Special, Storage, Value, get_op
from jsvm.ir.memory import Access
from jsvm.opt.analysis.matching import (
    match_float_constant,
    match_int_constant,
    match_integer,
    match_operand,
    match_optional_number,
)
from jsvm.opt.speculation.guard_accesses import COPIES, find_tested_for_undefined


class Integrality(IntEnum):
    """Whether a number is an integer."""

    NEVER = 0
    POSSIBLE = 1
    ROUNDED = 2  # As LIKELY, except that it is computed from the rounding of a fraction.
    LIKELY = 3


_ROUNDINGS = (ops.FFLOOR, ops.FCEIL, ops.FTRUNC)
_ARITHMETIC = (ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV, ops.FREM, ops.FNEG, ops.FABS)
TRANSPARENT = (*COPIES, ops.AS_NUMBER)
_NUMERIC_OPS = frozenset((*TRANSPARENT, *_ROUNDINGS, *_ARITHMETIC, ops.FMATH, ops.SELECT))
COMPARISONS = (ops.FLT, ops.FLE, ops.FEQ, ops.SAME)
_MAX_FACTOR = 1 << 22  # for a 32-bit number
_MAX_DIVISOR = 8


def match_floor_division(instr: Instr) -> tuple[Value, int] | None:
    """The dividend and the divisor of `Math.floor(x / constant)`."""
    quotient = instr.args[0] if instr.op is ops.FFLOOR else None
    if isinstance(quotient, Instr) and quotient.op is ops.FDIV and (divisor := match_float_constant(quotient.args[1])):
        return (quotient.args[0], int(divisor)) if (as_integer(divisor) or 0) > 0 else None
    return None


def get_numeric_operands(instr: Instr) -> Sequence[Value]:
    """The numeric operands of `instr`, if it can be computed in integers."""
    if instr.op not in _NUMERIC_OPS:
        return ()
    if division := match_floor_division(instr):
        return division[:1]
    if instr.op in TRANSPARENT or instr.op in _ROUNDINGS:
        return instr.args[:1]
    if instr.op in _ARITHMETIC or (instr.op is ops.FMATH and instr.attr != "pow"):
        return instr.args
    return instr.args[1:] if instr.op is ops.SELECT else ()


def _loses_bits(factor: Value, other: Value) -> bool:
    """Whether the factor is so large a constant that the product may pass 2**53, as hash functions mean it to."""
    size = abs(match_float_constant(factor) or 0)
    return size > _MAX_FACTOR and size * _estimate_bound(match_integer(other)) > _MAX_FACTOR << 31


def _estimate_bound(value: Value | None) -> int:
    """A bound on `value` from a mask, a shift or a narrow load; otherwise an estimate of 32 bits."""
    if isinstance(value, Instr):
        if value.op is ops.WRAP and value.get_attr(Storage).size == 4:
            return _estimate_bound(value.args[0])
        if value.op is ops.LOAD:
            return min(1 << 8 * value.get_attr(Access).storage.size, 1 << 32)
        if value.op is ops.NARROW32 and (known := match_int_constant(value.args[-1])) is not None and known > 0:
            return {ops.IAND: known, ops.SHR: 1 << 32 >> known, ops.SAR: 1 << 32 >> known}.get(
                value.get_attr(Op), 1 << 32
            )
    return 1 << 32


def _is_rounding(value: Value) -> bool:
    if not isinstance(value, Instr):
        return False
    return value.op in _ROUNDINGS or (value.op is ops.FMATH and value.attr in ("round", "integer"))


@final
class IntegerChoice:
    def __init__(self, function: Function, dominators: Dominators) -> None:
        self.function = function
        self._optional = find_tested_for_undefined(function)
        self._unguardable: set[Value] = set()
        self._sources = find_param_sources(function)
        self._counters: list[Value] = []
        for block in function.blocks:
            if any(dominators.dominates(block, source) for source, _ in dominators.incoming[block]):
                self._counters += block.params
            if block.cold:
                self._unguardable.update(block.params, block.instrs)
            elif block.terminator.op is ops.CHECK:
                self._unguardable.add(block.terminator.args[0])

        self.grades: dict[Value, Integrality] = {}
        self.leaves: set[Value] = set()
        self.chosen: set[Value] = set()
        self.indices: set[Value] = set()  # Chosen, and part of an index, so surely far smaller than 2**53.
        self._grade_all()
        self._choose_all()

    def grade(self, value: Value) -> Integrality:
        if value.rep is Rep.INT:
            return Integrality.LIKELY
        if isinstance(value, Constant):
            known = match_float_constant(value)
            is_integer = known is not None and as_integer(known) is not None
            return Integrality.LIKELY if is_integer or value.value is Special.UNSET else Integrality.NEVER
        return self.grades.get(value, Integrality.NEVER)

    def inputs(self, value: Value) -> Sequence[Value]:
        """What the value would be computed from, as an integer."""
        return get_numeric_operands(value) if isinstance(value, Instr) else self._sources.get(value, ())

    def _grade_all(self) -> None:
        numbers = [
            value
            for block in self.function.blocks
            for value in block.values()
            if value.rep in FLOAT_REPS or (value.rep is Rep.TAGGED and value.kinds & model.NUMBER)
        ]
        self.grades = dict.fromkeys(numbers, Integrality.LIKELY)
        changed = True
        while changed:
            changed = False
            for value in numbers:
                computed, estimated = self._compute_grade(value), self._estimate_leaf_grade(value)
                if computed == Integrality.NEVER or (computed < estimated and _is_rounding(value)):
                    self.leaves.add(value)
                grade = min(self.grades[value], estimated if value in self.leaves else computed)
                changed |= grade != self.grades[value]
                self.grades[value] = grade

    def _compute_grade(self, value: Value) -> Integrality:
        inputs = self.inputs(value)
        if not inputs or value in self._unguardable:
            return Integrality.NEVER
        grade = min(map(self.grade, inputs))
        op = get_op(value)
        if _is_rounding(value):
            # A program rounds a number that it expects to be a fraction.
            return grade if grade == Integrality.LIKELY else Integrality.NEVER
        if op is ops.FMUL and any(_loses_bits(*pair) for pair in (inputs, inputs[::-1])):
            return Integrality.NEVER
        if op is ops.FDIV:
            return (
                Integrality.NEVER
                if abs(match_float_constant(inputs[1]) or 0) > _MAX_DIVISOR
                else min(grade, Integrality.POSSIBLE)
            )
        return grade

    def _estimate_leaf_grade(self, value: Value) -> Integrality:
        if value in self._optional or value in self._unguardable or not is_within(value.kinds, FLOAT_SLOT_KINDS):
            return Integrality.NEVER
        if _is_rounding(value):
            return Integrality.ROUNDED
        op = get_op(value)
        if op is ops.FREM or op is ops.FMATH:
            return Integrality.NEVER if value.kinds & model.LIKELY_FRACTION else Integrality.POSSIBLE
        if op in _ARITHMETIC or op is ops.SELECT or value.kinds & model.LIKELY_FRACTION:
            return Integrality.NEVER
        if any(isinstance(each, Constant) for each in self._sources.get(value, ())):
            return Integrality.NEVER  # A constant that isn't an integer is sure to arrive.
        if op in TRANSPARENT and self.inputs(value)[0].rep is Rep.FLOAT:
            return Integrality.NEVER
        is_merged_float = value in self._sources and value.rep is Rep.FLOAT
        return Integrality.POSSIBLE if value.kinds & model.UNKNOWN_NUMBER or is_merged_float else Integrality.LIKELY

    def _choose_all(self) -> None:
        self._choose(self._counters, Integrality.LIKELY)
        for instr in self.function.instrs():
            op = instr.op
            if op is ops.TO_INDEX or op is ops.FLOAT_TO_INT:
                self._choose(instr.args, Integrality.POSSIBLE, is_index=op is ops.TO_INDEX)
            elif op is ops.FREM:
                if instr not in self.leaves:
                    self._choose([instr], Integrality.POSSIBLE)
            elif op is ops.TO_INT32 and match_optional_number(instr.args[0]):
                pass  # `table[key] | 0` often meets undefined, which the op's own test handles as cheaply as a guard.
            elif op is ops.TO_INT32 or op is ops.TO_CLAMPED:
                self._choose([match_operand(instr.args[0], ops.FDIV) or instr.args[0]], Integrality.LIKELY)
            elif op in COMPARISONS or op is ops.TRUTHY or (op is ops.CONVERT and instr.rep is Rep.TAGGED):
                least = min(map(self.grade, instr.args))
                if least == Integrality.LIKELY or (least == Integrality.ROUNDED and self._unboxes(instr.args)):
                    self._choose(instr.args, least)
            elif op is ops.INVOKE and instr.attr is self.function and not self.function.effects & ops.READS:
                # In integers, (n - 1) - 2 is (n - 2) - 1, so equal calls can be found.
                self._choose(instr.args, Integrality.POSSIBLE)
        # Copies of chosen numbers are chosen too.
        for block in self.function.blocks:
            for value in block.values():
                is_cheap = not isinstance(value, Instr) or value.op in TRANSPARENT
                is_computed = self.grades.get(value, Integrality.NEVER) > Integrality.NEVER and value not in self.leaves
                if is_cheap and is_computed and all(map(self._is_chosen, self.inputs(value))):
                    self.chosen.add(value)

    def _unboxes(self, values: Sequence[Value]) -> bool:
        """Whether `values` are computed from a tagged number, which is slow to convert to a double."""
        inputs = find_reachable(values, lambda each: () if each in self.leaves else self.inputs(each))
        return any(each in self.leaves and each.rep is Rep.TAGGED for each in inputs)

    def _is_chosen(self, value: Value) -> bool:
        return value in self.chosen or value.rep is Rep.INT or isinstance(value, Constant)

    def _choose(self, values: Iterable[Value], least: Integrality, is_index: bool = False) -> None:
        pending = [(value, is_index) for value in values if self.grade(value) >= least]
        while pending:
            value, is_index = pending.pop()
            if value in self.grades and value not in (self.indices if is_index else self.chosen):
                self.chosen.add(value)
                if is_index:
                    self.indices.add(value)
                shrinks = get_op(value) in (ops.FREM, ops.FDIV, ops.FFLOOR, ops.FMATH)
                if value not in self.leaves:
                    pending += [(each, is_index and not shrinks) for each in self.inputs(value)]
