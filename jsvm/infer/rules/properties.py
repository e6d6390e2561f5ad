"""Rules for reading, assigning and defining properties."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from jsvm.infer import types
from jsvm.infer.analysis import Analysis, RuleTable
from jsvm.infer.builtin_changes import is_constant_path, list_changed_objects
from jsvm.infer.heap import ChainSearch, Heap, Lookup
from jsvm.infer.intraprocedural.guards import get_origin, is_known_present
from jsvm.infer.objects import INDEX, VARIED, AbstractObject, Field, get_field_keys, is_named, is_private
from jsvm.infer.proxies import find_proxies
from jsvm.infer.rules.calls import call_operator
from jsvm.infer.solver import TypeVariable
from jsvm.infer.specializations import Arguments, Node
from jsvm.infer.tuples import read_tuple
from jsvm.infer.types import ANY_STRING, Type
from jsvm.ir import model, ops
from jsvm.ir.arithmetic import as_integer
from jsvm.ir.attributes import Flag
from jsvm.ir.conversions import NUMBER_LIKE
from jsvm.ir.entities import FunctionInfo, Key
from jsvm.ir.graph import Constant

rule = RuleTable()

_MAX_COPIED_NAMES = 32


def _add_callees(callees: dict[AbstractObject, Type], functions: Type, this: Type) -> None:
    for function in functions.ordered:
        callees[function] = callees.get(function, types.NOTHING).join(this)


class _Read(NamedTuple):
    values: Type
    getters: dict[AbstractObject, Type] | None  # Each with its `this`. None if no accessor is found.


@rule(ops.GET)
def _infer_get(analysis: Analysis, node: Node, receiver: Type, key: Type, getter_this: Type | None = None) -> Type:
    is_own = bool(node.instr.attr)
    keys = get_field_keys(key, receiver if is_own else types.NOTHING)
    is_present = keys == [INDEX] and is_known_present(node, bool(analysis.solver.read(analysis.heap.has_proxies).kinds))
    search = partial(_search_property, analysis.heap, receiver, key, keys, is_own, is_present)
    if receiver.saturated and key.sole_key is not None and all(each.is_unknown for each in receiver.objects):
        # Thousands of reads may have this receiver type, and each would search every kind of object.
        values, getters = analysis.solver.memoize((receiver, key.sole_key, is_own, is_present), search)
    else:
        values, getters = search()
    owner = receiver.sole_object if ANY_STRING in keys else None
    if owner is not None and owner.static is not None and is_constant_path(node, node.instr.args[0]):
        values = values.join(types.of_objects(analysis.heap.stubs.list_methods(values.objects)))
    if getters is None:
        return values
    if getter_this:
        getters = dict.fromkeys(getters, getter_this)
    return values.join(_call_accessors(analysis, node, getters, Arguments(())))


def _search_property(heap: Heap, receiver: Type, key: Type, keys: list[Key], is_own: bool, is_present: bool) -> _Read:
    found, search = Lookup(), ChainSearch(heap.solver)
    getters: dict[AbstractObject, Type] | None = None

    def look(start: AbstractObject, this: Type, keys: list[Key]) -> None:
        nonlocal getters
        if not search.is_merging:
            found.getters = types.NOTHING
        for each in keys:
            heap.lookup(start, each, found, is_own, search)
            if key.sole_key is None and each is not ANY_STRING:
                heap.get_field(start, each).is_reflected = True
            if each == "length" and start.kind & model.TYPED_ARRAY and (key.sole_key is None or receiver.saturated):
                # The core knows this length only as the prototype's getter.
                for parent in heap.solver.read(start.prototypes).ordered:
                    heap.lookup(parent, each, found)
        if found.getters.kinds:
            getters = getters or {}
            _add_callees(getters, found.getters, this)
            found.values = found.values.join(found.getters.only(model.UNDEFINED))

    if ANY_STRING in keys and receiver.sole_object is not None and receiver.sole_object.static is not None:
        heap.load_members(receiver.sole_object)  # Asked directly, a built-in gives up all its members: `Math[name]`.
    for each in receiver.ordered:
        if each.kind & model.TYPED_ARRAY and (is_present or _is_in_range(key, heap.solver.read(each.length))):
            found.values = found.values.join((heap.get_exotic_type(each, INDEX) or types.NOTHING).only(model.NUMERIC))
        elif each.items and (item := read_tuple(heap.solver, each, key)):
            heap.observe(each, keys[0])
            found.values = found.values.join(item)
        else:
            look(each, each.type, keys)
    for kinds, prototype in heap.get_wrapper_prototypes(receiver.kinds):
        inherited = keys
        if kinds == model.STRING:
            found.values = found.values.join(_get_string_property_type(receiver.only(kinds), keys))
            inherited = [each for each in keys if each != "length"]
        if inherited:
            look(prototype, receiver.only(kinds), inherited)

    result = found.values
    if found.may_miss and not is_present and not all(map(is_private, keys)):
        result = result.join(types.UNDEFINED)
    return _Read(result, getters)


@rule(ops.GLOBAL_HOLDER)
def _infer_global_holder(analysis: Analysis, node: Node, originals: Type, global_object: Type, name: Type) -> Type:
    assert name.sole_string is not None
    is_replaced = analysis.heap.replaced_globals.setdefault(name.sole_string, TypeVariable())
    may_differ = analysis.solver.read(is_replaced).kinds or analysis.heap.opens_builtins
    return originals.join(global_object) if may_differ else originals


def _call_accessors(
    analysis: Analysis, node: Node, accessors: dict[AbstractObject, Type], arguments: Arguments
) -> Type:
    site = node.get_call_site()
    site.is_generic |= bool(node.inputs[0].type.saturated)  # The core then calls them, through their generic entries.
    return analysis.cloner.call(site, accessors, arguments)


def _is_in_range(key: Type, length: Type) -> bool:
    index = None if key.sole_number is None else as_integer(key.sole_number)
    return index is not None and length.sole_number is not None and 0 <= index < length.sole_number


def _get_string_property_type(string: Type, keys: list[Key]) -> Type:
    result = types.NOTHING
    if "length" in keys or ANY_STRING in keys:
        result = types.INTEGRAL32 if string.sole_string is None else types.of_number(float(len(string.sole_string)))
    return result.join(types.STRING).join(types.UNDEFINED) if INDEX in keys or ANY_STRING in keys else result


def _is_exotic_store(owner: AbstractObject, key: Key) -> bool:
    return bool(owner.kind & model.TYPED_ARRAY and key is INDEX) or bool(owner.kind & model.LIST and key == "length")


def may_convert_store(owner: AbstractObject, keys: list[Key]) -> bool:
    """Whether an assignment is ready to turn its value into a number. For a list under an unknown key it is not."""
    if owner.kind & model.TYPED_ARRAY and ANY_STRING in keys:
        return True
    return any(_is_exotic_store(owner, key) for key in keys)


def _store(analysis: Analysis, node: Node, owner: AbstractObject, key: Key, value: Type, flags: int | None) -> Field:
    field = analysis.heap.store(owner, key, value, flags, node)
    field.writers[node] = None
    field.is_computed = field.is_computed or not is_named(key) or node.inputs[1].type.sole_key is None
    return field


def _find_copied_read(analysis: Analysis, store: Node) -> Node | None:
    """For a store `to[key] = from[key]` whose `from` is an object: the read."""
    if isinstance(store.instr.args[1], Constant):
        return None
    read = store.specialization.variables.get(get_origin(store, store.instr.args[2]))
    if not isinstance(read, Node) or read.instr.op is not ops.GET:
        return None
    is_same_key = get_origin(store, read.instr.args[1]) is get_origin(store, store.instr.args[1])
    sources = analysis.solver.read(read.inputs[0])
    is_copy = is_same_key and sources.is_within(model.OBJECT | model.NULLISH)
    return read if is_copy and not find_proxies(analysis.heap, sources, includes_prototypes=True).kinds else None


def _get_values_by_key(analysis: Analysis, node: Node, targets: Type, key: Type, value: Type) -> dict[Key, Type]:
    """What a store puts under each key. `to[key] = from[key]` doesn't mix one property with another."""
    read = _find_copied_read(analysis, node)
    if read is None:
        return dict.fromkeys(get_field_keys(key), value)
    sources, is_own = read.inputs[0].type, bool(read.instr.attr)
    if node.instr.op is ops.DEFINE and is_own and len(key.strings or ()) > _MAX_COPIED_NAMES:
        key = key.join(types.STRING)  # Inclusion keeps the names apart too, and is lazy.
    values = dict.fromkeys(get_field_keys(key), value)
    for name in list(filter(is_named, values)):
        found = Lookup()
        for source in sources.ordered:
            analysis.heap.lookup(source, name, found, is_own)
        if not found.getters.kinds:
            values[name] = found.values.join(types.UNDEFINED if found.may_miss else types.NOTHING).only(value.kinds)
        if is_own and not values[name].kinds:
            del values[name]
    if ANY_STRING in values:
        values[ANY_STRING] = _include_copied(analysis, node, read).only(value.kinds)
        if not is_own:
            values["__proto__"] = value
    return values


