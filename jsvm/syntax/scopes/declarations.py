"""Hoisting: declares the names of one function body, and makes the scopes of its statements.

It runs before the body's references are resolved, looks at statements only, and reports names that are declared twice.
"""

from collections.abc import Callable, Sequence

from jsvm.syntax import ast
from jsvm.syntax.scopes.variables import (
    COMMONJS_NAMES,
    DEFAULT_EXPORT,
    ModuleScope,
    Scope,
    ScopeKind,
    Variable,
    VariableKind,
    list_declared_names,
)

type ReportRedeclaration = Callable[[ast.Node, Variable], None]

_DECLARATION_KINDS = {"let": VariableKind.LET} | dict.fromkeys(("const", *ast.USING_KINDS), VariableKind.CONST)
_LEXICAL_KINDS = (VariableKind.LET, VariableKind.CONST, VariableKind.CLASS, VariableKind.IMPORT)


def declare_body(statements: Sequence[ast.Statement], scope: Scope, report_redeclaration: ReportRedeclaration) -> None:
    """Fill `scope`, which receives the `var`s, and the scopes below it. Parameters are already declared."""
    hoister = _Hoister(scope, report_redeclaration)
    hoister.declare_lexical(statements, scope)
    for statement in statements:
        hoister.descend(statement, scope, in_loop=False)
    hoister.hoist_block_functions()


def declare_implicit_variable(name: str, scope: Scope) -> Variable | None:
    """Make the variable that a scope has without declaring it: `arguments`, or one of CommonJS's."""
    function = scope.function
    if name == "arguments" and scope.kind is ScopeKind.FUNCTION and not function.is_arrow:
        function.arguments = scope.add(name, VariableKind.ARGUMENTS)
        return function.arguments
    if isinstance(scope, ModuleScope) and name in COMMONJS_NAMES and scope.has_commonjs_variables:
        return scope.add(name, VariableKind.COMMONJS)
    return None


def _unwrap_declaration(statement: ast.Node) -> ast.Node | None:
    """A statement without the labels or `export` in front of it."""
    while isinstance(statement, ast.LabeledStatement):
        statement = statement.body
    return statement.declaration if isinstance(statement, ast.ExportNamedDeclaration) else statement


def _wrap_in_block(statement: ast.Statement) -> ast.Statement:
    """Sloppy code's `if (x) function f() {}` means the same with braces."""
    if isinstance(statement, ast.FunctionAST):
        return ast.BlockStatement(statement.start, statement.end, [statement])
    return statement


def _is_plain_function(node: ast.Node | None) -> bool:
    return isinstance(node, ast.FunctionAST) and not node.is_async and not node.is_generator


