"""Turns specifiers into modules: finds each file, decides its kind, parses it and resolves its scopes, once."""

import os
import re
from collections import Counter
from collections.abc import Iterable

from jsvm.diagnostics import CompileError
from jsvm.syntax import ast
from jsvm.syntax.modules.parse_cache import get_or_parse
from jsvm.syntax.modules.records import HOST, INTRINSICS, Module, ModuleKind, Request, Unavailable
from jsvm.syntax.modules.resolution import (
    Mode,
    NodeOnlyError,
    ResolutionError,
    ResolutionKey,
    Resolver,
    get_url_suffix,
    is_node_builtin,
)
from jsvm.syntax.modules.runtime_files import load_runtime_module, resolve_runtime_name
from jsvm.syntax.parse.literals import to_code_points
from jsvm.syntax.parse.parser import Goal, parse
from jsvm.syntax.scopes.resolver import resolve_scopes
from jsvm.syntax.source import Source, Span, is_typescript
lazy from jsvm.syntax.parse.json_module import parse_json
lazy from jsvm.syntax.typescript.parser import parse_typescript

MAX_MODULES = 10_000

_LOOKS_LIKE_MODULE = r"(?m)(?:^|[;}])[ \t]*(?:import|export)\b"


class Loader:
    def __init__(self, entry_path: str) -> None:
        self._entry_path = entry_path
        self._resolver = Resolver()
        self.resolutions: dict[ResolutionKey, str | None] = {}
        self._modules: dict[tuple[str, str], Module | CompileError] = {}  # By real path and URL suffix.
        # Package roots: those entered through their `module` build, those entered otherwise, and those that were both.
        self._module_builds: set[str | None] = set()
        self._main_builds: set[str | None] = set()
        self._duplicated_builds: set[str | None] = set()
        self._browser_roots: frozenset[str] = frozenset()
        self._paths: dict[Request, str | Unavailable] = {}
        self._virtual: dict[str, Module] = {}
        self._names: dict[str, str] = {}
        self._name_counts: Counter[str] = Counter()
        self._root = os.path.dirname(os.path.realpath(entry_path))

    @property
    def files_missing(self) -> list[str]:
        return self._resolver.manifests_missing

    @property
    def files_read(self) -> list[str]:
        """As diagnostics show them: relative to the working directory, if the entry's path is."""
        sources = [module.source.path for module in self._modules.values() if isinstance(module, Module)]
        return [*dict.fromkeys(sources)] + [self._get_display_path(path) for path in self._resolver.manifests_read]

    def load_entry(self) -> Module:
        return self._load_file(os.path.realpath(self._entry_path), self._entry_path, None)

    def load_entry_source(self, source: Source, program: ast.Program | None) -> Module:
        return self._parse_module(source, program, None, None)

    def load_target(self, module: Module, request: Request) -> Module | Unavailable:
        """The module that an `import` or an `export ... from` asks for."""
        specifier = request.specifier
        if specifier == HOST or (specifier == INTRINSICS and module.source.is_runtime):
            return self._get_virtual_module(specifier)
        if module.source.is_runtime:
            return self._load_runtime_target(module, request)
        path = self._resolve_request(module, request)
        return path if isinstance(path, Unavailable) else self._load_import(path, specifier, module.span(request.node))

    def load_at_run_time(self, module: Module, specifier: str, node: ast.Node) -> Module | Unavailable:
        """The target of `import(specifier)` if `node` is one, and else of `require(specifier)`."""
        if specifier == HOST:
            return self._get_virtual_module(specifier)
        path = self.resolve_at_run_time(module, specifier, node)
        if isinstance(path, Unavailable):
            return path
        if isinstance(node, ast.ImportExpression):
            return self._load_import(path, specifier, module.span(node))
        return self._load_file(path, None, module.span(node))

    def resolve_at_run_time(self, module: Module, specifier: str, node: ast.Node) -> str | Unavailable:
        try:
            path = self._resolve(module, specifier, is_require=not isinstance(node, ast.ImportExpression))
        except ResolutionError as failure:
            return Unavailable(specifier, isinstance(failure, NodeOnlyError), failure.message, failure.suggestion)
        self._record_build(module, path, self._main_builds)
        return path

    def load_types(self, module: Module, specifier: str, span: Span) -> Module:
        """The file that declares the types of what `module` imports as `specifier`. It is not linked."""
        try:
            return self._load_file(self._resolve(module, specifier, mode="types"), None, span)
        except ResolutionError as failure:
            raise CompileError.at(span, f"cannot find the types of '{specifier}'", failure.suggestion) from None

    def drop_duplicate_builds(self) -> bool:
        """Stop preferring the `module` build of each package that is also loaded another way. True if there was one."""
        duplicated = self._module_builds & self._main_builds
        if duplicated:
            self._duplicated_builds |= duplicated
            self._module_builds.clear()
            self._paths.clear()
        return bool(duplicated)

    def select_browser_builds(self, modules: Iterable[Module]) -> bool:
        """Prefer the `browser` build of each package that needs Node. True if one is new."""
        roots = {
            root
            for module in modules
            if module.source.is_dependency and _needs_node(module) and (root := self.find_package_root(module))
        }
        if roots <= self._browser_roots:
            return False
        self._browser_roots |= roots
        self._paths.clear()
        return True

    def is_browser_build(self, module: Module) -> bool:
        root = self.find_package_root(module) if self._browser_roots else None
        return root is not None and root in self._browser_roots and self._resolver.has_browser_field(root)

    def reload_as_restartable(self, module: Module) -> Module:
        """Replace a CommonJS module that is not linked yet by one whose body can run more than once."""
        assert module.path is not None
        program = self._parse_source(module.source, "commonjs", module.path)
        resolve_scopes(program, module.source, runs_once=False)
        self._modules[module.path, ""] = reloaded = Module(
            module.kind, module.name, module.source, program, module.path
        )
        return reloaded

    def find_package_root(self, module: Module) -> str | None:
        return self._resolver.find_package_root(module.path) if module.path else None

    def is_lazy(self, module: Module) -> bool:
        """Whether a module is never linked or evaluated: a virtual one, or a file of the runtime."""
        return module.kind is ModuleKind.VIRTUAL or (module.source.is_runtime and module.name.startswith("jsvm:"))

    def declares_no_side_effects(self, module: Module) -> bool:
        try:
            return module.source.is_dependency and self._resolver.is_free_of_side_effects(module.path or "")
        except ResolutionError:
            return False

    # Finding files

    def _resolve_request(self, module: Module, request: Request) -> str | Unavailable:
        if request not in self._paths:
            try:
                self._paths[request] = self._choose_build(module, request)
            except ResolutionError as failure:
                if not (module.source.is_dependency and isinstance(failure, NodeOnlyError)):
                    raise CompileError.at(module.span(request.node), failure.message, failure.suggestion) from None
                self._paths[request] = Unavailable(request.specifier, True, failure.message, failure.suggestion)
        return self._paths[request]

    def _choose_build(self, module: Module, request: Request) -> str:
        """The file that Node would load or, for named imports, the package's `module` build."""
        preferred = None
        if request.needs_names and not request.needs_default:
            preferred = self._resolve(module, request.specifier, prefers_module=True)
        try:
            path = self._resolve(module, request.specifier)
        except ResolutionError:
            if preferred is None:
                raise
            return preferred
        if preferred not in (None, path) and self._resolver.find_package_root(path) not in self._duplicated_builds:
            self._record_build(module, path, self._module_builds)
            return preferred or path
        self._record_build(module, path, self._main_builds)
        return path

    def _record_build(self, importer: Module, path: str, builds: set[str | None]) -> None:
        root = self._resolver.find_package_root(path)
        if root != self.find_package_root(importer):
            builds.add(root)

    def _resolve(
        self,
        module: Module,
        specifier: str,
        is_require: bool = False,
        prefers_module: bool = False,
        mode: Mode | None = None,
    ) -> str:
        directory = os.path.dirname(module.path) if module.path else self._root
        key = (
            to_code_points(specifier),
            directory,
            is_require,
            prefers_module,
            mode or ("typescript" if module.is_typescript else "javascript"),
            self._browser_roots,
        )
        path = self.resolutions.setdefault(key, None) or self._resolver.resolve(*key)
        self.resolutions[key] = path
        return path

    def _is_dependency(self, path: str) -> bool:
        """A symlinked package is a dependency, unless it holds the entry."""
        root = self._resolver.find_package_root(path)
        return root is not None and (
            "node_modules" in root.split(os.sep) or not (self._root + os.sep).startswith(root + os.sep)
        )

    def _load_runtime_target(self, module: Module, request: Request) -> Module:
        name = resolve_runtime_name(module.source, request.specifier)
        try:
            return load_runtime_module(name)
        except OSError:
            raise CompileError.at(module.span(request.node), f"the runtime has no file '{name}'") from None

    def _get_virtual_module(self, name: str) -> Module:
        if name not in self._virtual:
            source, program = Source(name, ""), ast.Program(0, 0, [], "module")
            resolve_scopes(program, source)
            self._virtual[name] = Module(ModuleKind.VIRTUAL, name, source, program, None)
        return self._virtual[name]

    def _get_display_path(self, path: str) -> str:
        return path if os.path.isabs(self._entry_path) else os.path.relpath(path)

    # Reading files

    def _load_import(self, path: str, specifier: str, request_span: Span) -> Module:
        module = self._load_file(path, None, request_span)
        suffix = get_url_suffix(specifier) if module.kind is ModuleKind.ES else ""
        return self._load_file(path, None, request_span, suffix) if suffix else module

    def _load_file(self, path: str, display_path: str | None, request_span: Span | None, suffix: str = "") -> Module:
        key = (path, suffix)
        if key not in self._modules:
            if len(self._modules) >= MAX_MODULES:
                raise CompileError.at(
                    request_span, f"the program has more than {MAX_MODULES:,} modules, which is the limit"
                )
            display_path = display_path or self._get_display_path(path)
            try:
                with open(path, encoding="utf-8", errors="replace", newline="") as file:
                    source = Source(display_path, file.read(), self._is_dependency(path), is_runtime=False)
                self._modules[key] = loaded = self._parse_module(source, None, path, request_span)
                loaded.name += suffix
            except OSError as error:
                raise CompileError.at(request_span, f"cannot read '{display_path}': {error.strerror}") from None
            except CompileError as error:
                self._modules[key] = error
        module = self._modules[key]
        if isinstance(module, CompileError):
            raise module
        return module

    def _parse_module(
        self, source: Source, program: ast.Program | None, path: str | None, request_span: Span | None
    ) -> Module:
        is_json = program is None and (path or source.path).endswith(".json")
        if is_json:
            program = parse_json(source)
        elif program is None:
            program = self._parse_source(source, self._get_declared_goal(source, path, request_span), path)
        resolve_scopes(program, source)
        kind = ModuleKind.COMMONJS if program.scope.is_commonjs else ModuleKind.ES
        name = self.get_module_name(path) if path else self._make_unique_name(os.path.basename(source.path))
        return Module(ModuleKind.JSON if is_json else kind, name, source, program, path)

    def _parse_source(self, source: Source, goal: Goal | None, path: str | None) -> ast.Program:
        if is_typescript(path or source.path):
            options = self._resolver.typescript_configs.find_options(os.path.dirname(path) if path else self._root)
            return parse_typescript(source, goal, options)
        return get_or_parse(source, str(goal), lambda: parse(source, goal) if goal else _parse_ambiguous_source(source))

    def _get_declared_goal(self, source: Source, path: str | None, request_span: Span | None) -> Goal | None:
        extension = os.path.splitext(path or source.path)[1]
        if extension in (".mjs", ".cjs", ".mts", ".cts"):
            return "module" if extension.startswith(".m") else "commonjs"
        try:
            package = self._resolver.find_package_scope(os.path.dirname(path)) if path else None
        except ResolutionError as failure:
            raise CompileError.at(request_span, failure.message) from None
        declared = package and package.manifest.get("type")
        if declared == "module":
            return "module"
        # A dependency's `module` build is made of ES modules whatever its package's type.
        return "commonjs" if declared == "commonjs" and not source.is_dependency else None

    def get_module_name(self, path: str) -> str:
        """The `Module.name` for the file at `path`, which need not be loaded."""
        if path not in self._names:
            self._names[path] = self._make_unique_name(os.path.relpath(path, self._root))
        return self._names[path]

    def _make_unique_name(self, relative_path: str) -> str:
        parts = relative_path.split(os.sep)
        if "node_modules" in parts:
            parts = parts[parts.index("node_modules") :]
        elif parts[0] == os.pardir:  # The intermediate directories are specific to the build machine.
            parts = [os.pardir, parts[-1]]
        name = "/".join(parts)
        self._name_counts[name] += 1
        return name if self._name_counts[name] == 1 else f"{name}~{self._name_counts[name]}"


