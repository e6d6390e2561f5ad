"""Static resolution of imports, and of the functions and classes that variables hold."""

from collections.abc import Iterator
from typing import NamedTuple

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import model
from jsvm.ir.graph import HOLE, Constant
from jsvm.lower import constants
from jsvm.syntax import ast
from jsvm.syntax.modules.graph import ModuleGraph
from jsvm.syntax.modules.records import HOST, Binding, Module, VirtualBinding
from jsvm.syntax.scopes.variables import Variable, VariableKind

_MAX_ALIAS_DEPTH = 8


class CoreFunction(NamedTuple):
    name: str


type Resolved = Binding | CoreFunction


class Bindings:
    def __init__(self, graph: ModuleGraph, core: CoreLibrary) -> None:
        self.adapter: Module | None = None  # The module that the C interface generates.
        self.host_adapters: dict[str, str] = {}  # For each import from "jsvm:host", the adapter's export that wraps it.
        self._graph = graph
        self._core = core
        self._imports: dict[Variable, Resolved] = {}
        self._is_only_self_assigned: dict[Variable, bool] = {}

    def resolve(self, variable: Variable) -> Resolved:
        """The binding that `variable` refers to: itself, unless it is an import."""
        if variable.kind is not VariableKind.IMPORT:
            return variable
        if variable not in self._imports:
            self._imports[variable] = self._resolve_import(variable)
        return self._imports[variable]

    def link(self, variable: Variable, binding: Binding) -> None:
        self._imports[variable] = binding

    def get_constant(self, binding: Resolved | None) -> Constant | None:
        """The value of a constant that is imported from the intrinsics or from the core."""
        if isinstance(binding, CoreFunction):
            return constants.number(self._core.get_constant(binding.name)) if binding.name.isupper() else None
        if not isinstance(binding, VirtualBinding) or binding.module == HOST:
            return None
        if binding.name == "keep":
            return HOLE
        return constants.number(getattr(model, binding.name)) if hasattr(model, binding.name) else None

    def _resolve_import(self, variable: Variable) -> Resolved:
        module = variable.module
        imported = module.imports[variable]
        if module.source.is_runtime and imported.name and "core" in imported.request.specifier.split("/"):
            return CoreFunction(imported.name)
        binding = self._graph.resolve_import(variable)
        return binding if module is self.adapter else self.substitute_adapter(binding)

    def substitute_adapter(self, binding: Binding) -> Binding:
        """Replace the binding of a host function with that of its adapter."""
        if isinstance(binding, VirtualBinding) and binding.module == HOST and binding.name in self.host_adapters:
            assert self.adapter is not None
            wrapper = self._graph.resolve_export(self.adapter, self.host_adapters[binding.name])
            assert wrapper is not None
            return wrapper
        return binding

    def find_definition(self, node: ast.Node | None) -> ast.FunctionAST | ast.ClassAST | None:
        """The function or class that an expression is sure to be a closure of."""
        for _ in range(_MAX_ALIAS_DEPTH):
            if not isinstance(node, ast.Identifier):
                break
            binding = self.resolve(node.variable) if node.variable else self._graph.resolve_global(node.name)
            node = binding.value if isinstance(binding, Variable) else None
        return node if isinstance(node, ast.FunctionAST | ast.ClassAST) else None

    def is_only_self_assigned(self, variable: Variable) -> bool:
        """Whether only the function that `variable` declares assigns to it, as Babel's `typeof` helper does."""
        if variable not in self._is_only_self_assigned:
            self._is_only_self_assigned[variable] = not _is_written_outside_definition(variable)
        return self._is_only_self_assigned[variable]

    def walk_ancestors(self, node: ast.ClassAST) -> Iterator[ast.ClassAST | None]:
        """The classes that one extends, nearest first. It ends with None if the rest are not known."""
        seen = {node}
        while node.super_class is not None:
            base = self.find_definition(node.super_class)
            if not isinstance(base, ast.ClassAST) or base in seen:
                yield None
                return
            yield base
            seen.add(base)
            node = base


def _is_written_outside_definition(variable: Variable) -> bool:
    assert variable.definition is not None
    own_nodes = set(map(id, ast.walk(variable.definition)))
    targets = (_get_written_pattern(node) for node in ast.walk(variable.scope.node) if id(node) not in own_nodes)
    return any(
        isinstance(node, ast.Identifier) and node.variable and variable in (node.variable, node.variable.copied_to)
        for target in filter(None, targets)
        for node in ast.walk(target)
    )


def _get_written_pattern(node: ast.Node) -> ast.Node | None:
    match node:
        case ast.AssignmentExpression() | ast.ForInStatement() | ast.ForOfStatement():
            return node.left
        case ast.UpdateExpression():
            return node.argument
        case ast.VariableDeclarator() | ast.FunctionAST():
            return node.id
    return None
