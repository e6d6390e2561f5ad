"""Runs LLVM on many modules at once. llvmlite has one global lock, so the other workers are processes.

`worker_main.py` has their protocol. If one can't start or dies, this process does its jobs.
"""

import os
import pickle
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue
from typing import Self, final
lazy import subprocess

import jsvm
from jsvm.codegen.parallel import worker_main
from jsvm.codegen.parallel.jobs import Job
from jsvm.codegen.parallel.worker_main import Setup

# In the units of `Job.estimate_cost`.
_MIN_COST_PER_PROCESS = 3_000_000  # Twice a worker's start-up time.
_LLVM_LOAD_COST = 1_000_000


@final
class WorkerPool:
    """The processes of one build. With None for `job_count`, it uses every CPU that Make doesn't."""

    def __init__(self, setup: Setup, job_count: int | None) -> None:
        self.setup = setup
        self._max_worker_count = (job_count or os.process_cpu_count() or 1) - 1 if sys.executable else 0
        self._jobserver = None if job_count else _find_jobserver()
        self._job_slots = ExitStack()
        # In both queues, None follows the last item.
        self._core_names: SimpleQueue[tuple[str, str] | None] = SimpleQueue()
        self._pending: SimpleQueue[Job | None] = SimpleQueue()
        self._results: dict[Job, bytes] = {}
        self._finished: list[threading.Event] = []  # One for each worker.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._core_names.put(None)
        self._pending.put(None)
        deque(_take_items(self._pending), maxlen=0)  # Discards the rest, so that the workers stop.
        self._job_slots.close()

    def start_first_worker(self) -> None:
        """It loads LLVM while this process does the earlier stages. A jobserver's token is not taken for that."""
        if self._max_worker_count and self._jobserver is None:
            self._start_worker()

    def precompile(self, path: str, name: str) -> None:
        """Has the first worker compile a function of the core, if it gets to it before `compile_jobs` is called."""
        self._core_names.put((path, name))

    def compile_jobs(self, jobs: Iterable[Job]) -> list[bytes]:
        """The object code of each job. Workers start while `jobs` is still being produced. Call it only once."""
        self._core_names.put(None)
        submitted: list[Job] = []
        total_cost = 0
        for job in jobs:
            submitted.append(job)
            self._pending.put(job)
            total_cost += job.estimate_cost()
            useful_count = min(len(submitted), total_cost // _MIN_COST_PER_PROCESS) - 1
            if len(self._finished) < min(useful_count, self._max_worker_count) and (
                self._jobserver is None or self._job_slots.enter_context(_reserve_job_slot(self._jobserver))
            ):
                self._start_worker()
        self._pending.put(None)
        # This process has yet to load LLVM, which pays only if it saves a worker that much time.
        if total_cost - max(map(Job.estimate_cost, submitted), default=0) > _LLVM_LOAD_COST:
            for job in _take_items(self._pending):
                if job not in self._results:
                    self._results[job] = job.compile()
        for finished in self._finished if submitted else ():
            finished.wait()
        return [self._results.get(job) or job.compile() for job in submitted]

    def _start_worker(self) -> None:
        self._finished.append(finished := threading.Event())
        threading.Thread(target=self._run_worker, args=[finished], daemon=True).start()

    def _run_worker(self, finished: threading.Event) -> None:
        search_path = os.pathsep.join([os.path.dirname(jsvm.__path__[0]), *filter(None, sys.path)])
        try:
            with (
                suppress(OSError, EOFError, pickle.UnpicklingError),
                subprocess.Popen(
                    [sys.executable, "-S", "-P", "-c", f"from {worker_main.__name__} import serve_jobs; serve_jobs()"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env={**os.environ, "PYTHONPATH": search_path},
                ) as worker,
            ):
                self._feed_worker(worker)
                finished.set()  # Nothing need wait for the process to exit.
        finally:
            finished.set()

    def _feed_worker(self, worker: subprocess.Popen[bytes]) -> None:
        def send(message: object) -> None:
            assert worker.stdin is not None
            pickle.dump(message, worker.stdin)
            worker.stdin.flush()

        assert worker.stdout is not None
        send(self.setup)
        names: list[tuple[str, str]] = []
        for name in _take_items(self._core_names):
            names.append(name)
            if self._core_names.empty():  # In batches, since this thread must wait for the GIL after each write.
                send(names)
                names.clear()
        send(None)
        self._results |= pickle.load(worker.stdout)
        for job in _take_items(self._pending):
            if job not in self._results:
                send(job)
                self._results[job] = pickle.load(worker.stdout)


def _take_items[Item](queue: SimpleQueue[Item | None]) -> Iterator[Item]:
    while (item := queue.get()) is not None:
        yield item
    queue.put(None)  # For the next consumer.


def _find_jobserver() -> str | None:
    """The path of the pipe of Make's or Ninja's jobserver; empty for the older kind, which most commands can't open."""
    servers = [word for word in os.environ.get("MAKEFLAGS", "").split() if word.startswith("--jobserver-auth=")]
    return servers[-1].partition("=fifo:")[2] if servers else None


@contextmanager
def _reserve_job_slot(path: str) -> Iterator[bool]:
    """Takes a free token from the jobserver at `path`. Yields whether there was one."""
    token = b""
    with suppress(OSError), open(path, "r+b", buffering=0) as fifo:
        os.set_blocking(fifo.fileno(), False)
        token = fifo.read(1) or b""
    try:
        yield bool(token)
    finally:
        if token:
            with suppress(OSError), open(path, "r+b", buffering=0) as fifo:
                fifo.write(token)
