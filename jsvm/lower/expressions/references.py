"""Member expressions, and references: the targets of assignment and `delete`."""

from typing import NamedTuple

from jsvm.ir import model, ops
from jsvm.ir.attributes import Flag
from jsvm.ir.entities import StaticObject, Symbol
from jsvm.ir.graph import UNDEFINED, Constant, Value
from jsvm.lower import constants
from jsvm.lower.frame import Frame, RuleTable
from jsvm.lower.functions import arguments, private_names
from jsvm.lower.variables import names, scopes
from jsvm.lower.variables.bindings import Resolved
from jsvm.syntax import ast
from jsvm.syntax.checks.subset import is_process_env
from jsvm.syntax.modules.records import Namespace, find_enum_constants
from jsvm.syntax.scopes.variables import Variable, VariableKind

lowers = RuleTable()


class Property(NamedTuple):
    """The key is converted at each access, as Node does. `receiver` is the `this` of a `super` property."""

    object: Value
    key: Value
    receiver: Value | None = None
    private_name: Variable | None = None


type Reference = Property | ast.Identifier


def get_constant_name(node: ast.MemberExpression) -> str | None:
    key = node.property
    if not node.computed:
        return key.name if type(key) is ast.Identifier else None
    return key.value if type(key) is ast.Literal and isinstance(key.value, str) else None


def match_well_known_symbol(frame: Frame, node: ast.MemberExpression) -> Symbol | None:
    """Resolve `Symbol.iterator` and the other well-known symbols without loading `Symbol`."""
    holder = node.object
    if type(holder) is ast.Identifier and holder.name == "Symbol" and (holder.variable is None or frame.is_runtime):
        symbol = frame.program.well_known_symbols.get(get_constant_name(node) or "")
        return symbol if names.is_original_global(frame, "Symbol") else None
    return None


def evaluate_base(frame: Frame, node: ast.Expression) -> Value | Namespace:
    """Evaluate an expression, but make no object for a namespace."""
    if type(node) is ast.MemberExpression:
        outer = frame.set_location(node)
        base = _lower_member_or_namespace(frame, node)
        frame.span = outer
        return base
    if type(node) is ast.Identifier and node.variable is not None and node.variable.kind is VariableKind.IMPORT:
        binding = frame.program.bindings.resolve(node.variable)
        if isinstance(binding, Namespace):
            return binding
    return frame.lower_expression(node)


def resolve_export(frame: Frame, namespace: Namespace, name: str) -> Resolved | None:
    binding = frame.program.graph.resolve_export(namespace.module, name)
    return None if binding is None else frame.program.bindings.substitute_adapter(binding)


@lowers(ast.MemberExpression)
def _lower_member(frame: Frame, node: ast.MemberExpression) -> Value:
    return _to_value(frame, _lower_member_or_namespace(frame, node), node)


def _to_value(frame: Frame, base: Value | Namespace, node: ast.Node) -> Value:
    return base if isinstance(base, Value) else names.read_binding(frame, base, node)


def _lower_member_or_namespace(frame: Frame, node: ast.MemberExpression) -> Value | Namespace:
    holder = node.object
    if type(holder) is ast.Super:
        return load_reference(frame, evaluate_super_property(frame, holder, node))
    if type(holder) is ast.Identifier:
        if arguments.is_virtual(holder.variable):
            return arguments.read_member(frame, node)
        if frame.module.is_typescript and (constant := _find_enum_constant(frame, holder, node)) is not None:
            return constants.literal(constant)
        if is_process_env(node):
            return _read_process_env(frame, node)
        if symbol := match_well_known_symbol(frame, node):
            return constants.symbol(symbol)
    name = get_constant_name(node)
    if name in ("arguments", "caller") and (value := arguments.read_call_information(frame, node, name)):
        return value
    if frame.is_runtime and type(holder) is ast.MetaProperty and get_constant_name(node) == "prototype":
        return get_instance_prototype(frame, frame.lower_expression(holder))
    base = evaluate_base(frame, holder)
    if isinstance(base, Namespace) and name is not None:
        binding = resolve_export(frame, base, name)
        return binding if isinstance(binding, Namespace) else names.read_export(frame, binding, node)
    return load_reference(frame, evaluate_property(frame, base, node))


def get_instance_prototype(frame: Frame, new_target: Value) -> Value:
    """The standard's GetPrototypeFromConstructor. In the runtime, `new.target.prototype` means this."""
    objects, primitives = frame.fork_on_kind(frame.get_property(new_target, "prototype"), model.OBJECT)
    frame.resume_paths(primitives)
    is_builtin = frame.is_runtime
    default = (
        frame.get_property(frame.get_callee(), "prototype") if is_builtin else frame.get_builtin("Object.prototype")
    )
    return frame.join_paths(objects, default)


def evaluate_property(frame: Frame, base: Value | Namespace, node: ast.MemberExpression) -> Property:
    """Evaluate the key of a member expression whose object is `base`."""
    holder = _to_value(frame, base, node)
    if node.optional:
        holder = skip_if_nullish(frame, holder, node.object)
    private_name = node.property.variable if type(node.property) is ast.PrivateIdentifier else None
    return Property(holder, _lower_key(frame, node), None, private_name)


def _lower_key(frame: Frame, node: ast.MemberExpression) -> Value:
    key = node.property
    return (
        constants.string(key.name) if type(key) is ast.Identifier and not node.computed else frame.lower_expression(key)
    )


