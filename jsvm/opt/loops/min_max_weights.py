"""Min/max branch weights: marks as cold the update of a running minimum or maximum that is loaded by index.

    for (let i = 1; i < n; i++) if (costs[i] < costs[best]) best = i;

Of n elements in random order, only about ln n cause an update. LLVM would turn it into a `select`, which makes each
iteration wait for the load and the comparison of the previous one.
"""

from jsvm.ir import ops
from jsvm.ir.cfg import Dominators, Loop, Loops
from jsvm.ir.graph import Edge, Function, Instr, Value, get_op
from jsvm.opt.analysis.matching import find_transitive_operands, match_operand


def weight_min_max_updates(function: Function) -> None:
    for loop in Loops(Dominators(function)).all:
        if not loop.children:
            for block in loop.blocks:
                last = block.terminator
                if (
                    last.op is ops.BRANCH
                    and get_op(last.args[0]) in ops.ORDERINGS
                    and (edge := _find_update_edge(loop, last))
                ):
                    step = function.new_block(cold=True)
                    step.instrs.append(Instr(ops.JUMP, span=last.span, edges=[Edge(edge.target, edge.args)]))
                    edge.target, edge.args = step, []


def _find_update_edge(loop: Loop, branch: Instr) -> Edge | None:
    """The edge that replaces a loop parameter, through which the test loads, by an independent value."""
    first, second = map(_skip_empty_block, branch.edges)
    if first.target is not second.target:
        return None
    loads = [value for value in find_transitive_operands(branch.args) if get_op(value) is ops.LOAD]
    holders = find_transitive_operands(loads).intersection(loop.header.params)
    for edge, taken, other in zip(branch.edges, (first, second), (second, first), strict=True):
        for new, old in zip(taken.args, other.args, strict=True):
            if old in holders and _is_candidate(new, old, loop):
                return edge
    return None


def _is_candidate(new: Value, old: Value, loop: Loop) -> bool:
    """Whether `new` is independent of `old`, and `old` is not an induction variable."""
    latches = (edge for block in loop.blocks for edge in block.edges if edge.target is loop.header)
    is_counter = any(match_operand(value, ops.IADD) is old for edge in latches for value in edge.args)
    return old not in find_transitive_operands([new]) and not is_counter


def _skip_empty_block(edge: Edge) -> Edge:
    first = edge.target.instrs[0]
    return first.edges[0] if first.op is ops.JUMP and not edge.args else edge
