"""Decides where each property, element and captured variable is kept.

A property that nothing reads has no slot. One whose flags never change has a slot in the object's own cell,
which compiled code reads and writes directly; unless the order of properties can be seen and its place in
that order is unknown. Every other property is left to the core's hidden classes.
"""

import re
from typing import NamedTuple, final

from jsvm.core_compiler.library import CoreLibrary
from jsvm.infer.analysis import Analysis
from jsvm.infer.objects import INDEX, VARIED, AbstractObject, Field, get_implicit_keys, is_named, is_private
from jsvm.infer.specializations import Node
from jsvm.infer.types import NOTHING, Type, union
from jsvm.ir import model, ops
from jsvm.ir.conversions import FLOAT_HINTS, choose_signature_rep
from jsvm.ir.entities import Captured, Key, ScopeRecord
from jsvm.ir.graph import Rep, Storage
from jsvm.ir.memory import (
    ARRAY_ELEMENTS,
    PROPERTIES,
    TYPED_ELEMENTS,
    VARIABLES,
    WORD_SIZE,
    Access,
    AliasClass,
    Elements,
)
from jsvm.specialise.borrowing import Borrowing
from jsvm.specialise.siblings import find_fields_read_in_siblings, find_siblings
from jsvm.specialise.union_find import UnionFind

_MAX_LATE_SLOTS = 48
_MAX_SIBLINGS = 32
_MIN_SPARE_SLOTS, _MAX_SPARE_SLOTS = 4, 8
_MAX_STATIC_SPARE_SLOTS = 256

TYPED_STORAGE = {
    model.INT8: Storage.I8,
    model.UINT8: Storage.U8,
    model.UINT8_CLAMPED: Storage.U8,
    model.INT16: Storage.I16,
    model.UINT16: Storage.U16,
    model.INT32: Storage.I32,
    model.UINT32: Storage.U32,
    model.FLOAT16: Storage.U16,  # Reads and writes convert through the core.
    model.FLOAT32: Storage.F32,
    model.FLOAT64: Storage.F64,
    model.BIGINT64: Storage.I64,
    model.BIGUINT64: Storage.I64,
}


class SlotLocation(NamedTuple):
    """A word of a cell. With a float rep it is a float slot, and with Rep.FLOAT the core never reads it."""

    access: Access
    rep: Rep


class Property(NamedTuple):
    """One of a class's initial shape."""

    location: SlotLocation
    flags: int
    is_direct: bool  # It stays in its slot, with these flags or fewer, for as long as the object lives.
    is_fixed: bool  # The static object holds its one value from the start, so stores can be dropped.


@final
class Layout:
    def __init__(self, size: int, is_static: bool) -> None:
        self.size = size
        self.spare_size = 0  # The end of `size` that the core gives to properties that are added later.
        self.is_static = is_static
        self.properties: dict[Key, Property] = {}


def _get_alias_class(family: AliasClass, name: object) -> AliasClass:
    return family.get_subclass(re.sub(r"[^A-Za-z0-9]", "_", str(name)))


def _make_location(offset: int, alias_class: AliasClass, rep: Rep) -> SlotLocation:
    return SlotLocation(Access(Storage.I64 if rep is Rep.TAGGED else Storage.F64, offset, alias_class), rep)


def get_cell_record(kind: int) -> str:
    """The core's name for the header that all objects of this kind have."""
    if kind & model.LIST:
        return "ArrayCell"
    return {model.PLAIN: "Cell", model.FUNCTION: "FunctionCell"}.get(kind, "TypedArrayCell")


def is_generic_receiver(access: Node) -> bool:
    """Whether the access may be left entirely to the core, which then expects tagged elements."""
    receivers, site = access.inputs[0].type, access.call_site
    calls_unknown = site is not None and site.calls_unknown
    return calls_unknown or any(each.is_unknown or each.is_escaped for each in receivers.objects)


def is_appended_to(array: AbstractObject) -> bool:
    return INDEX in array.fields and any(writer.instr.op is ops.APPEND for writer in array.fields[INDEX].writers)


def may_be_sparse(array: AbstractObject) -> bool:
    """Whether it may keep elements outside its dense part. An append does that after the length has been raised."""
    return array.has_sparse_elements or (array.may_outgrow_elements and is_appended_to(array))


def _may_be_listed(owner: AbstractObject, field: Field) -> bool:
    """Whether the property may appear in a list of its owner's keys, which shows that it exists and in what order."""
    if not owner.is_enumerated:
        return False
    if owner.are_hidden_keys_listed or owner.is_escaped or owner.unknown_key_field is not None:
        return True
    return field.flags is None or field.flags == VARIED or bool(field.flags & model.ENUMERABLE)


