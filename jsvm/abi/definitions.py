"""Finds the source behind each name that a file exports, through re-exports, aliases and `module.exports`."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from jsvm.syntax import ast
from jsvm.syntax.modules.graph import ModuleGraph
from jsvm.syntax.modules.records import Binding, ExportsValue, Module, ModuleKind
from jsvm.syntax.scopes.variables import Variable, VariableKind, is_exports_object

_MAX_ALIASES = 16


class Location(NamedTuple):
    """Where something is written. Its JSDoc comes before one of `nodes`, of which the first is best for errors."""

    module: Module
    nodes: tuple[ast.Node, ...]


class Definition(NamedTuple):
    """binding: how to reach it at run time. locations: the export's own, then those of what it is an alias of."""

    name: str
    binding: Binding
    value: ast.Node | None
    locations: list[Location]


class Definitions:
    def __init__(self, graph: ModuleGraph) -> None:
        self._graph = graph
        self._statements: dict[Module, dict[ast.Node, tuple[ast.Node, ...]]] = {}
        self._assigned: dict[Module, dict[str | None, list[tuple[ast.Node, Location]]]] = {}

    def list_exported(self) -> list[Definition]:
        """What the entry exports, in order."""
        entry = self._graph.entry
        bindings = [(name, self._graph.resolve_export(entry, name)) for name in self._graph.list_export_names(entry)]
        bindings = [(name, binding) for name, binding in bindings if name != "__esModule"]
        for value, _ in self._find_assignments(entry).get(None, [])[-1:]:
            if not isinstance(value, ast.ObjectExpression):
                bindings.insert(0, ("default", ExportsValue(entry, None)))
        found = [
            self.follow(name, binding) for name, binding in bindings if binding and not _is_enum_or_namespace(binding)
        ]
        named = [
            each._replace(name=self._name_default_export(each)) if each.name == "default" else each for each in found
        ]
        # `export default f` beside `export { f }` is one export.
        return list({(each.name, each.value or each.binding): each for each in named}.values())

    def list_top_level_functions(self) -> list[Definition]:
        variables = self._graph.entry.scope.variables.values()
        declared = [each for each in variables if isinstance(_get_initial_value(each), ast.FunctionAST)]
        declared.sort(key=lambda variable: variable.declaration.start if variable.declaration else 0)
        return [self.follow(variable.name, variable) for variable in declared]

    def follow(self, name: str, binding: Binding) -> Definition:
        locations: list[Location] = []
        value: ast.Node | None = None
        current: Binding = binding
        for _ in range(_MAX_ALIASES):
            if isinstance(current, Variable) and current.kind is VariableKind.IMPORT:
                current = self._graph.resolve_import(current)
            if isinstance(current, Variable):
                value = _get_initial_value(current)
                locations.append(self._locate(current))
            elif isinstance(current, ExportsValue) and (
                assigned := self._find_assignments(current.module).get(current.name)
            ):
                value, location = assigned[-1]
                locations.append(location)
                if current is binding and len(assigned) == 1 and (function := _find_fixed_function(value)):
                    binding = function
            if not isinstance(value, ast.Identifier) or value.variable is None or value.variable is current:
                break
            current, value = value.variable, None
        return Definition(name, binding, value, locations)

    def _name_default_export(self, definition: Definition) -> str:
        if isinstance(definition.value, ast.FunctionAST | ast.ClassAST) and definition.value.id:
            return definition.value.id.name
        names = [
            node.name
            for location in definition.locations
            for node in location.nodes
            if isinstance(node, ast.Identifier)
        ]
        return names[-1] if names else os.path.basename(self._graph.entry.name).partition(".")[0].replace("-", "_")

    def _locate(self, variable: Variable) -> Location:
        module = variable.module
        if module not in self._statements:
            self._statements[module] = dict(_list_enclosing_statements(module.program))
        own = tuple(filter(None, (variable.declaration, variable.definition))) or (module.program,)
        enclosing = self._statements[module]
        return Location(module, (*own, *enclosing.get(own[-1], enclosing.get(own[0], ()))))

    def _find_assignments(self, module: Module) -> dict[str | None, list[tuple[ast.Node, Location]]]:
        """What CommonJS code assigns to each property of its exports, and under None to `module.exports`."""
        if module not in self._assigned:
            assigned = self._assigned[module] = {}
            if module.kind is not ModuleKind.COMMONJS:
                return assigned
            for node in ast.walk(module.program):
                for name, value, holder in _list_assigned_exports(node):
                    assigned.setdefault(name, []).append((value, Location(module, (holder, value))))
        return self._assigned[module]


def _is_enum_or_namespace(binding: Binding) -> bool:
    """These are no exports of their own: an enum reaches C as the type of a parameter or result."""
    if not (isinstance(binding, Variable) and binding.module.is_typescript):
        return False
    return binding.declaration in binding.module.program.types.containers


def _get_initial_value(variable: Variable) -> ast.Node | None:
    """A function declaration stays a function, even if it is replaced."""
    return variable.definition if variable.kind is VariableKind.FUNCTION else variable.value


def _find_fixed_function(value: ast.Node) -> Variable | None:
    """The declared function that a name always stands for. Calling it directly spares a look at `module.exports`."""
    variable: Variable | None = value.variable if isinstance(value, ast.Identifier) else None
    if variable and isinstance(variable.definition, ast.FunctionAST) and variable.scope.parent is None:
        return None if variable.reassigned or variable.definition.scope.this else variable
    return None


def _list_enclosing_statements(program: ast.Program) -> Iterator[tuple[ast.Node, tuple[ast.Node, ...]]]:
    for statement in program.body:
        is_export = isinstance(statement, ast.ExportNamedDeclaration | ast.ExportDefaultDeclaration)
        inner = getattr(statement, "declaration", None) if is_export else statement
        if isinstance(inner, ast.VariableDeclaration):
            yield inner.declarations[0], (inner, statement)
            yield inner.declarations[0].id, (inner, statement)
        elif inner:
            yield inner, (statement,)


def _list_assigned_exports(node: ast.Node) -> Iterator[tuple[str | None, ast.Node, ast.Node]]:
    """The name, the value, and the node that a comment would precede."""
    if not isinstance(node, ast.AssignmentExpression) or not isinstance(node.left, ast.MemberExpression):
        return
    value = node.right
    while isinstance(value, ast.AssignmentExpression) and value.operator == "=":
        value = value.right
    if is_exports_object(node.left):
        yield None, value, node
        for member in value.properties if isinstance(value, ast.ObjectExpression) else ():
            if isinstance(member, ast.Property) and (name := ast.get_key_name(member.key, member.computed)):
                yield name, member.value if member.kind == "init" else member, member
    elif is_exports_object(node.left.object) and (name := ast.get_key_name(node.left.property, node.left.computed)):
        yield name, value, node
