"""A whole program, as generic IR that is lowered when it is reached."""

import os
from collections.abc import Container, Mapping, Sequence
from functools import cached_property

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import model, ops
from jsvm.ir.entities import Captured, PatternTable, Realm, StaticObject, Symbol
from jsvm.ir.graph import UNDEFINED, CFunction, Constant, Function, Rep, Value
from jsvm.lower import constants, exceptions
from jsvm.lower.assumptions import Assumption, Assumptions
from jsvm.lower.builtins import Builtins
from jsvm.lower.frame import Frame
from jsvm.lower.functions.definitions import SourceFunctionInfo
from jsvm.lower.modules.evaluation import ModuleLoader
from jsvm.lower.rules import RULES
from jsvm.lower.spellings import PROTOTYPE_PATH_KEYS, find_spelled_names, has_prototype_path
from jsvm.lower.variables import names
from jsvm.lower.variables.bindings import Bindings
from jsvm.lower.variables.global_writes import GlobalWrites, find_global_writes
from jsvm.lower.variables.storage import Storage
from jsvm.syntax import ast
from jsvm.syntax.modules.graph import ModuleGraph
from jsvm.syntax.modules.records import PROGRAM, Binding, Module, ModuleKind
from jsvm.syntax.scopes.initialization import analyse_initialization
from jsvm.syntax.scopes.variables import Variable, VariableKind
from jsvm.syntax.source import RUNTIME_DIRECTORY, Source
lazy from jsvm.syntax.parse.parser import parse
lazy from jsvm.syntax.scopes.resolver import resolve_scopes


