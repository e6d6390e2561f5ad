"""Reads entries, with line editing and history where Python has `readline`."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from jsvm import __version__
from jsvm.cli.repl.entries import disambiguate, is_unfinished
from jsvm.deep import call_with_deep_stack
from jsvm.options import UsageError


def interact() -> int:
    if not hasattr(os, "fork"):
        raise UsageError.at(None, "the REPL needs a POSIX system", "put the code in a file, and use 'jsvm run'")
    from jsvm.cli.repl.session import Session

    session = Session()
    gc.freeze()
    gc.enable()
    is_interactive = sys.stdin.isatty()
    if is_interactive:
        with suppress(ImportError):
            import readline  # noqa: F401  (Importing it is what gives `input` editing and history.)
        print(f"jsvm {__version__}. Ctrl-D or .exit ends the session.")
    for entry in _read_entries(is_interactive):
        session.evaluate(call_with_deep_stack(partial(disambiguate, entry)))
    return 0


def _read_entries(is_interactive: bool) -> Iterator[str]:
    sys.stdin.reconfigure(errors="replace")  # type: ignore[union-attr]
    lines: list[str] = []
    while True:
        try:
            line = input(("... " if lines else "> ") if is_interactive else "")
        except KeyboardInterrupt:
            if not is_interactive:
                raise
            print()
            lines.clear()
            continue
        except EOFError:
            if is_interactive:
                print()
            if lines:
                yield "\n".join(lines)
            return
        if line.strip() == ".exit":
            return
        if lines or line.strip():
            lines.append(line)
            if not call_with_deep_stack(partial(is_unfinished, text := "\n".join(lines))):
                lines.clear()
                yield text
