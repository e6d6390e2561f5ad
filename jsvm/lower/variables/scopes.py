"""Scopes, and reading and writing the variables in them, `this` included."""

from jsvm.ir import model, ops
from jsvm.ir.entities import Captured
from jsvm.ir.graph import HOLE, UNDEFINED, Constant, Instr, Local, Value
from jsvm.lower import constants
from jsvm.lower.frame import Frame, Receiver, RuleTable
from jsvm.lower.variables.storage import arrows_may_bind_this, get_initial_value
from jsvm.syntax import ast
from jsvm.syntax.scopes.variables import FunctionScope, Scope, Variable, VariableKind

lowers = RuleTable()

_UNBOUND_THIS = (
    "Must call super constructor in derived class before accessing 'this' or returning from derived constructor"
)

# Scopes


def open_scope(frame: Frame, scope: Scope) -> None:
    """Create a new instance of each of the scope's variables."""
    if record := frame.storage.get_record(scope):
        frame.scopes[record] = frame.emit(ops.NEW_SCOPE, frame.get_scope(record.parent), attr=record)
    for variable in scope.variables.values():
        if variable.may_be_uninitialized and not (variable.captured or variable.exported):
            frame.write(frame.get_local(variable), get_initial_value(variable) or HOLE)


def make_renewable(frame: Frame, scope: Scope) -> None:
    """Prepare an open scope for `renew_scope`."""
    if record := frame.storage.get_record(scope):
        local = Local("scope")
        frame.write(local, frame.get_scope(record))
        frame.scopes[record] = local


def renew_scope(frame: Frame, scope: Scope) -> None:
    """Give the next iteration of a loop variables of its own."""
    if record := frame.storage.get_record(scope):
        captured = [variable for variable in scope.variables.values() if variable.captured]
        values = [load_variable(frame, variable) for variable in captured]
        local = frame.scopes[record]
        assert isinstance(local, Local)
        frame.write(local, frame.emit(ops.NEW_SCOPE, frame.get_scope(record.parent), attr=record))
        for variable, value in zip(captured, values, strict=True):
            store_variable(frame, variable, value)


# Variables


def load_variable(frame: Frame, variable: Variable) -> Value:
    """What a variable holds, which may be absent."""
    location = frame.storage.get_location(variable)
    if isinstance(location, Constant):
        return location
    known = frame.initial_values.get(variable)
    kinds = model.ANY if known is None else known.kinds
    if isinstance(known, Constant):
        return known
    if location is None:
        return frame.read(frame.get_local(variable), kinds)
    return frame.emit(ops.LOAD_VARIABLE, frame.get_scope(location.record), attr=location, kinds=kinds)


def store_variable(frame: Frame, variable: Variable, value: Value) -> None:
    location = frame.storage.get_location(variable)
    if isinstance(location, Captured):
        frame.emit(ops.STORE_VARIABLE, frame.get_scope(location.record), value, attr=location)
    else:
        frame.write(frame.get_local(variable), value)
    if frame.program.debug and variable.declaration is not None and frame.span is not None:
        frame.emit(ops.NAME, value, attr=variable.name)


def initialize_variable(frame: Frame, variable: Variable, value: Value) -> None:
    store_variable(frame, variable, value)
    if not variable.reassigned and not variable.may_be_uninitialized:
        frame.initial_values[variable] = value


def read_variable(frame: Frame, variable: Variable, may_be_uninitialized: bool | None) -> Value:
    value = load_variable(frame, variable)
    if is_mapped(variable):
        return frame.call_operator("readMapped", *_load_mapping(frame, variable), value)
    if may_be_uninitialized and variable.kind is not VariableKind.VAR:
        message = f"Cannot access '{variable.name}' before initialization"
        return frame.require(value, constants.VALUE, message, model.REFERENCE_ERROR)
    return value


def assign_variable(frame: Frame, variable: Variable, value: Value, may_be_uninitialized: bool | None) -> None:
    if may_be_uninitialized and variable.kind not in (VariableKind.VAR, VariableKind.IMPORT):
        read_variable(frame, variable, True)
    if not variable.is_constant:
        store_variable(frame, variable, value)
        if is_mapped(variable):
            remaining = frame.call_operator("writeMapped", *_load_mapping(frame, variable), value)
            store_variable(frame, get_mapped_arguments(frame, variable), remaining)
    elif frame.strict or variable.kind is not VariableKind.FUNCTION_NAME:
        frame.throw_error("Assignment to constant variable.")


def get_narrowable_local(frame: Frame, node: ast.Node) -> Local | None:
    """The local that holds an expression's value just after it is evaluated, if narrowing it can help."""
    uses = 1
    if type(node) is ast.AssignmentExpression:
        node, uses = node.left, 0
    if type(node) is ast.ThisExpression:
        return frame.get_local(node.variable) if node.variable in frame.receivers else None
    if type(node) is not ast.Identifier:
        return None
    variable = node.variable
    if variable is None or variable.captured or variable.reads <= uses or is_mapped(variable):
        return None
    is_unchanged = uses == 0 and variable.is_constant
    return None if is_unchanged or variable.exported else frame.locals.get(variable)


