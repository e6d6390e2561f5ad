"""The builder for the rules of ts.lark. It records where types are written, and leaves them out of the tree."""

from typing import NamedTuple

from jsvm.syntax import ast
from jsvm.syntax.ast import Expression, Identifier, Literal, Statement
from jsvm.syntax.modules.commonjs import get_string_literal
from jsvm.syntax.parse.builder import Attributes, Builder, ClassElement, ExportName, ImportItem, Key, MethodHead
from jsvm.syntax.parse.scanner import Scanner
from jsvm.syntax.source import Span
from jsvm.syntax.typescript import nodes
from jsvm.syntax.typescript.classes import add_parameter_properties
from jsvm.syntax.typescript.declarations import DeclarationRewriter
from jsvm.syntax.typescript.type_info import TypeInfo

type _Modifiers = list[str] | None


class _Signature(NamedTuple):
    params: list[ast.Pattern]
    type_parameters: Span | None
    result: Span | None


class TypeScriptBuilder(Builder):
    """The top level is left as it is written, for `typescript.parser` to rewrite."""

    def __init__(self, scanner: Scanner, defines_fields: bool) -> None:
        super().__init__(scanner)
        self.types = TypeInfo()
        self.rewriter = DeclarationRewriter(self.types)
        self.type_specifiers: set[ast.Node] = set()
        self._defines_fields = defines_fields
        self._signatures: dict[int, _Signature] = {}  # By the `id` of a function's parameter list.
        self._parameter_properties: dict[ast.Pattern, Identifier] = {}

    def keep_operand(self, start: int, end: int, operand: ast.Node, annotation: Span | None = None) -> ast.Node:
        return operand

    def annotation(self, start: int, end: int, colon: str) -> Span:
        return Span(self._scanner.source, self._scanner.find_token_start(start + len(colon)), end)

    def type_parameters(self, start: int, end: int) -> Span:
        return Span(self._scanner.source, start, end)

    def _record_type(
        self, node: ast.Node, modifiers: _Modifiers, question: str | None, annotation: Span | None
    ) -> None:
        if annotation:
            self.types.annotations[node] = annotation
        if question:
            self.types.optional.add(node)
        if modifiers and not {"private", "protected"}.isdisjoint(modifiers):
            self.types.non_public.add(node)

    # Declarations

    def block_statement(self, start: int, end: int, body: list[Statement] | None) -> ast.BlockStatement:
        return super().block_statement(start, end, self._rewrite_block(body))

    def switch_case(self, start: int, end: int, test: Expression | None, body: list[Statement] | None) -> ast.Node:
        return super().switch_case(start, end, test, self._rewrite_block(body))

    def _rewrite_block(self, body: list[Statement] | None) -> list[Statement]:
        for statement in body or ():
            if isinstance(statement, nodes.ExportAssignment):
                raise self._make_error(statement, "'export =' is only allowed at the top level of a module")
        return self.rewriter.rewrite(body or [], "let")

    def typed_declarator(
        self, start: int, end: int, pattern: ast.Pattern, annotation: Span | None, value: Expression | None
    ) -> ast.Node:
        self._record_type(pattern, None, None, annotation)
        return ast.VariableDeclarator(start, end, pattern, value)

    def type_declaration(self, start: int, end: int, keyword: str) -> Statement:
        name = self._scanner.peek_word(self._scanner.find_token_start(start + len(keyword)))
        return nodes.TypeStatement(start, end, name)

    def ambient_declaration(self, start: int, end: int, statement: Statement) -> Statement:
        is_erased = isinstance(statement, nodes.ErasedStatement | nodes.TypeStatement)
        return statement if is_erased else nodes.ErasedStatement(start, end, statement)

    def enum_member(self, start: int, end: int, key: Key, initializer: Expression | None) -> nodes.EnumMember:
        name = ast.get_key_name(*key) or get_string_literal(key[0])
        if name is None:
            raise self._make_error(key[0], "the name of an enum member must be an identifier or a string")
        return nodes.EnumMember(start, end, name, initializer)

    def enum_declaration(
        self, start: int, end: int, const: str | None, name: Identifier, members: list[nodes.EnumMember] | None
    ) -> Statement:
        return nodes.EnumStatement(start, end, name, members or [], bool(const))

    def namespace_declaration(
        self, start: int, end: int, path: list[Identifier] | Literal, body: list[Statement] | None = None
    ) -> Statement:
        if isinstance(path, Literal):
            return nodes.ErasedStatement(start, end, nodes.NamespaceStatement(start, end, path, body or []))
        for statement in body or ():
            if isinstance(statement, nodes.ExportAssignment):
                raise self._make_error(statement, "'export =' is not allowed in a namespace")
        namespace = nodes.NamespaceStatement(path[-1].start, end, path[-1], body or [])
        for name in reversed(path[:-1]):
            namespace = nodes.NamespaceStatement(
                name.start, end, name, [nodes.NodeFactory(name).make_export(namespace)]
            )
        return namespace

    # Functions

    def parameter(
        self,
        start: int,
        end: int,
        modifiers: _Modifiers,
        pattern: ast.Pattern,
        question: str | None,
        annotation: Span | None,
        default: Expression | None,
    ) -> ast.Pattern:
        self._record_type(pattern, modifiers, question, annotation)
        parameter = ast.AssignmentPattern(start, end, pattern, default) if default else pattern
        if modifiers:
            if not isinstance(pattern, Identifier):
                raise self._make_error(pattern, "a parameter property can't be a destructuring pattern")
            self._parameter_properties[parameter] = pattern
        return parameter

    def rest_parameter(self, start: int, end: int, pattern: ast.Pattern, annotation: Span | None) -> ast.Pattern:
        self._record_type(pattern, None, None, annotation)
        return ast.RestElement(start, end, pattern)

    def this_parameter(self, start: int, end: int, annotation: Span | None) -> None:
        return None

    def typed_parameters(
        self,
        start: int,
        end: int,
        generics: Span | None,
        parameters: list[ast.Pattern | None] | None,
        result: Span | None,
    ) -> list[ast.Pattern]:
        params = list(filter(None, parameters or ()))
        self._signatures[id(params)] = _Signature(params, generics, result)
        return params

    def typed_arrow_head(
        self, start: int, end: int, async_: str | None, params: list[ast.Pattern]
    ) -> list[ast.Pattern]:
        self._open_functions.append((bool(async_), False))
        return params

    def _build_function(
        self,
        start: int,
        end: int,
        form: str,
        name: Identifier | None,
        params: list[ast.Pattern],
        body: ast.BlockStatement | Expression,
    ) -> ast.FunctionAST:
        function = super()._build_function(start, end, form, name, params, body)
        if signature := self._signatures.pop(id(params), None):
            self._record_type(function, None, None, signature.result)
            if signature.type_parameters:
                self.types.type_parameters[function] = signature.type_parameters
        return function

    def function_signature(self, start: int, end: int, name: Identifier | None, params: list[ast.Pattern]) -> Statement:
        function = self.function_declaration(start, end, name, params, ast.BlockStatement(end, end, []))
        return nodes.ErasedStatement(start, end, function)

    # Classes

    def optional_method_head(
        self, start: int, end: int, async_: str | None, star: str | None, key: Key, question: str | None
    ) -> MethodHead:
        return self.method_head(start, end, async_, star, key)

    def typed_method(
        self, start: int, end: int, modifiers: _Modifiers, method: tuple[MethodHead, ast.FunctionAST]
    ) -> ClassElement:
        element = self.method_definition(start, end, _find_static(modifiers), method)
        self._record_type(element, modifiers, None, None)
        return element

    def method_signature(
        self, start: int, end: int, modifiers: _Modifiers, head: MethodHead, params: list[ast.Pattern]
    ) -> None:
        self._open_functions.pop()

    def index_signature(self, start: int, end: int, modifiers: _Modifiers) -> None:
        return None

    def typed_property(
        self,
        start: int,
        end: int,
        modifiers: _Modifiers,
        key: Key,
        question: str | None,
        annotation: Span | None,
        value: Expression | None,
    ) -> ClassElement | None:
        if not {"abstract", "declare"}.isdisjoint(modifiers or ()):
            return None
        if "accessor" in (modifiers or ()):
            raise self._scanner.error(start, end, "'accessor' is not supported", "write a getter and a setter")
        element = self.property_definition(start, end, _find_static(modifiers), key, value)
        self._record_type(element, modifiers, question, annotation)
        return element

    def _build_class(
        self, start: int, end: int, form: str, name: Identifier | None, parent: Expression | None, body: ast.ClassBody
    ) -> ast.ClassAST:
        node = super()._build_class(start, end, form, name, parent, body)
        constructor = ast.find_constructor(node)
        properties = [
            self._parameter_properties.pop(each, None) for each in (constructor.params if constructor else ())
        ]
        names = list(filter(None, properties))
        fields = [each for each in body.body if isinstance(each, ast.PropertyDefinition) and not each.static]
        self.types.fields[node] = {ast.get_key_name(each.key, each.computed): each for each in fields}
        self.types.fields[node].update((each.name, each) for each in names)
        add_parameter_properties(node, names, self._defines_fields)
        return node

    # Modules

    def program(self, start: int, end: int, body: list[Statement] | None) -> ast.Program:
        for name in self._parameter_properties.values():
            raise self._make_error(name, "a parameter property is only allowed in a constructor")
        return super().program(start, end, body)

    def import_alias(
        self, start: int, end: int, type_only: str | None, name: Identifier, value: Expression
    ) -> Statement:
        alias = nodes.ImportAlias(start, end, name, value)
        return nodes.ErasedStatement(start, end, alias) if type_only else alias

    def export_assignment(self, start: int, end: int, value: Expression) -> Statement:
        return nodes.ExportAssignment(start, end, value)

    def global_export(self, start: int, end: int, name: Identifier) -> Statement:
        return nodes.ErasedStatement(start, end, ast.EmptyStatement(start, end))

    def export_default_declaration(self, start: int, end: int, declaration: Expression) -> Statement:
        if isinstance(declaration, nodes.TypeStatement):
            self.types.exports["default"] = declaration.name
            return nodes.NodeFactory(declaration).make_export(declaration)
        if isinstance(declaration, nodes.ErasedStatement):
            return declaration
        return super().export_default_declaration(start, end, declaration)

    def type_import(
        self, start: int, end: int, keyword: str, specifiers: list[ImportItem], source: Literal, attributes: Attributes
    ) -> Statement:
        return nodes.ErasedStatement(start, end, self.import_declaration(start, end, specifiers, source, attributes))

    def type_import_specifier(
        self, start: int, end: int, keyword: str, imported: ExportName, local: Identifier | None
    ) -> ImportItem:
        self.type_specifiers.add(specifier := self.import_specifier(start, end, imported, local))
        return specifier

    def type_export_specifier(
        self, start: int, end: int, keyword: str, local: ExportName, exported: ExportName | None
    ) -> ast.ExportSpecifier:
        self.type_specifiers.add(specifier := self.export_specifier(start, end, local, exported))
        return specifier

    def type_export_list(
        self,
        start: int,
        end: int,
        keyword: str,
        specifiers: list[ast.ExportSpecifier],
        source: Literal | None,
        attributes: Attributes,
    ) -> Statement:
        return nodes.ErasedStatement(start, end, self.export_list(start, end, specifiers, source))

    def type_export_all(
        self, start: int, end: int, keyword: str, exported: ExportName | None, source: Literal, attributes: Attributes
    ) -> Statement:
        return nodes.ErasedStatement(start, end, self.export_all_declaration(start, end, exported, source, attributes))


def _find_static(modifiers: _Modifiers) -> str | None:
    return "static" if "static" in (modifiers or ()) else None
