"""Follows the built-ins that a program names to the instructions that change them, however imprecise the types there.

    function install(target, name, method) { if (!(name in target)) target[name] = method; }
    install(Array.prototype, name, method);   install(globalThis[className], name, method);

A value that can only be a built-in is a source. It flows through operands, arguments, results, captured variables,
array literals, descriptors and the named properties of known objects, and to its own members. It doesn't flow through
computed keys, unknown objects or unknown calls, where it would soon reach every store. This runs at a fixed point and
visits only those values. A flow that it misses leaves a trap.
"""

from collections import deque
from collections.abc import Iterator
from itertools import chain, repeat
from typing import NamedTuple, final

from jsvm.infer import types
from jsvm.infer.builtin_changes import CHANGES, KEYED_CHANGES, is_changeable, list_changeable_builtins
from jsvm.infer.heap import Heap
from jsvm.infer.objects import INDEX, AbstractObject, Slot, get_field_keys
from jsvm.infer.saturation import Saturation
from jsvm.infer.solver import TypeVariable
from jsvm.infer.specializations import CallSite, Node, Specialization
from jsvm.infer.types import ANY_STRING, Type
from jsvm.ir import model, ops
from jsvm.ir.entities import Captured, Key, StaticObject
from jsvm.ir.graph import Constant

_MAX_NAMED_RECEIVERS = 32
_ESSENTIAL_BUILTINS = ("Object", "Object.prototype", "Function.prototype", "Array.prototype")
_MEMBER_READS = (ops.GET, ops.OWN_VALUE)
_SLOT_READS = (ops.ARGUMENT, ops.THIS, ops.LOAD_VARIABLE)
_MAX_ORIGIN_DEPTH = 3


class _Reference(NamedTuple):
    builtin: AbstractObject
    # The argument that it was derived from, if any. It then returns only to the callers that pass that.
    argument: _Reference | None = None
    key: Key | None = None  # If given, the value is an array or a property descriptor that holds it under this key.


def admit_named_builtins(
    saturation: Saturation, specializations: list[Specialization], slots: dict[Captured, Slot]
) -> bool:
    """Let each change reach the built-ins that flow to it by name. Returns whether the analysis must continue."""
    heap = saturation.heap
    changes = [
        node
        for specialization in specializations
        for node in specialization.nodes
        if node.instr.op in CHANGES and _may_be_static(node.inputs[0].type)
    ]
    if not changes or heap.opens_builtins:
        return False
    flow = _Flow(heap, specializations, slots)
    receivers = {node: flow.list_builtins(node.inputs[0]) for node in changes}
    if any(_is_general_installer(node, named) for node, named in receivers.items()):
        _admit_all(saturation, changes)
        return True
    return sum(_admit(heap, node, named) for node, named in receivers.items()) > 0


def _is_general_installer(node: Node, named: list[AbstractObject]) -> bool:
    """Whether `node` may replace nearly any built-in method, as in core-js or es5-shim."""
    if len(named) > _MAX_NAMED_RECEIVERS and not all(each.is_builtin for each in named):
        return True
    is_store = node.instr.op in (ops.SET, ops.DEFINE) and any(each.label in _ESSENTIAL_BUILTINS for each in named)
    return is_store and bool(node.inputs[0].type.saturated) and ANY_STRING in get_field_keys(node.inputs[1].type)


def _admit_all(saturation: Saturation, changes: list[Node]) -> None:
    """After so many changes no value is known to be a built-in, and there would be no sources left to follow."""
    heap = saturation.heap
    heap.open_builtins()
    heap.named_receivers.clear()
    for each in list(heap.statics.values()):
        if each.is_escaped and each.is_builtin and each.is_open:
            saturation.include_stores(each)
    for is_replaced in heap.replaced_globals.values():
        heap.solver.add(is_replaced, types.TRUE)
    for node in changes:
        heap.solver.schedule(node)


