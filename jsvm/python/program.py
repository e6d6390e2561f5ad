"""A compiled program as the cache holds it, and the names and numbers that its code and `binding` agree on."""

import keyword
from collections.abc import Iterator
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from jsvm.abi.signatures import Api, Callback, Element, Export, Parameter, Scalar, Type, TypedArray, strip_nullable

if TYPE_CHECKING:
    from jsvm.diagnostics import Diagnostic

START = "jsvm_start"  # void (PyObject *hooks, int64_t *host_status, PyObject *failure_hook)
INITIALIZE = "jsvm_wrapper_initialize"  # A wrapper, which runs the top-level code.
ATTACH_SIGNAL_STATE, SIGNAL_HANDLER = "jsvm_attach_signal_state", "jsvm_signal_handler"
# The routines of `glue/` that become built-in functions, with METH_VARARGS. The last takes keywords too.
BUILTIN_FUNCTIONS = CATCHING, DEFERRING, PACK, UNPACK, CALL_VALUE = (
    "callCatching",
    "callDeferring",
    "packDeclared",
    "unpackDeclared",
    "callValue",
)
NUMERIC_TYPES = (Scalar.NUMBER, Scalar.UNDECLARED, Scalar.BOOLEAN)  # ctypes converts these as they are.

# For each element, the `struct` codes that can stand for it where their size is right. The first is `array`'s.
_ITEM_CODES = {
    **{"int8_t": "b", "int16_t": "h", "int32_t": "il", "uint8_t": "B", "uint16_t": "H", "uint32_t": "IL"},
    **{"int64_t": "ql", "uint64_t": "QL", "float": "f", "double": "d"},
}


class Program(NamedTuple):
    """`written` has the export's symbol and the parameter's position for each array that may be written to."""

    code: bytes
    api: Api
    written: tuple[tuple[str, int], ...]
    builtin_functions: tuple[str, ...]  # Those of BUILTIN_FUNCTIONS that the code has.
    diagnostics: list[Diagnostic]


class Hook(IntEnum):
    """Indices in an export's tuple of hooks. That of a value that glue/declared.js converts is its descriptor."""

    BIND = 0  # Takes over a call that has keyword arguments, or another number of arguments.
    RESULT = 1
    FIRST_PARAMETER = 2


def is_native_parameter(declared: Type) -> bool:
    """Whether a wrapper converts the argument by itself, and calls the parameter's hook only to reject it."""
    inner = strip_nullable(declared)
    return isinstance(inner, TypedArray | Callback) or inner in NUMERIC_TYPES


def get_module_symbol(name: str) -> str:
    """The symbol of one of the module's own functions, such as "unloadModule"."""
    return f"jsvm_module_{name}"


def get_wrapper_symbol(export_index: int) -> str:
    return f"jsvm_wrapper_{export_index}"


def get_callback_symbol(export_index: int, position: int) -> str:
    """The C function that stands for a callback parameter. Its context is the Python callable."""
    return f"jsvm_callback_{export_index}_{position}"


def list_callbacks(api: Api) -> Iterator[tuple[str, Export, Parameter, Callback]]:
    """Each callback parameter, after the symbol that the code imports for it."""
    for index, export in enumerate(api.exports):
        for position, parameter in enumerate(export.signature.parameters):
            if isinstance(callback := strip_nullable(parameter.type), Callback):
                yield get_callback_symbol(index, position), export, parameter, callback


def get_setter_symbol(imported_symbol: str) -> str:
    """In a shared library, the function that takes the address of an import."""
    return f"{imported_symbol}_set"


def list_keywords(export: Export) -> list[str]:
    """The names of an export's parameters in Python."""
    names = (parameter.name for parameter in export.signature.parameters)
    return [f"{name}_" if keyword.iskeyword(name) else name.replace("$", "_") for name in names]


def get_item_codes(element: Element) -> str:
    return _ITEM_CODES[element.c_type]
