"""Scope analysis: resolves every name in a file to its variable, as `variables` describes.

It assumes a tree that has passed the parser's early errors, and adds those that need scopes: a name declared twice, and
an export of nothing. `with` and `eval` are outside the subset, so every name resolves statically.
The `may_be_uninitialized` flags come later, from `initialization`, since they depend on the module graph.
"""

from collections.abc import Sequence

from jsvm.diagnostics import CompileError, Diagnostic
from jsvm.syntax import ast
from jsvm.syntax.scopes.declarations import declare_body, declare_implicit_variable
from jsvm.syntax.scopes.variables import (
    DEFAULT_EXPORT,
    ArgumentsUse,
    ClassScope,
    FunctionScope,
    ModuleScope,
    Scope,
    ScopeKind,
    Variable,
    VariableKind,
    list_declared_names,
)
from jsvm.syntax.source import Source, Span
from jsvm.syntax.visitor import Visitor

_BLOCK_SCOPED = (VariableKind.LET, VariableKind.CONST)


def resolve_scopes(program: ast.Program, source: Source, runs_once: bool = True) -> ModuleScope:
    """Annotate a tree. A script is taken to be a CommonJS module."""
    scope = program.scope = ModuleScope(program)
    scope.is_unique = runs_once
    resolver = _Resolver(scope, source)
    resolver.body(program.body, scope)
    if resolver.errors:
        raise CompileError(sorted(resolver.errors, key=lambda error: error.span.start if error.span else 0))
    return scope


def _contains_expression(pattern: ast.Node) -> bool:
    return any(
        isinstance(node, ast.AssignmentPattern) or (isinstance(node, ast.Property) and node.computed)
        for node in ast.walk(pattern)
    )


