"""Finds the functions that can run on many threads at once, with no lock.

Those with no effects can. So can an entry point, with all that it calls, if none of them allocates or names static data
that may change: the only memory that they can then reach is the host's and their own stack.
"""

from collections.abc import Collection, Iterable

from jsvm.ir import model, ops
from jsvm.ir.builder import get_effects
from jsvm.ir.graph import Constant, Function, Instr
from jsvm.ir.memory import Access, Data
from jsvm.ir.reachability import find_references
from jsvm.opt.analysis.aliasing import CELL_SHAPE
from jsvm.opt.analysis.call_graph import CallGraph

# The core's functions that touch only what their arguments point to.
_ON_ARGUMENTS = ("readHost", "writeHost", "readView", "writeView", "copyTypedBytes", "areTypedBytesOverlapping")


def find_stateless(entries: Iterable[Function], graph: CallGraph) -> set[Function]:
    addressed = set(graph.addressed)
    stateless = {function for function in graph.functions if not function.effects & ops.USES_MEMORY} - addressed
    confined: set[Function] = set()
    for component in graph.components:
        if addressed.isdisjoint(component) and all(
            _is_confined(instr, confined, component) for function in component for instr in function.instrs()
        ):
            confined.update(component)
    pending = [entry for entry in entries if entry in confined]
    while pending:
        if (function := pending.pop()) not in stateless:
            stateless.add(function)
            pending += filter(None, graph.callees[function])
    return stateless


def _is_confined(instr: Instr, confined: Collection[Function], component: Collection[Function]) -> bool:
    callee = instr.attr
    if isinstance(callee, Function) and not callee.is_core:
        is_allowed = callee in confined or callee in component
    elif isinstance(callee, Function):
        is_allowed = not callee.effects & ops.USES_MEMORY or callee.name.startswith(_ON_ARGUMENTS)
    elif instr.op is ops.THROW:
        return instr.args[0].kinds == model.STATIC_ERROR  # No other exception can be reported without the lock.
    elif instr.op is ops.STORE and instr.get_attr(Access).alias_class == CELL_SHAPE:
        return not isinstance(instr.args[0], Constant)  # Only the core reads what may change in a shape.
    else:
        is_allowed = not get_effects(instr) & ops.ALLOCATES
    return is_allowed and not any(
        isinstance(value, Constant) and value.kinds != model.STATIC_ERROR and _references_mutable_data(value.value)
        for value in instr.operands()
    )


def _references_mutable_data(value: object) -> bool:
    return isinstance(value, Data) and (value.is_mutable or bool(find_references(value)))
