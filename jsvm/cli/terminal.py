"""What the command line shows on standard error: diagnostics, the stage of a slow build, dumps and timings."""

import os
import sys
import threading
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from jsvm.diagnostics import Diagnostic, render
from jsvm.pipeline import Observer
lazy from jsvm.ir.graph import Function

_PROGRESS_DELAY_SECONDS = 2.0
_REFRESH_SECONDS = 0.2
_ERASE_LINE = "\r\x1b[K"


def is_capable_terminal() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def report(diagnostics: Iterable[Diagnostic]) -> None:
    if text := render(diagnostics, colour=is_capable_terminal() and not os.environ.get("NO_COLOR")):
        print(text, file=sys.stderr, flush=True)


class Monitor(Observer):
    """Observes one build. Time is attributed to the stage in progress, or to the pass that has just ended."""

    def __init__(self, dump_after: Collection[str] = (), is_timing: bool = False) -> None:
        self.needs_every_stage = bool(dump_after) or is_timing
        self._dump_after = dump_after
        self._stage = "start"
        self._seconds: dict[str, float] = {}
        self._start = self._last_time = time.perf_counter()

    def begin(self, stage: str) -> None:
        self._record_time(self._stage)
        self._stage = stage
        self._seconds.setdefault(stage, 0.0)

    def after_pass(self, name: str, function: Function) -> None:
        self._record_time(f"  {name}")
        if name in self._dump_after or "all" in self._dump_after:
            from jsvm.ir.printer import format_function

            print(f"; after {name}\n{format_function(function)}", file=sys.stderr)
            self._last_time = time.perf_counter()

    def format_timings(self) -> str:
        """A table, in the order of the work. A stage's figure leaves out the passes that are listed under it."""
        self._record_time(self._stage)
        total = sum(self._seconds.values())
        rows = [*self._seconds.items(), ("total", total)]
        return "\n".join(f"{seconds * 1000:10.1f} ms {seconds / total:6.1%}  {name}" for name, seconds in rows)

    @contextmanager
    def show_progress(self) -> Iterator[None]:
        """On a terminal, keep the stage of a slow build on one line, and erase it afterwards."""
        if self._dump_after or not is_capable_terminal():
            yield
            return
        has_finished = threading.Event()
        progress_thread = threading.Thread(target=self._show_progress_until, args=[has_finished], daemon=True)
        progress_thread.start()
        try:
            yield
        finally:
            has_finished.set()
            progress_thread.join()

    def _show_progress_until(self, has_finished: threading.Event) -> None:
        if has_finished.wait(_PROGRESS_DELAY_SECONDS):
            return
        while not has_finished.is_set():
            elapsed = time.perf_counter() - self._start
            print(f"{_ERASE_LINE}jsvm: {self._stage} ({elapsed:.0f} s)", end="", file=sys.stderr, flush=True)
            has_finished.wait(_REFRESH_SECONDS)
        print(_ERASE_LINE, end="", file=sys.stderr, flush=True)

    def _record_time(self, name: str) -> None:
        now = time.perf_counter()
        self._seconds[name] = self._seconds.get(name, 0.0) + now - self._last_time
        self._last_time = now
