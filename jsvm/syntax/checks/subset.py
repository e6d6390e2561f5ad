"""The boundary of the subset.

`check_subset` rejects what lies outside it in the user's own files. Inside node_modules, lowering asks
`find_unsupported_feature` about the same nodes, and compiles each to a trap.
"""

from collections.abc import Container, Iterator

from jsvm.diagnostics import CompileError, Diagnostic
from jsvm.syntax import ast
from jsvm.syntax.modules.commonjs import get_required_specifier, get_string_literal, is_require
from jsvm.syntax.modules.graph import ModuleGraph
from jsvm.syntax.modules.records import Module, ModuleKind, Unavailable
from jsvm.syntax.modules.resolution import IN_THE_HOST
from jsvm.syntax.modules.runtime_files import get_builtin_names
from jsvm.syntax.scopes.variables import COMMONJS_NAMES, is_exports_object
from jsvm.syntax.spelling import suggest_spelling

_AS_A_FUNCTION = "write the code as a function"
_IN_FULL = "name the module in full, as in require('name') or import('name')"

# Globals that Node has and the subset leaves out, with what to do instead.
_UNSUPPORTED_GLOBALS: dict[str, str | None] = {
    "eval": _AS_A_FUNCTION,
    **dict.fromkeys(("Intl", "Temporal", "SharedArrayBuffer", "Atomics", "WebAssembly")),
}
# fmt: off
_HOST_GLOBALS = frozenset([
    "process", "Buffer", "setTimeout", "setInterval", "setImmediate", "clearTimeout", "clearInterval",
    "fetch", "URL", "URLSearchParams", "window", "self",
    "document", "navigator", "localStorage", "alert", "requestAnimationFrame",
])
# fmt: on

_Feature = tuple[str, str | None]


def find_unsupported_feature(node: ast.Node) -> str | None:
    """The feature outside the subset that a node itself stands for, as a phrase such as "the 'with' statement".

    A regular expression is named too, though inside node_modules only using its value is a trap. Merely
    reading a global such as `Date` is not named: every ECMAScript global exists.
    """
    feature = _find_feature(node)
    return feature[0] if feature else None


def is_process_env(node: ast.Node) -> bool:
    match node:
        case ast.MemberExpression(object=ast.Identifier(name="process", variable=None)):
            return ast.get_key_name(node.property, node.computed) == "env"
    return False


def makes_return_this(node: ast.CallExpression | ast.NewExpression) -> bool:
    """Whether a node is `Function("return this")`, the one function that may be made from text."""
    match node.arguments:
        case [ast.Literal(value=str() as text)] if _get_global_name(node.callee) == "Function":
            return text.strip("; ") == "return this"
    return False


def check_subset(graph: ModuleGraph, allows_unknown_names: bool = False) -> None:
    """Raise one `CompileError` for everything outside the subset in the user's own files. Loads what they `require`."""
    found: dict[Module, list[Diagnostic]] = {}
    while unchecked := [module for module in graph.modules if module not in found]:
        for module in unchecked:
            found[module] = list(_find_syntax_errors(graph, module)) if module.is_own else []
    created = None if allows_unknown_names else _collect_created_globals(graph.modules)
    errors: list[Diagnostic] = []
    for module, diagnostics in found.items():
        if module.is_own:
            diagnostics += _find_global_errors(module, created, graph.environment)
        by_span = {diagnostic.span or diagnostic: diagnostic for diagnostic in diagnostics}
        errors += sorted(by_span.values(), key=lambda diagnostic: diagnostic.span.start if diagnostic.span else 0)
    if errors:
        raise CompileError(errors)


# Syntax


def _find_feature(node: ast.Node) -> _Feature | None:
    if type(node) not in _CANDIDATE_TYPES:
        return None
    match node:
        case ast.CallExpression() | ast.NewExpression():
            return _find_call_feature(node)
        case ast.WithStatement():
            return "the 'with' statement", "name the object at each use, or destructure it"
        case ast.ImportExpression() if get_string_literal(node.source) is None:
            return "import() of a computed name", _IN_FULL
    return None


# fmt: off
_CANDIDATE_TYPES = frozenset([
    ast.Literal, ast.CallExpression, ast.NewExpression, ast.WithStatement, ast.ImportExpression,
])
# fmt: on


def _find_call_feature(node: ast.CallExpression | ast.NewExpression) -> _Feature | None:
    callee = node.callee
    if _get_global_name(callee) == "Function" and node.arguments and not makes_return_this(node):
        return "making a function from text with Function()", _AS_A_FUNCTION
    if is_require(callee) and get_required_specifier(node) is None:
        return "require() of a computed name", _IN_FULL
    return None


def _get_global_name(node: ast.Node) -> str | None:
    """The global that `name` or `globalThis.name` stands for."""
    match node:
        case ast.Identifier(variable=None):
            return node.name
        case ast.MemberExpression(object=ast.Identifier(name="globalThis", variable=None)):
            return ast.get_key_name(node.property, node.computed)
    return None


