"""A program's interface on its way through the pipeline: `plan`, `lower_entries`, `build_wrappers`, `format_header`."""

from collections.abc import Collection

from jsvm.abi import adapters, usage
from jsvm.abi.annotations import make_annotation_error
from jsvm.abi.c_types import list_freeable_records
from jsvm.abi.exports import note_omission, read_api
from jsvm.abi.signatures import DYNAMIC_OPERATE, Action, Api, Export, Scalar
from jsvm.abi.wrappers import Compiled, Wrappers, get_adapter_reps
from jsvm.core_compiler.library import CoreLibrary
from jsvm.diagnostics import CompileError, Diagnostic
from jsvm.ir import model
from jsvm.ir.conversions import NUMBER_LIKE
from jsvm.ir.entities import FunctionInfo
from jsvm.ir.graph import Function, Rep
from jsvm.lower.program import Program
from jsvm.options import Options
from jsvm.syntax import ast
from jsvm.syntax.modules.graph import ModuleGraph
from jsvm.syntax.modules.records import Module
lazy from jsvm.abi.header import write_header
lazy from jsvm.abi.instances import InstanceWrappers

# The built-in members that a binding may use on a handle: those of collections, iterators, patterns and buffers.
_DYNAMIC_BUILTIN_NAMES = """
    add byteLength clear delete entries exec flags get has keys length next return set size source test toString values
"""
_TYPE_HINTS = (
    (model.STRING, "string"),
    (model.LIST, "number[]"),
    (model.TYPED_ARRAY, "Float64Array"),
    (model.FUNCTION, usage.FUNCTION),
    (model.ANY, usage.RECORD),
)


def plan(graph: ModuleGraph, options: Options) -> Interface:
    """The interface of a library; or with `options.main`, of a program that exports only that function."""
    api, notes = read_api(
        graph,
        options.prefix,
        options.main is None,
        options.is_for_binding,
        options.dynamic_exports,
        options.has_instances,
    )
    return Interface(api, notes, options)


class NonNumericExportsError(CompileError):
    """Inference shows that the undeclared results of `symbols` are never numbers."""

    symbols: frozenset[str]


class Interface:
    """`api` and `diagnostics` (notes for the user) are final once `build_wrappers` has been called."""

    def __init__(self, api: Api, diagnostics: list[Diagnostic], options: Options) -> None:
        self.api = api
        self.diagnostics = diagnostics
        self.lock_free: set[str] = set()
        self.instance_entries: Collection[Function] = ()  # See jsvm/opt/late/instance_state.py.
        self._main = options.main
        self._os = options.target.os
        # An executable is never unloaded, and a binding calls the hooks itself.
        self._has_process_hooks = options.target.os == "linux" and options.main is None and not options.is_for_binding
        self._entries: dict[str, Function] = {}
        self._probes: dict[str, FunctionInfo] = {}
        self._initializer: Function
        self._uncaught: Function

    def lower_entries(self, program: Program) -> list[Function]:
        """The generic functions that inference starts from. Call it before anything else is lowered."""
        if self.api.exports or self.api.host_functions:
            text, bindings, natives = adapters.write_adapters(self.api)
            program.host_functions.update(natives)
            program.host_adapters.update(
                {each.symbol: adapters.name_host_adapter(each.symbol) for each in self.api.host_functions}
            )
            if any(each.symbol == DYNAMIC_OPERATE for each in self.api.exports):
                program.host_spellings = _DYNAMIC_BUILTIN_NAMES.split()
            module = program.add_adapter(text, bindings)
            for export in self.api.exports:
                self._add_entry(program, module, export)
        describe = program.exported(
            "failWithUncaught" if self._main else "failWithUncaughtDetails",
            program.graph.get_runtime_module("interface.js"),
        )
        self._uncaught = program.entry_point("uncaught", [Rep.TAGGED], Rep.VOID, describe)
        self._initializer = program.initializer()
        return [*self._entries.values(), self._uncaught]

    def build_wrappers(self, compiled: Compiled, core: CoreLibrary) -> list[Function]:
        """Every function that the object exports, in machine-tier IR.

        First come the API's, in order; then the module's own, and what a binding or the loader calls.
        """
        self.api = self.api._replace(exports=self._select_numeric_exports(compiled))
        wrappers = Wrappers(compiled, core, self.api, self._initializer, self._uncaught, self._has_process_hooks)
        if self._main is not None:
            return [wrappers.build_main(self._main)]
        self.lock_free = {each.symbol for each in self.api.exports if compiled.is_stateless(self._entries[each.symbol])}
        exported = [wrappers.build_export(export, self._entries[export.symbol]) for export in self.api.exports]
        if self.api.has_instances:
            instances = InstanceWrappers(core, self.api.stem, self._has_process_hooks)
            exported = list(map(instances.bind_export, self.api.exports, exported, strict=True))
            exported += wrappers.build_module_functions(instances.bind_module_function)
            exported += [instances.build_constructor(), instances.build_destructor()]
            self.instance_entries = instances.entries
        else:
            exported += wrappers.build_module_functions(lambda function: function)
        if self.api.is_for_binding:
            exported += [wrappers.build_main("initialize"), *wrappers.build_binding_hooks()]
        else:
            exported += map(wrappers.build_destructor, list_freeable_records(self.api.exports))
            exported += wrappers.build_loader_hooks(self._os)
        return exported

    def get_entry(self, export: Export) -> Function:
        return self._entries[export.symbol]

    def format_header(self) -> str:
        return write_header(self.api, self.lock_free)

    def _add_entry(self, program: Program, module: Module, export: Export) -> None:
        symbol = export.symbol
        adapter = program.exported(adapters.name_export_adapter(symbol), module)
        self._entries[symbol] = program.entry_point(symbol, *get_adapter_reps(export), adapter)
        if export.signature.result is Scalar.UNDECLARED:
            name = adapters.name_result_probe(symbol)
            probe = module.scope.variables[name].definition
            assert isinstance(probe, ast.FunctionAST)
            self._probes[symbol] = program.get_function_info(probe, module, name)

    def _select_numeric_exports(self, compiled: Compiled) -> list[Export]:
        """Omits, or rejects, those with no declared result that inference shows never to give a number."""
        selected, errors = [], {}
        for export in self.api.exports:
            probe = self._probes.get(export.symbol)
            kinds = compiled.get_result_kinds(probe) if probe else 0
            is_field = export.action is Action.READ and export.owner is not None
            if not kinds or kinds & (model.NUMBER | model.BOOLEAN if is_field else NUMBER_LIKE):
                selected.append(export)
            elif not is_field:
                hint = next(text for mask, text in _TYPE_HINTS if kinds & mask)
                what, tag = ("its value", "type") if export.action is Action.READ else ("its result", "returns")
                (error,) = make_annotation_error(export.symbol, what, export.span, [f"@{tag} {{{hint}}}"]).diagnostics
                if self.api.is_implicit:
                    self.diagnostics.append(note_omission(export.symbol, export.span, error))
                else:
                    errors[export.symbol] = error
        if errors:
            failure = NonNumericExportsError(errors.values())
            failure.symbols = frozenset(errors)
            raise failure
        return selected
