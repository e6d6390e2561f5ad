"""The syntax tree: ESTree's nodes, with snake_case fields and `start` and `end` offsets into the source text.

Nodes compare by identity, and no node appears twice in a tree. Constructors take `start`, `end` and then the fields in
the order written. `scope`, `variable` and `may_be_uninitialized` are None until scope analysis fills them in. A `doc`
is the whole text of a JSDoc comment, `/**` to `*/`.

Names and string values are sequences of UTF-16 code units, as in JavaScript: a character beyond U+FFFF is two
surrogates. Numbers are floats.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from jsvm.syntax.node_classes import node_class


@node_class
class Node:
    """`fields` names what a constructor requires after the offsets; `child_fields`, those of them that hold nodes."""

    fields: ClassVar[tuple[str, ...]]
    child_fields: ClassVar[tuple[str, ...]]
    start: int
    end: int

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(repr(getattr(self, name)) for name in self.fields)})"


class Expression(Node):
    __slots__ = ()


class Statement(Node):
    __slots__ = ()


# An Identifier, one of the four pattern nodes or, outside declarations and parameters, a MemberExpression.
type Pattern = Expression

# Expressions


@node_class
class Identifier(Expression):
    name: str
    variable: Any = None
    may_be_uninitialized: bool | None = None


@node_class
class PrivateIdentifier(Expression):
    """A private name, without its `#`. As an expression it only stands left of `in`."""

    name: str
    variable: Any = None


@node_class
class Literal(Expression):
    """`value` is None for null, a regular expression (pattern and flags) and a BigInt (decimal digits)."""

    value: str | float | bool | None
    raw: str
    regex: tuple[str, str] | None = None
    bigint: str | None = None


@node_class
class ThisExpression(Expression):
    variable: Any = None
    may_be_uninitialized: bool | None = None


@node_class
class Super(Expression):
    """`may_be_uninitialized` applies to `this_variable`."""

    variable: Any = None
    this_variable: Any = None
    new_target: Any = None
    may_be_uninitialized: bool | None = None


@node_class
class MetaProperty(Expression):
    """`new.target` or `import.meta`."""

    meta: Identifier
    property: Identifier
    variable: Any = None


@node_class
class TemplateElement(Node):
    """`cooked` is None for a bad escape, which only a tagged template may hold."""

    cooked: str | None
    raw: str
    tail: bool


@node_class
class TemplateLiteral(Expression):
    quasis: list[TemplateElement]
    expressions: list[Expression]


@node_class
class TaggedTemplateExpression(Expression):
    tag: Expression
    quasi: TemplateLiteral


@node_class
class SpreadElement(Expression):
    """Only among arguments, array elements and object properties."""

    argument: Expression


@node_class
class ArrayExpression(Expression):
    elements: list[Expression | None]


@node_class
class Property(Node):
    """A member of an object literal or pattern; `kind` is init, get or set. A shorthand's key is a separate node."""

    key: Expression
    value: Expression
    kind: str
    method: bool
    shorthand: bool
    computed: bool
    doc: str | None = None


@node_class
class ObjectExpression(Expression):
    properties: list[Property | SpreadElement]
    scope: Any = None


@node_class
class UnaryExpression(Expression):
    operator: str
    argument: Expression


@node_class
class UpdateExpression(Expression):
    operator: str
    argument: Expression
    prefix: bool


@node_class
class BinaryExpression(Expression):
    operator: str
    left: Expression
    right: Expression


@node_class
class LogicalExpression(Expression):
    operator: str
    left: Expression
    right: Expression


@node_class
class AssignmentExpression(Expression):
    operator: str
    left: Pattern
    right: Expression


@node_class
class ConditionalExpression(Expression):
    test: Expression
    consequent: Expression
    alternate: Expression


@node_class
class SequenceExpression(Expression):
    expressions: list[Expression]


@node_class
class MemberExpression(Expression):
    object: Expression
    property: Expression
    computed: bool
    optional: bool


@node_class
class CallExpression(Expression):
    callee: Expression
    arguments: list[Expression]
    optional: bool


