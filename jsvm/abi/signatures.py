"""What is marshalled between JavaScript and a host: types, signatures and exports.

This model says nothing of C. `c_types` maps it to C, and a binding for another language can start from here too.
"""

from collections.abc import Iterable
from enum import Enum, IntEnum, auto
from typing import TYPE_CHECKING, NamedTuple, final

if TYPE_CHECKING:  # A wheel has a copy of this module, and none of the parser.
    from jsvm.syntax.modules.records import Binding
    from jsvm.syntax.source import Span


class Scalar(Enum):
    NUMBER = "number"
    UNDECLARED = "undeclared"  # A number; a boolean, null or undefined is converted to one.
    BOOLEAN = "boolean"
    STRING = "string"
    BIGINT = "bigint"
    JSON = "JSON value"  # Any value. A binding converts it by its run-time type, and C gets its JSON text.
    VOID = "void"


class Element(NamedTuple):
    """A kind of typed array."""

    constructor: str
    kind: str  # Its name in `jsvm.ir.model`.
    c_type: str
    size: int


ELEMENTS = {
    element.constructor: element
    for element in (
        Element("Int8Array", "INT8", "int8_t", 1),
        Element("Uint8Array", "UINT8", "uint8_t", 1),
        Element("Uint8ClampedArray", "UINT8_CLAMPED", "uint8_t", 1),
        Element("Int16Array", "INT16", "int16_t", 2),
        Element("Uint16Array", "UINT16", "uint16_t", 2),
        Element("Int32Array", "INT32", "int32_t", 4),
        Element("Uint32Array", "UINT32", "uint32_t", 4),
        Element("BigInt64Array", "BIGINT64", "int64_t", 8),
        Element("BigUint64Array", "BIGUINT64", "uint64_t", 8),
        Element("Float32Array", "FLOAT32", "float", 4),
        Element("Float64Array", "FLOAT64", "double", 8),
    )
}


class TypedArray(NamedTuple):
    """It is borrowed as a parameter, and copied anywhere else."""

    element: Element
    is_readonly: bool = False


class List(NamedTuple):
    """An Array, which is copied. An element that C can't express as one value is wrapped in a Record."""

    element: Type


class Nullable(NamedTuple):
    """`absent` is what JavaScript gets for a missing value. Either null or undefined gives the host one."""

    type: Type
    absent: str = "undefined"


class Parameter(NamedTuple):
    """A parameter, or a field of a record. One that `is_optional` is left out, not set, when it is absent."""

    name: str
    type: Type
    doc: str = ""
    is_optional: bool = False


@final
class Record:
    """An object with known fields, which is copied. It may contain itself through a List.

    is_wrapper: it exists only in C; to JavaScript it is the value of its one field.
    """

    def __init__(self, name: str, doc: str, span: Span, is_wrapper: bool = False) -> None:
        self.name = name
        self.fields: list[Parameter] = []
        self.doc = doc
        self.span = span
        self.is_wrapper = is_wrapper


@final
class Enumeration:
    """`members` are names and JavaScript values. If those are all int32s, C has the same; otherwise their indices."""

    def __init__(self, name: str, members: Iterable[tuple[str, str | float]], doc: str, span: Span) -> None:
        self.name = name
        self.members = list(members)
        self.doc = doc
        self.span = span
        self.is_numeric = all(
            isinstance(value, float) and value.is_integer() and -(2**31) <= value < 2**31 for _, value in self.members
        )


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...]
    result: Type
    result_doc: str = ""


class Callback(NamedTuple):
    """A function of the host's, as a parameter. A function that is returned is a `Handle`."""

    signature: Signature


@final
class Handle:
    """The host's reference to an instance of an exported class, or to a returned function."""

    def __init__(self, name: str, doc: str, span: Span, constructor: Binding | None = None) -> None:
        self.name = name
        self.doc = doc
        self.span = span
        self.constructor = constructor  # None for a function.


type Type = Scalar | TypedArray | List | Nullable | Record | Enumeration | Callback | Handle


class Action(Enum):
    """What an export does with its subject: its `binding`, or else the object of its first parameter."""

    CALL = auto()
    CONSTRUCT = auto()
    READ = auto()
    RELEASE = auto()


class Export(NamedTuple):
    """One function for the host to call. With `member`, it acts on that property of the subject."""

    symbol: str
    action: Action
    signature: Signature
    doc: str
    span: Span
    binding: Binding | None = None
    member: str | None = None
    owner: Handle | None = None

    @property
    def is_method(self) -> bool:
        """Whether its first parameter is `self`, a handle of type `owner`."""
        return self.binding is None


class HostFunction(NamedTuple):
    """A function that the program imports from the host."""

    symbol: str
    signature: Signature
    doc: str
    span: Span


class HostStatus(IntEnum):
    """How a call to a binding ended. The host function `HOST_STATUS` is asked after each."""

    INTERRUPTED = 0  # Which JavaScript can't catch.
    RETURNED = 1
    RAISED = 2


HOST_STATUS = "jsvm_status"
HOST_PREFIX = "jsvm_host_"
# What a binding's interface gains if it has dynamic values: two exports of runtime/dynamic.js, and a host function.
DYNAMIC_OPERATE, DYNAMIC_RELEASE, DYNAMIC_CALLBACK = "jsvm_operate", "jsvm_releaseHandle", "jsvm_callable"


def describe_callee(callback: str | None) -> str:
    """How messages name a callback, or else the host's function that they are about."""
    return "the host's function" if callback is None else f"the callback '{callback}'"


def describe_host_exception(symbol: str, callback: str | None) -> str:
    """The message for an exception in an export's callback, or else in the host's function of that name."""
    return f"{symbol}: {describe_callee(callback)} raised an exception in the host"


class Api(NamedTuple):
    """All that a program and its host see of each other.

    stem: what the names of the module's own functions start with: `geo_js`, for `geo_js_error`.
    is_implicit: the file exports nothing, so these are its top-level functions.
    is_for_binding: the host is not C. Names needn't suit C, the symbols of the host's functions start with
        `HOST_PREFIX`, and calls to the host can fail, with the message of `describe_host_exception`.
    has_instances: the host makes copies of the module's state, and passes one to each export that is not a method.
    """

    file_name: str
    stem: str
    exports: list[Export]
    host_functions: list[HostFunction]
    is_implicit: bool = False
    is_for_binding: bool = False
    has_instances: bool = False

    def list_types(self) -> list[Type]:
        return list_types(each.signature for functions in (self.exports, self.host_functions) for each in functions)


def strip_nullable(declared: Type) -> Type:
    return declared.type if isinstance(declared, Nullable) else declared


def list_types(signatures: Iterable[Signature]) -> list[Type]:
    """Every type that the signatures mention, however deeply, once and in order of appearance."""
    found: dict[Type, None] = {}

    def visit(declared: Type) -> None:
        if declared in found:
            return
        found[declared] = None
        match declared:
            case List(inner) | Nullable(inner):
                visit(inner)
            case Record():
                for field in declared.fields:
                    visit(field.type)
            case Callback(signature):
                visit_signature(signature)

    def visit_signature(signature: Signature) -> None:
        for parameter in signature.parameters:
            visit(parameter.type)
        visit(signature.result)

    for signature in signatures:
        visit_signature(signature)
    return list(found)
