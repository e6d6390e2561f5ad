"""`--emit wheel`: names the wheel, compiles the program as `jsvm.load` does, and links it."""

import json
import keyword
import os
import re
import sys
from argparse import Namespace

from jsvm import pipeline
from jsvm.abi.signatures import DYNAMIC_CALLBACK
from jsvm.build_cache import get_or_build
from jsvm.cli.linking import make_shared_library
from jsvm.cli.products import Product
from jsvm.codegen.targets import Target
from jsvm.deep import call_with_deep_stack
from jsvm.diagnostics import CompileError
from jsvm.options import Options, UsageError
from jsvm.python.dynamic import PACKAGE_ENTRY, find_package_directory, format_package_source, is_package_name
from jsvm.python.program import Program
from jsvm.python.wheel.archive import Wheel, write_wheel
from jsvm.python.wheel.loader import LIBRARY_FILE
lazy from jsvm.python.building import build_program
lazy from jsvm.syntax.modules.graph import ModuleGraph

_DEFAULT_VERSION = "0.1.0"
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*")
_VERSION = re.compile(r"\d+(\.\d+)*((a|b|rc)\d+)?(\.post\d+)?(\.dev\d+)?(\+[a-z\d]+(\.[a-z\d]+)*)?", re.ASCII)


def describe_wheel(arguments: Namespace, target: Target) -> Wheel:
    """Raises `UsageError` if the options don't make a valid wheel."""
    if arguments.header or arguments.prefix or arguments.explain:
        raise UsageError.at(None, "--emit wheel takes none of --header, --prefix and --explain")
    if target.os == "windows" or target.environment == "android" or "-ios" in target.triple:
        raise UsageError.at(None, f"--emit wheel supports Linux and macOS, not {target.triple}")
    source = arguments.file
    npm_package = source if not os.path.isfile(source) and is_package_name(source) else None
    stem = npm_package or os.path.basename(source).partition(".")[0]
    name = arguments.wheel_name or re.sub(r"[\W_]+", "_", stem).strip("_")
    if not _NAME.fullmatch(name) or keyword.iskeyword(name) or name in sys.stdlib_module_names:
        message = f"the module name '{name}' is invalid, or is reserved by Python"
        raise UsageError.at(None, message, "pass --wheel-name, with letters, digits and underscores")
    version = arguments.wheel_version or _read_npm_version(npm_package) or _DEFAULT_VERSION
    if not _VERSION.fullmatch(version):
        raise UsageError.at(None, f"'{version}' is not a normalized Python version", "pass --wheel-version, as 1.2.0")
    return Wheel(name, version, target, npm_package)


def get_wheel_path(wheel: Wheel, arguments: Namespace) -> str:
    """Installers parse a wheel's file name, so `-o` may give only its directory."""
    output: str | None = arguments.output
    if output is None:
        output = "" if wheel.npm_package else os.path.dirname(arguments.file)
    elif not os.path.isdir(output) and not output.endswith(os.sep):
        return output
    return os.path.join(output, wheel.file_name)


def make_wheel(wheel: Wheel, arguments: Namespace, options: Options, observer: pipeline.Observer) -> Product:
    options, environment = options._replace(is_for_binding=True), tuple(arguments.environment)
    path, text = arguments.file, None
    if wheel.npm_package:
        path, text = PACKAGE_ENTRY, format_package_source(wheel.npm_package)

    def build() -> tuple[ModuleGraph, tuple[Program, list[str]]]:
        graph, program = call_with_deep_stack(
            lambda: build_program(path, text, options, environment, observer, is_for_wheel=True)
        )
        return graph, (program, [*([path] if text is None else []), *graph.files_read])

    variant = "wheel", environment
    program, sources = build()[1] if observer.needs_every_stage else get_or_build(variant, path, text, options, build)
    for function in program.api.host_functions:
        if function.symbol != DYNAMIC_CALLBACK:
            message = f"a wheel has no host to supply '{function.symbol}'"
            raise CompileError.at(function.span, message, "take the function as a parameter")
    observer.begin("link")
    library = make_shared_library(program.code, LIBRARY_FILE, [], wheel.target)
    return Product(write_wheel(wheel, program, library), sources, program.diagnostics)


def _read_npm_version(npm_package: str | None) -> str | None:
    if not (npm_package and (directory := find_package_directory(npm_package))):
        return None
    try:
        with open(os.path.join(directory, "package.json"), "rb") as file:
            return str(json.load(file)["version"])
    except OSError, ValueError, LookupError, TypeError:  # Module resolution reports a malformed package.json.
        return None
