"""Describes declared types to the native code that converts their values, and explains why an argument is rejected.

A `subject` is how a message names the value, such as "scale() argument 'data'".
"""

import ctypes
import operator
import sys
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import IntEnum
from functools import partial
from typing import Any, NoReturn

from jsvm.abi.c_types import Offsets, compute_layout, get_storage, has_result_pointer, is_array, list_fields
from jsvm.abi.signatures import (
    Callback,
    Element,
    Enumeration,
    List,
    Nullable,
    Record,
    Scalar,
    Type,
    TypedArray,
    strip_nullable,
)
from jsvm.ir.graph import Storage
from jsvm.python.program import NUMERIC_TYPES, get_item_codes

C_TYPES: dict[Storage, Any] = {
    Storage.F64: ctypes.c_double,
    Storage.BOOL: ctypes.c_bool,
    Storage.I32: ctypes.c_int32,
    Storage.I64: ctypes.c_int64,
}
# Placeholders in a message about a part of a value.
_SUBJECT, _INDEX = "\0subject", "\0index"

type _Hook = Callable[..., object]


def make_type_error(subject: str, expected: str, value: object) -> TypeError:
    return TypeError(f"{subject} must be {expected}, not {type(value).__name__}")


def convert_scalar(declared: Scalar | Enumeration, subject: str, value: Any) -> float | bool | str:
    if isinstance(declared, Enumeration) and not declared.is_numeric:
        members = [each for _, each in declared.members]
        if value not in members:
            raise ValueError(f"{subject} must be one of {', '.join(map(repr, members))}, not {value!r}")
        return members.index(value)
    if declared is Scalar.BIGINT or isinstance(declared, Enumeration):
        if not hasattr(value, "__index__"):
            raise make_type_error(subject, "an int", value)
        bit_count = 8 * get_storage(declared).size
        if not -(2 ** (bit_count - 1)) <= operator.index(value) < 2 ** (bit_count - 1):
            raise OverflowError(f"{subject} must fit in {bit_count} bits")
        return operator.index(value)
    if declared is Scalar.BOOLEAN:
        return bool(value)
    if declared is Scalar.STRING:
        if not isinstance(value, str):
            raise make_type_error(subject, "a str", value)
        return str.__str__(value)
    try:
        return float(value) if type(value) in (float, int) else ctypes.c_double(value).value
    except TypeError:
        raise make_type_error(subject, "a number", value) from None


def reject_argument(declared: Type, is_written: bool, subject: str, value: Any) -> NoReturn:
    """Raises the reason why a wrapper would not convert an argument."""
    if isinstance(declared, Scalar):
        convert_scalar(declared, subject, value)
    elif isinstance(declared, TypedArray):
        with _view_buffer(declared.element, subject, value) as view:
            if not view.c_contiguous:
                raise TypeError(f"{subject} must be C-contiguous, not strided")
            if is_written and view.readonly:
                raise TypeError(f"{subject} may be written to, so it can't be read-only")
        raise TypeError(f"{subject} must be aligned to {declared.element.size} bytes")
    raise make_type_error(subject, "callable" if isinstance(declared, Callback) else "of its declared type", value)


def _view_buffer(element: Element, subject: str, value: Any) -> memoryview:
    name = {"double": "float64", "float": "float32"}.get(element.c_type, element.c_type.removesuffix("_t"))
    try:
        view = memoryview(value)
    except TypeError, ValueError, BufferError:
        raise make_type_error(subject, f"an array or buffer of {name}", value) from None
    if view.itemsize == element.size and view.format.lstrip("<=@") in tuple(get_item_codes(element)):
        return view
    with view:
        raise TypeError(f"{subject} must hold {name}, not {getattr(value, 'dtype', f'items of format {view.format}')}")


class _Kind(IntEnum):
    NUMBER = 0
    BOOLEAN = 1
    BIGINT = 2
    ENUMERATION = 3
    STRING = 4
    DYNAMIC = 5
    TYPED_ARRAY = 6
    LIST = 7
    RECORD = 8


_SCALAR_KINDS = {
    Scalar.NUMBER: _Kind.NUMBER,
    Scalar.UNDECLARED: _Kind.NUMBER,
    Scalar.BOOLEAN: _Kind.BOOLEAN,
    Scalar.BIGINT: _Kind.BIGINT,
    Scalar.STRING: _Kind.STRING,
    Scalar.JSON: _Kind.DYNAMIC,
}


class _Descriptor(ctypes.Structure):
    """The record of that name in glue/declared.js, which has `_Kind` too."""

    _fields_ = (
        ("kind", ctypes.c_int64),
        ("value_offset", ctypes.c_int64),
        ("flag_offset", ctypes.c_int64),  # Or -1.
        ("length_offset", ctypes.c_int64),
        ("is_nullable", ctypes.c_int64),
        ("is_optional", ctypes.c_int64),
        ("stride", ctypes.c_int64),  # The size of an element.
        ("parts", ctypes.c_void_p),  # The descriptors of a record's fields, or that of a list's elements.
        ("part_count", ctypes.c_int64),
        ("name", ctypes.py_object),  # Of a field.
        ("indices", ctypes.py_object),  # For an enumeration, a dict from each member's value to C's.
        ("simplify", ctypes.py_object),  # Rejects an object, or converts it to one that native code accepts.
        ("restore", ctypes.py_object),  # Finishes a result that native code can't make.
        ("qualify", ctypes.py_object),  # See `_qualify_exception`.
    )


