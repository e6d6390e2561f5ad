"""Finds the file that a specifier names, by Node's rules.

There are three departures, all as bundlers make them. Named imports from a package without `exports` may prefer its
`module` build; since such builds are written for bundlers, an import in a package may leave out its extension; and the
packages in `browser_roots` resolve to their `browser` builds.
TypeScript files resolve their imports as tsc does, through `paths` and with `.js` standing for `.ts`.
"""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, Literal, NamedTuple
lazy import json
lazy from urllib.parse import unquote

from jsvm.syntax.source import is_declaration_file, is_typescript
from jsvm.syntax.spelling import suggest_spelling
lazy from jsvm.syntax.typescript.config import ConfigReader

# fmt: off
_NODE_MODULES = frozenset([
    "assert", "assert/strict", "async_hooks", "buffer", "child_process", "cluster", "console", "constants", "crypto",
    "dgram", "diagnostics_channel", "dns", "dns/promises", "domain", "events", "fs", "fs/promises", "http", "http2",
    "https", "inspector", "inspector/promises", "module", "net", "os", "path", "path/posix", "path/win32", "perf_hooks",
    "process", "punycode", "querystring", "readline", "readline/promises", "repl", "stream", "stream/consumers",
    "stream/promises", "stream/web", "string_decoder", "sys", "timers", "timers/promises", "tls", "trace_events", "tty",
    "url", "util", "util/types", "v8", "vm", "wasi", "worker_threads", "zlib",
])
# fmt: on
IN_THE_HOST = 'do this in the host program, and reach it with an import from "jsvm:host"'
# What is tried after a path that has no extension.
_EXTENSIONS = {
    "javascript": (".js", ".json", ".node", ".ts"),
    "typescript": (".ts", ".js", ".json", ".node", ".d.ts"),
    "types": (".ts", ".d.ts", ".js"),
}
_FORBIDDEN_SEGMENTS = (".", "..", "node_modules")
_EMPTY_MODULE = os.path.join(os.path.dirname(__file__), "empty.cjs")


