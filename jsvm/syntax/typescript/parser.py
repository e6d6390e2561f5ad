"""Parses a TypeScript file."""

from jsvm.diagnostics import CompileError
from jsvm.syntax import ast
from jsvm.syntax.checks.early_errors import check_early_errors
from jsvm.syntax.limits import make_nesting_error
from jsvm.syntax.parse.parser import Goal, Parser, format_tokens
from jsvm.syntax.parse.scanner import Scanner, Token
from jsvm.syntax.parse.tables import load_tables
from jsvm.syntax.scopes.resolver import resolve_scopes
from jsvm.syntax.source import Source, is_declaration_file
from jsvm.syntax.typescript import top_level
from jsvm.syntax.typescript.builder import TypeScriptBuilder
from jsvm.syntax.typescript.config import CompilerOptions
from jsvm.syntax.typescript.contextual_tokens import TYPESCRIPT_TOKEN_KINDS, TypeScriptTokenResolver


def parse_typescript(source: Source, goal: Goal | None, options: CompilerOptions) -> ast.Program:
    """The JavaScript for `source`, with `types` set. It is an ES module if `goal` or its own syntax says so."""
    try:
        return _parse_and_rewrite(source, goal, options)
    except RecursionError:
        raise make_nesting_error(source, 0) from None


def list_typescript_tokens(source: Source) -> str:
    tokens: list[Token] = []
    _create_parser(source, CompilerOptions())[0].run(tokens)
    return format_tokens(source, [token for token in tokens if token[0] != "_ARROW_START"])


def _create_parser(source: Source, options: CompilerOptions) -> tuple[Parser, TypeScriptBuilder]:
    scanner = Scanner(source, is_module=True, kinds=TYPESCRIPT_TOKEN_KINDS)
    builder = TypeScriptBuilder(scanner, options.defines_fields)
    return Parser(load_tables("js.lark", "ts.lark"), scanner, builder, TypeScriptTokenResolver), builder


def _parse_and_rewrite(source: Source, goal: Goal | None, options: CompilerOptions) -> ast.Program:
    parser, builder = _create_parser(source, options)
    program = parser.run()
    program.types = builder.types
    top_level.record_types(program.body, source, builder.types)
    builder.types.may_be_commonjs = goal != "module"
    if is_declaration_file(source.path):
        program.body, goal = [], "module"
    is_module = goal == "module" or top_level.uses_module_syntax(program.body)
    statements = top_level.rewrite_module_items(program.body, is_module, builder.type_specifiers, options.keeps_imports)
    program.body = builder.rewriter.rewrite(statements, "var")
    if is_module or not _check_as_commonjs(program, source, is_required=goal == "commonjs"):
        check_early_errors(program, source)
    has_imports = any(isinstance(statement, ast.ImportDeclaration) for statement in program.body)
    if builder.rewriter.needs_scopes or (has_imports and not options.keeps_imports):
        resolve_scopes(program, source)
        builder.rewriter.finish(program)
        if not options.keeps_imports:
            top_level.elide_unused_imports(program)
    return program


def _check_as_commonjs(program: ast.Program, source: Source, is_required: bool) -> bool:
    """Make `program` a CommonJS module if it is a valid one. tsc's output is strict in either case."""
    program.source_type = "script"
    try:
        check_early_errors(program, source, is_commonjs=True, is_strict=True)
    except CompileError:
        if is_required:
            raise
        program.source_type = "module"
    return program.source_type == "script"
