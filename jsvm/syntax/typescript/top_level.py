"""The top level of a TypeScript file: records its types, and erases the imports and exports that are not values."""

from collections.abc import Container, Mapping

from jsvm.syntax import ast
from jsvm.syntax.modules.records import REQUIRED_VALUE, get_export_name
from jsvm.syntax.scopes.variables import list_declared_names
from jsvm.syntax.source import Source
from jsvm.syntax.typescript.declarations import has_value, unwrap_export
from jsvm.syntax.typescript.nodes import (
    EnumStatement,
    ErasedStatement,
    ExportAssignment,
    ImportAlias,
    NamespaceStatement,
    NodeFactory,
    TypeStatement,
)
from jsvm.syntax.typescript.type_info import DeclarationSite, ExternalName, TypeInfo


def record_types(statements: list[ast.Statement], source: Source, types: TypeInfo, prefix: str = "") -> None:
    """Fill `types` from the top level or, given its `prefix`, from the body of a namespace."""
    for statement in statements:
        node, is_exported = _unwrap(statement)
        match node:
            case TypeStatement(name=name) | EnumStatement(id=ast.Identifier(name=name)):
                start = source.text.rindex("enum", 0, node.id.start) if isinstance(node, EnumStatement) else node.start
                types.declarations.setdefault(prefix + name, []).append(DeclarationSite(start, statement.start))
            case NamespaceStatement(id=ast.Identifier(name=name)):
                record_types(node.body, source, types, "" if name == "global" else f"{prefix}{name}.")
            case NamespaceStatement(id=ast.Literal(value=str() as specifier)):
                record_types([each for each in node.body if _declares_type(each)], source, types)
                for function, _ in map(_unwrap, node.body):
                    if isinstance(function, ast.FunctionAST) and function.id:
                        types.ambient_functions[specifier, function.id.name] = function
            case _ if not prefix:
                _record_module_item(node, types)
        if is_exported and not prefix:
            types.exports.update((name, name) for name in _list_names(node))


def _record_module_item(node: ast.Statement, types: TypeInfo) -> None:
    match node:
        case ast.ImportDeclaration():
            for item in node.specifiers:
                name = "default" if isinstance(item, ast.ImportDefaultSpecifier) else None
                name = get_export_name(item.imported) if isinstance(item, ast.ImportSpecifier) else name
                types.imports[item.local.name] = ExternalName(node.source, name)
        case ImportAlias() if source := _get_required_source(node):
            types.imports[node.id.name] = ExternalName(source, None)
        case ast.ExportNamedDeclaration():
            for specifier in node.specifiers:
                local = get_export_name(specifier.local)
                target = ExternalName(node.source, local) if node.source else local
                types.exports[get_export_name(specifier.exported)] = target
        case ast.ExportAllDeclaration():
            if node.exported:
                types.exports[get_export_name(node.exported)] = ExternalName(node.source, None)
            else:
                types.star_exports.append(node.source)
        case ast.ExportDefaultDeclaration(
            declaration=ast.Identifier(name=name) | ast.ClassAST(id=ast.Identifier(name=name))
        ):
            types.exports["default"] = name


def uses_module_syntax(statements: list[ast.Statement]) -> bool:
    """Whether the file is an ES module. With `export =` or `import = require`, type-only imports don't make it one."""
    is_commonjs = any(isinstance(each, ExportAssignment) or _get_required_source(each) for each in statements)
    return any(
        isinstance(each.statement if isinstance(each, ErasedStatement) else each, ast.MODULE_ITEMS)
        and (has_value(each) or not is_commonjs)
        for each in statements
    )


