"""Loads every file that a program names before it is linked, for the decisions that depend on the whole program.

Errors are ignored here. Linking reports those of the files that the program needs.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from jsvm.diagnostics import CompileError
from jsvm.syntax import ast
from jsvm.syntax.modules.commonjs import LoadSite
from jsvm.syntax.modules.loading import Loader
from jsvm.syntax.modules.records import Module, ModuleKind


class _Edge(NamedTuple):
    """`site` is None for an import declaration."""

    target: Module
    site: LoadSite | None


type _Edges = dict[Module, list[_Edge]]


def discover_modules(loader: Loader, entry: Module) -> list[Module]:
    """Every module that `entry` may load, with each package reduced to one build and `is_restartable` set."""
    edges = _collect_edges(loader, entry)
    while loader.select_browser_builds(edges) or loader.drop_duplicate_builds():
        edges = _collect_edges(loader, entry)
    restartable = _find_restartable_modules(edges) - {entry}
    return [loader.reload_as_restartable(module) if module in restartable else module for module in edges]


def _collect_edges(loader: Loader, entry: Module) -> _Edges:
    edges: _Edges = {}
    worklist = [entry]
    while worklist:
        module = worklist.pop()
        if module not in edges:
            edges[module] = [edge for edge in _load_targets(loader, module) if not loader.is_lazy(edge.target)]
            worklist += [edge.target for edge in reversed(edges[module])]
    return edges


def _load_targets(loader: Loader, module: Module) -> Iterator[_Edge]:
    for request in module.requests.values():
        with suppress(CompileError):
            if isinstance(target := loader.load_target(module, request), Module):
                yield _Edge(target, None)
    for site in module.load_sites:
        with suppress(CompileError):
            if isinstance(target := loader.load_at_run_time(module, site.specifier, site.node), Module):
                yield _Edge(target, site)


def _find_restartable_modules(edges: _Edges) -> set[Module]:
    """The CommonJS modules that can be required again after they have thrown.

    That takes a load whose exception the program survives, and a second load.
    """
    all_edges = [edge for outgoing in edges.values() for edge in outgoing]
    survivable = _close(edges, {e.target for e in all_edges if e.site and (e.site.in_try or e.site.is_deferred)})
    loaded: set[Module] = set()
    repeated: set[Module] = set()
    for target, site in all_edges:
        is_deferred_require = site and site.is_deferred and isinstance(site.node, ast.CallExpression)
        if target in survivable and target.kind is ModuleKind.COMMONJS and (target in loaded or is_deferred_require):
            repeated.add(target)
        loaded.add(target)
    return {module for module in _close(edges, repeated) if module.kind is ModuleKind.COMMONJS}


def _close(edges: _Edges, modules: set[Module]) -> set[Module]:
    """`modules` and everything that they load."""
    worklist = list(modules)
    while worklist:
        targets = {edge.target for edge in edges[worklist.pop()]} - modules
        modules |= targets
        worklist += targets
    return modules
