"""Estimates the cycle at which each value is ready, within an iteration or a call, on a CPU of unlimited width."""

from typing import final

from jsvm.ir import ops
from jsvm.ir.cfg import Dominators, Loop, Loops
from jsvm.ir.graph import FLOAT_REPS, Block, Instr, Value

CARRIED = 1000  # The ready time of a loop-carried value: later than anything that one iteration computes.

_CYCLES = {
    **dict.fromkeys((ops.ASSUME, ops.WRAP), 0),
    **dict.fromkeys((ops.LOAD, ops.FIELD, ops.ELEMENT), 5),
    **dict.fromkeys((ops.TO_INT32, ops.TO_INDEX, ops.FLOAT_TO_INT), 6),
    **dict.fromkeys((ops.FDIV, ops.FSQRT, ops.FREM, ops.FLOOR_DIV, ops.IDIV, ops.IREM, ops.UDIV, ops.UREM), 14),
    ops.IMUL: 3,
}


def estimate_cycles(instr: Instr) -> int:
    return _CYCLES.get(instr.op, 3 if instr.rep in FLOAT_REPS else 1)


@final
class Latencies:
    def __init__(self, dominators: Dominators, loops: Loops) -> None:
        self._loops = loops
        self._ready: dict[Value, tuple[Loop | None, int]] = {}
        for block in dominators.blocks:
            loop = loops.innermost.get(block)
            for index, param in enumerate(block.params):
                given = [(source, edge.args[index]) for source, edge in dominators.incoming[block]]
                if loop is not None and block is loop.header:
                    is_early = all(
                        _is_available_early(value, param) for source, value in given if source in loop.blocks
                    )
                    self._ready[param] = loop, 0 if is_early else CARRIED
                else:
                    self._ready[param] = loop, max((self.get_ready_time(value, block) for _, value in given), default=0)
            for instr in block.instrs:
                start = max((self.get_ready_time(value, block) for value in instr.args), default=0)
                self._ready[instr] = loop, start + estimate_cycles(instr)

    def get_ready_time(self, value: Value, user: Block) -> int:
        """A value defined outside the loop of `user` is ready at cycle 0."""
        loop, time = self._ready.get(value, (None, 0))
        return time if loop is self._loops.innermost.get(user) else 0


def _is_available_early(update: Value, param: Value) -> bool:
    """Whether `param` is only copied or stepped by a constant, so that it is never on the critical path."""
    if not isinstance(update, Instr):
        return True
    return update.op in (ops.IADD, ops.IMUL) and update.args[0] is param and not isinstance(update.args[1], Instr)
