"""Defining, deleting, testing and listing properties, and prototypes. Most of it is the core's work."""

from collections.abc import Hashable
from functools import partial

from jsvm.infer import types
from jsvm.infer.objects import AbstractObject
from jsvm.infer.rules.reflection import VISIBLE_SHAPE_FLAGS
from jsvm.infer.specializations import Node
from jsvm.infer.types import Type
from jsvm.ir import model, ops
from jsvm.ir.attributes import KeyFilter
from jsvm.ir.graph import HOLE, Constant, Rep, Value, make_bool, make_int
from jsvm.specialise.emitter import Arm, Emitter, HandlerTable, Operand, group_by
from jsvm.specialise.handlers import elements
from jsvm.specialise.handlers.allocation import new_list
from jsvm.specialise.handlers.assignments import Store, plan_store
from jsvm.specialise.handlers.generic_access import get_constant_key
from jsvm.specialise.handlers.listed_keys import get_listed_index
from jsvm.specialise.layouts import SlotLocation
from jsvm.specialise.lookups import Found, plan_read

handler = HandlerTable()


@handler(ops.DEFINE)
def _emit_define(e: Emitter, node: Node, owner: Operand, key: Operand, stored: Operand, flags: Operand) -> None:
    name = get_constant_key(key)

    def plan(each: AbstractObject) -> Hashable:
        if name is None or each.is_unknown or each.is_builtin or (each.kind & model.LIST and name == "length"):
            return Store.GENERIC
        is_initial = node.is_initializer(each, name)
        is_free = is_initial or not each.restricted.type.kinds
        return plan_store(e, each, name, stored, is_initial) if is_free else Store.GENERIC

    def define(where: Hashable, target: Operand) -> None:
        if isinstance(where, SlotLocation):
            e.store(target.value, where, stored.value)
        elif where is Store.GENERIC:
            e.call_core("defineOwn", target.value, e.to_tagged(key), e.to_tagged(stored), e.to_machine(flags, Rep.INT))

    e.dispatch(owner, [(part, partial(define, where)) for where, part in group_by(owner.type.ordered, plan)], None)


@handler(ops.ADMIT_FIELD)
def _emit_admit_field(e: Emitter, node: Node, owner: Operand, key: Operand) -> None:
    name = get_constant_key(key)

    def may_reject(each: AbstractObject) -> bool:
        field = None if name is None or each.is_unknown else e.heap.get_field(each, name)
        is_ordinary = field is not None and field.flags == model.DATA_FLAGS and each.unknown_key_field is None
        return not (is_ordinary and not each.restricted.type.kinds) and not node.is_initializer(each, name)

    if any(map(may_reject, owner.type.objects)):
        e.call_core("requireDefinable", owner.value, e.to_tagged(key))


@handler(ops.DEFINE_ACCESSOR)
def _emit_define_accessor(e: Emitter, node: Node, owner: Operand, key: Operand, *halves_and_flags: Operand) -> None:
    getter, setter, flags = halves_and_flags
    name = get_constant_key(key)

    is_static_pair = all(e.layouts.is_constant(half.type) for half in (getter, setter))

    def plan(each: AbstractObject) -> Hashable:
        if name is None or each.is_unknown or each.is_builtin:
            return Store.GENERIC
        field, entry = e.heap.get_field(each, name), e.layouts.get_layout(each).properties.get(name)
        if not e.layouts.is_live(each, field) or (entry and entry.is_fixed):
            return Store.DROP
        if entry and is_static_pair and node.is_initializer(each, name) and entry.flags == field.initial_flags:
            return entry.location
        return Store.GENERIC

    def define(where: Hashable, target: Operand) -> None:
        if isinstance(where, SlotLocation):
            accessor = e.statics.get_accessor(getter.type, setter.type)
            e.store(target.value, where, Constant(accessor, kinds=model.ACCESSOR))
        elif where is Store.GENERIC:
            arguments = (target.value, e.to_tagged(key), getter.value, setter.value, e.to_machine(flags, Rep.INT))
            e.call_core("defineOwnAccessor", *arguments)

    e.dispatch(owner, [(part, partial(define, where)) for where, part in group_by(owner.type.ordered, plan)], None)


@handler(ops.HAS)
def _emit_has(e: Emitter, node: Node, owner: Operand, key: Operand) -> Value | None:
    name = get_constant_key(key)

    def plan(each: AbstractObject) -> Hashable:
        if name is None:
            return elements.get_readable_form(e, key, each) if key.type.is_within(model.NUMBER) else None
        read = plan_read(e.layouts, each, name)
        if read.outcome is Found.GENERIC or (read.outcome is Found.MISSING and read.probes):
            return None
        return Found.MISSING if read.outcome is Found.MISSING else Found.PRESENT

    def generic(target: Operand) -> Value:
        if name is not None:
            cache = e.get_address(e.statics.new_inline_cache(name))
            return e.call_core("hasCached", target.value, cache, kinds=model.BOOLEAN)
        if position := get_listed_index(e, node):
            return e.call_core("hasListed", target.value, e.to_tagged(key), position, kinds=model.BOOLEAN)
        return e.test(ops.INE, e.call_core("lookup", target.value, e.to_tagged(key)), HOLE)

    def has(how: Hashable, target: Operand) -> Value | None:
        if how is None:
            return generic(target)
        if isinstance(how, Found):
            return make_bool(how is Found.PRESENT)
        # A built-in asks only about indices below the length, which are outside only in a sparse array; or it loops
        # until one is missing.
        is_likely = e.specialization.is_runtime and not node.is_in_loop_header
        is_dense = elements.has(e, target, key, is_likely)
        if not elements.may_have_sparse_elements(target):
            return is_dense
        return e.choose(is_dense, lambda: make_bool(True), lambda: generic(target), types.BOOLEAN, cold=False)

    return e.dispatch(owner, [(part, partial(has, how)) for how, part in group_by(owner.type.ordered, plan)], node.type)


