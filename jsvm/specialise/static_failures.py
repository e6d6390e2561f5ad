"""Formats errors at compile time, so that a module of pure functions needs no code to format them.

Such a module throws only static errors. If nothing catches them, only the exports' wrappers ever read one, so
each can be the *failure* that they report: see runtime/core/host/failures.js.
"""

import json
from collections.abc import Collection

from jsvm.ir import model, ops
from jsvm.ir.entities import StaticError
from jsvm.ir.graph import Function
from jsvm.ir.reachability import Reachable
from jsvm.syntax.parse.literals import to_code_points

_ERROR_NAMES = {
    model.TYPE_ERROR: "TypeError",
    model.RANGE_ERROR: "RangeError",
    model.REFERENCE_ERROR: "ReferenceError",
    model.SYNTAX_ERROR: "SyntaxError",
    model.URI_ERROR: "URIError",
    model.INTERRUPT_ERROR: "InterruptError",
}


def are_errors_only_reported(entries: Collection[Function]) -> bool:
    """`entries` are stateless. The core's own errors are always cells."""
    functions = Reachable(entries).functions
    has_handler = any(instr.op is ops.CHECK for function in functions for instr in function.instrs())
    return not has_handler and not any(function.is_core and function.may_throw for function in functions)


def format_failure(error: StaticError, location: str | None) -> bytes:
    name = _ERROR_NAMES[error.error]
    message = to_code_points(error.message)
    summary = f"{name}: {message}"
    text, stack = (f"{location}: {summary}", f"{summary}\n    at {location}") if location else (summary, summary)
    members = {"name": name, "message": message, "stack": stack}
    details = json.dumps(members, separators=(",", ":"), ensure_ascii=False)
    return f"{text}\0{details}\0".encode(errors="replace")
