"""The statements with which a transpiled CommonJS module starts.

    Object.defineProperty(exports, "__esModule", { value: true });
    Object.defineProperty(exports, "name", { enumerable: true, get: function () { return _name.default; } });

Until other code has seen `exports`, each only adds a property. It then needs none of the built-in's validation, which a
package of many modules would compile hundreds of times.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from jsvm.ir import model, ops
from jsvm.ir.graph import UNDEFINED, Value
from jsvm.lower import constants
from jsvm.lower.assumptions import Assumption
from jsvm.lower.frame import Frame
from jsvm.lower.functions import closures
from jsvm.lower.variables import names
from jsvm.syntax import ast
from jsvm.syntax.scopes.variables import ScopeKind, Variable, VariableKind

_FLAGS = {"writable": model.WRITABLE, "enumerable": model.ENUMERABLE, "configurable": model.CONFIGURABLE}


class _Definition(NamedTuple):
    key: str
    flags: int
    content: ast.Expression
    is_getter: bool


def lower_first_statements(frame: Frame, exports: Value, body: Sequence[ast.Statement]) -> Sequence[ast.Statement]:
    """Lower the statements up to the last such definition, and return the rest."""
    definitions: dict[int, _Definition] = {}
    keys: set[str] = set()
    for index, statement in enumerate(body):
        if (definition := _match_definition(statement)) and definition.key not in keys:
            definitions[index] = definition
            keys.add(definition.key)
        elif _may_expose_exports(statement, keys):
            break
    is_original = bool(definitions) and names.is_original_global(frame, "Object")
    if not (is_original and frame.program.assumptions.assume(Assumption.ORIGINAL_DEFINE_PROPERTY)):
        return body
    end = max(definitions) + 1
    for index, statement in enumerate(body[:end]):
        if index in definitions:
            _lower_definition(frame, exports, definitions[index])
        else:
            frame.lower_statement(statement)
    return body[end:]


def _lower_definition(frame: Frame, exports: Value, definition: _Definition) -> None:
    key, flags = constants.string(definition.key), constants.number(definition.flags)
    if definition.is_getter:
        getter = closures.lower_named_value(frame, definition.content, constants.string("get"))
        frame.emit(ops.DEFINE_ACCESSOR, exports, key, getter, UNDEFINED, flags)
    else:
        frame.emit(ops.DEFINE, exports, key, frame.lower_expression(definition.content), flags)


def _match_definition(statement: ast.Statement) -> _Definition | None:
    match statement:
        case ast.ExpressionStatement(
            expression=ast.CallExpression(
                callee=ast.MemberExpression(
                    object=ast.Identifier(name="Object", variable=None),
                    property=ast.Identifier(name="defineProperty"),
                    computed=False,
                ),
                arguments=[
                    ast.Identifier(name="exports", variable=Variable(kind=VariableKind.COMMONJS, definition=None)),
                    ast.Literal(value=str(key)),
                    ast.ObjectExpression(properties=members),
                ],
            )
        ):
            return _match_descriptor(key, members)
    return None


def _match_descriptor(key: str, members: Sequence[ast.Node]) -> _Definition | None:
    fields = {
        ast.get_key_name(each.key, each.computed): each.value
        for each in members
        if isinstance(each, ast.Property) and each.kind == "init" and not each.method
    }
    attributes = {name: each.value for name, each in fields.items() if name in _FLAGS and type(each) is ast.Literal}
    if len(members) != len(attributes) + 1 or not all(type(each) is bool for each in attributes.values()):
        return None
    flags = sum(flag for name, flag in _FLAGS.items() if attributes.get(name))
    match fields:
        case {"value": ast.Literal() as value}:
            return _Definition(key, flags, value, is_getter=False)
        case {"get": ast.FunctionAST() as getter} if "writable" not in attributes:
            return _Definition(key, flags, getter, is_getter=True)
    return None


def _may_expose_exports(statement: ast.Statement, defined_keys: Collection[str]) -> bool:
    """Whether it may use `exports`, or run code that can. tsc's helpers only read `this && this.name`."""
    pending: list[ast.Node] = [] if isinstance(statement, ast.FunctionAST) else [statement]
    while pending:
        match node := pending.pop():
            case ast.LogicalExpression(
                operator="&&",
                left=ast.ThisExpression(),
                right=ast.MemberExpression(
                    object=ast.ThisExpression(), property=ast.Identifier() as key, computed=False
                ),
            ) if key.name not in defined_keys:
                continue
            case ast.VariableDeclaration(kind="using"):
                return True
            case ast.Identifier(variable=Variable() as variable) | ast.ThisExpression(variable=Variable() as variable):
                is_harmless = variable.kind in (VariableKind.VAR, VariableKind.LET, VariableKind.CONST)
                if variable.scope.kind is ScopeKind.MODULE and not is_harmless:
                    return True
        pending += ast.children(node)
    return False
