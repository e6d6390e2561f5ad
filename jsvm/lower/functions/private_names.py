"""Access to private members.

Each `#name` is one compile-time symbol, so that its field has a fixed slot. A class that may be evaluated repeatedly
also makes a *token* for each evaluation, and brands the objects that get its private members with that token. Every
access first compares the brand with the token. If inference finds that the class is evaluated once, both are the same
constant and the comparison disappears.

An object that already has the brand of another evaluation, as when a mixin is applied twice, keeps the later members in
an *overflow holder*; see runtime/builtins/object/private-members.js.
"""

from collections.abc import Callable

from jsvm.ir import model, ops
from jsvm.ir.attributes import Flag
from jsvm.ir.graph import NULL, UNDEFINED, Value
from jsvm.lower import constants
from jsvm.lower.emitter import Fork
from jsvm.lower.frame import Frame
from jsvm.lower.variables import scopes
from jsvm.lower.variables.storage import get_class_node, has_brands
from jsvm.syntax import ast
from jsvm.syntax.scopes.variables import Scope, Variable, VariableKind


def create_token(frame: Frame, scope: Scope) -> None:
    """Start an evaluation of the class whose scope has just been opened."""
    if has_brands(scope):
        scopes.store_variable(frame, _get_token_variable(frame, scope), frame.new_object(NULL))


def _get_token_variable(frame: Frame, scope: Scope) -> Variable:
    return frame.storage.get_hidden_variable((scope, "token"), "token", scope)


def _load_token(frame: Frame, scope: Scope) -> Value:
    return scopes.load_variable(frame, _get_token_variable(frame, scope))


def _get_brand_key(frame: Frame, scope: Scope, is_static: bool) -> Value:
    """It is named after a member, since an access to an object that lacks it reports that name."""
    first = next(name for name, variable in scope.variables.items() if variable.kind is VariableKind.PRIVATE_NAME)
    variable = frame.storage.get_hidden_variable((scope, "brand", is_static), first, scope)
    variable.kind = VariableKind.PRIVATE_NAME
    return scopes.load_variable(frame, variable)


def add_brand(frame: Frame, scope: Scope, target: Value, is_static: bool) -> None:
    if has_brands(scope):
        frame.emit(
            ops.DEFINE, target, _get_brand_key(frame, scope, is_static), _load_token(frame, scope), constants.ZERO
        )


def brand_instance(frame: Frame, node: ast.ClassAST, instance: Value, first: ast.PrivateIdentifier) -> Value:
    """Prepare `instance` for its private members, such as `first`. Returns its overflow holder, or undefined."""
    scope: Scope = node.scope
    if not _may_reuse_objects(frame, node):
        add_brand(frame, scope, instance, is_static=False)
        return UNDEFINED
    key = _get_brand_key(frame, scope, False) if has_brands(scope) else frame.lower_expression(first)
    branded, unbranded = frame.fork(frame.emit(ops.HAS, instance, key, kinds=model.BOOLEAN))
    frame.resume_paths(branded)
    frame.mark_cold()
    holder: Value = UNDEFINED
    if has_brands(scope):
        holder = frame.call_operator(
            "addOverflowHolder",
            instance,
            frame.emit(ops.GET, instance, key),
            _load_token(frame, scope),
            kinds=model.PLAIN,
        )
    else:
        frame.throw_error(f"Cannot initialize #{first.name} twice on the same object")
    overflowed = frame.end_path(holder)
    frame.resume_paths(unbranded)
    add_brand(frame, scope, instance, is_static=False)
    return frame.join_paths(overflowed)


def define_in_holder(frame: Frame, instance: Value, holder: Value, define: Callable[[Value], object]) -> None:
    """Call `define` with the object that holds the private members. `holder` is the result of `brand_instance`."""
    missing, present = frame.fork_on_kind(holder, model.UNDEFINED)
    if present:
        overflow = frame.resume_paths(present)
        frame.mark_cold()
        define(overflow)
    defined = frame.end_path()
    frame.resume_paths(frame.set_path_values(missing, UNDEFINED))
    define(instance)
    frame.join_paths(defined)


def _may_reuse_objects(frame: Frame, node: ast.ClassAST) -> bool:
    """Whether `super()` may return an object that is not new, or that another evaluation of `node` has initialized."""
    for base in frame.program.bindings.walk_ancestors(node):
        if base is None:
            return True
        constructor = None if frame.storage.is_runtime_top_level(base.scope) else ast.find_constructor(base)
        if constructor and any(type(part) is ast.ReturnStatement and part.argument for part in ast.walk(constructor)):
            return True
    return False


