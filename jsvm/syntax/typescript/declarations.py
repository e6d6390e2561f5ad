"""Rewrites the TypeScript declarations of a statement list as JavaScript: enums, namespaces and import aliases."""

from collections.abc import Iterator
from typing import NamedTuple

from jsvm.syntax import ast
from jsvm.syntax.scopes.variables import Scope, Variable, list_declared_names
from jsvm.syntax.typescript import enums
from jsvm.syntax.typescript.nodes import (
    EnumStatement,
    ErasedStatement,
    ImportAlias,
    NamespaceStatement,
    NodeFactory,
    TypeStatement,
)
from jsvm.syntax.typescript.type_info import TypeInfo


class _Container:
    """What all the declarations of one namespace or enum share."""

    def __init__(self) -> None:
        self.exported_names: set[str] = set()
        self.nested: dict[str, _Container] = {}


class _ContainerBody(NamedTuple):
    """The function that fills a namespace or enum, which it receives as its parameter `holder`."""

    function: ast.FunctionAST
    holder: str
    container: _Container


def unwrap_export(statement: ast.Statement) -> tuple[ast.Statement, bool]:
    """`statement` without its `export`, and whether it had one."""
    if isinstance(statement, ast.ExportNamedDeclaration) and statement.declaration:
        return statement.declaration, True
    return statement, False


def has_value(statement: ast.Statement) -> bool:
    """Whether tsc emits anything for `statement`."""
    statement, is_exported = unwrap_export(statement)
    if isinstance(statement, NamespaceStatement):
        return any(map(has_value, statement.body))
    if isinstance(statement, ImportAlias):
        return is_exported
    if isinstance(statement, ErasedStatement):  # Uses of a `declare const enum` are inlined, so it needs a value here.
        return isinstance(statement.statement, EnumStatement) and statement.statement.is_const
    return not isinstance(statement, TypeStatement)


