"""Finds the declaration behind a type's name: in JSDoc, in TypeScript, or through the imports of either.

Each declaration is parsed when it is first used.
"""

import os
import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial

from jsvm.abi.jsdoc import Comments, Doc, Tag, parse_fields, parse_member, replace_object_keyword
from jsvm.abi.type_syntax import (
    Declaration,
    EnumType,
    FunctionType,
    Intersection,
    Member,
    Reference,
    TypeTree,
    parse_declaration,
    parse_type_parameters,
)
from jsvm.diagnostics import CompileError
from jsvm.syntax import ast
from jsvm.syntax.modules.graph import ModuleGraph
from jsvm.syntax.modules.records import HOST, Module
from jsvm.syntax.parse.parser import parse
from jsvm.syntax.source import Source, Span
lazy from jsvm.syntax.typescript.top_level import record_types
lazy from jsvm.syntax.typescript.type_info import DeclarationSite, TypeInfo

_REFERENCE_PATH = re.compile(r"""/\s*<reference\s+path\s*=\s*["']([^"']+)["']""")


class TypeFile:
    """The types that one file declares and imports. The program need not evaluate its `module`."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.source = module.source
        self.comments = Comments(self.source, [(comment.start, comment.end) for comment in module.program.comments])

    @cached_property
    def types(self) -> TypeInfo:
        """For JavaScript, its imports and exports, and its `@import` tags."""
        if self.module.is_typescript:
            declared: TypeInfo = self.module.program.types
            return declared
        types = TypeInfo()
        record_types(self.module.program.body, self.source, types)
        for tag in (doc.tags[0] for doc in self.comments.list_declarations() if doc.tags[0].kind == "import"):
            clause = re.match(r"""[^"']*(?:"[^"]*"|'[^']*')?""", tag.text)
            try:
                record_types(parse(Source(self.source.path, f"import {clause and clause[0]}")).body, self.source, types)
            except CompileError as error:
                raise CompileError.at(tag.span, f"invalid @import: {error.diagnostics[0].message}") from None
        return types

    @cached_property
    def references(self) -> list[tuple[str, Span]]:
        """The specifier and span of each `/// <reference path="..." />`."""
        matches = ((_REFERENCE_PATH.match(each.value), each) for each in self.module.program.comments)
        return [(os.path.join(".", match[1]), self.module.span(comment)) for match, comment in matches if match]

    @cached_property
    def declarations(self) -> dict[str, Callable[[], Declaration]]:
        """Each is parsed at most once, so its identity can serve as a key."""
        found: dict[str, Callable[[], Declaration]] = {}
        for doc in self.comments.list_declarations():
            if doc.tags[0].kind != "import":
                found[doc.tags[0].name] = cache(partial(_parse_jsdoc_declaration, doc))
        if self.module.is_typescript:
            for name, sites in self.types.declarations.items():
                found[name] = cache(partial(self._parse_typescript_declaration, sites))
        elif "@enum" in self.source.text:
            found.update(self._list_jsdoc_enums(self.module))
        return found

    def _parse_typescript_declaration(self, sites: list[DeclarationSite]) -> Declaration:
        """Interfaces of one name merge."""
        is_interface = self.source.text.startswith("interface", sites[0].keyword_start)
        doc = self.comments.find_before(sites[0].statement_start).text
        first, *others = (parse_declaration(self.source, site.keyword_start, doc) for site in sites)
        parts = (first.type, *(each.type for each in others))
        return first._replace(type=Intersection(first.span, parts)) if others and is_interface else first

    def _list_jsdoc_enums(self, module: Module) -> Iterator[tuple[str, Callable[[], Declaration]]]:
        for statement in module.program.body:
            match getattr(statement, "declaration", statement):
                case ast.VariableDeclaration(
                    declarations=[ast.VariableDeclarator(id=ast.Identifier() as name) as item]
                ):
                    doc = self.comments.find_before(statement.start)
                    if doc.list_tags("enum"):
                        yield name.name, cache(partial(_read_jsdoc_enum, name.name, module.span(name), doc, item.init))


def parse_template_tags(doc: Doc) -> tuple[Member, ...]:
    """`@template {Constraint} T, U`."""
    parameters: list[Member] = []
    for tag in doc.list_tags("template"):
        if tag.type and tag.source.startswith("<"):  # TypeScript's whole list.
            parameters += parse_type_parameters(tag.type)
            continue
        bound = parse_member(tag).type if tag.type else Reference(tag.span, "unknown")
        if names := re.match(r"\[?([\w$]+(?:\s*,\s*[\w$]+)*)", tag.text):
            parameters += [Member(name.strip(), bound) for name in names[1].split(",")]
    return tuple(parameters)


def parse_function_tags(doc: Doc, span: Span) -> FunctionType:
    def get_typed(tag: Tag) -> Tag:
        return tag if tag.type else tag._replace(type=Span(span.source, span.start, span.start), source="number")

    returns = doc.find_typed("returns")
    result = parse_member(returns).type if returns else Reference(span, "void")
    parameters = parse_fields([get_typed(tag) for tag in doc.list_tags("param")])
    return FunctionType(span, parameters, result, returns.text if returns else "")


def _parse_jsdoc_declaration(doc: Doc) -> Declaration:
    tag = doc.tags[0]
    tree: TypeTree
    if tag.kind == "callback":
        tree = parse_function_tags(doc, tag.span)
    else:
        typed = tag if tag.type else doc.find_typed("type")
        tree = parse_member(typed).type if typed else Reference(tag.span, "Object")
        if fields := parse_fields(doc.list_tags("property")):
            tree = replace_object_keyword(tree, fields)
    return Declaration(tag.name, tree, tag.span, doc.text, parse_template_tags(doc))


def _read_jsdoc_enum(name: str, span: Span, doc: Doc, value: ast.Node | None) -> Declaration:
    """One whose values are not all literals has its tag's type."""
    if isinstance(value, ast.CallExpression) and len(value.arguments) == 1:  # Object.freeze
        value = value.arguments[0]
    members: list[tuple[str, str | float]] = []
    for member in value.properties if isinstance(value, ast.ObjectExpression) else [None]:
        match member:
            case ast.Property(value=ast.Literal(value=str() | float() as literal)) if not member.computed:
                members.append((ast.get_key_name(member.key, False) or "", literal))
            case _:
                return Declaration(name, parse_member(doc.list_tags("enum")[0]).type, span, doc.text)
    return Declaration(name, EnumType(span, tuple(members)), span, doc.text)


class TypeFiles:
    """Every file that a program's annotations refer to."""

    def __init__(self, graph: ModuleGraph) -> None:
        self._graph = graph
        self._files: dict[Module, TypeFile] = {}

    def get_file(self, module: Module) -> TypeFile:
        if module not in self._files:
            self._files[module] = TypeFile(module)
        return self._files[module]

    def find_declaration(self, file: TypeFile, use: Reference) -> tuple[TypeFile, Declaration] | None:
        """A name is looked up in the file that uses it, and then in the entry."""
        if use.specifier is not None:
            return self._find(self._load_file(file, use.specifier, use.span), use.name, use.span, set())
        visited: set[tuple[TypeFile, str]] = set()
        scopes = (each for start in (file, self.get_file(self._graph.entry)) for each in self._walk_references(start))
        return next(filter(None, (self._find(each, use.name, use.span, visited) for each in scopes)), None)

    def find_host_declaration(self, module: Module, name: str) -> tuple[Module, ast.FunctionAST] | None:
        """The function `name` of a `declare module "jsvm:host"`, in `module` or in a file that it references."""
        for file in self._walk_references(self.get_file(module)):
            if function := file.types.ambient_functions.get((HOST, name)):
                return file.module, function
        return None

    def _walk_references(self, start: TypeFile) -> Iterator[TypeFile]:
        files = [start]
        for file in files:
            yield file
            files += (each for reference in file.references if (each := self._load_file(file, *reference)) not in files)

    def _find(
        self, file: TypeFile, name: str, span: Span, visited: set[tuple[TypeFile, str]]
    ) -> tuple[TypeFile, Declaration] | None:
        if (file, name) in visited:
            return None
        visited.add((file, name))
        if name in file.declarations:
            return file, file.declarations[name]()
        for target, inner in self._list_aliases(file, name, span):
            if found := self._find(target, inner, span, visited):
                return found
        return None

    def _list_aliases(self, file: TypeFile, name: str, span: Span) -> Iterator[tuple[TypeFile, str]]:
        """The other names, here or in another file, that the dotted `name` may stand for."""
        head, dot, rest = name.partition(".")
        for alias in (file.types.imports.get(head), file.types.exports.get(head)):
            if isinstance(alias, str):
                yield file, alias + dot + rest
            elif alias and alias.source.value != HOST:
                target = self._load_file(file, str(alias.source.value), span)
                yield target, rest if alias.name is None else alias.name + dot + rest
        # Inside a namespace, its members are written without its name.
        yield from ((file, each) for each in file.declarations if each.endswith(f".{name}"))
        yield from ((self._load_file(file, str(source.value), span), name) for source in file.types.star_exports)

    def _load_file(self, importer: TypeFile, specifier: str, span: Span) -> TypeFile:
        return self.get_file(self._graph.load_types(importer.module, specifier, span))
