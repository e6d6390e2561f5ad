"""Reading properties: directly where the layout is known, and through the core elsewhere."""

from collections.abc import Hashable
from functools import partial

from jsvm.infer import types
from jsvm.infer.heap import Lookup
from jsvm.infer.objects import AbstractObject, is_private
from jsvm.infer.specializations import Node
from jsvm.infer.types import Type
from jsvm.ir import model, ops
from jsvm.ir.entities import Key, StaticError
from jsvm.ir.graph import HOLE, UNDEFINED, Constant, Value
from jsvm.specialise.emitter import Arm, Emitter, HandlerTable, Operand, group_by
from jsvm.specialise.handlers import elements
from jsvm.specialise.handlers.calls import call_site, call_specialization, load_accessor_function
from jsvm.specialise.handlers.generic_access import emit_generic_get, get_constant_key, is_left_to_core
from jsvm.specialise.handlers.known_keys import branch_on_name
from jsvm.specialise.handlers.listed_keys import get_listed_index
from jsvm.specialise.handlers.receiver_hints import is_likely_string
from jsvm.specialise.lookups import GENERIC, Found, Plan, plan_read, plan_shared_read

handler = HandlerTable()

_MAX_PLANS = 6


def describe_key(key: Operand) -> str:
    name = key.type.sole_key
    return "a property" if name is None else f"'{name}'"


def throw_on_nullish(e: Emitter, verb: str, key: Operand, receiver: Operand) -> None:
    """In Node's own words, since this is the error that programs show most."""
    name = key.type.sole_key
    detail = "" if name is None else f" ({'reading' if verb == 'read' else 'setting'} '{name}')"

    def fail(spelling: str, _: Operand) -> None:
        e.fail(f"Cannot {verb} properties of {spelling}{detail}")

    spellings = ((model.UNDEFINED, "undefined"), (model.NULL, "null"))
    e.dispatch(
        receiver, [(receiver.type.only(kind), partial(fail, text)) for kind, text in spellings], None, model.NULLISH
    )


def emit_missing_property(e: Emitter, key: Operand) -> Value | None:
    name = key.type.sole_key
    if name is not None and is_private(name):
        e.fail(f"Cannot use private member {name} of an object whose class did not declare it")
        return None
    return UNDEFINED


@handler(ops.GET)
def _emit_get(e: Emitter, node: Node, receiver: Operand, key: Operand, *this: Operand) -> Value | None:
    is_length = key.type.sole_key == "length" and (
        not receiver.type.saturated or all(each.kind & model.LIST for each in receiver.type.objects)
    )
    if not (this or is_length) and is_left_to_core(node, partial(elements.get_readable_form, e, key)):
        return _get_generically(e, node, receiver, key)
    name = None if node.instr.attr else get_constant_key(key)  # A plan would take in prototypes that inference skipped.
    arms: list[tuple[Type, Arm]] = [(receiver.type.only(model.NULLISH), partial(throw_on_nullish, e, "read", key))]
    for kinds, prototype in e.heap.get_wrapper_prototypes(receiver.type.kinds):
        arms.append((receiver.type.only(kinds), partial(_get_from_primitive, e, node, prototype, key)))
    cold_kinds = _get_cold_receiver_kinds(receiver.type, key.type)
    if name is None:
        for form, part in group_by(receiver.type.ordered, partial(elements.get_readable_form, e, key)):
            arms.append((part, partial(_get_computed, e, node, form, key)))
    elif len(receiver.type.objects) > 1 and (shared := plan_shared_read(e.layouts, receiver.type.ordered, name)):
        arms.append((receiver.type.only(model.OBJECT), partial(_follow, e, node, shared, key)))
    else:
        plans = group_by(receiver.type.ordered, partial(_plan_get, e, name))
        if len(plans) > _MAX_PLANS:  # Each class has a constant of its own, and a load is less code than a choice.
            plans = group_by(
                receiver.type.ordered,
                lambda each: plan_shared_read(e.layouts, [each], name) or _plan_get(e, name, each),
            )
        if plans and all(
            isinstance(plan, Plan) and plan.outcome in (Found.MISSING, Found.GENERIC) for plan, _ in plans
        ):
            cold_kinds = model.NULLISH  # The read probes for a property such as `toJSON`, on any value.
        for plan, part in plans:
            arm: Arm = (
                partial(_follow, e, node, plan, key) if isinstance(plan, Plan) else partial(elements.load_length, e)
            )
            arms.append((part, arm))
    return e.dispatch(receiver, arms, node.type, cold_kinds)


