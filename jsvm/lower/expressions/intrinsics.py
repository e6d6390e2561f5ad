"""Calls of native functions: the intrinsics, the runtime's core and the host's C functions."""

from jsvm.ir import model, ops
from jsvm.ir.attributes import Flag, KeyFilter
from jsvm.ir.graph import UNDEFINED, Constant, Rep, Value
from jsvm.lower import constants
from jsvm.lower.expressions import conditions
from jsvm.lower.frame import Frame
from jsvm.lower.variables.bindings import CoreFunction
from jsvm.syntax import ast
from jsvm.syntax.modules.records import HOST, VirtualBinding

# The op of each, its number of arguments and the kinds of its result.
_PLAIN = {
    "newObject": (ops.NEW_OBJECT, 1, model.PLAIN),
    "newTypedArray": (ops.NEW_TYPED_ARRAY, 3, model.TYPED_ARRAY),
    "newTypedView": (ops.NEW_TYPED_VIEW, 5, model.TYPED_ARRAY),
    "mayResizeBuffers": (ops.MAY_RESIZE_BUFFERS, 0, model.BOOLEAN),
    "append": (ops.APPEND, 2, model.UNDEFINED),
    "define": (ops.DEFINE, 4, model.UNDEFINED),
    "defineAccessor": (ops.DEFINE_ACCESSOR, 5, model.UNDEFINED),
    "ownFlags": (ops.OWN_FLAGS, 2, model.NUMBER),
    "ownValue": (ops.OWN_VALUE, 2, model.ANY),
    "ownGetter": (ops.OWN_GETTER, 2, model.ANY),
    "ownSetter": (ops.OWN_SETTER, 2, model.ANY),
    "prototypeOf": (ops.PROTOTYPE_OF, 1, model.OBJECT | model.NULL),
    "setPrototype": (ops.SET_PROTOTYPE, 2, model.UNDEFINED),
    "inherits": (ops.INHERITS, 2, model.BOOLEAN),
    "shapeFlags": (ops.SHAPE_FLAGS, 1, model.NUMBER),
    "restrict": (ops.RESTRICT, 2, model.UNDEFINED),
    "likely": (ops.LIKELY, 1, model.BOOLEAN),
    "functionSource": (ops.FUNCTION_SOURCE, 1, model.STRING),
    "isConstructor": (ops.IS_CONSTRUCTOR, 1, model.BOOLEAN),
    "getWithReceiver": (ops.GET, 3, model.ANY),
    "deleteOwn": (ops.DELETE, 2, model.BOOLEAN),
    "markProxy": (ops.MARK_PROXY, 1, model.UNDEFINED),
    "isProxy": (ops.IS_PROXY, 1, model.BOOLEAN),
}
_CONVERSIONS = {
    "toNumber": Frame.to_number,
    "toNumeric": Frame.to_numeric,
    "toString": Frame.to_string,
    "toKey": Frame.to_key,
}
STATIC_ERRORS = {
    "typeError": model.TYPE_ERROR,
    "rangeError": model.RANGE_ERROR,
    "referenceError": model.REFERENCE_ERROR,
    "syntaxError": model.SYNTAX_ERROR,
    "uriError": model.URI_ERROR,
}


def lower_native_call(frame: Frame, target: VirtualBinding | CoreFunction, node: ast.CallExpression) -> Value:
    if isinstance(target, CoreFunction):
        return _call_core(frame, target.name, node)
    return _call_host(frame, target.name, node) if target.module == HOST else _call_intrinsic(frame, target.name, node)


def _lower_arguments(frame: Frame, node: ast.CallExpression, count: int | None = None) -> list[Value]:
    if ast.SpreadElement in map(type, node.arguments):
        raise frame.make_error(node, "the arguments of a native function can't be spread")
    if count is not None and len(node.arguments) != count:
        raise frame.make_error(
            node, f"'{frame.get_source_text(node.callee)}' takes {count} argument{'s' * (count != 1)}"
        )
    return [frame.lower_expression(argument) for argument in node.arguments]


def _call_core(frame: Frame, name: str, node: ast.CallExpression) -> Value:
    signature = frame.program.core.get_signature(name)
    return frame.emit(ops.CALL_CORE, *_lower_arguments(frame, node, len(signature.params)), attr=signature)


