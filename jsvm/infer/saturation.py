"""Saturation bounds the number of objects in a type, so that the analysis takes nearly linear time.

When a type variable would hold more than `limit` objects, those of its commonest kind *escape*, and the *unknown
object* of that kind takes their place. It stands for every escaped object of the kind, and absorbs any other that it
meets. This follows Wimmer and others, "Scaling Type-Based Points-to Analysis with Saturation" (PLDI 2024).

Escaped objects keep their own fields, and are also reached by property name:

    unknown.x          reads the `x` of every escaped object, and of their prototypes
    unknown.x = 1      stores to the `x` of every escaped object

So a name that few objects use still has a precise type, and objects that never escape lose nothing. Built-ins are only
read in this way. To modify one through an unknown object is a trap, or no method call in a large program would be
known.
"""

from collections import Counter, deque
from collections.abc import Callable
from typing import final

from jsvm.infer import types
from jsvm.infer.heap import Heap
from jsvm.infer.objects import INDEX, AbstractObject, Field
from jsvm.infer.solver import Priority, RuntimeVariable, Solver, Task, TypeVariable
from jsvm.infer.specializations import Node
from jsvm.infer.types import ANY_STRING, Type
from jsvm.ir import model, ops
from jsvm.ir.entities import Key

MAX_OBJECTS = 64
# Large sets are worth following only while that is cheap. Past this much work, a set that grows has the lower limit.
_FREE_WORK = 1_000_000
_MAX_OBJECTS_WHEN_BUSY = 10
_MAX_OBJECTS_IN_DYNAMIC_DATA = 36
_MIN_STUBS_IN_DYNAMIC_DATA = 4
_VALUES = model.PRIMITIVE | model.OBJECT
_DEFINITIONS = (ops.DEFINE, ops.DEFINE_ACCESSOR)


def _is_in_runtime(variable: TypeVariable) -> bool:
    """Objects meet there by accident, as when they may be printed, and few instructions read them."""
    return variable.specialization.is_runtime if isinstance(variable, Node) else isinstance(variable, RuntimeVariable)


def _is_dynamic_data(values: Type) -> bool:
    """Whether it comes from reads under unknown keys on several kinds of values. It would grow much further."""
    is_large = len(values.objects) > _MAX_OBJECTS_IN_DYNAMIC_DATA
    return is_large and sum(each.methods is not None for each in values.objects) >= _MIN_STUBS_IN_DYNAMIC_DATA


def _is_nearly_anything(values: Type) -> bool:
    has_any_string = values.kinds & model.STRING and values.strings is None
    return bool(values.saturated and has_any_string and values.kinds & model.NUMBER and values.kinds & model.FUNCTION)


@final
class Summary:
    """The escaped objects of one kind."""

    def __init__(self, heap: Heap, kind: int) -> None:
        self.members: list[AbstractObject] = []
        self.unknown = heap.new_summary(kind, "unknown")  # Includes the members' own properties.
        self.inherited = heap.new_summary(model.PLAIN, "unknown prototype")  # Includes those of their prototypes.
        self.stores = heap.new_summary(kind, "stores to unknown")  # Every member includes this.
        self.inherited_objects: set[AbstractObject] = set()
        self.prototypes = TypeVariable()  # Of the members, once the program asks for them as values.
        self.diverted_keys: set[Key] = set()
        # What has been done to every member so far, and so must be done to each new one.
        self.actions: dict[object, Callable[[AbstractObject], None]] = {}

        self.unknown.is_unknown = self.stores.is_store_summary = True
        self.unknown.type = Type(kind, objects=frozenset([self.unknown]), saturated=kind)
        self.unknown.store_target = self.stores
        self.unknown.length.type = types.INTEGER
        self.unknown.prototypes.type = self.inherited.type
        self.inherited.prototypes.type = types.NULL
        heap.inclusions.include(self.unknown, self.stores)
        heap.solver.connect(self.stores.restricted, self.unknown.restricted)

    def apply_to_members(self, name: object, action: Callable[[AbstractObject], None]) -> None:
        if name not in self.actions:
            self.actions[name] = action
            for member in list(self.members):
                action(member)