class Codec:
    """Makes the descriptors by which glue/declared.js converts values, and keeps them alive.

    `pack` and `unpack` are that file's built-in functions. `simplify` and `restore` are the hooks for dynamic values.
    """

    def __init__(self, pack: _Hook, unpack: _Hook, simplify: _Hook, restore: _Hook) -> None:
        self.pack = pack
        self._unpack = unpack
        self._dynamic_hooks = simplify, restore
        self._descriptors: list[_Descriptor] = []
        self._fields: dict[Record, ctypes.Array[_Descriptor]] = {}

    def describe(self, declared: Type, subject: str = "") -> int:
        """The address of a descriptor for a struct whose only field has that type."""
        self._descriptors.append(descriptor := _Descriptor())
        self._fill(descriptor, declared, compute_layout(declared).offsets[0], subject)
        return ctypes.addressof(descriptor)

    def _fill(self, descriptor: _Descriptor, declared: Type, offsets: Offsets, subject: str) -> None:
        inner = strip_nullable(declared)
        if isinstance(inner, Record) and inner.is_wrapper:
            ((field, field_offsets),) = list_fields(inner, offsets.value)
            self._fill(descriptor, field.type, field_offsets, subject)
            return
        descriptor.value_offset, descriptor.length_offset = offsets.value, offsets.length or 0
        descriptor.flag_offset = -1 if offsets.flag is None else offsets.flag
        descriptor.is_nullable = inner is not declared
        descriptor.qualify = partial(_qualify_exception, subject)
        match inner:
            case Scalar.JSON:
                descriptor.kind = _Kind.DYNAMIC
                descriptor.simplify, descriptor.restore = self._dynamic_hooks
            case Scalar():
                descriptor.kind, descriptor.simplify = _SCALAR_KINDS[inner], partial(convert_scalar, inner, _SUBJECT)
            case Enumeration():
                descriptor.kind, descriptor.simplify = _Kind.ENUMERATION, partial(convert_scalar, inner, _SUBJECT)
                members = [] if inner.is_numeric else [value for _, value in inner.members]
                descriptor.indices = {value: members.index(value) for value in members}
                descriptor.restore = members.__getitem__ if members else int
            case TypedArray(element):
                descriptor.kind, descriptor.stride = _Kind.TYPED_ARRAY, element.size
                descriptor.simplify = partial(_copy_buffer, element)
                descriptor.restore = partial(array, get_item_codes(element)[0])
            case List(element):
                descriptor.kind, descriptor.stride = _Kind.LIST, compute_layout(element).size
                descriptor.simplify = partial(_list_items, element)
                descriptor.parts = self.describe(element, f"item {_INDEX} of {_SUBJECT}")
            case Record():
                descriptor.kind, descriptor.simplify = _Kind.RECORD, partial(_read_fields, inner)
                descriptor.parts, descriptor.part_count = self._describe_fields(inner), len(inner.fields)

    def _describe_fields(self, record: Record) -> int:
        if record not in self._fields:
            descriptors = self._fields[record] = (_Descriptor * len(record.fields))()
            for descriptor, (field, offsets) in zip(descriptors, list_fields(record), strict=True):
                self._fill(descriptor, field.type, offsets, f"field '{field.name}' of {_SUBJECT}")
                descriptor.name, descriptor.is_optional = sys.intern(field.name), field.is_optional
        return ctypes.addressof(self._fields[record])

    def make_argument_reader(self, declared: Type) -> Callable[[Iterator[Any]], Any]:
        """A function that takes a value's C arguments from an iterator, and converts them."""
        if declared in NUMERIC_TYPES:
            return next
        inner = strip_nullable(declared)
        descriptor, is_indirect = self.describe(inner), has_result_pointer(declared)

        def read_argument(words: Iterator[Any]) -> object:
            memory = (ctypes.c_int64 * 2)(next(words), next(words) if is_array(inner) else 0)
            if inner is not declared and not memory[0]:
                return None
            return self._unpack(descriptor, memory[0] if is_indirect else ctypes.addressof(memory))

        return read_argument


def _qualify_exception(subject: str, exception: BaseException, index: int) -> NoReturn:
    """Each enclosing value in turn replaces the placeholder in a rejection's message by its own subject."""
    match exception.args:
        case [str(message)] if _SUBJECT in message:
            exception.args = (message.replace(_SUBJECT, subject.replace(_INDEX, str(index))),)
    raise exception


def _copy_buffer(element: Element, value: object) -> bytes:
    with _view_buffer(element, _SUBJECT, value) as view:
        return view.tobytes()


def _list_items(element: Type, values: object) -> list[object]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise make_type_error(_SUBJECT, "an iterable of numbers" if element is Scalar.NUMBER else "an iterable", values)
    return list(values)


def _read_fields(record: Record, value: Any) -> dict[str, object]:
    """A record is read from a mapping, or from any object's attributes."""
    fields = {}
    for name, declared, _, _ in record.fields:
        try:
            fields[name] = value[name] if isinstance(value, Mapping) else getattr(value, name)
        except KeyError, AttributeError:
            if not isinstance(declared, Nullable):
                raise TypeError(f"{_SUBJECT} lacks the field '{name}' of {record.name}") from None
    return fields
