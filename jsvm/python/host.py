"""Python as the host: C functions that call Python's, and the way that failures and output get back to it.

Compiled code holds the module's lock whenever it calls one of these, so the status and the last result need no other.
"""

import ctypes
import math
import re
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from jsvm.abi.c_types import (
    Role,
    compute_layout,
    get_result_storage,
    get_storage,
    has_result_pointer,
    list_c_parameters,
)
from jsvm.abi.signatures import HostStatus, Scalar, Signature, Type, TypedArray, strip_nullable
from jsvm.python.errors import JavaScriptError
from jsvm.python.program import CATCHING, DEFERRING, NUMERIC_TYPES
from jsvm.python.values import C_TYPES, Codec, convert_scalar

# What comes before the message of a call to the host that failed, if JavaScript has let the error through as it was.
_UNCHANGED = re.compile(r"((.*:\d+: )?TypeError: )?")


class Host:
    """`guard` makes the built-in function of that name, with that object as its `self`. See glue/guards.js."""

    def __init__(self, guard: Callable[[str, object], Callable[..., object]], codec: Codec) -> None:
        self._codec = codec
        self._guard = guard
        self.status = ctypes.c_int64(HostStatus.INTERRUPTED)
        self._raised = threading.local()  # The latest exception of each function, under the message that it gives.
        self._last_result: object = None
        self._c_functions: list[object] = []

    def raise_failure(self, text: bytes) -> NoReturn:
        """A failure that began as an exception in one of Python's functions becomes that exception again."""
        message, _, details = text.decode(errors="replace").partition("\0")
        raised = vars(self._raised)
        if failure := max((each for each in raised if each in message), key=len, default=None):
            if _UNCHANGED.fullmatch(message.removesuffix(failure)):
                raise raised.pop(failure)
            raise JavaScriptError(message, details) from raised.pop(failure)
        raise JavaScriptError(message, details)

    def create_function(
        self, signature: Signature, callee: str, failure: str, function: Callable[..., object] | None = None
    ) -> int:
        """The address of a C function with that signature. Without `function`, it calls its context.

        `failure` is the message that compiled code gives when it raises an exception.
        """
        types = [parameter.type for parameter in signature.parameters]
        readers = list(map(self._codec.make_argument_reader, types))
        convert_result = self._make_result_converter(signature.result, f"the result of {callee}")
        c_parameters = list_c_parameters(signature, has_context=function is None)
        firsts = [index for index, each in enumerate(c_parameters) if each.role is Role.VALUE]
        # These arrive as copies, since Python may keep them for longer than the memory lasts, and are copied back.
        writable = [index for index, each in enumerate(types) if isinstance(each, TypedArray) and not each.is_readonly]

        def call(*words: Any) -> object:
            remaining = iter(words)
            arguments = [read(remaining) for read in readers]
            returned = (words[-1] if function is None else function)(*arguments)
            for index in writable:
                copy, (address, length) = arguments[index], words[firsts[index] : firsts[index] + 2]
                ctypes.memmove(address, copy.buffer_info()[0], min(length, len(copy)) * copy.itemsize)
            result = convert_result(returned, remaining)
            self.status.value = HostStatus.RETURNED
            return result

        def fail(exception: BaseException) -> int:
            vars(self._raised)[failure] = exception
            self.status.value = HostStatus.RAISED if isinstance(exception, Exception) else HostStatus.INTERRUPTED
            return 0

        c_types = [ctypes.py_object if each.role is Role.CONTEXT else C_TYPES[each.storage] for each in c_parameters]
        storage = get_result_storage(signature)
        return self._export(self._guard(CATCHING, (call, fail)), C_TYPES[storage] if storage else None, *c_types)

    def create_output_writer(self) -> int:
        """A C function through which `console.log` goes to `sys.stdout`, in order with `print`."""

        def write(descriptor: int, address: int, length: int) -> None:
            if stream := sys.stdout if descriptor == 1 else sys.stderr:
                stream.write(ctypes.string_at(address, length).decode(errors="replace"))

        writer = self._guard(DEFERRING, (write, threading.main_thread().ident))
        return self._export(writer, None, *[ctypes.c_uint64] * 3)

    def _export(self, function: Callable[..., object], *c_types: Any) -> int:
        c_function = ctypes.CFUNCTYPE(*c_types)(function)
        self._c_functions.append(c_function)
        return ctypes.cast(c_function, ctypes.c_void_p).value or 0

    def _make_result_converter(self, declared: Type, subject: str) -> Callable[[object, Iterator[Any]], object]:
        """Makes C's result from Python's. Compiled code copies what it points to before anything can replace it."""
        if declared is Scalar.VOID:
            return lambda returned, remaining: 0
        if isinstance(declared, Scalar) and declared in NUMERIC_TYPES:

            def convert_number(returned: object, remaining: Iterator[Any]) -> object:
                if type(returned) is float and declared is not Scalar.BOOLEAN:
                    return returned
                is_absent = returned is None and declared is Scalar.UNDECLARED
                return math.nan if is_absent else convert_scalar(declared, subject, returned)

            return convert_number
        layout, descriptor = compute_layout(declared), self._codec.describe(declared, subject)
        (value, flag, length), memory_type = layout.offsets[0], ctypes.c_uint8 * layout.size
        size, c_type = compute_layout(strip_nullable(declared)).size, C_TYPES[get_storage(declared)]
        is_stored = has_result_pointer(declared)

        def convert(returned: object, remaining: Iterator[Any]) -> object:
            memory = memory_type()
            address = ctypes.addressof(memory)
            resources = self._codec.pack(descriptor, returned, address)
            self._last_result = None  # Releasing it may run any code, and so replace it.
            self._last_result = resources
            if is_stored:
                ctypes.memmove(next(remaining), address + value, size)
                return flag is None or memory[flag] != 0
            if length is not None:
                ctypes.memmove(next(remaining), address + length, 8)
            return c_type.from_address(address + value).value

        return convert