def _get_generically(e: Emitter, node: Node, receiver: Operand, key: Operand) -> Value | None:
    """A string's methods and its length need no inline cache."""
    name, generic = get_constant_key(key), partial(emit_generic_get, e, node, receiver, key)
    if name is None or not receiver.type.kinds & model.STRING or node.instr.attr:
        return generic()
    prototype, is_likely = e.heap.get_builtin("String.prototype"), is_likely_string(e, node)
    plan = plan_read(e.layouts, prototype, name)
    if not (is_likely if name == "length" else plan.outcome is Found.CONSTANT and not plan.probes):
        return generic()
    is_string = e.is_kind(receiver, model.STRING)

    def get_from_string() -> Value | None:
        string = e.narrow(receiver, receiver.type.only(model.STRING), is_string)
        return _get_from_primitive(e, node, prototype, key, string)

    return e.choose(is_string, get_from_string, generic, node.type, cold=False if is_likely else None)


@handler(ops.GLOBAL_HOLDER)
def _emit_global_holder(e: Emitter, node: Node, originals: Operand, global_object: Operand, name: Operand) -> Value:
    if node.type.sole_object is not None:
        return originals.value
    if node.instr.attr:
        is_missing = e.test(ops.IEQ, e.call_core("lookup", global_object.value, name.value), HOLE)
        error = StaticError(model.REFERENCE_ERROR, f"{name.type.sole_key} is not defined")
        e.choose(is_missing, lambda: e.fail(error), lambda: None, None, cold=True)
    return global_object.value


def _get_getter_this(e: Emitter, node: Node, receiver: Operand) -> Operand:
    """What a getter is called on: for `super.name`, not the object that is searched."""
    return e.get_operand(node.instr.args[2], node.inputs[2]) if len(node.inputs) > 2 else receiver


def _get_cold_receiver_kinds(receivers: Type, key: Type) -> int:
    # Parsed JSON may be anything, but what a program indexes by number is nearly always an array.
    if receivers.kinds & model.ARRAY and receivers.kinds & model.BOOLEAN and key.is_within(model.NUMBER):
        return ~(model.LIST | model.TYPED_ARRAY)
    return ~(model.OBJECT | model.STRING) if receivers.kinds & (model.OBJECT | model.STRING) else model.NULLISH


def _plan_get(e: Emitter, name: Key, receiver: AbstractObject) -> Hashable:
    if name == "length" and e.heap.get_exotic_type(receiver, name):
        return ("length", bool(receiver.kind & model.LIST))
    return plan_read(e.layouts, receiver, name)


def _follow(e: Emitter, node: Node, plan: Plan, key: Operand, receiver: Operand) -> Value | None:
    if plan.probes:
        holder, location = plan.probes[0]
        base = Constant(e.statics.get_object(holder), kinds=holder.kind) if holder else receiver.value
        name = key.type.sole_key
        assert name is not None
        stored = types.union(
            e.heap.get_field(each, name).values.type for each in ([holder] if holder else receiver.type.ordered)
        )
        slot = Operand(e.load(base, location, stored.kinds), stored)
        rest = plan._replace(probes=plan.probes[1:])
        if rest == Plan((), Found.MISSING) and not is_private(name):
            kinds = stored.kinds & ~model.HOLE | model.UNDEFINED
            return e.emit(ops.UNHOLE, slot.value, rep=slot.value.rep, kinds=kinds)
        arms: list[tuple[Type, Arm]] = [
            (stored.without(model.HOLE), lambda found: found.value),
            (stored.only(model.HOLE), lambda _: _follow(e, node, rest, key, receiver)),
        ]
        return e.dispatch(slot, arms, node.type)
    if plan.outcome is Found.GENERIC:
        assert key.type.sole_key is not None
        found = e.call_core(
            "lookupCached", receiver.value, e.get_address(e.statics.new_inline_cache(key.type.sole_key))
        )
        return _finish_lookup(e, node, found, receiver, key)
    if plan.outcome is Found.MISSING or plan.known is None or not plan.known.kinds:
        return emit_missing_property(e, key)
    known = e.statics.get_constant(plan.known)
    if plan.outcome is Found.GETTER and known is not None and plan.known.sole_object is not None:
        return call_specialization(
            e,
            node.get_call_site().targets[plan.known.sole_object],
            known,
            _get_getter_this(e, node, receiver).value,
            [],
        )
    return known


