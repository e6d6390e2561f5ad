"""Evaluates the constant members of enums, so that most enums become object literals."""

import math
import operator
from collections import ChainMap
from collections.abc import Callable, Mapping

from jsvm.syntax import ast
from jsvm.syntax.modules.commonjs import get_string_literal
from jsvm.syntax.typescript.nodes import EnumStatement, NodeFactory

type Constant = float | str
type Members = dict[str, Constant | None]

_ARITHMETIC: dict[str, Callable[[float, float], float]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_BITWISE: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_,
    "&": operator.and_,
    "^": operator.xor,
    "<<": lambda left, right: left << (right & 31),
    ">>": lambda left, right: left >> (right & 31),
}


def evaluate_members(enum: EnumStatement, visible_enums: dict[str, Members]) -> Members:
    """Each member's value, or None where it is left to run time. `visible_enums` has the earlier enums of the block."""
    members: Members = {}
    enums = ChainMap({enum.id.name: members}, visible_enums)
    previous: Constant | None = -1.0
    for member in enum.members:
        if member.initializer:
            previous = _evaluate(member.initializer, members, enums)
        else:
            previous = previous + 1 if isinstance(previous, float) else None
        members[member.name] = previous
    return members


def make_enum_object(enum: EnumStatement, members: Members) -> ast.Expression | None:
    """The object literal for `enum`, with the reverse mapping of its numbers; None unless all members are constants."""
    properties: list[ast.Property | ast.SpreadElement] = []
    for member in enum.members:
        value, factory = members[member.name], NodeFactory(member)
        if value is None:
            return None
        properties.append(factory.make_property(factory.make_literal(member.name), factory.make_literal(value)))
        if isinstance(value, float):
            properties.append(factory.make_property(factory.make_literal(value), factory.make_literal(member.name)))
    return ast.ObjectExpression(enum.start, enum.end, properties)


def make_enum_assignments(enum: EnumStatement, holder: str) -> list[ast.Statement]:
    """The statements that add the members of `enum` to the object in the variable `holder`."""
    statements: list[ast.Statement] = []
    for index, member in enumerate(enum.members):
        factory = NodeFactory(member)
        value = member.initializer or factory.make_literal(float(index > 0))
        if index and not member.initializer:
            previous = factory.make_member(holder, enum.members[index - 1].name)
            value = ast.BinaryExpression(*factory.offsets, "+", previous, value)
        kind = ast.UnaryExpression(*factory.offsets, "typeof", factory.make_member(holder, member.name))
        is_number = ast.BinaryExpression(*factory.offsets, "!==", kind, factory.make_literal("string"))
        reverse_key = factory.make_member(holder, factory.make_member(holder, member.name))
        add_reverse = factory.make_assignment(reverse_key, factory.make_literal(member.name))
        statements.append(factory.make_assignment(factory.make_member(holder, member.name), value))
        statements.append(ast.IfStatement(*factory.offsets, is_number, add_reverse, None))
    return statements


def _evaluate(node: ast.Expression, members: Members, enums: Mapping[str, Members]) -> Constant | None:
    match node:
        case ast.Literal(value=float() as number):
            return number
        case ast.Identifier():
            return members.get(node.name)
        case ast.MemberExpression(object=ast.Identifier(name=name)) if name in enums:
            key = get_string_literal(node.property) if node.computed else ast.get_key_name(node.property)
            return enums[name].get(key or "")
        case ast.UnaryExpression(operator="+" | "-" | "~"):
            symbol, operand = {"+": ("*", 1.0), "-": ("*", -1.0), "~": ("^", -1.0)}[node.operator]
            return _apply(symbol, _evaluate(node.argument, members, enums), operand)
        case ast.BinaryExpression():
            return _apply(node.operator, _evaluate(node.left, members, enums), _evaluate(node.right, members, enums))
    return get_string_literal(node)


def _apply(symbol: str, left: Constant | None, right: Constant | None) -> Constant | None:
    if isinstance(left, str) and isinstance(right, str):
        return left + right if symbol == "+" else None
    if not (isinstance(left, float) and isinstance(right, float) and math.isfinite(left) and math.isfinite(right)):
        return None
    if symbol in _BITWISE:
        return float(_wrap_int32(_BITWISE[symbol](_wrap_int32(int(left)), int(right))))
    return _ARITHMETIC[symbol](left, right) if symbol in _ARITHMETIC else None


def _wrap_int32(value: int) -> int:
    return (value + 2**31) % 2**32 - 2**31
