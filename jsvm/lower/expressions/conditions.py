"""Conditions as branches, and the expressions that choose between values.

A test of a local's kind, truth or tag property rebinds it on each side, which is how inference learns from it.
"""

from collections.abc import Iterable
from typing import NamedTuple

from jsvm.ir import model
from jsvm.ir.conversions import KINDS_OF_TYPE
from jsvm.ir.graph import Local, Value
from jsvm.lower import constants
from jsvm.lower.emitter import Fork, Paths
from jsvm.lower.frame import Frame, RuleTable
from jsvm.lower.variables import names, scopes
from jsvm.syntax import ast
from jsvm.syntax.modules.records import INTRINSICS, VirtualBinding
from jsvm.syntax.scopes.variables import Variable

lowers = RuleTable()

_EQUALITIES = frozenset(("===", "!==", "==", "!="))
_TAG_NAMES = frozenset(("type", "kind", "tag", "op"))
_IS_KIND = VirtualBinding(INTRINSICS, "isKind")


class KindTest(NamedTuple):
    subject: ast.Expression
    value: Value
    kinds: int
    is_negated: bool = False


class Discriminant(NamedTuple):
    """A property of a local, such as `node.type`, whose value may tell the local's classes apart."""

    local: Local
    key: Value


def lower_condition(frame: Frame, node: ast.Expression) -> Fork:
    """Evaluate a condition."""
    if type(node) is ast.UnaryExpression and node.operator == "!":
        failed, passed = lower_condition(frame, node.argument)
        return passed, failed
    if type(node) is ast.LogicalExpression and node.operator != "??":
        passed, failed = lower_condition(frame, node.left)
        frame.resume_paths(passed if node.operator == "&&" else failed)
        also_passed, also_failed = lower_condition(frame, node.right)
        if node.operator == "&&":
            failed += also_failed
            return also_passed, failed
        passed += also_passed
        return passed, also_failed
    outer = frame.set_location(node)
    if found := match_kind_test(frame, node):
        local = scopes.get_narrowable_local(frame, found.subject)
        passed, failed = frame.fork_on_kind(found.value, found.kinds, local, keep=False)
        fork = (failed, passed) if found.is_negated else (passed, failed)
    elif type(node) is ast.BinaryExpression and (tag_test := _lower_tag_test(frame, node)):
        fork = tag_test
    else:
        fork = frame.fork_on_truth(frame.lower_expression(node), scopes.get_narrowable_local(frame, node), keep=False)
    frame.span = outer
    return fork


def _lower_tag_test(frame: Frame, node: ast.BinaryExpression) -> Fork | None:
    """If `node` compares a discriminant with a constant, evaluate it."""
    if node.operator not in ("===", "!=="):
        return None
    is_swapped = type(node.left) is ast.Literal
    subject, other = (node.right, node.left) if is_swapped else (node.left, node.right)
    is_string = type(other) is ast.Literal and isinstance(other.value, str)
    is_tag = type(subject) is ast.MemberExpression and ast.get_key_name(subject.property) in _TAG_NAMES
    found = match_discriminant(frame, subject, [other]) if is_string or is_tag else None
    if found is None:
        return None
    passed, failed = frame.fork_on_property(*found, frame.lower_expression(subject), frame.lower_expression(other))
    return (passed, failed) if node.operator == "===" else (failed, passed)


def match_discriminant(frame: Frame, node: ast.Expression, others: Iterable[ast.Expression]) -> Discriminant | None:
    """`others` are what `node` is compared with. They must not assign to the local."""
    match node:
        case ast.MemberExpression(
            object=ast.Identifier() as holder, property=ast.Identifier(name=name), computed=False
        ):
            local = scopes.get_narrowable_local(frame, holder)
            if local is not None and name != "length" and not frame.is_runtime and all(map(_is_simple, others)):
                return Discriminant(local, constants.string(name))
    return None


def _is_simple(node: ast.Expression) -> bool:
    if type(node) is ast.MemberExpression and not node.computed:
        return _is_simple(node.object)
    return type(node) is ast.Literal or type(node) is ast.Identifier


