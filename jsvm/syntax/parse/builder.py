"""Builds the syntax tree, one method for each rule of the grammar that is more than a node's constructor.

Every method takes the offsets of what its rule matched, then the rule's values. The only errors raised here are those
that depend on what the tree forgets, such as parentheses, commas and line breaks.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from jsvm.syntax import ast
from jsvm.syntax.ast import Expression, Identifier, Literal, Statement
from jsvm.syntax.limits import MAX_BIGINT_LENGTH
from jsvm.syntax.parse.literals import (
    InvalidEscapeError,
    find_legacy_escape,
    parse_bigint_digits,
    parse_number,
    to_code_units,
    unescape,
)
from jsvm.syntax.parse.patterns import PatternBuilder
from jsvm.syntax.parse.scanner import Scanner

type Key = tuple[Expression, bool]  # A property's key, and whether it is computed.
type ExportName = Identifier | Literal
type ImportItem = ast.ImportSpecifier | ast.ImportDefaultSpecifier | ast.ImportNamespaceSpecifier
type Attributes = list[ast.ImportAttribute] | None
type ClassElement = ast.MethodDefinition | ast.PropertyDefinition | ast.StaticBlock

_DOCUMENTED = (ast.FunctionAST, ast.ClassAST, ast.VariableDeclaration, ast.Property, ast.PropertyDefinition)
_CONSTANTS = {"true": True, "false": False, "null": None}


class MethodHead(NamedTuple):
    key: Expression
    computed: bool
    kind: str


class Builder(PatternBuilder):
    def __init__(self, scanner: Scanner) -> None:
        super().__init__(scanner)
        self._docs = scanner.docs
        # Whether each function being read is async, and whether it is a generator.
        self._open_functions = [(scanner.is_module, False)]

    @property
    def in_async(self) -> bool:
        return self._open_functions[-1][0]

    @property
    def in_generator(self) -> bool:
        return self._open_functions[-1][1]

    def get_rule_builder(self, rule: str) -> Callable[..., Any]:
        """The method or node class that builds the value of `rule`."""
        build: Callable[..., Any] = getattr(self, rule, None) or getattr(ast, rule.title().replace("_", ""))
        return build

    # Lists

    def nothing(self, start: int, end: int) -> None:
        return None

    def first[T](self, start: int, end: int, item: T) -> list[T]:
        return [item]

    def pair[T](self, start: int, end: int, first: T, second: T) -> list[T]:
        return [first, second]

    def append[T](self, start: int, end: int, items: list[T], item: T) -> list[T]:
        items.append(item)
        return items

    def items[T](self, start: int, end: int, items: list[T] | None) -> list[T]:
        return items or []

    # Statements

    def program(self, start: int, end: int, body: list[Statement] | None) -> ast.Program:
        scanner = self._scanner
        source_type = "module" if scanner.is_module else "script"
        program = ast.Program(0, len(scanner.text), body or [], source_type, comments=scanner.comments)
        self._mark_directives(program.body)
        return program

    def _mark_directives(self, body: list[Statement]) -> None:
        for statement in body:
            match statement:
                case ast.ExpressionStatement(expression=Literal(value=str()) as text) if text.start == statement.start:
                    statement.directive = text.raw[1:-1]
                case _:
                    return

    def block_statement(self, start: int, end: int, body: list[Statement] | None) -> ast.BlockStatement:
        return ast.BlockStatement(start, end, body or [])

    def variable_declaration(
        self, start: int, end: int, kind: str, declarators: list[ast.VariableDeclarator]
    ) -> ast.VariableDeclaration:
        for declarator in declarators:
            self._attach_doc(declarator.init, declarator.start)
        return self._attach_doc(ast.VariableDeclaration(start, end, kind, declarators), start)

    def await_using_declaration(
        self, start: int, end: int, declarators: list[ast.VariableDeclarator]
    ) -> ast.VariableDeclaration:
        return self.variable_declaration(start, end, "await using", declarators)

    def variable_statement(self, start: int, end: int, declaration: ast.VariableDeclaration) -> Statement:
        declaration.end = end
        return declaration

    def switch_statement(
        self, start: int, end: int, discriminant: Expression, cases: list[ast.SwitchCase] | None
    ) -> Statement:
        return ast.SwitchStatement(start, end, discriminant, cases or [])

    def switch_case(self, start: int, end: int, test: Expression | None, body: list[Statement] | None) -> ast.Node:
        return ast.SwitchCase(start, end, test, body or [])

    def for_in_statement(self, start: int, end: int, left: Expression, right: Expression, body: Statement) -> Statement:
        return ast.ForInStatement(start, end, self._convert_target(left), right, body)

    def for_of_statement(
        self, start: int, end: int, await_: str | None, left: Expression, right: Expression, body: Statement
    ) -> Statement:
        word = self._scanner.peek_word(left.start)
        is_ambiguous = word == "let" or (word == "async" and isinstance(left, Identifier) and not await_)
        if is_ambiguous and isinstance(left, Expression) and left not in self._parentheses:
            raise self._make_error(left, f"the target of a for-of loop can't start with '{word}'")
        return ast.ForOfStatement(start, end, self._convert_target(left), right, body, bool(await_))

    def throw_statement(self, start: int, end: int, argument: Expression) -> Statement:
        keyword_end = start + len("throw")
        if self._scanner.has_line_break(keyword_end, self._scanner.find_token_start(keyword_end)):
            raise self._scanner.error(start, keyword_end, "a line break is not allowed after 'throw'")
        return ast.ThrowStatement(start, end, argument)

    def try_finally(self, start: int, end: int, block: ast.BlockStatement, finalizer: ast.BlockStatement) -> Statement:
        return ast.TryStatement(start, end, block, None, finalizer)

    def _attach_doc[T](self, node: T, offset: int) -> T:
        """Give a node, and the function or class that it holds, the JSDoc comment before an offset."""
        doc = self._docs.get(offset)
        holder: object = node
        while doc and isinstance(holder, _DOCUMENTED):
            holder.doc = holder.doc or doc
            if isinstance(holder, ast.VariableDeclaration):
                holder = holder.declarations[0].init
            else:
                holder = getattr(holder, "value", None)
        return node

    # Patterns

    def array_pattern(
        self, start: int, end: int, elements: list[Expression | None] | None, last: Expression | None
    ) -> Expression:
        return ast.ArrayPattern(start, end, _join_elements(elements, last))

    def object_pattern(
        self, start: int, end: int, properties: list[ast.Property | ast.RestElement] | None
    ) -> Expression:
        return ast.ObjectPattern(start, end, properties or [])

    # Functions and classes

    def function_head(
        self, start: int, end: int, async_: str | None, star: str | None, name: Identifier | None
    ) -> Identifier | None:
        self._open_functions.append((bool(async_), bool(star)))
        return name

    def parameters(self, start: int, end: int, params: list[ast.Pattern] | None) -> list[ast.Pattern]:
        return params or []

    def _build_function(
        self,
        start: int,
        end: int,
        form: str,
        name: Identifier | None,
        params: list[ast.Pattern],
        body: ast.BlockStatement | Expression,
    ) -> ast.FunctionAST:
        if isinstance(body, ast.BlockStatement):
            self._mark_directives(body.body)
        is_async, is_generator = self._open_functions.pop()
        return ast.FunctionAST(start, end, form, name, params, body, is_async, is_generator, doc=self._docs.get(start))

    def function_declaration(
        self, start: int, end: int, name: Identifier | None, params: list[ast.Pattern], body: ast.BlockStatement
    ) -> Statement:
        return self._build_function(start, end, "declaration", name, params, body)

    def function_expression(
        self, start: int, end: int, name: Identifier | None, params: list[ast.Pattern], body: ast.BlockStatement
    ) -> Expression:
        return self._build_function(start, end, "expression", name, params, body)

    def arrow_function(
        self, start: int, end: int, params: list[ast.Pattern], body: ast.BlockStatement | Expression
    ) -> Expression:
        return self._build_function(start, end, "arrow", None, params, body)

    def covered_arrow_head(self, start: int, end: int, cover: Expression) -> list[ast.Pattern]:
        """Parameters that were read as a name, as an expression in parentheses or as a call of `async`."""
        if self._parentheses.get(cover) == 1:
            del self._parentheses[cover]
            return self._begin_arrow_function(
                cover.expressions if isinstance(cover, ast.SequenceExpression) else [cover]
            )
        if isinstance(cover, Identifier):
            return self._begin_arrow_function([cover])
        if isinstance(cover, ast.CallExpression) and self._scanner.text[start : cover.callee.end] == "async":
            keyword_end = cover.callee.end
            if not self._scanner.has_line_break(keyword_end, self._scanner.find_token_start(keyword_end)):
                return self._begin_arrow_function(cover.arguments, is_async=True)
        raise self._make_error(cover, "invalid parameters for an arrow function")

    def async_arrow_head(self, start: int, end: int, async_: str, param: Identifier) -> list[ast.Pattern]:
        return self._begin_arrow_function([param], is_async=True)

    def listed_arrow_head(
        self, start: int, end: int, leading: list[Expression] | Expression | None, rest: ast.RestElement | None
    ) -> list[ast.Pattern]:
        if isinstance(leading, Expression):
            leading = [leading]
        params = leading or []
        return self._begin_arrow_function([*params, rest] if rest else params)

    def _begin_arrow_function(self, params: list[Expression], is_async: bool = False) -> list[ast.Pattern]:
        self._open_functions.append((is_async, False))
        return [self._convert_element(param, is_parameter=True) for param in params]

    def method_head(self, start: int, end: int, async_: str | None, star: str | None, key: Key) -> MethodHead:
        self._open_functions.append((bool(async_), bool(star)))
        return MethodHead(*key, "method")

    def accessor_head(self, start: int, end: int, kind: str, key: Key) -> MethodHead:
        self._open_functions.append((False, False))
        return MethodHead(*key, kind)

    def method(
        self, start: int, end: int, head: MethodHead, params: list[ast.Pattern], body: ast.BlockStatement
    ) -> tuple[MethodHead, ast.FunctionAST]:
        return head, self._build_function(start, end, "method", None, params, body)

    def class_declaration(
        self, start: int, end: int, name: Identifier | None, parent: Expression | None, body: ast.ClassBody
    ) -> Statement:
        return self._build_class(start, end, "declaration", name, parent, body)

    def class_expression(
        self, start: int, end: int, name: Identifier | None, parent: Expression | None, body: ast.ClassBody
    ) -> Expression:
        return self._build_class(start, end, "expression", name, parent, body)

    def _build_class(
        self, start: int, end: int, form: str, name: Identifier | None, parent: Expression | None, body: ast.ClassBody
    ) -> ast.ClassAST:
        return ast.ClassAST(start, end, form, name, parent, body, self._docs.get(start))

    def class_body(self, start: int, end: int, elements: list[ClassElement | None] | None) -> ast.ClassBody:
        return ast.ClassBody(start, end, list(filter(None, elements or ())))

    def method_definition(
        self, start: int, end: int, static: str | None, method: tuple[MethodHead, ast.FunctionAST]
    ) -> ClassElement:
        (key, computed, kind), function = method
        if kind == "method" and not static and ast.get_key_name(key, computed) == "constructor":
            kind = "constructor"
        return ast.MethodDefinition(start, end, key, self._attach_doc(function, start), kind, computed, bool(static))

    def property_definition(
        self, start: int, end: int, static: str | None, key: Key, value: Expression | None
    ) -> ClassElement:
        return self._attach_doc(ast.PropertyDefinition(start, end, key[0], value, key[1], bool(static)), start)

    def static_block(self, start: int, end: int, block: ast.BlockStatement) -> ClassElement:
        return ast.StaticBlock(start, end, block.body)

    # Modules

    def import_declaration(
        self, start: int, end: int, specifiers: list[ImportItem] | None, source: Literal, attributes: Attributes
    ) -> Statement:
        return ast.ImportDeclaration(start, end, specifiers or [], source, attributes or [])

    def import_clause(
        self, start: int, end: int, default: ImportItem | None, others: list[ImportItem]
    ) -> list[ImportItem]:
        return [default, *others] if default else others

    def import_specifier(self, start: int, end: int, imported: ExportName, local: Identifier | None) -> ImportItem:
        binding = local or _copy_name(imported)
        if not isinstance(binding, Identifier):
            raise self._make_error(imported, "an import named by a string needs 'as' and a local name")
        return ast.ImportSpecifier(start, end, imported, binding)

    def export_specifier(
        self, start: int, end: int, local: ExportName, exported: ExportName | None
    ) -> ast.ExportSpecifier:
        return ast.ExportSpecifier(start, end, local, exported or _copy_name(local))

    def export_all_declaration(
        self, start: int, end: int, exported: ExportName | None, source: Literal, attributes: Attributes
    ) -> Statement:
        return ast.ExportAllDeclaration(start, end, exported, source, attributes or [])

    def export_list(
        self,
        start: int,
        end: int,
        specifiers: list[ast.ExportSpecifier],
        source: Literal | None = None,
        attributes: Attributes = None,
    ) -> Statement:
        return ast.ExportNamedDeclaration(start, end, None, specifiers, source, attributes or [])

    def export_named_declaration(self, start: int, end: int, declaration: ast.FunctionAST) -> Statement:
        return ast.ExportNamedDeclaration(start, end, self._attach_doc(declaration, start), [], None, [])

    def export_default_declaration(self, start: int, end: int, declaration: Expression) -> Statement:
        return ast.ExportDefaultDeclaration(start, end, self._attach_doc(declaration, start))

    # Operators

    def assignment_expression(
        self, start: int, end: int, left: Expression, operator: str, right: Expression
    ) -> Expression:
        if start in self._docs:
            self._attach_doc(right, start)
        return ast.AssignmentExpression(
            start, end, operator, self._convert_target(left) if operator == "=" else left, right
        )

    def yield_expression(self, start: int, end: int, star: str | None, argument: Expression) -> Expression:
        return ast.YieldExpression(start, end, argument, bool(star))

    def bare_yield(self, start: int, end: int) -> Expression:
        return ast.YieldExpression(start, end, None, False)

    def logical_expression(
        self, start: int, end: int, left: Expression, operator: str, right: Expression
    ) -> Expression:
        for operand in (left, right):
            is_mixed = type(operand) is ast.LogicalExpression and (operand.operator == "??") != (operator == "??")
            if is_mixed and operand not in self._parentheses:
                raise self._make_error(operand, "'??' can't be mixed with '||' or '&&'", "add parentheses")
        return ast.LogicalExpression(start, end, operator, left, right)

    def binary_expression(self, start: int, end: int, left: Expression, operator: str, right: Expression) -> Expression:
        if type(left) is ast.PrivateIdentifier and left in self._parentheses:
            raise self._make_error(left, "a private name can't be in parentheses")
        return ast.BinaryExpression(start, end, operator, left, right)

    def power(self, start: int, end: int, left: Expression, right: Expression) -> Expression:
        if isinstance(left, ast.UnaryExpression | ast.AwaitExpression) and left not in self._parentheses:
            raise self._make_error(left, "a unary expression is ambiguous on the left of '**'", "add parentheses")
        return ast.BinaryExpression(start, end, "**", left, right)

    def prefix_update(self, start: int, end: int, operator: str, argument: Expression) -> Expression:
        return ast.UpdateExpression(start, end, operator, argument, True)

    def postfix_update(self, start: int, end: int, argument: Expression, operator: str) -> Expression:
        return ast.UpdateExpression(start, end, operator, argument, False)

    # Members and calls

    def new_expression(
        self, start: int, end: int, callee: Expression, arguments: list[Expression] | None = None
    ) -> Expression:
        base = callee
        while isinstance(base, ast.MemberExpression) and base not in self._parentheses:
            base = base.object
        if isinstance(base, ast.ImportExpression) and base not in self._parentheses:
            raise self._make_error(callee, "'new' can't be used with 'import()'")
        return ast.NewExpression(start, end, callee, arguments or [])

    def dot(self, start: int, end: int, base: Expression, name: Expression) -> Expression:
        return self._extend_chain(base, ast.MemberExpression(start, end, base, name, False, False))

    def index(self, start: int, end: int, base: Expression, key: Expression) -> Expression:
        return self._extend_chain(base, ast.MemberExpression(start, end, base, key, True, False))

    def call_expression(self, start: int, end: int, callee: Expression, arguments: list[Expression]) -> Expression:
        return self._extend_chain(callee, ast.CallExpression(start, end, callee, arguments, False))

    def optional_dot(self, start: int, end: int, base: Expression, name: Expression) -> Expression:
        return self._extend_chain(base, ast.MemberExpression(start, end, base, name, False, True))

    def optional_index(self, start: int, end: int, base: Expression, key: Expression) -> Expression:
        return self._extend_chain(base, ast.MemberExpression(start, end, base, key, True, True))

    def optional_call(self, start: int, end: int, callee: Expression, arguments: list[Expression]) -> Expression:
        return self._extend_chain(callee, ast.CallExpression(start, end, callee, arguments, True))

    def _extend_chain(self, base: Expression, link: ast.MemberExpression | ast.CallExpression) -> Expression:
        """Keep one ChainExpression around the whole of an optional chain as it grows."""
        if type(base) is ast.ChainExpression and base not in self._parentheses:
            if isinstance(link, ast.MemberExpression):
                link.object = base.expression
            else:
                link.callee = base.expression
        elif not link.optional:
            return link
        return ast.ChainExpression(link.start, link.end, link)

    def tagged_template_expression(
        self, start: int, end: int, tag: Expression, template: ast.TemplateLiteral
    ) -> Expression:
        if isinstance(tag, ast.ChainExpression) and tag not in self._parentheses:
            raise self._make_error(tag, "an optional chain can't be a template's tag")
        return ast.TaggedTemplateExpression(start, end, tag, template)

    def meta_property(self, start: int, end: int, keyword: str, dot: str, name: Identifier) -> Expression:
        return ast.MetaProperty(start, end, Identifier(start, start + len(keyword), keyword), name)

    # Literals

    def array_expression(
        self, start: int, end: int, elements: list[Expression | None] | None, last: Expression | None
    ) -> Expression:
        return ast.ArrayExpression(start, end, _join_elements(elements, last))

    def object_expression(
        self, start: int, end: int, properties: list[ast.Property | ast.SpreadElement] | None
    ) -> Expression:
        return ast.ObjectExpression(start, end, properties or [])

    def plain_key(self, start: int, end: int, key: Expression) -> Key:
        return key, False

    def computed_key(self, start: int, end: int, key: Expression) -> Key:
        return key, True

    def keyed_property(self, start: int, end: int, key: Key, value: Expression) -> ast.Property:
        return self._attach_doc(ast.Property(start, end, key[0], value, "init", False, False, key[1]), start)

    def shorthand_property(self, start: int, end: int, key: Identifier, default: Expression | None) -> ast.Property:
        value = ast.AssignmentPattern(start, end, _copy_name(key), default) if default else _copy_name(key)
        return ast.Property(start, end, key, value, "init", False, True, False, self._docs.get(start))

    def method_property(self, start: int, end: int, method: tuple[MethodHead, ast.FunctionAST]) -> ast.Property:
        (key, computed, kind), function = method
        is_method = kind == "method"
        kind = "init" if is_method else kind
        return ast.Property(start, end, key, function, kind, is_method, False, computed, function.doc)

    def number(self, start: int, end: int, raw: str) -> Literal:
        if raw[-1] == "n":
            if len(raw) > MAX_BIGINT_LENGTH:
                raise self._scanner.error(start, end, f"a BigInt is limited to {MAX_BIGINT_LENGTH:,} characters")
            return Literal(start, end, None, raw, bigint=parse_bigint_digits(raw))
        return Literal(start, end, parse_number(raw), raw)

    def string(self, start: int, end: int, raw: str) -> Literal:
        try:
            return Literal(start, end, to_code_units(unescape(raw[1:-1])), raw)
        except InvalidEscapeError as bad:
            backslash = start + 1 + bad.offset
            raise self._scanner.error(backslash, backslash + 2, "invalid escape sequence in a string") from None

    def constant(self, start: int, end: int, raw: str) -> Literal:
        return Literal(start, end, _CONSTANTS[raw], raw)

    def regex(self, start: int, end: int, raw: str) -> Literal:
        pattern, _, flags = raw[1:].rpartition("/")
        return Literal(start, end, None, raw, regex=(to_code_units(pattern), flags))

    def template_element(self, start: int, end: int, text: str) -> ast.TemplateElement:
        is_tail = text.endswith("`")
        closer = len("`" if is_tail else "${")
        raw = text[1:-closer].replace("\r\n", "\n").replace("\r", "\n")
        try:
            cooked = to_code_units(unescape(raw)) if find_legacy_escape(raw) is None else None
        except InvalidEscapeError:
            cooked = None
        return ast.TemplateElement(start + 1, end - closer, cooked, to_code_units(raw), is_tail)

    def plain_template(self, start: int, end: int, text: ast.TemplateElement) -> ast.TemplateLiteral:
        return ast.TemplateLiteral(start, end, [text], [])

    def template_start(self, start: int, end: int, text: ast.TemplateElement, value: Expression) -> ast.TemplateLiteral:
        return ast.TemplateLiteral(start, end, [text], [value])

    def template_continuation(
        self, start: int, end: int, template: ast.TemplateLiteral, text: ast.TemplateElement, value: Expression
    ) -> ast.TemplateLiteral:
        template.quasis.append(text)
        template.expressions.append(value)
        return template

    def template_literal(
        self, start: int, end: int, template: ast.TemplateLiteral, text: ast.TemplateElement
    ) -> ast.TemplateLiteral:
        return ast.TemplateLiteral(start, end, [*template.quasis, text], template.expressions)


def _join_elements(leading: list[Expression | None] | None, last: Expression | None) -> list[Expression | None]:
    return [*(leading or ()), last] if last else leading or []


def _copy_name(name: ExportName) -> ExportName:
    """A copy of `name`, for shorthand syntax in which one token is two nodes."""
    if isinstance(name, Identifier):
        return Identifier(name.start, name.end, name.name)
    return Literal(name.start, name.end, name.value, name.raw)
