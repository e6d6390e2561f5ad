"""Inclusion constraints between abstract objects: whatever a source has under a key, its target may have under it too.

Linking every key of every pair would be quadratic. So a source offers its keys to an index in the target, and two
fields are linked only when the target's is first used. A summary may have any key, and is asked for each that the
target uses.
"""

from typing import Protocol, final

from jsvm.infer.objects import AbstractObject, Field, get_field_key, get_implicit_keys
from jsvm.infer.solver import Solver, Task
from jsvm.infer.types import ANY_STRING
from jsvm.ir import model
from jsvm.ir.entities import Key


class FieldFactory(Protocol):
    def get_field(self, owner: AbstractObject, key: Key) -> Field: ...

    def observe(self, owner: AbstractObject, key: Key) -> Field: ...


@final
class _Sources:
    """What one target includes."""

    __slots__ = ("by_key", "objects", "summaries")

    def __init__(self) -> None:
        self.objects: dict[AbstractObject, None] = {}
        self.summaries: list[AbstractObject] = []
        self.by_key: dict[Key, list[AbstractObject]] = {}  # For the keys that the target has no field for yet.


@final
class _CopyEdge(Task):
    """A copy takes the source's data values, but not its accessors or its absence."""

    __slots__ = ("solver", "source", "target")

    def __init__(self, solver: Solver, source: Field, target: Field) -> None:
        super().__init__()
        self.solver, self.source, self.target = solver, source, target

    def run(self) -> None:
        values = self.solver.read(self.source.values)
        self.solver.add(self.target.values, values.without(model.HOLE | model.ACCESSOR))


@final
class Inclusions:
    def __init__(self, solver: Solver, heap: FieldFactory) -> None:
        self._solver = solver
        self._heap = heap
        self._sources: dict[AbstractObject, _Sources] = {}
        self._targets: dict[AbstractObject, list[AbstractObject]] = {}

    def is_involved(self, owner: AbstractObject) -> bool:
        return owner in self._sources or owner in self._targets

    def include(self, target: AbstractObject, source: AbstractObject) -> None:
        pending = [(target, source)]
        while pending:
            target, source = pending.pop()
            sources = self._sources.get(target) or self._sources.setdefault(target, _Sources())
            if source is target or source in sources.objects:
                continue
            sources.objects[source] = None
            self._link_objects(target, source, sources)
            # An ordinary object has no field for a key that it only includes, so the relation is closed here.
            if not source.is_summary and source in self._sources:
                pending += [(target, each) for each in self._sources[source].objects]
            if not target.is_summary:
                pending += [(each, source) for each in self._targets.get(target, ())]

    def on_new_field(self, owner: AbstractObject, field: Field) -> None:
        if sources := self._sources.get(owner):
            for source in (*sources.by_key.pop(field.key, ()), *sources.summaries):
                self._link_fields(owner, field, source)
        for target in tuple(self._targets.get(owner, ())):
            self._offer_key(target, owner, field.key)

    def on_new_unknown_key_field(self, owner: AbstractObject) -> None:
        for target in tuple(self._targets.get(owner, ())):
            self._offer_unknown_key(target, owner)

    def on_new_all_keys_field(self, owner: AbstractObject, field: Field) -> None:
        for source in tuple(self._sources[owner].objects) if owner in self._sources else ():
            self._link_fields(owner, field, source)

    def _link_objects(self, target: AbstractObject, source: AbstractObject, sources: _Sources) -> None:
        if source.is_summary:
            sources.summaries.append(source)
            for field in list(target.fields.values()):
                self._link_fields(target, field, source)
        else:
            self._targets.setdefault(source, []).append(target)
            implicit = source.static.list_member_keys() if source.static else get_implicit_keys(source)
            for key in dict.fromkeys([*source.fields, *map(get_field_key, implicit)]):
                self._offer_key(target, source, key)
            if source.unknown_key_field is not None:
                self._offer_unknown_key(target, source)
        if target.all_keys_field is not None:
            self._link_fields(target, target.all_keys_field, source)

    def _offer_key(self, target: AbstractObject, source: AbstractObject, key: Key) -> None:
        if key in target.fields:
            self._link_fields(target, target.fields[key], source)
        else:
            self._sources[target].by_key.setdefault(key, []).append(source)

    def _offer_unknown_key(self, target: AbstractObject, source: AbstractObject) -> None:
        get_field = self._heap.get_field
        self._connect(target, get_field(target, ANY_STRING), source, get_field(source, ANY_STRING))

    def _link_fields(self, target: AbstractObject, field: Field, source: AbstractObject) -> None:
        is_all_keys = field.key is ANY_STRING
        other = self._heap.observe(source, ANY_STRING) if is_all_keys else self._heap.get_field(source, field.key)
        self._connect(target, field, source, other)

    def _connect(self, target: AbstractObject, field: Field, source: AbstractObject, other: Field) -> None:
        if other in field.sources or field.is_permanent:
            return
        field.sources[other] = None
        if (target.is_summary and not target.is_store_summary) or source.is_store_summary:
            other.flow_into(field, self._solver)
        else:
            self._solver.schedule(_CopyEdge(self._solver, other, field))
