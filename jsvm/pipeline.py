"""The compiler, from a file to machine code. `compile_program` is the table of contents.

Every command and the Python API go through here. Call these functions within `deep.call_with_deep_stack`. A stage is
imported when it is reached, so that a syntax error or `jsvm check` doesn't wait for LLVM to load.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from jsvm.cache import hash_compiler_files
from jsvm.codegen.options import Options as CodeOptions
from jsvm.diagnostics import CompileError, Diagnostic
from jsvm.options import (
    Options,
    get_collector_stress,
    should_cache_code,
    should_check_facts,
    should_force_saturation,
    should_verify_ir,
)
lazy from jsvm import abi
lazy from jsvm.abi import Interface
lazy from jsvm.abi.exports import read_api
lazy from jsvm.codegen.llvm import OptimisedModule
lazy from jsvm.codegen.module import emit_module
lazy from jsvm.codegen.parallel.driver import compile_object
lazy from jsvm.codegen.parallel.worker_main import Setup
lazy from jsvm.codegen.parallel.workers import WorkerPool
lazy from jsvm.codegen.vector_report import find_vectorised_loops
lazy from jsvm.core_compiler.body_cache import QualifiedName
lazy from jsvm.core_compiler.library import CoreLibrary
lazy from jsvm.infer.analysis import Analysis
lazy from jsvm.infer.assumptions import find_refuted
lazy from jsvm.infer.reports.traps import check_traps
lazy from jsvm.infer.rules.table import RULES
lazy from jsvm.ir.graph import Function, Inlining, Tier
lazy from jsvm.ir.printer import format_function
lazy from jsvm.ir.verify import verify
lazy from jsvm.lower.assumptions import Assumption
lazy from jsvm.lower.program import Program
lazy from jsvm.opt.explain import add_vector_remarks
lazy from jsvm.opt.late.constant_statics import fold_constant_statics
lazy from jsvm.opt.late.debug_values import expose_variables
lazy from jsvm.opt.late.finish import finish
lazy from jsvm.opt.late.instance_state import move_state_to_instances
lazy from jsvm.opt.manager import Settings
lazy from jsvm.opt.optimiser import optimise
lazy from jsvm.regexp.static_patterns import StaticPatterns, check_literals
lazy from jsvm.specialise.program import CompiledProgram, specialise
lazy from jsvm.syntax import ast
lazy from jsvm.syntax.checks.subset import check_subset
lazy from jsvm.syntax.checks.warnings import find_warnings
lazy from jsvm.syntax.modules.graph import ModuleGraph
lazy from jsvm.syntax.parse.estree import from_estree
lazy from jsvm.syntax.source import Source, Span

type Environment = tuple[tuple[str, str], ...]  # The names and values of `process.env`.

_MIN_PRECOMPILED_COUNT = 40  # A program that reaches fewer functions of the core is probably a single partition.


class Observer:
    """Receives progress events from a compilation. This base class ignores them."""

    needs_every_stage = False  # If so, no stage may be skipped for a cached result.

    def begin(self, stage: str) -> None:
        """A stage starts, and so the one before it has ended."""

    def after_pass(self, name: str, function: Function) -> None:
        """One of the optimiser's passes has finished with a function."""


UNOBSERVED = Observer()


def load(
    path: str, observer: Observer = UNOBSERVED, text: str | None = None, environment: Environment = ()
) -> ModuleGraph:
    """Parses the file at `path`, or `text` instead, and its imports. Rejects whatever is outside the subset."""
    observer.begin("parse")

    graph = _read_graph(path, text)
    graph.environment.update(environment)
    check_subset(graph)
    check_literals(graph)
    return graph


@contextmanager
def start_workers(options: Options) -> Iterator[WorkerPool]:
    """For a build that will need object code: passed to `compile_program`, they begin on it during the early stages."""
    with _create_worker_pool(options) as workers:
        workers.start_first_worker()
        yield workers


def _create_worker_pool(options: Options) -> WorkerPool:
    code_options = CodeOptions(options.level, options.debug)
    setup = Setup(options.target, code_options, get_collector_stress(), should_cache_code())
    return WorkerPool(setup, options.job_count)


def _precompile_core(core: CoreLibrary, workers: WorkerPool) -> None:
    """A function whose body is cached has probably been compiled too, since the body's key has the same options."""

    lowered_counts = count(1)
    pending: list[tuple[str, str]] = []

    def submit(function: Function, name: QualifiedName, is_cached: bool) -> None:
        if name.path and function.inlining is not Inlining.ALWAYS and not (is_cached and workers.setup.uses_cache):
            pending.append((name.path, name.name))
        if next(lowered_counts) >= _MIN_PRECOMPILED_COUNT:
            for each in pending:
                workers.precompile(*each)
            pending.clear()

    core.on_lowered = submit


