"""Runs one command of a `jsvm` process, and turns every way that it can end into a message and an exit status."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

PROGRAM_ERROR, USAGE_ERROR, COMPILER_BUG = 1, 2, 70
_SIGINT, _SIGPIPE = 2, 13


def run_and_exit(command: Callable[[], int]) -> NoReturn:
    """Skips the interpreter's teardown, which would free the compiler's data one object at a time."""
    status = PROGRAM_ERROR
    try:
        status = _report_failures(command)
    except KeyboardInterrupt:
        status = _exit_by_signal(_SIGINT)
    except BrokenPipeError:
        status = _exit_by_signal(_SIGPIPE)
    finally:
        with suppress(OSError):
            sys.stderr.flush()
        os._exit(status)


def _report_failures(command: Callable[[], int]) -> int:
    from jsvm.cli.terminal import report
    from jsvm.diagnostics import CompileError, Diagnostic
    from jsvm.options import UsageError, should_show_tracebacks

    try:
        status = command()
        sys.stdout.flush()
        return status
    except CompileError as error:
        report(error.diagnostics)
        return USAGE_ERROR if isinstance(error, UsageError) else PROGRAM_ERROR
    except BrokenPipeError:
        raise
    except OSError as error:
        subject = f"'{error.filename}': " if error.filename else ""
        report([Diagnostic("error", f"{subject}{error.strerror or error}")])
        return PROGRAM_ERROR
    except MemoryError:
        report([Diagnostic("error", "the compiler ran out of memory")])
        return PROGRAM_ERROR
    except Exception as error:
        if should_show_tracebacks():
            sys.excepthook(type(error), error, error.__traceback__)
        summary = f"{type(error).__name__}: {error}".partition("\n")[0][:200]
        suggestion = "please report it, with the program and what JSVM_TRACEBACK=1 prints"
        report([Diagnostic("error", f"compiler bug ({summary})", suggestion=suggestion)])
        return COMPILER_BUG


def _exit_by_signal(number: int) -> int:
    """End as the signal would have, so that a shell or Make knows to stop too."""
    if sys.platform != "win32":
        import signal

        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
    return 128 + number
