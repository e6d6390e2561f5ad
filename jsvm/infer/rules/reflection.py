"""Rules for deleting, testing and listing properties, and for prototypes."""

from collections.abc import Iterator

from jsvm.infer import types
from jsvm.infer.analysis import Analysis, RuleTable
from jsvm.infer.builtin_changes import list_changed_objects
from jsvm.infer.heap import ChainSearch
from jsvm.infer.objects import AbstractObject, Field, get_field_keys
from jsvm.infer.rules.allocation import new_list
from jsvm.infer.specializations import Node
from jsvm.infer.types import Type
from jsvm.ir import model, ops
from jsvm.ir.attributes import KeyFilter
from jsvm.ir.entities import Key

rule = RuleTable()

RESTRICTIONS = model.NOT_EXTENSIBLE | model.HAS_SEALED_ELEMENTS | model.HAS_FROZEN_ELEMENTS
VISIBLE_SHAPE_FLAGS = (
    model.IS_BUILTIN
    | model.IS_CLASS
    | model.IS_PROXY
    | model.IS_SLOPPY_FUNCTION
    | model.HAS_NO_ENUMERABLE_KEYS
    | RESTRICTIONS
)


@rule(ops.DELETE)
def _infer_delete(analysis: Analysis, node: Node, owners: Type, key: Type) -> Type:
    for each in get_field_keys(key):
        for owner in owners.ordered:
            analysis.heap.observe(owner, each)
        for owner in list_changed_objects(analysis.heap, node):
            analysis.heap.delete(owner, each)
    return types.BOOLEAN


@rule(ops.HAS)
def _infer_has(analysis: Analysis, node: Node, owners: Type, key: Type) -> Type:
    may_have = may_lack = False
    search = ChainSearch(analysis.solver)
    for owner in owners.ordered:
        for each in get_field_keys(key):
            if _get_own_exotic_type(analysis, owner, each):
                may_have, may_lack = True, may_lack or each != "length"
                if each is not types.ANY_STRING:
                    continue
            for step in analysis.heap.walk_chain(owner, each, search):
                if step is None:
                    may_lack = True
                    continue
                holder, field = step
                field.is_reflected = True
                may_have = may_have or field.may_exist or analysis.heap.get_exotic_type(holder, each) is not None
    return types.of_truth(may_have, may_lack or owners.kinds & ~model.OBJECT)


def _get_own_fields(analysis: Analysis, owners: Type, key: Type) -> Iterator[tuple[AbstractObject, Field]]:
    for owner in owners.ordered:
        for each in get_field_keys(key, owners):
            field = analysis.heap.observe(owner, each)
            field.is_reflected = True
            analysis.solver.read(field.values)
            yield owner, field


def _get_own_exotic_type(analysis: Analysis, owner: AbstractObject, key: Key) -> Type | None:
    return None if owner.kind & model.TYPED_ARRAY and key == "length" else analysis.heap.get_exotic_type(owner, key)


@rule(ops.OWN_FLAGS)
def _infer_own_flags(analysis: Analysis, node: Node, owners: Type, key: Type) -> Type:
    fields = list(_get_own_fields(analysis, owners, key))
    may_exist = any(field.may_exist or _get_own_exotic_type(analysis, owner, field.key) for owner, field in fields)
    return types.INTEGER if may_exist else types.of_number(-1.0)


@rule(ops.OWN_VALUE)
def _infer_own_value(analysis: Analysis, node: Node, owners: Type, key: Type) -> Type:
    values = types.union(
        field.values.type.join(_get_own_exotic_type(analysis, owner, field.key) or types.NOTHING)
        for owner, field in _get_own_fields(analysis, owners, key)
    )
    return values.without(model.HOLE | model.ACCESSOR)


@rule(ops.OWN_GETTER, ops.OWN_SETTER)
def _infer_own_half(analysis: Analysis, node: Node, owners: Type, key: Type) -> Type:
    return types.union(
        analysis.solver.read(field.getters if node.instr.op is ops.OWN_GETTER else field.setters)
        for _, field in _get_own_fields(analysis, owners, key)
        if field.values.type.kinds & model.ACCESSOR
    )


