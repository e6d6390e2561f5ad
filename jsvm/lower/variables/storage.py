"""Where each variable lives: in a frame, in a scope record, in static data, or nowhere because it is a constant.

A closure is given the innermost record that it needs, so a record's parent may be several scopes out.
"""

from collections.abc import Callable

from jsvm.ir.entities import Captured, ScopeRecord, Symbol
from jsvm.ir.graph import HOLE, UNDEFINED, Constant
from jsvm.lower import constants
from jsvm.lower.variables.bindings import Bindings
from jsvm.syntax import ast
from jsvm.syntax.scopes.variables import (
    ClassScope,
    FunctionScope,
    ModuleScope,
    Scope,
    ScopeKind,
    Variable,
    VariableKind,
)

type Location = Captured | Constant | None  # None is a local.


class Storage:
    def __init__(self, bindings: Bindings, evaluate_declaration: Callable[[Variable], Constant]) -> None:
        self._bindings = bindings
        self._evaluate_declaration = evaluate_declaration
        self._locations: dict[Variable, Location] = {}
        self._records: dict[Scope, ScopeRecord | None] = {}
        self._constructors: dict[Scope, ast.FunctionAST | None] = {}
        self._hidden: dict[object, Variable] = {}

    def get_location(self, variable: Variable) -> Location:
        if variable not in self._locations:
            self._locations[variable] = self._find_location(variable)
        return self._locations[variable]

    def _find_location(self, variable: Variable) -> Location:
        if variable.kind is VariableKind.PRIVATE_NAME:
            return constants.symbol(Symbol(variable.name, is_private=True))
        if self.is_runtime_top_level(variable.scope):
            value = self._evaluate_declaration(variable)
            return Captured(variable.name, None, value) if variable.kind is VariableKind.LET else value
        if not variable.captured and not variable.exported:
            return None
        return Captured(variable.name, self.get_record(variable.scope), get_initial_value(variable))

    def is_runtime_top_level(self, scope: Scope) -> bool:
        """Whether a scope is part of the runtime's top level, which never runs."""
        top = scope.function
        return (
            isinstance(top, ModuleScope) and top.module.source.is_runtime and top.module is not self._bindings.adapter
        )

    def get_hidden_variable(self, key: object, name: str, scope: Scope, captured: bool = True) -> Variable:
        """The variable that lowering adds to a scope for `key`."""
        if key not in self._hidden:
            self._hidden[key] = Variable(name, VariableKind.CONST, scope)
            self._hidden[key].captured = captured
        return self._hidden[key]

    def get_record(self, scope: Scope) -> ScopeRecord | None:
        """A scope's own record, if it needs one."""
        if scope not in self._records:
            record = None
            if not scope.is_unique and (
                any(variable.captured for variable in scope.variables.values())
                or _has_member_variables(scope)
                or has_brands(scope)
            ):
                record = ScopeRecord(_describe_scope(scope), self._get_enclosing_record(scope))
            self._records[scope] = record
        return self._records[scope]

    def get_nearest_record(self, scope: Scope) -> ScopeRecord | None:
        """The record through which code in a scope reaches all that it needs."""
        return self.get_record(scope) or self._get_enclosing_record(scope)

    def _get_enclosing_record(self, scope: Scope) -> ScopeRecord | None:
        if scope.is_unique or scope.parent is None:
            return None
        return (
            self.get_closure_record(scope)
            if isinstance(scope, FunctionScope)
            else self.get_nearest_record(scope.parent)
        )

    def get_closure_record(self, function: FunctionScope) -> ScopeRecord | None:
        """The record that a function's closures hold."""
        scope = function.parent
        if scope is not None and self._may_initialize_fields(function):
            return self.get_nearest_record(scope)
        needed = {variable.scope for variable in function.captures}
        while needed and scope is not None:
            if scope in needed:
                return self.get_record(scope)
            scope = scope.parent
        return None

    def _may_initialize_fields(self, function: FunctionScope) -> bool:
        """Field initializers are lowered inline, so such a function needs more than its own `captures`."""
        owner = function.parent
        if isinstance(owner, ClassScope):
            if owner not in self._constructors:
                self._constructors[owner] = ast.find_constructor(get_class_node(owner))
            if function.kind is ScopeKind.INITIALIZER or function.node is self._constructors[owner]:
                return True
        while function.is_arrow and function.parent is not None:
            function = function.parent.function
        return arrows_may_bind_this(function)


def has_brands(scope: Scope) -> bool:
    """Whether `scope` is that of a class with private names that may be evaluated repeatedly."""
    return not scope.is_unique and any(each.kind is VariableKind.PRIVATE_NAME for each in scope.variables.values())


def get_initial_value(variable: Variable) -> Constant | None:
    """The value of `variable` before its first write, or None if that is unobservable."""
    if variable.kind is VariableKind.VAR:
        return UNDEFINED if variable.may_be_uninitialized else None
    is_shared_this = variable.kind is VariableKind.THIS and arrows_may_bind_this(variable.scope.function)
    return HOLE if variable.may_be_uninitialized or is_shared_this else None


def arrows_may_bind_this(function: FunctionScope) -> bool:
    """Whether a constructor may hold an arrow that calls `super()`."""
    if not function.is_derived_constructor or function.this is None or function.new_target is None:
        return False
    return function.this.captured and function.new_target.captured


def needs_member_variable(member: ast.Node) -> bool:
    """Whether the constructor needs a value from the class definition: a field's computed key, or a private method."""
    if isinstance(member, ast.PropertyDefinition):
        return member.computed and not member.static
    return isinstance(member, ast.MethodDefinition) and type(member.key) is ast.PrivateIdentifier and not member.static


def _has_member_variables(scope: Scope) -> bool:
    return isinstance(scope, ClassScope) and any(map(needs_member_variable, get_class_node(scope).body.body))


def get_class_node(scope: Scope) -> ast.ClassAST:
    assert isinstance(scope.node, ast.ClassAST)
    return scope.node


def _describe_scope(scope: Scope) -> str:
    identifier = getattr(scope.function.node, "id", None)
    owner = identifier.name if identifier else "anonymous"
    return owner if scope is scope.function else f"{owner}.{scope.kind.name.lower()}"
