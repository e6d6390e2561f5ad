"""Copies an object from slot to slot, where inference knows its keys."""

from collections.abc import Hashable
from functools import partial

from jsvm.infer import types
from jsvm.infer.objects import AbstractObject
from jsvm.infer.rules.copies import KEYLESS, Copy, plan_copy
from jsvm.infer.specializations import Node
from jsvm.infer.types import Type
from jsvm.ir import model, ops
from jsvm.ir.entities import Key
from jsvm.ir.graph import HOLE, Value, make_int
from jsvm.specialise.emitter import Arm, Emitter, HandlerTable, Operand, group_by
from jsvm.specialise.handlers.allocation import new_cell
from jsvm.specialise.handlers.assignments import Store, plan_store
from jsvm.specialise.layouts import SlotLocation

handler = HandlerTable()


@handler(ops.NEW_COPY)
def _emit_new_copy(e: Emitter, node: Node, source: Operand) -> Value | None:
    def plan(each: AbstractObject) -> Hashable:
        copy = plan_copy(e.program.analysis, node, each)
        return copy, copy and tuple(e.layouts.get_layout(each).properties[key].location for key in copy.keys)

    arms: list[tuple[Type, Arm]] = [(source.type.only(model.STRING), lambda _: HOLE)]
    if source.type.kinds & KEYLESS:
        arms.append((source.type.only(KEYLESS), partial(_make, e, plan_copy(e.program.analysis, node, None), ())))
    arms += [(part, partial(_make, e, *how)) for how, part in group_by(source.type.ordered, plan)]
    return e.dispatch(source, arms, node.type)


def _make(e: Emitter, copy: Copy | None, locations: tuple[SlotLocation, ...], source: Operand) -> Value:
    if copy is None:
        return HOLE
    values = [_read(e, source, key, location) for key, location in zip(copy.keys, locations, strict=True)]
    cell = new_cell(e, copy.target, None)
    for key, value in zip(copy.keys, values, strict=True):
        where = plan_store(e, copy.target, key, value, is_initial=True)
        if isinstance(where, SlotLocation):
            e.store(cell, where, value.value)
        elif where is Store.GENERIC:
            name = e.statics.get_constant(types.of_key(key))
            assert name is not None
            e.call_core("defineOwn", cell, name, e.to_tagged(value), make_int(model.DATA_FLAGS))
    return cell


def _read(e: Emitter, source: Operand, key: Key, location: SlotLocation) -> Operand:
    stored = types.union(each.fields[key].values.type for each in source.type.ordered)
    return Operand(e.statics.get_constant(stored) or e.load(source.value, location, stored.kinds), stored)
