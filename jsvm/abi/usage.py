"""What the text of a function plainly shows about its parameters and result.

It only serves to reject a signature of doubles that can't be meant, and to suggest the JSDoc; it proves nothing.
Every answer is the text of a JSDoc type, or None where a number would do.
"""

from collections.abc import Iterator
from typing import NamedTuple

from jsvm.abi.signatures import ELEMENTS
from jsvm.syntax import ast
from jsvm.syntax.scopes.variables import Variable

RECORD = "{ field: number }"  # The fields are for the user to write.
FUNCTION = "(x: number) => number"
_LIST = "number[]"

_NUMBER_MEMBERS = ("toFixed", "toString", "toPrecision", "toExponential", "toLocaleString", "valueOf", "constructor")
_STRING_MEMBERS = ("charAt", "charCodeAt", "codePointAt", "split", "startsWith", "endsWith", "substring", "replace")
_STRING_RETURNING_METHODS = (
    "join",
    "toFixed",
    "toString",
    "toPrecision",
    "toUpperCase",
    "toLowerCase",
    "trim",
    "padStart",
)
_ARRAY_MEMBERS = ("length", "fill", "forEach", "indexOf", "map", "reduce", "set", "slice", "sort", "subarray")
_LIST_MEMBERS = ("push", "pop", "shift", "concat", "filter")
_MAX_DEPTH = 16


class Requirement(NamedTuple):
    """A JSDoc type, and the code that calls for it."""

    type: str
    evidence: ast.Node


def resolve_constant(node: ast.Node | None) -> ast.Node | None:
    """What an expression stands for, seen through variables that are only ever initialised."""
    for _ in range(_MAX_DEPTH):
        variable = node.variable if isinstance(node, ast.Identifier) else None
        if variable is None or (value := variable.value) is None:
            break
        node = value
    return node


def walk_own_nodes(function: ast.FunctionAST) -> Iterator[ast.Node]:
    """The nodes of a function's body in source order, without those inside its inner functions and classes."""
    pending: list[ast.Node] = [function.body]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, ast.FunctionAST | ast.ClassAST):
            pending.extend(reversed(ast.children(node)))


class Usage:
    """Remembers its answers, since they follow calls from one function to another."""

    def __init__(self) -> None:
        self._parameters: dict[ast.FunctionAST, list[Requirement | None]] = {}
        self._calls: dict[ast.FunctionAST, str | None] = {}

    def infer_parameters(self, function: ast.FunctionAST, depth: int = 0) -> list[Requirement | None]:
        if function in self._parameters or depth > _MAX_DEPTH:
            return self._parameters.get(function, [])
        patterns = [each.left if isinstance(each, ast.AssignmentPattern) else each for each in function.params]
        needs = self._parameters[function] = [_infer_pattern(pattern) for pattern in patterns]
        positions = {
            pattern.variable: position
            for position, pattern in enumerate(patterns)
            if isinstance(pattern, ast.Identifier) and not pattern.variable.reassigned
        }
        nodes = list(ast.walk(function.body))
        # A function that tests what it was given is ready for a number too.
        for node in nodes:
            if isinstance(tested := _find_tested_operand(node), ast.Identifier):
                positions.pop(tested.variable, None)
        for node in nodes:
            for operand, expected in self._list_requirements(node, depth):
                position = positions.get(operand.variable) if isinstance(operand, ast.Identifier) else None
                if position is not None and (needs[position] is None or expected in ("string", _LIST)):
                    needs[position] = Requirement(expected, node)
        for variable, position in positions.items():
            if (need := needs[position]) and need.type == RECORD:
                needs[position] = need._replace(type=_describe_fields(variable, nodes))
        return needs

    def infer_result(self, function: ast.FunctionAST) -> Requirement | None:
        return next(
            (Requirement(made, value) for value in list_results(function) if (made := self.infer_value(value))), None
        )

    def infer_value(self, node: ast.Node | None, depth: int = 0) -> str | None:
        if depth > _MAX_DEPTH:
            return None
        match resolve_constant(node):
            case ast.Literal(value=str()) | ast.TemplateLiteral() | ast.UnaryExpression(operator="typeof"):
                return "string"
            case ast.ArrayExpression() | ast.NewExpression(callee=ast.Identifier(name="Array")):
                return _LIST
            case ast.NewExpression(callee=ast.Identifier(name="Promise", variable=None)):
                return None  # The host gets its value.
            case ast.NewExpression(callee=ast.Identifier(name=name, variable=variable)):
                return name if variable or name in ELEMENTS else RECORD
            case ast.ObjectExpression() | ast.NewExpression():
                return RECORD
            case ast.FunctionAST() | ast.ClassAST():
                return FUNCTION
            case ast.BinaryExpression(operator="+", left=left, right=right):
                return "string" if self.infer_value(right, depth + 1) or self.infer_value(left, depth + 1) else None
            case ast.ConditionalExpression(consequent=first, alternate=second):
                return self._infer_common([first, second], depth + 1)
            case ast.CallExpression(callee=ast.Identifier(name="String", variable=None)):
                return "string"
            case ast.CallExpression(callee=ast.MemberExpression(property=ast.Identifier(name=name), computed=False)):
                return "string" if name in _STRING_RETURNING_METHODS else None
            case ast.CallExpression(callee=callee) if isinstance(function := resolve_constant(callee), ast.FunctionAST):
                if function not in self._calls:
                    self._calls[function] = None
                    self._calls[function] = self._infer_common(list_results(function), depth + 1)
                return self._calls[function]
        return None

    def _infer_common(self, choices: list[ast.Node], depth: int) -> str | None:
        """Where one choice may be a number, the caller may know that it is the one."""
        types = [self.infer_value(choice, depth) for choice in choices]
        return types[0] if types and all(types) else None

    def _list_requirements(self, node: ast.Node, depth: int) -> Iterator[tuple[ast.Node, str]]:
        """The operands of a node that a number can't sensibly be."""
        match node:
            case ast.MemberExpression(computed=True):
                yield node.object, "Float64Array"
            case ast.MemberExpression(property=ast.Identifier(name=name)) if name not in _NUMBER_MEMBERS:
                yield node.object, _infer_member_owner(name)
            case ast.ForOfStatement(right=iterated) | ast.SpreadElement(argument=iterated):
                yield iterated, _LIST
            case ast.VariableDeclarator(init=ast.Node() as value) if need := _infer_pattern(node.id):
                yield value, need.type
            case ast.CallExpression() | ast.NewExpression():
                yield node.callee, FUNCTION
                if isinstance(callee := resolve_constant(node.callee), ast.FunctionAST):
                    needs = zip(node.arguments, self.infer_parameters(callee, depth + 1), strict=False)
                    for argument, need in needs:
                        if need and not isinstance(need.evidence, ast.RestElement):
                            yield argument, need.type


