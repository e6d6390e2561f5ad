"""Code sinking: moves each conversion down to the blocks that use it, but never into a loop.

LLVM sinks single instructions, but a conversion expands to branches, which it leaves in place. A number would then be
boxed in every iteration of a loop for a use after the loop, or for a store that seldom runs.
"""

from jsvm.ir import ops
from jsvm.ir.cfg import Dominators, Loops
from jsvm.ir.graph import FLOAT_REPS, Block, Function, Instr, Value

_CONVERSIONS = (ops.CONVERT, ops.AS_NUMBER, ops.TO_INT32, ops.TO_INDEX, ops.UNHOLE, ops.FMATH, ops.FREM)


def _may_sink(instr: Instr) -> bool:
    """Arithmetic on doubles sinks too; otherwise it would keep the conversions of its operands in place."""
    return instr.op in _CONVERSIONS or (
        instr.op in (ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV) and instr.rep in FLOAT_REPS
    )


def sink_conversions(function: Function) -> None:
    if len(function.blocks) == 1 or not (sinkable := {each for each in function.instrs() if _may_sink(each)}):
        return
    dominators = Dominators(function)
    loops = Loops(dominators)
    needed_in: dict[Value, Block] = {}  # The deepest block that dominates all the uses seen so far.

    def note_uses(instr: Instr, block: Block) -> None:
        for value in instr.operands() if instr.edges else instr.args:
            if value in sinkable:
                common = needed_in.get(value, block)
                while not dominators.dominates(common, block):
                    common = dominators.parent[common]
                needed_in[value] = common

    def enters_loop(home: Block, target: Block) -> bool:
        loop = loops.innermost.get(target)
        return loop is not None and home not in loop.blocks

    for home in reversed(function.blocks):
        kept: list[Instr] = []
        for instr in reversed(home.instrs):
            target = needed_in.get(instr, home)
            while target is not home and enters_loop(home, target):
                target = dominators.parent[target]
            if target is home:
                kept.append(instr)
            else:
                target.instrs.insert(0, instr)
            note_uses(instr, target)
        home.instrs = kept[::-1]
