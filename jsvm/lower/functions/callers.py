"""A sloppy function's `caller`. Only a program in which a function reads its own keeps a list of the running ones."""

from collections.abc import Iterator
from contextlib import contextmanager

from jsvm.ir.graph import NULL, Value
from jsvm.lower import exceptions
from jsvm.lower.assumptions import Assumption
from jsvm.lower.frame import Frame
from jsvm.syntax import ast

# The built-in methods that have no stack frame in Node.
_FORWARDING_METHODS = ("apply", "call", "construct")


@contextmanager
def track_activation(frame: Frame, node: ast.FunctionAST, name: str) -> Iterator[None]:
    """The region of a function's body. A strict function or a built-in method is listed as null."""
    is_hidden = frame.is_runtime and (node.form != "method" or name in _FORWARDING_METHODS)
    if is_hidden or frame.program.assumptions.assume(Assumption.UNOBSERVED_CALLERS):
        yield
        return
    outer = frame.call_operator("enterFunction", NULL if node.scope.strict else frame.get_callee())
    emit_return = frame.emit_return

    def leave_and_return(value: Value) -> None:
        frame.call_operator("leaveFunction", outer)
        emit_return(value)

    frame.emit_return = leave_and_return
    with exceptions.on_exception(frame, lambda _: frame.call_operator("leaveFunction", outer)):
        yield
