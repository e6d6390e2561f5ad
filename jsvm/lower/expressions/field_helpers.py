"""Class fields that a transpiler has turned into calls.

    _defineProperty(this, "size", 0);    // size = 0;

As calls, they would all be one store under a computed key, which merges the types of every field of every class. Each
transpiler words its helper differently, so the helper is interpreted, to see whether it only defines that property.
"""

from enum import Enum, auto
from typing import NamedTuple, final

from jsvm.ir import model, ops
from jsvm.ir.graph import UNDEFINED
from jsvm.lower import constants
from jsvm.lower.assumptions import Assumption
from jsvm.lower.frame import Frame
from jsvm.lower.variables import names
from jsvm.syntax import ast
from jsvm.syntax.scopes.variables import Variable

_MAX_CALL_COUNT = 12
_DATA_ATTRIBUTES = {"writable": True, "enumerable": True, "configurable": True}
_BUILTIN_TYPES = {"Symbol": "function", "Symbol.iterator": "symbol"}


class _Opaque(Enum):
    RECEIVER = auto()
    VALUE = auto()
    UNDEFINED = auto()


class _Builtin(NamedTuple):
    path: str


class _UnsupportedError(Exception):
    """The helper does something that the interpreter doesn't model."""


def expand_field_helper(frame: Frame, node: ast.Expression) -> bool:
    """Lowers `node`, whose value is unused, if it is such a call. Returns whether it is."""
    match node:
        case ast.CallExpression(
            callee=ast.Identifier() as callee,
            arguments=[ast.ThisExpression() as this, ast.Literal(value=str() as key), *initializer],
        ) if len(initializer) <= 1 and ast.SpreadElement not in map(type, initializer):
            if _defines_field(frame, callee, key, has_value=bool(initializer)):
                receiver = frame.lower_expression(this)
                value = frame.lower_expression(initializer[0]) if initializer else UNDEFINED
                holder = frame.require(receiver, model.OBJECT, "Cannot use 'in' operator on a primitive")
                frame.emit(ops.ADMIT_FIELD, holder, constants.string(key))
                frame.check(frame.emit(ops.DEFINE, holder, constants.string(key), value, constants.DATA_FLAGS))
                return True
    return False


def _defines_field(frame: Frame, callee: ast.Identifier, key: str, has_value: bool) -> bool:
    # A proxy could tell the helper's steps from a definition.
    if frame.is_runtime or not key.isidentifier() or frame.program.is_mentioned("Proxy"):
        return False
    value = _Opaque.VALUE if has_value else _Opaque.UNDEFINED
    for is_present in (False, True):
        interpreter = _Interpreter(frame, key, is_present)
        try:
            interpreter.call(interpreter.evaluate(callee), [_Opaque.RECEIVER, key, value])
        except _UnsupportedError:
            return False
        if interpreter.defined_values != [value]:
            return False
    return frame.program.assumptions.assume(Assumption.UNOBSERVED_FIELD_HELPERS)


