"""The statements that exist only between parsing and `declarations`, and a factory for the nodes that replace them."""

from jsvm.syntax import ast
from jsvm.syntax.node_classes import node_class


@node_class
class TypeStatement(ast.Statement):
    """An `interface` or a `type` alias."""

    name: str


@node_class
class ErasedStatement(ast.Statement):
    """A `declare` statement, a function's signature, or a type-only import or export. None of them has any effect."""

    statement: ast.Statement


@node_class
class EnumMember(ast.Node):
    name: str
    initializer: ast.Expression | None


@node_class
class EnumStatement(ast.Statement):
    id: ast.Identifier
    members: list[EnumMember]
    is_const: bool


@node_class
class NamespaceStatement(ast.Statement):
    """`id` is a string in `declare module "name"`."""

    id: ast.Identifier | ast.Literal
    body: list[ast.Statement]


@node_class
class ImportAlias(ast.Statement):
    """`import id = A.B` or `import id = require("name")`."""

    id: ast.Identifier
    value: ast.Expression


@node_class
class ExportAssignment(ast.Statement):
    value: ast.Expression


class NodeFactory:
    """Creates nodes that all have the position of `origin`."""

    def __init__(self, origin: ast.Node) -> None:
        self.offsets = origin.start, origin.end

    def make_name(self, name: str) -> ast.Identifier:
        return ast.Identifier(*self.offsets, name)

    def make_literal(self, value: str | float) -> ast.Expression:
        if isinstance(value, float) and str(value).startswith("-"):
            return ast.UnaryExpression(*self.offsets, "-", self.make_literal(-value))
        return ast.Literal(*self.offsets, value, '""' if isinstance(value, str) else repr(value))

    def make_member(self, holder: str | ast.Expression, key: str | ast.Expression) -> ast.MemberExpression:
        """A string stands for a variable in `holder`, and for a property name in `key`."""
        base = self.make_name(holder) if isinstance(holder, str) else holder
        if isinstance(key, str):
            return ast.MemberExpression(*self.offsets, base, self.make_name(key), False, False)
        return ast.MemberExpression(*self.offsets, base, key, True, False)

    def make_property(self, key: ast.Expression, value: ast.Expression) -> ast.Property:
        return ast.Property(*self.offsets, key, value, "init", False, False, not isinstance(key, ast.Literal))

    def make_assignment(self, target: ast.Expression, value: ast.Expression) -> ast.Statement:
        return ast.ExpressionStatement(*self.offsets, ast.AssignmentExpression(*self.offsets, "=", target, value))

    def make_declaration(self, kind: str, name: ast.Identifier, value: ast.Expression | None) -> ast.Statement:
        return ast.VariableDeclaration(*self.offsets, kind, [ast.VariableDeclarator(*self.offsets, name, value)])

    def make_function(self, form: str, params: list[ast.Pattern], body: list[ast.Statement]) -> ast.FunctionAST:
        return ast.FunctionAST(*self.offsets, form, None, params, ast.BlockStatement(*self.offsets, body), False, False)

    def make_export(self, declaration: ast.Statement) -> ast.Statement:
        return ast.ExportNamedDeclaration(*self.offsets, declaration, [], None, [])  # type: ignore[arg-type]
