"""Loads a compiled program, runs its top-level code, and presents its exports as a module.

Once the module and its functions are unreachable, its heap is released. Its code stays until the process ends, since
a finalizer in the same garbage cycle may still call it; such a call raises an error.

Each wheel gets a copy of this module and of its eager imports, so those must not include the compiler.
"""

import ctypes
import os
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial, update_wrapper
from types import ModuleType
from typing import Any, Protocol

from jsvm.abi.signatures import (
    DYNAMIC_CALLBACK,
    DYNAMIC_OPERATE,
    DYNAMIC_RELEASE,
    HOST_PREFIX,
    Action,
    Callback,
    Export,
    Handle,
    Nullable,
    Scalar,
    Type,
    describe_host_exception,
    strip_nullable,
)
from jsvm.python import handles, signals, values
from jsvm.python.dynamic import DynamicValues
from jsvm.python.handles import JavaScriptObject
from jsvm.python.host import Host
from jsvm.python.program import (
    ATTACH_SIGNAL_STATE,
    BUILTIN_FUNCTIONS,
    CALL_VALUE,
    INITIALIZE,
    PACK,
    SIGNAL_HANDLER,
    START,
    UNPACK,
    Program,
    get_module_symbol,
    get_wrapper_symbol,
    is_native_parameter,
    list_callbacks,
    list_keywords,
)

type HostFunctions = Mapping[str, Callable[..., object]]
type CodeLoader = Callable[[Iterable[str], Mapping[str, int]], Code]  # From exports, and the addresses of imports.
type _Hook = Callable[..., object] | int

_METH_VARARGS, _METH_KEYWORDS, _METH_FASTCALL_WITH_KEYWORDS = 0x1, 0x2, 0x82
_OBJECT = ctypes.py_object
_START = ctypes.PYFUNCTYPE(None, _OBJECT, ctypes.c_void_p, _OBJECT)
_new_function = ctypes.PYFUNCTYPE(_OBJECT, ctypes.c_void_p, _OBJECT, _OBJECT)(("PyCFunction_NewEx", ctypes.pythonapi))
_retain_forever = ctypes.PYFUNCTYPE(None, _OBJECT)(("Py_IncRef", ctypes.pythonapi))
_MODULE_FUNCTIONS = ("redirectOutput", "recoverAfterFork", "unloadModule")

_fork_handlers: dict[int, Callable[[], None]] = {}  # Of the modules that are loaded.


class Code(Protocol):
    def address(self, export: str) -> int: ...


class _MethodDefinition(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


def _recover_after_fork() -> None:
    signals.update_main_thread()
    for handler in list(_fork_handlers.values()):
        handler()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_recover_after_fork)


def _unload(key: int, unload_module: Callable[[], None], unloaded: list[bool]) -> None:
    del _fork_handlers[key]
    unloaded.append(True)
    unload_module()


def bind(program: Program, host_functions: HostFunctions, load_code: CodeLoader) -> ModuleType:
    return _Binding(program, host_functions, load_code).module


