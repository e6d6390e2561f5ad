"""The module graph: loads a program's files, and links each import to what it names.

A file of a package marked `"sideEffects": false` is *skippable*: it is evaluated only if something that it declares is
used, so an index of eighty re-exports costs no more than the three that are imported. Skipping is turned off for a
package if it could change a result: by changing where an import cycle is entered, or by dropping an effect on state.

The runtime is never linked or evaluated. Its files are loaded one at a time, as imports are followed.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from jsvm.diagnostics import CompileError, Diagnostic
from jsvm.ordering import find_strongly_connected
from jsvm.syntax import ast
from jsvm.syntax.modules.commonjs import get_required_specifier
from jsvm.syntax.modules.discovery import discover_modules
from jsvm.syntax.modules.effects import EffectAnalysis
from jsvm.syntax.modules.loading import Loader
from jsvm.syntax.modules.records import (
    REQUIRED_VALUE,
    Binding,
    ExportsValue,
    Import,
    Module,
    ModuleKind,
    Namespace,
    Request,
    Unavailable,
    VirtualBinding,
    find_enum_constants,
    ignores_this,
)
from jsvm.syntax.modules.resolution import ResolutionKey
from jsvm.syntax.modules.runtime_files import load_runtime_module
from jsvm.syntax.scopes.initialization import analyse_initialization
from jsvm.syntax.scopes.variables import Variable, VariableKind
from jsvm.syntax.source import Source, Span
from jsvm.syntax.spelling import suggest_spelling


class _Route(NamedTuple):
    """A binding, and the modules that lead to it. The binding is None if two `export *` disagree."""

    binding: Binding | None
    through: tuple[Module, ...]


type _Visited = set[tuple[Module, str]]


class ModuleGraph:
    """A program: `entry`, and whatever it imports. Every method raises `CompileError` for an error in the program."""

    def __init__(self, loader: Loader, entry: Module) -> None:
        self.entry = entry
        self.environment: dict[str, str] = {}  # What `process.env` holds.
        self._loader = loader
        self._routes: dict[tuple[Module, str], _Route | None] = {}
        self._commonjs_exports: dict[Module, dict[str, None]] = {}
        self._linked: dict[Module, None] = {}
        self.listings: dict[str, list[str]] = {}  # The directories that the result depends on, with their entries.
        self._roots: dict[Module, list[Module]] = {}  # Each with the skippable modules that its exports need.
        self._skippable: dict[Module, bool] = {}
        self._unskippable_packages: set[str | None] = set()
        self._effects = EffectAnalysis(self._resolve_to_variable)
        self.discovered_modules = discover_modules(loader, entry)  # Also those that are never evaluated.
        self._link_root(entry)

    @classmethod
    def from_path(cls, path: str | os.PathLike[str]) -> ModuleGraph:
        """Load and link the program that starts at a file."""
        loader = Loader(os.fspath(path))
        return cls(loader, loader.load_entry())

    @classmethod
    def from_source(cls, source: Source, program: ast.Program | None = None) -> ModuleGraph:
        """The same for text, or for a ready tree. Its imports are relative to `source.path`."""
        loader = Loader(source.path)
        return cls(loader, loader.load_entry_source(source, program))

    @property
    def modules(self) -> list[Module]:
        """The modules that may be evaluated, so far: `require` adds to them. The runtime's are not among them."""
        return list(self._linked)

    def list_directory(self, path: str) -> list[str]:
        entries = self.listings[os.path.abspath(path)] = sorted(os.listdir(path))
        return entries

    @property
    def files_missing(self) -> list[str]:
        """The files that don't exist, and whose creation could change the program other than through `resolutions`."""
        return self._loader.files_missing

    @property
    def files_read(self) -> list[str]:
        """Every file that the result depends on so far, the runtime's aside."""
        return self._loader.files_read

    @property
    def resolutions(self) -> dict[ResolutionKey, str | None]:
        """Every specifier that has been looked up so far, with the file that it led to."""
        return self._loader.resolutions

    def get_evaluation_order(self, root: Module | None = None) -> list[Module]:
        """What loading the entry, or the result of `require`, evaluates. Each module runs only once in all.

        The functions declared by the modules of a cycle must all exist before the first of those modules runs.
        """
        root = root or self.entry
        return find_strongly_connected([root, *self._roots[root]], lambda module: module.dependencies).postorder

    def resolve_import(self, variable: Variable) -> Binding:
        """What a variable of kind IMPORT refers to. In the runtime, this is what loads the other file."""
        module = variable.module
        binding = self._require_route(module, module.imports[variable]).binding
        assert binding is not None
        return binding

    def resolve_export(self, module: Module, name: str) -> Binding | None:
        """What `namespace.name` is; None if there is no such export.

        A variable's own `may_be_uninitialized` applies to such a read. In `namespace.name()`, a function that
        `ignores_this` must not be passed the namespace, whose other members may have been skipped.
        """
        route = self._find_route(module, name)
        return route.binding if route else None

    def list_export_names(self, module: Module) -> list[str]:
        """A module's exports, those of `export *` included, in source order. For CommonJS, those known statically."""
        names: dict[str, None] = {}
        providers = [module]
        for provider in providers:
            own = self._list_commonjs_exports(provider) if provider.kind is ModuleKind.COMMONJS else provider.exports
            names.update((name, None) for name in own if provider is module or name != "default")
            providers.extend(target for target in self._list_star_targets(provider) if target not in providers)
        certain = (
            () if module.is_typescript else module.exports
        )  # TypeScript may re-export a type as if it were a value.
        return [name for name in names if name in certain or self.resolve_export(module, name) is not None]

    def load_types(self, module: Module, specifier: str, span: Span) -> Module:
        """The file that declares the types of what `module` imports as `specifier`."""
        return self._loader.load_types(module, specifier, span)

    def list_detected_exports(self, module: Module) -> list[str]:
        """The named exports that Node gives a CommonJS module: its own and those that it re-exports."""
        providers = [module]
        for provider in providers:
            for specifier in provider.detected_exports.reexports:
                target = self._loader.load_at_run_time(provider, specifier, provider.program)
                if isinstance(target, Module) and target.kind is ModuleKind.COMMONJS and target not in providers:
                    providers.append(target)
        return list(dict.fromkeys(name for provider in providers for name in provider.detected_exports.names))

    def require(self, module: Module, specifier: str, node: ast.Node) -> Module | Unavailable:
        """Load and link the target of `import(specifier)` if `node` is one, and else of `require(specifier)`."""
        target = self._loader.load_at_run_time(module, specifier, node)
        if isinstance(target, Module):
            self._link_root(target)
        return target

    def find_unavailable_import(self, module: Module, binding: Variable | ast.VariableDeclarator) -> Unavailable | None:
        """The Node module that `binding` takes from `require`, unless the package has a replacement for it."""
        if (call := module.node_imports.get(binding)) is None:
            return None
        target = self._loader.resolve_at_run_time(module, get_required_specifier(call) or "", call)
        return target if isinstance(target, Unavailable) else None

    def resolve_required_name(self, module: Module, specifier: str, node: ast.Node) -> str | Unavailable:
        """What `require.resolve(specifier)` returns: the `Module.name` of the file."""
        path = self._loader.resolve_at_run_time(module, specifier, node)
        return self._loader.get_module_name(path) if isinstance(path, str) else path

    def is_browser_build(self, module: Module) -> bool:
        """Whether the package of `module` is resolved by its `browser` field."""
        return self._loader.is_browser_build(module)

    def get_runtime_module(self, name: str) -> Module:
        """The file `jsvm/runtime/NAME`, such as "core/heap.js". It has no evaluation: see `Variable.definition`."""
        return load_runtime_module(name)

    def resolve_global(self, name: str) -> Binding | None:
        """The export of the runtime's globals.js that a free name refers to."""
        return self.resolve_export(self.get_runtime_module("globals.js"), name)

    # Following names

    def _list_commonjs_exports(self, module: Module) -> dict[str, None]:
        if module not in self._commonjs_exports:
            self._commonjs_exports[module] = module.static_exports | dict.fromkeys(self.list_detected_exports(module))
        return self._commonjs_exports[module]

    def _resolve_to_variable(self, imported: Variable) -> Variable | None:
        with suppress(CompileError):
            if isinstance(binding := self.resolve_import(imported), Variable):
                return binding
        return None

    def _list_star_targets(self, module: Module) -> list[Module]:
        targets = [self._loader.load_target(module, request) for request in module.star_exports]
        return [target for target in targets if isinstance(target, Module) and target.kind is not ModuleKind.VIRTUAL]

    def _find_route(self, module: Module, name: str) -> _Route | None:
        if (module, name) not in self._routes:
            self._routes[module, name] = self._follow_export(module, name, set())
        return self._routes[module, name]

    def _follow_import(self, module: Module, imported: Import, visited: _Visited | None) -> _Route | None:
        target = self._loader.load_target(module, imported.request)
        if isinstance(target, Unavailable):
            return _Route(target, ())
        name = imported.name
        if name == REQUIRED_VALUE:
            name = "module.exports" if target.kind is not ModuleKind.ES or "module.exports" in target.exports else None
        if name is None:
            return _Route(Namespace(target), (target,))
        honors_marker = name == "default" and module.scope.has_commonjs_variables
        if honors_marker and target.kind is ModuleKind.COMMONJS and "__esModule" in self._list_commonjs_exports(target):
            return _Route(ExportsValue(target, "default"), (target,))
        if visited is None:
            return self._find_route(target, name)
        return self._follow_export(target, name, visited)

    def _follow_export(self, module: Module, name: str, visited: _Visited) -> _Route | None:
        if module.kind is ModuleKind.VIRTUAL:
            return _Route(VirtualBinding(module.name, name), ())
        if module.kind is not ModuleKind.ES:
            return _Route(ExportsValue(module, None if name in ("default", "module.exports") else name), (module,))
        if (module, name) in visited:
            return None
        visited.add((module, name))
        export = module.exports.get(name)
        if isinstance(export, Variable):
            if export.kind is not VariableKind.IMPORT:
                return _Route(export, (module,))
            export = module.imports[export]
        if export:
            route = self._follow_import(module, export, visited)
        else:
            route = None if name == "default" else self._follow_stars(module, name, visited)
        return route and _Route(route.binding, (module, *route.through))

    def _follow_stars(self, module: Module, name: str, visited: _Visited) -> _Route | None:
        targets = self._list_star_targets(module)
        routes = [
            route
            for target in targets
            if target.kind is ModuleKind.ES or name in self._list_commonjs_exports(target)
            if (route := self._follow_export(target, name, visited))
        ]
        if any(route.binding != routes[0].binding for route in routes):
            return _Route(None, ())
        if routes:
            return routes[0]
        opaque = [target for target in targets if target.kind is ModuleKind.COMMONJS]
        is_only_source = len(opaque) == 1 and self._list_commonjs_exports(opaque[0]).keys() <= {"__esModule"}
        return self._follow_export(opaque[0], name, visited) if is_only_source else None

    def _require_route(self, module: Module, imported: Import) -> _Route:
        route = self._follow_import(module, imported, None)
        if route and route.binding is not None:
            return route
        name, specifier, span = imported.name, imported.request.specifier, module.span(imported.node)
        if route:
            message = f"'{name}' is ambiguous: more than one 'export *' of '{specifier}' provides it"
            raise CompileError.at(span, message, "import it from the module that declares it")
        target = self._loader.load_target(module, imported.request)
        assert isinstance(target, Module) and name is not None
        if name in target.exports:
            raise CompileError.at(span, f"'{specifier}' re-exports '{name}', but no module declares it")
        names = self.list_export_names(target)
        if name == "default":
            raise CompileError.at(span, f"'{specifier}' has no default export", _describe_exports(names))
        suggestion = suggest_spelling(name, names) or _describe_exports(names)
        raise CompileError.at(span, f"'{specifier}' has no export named '{name}'", suggestion)

    # Linking

    def _link_root(self, root: Module) -> None:
        if root in self._roots:
            return
        while True:
            needed = list(self._list_route_dependencies(_Route(Namespace(root), ()), None, set()))
            unlinked = self._set_dependencies([root, *needed])
            order = find_strongly_connected(
                unlinked, lambda module: [m for m in module.dependencies if m not in self._linked]
            )
            unsafe = [*order.on_cycles, *self._list_modules_with_effects({*unlinked, *self._linked})]
            packages = {self._loader.find_package_root(module) for module in unsafe if self._is_skippable(module)}
            if packages <= self._unskippable_packages:
                break
            self._unskippable_packages |= packages
            self._skippable = {module: skips for module, skips in self._skippable.items() if module in self._linked}
        self._roots[root] = needed
        for module in order.on_cycles:
            module.in_cycle = True
        for module in order.postorder:
            self._linked[module] = None
            if not self._loader.is_lazy(module):
                self._flag_imports(module)
                analyse_initialization(module.program, module.in_cycle)

    def _list_modules_with_effects(self, evaluated: set[Module]) -> list[Module]:
        """The skippable modules that write global state, or the state of another module in `evaluated`."""
        observable = {None, *evaluated}
        return [
            module
            for module in self.discovered_modules
            if self._is_skippable(module) and not observable.isdisjoint(self._effects.find_written_modules(module))
        ]

    def _set_dependencies(self, starts: list[Module]) -> list[Module]:
        """Set the dependencies of every module that is not linked yet, and list those modules."""
        unlinked = [module for module in dict.fromkeys(starts) if module not in self._linked]
        seen = set(unlinked)
        errors: dict[tuple[str, object], Diagnostic] = {}
        for module in unlinked:
            dependencies: list[Module] = []
            for request, imports in _group_imports_by_request(module).items():
                if module.is_typescript and self._is_elided(module, request, imports):
                    continue
                for step in (None, *imports):
                    try:
                        dependencies += (
                            self._list_import_dependencies(module, *step)
                            if step
                            else self._list_request_dependencies(module, request)
                        )
                    except CompileError as error:
                        errors.update(
                            ((diagnostic.message, diagnostic.span), diagnostic) for diagnostic in error.diagnostics
                        )
            module.dependencies = [m for m in dict.fromkeys(dependencies) if not self._loader.is_lazy(m)]
            unlinked.extend(m for m in module.dependencies if m not in seen and m not in self._linked)
            seen.update(module.dependencies)
        if errors:
            raise CompileError(errors.values())
        return unlinked

    def _is_elided(self, module: Module, request: Request, imports: list[tuple[Import, Variable | None]]) -> bool:
        """Whether tsc drops `request`, since all that it provides are types and the members of `const enum`s."""

        def is_erased(imported: Import, variable: Variable | None) -> bool:
            route = self._follow_import(module, imported, None)
            if variable is None or not variable.reads:
                return route is None
            members = route and isinstance(route.binding, Variable) and find_enum_constants(route.binding)
            is_inlined = (
                members and variable.members and all(members.get(name) is not None for name in variable.members)
            )
            return bool(is_inlined) and not variable.exported

        with suppress(CompileError):
            return (
                not request.is_bare and request not in module.star_exports and all(is_erased(*each) for each in imports)
            )
        return False

    def _list_request_dependencies(self, module: Module, request: Request) -> list[Module]:
        target = self._loader.load_target(module, request)
        return [target] if isinstance(target, Module) and (request.is_bare or not self._is_skippable(target)) else []

    def _list_import_dependencies(
        self, module: Module, imported: Import, variable: Variable | None
    ) -> Iterable[Module]:
        is_used = variable is not None and variable.reads > 0
        if (module.source.is_dependency or module.is_typescript) and not is_used:
            return ()
        route = self._require_route(module, imported)
        return self._list_route_dependencies(route, variable.members, set()) if variable and is_used else ()

    def _is_skippable(self, module: Module) -> bool:
        if module not in self._skippable:
            self._skippable[module] = (
                self._loader.declares_no_side_effects(module)
                and self._loader.find_package_root(module) not in self._unskippable_packages
            )
        return self._skippable[module]

    def _list_route_dependencies(
        self, route: _Route, members: dict[str, bool] | None, expanded: set[Module]
    ) -> Iterator[Module]:
        """The modules that a used binding needs, other than those that its importer's requests evaluate anyway."""
        follows_skippable = False
        for module in route.through:
            is_skippable = self._is_skippable(module)
            is_needed = not module.only_forwards if is_skippable else follows_skippable
            if is_needed:
                yield module
            follows_skippable = is_skippable
        if not isinstance(route.binding, Namespace) or route.binding.module in expanded:
            return
        module = route.binding.module
        if module.kind is not ModuleKind.ES or self._loader.is_lazy(module):
            return
        if members is None or any(
            is_called and not ignores_this(self.resolve_export(module, name)) for name, is_called in members.items()
        ):
            expanded.add(module)
            members = dict.fromkeys(self.list_export_names(module), False)
        for name in members:
            if inner := self._find_route(module, name):
                yield from self._list_route_dependencies(inner, None, expanded)

    def _flag_imports(self, module: Module) -> None:
        for variable in module.imports:
            target = self.resolve_import(variable) if variable.reads else None
            if isinstance(target, Variable) and target.kind is not VariableKind.FUNCTION:
                may_be_unset = target.kind is VariableKind.VAR and target.may_be_uninitialized
                variable.may_be_uninitialized = may_be_unset or (module.in_cycle and target.module.in_cycle)


def _group_imports_by_request(module: Module) -> dict[Request, list[tuple[Import, Variable | None]]]:
    """A module's imports, each with its variable, and its re-exports, which have none."""
    grouped: dict[Request, list[tuple[Import, Variable | None]]] = {request: [] for request in module.requests.values()}
    for variable, imported in module.imports.items():
        grouped[imported.request].append((imported, variable))
    for export in module.exports.values():
        if isinstance(export, Import):
            grouped[export.request].append((export, None))
    return grouped


def _describe_exports(names: list[str]) -> str:
    if names == ["default"]:
        return "it has only a default export: import that without braces"
    listed = ", ".join(names[:8]) + (", ..." if len(names) > 8 else "")
    return f"it exports {{ {listed} }}" if names else "it exports nothing"