def match_kind_test(frame: Frame, node: ast.Expression) -> KindTest | None:
    """If `node` only tests the kind of an operand, evaluate that operand."""
    if type(node) is ast.BinaryExpression and node.operator in _EQUALITIES:
        return _match_kind_comparison(frame, node.operator, node.left, node.right) or _match_kind_comparison(
            frame, node.operator, node.right, node.left
        )
    if frame.is_runtime and type(node) is ast.CallExpression and type(node.callee) is ast.Identifier:
        variable = node.callee.variable
        if variable is not None and frame.program.bindings.resolve(variable) == _IS_KIND:
            subject, mask = node.arguments
            return KindTest(subject, frame.lower_expression(subject), get_constant_integer(frame, mask))
    return None


def get_constant_integer(frame: Frame, node: ast.Expression) -> int:
    value = constants.get_number(frame.lower_expression(node))
    if value is None:
        raise frame.make_error(node, "this must be a constant")
    return int(value)


def _match_kind_comparison(
    frame: Frame, operator: str, subject: ast.Expression, other: ast.Expression
) -> KindTest | None:
    is_strict, is_negated = len(operator) == 3, operator[0] == "!"
    if type(other) is ast.Literal and not (other.regex or other.bigint):
        if isinstance(other.value, str) and type(subject) is ast.UnaryExpression and subject.operator == "typeof":
            value = names.lower_typeof_operand(frame, subject.argument)
            return KindTest(subject.argument, value, KINDS_OF_TYPE.get(other.value, 0), is_negated)
        if other.value is not None and not (is_strict and isinstance(other.value, bool)):
            return None
        kinds = constants.literal(other.value).kinds
    elif names.is_undefined(other):
        kinds = model.UNDEFINED
    else:
        return None
    return KindTest(subject, frame.lower_expression(subject), kinds if is_strict else model.NULLISH, is_negated)


def emit_short_circuit(frame: Frame, operator: str, left: Value, local: Local | None) -> Paths:
    """Continue where `&&`, `||` or `??` evaluates its right operand. The returned paths skip it, and pass `left`."""
    if operator == "??":
        needed, short_circuits = frame.fork_on_kind(left, model.NULLISH, local)
    elif operator == "&&":
        needed, short_circuits = frame.fork_on_truth(left, local)
    else:
        short_circuits, needed = frame.fork_on_truth(left, local)
    frame.resume_paths(frame.set_path_values(needed, constants.FALSE))
    return short_circuits


@lowers(ast.LogicalExpression)
def _lower_logical(frame: Frame, node: ast.LogicalExpression) -> Value:
    short_circuits = _lower_left_operand(frame, node.operator, node.left)
    return frame.join_paths(short_circuits, frame.lower_expression(node.right))


def _lower_left_operand(frame: Frame, operator: str, left: ast.Expression) -> Paths:
    """Evaluate `left`, and return as `emit_short_circuit` does. Its narrowings apply to the right operand."""
    if type(left) is ast.LogicalExpression and left.operator == operator:
        short_circuits = _lower_left_operand(frame, operator, left.left)
        short_circuits += _lower_left_operand(frame, operator, left.right)
        return short_circuits
    if operator == "??" or not _is_boolean(left):
        return emit_short_circuit(
            frame, operator, frame.lower_expression(left), scopes.get_narrowable_local(frame, left)
        )
    passed, failed = lower_condition(frame, left)
    if operator == "&&":
        frame.resume_paths(passed)
        return frame.set_path_values(failed, constants.FALSE)
    frame.resume_paths(failed)
    return frame.set_path_values(passed, constants.TRUE)


def _is_boolean(node: ast.Expression) -> bool:
    match node:
        case ast.BinaryExpression():
            return node.operator in _EQUALITIES or node.operator in ("<", "<=", ">", ">=", "in", "instanceof")
        case ast.UnaryExpression():
            return node.operator == "!"
        case ast.LogicalExpression():
            return _is_boolean(node.right) and _is_boolean(node.left)
        case ast.CallExpression(callee=ast.Identifier(name="isKind", variable=Variable() as variable)):
            return variable.module.source.is_runtime
    return False


@lowers(ast.ConditionalExpression)
def _lower_conditional(frame: Frame, node: ast.ConditionalExpression) -> Value:
    passed, failed = lower_condition(frame, node.test)
    results: Paths = []
    for paths, arm in ((passed, node.consequent), (failed, node.alternate)):
        if paths:
            frame.resume_paths(paths)
            results += frame.end_path(frame.lower_expression(arm))
    return frame.resume_paths(results)
