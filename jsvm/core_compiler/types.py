"""The core dialect's types, and the entities that a name or an expression can denote."""

from typing import NamedTuple, final

from jsvm.ir import arithmetic, model
from jsvm.ir.graph import CFunction, Constant, Function, Local, Rep, Special, Storage, Value, make_bool, make_int
from jsvm.ir.memory import Access, Struct


@final
class Type:
    """`kinds` is what inference learns from a result of this type. `record` names the record that it points to."""

    __slots__ = ("kinds", "name", "record", "rep", "storage")

    def __init__(
        self, name: str, storage: Storage | None, rep: Rep | None = None, kinds: int = 0, record: str | None = None
    ) -> None:
        self.name = name
        self.storage = storage
        self.rep = rep or (storage.rep if storage else Rep.VOID)
        self.kinds = kinds
        self.record = record

    @property
    def is_word(self) -> bool:
        return self.rep is Rep.INT or self.rep is Rep.TAGGED

    @property
    def widened(self) -> Type:
        """The type that a value of this type has once it is loaded."""
        if self.storage is Storage.F32:
            return F64
        return I64 if self.rep is Rep.INT and self.storage is not Storage.I64 else self

    def __str__(self) -> str:
        return self.name


VOID = Type("void", None, kinds=model.UNDEFINED)
I64 = Type("i64", Storage.I64, kinds=model.LIKELY_INTEGER)
F64 = Type("f64", Storage.F64, kinds=model.LIKELY_FRACTION)
BOOL = Type("bool", Storage.BOOL, kinds=model.BOOLEAN)
PTR = Type("ptr", Storage.I64)
VALUE = Type("value", Storage.I64, Rep.TAGGED)
STRING = Type("string", Storage.I64, Rep.TAGGED, model.STRING, "StringCell")
SYMBOL = Type("symbol", Storage.I64, Rep.TAGGED, model.SYMBOL, "SymbolCell")
BIGINT = Type("bigint", Storage.I64, Rep.TAGGED, model.BIGINT, "BigIntCell")
NUMBER = Type("number", Storage.F64, kinds=model.UNKNOWN_NUMBER)

BUILTIN_TYPES = {storage.value: Type(storage.value, storage) for storage in Storage} | {
    each.name: each for each in (VOID, I64, F64, BOOL, PTR, VALUE, STRING, SYMBOL, BIGINT, NUMBER)
}


class Operand(NamedTuple):
    value: Value
    type: Type


class Variable(NamedTuple):
    local: Local
    type: Type


class MemoryLocation(NamedTuple):
    """A field, an element or a static variable. `address` is a base and an optional index."""

    address: tuple[Value, ...]
    access: Access
    type: Type
    getter: str | None = None  # The core function that a read calls, with the record.


class Record(NamedTuple):
    struct: Struct
    field_types: dict[str, Type]
    getters: dict[str, str]


class Signature(NamedTuple):
    params: tuple[Type, ...]
    result: Type


class Routine(NamedTuple):
    """A core function or a C function."""

    target: Function | CFunction
    signature: Signature


class Intrinsic(NamedTuple):
    name: str


Entity = Operand | Variable | MemoryLocation | Type | Routine | Intrinsic

_SPECIAL_BITS = {
    Special.UNDEFINED: model.UNDEFINED_BITS,
    Special.NULL: model.NULL_BITS,
    Special.HOLE: model.HOLE_BITS,
}


def wrap_to_storage(number: int, storage: Storage = Storage.I64) -> int:
    return arithmetic.wrap_integer(number, 8 * storage.size, storage.is_signed)


def make_literal(value: bool | int | float | str) -> Operand:
    if isinstance(value, bool):
        return Operand(make_bool(value), BOOL)
    if isinstance(value, int):
        return Operand(make_int(wrap_to_storage(value)), I64)
    if isinstance(value, float):
        return Operand(Constant(value, Rep.FLOAT, model.NUMBER), F64)
    return Operand(Constant(value, Rep.TAGGED, model.STRING), STRING)


def get_known_integer(value: Value) -> int | None:
    """The bits of `value` if it is an integer or special constant; None for anything else, including an address."""
    if not isinstance(value, Constant):
        return None
    if isinstance(value.value, Special):
        return _SPECIAL_BITS[value.value]
    return value.value if type(value.value) is int else None