def rewrite_module_items(
    statements: list[ast.Statement], is_module: bool, type_specifiers: Container[ast.Node], keeps_imports: bool
) -> list[ast.Statement]:
    """Erase what is marked `type` or exports a local type, and rewrite `export =` and `import = require`."""
    values = {
        name for each in statements if _declares_value(each) for name in _list_names(_unwrap(each)[0], type_specifiers)
    }
    type_names = {name for each in statements for name in _list_names(_unwrap(each)[0])} - values
    # An import that a local value redeclares can only be a type.
    local_values = {
        name
        for each in statements
        if has_value(each) and not isinstance(each, ast.ImportDeclaration)
        for name in _list_names(_unwrap(each)[0])
    }
    result: list[ast.Statement] = []
    for statement in statements:
        node, is_exported = unwrap_export(statement)
        factory = NodeFactory(statement)
        match node:
            case ast.ImportDeclaration() | ast.ExportNamedDeclaration() if node.specifiers:
                erased = local_values if isinstance(node, ast.ImportDeclaration) else () if node.source else type_names
                node.specifiers = [  # type: ignore[assignment]
                    item
                    for item in node.specifiers
                    if item not in type_specifiers and get_export_name(item.local) not in erased
                ]
                if node.specifiers or keeps_imports:
                    result.append(node)
            case ast.ExportDefaultDeclaration(declaration=ast.Identifier(name=name)) if name in type_names:
                pass
            case ExportAssignment(value=ast.Identifier(name=name)) if name in type_names:
                pass
            case ExportAssignment() if is_module:
                result.append(factory.make_declaration("const", factory.make_name("*exports*"), node.value))
                result.append(_make_export_list(factory, {"default": "*exports*", "module.exports": "*exports*"}))
            case ExportAssignment():
                result.append(factory.make_assignment(factory.make_member("module", "exports"), node.value))
            case ImportAlias() if is_module and (source := _get_required_source(node)):
                specifier = ast.ImportSpecifier(*factory.offsets, factory.make_name(REQUIRED_VALUE), node.id)
                result.append(ast.ImportDeclaration(*factory.offsets, [specifier], source, []))
                if is_exported:
                    result.append(_make_export_list(factory, {node.id.name: node.id.name}))
            case ImportAlias() if is_exported and _get_root_name(node.value) in type_names:
                pass
            case _:
                result.append(statement)
    return result


def elide_unused_imports(program: ast.Program) -> None:
    """As tsc does, drop each import that is never used as a value. The scopes of `program` must be resolved."""
    kept: list[ast.Statement] = []
    for statement in program.body:
        if isinstance(statement, ast.ImportDeclaration) and statement.specifiers:
            variables = [(item, item.local.variable) for item in statement.specifiers]
            statement.specifiers = [item for item, variable in variables if variable.reads or variable.exported]
            if not statement.specifiers:
                continue
        kept.append(statement)
    program.body = kept


def _unwrap(statement: ast.Statement) -> tuple[ast.Statement, bool]:
    """`statement` without its `export` and `declare`, and whether it is exported."""
    node, is_exported = unwrap_export(statement)
    return node.statement if isinstance(node, ErasedStatement) else node, is_exported


def _declares_type(statement: ast.Statement) -> bool:
    return isinstance(_unwrap(statement)[0], TypeStatement | EnumStatement)


def _declares_value(statement: ast.Statement) -> bool:
    return isinstance(statement, ImportAlias) or has_value(statement)


def _list_names(node: ast.Node, excluded: Container[ast.Node] = ()) -> list[str]:
    """The names that `node` declares, as values or as types, other than by the import specifiers in `excluded`."""
    match node:
        case TypeStatement():
            return [node.name]
        case EnumStatement(id=name) | NamespaceStatement(id=ast.Identifier() as name) | ImportAlias(id=name):
            return [name.name]
        case ast.ImportDeclaration():
            return [item.local.name for item in node.specifiers if item not in excluded]
        case ast.ExportDefaultDeclaration(declaration=ast.FunctionAST() | ast.ClassAST()):
            return _list_names(node.declaration)
    return [name.name for name in list_declared_names(node)]


def _get_required_source(node: ast.Statement) -> ast.Literal | None:
    match node:
        case ImportAlias(
            value=ast.CallExpression(callee=ast.Identifier(name="require"), arguments=[ast.Literal() as text])
        ):
            return text
    return None


def _get_root_name(node: ast.Node) -> str | None:
    while isinstance(node, ast.MemberExpression):
        node = node.object
    return node.name if isinstance(node, ast.Identifier) else None


def _make_export_list(factory: NodeFactory, locals_by_export: Mapping[str, str]) -> ast.Statement:
    specifiers = [
        ast.ExportSpecifier(*factory.offsets, factory.make_name(local), factory.make_name(exported))
        for exported, local in locals_by_export.items()
    ]
    return ast.ExportNamedDeclaration(*factory.offsets, None, specifiers, None, [])
