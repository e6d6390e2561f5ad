"""The core's files, as tables of top-level names.

A file is cached with each declaration pickled separately, so a compilation pays only for those it reaches.
"""

import os
import pickle
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from jsvm import cache
from jsvm.diagnostics import CompileError
from jsvm.syntax import ast
from jsvm.syntax.source import Source, Span
lazy from jsvm.syntax.parse.parser import parse

_DECLARED_NAME = re.compile(r"\n(export )?(?:function|class|const|let) ([\w$]+)")


class Import(NamedTuple):
    specifier: str
    name: str
    start: int
    end: int


class Declaration(NamedTuple):
    """`kind` is function, class, const or let. A function's body is kept apart, since it is seldom needed."""

    kind: str
    is_exported: bool
    pickled: bytes
    pickled_body: bytes = b""

    def load_body(self) -> ast.BlockStatement:
        body: ast.BlockStatement = pickle.loads(self.pickled_body)
        return body

    def load_node(self) -> ast.Node:
        node: ast.Node = pickle.loads(self.pickled)
        return node


class CoreFile:
    def __init__(self, path: str) -> None:
        with open(path, encoding="utf-8") as file:
            self.source = Source(path, file.read(), is_runtime=True)

    @cached_property
    def names(self) -> dict[str, Import | Declaration]:
        versions = [os.stat(path).st_mtime_ns for path in (ast.__file__, __file__)]
        entry = cache.cached("core", f"{versions}{self.source.text}", lambda: pickle.dumps(self._parse()))
        names: dict[str, Import | Declaration] = pickle.loads(entry)
        return names

    def error(self, node: ast.Node | Import | None, message: str, suggestion: str | None = None) -> CompileError:
        start, end = (node.start, node.end) if node else (0, 0)
        return CompileError.at(Span(self.source, start, end), message, suggestion)

    def _parse(self) -> dict[str, Import | Declaration]:
        names: dict[str, Import | Declaration] = {}
        for statement in parse(self.source).body:
            for identifier, entity in self._list_bindings(statement):
                if not isinstance(identifier, ast.Identifier):
                    raise self.error(statement, "a top-level declaration needs a plain name")
                if names.setdefault(identifier.name, entity) is not entity:
                    raise self.error(identifier, f"'{identifier.name}' is declared twice")
        return names

    def _list_bindings(
        self, node: ast.Node, is_exported: bool = False
    ) -> Iterator[tuple[ast.Node | None, Import | Declaration]]:
        match node:
            case ast.ImportDeclaration():
                for item in node.specifiers:
                    if not (isinstance(item, ast.ImportSpecifier) and isinstance(item.imported, ast.Identifier)):
                        raise self.error(item, "the core imports by name only")
                    yield item.local, Import(str(node.source.value), item.imported.name, item.start, item.end)
            case ast.ExportNamedDeclaration(declaration=ast.Node() as declaration):
                yield from self._list_bindings(declaration, is_exported=True)
            case ast.FunctionAST():
                body, node.body = node.body, ast.BlockStatement(node.body.start, node.body.end, [])
                yield node.id, Declaration("function", is_exported, pickle.dumps(node), pickle.dumps(body))
            case ast.ClassAST():
                yield node.id, Declaration("class", is_exported, pickle.dumps(node))
            case ast.VariableDeclaration(kind="const" | "let"):
                for declarator in node.declarations:
                    yield declarator.id, Declaration(node.kind, is_exported, pickle.dumps(declarator))
            case _:
                raise self.error(node, "the top level holds only imports, functions, classes, `const` and `let`")


class CoreDirectory:
    """Finds files by path, and by the names that they declare at the start of a line."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._files: dict[str, CoreFile] = {}

    def list_paths(self) -> list[str]:
        return sorted(
            os.path.join(root, name) for root, _, names in os.walk(self.path) for name in names if name.endswith(".js")
        )

    def get_file(self, path: str) -> CoreFile:
        path = os.path.normpath(path)
        if path not in self._files:
            self._files[path] = CoreFile(path)
        return self._files[path]

    def find_declaring_file(self, name: str) -> CoreFile | None:
        """The file that exports a name, or else the first that declares it."""
        path = self._index.get(name)
        return self.get_file(path) if path else None

    @cached_property
    def _index(self) -> dict[str, str]:
        paths = self.list_paths()

        def scan() -> bytes:
            index: dict[str, str] = {}
            for path in paths:
                for exported, name in _DECLARED_NAME.findall("\n" + self.get_file(path).source.text):
                    if exported or name not in index:
                        index[name] = path
            return pickle.dumps(index)

        key = [(path, (status := os.stat(path)).st_ctime_ns, status.st_size) for path in paths]
        index: dict[str, str] = pickle.loads(cache.cached("core-index", repr(key), scan))
        return index
