"""Making function values, and the names that they take from where they are written."""

from jsvm.ir import model, ops
from jsvm.ir.entities import FunctionInfo, ScopeRecord, StaticObject, Symbol
from jsvm.ir.graph import HOLE, Constant, Value
from jsvm.lower import constants
from jsvm.lower.coroutines import bodies
from jsvm.lower.frame import Frame, RuleTable
from jsvm.lower.variables import scopes
from jsvm.syntax import ast
from jsvm.syntax.scopes.variables import Scope

lowers = RuleTable()

_NAME = constants.string("name")
_CONFIGURABLE = constants.number(model.CONFIGURABLE)


def enter_scope(frame: Frame, scope: Scope | None) -> None:
    if scope is not None:
        scopes.open_scope(frame, scope)
        hoist_functions(frame, scope)


def hoist_functions(frame: Frame, scope: Scope) -> None:
    for variable, node in scope.functions.items():
        outer = frame.set_location(node)
        function = make_function(frame, node, constants.string("default"))
        if scopes.is_mapped(variable):
            scopes.assign_variable(frame, variable, function, False)
        else:
            scopes.initialize_variable(frame, variable, function)
        frame.span = outer


@lowers(ast.FunctionAST, as_statement=True)
def _lower_declaration(frame: Frame, node: ast.FunctionAST) -> None:
    if node.id is not None and (copy := node.id.variable.copied_to):
        scopes.store_variable(frame, copy, scopes.load_variable(frame, node.id.variable))


@lowers(ast.FunctionAST)
def _lower_expression(frame: Frame, node: ast.FunctionAST) -> Value:
    return make_function(frame, node, pop_inferred_name(frame, node))


def make_function(frame: Frame, node: ast.FunctionAST, key: Value | None, prefix: str = "") -> Value:
    """A closure, which is named after `key` unless it has a name of its own."""
    if node.form == "arrow":
        scopes.publish_this(frame, node.scope)
    name = node.id.name if node.id else get_name_for_key(key)
    info = frame.program.get_function_info(node, frame.module, "" if name is None else prefix + name)
    record = frame.storage.get_closure_record(node.scope)
    created = emit_closure(frame, info, record, _get_function_prototype(frame, node))
    if node.is_generator:
        inherited = frame.program.operator("AsyncGenerator" if node.is_async else "Generator")
        prototype = frame.new_object(_get_prototype_member(inherited))
        frame.emit(ops.DEFINE, created, constants.PROTOTYPE, prototype, constants.number(model.WRITABLE))
    if name is None and key is not None:
        define_name(frame, created, key, prefix)
    return created


def _get_function_prototype(frame: Frame, node: ast.FunctionAST) -> Value:
    if not bodies.is_coroutine(node):
        return frame.get_builtin("Function.prototype")
    return _get_prototype_member(frame.program.operator(bodies.get_class_name(node)))


def _get_prototype_member(builtin_class: StaticObject) -> Value:
    member = builtin_class.member("prototype")
    assert member is not None and member.value is not None
    return member.value


def emit_closure(frame: Frame, info: FunctionInfo, record: ScopeRecord | None, prototype: Value) -> Value:
    frame.closure_count += 1
    return frame.emit(ops.CLOSURE, frame.get_scope(record), prototype, attr=info, kinds=model.FUNCTION)


def define_method(frame: Frame, holder: Value, key: Value, kind: str, function: Value, flags: int) -> None:
    """Define a property whose `kind` is get, set, or anything else for data."""
    if kind in ("get", "set"):
        halves = (function, HOLE) if kind == "get" else (HOLE, function)
        frame.emit(ops.DEFINE_ACCESSOR, holder, key, *halves, constants.number(flags & ~model.WRITABLE))
    else:
        frame.emit(ops.DEFINE, holder, key, function, constants.number(flags))


# Names


def lower_property_key(frame: Frame, node: ast.Expression, is_computed: bool) -> Value:
    if type(node) is ast.Identifier and not is_computed:
        return constants.string(node.name)
    if type(node) is ast.Literal and node.bigint is not None:
        return constants.string(node.bigint)
    return frame.to_key(frame.lower_expression(node))


def get_accessor_prefix(kind: str) -> str:
    return kind + " " if kind in ("get", "set") else ""


def get_name_for_key(key: Value | None) -> str | None:
    """The name that a key gives to a function, unless that is only known at run time."""
    if key is None:
        return ""
    value = key.value if isinstance(key, Constant) else None
    if isinstance(value, Symbol):
        return value.description if value.is_private else f"[{value.description}]"
    if isinstance(value, float):
        return str(int(value)) if constants.is_index(value) else None
    return value if isinstance(value, str) else None


def define_name(frame: Frame, function: Value, key: Value, prefix: str = "") -> None:
    name = frame.call_operator("deriveFunctionName", key, constants.string(prefix), kinds=model.STRING)
    frame.emit(ops.DEFINE, function, _NAME, name, _CONFIGURABLE)


def lower_named_value(frame: Frame, node: ast.Expression, key: Value) -> Value:
    """Evaluate an expression. If it is a function or class without a name, it takes one from `key`."""
    if type(node) is ast.FunctionAST or type(node) is ast.ClassAST:
        frame.inferred_names[node] = key
    return frame.lower_expression(node)


def lower_assigned_value(frame: Frame, node: ast.Expression, target: ast.Pattern) -> Value:
    """Evaluate what is assigned to a target."""
    if type(target) is ast.Identifier and isinstance(node, ast.FunctionAST | ast.ClassAST):
        return lower_named_value(frame, node, constants.string(target.name))
    return frame.lower_expression(node)


def pop_inferred_name(frame: Frame, node: ast.Expression) -> Value | None:
    return frame.inferred_names.pop(node, None)