class ResolutionError(Exception):
    def __init__(self, message: str, suggestion: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.suggestion = suggestion


class NodeOnlyError(ResolutionError):
    """The module exists in Node, but is not JavaScript that can be compiled."""


class _InvalidTargetError(ResolutionError):
    """A list of alternatives in `exports` goes on to its next one."""


class Package(NamedTuple):
    directory: str
    manifest: dict[str, Any]


type Mode = Literal["javascript", "typescript", "types"]  # The importer's language, or a lookup of types alone.


class _Lookup(NamedTuple):
    specifier: str
    is_require: bool
    prefers_module: bool
    mode: Mode
    browser_roots: frozenset[str]

    def allows(self, condition: str, package: Package) -> bool:
        if condition == "types":
            return self.mode == "types"
        platform = "browser" if package.directory in self.browser_roots else "node"
        return condition in ("default", platform, "module-sync", "require" if self.is_require else "import")


type ResolutionKey = tuple[str, str, bool, bool, Mode, frozenset[str]]  # The arguments of `Resolver.resolve`.


class Resolver:
    """Reads each package.json once. Paths in and out are absolute."""

    def __init__(self) -> None:
        self._packages: dict[str, Package | None] = {}
        self._config_files: dict[str, bool] = {}  # Whether each tsconfig.json that was looked for exists.
        self._linked_roots: set[str] = set()  # The real directories of packages that node_modules has symlinks to.

    @property
    def manifests_read(self) -> list[str]:
        manifests = [
            os.path.join(directory, "package.json") for directory, package in self._packages.items() if package
        ]
        return manifests + [path for path, exists in self._config_files.items() if exists]

    @property
    def manifests_missing(self) -> list[str]:
        missing = [os.path.join(directory, "package.json") for directory, found in self._packages.items() if not found]
        return missing + [path for path, exists in self._config_files.items() if not exists]

    @cached_property
    def typescript_configs(self) -> ConfigReader:
        def find_file(specifier: str, directory: str) -> str | None:
            with suppress(ResolutionError):
                return self.resolve(specifier, directory, is_require=True)
            return None

        return ConfigReader(find_file, self._config_files)

    def resolve(
        self,
        specifier: str,
        directory: str,
        is_require: bool = False,
        prefers_module: bool = False,
        mode: Mode = "javascript",
        browser_roots: frozenset[str] = frozenset(),
    ) -> str:
        """The real path of what a file in `directory` means by a specifier."""
        lookup = _Lookup(specifier, is_require, prefers_module, mode, browser_roots)
        if "\0" in specifier or not specifier:
            raise ResolutionError(f"'{specifier}' is not a valid module name")
        if not is_require and specifier.startswith("file:///"):
            specifier = specifier.removeprefix("file://")
        if specifier in (".", "..") or specifier.startswith(("./", "../", "/")):
            path = self._resolve_file(
                directory, specifier, lookup, may_search=self._may_omit_extension(directory, lookup)
            )
        elif mode != "javascript" and (mapped := self._resolve_mapped_path(directory, lookup)):
            path = mapped
        elif specifier.startswith("#"):
            path = self._resolve_package_import(directory, lookup)
        else:
            path = self._replace_package(directory, lookup) or self._resolve_package(specifier, directory, lookup)
        path = self._replace_file(path, lookup) or path
        if path.endswith(".node"):
            raise NodeOnlyError(f"'{lookup.specifier}' is a native addon for Node, which is not supported")
        return os.path.realpath(path)

    def find_package_scope(self, directory: str) -> Package | None:
        """The nearest package.json, which says how to read the files in `directory`."""
        for ancestor in _iterate_ancestors(directory):
            if os.path.basename(ancestor) == "node_modules":
                break
            if package := self._read_package(ancestor):
                return package
        return None

    def find_package_root(self, path: str) -> str | None:
        """The directory of the installed or symlinked package that holds `path`."""
        for directory in _iterate_ancestors(path):
            parent = os.path.dirname(directory)
            if os.path.basename(parent).startswith("@"):
                parent = os.path.dirname(parent)
            if directory in self._linked_roots or os.path.basename(parent) == "node_modules":
                return directory
        return None

    def _may_omit_extension(self, directory: str, lookup: _Lookup) -> bool:
        return lookup.is_require or lookup.mode != "javascript" or self.find_package_root(directory) is not None

    def is_free_of_side_effects(self, path: str) -> bool:
        """Whether the package that holds `path` declares `"sideEffects": false`."""
        root = self.find_package_root(path)
        for directory in _iterate_ancestors(os.path.dirname(path)) if root else ():
            if (package := self._read_package(directory)) and "sideEffects" in package.manifest:
                return package.manifest["sideEffects"] is False
            if directory == root:
                break
        return False

    def _read_package(self, directory: str) -> Package | None:
        if directory not in self._packages:
            path = os.path.join(directory, "package.json")
            self._packages[directory] = Package(directory, _read_manifest(path)) if os.path.isfile(path) else None
        return self._packages[directory]

    # Browser builds

    def has_browser_field(self, root: str) -> bool:
        package = self._read_package(root)
        return package is not None and "browser" in package.manifest

    def _find_browser_package(self, path: str, lookup: _Lookup) -> Package | None:
        """The package that holds `path`, if it is one of `lookup.browser_roots`."""
        root = self.find_package_root(path) if lookup.browser_roots else None
        return self._read_package(root) if root and root in lookup.browser_roots else None

    def _replace_package(self, directory: str, lookup: _Lookup) -> str | None:
        """What the importer's manifest gives for a bare specifier: a `browser` entry, or a dependency of that name."""
        if (package := self._find_browser_package(directory, lookup)) is None:
            return None
        name = lookup.specifier.removeprefix("node:")
        replacements = _get_table(package, "browser")
        replacement = replacements.get(lookup.specifier, replacements.get(name))
        if replacement is None and is_node_builtin(name) and name in _get_table(package, "dependencies"):
            replacement = name
        return self._resolve_replacement(package, replacement, lookup)

    def _replace_file(self, path: str, lookup: _Lookup) -> str | None:
        if (package := self._find_browser_package(path, lookup)) is None:
            return None
        for original, replacement in _get_table(package, "browser").items():
            file = os.path.normpath(os.path.join(package.directory, original))
            if path == file or (original.startswith(".") and path in (file + ".js", os.path.join(file, "index.js"))):
                return self._resolve_replacement(package, replacement, lookup)
        return None

    def _resolve_replacement(self, package: Package, replacement: object, lookup: _Lookup) -> str | None:
        """A value of the `browser` table: false, a file of `package`, or another package."""
        if not isinstance(replacement, str):
            return _EMPTY_MODULE if replacement is False else None
        with suppress(ResolutionError):
            return self._resolve_file(package.directory, replacement, lookup, may_search=True)
        with suppress(ResolutionError):
            return self._resolve_installed_package(replacement, package.directory, lookup)
        return None

    # Files and directories

    def _resolve_mapped_path(self, directory: str, lookup: _Lookup) -> str | None:
        """The file that `paths` in tsconfig.json gives. A declaration file there says nothing about the code."""
        paths = self.typescript_configs.find_options(directory).paths
        pattern, star = _match_pattern(paths, lookup.specifier)
        for target in paths.get(pattern, ()):
            with suppress(ResolutionError):
                path = self._resolve_file(directory, target.replace("*", star or ""), lookup, may_search=True)
                if lookup.mode == "types" or not is_declaration_file(path):
                    return path
        return None

    def _resolve_file(self, directory: str, relative: str, lookup: _Lookup, may_search: bool) -> str:
        if not lookup.is_require:
            relative = _url_to_path(relative)
        path = os.path.normpath(os.path.join(directory, relative))
        names_directory = relative.rpartition("/")[2] in ("", ".", "..")
        if not names_directory and (file := _find_file(path, lookup)):
            return file
        found = (None if names_directory else _find_with_extension(path, lookup)) or self._find_directory_entry(
            path, lookup
        )
        if found and may_search:
            return found
        if found:
            written = lookup.specifier.rstrip("/") + found.removeprefix(path)
            suggestion: str | None = f"an import names its file in full: write '{written}'"
        else:
            stem = lookup.specifier.removesuffix(os.path.basename(path))
            suggestion = suggest_spelling(lookup.specifier, _list_similar_entries(path, stem))
        raise ResolutionError(f"cannot find module '{lookup.specifier}'", suggestion)

    def _find_directory_entry(self, directory: str, lookup: _Lookup) -> str | None:
        package = self._read_package(directory)
        preferred = ("types", "typings") if lookup.mode == "types" else ("module",) if lookup.prefers_module else ()
        for field in (*(["browser"] if directory in lookup.browser_roots else []), *preferred, "main"):
            entry = package and package.manifest.get(field)
            if entry and isinstance(entry, str):
                path = os.path.normpath(os.path.join(directory, entry))
                found = _find_file(path, lookup) or _find_with_extension(path, lookup)
                if found := found or _find_with_extension(os.path.join(path, "index"), lookup):
                    return found
        return _find_with_extension(os.path.join(directory, "index"), lookup)

    # Packages

    def _resolve_package(self, specifier: str, directory: str, lookup: _Lookup) -> str:
        if is_node_builtin(specifier):
            raise NodeOnlyError(f"Node's built-in module '{specifier}' is not supported", IN_THE_HOST)
        if re.match(r"[a-zA-Z][\w+.-]*:", specifier):
            suggestion_for_url = suggest_spelling(specifier, ["jsvm:host"]) or "import a file or an installed package"
            raise ResolutionError(f"cannot find module '{specifier}'", suggestion_for_url)
        return self._resolve_installed_package(specifier, directory, lookup)

    def _resolve_installed_package(self, specifier: str, directory: str, lookup: _Lookup) -> str:
        name = "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])
        subpath = "." + specifier[len(name) :]
        own = self.find_package_scope(directory)
        if own and own.manifest.get("name") == name and own.manifest.get("exports") is not None:
            return self._resolve_package_export(own, subpath, lookup)
        roots = [os.path.join(ancestor, "node_modules", name) for ancestor in _iterate_ancestors(directory)]
        if lookup.mode == "types" and not name.startswith("@types/"):
            path = None
            with suppress(ResolutionError):
                path = self._search_packages(name, roots, subpath, directory, lookup)
            if path and is_typescript(path):
                return path
            with suppress(ResolutionError):
                typings = f"@types/{name.removeprefix('@').replace('/', '__')}{subpath[1:]}"
                return self._resolve_package(typings, directory, lookup)
        return self._search_packages(name, roots, subpath, directory, lookup)

    def _search_packages(self, name: str, roots: list[str], subpath: str, directory: str, lookup: _Lookup) -> str:
        """`roots` are the directories where the package `name` may be installed, nearest first."""
        failure: ResolutionError | None = None
        for root in roots:
            if os.path.islink(root):
                self._linked_roots.add(root := os.path.realpath(root))
            package = self._read_package(root)
            if package and package.manifest.get("exports") is not None:
                return self._resolve_package_export(package, subpath, lookup)
            if lookup.is_require and subpath == "." and (file := _find_with_extension(root, lookup)):
                return file
            if os.path.isdir(root):
                may_search = subpath == "." or self._may_omit_extension(directory, lookup)
                try:
                    return self._resolve_file(root, subpath, lookup, may_search)
                except ResolutionError as error:
                    if not lookup.is_require:  # Only `require` continues in the outer node_modules directories.
                        raise
                    failure = failure or error
        if failure:
            raise failure
        scope = name.removesuffix(os.path.basename(name))
        installed = [entry for root in roots for entry in _list_similar_entries(root, scope)]
        suggestion = suggest_spelling(name, installed) or f"install it with 'npm install {name}'"
        if os.path.isfile(local := os.path.join(directory, lookup.specifier)) or _find_with_extension(local, lookup):
            suggestion = f"a file's name starts with a dot: write './{lookup.specifier}'"
        raise ResolutionError(f"cannot find package '{name}'", suggestion)

    def _resolve_package_export(self, package: Package, subpath: str, lookup: _Lookup) -> str:
        exports = package.manifest["exports"]
        if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
            exports = {".": exports}
        if path := self._match_subpath(package, exports, subpath, lookup):
            return path
        name = lookup.specifier.removesuffix(subpath[1:])
        suggestion = suggest_spelling(lookup.specifier, [name + key[1:] for key in exports])
        verb = "require" if lookup.is_require else "import"
        raise ResolutionError(f"package '{name}' does not export '{subpath}' for {verb}", suggestion)

    def _resolve_package_import(self, directory: str, lookup: _Lookup) -> str:
        package = self.find_package_scope(directory)
        imports = _get_table(package, "imports") if package else {}
        if package and (path := self._match_subpath(package, imports, lookup.specifier, lookup)):
            return path
        message = f"'{lookup.specifier}' is not among the \"imports\" of package.json"
        raise ResolutionError(message, suggest_spelling(lookup.specifier, imports))

    def _match_subpath(self, package: Package, table: dict[str, Any], key: str, lookup: _Lookup) -> str | None:
        """Look `key` up in `exports` or `imports`."""
        pattern, star = _match_pattern(table, key)
        return self._resolve_target(package, table[pattern], star, key.startswith("#"), lookup) if pattern else None

    def _resolve_target(
        self, package: Package, target: Any, star: str | None, is_import: bool, lookup: _Lookup
    ) -> str | None:
        """A path; the empty string where `null` hides one; None where no condition holds."""
        if isinstance(target, dict):
            for condition, inner in target.items():
                is_allowed = lookup.allows(condition, package)
                path = self._resolve_target(package, inner, star, is_import, lookup) if is_allowed else None
                if path is not None:
                    return path
            return None
        if isinstance(target, list):
            outcome: str | _InvalidTargetError | None = None if target else ""
            for inner in target:
                try:
                    path = self._resolve_target(package, inner, star, is_import, lookup)
                except _InvalidTargetError as error:
                    outcome = error
                    continue
                if path:
                    return path
                outcome = outcome if path is None else path
            if isinstance(outcome, _InvalidTargetError):
                raise outcome
            return outcome
        if target is None:
            return ""
        if isinstance(target, str):
            expanded = target if star is None else target.replace("*", star)
            if is_import and not target.startswith(("./", "../", "/")):
                return self._resolve_package(expanded, package.directory, lookup)
            segments = re.split(r"[/\\]", _url_to_path(expanded).lower())
            if target.startswith("./") and not any(segment in _FORBIDDEN_SEGMENTS for segment in segments[1:]):
                path = os.path.join(package.directory, _url_to_path(expanded))
                if file := _find_file(path, lookup):
                    return file
                raise ResolutionError(f"cannot find module '{lookup.specifier}': its file '{expanded}' is missing")
        raise _InvalidTargetError(f"package.json maps '{lookup.specifier}' to something that is not inside the package")


def is_node_builtin(specifier: str) -> bool:
    return specifier.startswith("node:") or specifier in _NODE_MODULES


def get_url_suffix(specifier: str) -> str:
    """The query and fragment of a relative import, which make it a distinct module."""
    match = re.search("[?#].*", specifier, re.DOTALL) if specifier.startswith((".", "/", "file:")) else None
    return match[0] if match else ""


def _get_table(package: Package, field: str) -> dict[str, Any]:
    table = package.manifest.get(field)
    return table if isinstance(table, dict) else {}


def _iterate_ancestors(directory: str) -> Iterator[str]:
    yield directory
    while (parent := os.path.dirname(directory)) != directory:
        directory = parent
        yield directory


def _match_pattern(patterns: Collection[str], key: str) -> tuple[str, str | None]:
    """`key` itself or else the most specific pattern that matches it, and what its `*` stands for. "" if none does."""
    if key in patterns and "*" not in key:
        return key, None
    wildcards = [pattern for pattern in patterns if pattern.count("*") == 1]
    for pattern in sorted(wildcards, key=lambda pattern: (pattern.index("*"), len(pattern)), reverse=True):
        prefix, _, suffix = pattern.partition("*")
        if len(key) >= len(pattern) and key.startswith(prefix) and key.endswith(suffix):
            return pattern, key[len(prefix) : len(key) - len(suffix)]
    return "", None


def _find_file(path: str, lookup: _Lookup) -> str | None:
    """`path` or, if it names a JavaScript file, the TypeScript file that tsc would take it for."""
    stem, extension = os.path.splitext(path)
    candidates = [path]
    if extension in (".js", ".mjs", ".cjs"):
        source, declarations = stem + extension.replace("j", "t"), f"{stem}.d{extension.replace('j', 't')}"
        if lookup.mode == "types":
            candidates = [source, declarations, path]
        elif lookup.mode == "typescript" and lookup.specifier.startswith("."):
            candidates = [source, path, declarations]
        else:
            candidates = [path, source]
    return next(filter(os.path.isfile, candidates), None)


def _find_with_extension(path: str, lookup: _Lookup) -> str | None:
    extensions = _EXTENSIONS[lookup.mode]
    if lookup.mode == "typescript" and not lookup.specifier.startswith("."):  # A package's build precedes its source.
        extensions = _EXTENSIONS["javascript"]
    return next(filter(os.path.isfile, (path + extension for extension in extensions)), None)


def _url_to_path(url: str) -> str:
    path = re.split("[?#]", url)[0]
    return unquote(path) if "%" in path else path


def _list_similar_entries(path: str, prefix: str) -> list[str]:
    """The names beside a path that are close to its own, each after a prefix."""
    directory, name = os.path.split(path)
    try:
        return [prefix + entry for entry in sorted(os.listdir(directory)) if suggest_spelling(name, [entry])]
    except OSError, ValueError:
        return []


def _read_manifest(path: str) -> dict[str, Any]:
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            manifest = json.load(file)
    except (OSError, ValueError, RecursionError) as error:
        raise ResolutionError(f"cannot read {path}: {error}") from None
    return manifest if isinstance(manifest, dict) else {}
