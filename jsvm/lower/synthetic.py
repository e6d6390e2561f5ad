"""Functions that have no source: what runs and loads modules."""

from collections.abc import Callable

from jsvm.ir.entities import FunctionInfo
from jsvm.ir.graph import Function, Value
from jsvm.lower.frame import Frame, ProgramContext
from jsvm.syntax.modules.records import Module
from jsvm.syntax.source import Span


class SyntheticFunctionInfo(FunctionInfo):
    """`lower` emits the body, and gives its result. It is not a constructor, and captures nothing."""

    def __init__(self, program: ProgramContext, module: Module, name: str, lower: Callable[[Frame], Value]) -> None:
        self.name = name
        self.length = 0
        self.is_runtime = module.source.is_runtime
        self.span = None if self.is_runtime else Span(module.source, 0, 0)
        self._program = program
        self._module = module
        self._lower = lower
        self._body: Function | None = None

    def body(self, construct: bool) -> Function:
        if self._body is None:
            frame = Frame(self._program, self._module, str(self), self.span)
            frame.emit_return(self._lower(frame))
            self._body = frame.finish()
        return self._body
