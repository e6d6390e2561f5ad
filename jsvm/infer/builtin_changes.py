"""Decides which built-in objects an instruction may change, as a polyfill does.

Such a change is inferred like any other store, so each property that it doesn't touch stays a constant. But built-ins
also reach stores that are not meant for them: `table[key]` may be `Object.prototype`, by way of `__proto__`, and
admitting `table[key][other] = value` would make every property of every object unknown. So a change is admitted only
where it is evident, or where the program passes the built-in by name (see named_builtins.py). Any other is a trap.
"""

from jsvm.infer import types
from jsvm.infer.heap import Heap
from jsvm.infer.intraprocedural.guards import get_origin
from jsvm.infer.objects import INDEX, AbstractObject, get_field_keys
from jsvm.infer.specializations import Node
from jsvm.infer.types import ANY_STRING
from jsvm.ir import model, ops
from jsvm.ir.graph import Constant, Instr, Value

KEYED_CHANGES = (ops.SET, ops.DEFINE, ops.DEFINE_ACCESSOR, ops.DELETE)
CHANGES = (*KEYED_CHANGES, ops.APPEND, ops.SET_PROTOTYPE, ops.RESTRICT)


def list_changed_objects(heap: Heap, node: Node) -> list[AbstractObject]:
    """The receivers of an instruction that modifies its first operand, without those for which it is a trap."""
    builtins = list_changeable_builtins(heap, node)
    for each in builtins:
        heap.solver.add(each.changed, types.TRUE)
    return [each for each in node.inputs[0].type.ordered if not each.is_protected] + builtins


def list_changeable_builtins(heap: Heap, node: Node) -> list[AbstractObject]:
    receivers = node.inputs[0].type
    builtins = [each for each in receivers.ordered if each.is_protected]
    if builtins and _is_evident_change(heap, node, builtins):
        return builtins
    return heap.named_receivers.get(node, [])


def is_changeable(target: AbstractObject) -> bool:
    """The stub doesn't say which built-in it is, and the runtime's arrays are its constant tables."""
    return target.static is not None and target.kind != model.ARRAY


def _is_evident_change(heap: Heap, node: Node, builtins: list[AbstractObject]) -> bool:
    """Whether the types alone admit it: the program names the receiver here, or the change costs little precision."""
    receivers = node.inputs[0].type
    if receivers.saturated or not all(map(is_changeable, builtins)):
        return False
    is_exact = len(builtins) == len(receivers.objects)
    if node.instr.op not in KEYED_CHANGES:
        return is_exact
    if not {ANY_STRING, INDEX}.isdisjoint(get_field_keys(node.inputs[1].type)):
        return is_exact and is_constant_path(node, node.instr.args[0])
    return is_exact or heap.get_builtin("Object.prototype") not in builtins


def is_constant_path(node: Node, value: Value) -> bool:
    """Whether `value` is a global or a variable that closures share, followed by any number of constant keys."""
    value = get_origin(node, value)
    if isinstance(value, Instr) and value.op is ops.GET:
        return isinstance(value.args[1], Constant) and is_constant_path(node, value.args[0])
    return isinstance(value, Constant) or (isinstance(value, Instr) and value.op is ops.LOAD_VARIABLE)