class DeclarationRewriter:
    def __init__(self, types: TypeInfo) -> None:
        self._types = types
        self._bodies: list[_ContainerBody] = []  # Inner ones first.
        self._aliases: list[tuple[ast.Statement, ast.Identifier]] = []

    @property
    def needs_scopes(self) -> bool:
        return bool(self._bodies or self._aliases)

    def rewrite(self, statements: list[ast.Statement], variable_kind: str) -> list[ast.Statement]:
        """`variable_kind` declares the enums and namespaces: `var` at the top level, else `let`."""
        return self._rewrite(statements, variable_kind, None, "")

    def _rewrite(
        self, statements: list[ast.Statement], variable_kind: str, parent: _Container | None, holder: str
    ) -> list[ast.Statement]:
        """`parent` is the namespace that `statements` are the body of, if any; its object is in `holder`."""
        hoisted: list[ast.Statement] = []
        result: list[ast.Statement] = []
        declared = {name.name for each in statements for name in list_declared_names(unwrap_export(each)[0])}
        local_containers: dict[str, _Container] = {}
        visible_enums: dict[str, enums.Members] = {}
        for statement in statements:
            node, is_exported = unwrap_export(statement)
            if not (isinstance(node, ImportAlias) or has_value(statement)):
                continue
            node = node.statement if isinstance(node, ErasedStatement) else node
            factory, output = NodeFactory(node), result
            declaration: ast.Statement | None = node
            body_call: list[ast.Statement] = []
            if isinstance(node, ImportAlias):
                declaration = factory.make_declaration("const", node.id, node.value)
                if not is_exported:
                    self._aliases.append((declaration, node.id))
            elif isinstance(node, EnumStatement | NamespaceStatement) and isinstance(node.id, ast.Identifier):
                name, value = node.id.name, None
                self._types.containers.add(node.id)
                containers = parent.nested if parent and is_exported else local_containers
                is_first = name not in declared and name not in containers
                container = containers.setdefault(name, _Container())
                if isinstance(node, EnumStatement):
                    members = enums.evaluate_members(node, visible_enums)
                    visible_enums[name] = visible_enums.get(name, {}) | members
                    container.exported_names.update(members)
                    value = enums.make_enum_object(node, members) if is_first else None
                    if node.is_const:
                        self._types.const_enums[node.id] = members
                        output = hoisted if value else result
                if value is None:
                    body_call = [self._make_body_call(node, name, container)]
                    is_reopened = parent and is_exported and not is_first
                    value = (
                        factory.make_member(holder, name) if is_reopened else ast.ObjectExpression(*factory.offsets, [])
                    )
                declaration = None if name in declared else factory.make_declaration(variable_kind, node.id, value)
                declared.add(name)
            if declaration and parent and is_exported:
                output += _export_from_namespace(declaration, parent, holder, is_mutable=declaration is node)
            elif declaration:
                output.append(
                    statement
                    if declaration is node
                    else factory.make_export(declaration)
                    if is_exported
                    else declaration
                )
            result += body_call
        return hoisted + result

    def _make_body_call(
        self, node: EnumStatement | NamespaceStatement, name: str, container: _Container
    ) -> ast.Statement:
        """`(function (holder) { ... })(name)`"""
        factory, holder = NodeFactory(node), f"{name}${node.start}"
        if isinstance(node, EnumStatement):
            statements = enums.make_enum_assignments(node, holder)
        else:
            statements = self._rewrite(node.body, "let", container, holder)
        function = factory.make_function("expression", [factory.make_name(holder)], statements)
        self._bodies.append(_ContainerBody(function, holder, container))
        call = ast.CallExpression(*factory.offsets, function, [factory.make_name(name)], False)
        return ast.ExpressionStatement(*factory.offsets, call)

    def finish(self, program: ast.Program) -> None:
        """With the scopes of `program` resolved: qualify the references to members, and drop the unused aliases."""
        free_names = {use for uses in program.scope.globals.values() for use in uses}
        for body in self._bodies:
            _qualify_references(body, free_names)
        unused = {
            statement for statement, name in self._aliases if not name.variable.reads and not name.variable.exported
        }
        for node in ast.walk(program) if unused else ():
            if isinstance(node, ast.Program | ast.BlockStatement):
                node.body = [statement for statement in node.body if statement not in unused]


def _export_from_namespace(
    declaration: ast.Statement, namespace: _Container, holder: str, is_mutable: bool
) -> Iterator[ast.Statement]:
    """An exported `let` or `var` exists only as a property. Anything else also keeps its faster variable."""
    names = list_declared_names(declaration)
    namespace.exported_names.update(name.name for name in names)
    if is_mutable and isinstance(declaration, ast.VariableDeclaration) and declaration.kind != "const":
        yield from (
            NodeFactory(each).make_assignment(each.id, each.init) for each in declaration.declarations if each.init
        )
        return
    yield declaration
    for name in names:
        factory = NodeFactory(name)
        yield factory.make_assignment(factory.make_member(holder, name.name), factory.make_name(name.name))


def _qualify_references(body: _ContainerBody, free_names: set[ast.Identifier]) -> None:
    """Replace each reference to a member that no variable inside `body` shadows by `holder.member`."""

    def qualify(node: ast.Node | None) -> ast.Node | None:
        is_member = isinstance(node, ast.Identifier) and node.name in body.container.exported_names
        if isinstance(node, ast.Identifier) and is_member and (node in free_names or _is_outside(node.variable, body)):
            return NodeFactory(node).make_member(body.holder, node.name)
        return node

    for parent in list(ast.walk(body.function.body)):
        for field in parent.child_fields:
            child = getattr(parent, field)
            setattr(parent, field, list(map(qualify, child)) if isinstance(child, list) else qualify(child))


def _is_outside(variable: Variable | None, body: _ContainerBody) -> bool:
    scope: Scope | None = variable.scope if variable else body.function.scope
    while scope and scope is not body.function.scope:
        scope = scope.parent
    return scope is None
