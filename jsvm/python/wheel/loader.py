"""Imports an installed wheel. This module runs from the wheel's private copy of jsvm, such as `geo._jsvm`."""

import ctypes
import os
import pickle
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from types import ModuleType
from typing import Any

from jsvm.python.binding import bind
from jsvm.python.dynamic import JavaScriptValue, wrap_package
from jsvm.python.errors import JavaScriptError
from jsvm.python.handles import JavaScriptObject
from jsvm.python.program import Program, get_setter_symbol

LIBRARY_FILE, MANIFEST_FILE = "_native.so", "_manifest.pickle"
PUBLIC_CLASSES = (JavaScriptError, JavaScriptObject, JavaScriptValue)

_ROOT_PACKAGE = __name__.removesuffix(".python.wheel.loader")
_IMPORT_ATTRIBUTES = ("__name__", "__file__", "__loader__", "__package__", "__path__", "__spec__")


class _SharedLibrary:
    """The counterpart of the JIT's `LoadedObject`."""

    def __init__(self, path: str, imports: Mapping[str, int]) -> None:
        with suppress(OSError):
            ctypes.PyDLL(path, os.RTLD_NOLOAD)
            raise ImportError(f"{path} has static state, so it can be imported only once in a process")
        self._library = ctypes.PyDLL(path)
        for symbol, address in imports.items():
            ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(self.address(get_setter_symbol(symbol)))(address)

    def address(self, export: str) -> int:
        return ctypes.cast(self._library[export], ctypes.c_void_p).value or 0


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return super().find_class(_ROOT_PACKAGE + module[4:] if module.startswith("jsvm.") else module, name)

    def persistent_load(self, placeholder: bool) -> bool:
        return placeholder


def load_module(placeholder: ModuleType) -> ModuleType:
    """The module to replace `placeholder`, the wheel's package, in `sys.modules`."""
    module = _bind_library(placeholder.__path__[0])
    vars(module).update({name: vars(placeholder)[name] for name in _IMPORT_ATTRIBUTES})
    for public_class in PUBLIC_CLASSES:
        vars(module).setdefault(public_class.__name__, public_class)
    return module


@cache  # For `importlib.reload`.
def _bind_library(directory: str) -> ModuleType:
    with open(os.path.join(directory, MANIFEST_FILE), "rb") as file:
        manifest: tuple[Program, str | None] = _Unpickler(file).load()
    program, npm_package = manifest

    def load_code(exports: Iterable[str], imports: Mapping[str, int]) -> _SharedLibrary:
        return _SharedLibrary(os.path.join(directory, LIBRARY_FILE), imports)

    module = bind(program, {}, load_code)
    return module if npm_package is None else wrap_package(npm_package, module)
