"""How signatures and records look in C. The header, the adapters and the wrappers all take their order from here."""

from collections.abc import Container, Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple
from weakref import WeakKeyDictionary

from jsvm.abi.names import make_local_name
from jsvm.abi.signatures import (
    Callback,
    Enumeration,
    Export,
    Handle,
    List,
    Nullable,
    Parameter,
    Record,
    Scalar,
    Signature,
    Type,
    TypedArray,
    list_types,
    strip_nullable,
)
from jsvm.ir.graph import CFunction, Storage

TEXT_TYPES = (Scalar.STRING, Scalar.JSON)
_SCALARS = {
    Scalar.NUMBER: ("double ", Storage.F64),
    Scalar.UNDECLARED: ("double ", Storage.F64),
    Scalar.BOOLEAN: ("bool ", Storage.BOOL),
    Scalar.BIGINT: ("int64_t ", Storage.I64),
    Scalar.STRING: ("char *", Storage.I64),
    Scalar.JSON: ("char *", Storage.I64),
}


def is_array(declared: Type) -> bool:
    """Whether it is a pointer and a length, present or not."""
    return isinstance(strip_nullable(declared), List | TypedArray)


def is_by_value(declared: Type) -> bool:
    return isinstance(declared, Enumeration) or (isinstance(declared, Scalar) and declared not in TEXT_TYPES)


def has_result_pointer(result: Type) -> bool:
    """Whether the function stores its result through a last parameter. If that is nullable, it returns `bool`."""
    return isinstance(strip_nullable(result), Record) or (isinstance(result, Nullable) and is_by_value(result.type))


def get_storage(declared: Type) -> Storage:
    """That of the first C parameter for a type."""
    if isinstance(declared, Scalar):
        return _SCALARS[declared][1]
    return Storage.I32 if isinstance(declared, Enumeration) else Storage.I64


def get_result_storage(signature: Signature) -> Storage | None:
    result = signature.result
    if result is Scalar.VOID or isinstance(result, Record):
        return None
    return Storage.BOOL if has_result_pointer(result) else get_storage(result)


# Memory


class Offsets(NamedTuple):
    """Where a value's parts are within a struct: `bool has_x; T *x; size_t x_length`."""

    value: int
    flag: int | None = None
    length: int | None = None

    def shift(self, base: int) -> Offsets:
        value, flag, length = self
        return Offsets(value + base, None if flag is None else flag + base, None if length is None else length + base)


class Layout(NamedTuple):
    """A struct as C lays it out, on every 64-bit target."""

    offsets: list[Offsets]
    size: int
    alignment: int


_layouts: WeakKeyDictionary[Record, Layout] = WeakKeyDictionary()


def compute_layout(*types: Type) -> Layout:
    """That of a struct with a field of each type. For one type, `size` is also the stride of an array."""
    offsets, end, alignment = [], 0, 1

    def reserve(size: int, boundary: int) -> int:
        nonlocal end, alignment
        start = end + -end % boundary
        end, alignment = start + size, max(alignment, boundary)
        return start

    for declared in types:
        inner = strip_nullable(declared)
        flag = reserve(1, 1) if isinstance(declared, Nullable) and inner not in TEXT_TYPES else None
        size = get_storage(inner).size
        value = reserve(*get_record_layout(inner)[1:]) if isinstance(inner, Record) else reserve(size, size)
        offsets.append(Offsets(value, flag, reserve(8, 8) if is_array(inner) else None))
    return Layout(offsets, end + -end % alignment, alignment)


def get_record_layout(record: Record) -> Layout:
    if record not in _layouts:
        _layouts[record] = compute_layout(*(field.type for field in record.fields))
    return _layouts[record]


def list_fields(record: Record, base: int = 0) -> list[tuple[Parameter, Offsets]]:
    offsets = get_record_layout(record).offsets
    return [(field, each.shift(base)) for field, each in zip(record.fields, offsets, strict=True)]


def list_leaves(declared: Type, offsets: Offsets) -> Iterator[tuple[Type, Offsets]]:
    """What a value consists of, other than records, down to its pointers."""
    if isinstance(record := strip_nullable(declared), Record):
        for field, inner in list_fields(record, offsets.value):
            yield from list_leaves(field.type, inner)
    else:
        yield declared, offsets


def owns_memory(declared: Type) -> bool:
    """Whether a result of this type holds a pointer to free."""
    return any(strip_nullable(each) in TEXT_TYPES or is_array(each) for each, _ in list_leaves(declared, Offsets(0)))


def list_freeable_records(exports: Iterable[Export]) -> list[Record]:
    """Those that get a `Name_free`: the records in results that own memory."""
    types = list_types(Signature((), export.signature.result) for export in exports)
    return [each for each in types if isinstance(each, Record) and owns_memory(each)]


class Argument(NamedTuple):
    """How to get a C argument from a value in memory: a load at `offset`; or with no `storage`, that address.

    The address is replaced by NULL if there is a `flag` and it is false.
    """

    offset: int
    storage: Storage | None
    flag: int | None = None


def list_arguments(declared: Type, offsets: Offsets) -> list[Argument]:
    if has_result_pointer(declared):
        return [Argument(offsets.value, None, offsets.flag)]
    lengths = [] if offsets.length is None else [Argument(offsets.length, Storage.I64)]
    return [Argument(offsets.value, get_storage(declared)), *lengths]


# Functions


class Role(Enum):
    VALUE = auto()
    LENGTH = auto()  # Of the array before it.
    CONTEXT = auto()  # For the callback before it, or the last parameter of a callback.
    RESULT = auto()  # The address for a result, or for the length of an array result.