@final
class _PrototypeWatcher(Task):
    """Makes the prototypes of one object, as they become known, readable through a summary."""

    __slots__ = ("owner", "saturation", "summary")

    def __init__(self, saturation: Saturation, summary: Summary, owner: AbstractObject) -> None:
        super().__init__()
        self.saturation, self.summary, self.owner = saturation, summary, owner

    def run(self) -> None:
        for prototype in self.saturation.solver.read(self.owner.prototypes).ordered:
            self.saturation.add_inherited(self.summary, prototype)


@final
class _Top(Task):
    """The type of the variables that may hold nearly anything. Each change reaches them all, so it changes last."""

    def __init__(self, solver: Solver) -> None:
        super().__init__(Priority.LAST)
        self.type = types.of_kinds(model.NULLISH | model.BOOLEAN | model.STRING | model.NUMBER)
        self._solver = solver
        self._variables: set[TypeVariable] = set()
        self._additions: dict[Type, None] = {}

    def share(self, variable: TypeVariable, grown: Type) -> Type:
        """Returns the type that `variable` is to have."""
        if variable not in self._variables:
            self._variables.add(variable)
            self.successors.append(variable)
        self._additions[grown.only(_VALUES)] = None
        self._solver.schedule(self)
        return grown.join(self.type)

    def run(self) -> None:
        additions, self._additions = self._additions, {}
        self._solver.add(self, types.union(additions))


