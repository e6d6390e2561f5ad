"""The part of the tree builder that turns expressions into patterns.

`[a, b]` is read as an array until an `=`, `=>`, `in` or `of` shows that it was a pattern. Parentheses decide what may
be converted, so they are counted here.
"""

from jsvm.diagnostics import CompileError
from jsvm.syntax import ast
from jsvm.syntax.ast import Expression
from jsvm.syntax.limits import make_nesting_error
from jsvm.syntax.parse.scanner import Scanner


class PatternBuilder:
    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._parentheses: dict[Expression, int] = {}  # How many pairs enclose an expression.

    def _make_error(self, node: ast.Node, message: str, suggestion: str | None = None) -> CompileError:
        return self._scanner.error(node.start, node.end, message, suggestion)

    def parenthesized(self, start: int, end: int, inner: Expression) -> Expression:
        self._parentheses[inner] = self._parentheses.get(inner, 0) + 1
        return inner

    def rest_element(self, start: int, end: int, argument: Expression) -> ast.RestElement:
        if self._scanner.text.startswith(",", self._scanner.find_token_start(end)):
            raise self._scanner.error(start, end, "a rest element must come last, with no comma after it")
        return ast.RestElement(start, end, argument)

    def _convert_target(self, node: Expression, is_parameter: bool = False) -> ast.Pattern:
        """Read an expression again as a pattern. What is no valid target stays as it is, for `early_errors`."""
        if node in self._parentheses:
            if is_parameter:
                raise self._make_error(node, "a parameter can't be in parentheses")
            return node
        try:
            if type(node) is ast.ArrayExpression:
                elements = [item and self._convert_element(item, is_parameter) for item in node.elements]
                return ast.ArrayPattern(node.start, node.end, elements)
            if type(node) is ast.ObjectExpression:
                properties = [self._convert_property(item, is_parameter) for item in node.properties]
                return ast.ObjectPattern(node.start, node.end, properties)
            if is_parameter:
                self._check_converted_parameter(node)
        except RecursionError:
            raise make_nesting_error(self._scanner.source, node.start) from None
        return node

    def _check_converted_parameter(self, node: ast.Node | None) -> None:
        """In `([(a)] = b) => c`, the pattern was made while it could still have been an assignment's."""
        if node in self._parentheses:
            raise self._make_error(node, "a parameter can't be in parentheses")
        match node:
            case ast.ArrayPattern() | ast.ObjectPattern() | ast.RestElement():
                for child in ast.children(node):
                    self._check_converted_parameter(child)
            case ast.Property(value=inner) | ast.AssignmentPattern(left=inner):
                self._check_converted_parameter(inner)

    def _convert_element(self, node: Expression, is_parameter: bool) -> ast.Pattern:
        if type(node) is ast.SpreadElement:
            return self.rest_element(node.start, node.end, self._convert_target(node.argument, is_parameter))
        if type(node) is ast.AssignmentExpression and node.operator == "=" and node not in self._parentheses:
            return ast.AssignmentPattern(
                node.start, node.end, self._convert_target(node.left, is_parameter), node.right
            )
        return self._convert_target(node, is_parameter)

    def _convert_property(
        self, node: ast.Property | ast.SpreadElement, is_parameter: bool
    ) -> ast.Property | ast.RestElement:
        if isinstance(node, ast.SpreadElement):
            return self.rest_element(node.start, node.end, self._convert_target(node.argument, is_parameter))
        node.value = self._convert_element(node.value, is_parameter)
        return node