def _get_member(name: Variable) -> ast.MethodDefinition | ast.PropertyDefinition:
    assert isinstance(name.definition, ast.MethodDefinition | ast.PropertyDefinition)
    return name.definition


def _may_overflow(frame: Frame, name: Variable) -> bool:
    return not _get_member(name).static and _may_reuse_objects(frame, get_class_node(name.scope))


def _load_brand(frame: Frame, name: Variable, receiver: Value) -> Value:
    return frame.emit(ops.GET, receiver, _get_brand_key(frame, name.scope, _get_member(name).static))


def _fork_on_brand(frame: Frame, name: Variable, receiver: Value) -> Fork:
    brand = _load_brand(frame, name, receiver)
    return frame.fork(frame.emit(ops.STRICT_EQUAL, brand, _load_token(frame, name.scope), kinds=model.BOOLEAN))


def _find_overflow_holder(frame: Frame, name: Variable, receiver: Value) -> Value:
    """Undefined if `receiver` has none for this evaluation of the class."""
    frame.mark_cold()
    if not _may_overflow(frame, name):
        return UNDEFINED
    return frame.call_operator("findOverflowHolder", receiver, _load_token(frame, name.scope))


def _emit_access(frame: Frame, name: Variable, receiver: Value, access: Callable[[Value], Value]) -> Value:
    """Call `access` with the object that holds the member `name` of `receiver`."""
    if not has_brands(name.scope):
        return access(receiver)
    matching, different = _fork_on_brand(frame, name, receiver)
    frame.resume_paths(different)
    missing, found = frame.fork_on_kind(_find_overflow_holder(frame, name, receiver), model.UNDEFINED)
    frame.resume_paths(missing)
    frame.throw_error(f"Cannot use private member {name.name} of an object whose class did not declare it")
    overflowed = frame.end_path(access(frame.resume_paths(found))) if found else []
    frame.resume_paths(matching)
    return frame.join_paths(overflowed, access(receiver))


def _declares(member: ast.Node, name: Variable) -> bool:
    key = getattr(member, "key", None)
    return isinstance(key, ast.PrivateIdentifier) and key.variable is name


def load_private(frame: Frame, name: Variable, receiver: Value) -> Value:
    key = scopes.load_variable(frame, name)
    is_setter = getattr(_get_member(name), "kind", "") == "set"
    if is_setter and sum(_declares(each, name) for each in get_class_node(name.scope).body.body) == 1:
        frame.throw_error(f"'{name.name}' was defined without a getter")

    def load(holder: Value) -> Value:
        return frame.emit(ops.GET, holder, key, *([] if holder is receiver else [receiver]))

    return _emit_access(frame, name, receiver, load)


def store_private(frame: Frame, name: Variable, receiver: Value, value: Value) -> None:
    key = scopes.load_variable(frame, name)

    def store(holder: Value) -> Value:
        if holder is receiver or getattr(_get_member(name), "kind", "") not in ("get", "set"):
            frame.emit(ops.SET, holder, key, value, attr=Flag.STRICT)
        else:
            frame.emit(
                ops.CALL, frame.emit(ops.OWN_SETTER, holder, key), receiver, value, attr=f"the setter of {name.name}"
            )
        return UNDEFINED

    _emit_access(frame, name, receiver, store)


def has_private(frame: Frame, name: Variable, receiver: Value) -> Value:
    """`#name in receiver`, where `receiver` is an object."""

    def has(holder: Value, key: Value) -> Value:
        return frame.emit(ops.HAS, holder, key, kinds=model.BOOLEAN)

    key = scopes.load_variable(frame, name)
    if not has_brands(name.scope):
        return has(receiver, key)
    branded, unbranded = frame.fork(has(receiver, _get_brand_key(frame, name.scope, _get_member(name).static)))
    frame.resume_paths(branded)
    matching, different = _fork_on_brand(frame, name, receiver)
    frame.resume_paths(different)
    missing, found = frame.fork_on_kind(_find_overflow_holder(frame, name, receiver), model.UNDEFINED)
    results = frame.end_path(has(frame.resume_paths(found), key)) if found else []
    frame.resume_paths(matching)
    return frame.join_paths(results + frame.set_path_values(unbranded + missing, constants.FALSE), has(receiver, key))
