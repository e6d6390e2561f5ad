"""Finds the built-in globals that a program may replace or delete. References to the others are constants."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from jsvm.syntax import ast
from jsvm.syntax.modules.records import Module

_KEYED_MUTATORS = frozenset(["defineProperty", "deleteProperty", "set"])
_BULK_MUTATORS = frozenset(["assign", "defineProperties"])


class GlobalWrites(NamedTuple):
    written_names: set[str | None]  # As a free variable, or as a property of any object: that may be `globalThis`.
    key_names: set[str | None]  # Literals and the keys of object literals, from which a computed key gets its name.


def find_global_writes(modules: Iterable[Module], get_spelled_names: Callable[[Module], Iterable[str]]) -> GlobalWrites:
    writes = written_names, key_names = GlobalWrites(set(), set())
    for module in modules:
        written_names.update(module.scope.assigned_globals)
        key_names.update(get_spelled_names(module))
        for node in module.nodes:
            if type(node) is ast.Property:
                key_names.add(ast.get_key_name(node.key, node.computed))
            elif type(node) is ast.AssignmentExpression:
                written_names.update(_list_target_names(node.left))
            elif type(node) is ast.UnaryExpression and node.operator == "delete":
                written_names.update(_list_target_names(node.argument))
            elif type(node) is ast.CallExpression and type(node.callee) is ast.MemberExpression:
                written_names.update(_list_mutated_keys(node.callee, node.arguments[1:]))
    return writes


def _list_target_names(target: ast.Node) -> Iterator[str | None]:
    for node in ast.walk(target) if isinstance(target, ast.ArrayPattern | ast.ObjectPattern) else [target]:
        if type(node) is ast.MemberExpression:
            yield ast.get_key_name(node.property, node.computed)
    if type(target) is ast.Identifier and target.variable is None:
        yield target.name


def _list_mutated_keys(callee: ast.MemberExpression, arguments: Iterable[ast.Node]) -> Iterator[str | None]:
    """The constant keys in a call such as `Object.defineProperty(target, ...arguments)`."""
    if type(callee.object) is not ast.Identifier or callee.object.name not in ("Object", "Reflect"):
        return
    method = ast.get_key_name(callee.property, callee.computed)
    for argument in arguments:
        if method in _KEYED_MUTATORS and type(argument) is ast.Literal and isinstance(argument.value, str):
            yield argument.value
        elif method in _BULK_MUTATORS and type(argument) is ast.ObjectExpression:
            members = (each for each in argument.properties if type(each) is ast.Property)
            yield from (ast.get_key_name(member.key, member.computed) for member in members)