def _needs_node(module: Module) -> bool:
    """Whether `module` loads one of Node's modules at start-up, outside `try`, or uses `Buffer` without a test."""
    if uses := module.scope.globals.get("Buffer"):
        unary_nodes = (node for node in ast.walk(module.program) if isinstance(node, ast.UnaryExpression))
        if {node.argument for node in unary_nodes if node.operator == "typeof"}.isdisjoint(uses):
            return True
    sites = (site for site in module.load_sites if site.is_direct and not (site.in_try or site.is_deferred))
    return any(map(is_node_builtin, [*module.requests, *(site.specifier for site in sites)]))


def _parse_ambiguous_source(source: Source) -> ast.Program:
    """A file is CommonJS unless it only makes sense as an ES module. The likelier goal is tried first."""
    module: ast.Program | None = None
    errors: list[CompileError] = []
    goals: tuple[Goal, Goal] = ("commonjs", "module")
    for goal in reversed(goals) if re.search(_LOOKS_LIKE_MODULE, source.text) else goals:
        try:
            program = parse(source, goal)
        except CompileError as error:
            errors.append(error)
            continue
        if goal == "commonjs" or any(isinstance(statement, ast.MODULE_ITEMS) for statement in program.body):
            return program
        module = program
    if module:
        return module
    raise errors[0]
