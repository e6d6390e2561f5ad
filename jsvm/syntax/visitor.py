"""A walk over the syntax tree that dispatches on the class of each node."""

import sys
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from jsvm.syntax import ast
from jsvm.syntax.limits import MAX_NESTING

_FRAMES_PER_LEVEL = 10


class Visitor:
    """Calls `visit_Identifier` for an `Identifier`, and so on; `visit_other` where there is no such method."""

    _methods: ClassVar[dict[type, Callable[[Any, Any], None]]]

    def __init__(self) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES_PER_LEVEL * MAX_NESTING))

    def __init_subclass__(cls) -> None:
        cls._methods = {
            getattr(ast, name.removeprefix("visit_")): method
            for name, method in vars(cls).items()
            if name.startswith("visit_") and name not in vars(Visitor)
        }

    def visit(self, node: ast.Node | None) -> None:
        method = self._methods.get(type(node))
        if method:
            method(self, node)
        elif node:
            self.visit_other(node)

    def visit_each(self, nodes: Iterable[ast.Node | None]) -> None:
        for node in nodes:
            self.visit(node)

    def visit_other(self, node: ast.Node) -> None:
        for child in ast.children(node):
            self.visit(child)
