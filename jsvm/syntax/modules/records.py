"""Modules, and what an imported name can turn out to be. `graph.ModuleGraph` loads and links them."""

from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from jsvm.diagnostics import CompileError
from jsvm.syntax import ast
from jsvm.syntax.modules import commonjs
from jsvm.syntax.modules.node_imports import NodeImports, find_node_imports
from jsvm.syntax.scopes.variables import DEFAULT_EXPORT, ModuleScope, Variable, VariableKind, list_declared_names
from jsvm.syntax.source import Source, Span

HOST = "jsvm:host"
INTRINSICS = "jsvm:intrinsics"
PROGRAM = "jsvm:program"  # The user's bindings, as the adapter for C imports them.

REQUIRED_VALUE = "*require*"  # The name that TypeScript's `import x = require(...)` imports, in an ES module.


class ModuleKind(Enum):
    ES = auto()
    COMMONJS = auto()
    JSON = auto()  # Its program is one expression statement: see `json_value`.
    VIRTUAL = auto()  # `HOST` or `INTRINSICS`: it has every name, and no code.


class Request:
    """A specifier in an `import` or `export ... from`; one for each distinct text in a module.

    is_bare: some `import "x"` asks for it, only for its effects.
    needs_default, needs_names: whether its default export, and any other export, may be used.
    """

    __slots__ = ("is_bare", "needs_default", "needs_names", "node", "specifier")

    def __init__(self, node: ast.Literal) -> None:
        self.node = node
        self.specifier = str(node.value)
        self.is_bare = False
        self.needs_default = False
        self.needs_names = False


class Import(NamedTuple):
    """The export `name` of the requested module, or its namespace if that is None."""

    request: Request
    name: str | None
    node: ast.Node


