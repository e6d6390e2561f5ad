"""Static facts about a file's run-time loading: its `require` and `import()` sites, and its CommonJS exports."""

from collections.abc import Iterator
from typing import NamedTuple

from jsvm.syntax import ast
from jsvm.syntax.scopes.variables import VariableKind, is_exports_object

_STAR_HELPERS = ("__exportStar", "__export")  # What tsc emits for `export *`.


class LoadSite(NamedTuple):
    """A `require` or `import()` whose specifier is a literal.

    is_direct: the callee is certainly CommonJS's own `require`, not a parameter or property of that name.
    in_try: it is inside a `try` block of its own function.
    is_deferred: it is in a loop or in a function, other than the wrapper functions that the top level calls.
    """

    specifier: str
    node: ast.CallExpression | ast.ImportExpression
    is_direct: bool
    in_try: bool
    is_deferred: bool


class DetectedExports(NamedTuple):
    """The export names that Node's lexer finds in CommonJS code, and the specifiers that the code re-exports."""

    names: list[str]
    reexports: list[str]


def get_string_literal(node: ast.Node | None) -> str | None:
    """The value of a string literal, or of a template without substitutions."""
    match node:
        case ast.Literal(value=str() as text) | ast.TemplateLiteral(quasis=[ast.TemplateElement(cooked=text)]):
            return text
    return None


def is_commonjs_variable(node: ast.Node, name: str) -> bool:
    """Whether `node` is the variable `name` that CommonJS provides, and the file never reassigns it."""
    variable = node.variable if isinstance(node, ast.Identifier) and node.name == name else None
    return variable is not None and variable.kind is VariableKind.COMMONJS and not variable.reassigned


def is_require(node: ast.Node) -> bool:
    """Whether `node` is CommonJS's own `require` or `module.require`."""
    if isinstance(node, ast.MemberExpression):
        return _get_member_name(node) == "require" and is_commonjs_variable(node.object, "module")
    return is_commonjs_variable(node, "require")


def get_required_specifier(node: ast.Node) -> str | None:
    """The text in `require("text")`, if that is what `node` is."""
    if isinstance(node, ast.CallExpression) and is_require(node.callee):
        return _get_sole_string_argument(node)
    return None


def get_resolved_specifier(node: ast.Node) -> str | None:
    """The text in `require.resolve("text")`, if that is what `node` is."""
    match node:
        case ast.CallExpression(callee=ast.MemberExpression() as callee) if _get_member_name(callee) == "resolve":
            return _get_sole_string_argument(node) if is_commonjs_variable(callee.object, "require") else None
    return None


def list_load_sites(program: ast.Program) -> list[LoadSite]:
    """Every load site of `program`, in source order."""
    sites: list[LoadSite] = []
    wrappers: set[ast.Node] = set()
    worklist: list[tuple[ast.Node, bool, bool]] = [(program, False, False)]
    while worklist:
        node, in_try, is_deferred = worklist.pop()
        if isinstance(node, ast.ImportExpression):
            if (specifier := get_string_literal(node.source)) is not None:
                sites.append(LoadSite(specifier, node, True, in_try, True))
        elif isinstance(node, ast.CallExpression):
            wrappers.update(_list_wrapper_functions(node))
            if program.scope.has_commonjs_variables and (specifier := _get_named_require_specifier(node)) is not None:
                sites.append(LoadSite(specifier, node, is_require(node.callee), in_try, is_deferred))
        elif isinstance(node, ast.FunctionAST | ast.ClassBody) and node not in wrappers:
            in_try, is_deferred = False, True
        elif isinstance(node, ast.LOOPS):
            is_deferred = True
        protected = node.block if isinstance(node, ast.TryStatement) else None
        worklist += [(child, in_try or child is protected, is_deferred) for child in reversed(ast.children(node))]
    return sites


def _list_wrapper_functions(call: ast.CallExpression) -> list[ast.Node]:
    """The functions of `(function () {})()` and `(function () {}).call()`, and the factories that UMD passes them."""
    callee = call.callee.object if isinstance(call.callee, ast.MemberExpression) else call.callee
    return [callee, *call.arguments] if isinstance(callee, ast.FunctionAST) else []


def list_computed_directories(program: ast.Program) -> list[str]:
    """The relative directories that start a call's computed argument, as in `load("./locale/" + name)`."""
    directories: dict[str, None] = {}
    for node in ast.walk(program):
        if isinstance(node, ast.CallExpression) and len(node.arguments) == 1:
            head = node.arguments[0]
            while isinstance(head, ast.BinaryExpression) and head.operator == "+":
                head = head.left
            text = head.quasis[0].cooked if isinstance(head, ast.TemplateLiteral) else get_string_literal(head)
            if text and text.startswith(("./", "../")) and text.endswith("/"):
                directories[text] = None
    return list(directories)


def inspects_module_objects(program: ast.Program) -> bool:
    """Whether `module` or `require` is used for more than `module.exports`, a call or a `typeof` test."""
    for parent in ast.walk(program):
        if isinstance(parent, ast.UnaryExpression) and parent.operator == "typeof":
            continue
        for node in ast.children(parent):
            if is_commonjs_variable(node, "module") and not is_exports_object(parent):
                return True
            if is_commonjs_variable(node, "require") and node is not getattr(parent, "callee", None):
                return True
    return False


