"""Stubs stand for the built-in methods that a read under an unknown key may find.

`data[key]` may be `Array.prototype.splice`, and after `other[key] = data[key]` so may any property of `other`. Each
`other.name()` would then call every built-in method, and their effects would soon merge all of the program's types.

So such a read gives one stub for all the methods of a built-in, and a call of the stub calls them. A store under an
unknown key replaces each stub by the *stored stub*. Of its methods, `other.name()` calls only those with that name, and
is a trap if it finds another.
"""

from collections.abc import Iterable
from typing import Protocol, final

from jsvm.infer import types
from jsvm.infer.objects import AbstractObject, Field, get_implicit_keys
from jsvm.infer.solver import Solver, Task, TypeVariable
from jsvm.infer.types import Type
from jsvm.ir import model
from jsvm.ir.entities import Key


class StubFactory(Protocol):
    def new_stub(self) -> AbstractObject: ...

    def observe(self, owner: AbstractObject, key: Key) -> Field: ...


@final
class _Substitution(Task):
    """Passes on the values of a built-in's field, with its stub in place of each built-in method."""

    __slots__ = ("owner", "source", "stubs", "target")

    def __init__(self, stubs: Stubs, owner: AbstractObject, source: TypeVariable, target: TypeVariable) -> None:
        super().__init__()
        self.stubs, self.owner, self.source, self.target = stubs, owner, source, target

    def run(self) -> None:
        solver = self.stubs.solver
        values = solver.read(self.source)
        objects = [self.stubs.substitute(self.owner, each) for each in values.ordered]
        solver.add(self.target, values.without(model.OBJECT).join(types.of_objects(objects)))


@final
class Stubs:
    def __init__(self, solver: Solver, heap: StubFactory) -> None:
        self.solver = solver
        self._heap = heap
        self.methods: set[AbstractObject] = set()  # Those that any stub stands for.
        self._by_owner: dict[AbstractObject, AbstractObject] = {}
        self._stored_stub: AbstractObject | None = None
        self._stored: set[AbstractObject] = set()  # The stubs that the stored stub replaces.

    def connect(self, owner: AbstractObject, field: Field, all_keys_field: Field) -> None:
        """Make a field of `owner` visible under unknown keys. A namespace such as `Math` needs no stub."""
        static = owner.static
        if static is None or not (owner.kind == model.FUNCTION or static.member("constructor")):
            field.flow_into(all_keys_field, self.solver)
            return
        self.solver.schedule(_Substitution(self, owner, field.values, all_keys_field.values))
        self.solver.connect(field.getters, all_keys_field.getters)
        self.solver.connect(field.setters, all_keys_field.setters)

    def substitute(self, owner: AbstractObject, value: AbstractObject) -> AbstractObject:
        """The stub of `owner`, if `value` is a built-in method that has no properties but the stub's."""
        info = value.function_info
        if not value.is_builtin or info is None or info.is_constructor or self.solver.read(value.changed).kinds:
            return value
        stub = self._by_owner.get(owner) or self._by_owner.setdefault(owner, self._heap.new_stub())
        self._add_method(stub, value)
        if self._stored_stub is not None and stub in self._stored:
            self._add_method(self._stored_stub, value)
        return stub

    def _add_method(self, stub: AbstractObject, method: AbstractObject) -> None:
        stub.methods = stub.methods or TypeVariable()
        for key in get_implicit_keys(stub):  # They then have the same layout.
            self._heap.observe(stub, key)
            self._heap.observe(method, key)
        if method not in stub.methods.type.objects:
            self.methods.add(method)
            self.solver.replace(stub.methods, stub.methods.type.join(method.type))

    def substitute_stored(self, value: Type) -> Type:
        """The type that a store of `value` under an unknown key gives to the receiver's fields."""
        stubs = [each for each in value.only(model.FUNCTION).ordered if each.methods and each is not self._stored_stub]
        if not stubs:
            return value
        stored_stub = self._stored_stub = self._stored_stub or self._heap.new_stub()
        for method in self.list_methods(each for each in stubs if each not in self._stored):
            self._add_method(stored_stub, method)
        self._stored.update(stubs)
        objects = value.objects.difference(stubs).union([stored_stub])
        return value.without(model.OBJECT).join(types.of_objects(objects))

    def list_methods(self, objects: Iterable[AbstractObject]) -> list[AbstractObject]:
        """The methods that the stubs among `objects` stand for."""
        return [each for stub in objects if stub.methods for each in self.solver.read(stub.methods).ordered]

    def add_methods(self, callees: dict[AbstractObject, Type], name: Key | None) -> dict[AbstractObject, Type]:
        """Extend a map from functions to their `this` by the methods of its stubs. `name` is that of `o.name()`."""
        extended = dict(callees)
        for stub, this in callees.items():
            for method in self.solver.read(stub.methods).ordered if stub.methods else ():
                if name is None or stub is not self._stored_stub or name in method.method_keys:
                    extended[method] = extended.get(method, types.NOTHING).join(this)
        return extended

    def may_be_same(self, first: Type, second: Type) -> bool:
        """Whether the two types have an object in common."""
        if not first.objects.isdisjoint(second.objects):
            return True
        if not first.kinds & second.kinds & model.FUNCTION:
            return False
        methods = {*first.objects, *self.list_methods(first.objects)}
        return not methods.isdisjoint([*second.objects, *self.list_methods(second.objects)])