class _Resolver(Visitor):
    def __init__(self, module: ModuleScope, source: Source) -> None:
        super().__init__()
        self.module = module
        self.source = source
        self.errors: list[Diagnostic] = []
        self.scope: Scope = module
        self.in_loop = False
        self.static_functions: set[FunctionScope] = set()

    def _get_span(self, node: ast.Node) -> Span:
        return Span(self.source, node.start, node.end)

    def _report_redeclaration(self, node: ast.Node, variable: Variable) -> None:
        first, second = sorted((variable.declaration or node, node), key=lambda node: node.start)
        is_default = variable.name == DEFAULT_EXPORT
        message = f"{'the default export' if is_default else repr(variable.name)} is already declared"
        note = Diagnostic("note", "the first declaration is here", self._get_span(first))
        self.errors.append(Diagnostic("error", message, self._get_span(second), [note], "rename or remove one of them"))

    def body(self, statements: Sequence[ast.Statement], scope: Scope) -> None:
        declare_body(statements, scope, self._report_redeclaration)
        self._visit_in_scope(scope, statements)

    def _visit_in_scope(self, scope: Scope | None, nodes: Sequence[ast.Node | None]) -> None:
        outer, was_in_loop = self.scope, self.in_loop
        self.scope = scope or outer
        self.in_loop &= self.scope.function is outer.function
        self.visit_each(nodes)
        self.scope, self.in_loop = outer, was_in_loop

    # Names

    def _find(self, name: str) -> Variable | None:
        scope: Scope | None = self.scope
        while scope:
            variable = scope.variables.get(name)
            if variable is None and scope.kind is not ScopeKind.BLOCK:
                variable = declare_implicit_variable(name, scope) or self._declare_own_name(name, scope)
            if variable:
                return variable
            scope = scope.parent
        return None

    @staticmethod
    def _declare_own_name(name: str, scope: Scope) -> Variable | None:
        """Make the variable by which a function expression or a class knows itself."""
        node = scope.node
        if not isinstance(node, ast.FunctionAST | ast.ClassAST) or not node.id or node.id.name != name:
            return None
        if isinstance(scope, ClassScope):
            variable = scope.own_name = scope.add(name, VariableKind.CLASS_NAME, node.id)
        elif scope.kind is ScopeKind.FUNCTION and node.form == "expression":
            variable = scope.function.own_name = scope.add(name, VariableKind.FUNCTION_NAME, node.id)
        else:
            return None
        variable.definition = node
        if node.form == "expression":
            node.id.variable = variable
        return variable

    def _use(self, variable: Variable) -> Variable:
        """Note that the current function needs a variable."""
        function, owner = self.scope.function, variable.scope.function
        if function is not owner:
            variable.captured = True
            while function is not owner and not variable.scope.is_unique and variable not in function.captures:
                function.captures[variable] = None
                assert function.parent
                function = function.parent.function
        return variable

    def _resolve(self, node: ast.Identifier) -> Variable | None:
        variable = node.variable = self._find(node.name)
        if variable:
            return self._use(variable)
        self.module.globals.setdefault(node.name, []).append(node)
        return None

    def _read(self, variable: Variable) -> Variable:
        variable.reads += 1
        return self._use(variable)

    def visit_Identifier(self, node: ast.Identifier) -> None:
        if variable := self._resolve(node):
            variable.reads += 1
            variable.members = None
            if variable.kind is VariableKind.ARGUMENTS:
                variable.scope.function.arguments_use = ArgumentsUse.OBJECT

    def visit_PrivateIdentifier(self, node: ast.PrivateIdentifier) -> None:
        variable = self._find("#" + node.name)
        assert variable
        node.variable = self._read(variable)

    def visit_MemberExpression(self, node: ast.MemberExpression, is_called: bool = False) -> None:
        name = node.property.name if isinstance(node.property, ast.Identifier) and not node.computed else None
        if not isinstance(node.object, ast.Identifier):
            self.visit(node.object)
        elif variable := self._resolve(node.object):
            variable.reads += 1
            if name is None or variable.members is None:
                variable.members = None
            else:
                variable.members[name] = is_called or variable.members.get(name, False)
            if variable.kind is VariableKind.ARGUMENTS:
                self._record_arguments_read(variable.scope.function, node, is_called)
        if name is None:
            self.visit(node.property)

    def _record_arguments_read(self, owner: FunctionScope, node: ast.MemberExpression, is_called: bool) -> None:
        match node.property:
            case ast.Identifier(name=name) if not node.computed:
                is_plain = name == "length"
            case ast.Literal(value=str()) | ast.MemberExpression(object=ast.Identifier(name="Symbol")):
                is_plain = False
            case _:
                is_plain = node.computed
        if is_called or not is_plain or owner is not self.scope.function:
            owner.arguments_use = ArgumentsUse.OBJECT
        elif owner.arguments_use is ArgumentsUse.NONE:
            owner.arguments_use = ArgumentsUse.READS

    def _visit_callee(self, node: ast.Expression) -> None:
        inner = node.expression if isinstance(node, ast.ChainExpression) else node
        if isinstance(inner, ast.MemberExpression):
            self.visit_MemberExpression(inner, is_called=True)
        elif isinstance(inner, ast.Super):
            self._visit_super(inner, is_call=True)
        else:
            self.visit(node)

    def visit_CallExpression(self, node: ast.CallExpression) -> None:
        self._visit_callee(node.callee)
        self.visit_each(node.arguments)
        _note_arguments_write(ast.get_reflected_target(node))

    def visit_ReturnStatement(self, node: ast.ReturnStatement) -> None:
        if node.argument is not None:
            self.visit(node.argument)
            _note_arguments_write(node.argument)

    def visit_TaggedTemplateExpression(self, node: ast.TaggedTemplateExpression) -> None:
        self._visit_callee(node.tag)
        self.visit(node.quasi)

    # Writes

    def _visit_target(
        self, node: ast.Node | None, initializer: ast.Node | None = None, is_update: bool = False
    ) -> None:
        """Resolve what is assigned to, or what `initializer` gives its first value."""
        match node:
            case ast.Identifier():
                if variable := self._resolve(node):
                    self._write(variable, initializer)
                elif not is_update:
                    self.module.assigned_globals.add(node.name)
            case ast.MemberExpression():
                self.visit(node.object)
                if node.computed or isinstance(node.property, ast.PrivateIdentifier):
                    self.visit(node.property)
                _note_arguments_write(node.object)
            case ast.AssignmentPattern():
                self._visit_target(node.left, initializer)
                self.visit(node.right)
            case ast.Property():
                if node.computed:
                    self.visit(node.key)
                self._visit_target(node.value, initializer)
            case ast.ArrayPattern() | ast.ObjectPattern() | ast.RestElement():
                for child in ast.children(node):
                    self._visit_target(child, initializer)
            case _:
                self.visit(node)

    def _write(self, variable: Variable, initializer: ast.Node | None) -> None:
        if variable.kind is VariableKind.ARGUMENTS:
            variable.scope.function.arguments_use = ArgumentsUse.OBJECT
        if initializer is None:
            variable.reassigned |= not variable.is_constant
        elif isinstance(initializer, ast.VariableDeclarator) and variable.kind not in _BLOCK_SCOPED:
            if variable.kind is VariableKind.VAR and not (variable.definition or variable.copied_from):
                variable.definition = initializer
                variable.reassigned |= self.in_loop
            else:
                variable.reassigned = True

    def _visit_update(self, node: ast.Expression) -> None:
        self._visit_target(node, is_update=True)
        if isinstance(node, ast.Identifier) and node.variable:
            node.variable.reads += 1

    def visit_AssignmentExpression(self, node: ast.AssignmentExpression) -> None:
        if node.operator == "=":
            self._visit_target(node.left)
        else:
            self._visit_update(node.left)
        self.visit(node.right)

    def visit_UpdateExpression(self, node: ast.UpdateExpression) -> None:
        self._visit_update(node.argument)

    def visit_UnaryExpression(self, node: ast.UnaryExpression) -> None:
        operand = node.argument.expression if isinstance(node.argument, ast.ChainExpression) else node.argument
        if node.operator == "delete" and isinstance(operand, ast.MemberExpression):
            self._visit_target(operand)
        else:
            self.visit(operand)

    def visit_VariableDeclarator(self, node: ast.VariableDeclarator) -> None:
        if node.init is None and isinstance(node.id, ast.Identifier):
            self._resolve(node.id)
        else:
            self._visit_target(node.id, node)
            self.visit(node.init)

    # Statements

    def visit_BlockStatement(self, node: ast.BlockStatement) -> None:
        self._visit_in_scope(node.scope, node.body)

    def visit_SwitchStatement(self, node: ast.SwitchStatement) -> None:
        self.visit(node.discriminant)
        self._visit_in_scope(node.scope, node.cases)

    def visit_CatchClause(self, node: ast.CatchClause) -> None:
        outer, self.scope = self.scope, node.scope or self.scope
        self._visit_target(node.param, node)
        self.visit(node.body)
        self.scope = outer

    def _visit_loop(
        self,
        node: ast.ForStatement | ast.ForInStatement | ast.ForOfStatement | ast.WhileStatement | ast.DoWhileStatement,
    ) -> None:
        outer, was_in_loop = self.scope, self.in_loop
        self.scope = getattr(node, "scope", None) or outer
        repeated = ast.children(node)
        if isinstance(node, ast.ForStatement) and node.init:
            self.visit(repeated.pop(0))
        self.in_loop = True
        if isinstance(node, ast.ForInStatement | ast.ForOfStatement):
            head = repeated.pop(0)
            if isinstance(head, ast.VariableDeclaration):
                declarator = head.declarations[0]
                self._visit_target(declarator.id, None if head.kind == "var" else declarator)
                self.visit(declarator.init)
            else:
                self._visit_target(head)
        self.visit_each(repeated)
        self.scope, self.in_loop = outer, was_in_loop

    visit_ForStatement = visit_ForInStatement = visit_ForOfStatement = _visit_loop
    visit_WhileStatement = visit_DoWhileStatement = _visit_loop

    def visit_LabeledStatement(self, node: ast.LabeledStatement) -> None:
        self.visit(node.body)

    def _skip(self, node: ast.Node) -> None:
        pass

    visit_Literal = visit_BreakStatement = visit_ContinueStatement = visit_ExportAllDeclaration = _skip

    def visit_ImportDeclaration(self, node: ast.ImportDeclaration) -> None:
        for specifier in node.specifiers:
            self._resolve(specifier.local)

    def visit_ExportNamedDeclaration(self, node: ast.ExportNamedDeclaration) -> None:
        if node.source:
            return
        self.visit(node.declaration)
        names = list_declared_names(node.declaration) if node.declaration else [item.local for item in node.specifiers]
        for name in names:
            assert isinstance(name, ast.Identifier)
            if variable := self._resolve(name):
                variable.exported = True
            else:
                message = f"'{name.name}' is exported but never declared"
                self.errors.append(Diagnostic("error", message, self._get_span(name)))

    def visit_ExportDefaultDeclaration(self, node: ast.ExportDefaultDeclaration) -> None:
        self.visit(node.declaration)
        names = list_declared_names(node.declaration) if isinstance(node.declaration, ast.Statement) else []
        self.module.variables[names[0].name if names else DEFAULT_EXPORT].exported = True

    # Functions

    def visit_FunctionAST(self, node: ast.FunctionAST) -> None:
        if node.id and node.form == "declaration":
            self._resolve(node.id)
        self._visit_function(node, self._create_function_scope(node))

    def _create_function_scope(self, node: ast.FunctionAST) -> FunctionScope:
        return FunctionScope(ScopeKind.FUNCTION, node, self.scope, node.strict or self.scope.function.strict)

    def _visit_function(self, node: ast.FunctionAST, scope: FunctionScope) -> None:
        outer, was_in_loop = self.scope, self.in_loop
        node.scope = self.scope = scope
        self.in_loop = False
        is_simple = all(isinstance(parameter, ast.Identifier) for parameter in node.params)
        may_repeat = is_simple and not scope.strict and node.form in ("declaration", "expression")
        parameters = self._declare_parameters(node, scope, may_repeat)
        for parameter in node.params:
            self._visit_target(parameter, node)
        if not isinstance(node.body, ast.BlockStatement):
            self.visit(node.body)
        elif is_simple or not any(map(_contains_expression, node.params)):
            self.body(node.body.body, scope)
        else:
            node.body.scope = self._visit_separate_body(node.body)
        if scope.arguments and is_simple and parameters and not scope.strict:
            if scope.arguments_use is ArgumentsUse.READS and any(variable.reassigned for variable in parameters):
                scope.arguments_use = ArgumentsUse.OBJECT
            scope.aliases_parameters = scope.arguments_use is ArgumentsUse.OBJECT
            for variable in parameters:
                variable.reassigned |= scope.writes_arguments
        self.scope, self.in_loop = outer, was_in_loop

    def _declare_parameters(self, node: ast.FunctionAST, scope: FunctionScope, may_repeat: bool) -> list[Variable]:
        for parameter in node.params:
            for name in list_declared_names(parameter):
                if (earlier := scope.variables.get(name.name)) is None:
                    scope.add(name.name, VariableKind.PARAMETER, name)
                elif may_repeat:
                    earlier.reassigned = True
                else:
                    self._report_redeclaration(name, earlier)
        return [variable for variable in scope.variables.values() if variable.kind is VariableKind.PARAMETER]

    def _visit_separate_body(self, node: ast.BlockStatement | ast.StaticBlock) -> Scope | None:
        scope = Scope(ScopeKind.BODY, node, self.scope)
        self.body(node.body, scope)
        for variable in scope.variables.values():
            if variable.copied_from:
                self._read(variable.copied_from)
                if variable.copied_from.kind is VariableKind.ARGUMENTS:
                    scope.function.arguments_use = ArgumentsUse.OBJECT
        return scope if scope.variables else None

    def visit_StaticBlock(self, node: ast.StaticBlock) -> None:
        node.scope = self._visit_separate_body(node)

    def _find_receiver_scope(self) -> FunctionScope:
        """The nearest function that is not an arrow."""
        function = self.scope.function
        while function.is_arrow:
            assert function.parent
            function = function.parent.function
        return function

    def _read_this(self) -> Variable:
        function = self._find_receiver_scope()
        function.this = function.this or function.add("this", VariableKind.THIS)
        return self._read(function.this)

    def _read_new_target(self) -> Variable:
        function = self._find_receiver_scope()
        function.new_target = function.new_target or function.add("new.target", VariableKind.NEW_TARGET)
        return self._read(function.new_target)

    def visit_ThisExpression(self, node: ast.ThisExpression) -> None:
        node.variable = self._read_this()

    def visit_MetaProperty(self, node: ast.MetaProperty) -> None:
        if node.meta.name == "new":
            node.variable = self._read_new_target()

    def visit_Super(self, node: ast.Super) -> None:
        self._visit_super(node, is_call=False)

    def _visit_super(self, node: ast.Super, is_call: bool) -> None:
        method = self._find_receiver_scope()
        home = method.parent
        assert home
        needs_class = is_call or method in self.static_functions
        name, kind = ("*class*", VariableKind.ACTIVE_CLASS) if needs_class else ("*home*", VariableKind.HOME_OBJECT)
        variable = home.variables.get(name) or home.add(name, kind)
        variable.definition = home.node
        if isinstance(home, ClassScope):
            home.active_class, home.home_object = home.variables.get("*class*"), home.variables.get("*home*")
        node.variable = self._read(variable)
        node.this_variable = self._read_this()
        if is_call:
            node.new_target = self._read_new_target()

    # Objects and classes

    def visit_ObjectExpression(self, node: ast.ObjectExpression) -> None:
        home = None
        for member in node.properties:
            if isinstance(member, ast.SpreadElement):
                self.visit(member.argument)
                continue
            if member.computed:
                self.visit(member.key)
            if member.method or member.kind != "init":
                home = home or Scope(ScopeKind.OBJECT, node, self.scope, self.in_loop)
                self._visit_in_scope(home, [member.value])
            else:
                self.visit(member.value)
        node.scope = home if home and home.variables else None

    def visit_ClassAST(self, node: ast.ClassAST) -> None:
        if node.id and node.form == "declaration":
            self._resolve(node.id)
        outer = self.scope
        scope = node.scope = self.scope = ClassScope(node, outer, self.in_loop)
        self.visit(node.super_class)
        members = [member for member in node.body.body if not isinstance(member, ast.StaticBlock)]
        for member in members:
            if isinstance(member.key, ast.PrivateIdentifier):
                name = "#" + member.key.name
                if name not in scope.variables:
                    scope.add(name, VariableKind.PRIVATE_NAME, member.key).definition = member
                member.key.variable = scope.variables[name]
        for element in node.body.body:
            self._visit_class_element(element, node, scope)
        self.scope = outer

    def _visit_class_element(
        self,
        element: ast.MethodDefinition | ast.PropertyDefinition | ast.StaticBlock,
        node: ast.ClassAST,
        scope: ClassScope,
    ) -> None:
        if isinstance(element, ast.StaticBlock):
            self._visit_in_scope(self._get_initializer(scope, is_static=True), [element])
            return
        if element.computed:
            self.visit(element.key)
        if isinstance(element, ast.PropertyDefinition):
            private_name = element.key if isinstance(element.key, ast.PrivateIdentifier) else None
            self._visit_in_scope(self._get_initializer(scope, element.static), [private_name, element.value])
            return
        method = self._create_function_scope(element.value)
        if element.static:
            self.static_functions.add(method)
        if element.kind == "constructor" and node.super_class:
            method.is_derived_constructor = True
            method.this = method.add("this", VariableKind.THIS)
        self._visit_function(element.value, method)

    def _get_initializer(self, scope: ClassScope, is_static: bool) -> FunctionScope:
        function = scope.static_initializer if is_static else scope.instance_initializer
        function = function or FunctionScope(ScopeKind.INITIALIZER, scope.node, scope, strict=True)
        if is_static:
            scope.static_initializer = function
            self.static_functions.add(function)
        else:
            scope.instance_initializer = function
        return function


def _note_arguments_write(node: ast.Node | None) -> None:
    """`node` may be modified, now or by a caller that receives it."""
    if isinstance(node, ast.Identifier) and node.variable and node.variable.kind is VariableKind.ARGUMENTS:
        node.variable.scope.function.writes_arguments = True
