"""The options of one compilation, and the environment variables that affect it."""

import os
from collections.abc import Callable
from typing import NamedTuple

from jsvm.codegen.targets import Target
from jsvm.diagnostics import CompileError
lazy from jsvm.ir.graph import Function


class UsageError(CompileError):
    """An error in the compiler's arguments or environment, not in the program."""


class Options(NamedTuple):
    """With `main`, the object exports nothing but `int MAIN(void)`, which runs the top-level code.

    With `is_for_binding`, another language's binding is to wrap the exports: see `abi.signatures.Api`.
    """

    target: Target
    level: str = "2"
    debug: bool = False
    prefix: str = ""
    main: str | None = None
    extra_passes: tuple[Callable[[Function], object], ...] = ()
    is_for_binding: bool = False
    dynamic_exports: frozenset[str] = frozenset()  # For a binding: those whose undeclared types are not doubles.
    has_instances: bool = False
    disabled_passes: tuple[str, ...] = ()
    job_count: int | None = None  # Processes for code generation; None for the default. It never changes the output.


def should_verify_ir() -> bool:
    """Whether to check the IR after every pass."""
    return _read_switch("JSVM_VERIFY") > 0


def should_check_facts() -> bool:
    """Whether compiled code asserts the facts that inference derived."""
    return _read_switch("JSVM_CHECK_FACTS") > 0


def should_force_saturation() -> bool:
    """Whether inference saturates every object, so that tests reach the generic paths."""
    return _read_switch("JSVM_SATURATE") > 0


def get_collector_stress() -> int:
    """Compiled code collects garbage every so many allocations; or 0."""
    return _read_switch("JSVM_GC_STRESS")


def should_cache_code() -> bool:
    return _read_switch("JSVM_NO_CACHE") == 0


def get_compiler_switches() -> list[tuple[str, str]]:
    """The environment variables that may affect a build's result."""
    ignored = ("JSVM_CACHE_DIR", "JSVM_TRACEBACK")
    return sorted(item for item in os.environ.items() if item[0].startswith("JSVM_") and item[0] not in ignored)


def should_show_tracebacks() -> bool:
    return os.environ.get("JSVM_TRACEBACK", "") not in ("", "0")


def _read_switch(name: str) -> int:
    text = os.environ.get(name) or "0"
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise UsageError.at(None, f"{name} must be a non-negative integer, not '{text}'")
    return int(text)
