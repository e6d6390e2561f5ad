"""Converts between the syntax tree and ESTree, the JSON form that other JavaScript tools share.

`to_estree` gives what acorn gives, positions aside. `from_estree` accepts only trees that the parser
could have made. Both recurse, to the depth that `limits` allows.
"""

import annotationlib
import json
import math
import re
from functools import cache
from typing import Any, NoReturn

from jsvm.diagnostics import CompileError
from jsvm.syntax import ast
from jsvm.syntax.checks.early_errors import check_early_errors
from jsvm.syntax.limits import MAX_NESTING, make_nesting_error
from jsvm.syntax.parse.literals import to_code_points, to_code_units
from jsvm.syntax.parse.scanner import is_name
from jsvm.syntax.source import Source, Span

Json = dict[str, Any]

# ESTree's types that share one class here, with the `form` that tells them apart.
_FORMS: dict[str, tuple[type[ast.Node], str]] = {
    "FunctionDeclaration": (ast.FunctionAST, "declaration"),
    "FunctionExpression": (ast.FunctionAST, "expression"),
    "ArrowFunctionExpression": (ast.FunctionAST, "arrow"),
    "ClassDeclaration": (ast.ClassAST, "declaration"),
    "ClassExpression": (ast.ClassAST, "expression"),
}
_FORM_TYPES = {form: name for name, form in _FORMS.items()} | {(ast.FunctionAST, "method"): "FunctionExpression"}
_KEYS = {
    "is_async": "async",
    "is_await": "await",
    "is_generator": "generator",
    "source_type": "sourceType",
    "super_class": "superClass",
}


def to_estree(node: ast.Node) -> Json:
    """A node as data for `json.dumps`. A value that JSON can't hold is null, and is known by its `raw` text."""
    name = _FORM_TYPES[type(node), node.form] if isinstance(node, ast.FunctionAST | ast.ClassAST) else None
    result: Json = {"type": name or type(node).__name__, "start": node.start, "end": node.end}
    for field in node.fields:
        if field != "form":
            result[_KEYS.get(field, field)] = _to_json(getattr(node, field))
    match node:
        case ast.FunctionAST():
            result["expression"] = not isinstance(node.body, ast.BlockStatement)
        case ast.UnaryExpression():
            result["prefix"] = True
        case ast.TemplateElement():
            result["value"] = {"raw": result.pop("raw"), "cooked": result.pop("cooked")}
        case ast.Literal(regex=(pattern, flags)):
            result["regex"] = {"pattern": to_code_points(pattern), "flags": flags}
        case ast.Literal(bigint=str()):
            result["bigint"] = node.bigint
        case ast.ExpressionStatement(directive=str()):
            result["directive"] = node.directive
    return result


def _to_json(value: object) -> object:
    match value:
        case ast.Node():
            return to_estree(value)
        case list():
            return [_to_json(item) for item in value]
        case str():
            return to_code_points(value)
        case float() if math.isinf(value):
            return None
        case float() if value.is_integer() and value < 2**53:
            return int(value)
    return value


def from_estree(source: Source, is_commonjs: bool = False) -> ast.Program:
    """The program in a file of ESTree JSON. A node's offsets are those of its object in that file."""
    spans = iter(_list_object_spans(source))

    def locate(data: Json) -> _Object:
        located = _Object(data)
        located.span = next(spans)
        return located

    try:
        document = json.loads(source.text, object_hook=locate, parse_int=float)
        program = _Reader(source).node(document, frozenset({"Program"}))
    except json.JSONDecodeError as error:
        raise CompileError.at(Span(source, error.pos, error.pos), f"invalid JSON: {error.msg}") from None
    except RecursionError:
        raise make_nesting_error(source, 0) from None
    assert isinstance(program, ast.Program)
    check_early_errors(program, source, is_commonjs and program.source_type == "script")
    return program


class _Object(dict[str, Any]):
    span: tuple[int, int]


