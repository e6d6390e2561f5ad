"""The arguments of a call: as a rest parameter, as the `arguments` object, or read directly from the frame."""

from collections.abc import Iterator
from contextlib import contextmanager

from jsvm.ir import model, ops
from jsvm.ir.graph import UNDEFINED, Local, Value
from jsvm.lower import constants
from jsvm.lower.coroutines.bodies import is_coroutine
from jsvm.lower.frame import Frame
from jsvm.lower.variables import scopes
from jsvm.syntax import ast
from jsvm.syntax.scopes.variables import ArgumentsUse, FunctionScope, Variable, VariableKind

_MAX_CONSTANT_INDEX = 32  # A constant index adds that many formal parameters to the function.


def load_argument(frame: Frame, index: int) -> Value:
    return frame.emit(ops.ARGUMENT, constants.number(index))


def collect_rest(frame: Frame, first: int) -> Value:
    """A new array of the arguments from `first` on."""
    return frame.emit(ops.REST_ARGUMENTS, attr=first, kinds=model.ARRAY)


def _append_arguments(frame: Frame, target: Value) -> Value:
    counter = Local("index")
    frame.write(counter, constants.ZERO)
    header = frame.start_loop()
    index = frame.read(counter)
    more, done = frame.fork(frame.emit(ops.LESS, index, frame.get_argument_count(), kinds=model.BOOLEAN))
    frame.resume_paths(more)
    if target.kinds & model.LIST:
        frame.emit(ops.APPEND, target, frame.emit(ops.ARGUMENT, index))
    else:
        frame.emit(ops.DEFINE, target, index, frame.emit(ops.ARGUMENT, index), constants.DATA_FLAGS)
    frame.write(counter, frame.increment(index))
    frame.jump(header)
    frame.resume_paths(done)
    return target


def make_object(frame: Frame, function: FunctionScope) -> Value:
    """A list, unless it is written to: a list's length would then follow its elements, which it must not."""
    is_list = not function.writes_arguments and not _writes_through_alias(function)
    if is_list:
        prototype = frame.get_builtin("Object.prototype")
        created: Value = frame.emit(
            ops.NEW_ARRAY, prototype, constants.ZERO, attr=model.ARGUMENTS, kinds=model.ARGUMENTS
        )
    else:
        created = frame.new_object()
        frame.emit(ops.DEFINE, created, constants.LENGTH, frame.get_argument_count(), constants.METHOD_FLAGS)
    # Otherwise a read under an unknown key would seem to yield the function.
    if frame.program.is_mentioned("callee") and not frame.is_runtime:
        _define_callee(frame, function, created)
    iterator = constants.symbol(frame.program.well_known_symbols["iterator"])
    frame.emit(ops.DEFINE, created, iterator, frame.get_builtin("Array.prototype.values"), constants.METHOD_FLAGS)
    if not is_list:
        frame.call_operator("markArguments", created)
    return _append_arguments(frame, created)


def _define_callee(frame: Frame, function: FunctionScope, target: Value) -> None:
    key, node = constants.string("callee"), function.node
    if function.strict or not all(type(param) is ast.Identifier for param in getattr(node, "params", ())):
        thrower = constants.static(frame.program.operator("throwRestrictedProperty"))
        frame.emit(ops.DEFINE_ACCESSOR, target, key, thrower, thrower, constants.ZERO)
    else:
        frame.emit(ops.DEFINE, target, key, frame.get_callee(), constants.METHOD_FLAGS)