def _enumerate(analysis: Analysis, owner: AbstractObject, enumerable_only: bool) -> None:
    if owner.is_unknown:
        analysis.saturation.enumerate(owner, enumerable_only)
    else:
        analysis.heap.enumerate(owner, enumerable_only)


def _has_only_hidden_keys(owner: AbstractObject, enumerable_keys: Type) -> bool:
    return owner.is_builtin and owner.kind != model.ARRAY and not enumerable_keys.kinds


def _add_enumerable_members(analysis: Analysis, owner: AbstractObject) -> None:
    """A few of the built-ins' own members are enumerable, such as `Error.stackTraceLimit`."""
    if owner.static is None or not owner.is_builtin or owner.kind == model.ARRAY:
        return
    for key in owner.static.list_member_keys():
        if (member := owner.static.member(key)) and member.flags & model.ENUMERABLE:
            analysis.heap.observe(owner, key)
            analysis.solver.add(owner.enumerable_keys, types.of_key(key))


@rule(ops.OWN_KEYS, ops.SHARED_KEYS)
def _infer_own_keys(analysis: Analysis, node: Node, owners: Type) -> Type:
    kinds, enumerable_only = node.instr.get_attr(KeyFilter)
    keys = types.NOTHING
    for owner in owners.ordered:
        _add_enumerable_members(analysis, owner)
        if not enumerable_only or not _has_only_hidden_keys(owner, analysis.solver.read(owner.enumerable_keys)):
            _enumerate(analysis, owner, enumerable_only)
            keys = keys.join(analysis.solver.read(owner.enumerable_keys if enumerable_only else owner.keys))
    return new_list(analysis, node, keys.only(kinds))


@rule(ops.PROTOTYPE_OF)
def _infer_prototype_of(analysis: Analysis, node: Node, owners: Type) -> Type:
    variables = [
        analysis.saturation.get_prototypes(each) if each.is_unknown else each.prototypes for each in owners.ordered
    ]
    return types.union(map(analysis.solver.read, variables))


@rule(ops.SET_PROTOTYPE)
def _infer_set_prototype(analysis: Analysis, node: Node, owners: Type, prototypes: Type) -> None:
    for owner in list_changed_objects(analysis.heap, node):
        owner.store_target.is_reparented = True
        analysis.solver.add(owner.store_target.prototypes, prototypes.only(model.OBJECT | model.NULL))


@rule(ops.INHERITS)
def _infer_inherits(analysis: Analysis, node: Node, value: Type, prototypes: Type) -> Type:
    is_one = prototypes.sole_object is not None and prototypes.sole_object.static is not None
    answer = analysis.heap.inherits(value, prototypes, is_one)
    return answer.join(types.FALSE) if value.kinds & ~model.OBJECT else answer


@rule(ops.FUNCTION_SOURCE)
def _infer_function_source(analysis: Analysis, node: Node, functions: Type) -> Type:
    return types.STRING


def get_initial_shape_flags(owner: AbstractObject) -> int:
    if owner.function_info is not None and owner.function_info.is_sloppy:
        return model.IS_SLOPPY_FUNCTION
    is_class = owner.function_info is not None and owner.function_info.is_class and not owner.function_info.is_runtime
    flags = (model.IS_BUILTIN if owner.is_builtin else 0) | (model.IS_CLASS if is_class else 0)
    if _has_only_hidden_keys(owner, owner.enumerable_keys.type):
        flags |= model.HAS_NO_ENUMERABLE_KEYS
    return flags | (model.IS_PROXY if owner.is_proxy else 0)


@rule(ops.SHAPE_FLAGS)
def _infer_shape_flags(analysis: Analysis, node: Node, owners: Type) -> Type:
    for each in owners.objects:
        if each.is_builtin:
            analysis.solver.read(each.enumerable_keys)  # The initial flags depend on it.
    return types.union(
        types.INTEGER
        if each.is_unknown or analysis.solver.read(each.restricted).kinds
        else types.of_number(float(get_initial_shape_flags(each)))
        for each in owners.ordered
    )


@rule(ops.RESTRICT)
def _infer_restrict(analysis: Analysis, node: Node, owners: Type, flags: Type) -> None:
    for owner in list_changed_objects(analysis.heap, node):
        analysis.solver.add(owner.store_target.restricted, types.TRUE)
        _enumerate(analysis, owner, enumerable_only=False)