# Parameters that sloppy code can also reach through `arguments`


def is_mapped(variable: Variable) -> bool:
    return variable.kind is VariableKind.PARAMETER and variable.scope.function.aliases_parameters


def unmap_if_redefined(frame: Frame, parameter: Variable, old_value: Value) -> None:
    """A parameter whose element is no longer writable data keeps that element's last value."""
    mapping = _load_mapping(frame, parameter)
    store_variable(frame, parameter, frame.call_operator("readRedefined", *mapping, old_value))
    store_variable(frame, get_mapped_arguments(frame, parameter), frame.call_operator("keepMapping", *mapping))


def get_mapped_arguments(frame: Frame, parameter: Variable) -> Variable:
    """Holds the `arguments` object if the parameter was passed, and otherwise undefined."""
    return frame.storage.get_hidden_variable(
        parameter, f"{parameter.name}.arguments", parameter.scope, parameter.captured
    )


def _load_mapping(frame: Frame, parameter: Variable) -> tuple[Value, Value]:
    function = parameter.scope.node
    assert isinstance(function, ast.FunctionAST)
    index = max(index for index, node in enumerate(function.params) if getattr(node, "variable", None) is parameter)
    return load_variable(frame, get_mapped_arguments(frame, parameter)), constants.number(index)


# `this`


def bind_this(frame: Frame, variable: Variable, value: Value) -> None:
    receiver = frame.receivers[variable] = Receiver()
    receiver.value = value
    frame.write(frame.get_local(variable), value)
    mark_boundary(frame, variable, None)
    if variable.is_module_level and variable.captured:
        store_variable(frame, variable, value)


def leave_this_unbound(frame: Frame, variable: Variable) -> None:
    if not arrows_may_bind_this(variable.scope.function):
        frame.receivers[variable] = Receiver()
        frame.write(frame.get_local(variable), HOLE)


def bind_derived_this(frame: Frame, variable: Variable, value: Value, call: ast.Node) -> None:
    """Take the result of a `super()` call."""
    receiver = frame.receivers.get(variable)
    is_certain = receiver is not None and _always_evaluates(receiver.statement, call)
    if receiver is None or receiver.may_be_bound or not is_certain:
        earlier = load_variable(frame, variable) if receiver is None else frame.read(frame.get_local(variable))
        frame.require(earlier, model.HOLE, "Super constructor may only be called once", model.REFERENCE_ERROR)
    if receiver is None:
        store_variable(frame, variable, value)
        return
    frame.write(frame.get_local(variable), value)
    receiver.may_be_bound = True
    if variable.captured and (receiver.is_published or not is_certain):
        receiver.is_published = True
        store_variable(frame, variable, value)
    if is_certain:
        receiver.value = value
        mark_boundary(frame, variable, receiver.statement)


def _always_evaluates(statement: ast.Node | None, node: ast.Node) -> bool:
    if not isinstance(statement, ast.ExpressionStatement):
        return False
    whole = statement.expression
    return node in whole.expressions if isinstance(whole, ast.SequenceExpression) else node is whole


def mark_boundary(frame: Frame, variable: Variable | None, statement: ast.Node | None) -> None:
    """Note that the current point dominates the rest of the code that owns this `this`."""
    if variable is not None and (receiver := frame.receivers.get(variable)):
        receiver.statement = statement
        receiver.boundary = frame.block and (frame.block, len(frame.block.instrs))


def publish_this(frame: Frame, arrow: FunctionScope) -> None:
    """Copy `this` to its scope, at the last top-level statement boundary, for an arrow that captures it."""
    for variable, receiver in frame.receivers.items():
        if variable in arrow.captures and not receiver.is_published:
            receiver.is_published = True
            location = frame.storage.get_location(variable)
            if receiver.value is not None and receiver.boundary is not None and isinstance(location, Captured):
                block, index = receiver.boundary
                args = [frame.get_scope(location.record), receiver.value]
                block.instrs.insert(index, Instr(ops.STORE_VARIABLE, args, location, None, frame.span))


def read_this(frame: Frame, variable: Variable, may_be_uninitialized: bool | None) -> Value:
    receiver = frame.receivers.get(variable)
    if receiver is None:
        value = load_variable(frame, variable)
    elif receiver.value is None:
        value = frame.read(frame.get_local(variable))
    elif receiver.value is UNDEFINED or not receiver.value.kinds & ~model.OBJECT:
        return receiver.value
    else:
        return frame.read(frame.get_local(variable))
    return frame.require(value, model.OBJECT, _UNBOUND_THIS, model.REFERENCE_ERROR) if may_be_uninitialized else value


@lowers(ast.ThisExpression)
def _lower_this(frame: Frame, node: ast.ThisExpression) -> Value:
    return read_this(frame, node.variable, node.may_be_uninitialized)


@lowers(ast.MetaProperty)
def _lower_meta_property(frame: Frame, node: ast.MetaProperty) -> Value:
    return load_variable(frame, node.variable) if node.variable else frame.program.loader.get_import_meta(frame)