def _may_be_static(receivers: Type) -> bool:
    return bool(receivers.saturated) or any(each.static for each in receivers.objects)


def _admit(heap: Heap, node: Node, named: list[AbstractObject]) -> bool:
    if not named or not all(operand.type.kinds for operand in node.inputs):
        return False
    builtins = [each for each in named if each.is_builtin]
    replaces_globals = len(builtins) < len(named) and node.instr.op in KEYED_CHANGES and _replace_globals(heap, node)
    if set(builtins).issubset(list_changeable_builtins(heap, node)):
        return replaces_globals
    heap.named_receivers[node] = list(dict.fromkeys([*heap.named_receivers.get(node, ()), *builtins]))
    heap.solver.schedule(node)
    return True


def _replace_globals(heap: Heap, node: Node) -> bool:
    """For a change to `globalThis`: have the bare names that its key may be read from that object."""
    keys = get_field_keys(node.inputs[1].type)
    replaced = [
        is_replaced
        for name, is_replaced in heap.replaced_globals.items()
        if not is_replaced.type.kinds and (name in keys or ANY_STRING in keys)
    ]
    for is_replaced in replaced:
        heap.solver.add(is_replaced, types.TRUE)
    return bool(replaced)


def _may_hold(values: Type, builtin: AbstractObject) -> bool:
    return builtin in values.objects or (builtin.is_escaped and bool(values.saturated & builtin.kind))


def _is_source(node: Node) -> bool:
    objects = node.type.objects
    if not objects or not all(map(is_changeable, objects)):
        return False
    if node.instr.op in (ops.PROTOTYPE_OF, ops.GLOBAL_HOLDER):
        return True
    if node.instr.op in _MEMBER_READS and ANY_STRING not in get_field_keys(node.inputs[1].type):
        return True
    # A read of `__proto__` under an unknown key may have given a prototype.
    return not any(each.is_builtin and each.kind == model.PLAIN for each in objects)


def _is_computed_prototype_read(node: Node) -> bool:
    """Whether `node` reads a key that is not constant, from few enough objects that a change there costs little."""
    if node.instr.op is not ops.GET or node.type.saturated or node.inputs[1].type.sole_key is not None:
        return False
    return not {ANY_STRING, "__proto__", "prototype"}.isdisjoint(get_field_keys(node.inputs[1].type))


def _get_prototype_query_operand(node: Node) -> TypeVariable | None:
    """The `object` of `Object.getPrototypeOf(object)` or of `object.__proto__`."""
    if node.instr.op is ops.GET:
        return node.inputs[0] if node.inputs[1].type.sole_key == "__proto__" else None
    return node.inputs[2] if _is_call_of(node, "getPrototypeOf", 1) else None


def _is_call_of(node: Node, name: str, argument_count: int) -> bool:
    """Whether `node` may call the method `name` of `Object` or `Reflect`."""
    if node.instr.op is not ops.CALL or len(node.inputs) < 2 + argument_count:
        return False
    callee = node.inputs[0]
    if isinstance(callee, Node) and callee.instr.op is ops.GET and callee.type.saturated:
        return callee.inputs[1].type.sole_key == name
    return any(each.is_builtin and each.label.endswith(name) for each in callee.type.objects)


def _find_origins(variable: TypeVariable, depth: int = 0) -> Type:
    """The variable's type. If it is a saturated result of a call, the types that the callees return instead."""
    site = variable.call_site if isinstance(variable, Node) and variable.instr.op is ops.CALL else None
    if not variable.type.saturated or site is None or site.calls_unknown or depth == _MAX_ORIGIN_DEPTH:
        return variable.type
    returns = (node for target in site.targets.values() for node in target.nodes if node.instr.op is ops.RETURN)
    return types.union(_find_origins(node.inputs[0], depth + 1) for node in returns)


