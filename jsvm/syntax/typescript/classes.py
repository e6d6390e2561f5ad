"""Parameter properties, and the fields of a class when `useDefineForClassFields` is off."""

from jsvm.syntax import ast
from jsvm.syntax.typescript.nodes import NodeFactory


def add_parameter_properties(node: ast.ClassAST, names: list[ast.Identifier], defines_fields: bool) -> None:
    """Make the constructor of `node` assign the parameters `names`, and also the fields unless `defines_fields`."""
    elements = node.body.body
    assignments = [_assign_to_this(name, name.name, NodeFactory(name).make_name(name.name)) for name in names]
    if defines_fields:
        elements[:0] = [
            ast.PropertyDefinition(name.start, name.end, NodeFactory(name).make_name(name.name), None, False, False)
            for name in names
        ]
    else:
        for field in [element for element in elements if isinstance(element, ast.PropertyDefinition)]:
            assignments += _move_initializer(field, node)
    if assignments:
        body = (ast.find_constructor(node) or _add_constructor(node)).body
        assert isinstance(body, ast.BlockStatement)
        statements, index = _find_super_call(body) or (body.body, _count_directives(body))
        statements[index:index] = assignments


def _move_initializer(field: ast.PropertyDefinition, node: ast.ClassAST) -> list[ast.Statement]:
    """Remove `field` from its class where an assignment can replace it, and return that assignment."""
    if field.value is not None and (field.static or field.computed):
        return []
    key: str | ast.Expression = field.key.name if isinstance(field.key, ast.Identifier) else field.key
    value = field.value
    if isinstance(field.key, ast.PrivateIdentifier):
        key, field.value = ast.PrivateIdentifier(field.key.start, field.key.end, field.key.name), None
    else:
        node.body.body.remove(field)
    return [] if value is None else [_assign_to_this(field, key, value)]


def _assign_to_this(origin: ast.Node, key: str | ast.Expression, value: ast.Expression) -> ast.Statement:
    factory = NodeFactory(origin)
    target = factory.make_member(ast.ThisExpression(*factory.offsets), key)
    target.computed &= not isinstance(key, ast.PrivateIdentifier)
    return factory.make_assignment(target, value)


def _add_constructor(node: ast.ClassAST) -> ast.FunctionAST:
    factory = NodeFactory(node.body)
    params: list[ast.Pattern] = []
    body: list[ast.Statement] = []
    if node.super_class:
        params.append(ast.RestElement(*factory.offsets, factory.make_name("*arguments*")))
        spread = ast.SpreadElement(*factory.offsets, factory.make_name("*arguments*"))
        call = ast.CallExpression(*factory.offsets, ast.Super(*factory.offsets), [spread], False)
        body.append(ast.ExpressionStatement(*factory.offsets, call))
    function = factory.make_function("method", params, body)
    key = factory.make_name("constructor")
    node.body.body.append(ast.MethodDefinition(*factory.offsets, key, function, "constructor", False, False))
    return function


def _find_super_call(block: ast.BlockStatement) -> tuple[list[ast.Statement], int] | None:
    """The position after the `super(...)` statement. tsc allows it only at the top level or directly in a `try`."""
    for index, statement in enumerate(block.body):
        match statement:
            case ast.ExpressionStatement(expression=ast.CallExpression(callee=ast.Super())):
                return block.body, index + 1
            case ast.TryStatement() if position := _find_super_call(statement.block):
                return position
    return None


def _count_directives(block: ast.BlockStatement) -> int:
    return sum(getattr(statement, "directive", None) is not None for statement in block.body)
