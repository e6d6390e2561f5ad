"""Finds the uses of a variable that may come before it has a value, and sets the `may_be_uninitialized` flags.

Each function is walked once, in evaluation order, with the set of its variables that certainly have a value. The set is
an integer with a bit for each. It only grows as code runs, so a loop needs no second visit.

A use inside an inner function is checked against the set that holds whenever that function runs:

- Code that was just created or read from a variable is *pending*. It can't run until something runs code (or throws).
- What is pending when a declaration ends is *bound* to the declared variable, as a hoisted function is to its name.
  It can't run until that variable is read, here or by an inner function that can itself run.

So in `const f = () => n; table(); const n = 1; f();` the read of `n` is safe. Properties are not followed: after
`object.f = () => n`, any call may be a call of `f`.
"""

from collections.abc import Sequence

from jsvm.syntax import ast
from jsvm.syntax.scopes.variables import (
    ClassScope,
    FunctionScope,
    ModuleScope,
    Scope,
    Variable,
    VariableKind,
    is_exports_object,
)
from jsvm.syntax.visitor import Visitor

type _Use = ast.Identifier | ast.ThisExpression | ast.Super

_UNREACHABLE = -1  # All bits set: every variable counts as initialized in unreachable code.
_BINDING_KINDS = (VariableKind.VAR, VariableKind.LET, VariableKind.CONST, VariableKind.CLASS)
_LATE_INITIALIZED_KINDS = (
    *_BINDING_KINDS,
    VariableKind.FUNCTION,
    VariableKind.PARAMETER,
    VariableKind.CATCH,
    VariableKind.CLASS_NAME,
)


def analyse_initialization(program: ast.Program, in_cycle: bool = False, is_static: bool = False) -> None:
    """Flag a tree whose scopes are resolved, and whose import variables have their flags already.

    in_cycle: the exports may be used before the body has run.
    is_static: the module's own variables are laid out by the compiler, and so always have their values.
    """
    scope: ModuleScope = program.scope
    flow = _Flow(scope, is_static)
    frame = flow.frame
    flow.enter(scope)
    flow.visit_each(program.body)
    frame.leave()
    for variable in scope.variables.values():
        state = 0 if in_cycle and variable.exported else frame.exit_state
        frame.mark_runnable(variable, state)
        if variable.exported and variable.kind in _BINDING_KINDS and not is_static:
            variable.may_be_uninitialized |= not state & frame.get_bit(variable)
    frame.flag_closure_uses()


class _Closure:
    """A function directly inside the one being walked, together with everything inside it."""

    __slots__ = ("creation_state", "uses")

    def __init__(self, creation_state: int) -> None:
        self.creation_state = creation_state
        self.uses: list[tuple[_Use, Variable, bool]] = []


type _Code = _Closure | Variable