def _list_object_spans(source: Source) -> list[tuple[int, int]]:
    """Where each JSON object is, in the order they close, which is the order in which the decoder makes them."""
    spans = []
    opened = []
    for match in re.finditer(r'"(?:[^"\\]++|\\.)*+"?|([{\[])|([}\]])', source.text):
        if match[1]:
            opened.append(match.start())
            if len(opened) > 4 * MAX_NESTING:  # The decoder recurses on the C stack.
                raise make_nesting_error(source, match.start())
        elif match[2] and opened:
            start = opened.pop()
            if match[2] == "}":
                spans.append((start, match.end()))
    return spans


# What a field may hold is read off its annotation in `ast`, with the corrections below where that is too loose.

_CLASSES: dict[str, type[ast.Node]] = {
    name: value for name, value in vars(ast).items() if isinstance(value, type) and issubclass(value, ast.Node)
} | {name: node_class for name, (node_class, _) in _FORMS.items()}
_OTHER_EXPRESSIONS = {"Identifier", "Literal", "TemplateLiteral", "MetaProperty"}
_GROUPS = {
    "Expression": {name for name in _CLASSES if name.endswith("Expression")} - {"Expression"} | _OTHER_EXPRESSIONS,
    "Statement": {name for name in _CLASSES if name.endswith(("Statement", "Declaration"))} - {"Statement"},
    "Pattern": {"Identifier", "MemberExpression", "ArrayPattern", "ObjectPattern", "AssignmentPattern"},
    "FunctionAST": {"FunctionDeclaration"},
    "ClassAST": {"ClassDeclaration"},
}
_HINTS = {
    "ArrayExpression.elements": "list[Expression | SpreadElement | None]",
    "ArrayPattern.elements": "list[Pattern | RestElement | None]",
    "BinaryExpression.left": "Expression | PrivateIdentifier",
    "CallExpression.arguments": "list[Expression | SpreadElement]",
    "CallExpression.callee": "Expression | Super",
    "ChainExpression.expression": "MemberExpression | CallExpression",
    "ExportDefaultDeclaration.declaration": "Expression | FunctionAST | ClassAST",
    "FunctionAST.params": "list[Pattern | RestElement]",
    "MemberExpression.object": "Expression | Super",
    "MemberExpression.property": "Expression | PrivateIdentifier",
    "MethodDefinition.key": "Expression | PrivateIdentifier",
    "MethodDefinition.value": "FunctionExpression",
    "NewExpression.arguments": "list[Expression | SpreadElement]",
    "Property.value": "Expression | Pattern",
    "PropertyDefinition.key": "Expression | PrivateIdentifier",
}
_ARITHMETIC = "+ - * / % ** << >> >>> & | ^"
_CHOICES = {
    "AssignmentExpression.operator": " ".join(f"{operator}=" for operator in f" {_ARITHMETIC} && || ??".split(" ")),
    "BinaryExpression.operator": f"{_ARITHMETIC} == != === !== < > <= >= in instanceof",
    "LogicalExpression.operator": "&& || ??",
    "MethodDefinition.kind": "constructor method get set",
    "Program.source_type": "module script",
    "Property.kind": "init get set",
    "UnaryExpression.operator": "+ - ! ~ typeof void delete",
    "UpdateExpression.operator": "++ --",
    "VariableDeclaration.kind": "var let const using await_using",
}


@cache
def _get_field_hints(class_name: str) -> dict[str, str]:
    return annotationlib.get_annotations(_CLASSES[class_name], format=annotationlib.Format.STRING)


