"""What `jsvm FILE`, `jsvm run` and `jsvm check` do. Each returns an exit status, or raises `CompileError`."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from jsvm import pipeline
from jsvm.cli import output
from jsvm.cli.products import Request, get_default_path, link_product, make_product
from jsvm.cli.terminal import Monitor, report
from jsvm.codegen.targets import Target
from jsvm.deep import call_with_deep_stack
from jsvm.diagnostics import CompileError, Diagnostic
from jsvm.options import Options, UsageError
lazy from jsvm import running
lazy from jsvm.cli.wheels import describe_wheel, get_wheel_path, make_wheel
lazy from jsvm.opt.passes import PASSES

_BINARY_KINDS = ("obj", "bc", "static", "shared", "exe", "wheel")


def compile_file(arguments: Namespace) -> int:
    kind, source = arguments.emit, arguments.file
    main = "main" if kind == "exe" else None
    options = Options(_parse_target(arguments), arguments.level, arguments.debug, arguments.prefix, main)
    options = _add_optimiser_options(options._replace(has_instances=arguments.instances), arguments)
    if arguments.instances and kind in ("exe", "wheel"):
        raise UsageError.at(None, f"--instances is for a library that C calls, not for --emit {kind}")
    wheel = describe_wheel(arguments, options.target) if kind == "wheel" else None
    if wheel:
        destination = get_wheel_path(wheel, arguments)
    else:
        destination = get_default_path(kind, source, options.target) if arguments.output is None else arguments.output
    depfile = _get_depfile_path(arguments, destination)
    output.protect_sources(destination, [source])
    if arguments.header and kind in ("tokens", "ast"):
        raise UsageError.at(None, f"--emit {kind} compiles nothing, so there is no header to write")
    if arguments.module_map and not arguments.header:
        raise UsageError.at(None, "--module-map needs a header to describe", "name one with --header")
    if kind in _BINARY_KINDS and destination == output.STANDARD_OUTPUT and sys.stdout.isatty():
        raise UsageError.at(None, "binary output is not written to a terminal", "name a file with -o")

    with _monitor_build(arguments) as monitor:
        request = Request(kind, bool(arguments.header), arguments.explain, tuple(arguments.environment))
        if wheel:
            product = make_wheel(wheel, arguments, options, monitor)
        else:
            product = make_product(request, source, options, monitor)
        _reject_warnings(product.diagnostics, arguments)
        data = link_product(kind, product, destination, options.target, monitor)
    report(product.diagnostics)
    output.protect_sources(destination, product.sources)
    if depfile:
        output.protect_sources(depfile, product.sources)
        output.write_text(depfile, output.format_dependency_rules(destination, product.sources))
    if arguments.header:
        output.protect_sources(arguments.header, product.sources)
        output.write_text(arguments.header, product.header)
    if arguments.module_map:
        output.protect_sources(arguments.module_map, product.sources)
        output.write_text(arguments.module_map, output.format_module_map(arguments.module_map, arguments.header))
    output.write(destination, data, is_executable=kind in ("exe", "shared"))
    if not output.is_stream(destination):
        output.write_text(output.STANDARD_OUTPUT, f"Wrote {destination}\n")
    return 0


def run_file(arguments: Namespace) -> int:
    options = _add_optimiser_options(Options(Target.parse(cpu="native"), arguments.level, main=running.MAIN), arguments)
    with _monitor_build(arguments) as monitor:
        request = Request("obj", needs_remarks=arguments.explain, environment=tuple(arguments.environment))
        product = make_product(request, arguments.file, options, monitor)
    _reject_warnings(product.diagnostics, arguments)
    report(product.diagnostics)
    return running.run(product.data, product.host_symbols)


def check_files(arguments: Namespace) -> int:
    # A file that several of the others import would be reported with each.
    found = {
        (str(diagnostic.span and os.path.realpath(str(diagnostic.span))), diagnostic.message): diagnostic
        for path in arguments.files
        for diagnostic in call_with_deep_stack(
            partial(pipeline.check, path, arguments.prefix, arguments.checks_exports, tuple(arguments.environment))
        )
    }.values()
    _promote_warnings(found, arguments)
    if arguments.format == "json":
        import json

        output.write_text(output.STANDARD_OUTPUT, json.dumps([each.to_json() for each in found], indent=2) + "\n")
    else:
        report(found)
    return int(any(diagnostic.severity == "error" for diagnostic in found))


COMMANDS = {"compile": compile_file, "run": run_file, "check": check_files}


def _promote_warnings(diagnostics: Iterable[Diagnostic], arguments: Namespace) -> None:
    for diagnostic in diagnostics:
        if arguments.warnings_are_errors and diagnostic.severity == "warning":
            diagnostic.severity = "error"


def _reject_warnings(diagnostics: Sequence[Diagnostic], arguments: Namespace) -> None:
    """With -Werror, raises `CompileError` if there is a warning."""
    _promote_warnings(diagnostics, arguments)
    if any(diagnostic.severity == "error" for diagnostic in diagnostics):
        raise CompileError(diagnostics)


def _parse_target(arguments: Namespace) -> Target:
    try:
        return Target.parse(arguments.target, arguments.cpu)
    except CompileError as error:
        raise UsageError(error.diagnostics) from None


def _get_depfile_path(arguments: Namespace, destination: str) -> str | None:
    if not (arguments.writes_depfile or arguments.depfile):
        return None
    if output.is_stream(destination):
        raise UsageError.at(None, "a depfile needs an output file to describe", "name one with -o")
    path: str = arguments.depfile or os.path.splitext(destination)[0] + ".d"
    if os.path.realpath(path) == os.path.realpath(destination):
        raise UsageError.at(None, f"'{path}' would be both the output and the depfile", "name the depfile with -MF")
    return path


def _add_optimiser_options(options: Options, arguments: Namespace) -> Options:
    return options._replace(disabled_passes=tuple(arguments.disable_pass), job_count=arguments.job_count)


@contextmanager
def _monitor_build(arguments: Namespace) -> Iterator[Monitor]:
    if arguments.dump_after:
        _check_pass_names("--dump-after", arguments.dump_after, [*PASSES, "all"])
    if arguments.disable_pass:
        optional = [name for name, each in PASSES.items() if not each.is_required]
        _check_pass_names("--disable-pass", arguments.disable_pass, optional)
    monitor = Monitor(arguments.dump_after, arguments.time_passes)
    with monitor.show_progress():
        yield monitor
    if arguments.time_passes:
        print(monitor.format_timings(), file=sys.stderr)


def _check_pass_names(option: str, names: list[str], valid_names: list[str]) -> None:
    for name in names:
        if name not in valid_names:
            reason = f"the pass '{name}' is required" if name in PASSES else f"there is no pass named '{name}'"
            raise UsageError.at(None, f"{option}: {reason}", f"choose one of {', '.join(valid_names)}")
