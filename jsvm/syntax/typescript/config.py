"""Reads the options of tsconfig.json that change what tsc emits or which file an import names."""

import json
import os
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from jsvm.diagnostics import CompileError
from jsvm.syntax.source import Source, Span

_MAX_EXTENDS_DEPTH = 32
_STRING = r'"(?:[^"\\]|\\.)*+"'
_TARGETS_WITHOUT_FIELDS = re.compile(r"es(?:[356]|201[5-9]|202[01])", re.IGNORECASE)


class CompilerOptions(NamedTuple):
    """defines_fields: `useDefineForClassFields`. keeps_imports: `verbatimModuleSyntax`.

    paths: for each pattern of `paths`, its absolute substitutions. `baseUrl` is a last pattern, `*`.
    """

    defines_fields: bool = True
    keeps_imports: bool = False
    paths: Mapping[str, list[str]] = {}


class ConfigReader:
    """`find_package_file(specifier, directory)` resolves an `extends`. `files` records which paths exist."""

    def __init__(self, find_package_file: Callable[[str, str], str | None], files: dict[str, bool]) -> None:
        self._find_package_file = find_package_file
        self._options: dict[str, CompilerOptions] = {}
        self._files = files

    def find_options(self, directory: str) -> CompilerOptions:
        """The options of the nearest tsconfig.json. A package doesn't inherit those of the project that installs it."""
        if directory not in self._options:
            path, parent = os.path.join(directory, "tsconfig.json"), os.path.dirname(directory)
            if self._files.setdefault(path, os.path.isfile(path)):
                self._options[directory] = _interpret(self._read_options(path, 0))
            elif parent == directory or os.path.basename(directory) == "node_modules":
                self._options[directory] = CompilerOptions()
            else:
                self._options[directory] = self.find_options(parent)
        return self._options[directory]

    def _read_options(self, path: str, depth: int) -> dict[str, Any]:
        """The `compilerOptions` of `path`, over those that it extends."""
        config, directory = _read_json_with_comments(path), os.path.dirname(path)
        self._files[path] = True
        options: dict[str, Any] = {}
        bases = config.get("extends")
        for base in bases if isinstance(bases, list) else [bases]:
            if isinstance(base, str) and (base_path := self._find_base(base, directory)):
                if depth >= _MAX_EXTENDS_DEPTH:
                    raise CompileError.at(None, f"'{path}' extends itself")
                options |= self._read_options(base_path, depth + 1)
        own = config.get("compilerOptions")
        own = own if isinstance(own, dict) else {}
        if isinstance(own.get("baseUrl"), str):
            own["baseUrl"] = os.path.join(directory, own["baseUrl"])
        return options | own | ({"pathsBasePath": directory} if "paths" in own else {})

    def _find_base(self, specifier: str, directory: str) -> str | None:
        """None for a base that is not installed, as in the published sources of a package."""
        for candidate in (specifier, f"{specifier}.json", f"{specifier}/tsconfig.json"):
            path = self._find_package_file(candidate, directory)
            if path and path.endswith(".json"):
                return path
        return None


def _interpret(options: dict[str, Any]) -> CompilerOptions:
    has_native_fields = not _TARGETS_WITHOUT_FIELDS.fullmatch(str(options.get("target")))
    base_url, table = options.get("baseUrl"), options.get("paths")
    base = base_url if isinstance(base_url, str) else options.get("pathsBasePath", "")
    paths = {
        pattern: [os.path.join(base, target) for target in targets if isinstance(target, str)]
        for pattern, targets in (table.items() if isinstance(table, dict) else ())
        if isinstance(targets, list)
    }
    if isinstance(base_url, str):
        paths.setdefault("*", [os.path.join(base_url, "*")])
    defines_fields = bool(options.get("useDefineForClassFields", has_native_fields))
    return CompilerOptions(defines_fields, bool(options.get("verbatimModuleSyntax")), paths)


def _read_json_with_comments(path: str) -> dict[str, Any]:
    def blank(match: re.Match[str]) -> str:
        return match[1] or " " * len(match[0])

    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            source = Source(path, file.read())
        text = re.sub(rf"({_STRING})|//[^\n]*|(?s:/\*.*?(?:\*/|\Z))", blank, source.text)
        config = json.loads(re.sub(rf"({_STRING})|,(?=\s*+[\]}}])", blank, text) if text.strip() else "{}")
    except json.JSONDecodeError as error:
        raise CompileError.at(Span(source, error.pos, error.pos + 1), f"invalid JSON: {error.msg}") from None
    except (OSError, RecursionError) as error:
        raise CompileError.at(None, f"cannot read '{path}': {error}") from None
    return config if isinstance(config, dict) else {}