class CParameter(NamedTuple):
    """`type` is that of the parameter or result that it is part of."""

    name: str
    declaration: str
    storage: Storage
    role: Role
    type: Type

    @property
    def is_split(self) -> bool:
        """Whether it may be any 64 bits, so that JavaScript has it as two numbers: its high half, then its low."""
        return self.role is Role.CONTEXT or (self.role is Role.VALUE and self.type is Scalar.BIGINT)


def list_c_parameters(signature: Signature, has_context: bool = False) -> list[CParameter]:
    """In order. `has_context` is for the signature of a callback."""
    parameters: list[CParameter] = []
    taken = _list_type_names(signature)
    result, types = signature.result, [each.type for each in signature.parameters]
    array_count = sum(map(is_array, (*types, result)))
    callback_count = sum(isinstance(strip_nullable(each), Callback) for each in types)

    def add(preferred_name: str, c_type: str, role: Role, declared: Type) -> None:
        name = make_local_name(preferred_name, taken)
        taken.add(name)
        declaration = c_type.format(name) if "{}" in c_type else c_type + name
        storage = get_storage(declared) if role is Role.VALUE else Storage.I64
        parameters.append(CParameter(name, declaration, storage, role, declared))

    for name, declared, _, _ in signature.parameters:
        add(name, _format_parameter_type(declared), Role.VALUE, declared)
        if is_array(declared):
            add(f"{name}_length" if array_count > 1 else "length", "size_t ", Role.LENGTH, declared)
        elif isinstance(strip_nullable(declared), Callback):
            add(f"{name}_context" if callback_count > 1 else "context", "void *", Role.CONTEXT, declared)
    if is_array(result):
        add("length", "size_t *", Role.RESULT, result)
    elif has_result_pointer(result):
        add("result", _format_type(result, False) + "*", Role.RESULT, result)
    if has_context:
        add("context", "void *", Role.CONTEXT, Scalar.VOID)
    return parameters


def make_c_function(name: str | None, signature: Signature, has_context: bool = False) -> CFunction:
    parameters = list_c_parameters(signature, has_context)
    function = CFunction(name, [each.storage for each in parameters], get_result_storage(signature))
    function.split_params = frozenset(index for index, each in enumerate(parameters) if each.is_split)
    function.stores_result = function.result is Storage.I64  # A pointer may have a tag in its top byte.
    return function


# Declarations. Each `_format` function gives what precedes a name.


def _list_type_names(signature: Signature) -> set[str]:
    return {each.name for each in list_types([signature]) if isinstance(each, Record | Handle | Enumeration)}


def _format_type(declared: Type, is_const: bool, incomplete: Container[Type] = ()) -> str:
    """The type of a field or an element. `is_const` applies to text; an `incomplete` record has no typedef yet."""
    match declared:
        case Nullable(inner):
            return _format_type(inner, is_const, incomplete)
        case Scalar():
            return ("const " if is_const and declared in TEXT_TYPES else "") + _SCALARS[declared][0]
        case TypedArray(element):
            return f"{element.c_type} *"
        case List(element):
            return _format_type(element, is_const, incomplete) + "*"
        case Handle():
            return f"{declared.name} *"
    assert not isinstance(declared, Callback)
    return f"struct {declared.name} " if declared in incomplete else f"{declared.name} "


def _format_parameter_type(declared: Type) -> str:
    """For a callback, a pattern with `{}` for the name."""
    match inner := strip_nullable(declared):
        case Callback(signature):
            parameters = ", ".join(each.declaration for each in list_c_parameters(signature, has_context=True))
            return f"{format_result_type(signature, is_export=False)}(*{{}})({parameters})"
        case List(element) if strip_nullable(element) in TEXT_TYPES:
            return "const char *const *"
        case List() | TypedArray(is_readonly=True):
            return "const " + _format_type(inner, True)
    return f"const {_format_type(inner, True)}*" if has_result_pointer(declared) else _format_type(inner, True)


def format_result_type(signature: Signature, is_export: bool) -> str:
    """An export transfers its result's memory to the caller, and a function of the host's only lends it."""
    result = strip_nullable(signature.result)
    if has_result_pointer(signature.result) or result is Scalar.VOID:
        return "bool " if isinstance(signature.result, Nullable) else "void "
    if is_export:
        return _format_type(result, False)
    return _format_parameter_type(result._replace(is_readonly=True) if isinstance(result, TypedArray) else result)


def format_fields(record: Record, is_const: bool, incomplete: Container[Type]) -> list[Sequence[str]]:
    """The declarations of each field's parts. JavaScript's names take precedence over those that are added."""
    taken = _list_type_names(Signature((), record))

    def claim(preferred_name: str) -> str:
        taken.add(name := make_local_name(preferred_name, taken))
        return name

    declarations: list[Sequence[str]] = []
    names = [claim(field.name) for field in record.fields]
    for name, (field, offsets) in zip(names, list_fields(record), strict=True):
        flags = [] if offsets.flag is None else ["bool " + claim(f"has_{name}")]
        length_name = "length" if record.is_wrapper else f"{name}_length"
        lengths = [] if offsets.length is None else ["size_t " + claim(length_name)]
        declarations.append([*flags, _format_type(field.type, is_const, incomplete) + name, *lengths])
    return declarations


def list_enumerators(enumeration: Enumeration) -> list[tuple[str, int]]:
    enumerators: dict[str, int] = {}
    for index, (name, value) in enumerate(enumeration.members):
        enumerators[make_local_name(f"{enumeration.name}_{name}", enumerators)] = (
            int(value) if enumeration.is_numeric else index
        )
    return list(enumerators.items())
