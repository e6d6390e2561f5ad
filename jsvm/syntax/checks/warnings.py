"""Warnings about code that is valid but probably wrong, for `jsvm check`. Only the user's own files get them."""

from collections.abc import Iterator, Sequence

from jsvm.diagnostics import Diagnostic
from jsvm.syntax import ast
from jsvm.syntax.modules.graph import ModuleGraph
from jsvm.syntax.modules.records import Module
from jsvm.syntax.scopes.variables import Scope, Variable, VariableKind

_UNUSED_KINDS = {
    VariableKind.VAR: "variable",
    VariableKind.LET: "variable",
    VariableKind.CONST: "constant",
    VariableKind.CLASS: "class",
    VariableKind.FUNCTION: "function",
    VariableKind.IMPORT: "import",
}
_JUMPS = (ast.ReturnStatement, ast.ThrowStatement, ast.BreakStatement, ast.ContinueStatement)


def find_warnings(graph: ModuleGraph) -> list[Diagnostic]:
    """In source order for each file. Run it after `check_subset`, which loads the files that are required."""
    warnings: list[Diagnostic] = []
    for module in graph.modules:
        if module.is_own:
            warnings += sorted(_Checker(graph, module).run(), key=lambda found: found.span.start if found.span else 0)
    return warnings


class _Checker:
    def __init__(self, graph: ModuleGraph, module: Module) -> None:
        self.graph = graph
        self.module = module
        self.optional_parameters: dict[ast.FunctionAST, set[Variable]] = {}
        self.rest_siblings: set[ast.Node] = set()

    def _warn(self, name: str, node: ast.Node, message: str, suggestion: str) -> Diagnostic:
        return Diagnostic("warning", message, self.module.span(node), suggestion=suggestion, id=name)

    def run(self) -> Iterator[Diagnostic]:
        scopes: list[Scope] = []
        for node in ast.walk(self.module.program):
            if scope := getattr(node, "scope", None):
                scopes.append(scope)
            match node:
                case ast.Program() | ast.BlockStatement() | ast.StaticBlock():
                    yield from self._check_unreachable(node.body)
                case ast.SwitchCase():
                    yield from self._check_unreachable(node.consequent)
                case ast.CallExpression() | ast.NewExpression() if not self.module.is_typescript:
                    yield from self._check_call(node)
                case ast.ObjectPattern(properties=[*others, ast.RestElement()]):
                    self.rest_siblings.update(other.value for other in others if isinstance(other, ast.Property))
            if error := self._find_certain_throw(node):
                yield self._warn("always-throws", node, *error)
        for scope in [] if self.module.is_typescript else scopes:  # Erased types may use a name, or make it optional.
            yield from self._check_unused(scope)

    # Unused variables

    def _check_unused(self, scope: Scope) -> Iterator[Diagnostic]:
        module = self.module
        # An entry with no exports of its own exports its functions.
        exports_functions = module is self.graph.entry and not module.exports and not module.static_exports
        for variable in scope.variables.values():
            declaration = variable.declaration
            is_used = variable.reads or variable.exported
            if variable.kind not in _UNUSED_KINDS or is_used or not declaration or variable.name.startswith("_"):
                continue
            if declaration in self.rest_siblings or (variable.copied_to and variable.copied_to.reads):
                continue
            if isinstance(declaration, ast.Identifier) and declaration.variable is not variable:
                continue  # The `var` that goes with a function in a block.
            if exports_functions and scope is module.scope and isinstance(variable.value, ast.FunctionAST):
                continue
            message = f"{_UNUSED_KINDS[variable.kind]} '{variable.name}' is never used"
            yield self._warn("unused-variable", declaration, message, "remove it, or start its name with '_'")

    # Unreachable code

    def _check_unreachable(self, statements: Sequence[ast.Statement]) -> Iterator[Diagnostic]:
        jump = next((index for index, statement in enumerate(statements) if _never_completes(statement)), None)
        if jump is not None and (dead := next(filter(_has_effect, statements[jump + 1 :]), None)):
            before = statements[jump]
            suggestion = "remove it, or move it before the statement that leaves"
            if self.module.span(before).text == "return":
                suggestion = "a line break ends 'return': start the value on the same line"
            yield self._warn("unreachable-code", dead, "this code never runs", suggestion)

    # Calls

    def _resolve_value(self, node: ast.Node) -> ast.Node | None:
        """The expression, function or class that a name always stands for."""
        if not isinstance(node, ast.Identifier):
            return node
        variable = node.variable
        if variable and variable.kind is VariableKind.IMPORT:
            variable = self.graph.resolve_import(variable)
        return variable.value if isinstance(variable, Variable) else None

    def _check_call(self, node: ast.CallExpression | ast.NewExpression) -> Iterator[Diagnostic]:
        function = self._resolve_value(node.callee)
        if isinstance(function, ast.ClassAST) and isinstance(node, ast.NewExpression):
            function = ast.find_constructor(function)
        if not isinstance(function, ast.FunctionAST) or not isinstance(node.callee, ast.Identifier):
            return
        if function.scope.arguments or any(isinstance(argument, ast.SpreadElement) for argument in node.arguments):
            return
        name, given, parameters = node.callee.name, len(node.arguments), function.params
        if given > len(parameters) and not any(isinstance(parameter, ast.RestElement) for parameter in parameters):
            message = f"'{name}' takes {_format_argument_count(len(parameters))}, but is given {given}"
            yield self._warn("argument-count", node.arguments[len(parameters)], message, "remove what is extra")
        elif missing := [parameter for parameter in parameters[given:] if not self._is_optional(parameter, function)]:
            message = (
                f"'{name}' needs {_format_argument_count(parameters.index(missing[-1]) + 1)}, but is given {given}"
            )
            subject = f"'{missing[0].name}'" if isinstance(missing[0], ast.Identifier) else "the missing parameter"
            yield self._warn("argument-count", node, message, f"pass a value for {subject}, or give it a default")

    def _is_optional(self, parameter: ast.Node, function: ast.FunctionAST) -> bool:
        if not isinstance(parameter, ast.Identifier):
            return isinstance(parameter, ast.AssignmentPattern | ast.RestElement)
        if function not in self.optional_parameters:
            tested = (operand for node in ast.walk(function.body) for operand in _list_tested_operands(node))
            self.optional_parameters[function] = {name.variable for name in tested if isinstance(name, ast.Identifier)}
        is_documented = f"[{parameter.name}" in (function.doc or "")
        return is_documented or not parameter.variable.reads or parameter.variable in self.optional_parameters[function]

    # Operations that always throw

    def _find_certain_throw(self, node: ast.Node) -> tuple[str, str] | None:
        match node:
            case (
                ast.AssignmentExpression(left=ast.Identifier(variable=Variable() as variable))
                | ast.UpdateExpression(argument=ast.Identifier(variable=Variable() as variable))
            ) if variable.is_constant and variable.kind is not VariableKind.FUNCTION_NAME:
                suggestion = (
                    "declare it with 'let'" if variable.kind is VariableKind.CONST else "use a variable of your own"
                )
                return f"'{variable.name}' is a constant, so assigning to it throws a TypeError", suggestion
            case ast.Identifier(may_be_uninitialized=True) if not self.module.is_typescript and _precedes_declaration(
                node
            ):
                return f"'{node.name}' is used before its declaration, which throws", "move the declaration up"
            case ast.MemberExpression(optional=False) if _is_nullish(self._resolve_value(node.object) or node.object):
                return "null and undefined have no properties, so this throws a TypeError", "give it an object"
            case ast.CallExpression(optional=False) | ast.NewExpression():
                return self._find_callee_error(node.callee, isinstance(node, ast.NewExpression))
        return None

    def _find_callee_error(self, callee: ast.Node, is_new: bool) -> tuple[str, str] | None:
        subject = f"'{callee.name}'" if isinstance(callee, ast.Identifier) else "this"
        match self._resolve_value(callee):
            case ast.ClassAST() if not is_new:
                return f"{subject} is a class, so calling it throws a TypeError", "put 'new' before it"
            case ast.FunctionAST(form="arrow") if is_new:
                return f"{subject} is an arrow function, so 'new' throws a TypeError", "call it without 'new'"
            case ast.Literal() | ast.ArrayExpression() | ast.ObjectExpression() | ast.TemplateLiteral():
                suggestion = "look for a missing operator or semicolon before '('"
                return f"{subject} is not a function, so calling it throws a TypeError", suggestion
        return None