def _find_syntax_errors(graph: ModuleGraph, module: Module) -> Iterator[Diagnostic]:
    for node in module.nodes:
        if feature := _find_feature(node):
            yield Diagnostic("error", f"{feature[0]} is not supported", module.span(node), suggestion=feature[1])
    if module.kind is ModuleKind.ES and module.uses_commonjs_variables:
        for node in filter(is_exports_object, module.nodes):
            message = "CommonJS exports can't be mixed with 'import' or 'export' declarations"
            yield Diagnostic("error", message, module.span(node), suggestion="write 'export' or 'export ='")
    for site in module.load_sites:
        if not site.is_direct:
            continue
        try:
            target = graph.require(module, site.specifier, site.node)
        except CompileError as error:
            yield from error.diagnostics
            continue
        if isinstance(target, Unavailable) and not site.in_try:
            literal = site.node.source if isinstance(site.node, ast.ImportExpression) else site.node.arguments[0]
            yield Diagnostic("error", target.message, module.span(literal), suggestion=target.suggestion)


# Globals


def _collect_created_globals(modules: list[Module]) -> set[str] | None:
    """The globals that the program may add; None if its own files hand `globalThis` around, so that any may be."""
    created = {"global"}
    for module in modules:
        free = module.scope.globals
        created.update(module.scope.assigned_globals)
        if "globalThis" in free:
            members = [node for node in module.nodes if _is_global_member(node)]
            created.update(filter(None, map(_get_global_name, members)))
            if module.is_own and len(members) < len(free["globalThis"]):
                return None
    return created


def _is_global_member(node: ast.Node) -> bool:
    return isinstance(node, ast.MemberExpression) and _get_global_name(node) is not None


def _find_global_errors(module: Module, created: set[str] | None, environment: Container[str]) -> Iterator[Diagnostic]:
    """One error for each name that is unsupported or unknown, at its first unguarded use."""
    candidates = {
        name: uses
        for name, uses in module.scope.globals.items()
        if name in _UNSUPPORTED_GLOBALS
        or (name not in get_builtin_names() and created is not None and name not in created)
    }
    if not candidates:
        return
    guarded = _find_guarded_uses(module)
    for node in module.nodes if "process" in candidates else ():
        if isinstance(node, ast.MemberExpression) and is_process_env(node.object):
            name = get_string_literal(node.property) if node.computed else ast.get_key_name(node.property)
            process = ast.children(node.object)[0]
            if name is not None and process not in guarded:
                guarded.add(process)
                if name not in environment:
                    message = f"the environment variable '{name}' has no value at compile time"
                    yield Diagnostic("error", message, module.span(node), suggestion=f"pass --env {name}=VALUE")
    for uses in candidates.values():
        if use := next((use for use in uses if use not in guarded), None):
            message, suggestion = _explain_global(module, use)
            yield Diagnostic("error", message, module.span(use), suggestion=suggestion)


def _find_guarded_uses(module: Module) -> set[ast.Node]:
    """The uses of any global that the file tests with `typeof`, and of all globals in code that such a test selects."""
    nodes = module.nodes
    tests = {node: name for node in nodes if (name := _get_tested_global(node))}
    guarded: set[ast.Node] = {use for name in set(tests.values()) for use in module.scope.globals[name]}
    conditions = set(tests)
    for node in reversed(nodes):  # Operands before their operators.
        is_operator = isinstance(node, ast.UnaryExpression | ast.BinaryExpression | ast.LogicalExpression)
        if is_operator and not conditions.isdisjoint(ast.children(node)):
            conditions.add(node)
    for node in nodes:
        children = ast.children(node)
        is_choice = isinstance(node, ast.IfStatement | ast.ConditionalExpression | ast.LogicalExpression)
        if node in guarded or (is_choice and children[0] in conditions):
            guarded.update(children)
        elif isinstance(node, ast.WithStatement):  # Already rejected, and any name in it may be a property.
            guarded.add(node.body)
    return guarded


def _get_tested_global(node: ast.Node) -> str | None:
    match node:
        case ast.UnaryExpression(operator="typeof", argument=ast.Identifier(name=name, variable=None)):
            return name
    return None


def _explain_global(module: Module, use: ast.Identifier) -> tuple[str, str | None]:
    name = use.name
    if name in _UNSUPPORTED_GLOBALS:
        return f"'{name}' is not supported", _UNSUPPORTED_GLOBALS[name]
    if name in COMMONJS_NAMES:
        return f"'{name}' is not defined in an ES module", "use import and export, or name the file .cjs"
    if name in _HOST_GLOBALS:
        return f"'{name}' belongs to Node or the browser, and is not supported", IN_THE_HOST
    visible = sorted(get_builtin_names())
    node: ast.Node | None = module.program
    while node:
        scope = getattr(node, "scope", None)
        if scope:
            visible += scope.variables
        node = next((child for child in ast.children(node) if child.start <= use.start < child.end), None)
    return f"'{name}' is not defined", suggest_spelling(name, visible) or "declare it, or import it"
