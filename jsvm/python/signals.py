"""Lets Ctrl-C interrupt a call on the main thread, while Python's default handler is set. See glue/signals.js."""

import ctypes
import signal
import threading

_get_handler = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int)(("PyOS_getsig", ctypes.pythonapi))
_set_handler = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)(("PyOS_setsig", ctypes.pythonapi))


class _SignalState(ctypes.Structure):
    _fields_ = (
        ("main_thread", ctypes.c_uint64),
        ("install", ctypes.py_object),
        ("next_install_time", ctypes.c_int64),
        ("python_handler", ctypes.c_void_p),
        ("interrupt", ctypes.c_void_p),
    )


def _install_handler() -> None:
    """It replaces only the C handler that it first found, since any other may itself call this one."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        current = _get_handler(signal.SIGINT)
        if current not in (None, signal.SIG_IGN) and _state.python_handler in (None, current):
            _state.python_handler = current
            _set_handler(signal.SIGINT, _handlers[0])


_state = _SignalState(install=_install_handler)
_handlers: list[int] = []


def attach_handler(handler: int) -> int:
    """Takes the address of a module's handler, of which any will do. Returns that of the shared state."""
    _handlers[:] = _handlers or [handler]
    update_main_thread()
    return ctypes.addressof(_state)


def update_main_thread() -> None:
    _state.main_thread = threading.main_thread().ident or 0
