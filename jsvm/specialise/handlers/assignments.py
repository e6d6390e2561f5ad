"""Assigning properties: directly where the layout is known, and through the core elsewhere."""

from collections.abc import Hashable
from enum import Enum, auto
from functools import partial

from jsvm.infer import types
from jsvm.infer.builtin_changes import list_changeable_builtins
from jsvm.infer.objects import AbstractObject, get_field_keys, is_private
from jsvm.infer.rules.properties import may_assign_through_primitive, may_convert_store
from jsvm.infer.specializations import Node
from jsvm.infer.types import Type
from jsvm.ir import model, ops
from jsvm.ir.attributes import Flag
from jsvm.ir.entities import Key
from jsvm.ir.graph import HOLE, UNDEFINED, Rep, Value, make_bool
from jsvm.specialise.emitter import Arm, Emitter, HandlerTable, Operand, group_by
from jsvm.specialise.handlers import elements
from jsvm.specialise.handlers.calls import call_operator, call_site, call_specialization, load_accessor_function
from jsvm.specialise.handlers.frames import can_hold
from jsvm.specialise.handlers.generic_access import emit_generic_set, get_constant_key, is_left_to_core
from jsvm.specialise.handlers.known_keys import branch_on_name
from jsvm.specialise.handlers.operators import to_number
from jsvm.specialise.handlers.properties import (
    describe_key,
    emit_missing_property,
    get_index_kinds,
    throw_on_nullish,
)
from jsvm.specialise.layouts import SlotLocation
from jsvm.specialise.lookups import find_certain_setter

handler = HandlerTable()


class Store(Enum):
    """How a property is assigned, when that is neither in a `SlotLocation` nor by a known setter."""

    DROP = auto()
    GENERIC = auto()
    LENGTH = auto()
    MISSING = auto()


def needs_own_assignment(e: Emitter, node: Node) -> bool:
    """Whether the core's complete assignment would be wrong. It traps on a built-in, and ignores primitives."""
    changes_builtins = bool(list_changeable_builtins(e.heap, node))
    return changes_builtins or node.instr.attr is Flag.OWN or _has_primitive_setters(e, node)


def _has_primitive_setters(e: Emitter, node: Node) -> bool:
    return node.call_site is not None and may_assign_through_primitive(e.heap, node.inputs[0].type)


@handler(ops.SET)
def _emit_set(e: Emitter, node: Node, receiver: Operand, key: Operand, stored: Operand) -> None:
    def on_primitive(_: Operand) -> None:
        if node.instr.attr:
            e.fail(f"Cannot set {describe_key(key)} of a primitive")

    def find_setter(prototype: AbstractObject, primitive: Operand) -> None:
        start = e.statics.get_constant(prototype.type) or UNDEFINED
        _finish_assignment(e, node, e.call_core("findSetter", start, e.to_tagged(key)), primitive, key, stored)

    name = get_constant_key(key)
    is_initial = name is not None and all(node.is_initializer(each, name) for each in receiver.type.objects)
    is_definition = node.instr.attr is Flag.OWN
    get_form = partial(elements.get_new_array_form, e) if is_definition else partial(elements.get_writable_form, e, key)
    if not (is_initial or needs_own_assignment(e, node)) and is_left_to_core(node, get_form):
        return emit_generic_set(e, node, receiver, key, stored)
    arms: list[tuple[Type, Arm]] = [
        (receiver.type.only(model.NULLISH), partial(throw_on_nullish, e, "set", key)),
    ]
    if _has_primitive_setters(e, node):
        prototypes = e.heap.get_wrapper_prototypes(receiver.type.kinds)
        arms += [(receiver.type.only(kinds), partial(find_setter, prototype)) for kinds, prototype in prototypes]
    else:
        arms.append((receiver.type.without(model.NULLISH | model.OBJECT), on_primitive))
    if name is None:
        for form, part in group_by(receiver.type.ordered, get_form):
            arms.append((part, partial(_set_computed, e, node, form, key, stored)))
    else:
        for plan, part in group_by(receiver.type.ordered, partial(_plan_set, e, node, name, stored)):
            arms.append((part, partial(_set_named, e, node, plan, key, stored)))
    e.dispatch(receiver, arms, None, cold_kinds=~model.OBJECT)


