"""Presents TypeScript's annotations as JSDoc tags, so that both reach signatures through the same code."""

from collections.abc import Iterable, Iterator

from jsvm.abi.jsdoc import Doc, Tag
from jsvm.abi.usage import list_results
from jsvm.syntax import ast
from jsvm.syntax.modules.records import Module
from jsvm.syntax.scopes.variables import Variable
from jsvm.syntax.source import Span
from jsvm.syntax.typescript.type_info import TypeInfo

type _Type = Span | str  # An annotation, or the name of a type that the code makes evident.

_RECURSIVE = "never"  # The type of a call to a function whose result is being inferred.
_LITERAL_TYPES = {str: "string", float: "number", bool: "boolean"}
_UNARY_TYPES = {"!": "boolean", "delete": "boolean", "typeof": "string", "+": "number", "void": "void"}
_COMPARISONS = ("==", "!=", "===", "!==", "<", "<=", ">", ">=", "in", "instanceof")
_CONVERSIONS = {"Number": "number", "String": "string", "Boolean": "boolean", "BigInt": "bigint"}


class TypeScriptTags:
    """The tags for the nodes of one module. A missing annotation is inferred where the code makes it evident."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._types: TypeInfo = module.program.types
        self._inferred: dict[ast.Node, _Type | None] = {}

    def annotate(self, doc: Doc, nodes: Iterable[ast.Node]) -> Doc:
        """`doc` with the types of the first of `nodes` that has any. As in tsc, its own types are ignored."""
        tags = next(filter(None, map(self._list_tags, nodes)), [])
        texts = {(tag.kind, tag.name): tag.text for tag in doc.tags}
        others = [tag for tag in doc.tags if tag.kind not in ("param", "returns", "type", "template")]
        return Doc(doc.text, (*(tag._replace(text=texts.get((tag.kind, tag.name), "")) for tag in tags), *others))

    def _list_tags(self, node: ast.Node) -> list[Tag]:
        """What the annotations on a function, class member, declarator or `this.name = value` say."""
        node = self._find_field(node) or node
        tags = [Tag("private", None, "", "", self._module.span(node))] if node in self._types.non_public else []
        value = node.value if isinstance(node, ast.MethodDefinition | ast.PropertyDefinition) else node
        if isinstance(node, ast.VariableDeclarator):
            value, node = node.init or node, node.id
        if isinstance(node, ast.FunctionAST) or (
            isinstance(value, ast.FunctionAST) and node not in self._types.annotations
        ):
            assert isinstance(value, ast.FunctionAST)
            tags += self._list_function_tags(value)
        elif declared := self._types.annotations.get(node) or (value and value is not node and self._infer(value)):
            tags.append(self._make_tag("type", declared, node))
        return tags

    def lacks_result_type(self, function: ast.FunctionAST) -> bool:
        """Whether the result is unknown, and the function has inputs other than numbers that it could come from."""
        inputs = (self._types.annotations.get(_strip_default(each)) for each in function.params)
        has_other_inputs = function.scope.this or any(span and span.text != "number" for span in inputs)
        return bool(has_other_inputs) and self._infer_declared(function) is None

    def _list_function_tags(self, function: ast.FunctionAST) -> Iterator[Tag]:
        if parameters := self._types.type_parameters.get(function):
            yield self._make_tag("template", parameters, function)
        for parameter in function.params:
            pattern = _strip_default(parameter)
            name = pattern.name if isinstance(pattern, ast.Identifier) else ""
            default = parameter.right if isinstance(parameter, ast.AssignmentPattern) else None
            if declared := self._types.annotations.get(pattern) or self._infer(default):
                yield self._make_tag("param", declared, pattern, name)
            else:
                yield Tag("param", None, name, "", self._module.span(pattern))
        if (result := self._infer_declared(function)) not in (None, _RECURSIVE):
            assert result is not None
            yield self._make_tag("returns", result, function.id or function)

    def _make_tag(self, kind: str, declared: _Type, node: ast.Node, name: str = "") -> Tag:
        span = declared if isinstance(declared, Span) else Span(self._module.source, node.start, node.start)
        return Tag(kind, span, name, "", span, _get_text(declared), node in self._types.optional)

    def _find_field(self, node: ast.Node) -> ast.Node | None:
        """The field or parameter property, as it was written, that `node` defines, reads or assigns."""
        match node.left if isinstance(node, ast.AssignmentExpression) else node:
            case (
                ast.MemberExpression(object=ast.ThisExpression(), property=key)
                | ast.PropertyDefinition(static=False, key=key) as member
            ):
                classes = (each for each in self._types.fields if each.start <= node.start < each.end)
                innermost = max(classes, key=lambda each: each.start, default=None)
                name = ast.get_key_name(key, member.computed)
                return self._types.fields[innermost].get(name) if innermost and name else None
        return None

    def _infer_declared(self, node: ast.Node, value: ast.Node | None = None) -> _Type | None:
        """The type of a function's result, or of a variable or field whose initial value is `value`."""
        if node in self._types.annotations:
            return self._types.annotations[node]
        if node not in self._inferred:
            self._inferred[node] = _RECURSIVE
            if isinstance(node, ast.FunctionAST):
                self._inferred[node] = None if node.is_generator else self._unify(list_results(node), "void")
            else:
                self._inferred[node] = self._infer(value)
        return self._inferred[node]

    def _infer(self, node: ast.Node | None) -> _Type | None:
        match node:
            case ast.Literal():
                return "bigint" if node.bigint else _LITERAL_TYPES.get(type(node.value))
            case ast.TemplateLiteral():
                return "string"
            case ast.Identifier(variable=Variable(declaration=ast.Node() as declaration) as variable):
                return self._infer_declared(declaration, getattr(variable.definition, "init", None))
            case ast.MemberExpression() if field := self._find_field(node):
                return self._infer_declared(field, getattr(field, "value", None))
            case ast.MemberExpression(property=ast.Identifier(name="length" | "size"), computed=False):
                return "number"
            case ast.ConditionalExpression():
                return self._unify([node.consequent, node.alternate])
            case ast.LogicalExpression():
                return self._unify([node.left, node.right])
            case ast.UnaryExpression(operator=operator) if operator in _UNARY_TYPES:
                return _UNARY_TYPES[operator]
            case ast.BinaryExpression(operator=operator) if operator in _COMPARISONS:
                return "boolean"
            case ast.UnaryExpression() | ast.UpdateExpression() | ast.BinaryExpression():
                operands = {_get_text(self._infer(each) or "") for each in ast.children(node)} - {_RECURSIVE}
                if node.operator == "+" and operands - {"number", "bigint"}:
                    return "string" if "string" in operands else None
                return "bigint" if "bigint" in operands else "number"
            case ast.CallExpression(callee=ast.MemberExpression(object=ast.Identifier(name="Math", variable=None))):
                return "number"
            case ast.CallExpression(callee=ast.Identifier(name=name, variable=None)):
                return _CONVERSIONS.get(name)
            case ast.CallExpression(callee=ast.Identifier(variable=Variable(value=ast.FunctionAST() as function))):
                is_plain = not function.is_async and function not in self._types.type_parameters
                return self._infer_declared(function) if is_plain else None
            case ast.NewExpression(callee=ast.Identifier(name=name, variable=Variable(value=ast.ClassAST()))):
                return name
        return None

    def _unify(self, nodes: Iterable[ast.Node], default: _Type | None = None) -> _Type | None:
        """The one type that all of `nodes` have."""
        types = {_get_text(each or ""): each for each in map(self._infer, nodes)}
        if len(types) > 1:
            types.pop(_RECURSIVE, None)
        return next(iter(types.values()), default) if len(types) <= 1 else None


def _strip_default(parameter: ast.Pattern) -> ast.Node:
    return parameter.left if isinstance(parameter, ast.AssignmentPattern) else parameter


def _get_text(declared: _Type) -> str:
    return declared if isinstance(declared, str) else declared.text
