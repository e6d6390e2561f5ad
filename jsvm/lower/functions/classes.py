"""Class definitions, and the initialization of instances.

Field initializers and static blocks are lowered inline: in the constructor, and where the class is defined. A private
method is a read-only field of each instance.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from jsvm.ir import model, ops
from jsvm.ir.graph import NULL, UNDEFINED, Local, Value
from jsvm.lower import constants
from jsvm.lower.frame import Frame, RuleTable
from jsvm.lower.functions import closures, private_names
from jsvm.lower.variables import names, scopes
from jsvm.lower.variables.storage import needs_member_variable
from jsvm.syntax import ast
from jsvm.syntax.scopes.variables import ClassScope, FunctionScope, Variable

lowers = RuleTable()

type _Member = ast.MethodDefinition | ast.PropertyDefinition


@lowers(ast.ClassAST, as_statement=True)
def _lower_declaration(frame: Frame, node: ast.ClassAST) -> None:
    assert node.id is not None
    names.initialize_identifier(frame, node.id, frame.lower_expression(node))


@lowers(ast.ClassAST)
def _lower_definition(frame: Frame, node: ast.ClassAST) -> Value:
    scope: ClassScope = node.scope
    given_name = closures.pop_inferred_name(frame, node)
    was_strict, frame.strict = frame.strict, True
    scopes.open_scope(frame, scope)
    private_names.create_token(frame, scope)
    parent, parent_prototype = _lower_heritage(frame, node.super_class)
    keys, methods = _evaluate_members(frame, node)

    name = node.id.name if node.id else closures.get_name_for_key(given_name)
    prototype = frame.new_object(parent_prototype)
    info = frame.program.get_function_info(node, frame.module, name or "")
    constructor = closures.emit_closure(frame, info, frame.storage.get_nearest_record(scope), parent)
    frame.emit(ops.DEFINE, prototype, constants.string("constructor"), constructor, constants.METHOD_FLAGS)
    frame.emit(ops.DEFINE, constructor, constants.PROTOTYPE, prototype, constants.ZERO)
    if any(member.static and type(member.key) is ast.PrivateIdentifier for member in keys):
        private_names.add_brand(frame, scope, constructor, is_static=True)
    if name is None and given_name is not None:
        closures.define_name(frame, constructor, given_name)
    for member, method in methods.items():
        flags = 0 if isinstance(member.key, ast.PrivateIdentifier) else model.METHOD_FLAGS
        holder = constructor if member.static else prototype
        closures.define_method(frame, holder, keys[member], member.kind, method, flags)

    for variable, value in (
        (scope.home_object, prototype),
        (scope.active_class, constructor),
        (scope.own_name, constructor),
    ):
        if variable is not None:
            scopes.store_variable(frame, variable, value)
    if scope.static_initializer is not None:
        _initialize_statics(frame, node, keys, constructor)
    frame.strict = was_strict
    return constructor


def _lower_heritage(frame: Frame, node: ast.Expression | None) -> tuple[Value, Value]:
    """What the constructor and its prototype inherit from."""
    default = frame.get_builtin("Function.prototype")
    if node is None:
        return default, frame.get_builtin("Object.prototype")
    nothing, something = frame.fork_on_kind(frame.lower_expression(node), model.NULL)
    parent = frame.resume_paths(something)
    is_constructor = frame.emit(ops.IS_CONSTRUCTOR, parent, kinds=model.BOOLEAN)
    frame.throw_unless(
        is_constructor, f"Class extends value {frame.get_source_text(node)} is not a constructor or null"
    )
    parent = frame.narrow(parent, model.FUNCTION)
    message = "Class extends value does not have valid prototype property"
    inherited = Local("prototype")
    frame.write(inherited, frame.require(frame.get_property(parent, "prototype"), model.OBJECT | model.NULL, message))
    extended = frame.end_path(parent)
    frame.resume_paths(frame.set_path_values(nothing, NULL))
    frame.write(inherited, NULL)
    return frame.join_paths(extended, default), frame.read(inherited)


def _evaluate_members(
    frame: Frame, node: ast.ClassAST
) -> tuple[dict[_Member, Value], dict[ast.MethodDefinition, Value]]:
    """The key of each member, and the methods that the class and its prototype get."""
    keys: dict[_Member, Value] = {}
    methods: dict[ast.MethodDefinition, Value] = {}
    for member in node.body.body:
        if isinstance(member, ast.StaticBlock) or getattr(member, "kind", "") == "constructor":
            continue
        created = keys[member] = closures.lower_property_key(frame, member.key, member.computed)
        if member.static and member.computed:
            is_prototype = frame.emit(ops.STRICT_EQUAL, created, constants.PROTOTYPE, kinds=model.BOOLEAN)
            frame.throw_unless(frame.negate(is_prototype), "Classes may not have a static property named 'prototype'")
        if isinstance(member, ast.MethodDefinition):
            created = closures.make_function(frame, member.value, created, closures.get_accessor_prefix(member.kind))
        if needs_member_variable(member):
            scopes.store_variable(frame, _get_member_variable(frame, node, member), created)
        elif isinstance(member, ast.MethodDefinition):
            methods[member] = created
    return keys, methods


def _get_member_variable(frame: Frame, node: ast.ClassAST, member: _Member) -> Variable:
    """Holds a private method, or a field's computed key."""
    is_method = isinstance(member, ast.MethodDefinition)
    variable = frame.storage.get_hidden_variable(member, "method" if is_method else "key", node.scope)
    variable.definition = member.value if is_method else member.key
    return variable