@handler(ops.DELETE)
def _emit_delete(e: Emitter, node: Node, owner: Operand, key: Operand) -> Value:
    return e.call_core("removeOwn", owner.value, e.to_tagged(key))


@handler(ops.OWN_FLAGS)
def _emit_own_flags(e: Emitter, node: Node, owner: Operand, key: Operand) -> Value:
    if position := get_listed_index(e, node):
        return e.call_core("getOwnListedFlags", owner.value, e.to_tagged(key), position)
    return e.call_core("getOwnPropertyFlags", owner.value, e.to_tagged(key))


@handler(ops.OWN_VALUE)
def _emit_own_value(e: Emitter, node: Node, owner: Operand, key: Operand) -> Value:
    slot = e.call_core("readOwnProperty", owner.value, e.to_tagged(key))
    slot.rep = Rep.TAGGED
    return slot


@handler(ops.OWN_GETTER, ops.OWN_SETTER)
def _emit_own_half(e: Emitter, node: Node, owner: Operand, key: Operand) -> Value:
    access = e.get_field_access("AccessorCell", "getter" if node.instr.op is ops.OWN_GETTER else "setter")
    return e.emit(ops.LOAD, e.call_core("readOwnProperty", owner.value, e.to_tagged(key)), attr=access, rep=Rep.TAGGED)


def _get_key_list_class(node: Node) -> AbstractObject:
    """The node's type may also hold the class of a proxy's list."""
    ((target,),) = node.made.values()
    return target


def _list_keys(e: Emitter, node: Node, owner: Operand) -> Value:
    kinds, enumerable_only = node.instr.get_attr(KeyFilter)
    keys = new_list(e, _get_key_list_class(node), [])
    e.call_core("collectOwnKeys", owner.value, keys, make_int(kinds), make_bool(bool(enumerable_only)))
    return keys


@handler(ops.OWN_KEYS, ops.SHARED_KEYS)
def _emit_own_keys(e: Emitter, node: Node, owner: Operand) -> Value | None:
    lists = _get_key_list_class(node)
    if node.instr.op is ops.OWN_KEYS or e.layouts.is_static(lists):
        return _list_keys(e, node, owner)
    kinds, enumerable_only = node.instr.get_attr(KeyFilter)
    expected = make_int(kinds << 1 | enumerable_only)

    def list_and_cache(_: Operand) -> Value:
        keys = _list_keys(e, node, owner)
        e.call_core("cacheKeyList", owner.value, keys, expected)
        return keys

    possible = node.type.join(types.HOLE)
    known = e.call_core(
        "getCachedKeyList", owner.value, e.get_address(e.statics.get_shape(lists)), expected, kinds=possible.kinds
    )
    arms: list[tuple[Type, Arm]] = [(node.type, lambda keys: keys.value), (types.HOLE, list_and_cache)]
    return e.dispatch(Operand(known, possible), arms, node.type)


def _load_shape_field(e: Emitter, owner: Operand, field: str, rep: Rep) -> Value:
    shape = e.emit(ops.LOAD, owner.value, attr=e.get_field_access("Cell", "shape"))
    return e.emit(ops.LOAD, shape, attr=e.get_field_access("Shape", field), rep=rep)


@handler(ops.PROTOTYPE_OF)
def _emit_prototype_of(e: Emitter, node: Node, owner: Operand) -> Value:
    return _load_shape_field(e, owner, "prototype", Rep.TAGGED)


@handler(ops.SHAPE_FLAGS)
def _emit_shape_flags(e: Emitter, node: Node, owner: Operand) -> Value:
    return e.emit(ops.IAND, _load_shape_field(e, owner, "flags", Rep.INT), make_int(VISIBLE_SHAPE_FLAGS))


@handler(ops.SET_PROTOTYPE)
def _emit_set_prototype(e: Emitter, node: Node, owner: Operand, prototype: Operand) -> None:
    e.call_core("changePrototype", owner.value, prototype.value)


@handler(ops.RESTRICT)
def _emit_restrict(e: Emitter, node: Node, owner: Operand, flags: Operand) -> None:
    e.call_core("restrictObject", owner.value, e.to_machine(flags, Rep.INT))


@handler(ops.INHERITS)
def _emit_inherits(e: Emitter, node: Node, tested: Operand, prototype: Operand) -> Value | None:
    is_one = e.layouts.is_constant(prototype.type)

    def plan(each: AbstractObject) -> bool | None:
        answer = e.heap.inherits(each.type, prototype.type, is_one)
        return None if answer.kinds == model.BOOLEAN else answer.kinds == model.TRUE

    def inherits(answer: bool | None, target: Operand) -> Value:
        if answer is None:
            return e.call_core("hasInPrototypeChain", target.value, prototype.value, kinds=model.BOOLEAN)
        return make_bool(answer)

    groups: list[tuple[bool | None, Type]] = [
        (False, tested.type.without(model.OBJECT)),
        *group_by(tested.type.ordered, plan),
    ]
    arms: list[tuple[Type, Arm]] = [(part, partial(inherits, answer)) for answer, part in groups]
    return e.dispatch(tested, arms, node.type)
