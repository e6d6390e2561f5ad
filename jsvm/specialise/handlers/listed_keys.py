"""Spots keys that come from a list of own keys, as in `for (const key in o)` and `for (const key of Object.keys(o))`.

The index in that list tells the core where to look first. A wrong one costs only time.
"""

from jsvm.infer.intraprocedural.guards import get_origin
from jsvm.infer.specializations import Node
from jsvm.ir import model, ops
from jsvm.ir.graph import Rep, Value
from jsvm.specialise.emitter import Emitter

_LISTINGS = (ops.OWN_KEYS, ops.SHARED_KEYS)
_MAX_MERGE_DISTANCE = 8  # blocks


def get_listed_index(e: Emitter, access: Node) -> Value | None:
    """Where the access's key was in such a list."""
    read = e.specialization.variables.get(_get_source_value(access, access.instr.args[1]))
    if not isinstance(read, Node) or read.instr.op is not ops.GET:
        return None
    lists, index = (cell.type for cell in read.inputs[:2])
    is_listed = any(creator.instr.op in _LISTINGS for each in lists.objects for creator in each.creators)
    if not is_listed or not index.is_within(model.NUMBER):
        return None
    return e.to_machine(e.get_operand(read.instr.args[1], read.inputs[1]), Rep.INT)


def _get_source_value(node: Node, value: Value) -> Value:
    """As `origin`, but it also sees through a merge that only one path reaches, such as that of a `for`-`of`."""
    dominators, block = node.specialization.body.dominators, node.block
    value = get_origin(node, value)
    for _ in range(_MAX_MERGE_DISTANCE):
        if value in block.params:
            edges = [edge for _, edge in dominators.incoming[block] if edge in node.specialization.taken]
            if len(edges) == 1:
                value = get_origin(node, dict(zip(block.params, edges[0].args, strict=True))[value])
        block = dominators.parent.get(block, block)
    return value
