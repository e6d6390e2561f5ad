"""Checks a package's `"sideEffects": false` against its code: finds the state that evaluating a module writes.

The analysis is syntactic. It follows the calls that the top level makes by name, through imports, and collects writes
to module-level variables and to the objects that they name. Console output and writes to globals count as `None`.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from jsvm.syntax import ast
from jsvm.syntax.modules.records import Module
from jsvm.syntax.scopes.variables import Variable, VariableKind

# fmt: off
_MUTATING_METHODS = frozenset([
    "add", "clear", "copyWithin", "delete", "fill", "pop", "push", "reverse", "set", "shift", "sort", "splice",
    "unshift",
])
# fmt: on
_MUTATING_FUNCTIONS = frozenset(["assign", "defineProperties", "defineProperty", "freeze", "seal", "setPrototypeOf"])


class _Summary(NamedTuple):
    """What running one function or top level does directly."""

    written: set[Module | None]
    callees: list[ast.Node]


class EffectAnalysis:
    """`resolve_import` gives the variable that an import refers to, or None if it is not a variable."""

    def __init__(self, resolve_import: Callable[[Variable], Variable | None]) -> None:
        self._resolve_import = resolve_import
        self._summaries: dict[ast.Node, _Summary] = {}

    def find_written_modules(self, module: Module) -> set[Module | None]:
        """The other modules whose state evaluating `module` may write; None stands for global state."""
        written: set[Module | None] = set()
        visited: set[ast.Node] = set()
        worklist: list[ast.Node] = [module.program]
        while worklist:
            code = worklist.pop()
            if code not in visited:
                visited.add(code)
                if code not in self._summaries:
                    self._summaries[code] = self._summarize(code)
                written |= self._summaries[code].written
                worklist += self._summaries[code].callees
        return written - {module}

    def _summarize(self, code: ast.Node) -> _Summary:
        summary = _Summary(set(), [])
        for node in _walk_executed_nodes(code):
            match node:
                case (
                    ast.AssignmentExpression(left=target)
                    | ast.UpdateExpression(argument=target)
                    | ast.UnaryExpression(operator="delete", argument=target)
                ):
                    self._record_write(target, summary)
                case ast.CallExpression() | ast.NewExpression():
                    self._record_call(node, summary, is_top_level=isinstance(code, ast.Program))
        return summary

    def _record_call(self, call: ast.CallExpression | ast.NewExpression, summary: _Summary, is_top_level: bool) -> None:
        callee = call.callee
        if isinstance(callee, ast.MemberExpression):
            method, root = ast.get_key_name(callee.property, callee.computed), _find_root(callee)
            global_name = root.name if root and root.variable is None else None
            if global_name in ("Object", "Reflect"):
                if method in _MUTATING_FUNCTIONS and call.arguments:
                    self._record_write(call.arguments[0], summary)
            elif global_name == "console" or (not global_name and method in _MUTATING_METHODS):
                self._record_write(callee.object, summary)
            elif is_top_level and root and _is_stateful(self._resolve_value(root)):
                self._record_write(root, summary)
        for operand in (callee, *call.arguments):
            value = self._resolve_value(operand)
            if isinstance(value, ast.FunctionAST | ast.ClassAST):
                summary.callees.append(value)
            elif is_top_level and _is_stateful(value):
                self._record_write(operand, summary)  # The callee may write through its parameter.

    def _record_write(self, target: ast.Node, summary: _Summary) -> None:
        if root := _find_root(target):
            if root.variable is None:
                summary.written.add(None)
            elif (variable := self._resolve(root)) and variable.is_module_level:
                summary.written.add(variable.module)

    def _resolve_value(self, node: ast.Node) -> ast.Node | None:
        """`node` itself or, for a name, the only expression that its variable is given."""
        variable = self._resolve(node) if isinstance(node, ast.Identifier) else None
        return variable.value if variable else node

    def _resolve(self, name: ast.Identifier) -> Variable | None:
        variable: Variable | None = name.variable
        return self._resolve_import(variable) if variable and variable.kind is VariableKind.IMPORT else variable


def _walk_executed_nodes(code: ast.Node) -> Iterator[ast.Node]:
    """The nodes of `code`, without the functions nested in it. A class's methods count as its own code."""
    worklist = ast.children(code)
    while worklist:
        node = worklist.pop()
        yield node
        if not isinstance(node, ast.FunctionAST) or (isinstance(code, ast.ClassAST) and node.form == "method"):
            worklist += ast.children(node)


def _is_stateful(value: ast.Node | None) -> bool:
    return isinstance(value, ast.ObjectExpression | ast.ArrayExpression | ast.NewExpression | ast.ClassAST)


def _find_root(node: ast.Node) -> ast.Identifier | None:
    """The `a` of `a.b[c]`."""
    while isinstance(node, ast.MemberExpression):
        node = node.object
    return node if isinstance(node, ast.Identifier) else None
