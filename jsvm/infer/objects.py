"""Abstract objects: one for each class of run-time objects, with a field for each of its keys.

Fields are flow-insensitive. All numeric keys share one field, and a store under an unknown string
reaches every field. A field's type includes HOLE unless the property exists whenever it is read.
"""

import re
from typing import TYPE_CHECKING, final
lazy from decimal import Decimal

from jsvm.infer import types
from jsvm.infer.clones.contexts import Context
from jsvm.infer.solver import Solver, TypeVariable
from jsvm.infer.types import ANY_STRING, Type
from jsvm.ir import model
from jsvm.ir.entities import FunctionInfo, Key, StaticObject, Symbol

if TYPE_CHECKING:
    from jsvm.infer.specializations import Node

INDEX = Symbol("<any number>")
VARIED = -1
_FEW_RECEIVERS = 8
_MAX_FIELDS_PER_ACCESS = 512

_NUMERIC = re.compile(
    r"-?(?:(?:0|[1-9]\d*)(?:\.\d*[1-9])?|[1-9](?:\.\d*[1-9])?e[+-][1-9]\d{,2}|Infinity)|NaN", re.ASCII
)
_NUMERIC_INITIALS = frozenset("-0123456789IN")
_SPELLINGS = {model.UNDEFINED: "undefined", model.NULL: "null", model.TRUE: "true", model.FALSE: "false"}


def get_field_key(key: Key) -> Key:
    if isinstance(key, Symbol) or key[:1] not in _NUMERIC_INITIALS:
        return key
    return INDEX if _NUMERIC.fullmatch(key) and _is_canonical_number(key) else key


def _is_canonical_number(text: str) -> bool:
    """Whether JavaScript prints some number as `text`, which matches `_NUMERIC`."""
    if text[-1].isalpha() or text.removeprefix("-") == "0" or (text.isdigit() and len(text) < 16):
        return True
    number = float(text)
    return Decimal(repr(number)) == Decimal(text) and ("e" in text) != (1e-6 <= abs(number) < 1e21)


def is_private(key: Key) -> bool:
    return isinstance(key, Symbol) and key.is_private


def is_named(key: Key) -> bool:
    """Whether the field stands for exactly one property."""
    return key is not INDEX and key is not ANY_STRING and key is not types.FRESH_SYMBOL


def get_field_keys(key: Type, receivers: Type = types.NOTHING) -> list[Key]:
    """The fields that a key of this type may name. For own properties, many names on many `receivers` count as any."""
    if (name := key.sole_string) is not None and len(receivers.objects) <= _MAX_FIELDS_PER_ACCESS:
        return [get_field_key(name)]
    receiver_count = len(receivers.objects)
    is_widened = receiver_count > _FEW_RECEIVERS and receiver_count * len(key.strings or ()) > _MAX_FIELDS_PER_ACCESS
    keys: list[Key] = [*key.symbols]
    if key.kinds & model.STRING and (key.strings is None or is_widened):
        return [*keys, ANY_STRING]
    keys += map(get_field_key, sorted(key.strings or ()))
    if key.kinds & model.NUMBER:
        keys.append(INDEX)
    keys += [text for kind, text in _SPELLINGS.items() if key.kinds & kind]
    return list(dict.fromkeys(keys))


class Slot:
    """Somewhere that a value is kept: a property or a captured variable."""

    def __init__(self, initial: Type) -> None:
        self.values = TypeVariable(initial)
        self.is_read = False
        self.writers: dict[Node, None] = {}
        # The writers whose values are replaced before anything reads them, and those values. See strong_updates.py.
        self.superseded: frozenset[Node] = frozenset()
        self.overwritten = TypeVariable()

    def get_destination(self, writer: Node | None) -> TypeVariable:
        return self.overwritten if writer in self.superseded else self.values


@final
class Field(Slot):
    """`values` has ACCESSOR if the property may be one."""

    def __init__(self, key: Key, initial: Type) -> None:
        super().__init__(initial)
        self.key = key
        self.getters = TypeVariable()
        self.setters = TypeVariable()  # Holds undefined for a missing setter, and for a property that is not writable.
        self.flags: int | None = None  # Those it is made with: None until it is, and VARIED if they differ.
        self.given = types.NOTHING  # The value that a closure or its `prototype` comes with.
        self.is_deleted = False
        self.is_permanent = False  # A built-in's member that is neither writable nor configurable.
        self.is_computed = False  # It is stored under a key that isn't a constant name, and so by the core.
        self.is_reflected = False  # It is read other than by `get` with a constant key.
        self.is_shared = False  # It is accessed through the unknown object too.
        self.initial_flags: int | None = None  # Those that the stores of an initial shape give it.
        self.sources: dict[Field, None] = {}  # The fields of other objects that it includes; see inclusion.py.

    def merge_flags(self, flags: int | None) -> None:
        if flags is not None:
            self.flags = flags if self.flags in (None, flags) else VARIED

    def flow_into(self, target: Field, solver: Solver) -> None:
        solver.connect(self.values, target.values)
        solver.connect(self.getters, target.getters)
        solver.connect(self.setters, target.setters)

    @property
    def may_be_hole(self) -> bool:
        return bool(self.values.type.kinds & model.HOLE)

    @property
    def may_exist(self) -> bool:
        return bool(self.values.type.kinds & ~model.HOLE)


