"""Finds the declarations with which CommonJS code imports Node's modules, such as `const { join } = require("path")`.

In a package they act as import declarations do: the trap is at each use of a variable, so the rest of the file works.
"""

import re

from jsvm.syntax import ast
from jsvm.syntax.modules.commonjs import get_last_name, get_required_specifier
from jsvm.syntax.modules.resolution import is_node_builtin
from jsvm.syntax.scopes.variables import Variable, list_declared_names

_INTEROP_HELPER = re.compile("_interop|__import|__toESM")  # What Babel, Rollup, tsc and esbuild wrap a `require` in.

type NodeImports = dict[Variable | ast.VariableDeclarator, ast.CallExpression]


def find_node_imports(program: ast.Program) -> NodeImports:
    """The `require` call behind each such top-level declarator, and behind each variable that it declares."""
    imports: NodeImports = {}
    for statement in program.body:
        for declarator in statement.declarations if isinstance(statement, ast.VariableDeclaration) else ():
            if (call := _find_required_source(declarator.init, imports)) is None:
                continue
            variables = [name.variable for name in list_declared_names(declarator.id)]
            has_defaults = any(isinstance(node, ast.AssignmentPattern) for node in ast.walk(declarator.id))
            if not has_defaults and not any(each.reassigned or each.exported for each in variables):
                imports.update(dict.fromkeys([declarator, *variables], call))
    return imports


def _find_required_source(value: ast.Node | None, imports: NodeImports) -> ast.CallExpression | None:
    """The `require` of the Node module that `value` is, or is a member of."""
    match value:
        case ast.Identifier(variable=Variable() as variable):
            return imports.get(variable)
        case ast.MemberExpression(computed=False):
            return _find_required_source(value.object, imports)
        case ast.CallExpression(arguments=[first, *_]) if _INTEROP_HELPER.match(get_last_name(value.callee) or ""):
            return _find_required_source(first, imports)
        case ast.CallExpression() if is_node_builtin(get_required_specifier(value) or ""):
            return value
    return None