@node_class
class NewExpression(Expression):
    callee: Expression
    arguments: list[Expression]


@node_class
class ChainExpression(Expression):
    """The extent of an optional chain: a `?.` inside it short-circuits to its end."""

    expression: Expression


@node_class
class ImportExpression(Expression):
    source: Expression
    options: Expression | None


@node_class
class YieldExpression(Expression):
    argument: Expression | None
    delegate: bool


@node_class
class AwaitExpression(Expression):
    argument: Expression


# Patterns


@node_class
class AssignmentPattern(Expression):
    left: Pattern
    right: Expression


@node_class
class RestElement(Expression):
    argument: Pattern


@node_class
class ArrayPattern(Expression):
    elements: list[Pattern | None]


@node_class
class ObjectPattern(Expression):
    properties: list[Property | RestElement]


# Statements


@node_class
class ExpressionStatement(Statement):
    """`directive` is the text between the quotes of a statement in a directive prologue."""

    expression: Expression
    directive: str | None = None


@node_class
class BlockStatement(Statement):
    body: list[Statement]
    scope: Any = None


@node_class
class EmptyStatement(Statement):
    pass


@node_class
class DebuggerStatement(Statement):
    pass


@node_class
class VariableDeclarator(Node):
    id: Pattern
    init: Expression | None


@node_class
class VariableDeclaration(Statement):
    """`kind` is var, let, const, using or "await using"."""

    kind: str
    declarations: list[VariableDeclarator]
    doc: str | None = None


@node_class
class IfStatement(Statement):
    test: Expression
    consequent: Statement
    alternate: Statement | None


@node_class
class SwitchCase(Node):
    test: Expression | None
    consequent: list[Statement]


@node_class
class SwitchStatement(Statement):
    discriminant: Expression
    cases: list[SwitchCase]
    scope: Any = None


@node_class
class WhileStatement(Statement):
    test: Expression
    body: Statement


@node_class
class DoWhileStatement(Statement):
    body: Statement
    test: Expression


@node_class
class ForStatement(Statement):
    init: VariableDeclaration | Expression | None
    test: Expression | None
    update: Expression | None
    body: Statement
    scope: Any = None


@node_class
class ForInStatement(Statement):
    left: VariableDeclaration | Pattern
    right: Expression
    body: Statement
    scope: Any = None


@node_class
class ForOfStatement(Statement):
    left: VariableDeclaration | Pattern
    right: Expression
    body: Statement
    is_await: bool
    scope: Any = None


@node_class
class LabeledStatement(Statement):
    label: Identifier
    body: Statement


@node_class
class BreakStatement(Statement):
    label: Identifier | None


@node_class
class ContinueStatement(Statement):
    label: Identifier | None


@node_class
class ReturnStatement(Statement):
    argument: Expression | None


@node_class
class ThrowStatement(Statement):
    argument: Expression


@node_class
class CatchClause(Node):
    param: Pattern | None
    body: BlockStatement
    scope: Any = None


@node_class
class TryStatement(Statement):
    block: BlockStatement
    handler: CatchClause | None
    finalizer: BlockStatement | None


@node_class
class WithStatement(Statement):
    object: Expression
    body: Statement


# Functions and classes


@node_class
class FunctionAST(Expression, Statement):
    """Any function. `form` is declaration, expression, arrow or method (which covers accessors and constructors)."""

    form: str
    id: Identifier | None
    params: list[Pattern]
    body: BlockStatement | Expression
    is_async: bool
    is_generator: bool
    strict: bool = False
    doc: str | None = None
    scope: Any = None
    load_body: Callable[[], None] | None = None

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            """A function from the cache gets its `params`, `body` and `scope` when one is first read."""
            if name not in ("params", "body", "scope") or not self.load_body:
                raise AttributeError(name)
            self.load_body()
            return getattr(self, name)


@node_class
class MethodDefinition(Node):
    """`kind` is constructor, method, get or set."""

    key: Expression
    value: FunctionAST
    kind: str
    computed: bool
    static: bool


