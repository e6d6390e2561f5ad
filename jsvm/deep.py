"""Runs the compiler on a large stack: its recursion follows the nesting of the source, up to the parser's limits."""

import _thread
import ctypes
import sys
import threading
from collections.abc import Callable

_RECURSION_LIMIT = 200_000
# Address space only. The first that the system grants is used; Windows allows less than 256 MB.
_STACK_SIZES = (1 << 30, 255 << 20, 64 << 20)
_THREAD_STATE_INT_COUNT = 24  # The recursion counters are within this many ints of a PyThreadState's start.
_stack_size_lock = threading.Lock()


def call_with_deep_stack[T](work: Callable[[], T]) -> T:
    """Call `work` on a thread with a large stack. The caller only waits, so Ctrl-C reaches it at once."""
    if isinstance(threading.current_thread(), _Worker):
        return work()
    results: list[T] = []
    worker = _Worker(lambda: results.append(work()))
    with _stack_size_lock:
        worker.start_with_large_stack()
    worker.join()
    if worker.failure:
        raise worker.failure
    return results[0]


def _raise_thread_recursion_limit() -> None:
    """`sys.setrecursionlimit` would change every thread of a host process, whose stacks are small.

    CPython has no function for one thread, but its PyThreadState has the remaining depth, followed by the limit.
    """
    address = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThreadState_Get", ctypes.pythonapi))()
    fields = (ctypes.c_int * _THREAD_STATE_INT_COUNT).from_address(address)
    limit = sys.getrecursionlimit()
    index = next(i for i in range(len(fields) - 1) if fields[i + 1] == limit and 0 < limit - fields[i] < 16)
    increase = max(_RECURSION_LIMIT - limit, 0)
    fields[index] += increase
    fields[index + 1] += increase


class _Worker(threading.Thread):
    def __init__(self, work: Callable[[], None]) -> None:
        super().__init__(name="jsvm", daemon=_thread.daemon_threads_allowed())  # A subinterpreter may have none.
        self._work = work
        self.failure: BaseException | None = None

    def run(self) -> None:
        try:
            _raise_thread_recursion_limit()
            self._work()
        except BaseException as failure:
            self.failure = failure

    def start_with_large_stack(self) -> None:
        for size in _STACK_SIZES:
            previous_size = threading.stack_size()
            try:
                threading.stack_size(size)
                return self.start()
            except RuntimeError, ValueError:
                continue
            finally:
                threading.stack_size(previous_size)
        raise MemoryError