@final
class _Interpreter:
    """`is_present` is the result of `key in receiver`."""

    def __init__(self, frame: Frame, key: str, is_present: bool) -> None:
        self.defined_values: list[object] = []
        self._frame = frame
        self._key = key
        self._is_present = is_present
        self._values: dict[Variable, object] = {}
        self._active: list[ast.FunctionAST] = []
        self._replacements: dict[ast.FunctionAST, object] = {}  # What each function has assigned to its own name.
        self._call_count = 0

    def call(self, function: object, arguments: list[object]) -> object:
        self._call_count += 1
        match function, arguments:
            case _Builtin("String"), [str() as text]:
                return text
            case _Builtin("Object.defineProperty"), [_Opaque.RECEIVER, self._key, {"value": value, **attributes}]:
                _require(attributes == _DATA_ATTRIBUTES)
                self.defined_values.append(value)
                return _Opaque.RECEIVER
            case ast.FunctionAST(is_async=False, is_generator=False, params=params, body=body), _:
                _require(self._call_count <= _MAX_CALL_COUNT and function not in self._active)
                self._active.append(function)
                for index, param in enumerate(params):
                    self._assign(param, arguments[index] if index < len(arguments) else _Opaque.UNDEFINED)
                result = self._execute(body) if isinstance(body, ast.BlockStatement) else self.evaluate(body)
                self._active.pop()
                result = _Opaque.UNDEFINED if result is None else result
                if (replacement := self._replacements.pop(function, None)) is not None:  # Later calls run it instead.
                    _require(_Opaque.RECEIVER not in arguments and self.call(replacement, arguments) == result)
                return result
        raise _UnsupportedError

    def _execute(self, node: ast.Node | None) -> object | None:
        """The returned value, if `node` returns."""
        match node:
            case ast.BlockStatement(body=statements):
                return next((result for each in statements if (result := self._execute(each)) is not None), None)
            case ast.IfStatement():
                return self._execute(node.consequent if self._test(node.test) else node.alternate)
            case ast.ReturnStatement(argument=argument):
                return self.evaluate(argument) if argument else _Opaque.UNDEFINED
            case ast.VariableDeclaration(declarations=[ast.VariableDeclarator(init=ast.Expression() as init) as one]):
                self._assign(one.id, self.evaluate(init))
            case ast.ExpressionStatement():
                self.evaluate(node.expression)
            case _:
                _require(node is None)
        return None

    def _test(self, node: ast.Expression) -> bool:
        value = self.evaluate(node)
        _require(isinstance(value, bool | str | float))
        return bool(value)

    def evaluate(self, node: ast.Node) -> object:
        match node:
            case ast.Literal(value=str() | float() | bool() as value):
                return value
            case ast.Identifier(variable=None) if names.is_original_global(self._frame, node.name):
                return _Builtin(node.name)
            case ast.Identifier(variable=Variable() as variable):
                return self._read(variable)
            case ast.FunctionAST():
                return node
            case ast.MemberExpression(computed=False, property=ast.Identifier(name=name)):
                holder = self.evaluate(node.object)
                if isinstance(holder, _Builtin) and not self._frame.program.may_replace_global(name):
                    return _Builtin(f"{holder.path}.{name}")
            case ast.ObjectExpression():
                return dict(map(self._evaluate_member, node.properties))
            case ast.UnaryExpression(operator="!"):
                return not self._test(node.argument)
            case ast.UnaryExpression(operator="typeof"):
                operand = self.evaluate(node.argument)
                if isinstance(operand, str):
                    return "string"
                if isinstance(operand, _Builtin) and operand.path in _BUILTIN_TYPES:
                    return _BUILTIN_TYPES[operand.path]
            case ast.BinaryExpression():
                return self._apply(node.operator, self.evaluate(node.left), self.evaluate(node.right))
            case ast.LogicalExpression(operator="&&" | "||"):
                left = self.evaluate(node.left)
                _require(isinstance(left, bool))
                return self.evaluate(node.right) if left == (node.operator == "&&") else left
            case ast.ConditionalExpression():
                return self.evaluate(node.consequent if self._test(node.test) else node.alternate)
            case ast.SequenceExpression():
                return list(map(self.evaluate, node.expressions))[-1]
            case ast.AssignmentExpression(operator="="):
                return self._assign(node.left, self.evaluate(node.right))
            case ast.CallExpression():
                return self.call(self.evaluate(node.callee), list(map(self.evaluate, node.arguments)))
        raise _UnsupportedError

    def _evaluate_member(self, member: ast.Node) -> tuple[str, object]:
        match member:
            case ast.Property(kind="init", computed=False, key=ast.Identifier(name=name)):
                return name, self.evaluate(member.value)
        raise _UnsupportedError

    def _apply(self, operator: str, left: object, right: object) -> object:
        match operator, left, right:
            case "in", self._key, _Opaque.RECEIVER:
                return self._is_present
            case "+", str(), str():
                return f"{left}{right}"
            case "==" | "===" | "!=" | "!==", str(), str():
                return (left == right) == operator.startswith("=")
        raise _UnsupportedError

    def _read(self, variable: Variable) -> object:
        if variable in self._values:
            return self._values[variable]
        binding = self._frame.program.bindings.resolve(variable)
        if isinstance(binding, Variable) and binding.scope.is_unique:
            if binding.value is not None:
                return self.evaluate(binding.value)
            bindings = self._frame.program.bindings
            if isinstance(binding.definition, ast.FunctionAST) and bindings.is_only_self_assigned(binding):
                return binding.definition
        raise _UnsupportedError

    def _assign(self, target: ast.Node, value: object) -> object:
        function = self._active[-1]
        match target:
            case ast.Identifier(variable=Variable() as variable):
                _require(variable.scope.function.node is function or variable.definition is function)
                self._values[variable] = value
                if variable.definition is function:
                    self._replacements[function] = value
            case ast.MemberExpression(computed=True):
                # In strict code, to assign a key that is absent is to define it.
                operands = self.evaluate(target.object), self.evaluate(target.property)
                _require(operands == (_Opaque.RECEIVER, self._key) and function.strict and not self._is_present)
                self.defined_values.append(value)
            case _:
                raise _UnsupportedError
        return value


def _require(condition: bool) -> None:
    if not condition:
        raise _UnsupportedError