@node_class
class PropertyDefinition(Node):
    key: Expression
    value: Expression | None
    computed: bool
    static: bool
    doc: str | None = None


@node_class
class StaticBlock(Node):
    body: list[Statement]
    scope: Any = None


@node_class
class ClassBody(Node):
    body: list[MethodDefinition | PropertyDefinition | StaticBlock]


@node_class
class ClassAST(Expression, Statement):
    """Any class. `form` is declaration or expression."""

    form: str
    id: Identifier | None
    super_class: Expression | None
    body: ClassBody
    doc: str | None = None
    scope: Any = None


# Modules


@node_class
class ImportAttribute(Node):
    key: Identifier | Literal
    value: Literal


@node_class
class ImportSpecifier(Node):
    imported: Identifier | Literal
    local: Identifier


@node_class
class ImportDefaultSpecifier(Node):
    local: Identifier


@node_class
class ImportNamespaceSpecifier(Node):
    local: Identifier


@node_class
class ImportDeclaration(Statement):
    specifiers: list[ImportSpecifier | ImportDefaultSpecifier | ImportNamespaceSpecifier]
    source: Literal
    attributes: list[ImportAttribute]


@node_class
class ExportSpecifier(Node):
    local: Identifier | Literal
    exported: Identifier | Literal


@node_class
class ExportNamedDeclaration(Statement):
    declaration: VariableDeclaration | FunctionAST | ClassAST | None
    specifiers: list[ExportSpecifier]
    source: Literal | None
    attributes: list[ImportAttribute]


@node_class
class ExportDefaultDeclaration(Statement):
    """A function or class of the declaration form may lack a name here."""

    declaration: Expression


@node_class
class ExportAllDeclaration(Statement):
    exported: Identifier | Literal | None
    source: Literal
    attributes: list[ImportAttribute]


@node_class
class Comment(Node):
    """`value` is the text between the delimiters."""

    value: str
    is_block: bool


@node_class
class Program(Node):
    """`source_type` is module or script. Comments are in source order, and are not children.

    `types` is the `TypeInfo` of a TypeScript file.
    """

    body: list[Statement]
    source_type: str
    strict: bool = False
    comments: Sequence[Comment] = ()
    types: Any = None
    scope: Any = None


USING_KINDS = ("using", "await using")
LOOPS = (WhileStatement, DoWhileStatement, ForStatement, ForInStatement, ForOfStatement)
MODULE_ITEMS = (ImportDeclaration, ExportNamedDeclaration, ExportDefaultDeclaration, ExportAllDeclaration)


def children(node: Node) -> list[Node]:
    """The nodes directly below one, in source order except that a template's text precedes its expressions."""
    found: list[Node] = []
    for name in node.child_fields:
        value = getattr(node, name)
        if type(value) is list:
            found.extend(filter(None, value))
        elif value is not None:
            found.append(value)
    return found


def walk(node: Node) -> Iterator[Node]:
    """A node and everything below it, parents first, without recursion."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        for name in reversed(node.child_fields):  # As `children`, whose calls would double the time.
            if type(value := getattr(node, name)) is list:
                pending += filter(None, reversed(value))
            elif value is not None:
                pending.append(value)


def get_key_name(key: Expression, computed: bool = False) -> str | None:
    """The property name of `key`, if it is a non-computed identifier or string."""
    match key:
        case Identifier(name=name) | Literal(value=str() as name) if not computed:
            return name
    return None


def get_reflected_target(call: CallExpression) -> Expression | None:
    """The object that a call such as `Object.defineProperty(target, ...)` modifies."""
    match call:
        case CallExpression(
            callee=MemberExpression(object=Identifier(name="Object" | "Reflect"), property=Identifier(name=method)),
            arguments=[target, *_],
        ) if method in ("assign", "defineProperties", "defineProperty", "deleteProperty", "freeze", "set"):
            return target
    return None


def find_constructor(node: ClassAST) -> FunctionAST | None:
    methods = (member for member in node.body.body if isinstance(member, MethodDefinition))
    return next((method.value for method in methods if method.kind == "constructor"), None)
