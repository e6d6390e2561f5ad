"""Runs a program's top-level code in this process, as its executable would."""

import ctypes
import os
import signal
import sys
from collections.abc import Iterable, Mapping

from jsvm.c_library import load_c_library
from jsvm.codegen.jit import LoadedObject
from jsvm.diagnostics import CompileError
lazy from jsvm.syntax.source import Span

MAIN = "jsvm_main"


def run(code: bytes, host_symbols: Iterable[tuple[str, Span]], imports: Mapping[str, int] | None = None) -> int:
    """Returns the exit status. Call it on the main thread, last: signals have their default effects from here on."""
    library = load_c_library()
    for symbol, span in host_symbols:
        if symbol not in (imports or {}) and not hasattr(library, symbol):
            suggestion = "compile an object, and link it with C code that defines the function"
            raise CompileError.at(span, f"there is no host to supply '{symbol}'", suggestion)
    loaded = LoadedObject(code, [MAIN], imports)
    # Python's own handlers wait for the interpreter's next turn, and an endless loop never gives it one.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    status: int = ctypes.CFUNCTYPE(ctypes.c_int)(loaded.address(MAIN))()
    stream = _get_standard_output(library)
    if library.fflush(stream):
        raise CompileError.at(None, f"cannot write to standard output: {os.strerror(ctypes.get_errno())}")
    if library.ferror(stream):
        raise CompileError.at(None, "cannot write to standard output")
    return status


def _get_standard_output(library: ctypes.CDLL) -> ctypes.c_void_p:
    """The C library's FILE, which compiled code writes to."""
    if sys.platform == "win32":
        return ctypes.c_void_p(ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_uint)(("__acrt_iob_func", library))(1))
    return ctypes.c_void_p.in_dll(library, "__stdoutp" if sys.platform == "darwin" else "stdout")