@contextmanager
def _enter_initializer(frame: Frame, scope: FunctionScope, receiver: Value) -> Iterator[None]:
    scopes.open_scope(frame, scope)
    if scope.new_target is not None:
        scopes.initialize_variable(frame, scope.new_target, UNDEFINED)
    if scope.this is not None:
        scopes.bind_this(frame, scope.this, receiver)
    yield
    if scope.this is not None:
        del frame.receivers[scope.this]


def _define_field(
    frame: Frame,
    scope: FunctionScope,
    field: ast.PropertyDefinition,
    holder: Value,
    key: Value,
    overflow: Value = UNDEFINED,
) -> None:
    scopes.mark_boundary(frame, scope.this, field)
    outer = frame.set_location(field)
    value = UNDEFINED if field.value is None else closures.lower_named_value(frame, field.value, key)
    if isinstance(field.key, ast.PrivateIdentifier):
        define = partial(closures.define_method, frame, key=key, kind="init", function=value, flags=model.WRITABLE)
        private_names.define_in_holder(frame, holder, overflow, define)
    else:
        if not frame.is_runtime:
            frame.emit(ops.ADMIT_FIELD, holder, key)
        frame.check(frame.emit(ops.DEFINE, holder, key, value, constants.DATA_FLAGS))  # A proxy's trap may throw.
    frame.span = outer


def _initialize_statics(frame: Frame, node: ast.ClassAST, keys: dict[_Member, Value], constructor: Value) -> None:
    scope = node.scope.static_initializer
    with _enter_initializer(frame, scope, constructor):
        for member in node.body.body:
            if isinstance(member, ast.StaticBlock):
                scopes.mark_boundary(frame, scope.this, member)
                frame.lower_statement(member)
            elif isinstance(member, ast.PropertyDefinition) and member.static:
                _define_field(frame, scope, member, constructor, keys[member])


def get_instance_members(node: ast.ClassAST) -> list[_Member]:
    """What each instance is given: private methods, and then fields."""
    own = [member for member in node.body.body if not isinstance(member, ast.StaticBlock) and not member.static]
    methods = [member for member in own if isinstance(member, ast.MethodDefinition) and needs_member_variable(member)]
    return methods + [member for member in own if isinstance(member, ast.PropertyDefinition)]


def initialize_instance(frame: Frame, node: ast.ClassAST, instance: Value) -> None:
    members = get_instance_members(node)
    private = next((member.key for member in members if isinstance(member.key, ast.PrivateIdentifier)), None)
    overflow = UNDEFINED if private is None else private_names.brand_instance(frame, node, instance, private)
    for member in members:
        if isinstance(member, ast.MethodDefinition):
            method = scopes.load_variable(frame, _get_member_variable(frame, node, member))
            key = frame.lower_expression(member.key)
            define = partial(closures.define_method, frame, key=key, kind=member.kind, function=method, flags=0)
            private_names.define_in_holder(frame, instance, overflow, define)
    if scope := node.scope.instance_initializer:
        with _enter_initializer(frame, scope, instance):
            for member in members:
                if isinstance(member, ast.PropertyDefinition):
                    _define_field(frame, scope, member, instance, _get_field_key(frame, node, member), overflow)


def _get_field_key(frame: Frame, node: ast.ClassAST, field: ast.PropertyDefinition) -> Value:
    if field.computed:
        return scopes.load_variable(frame, _get_member_variable(frame, node, field))
    return closures.lower_property_key(frame, field.key, False)
