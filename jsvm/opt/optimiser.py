"""Runs the schedules of `passes.py` over a whole program, and the interprocedural analyses between them."""

from collections import defaultdict
from collections.abc import Callable
from typing import final

from jsvm.ir.cfg import find_loop_blocks
from jsvm.ir.graph import Function
from jsvm.opt import passes
from jsvm.opt.analysis.block_frequency import estimate_work_density
from jsvm.opt.analysis.call_graph import CallGraph
from jsvm.opt.analysis.frequency import Frequency, estimate_frequencies, find_hot_blocks
from jsvm.opt.analysis.stateless import find_stateless
from jsvm.opt.interprocedural.dead_statics import find_live_statics
from jsvm.opt.late.stack_checks import insert_stack_checks
from jsvm.opt.late.stack_traces import insert_stack_traces
from jsvm.opt.manager import Context, Pass, ProgramContext, Schedule, Settings, run_schedule
from jsvm.opt.speculation.profitability import should_speculate
from jsvm.specialise.program import CompiledProgram

# The fallbacks that are optimised may have this many instructions, and this fraction of those in all fallbacks.
_MIN_FALLBACK_BUDGET = 2000
_FALLBACK_BUDGET_DIVISOR = 3


def optimise(program: CompiledProgram, settings: Settings) -> None:
    _Optimiser(program, settings).optimise()


def _make_extra_pass(transform: Callable[[Function], object]) -> Pass:
    return Pass(getattr(transform, "__name__", "extra"), lambda context: transform(context.function), is_required=True)


@final
class _Optimiser:
    def __init__(self, program: CompiledProgram, settings: Settings) -> None:
        self.program = program
        self.settings = settings
        self.shared = ProgramContext(settings, program.core)
        self.entries = list(program.entries.values())
        self.frequencies: defaultdict[Function, Frequency] = defaultdict(lambda: Frequency.COLD)
        self.fallbacks: list[Function] = []
        self.densities: dict[Function, float] = {}  # For each fallback, that of the function before speculation.

    def optimise(self) -> None:
        program, settings = self.program, self.settings
        graph = self._visit_bottom_up(lambda function: self._run(passes.CANONICALISATION, function))
        if settings.level > 0:
            if not settings.for_size:
                self.frequencies = estimate_frequencies(program, graph)
            self.shared.inliner.call_counts = graph.call_counts
            self._visit_bottom_up(self._inline)
        self.shared.live_statics = find_live_statics(self.entries)
        graph = self._visit_bottom_up(self._remove_dead_stores)
        program.stateless.update(find_stateless(self.entries, graph))

        extra_passes = [_make_extra_pass(each) for each in settings.extra_passes]
        for function in graph.functions:
            self._run(extra_passes, function)
            if settings.level > 1 and self.frequencies[function] > Frequency.COLD:
                self._speculate(function)
        self._promote_fallbacks()
        insert_stack_checks(
            self.entries, program.stateless, set(self.fallbacks), program.core, settings.is_interruptible
        )
        functions = program.functions()
        for function in functions:
            self._expand(function)
        insert_stack_traces(program, functions)
        program.remarks += self.shared.remarks
        program.vector_candidates |= self.shared.vector_candidates

    def _run(self, schedule: Schedule, function: Function) -> Context:
        context = Context(function, self.shared, self.frequencies[function])
        context.is_in_large_package = self.program.is_in_large_package(function)
        run_schedule(schedule, context)
        return context

    def _visit_bottom_up(self, visit: Callable[[Function], object]) -> CallGraph:
        """Visits each function once its callees' effects are known, and then computes its own."""
        graph = CallGraph(self.entries)
        addressed = set(graph.addressed)
        for component in graph.components:
            for function in component:
                visit(function)
            self.shared.effects.summarise(component, addressed)
        return graph

    def _inline(self, function: Function) -> None:
        self._run(passes.INLINING, function)
        self.shared.inliner.add_candidate(function, is_startup=self.frequencies[function] is Frequency.ONCE)

    def _remove_dead_stores(self, function: Function) -> None:
        if function in self.shared.live_statics:
            self._run(passes.DEAD_STATICS, function)

    def _speculate(self, function: Function) -> None:
        outlined = self._run(passes.OUTLINING, function).outlined
        for nest in outlined:
            self._add_derived(nest, function, Frequency.ONCE)
            self.frequencies[function] = Frequency.ONCE
        for part in (*outlined, function):
            if not should_speculate(part, self.frequencies[part], self.program.is_in_large_package(function)):
                self._run(passes.FAST_PATHS, part)
                continue
            density = estimate_work_density(part)
            if fallback := self._run(passes.SPECULATION, part).fallback:
                self.densities[fallback] = density
                self.fallbacks.append(fallback)
                self._add_derived(fallback, part, Frequency.COLD)

    def _promote_fallbacks(self) -> None:
        """A failed guard in a loop should stay cheap, but most fallbacks never run, so they share a size budget."""
        remaining_budget = _MIN_FALLBACK_BUDGET + sum(map(Function.size, self.fallbacks)) // _FALLBACK_BUDGET_DIVISOR
        looping = filter(find_loop_blocks, self.fallbacks)
        # The program's own functions come before the runtime's, which have no span.
        for fallback in sorted(looping, key=lambda each: (each.span is None, -self.densities[each])):
            if fallback.size() <= remaining_budget:
                remaining_budget -= fallback.size()
                self.frequencies[fallback] = Frequency.REPEATED

    def _add_derived(self, derived: Function, original: Function, frequency: Frequency) -> None:
        self.frequencies[derived] = frequency
        if original in self.program.stateless:
            self.program.stateless.add(derived)

    def _expand(self, function: Function) -> None:
        context = Context(function, self.shared, self.frequencies[function])
        context.hot_blocks = find_hot_blocks(function, context.frequency)
        function.is_cold = self.settings.level > 0 and not context.hot_blocks and function not in self.entries
        run_schedule(passes.EXPANSION, context)
