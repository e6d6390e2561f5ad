"""Joins what was typed into one program, in which a later entry can't change what an earlier one did.

Lines are numbered through the whole session.
"""

import re
from collections.abc import Sequence
from contextlib import suppress

from jsvm.diagnostics import CompileError
from jsvm.lower.coroutines.bodies import contains_await
from jsvm.regexp.static_patterns import check_literals
from jsvm.syntax import ast
from jsvm.syntax.checks.subset import check_subset
from jsvm.syntax.modules.graph import ModuleGraph
from jsvm.syntax.parse.parser import parse
from jsvm.syntax.source import Source

VALUE_MARKER = "\x1b_jsvm value\x1b\\"  # A line of this is printed before and after the value of the last entry.

_FILE_NAME = "<repl>"
_CLOSED_LATER = ("unterminated template", "unterminated comment")
_MODULE_DECLARATIONS = (
    ast.ImportDeclaration,
    ast.ExportNamedDeclaration,
    ast.ExportDefaultDeclaration,
    ast.ExportAllDeclaration,
)


def is_unfinished(text: str) -> bool:
    """Whether more lines could complete `text`."""
    error = _find_syntax_error(text)
    if error is None or _is_object_literal(text):
        return False
    candidates = (
        [(text, error), (f"({text}", _find_syntax_error(f"({text}"))] if _opens_brace(text) else [(text, error)]
    )
    return any(error and _is_at_the_end(error, candidate) for candidate, error in candidates)


def disambiguate(text: str) -> str:
    """At a prompt, `{ a: 1 }` is meant as an object and not as a block."""
    return f"({text})" if _is_object_literal(text) else text


def build_session_program(entries: Sequence[str]) -> ModuleGraph:
    body: list[ast.Statement] = []
    text = ""
    for number, entry in enumerate(entries, 1):
        # Parsed alone, so that it can't continue the entry before, but at its place in the session's text.
        padding = re.sub(r"[^\r\n\u2028\u2029]", " ", text)
        statements = _rewrite_statements(_parse_entry(padding + entry), shows_value=number == len(entries))
        body += [*statements, _make_checkpoint(len(text))]
        text += entry + "\n"
    graph = ModuleGraph.from_source(Source(_FILE_NAME, text), ast.Program(0, len(text), body, "script"))
    check_subset(graph, allows_unknown_names=True)  # A function may use what a later entry defines.
    check_literals(graph)
    return graph


def _parse_entry(text: str) -> ast.Program:
    """A script, unless it awaits at its top level: only the grammar of a module allows that."""
    source = Source(_FILE_NAME, text)
    with suppress(CompileError):
        is_awaiting = "await" in text and contains_await(program := parse(source, "module"))
        if is_awaiting and not any(isinstance(each, _MODULE_DECLARATIONS) for each in program.body):
            return program
    return parse(source, "script")


def _make_checkpoint(position: int) -> ast.Statement:
    """`await null`, which runs the jobs of one entry before the next entry starts."""
    span = position, position
    return ast.ExpressionStatement(*span, ast.AwaitExpression(*span, ast.Literal(*span, None, "null")))


def _rewrite_statements(entry: ast.Program, shows_value: bool) -> list[ast.Statement]:
    """Functions are hoisted to the top of their own entry only.

    A replayed entry doesn't show its value, since the inspector would be compiled for the type of every one.
    """
    functions = [_as_variable(each) for each in entry.body if isinstance(each, ast.FunctionAST)]
    others = [each for each in entry.body if not isinstance(each, ast.FunctionAST)]
    if shows_value and entry.body and isinstance(last := entry.body[-1], ast.ExpressionStatement):
        others[-1:] = _make_value_display(last.expression)
    return [*functions, *others]


def _as_variable(function: ast.FunctionAST) -> ast.Statement:
    name, function.id, function.form = function.id, None, "expression"
    assert name is not None
    offsets = function.start, function.end
    return ast.VariableDeclaration(*offsets, "var", [ast.VariableDeclarator(*offsets, name, function)])


def _make_value_display(value: ast.Expression) -> list[ast.Statement]:
    """`console.dir(value, console.log(MARKER)); console.log(MARKER)`"""
    offsets = value.start, value.end

    def call_console(method: str, *arguments: ast.Expression) -> ast.Expression:
        names = ast.Identifier(*offsets, "console"), ast.Identifier(*offsets, method)
        return ast.CallExpression(*offsets, ast.MemberExpression(*offsets, *names, False, False), [*arguments], False)

    before, after = (call_console("log", ast.Literal(*offsets, VALUE_MARKER, "''")) for _ in range(2))
    return [ast.ExpressionStatement(*offsets, each) for each in (call_console("dir", value, before), after)]


def _opens_brace(text: str) -> bool:
    return text.lstrip().startswith("{")


def _is_object_literal(text: str) -> bool:
    return _opens_brace(text) and _find_syntax_error(f"({text})") is None


def _is_at_the_end(error: CompileError, text: str) -> bool:
    first = error.diagnostics[0]
    is_cut_short = "the end of the file" in first.message or first.message.startswith(_CLOSED_LATER)
    return is_cut_short or (first.span is not None and first.span.start >= len(text))


def _find_syntax_error(text: str) -> CompileError | None:
    try:
        _parse_entry(text)
    except CompileError as error:
        return error
    return None
