"""What an identifier means: a variable, an import or a global."""

from jsvm.ir import model, ops
from jsvm.ir.attributes import Flag
from jsvm.ir.graph import UNDEFINED, Value
from jsvm.lower import constants
from jsvm.lower.emitter import Paths
from jsvm.lower.frame import Frame, RuleTable
from jsvm.lower.variables import scopes
from jsvm.lower.variables.bindings import CoreFunction, Resolved
from jsvm.syntax import ast
from jsvm.syntax.modules.records import ExportsValue, Namespace, Unavailable, VirtualBinding
from jsvm.syntax.scopes.variables import Variable, VariableKind

lowers = RuleTable()

# Browsers lack these, so under `try` a package expects their ReferenceError.
_NODE_ONLY_GLOBALS = ("Buffer", "clearImmediate", "process", "setImmediate")


@lowers(ast.Identifier)
def _lower_identifier(frame: Frame, node: ast.Identifier) -> Value:
    variable = node.variable
    if variable is None:
        return read_global(frame, node, must_exist=True)
    if variable.kind is VariableKind.IMPORT:
        return read_binding(frame, frame.program.bindings.resolve(variable), node)
    if unavailable := frame.program.graph.find_unavailable_import(frame.module, variable):
        return read_binding(frame, unavailable, node)
    if not node.may_be_uninitialized:
        return scopes.read_variable(frame, variable, False)
    outer = frame.set_location(node)
    value = scopes.read_variable(frame, variable, True)
    frame.span = outer
    return value


def lower_typeof_operand(frame: Frame, node: ast.Expression) -> Value:
    """The operand of `typeof`."""
    if isinstance(node, ast.Identifier) and node.variable is None:
        return read_global(frame, node, must_exist=False)
    return frame.lower_expression(node)


def read_binding(frame: Frame, binding: Resolved, node: ast.Node) -> Value:
    match binding:
        case Variable():
            return scopes.read_variable(frame, binding, binding.may_be_uninitialized)
        case Namespace():
            return frame.program.loader.get_namespace(frame, binding.module)
        case ExportsValue():
            return frame.program.loader.read_commonjs_import(frame, binding)
        case Unavailable():
            return frame.trap(f"the module '{binding.specifier}'")
        case VirtualBinding() | CoreFunction():
            if value := frame.program.bindings.get_constant(binding):
                return value
            raise frame.make_error(node, f"'{binding.name}' is a native function, so it can only be called directly")


def is_original_global(frame: Frame, name: str) -> bool:
    """Whether the free name `name` still refers to the built-in, if there is one. In the runtime it always does."""
    return frame.is_runtime or not frame.program.may_replace_global(name)


def read_global(frame: Frame, node: ast.Identifier, must_exist: bool) -> Value:
    builtins = frame.program.builtins
    if is_original_global(frame, node.name) and (value := builtins.get_global(node.name)) is not None:
        if frame.is_runtime or not frame.program.may_be_computed_global(node.name):
            return value
        operands = (constants.static(builtins.original_globals), frame.get_builtin("globalThis"))
        holder = frame.emit(ops.GLOBAL_HOLDER, *operands, constants.string(node.name), attr=must_exist)
        return frame.get_property(holder, node.name)
    if node.name == "global" or (node.name == "self" and frame.program.graph.is_browser_build(frame.module)):
        return frame.get_builtin("globalThis")
    outer = frame.set_location(node)
    absent: Paths = []
    if must_exist and (placeholder := _find_placeholder(frame, node.name)) is not None:
        present, absent = frame.fork(emit_has_global(frame, node.name), placeholder)
        frame.resume_paths(present)
    elif must_exist:
        _require_global(frame, node.name)
    result = frame.join_paths(absent, frame.get_property(frame.get_builtin("globalThis"), node.name))
    frame.span = outer
    return result


def _find_placeholder(frame: Frame, name: str) -> Value | None:
    is_feature_test = frame.catch_depth > 0 and name in _NODE_ONLY_GLOBALS
    if is_feature_test or not frame.module.source.is_dependency:
        return None
    if name == "process":
        return frame.call_operator("getProcess", frame.program.loader.get_environment(frame))
    return frame.program.find_host_placeholder(name)


def emit_has_global(frame: Frame, name: str) -> Value:
    return frame.emit(ops.HAS, frame.get_builtin("globalThis"), constants.string(name), kinds=model.BOOLEAN)


def _require_global(frame: Frame, name: str) -> None:
    frame.throw_unless(emit_has_global(frame, name), f"{name} is not defined", model.REFERENCE_ERROR)


def assign_identifier(frame: Frame, node: ast.Identifier, value: Value) -> None:
    if node.variable is not None:
        scopes.assign_variable(frame, node.variable, value, node.may_be_uninitialized)
    elif node.name in constants.GLOBAL_CONSTANTS:
        if frame.strict:
            frame.throw_error(f"Cannot assign to read only property '{node.name}' of object")
    else:
        if frame.strict:
            _require_global(frame, node.name)
        frame.emit(
            ops.SET,
            frame.get_builtin("globalThis"),
            constants.string(node.name),
            value,
            attr=Flag.STRICT.when(frame.strict),
        )


def initialize_identifier(frame: Frame, node: ast.Identifier, value: Value) -> None:
    """Run a declaration. A `var` may name a parameter, which it then assigns."""
    variable = node.variable
    if scopes.is_mapped(variable):
        scopes.assign_variable(frame, variable, value, False)
    else:
        scopes.initialize_variable(frame, variable, value)


def delete_identifier(frame: Frame, node: ast.Identifier) -> Value:
    if node.variable is not None or node.name in constants.GLOBAL_CONSTANTS:
        return constants.FALSE
    return frame.emit(ops.DELETE, frame.get_builtin("globalThis"), constants.string(node.name), kinds=model.BOOLEAN)


def is_undefined(node: ast.Node) -> bool:
    """Whether an expression is `undefined` or `void 0`."""
    if type(node) is ast.Identifier:
        return node.name == "undefined" and node.variable is None
    return type(node) is ast.UnaryExpression and node.operator == "void" and type(node.argument) is ast.Literal


def read_export(frame: Frame, binding: Resolved | None, node: ast.Node) -> Value:
    """A member of a namespace, which may not exist."""
    return UNDEFINED if binding is None else read_binding(frame, binding, node)