@cache
def _get_allowed_types(hint: str) -> frozenset[str]:
    names = hint.removeprefix("list[").removesuffix("]").split(" | ")
    return frozenset(member for name in names for member in _GROUPS.get(name, (name,)))


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._path: list[str | int] = []
        self._span = (0, 0)
        self._unchained: dict[ast.Node, None] = {}  # Optional links whose ChainExpression has not been met.

    def _fail(self, problem: str, *keys: str) -> NoReturn:
        steps = [f"[{step}]" if isinstance(step, int) else f".{step}" for step in (*self._path, *keys)]
        raise CompileError.at(Span(self._source, *self._span), f"invalid ESTree at ${''.join(steps)}: {problem}")

    def node(self, data: object, allowed: frozenset[str]) -> ast.Node | None:
        if data is None and "None" in allowed:
            return None
        if not isinstance(data, _Object):
            self._fail("expected a node")
        outer_span, self._span = self._span, data.span
        name = data.get("type")
        if not isinstance(name, str) or name not in _CLASSES:
            self._fail(f"unknown node type {json.dumps(name)}" if isinstance(name, str) else "a node needs a type")
        if name not in allowed:
            self._fail(f"{name} is not allowed here")
        node: ast.Node
        if name == "Literal":
            node = self._read_literal(data)
        elif name == "TemplateElement":
            node = self._read_template_element(data)
        else:
            node_class = _CLASSES[name]
            values = [
                _FORMS[name][1] if field == "form" else self._read_field(data, node_class, field)
                for field in node_class.fields
            ]
            node = node_class(*data.span, *values)
            self._complete(node, data)
        if problem := _find_inconsistency(node):
            self._fail(problem)
        self._span = outer_span
        return node

    def _read_field(self, data: Json, node_class: type[ast.Node], field: str) -> Any:
        key, qualified = _KEYS.get(field, field), f"{node_class.__name__}.{field}"
        hint = _HINTS.get(qualified) or _get_field_hints(node_class.__name__)[field]
        # Older versions of ESTree lack some flags and lists.
        value = data.get(key, {"attributes": [], "sourceType": "script"}.get(key, False if hint == "bool" else None))
        self._path.append(key)
        if hint == "bool":
            if not isinstance(value, bool):
                self._fail("expected true or false")
        elif qualified in _CHOICES:
            if value not in (choices := [choice.replace("_", " ") for choice in _CHOICES[qualified].split()]):
                self._fail(f"expected one of {', '.join(choices)}")
        elif hint == "str":
            if not isinstance(value, str) or not is_name(value):
                self._fail("expected an identifier's name")
            value = to_code_units(value)
        elif hint.startswith("list["):
            value = self._read_list(value, _get_allowed_types(hint))
        else:
            value = self.node(value, _get_allowed_types(hint))
        self._path.pop()
        return value

    def _read_list(self, items: object, allowed: frozenset[str]) -> list[ast.Node | None]:
        if not isinstance(items, list):
            self._fail("expected an array")
        nodes = []
        for index, item in enumerate(items):
            self._path.append(index)
            nodes.append(self.node(item, allowed))
            self._path.pop()
        return nodes

    def _read_text(self, data: object, *keys: str) -> str:
        for key in keys:
            data = data.get(key) if isinstance(data, dict) else None
        if not isinstance(data, str):
            self._fail("expected a string", *keys)
        return to_code_units(data)

    def _read_literal(self, data: _Object) -> ast.Literal:
        value = data.get("value")
        raw = to_code_points(self._read_text(data, "raw")) if data.get("raw") is not None else ""
        if data.get("regex") is not None:
            pattern, flags = self._read_text(data, "regex", "pattern"), self._read_text(data, "regex", "flags")
            return ast.Literal(*data.span, None, raw or f"/{pattern}/{flags}", regex=(pattern, flags))
        if data.get("bigint") is not None:
            digits = self._read_text(data, "bigint")
            return ast.Literal(*data.span, None, raw or f"{digits}n", bigint=digits)
        if "value" not in data or isinstance(value, dict | list) or (isinstance(value, float) and not value >= 0):
            self._fail("expected a string, a boolean, null or a number that is not negative", "value")
        if value is None and raw.lstrip(".")[:1].isdigit():
            value = math.inf  # The one number that JSON writes as null.
        return ast.Literal(
            *data.span, to_code_units(value) if isinstance(value, str) else value, raw or json.dumps(value)
        )

    def _read_template_element(self, data: _Object) -> ast.TemplateElement:
        raw = self._read_text(data, "value", "raw")
        cooked = self._read_text(data, "value", "cooked") if data["value"].get("cooked") is not None else None
        return ast.TemplateElement(*data.span, cooked, raw, self._read_field(data, ast.TemplateElement, "tail"))

    def _complete(self, node: ast.Node, data: Json) -> None:
        """Set and validate what depends on the children of `node`: directives, methods and optional chains."""
        match node:
            case ast.ExpressionStatement(expression=ast.Literal(value=str())) if data.get("directive") is not None:
                node.directive = to_code_points(self._read_text(data, "directive"))
            case ast.MethodDefinition() | ast.Property() if _is_method(node):
                if not isinstance(node.value, ast.FunctionAST) or node.value.form != "expression" or node.value.id:
                    self._fail("expected a FunctionExpression without a name", "value")
                node.value.form = "method"
            case ast.MemberExpression(optional=True) | ast.CallExpression(optional=True):
                self._unchained[node] = None
            case ast.ChainExpression(expression=link):
                while isinstance(link, ast.MemberExpression | ast.CallExpression):
                    self._unchained.pop(link, None)
                    link = link.object if isinstance(link, ast.MemberExpression) else link.callee
            case ast.Program() if self._unchained:
                orphan = next(iter(self._unchained))
                self._span = orphan.start, orphan.end
                self._fail("an optional member or call is not in a ChainExpression")