class _Binding:
    def __init__(self, program: Program, host_functions: HostFunctions, load_code: CodeLoader) -> None:
        self.module = ModuleType(program.api.file_name.partition(".")[0])
        self._program = program
        self._unloaded: list[bool] = []  # Non-empty once the heap has been released.
        # The code can't be loaded before the host's functions exist, so these get their addresses afterwards.
        self._builtins = {name: _MethodDefinition(b"glue", None, _METH_VARARGS) for name in BUILTIN_FUNCTIONS}
        self._builtins[CALL_VALUE].flags |= _METH_KEYWORDS
        self._definitions: list[_MethodDefinition] = []
        self._dynamic = DynamicValues(self._unloaded, partial(self._make_builtin, CALL_VALUE))
        self._codec = values.Codec(
            self._make_builtin(PACK, None),
            self._make_builtin(UNPACK, None),
            self._dynamic.simplify,
            self._dynamic.restore,
        )
        self._host = Host(self._make_builtin, self._codec)
        exports = program.api.exports
        self._classes = {
            each.owner: self._make_class(each.owner) for each in exports if each.owner and each.action is Action.RELEASE
        }
        self._load_code(load_code, dict(self._list_imports(host_functions)))
        functions = [
            self._make_function(get_wrapper_symbol(index), _qualify_name(each).rpartition(".")[2], _format_doc(each))
            for index, each in enumerate(exports)
        ]
        self._hooks = tuple(map(self._make_hooks, exports, functions, strict=True))
        self._failure_hook = self._host.raise_failure
        _START(self._code.address(START))(self._hooks, ctypes.addressof(self._host.status), self._failure_hook)
        self._publish(functions)
        self._make_function(INITIALIZE, "initialize", "")()

    def _load_code(self, load_code: CodeLoader, imports: Mapping[str, int]) -> None:
        symbols = [START, INITIALIZE, *map(get_module_symbol, (*_MODULE_FUNCTIONS, *self._program.builtin_functions))]
        symbols += map(get_wrapper_symbol, range(len(self._program.api.exports)))
        interrupt = get_module_symbol(f"{self._program.api.stem}_interrupt")
        symbols += [ATTACH_SIGNAL_STATE, SIGNAL_HANDLER, interrupt]
        self._code = code = load_code(symbols, imports)
        for name in self._program.builtin_functions:
            self._builtins[name].function = code.address(get_module_symbol(name))
        redirect_output, recover_after_fork, unload_module = (
            ctypes.PYFUNCTYPE(None)(code.address(get_module_symbol(name))) for name in _MODULE_FUNCTIONS
        )
        attach_signal_state = ctypes.PYFUNCTYPE(None, *[ctypes.c_void_p] * 2)(code.address(ATTACH_SIGNAL_STATE))
        attach_signal_state(signals.attach_handler(code.address(SIGNAL_HANDLER)), code.address(interrupt))
        _retain_forever((code, self._builtins, self._definitions))
        vars(self.module)["__binding__"] = self
        _fork_handlers[id(code)] = recover_after_fork
        weakref.finalize(self.module, _unload, id(code), unload_module, self._unloaded).atexit = False
        redirect_output(ctypes.c_void_p(self._host.create_output_writer()))

    def _list_imports(self, host_functions: HostFunctions) -> Iterator[tuple[str, int]]:
        declared, supplied = self._program.api.host_functions, {**host_functions, DYNAMIC_CALLBACK: self._dynamic.call}
        for name, signature, _, _ in declared:
            failure = describe_host_exception(name, None)
            yield HOST_PREFIX + name, self._host.create_function(signature, f"'{name}'", failure, supplied[name])
        for symbol, export, parameter, callback in list_callbacks(self._program.api):
            failure = describe_host_exception(export.symbol, parameter.name)
            yield symbol, self._host.create_function(callback.signature, f"'{parameter.name}'", failure)

    def _make_builtin(self, name: str, bound: object) -> Any:
        return _new_function(ctypes.addressof(self._builtins[name]), bound, None)

    # Hooks

    def _make_hooks(self, export: Export, function: Callable[..., Any]) -> tuple[_Hook, ...]:
        """In the order of `program.Hook`."""
        hooks: list[_Hook] = [partial(_bind_arguments, export, function), self._make_result_hook(export)]
        for position, parameter in enumerate(export.signature.parameters):
            is_written = (export.symbol, position) in self._program.written
            subject = f"{_qualify_name(export)}() argument '{parameter.name}'"
            hooks.append(self._make_parameter_hook(parameter.type, is_written, subject))
        return (*hooks[:-1], int) if export.action is Action.RELEASE else tuple(hooks)

    def _make_parameter_hook(self, declared: Type, is_written: bool, subject: str) -> _Hook:
        if isinstance(inner := strip_nullable(declared), Handle):
            return partial(handles.unwrap_handle, self._classes[inner], isinstance(declared, Nullable), subject)
        if is_native_parameter(declared):
            return partial(values.reject_argument, inner, is_written, subject)
        return self._codec.describe(declared, subject)

    def _make_result_hook(self, export: Export) -> _Hook:
        declared = export.signature.result
        if isinstance(inner := strip_nullable(declared), Handle):
            return int if export.action is Action.CONSTRUCT else partial(handles.wrap_handle, self._classes[inner])
        return 0 if declared is Scalar.VOID else self._codec.describe(declared)

    # The module's contents

    def _publish(self, functions: list[Callable[..., Any]]) -> None:
        contents: dict[str, object] = {}
        variables: dict[str, property] = {}
        for export, function in zip(self._program.api.exports, functions, strict=True):
            if export.symbol == DYNAMIC_OPERATE:
                self._dynamic.operate = function
            elif export.symbol == DYNAMIC_RELEASE:
                self._dynamic.release = function
            elif export.owner:
                _add_member(self._classes[export.owner], export, function)
            elif export.action is Action.CONSTRUCT:
                assert isinstance(export.signature.result, Handle)
                kind, parameters = self._classes[export.signature.result], export.signature.parameters
                has_callbacks = any(isinstance(strip_nullable(each.type), Callback) for each in parameters)
                type.__setattr__(kind, "__init__", handles.make_initializer(function, has_callbacks))
                contents[kind.__name__] = kind
            elif export.action is Action.READ:
                variables[export.symbol] = property(partial(lambda read, _: read(), function), doc=export.doc)
            else:
                contents[export.symbol] = function
        names = [*contents, *variables]
        vars(self.module).update(contents, __all__=names, __diagnostics__=self._program.diagnostics)
        if variables:  # Only then, since the interpreter finds the functions of a plain module faster.
            self.module.__class__ = type("module", (ModuleType,), {**variables, "__dir__": lambda _: names})

    def _make_class(self, handle: Handle) -> type[JavaScriptObject]:
        members = {"__slots__": (), "__doc__": handle.doc, "__module__": self.module.__name__}
        return type(handle.name, (JavaScriptObject,), {**members, "_unloaded": self._unloaded})

    def _make_function(self, symbol: str, name: str, doc: str) -> Callable[..., Any]:
        address, encoded = self._code.address(symbol), doc.encode(errors="replace")
        definition = _MethodDefinition(name.encode(), address, _METH_FASTCALL_WITH_KEYWORDS, encoded)
        self._definitions.append(definition)
        function: Callable[..., Any] = _new_function(ctypes.addressof(definition), self.module, self.module.__name__)
        return function