def _is_presized(array: AbstractObject) -> bool:
    """Whether it is made with a length, or pushed to, rather than grown by stores past its end."""
    if array.is_unknown:
        return False
    return is_appended_to(array) or all(
        creator.instr.op is ops.NEW_ARRAY and creator.inputs[1].type.sole_number != 0 for creator in array.creators
    )


@final
class Layouts:
    def __init__(self, analysis: Analysis, core: CoreLibrary, checks_facts: bool) -> None:
        self._checks_facts = checks_facts  # Then slots are tagged and really stored to, so that a missing one shows.
        self.analysis = analysis
        self.core = core
        self.borrowing = Borrowing(analysis)
        self._objects: dict[AbstractObject, Layout] = {}
        self._scopes: dict[ScopeRecord | None, dict[Captured | None, SlotLocation]] = {}
        self._prototypes = {parent for each in analysis.heap.objects for parent in each.prototypes.type.objects}
        self._arrays = UnionFind()
        self._siblings = find_siblings(analysis)
        self._read_in_siblings = find_fields_read_in_siblings(analysis, self._siblings)
        self._float_arrays: set[AbstractObject] = set()
        self._group_arrays()
        self._assign_variable_slots()

    def is_live(self, owner: AbstractObject, field: Field) -> bool:
        """Whether the property must be kept, if it is ever made."""
        is_consulted = field.is_read or field.is_computed or (field.setters.type.kinds and field.setters.readers)
        is_kept = is_consulted or _may_be_listed(owner, field) or owner.is_unknown or field in self._read_in_siblings
        return field.may_exist and bool(is_kept)

    def is_constant(self, values: Type) -> bool:
        if values.sole_object is not None:
            return self.is_static(values.sole_object)
        is_special = values.kinds in (model.UNDEFINED, model.NULL, model.TRUE, model.FALSE)
        return (
            is_special
            or values.sole_number is not None
            or values.sole_bigint is not None
            or values.sole_key is not None
        )

    def is_static(self, target: AbstractObject) -> bool:
        return self.analysis.singletons.is_singleton(target)

    def get_initial_prototype(self, target: AbstractObject) -> Type | None:
        """The prototype that every object of the class starts with, if it is a constant."""
        return target.initial_prototypes if self.is_constant(target.initial_prototypes) else None

    def get_layout(self, target: AbstractObject) -> Layout:
        if target not in self._objects:
            self._objects[target] = self._lay_out(target)
        return self._objects[target]

    def _lay_out(self, target: AbstractObject) -> Layout:
        siblings = self._siblings.get_group(target)
        if len(siblings) > _MAX_SIBLINGS:  # The rows of a table, which are best left as static data.
            siblings = [target]
        shared = {key: [each.fields[key] for each in siblings if key in each.fields] for key in target.initial_order}
        live = {key: field for key, field in target.fields.items() if self.is_live(target, field) and is_named(key)}
        given = self._get_implicit_flags(target, live)
        inline = self._get_inline_flags(target, live, given)
        layout = Layout(self._get_header_size(target, inline), self.is_static(target))
        for key, flags in inline.items():
            field = live[key]
            is_private_data = is_private(key) and not field.values.type.kinds & model.ACCESSOR
            is_direct = self._is_stable(target, field) or is_private_data
            is_fixed = layout.is_static and is_direct and self._has_one_value(field)
            is_fixed &= (len(siblings) == 1 and not self._checks_facts) or field.values.type.kinds == model.ACCESSOR
            rep = Rep.TAGGED
            if is_direct and key not in given and not is_fixed and not self._checks_facts:
                rep = self._choose_slot_rep(siblings, shared.get(key) or [field])
            location = _make_location(layout.size, _get_alias_class(PROPERTIES, key), rep)
            layout.properties[key] = Property(location, flags, is_direct, is_fixed)
            layout.size += WORD_SIZE
        layout.spare_size = WORD_SIZE * self._count_spare_slots(
            target, [live[key] for key in live if key not in inline]
        )
        layout.size += layout.spare_size
        return layout

    def _count_spare_slots(self, target: AbstractObject, others: list[Field]) -> int:
        """An estimate of how many properties the core will add to an object. `others` have no slot of their own."""
        if target.is_builtin or (target.kind != model.PLAIN and not self.is_static(target)):
            return 0
        # The stores through the unknown object say little about this one.
        stored = [field for field in others if any(not each.inputs[0].type.saturated for each in field.writers)]
        if self.is_static(target):
            return min(len(stored), _MAX_STATIC_SPARE_SLOTS)
        constructed = sum(field.initial_flags is not None for field in stored)
        is_open = target.is_escaped and not target.initial_order and not constructed and target.constructor is None
        return max(constructed + min(len(stored) - constructed, _MAX_SPARE_SLOTS), _MIN_SPARE_SLOTS if is_open else 0)

    def _get_inline_flags(
        self, target: AbstractObject, live: dict[Key, Field], given: dict[Key, int]
    ) -> dict[Key, int]:
        """The properties that get a slot in the cell, in order."""
        inline = dict(given)
        is_in_order = True
        for key in target.initial_order:
            if key in live and key not in inline:
                field = live[key]
                flags = field.flags if self._is_stable(target, field) or is_private(key) else field.initial_flags
                is_in_order = is_in_order and flags != VARIED
                if is_in_order:
                    inline[key] = model.DATA_FLAGS if flags is None else flags
        for key, field in live.items():
            is_initial = key in (target.initial_keys or ())
            # An inline cache can't remember a search that passes a prototype's absent slot.
            has_capacity = len(inline) < _MAX_LATE_SLOTS and target not in self._prototypes
            fits = is_initial or self.is_static(target) or has_capacity
            # An absent slot is filled in place by any assignment, so its flags must be an assignment's.
            fits = fits and (is_initial or target.unknown_key_field is None or field.flags == model.DATA_FLAGS)
            if is_private(key) or (fits and not _may_be_listed(target, field) and self._is_stable(target, field)):
                inline.setdefault(key, field.flags or 0)
        return inline

    def _get_implicit_flags(self, target: AbstractObject, live: dict[Key, Field]) -> dict[Key, int]:
        """The live properties that the object comes with."""
        if target.static is None:
            return {key: flags for key, flags in get_implicit_keys(target).items() if key in live}
        members = ((key, target.static.member(key)) for key in target.static.list_member_keys() if key in live)
        return {key: member.flags for key, member in members if member is not None}

    def _is_stable(self, owner: AbstractObject, field: Field) -> bool:
        unknown_key_field = owner.unknown_key_field
        if (
            isinstance(field.key, str)
            and unknown_key_field
            and (unknown_key_field.is_deleted or unknown_key_field.flags not in (None, model.DATA_FLAGS))
        ):
            return False
        if field.flags is None or field.flags == VARIED or field.is_deleted:
            return False
        if field.values.type.kinds & model.ACCESSOR:
            return (self.is_static(owner) or is_private(field.key)) and self._has_one_value(field)
        return True

    def _has_one_value(self, field: Field) -> bool:
        if field.values.type.kinds != model.ACCESSOR:
            return self.is_constant(field.values.type)
        halves = (field.getters.type.without(model.UNDEFINED), field.setters.type.without(model.UNDEFINED))
        is_set_up_at_once = all(writer.is_in_initial_shape for writer in field.writers)
        return is_set_up_at_once and all(not half.kinds or self.is_constant(half) for half in halves)

    def _choose_slot_rep(self, owners: list[AbstractObject], fields: list[Field]) -> Rep:
        if any(field.is_shared for field in fields):
            return Rep.TAGGED  # The fast path of an inline cache reads no other.
        kinds = union(field.values.type for field in fields).kinds
        rep = choose_signature_rep(kinds & ~model.HOLE | model.UNDEFINED if kinds & model.HOLE else kinds)
        if rep is Rep.FLOAT:
            is_seen = any(each.all_keys_field or each.is_enumerated or each in self._prototypes for each in owners)
            return Rep.FLOAT64_OR_UNDEFINED if is_seen or any(field.is_reflected for field in fields) else Rep.FLOAT
        return Rep.TAGGED if rep is Rep.BOOL else rep

    def _get_header_size(self, target: AbstractObject, inline: dict[Key, int]) -> int:
        if target.kind != model.PLAIN:
            return self.core.get_struct(get_cell_record(target.kind)).size
        may_change = target.unknown_key_field or target.is_reparented or target.restricted.type.kinds or target.static
        may_change = may_change or target.is_escaped
        for key, field in target.fields.items():
            if field.is_deleted or field.is_computed or (key not in inline and self.is_live(target, field)):
                may_change = True
            elif field.flags is not None and field.writers and not is_private(key):
                is_intercepted = self.analysis.heap.get_interceptors(target, key)[0].kinds
                is_assigned = any(writer.instr.op is ops.SET for writer in field.writers)
                may_change = may_change or (is_intercepted and is_assigned) or (key in inline and field.flags == VARIED)
        return self.core.get_struct("ObjectCell" if may_change else "Cell").size

    def _group_arrays(self) -> None:
        """Group the arrays that meet at an access or share bytes. Arrays of different groups never alias."""
        tagged: set[AbstractObject] = set()
        for summary in self.analysis.saturation.summaries.values():
            self._arrays.unite([summary.unknown, *summary.members])
            tagged.update([summary.unknown, *summary.members])
        seen: set[frozenset[AbstractObject]] = set()
        for specialization in self.analysis.singletons.specializations:
            is_shared = specialization.function_info is not None and "shared" in specialization.function_info.tags
            for node in specialization.nodes:
                op = node.instr.op
                if op in (ops.CALL_SPREAD, ops.CONSTRUCT_SPREAD) and len(node.inputs) > 2:
                    tagged |= node.inputs[2].type.objects
                elif op in (ops.GET, ops.SET, ops.APPEND):
                    receiver = node.inputs[0].type
                    if receiver.kinds & model.LIST and is_generic_receiver(node):
                        tagged |= receiver.objects
                    is_indexed = op is ops.APPEND or node.inputs[1].type.kinds & model.NUMBER
                    if is_indexed and not is_shared and len(receiver.objects) > 1 and receiver.objects not in seen:
                        seen.add(receiver.objects)
                        self._arrays.unite(receiver.only(model.LIST).ordered)
                        for kind in TYPED_STORAGE:
                            if receiver.kinds & kind:
                                self._arrays.unite(receiver.only(kind).ordered)
        for array in self.analysis.heap.objects:
            self._arrays.unite([array, *array.viewed])
        self._arrays.unite(self.borrowing.shared)

        lists = [each for each in self.analysis.heap.objects if each.kind == model.ARRAY and each.static is None]
        numeric = [each for each in lists if self.get_element_type(each).is_within(model.NUMBER | model.UNDEFINED)]
        floating = {self._arrays.find_root(each) for each in numeric if self.get_element_type(each).kinds & FLOAT_HINTS}
        self._float_arrays = {
            each for each in numeric if self._arrays.find_root(each) in floating and each not in tagged
        }

    @staticmethod
    def get_element_type(array: AbstractObject) -> Type:
        field = array.fields.get(INDEX)
        return field.values.type.without(model.HOLE) if field else NOTHING

    def has_float_elements(self, array: AbstractObject) -> bool:
        return array in self._float_arrays

    def get_elements(self, arrays: list[AbstractObject]) -> Elements:
        """Of arrays that all keep their elements in the same form."""
        leaders = {self._arrays.find_root(each) for each in arrays}
        group = str(leaders.pop().number) if len(leaders) == 1 else ""
        if storage := TYPED_STORAGE.get(arrays[0].kind):
            kinds = model.LIKELY_FRACTION if storage.rep is Rep.FLOAT else model.LIKELY_INTEGER
            return Elements(Access(storage, 0, TYPED_ELEMENTS.get_subclass(group)), kinds)
        kinds = model.HOLE
        for array in arrays:
            kinds |= self.get_element_type(array).kinds
        storage = Storage.F64 if self.has_float_elements(arrays[0]) else Storage.I64
        access = Access(storage, 0, ARRAY_ELEMENTS.get_subclass(group))
        return Elements(access, kinds, group, all(map(_is_presized, arrays)), any(map(may_be_sparse, arrays)))

    def _assign_variable_slots(self) -> None:
        for number, (variable, slot) in enumerate(self.analysis.variables.items()):
            if slot.is_read and slot.values.type.kinds and not self.is_constant(slot.values.type):
                rep = choose_signature_rep(slot.values.type.kinds)
                self._add_variable(variable.record, variable, f"{variable.name}_{number}", rep)
        for record in self.analysis.scope_creators:
            if self.needs_scope(record.parent):
                self._add_variable(record, None, "parent", Rep.TAGGED)

    def _add_variable(self, record: ScopeRecord | None, variable: Captured | None, name: str, rep: Rep) -> None:
        locations = self._scopes.setdefault(record, {})
        offset = 0 if self.analysis.singletons.is_static_scope(record) else WORD_SIZE * len(locations)
        locations[variable] = _make_location(
            offset, _get_alias_class(VARIABLES, name), Rep.TAGGED if rep is Rep.BOOL else rep
        )

    def get_variables(self, record: ScopeRecord | None) -> dict[Captured | None, SlotLocation]:
        """The variables that need storage. None stands for the link to the parent scope."""
        return self._scopes.get(record, {})

    def needs_scope(self, record: ScopeRecord | None) -> bool:
        """Whether a closure made in this scope must point to it."""
        while record is not None:
            has_variables = any(variable is not None for variable in self.get_variables(record))
            if has_variables and not self.analysis.singletons.is_static_scope(record):
                return True
            record = record.parent
        return False
