"""Evaluates each entry in a child process, after replaying the entries that have succeeded so far.

A program's only inputs are the clocks and the system's entropy, and its only effect is output. So a replay that is
given the same readings prints the same text again, and that text is not shown. An entry that fails or is interrupted is
not replayed, which undoes whatever it did.
"""

import ctypes
import os
import re
import signal
import sys
import tempfile
import time
import tty
from array import array
from contextlib import suppress
from itertools import takewhile
from typing import IO

from jsvm import pipeline, running
from jsvm.cli import output
from jsvm.cli.process import run_and_exit
from jsvm.cli.repl.entries import VALUE_MARKER, build_session_program
from jsvm.cli.terminal import report
from jsvm.codegen.targets import Target
from jsvm.deep import call_with_deep_stack
from jsvm.diagnostics import Diagnostic
from jsvm.options import Options

_CLOCK_GETTIME = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int, ctypes.POINTER(ctypes.c_int64))
_GETENTROPY = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_uint8), ctypes.c_size_t)
_CHUNK_SIZE = 1 << 16
_MARKER_LINE = re.compile(b" *" + re.escape(VALUE_MARKER.encode()) + b"\n")  # `console.group` may indent it.


class Session:
    def __init__(self) -> None:
        self._entries: list[str] = []
        self._transcript = b""
        self._readings = array("q")
        _compile(["0"])  # Every child then inherits a compiler that is loaded already.

    def evaluate(self, entry: str) -> None:
        # The child's output is a terminal whatever ours is, so that the C library sends each line at once.
        reader, writer = os.openpty()
        tty.setraw(writer)
        sys.stdout.flush()
        on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the child alone.
        with tempfile.TemporaryFile() as readings:
            if (child := os.fork()) == 0:
                os.close(reader)
                signal.signal(signal.SIGINT, on_interrupt)
                run_and_exit(lambda: self._run(entry, writer, readings))
            os.close(writer)
            try:
                transcript = self._relay(reader)
            finally:
                os.close(reader)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            if status == 0:
                readings.seek(0)
                self._entries.append(entry)
                self._transcript, self._readings = transcript, array("q", readings.read())
        signal.signal(signal.SIGINT, on_interrupt)
        if status == -signal.SIGINT:
            print("\nInterrupted", file=sys.stderr)
        elif status < 0:
            report([Diagnostic("error", f"the entry was ended by a signal: {signal.strsignal(-status)}")])

    def _run(self, entry: str, writer: int, readings_file: IO[bytes]) -> int:
        code = _compile([*self._entries, entry])
        readings, replayed = array("q"), iter(self._readings)

        def read_clock(clock_id: int, timespec: ctypes._Pointer[ctypes.c_int64]) -> int:
            readings.append(next(replayed, None) or time.clock_gettime_ns(clock_id))
            timespec[0], timespec[1] = divmod(readings[-1], 10**9)
            return 0

        def read_entropy(buffer: ctypes._Pointer[ctypes.c_uint8], size: int) -> int:
            for index, fresh in enumerate(os.urandom(size)):
                readings.append(next(replayed, fresh))
                buffer[index] = readings[-1]
            return 0

        hooks = {"clock_gettime": _CLOCK_GETTIME(read_clock), "getentropy": _GETENTROPY(read_entropy)}
        addresses = {name: ctypes.cast(hook, ctypes.c_void_p).value or 0 for name, hook in hooks.items()}
        os.dup2(writer, sys.stdout.fileno())
        os.dup2(writer, sys.stderr.fileno())
        status = running.run(code, [], addresses)
        readings_file.write(readings)
        readings_file.flush()
        return status

    def _relay(self, reader: int) -> bytes:
        """Show what the child prints, but for the lines that repeat the transcript. Returns what a replay prints."""
        printed, shown = bytearray(), None
        while chunk := _read(reader):
            start = len(printed)
            printed += chunk
            if shown is None and not self._transcript.startswith(chunk, start):
                shown = _measure_repeated_lines(self._transcript, printed)
            if shown is not None and (end := printed.rfind(b"\n", shown) + 1):  # A read may split a marker's line.
                output.write(output.STANDARD_OUTPUT, _MARKER_LINE.sub(b"", printed[shown:end]))
                shown = end
        if shown is not None:
            output.write(output.STANDARD_OUTPUT, bytes(printed[shown:]))
        return b"".join(_MARKER_LINE.split(printed)[::2])


def _compile(entries: list[str]) -> bytes:
    options = Options(Target.parse(cpu="native"), main=running.MAIN)
    return call_with_deep_stack(lambda: pipeline.compile_program(build_session_program(entries), options).object_code())


def _measure_repeated_lines(transcript: bytes, printed: bytearray) -> int:
    """The length of the whole lines that both start with."""
    pairs = zip(transcript.splitlines(keepends=True), printed.splitlines(keepends=True), strict=False)
    return sum(len(line) for line, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _read(reader: int) -> bytes:
    with suppress(OSError):  # This is how Linux says that a terminal's other end is closed.
        return os.read(reader, _CHUNK_SIZE)
    return b""
