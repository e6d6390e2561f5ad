"""The typed program: a function for each specialization that is called, and the static data that they use."""

from functools import cached_property, reduce
from operator import or_
from typing import final

from jsvm.core_compiler.library import CoreLibrary
from jsvm.infer.analysis import Analysis
from jsvm.infer.specializations import Specialization
from jsvm.ir import ops
from jsvm.ir.entities import FunctionInfo, Key
from jsvm.ir.graph import Block, Function, Inlining, Rep, Storage
from jsvm.ir.memory import Data, encode
from jsvm.ir.reachability import Reachable
from jsvm.specialise.emitter import Emitter
from jsvm.specialise.fact_checks import FactChecker
from jsvm.specialise.handlers.calls import emit_adapter
from jsvm.specialise.handlers.table import HANDLERS
from jsvm.specialise.layouts import Layouts
from jsvm.specialise.signatures import Signature
from jsvm.specialise.static_failures import are_errors_only_reported
from jsvm.specialise.statics import Statics
from jsvm.syntax.source import Span


@final
class CompiledProgram:
    def __init__(self, analysis: Analysis, core: CoreLibrary, checks_facts: bool) -> None:
        self.analysis = analysis
        self.core = core
        self.layouts = Layouts(analysis, core, checks_facts)
        self.statics = Statics(self.layouts, self._compile_generic_entry)
        self.fact_checker = FactChecker(self.layouts, self.statics) if checks_facts else None
        self.changes_builtins = any(each.is_protected and each.changed.type.kinds for each in analysis.heap.objects)
        self.remarks: list[tuple[Span, str]] = []
        self.vector_candidates: dict[Block, Span] = {}  # By header, the loops that LLVM may vectorise.
        self.specializations: dict[Function, Specialization] = {}
        self.stateless: set[Function] = set()  # Filled in by the optimiser.
        self._functions: dict[Specialization, Function] = {}
        self._signatures: dict[Specialization, Signature] = {}
        self._unwritten: list[Specialization] = []

        self.entries = {generic: self.compile(specialization) for generic, specialization in analysis.entries.items()}
        while self._unwritten or self.statics.fill_next():
            if self._unwritten:
                specialization = self._unwritten.pop()
                Emitter(self, specialization, self._functions[specialization], self.get_signature(specialization)).run(
                    HANDLERS
                )
        self.statics.finish_objects()
        kinds = reduce(or_, (each.kind for each in analysis.heap.objects), 0)
        core.get_data("objectKinds").chunks = [encode(Storage.I64, kinds)]

    def get_signature(self, specialization: Specialization) -> Signature:
        if specialization not in self._signatures:
            self._signatures[specialization] = Signature(
                specialization, self.layouts, _has_generic_signature(specialization)
            )
        return self._signatures[specialization]

    def compile(self, specialization: Specialization) -> Function:
        """The specialization's function, which may not have its body yet."""
        if specialization not in self._functions:
            self._functions[specialization] = self._declare(specialization, self.get_signature(specialization))
            self._unwritten.append(specialization)
        return self._functions[specialization]

    def _compile_generic_entry(self, specialization: Specialization) -> Function:
        """The function that a shape points to: the specialization's own, or an adapter from the generic convention."""
        if self.get_signature(specialization).is_generic:
            return self.compile(specialization)
        signature = Signature(specialization, self.layouts, is_generic=True)
        adapter = self._declare(specialization, signature)
        emit_adapter(Emitter(self, specialization, adapter, signature))
        return adapter

    def _declare(self, specialization: Specialization, signature: Signature) -> Function:
        function = Function(specialization.name, span=specialization.body.function.span)
        function.effects, function.may_throw = ops.ANYTHING, True
        if specialization.function_info is not None and specialization.function_info.tags & {"noinline", "cold"}:
            function.inlining = Inlining.NEVER
        signature.declare(function)
        self.specializations[function] = specialization
        return function

    def functions(self) -> list[Function]:
        """The functions that the entry points can reach, apart from the core's."""
        return Reachable(self.entries.values(), enters_core=False).functions

    def is_tagged_cold(self, function: Function) -> bool:
        """Whether it is runtime code that seldom runs, or whose speed doesn't depend on the optimiser."""
        info = self.specializations[function].function_info
        return info is not None and not info.tags.isdisjoint(("shared", "cold"))

    def is_improbable_callee(self, function: Function) -> bool:
        """Whether it is a built-in method that only a computed key can lead an indirect call to."""
        closure = self.specializations[function].function if function in self.specializations else None
        if closure is None or not closure.is_builtin or not closure.is_escaped or not closure.method_keys:
            return False
        return self._generically_read_keys.isdisjoint(closure.method_keys)

    @cached_property
    def _generically_read_keys(self) -> set[Key | None]:
        nodes = (node for each in self.analysis.singletons.specializations for node in each.nodes)
        reads = (node for node in nodes if node.instr.op is ops.GET and node.type.saturated)
        return {node.inputs[1].type.sole_key for node in reads}

    def is_in_large_package(self, function: Function) -> bool:
        """Runtime code belongs to the package that calls it."""
        return function in self.specializations and self.specializations[function].budget.is_large

    def reports_errors(self, entry: Function) -> bool:
        return any(param.rep is Rep.TAGGED for param in entry.params)

    def function(self, generic: Function) -> Function:
        return self.entries[generic]

    def is_stateless(self, generic: Function) -> bool:
        """Whether the entry point touches neither the heap nor the module's state, and so needs no lock."""
        return self.entries[generic] in self.stateless

    def format_static_errors(self) -> bool:
        """Makes the exports throw formatted failures, if that is possible. Returns whether it is."""
        entries = [each for each in self.entries.values() if not self.reports_errors(each)]
        self.statics.formats_errors = self.stateless.issuperset(entries) and are_errors_only_reported(entries)
        return self.statics.formats_errors

    def is_trivial(self, generic: Function) -> bool:
        return not self.entries[generic].effects & (ops.WRITES | ops.THROWS)

    @property
    def uses_heap(self) -> bool:
        return self.reaches(self.core.roots)

    def reaches(self, data: Data) -> bool:
        """Call it only once the program has been optimised."""
        return data in self._reachable_data

    @cached_property
    def _reachable_data(self) -> set[Data]:
        return set(Reachable(self.entries.values()).data)

    @property
    def keeps_borrowed(self) -> bool:
        return bool(self.layouts.borrowing.kept)

    @property
    def thrown_kinds(self) -> int:
        return self.analysis.thrown.type.kinds

    def get_result_kinds(self, info: FunctionInfo) -> int:
        kinds = 0
        for specialization in self.analysis.singletons.specializations:
            if specialization.function is not None and specialization.function.function_info is info:
                kinds |= specialization.result.type.kinds
        return kinds


def specialise(analysis: Analysis, core: CoreLibrary, checks_facts: bool) -> CompiledProgram:
    return CompiledProgram(analysis, core, checks_facts)


def _has_generic_signature(specialization: Specialization) -> bool:
    """A generic entry that has direct callers too keeps a fixed signature for them."""
    is_only_generic = specialization.is_generic_entry and all(site.is_generic for site in specialization.callers)
    return specialization.arity is None or is_only_generic