def compile_program(
    graph: ModuleGraph, options: Options, observer: Observer = UNOBSERVED, workers: WorkerPool | None = None
) -> Compilation:
    """Everything up to machine-tier IR. The result goes on to LLVM when it is asked for code."""

    level = 2 if options.level == "s" else int(options.level)

    observer.begin("plan the interface")
    interface = abi.plan(graph, options)

    observer.begin("lower and infer")  # One stage, since a function is lowered when inference reaches it.
    target = options.target
    core = CoreLibrary(target.os, target.arch, get_collector_stress(), environment=target.environment)
    settings = hash_compiler_files(), target, options.level, options.debug, get_collector_stress()
    core_bodies = core.use_body_cache(repr(settings))
    if workers and target.has_partitions and not options.has_instances:
        _precompile_core(core, workers)
    patterns = StaticPatterns(core, emits_native_code=level > 0)
    refuted: frozenset[Assumption] = frozenset()
    while True:
        program = Program(graph, core, patterns, options.debug, refuted)
        entries = interface.lower_entries(program)
        analysis = Analysis(RULES, program, program.initializer(), entries, level > 0, should_force_saturation())
        if not (newly_refuted := find_refuted(analysis, program.assumptions)):
            break
        refuted |= newly_refuted

    if should_verify_ir():
        for body in {each.body.function for each in analysis.singletons.specializations}:
            verify(body, "lowering", Tier.GENERIC)

    trap_warnings = check_traps(analysis)

    observer.begin("specialise")
    compiled = specialise(analysis, core, should_check_facts())

    observer.begin("optimise")
    optimise(
        compiled,
        Settings(
            level,
            options.level == "s",
            should_verify_ir(),
            observer.after_pass,
            options.extra_passes,
            options.disabled_passes,
            is_interruptible=options.main is None,
        ),
    )

    if options.debug and level == 0:
        expose_variables(compiled.functions(), core, embeds_script=target.os == "linux")

    observer.begin("wrap the exports")
    exports = interface.build_wrappers(compiled, core)
    if level > 0:
        fold_constant_statics(exports)
    finish(compiled, exports)
    if options.has_instances:
        move_state_to_instances(exports, interface.instance_entries, core)

    core_bodies.save()
    diagnostics = [*interface.diagnostics, *trap_warnings]
    return Compilation(options, observer, interface, compiled, exports, diagnostics, workers)


class Compilation:
    """A program that has been accepted. `diagnostics` holds its warnings and notes."""

    def __init__(
        self,
        options: Options,
        observer: Observer,
        interface: Interface,
        program: CompiledProgram,
        exports: list[Function],
        diagnostics: list[Diagnostic],
        workers: WorkerPool | None,
    ) -> None:
        self.options = options
        self.observer = observer
        self.interface = interface
        self.program = program
        self.exports = exports
        self.diagnostics = diagnostics
        self._workers = workers

    def symbols(self) -> list[str]:
        """The names that the object defines."""
        return [function.name for function in self.exports if function.export and function.export.name]

    def header(self) -> str:
        return self.interface.format_header()

    def ir_text(self) -> str:

        return "\n".join(map(format_function, self.program.functions()))

    def llvm_module(self) -> OptimisedModule:
        self.observer.begin("write LLVM IR")

        target, options = self.options.target, CodeOptions(self.options.level, self.options.debug)
        text = emit_module(self.exports, target, options)

        self.observer.begin("optimise with LLVM")

        module = OptimisedModule(text, target, options)
        self.observer.begin("generate code")
        return module

    def list_remarks(self) -> list[tuple[Span, str]]:
        """The optimiser's remarks, and what LLVM does with each loop that it may vectorise."""
        candidates, options = self.program.vector_candidates, CodeOptions(self.options.level, self.options.debug)
        outcomes = find_vectorised_loops(self.exports, list(candidates), self.options.target, options)
        return add_vector_remarks(self.program.remarks, candidates, outcomes)

    def object_code(self) -> bytes:
        workers, self._workers = self._workers or _create_worker_pool(self.options), None
        with workers:
            return compile_object(self.exports, workers, self.observer.begin)


def check(path: str, prefix: str = "", checks_exports: bool = True, environment: Environment = ()) -> list[Diagnostic]:
    """The errors and warnings that show without compiling. A file with no explicit exports is taken for a script."""

    found: list[Diagnostic] = []
    try:
        graph = _read_graph(path)
    except CompileError as error:
        return error.diagnostics
    graph.environment.update(environment)
    has_exports = checks_exports and bool(graph.list_export_names(graph.entry))
    for step in (
        lambda: check_subset(graph),
        lambda: check_literals(graph),
        lambda: read_api(graph, prefix, has_exports),
    ):
        try:
            step()
        except CompileError as error:
            found += error.diagnostics
    return found + find_warnings(graph)


def is_estree(path: str) -> bool:
    return path.endswith(".json")


def read_estree(path: str) -> tuple[Source, ast.Program]:

    try:
        with open(path, encoding="utf-8", errors="replace", newline="") as file:
            source = Source(path, file.read())
    except OSError as error:
        raise CompileError.at(None, f"cannot read '{path}': {error.strerror}") from None
    return source, from_estree(source, is_commonjs=True)


def _read_graph(path: str, text: str | None = None) -> ModuleGraph:

    if text is not None:
        return ModuleGraph.from_source(Source(path, text))
    return ModuleGraph.from_source(*read_estree(path)) if is_estree(path) else ModuleGraph.from_path(path)
