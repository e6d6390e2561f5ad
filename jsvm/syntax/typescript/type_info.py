"""Where the types of a TypeScript file are written."""

from typing import NamedTuple

from jsvm.syntax import ast
from jsvm.syntax.source import Span


class DeclarationSite(NamedTuple):
    """The offsets of an `interface`, `type` or `enum` keyword, and of the modifiers before it."""

    keyword_start: int
    statement_start: int


class ExternalName(NamedTuple):
    """The export `name` of another module, or its namespace if that is None."""

    source: ast.Literal
    name: str | None


class TypeInfo:
    """All but the first seven describe the top level, and include the imports and exports that were erased.

    annotations: the type of a parameter's or declarator's pattern, of a field, or of a function's result.
    type_parameters: the `<...>` of each generic function.
    optional: the parameter patterns and fields that are marked `?`.
    non_public: the class members and parameter properties that are `private` or `protected`.
    fields: for each class, the node of each field and parameter property as it was written, by name.
    containers: the name's node of each enum and namespace.
    const_enums: the members of each `const enum`, by its name's node. tsc inlines them, even across import cycles.
    declarations: by name, which is `A.B` inside a namespace. Interfaces and enums of one name merge.
    exports: for each exported name, a local name or another module's.
    may_be_commonjs: neither its extension nor its package declares it an ES module, so tsc may emit CommonJS.
        It then has `require` and `module`, and its default imports honour `__esModule`.
    ambient_functions: the functions of each `declare module "specifier"`, by specifier and name.
    """

    def __init__(self) -> None:
        self.annotations: dict[ast.Node, Span] = {}
        self.type_parameters: dict[ast.Node, Span] = {}
        self.optional: set[ast.Node] = set()
        self.non_public: set[ast.Node] = set()
        self.fields: dict[ast.ClassAST, dict[str | None, ast.Node]] = {}
        self.containers: set[ast.Node] = set()
        self.const_enums: dict[ast.Node | None, dict[str, float | str | None]] = {}
        self.declarations: dict[str, list[DeclarationSite]] = {}
        self.imports: dict[str, ExternalName] = {}
        self.exports: dict[str, str | ExternalName] = {}
        self.star_exports: list[ast.Literal] = []
        self.may_be_commonjs = False
        self.ambient_functions: dict[tuple[str, str], ast.FunctionAST] = {}
