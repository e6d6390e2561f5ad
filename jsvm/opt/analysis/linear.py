"""A loop's induction variables, and the values and conditions that are linear in them."""

from typing import final

from jsvm.ir import ops
from jsvm.ir.cfg import Dominators, Loop
from jsvm.ir.graph import Instr, Value, get_op
from jsvm.opt.analysis.matching import get_operands, match_int_constant, match_operand


@final
class Linearity:
    def __init__(self, dominators: Dominators, loop: Loop) -> None:
        self.varying = loop.values()
        # For each parameter that an iteration changes by a fixed amount: the amount, and whether it is subtracted.
        self.steps: dict[Value, tuple[Value, bool]] = {}
        latches = [edge for source, edge in dominators.incoming[loop.header] if source in loop.blocks]
        for index, param in enumerate(loop.header.params):
            update = latches[0].args[index]
            if not isinstance(update, Instr) or update.op not in (ops.IADD, ops.ISUB):
                continue
            left, right = update.args
            if update.op is ops.IADD and right is param:
                left, right = right, left
            if left is param and right not in self.varying and all(edge.args[index] is update for edge in latches):
                self.steps[param] = (right, update.op is ops.ISUB)
        self._linear: dict[Value, bool] = dict.fromkeys(self.steps, True)
        self._header = loop.header
        self._entries = [edge for source, edge in dominators.incoming[loop.header] if source not in loop.blocks]

    def is_known_shorter_than(self, trip_count: int) -> bool:
        """Whether the header compares a counter with a constant that is that close to its constant start."""
        test = self._header.terminator.args[0] if self._header.terminator.op is ops.BRANCH else None
        if not isinstance(test, Instr) or test.op not in (ops.ILT, ops.ILE):
            return False
        starts = dict[Value, Value](zip(self._header.params, self._entries[0].args, strict=True))
        first, last = (match_int_constant(starts[each] if each in self.steps else each) for each in test.args)
        return first is not None and last is not None and abs(last - first) < trip_count

    def get_constant_step(self, value: Value) -> int | None:
        """The amount that one iteration adds to the linear `value`, if it is a constant."""
        if value not in self.varying:
            return 0
        if isinstance(value, Instr):
            is_offset = value.op in (ops.IADD, ops.ISUB) and value.args[1] not in self.varying
            return self.get_constant_step(value.args[0]) if is_offset else None
        step, is_subtracted = self.steps[value]
        return None if is_subtracted else match_int_constant(step)

    def is_linear(self, value: Value) -> bool:
        if value not in self.varying:
            return True
        if value not in self._linear:
            op = get_op(value)
            operands = get_operands(value)
            is_scaled = op is ops.IMUL and not all(each in self.varying for each in operands)
            self._linear[value] = (op in (ops.IADD, ops.ISUB) or is_scaled) and all(map(self.is_linear, operands))
        return self._linear[value]

    def is_convex(self, condition: Value) -> bool:
        """Whether `condition` holds in a whole range of iterations if it holds in the first and the last."""
        if not isinstance(condition, Instr) or condition not in self.varying:
            return False
        inner = match_operand(condition, ops.BNOT)
        if isinstance(inner, Instr) and inner.op is ops.IMUL_OVERFLOWS:
            return not all(each in self.varying for each in inner.args) and all(map(self.is_linear, inner.args))
        if condition.op is ops.ULT and condition.args[1] in self.varying:
            return False
        return condition.op in (ops.ULT, ops.ILT, ops.ILE, ops.FITS) and all(map(self.is_linear, condition.args))