def _include_copied(analysis: Analysis, store: Node, read: Node) -> Type:
    """Make the receivers of `store` include each object that `read` may search. Returns the values in no field."""
    heap, is_own = analysis.heap, bool(read.instr.attr)
    others = [] if is_own else [types.UNDEFINED]
    for source in read.inputs[0].type.ordered:
        holders = [source] if is_own else [step[0] for step in heap.walk_chain(source, ANY_STRING) if step]
        for holder in holders:
            others.append(heap.get_exotic_type(holder, ANY_STRING) or types.NOTHING)
            for target in list_changed_objects(heap, store):
                heap.inclusions.include(target.store_target, holder)
    if read.call_site is not None and read.call_site.calls_unknown:
        return analysis.solver.read(read)
    # The result of Object.prototype's `__proto__` getter goes under that name alone.
    getters = read.call_site.targets.values() if read.call_site else ()
    results = [target.result for target in getters if not _is_prototype_getter(target.function_info)]
    return types.union([*others, *map(analysis.solver.read, results)])


def _is_prototype_getter(info: FunctionInfo | None) -> bool:
    return info is not None and info.is_runtime and info.name == "get __proto__"


def may_assign_through_primitive(heap: Heap, receivers: Type) -> bool:
    """Whether an assignment to a primitive may run a setter."""
    return bool(receivers.kinds & model.PRIMITIVE & ~model.NULLISH and heap.solver.read(heap.has_builtin_setters).kinds)