@final
class Saturation(Task):
    """As a task, it processes the objects that have just escaped."""

    def __init__(self, heap: Heap, on_escape: Callable[[AbstractObject], None], is_forced: bool) -> None:
        """With `is_forced`, every data object escapes as soon as it is stored or passed: a switch for tests."""
        super().__init__()
        self.heap, self.solver = heap, heap.solver
        self.summaries: dict[int, Summary] = {}
        self.escape_counts: Counter[Node] = Counter()  # By the node that was being evaluated.
        self._on_escape = on_escape
        self._is_forced = is_forced
        self._escaped: set[AbstractObject] = set()
        self._pending: deque[AbstractObject] = deque()
        self._top = _Top(self.solver)
        self.solver.object_limit = 0 if is_forced else _MAX_OBJECTS_WHEN_BUSY
        self.solver.saturate = self._saturate

    @property
    def is_polluted(self) -> bool:
        """Whether any property of an escaped object may hold an escaped object, as a computed key may name it."""
        summary = self.summaries.get(model.PLAIN)
        field = summary and summary.stores.unknown_key_field
        return field is not None and bool(field.values.type.saturated)

    def get_summary(self, kind: int) -> Summary:
        if kind not in self.summaries:
            self.summaries[kind] = summary = Summary(self.heap, kind)
            self._escaped.add(summary.unknown)
        return self.summaries[kind]

    def _saturate(self, variable: TypeVariable, grown: Type) -> Type:
        """The type that `variable` is to have, given that it must cover `grown`."""
        if not _is_nearly_anything(grown) or isinstance(variable, Node):
            return self._absorb(variable, grown, grown.saturated | self._choose_forced_kinds(variable, grown))
        # All such variables end up with nearly the same type. Sharing it spares each the many steps on the way.
        grown = self._absorb(variable, grown, grown.kinds & model.OBJECT)
        if variable is not self._top and grown is not variable.type:
            grown = self._top.share(variable, grown)
        return grown

    def _absorb(self, variable: TypeVariable, grown: Type, kinds: int) -> Type:
        """Replace the objects of `kinds`, and of any kind that is too numerous, by unknown objects."""
        limit = MAX_OBJECTS if self.solver.work < _FREE_WORK or _is_in_runtime(variable) else _MAX_OBJECTS_WHEN_BUSY
        if self.heap.stub in grown.objects and _is_dynamic_data(grown):
            kinds |= grown.kinds & model.OBJECT
        if len(grown.objects) > limit:
            counts = Counter(each.kind for each in grown.ordered if not each.kind & kinds)
            while counts.total() > limit:
                ((kind, _),) = counts.most_common(1)
                kinds |= kind
                del counts[kind]
        absorbed = [each for each in grown.objects if each.kind & kinds and not each.is_unknown]
        if not absorbed:
            return grown
        if escaping := [each for each in absorbed if each not in self._escaped]:
            self._escape(escaping)
            if isinstance(self.solver.current, Node):
                self.escape_counts[self.solver.current] += len(escaping)
        unknowns = [self.get_summary(kind).unknown for kind in model.split_kinds(kinds & ~grown.saturated)]
        objects = grown.objects.difference(absorbed).union(unknowns)
        saturated = Type(grown.kinds, grown.number, grown.strings, grown.symbols, objects, kinds, grown.bigint)
        return variable.type if variable.type.join(saturated) is variable.type else saturated

    def _choose_forced_kinds(self, variable: TypeVariable, grown: Type) -> int:
        if not self._is_forced or isinstance(variable, Node):
            return 0
        sole = grown.without(~model.OBJECT).sole_object
        return 0 if sole and (sole.is_builtin or sole.kind == model.FUNCTION) else grown.kinds & model.OBJECT

    def escape_stub_methods(self, is_called: Callable[[AbstractObject], bool]) -> bool:
        """The methods of an escaped stub escape only once they may be called. Returns whether any did."""
        functions = self.summaries[model.FUNCTION].members if model.FUNCTION in self.summaries else []
        methods = dict.fromkeys(filter(is_called, self.heap.stubs.list_methods(functions)))
        self._escape([each for each in methods if each not in self._escaped])
        return bool(self._pending)

    def _escape(self, objects: list[AbstractObject]) -> None:
        self._escaped.update(objects)
        self._pending += sorted(objects, key=lambda each: each.number)
        self.solver.schedule(self)

    def run(self) -> None:
        while self._pending:
            self._add_member(self._pending.popleft())

    def _add_member(self, member: AbstractObject) -> None:
        solver, summary = self.solver, self.get_summary(member.kind)
        member.is_escaped = True
        summary.members.append(member)
        summary.unknown.viewed.update({member: None} if member.kind & model.TYPED_ARRAY else {})
        self.heap.inclusions.include(summary.unknown, member)
        solver.connect(member.restricted, summary.unknown.restricted)
        solver.connect(member.proxies, summary.unknown.proxies)
        solver.connect(summary.unknown.is_foreign_target, member.is_foreign_target)
        solver.add(member.reordered, types.TRUE)  # Its flags are not final until `publish`.
        solver.add(member.rearranged, types.TRUE)
        solver.schedule(_PrototypeWatcher(self, summary, member))
        if member.is_builtin and member.kind & model.LIST:
            solver.add(summary.unknown.restricted, types.TRUE)
        if not member.is_protected:
            self.include_stores(member)
        for action in list(summary.actions.values()):
            action(member)
        self.heap.methods.on_escape(member)
        self._on_escape(member)

    def include_stores(self, member: AbstractObject) -> None:
        """Whatever is done through the unknown object may be done to `member`."""
        stores = self.summaries[member.kind].stores
        self.heap.inclusions.include(member, stores)
        for name in ("keys", "enumerable_keys", "prototypes", "restricted"):
            self.solver.connect(getattr(stores, name), getattr(member, name))

    def add_inherited(self, summary: Summary, prototype: AbstractObject) -> None:
        if prototype in summary.inherited_objects or prototype is summary.inherited:
            return
        summary.inherited_objects.add(prototype)
        self.heap.inclusions.include(summary.inherited, prototype)
        self.solver.connect(prototype.restricted, summary.inherited.restricted)
        self.solver.connect(prototype.proxies, summary.inherited.proxies)
        self.solver.schedule(_PrototypeWatcher(self, summary, prototype))
        if prototype.kind & (model.LIST | model.TYPED_ARRAY):  # Its length and its elements have no field.
            for key in ("length", INDEX):
                self.solver.add(self.heap.get_field(summary.inherited, key).values, types.NUMBER)

    def get_prototypes(self, unknown: AbstractObject) -> TypeVariable:
        """The prototypes of the escaped objects, as values. They may then escape in turn."""
        summary = self.summaries[unknown.kind]
        summary.apply_to_members("prototypes", lambda each: self.solver.connect(each.prototypes, summary.prototypes))
        return summary.prototypes

    def enumerate(self, unknown: AbstractObject, enumerable_only: bool) -> None:
        def enumerate_member(member: AbstractObject) -> None:
            self.heap.enumerate(member, enumerable_only)
            self.solver.connect(member.keys, unknown.keys)
            self.solver.connect(member.enumerable_keys, unknown.enumerable_keys)

        self.summaries[unknown.kind].apply_to_members(("enumerate", enumerable_only), enumerate_member)

    def divert(self, unknown: AbstractObject, key: Key) -> None:
        """An initializing store of `key` to an escaped object may fail to create the property."""

        def drop_initial_keys(member: AbstractObject) -> None:
            if key in (member.initial_keys or ()):
                self.heap.limit_initial_keys(member, set(), [])

        self.summaries[unknown.kind].apply_to_members(("divert", key), drop_initial_keys)

    def publish(self) -> None:
        """At the fixed point, tell each member what is done to it through its summary. Layouts depend on that."""
        self._publish_reads()
        for summary in self.summaries.values():
            stores, unknown = summary.stores, summary.unknown
            unknown.has_sparse_elements |= unknown.may_outgrow_elements
            for member in summary.members:
                if not member.is_protected:
                    self._publish_stores(stores, member, unknown.has_sparse_elements)
            unknown.has_sparse_elements |= any(member.has_sparse_elements for member in summary.members)
            if elements := unknown.fields.get(INDEX):
                for source in elements.sources:
                    elements.merge_flags(source.flags)

    def _publish_reads(self) -> None:
        fields = [field for each in self.heap.objects if each.is_summary for field in each.fields.values()]
        pending = [field for field in fields if field.is_read]
        for field in fields:
            for source in field.sources:
                source.is_shared = True
                if field.setters.readers and source.setters.type.kinds:
                    pending.append(source)
        seen = set(pending)
        while pending:
            field = pending.pop()
            field.is_read = True
            pending += [source for source in field.sources if source not in seen]
            seen.update(field.sources)

    def _publish_stores(self, stores: AbstractObject, member: AbstractObject, has_sparse_elements: bool) -> None:
        member.is_reparented |= stores.is_reparented
        member.has_sparse_elements |= has_sparse_elements or member.may_outgrow_elements
        if stores.unknown_key_field is not None:
            member.unknown_key_field = member.unknown_key_field or Field(ANY_STRING, types.NOTHING)
            member.unknown_key_field.merge_flags(stores.unknown_key_field.flags)
            member.unknown_key_field.is_deleted |= stores.unknown_key_field.is_deleted
        for key, field in member.fields.items():
            stored = stores.fields.get(key)
            if stored is None or not (stored.writers or stored.is_deleted):
                continue
            field.is_shared = field.is_computed = True
            field.is_deleted |= stored.is_deleted
            field.writers |= stored.writers
            is_redefined = any(writer.instr.op in _DEFINITIONS for writer in stored.writers)
            if is_redefined or field.may_be_hole or field.flags is None:
                field.merge_flags(stored.flags)