class _Frame:
    """The walk of one function."""

    def __init__(self) -> None:
        self.state = 0
        self.has_side_effects = False
        self.exit_state = _UNREACHABLE
        self.positions: dict[Variable, int] = {}
        self.closures: list[_Closure] = []
        self.open_closure: _Closure | None = None
        self.pending: list[_Code] = []
        self.escaped: list[_Code] = []  # Pending, and stored where no declaration can bind it.
        self.successors: dict[_Code, list[tuple[_Code, int]]] = {}  # With what is known to have a value by then.
        self.earliest: dict[_Code, int] = {}

    def get_bit(self, variable: Variable) -> int:
        return 1 << self.positions.setdefault(variable, len(self.positions))

    def initialize(self, variable: Variable) -> None:
        self.state |= self.get_bit(variable)

    def create_closure(self) -> _Closure:
        self.closures.append(_Closure(self.state))
        return self.closures[-1]

    def mark_runnable(self, code: _Code, state: int) -> None:
        self.earliest[code] = self.earliest[code] & state if code in self.earliest else state

    def mark_side_effect(self) -> None:
        """Any pending code may run here. Also called at control-flow splits and joins, to flush `pending`."""
        self.has_side_effects = True
        if self.pending or self.escaped:
            for code in self.pending + self.escaped:
                self.mark_runnable(code, self.state)
            self.pending, self.escaped = [], []

    def escape(self) -> None:
        self.escaped += self.pending
        self.pending = []

    def bind(self, owner_code: _Code, bound: Sequence[_Code]) -> None:
        self.successors.setdefault(owner_code, []).extend((code, self.state) for code in bound)

    def jump(self) -> None:
        self.mark_side_effect()
        self.state = _UNREACHABLE

    def leave(self) -> None:
        self.exit_state &= self.state
        self.jump()

    def flag_closure_uses(self) -> None:
        if not self.closures:
            return
        earliest = self.earliest
        # Taking the earliest first means that most code is reached only once.
        worklist = sorted(earliest, key=lambda code: (earliest[code] < 0, earliest[code].bit_count()), reverse=True)
        while worklist:
            owner_code = worklist.pop()
            for code, minimum_state in self.successors.get(owner_code, ()):
                before = earliest.get(code, _UNREACHABLE)
                self.mark_runnable(code, earliest[owner_code] | minimum_state)
                if earliest[code] != before:
                    worklist.append(code)
        for closure in self.closures:
            state = earliest.get(closure, _UNREACHABLE) | closure.creation_state
            for node, variable, is_observable in closure.uses:
                if is_observable and not state & self.get_bit(variable):
                    node.may_be_uninitialized = variable.may_be_uninitialized = True