def _assign(analysis: Analysis, node: Node, receiver: Type, values: dict[Key, Type]) -> None:
    heap = analysis.heap
    setters: dict[AbstractObject, Type] = {}
    changed = list_changed_objects(heap, node)
    for owner in receiver.ordered:
        for key in filter(is_named, values) if owner.is_protected else ():  # A setter runs where a store would trap.
            _add_callees(setters, heap.get_interceptors(owner, key)[0], owner.type)
    search, shadow_search = ChainSearch(analysis.solver), ChainSearch(analysis.solver)
    if may_assign_through_primitive(heap, receiver):
        for (kinds, prototype), key in product(heap.get_wrapper_prototypes(receiver.kinds), values):
            heap.keep_shadowing_properties(prototype, key, shadow_search)
            _add_callees(setters, heap.get_interceptors(prototype, key)[0], receiver.only(kinds))
    merged: dict[Key, Type] = {}
    for owner in changed:
        for key, value in values.items():
            if _is_exotic_store(owner, key):
                continue
            if node.instr.attr is Flag.OWN:
                _store(analysis, node, owner, key, value, model.DATA_FLAGS)
                continue
            interceptors, may_store = heap.get_interceptors(owner, key, search)
            if search.is_merging:
                interceptors = merged[key] = merged.get(key, types.NOTHING).join(interceptors)
            is_initial = node.is_in_initial_shape
            present = analysis.solver.read(heap.get_field(owner, key).values).kinds
            if is_private(key):
                may_store = bool(present & ~(model.HOLE | model.ACCESSOR))
            if may_store:
                may_make = not is_private(key) and (is_initial or present & model.HOLE or not is_named(key))
                _store(analysis, node, owner, key, value, model.DATA_FLAGS if may_make else None)
            if interceptors.kinds:
                heap.keep_shadowing_properties(owner, key, shadow_search)
                node.get_call_site()
                _add_callees(setters, interceptors, owner.type)
            if interceptors.kinds and is_initial and heap.may_divert(owner, key):
                heap.limit_initial_keys(owner, set(), [])
                if owner.is_unknown:
                    analysis.saturation.divert(owner, key)
            if is_private(key):
                heap.observe(owner, key)
    if setters:
        _call_accessors(analysis, node, setters, Arguments([node.inputs[-1].type]))