@final
class _Flow:
    def __init__(self, heap: Heap, specializations: list[Specialization], slots: dict[Captured, Slot]) -> None:
        self._heap = heap
        self._slots = slots
        self._references: dict[TypeVariable, dict[_Reference, None]] = {}
        self._pending: deque[tuple[TypeVariable, _Reference]] = deque()
        self._constant_users: dict[TypeVariable, list[Node]] = {}  # A constant has no readers.
        # For each function and argument: what it may return of that, and the calls that pass it.
        self._returned: dict[tuple[Specialization, _Reference], list[_Reference]] = {}
        self._passed: dict[tuple[Specialization, _Reference], list[tuple[Node, _Reference]]] = {}
        self._clones: dict[AbstractObject | None, list[Specialization]] = {}
        for specialization in specializations:
            self._clones.setdefault(specialization.function, []).append(specialization)
            self._add_sources(specialization)
        while self._pending:
            self._propagate(*self._pending.popleft())

    def list_builtins(self, variable: TypeVariable) -> list[AbstractObject]:
        builtins = {each.builtin for each in self._references.get(variable, ()) if each.key is None}
        return sorted(builtins, key=lambda each: each.number)

    def _add_sources(self, specialization: Specialization) -> None:
        follows_computed_keys = self._heap.realm.spells_prototype_path and not specialization.is_runtime
        for node in specialization.nodes:
            if _is_source(node) or (follows_computed_keys and _is_computed_prototype_read(node)):
                self._add_source(node, node.type)
            elif instance := _get_prototype_query_operand(node):
                # The built-in that answers the query may be shared with other callers, and so give any prototype.
                self._add_source(node, types.union(each.initial_prototypes for each in _find_origins(instance).ordered))
            for value, operand in zip(node.instr.args, node.inputs, strict=True):
                if operand.type.objects and type(value) is Constant:
                    self._constant_users.setdefault(operand, []).append(node)
                    self._add_source(operand, operand.type)
        for edge in specialization.taken:
            for value, param in zip(edge.args, edge.target.params, strict=True):
                if type(value) is Constant and isinstance(value.value, StaticObject):
                    merged = specialization.variables[param]
                    # `globalThis` is also the default `this` of every sloppy function.
                    if value.value.is_builtin or not specialization.body.uses_this or merged.type.sole_object:
                        self._add_source(merged, self._heap.get_constant_type(value))

    def _add_source(self, variable: TypeVariable, values: Type) -> None:
        for builtin in filter(is_changeable, values.ordered):
            self._add(variable, _Reference(builtin))

    def _add(self, variable: TypeVariable, reference: _Reference) -> None:
        if _may_hold(variable.type, reference.builtin) if reference.key is None else variable.type.objects:
            references = self._references.setdefault(variable, {})
            if reference not in references:
                references[reference] = None
                self._pending.append((variable, reference))

    def _propagate(self, variable: TypeVariable, reference: _Reference) -> None:
        for successor in variable.successors:
            self._add(successor, reference)
        for user in self._constant_users.get(variable) or variable.readers:
            if not isinstance(user, Node) or user.specialization.is_dormant:
                continue
            if variable in user.inputs:
                self._use(user, variable, reference)
            elif user.instr.op in _SLOT_READS:
                self._add(user, reference)

    def _use(self, node: Node, operand: TypeVariable, reference: _Reference) -> None:
        op = node.instr.op
        if op in ops.NARROWINGS:
            self._add(node, reference)
        elif op is ops.STORE_VARIABLE and node.captured in self._slots:
            self._add(self._slots[node.captured].values, reference)
        elif op in (ops.SET, ops.DEFINE) and operand is node.inputs[2]:
            self._store_property(node, reference)
        elif op is ops.RETURN:
            self._return(node.specialization, reference)
        elif op in (ops.CALL, ops.CONSTRUCT) and node.call_site:
            self._pass_argument(node, node.call_site, operand, reference)
            if reference.key is INDEX and operand is node.inputs[1] and len(node.inputs) > 2:
                self._pass_to_callbacks(node.inputs[2].type, reference.builtin)
            elif (
                reference.key is None and _is_call_of(node, "getOwnPropertyDescriptor", 2) and operand is node.inputs[2]
            ):
                for field, member in self._list_members(reference.builtin, node.inputs[3].type):
                    self._add(node, reference._replace(builtin=member, key=field))
        elif reference.key is not None:
            if op is ops.GET and operand is node.inputs[0] and reference.key in get_field_keys(node.inputs[1].type):
                self._add(node, reference._replace(key=None))
        elif op is ops.ARRAY_OF and not node.specialization.is_runtime:
            self._add(node, reference._replace(key=INDEX))
        elif op is ops.PROTOTYPE_OF:
            for prototype in reference.builtin.initial_prototypes.ordered:
                self._add(node, reference._replace(builtin=prototype))
        elif op in _MEMBER_READS and operand is node.inputs[0]:
            for field, member in self._list_members(reference.builtin, node.inputs[1].type):
                if field == "value":
                    self._add(node, reference._replace(builtin=member))

    def _store_property(self, store: Node, reference: _Reference) -> None:
        key = store.inputs[1].type.sole_key
        if key is None:
            return
        for owner in store.inputs[0].type.ordered:
            field = None if owner.is_unknown else owner.fields.get(key)
            for read in field.values.readers if field else ():
                if isinstance(read, Node) and read.instr.op is ops.GET and read.inputs[1].type.sole_key == key:
                    self._add(read, reference._replace(argument=None))

    def _list_members(self, holder: AbstractObject, key: Type) -> Iterator[tuple[str, AbstractObject]]:
        """The built-ins that `holder` starts with under `key`, each with its field in the property's descriptor."""
        assert holder.static is not None
        keys = get_field_keys(key)
        names = list(holder.fields) if ANY_STRING in keys else filter(holder.fields.__contains__, keys)
        for member in filter(None, map(holder.static.member, names)):
            fields = {"value": member.value and member.value.value, "get": member.getter, "set": member.setter}
            for field, value in fields.items():
                if isinstance(value, StaticObject) and is_changeable(builtin := self._heap.get_static(value)):
                    yield field, builtin

    def _pass_argument(self, call: Node, site: CallSite, operand: TypeVariable, reference: _Reference) -> None:
        actuals = call.inputs[2 if site.skips_call else 1 :]
        for target in (*site.targets.values(), *(site.likely.targets.values() if site.likely else ())):
            if reference.key is not None and target.is_runtime:  # A shared `forEach` would pass it to every callback.
                continue
            formals = chain([target.this], target.arguments, repeat(target.any_argument))
            passed = [formal for actual, formal in zip(actuals, formals, strict=False) if actual is operand]
            argument = reference._replace(argument=None)
            for formal in passed:
                self._add(formal, reference._replace(argument=argument))
            if passed:
                self._passed.setdefault((target, argument), []).append((call, reference))
                for result in self._returned.get((target, argument), ()):
                    self._add(call, result._replace(argument=reference.argument))

    def _pass_to_callbacks(self, callbacks: Type, builtin: AbstractObject) -> None:
        """For `[builtin].forEach(callback)` and the like."""
        for clone in (each for callback in callbacks.ordered for each in self._clones.get(callback, ())):
            first = clone.arguments[0] if clone.arguments else clone.any_argument
            self._add(first, _Reference(builtin, argument=_Reference(builtin)))

    def _return(self, callee: Specialization, reference: _Reference) -> None:
        if reference.argument:
            self._returned.setdefault((callee, reference.argument), []).append(reference)
            for call, passed in self._passed.get((callee, reference.argument), ()):
                self._add(call, reference._replace(argument=passed.argument))
        else:
            for site in callee.callers:
                if site.node.instr.op is ops.CALL and not site.is_generic:
                    self._add(site.node, reference)
