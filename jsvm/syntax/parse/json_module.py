"""Reads a JSON module as a program of one expression. Its nodes have no positions, since nothing in them can fail."""

import json
import re
from typing import NoReturn

from jsvm.diagnostics import CompileError
from jsvm.syntax import ast
from jsvm.syntax.limits import check_length
from jsvm.syntax.parse.literals import to_code_units
from jsvm.syntax.source import Source, Span

_MAX_DEPTH = 200


def parse_json(source: Source) -> ast.Program:
    check_length(source)

    def reject(message: str, offset: int) -> NoReturn:
        raise CompileError.at(Span(source, offset, offset + 1), f"invalid JSON: {message}") from None

    def reject_constant(name: str) -> NoReturn:
        reject(f"{name} is not a JSON number", source.text.find(name))

    depth = 0
    for token in re.finditer(r'"(?:[^"\\]++|\\.?)*"?|[][{}]', source.text):  # The decoder recurses on the C stack.
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > _MAX_DEPTH:
            reject(f"nested more than {_MAX_DEPTH} deep", token.start())
    try:
        value = json.loads(source.text, parse_int=float, parse_constant=reject_constant)
    except json.JSONDecodeError as error:
        reject(error.msg[0].lower() + error.msg[1:].removesuffix(" at"), error.pos)
    return ast.Program(0, len(source.text), [ast.ExpressionStatement(0, 0, _build_expression(value))], "module", True)


def _build_expression(value: object) -> ast.Expression:
    if isinstance(value, list):
        return ast.ArrayExpression(0, 0, [_build_expression(element) for element in value])
    if isinstance(value, dict):
        # Only as a computed key is `__proto__` an ordinary one.
        members: list[ast.Property | ast.SpreadElement] = [
            ast.Property(
                0, 0, _build_expression(key), _build_expression(item), "init", False, False, key == "__proto__"
            )
            for key, item in value.items()
        ]
        return ast.ObjectExpression(0, 0, members)
    assert value is None or isinstance(value, str | float | bool)
    return ast.Literal(0, 0, to_code_units(value) if isinstance(value, str) else value, json.dumps(value))