def _add_member(kind: type[JavaScriptObject], export: Export, function: Callable[..., Any]) -> None:
    is_static = not export.is_method
    if export.action is Action.RELEASE:
        kind._release = function
        return
    member: object
    if export.action is Action.READ:
        member = handles.StaticField(function) if is_static else property(function)
    else:
        # Unlike a built-in function, a `partial` binds as a method does.
        member = staticmethod(function) if is_static else update_wrapper(partial(function), function)
    name = export.member or "__call__"
    if other := vars(kind).get(name) or (is_static and vars(JavaScriptObject).get(name)):
        member = handles.SharedName(*((member, other) if is_static else (other, member)))
    setattr(kind, name, member)


def _qualify_name(export: Export) -> str:
    if export.owner:
        return f"{export.owner.name}.{export.member or export.action.name.lower()}"
    result = export.signature.result
    return result.name if export.action is Action.CONSTRUCT and isinstance(result, Handle) else export.symbol


def _format_doc(export: Export) -> str:
    """A docstring that starts with the signature, in the form that `inspect` reads from a built-in function."""
    parameters = export.signature.parameters
    required_count = max((index + 1 for index, each in enumerate(parameters) if not each.is_optional), default=0)
    names = [name + "=None" * (index >= required_count) for index, name in enumerate(list_keywords(export))]
    signature = f"{_qualify_name(export).rpartition('.')[2]}({', '.join(['$module', '/', *names])})"
    notes = [f"{each.name}: {each.doc}" for each in parameters if each.doc]
    if export.signature.result_doc:
        notes.append(f"Returns: {export.signature.result_doc}")
    return f"{signature}\n--\n\n" + "\n\n".join(filter(None, [export.doc, "\n".join(notes)]))


def _bind_arguments(export: Export, function: Callable[..., Any], /, *arguments: object, **keywords: object) -> object:
    """Calls the export again with one positional argument for each parameter. An omitted one is None."""
    parameters, bound = export.signature.parameters, list(arguments)
    for parameter, name in list(zip(parameters, list_keywords(export), strict=True))[len(arguments) :]:
        if name in keywords or parameter.is_optional:
            bound.append(keywords.pop(name, None))
        elif keywords or len(bound) > len(arguments):
            raise TypeError(f"{_qualify_name(export)}() is missing the argument '{name}'")
        else:
            break
    if keywords:
        raise TypeError(f"{_qualify_name(export)}() got an unexpected or repeated argument '{next(iter(keywords))}'")
    if len(bound) != len(parameters):
        receiver_count = int(export.is_method)
        expected, given = len(parameters) - receiver_count, max(len(arguments) - receiver_count, 0)
        raise TypeError(f"{_qualify_name(export)}() takes {expected} argument{'s' * (expected != 1)} ({given} given)")
    return function(*bound)