def _writes_through_alias(function: FunctionScope) -> bool:
    """Whether the function has `args = arguments`, and assigns to a property of `args`."""
    aliases: set[Variable | None] = set()
    written: set[Variable] = set()
    for node in ast.walk(function.node):
        match node:
            case (
                ast.VariableDeclarator(id=ast.Identifier() as alias, init=ast.Identifier() as source)
                | ast.AssignmentExpression(left=ast.Identifier() as alias, right=ast.Identifier() as source)
            ) if source.variable is function.arguments:
                aliases.add(alias.variable)
            case (
                ast.AssignmentExpression(left=ast.MemberExpression(object=ast.Identifier() as holder))
                | ast.UpdateExpression(argument=ast.MemberExpression(object=ast.Identifier() as holder))
            ) if holder.variable is not None:
                written.add(holder.variable)
    return not written.isdisjoint(aliases)


def read_call_information(frame: Frame, node: ast.MemberExpression, name: str) -> Value | None:
    """`f.arguments`, if `node` is that inside the sloppy function `f` itself. For `f.caller` it only notes the read."""
    function = frame.source_function
    if function is None or function.scope.strict or function.form not in ("declaration", "expression"):
        return None
    match node.object:
        case ast.MemberExpression(object=ast.Identifier(name="arguments"), property=ast.Identifier(name="callee")):
            pass
        case holder if frame.program.bindings.find_definition(holder) is not function:
            return None
    if is_coroutine(function):
        return None
    if name == "caller":
        frame.program.assumptions.reads_caller = True
        return None
    return make_object(frame, function.scope)


def map_parameter(frame: Frame, parameter: Variable, index: int, created: Value) -> None:
    was_passed = frame.emit(ops.LESS, constants.number(index), frame.get_argument_count(), kinds=model.BOOLEAN)
    passed, missing = frame.fork(was_passed)
    holder = frame.resume_paths(frame.set_path_values(passed, created) + missing)
    scopes.store_variable(frame, scopes.get_mapped_arguments(frame, parameter), holder)


@contextmanager
def update_mappings(frame: Frame, target: ast.Node | None) -> Iterator[None]:
    """A region that may delete or redefine elements of `target`. If that is `arguments`, parameters may be unmapped."""
    variable = target.variable if isinstance(target, ast.Identifier) else None
    function = frame.source_function
    is_arguments = variable and function and variable is function.scope.arguments
    parameters = filter(scopes.is_mapped, variable.scope.variables.values()) if variable and is_arguments else ()
    old_values = {each: scopes.read_variable(frame, each, False) for each in parameters}
    yield
    for parameter, old_value in old_values.items():
        scopes.unmap_if_redefined(frame, parameter, old_value)


def is_virtual(variable: Variable | None) -> bool:
    """Whether a variable is an `arguments` for which no object is made."""
    if variable is None or variable.kind is not VariableKind.ARGUMENTS:
        return False
    function = variable.scope.function
    return function.arguments_use is ArgumentsUse.READS and not is_coroutine(function.node)


def read_member(frame: Frame, node: ast.MemberExpression) -> Value:
    """`arguments.length` or `arguments[key]`, where that is virtual."""
    if not node.computed:
        return frame.get_argument_count()
    key = frame.lower_expression(node.property)
    known = constants.get_number(key)
    if frame.is_runtime or (known is not None and constants.is_index(known) and known < _MAX_CONSTANT_INDEX):
        return frame.emit(ops.ARGUMENT, key)
    numbers, others = frame.fork_on_kind(key, model.NUMBER)
    number = frame.resume_paths(numbers)
    index = frame.emit(ops.SHIFT_RIGHT_UNSIGNED, number, constants.ZERO, kinds=model.NUMBER)
    valid, invalid = frame.fork(frame.emit(ops.STRICT_EQUAL, index, number, kinds=model.BOOLEAN))
    frame.resume_paths(valid)
    results = frame.end_path(frame.emit(ops.ARGUMENT, index)) + frame.set_path_values(invalid, UNDEFINED)
    key = frame.resume_paths(others)
    if others and isinstance(node.object, ast.Identifier):
        frame.mark_cold()
        created = make_object(frame, node.object.variable.scope.function)
        results += frame.end_path(frame.emit(ops.GET, created, frame.to_key(key)))
    return frame.resume_paths(results)