def _is_method(member: ast.Property | ast.MethodDefinition) -> bool:
    return isinstance(member, ast.MethodDefinition) or member.method or member.kind != "init"


def _find_inconsistency(node: ast.Node) -> str | None:
    """An error message if the fields of `node`, each valid alone, contradict each other."""
    match node:
        case ast.MemberExpression() if not _is_key(node.property, node.computed, ast.Identifier):
            return "the property does not agree with 'computed'"
        case ast.Property() | ast.MethodDefinition() | ast.PropertyDefinition() if not _is_key(
            node.key, node.computed, ast.Identifier, ast.Literal
        ):
            return "the key does not agree with 'computed'"
        case ast.MethodDefinition(kind="constructor" | "method") if (node.kind == "constructor") != (
            ast.get_key_name(node.key, node.computed) == "constructor" and not node.static
        ):
            return "the key does not agree with 'kind'"
        case ast.FunctionAST(form="arrow") if node.id or node.is_generator:
            return "an arrow function has no name and is no generator"
        case ast.FunctionAST() if node.form != "arrow" and not isinstance(node.body, ast.BlockStatement):
            return "the body must be a BlockStatement"
        case ast.TemplateLiteral() if len(node.quasis) != len(node.expressions) + 1:
            return "there must be one more of 'quasis' than of 'expressions'"
        case ast.TryStatement(handler=None, finalizer=None):
            return "a handler or a finalizer is needed"
        case ast.VariableDeclaration(declarations=[]) | ast.SequenceExpression(expressions=[]):
            return "the list can't be empty"
        case ast.YieldExpression(argument=None, delegate=True):
            return "an argument is needed"
        case ast.ExportNamedDeclaration(declaration=ast.Node()) if node.specifiers or node.source:
            return "a declaration can't be exported with specifiers or a source"
        case (
            ast.ImportDeclaration()
            | ast.ImportAttribute()
            | ast.ImportSpecifier()
            | ast.ExportNamedDeclaration()
            | ast.ExportAllDeclaration()
            | ast.ExportSpecifier()
        ) if any(isinstance(child, ast.Literal) and not isinstance(child.value, str) for child in ast.children(node)):
            return "a literal here must be a string"
    return None


def _is_key(key: ast.Expression, computed: bool, *plain_forms: type) -> bool:
    if isinstance(key, ast.PrivateIdentifier):
        return not computed
    if isinstance(key, ast.Literal) and (key.regex or (not isinstance(key.value, str | float) and not key.bigint)):
        return computed
    return computed or isinstance(key, plain_forms)