def list_assigned_exports(program: ast.Program) -> Iterator[str]:
    """The properties that `program` assigns to or defines on CommonJS's own exports object."""
    for node in ast.walk(program):
        owner, name = _match_property_write(node)
        if owner and name is not None and is_exports_object(owner):
            yield name
        elif isinstance(node, ast.AssignmentExpression) and is_exports_object(node.left):
            members = node.right.properties if isinstance(node.right, ast.ObjectExpression) else []
            keys = (ast.get_key_name(item.key, item.computed) for item in members if isinstance(item, ast.Property))
            yield from (key for key in keys if key is not None)


def detect_exports(program: ast.Program) -> DetectedExports:
    """Node's detection is lexical, so any variable named `exports` or `module` counts."""
    detected = DetectedExports([], [])
    required: dict[str, str] = {}  # The specifier that each `var name = require(...)` loads.
    for node in ast.walk(program):
        owner, name = _match_property_write(node)
        if owner and name is not None and _is_named_exports(owner):
            detected.names.append(name)
        match node:
            case ast.AssignmentExpression(left=ast.MemberExpression() as left) if _is_named_exports(left):
                detected.reexports.clear()
                _detect_in_assigned_value(node.right, detected)
            case ast.VariableDeclarator(id=ast.Identifier(name=local), init=ast.Node() as value):
                if (specifier := _get_named_require_specifier(value)) is not None:
                    required[local] = specifier
            case ast.CallExpression(callee=callee, arguments=[first, *_]) if get_last_name(callee) in _STAR_HELPERS:
                if (specifier := _get_named_require_specifier(first)) is not None:
                    detected.reexports.append(specifier)
            case ast.CallExpression(  # Babel's `export *`: Object.keys(_name).forEach(function (key) { ... })
                callee=ast.MemberExpression(
                    object=ast.CallExpression(callee=keys, arguments=[ast.Identifier(name=local)]),
                    property=ast.Identifier(name="forEach"),
                ),
                arguments=[callback],
            ) if get_last_name(keys) == "keys" and local in required:
                if any(map(_is_named_exports, ast.walk(callback))):
                    detected.reexports.append(required[local])
    return detected


def _detect_in_assigned_value(value: ast.Expression, detected: DetectedExports) -> None:
    """`module.exports = value`. In an object literal, detection ends at the first value that is not one word."""
    if (specifier := _get_named_require_specifier(value)) is not None:
        detected.reexports.append(specifier)
    for member in value.properties if isinstance(value, ast.ObjectExpression) else []:
        if isinstance(member, ast.SpreadElement):
            if (specifier := _get_named_require_specifier(member.argument)) is not None:
                detected.reexports.append(specifier)
            elif not isinstance(member.argument, ast.Identifier):
                return
            continue
        name, first = ast.get_key_name(member.key, member.computed), member.value
        while (children := ast.children(first)) and children[0].start == first.start:
            first = children[0]  # type: ignore[assignment]
        starts_with_word = isinstance(
            first, ast.Identifier | ast.ThisExpression | ast.NewExpression | ast.ClassAST
        ) or (first.raw.isalpha() if isinstance(first, ast.Literal) else getattr(first, "form", "arrow") != "arrow")
        if name is None or member.kind != "init" or not starts_with_word:
            return
        detected.names.append(name)
        if not isinstance(member.value, ast.Identifier | ast.Literal | ast.ThisExpression):
            return


def _match_property_write(node: ast.Node) -> tuple[ast.Node | None, str | None]:
    """The object and constant key of `object.key = value` or `Object.defineProperty(object, "key", descriptor)`."""
    match node:
        case ast.AssignmentExpression(left=ast.MemberExpression() as left):
            return left.object, _get_member_name(left)
        case ast.CallExpression(callee=ast.MemberExpression() as callee, arguments=[owner, key, _]):
            if _get_member_name(callee) == "defineProperty":
                return owner, get_string_literal(key)
    return None, None


def _is_named_exports(node: ast.Node) -> bool:
    if isinstance(node, ast.MemberExpression):
        is_module = isinstance(node.object, ast.Identifier) and node.object.name == "module"
        return is_module and _get_member_name(node) == "exports"
    return isinstance(node, ast.Identifier) and node.name == "exports"


def _get_member_name(node: ast.MemberExpression) -> str | None:
    return get_string_literal(node.property) if node.computed else ast.get_key_name(node.property)


def get_last_name(node: ast.Node) -> str | None:
    """`name`, for both `name` and `object.name`."""
    if isinstance(node, ast.MemberExpression):
        return _get_member_name(node)
    return node.name if isinstance(node, ast.Identifier) else None


def _get_named_require_specifier(node: ast.Node) -> str | None:
    """Like `get_required_specifier`, for any function or method named `require`."""
    if isinstance(node, ast.CallExpression) and get_last_name(node.callee) == "require":
        return _get_sole_string_argument(node)
    return None


def _get_sole_string_argument(call: ast.CallExpression) -> str | None:
    return get_string_literal(call.arguments[0]) if len(call.arguments) == 1 else None
