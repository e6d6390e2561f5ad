"""Loads the files of `jsvm/runtime/`, analysed, from the cache.

A program reaches few of a file's functions, so each outermost function is pickled separately; its `params`, `body` and
`scope` are unpickled when one of them is first read. A file is loaded once in a process, and its tree is never changed.
"""

import io
import os
import pickle
import sys
from functools import cache, partial

from jsvm.cache import cached
from jsvm.syntax import ast
from jsvm.syntax.modules.records import Module, ModuleKind
from jsvm.syntax.scopes.initialization import analyse_initialization
from jsvm.syntax.scopes.variables import Scope
from jsvm.syntax.source import RUNTIME_DIRECTORY, Source
lazy from jsvm.syntax.parse.parser import parse
lazy from jsvm.syntax.scopes.resolver import resolve_scopes

_SYNTAX_DIRECTORY = os.path.dirname(os.path.abspath(ast.__file__))
_PACKAGE_DIRECTORY = os.path.dirname(_SYNTAX_DIRECTORY)


@cache
def load_runtime_module(name: str) -> Module:
    """The module for a normalised path inside the runtime directory."""
    path = os.path.join(RUNTIME_DIRECTORY, name)
    with open(path, encoding="utf-8") as file:
        source = Source(path, file.read(), is_dependency=False, is_runtime=True)
    data = cached("runtime", get_front_end_version() + source.text, lambda: serialize_program(_analyse_source(source)))
    return Module(ModuleKind.ES, f"jsvm:runtime/{name}", source, deserialize_program(data), path)


@cache
def get_builtin_names(file: str = "globals.js") -> frozenset[str]:
    """The globals that exist. Only the files that `export *` names are loaded to tell."""
    module = load_runtime_module(file)
    star_exports = [
        get_builtin_names(resolve_runtime_name(module.source, request.specifier)) for request in module.star_exports
    ]
    return frozenset(module.exports).union(["undefined", "NaN", "Infinity", "globalThis"], *star_exports)


def resolve_runtime_name(importer: Source, specifier: str) -> str:
    path = os.path.join(os.path.dirname(importer.path), specifier)
    return os.path.relpath(path, RUNTIME_DIRECTORY).replace(os.sep, "/")


@cache
def get_front_end_version() -> str:
    """Changes whenever the code that makes or describes a tree does."""
    stamps = [sys.version]
    for directory in (_SYNTAX_DIRECTORY, os.path.join(_PACKAGE_DIRECTORY, "grammar")):
        paths = [os.path.join(root, name) for root, _, names in os.walk(directory) for name in names]
        files = [(path, os.stat(path)) for path in paths if path.endswith((".py", ".lark"))]
        stamps += sorted(f"{name} {status.st_size} {status.st_mtime_ns}" for name, status in files)
    return "\n".join(stamps)


def _analyse_source(source: Source) -> ast.Program:
    program = parse(source, "module")
    resolve_scopes(program, source).globals.clear()
    analyse_initialization(program, is_static=True)
    program.comments = ()
    return program


def serialize_program(program: ast.Program) -> bytes:
    """Pickle an analysed tree, deleting the bodies of its outermost functions from it."""
    functions: list[ast.FunctionAST] = []
    pending: list[ast.Node] = [program]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionAST):
            functions.append(node)
        else:
            pending += ast.children(node)
    shared = _list_shared_objects(functions)
    shared_indices = {id(item): index for index, item in enumerate(shared)}

    class BodyPickler(pickle.Pickler):
        def persistent_id(self, item: object) -> int | None:
            return shared_indices.get(id(item))

    bodies = []
    for function in functions:
        stream = io.BytesIO()
        BodyPickler(stream, pickle.HIGHEST_PROTOCOL).dump((function.params, function.body, function.scope))
        bodies.append((function, stream.getvalue()))
        del function.params, function.body, function.scope
    return pickle.dumps((program, shared, bodies), pickle.HIGHEST_PROTOCOL)


def _list_shared_objects(functions: list[ast.FunctionAST]) -> list[object]:
    """Everything that the inside of an outermost function can refer to."""
    scopes: dict[Scope, None] = {}
    for function in functions:
        scope = function.scope
        while scope := scope.parent:
            scopes[scope] = None
    variables = [variable for scope in scopes for variable in scope.variables.values()]
    return [*functions, *(function.id for function in functions if function.id), *scopes, *variables]


def deserialize_program(data: bytes) -> ast.Program:
    program, shared, bodies = pickle.loads(data)
    assert isinstance(program, ast.Program)
    for function, body in bodies:
        function.load_body = partial(_deserialize_body, function, body, shared)
    return program


class _BodyUnpickler(pickle.Unpickler):
    def __init__(self, data: bytes, shared: list[object]) -> None:
        super().__init__(io.BytesIO(data))
        self._shared = shared

    def persistent_load(self, index: int) -> object:
        return self._shared[index]


def _deserialize_body(function: ast.FunctionAST, data: bytes, shared: list[object]) -> None:
    function.params, function.body, function.scope = _BodyUnpickler(data, shared).load()