@final
class AbstractObject:
    def __init__(self, number: int, kind: int, label: str) -> None:
        self.number = number
        self.kind = kind
        self.label = label
        self.type = Type(kind, objects=frozenset([self]))
        self.function_info: FunctionInfo | None = None
        self.static: StaticObject | None = None
        self.creators: dict[Node, None] = {}
        self.constructor: AbstractObject | None = None  # For the `prototype` that comes with a function.
        self.context: Context | None = None  # For a closure: the one that it is made in.

        self.prototypes = TypeVariable()
        self.initial_prototypes = types.NOTHING
        self.fields: dict[Key, Field] = {}
        self.keys = TypeVariable()  # Of the properties that may be stored.
        self.enumerable_keys = TypeVariable()
        self.all_keys_field: Field | None = None  # What a read under an unknown string sees.
        self.unknown_key_field: Field | None = None  # What is stored under unknown strings.
        # Keys that exist before anything can look, and those of them whose order is known.
        self.initial_keys: set[Key] | None = None
        self.initial_order: list[Key] = []
        self.initial_shapes: set[object] | None = None  # The InitialShapes that every allocation passes through.
        self.is_foreign_target = TypeVariable()  # TRUE if it may be a new.target whose own constructor doesn't run.
        self.reordered = TypeVariable()  # TRUE once that order has been cut short.

        # A summary stands for other objects, and is never allocated; see saturation.py.
        self.is_summary = False
        self.is_unknown = False  # The summary that stands for the escaped objects of its kind in a type.
        self.is_store_summary = False  # The summary of what is stored through an unknown object.
        self.store_target = self  # For an unknown object, its store summary.
        self.is_escaped = False
        self.is_proxy = False
        self.proxies = TypeVariable()  # The object itself if it is a proxy; for a summary, those that it stands for.
        self.method_keys: list[Key] = []  # For a function: the names that it is stored under.

        self.methods: TypeVariable | None = None  # For a stub: the built-in methods that it stands for.
        self.changed = TypeVariable()  # For a built-in: TRUE if the program may modify it; see builtin_changes.py.
        self.is_open = False  # For a built-in: any instruction may modify it, as if it were an ordinary object.
        self.is_enumerated = False
        self.are_hidden_keys_listed = False  # Its non-enumerable keys are listed too.
        self.is_reparented = False
        self.restricted = TypeVariable()  # TRUE if it may be frozen, sealed or the like.
        self.has_sparse_elements = False  # An array that may keep elements outside its dense part.
        self.may_outgrow_elements = False  # An array whose length may exceed its dense part.
        self.items: list[TypeVariable] = []  # Of a tuple; see tuples.py.
        self.rearranged = TypeVariable()  # TRUE once `items` no longer holds.
        self.length = TypeVariable()  # Of a typed array.
        self.viewed: dict[AbstractObject, None] = {}  # The typed arrays that it may be a view of.
        self.is_borrowed = False  # A typed array over the host's memory.

    @property
    def is_builtin(self) -> bool:
        if self.static is not None:
            return self.static.is_builtin
        return self.kind == model.FUNCTION and self.function_info is None and not self.is_summary

    @property
    def is_protected(self) -> bool:
        """Whether it is a trap to modify it, except where builtin_changes.py admits that."""
        return self.is_builtin and not self.is_open

    def __repr__(self) -> str:
        return f"{self.label}#{self.number}"


_FUNCTION_KEYS: dict[Key, int] = {"length": model.CONFIGURABLE, "name": model.CONFIGURABLE}
_CONSTRUCTOR_KEYS: dict[Key, int] = {**_FUNCTION_KEYS, "prototype": model.WRITABLE}


def get_implicit_keys(owner: AbstractObject) -> dict[Key, int]:
    """The properties that come with a closure or with its `prototype`, and their flags."""
    if owner.constructor is not None:
        return {"constructor": model.METHOD_FLAGS}
    if owner.kind != model.FUNCTION or owner.static is not None or owner.is_summary:
        return {}
    if owner.function_info and "proxy" in owner.function_info.tags:
        return {}
    return _CONSTRUCTOR_KEYS if owner.function_info and owner.function_info.makes_prototype else _FUNCTION_KEYS