class _Flow(Visitor):
    def __init__(self, module: ModuleScope, is_static: bool) -> None:
        super().__init__()
        self.module = module
        self.is_static = is_static
        self.scope: Scope = module
        self.frame = _Frame()
        self.frames: dict[FunctionScope, _Frame] = {module: self.frame}
        self.hoisted: dict[ast.FunctionAST, _Closure] = {}
        self.last_constant: ast.Node | None = None

    def visit_other(self, node: ast.Node) -> None:
        for child in ast.children(node):
            self.visit(child)
            self.frame.mark_side_effect()

    def _visit_conditionally(self, *nodes: ast.Node | None) -> int:
        """Walk code that may be skipped, and give the state at its end."""
        frame = self.frame
        frame.mark_side_effect()
        before = frame.state
        self.visit_each(nodes)
        frame.mark_side_effect()
        after, frame.state = frame.state, before
        return after

    def enter(self, scope: Scope | None) -> Scope:
        """Step into a scope, if there is one, and give the scope to go back to."""
        outer, frame = self.scope, self.frame
        if scope:
            self.scope = scope
            self.hoisted.update((function, frame.create_closure()) for function in scope.functions.values())
            for variable in scope.variables.values():
                if variable.copied_from or variable in scope.functions:
                    frame.initialize(variable)
            for variable, function in scope.functions.items():
                frame.bind(variable, [self.hoisted[function]])
                if variable.kind is VariableKind.PARAMETER:  # And so it can be reached through `arguments`.
                    frame.escaped.append(variable)
        return outer

    # Uses

    def _record_use(self, node: _Use, variable: Variable | None, is_read: bool = True) -> None:
        frame = self.frame
        node.may_be_uninitialized = False
        if variable is None:
            if not (isinstance(node, ast.Identifier) and node.name in ("undefined", "NaN", "Infinity")):
                frame.mark_side_effect()
            return
        function = variable.scope.function
        is_late_this = variable.kind is VariableKind.THIS and function.is_derived_constructor
        if not (variable.kind in _LATE_INITIALIZED_KINDS or is_late_this) or (
            self.is_static and variable.scope.is_unique
        ):
            node.may_be_uninitialized = variable.may_be_uninitialized
            if variable.may_be_uninitialized:
                frame.mark_side_effect()
            return
        owner = self.frames[function]
        is_observable = is_read or variable.kind is not VariableKind.VAR
        if owner is not frame:
            assert owner.open_closure
            owner.open_closure.uses.append((node, variable, is_observable))
            if is_read:
                owner.successors.setdefault(owner.open_closure, []).append((variable, 0))
            frame.mark_side_effect()
            return
        if is_observable and not frame.state & frame.get_bit(variable):
            node.may_be_uninitialized = variable.may_be_uninitialized = True
            frame.mark_side_effect()
        if is_read:
            frame.pending.append(variable)

    def _visit_read(self, node: _Use) -> None:
        self._record_use(node, node.this_variable if isinstance(node, ast.Super) else node.variable)

    visit_Identifier = visit_ThisExpression = visit_Super = _visit_read

    def _store(self, node: ast.Node | None, declares: bool) -> None:
        """Give a target its value."""
        frame = self.frame
        match node:
            case ast.Identifier():
                variable: Variable | None = node.variable
                node.may_be_uninitialized = False
                if not declares:
                    self._record_use(node, variable, is_read=False)
                    if variable and variable.is_constant:
                        frame.mark_side_effect()
                is_local = variable is not None and variable.scope.function is self.scope.function
                if variable and is_local and (declares or variable.kind is VariableKind.VAR):
                    frame.initialize(variable)
                frame.escape()
            case ast.AssignmentPattern():
                self._visit_conditionally(node.right)
                self._store(node.left, declares)
            case ast.Property():
                if node.computed:
                    self.visit(node.key)
                frame.mark_side_effect()
                self._store(node.value, declares)
            case ast.ArrayPattern() | ast.ObjectPattern() | ast.RestElement():
                for child in ast.children(node):
                    frame.mark_side_effect()
                    self._store(child, declares)
                frame.mark_side_effect()
            case _:
                self._visit_conditionally(node)

    def _define(self, variable: Variable, value: ast.Node | None) -> None:
        frame = self.frame
        frame.escape()
        if isinstance(value, ast.ClassAST):
            self._visit_class(value)
        else:
            self.visit(value)
        frame.initialize(variable)
        # From an inner scope, a `var` could carry a closure over to a later run of that scope.
        if variable.kind in _BINDING_KINDS and variable.scope is self.scope:
            frame.bind(variable, frame.pending)
            frame.pending = []

    def visit_VariableDeclaration(self, node: ast.VariableDeclaration) -> None:
        for declarator in node.declarations:
            if isinstance(declarator.id, ast.Identifier):
                declarator.id.may_be_uninitialized = False
                if declarator.init or node.kind != "var":
                    self._define(declarator.id.variable, declarator.init)
            else:
                self.visit(declarator.init)
                self._store(declarator.id, declares=True)

    def visit_AssignmentExpression(self, node: ast.AssignmentExpression) -> None:
        if node.operator == "=" and self._is_first_export(node.left):
            self.visit(node.right)
            self.frame.escape()
        elif node.operator != "=" or isinstance(node.left, ast.MemberExpression):
            self.visit(node.left)
            self._visit_conditionally(node.right)
        else:
            self.visit(node.right)
            self._store(node.left, declares=False)

    def _is_first_export(self, target: ast.Node) -> bool:
        """Whether this is `exports.name` or `module.exports` at a time when neither can have been given a setter."""
        if self.scope is not self.module or self.frame.has_side_effects or not isinstance(target, ast.MemberExpression):
            return False
        owner = target.object
        if not isinstance(owner, ast.Identifier) or not (is_exports_object(target) or is_exports_object(owner)):
            return False
        owner.may_be_uninitialized = False
        name = ast.get_key_name(target.property, target.computed)
        return not owner.variable.reassigned and name not in (None, "__proto__")

    # Expressions

    def _skip(self, node: ast.Node) -> None:
        pass

    visit_PrivateIdentifier = visit_MetaProperty = visit_ImportDeclaration = visit_ExportAllDeclaration = _skip

    def visit_Literal(self, node: ast.Literal) -> None:
        if node.value is not None:
            self.last_constant = node

    def _visit_operator(self, node: ast.UnaryExpression | ast.BinaryExpression) -> None:
        is_constant = node.operator not in ("in", "instanceof")
        for operand in ast.children(node):
            self.visit(operand)
            is_constant &= self.last_constant is operand
        if is_constant:
            self.last_constant = node
        else:
            self.frame.mark_side_effect()

    visit_UnaryExpression = visit_BinaryExpression = _visit_operator

    def _visit_pure_node(self, node: ast.Node) -> None:
        self.visit_each(ast.children(node))

    visit_ArrayExpression = visit_ObjectExpression = visit_SequenceExpression = _visit_pure_node
    visit_ExpressionStatement = _visit_pure_node

    def visit_Property(self, node: ast.Property) -> None:
        self._visit_key(node)
        self.visit(node.value)

    def _visit_key(self, node: ast.Property | ast.MethodDefinition | ast.PropertyDefinition) -> None:
        if node.computed:
            self.visit(node.key)
            self.frame.mark_side_effect()

    def visit_MemberExpression(self, node: ast.MemberExpression) -> None:
        self.visit(node.object)
        self._visit_conditionally(node.property if node.computed else None)

    def visit_CallExpression(self, node: ast.CallExpression) -> None:
        callee = node.callee
        this = callee.this_variable if isinstance(callee, ast.Super) else None
        initializes_this = this is not None and this.scope is self.scope.function
        if not initializes_this:
            self.visit(callee)
        self.visit_each(node.arguments)
        self.frame.mark_side_effect()
        if this and initializes_this:
            self.frame.initialize(this)

    def visit_ChainExpression(self, node: ast.ChainExpression) -> None:
        self._visit_conditionally(node.expression)

    def visit_LogicalExpression(self, node: ast.LogicalExpression) -> None:
        self.visit(node.left)
        self._visit_conditionally(node.right)

    def _visit_branch(self, node: ast.IfStatement | ast.ConditionalExpression) -> None:
        self.visit(node.test)
        self.frame.state = self._visit_conditionally(node.consequent) & self._visit_conditionally(node.alternate)

    visit_IfStatement = visit_ConditionalExpression = _visit_branch

    # Statements

    def _visit_block(self, node: ast.BlockStatement | ast.StaticBlock) -> None:
        outer = self.enter(node.scope)
        self.visit_each(node.body)
        self.scope = outer

    visit_BlockStatement = visit_StaticBlock = _visit_block

    def visit_LabeledStatement(self, node: ast.LabeledStatement) -> None:
        self._visit_conditionally(node.body)

    def _visit_while(self, node: ast.WhileStatement | ast.DoWhileStatement) -> None:
        self._visit_conditionally(node.test)
        self._visit_conditionally(node.body)

    visit_WhileStatement = visit_DoWhileStatement = _visit_while

    def visit_ForStatement(self, node: ast.ForStatement) -> None:
        outer = self.enter(node.scope)
        self.visit_each((node.init, node.test))
        self._visit_conditionally(node.body)
        self._visit_conditionally(node.update)
        self.scope = outer

    def _visit_for_each(self, node: ast.ForInStatement | ast.ForOfStatement) -> None:
        frame, outer = self.frame, self.enter(node.scope)
        declarator = node.left.declarations[0] if isinstance(node.left, ast.VariableDeclaration) else None
        self.visit_each((declarator and declarator.init, node.right))
        frame.mark_side_effect()
        before = frame.state
        self._store(declarator.id if declarator else node.left, declares=declarator is not None)
        self._visit_conditionally(node.body)
        frame.state, self.scope = before, outer

    visit_ForInStatement = visit_ForOfStatement = _visit_for_each

    def visit_SwitchStatement(self, node: ast.SwitchStatement) -> None:
        self.visit(node.discriminant)
        before, outer = self.frame.state, self.enter(node.scope)
        for case in node.cases:
            self._visit_conditionally(case.test)
            self._visit_conditionally(*case.consequent)
        self.frame.state, self.scope = before, outer

    def visit_TryStatement(self, node: ast.TryStatement) -> None:
        state = self._visit_conditionally(node.block)
        if node.handler:
            state &= self._visit_conditionally(node.handler)
        self.frame.state = state | self._visit_conditionally(node.finalizer)

    def visit_CatchClause(self, node: ast.CatchClause) -> None:
        outer = self.enter(node.scope)
        self._store(node.param, declares=True)
        self.visit(node.body)
        self.scope = outer

    def _visit_jump(self, node: ast.BreakStatement | ast.ContinueStatement | ast.ThrowStatement) -> None:
        if isinstance(node, ast.ThrowStatement):
            self.visit(node.argument)
        self.frame.jump()

    visit_BreakStatement = visit_ContinueStatement = visit_ThrowStatement = _visit_jump

    def visit_ReturnStatement(self, node: ast.ReturnStatement) -> None:
        self.visit(node.argument)
        self.frame.leave()

    def visit_ExportNamedDeclaration(self, node: ast.ExportNamedDeclaration) -> None:
        self.visit(node.declaration)

    def visit_ExportDefaultDeclaration(self, node: ast.ExportDefaultDeclaration) -> None:
        if getattr(node.declaration, "form", None) == "declaration":
            self.visit(node.declaration)
        else:
            self._define(self.module.default_export, node.declaration)

    # Functions and classes

    def visit_FunctionAST(self, node: ast.FunctionAST) -> None:
        frame = self.frame
        closure = self.hoisted.pop(node, None) or frame.create_closure()
        self._visit_function(closure, node.scope, node.params, [node.body])
        if node.form != "declaration":
            frame.pending.append(closure)
        elif node.id and (copy := node.id.variable.copied_to):
            frame.initialize(copy)
            if copy.reads or copy.is_module_level:
                frame.escaped.append(node.id.variable)

    def _visit_function(
        self, closure: _Closure, scope: FunctionScope, parameters: Sequence[ast.Node], body: Sequence[ast.Node | None]
    ) -> None:
        outer_frame, outer_scope = self.frame, self.scope
        outer_frame.open_closure = closure
        frame = self.frame = self.frames[scope] = _Frame()
        self.scope = scope
        for parameter in parameters:
            self._store(parameter, declares=True)
        self.enter(scope)
        self.visit_each(body)
        frame.leave()
        if scope.is_derived_constructor and scope.this:
            scope.this.may_be_uninitialized |= not frame.exit_state & frame.get_bit(scope.this)
        frame.flag_closure_uses()
        del self.frames[scope]
        self.frame, self.scope = outer_frame, outer_scope

    def visit_ClassAST(self, node: ast.ClassAST) -> None:
        if node.form == "declaration":
            self._define(node.id.variable if node.id else self.module.default_export, node)
        else:
            self._visit_class(node)

    def _visit_class(self, node: ast.ClassAST) -> None:
        scope: ClassScope = node.scope
        frame, outer = self.frame, self.enter(scope)
        self.visit(node.super_class)
        if node.super_class and not _is_class_reference(node.super_class):
            frame.mark_side_effect()
        instance_code: list[ast.Node | None] = []
        static_code: list[ast.Node | None] = []
        for member in node.body.body:
            if isinstance(member, ast.StaticBlock):
                static_code.append(member)
                continue
            self._visit_key(member)
            if isinstance(member, ast.PropertyDefinition):
                code = static_code if member.static else instance_code
                code.append(member.value)
        # No method can be reached before the last key is computed.
        self.visit_each(member.value for member in node.body.body if isinstance(member, ast.MethodDefinition))
        for function, code in ((scope.instance_initializer, instance_code), (scope.static_initializer, static_code)):
            if function:
                closure = frame.create_closure()
                frame.pending.append(closure)
                self._visit_function(closure, function, (), code)
        if scope.own_name:
            frame.initialize(scope.own_name)
        if not all(value is None or isinstance(value, ast.Literal | ast.FunctionAST) for value in static_code):
            frame.mark_side_effect()
        self.scope = outer


def _is_class_reference(node: ast.Expression) -> bool:
    variable = node.variable if isinstance(node, ast.Identifier) else None
    return variable is not None and variable.kind is VariableKind.CLASS and not variable.reassigned
