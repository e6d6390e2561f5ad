"""Each kind of `--emit`: its bytes, and where they go by default. The pipeline runs only as far as the kind needs."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple
lazy import json

from jsvm import pipeline
from jsvm.cli.output import STANDARD_OUTPUT, encode
from jsvm.codegen.targets import Target
from jsvm.deep import call_with_deep_stack
from jsvm.diagnostics import Diagnostic
from jsvm.options import Options, UsageError
lazy from jsvm.build_cache import get_or_build
lazy from jsvm.cli import linking
lazy from jsvm.infer.reports.explain import explain_precision_loss
lazy from jsvm.syntax.modules.graph import ModuleGraph
lazy from jsvm.syntax.modules.loading import Loader
lazy from jsvm.syntax.modules.records import ModuleKind
lazy from jsvm.syntax.parse.estree import to_estree
lazy from jsvm.syntax.parse.parser import list_tokens
lazy from jsvm.syntax.source import Span
lazy from jsvm.syntax.typescript.parser import list_typescript_tokens

_LINKED_KINDS = ("static", "shared", "exe")


class Request(NamedTuple):
    """What a command needs from a compilation."""

    kind: str
    needs_header: bool = False
    needs_remarks: bool = False
    environment: pipeline.Environment = ()


class Product(NamedTuple):
    """All that a command uses of a compilation, in a form that can be cached."""

    data: bytes
    sources: list[str]
    diagnostics: Sequence[Diagnostic] = ()
    header: str = ""
    symbols: Sequence[str] = ()
    host_symbols: Sequence[tuple[str, Span]] = ()


def get_default_path(kind: str, source: str, target: Target) -> str:
    directory, file_name = os.path.split(source)
    stem = os.path.splitext(file_name)[0]
    names = {
        "obj": f"{file_name}.o",
        "bc": f"{file_name}.bc",
        "static": f"{stem}.lib" if target.is_msvc else f"lib{stem}.a",
        "shared": {"linux": f"lib{stem}.so", "darwin": f"lib{stem}.dylib", "windows": f"{stem}.dll"}[target.os],
        "exe": f"{stem}.exe" if target.os == "windows" else stem,
    }
    return os.path.join(directory, names[kind]) if kind in names else STANDARD_OUTPUT


def make_product(request: Request, source: str, options: Options, observer: pipeline.Observer) -> Product:
    """For a kind that is linked, `data` is the object, which `link_product` takes."""
    if request.kind in ("tokens", "ast"):
        observer.begin("parse")
        return Product(encode(call_with_deep_stack(lambda: _format_syntax(request.kind, source))), [source])
    if request.kind in _LINKED_KINDS:
        request = request._replace(kind="obj")

    def build() -> tuple[ModuleGraph, Product]:
        return call_with_deep_stack(lambda: _compile_product(request, source, options, observer))

    return build()[1] if observer.needs_every_stage else get_or_build(request, source, None, options, build)


def _compile_product(
    request: Request, source: str, options: Options, observer: pipeline.Observer
) -> tuple[ModuleGraph, Product]:
    with pipeline.start_workers(options) if request.kind == "obj" else nullcontext() as workers:
        graph = pipeline.load(source, observer, environment=request.environment)
        compilation = pipeline.compile_program(graph, options, observer, workers)
        data = _emit_data(request.kind, compilation)
    return graph, Product(
        data,
        [source, *graph.files_read],
        [*compilation.diagnostics, *(_list_remarks(compilation) if request.needs_remarks else ())],
        compilation.header() if request.needs_header else "",
        compilation.symbols(),
        [(function.symbol, function.span) for function in compilation.interface.api.host_functions],
    )


def _emit_data(kind: str, compilation: pipeline.Compilation) -> bytes:
    match kind:
        case "header":
            return encode(compilation.header())
        case "ir":
            return encode(compilation.ir_text())
        case "llvm":
            return encode(compilation.llvm_module().text())
        case "asm":
            return encode(compilation.llvm_module().assembly())
        case "bc":
            return compilation.llvm_module().bitcode()
    return compilation.object_code()


def _list_remarks(compilation: pipeline.Compilation) -> list[Diagnostic]:
    remarks = [(span, text) for span, text in compilation.list_remarks() if not span.source.is_runtime]
    remarks.sort(key=lambda remark: (remark[0].source.path, remark[0].start))
    losses = explain_precision_loss(compilation.program.analysis)
    return [Diagnostic("note", text, span) for span, text in (*losses, *dict.fromkeys(remarks))]


def _format_syntax(kind: str, path: str) -> str:
    """One file, whether or not its imports can be found."""
    if pipeline.is_estree(path):
        if kind == "tokens":
            raise UsageError.at(None, "ESTree JSON is a tree already, and has no tokens")
        _, program = pipeline.read_estree(path)
    else:
        module = Loader(path).load_entry()
        if kind == "tokens" and module.is_typescript:
            return list_typescript_tokens(module.source)
        if kind == "tokens":
            return list_tokens(module.source, "module" if module.kind is ModuleKind.ES else "commonjs")
        program = module.program
    return json.dumps(to_estree(program), indent=2) + "\n"


def link_product(kind: str, product: Product, destination: str, target: Target, observer: pipeline.Observer) -> bytes:
    """The contents of the output file. Linking is never cached, since it depends on the system's tools."""
    if kind not in _LINKED_KINDS:
        return product.data
    observer.begin("link")
    if kind == "static":
        return linking.make_static_library(product.data, f"{os.path.basename(product.sources[0])}.o", target)
    if kind == "shared":
        return linking.make_shared_library(product.data, os.path.basename(destination), list(product.symbols), target)
    return linking.make_executable(product.data, target)
