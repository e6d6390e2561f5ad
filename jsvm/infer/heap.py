"""The abstract heap: it makes objects and their fields on demand, and follows reads and stores along prototypes."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import final

from jsvm.infer import types
from jsvm.infer.inclusion import Inclusions
from jsvm.infer.methods import MethodIndex
from jsvm.infer.objects import (
    INDEX,
    VARIED,
    AbstractObject,
    Field,
    get_field_key,
    get_implicit_keys,
    is_named,
    is_private,
)
from jsvm.infer.solver import Solver, TypeVariable
from jsvm.infer.specializations import Node
from jsvm.infer.stubs import Stubs
from jsvm.infer.types import ANY_STRING, Type
from jsvm.ir import model, ops
from jsvm.ir.entities import BigInt, Key, Member, Realm, StaticError, StaticObject, Symbol
from jsvm.ir.graph import Constant, Special

_SPECIALS = {
    Special.UNDEFINED: types.UNDEFINED,
    Special.NULL: types.NULL,
    Special.HOLE: types.HOLE,
    Special.UNSET: types.NOTHING,
}
_WRAPPERS = {
    model.STRING: "String",
    model.NUMBER: "Number",
    model.BOOLEAN: "Boolean",
    model.SYMBOL: "Symbol",
    model.BIGINT: "BigInt",
}
_MIN_PREFIX_LENGTH = 3
# Built-in accessors that a path such as `items.size` reads as data. Each has a small getter that returns a primitive.
_DATA_ACCESSORS = ("size", "length", "byteLength", "source", "description")
_MAX_PRECISE_SEARCH_WORK = 400
_EXOTIC_KINDS = model.LIST | model.TYPED_ARRAY
_PRESENT_KINDS = ~(model.HOLE | model.ACCESSOR)


def _may_be_concatenated(name: str, is_spelled: Callable[[str], bool]) -> bool:
    """Whether literals give a long prefix of `name`, or its first and last words, as in `"to" + kind + "Case"`."""
    if any(is_spelled(name[:length]) for length in range(_MIN_PREFIX_LENGTH, len(name))):
        return True
    word_starts = [index for index, letter in enumerate(name) if letter.isupper()]
    return any(is_spelled(name[index:]) for index in word_starts) and is_spelled(name[: word_starts[0]])


@final
class Lookup:
    """What reading a property may find."""

    __slots__ = ("getters", "may_miss", "values")

    def __init__(self) -> None:
        self.values = types.NOTHING
        self.getters = types.NOTHING
        self.may_miss = False


@final
class ChainSearch:
    """Shared by the searches that one rule makes from many receivers, so that it takes linear time.

    Once they have used up a budget, each search skips the prototypes that an earlier one has visited. The caller then
    attributes all that has been found to each further receiver.
    """

    __slots__ = ("_solver", "_visited", "_work_limit")

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._work_limit = solver.work + _MAX_PRECISE_SEARCH_WORK
        self._visited: dict[Key, set[AbstractObject]] = {}

    @property
    def is_merging(self) -> bool:
        return bool(self._visited)

    def get_visited(self, key: Key) -> set[AbstractObject]:
        return self._visited.setdefault(key, set()) if self._solver.work > self._work_limit else set()


@final
class Heap:
    def __init__(self, solver: Solver, realm: Realm) -> None:
        self.solver = solver
        self.realm = realm
        self.objects: list[AbstractObject] = []
        self.statics: dict[StaticObject, AbstractObject] = {}
        self._builtins: dict[str, AbstractObject] = {}
        self.has_proxies = TypeVariable()  # TRUE once the program may create one.
        self._forwarded_names: set[str] = set()
        self._compared_functions: set[StaticObject] = set()
        self.stubs = Stubs(solver, self)
        self.stub: AbstractObject | None = None  # The class of the built-in functions that are not compiled.
        self.named_receivers: dict[Node, list[AbstractObject]] = {}  # Built-ins; see named_builtins.py.
        self.replaced_globals: dict[str, TypeVariable] = {}  # TRUE if a computed key may change that built-in global.
        self.inclusions = Inclusions(solver, self)
        self.methods = MethodIndex(solver)
        self.may_resize_buffers = TypeVariable()  # Empty until the program reaches a resize or a detachment.
        self.opens_builtins = False
        self.has_builtin_setters = TypeVariable()  # TRUE once the program may give a built-in a setter.
        self.is_frozen = False  # Once the analysis has finished, queries record nothing.

    def new_object(self, kind: int, label: str) -> AbstractObject:
        self.objects.append(AbstractObject(len(self.objects) + 1, kind, label))
        return self.objects[-1]

    def new_summary(self, kind: int, label: str) -> AbstractObject:
        summary = self.new_object(kind, label)
        summary.is_summary = True
        return summary

    def add_prototypes(self, target: AbstractObject, prototypes: Type) -> None:
        target.initial_prototypes = target.initial_prototypes.join(prototypes)
        self.solver.add(target.prototypes, prototypes)

    def get_static(self, static: StaticObject) -> AbstractObject:
        if static not in self.statics:
            target = self.statics[static] = self.new_object(static.kind, static.name)
            target.static, target.function_info = static, static.function_info
            if self.opens_builtins:
                self._open_builtin(target)
            parent = static.prototype()
            self.add_prototypes(target, self.get_static(parent).type if parent else types.NULL)
            if static.kind == model.ARRAY:
                for key in static.list_member_keys():
                    self._load_member(target, self.get_field(target, INDEX), key)
        return self.statics[static]

    def open_builtins(self) -> None:
        """From now on, admit every change to a built-in."""
        self.opens_builtins = True
        for each in self.statics.values():
            self._open_builtin(each)

    def _open_builtin(self, builtin: AbstractObject) -> None:
        if builtin.kind != model.ARRAY:  # The runtime's arrays stay constant tables.
            builtin.is_open = True
            self.solver.add(builtin.changed, types.TRUE)

    def get_builtin(self, path: str) -> AbstractObject:
        if path not in self._builtins:
            self._builtins[path] = self.get_static(self.realm.builtin(path))
        return self._builtins[path]

    def get_wrapper_prototypes(self, kinds: int) -> Iterator[tuple[int, AbstractObject]]:
        """For each family of primitives among these kinds, the family and where its methods are."""
        return ((mask, self.get_builtin(f"{name}.prototype")) for mask, name in _WRAPPERS.items() if kinds & mask)

    def get_constant_type(self, constant: Constant) -> Type:
        value = constant.value
        if isinstance(value, bool):
            return types.TRUE if value else types.FALSE
        if isinstance(value, float | int):
            return types.of_number(float(value))
        if isinstance(value, str | Symbol):
            return types.of_key(value)
        if isinstance(value, BigInt):
            return types.of_bigint(value.value)
        if isinstance(value, Special):
            return _SPECIALS[value]
        return (
            types.STATIC_ERROR
            if isinstance(value, StaticError)
            else self.get_static(constant.get_value(StaticObject)).type
        )

    def get_field(self, owner: AbstractObject, key: Key) -> Field:
        """The field to store to. To read under an unknown string, use `observe`."""
        if key is ANY_STRING:
            return owner.unknown_key_field or self._make_unknown_key_field(owner)
        field = owner.fields.get(key)
        if field is None:
            is_present = owner.is_store_summary or (owner.initial_keys is not None and key in owner.initial_keys)
            field = Field(key, types.NOTHING if is_present else types.HOLE)
            if self.is_frozen:
                return self._detach_field(owner, field)
            owner.fields[key] = field
            if owner.static is not None and is_named(key):
                self._load_member(owner, field, key)
            elif owner.static is not None and key is INDEX and owner.kind != model.ARRAY:
                self._load_numeric_members(owner, field)
            elif owner.kind == model.FUNCTION or owner.constructor is not None:
                self._load_implicit(owner, field)
            if isinstance(key, str) or key is INDEX:
                if owner.unknown_key_field is not None and not field.is_permanent:
                    owner.unknown_key_field.flow_into(field, self.solver)
                if owner.all_keys_field is not None:
                    self.stubs.connect(owner, field, owner.all_keys_field)
                    field.is_read = True
            self.inclusions.on_new_field(owner, field)
        return field

    def _detach_field(self, owner: AbstractObject, field: Field) -> Field:
        """For a key that the analysis never used with this object, and so only a computed store can have created."""
        if owner.unknown_key_field is not None and (isinstance(field.key, str) or field.key is INDEX):
            field.values.type = field.values.type.join(owner.unknown_key_field.values.type)
            field.getters.type = owner.unknown_key_field.getters.type
            field.setters.type = owner.unknown_key_field.setters.type
        return field

    def observe(self, owner: AbstractObject, key: Key) -> Field:
        """The field to read from."""
        field = owner.fields.get(key) or self._get_visible_field(owner, key)
        field.is_read = field.is_read or not self.is_frozen
        return field

    def _get_visible_field(self, owner: AbstractObject, key: Key) -> Field:
        return (
            (owner.all_keys_field or self._make_all_keys_field(owner))
            if key is ANY_STRING
            else self.get_field(owner, key)
        )

    def store(
        self, owner: AbstractObject, key: Key, value: Type, flags: int | None, writer: Node | None = None
    ) -> Field:
        """Record that the property may get this value, and be made with these flags. With None, it is not made."""
        owner = owner.store_target
        field = self.get_field(owner, key)
        if field.is_permanent:
            return field
        if value.kinds == model.FUNCTION and value.sole_object is not None and is_named(key):
            self.methods.add(value.sole_object, key)
        if flags is not None and writer is not None and (writer.is_in_initial_shape or writer.instr.op is ops.NEW_COPY):
            field.initial_flags = flags if field.initial_flags in (None, flags) else VARIED
        if flags is not None:
            self._set_flags(field, flags)
        if key is ANY_STRING and value.kinds & model.FUNCTION:
            value = self.stubs.substitute_stored(value)
        if key == "undefined" and value.kinds & model.NUMBER:
            # Comes from `a[b[i]] = x`, and says nothing about the numbers that `a` usually holds.
            value = value.without(model.NUMBER).join(types.INTEGER)
        self.solver.add(field.get_destination(writer), value)
        if not is_private(key):
            name = types.STRING if key is INDEX else types.of_key(key)
            if key is ANY_STRING and writer is not None:  # The writer may know its keys, though they are many.
                name = (
                    writer.inputs[1].type.only(model.STRING)
                    if writer.inputs[1].type.is_within(model.STRING | model.SYMBOL)
                    else name
                )
            self.solver.add(owner.keys, name)
            if flags is not None and flags & model.ENUMERABLE:
                self.solver.add(owner.enumerable_keys, name)
        return field

    def is_implicit(self, owner: AbstractObject, key: Key) -> bool:
        """Whether the object comes with this property, with no instruction to make it."""
        if owner.static is not None:
            return is_named(key) and owner.static.member(key) is not None
        return key in get_implicit_keys(owner)

    def delete(self, owner: AbstractObject, key: Key) -> None:
        self.observe(owner, key)
        field = self.get_field(owner.store_target, key)
        if not field.is_permanent:
            field.is_deleted = True
            self.solver.add(field.values, types.HOLE)

    def limit_initial_keys(self, owner: AbstractObject, keys: set[Key], order: list[Key]) -> None:
        """Some objects of this class start with no more than these keys."""
        if owner.initial_keys is None:
            owner.initial_keys, owner.initial_order = set(keys), list(order)
            return
        lost = owner.initial_keys - keys
        if lost:
            for key, field in list(owner.fields.items()):
                if key in lost and not self.is_implicit(owner, key):
                    self.solver.add(field.values, types.HOLE)
        owner.initial_keys &= keys
        agreeing = takewhile(lambda pair: pair[0] == pair[1], zip(owner.initial_order, order, strict=False))
        common = [key for key, _ in agreeing]
        if len(common) < len(owner.initial_order):
            self.solver.add(owner.reordered, types.TRUE)
        owner.initial_order = common

    def walk_chain(
        self, start: AbstractObject, key: Key, search: ChainSearch | None = None
    ) -> Iterator[tuple[AbstractObject, Field] | None]:
        """The fields that a read may consult, and None if it may find nothing."""
        pending, seen = [start], search.get_visited(key) if search else set()
        is_inherited = not is_private(key)
        for holder in pending:
            field = self.observe(holder, key)
            values = self.solver.read(field.values)
            yield holder, field
            if values.kinds & model.HOLE:
                parents = self.solver.read(holder.prototypes)
                if parents.kinds & model.NULL or not is_inherited:
                    yield None
                if is_inherited and not parents.objects <= seen:
                    pending += [parent for parent in parents.ordered if parent not in seen]
                    seen |= parents.objects

    def lookup(
        self, start: AbstractObject, key: Key, found: Lookup, is_own: bool = False, search: ChainSearch | None = None
    ) -> None:
        if start.kind & _EXOTIC_KINDS and (exotic := self.get_exotic_type(start, key)):
            found.values = found.values.join(exotic)
            if key is not ANY_STRING:
                return
        for step in self.walk_chain(start, key, search):
            if step is None:
                found.may_miss = True
                continue
            holder, field = step
            values = field.values.type
            if values.kinds & model.ACCESSOR:
                found.getters = found.getters.join(self.solver.read(field.getters))
            if holder.kind & _EXOTIC_KINDS and holder is not start and (exotic := self.get_exotic_type(holder, key)):
                values = values.join(exotic)
            if values.kinds & _PRESENT_KINDS:
                found.values = found.values.join(values.only(_PRESENT_KINDS))
            if is_own:
                return

    def get_exotic_type(self, owner: AbstractObject, key: Key) -> Type | None:
        """The type of a property that the object's kind gives it: a length, or a typed array's element."""
        if owner.kind & model.TYPED_ARRAY:
            if key is INDEX or key is ANY_STRING:
                if owner.kind & model.BIGINT_ARRAY:
                    return types.BIGINT.join(types.UNDEFINED)
                is_float = owner.kind & model.FLOAT_ARRAY
                return (types.FRACTION if is_float else types.INTEGRAL32).join(types.UNDEFINED)
            if key == "length" and self.has_plain_length(owner):
                return self.solver.read(owner.length)
        elif owner.kind & model.LIST and (key == "length" or key is ANY_STRING):
            return types.INTEGRAL32
        return None

    def has_plain_length(self, typed_array: AbstractObject) -> bool:
        """Whether `length` always resolves to the built-in getter."""
        base = self.get_builtin("Uint8Array.prototype").initial_prototypes.sole_object
        chain = [typed_array]
        for holder in chain:
            parents = self.solver.read(holder.prototypes)
            if (
                self.solver.read(self.get_field(holder, "length").values).kinds & ~model.HOLE
                or parents.kinds & model.NULL
            ):
                return False
            chain += [each for each in parents.ordered if each not in chain and each is not base]
        return True

    def get_interceptors(self, start: AbstractObject, key: Key, search: ChainSearch | None = None) -> tuple[Type, bool]:
        """The setters that an assignment may run, with undefined if it may be rejected; and whether it may store."""
        pending, seen = [start], search.get_visited(key) if search else set()
        setters, may_store = types.NOTHING, search is not None and search.is_merging
        for holder in pending:
            field = holder.fields.get(key) or self._get_visible_field(holder, key)
            own = self.solver.read(field.setters)
            if self.solver.read(holder.restricted).kinds and not is_private(key):
                own = own.join(types.UNDEFINED)
            setters = setters.join(own)
            if own.kinds and self.solver.read(field.values).kinds == model.ACCESSOR:
                # A data property nearer to `start` shadows the accessor.
                nearer = (self.solver.read(self._get_visible_field(each, key).values) for each in pending)
                may_store = may_store or any(each.kinds & ~(model.HOLE | model.ACCESSOR) for each in nearer)
                continue
            parents = types.NULL if is_private(key) else self.solver.read(holder.prototypes)
            is_found = holder is not start and own.kinds and self.solver.read(field.values).kinds & ~model.HOLE
            may_store = may_store or bool(parents.kinds & model.NULL or is_found or (holder is start and own.kinds))
            if not parents.objects <= seen:
                pending += [parent for parent in parents.ordered if parent not in seen]
                seen |= parents.objects
        return setters, may_store or self.get_field(start, key).flags is not None

    def keep_shadowing_properties(self, start: AbstractObject, key: Key, search: ChainSearch) -> None:
        """A data property that nothing reads still needs a slot if it hides a setter or a read-only property."""
        for _ in self.walk_chain(start, key, search):
            pass

    def may_divert(self, start: AbstractObject, key: Key) -> bool:
        """Whether the first assignment to a new object may fail to make the property."""
        if self.solver.read(self.get_field(start, key).values).kinds & model.ACCESSOR:
            return True
        return any(self.get_interceptors(parent, key)[0].kinds for parent in self.solver.read(start.prototypes).ordered)

    def get_element_type(self, lists: Type) -> Type:
        values = (self.solver.read(self.observe(each, INDEX).values) for each in lists.ordered)
        return types.union(values).without(model.HOLE | model.ACCESSOR)

    def inherits(self, starts: Type, prototypes: Type, is_one: bool) -> Type:
        """Whether one of the prototypes is on their chains. The answer is certain only if they are one object."""
        if starts.saturated or prototypes.saturated:
            return types.BOOLEAN
        may_find = may_miss = False
        sought = prototypes.sole_object if is_one else None
        pending, seen = list(starts.ordered), set(starts.objects)
        for holder in pending:
            parents = self.solver.read(holder.prototypes)
            if parents.saturated:
                return types.BOOLEAN
            may_find = may_find or self.stubs.may_be_same(parents, prototypes)
            may_miss = may_miss or bool(parents.kinds & model.NULL)
            pending += [each for each in parents.ordered if each not in seen and each is not sought]
            seen |= parents.objects
        return types.of_truth(may_find, may_miss)

    def enumerate(self, owner: AbstractObject, enumerable_only: bool) -> None:
        """Every property must now exist at run time, in order."""
        owner.is_enumerated = True
        owner.are_hidden_keys_listed |= not enumerable_only
        if owner.kind & (model.LIST | model.TYPED_ARRAY):
            self.solver.add(owner.keys, types.STRING)
            self.solver.add(owner.enumerable_keys, types.STRING)
        if not enumerable_only and owner.static is not None:
            self.observe(owner, ANY_STRING)
            for key in owner.static.list_member_keys():
                if isinstance(key, Symbol):
                    self.get_field(owner, key)
                self.solver.add(owner.keys, types.NOTHING if is_private(key) else types.of_key(key))
        elif not enumerable_only:
            self.load_members(owner)
            self.solver.add(owner.keys, types.union(map(types.of_key, get_implicit_keys(owner))))

    def add_forwarded_name(self, name: str) -> None:
        """A proxy's trap receives `name`, so a computed key may name a built-in method that no literal spells."""
        if name not in self._forwarded_names:
            self._forwarded_names.add(name)
            for static, owner in list(self.statics.items()):
                if owner.all_keys_field is not None and static.member(name) is not None:
                    self.get_field(owner, get_field_key(name))

    def note_comparison(self, first: Type, second: Type) -> None:
        """A built-in that is compared with the stub must not be behind it, as `Object` is in `data[key] === Object`."""
        for stubbed, other in ((first, second), (second, first)):
            for each in other.only(model.FUNCTION).ordered if self.stub in stubbed.objects else ():
                if each.static is not None and each.static not in self._compared_functions:
                    self._compared_functions.add(each.static)
                    for owner in [each for each in self.statics.values() if each.all_keys_field is not None]:
                        for name, member in self._list_unloaded_members(owner):
                            if member.value is not None and member.value.value is each.static:
                                self.get_field(owner, get_field_key(name))

    def _list_unloaded_members(self, owner: AbstractObject) -> Iterator[tuple[str, Member]]:
        assert owner.static is not None
        for key in owner.static.list_member_keys():
            if isinstance(key, str) and key not in owner.fields and (member := owner.static.member(key)):
                yield key, member

    def load_members(self, owner: AbstractObject) -> None:
        for key in owner.static.list_member_keys() if owner.static else get_implicit_keys(owner):
            self.get_field(owner, get_field_key(key))

    def _set_flags(self, field: Field, flags: int) -> None:
        field.merge_flags(flags)
        if flags == VARIED or not flags & (model.WRITABLE | model.IS_ACCESSOR):
            self.solver.add(field.setters, types.UNDEFINED)

    def _make_unknown_key_field(self, owner: AbstractObject) -> Field:
        owner.unknown_key_field = Field(ANY_STRING, types.NOTHING)
        self.get_field(owner, INDEX)
        for field in list(owner.fields.values()):
            if (isinstance(field.key, str) or field.key is INDEX) and not field.is_permanent:
                owner.unknown_key_field.flow_into(field, self.solver)
        self.inclusions.on_new_unknown_key_field(owner)
        return owner.unknown_key_field

    def _make_all_keys_field(self, owner: AbstractObject) -> Field:
        """Of a built-in's methods, this holds those whose names the program spells, and a stub for the rest.

        Otherwise any dictionary would reach all of Object, and through it most of the runtime.
        """
        all_keys_field = owner.all_keys_field = Field(
            ANY_STRING, types.NOTHING if owner.is_store_summary else types.HOLE
        )
        for field in list(owner.fields.values()):
            if isinstance(field.key, str) or field.key is INDEX:
                self.stubs.connect(owner, field, all_keys_field)
                field.is_read = True
        self.get_field(owner, INDEX)
        self.inclusions.on_new_all_keys_field(owner, all_keys_field)
        if owner.static is None:
            self.load_members(owner)
            return all_keys_field
        for key in owner.static.list_member_keys():
            if isinstance(key, str) and key not in owner.fields:
                member = owner.static.member(key)
                if member is None or self._may_be_named(key, member):
                    self.get_field(owner, get_field_key(key))
                elif member.flags & model.IS_ACCESSOR:
                    getter, setter = self.get_partial_accessor(key) or (self._get_stub(), self._get_stub())
                    self.solver.add(all_keys_field.getters, getter)
                    self.solver.add(all_keys_field.setters, setter)
                    self.solver.add(all_keys_field.values, types.ACCESSOR)
                else:
                    self.solver.add(all_keys_field.values, self._get_stub())
        return all_keys_field

    def _may_be_named(self, name: str, member: Member) -> bool:
        """Whether a computed key may name this member. A method needs literals from which its name can be built."""
        value = member.value and member.value.value
        is_function = isinstance(value, StaticObject) and value.kind == model.FUNCTION
        if self.realm.is_spelled(name) or name in self._forwarded_names or not (is_function or member.value is None):
            return True
        if (is_function and value in self._compared_functions) or (member.value is None and name in _DATA_ACCESSORS):
            return True
        if not _may_be_concatenated(name, self.realm.is_spelled):
            return False
        info = value.function_info if isinstance(value, StaticObject) else None
        return info is None or info.body(False).entry.terminator.op is not ops.TRAP

    def get_partial_accessor(self, name: str) -> tuple[Type, Type] | None:
        """The getter and the setter that stand for a built-in accessor that no literal names, unless the stub does."""
        if name != "__proto__":
            return None
        getter, setter = map(self.realm.operator, ("getDictionaryPrototype", "setDictionaryPrototype"))
        return self.get_static(getter).type, self.get_static(setter).type

    def _get_stub(self) -> Type:
        """Any built-in function that is not compiled. Calling it is a trap."""
        self.stub = self.stub or self.new_stub()
        return self.stub.type

    def new_stub(self) -> AbstractObject:
        stub = self.new_object(model.FUNCTION, "built-in function")
        self.add_prototypes(stub, self.get_builtin("Function.prototype").type)
        self.load_members(stub)
        return stub

    def _load_member(self, owner: AbstractObject, field: Field, key: Key) -> None:
        assert owner.static is not None
        member = owner.static.member(key)
        if member is None:
            return
        if field.key is not INDEX:
            field.values.type = types.NOTHING
            field.is_permanent = not member.flags & (model.WRITABLE | model.CONFIGURABLE)
        self._set_flags(field, member.flags)
        self.solver.add(field.values, types.ACCESSOR if member.value is None else self.get_constant_type(member.value))
        if field.values.type.kinds == model.FUNCTION and field.values.type.sole_object is not None:
            self.methods.add(field.values.type.sole_object, key)
        if member.value is None:
            for cell, half in ((field.getters, member.getter), (field.setters, member.setter)):
                self.solver.add(cell, self.get_static(half).type if half else types.UNDEFINED)

    def _load_numeric_members(self, owner: AbstractObject, elements: Field) -> None:
        """`Number.NaN` is also `Number[0 / 0]`."""
        assert owner.static is not None
        for name in ("NaN", "Infinity"):
            if owner.static.member(name) is not None:
                self.observe(owner, name).flow_into(elements, self.solver)

    def _load_implicit(self, owner: AbstractObject, field: Field) -> None:
        flags = get_implicit_keys(owner).get(field.key)
        if flags is None:
            return
        self._set_flags(field, flags)
        info = owner.function_info
        if owner.constructor is not None:
            field.values.type = owner.constructor.type
        elif field.key == "length":
            field.values.type = types.of_number(float(info.length)) if info else types.INTEGER
        elif field.key == "name":
            field.values.type = types.of_key(info.name) if info else types.STRING
        else:
            field.values.type = self._make_default_prototype(owner).type
        field.given = field.values.type

    def _make_default_prototype(self, function: AbstractObject) -> AbstractObject:
        prototype = self.new_object(model.PLAIN, f"{function.label}.prototype")
        prototype.constructor, prototype.creators = function, function.creators
        self.add_prototypes(prototype, self.get_builtin("Object.prototype").type)
        return prototype
