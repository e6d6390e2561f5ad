"""Unary, binary and assignment operators."""

from jsvm.ir import model, ops
from jsvm.ir.arithmetic import to_int32
from jsvm.ir.conversions import NUMBER_LIKE
from jsvm.ir.graph import UNDEFINED, Constant, Value
from jsvm.ir.numeric_operators import NUMERIC_OPERATORS
from jsvm.lower import constants
from jsvm.lower.expressions import conditions, references
from jsvm.lower.expressions.field_helpers import expand_field_helper
from jsvm.lower.frame import Frame, RuleTable
from jsvm.lower.functions import closures, private_names
from jsvm.lower.statements import patterns
from jsvm.lower.variables import names, scopes
from jsvm.syntax import ast

lowers = RuleTable()

_COMPARISONS = {
    "<": ops.LESS,
    "<=": ops.LESS_EQUAL,
    ">": ops.GREATER,
    ">=": ops.GREATER_EQUAL,
    "==": ops.LOOSE_EQUAL,
    "!=": ops.LOOSE_EQUAL,
    "===": ops.STRICT_EQUAL,
    "!==": ops.STRICT_EQUAL,
}


@lowers(ast.BinaryExpression)
def _lower_binary(frame: Frame, node: ast.BinaryExpression) -> Value:
    if found := conditions.match_kind_test(frame, node):
        result = frame.is_kind(found.value, found.kinds)
        return frame.negate(result) if found.is_negated else result
    if type(node.left) is ast.PrivateIdentifier:
        return private_names.has_private(
            frame, node.left.variable, _require_in_operand(frame, frame.lower_expression(node.right))
        )
    return emit_binary(frame, node.operator, frame.lower_expression(node.left), frame.lower_expression(node.right))


def _require_in_operand(frame: Frame, value: Value) -> Value:
    return frame.require(value, model.OBJECT, "Cannot use 'in' operator to search in a primitive")


def emit_binary(frame: Frame, operator: str, left: Value, right: Value) -> Value:
    if type(left) is Constant and type(right) is Constant and (folded := constants.fold(operator, left, right)):
        return folded
    if operator == "+":
        return frame.emit(ops.ADD, left, right, kinds=_get_sum_kinds(left.kinds, right.kinds))
    if operator in NUMERIC_OPERATORS:
        return _emit_numeric(frame, operator, left, right)
    if op := _COMPARISONS.get(operator):
        result = frame.emit(op, left, right, kinds=model.BOOLEAN)
        return frame.negate(result) if operator[0] == "!" else result
    if operator == "instanceof":
        return frame.call_operator("instanceOf", left, right, kinds=model.BOOLEAN)
    holder = _require_in_operand(frame, right)
    return frame.emit(ops.HAS, holder, frame.to_key(left), kinds=model.BOOLEAN)


def _emit_numeric(frame: Frame, operator: str, *operands: Value) -> Value:
    values = [frame.to_numeric(operand) for operand in operands]
    may_be_bigint = [value.kinds & model.BIGINT for value in values]
    if any(may_be_bigint):
        kinds = model.NUMERIC if all(may_be_bigint) else model.NUMBER
        return frame.emit(ops.NUMERIC, *values, attr=operator, kinds=kinds)
    op, _, implicit_operand = NUMERIC_OPERATORS[operator]
    if implicit_operand is not None:
        values.append(constants.number(implicit_operand))
    return frame.emit(op, *values, attr="pow" if op is ops.MATH else None, kinds=model.NUMBER)


def _get_sum_kinds(left: int, right: int) -> int:
    if model.STRING in (left, right):
        return model.STRING
    kinds = model.NUMERIC if all(each & (model.BIGINT | model.OBJECT) for each in (left, right)) else model.NUMBER
    return kinds | model.STRING if (left | right) & ~(NUMBER_LIKE | model.BIGINT) else kinds


@lowers(ast.UnaryExpression)
def _lower_unary(frame: Frame, node: ast.UnaryExpression) -> Value:
    operator = node.operator
    if operator == "delete":
        return references.lower_delete(frame, node.argument)
    if operator == "typeof":
        return frame.emit(ops.TYPEOF, names.lower_typeof_operand(frame, node.argument), kinds=model.STRING)
    value = frame.lower_expression(node.argument)
    if operator == "!":
        return frame.negate(value)
    if operator == "void":
        return UNDEFINED
    if operator == "+":
        return frame.to_number(value)
    if (known := constants.get_number(value)) is not None:
        return constants.number(~to_int32(known) if operator == "~" else -known)
    return _emit_numeric(frame, "~" if operator == "~" else "negate", value)


@lowers(ast.UpdateExpression)
def _lower_update(frame: Frame, node: ast.UpdateExpression) -> Value:
    reference = references.evaluate_reference(frame, node.argument)
    old = frame.to_numeric(references.load_reference(frame, reference))
    new = _emit_numeric(frame, node.operator, old)
    references.store_reference(frame, reference, new)
    return new if node.prefix else old


@lowers(ast.AssignmentExpression)
def _lower_assignment(frame: Frame, node: ast.AssignmentExpression) -> Value:
    target, operator = node.left, node.operator[:-1]
    if isinstance(target, ast.ArrayPattern | ast.ObjectPattern):
        value = frame.lower_expression(node.right)
        patterns.bind_pattern(frame, target, value, is_declaration=False)
        return value
    reference = references.evaluate_reference(frame, target)
    short_circuits = []
    if operator in ("&&", "||", "??"):
        old = references.load_reference(frame, reference)
        short_circuits = conditions.emit_short_circuit(frame, operator, old, scopes.get_narrowable_local(frame, target))
        operator = ""
    if operator:
        value = emit_binary(
            frame, operator, references.load_reference(frame, reference), frame.lower_expression(node.right)
        )
    elif target.start == node.start:
        value = closures.lower_assigned_value(frame, node.right, target)
    else:
        value = frame.lower_expression(node.right)  # `(f) = function () {}` names nothing.
    references.store_reference(frame, reference, value)
    return frame.join_paths(short_circuits, value) if short_circuits else value


@lowers(ast.SequenceExpression)
def _lower_sequence(frame: Frame, node: ast.SequenceExpression) -> Value:
    for expression in node.expressions[:-1]:
        lower_for_effect(frame, expression)
    return frame.lower_expression(node.expressions[-1])


def lower_for_effect(frame: Frame, node: ast.Expression) -> None:
    """Evaluate an expression for its effects."""
    if type(node) is ast.SequenceExpression:
        for expression in node.expressions:
            lower_for_effect(frame, expression)
    elif type(node) is ast.LogicalExpression and node.operator != "??":
        passed, failed = conditions.lower_condition(frame, node.left)
        frame.resume_paths(passed if node.operator == "&&" else failed)
        lower_for_effect(frame, node.right)
        frame.join_paths(failed if node.operator == "&&" else passed)
    elif type(node) is ast.AssignmentExpression and type(node.left) is ast.ArrayPattern:
        patterns.bind_expression(frame, node.left, node.right, is_declaration=False)
    elif not expand_field_helper(frame, node):
        frame.lower_expression(node)
