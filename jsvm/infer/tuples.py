"""A short array literal is a *tuple*: each index has a type of its own, for as long as nothing moves its elements.

for (const [name, count] of counts) ...    // `name` is a string and `count` a number, and neither is undefined
"""

from collections.abc import Sequence

from jsvm.infer import types
from jsvm.infer.objects import AbstractObject
from jsvm.infer.solver import Solver, TypeVariable
from jsvm.infer.specializations import Node
from jsvm.infer.types import Type
from jsvm.ir import model, ops
from jsvm.ir.arithmetic import as_integer

_MAX_LENGTH = 8
_CORE_CALLS = (ops.CALL_CORE, ops.CALL_C)
# The ops that may add, remove or move an element of an array operand.
REARRANGING_OPS = frozenset((ops.SET, ops.DEFINE, ops.DEFINE_ACCESSOR, ops.DELETE, ops.APPEND, *_CORE_CALLS))


def add_items(solver: Solver, array: AbstractObject, items: Sequence[Type]) -> None:
    """Record the elements of the literal that makes `array`."""
    if not 2 <= len(items) <= _MAX_LENGTH or any(each.kinds & model.HOLE for each in items):
        solver.add(array.rearranged, types.TRUE)
        return
    array.items = array.items or [TypeVariable() for _ in items]
    for variable, item in zip(array.items, items, strict=True):
        solver.add(variable, item)


def record_rearrangement(solver: Solver, node: Node, operands: Sequence[Type]) -> None:
    """For one of `REARRANGING_OPS`. An assignment to a constant index changes only that item."""
    for operand in operands if node.instr.op in _CORE_CALLS else operands[:1]:
        for array in operand.ordered if operand.kinds & model.ARRAY else ():
            if node.instr.op is ops.SET and (item := _find_item(array, operands[1])):
                solver.add(item, operands[2])
            elif array.items:
                solver.add(array.rearranged, types.TRUE)


def read_tuple(solver: Solver, array: AbstractObject, key: Type) -> Type | None:
    """The type of `array[key]`, if that is an item or the length of a tuple."""
    if not array.items or solver.read(array.rearranged).kinds:
        return None
    if key.sole_string == "length":
        return types.of_number(float(len(array.items)))
    item = _find_item(array, key)
    return solver.read(item) if item else None


def _find_item(array: AbstractObject, key: Type) -> TypeVariable | None:
    index = None if key.sole_number is None else as_integer(key.sole_number)
    return array.items[index] if index is not None and 0 <= index < len(array.items) else None