@lowers(ast.PrivateIdentifier)
def _lower_private_name(frame: Frame, node: ast.PrivateIdentifier) -> Value:
    return scopes.load_variable(frame, node.variable)


def evaluate_super_property(frame: Frame, keyword: ast.Super, node: ast.MemberExpression) -> Property:
    receiver = scopes.read_this(frame, keyword.this_variable, keyword.may_be_uninitialized)
    key = _lower_key(frame, node)
    return Property(frame.get_prototype(scopes.load_variable(frame, keyword.variable)), key, receiver)


def _find_enum_constant(frame: Frame, enum: ast.Identifier, node: ast.MemberExpression) -> float | str | None:
    """The value of `node`, if `enum` names a `const enum` of TypeScript."""
    binding = enum.variable and frame.program.bindings.resolve(enum.variable)
    return find_enum_constants(binding).get(get_constant_name(node) or "") if isinstance(binding, Variable) else None


def _read_process_env(frame: Frame, node: ast.MemberExpression) -> Value:
    """The compile-time environment, unless the program has defined a global `process` of its own."""
    defined, undefined = frame.fork(names.emit_has_global(frame, "process"))
    frame.resume_paths(defined)
    own = frame.end_path(frame.get_property(frame.lower_expression(node.object), "env"))
    frame.resume_paths(undefined)
    return frame.join_paths(own, frame.program.loader.get_environment(frame))


# Optional chains


def skip_if_nullish(frame: Frame, value: Value, node: ast.Node) -> Value:
    nullish, present = frame.fork_on_kind(value, model.NULLISH, scopes.get_narrowable_local(frame, node))
    frame.short_circuits += nullish
    return frame.resume_paths(present)


@lowers(ast.ChainExpression)
def _lower_chain(frame: Frame, node: ast.ChainExpression) -> Value:
    outer, frame.short_circuits = frame.short_circuits, []
    value = frame.lower_expression(node.expression)
    skipped, frame.short_circuits = frame.short_circuits, outer
    return frame.join_paths(frame.set_path_values(skipped, UNDEFINED), value)


# References


def evaluate_reference(frame: Frame, node: ast.Expression) -> Reference:
    """Evaluate the left side of an assignment."""
    if isinstance(node, ast.Identifier):
        return node
    if not isinstance(node, ast.MemberExpression):
        frame.lower_expression(node)
        frame.throw_error("Invalid left-hand side in assignment", model.REFERENCE_ERROR)
        return Property(UNDEFINED, UNDEFINED)
    if isinstance(node.object, ast.Super):
        return evaluate_super_property(frame, node.object, node)
    return evaluate_property(frame, frame.lower_expression(node.object), node)


def load_reference(frame: Frame, reference: Reference) -> Value:
    if not isinstance(reference, Property):
        return frame.lower_expression(reference)
    holder, key, receiver, private_name = reference
    if private_name is not None:
        return private_names.load_private(frame, private_name, holder)
    if frame.is_runtime and (original := _find_original_member(holder, key)):
        return original
    return frame.emit(ops.GET, holder, frame.to_key(key), *([] if receiver is None else [receiver]))


def _find_original_member(holder: Value, key: Value) -> Constant | None:
    """In the runtime, `Math.floor` or `Set.prototype.values` is the built-in, even if the program has replaced it."""
    if not (isinstance(holder, Constant) and isinstance(key, Constant) and isinstance(key.value, str | Symbol)):
        return None
    current = holder.value
    while isinstance(current, StaticObject) and current.is_builtin:
        if member := current.member(key.value):
            return member.value if member.value and member.value.kinds & model.OBJECT else None
        current = current.prototype()
    return None


def store_reference(frame: Frame, reference: Reference, value: Value) -> None:
    if not isinstance(reference, Property):
        names.assign_identifier(frame, reference, value)
        return
    holder, key, receiver, private_name = reference
    if private_name is not None:
        private_names.store_private(frame, private_name, holder, value)
    elif receiver is not None:
        succeeded = frame.call_operator(
            "setWithReceiver", holder, frame.to_key(key), value, receiver, kinds=model.BOOLEAN
        )
        if frame.strict:
            frame.throw_unless(succeeded, "Cannot assign to a read only property")
    else:
        frame.emit(ops.SET, holder, frame.to_key(key), value, attr=Flag.STRICT.when(frame.strict))


def lower_delete(frame: Frame, node: ast.Expression) -> Value:
    if isinstance(node, ast.Identifier):
        return names.delete_identifier(frame, node)
    if isinstance(node, ast.ChainExpression):
        outer, frame.short_circuits = frame.short_circuits, []
        result = lower_delete(frame, node.expression)
        skipped, frame.short_circuits = frame.short_circuits, outer
        return frame.join_paths(frame.set_path_values(skipped, constants.TRUE), result)
    if not isinstance(node, ast.MemberExpression):
        frame.lower_expression(node)
        return constants.TRUE
    reference = evaluate_reference(frame, node)
    assert isinstance(reference, Property)
    if reference.receiver is not None:
        frame.throw_error("Unsupported reference to 'super'", model.REFERENCE_ERROR)
    with arguments.update_mappings(frame, node.object):
        deleted = frame.emit(
            ops.DELETE, frame.to_object(reference.object), frame.to_key(reference.key), kinds=model.BOOLEAN
        )
    if not frame.strict:
        return deleted
    frame.throw_unless(deleted, "Cannot delete a property that is not configurable")
    return constants.TRUE
