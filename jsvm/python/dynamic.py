"""Values of undeclared type that are not plain data: handles to JavaScript's objects, callables, dates and big ints.

glue/dynamic.js converts the rest. jsvm/runtime/dynamic.js is JavaScript's side, and has the same constants.
"""

import ctypes
import json
import math
import numbers
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from enum import Enum, IntEnum
from types import FunctionType, ModuleType
from typing import Any, NoReturn
lazy import dataclasses
lazy import datetime
lazy import inspect

PACKAGE_ENTRY = "package.mjs"  # The file name given to the text from `format_package_source`.
_MAX_SAFE_INTEGER = 2**53 - 1


class Extension(IntEnum):
    PLAIN = 0
    BIGINT = 1
    DATE = 2
    HANDLE = 3
    CALLABLE = 4


# The operations of `operate`.
_GET, _SET, _CALL, _CONSTRUCT, _ITERATE, _LIST_KEYS, _TO_STRING = range(7)
# What `DynamicValues.call` may get in place of an index.
_RETAIN_CALLABLE, _RELEASE_CALLABLES = -1, -2


class DynamicValues:
    """One module's hooks. The binding sets `operate` and `release` to the exports of those names."""

    def __init__(self, unloaded: list[bool], bind_call: Callable[[object], Callable[..., Any]]) -> None:
        self.unloaded = unloaded
        self.bind_call = bind_call  # Makes a built-in function of `callValue` in glue/dynamic.js.
        self.operate: Callable[[float, float, float, object], Any]
        self.release: Callable[[int], None]
        # Those that JavaScript may hold, each with the maximum number of arguments that it takes.
        self._callables: dict[int, tuple[Callable[..., object], int | None]] = {}
        self._callable_indices: dict[int, int] = {}  # By `id`.
        self._free_indices: list[int] = []

    def simplify(self, value: Any) -> tuple[int, object]:
        """The encoder's hook."""
        if isinstance(value, JavaScriptValue):
            if value._owner is not self:
                raise TypeError("a JavaScript object can't be passed to another module")
            return Extension.HANDLE, value._handle
        if isinstance(value, Enum):
            return Extension.PLAIN, value.value
        if isinstance(value, numbers.Integral):
            return (
                (Extension.PLAIN, int(value))
                if abs(int(value)) <= _MAX_SAFE_INTEGER
                else (Extension.BIGINT, hex(value))
            )
        if isinstance(value, datetime.date):
            moment = (
                value
                if isinstance(value, datetime.datetime)
                else datetime.datetime(*value.timetuple()[:3], tzinfo=datetime.UTC)
            )
            return Extension.DATE, float(round(moment.timestamp() * 1000))
        for accepted, convert in _CONVERSIONS:
            if isinstance(value, accepted):
                return Extension.PLAIN, convert(value)
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return Extension.PLAIN, {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        if callable(value):
            return Extension.CALLABLE, id(value)
        if hasattr(value, "tolist"):  # NumPy's arrays and scalars.
            return Extension.PLAIN, value.tolist()
        raise TypeError(f"a {type(value).__name__} can't be converted to a JavaScript value")

    def restore(self, extension: int, value: Any) -> object:
        """The decoder's hook."""
        if extension == Extension.HANDLE:
            return JavaScriptValue(self, value)
        if extension == Extension.BIGINT:
            return int(value, 16)
        if math.isnan(value):
            return None
        return datetime.datetime.fromtimestamp(0, datetime.UTC) + datetime.timedelta(milliseconds=value)

    def call(self, index: float, operand: Any) -> object:
        """JavaScript passes arguments that a callback may ignore, so it gets only as many as it takes."""
        if index == _RETAIN_CALLABLE:
            return self._retain_callable(operand)
        if index == _RELEASE_CALLABLES:
            self._release_callables(operand)
            return None
        function, count = self._callables[int(index)]
        return function(*operand[:count])

    def _retain_callable(self, address: int) -> int:
        """The encoder keeps the object at `address` alive until JavaScript has read it."""
        if address not in self._callable_indices:
            function = ctypes.cast(address, ctypes.py_object).value
            entry = function, _count_parameters(function)
            index = self._free_indices.pop() if self._free_indices else len(self._callables)
            self._callables[index], self._callable_indices[address] = entry, index
        return self._callable_indices[address]

    def _release_callables(self, indices: list[int]) -> None:
        released = [self._callables.pop(index)[0] for index in indices]  # Finalizers run once the tables agree.
        for function in released:
            del self._callable_indices[id(function)]
        self._free_indices += indices


_CONVERSIONS: list[tuple[Any, Callable[[Any], object]]] = [
    (str, str.__str__),
    (numbers.Real, float),
    (bytes | bytearray | memoryview, bytes),
    (Mapping, dict),
    (Sequence | Set, list),
]


def _count_parameters(function: Callable[..., object]) -> int | None:
    """None if it takes any number; 1 if that is unknown, as for `str`."""
    if type(function) is FunctionType and not vars(function):  # `inspect` is slower than the rest of a call.
        return None if function.__code__.co_flags & inspect.CO_VARARGS else function.__code__.co_argcount
    try:
        kinds = [each.kind for each in inspect.signature(function).parameters.values()]
    except ValueError:
        return 1
    positional = inspect.Parameter.VAR_POSITIONAL
    return None if positional in kinds else sum(kind < positional for kind in kinds)


class JavaScriptValue:
    """A JavaScript object or function that is not plain data. Its properties are attributes, and also items."""

    __slots__ = ("__weakref__", "_call", "_handle", "_owner", "_receiver")

    _owner: DynamicValues
    _handle: int
    _receiver: JavaScriptValue | None  # The object that it was read from: `this`, if it is called.

    def __init__(self, owner: DynamicValues, handle: int) -> None:
        _set_slot(self, "_owner", owner)
        _set_slot(self, "_handle", handle)
        _set_slot(self, "_receiver", None)

    def __getitem__(self, key: str | int) -> Any:
        if not (found := self._owner.operate(_GET, self._handle, 0, key)):
            raise KeyError(key)
        if isinstance(found[0], JavaScriptValue):
            _set_slot(found[0], "_receiver", self)
        return found[0]

    def __getattr__(self, name: str) -> Any:
        with suppress(KeyError):
            if not name.startswith("__"):
                return self[name]
        if name == "new":
            return lambda *arguments: self._owner.operate(_CONSTRUCT, self._handle, 0, arguments)
        raise AttributeError(f"the JavaScript object has no property {name!r}")

    def __setitem__(self, key: str | int, value: object) -> None:
        self._owner.operate(_SET, self._handle, 0, (key, value))

    __setattr__ = __setitem__

    def __call__(self, /, *arguments: object, **options: object) -> Any:
        """Keyword arguments form one last object, as JavaScript's functions take their options."""
        receiver = self._receiver._handle if self._receiver else 0
        call = self._owner.bind_call((self._owner.operate, float(_CALL), float(self._handle), float(receiver)))
        _set_slot(self, "_call", call)
        _set_slot(self, "__class__", _CalledValue)
        return call(*arguments, **options)

    def __iter__(self) -> Iterator[Any]:
        yield from self._owner.operate(_ITERATE, self._handle, 0, None)

    def __dir__(self) -> list[str]:
        return list(self._owner.operate(_LIST_KEYS, self._handle, 0, None))

    def __str__(self) -> str:
        return str(self._owner.operate(_TO_STRING, self._handle, 0, None))

    def __repr__(self) -> str:
        """It runs no JavaScript but the listing of keys."""
        return f"<JavaScriptValue {{{', '.join(self.__dir__())}}}>"

    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        if not is_finalizing() and not self._owner.unloaded:
            self._owner.release(self._handle)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a JavaScript object can't be copied or pickled")


class _CalledValue(JavaScriptValue):
    """After its first call, a value's `__call__` is the built-in function in its slot, so that no Python runs."""

    __slots__ = ()
    __call__ = vars(JavaScriptValue)["_call"]


_set_slot = object.__setattr__


def is_package_name(name: str) -> bool:
    """Whether it names a package or a subpath of one. If it only could, the compiler reports the package as missing."""
    if not name or name.startswith((".", "/")):
        return False
    return find_package_directory(name) is not None or not os.path.splitext(name)[1]


def find_package_directory(name: str) -> str | None:
    """That of the package that `name` starts with, in a node_modules at or above the working directory."""
    package = "/".join(name.split("/")[: 2 if name.startswith("@") else 1])
    directory = os.getcwd()
    while not os.path.isdir(path := os.path.join(directory, "node_modules", package)):
        if directory == (directory := os.path.dirname(directory)):
            return None
    return path


def format_package_source(name: str) -> str:
    return (
        f"import * as all from {json.dumps(name)};\n/** @type {{any}} */ export const exports = [all, all.default];\n"
    )


def wrap_package(name: str, compiled: ModuleType) -> ModuleType:
    """A module with the package's exports, and then its default export's properties. Calling it calls the default."""
    owners = [each for each in compiled.exports if isinstance(each, JavaScriptValue | dict)]
    default = compiled.exports[1]

    def get_export(attribute: str) -> Any:
        for owner in () if attribute.startswith("__") else owners:
            with suppress(KeyError):
                if isinstance(value := owner[attribute], JavaScriptValue):
                    setattr(package, attribute, value)
                return value
        raise AttributeError(f"the package {name!r} has no export {attribute!r}")

    class Package(ModuleType):
        __call__ = staticmethod(default)

        def __dir__(self) -> list[str]:
            return list({key for owner in owners for key in (owner if isinstance(owner, dict) else dir(owner))})

    package = Package(name)
    # As a method, `__getattr__` would slow the lookup of the exports that are already cached.
    vars(package).update(__getattr__=get_export, __diagnostics__=compiled.__diagnostics__)
    return package
