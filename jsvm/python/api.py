"""The functions that `jsvm` itself offers. The compiler is imported only when the cache has no answer."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from types import ModuleType
from typing import Literal

from jsvm import pipeline
from jsvm.codegen.options import LEVELS
from jsvm.codegen.targets import Target
from jsvm.deep import call_with_deep_stack
from jsvm.diagnostics import CompileError, Diagnostic
from jsvm.options import Options
from jsvm.python.errors import CompileWarning
from jsvm.syntax.source import Source
lazy from jsvm.abi.signatures import DYNAMIC_CALLBACK, Api
lazy from jsvm.build_cache import get_or_build
lazy from jsvm.codegen.jit import LoadedObject
lazy from jsvm.ir.graph import Function
lazy from jsvm.python.binding import HostFunctions, bind
lazy from jsvm.python.building import build_program
lazy from jsvm.python.dynamic import PACKAGE_ENTRY, format_package_source, is_package_name, wrap_package
lazy from jsvm.syntax.modules.loading import Loader
lazy from jsvm.syntax.modules.records import Module

type Level = Literal[0, 1, 2, 3, "s"]
type Pass = Callable[[Function], object]


def load(
    path: str | os.PathLike[str],
    *,
    host: HostFunctions | None = None,
    level: Level = 2,
    passes: Iterable[Pass] = (),
    env: Mapping[str, str] | None = None,
) -> ModuleType:
    """Compile a file and what it imports, run its top-level code, and return a new module of its exports.

    A name such as "katex" that is not a file is an npm package, found from the working directory.
    host: the functions that it imports from "jsvm:host". level: as for -O. passes: called with each function's IR.
    env: what `process.env` holds.
    """
    if isinstance(path, str) and not os.path.isfile(path) and is_package_name(path):
        return wrap_package(path, _instantiate(PACKAGE_ENTRY, format_package_source(path), host, level, passes, env))
    return _instantiate(os.fspath(path), None, host, level, passes, env)


def compile(
    source: str,
    name: str | os.PathLike[str] = "source.js",
    *,
    host: HostFunctions | None = None,
    level: Level = 2,
    passes: Iterable[Pass] = (),
    env: Mapping[str, str] | None = None,
) -> ModuleType:
    """As `load`, for text that is taken to be in the file `name`: messages show that, and imports start from it."""
    return _instantiate(os.fspath(name), source, host, level, passes, env)


def parse(source: str, name: str | os.PathLike[str] = "source.js") -> Module:
    """One file, with its scopes resolved: `.program` is the tree, and `.span(node)` a node's location."""
    return call_with_deep_stack(lambda: Loader(os.fspath(name)).load_entry_source(Source(name, source), None))


def check(path: str | os.PathLike[str]) -> list[Diagnostic]:
    """What `jsvm check` reports."""
    return call_with_deep_stack(lambda: pipeline.check(os.fspath(path)))


def _instantiate(
    path: str,
    text: str | None,
    host: HostFunctions | None,
    level: Level,
    passes: Iterable[Pass],
    env: Mapping[str, str] | None,
) -> ModuleType:
    if str(level) not in LEVELS:
        raise ValueError(f"level must be one of {', '.join(LEVELS)}, not {level!r}")
    options = Options(Target.parse(cpu="native"), str(level), extra_passes=tuple(passes), is_for_binding=True)

    environment = tuple((env or {}).items())
    if not all(isinstance(text, str) for pair in environment for text in pair):
        raise TypeError("the names and values in env must be strings")
    program = get_or_build(
        ("python", environment),
        path,
        text,
        options,
        lambda: call_with_deep_stack(lambda: build_program(path, text, options, environment)),
    )
    for diagnostic in program.diagnostics:
        if diagnostic.severity == "warning":
            warnings.warn(CompileWarning(diagnostic), stacklevel=3)
    _check_host_functions(program.api, host or {})
    return bind(program, host or {}, partial(LoadedObject, program.code))


def _check_host_functions(api: Api, host: HostFunctions) -> None:
    errors = [
        Diagnostic("error", f"there is no host function '{name}'", span, (), f'pass host={{"{name}": function}}')
        for name, _, _, span in api.host_functions
        if name != DYNAMIC_CALLBACK and not callable(host.get(name))
    ]
    if errors:
        raise CompileError(errors)
