"""Keeps the address of each array's elements where the collector can see it.

LLVM may rewrite `a[i - k]` to keep only `a - k`, which points outside the block. So the address is used again
after any access that a collection might precede; a loop that can't collect needs that only once, on entry.
A callee that can't collect takes no such care, and LLVM may inline it, so a call uses the cells that it passes.
"""

from jsvm.ir import model, ops
from jsvm.ir.builder import get_effects
from jsvm.ir.cfg import Dominators, Loop, Loops
from jsvm.ir.graph import Constant, Function, Instr, Rep, Value
from jsvm.opt.analysis.matching import ELEMENT_ACCESSES, has_index

_DERIVING_OPS = frozenset((ops.LOAD, ops.STORE, ops.INVOKE, *ELEMENT_ACCESSES))


def _get_base_pointers(instr: Instr) -> list[Value]:
    """The values from which the instruction may derive an address that points outside them."""
    if instr.op not in _DERIVING_OPS:
        return []
    if has_index(instr) or instr.op in ELEMENT_ACCESSES:
        owners = instr.args[:1]
    elif instr.op is ops.INVOKE and not get_effects(instr) & ops.ALLOCATES:
        owners = [value for value in instr.args if value.rep is Rep.TAGGED and value.kinds & model.CELL]
    else:
        return []
    return [value for value in owners if not isinstance(value, Constant)]


def keep_arrays_alive(function: Function) -> None:
    if not function.effects & ops.ALLOCATES or not any(map(_get_base_pointers, function.instrs())):
        return
    dominators = Dominators(function)
    loops = Loops(dominators)
    non_collecting: dict[
        Loop | None, Loop
    ] = {}  # For each loop that doesn't allocate, the outermost such loop around it.
    for loop in loops.all:
        if not any(get_effects(instr) & ops.ALLOCATES for instr in loop.instrs()):
            non_collecting[loop] = non_collecting.get(loop.parent, loop)
    on_entry: dict[Loop, dict[Value, None]] = {}
    for block in function.blocks:
        outermost = non_collecting.get(loops.innermost.get(block))
        for instr in block.take_instrs():
            owners = _get_base_pointers(instr)
            if owners and outermost is None:
                uses = [Instr(ops.KEEP_ALIVE, [owner], span=instr.span) for owner in owners]
                block.instrs += [*uses, instr] if instr.op is ops.INVOKE else [instr, *uses]
                continue
            if owners and outermost is not None:
                on_entry.setdefault(outermost, {}).update(dict.fromkeys(owners))
            block.instrs.append(instr)
    for loop, addresses in on_entry.items():
        later, before = loop.values(), dominators.parent[loop.header]
        position = -2 if before.terminator.op is ops.CHECK else -1
        later.update(before.instrs[position:])
        before.instrs[position:position] = [Instr(ops.KEEP_ALIVE, [each]) for each in addresses if each not in later]