class Module:
    """One file, parsed and with its scopes resolved.

    name: a short path that is the same on every machine: fit for symbols, messages at run time and `__filename`.
    path: the real path, which must not reach the output; None if there is no file.
    imports, exports, star_exports, requests: its import and export declarations, in source order.
    dependencies: the modules to evaluate before it, in order; set by linking.
    is_restartable: a CommonJS module whose body may run again after it has thrown. Its variables are not static.
    in_cycle: whether it is among its own dependencies, however remotely; set by linking.
    """

    def __init__(self, kind: ModuleKind, name: str, source: Source, program: ast.Program, path: str | None) -> None:
        self.kind = kind
        self.name = name
        self.source = source
        self.program = program
        self.path = path
        self.scope: ModuleScope = program.scope
        self.scope.module = self
        self.requests: dict[str, Request] = {}
        self.imports: dict[Variable, Import] = {}
        self.exports: dict[str, Variable | Import] = {}
        self.star_exports: list[Request] = []
        self.dependencies: list[Module] = []
        self.in_cycle = False
        for statement in program.body:
            self._record_statement(statement)

    def __repr__(self) -> str:
        return f"<module {self.name}>"

    def span(self, node: ast.Node) -> Span:
        return Span(self.source, node.start, node.end)

    @property
    def is_own(self) -> bool:
        """Whether it is one of the user's own files."""
        return not (self.source.is_dependency or self.source.is_runtime)

    @property
    def is_typescript(self) -> bool:
        return self.program.types is not None

    @property
    def uses_commonjs_variables(self) -> bool:
        return any(variable.kind is VariableKind.COMMONJS for variable in self.scope.variables.values())

    @property
    def is_restartable(self) -> bool:
        return not self.scope.is_unique

    @property
    def json_value(self) -> ast.Expression:
        statement = self.program.body[0]
        assert self.kind is ModuleKind.JSON and isinstance(statement, ast.ExpressionStatement)
        return statement.expression

    @cached_property
    def only_forwards(self) -> bool:
        """Whether it has no code: only imports, and exports of them."""
        return self.kind is ModuleKind.ES and all(
            isinstance(statement, ast.ImportDeclaration | ast.ExportAllDeclaration)
            or (isinstance(statement, ast.ExportNamedDeclaration) and not statement.declaration)
            for statement in self.program.body
        )

    @cached_property
    def static_exports(self) -> dict[str, None]:
        """The properties that CommonJS code assigns to its exports by name. It may have others."""
        return dict.fromkeys(commonjs.list_assigned_exports(self.program))

    @cached_property
    def detected_exports(self) -> commonjs.DetectedExports:
        return commonjs.detect_exports(self.program)

    @cached_property
    def nodes(self) -> list[ast.Node]:
        """The whole tree, parents first."""
        return list(ast.walk(self.program))

    @cached_property
    def load_sites(self) -> list[commonjs.LoadSite]:
        if self.kind is ModuleKind.JSON:
            return []
        may_load = self.program.scope.has_commonjs_variables or ast.ImportExpression in map(type, self.nodes)
        return commonjs.list_load_sites(self.program) if may_load else []

    @cached_property
    def node_imports(self) -> NodeImports:
        return find_node_imports(self.program) if self.source.is_dependency else {}

    def _record_statement(self, statement: ast.Statement) -> None:
        match statement:
            case ast.ImportDeclaration():
                self._add_request(statement.source).is_bare |= not statement.specifiers
                for specifier in statement.specifiers:
                    name = "default" if isinstance(specifier, ast.ImportDefaultSpecifier) else None
                    if isinstance(specifier, ast.ImportSpecifier):
                        name = get_export_name(specifier.imported)
                    variable = specifier.local.variable
                    imported = self.imports[variable] = self._add_import(statement.source, name, specifier)
                    if name is None and (variable.members is None or "default" in variable.members):
                        imported.request.needs_default = True
            case ast.ExportNamedDeclaration(source=ast.Literal() as source):
                self._add_request(source).is_bare |= not statement.specifiers
                for item in statement.specifiers:
                    self._add_export(
                        get_export_name(item.exported),
                        item,
                        self._add_import(source, get_export_name(item.local), item),
                    )
            case ast.ExportNamedDeclaration(declaration=None):
                for item in statement.specifiers:
                    self._add_export(
                        get_export_name(item.exported), item, self.scope.variables[get_export_name(item.local)]
                    )
            case ast.ExportNamedDeclaration(declaration=ast.Node() as declaration):
                for declared in list_declared_names(declaration):
                    self._add_export(declared.name, declared, declared.variable)
            case ast.ExportDefaultDeclaration():
                value = statement.declaration
                names = list_declared_names(value) if isinstance(value, ast.Statement) else []
                self._add_export("default", statement, self.scope.variables[names[0].name if names else DEFAULT_EXPORT])
            case ast.ExportAllDeclaration(exported=None):
                self.star_exports.append(self._add_import(statement.source, None, statement).request)
            case ast.ExportAllDeclaration(exported=ast.Identifier() | ast.Literal() as exported):
                self._add_export(
                    get_export_name(exported), exported, self._add_import(statement.source, None, statement)
                )

    def _add_export(self, name: str, node: ast.Node, export: Variable | Import) -> None:
        if name in self.exports:
            raise CompileError.at(self.span(node), f"'{name}' is exported twice", "rename one of them with 'as'")
        self.exports[name] = export

    def _add_request(self, source: ast.Literal) -> Request:
        return self.requests.setdefault(str(source.value), Request(source))

    def _add_import(self, source: ast.Literal, name: str | None, node: ast.Node) -> Import:
        request = self._add_request(source)
        request.needs_default |= name in ("default", REQUIRED_VALUE)
        request.needs_names |= name != "default"
        return Import(request, name, node)


class Namespace(NamedTuple):
    """The object of `import * as`. See `ModuleGraph.list_export_names` and `ModuleGraph.resolve_export`."""

    module: Module


class ExportsValue(NamedTuple):
    """A CommonJS module's `module.exports` or a JSON module's value; or, given a `name`, that property of it."""

    module: Module
    name: str | None


class VirtualBinding(NamedTuple):
    """A name imported from `HOST` or `INTRINSICS`."""

    module: str
    name: str


class Unavailable(NamedTuple):
    """A module that can't be loaded, which is an error only if execution reaches the use.

    A missing one throws, as in Node. Using one of Node's built-in modules is a trap.
    """

    specifier: str
    is_node_builtin: bool
    message: str
    suggestion: str | None


type Binding = Variable | Namespace | ExportsValue | VirtualBinding | Unavailable
"""What an import finally refers to. The variable is never itself an import."""


def find_enum_constants(variable: Variable) -> dict[str, float | str | None]:
    """The members of the TypeScript `const enum` that `variable` is; empty for any other variable."""
    module = variable.module
    return module.program.types.const_enums.get(variable.declaration, {}) if module.is_typescript else {}


def ignores_this(binding: Binding | None) -> bool:
    """Whether calling a binding is known not to look at the receiver."""
    if not isinstance(binding, Variable):
        return not isinstance(binding, ExportsValue)
    function = binding.value
    return isinstance(function, ast.ClassAST) or (isinstance(function, ast.FunctionAST) and not function.scope.this)


def get_export_name(node: ast.Identifier | ast.Literal) -> str:
    return node.name if isinstance(node, ast.Identifier) else str(node.value)
