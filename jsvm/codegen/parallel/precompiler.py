"""Compiles the core's functions in a worker, while the compiler is still busy with the program that may need them.

It has a library of its own. A result is used only for a job with the same text, so it can't change the output.
"""

from typing import final

from jsvm.codegen.module import ModuleWriter
from jsvm.codegen.options import Options
from jsvm.codegen.parallel.jobs import Job
from jsvm.codegen.partitions import Partition, ProgramPlan
from jsvm.codegen.targets import Target
from jsvm.core_compiler.body_cache import QualifiedName
from jsvm.core_compiler.library import CoreLibrary
from jsvm.core_compiler.types import get_known_integer
from jsvm.ir.entities import StaticError
from jsvm.ir.graph import Constant, Function, Inlining, Rep, Value
from jsvm.ir.memory import Data

_COMMON_ROOTS = ("allocate", "concat", "numberToString", "recordFrame", "noteThrow", "pushElement")


@final
class Precompiler:
    def __init__(self, target: Target, options: Options, collector_stress: int) -> None:
        self._target = target
        self._options = options
        self._core = CoreLibrary(target.os, target.arch, collector_stress, environment=target.environment)
        self._core.roots.is_root_table = True
        self._core.on_lowered = self._prepare_function
        self._lowered: list[QualifiedName] = []
        self._plan = ProgramPlan([], options, is_divisible=True)
        self._errors: dict[StaticError, Data] = {}

    def list_common_functions(self) -> list[QualifiedName]:
        """The collector, and other functions that nearly every program with a heap reaches."""
        for name in _COMMON_ROOTS:
            self._core.get_function(name)
        return self._lowered.copy()

    def write_job(self, path: str | None, name: str) -> Job:
        """The job for the function `name` of the core's file at `path`, as most programs will have it."""
        function = self._core.get_declared_object(path, name)
        assert isinstance(function, Function)
        self._core.lower_reachable(function)
        partition = Partition([function], frozenset([function]), self._plan.budget.get_pipeline(function))
        writer = ModuleWriter(self._plan, partition, self._target, self._options)
        return Job(writer.write(), self._target, self._options, writer.pipeline)

    def _prepare_function(self, function: Function, name: QualifiedName, _: bool) -> None:
        if function.inlining is not Inlining.ALWAYS:
            self._lowered.append(name)
        for instr in function.instrs():
            for values in (instr.args, *(edge.args for edge in instr.edges)):
                values[:] = map(self._encode_constant, values)

    def _encode_constant(self, value: Value) -> Value:
        """The data is only declared here, so it needs no more than the name and the size of a program's."""
        match value:
            case Constant(rep=Rep.TAGGED, value=str() as text):
                return Constant(self._core.get_string(text))
            case Constant(value=StaticError() as error):
                cell = Data("staticerror", self._core.get_struct("StaticErrorCell").record(error=1))
                return Constant(self._errors.setdefault(error, cell))
            case Constant(rep=Rep.TAGGED) if (bits := get_known_integer(value)) is not None:
                return Constant(bits)
        return value
