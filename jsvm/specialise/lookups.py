"""Works out at compile time how a property with a constant key is found, for one class of receivers."""

from enum import Enum, auto
from typing import NamedTuple

from jsvm.infer.heap import Lookup
from jsvm.infer.objects import AbstractObject, is_private
from jsvm.infer.types import Type
from jsvm.ir import model
from jsvm.ir.entities import Key
from jsvm.specialise.layouts import Layouts, SlotLocation


class Found(Enum):
    """How a search ends, if none of its probes finds anything."""

    PRESENT = auto()  # The last probe can't miss.
    CONSTANT = auto()
    GETTER = auto()
    MISSING = auto()
    GENERIC = auto()


class Probe(NamedTuple):
    holder: AbstractObject | None  # A static prototype, or None for the receiver.
    location: SlotLocation


class Plan(NamedTuple):
    probes: tuple[Probe, ...]
    outcome: Found
    known: Type | None = None  # The constant, or the getter.


GENERIC = Plan((), Found.GENERIC)


def _canonicalize(values: Type) -> Type:
    """So that equal plans compare equal."""
    return values.sole_object.type if values.sole_object else values


def plan_read(layouts: Layouts, receiver: AbstractObject, key: Key) -> Plan:
    heap = layouts.analysis.heap
    found = Lookup()
    heap.lookup(receiver, key, found)
    if not found.getters.kinds and not found.may_miss and layouts.is_constant(found.values):
        return Plan((), Found.CONSTANT, _canonicalize(found.values))
    if not found.getters.kinds and not found.values.kinds:
        return Plan((), Found.MISSING)

    probes: list[Probe] = []
    holder = receiver
    while not (holder.is_unknown or heap.get_exotic_type(holder, key)):
        field = heap.get_field(holder, key)
        if field.may_exist:
            entry = layouts.get_layout(holder).properties.get(key)
            if entry is None or not entry.is_direct:
                break
            if field.values.type.kinds == model.ACCESSOR:
                return Plan(tuple(probes), Found.GETTER, _canonicalize(field.getters.type.without(model.UNDEFINED)))
            if field.values.type.kinds & model.ACCESSOR:
                break
            if layouts.is_constant(field.values.type):
                return Plan(tuple(probes), Found.CONSTANT, _canonicalize(field.values.type))
            probes.append(Probe(None if holder is receiver else holder, entry.location))
            if not field.may_be_hole:
                return Plan(tuple(probes), Found.PRESENT)
        parents = holder.prototypes.type
        if parents.kinds == model.NULL or is_private(key) or not _is_inherited(layouts, holder, key):
            return Plan(tuple(probes), Found.MISSING)
        if parents.sole_object is None or not layouts.is_static(parents.sole_object):
            break
        holder = parents.sole_object
    return GENERIC


def plan_shared_read(layouts: Layouts, receivers: list[AbstractObject], key: Key) -> Plan | None:
    """One load, if every class always has the property in the same slot."""
    locations = set()
    for receiver in receivers:
        if receiver.is_unknown:
            return None
        entry = layouts.get_layout(receiver).properties.get(key)
        if entry is None or not entry.is_direct:
            return None
        if receiver.fields[key].values.type.kinds & (model.HOLE | model.ACCESSOR):
            return None
        locations.add(entry.location)
    return Plan((Probe(None, locations.pop()),), Found.PRESENT) if len(locations) == 1 else None


def _is_inherited(layouts: Layouts, holder: AbstractObject, key: Key) -> bool:
    found = Lookup()
    for parent in holder.prototypes.type.ordered:
        layouts.analysis.heap.lookup(parent, key, found)
    return bool(found.values.kinds or found.getters.kinds)


def find_certain_setter(layouts: Layouts, receiver: AbstractObject, key: Key) -> AbstractObject | None:
    """The setter that an assignment always runs, if there is one."""
    holder: AbstractObject | None = receiver
    while holder is not None:
        field = layouts.analysis.heap.get_field(holder, key)
        if field.may_exist:
            entry = layouts.get_layout(holder).properties.get(key)
            is_sure = entry is not None and entry.is_direct and field.values.type.kinds == model.ACCESSOR
            return field.setters.type.without(model.UNDEFINED).sole_object if is_sure else None
        holder = None if holder.is_reparented else holder.prototypes.type.sole_object
    return None