def _finish_lookup(e: Emitter, node: Node, found: Value, receiver: Operand, key: Operand) -> Value | None:
    """Finish a read that the core has looked up."""
    site = node.call_site
    possible = node.type.join(types.HOLE).join(types.ACCESSOR if site else types.NOTHING)
    found.kinds = possible.kinds

    def call_getter(accessor: Operand) -> Value | None:
        assert site is not None
        getter = load_accessor_function(e, site, accessor, "getter")
        functions = getter.type.only(model.OBJECT)
        arms: list[tuple[Type, Arm]] = [
            (types.UNDEFINED, lambda _: UNDEFINED if node.type.kinds & model.UNDEFINED else None),
            (
                functions,
                lambda each: call_site(e, site, each, _get_getter_this(e, node, receiver), [], node.type, "the getter"),
            ),
        ]
        return e.dispatch(getter, arms, node.type)

    def missing(_: Operand) -> Value | None:
        value = emit_missing_property(e, key)
        return value if node.type.kinds & model.UNDEFINED else None

    arms: list[tuple[Type, Arm]] = [
        (node.type, lambda value: value.value),
        (types.HOLE, missing),
        (possible.only(model.ACCESSOR), call_getter),
    ]
    cold_kinds = 0 if site and site.has_user_target else model.ACCESSOR
    return e.dispatch(Operand(found, possible), arms, node.type, cold_kinds)


def _get_from_primitive(
    e: Emitter, node: Node, prototype: AbstractObject, key: Operand, receiver: Operand
) -> Value | None:
    is_string = receiver.type.kinds == model.STRING
    name = get_constant_key(key)
    if is_string and name == "length":
        return elements.load_string_length(e, receiver.value)
    start = Constant(e.statics.get_object(prototype), kinds=prototype.kind)
    plan = GENERIC if name is None else plan_read(e.layouts, prototype, name)
    if plan != GENERIC and not plan.probes:
        return _follow(e, node, plan, key, receiver)

    def generic(other: Operand) -> Value | None:
        if not is_string:
            return _finish_lookup(e, node, e.call_core("lookup", start, e.to_tagged(other)), receiver, other)
        return _finish_lookup(
            e, node, e.call_core("lookupString", receiver.value, e.to_tagged(other), start), receiver, other
        )

    is_indexed = is_string and key.type.kinds & model.NUMBER and not elements.inherits_elements(e, [prototype])
    indices = key.type.only(model.NUMBER | model.UNDEFINED if is_indexed else 0)
    character: Arm = partial(elements.load_character, e, receiver)
    arms = [(indices, character), (key.type.without(indices.kinds), generic)]
    return e.dispatch(key, arms, node.type)


def get_index_kinds(e: Emitter, receivers: Type, key: Type, is_read: bool) -> int:
    """The keys that may take the path for elements. An undefined one may, if it would come to nothing anyway."""
    if not key.kinds & model.UNDEFINED or not key.kinds & model.NUMBER:
        return model.NUMBER
    if is_read:
        found = Lookup()
        for each in receivers.ordered:
            e.heap.lookup(each, "undefined", found)
        matters = bool(found.values.kinds or found.getters.kinds)
    else:
        is_kept = any(e.layouts.is_live(each, e.heap.get_field(each, "undefined")) for each in receivers.ordered)
        matters = is_kept or bool(receivers.kinds & model.LIST)
    return model.NUMBER if matters else model.NUMBER | model.UNDEFINED


def _get_computed(e: Emitter, node: Node, form: Hashable, key: Operand, receiver: Operand) -> Value | None:
    def generic(other: Operand) -> Value | None:
        if position := get_listed_index(e, node):
            found = e.call_core("lookupListed", receiver.value, e.to_tagged(other), position)
        else:
            is_index = other.type.kinds & model.NUMBER and receiver.type.kinds & model.PLAIN
            found = e.call_core("lookupIndex" if is_index else "lookup", receiver.value, e.to_tagged(other))
        return _finish_lookup(e, node, found, receiver, other)

    def direct(name: str) -> Arm | None:
        if node.instr.attr:
            return None
        owners = receiver.type.ordered
        shared = plan_shared_read(e.layouts, owners, name)
        plan, *others = {shared or _plan_get(e, name, each) for each in owners}
        if others or not isinstance(plan, Plan) or plan.outcome is Found.GENERIC:
            return None
        return partial(_follow, e, node, plan, receiver=receiver)

    indices = key.type.only(0 if form is None else get_index_kinds(e, receiver.type, key.type, is_read=True))
    element: Arm = partial(elements.read, e, node, receiver)
    named: Arm = partial(branch_on_name, e, direct=direct, generic=generic, result=node.type)
    arms = [(indices, element), (key.type.without(indices.kinds), named)]
    return e.dispatch(key, arms, node.type, cold_kinds=~model.NUMBER if indices.kinds else 0)