class Program(Realm):
    """The C interface fills in two tables, by the names that are imported from "jsvm:host".

    host_adapters: the adapter's export that wraps each.
    host_functions: the C signature of each. One with no name is a call through the address that is its first argument.
    """

    def __init__(
        self,
        graph: ModuleGraph,
        core: CoreLibrary,
        patterns: PatternTable,
        debug: bool = False,
        refuted: frozenset[Assumption] = frozenset(),
    ) -> None:
        self.graph = graph
        self.core = core
        self.patterns = patterns
        self.debug = debug
        self.assumptions = Assumptions(refuted)
        self.rules = RULES
        self.host_functions: dict[str, CFunction] = {}
        self.host_spellings: Container[str] = ()  # The names of built-ins that the host may use as property keys.
        self.bindings = Bindings(graph, core)
        self.host_adapters = self.bindings.host_adapters
        self.builtins = Builtins(self)
        self.storage = Storage(self.bindings, self.builtins.evaluate_declaration)
        self.loader = ModuleLoader(self)
        self.template_objects: dict[ast.Node, Captured] = {}
        self._function_infos: dict[ast.Node, SourceFunctionInfo] = {}
        self._operators: dict[str, StaticObject] = {}
        self._spellings: dict[Module, frozenset[str]] = {}
        self._mentions: dict[str, bool] = {}
        self._initializer: Function | None = None

    @property
    def adapter(self) -> Module | None:
        return self.bindings.adapter

    def initializer(self) -> Function:
        """Runs all the top-level code."""
        if self._initializer is None:
            frame = self._make_entry_frame("initializer", Rep.VOID)
            self.loader.start(frame)
            frame.call_operator("runCheckpoint")
            self._initializer = frame.finish()
        return self._initializer

    # For the C interface. Everything must be exposed before inference starts.

    def exported(self, name: str, module: Module) -> Binding:
        binding = self.graph.resolve_export(module, name)
        if binding is None:
            raise KeyError(f"{module.name} does not export {name}")
        return binding

    def add_adapter(self, text: str, imports: Mapping[str, Binding]) -> Module:
        """Add an ES module that may import what a file in the runtime's directory may, and has ordinary variables.

        From `PROGRAM` it can import the names in `imports`. Its top level runs first, so only its functions may use
        them.
        """
        source = Source(os.path.join(RUNTIME_DIRECTORY, "<adapter>"), text, is_dependency=False, is_runtime=True)
        tree = parse(source, "module")
        resolve_scopes(tree, source)
        analyse_initialization(tree)
        self.bindings.adapter = adapter = Module(ModuleKind.ES, "<adapter>", source, tree, None)
        for variable, imported in adapter.imports.items():
            if imported.request.specifier == PROGRAM:
                self.bindings.link(variable, self._expose(imports[imported.name or "default"]))
        return adapter

    def entry_point(self, name: str, params: Sequence[Rep], result: Rep, target: Binding) -> Function:
        """A function that passes numbers and booleans to `target`, and converts its result.

        If `target` is an adapter, and so a call from the host, the job queue is drained before it returns.
        """
        frame = self._make_entry_frame(name, result)
        values = [frame.function.entry.add_param(rep, _get_kinds_of_rep(rep)) for rep in params]
        function = names.read_binding(frame, self._expose(target), self.graph.entry.program)
        if isinstance(target, Variable) and target.module is self.adapter:
            with exceptions.on_exception(frame, lambda _: frame.call_operator("runCheckpointAfterError")):
                returned = frame.emit(ops.CALL, function, UNDEFINED, *values, attr=name)
                frame.call_operator("runCheckpoint")
        else:
            returned = frame.emit(ops.CALL, function, UNDEFINED, *values, attr=name)
        frame.emit_return(returned)
        return frame.finish()

    def _make_entry_frame(self, name: str, result: Rep) -> Frame:
        frame = Frame(self, self.graph.entry, name, None, result)

        def emit_return(value: Value) -> None:
            if result is Rep.BOOL:
                value = frame.emit(ops.NOT, frame.emit(ops.NOT, value), rep=result, kinds=model.BOOLEAN)
            elif result is Rep.FLOAT or result is Rep.INT:
                value = frame.emit(ops.TO_NUMBER, value, rep=result, kinds=model.NUMBER)
            frame.terminate(ops.RETURN, *([] if result is Rep.VOID else [value]))

        frame.emit_return = emit_return
        return frame

    @staticmethod
    def _expose(binding: Binding) -> Binding:
        """Make a top-level variable that is not exported outlive its module's body."""
        if isinstance(binding, Variable) and not binding.exported:
            binding.exported = True
            # The module's body may return before it reaches the declaration.
            is_certain = binding.kind is VariableKind.FUNCTION or (
                binding.kind is not VariableKind.VAR and not _may_return(binding.module)
            )
            binding.may_be_uninitialized |= not is_certain
        return binding

    # For the rest of lowering

    def get_function_info(
        self, node: ast.FunctionAST | ast.ClassAST, module: Module, name: str, is_builtin: bool = False
    ) -> SourceFunctionInfo:
        if node not in self._function_infos:
            self._function_infos[node] = SourceFunctionInfo(self, node, module, name, is_builtin)
        return self._function_infos[node]

    def is_mentioned(self, word: str) -> bool:
        """Whether `word` occurs in the text of the program's modules. It predicts that an assumption would fail."""
        if word not in self._mentions:
            self._mentions[word] = any(word in module.source.text for module in self.graph.discovered_modules)
        return self._mentions[word]

    def may_replace_global(self, name: str) -> bool:
        return name in self._global_writes.written_names and name not in constants.GLOBAL_CONSTANTS

    def may_be_computed_global(self, name: str) -> bool:
        """Whether a computed key may be `name`, as in `globalThis[key] = value`."""
        return name in self._global_writes.key_names and name not in constants.GLOBAL_CONSTANTS

    @cached_property
    def _global_writes(self) -> GlobalWrites:
        return find_global_writes(self.graph.discovered_modules, self._get_spelled_names)

    # The realm

    def builtin(self, path: str) -> StaticObject:
        return self.builtins.get_object(path)

    def operator(self, name: str) -> StaticObject:
        if name not in self._operators:
            variable = self.exported(name, self.graph.get_runtime_module("operators.js"))
            assert isinstance(variable, Variable)
            self._operators[name] = self.builtins.evaluate_declaration(variable).get_value(StaticObject)
        return self._operators[name]

    def find_host_placeholder(self, name: str) -> Constant | None:
        """What a package reads for one of Node's globals; see runtime/host-globals.js."""
        variable = self.graph.resolve_export(self.graph.get_runtime_module("host-globals.js"), name)
        return self.builtins.evaluate_declaration(variable) if isinstance(variable, Variable) else None

    @property
    def well_known_symbols(self) -> Mapping[str, Symbol]:
        return self.builtins.well_known_symbols

    @cached_property
    def spells_prototype_path(self) -> bool:
        return any(has_prototype_path(module.program) for module in self.graph.discovered_modules if module.is_own)

    def is_spelled(self, text: str) -> bool:
        if text in self.host_spellings or (text in PROTOTYPE_PATH_KEYS and self.spells_prototype_path):
            return True
        return any(text in self._get_spelled_names(each) for each in self.graph.modules)

    def _get_spelled_names(self, module: Module) -> frozenset[str]:
        if module not in self._spellings:
            self._spellings[module] = frozenset(find_spelled_names(module.nodes))
        return self._spellings[module]


def _get_kinds_of_rep(rep: Rep) -> int:
    return {Rep.BOOL: model.BOOLEAN, Rep.TAGGED: model.ANY}.get(rep, model.NUMBER)


def _may_return(module: Module) -> bool:
    pending: list[ast.Node] = [module.program] if module.kind is ModuleKind.COMMONJS else []
    while pending:
        node = pending.pop()
        if isinstance(node, ast.ReturnStatement):
            return True
        if not isinstance(node, ast.Expression):
            pending += ast.children(node)
    return False