def plan_store(e: Emitter, owner: AbstractObject, name: Key, stored: Operand, is_initial: bool) -> Hashable:
    """Where an own data property goes, once it is known that nothing stands in the way."""
    field = e.heap.get_field(owner, name)
    entry = e.layouts.get_layout(owner).properties.get(name)
    if not e.layouts.is_live(owner, field) or (entry is not None and entry.is_fixed):
        return Store.DROP
    if entry is None or not (entry.is_direct or (is_initial and entry.flags == field.initial_flags)):
        return Store.GENERIC
    return entry.location if can_hold(field.values.type.kinds, stored) else Store.DROP


def _plan_set(e: Emitter, node: Node, name: Key, stored: Operand, owner: AbstractObject) -> Hashable:
    if owner.is_builtin or owner.is_unknown:
        return Store.GENERIC
    if owner.kind & model.LIST and name == "length":
        return Store.GENERIC if owner.restricted.type.kinds else Store.LENGTH
    field = e.heap.get_field(owner, name)
    if is_private(name) and field.flags is None:
        return Store.MISSING
    is_initial = node.is_initializer(owner, name)
    if not is_initial and (e.heap.get_interceptors(owner, name)[0].kinds or (is_private(name) and field.may_be_hole)):
        return find_certain_setter(e.layouts, owner, name) or Store.GENERIC
    return plan_store(e, owner, name, stored, is_initial)


def _set_named(e: Emitter, node: Node, plan: Hashable, key: Operand, stored: Operand, receiver: Operand) -> None:
    if isinstance(plan, SlotLocation):
        e.store(receiver.value, plan, stored.value)
    elif isinstance(plan, AbstractObject):
        setter = e.statics.get_constant(plan.type) or UNDEFINED
        call_specialization(e, node.get_call_site().targets[plan], setter, receiver.value, [stored.value])
    elif plan is Store.MISSING:
        emit_missing_property(e, key)
    elif plan is Store.LENGTH:
        elements.set_length(e, receiver, _to_element_value(e, node, stored, receiver.type.kinds))
    elif plan is Store.GENERIC:
        _assign(e, node, receiver, key, stored)


def _set_computed(e: Emitter, node: Node, form: Hashable, key: Operand, stored: Operand, receiver: Operand) -> None:
    def write(index: Operand) -> None:
        kinds = receiver.type.kinds
        value = _to_element_value(e, node, stored, kinds) if kinds & model.TYPED_ARRAY else stored.value
        if value is not None:
            elements.write(e, node, receiver, index, value)

    def direct(name: str) -> Arm | None:
        plan, *others = {_plan_set(e, node, name, stored, each) for each in receiver.type.ordered}
        if others or not isinstance(plan, SlotLocation):
            return None
        return lambda _: e.store(receiver.value, plan, stored.value)

    def named(other: Operand) -> None:
        branch_on_name(e, other, direct, partial(_assign, e, node, receiver, stored=stored), None)

    indices = key.type.only(0 if form is None else get_index_kinds(e, receiver.type, key.type, is_read=False))
    arms = [(indices, write), (key.type.without(indices.kinds), named)]
    e.dispatch(key, arms, None, cold_kinds=~model.NUMBER if indices.kinds else 0)


def _to_element_value(e: Emitter, node: Node, stored: Operand, array_kinds: int) -> Value | None:
    """Convert `stored` to a BigInt if `array_kinds` are those of BigInt arrays, and otherwise to a number."""
    if not array_kinds & model.BIGINT_ARRAY:
        return to_number(e, node, stored, Operand(make_bool(False), types.FALSE))

    def call_runtime(other: Operand) -> Value | None:
        converted = call_operator(e, node, other, Operand(make_bool(True), types.TRUE))
        return converted and e.narrow(Operand(e.convert(converted, Rep.TAGGED), types.BIGINT), types.BIGINT).value

    arms: list[tuple[Type, Arm]] = [
        (stored.type.only(model.BIGINT), lambda bigint: bigint.value),
        (stored.type.without(model.BIGINT), call_runtime),
    ]
    return e.dispatch(stored, arms, types.BIGINT, cold_kinds=~model.BIGINT)


