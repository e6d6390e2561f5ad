"""The main function of a worker process. It reads pickled messages from its standard input, and replies on its output.

| Message | Reply |
|---|---|
| A `Setup`, first | None |
| Any number of lists of the core's functions, each as its file's path and its name | None |
| None | The code of each job for those functions that has been compiled so far |
| Any number of jobs | The code of each |

It exits as soon as its input is closed, so it never outlives the compiler.
"""

import functools
import gc
import os
import pickle
import sys
import threading
from collections import deque
from queue import SimpleQueue
from typing import Any, NamedTuple

from jsvm import cache
from jsvm.codegen.options import Options
from jsvm.codegen.parallel.jobs import Job, load_cached_code, store_code
from jsvm.codegen.targets import Target
lazy from jsvm.codegen.parallel.precompiler import Precompiler

_EMPTY_FUNCTION = "define void @f() {\n  ret void\n}"


class Setup(NamedTuple):
    target: Target
    options: Options
    collector_stress: int = 0
    uses_cache: bool = False


def serve_jobs() -> None:
    gc.disable()
    messages: SimpleQueue[Any] = SimpleQueue()

    def read_messages() -> None:
        try:
            while True:
                messages.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    threading.Thread(target=read_messages, daemon=True).start()
    try:
        setup: Setup = messages.get()
        Job(_EMPTY_FUNCTION, setup.target, setup.options).compile()  # Loads LLVM, before anything waits for it.
        _send_reply(_precompile_core(setup, messages))
        while True:
            _send_reply(messages.get().compile())
    finally:
        os._exit(1)


def _send_reply(reply: object) -> None:
    pickle.dump(reply, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _is_first_use(setup: Setup) -> bool:
    key = repr((cache.hash_compiler_files(), setup))
    if cache.load("worker-setup", key) is not None:
        return False
    cache.store("worker-setup", key, b"")
    return cache.load("worker-setup", key) is not None  # False if the cache can't be written.


def _precompile_core(setup: Setup, messages: SimpleQueue[Any]) -> dict[Job, bytes]:
    """Returns at the message None, even if functions are left."""
    results: dict[Job, bytes] = {}
    pending: deque[tuple[str | None, str]] = deque()
    get_precompiler = functools.cache(lambda: Precompiler(setup.target, setup.options, setup.collector_stress))
    # With an empty cache, the compiler takes a second or two to reach the core.
    if setup.uses_cache and setup.target.has_partitions and _is_first_use(setup):
        pending += get_precompiler().list_common_functions()
    written: set[tuple[str | None, str]] = set()
    while True:
        while not pending or not messages.empty():
            if (names := messages.get()) is None:
                return results
            pending += names
        if (name := pending.popleft()) in written:
            continue
        written.add(name)
        job = get_precompiler().write_job(*name)
        if not setup.uses_cache:
            results[job] = job.compile()
        elif load_cached_code(job) is None:
            results[job] = job.compile()
            store_code({job: results[job]})