class _Hoister:
    def __init__(self, top: Scope, report_redeclaration: ReportRedeclaration) -> None:
        self.top = top
        self.report_redeclaration = report_redeclaration
        self.functions_are_lexical = isinstance(top, ModuleScope) and not top.is_commonjs
        self.block_functions: list[Variable] = []

    def declare_lexical(self, statements: Sequence[ast.Node], scope: Scope) -> None:
        for statement in statements:
            match node := _unwrap_declaration(statement):
                case ast.VariableDeclaration(kind=kind) if kind != "var":
                    for declarator in node.declarations:
                        for name in list_declared_names(declarator.id):
                            self._declare(name.name, name, _DECLARATION_KINDS[node.kind], scope, declarator)
                case ast.ImportDeclaration():
                    for specifier in node.specifiers:
                        self._declare(specifier.local.name, specifier.local, VariableKind.IMPORT, scope, None)
                case ast.FunctionAST() | ast.ClassAST():
                    self._declare_definition(node, scope)
                case ast.ExportDefaultDeclaration(
                    declaration=ast.FunctionAST(form="declaration") | ast.ClassAST(form="declaration") as definition
                ):
                    self._declare_definition(definition, scope)
                case ast.ExportDefaultDeclaration():
                    self._declare(DEFAULT_EXPORT, node, VariableKind.CONST, scope, node)

    def _declare_definition(self, node: ast.FunctionAST | ast.ClassAST, scope: Scope) -> None:
        name = node.id.name if node.id else DEFAULT_EXPORT
        if isinstance(node, ast.ClassAST):
            self._declare(name, node.id or node, VariableKind.CLASS, scope, node)
            return
        earlier = scope.variables.get(name)
        if scope is self.top and not self.functions_are_lexical:
            may_repeat = earlier is None or earlier.kind not in _LEXICAL_KINDS
            variable = earlier or scope.add(name, VariableKind.FUNCTION, node.id)
        else:
            is_annex_b = not scope.function.strict and _is_plain_function(node)
            may_repeat = earlier is None or (is_annex_b and _is_plain_function(earlier.definition))
            variable = earlier or self._declare(name, node.id or node, VariableKind.FUNCTION, scope, node)
            if is_annex_b and not earlier:
                self.block_functions.append(variable)
        if not may_repeat:
            self.report_redeclaration(node.id or node, variable)
        variable.reassigned |= variable.kind is VariableKind.PARAMETER
        variable.definition = scope.functions[variable] = node

    def _declare(
        self, name: str, node: ast.Node, kind: VariableKind, scope: Scope, definition: ast.Node | None
    ) -> Variable:
        earlier = scope.variables.get(name)
        if not earlier and scope.parent and self._shares_names_with_parent(scope):
            parameter = scope.parent.variables.get(name)
            if parameter and parameter.kind in (VariableKind.PARAMETER, VariableKind.CATCH):
                self.report_redeclaration(node, parameter)
        if earlier:
            self.report_redeclaration(node, earlier)
            return earlier
        variable = scope.add(name, kind, node)
        variable.definition = definition
        return variable

    @staticmethod
    def _shares_names_with_parent(scope: Scope) -> bool:
        """Whether a scope is the body that goes with the parameters of a function or a catch clause."""
        owner = scope.parent.node if scope.parent else None
        return isinstance(owner, ast.FunctionAST | ast.CatchClause) and owner.body is scope.node

    def descend(self, node: ast.Node | None, scope: Scope, in_loop: bool) -> None:
        """Hoist the `var`s of a statement, and make the scopes inside it."""
        inner: Sequence[ast.Node | None] = ()
        match node:
            case ast.ExpressionStatement() | ast.ReturnStatement():
                pass
            case ast.VariableDeclaration(kind="var"):
                for declarator in node.declarations:
                    for name in list_declared_names(declarator.id):
                        self._declare_var(name, scope)
            case ast.BlockStatement():
                inner = node.body
                node.scope = self._create_scope(node, ScopeKind.BLOCK, node.body, scope, in_loop)
                scope = node.scope or scope
            case ast.IfStatement():
                node.consequent = _wrap_in_block(node.consequent)
                node.alternate = node.alternate and _wrap_in_block(node.alternate)
                inner = (node.consequent, node.alternate)
            case ast.SwitchStatement():
                inner = statements = [statement for case in node.cases for statement in case.consequent]
                node.scope = self._create_scope(node, ScopeKind.BLOCK, statements, scope, in_loop)
                scope = node.scope or scope
            case ast.ForStatement() | ast.ForInStatement() | ast.ForOfStatement():
                head = node.init if isinstance(node, ast.ForStatement) else node.left
                inner, in_loop = (head, node.body), True
                if isinstance(head, ast.VariableDeclaration):
                    node.scope = self._create_scope(node, ScopeKind.LOOP, [head], scope, in_loop)
                scope = node.scope or scope
            case ast.WhileStatement() | ast.DoWhileStatement():
                inner, in_loop = (node.body,), True
            case ast.LabeledStatement() | ast.WithStatement():
                inner = (node.body,)
            case ast.TryStatement():
                inner = (node.block, node.handler, node.finalizer)
            case ast.CatchClause():
                inner = (node.body,)
                if node.param:
                    node.scope = scope = Scope(ScopeKind.CATCH, node, scope, in_loop)
                    for name in list_declared_names(node.param):
                        self._declare(name.name, name, VariableKind.CATCH, scope, None)
            case ast.ExportNamedDeclaration():
                inner = (node.declaration,)
        for child in inner:
            self.descend(child, scope, in_loop)

    def _create_scope(
        self, node: ast.Node, kind: ScopeKind, statements: Sequence[ast.Node], parent: Scope, in_loop: bool
    ) -> Scope | None:
        scope = Scope(kind, node, parent, in_loop)
        self.declare_lexical(statements, scope)
        return scope if scope.variables else None

    def _declare_var(self, name: ast.Identifier, scope: Scope) -> None:
        if conflict := self._find_conflicting_declaration(name.name, scope):
            self.report_redeclaration(name, conflict)
        else:
            self._get_or_add_var(name.name, name)

    def _find_conflicting_declaration(self, name: str, scope: Scope | None) -> Variable | None:
        """The lexical declaration that a `var` would have to pass on its way up from a scope."""
        while scope and scope is not self.top:
            variable = scope.variables.get(name)
            is_simple_catch = isinstance(scope.node, ast.CatchClause) and isinstance(scope.node.param, ast.Identifier)
            if variable and not is_simple_catch:
                return variable
            scope = scope.parent
        variable = self.top.variables.get(name)
        if variable and variable.kind is VariableKind.FUNCTION:
            return variable if self.functions_are_lexical else None
        return variable if variable and variable.kind in _LEXICAL_KINDS else None

    def _get_or_add_var(self, name: str, declaration: ast.Node | None) -> Variable:
        top = self.top
        variable = top.variables.get(name) or declare_implicit_variable(name, top)
        if not variable:
            variable = top.add(name, VariableKind.VAR, declaration)
            if top is not top.function:
                outer = top.function.variables.get(name) or declare_implicit_variable(name, top.function)
                if outer and outer.kind in (VariableKind.PARAMETER, VariableKind.ARGUMENTS):
                    variable.copied_from = outer
        return variable

    def hoist_block_functions(self) -> None:
        """Annex B: in sloppy code a block's function is a `var` as well, wherever that would be no error."""
        for function in self.block_functions:
            outer = self.top.function.variables.get(function.name)
            is_parameter = outer is not None and outer.kind in (VariableKind.PARAMETER, VariableKind.COMMONJS)
            if not is_parameter and not self._find_conflicting_declaration(function.name, function.scope.parent):
                function.copied_to = self._get_or_add_var(function.name, function.declaration)
                function.copied_to.reassigned = True