def _describe_fields(variable: Variable, nodes: list[ast.Node]) -> str:
    """The text of an object type with the fields that these nodes read from the variable."""
    accesses = [node for node in nodes if isinstance(node, ast.MemberExpression)]
    fields: dict[ast.Node, str] = {
        node: node.property.name
        for node in accesses
        if getattr(node.object, "variable", None) is variable and isinstance(node.property, ast.Identifier)
    }
    types = dict.fromkeys(fields.values(), "number")
    for node in accesses:
        if node.object in fields and (name := ast.get_key_name(node.property, node.computed)) not in _NUMBER_MEMBERS:
            owner = _infer_member_owner(name or "length")
            types[fields[node.object]] = {"Float64Array": _LIST, RECORD: f"{{ {name}: number }}"}.get(owner, owner)
    return "{ " + ", ".join(f"{name}: {text}" for name, text in types.items()) + " }" if types else RECORD


def list_results(function: ast.FunctionAST) -> list[ast.Node]:
    """The expressions that a function returns, with each arm of a conditional by itself."""
    returned = [node.argument for node in walk_own_nodes(function) if isinstance(node, ast.ReturnStatement)]
    pending = returned[::-1] if isinstance(function.body, ast.BlockStatement) else [function.body]
    results: list[ast.Node] = []
    while pending:
        if isinstance(value := pending.pop(), ast.ConditionalExpression):
            pending += [value.alternate, value.consequent]
        elif value:
            results.append(value)
    return results


def _find_tested_operand(node: ast.Node) -> ast.Node | None:
    match node:
        case (
            ast.UnaryExpression(operator="typeof", argument=tested)
            | ast.BinaryExpression(operator="instanceof", left=tested)
        ):
            return tested
        case ast.CallExpression(
            callee=ast.MemberExpression(property=ast.Identifier(name="isArray")), arguments=[tested]
        ):
            return tested
    return None


def _infer_member_owner(name: str) -> str:
    if name in _STRING_MEMBERS or (name in _STRING_RETURNING_METHODS and name != "join"):
        return "string"
    if name in _LIST_MEMBERS:
        return _LIST
    return "Float64Array" if name in _ARRAY_MEMBERS or name == "join" else RECORD


def _infer_pattern(pattern: ast.Node) -> Requirement | None:
    if isinstance(pattern, ast.ArrayPattern | ast.RestElement):
        return Requirement(_LIST, pattern)
    return Requirement(RECORD, pattern) if isinstance(pattern, ast.ObjectPattern) else None
