"""The static functions and variables that lowering synthesizes for each module."""

from collections.abc import Callable

from jsvm.ir import model, ops
from jsvm.ir.entities import Captured
from jsvm.ir.graph import UNDEFINED, Constant, Value
from jsvm.lower import constants
from jsvm.lower.frame import Frame, ProgramContext
from jsvm.lower.synthetic import SyntheticFunctionInfo
from jsvm.syntax.modules.records import Module

BODY_TAG = "moduleBody"
LOADER_TAG = "moduleLoader"  # On its first call, such a function makes every call of a body or loader that it contains.

type LowerBody = Callable[[Frame], Value]


def load_static(frame: Frame, variable: Captured) -> Value:
    return frame.emit(ops.LOAD_VARIABLE, UNDEFINED, attr=variable)


def store_static(frame: Frame, variable: Captured, value: Value) -> None:
    frame.emit(ops.STORE_VARIABLE, UNDEFINED, value, attr=variable)


def define_properties(frame: Frame, holder: Value, /, **properties: Value) -> Value:
    for key, value in properties.items():
        frame.emit(ops.DEFINE, holder, constants.string(key), value, constants.DATA_FLAGS)
    return holder


class ModuleStatics:
    """Each function and variable is identified by its role and its module, and is created on first use."""

    def __init__(self, program: ProgramContext) -> None:
        self._program = program
        self._functions: dict[tuple[str, Module], Constant] = {}
        self._variables: dict[tuple[str, Module], Captured] = {}

    def get_function(self, role: str, module: Module, lower: LowerBody, runs_once: bool = False) -> Constant:
        if (role, module) not in self._functions:
            info = SyntheticFunctionInfo(self._program, module, f"{role} {module.name}".strip(), lower)
            info.runs_once = runs_once
            info.tags = frozenset([LOADER_TAG if role else BODY_TAG])
            self._functions[role, module] = constants.static(self._program.builtins.make_function(info))
        return self._functions[role, module]

    def emit_call(self, frame: Frame, role: str, module: Module, lower: LowerBody, runs_once: bool = False) -> Value:
        return frame.emit(ops.CALL, self.get_function(role, module, lower, runs_once), UNDEFINED, attr=module.name)

    def get_variable(self, role: str, module: Module, initial: Constant | None = UNDEFINED) -> Captured:
        return self._variables.setdefault((role, module), Captured(role, None, initial))

    def emit_memoized_call(self, frame: Frame, role: str, module: Module, lower: LowerBody) -> Value:
        """Call a function that runs `lower` the first time, and returns the same value from then on."""

        def lower_memoized(inner: Frame) -> Value:
            result = self.get_variable(role, module)
            missing, present = inner.fork_on_kind(load_static(inner, result), model.UNDEFINED)
            inner.resume_paths(missing)
            value = lower(inner)
            store_static(inner, result, value)
            return inner.join_paths(present, value)

        return self.emit_call(frame, role, module, lower_memoized)
