"""Property accesses that are left entirely to the core, since little is known of the receiver or of its accessors."""

from collections.abc import Callable, Hashable

from jsvm.infer.objects import AbstractObject, get_field_key, is_named
from jsvm.infer.specializations import Node
from jsvm.ir import model
from jsvm.ir.entities import Key
from jsvm.ir.graph import Value, make_bool
from jsvm.specialise.emitter import Emitter, Operand
from jsvm.specialise.handlers.listed_keys import get_listed_index
from jsvm.specialise.layouts import is_generic_receiver

_MAX_ELEMENT_FORMS = 2


def get_constant_key(key: Operand) -> Key | None:
    name = key.type.sole_key
    return name if name is not None and is_named(get_field_key(name)) else None


def is_left_to_core(node: Node, get_element_form: Callable[[AbstractObject], Hashable]) -> bool:
    """Whether one generic access is better than a dispatch on the receiver's classes, and can replace it."""
    receivers, site = node.inputs[0].type, node.call_site
    if any(each.targets and not each.is_generic for each in node.call_sites):
        return False  # The functions that it may call have no generic entries.
    if not is_generic_receiver(node):
        return False
    if receivers.is_within(model.LIST | model.TYPED_ARRAY | model.NULLISH) and node.inputs[1].type.kinds & model.NUMBER:
        forms = set(map(get_element_form, receivers.objects))
        return None in forms or len(forms) > _MAX_ELEMENT_FORMS
    return bool(receivers.saturated) or (site is not None and site.calls_unknown)


def _publish_proxy_function(e: Emitter, node: Node, variable: str) -> None:
    if node.proxy_site is not None:
        e.statics.set_core_variable(variable, *node.proxy_site.targets)


def emit_generic_get(e: Emitter, node: Node, receiver: Operand, key: Operand) -> Value:
    for kinds, prototype in e.heap.get_wrapper_prototypes(receiver.type.kinds):
        e.statics.set_primitive_prototype(kinds, prototype)
    _publish_proxy_function(e, node, "proxyGetFunction")
    kinds, target = node.type.kinds, e.to_tagged(receiver)
    if (name := get_constant_key(key)) is not None:
        cache = e.get_address(e.statics.new_inline_cache(name))
        return e.call_core("getLengthProperty" if name == "length" else "getNamed", target, cache, kinds=kinds)
    if index := get_listed_index(e, node):
        return e.call_core("getListed", target, e.to_tagged(key), index, kinds=kinds)
    return e.call_core("getKeyed", target, e.to_tagged(key), kinds=kinds)


def emit_generic_set(e: Emitter, node: Node, receiver: Operand, key: Operand, stored: Operand) -> None:
    if node.operator_site is not None:
        (convert,) = node.operator_site.targets
        e.statics.set_core_variable("toElementValueFunction", convert)
    _publish_proxy_function(e, node, "proxyAssignFunction")
    target, value, is_strict = e.to_tagged(receiver), e.to_tagged(stored), bool(node.instr.attr)
    if (name := get_constant_key(key)) is not None:
        e.call_core("setNamed", target, value, e.get_address(e.statics.new_inline_cache(name, is_strict)))
    else:
        e.call_core("setKeyed", target, e.to_tagged(key), value, make_bool(is_strict))
