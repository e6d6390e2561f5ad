"""Two idioms of `Object.assign`. They apply unless the program may replace it.

    Object.assign(this, { x, y })    // this.x = x; this.y = y
    Object.assign({}, source)        // nearly { ...source }

Expanded inline, they give the object fixed slots and exact types.
"""

from jsvm.ir import model, ops
from jsvm.ir.attributes import Flag
from jsvm.ir.graph import UNDEFINED, Value
from jsvm.lower import constants
from jsvm.lower.assumptions import Assumption
from jsvm.lower.expressions import literals
from jsvm.lower.frame import Frame
from jsvm.lower.functions import closures
from jsvm.lower.variables import names
from jsvm.syntax import ast


def expand_object_assign(frame: Frame, node: ast.CallExpression) -> Value | None:
    """The call's value, if it is of either form, or of both."""
    if len(node.arguments) < 2 or ast.SpreadElement in map(type, node.arguments) or not _is_object_assign(node.callee):
        return None
    if not names.is_original_global(frame, "Object") or frame.program.may_replace_global("assign"):
        return None
    first, *sources = node.arguments
    members = _get_named_members(sources[-1])
    if members:
        sources.pop()
    if sources and not (isinstance(first, ast.ObjectExpression) and not first.properties):
        return None

    if not frame.program.assumptions.assume(Assumption.ORIGINAL_OBJECT_ASSIGN):
        return None

    operands = [frame.lower_expression(each) for each in sources or [first]]
    keys = list(map(constants.string, members))
    values = [
        closures.lower_named_value(frame, member, key) for key, member in zip(keys, members.values(), strict=True)
    ]
    target = _merge_sources(frame, *operands) if sources else operands[0]
    if target.kinds & ~model.OBJECT:
        target = frame.to_object(target)
    for key, value in zip(keys, values, strict=True):
        frame.emit(ops.SET, target, key, value, attr=Flag.STRICT)
    return target


def _merge_sources(frame: Frame, first: Value, *others: Value) -> Value:
    def assign(*arguments: Value) -> Value:
        function = frame.get_builtin("Object.assign")
        return frame.emit(ops.CALL, function, UNDEFINED, *arguments, attr="Object.assign", kinds=model.PLAIN)

    known = literals.fork_known_copy(frame, first)
    target = frame.join_paths(known, assign(frame.new_object(), first))
    return assign(target, *others) if others else target


def _is_object_assign(callee: ast.Node) -> bool:
    match callee:
        case ast.MemberExpression(object=ast.Identifier(name="Object", variable=None)):
            return ast.get_key_name(callee.property, callee.computed) == "assign"
    return False


def _get_named_members(literal: ast.Node) -> dict[str, ast.Expression]:
    """Empty unless it is an object literal in which each is a data property with a name of its own."""
    if not isinstance(literal, ast.ObjectExpression) or literal.scope is not None:
        return {}
    members = {
        member.key.name: member.value
        for member in literal.properties
        if isinstance(member, ast.Property) and member.kind == "init" and not member.computed
        if isinstance(member.key, ast.Identifier) and member.key.name != "__proto__"
    }
    return members if len(members) == len(literal.properties) else {}