def convert_stored(analysis: Analysis, node: Node, receiver: Type, key: Type, value: Type) -> None:
    keys = get_field_keys(key)
    # For each array that converts what is stored: whether its elements are BigInts.
    holds_bigints = {bool(each.kind & model.BIGINT_ARRAY) for each in receiver.objects if may_convert_store(each, keys)}
    unconverted = types.union(value.without(model.BIGINT if each else NUMBER_LIKE) for each in holds_bigints)
    if unconverted.kinds:
        node.get_operator_site().is_generic |= any(each.is_unknown or each.is_escaped for each in receiver.objects)
        is_bigint = types.of_truth(True in holds_bigints, False in holds_bigints)
        call_operator(analysis, node, "toElementValue", unconverted, is_bigint)


@rule(ops.SET)
def _infer_set(analysis: Analysis, node: Node, receiver: Type, key: Type, value: Type) -> None:
    keys = get_field_keys(key)
    _assign(analysis, node, receiver, _get_values_by_key(analysis, node, receiver, key, value))
    convert_stored(analysis, node, receiver, key, value)
    if INDEX in keys or ANY_STRING in keys:
        for owner in receiver.objects:
            owner.has_sparse_elements = True
    elif "length" in keys:
        for owner in receiver.objects:
            owner.may_outgrow_elements = True


@rule(ops.APPEND)
def _infer_append(analysis: Analysis, node: Node, receiver: Type, value: Type) -> None:
    if node.instr.attr:
        _assign(analysis, node, receiver, {INDEX: value})
        return
    for owner in receiver.only(model.LIST).ordered:
        if not owner.is_protected:
            _store(analysis, node, owner, INDEX, value, model.DATA_FLAGS)


def _get_definable_keys(
    analysis: Analysis, node: Node, keys: Collection[Key], flags: int
) -> Iterator[tuple[AbstractObject, Key]]:
    for owner in list_changed_objects(analysis.heap, node):
        for each in keys:
            if owner.kind & model.LIST and each in (INDEX, ANY_STRING, "length"):
                owner.has_sparse_elements = True
                if flags != model.DATA_FLAGS:
                    analysis.solver.add(owner.store_target.restricted, types.TRUE)
            if not _is_exotic_store(owner, each):
                yield owner, each


def get_constant_flags(flags: Type) -> int:
    return VARIED if flags.sole_number is None else int(flags.sole_number)


@rule(ops.DEFINE)
def _infer_define(analysis: Analysis, node: Node, owners: Type, key: Type, value: Type, flags: Type) -> None:
    values = _get_values_by_key(analysis, node, owners, key, value)
    for owner, each in _get_definable_keys(analysis, node, values, get_constant_flags(flags)):
        _store(analysis, node, owner, each, values[each], get_constant_flags(flags))


@rule(ops.ADMIT_FIELD)
def _infer_admit_field(analysis: Analysis, node: Node, owners: Type, key: Type) -> None:
    """Whatever restricts an object, or fixes a property, already keeps what this needs to see."""


@rule(ops.DEFINE_ACCESSOR)
def _infer_define_accessor(analysis: Analysis, node: Node, owners: Type, key: Type, *halves_and_flags: Type) -> None:
    getter, setter, flags = halves_and_flags
    all_flags = get_constant_flags(flags) | model.IS_ACCESSOR
    for owner, each in _get_definable_keys(analysis, node, get_field_keys(key), all_flags):
        field = _store(analysis, node, owner, each, types.ACCESSOR, all_flags)
        if owner.is_builtin and setter.kinds & model.FUNCTION:
            analysis.solver.add(analysis.heap.has_builtin_setters, types.TRUE)
        for cell, half in ((field.getters, getter), (field.setters, setter)):
            # The half that is kept may be missing.
            kept = types.UNDEFINED if half.kinds & model.HOLE else types.NOTHING
            analysis.solver.add(cell, half.without(model.HOLE).join(kept))
