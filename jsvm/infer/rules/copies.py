"""Gives an initial shape to the object that a spread, a rest pattern or `Object.assign({}, source)` makes.

    { ...point, x: 1, seen: true }    // like { x: point.x, y: point.y, seen: true }

That is possible for each class of sources whose objects all have the same plain properties, in the same order.
For any other, `new_copy` gives `absent`, and the runtime copies the properties one by one.
"""

from itertools import takewhile
from typing import NamedTuple

from jsvm.infer import types
from jsvm.infer.analysis import Analysis, RuleTable
from jsvm.infer.heap import Heap
from jsvm.infer.objects import AbstractObject, get_field_key, is_named, is_private
from jsvm.infer.specializations import Node
from jsvm.infer.types import Type
from jsvm.ir import model, ops
from jsvm.ir.attributes import CopyKeys
from jsvm.ir.entities import Key

rule = RuleTable()

# Spreads that feed one another could otherwise make a class for each order of their keys.
_MAX_CLASSES_PER_SITE = 4
_MAX_KEYS = 64

KEYLESS = model.PRIMITIVE & ~model.STRING


class Copy(NamedTuple):
    target: AbstractObject
    keys: tuple[Key, ...]  # Those that the source gives it.


def _get_fixed_keys(heap: Heap, source: AbstractObject) -> list[Key] | None:
    read = heap.solver.read
    if (
        source.kind != model.PLAIN
        or source.is_unknown
        or source.static
        or source.constructor
        or read(source.reordered).kinds
    ):
        return None
    if read(source.proxies).kinds:
        return None
    keys = [key for key in source.initial_order if not is_private(key)]
    possible = read(source.keys)
    if len(keys) > _MAX_KEYS or (possible.kinds & model.STRING and possible.strings is None):
        return None
    if "__proto__" in keys:  # `Object.assign` would call its setter.
        return None
    if not set(keys).issuperset([*(possible.strings or ()), *possible.symbols]):
        return None
    for key in keys:
        field = heap.observe(source, key)
        is_plain = not read(field.setters).kinds and field.flags == model.DATA_FLAGS and field.may_exist
        if read(field.values).kinds & (model.HOLE | model.ACCESSOR) or not is_plain:
            return None
    return keys


def plan_copy(analysis: Analysis, node: Node, source: AbstractObject | None) -> Copy | None:
    """What is made from an object of this class; or with None, from a value that has no keys."""
    heap = analysis.heap
    keys = _get_fixed_keys(heap, source) if source else []
    if keys is None:
        return None
    omitted, added = node.instr.get_attr(CopyKeys)
    copied = tuple(key for key in keys if key not in omitted)
    order = tuple(dict.fromkeys([*copied, *takewhile(lambda key: is_named(get_field_key(key)), added)]))
    classes = analysis.copies.setdefault(node.instr, {})
    if order not in classes and len(classes) < _MAX_CLASSES_PER_SITE:
        target = classes[order] = heap.new_object(model.PLAIN, "Object")
        heap.add_prototypes(target, heap.get_builtin("Object.prototype").type)
        heap.limit_initial_keys(target, set(order), list(order))
    return Copy(classes[order], copied) if order in classes else None


@rule(ops.NEW_COPY)
def _infer_new_copy(analysis: Analysis, node: Node, sources: Type) -> Type:
    heap = analysis.heap
    made = types.HOLE if sources.kinds & model.STRING else types.NOTHING
    for source in (*sources.ordered, *([None] if sources.kinds & KEYLESS else [])):
        copy = plan_copy(analysis, node, source)
        if copy is None:
            made = made.join(types.HOLE)
            continue
        copy.target.creators[node] = None
        for key in copy.keys:
            assert source is not None
            heap.store(copy.target, key, source.fields[key].values.type, model.DATA_FLAGS, node).writers[node] = None
        made = made.join(copy.target.type)
    return made