def _convert_if_element(e: Emitter, node: Node, receiver: Operand, key: Operand, stored: Operand) -> Value:
    """`stored`, converted if the core can't do that and `key` turns out to be an element or a length."""
    keys = get_field_keys(key.type)
    arrays = types.of_objects(each for each in receiver.type.objects if may_convert_store(each, keys))
    for_numbers = arrays.kinds & ~model.BIGINT_ARRAY and stored.type.kinds & model.OBJECT
    for_bigints = arrays.kinds & model.BIGINT_ARRAY and stored.type.kinds & ~model.BIGINT
    if not (for_numbers or for_bigints):
        return stored.value
    either = stored.type.join(types.NUMBER).join(types.BIGINT if for_bigints else types.NOTHING)

    def convert(array_kinds: int, is_needed: int) -> Value | None:
        return _to_element_value(e, node, stored, array_kinds) if is_needed else stored.value

    def convert_by_kind() -> Value | None:
        arms = partial(convert, model.BIGINT_ARRAY, for_bigints), partial(convert, model.LIST, for_numbers)
        return e.choose(e.is_kind(receiver, model.BIGINT_ARRAY), *arms, either)

    is_element = e.call_core("holdsOnlyNumbers", receiver.value, e.to_tagged(key), kinds=model.BOOLEAN)
    return e.choose(is_element, convert_by_kind, lambda: stored.value, either) or UNDEFINED


def _assign(e: Emitter, node: Node, receiver: Operand, key: Operand, stored: Operand) -> None:
    """Assign through the core, which hands back a setter for us to call."""
    value = _convert_if_element(e, node, receiver, key, stored)
    arguments = [receiver.value, e.to_tagged(key), e.convert(value, Rep.TAGGED)]
    name = get_constant_key(key)
    if name is not None and is_private(name):
        is_missing = e.test(ops.IEQ, e.call_core("readOwnProperty", *arguments[:2]), HOLE)
        e.choose(is_missing, lambda: emit_missing_property(e, key), lambda: None, None, cold=True)
    if name:
        cache = e.get_address(e.statics.new_inline_cache(name))
        outcome = e.call_core("assignCached", receiver.value, arguments[2], cache)
    else:
        is_index = key.type.kinds & model.NUMBER and receiver.type.kinds & model.PLAIN
        outcome = e.call_core("assignIndex" if is_index else "assign", *arguments)
    _finish_assignment(e, node, outcome, receiver, key, stored)


def _finish_assignment(
    e: Emitter, node: Node, outcome: Value, receiver: Operand, key: Operand, stored: Operand
) -> None:
    """`outcome` is true, false for a rejection, or the accessor to call."""
    site = node.call_site
    possible = types.BOOLEAN.join(types.ACCESSOR if site else types.NOTHING)
    outcome.kinds = possible.kinds

    def throw_rejected(_: Operand) -> None:
        if node.instr.attr:
            e.fail(f"Cannot assign to {describe_key(key)}: it is read-only, or the object is not extensible")

    def call_setter(accessor: Operand) -> None:
        assert site is not None
        setter = load_accessor_function(e, site, accessor, "setter")
        arms: list[tuple[Type, Arm]] = [
            (types.UNDEFINED, throw_rejected),
            (
                setter.type.only(model.OBJECT),
                lambda each: call_site(e, site, each, receiver, [stored.value], None, "the setter"),
            ),
        ]
        e.dispatch(setter, arms, None)

    arms = [(types.TRUE, lambda _: None), (types.FALSE, throw_rejected), (possible.only(model.ACCESSOR), call_setter)]
    cold_kinds = model.FALSE if site and site.has_user_target else model.FALSE | model.ACCESSOR
    e.dispatch(Operand(outcome, possible), arms, None, cold_kinds)


@handler(ops.APPEND)
def _emit_append(e: Emitter, node: Node, receiver: Operand, stored: Operand) -> None:
    def append(form: Hashable, array: Operand) -> None:
        is_escaped = all(each.is_unknown or each.is_escaped for each in array.type.objects)
        if form is None and is_escaped and all(each.is_generic or not each.targets for each in node.call_sites):
            e.call_core("appendGeneric", array.value, e.to_tagged(stored))
        elif form is None:
            index = elements.load_length(e, array)
            _assign(e, node, array, Operand(index, types.INTEGER), stored)
            if node.instr.attr:
                e.call_core("includeIndexInLength", array.value, index)
        else:
            elements.push(e, array, stored.value)

    lists = Operand(receiver.value, receiver.type.only(model.LIST))  # The runtime appends to nothing else.
    get_form = partial(elements.get_writable_form, e, Operand(UNDEFINED, types.INTEGER))
    forms = group_by(lists.type.ordered, get_form if node.instr.attr else partial(elements.get_new_array_form, e))
    e.dispatch(lists, [(part, partial(append, form)) for form, part in forms], None)
