"""A walk that hands each node what the code around it allows. It does not recurse, and enforces the nesting limit."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, NoReturn

from jsvm.diagnostics import CompileError
from jsvm.syntax import ast
from jsvm.syntax.limits import MAX_NESTING, make_nesting_error
from jsvm.syntax.source import Source, Span


class NameScope(NamedTuple):
    """The labels or private names in force, innermost first."""

    names: dict[str, bool]
    outer: NameScope | None


def lookup_name(chain: NameScope | None, name: str) -> bool | None:
    while chain and name not in chain.names:
        chain = chain.outer
    return chain.names[name] if chain else None


class Context(NamedTuple):
    """What the code around a node allows."""

    strict: bool
    can_return: bool
    can_await: bool
    reserves_await: bool
    has_new_target: bool
    can_yield: bool = False
    in_parameters: bool = False
    has_arguments: bool = True
    has_super_property: bool = False
    has_super_call: bool = False
    can_break: bool = False
    can_continue: bool = False
    labels: NameScope | None = None  # True for the label of a loop.
    private_names: NameScope | None = None


type Check = Callable[[Any, Context], None]


class ContextWalker:
    """Each `check_` method looks at one node and queues the nodes below it; `check_Name` is for any node `Name`."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._queued: list[tuple[ast.Node, Context, Check | None, int]] = []
        self._depth = 0

    def run(self, program: ast.Program, context: Context) -> None:
        checks: dict[type, Check] = {}
        queued = self._queued
        self._queue(program, context)
        pending = [queued.pop()]
        while pending:
            node, context, check, depth = pending.pop()
            if depth > MAX_NESTING:
                raise make_nesting_error(self._source, node.start)
            if check is None:
                check = checks.get(type(node))
                if check is None:
                    check = checks[type(node)] = getattr(self, f"check_{type(node).__name__}", self._check_children)
            self._depth = depth + 1
            check(node, context)
            while queued:  # Reversed, so that errors are found in source order.
                pending.append(queued.pop())

    def _queue(self, node: ast.Node | None, context: Context, check: Check | None = None) -> None:
        if node is not None:
            self._queued.append((node, context, check, self._depth))

    def _queue_all(self, nodes: Iterable[ast.Node | None], context: Context, check: Check | None = None) -> None:
        for node in nodes:
            self._queue(node, context, check)

    def _check_children(self, node: ast.Node, context: Context) -> None:
        for name in node.child_fields:
            child = getattr(node, name)
            if type(child) is list:
                self._queue_all(child, context)
            elif child is not None and not self._is_trivially_valid(child):
                self._queued.append((child, context, None, self._depth))

    def _is_trivially_valid(self, node: ast.Node) -> bool:
        """Whether `node` is valid in every context, and so need not be queued."""
        return False

    def _fail(self, node: ast.Node, message: str, suggestion: str | None = None) -> NoReturn:
        raise CompileError.at(Span(self._source, node.start, node.end), message, suggestion)
