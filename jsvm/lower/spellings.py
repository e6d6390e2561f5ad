"""The names that a program's string literals may give to a computed key."""

import re
from collections.abc import Iterable, Iterator

from jsvm.syntax import ast

PROTOTYPE_PATH_KEYS = ("__proto__", "constructor")

_PROTOTYPE_PATH = re.compile(r"__proto__|constructor\W+prototype")
# A whole literal such as "user.name.trim" or "%Array.prototype.slice%", or a placeholder such as "{{ user.name }}".
_PROPERTY_PATH = re.compile(r"(?:^%?|\{\s?)([\w$\[\]]+(?:\.[\w$\[\]]+)+)(?:%?$|\s?[|}])")
_TEXT_NODES = (ast.Literal, ast.TemplateLiteral, ast.BinaryExpression)
_COMPARISONS = ("==", "===", "!=", "!==", "in")


def find_spelled_names(nodes: Iterable[ast.Node]) -> Iterator[str]:
    """Each string literal; the methods that one calls; the keys of a path in one; the words of one that is split."""
    for node in nodes:
        if type(node) in (ast.Literal, ast.TemplateElement) and (text := _get_literal_text(node)):
            yield text
            yield from re.findall(r"\.(\w+)\(", text) if "(" in text else ()
            yield from (key for path in _PROPERTY_PATH.findall(text) for key in re.findall(r"\w+", path))
        elif type(node) is ast.MemberExpression and ast.get_key_name(node.property, node.computed) == "split":
            parts = ast.walk(node.object) if type(node.object) in _TEXT_NODES else ()
            yield from (word for part in parts for word in re.findall(r"\w+", _get_literal_text(part)))


def has_prototype_path(tree: ast.Node) -> bool:
    """Whether a literal that is not merely compared has `__proto__` or `constructor.prototype` in it."""
    compared: set[ast.Node | None] = set()
    for node in ast.walk(tree):
        if type(node) is ast.BinaryExpression and node.operator in _COMPARISONS:
            compared.update((node.left, node.right))
        elif type(node) is ast.SwitchCase:
            compared.add(node.test)
        elif (text := _get_literal_text(node)) and node not in compared and _PROTOTYPE_PATH.search(text):
            return True
    return False


def _get_literal_text(node: ast.Node) -> str:
    if type(node) is ast.Literal and isinstance(node.value, str):
        return node.value
    return node.cooked or "" if type(node) is ast.TemplateElement else ""