def _format_argument_count(arguments: int) -> str:
    return "1 argument" if arguments == 1 else f"{arguments or 'no'} arguments"


def _never_completes(statement: ast.Statement | None) -> bool:
    match statement:
        case ast.BlockStatement(body=[*_, last]):
            return _never_completes(last)
        case ast.IfStatement():
            return _never_completes(statement.consequent) and _never_completes(statement.alternate)
    return isinstance(statement, _JUMPS)


def _has_effect(statement: ast.Statement) -> bool:
    """Hoisted declarations work from anywhere, and a `break` after a `return` is a harmless habit."""
    if isinstance(statement, ast.VariableDeclaration) and statement.kind == "var":
        return any(declarator.init for declarator in statement.declarations)
    return not isinstance(statement, ast.FunctionAST | ast.EmptyStatement | ast.BreakStatement)


def _list_tested_operands(node: ast.Node) -> Sequence[ast.Node]:
    """The operands that a node treats as though they might be undefined."""
    match node:
        case ast.IfStatement() | ast.ConditionalExpression():
            return [node.test]
        case (
            ast.LogicalExpression()
            | ast.UnaryExpression(operator="!" | "typeof")
            | ast.BinaryExpression(operator="==" | "!=" | "===" | "!==" | "|" | ">>>")
            | ast.AssignmentExpression(operator="??=" | "||=")
            | ast.MemberExpression(optional=True)
            | ast.CallExpression()
            | ast.NewExpression()
        ):
            return ast.children(node)
    return ()


def _is_nullish(node: ast.Node) -> bool:
    match node:
        case ast.Literal(value=None, regex=None, bigint=None) | ast.Identifier(name="undefined", variable=None):
            return True
    return False


def _precedes_declaration(use: ast.Identifier) -> bool:
    """Whether a use comes before its `let`, `const` or `class` is complete, in the same function."""
    variable: Variable = use.variable
    if variable.kind not in (VariableKind.LET, VariableKind.CONST, VariableKind.CLASS) or not variable.definition:
        return False
    node: ast.Node | None = variable.scope.node
    while node and node is not use:
        node = next((child for child in ast.children(node) if child.start <= use.start < child.end), None)
        if isinstance(node, ast.FunctionAST | ast.ClassBody):
            return False
    return use.start < variable.definition.end