def _call_host(frame: Frame, name: str, node: ast.CallExpression) -> Value:
    """Only an adapter gets here: the program's own imports from the host resolve to adapters."""
    function = frame.program.host_functions[name]
    extra_count = (function.name is None) + len(function.split_params) + function.stores_result
    values = _lower_arguments(frame, node, len(function.params) + extra_count)
    return frame.emit(ops.CALL_C, *values, attr=function, rep=Rep.TAGGED)


def _call_intrinsic(frame: Frame, name: str, node: ast.CallExpression) -> Value:
    if name in _PLAIN:
        op, count, kinds = _PLAIN[name]
        result = frame.emit(op, *_lower_arguments(frame, node, count), kinds=kinds)
        return UNDEFINED if op.result is Rep.VOID else result
    if name == "assignAtEnd":
        frame.emit(ops.APPEND, *_lower_arguments(frame, node, 2), attr=Flag.STRICT)
        return UNDEFINED
    if name == "setOwn":
        frame.emit(ops.SET, *_lower_arguments(frame, node, 3), attr=Flag.OWN)
        return UNDEFINED
    if name == "getOwn":
        return frame.emit(ops.GET, *_lower_arguments(frame, node, 2), attr=Flag.OWN)
    if name in _CONVERSIONS:
        return _CONVERSIONS[name](frame, *_lower_arguments(frame, node, 1))
    if name in STATIC_ERRORS:
        return constants.static_error(STATIC_ERRORS[name], _get_constant_string(frame, node.arguments[0]))
    match name, node.arguments:
        case "isKind", [subject, mask]:
            return frame.is_kind(frame.lower_expression(subject), conditions.get_constant_integer(frame, mask))
        case "rethrow", [exception]:
            frame.mark_cold()
            frame.throw(frame.lower_expression(exception))
            return UNDEFINED
        case "trap", [feature]:
            return frame.trap(_get_constant_string(frame, feature))
        case "newArray", [_, _]:
            return frame.emit(ops.NEW_ARRAY, *_lower_arguments(frame, node), attr=model.ARRAY, kinds=model.ARRAY)
        case "borrowTypedArray", [*operands, ast.Literal(value=bool() as is_readonly)]:
            values = map(frame.lower_expression, operands)
            return frame.emit(
                ops.BORROW_TYPED_ARRAY, *values, attr=Flag.READ_ONLY.when(is_readonly), kinds=model.TYPED_ARRAY
            )
        case "ownKeys" | "sharedKeys", [holder, mask, ast.Literal(value=bool() as enumerable_only)]:
            which = KeyFilter(conditions.get_constant_integer(frame, mask), enumerable_only)
            op = ops.OWN_KEYS if name == "ownKeys" else ops.SHARED_KEYS
            return frame.emit(op, frame.lower_expression(holder), attr=which, kinds=model.ARRAY)
        case "math", [function, *operands]:
            numbers = [frame.to_number(value) for value in [frame.lower_expression(operand) for operand in operands]]
            return frame.emit(ops.MATH, *numbers, attr=_get_constant_string(frame, function), kinds=model.NUMBER)
        case "call" | "construct", [function, receiver, ast.SpreadElement(argument=elements)]:
            op = ops.CALL_SPREAD if name == "call" else ops.CONSTRUCT_SPREAD
            return frame.emit(
                op, *map(frame.lower_expression, (function, receiver, elements)), attr=frame.get_source_text(function)
            )
        case "forward", [function, _, *_]:
            return frame.emit(ops.FORWARD, *_lower_arguments(frame, node), attr=frame.get_source_text(function))
        case "call" | "construct", [function, _, *_]:
            op = ops.CALL if name == "call" else ops.CONSTRUCT
            return frame.emit(op, *_lower_arguments(frame, node), attr=frame.get_source_text(function))
    raise frame.make_error(node, f"there is no intrinsic '{name}' that takes these arguments")


def _get_constant_string(frame: Frame, node: ast.Expression) -> str:
    value = frame.lower_expression(node)
    if not isinstance(value, Constant) or not isinstance(value.value, str):
        raise frame.make_error(node, "this must be a constant string")
    return value.value
