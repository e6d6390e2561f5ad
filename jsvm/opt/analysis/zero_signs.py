"""Finds the numbers for which it matters whether a zero is -0. Any other may be held as an integer with no guard."""

from collections.abc import Sequence
from typing import final

from jsvm.ir import ops
from jsvm.ir.arithmetic import is_same_number
from jsvm.ir.attributes import FrameState
from jsvm.ir.cfg import find_param_sources, find_reachable
from jsvm.ir.graph import Function, Instr, Rep, Value, get_op
from jsvm.opt.analysis.matching import match_float_constant
from jsvm.opt.speculation.integer_choice import COMPARISONS, TRANSPARENT, get_numeric_operands

_SIGN_BLIND = (
    *COMPARISONS,
    *(ops.TO_INDEX, ops.TO_INT32, ops.TO_CLAMPED, ops.FLOAT_TO_INT, ops.TRUTHY, ops.IS_KIND, ops.FABS, ops.CHECKPOINT),
)


def find_sign_sensitive_values(function: Function, fallback: Function) -> set[Value]:
    """Includes the values whose sign the fallback observes, since guards may have removed the observer here."""
    in_fallback = _Signs(fallback).observed([])
    saved = [
        value
        for instr in function.instrs()
        if instr.op is ops.CHECKPOINT
        for value, theirs in zip(instr.args, instr.get_attr(FrameState).live, strict=True)
        if theirs in in_fallback
    ]
    return _Signs(function).observed(saved)


@final
class _Signs:
    def __init__(self, function: Function) -> None:
        self.function = function
        self._sources = find_param_sources(function)
        self._possible: set[Value] = set()
        undecided = [value for block in function.blocks for value in block.values()]
        size = -1
        while size < len(self._possible):
            size = len(self._possible)
            self._possible.update(filter(self._may_become_negative_zero, undecided))
            undecided = [value for value in undecided if value not in self._possible]

    def observed(self, pending: list[Value]) -> set[Value]:
        """`pending`, the values whose sign of zero an instruction observes, and the operands that determine it."""
        for instr in self.function.instrs():
            if instr.op is ops.FDIV:
                pending.append(instr.args[1])
            elif instr.op in (ops.ELEMENT, ops.PUT_ARRAY_ELEMENT):
                pending += instr.args[3:4]
            elif instr.op not in _SIGN_BLIND and not get_numeric_operands(instr):
                pending += instr.args
        return find_reachable(pending, self._get_sign_carriers)

    def _get_sign_carriers(self, value: Value) -> Sequence[Value]:
        """The operands whose sign of zero can change this value's."""
        if not isinstance(value, Instr):
            return self._sources.get(value, ())
        if value.op is ops.FADD:
            return value.args if all(map(self._may_be_negative_zero, value.args)) else ()
        if value.op is ops.FSUB:
            return (
                value.args
                if self._may_be_negative_zero(value.args[0]) and not match_float_constant(value.args[1])
                else ()
            )
        if value.op in (ops.FREM, ops.FDIV):
            return value.args[:1]
        return value.args if get_numeric_operands(value) and value.op is not ops.FABS else ()

    def _may_be_negative_zero(self, value: Value) -> bool:
        known = match_float_constant(value)
        return value in self._possible or (known is not None and is_same_number(known, -0.0))

    def _may_become_negative_zero(self, value: Value) -> bool:
        op = get_op(value)
        inputs = get_numeric_operands(value) if isinstance(value, Instr) else self._sources.get(value, ())
        if op is ops.FADD:
            return all(map(self._may_be_negative_zero, inputs))
        if op is ops.FSUB:
            return self._may_be_negative_zero(inputs[0])
        if op in TRANSPARENT or (op is None and inputs):
            return any(map(self._may_be_negative_zero, inputs))
        return value.rep not in (Rep.INT, Rep.BOOL) and op is not ops.FABS
