"""The optimization budget: how much of LLVM's time each function gets, and which calls LLVM may inline."""

import math
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import cache
from typing import final

from jsvm.codegen.hotness import Hotness, estimate_hotness, has_call_free_loop
from jsvm.codegen.options import Options, Pipeline
from jsvm.ir import ops
from jsvm.ir.cfg import has_cycles
from jsvm.ir.graph import Block, Function, Inlining, Instr
from jsvm.ir.reachability import Reachable

# Sizes are in instructions.
_MAX_OPTIMISED_FUNCTION = 12_000
_MAX_CORE_KERNEL = 120
_FULL_CORE_BUDGET = 600
_FULL_BUDGET = 5000
_FULL_NUMERIC_BUDGET = 8000  # In addition, for numeric code.
_FULL_GENERATED_BUDGET = 1500
_LIGHT_BUDGET = 5000
_LIGHT_FRACTION = 0.25  # In addition, this much of the hot code.
_LIGHT_GENERATED_BUDGET = 5000
_LIGHT_FALLBACK_BUDGET = 1500
_LIGHT_COLD_BUDGET = 500
_QUICK_COLD_BUDGET = 16_000
_UNDIVIDED_COLD_BUDGET = 1000
_MAX_INLINED_WHEN_COLD = 8
_MAX_INLINED_CORE = 24
_MAX_EXPANSION = 3  # With its own callees inlined, a callee may be this many times its limit.
# A block's estimated runs for each call of its function.
_MIN_LIKELY_FREQUENCY = 0.03
_MIN_LOOP_FREQUENCY = 1.01


class InlineHint(Enum):
    """The value is LLVM's attribute for the call."""

    ALLOWED = ""
    ALWAYS = " alwaysinline"
    NEVER = " noinline"


@final
class OptimizationBudget:
    """Assigns a pipeline to each function: the best whose budget has room, in order of estimated hotness.

    The cheaper its pipeline, the fewer of the core's fast paths a function inlines.
    """

    def __init__(self, roots: Sequence[Function], reachable: Reachable, options: Options, is_divisible: bool) -> None:
        self.get_size = cache(Function.size)
        self._hotness: dict[Function, Hotness] = {}
        self._hints: dict[Instr, InlineHint] = {}
        self._is_optimising = options.level != "0"
        # In an undivided module, every function that isn't skipped goes through the full pipeline.
        self._quick_cold_budget = _QUICK_COLD_BUDGET if is_divisible else _UNDIVIDED_COLD_BUDGET
        self._expanded_sizes: dict[Function, int] = {}
        self._pipelines: dict[Function, Pipeline] = {}
        self._has_budgets = options.level in ("1", "2")
        if self._has_budgets:
            self._assign_pipelines(roots, reachable)

    def _assign_pipelines(self, roots: Sequence[Function], reachable: Reachable) -> None:
        hotness = self._hotness = estimate_hotness(roots, reachable)
        functions = sorted(reachable.functions, key=lambda each: -hotness[each].priority)
        self._assign((each for each in functions if self.get_size(each) > _MAX_OPTIMISED_FUNCTION), Pipeline.NONE)

        library = {each: self._choose_core_pipeline(each) for each in filter(is_in_core_library, functions)}
        light = (each for each, pipeline in library.items() if pipeline is Pipeline.LIGHT and not each.is_cold)
        self._assign((each for each in light if hotness[each].priority >= 1), Pipeline.FULL, _FULL_CORE_BUDGET)
        self._pipelines = library | self._pipelines

        generated = sorted((each for each in functions if each.is_core), key=self.get_size)  # Mostly pattern matchers.
        self._assign(generated, Pipeline.FULL, _FULL_GENERATED_BUDGET)
        self._assign(generated, Pipeline.LIGHT, _LIGHT_GENERATED_BUDGET)
        self._assign(generated, Pipeline.QUICK)

        cold = sorted((each for each in functions if each.is_cold), key=self.get_size)
        self._assign(cold, Pipeline.LIGHT, _LIGHT_COLD_BUDGET)
        self._assign(cold, Pipeline.QUICK, self._quick_cold_budget)
        self._assign(cold, Pipeline.NONE)

        # The program's own code comes first, so that adding a package doesn't slow it.
        functions.sort(key=lambda each: not _is_own(each))
        fallbacks = [each for each in functions if each.is_fallback]
        self._assign(fallbacks, Pipeline.LIGHT, _LIGHT_FALLBACK_BUDGET)
        self._assign(fallbacks, Pipeline.QUICK)

        hot = [each for each in functions if each not in self._pipelines]
        hot_size = sum(map(self.get_size, hot))
        self._assign((each for each in hot if each.is_vectorisable), Pipeline.FULL)
        numeric = sorted((each for each in hot if hotness[each].is_numeric), key=lambda each: -hotness[each].density)
        self._assign(numeric, Pipeline.FULL, _FULL_NUMERIC_BUDGET)
        self._assign(hot if hot_size <= 2 * _FULL_BUDGET else filter(_is_own, hot), Pipeline.FULL, _FULL_BUDGET)
        self._assign(numeric, Pipeline.LIGHT)
        self._assign(hot, Pipeline.LIGHT, _LIGHT_BUDGET + _LIGHT_FRACTION * hot_size)
        self._assign(hot, Pipeline.QUICK)

    def _choose_core_pipeline(self, function: Function) -> Pipeline:
        """It doesn't depend on the program, so programs share the machine code, and it can be compiled early."""
        is_kernel = not function.is_cold and (self._is_core_kernel(function) or _inlines_loop(function))
        return Pipeline.FULL if is_kernel else Pipeline.LIGHT

    def _is_core_kernel(self, function: Function) -> bool:
        """Whether it is little more than a loop, which LLVM may vectorise or unroll."""
        callees = [instr.attr for instr in function.instrs() if type(instr.attr) is Function]
        size = sum(self.get_size(each) for each in (function, *callees) if not each.is_cold)
        return size <= _MAX_CORE_KERNEL and has_call_free_loop(function)

    def _assign(self, functions: Iterable[Function], pipeline: Pipeline, budget: float = math.inf) -> None:
        """Gives `pipeline` to each of `functions` that has none yet, while their total size is within `budget`."""
        for function in functions:
            if function not in self._pipelines and self.get_size(function) <= budget:
                budget -= self.get_size(function)
                self._pipelines[function] = pipeline

    def get_pipeline(self, function: Function) -> Pipeline:
        if self._has_budgets and function not in self._pipelines:  # A function of the core, ahead of any program.
            self._pipelines[function] = self._choose_core_pipeline(function)
        return self._pipelines.get(function, Pipeline.FULL)

    def get_inline_hint(self, caller: Function, block: Block, call: Instr) -> InlineHint:
        if (hint := self._hints.get(call)) is None:
            hint = self._hints[call] = self._choose_inline_hint(caller, block, call)
        return hint

    def _choose_inline_hint(self, caller: Function, block: Block, call: Instr) -> InlineHint:
        """LLVM's own estimate of what is cold would make the runtime several times larger."""
        callee = call.get_attr(Function)
        if callee.is_cold or callee.inlining is Inlining.NEVER:
            return InlineHint.NEVER
        if callee.inlining is Inlining.WHEN_HOT:
            is_inlined = call.op is ops.INVOKE_HOT and self._may_inline_fast_path(caller, block, callee)
            return InlineHint.ALWAYS if is_inlined else InlineHint.NEVER
        if callee.inlining is Inlining.ALWAYS:
            return InlineHint.ALWAYS
        if not self._is_optimising or self.get_pipeline(caller) is Pipeline.NONE:
            return InlineHint.NEVER
        if block.cold or caller.is_cold or self._get_inlining_policy(caller) is Pipeline.QUICK:
            limit = _MAX_INLINED_WHEN_COLD
        elif callee.is_core:
            limit = _MAX_INLINED_CORE
        else:
            return InlineHint.ALLOWED
        is_small = self.get_size(callee) <= limit and self.get_expanded_size(callee) <= _MAX_EXPANSION * limit
        return InlineHint.ALLOWED if is_small else InlineHint.NEVER

    def _get_inlining_policy(self, caller: Function) -> Pipeline:
        """A core function that may be inlined has the same body in every program, so that its callers stay cached."""
        pipeline = self.get_pipeline(caller)
        if not caller.is_core:
            return pipeline
        is_inlined = caller.inlining is not Inlining.AUTOMATIC or self.get_size(caller) <= _MAX_INLINED_CORE
        return Pipeline.FULL if is_inlined or pipeline is not Pipeline.QUICK else pipeline

    def _may_inline_fast_path(self, caller: Function, block: Block, callee: Function) -> bool:
        pipeline = self._get_inlining_policy(caller)
        if pipeline is Pipeline.FULL:
            return True
        frequency, size = self._hotness[caller].block_frequencies.get(block, 0.0), self.get_expanded_size(callee)
        if size <= _MAX_INLINED_WHEN_COLD:
            return True
        if pipeline is Pipeline.LIGHT:
            return frequency >= (_MIN_LIKELY_FREQUENCY if size <= _MAX_INLINED_CORE else _MIN_LOOP_FREQUENCY)
        return frequency >= _MIN_LOOP_FREQUENCY and size <= _MAX_INLINED_CORE

    def get_expanded_size(self, function: Function) -> int:
        """Its size after inlining the core, not counting the calls and returns that then disappear."""
        if function not in self._expanded_sizes:
            self._expanded_sizes[function] = size = self.get_size(function)  # For recursive calls.
            for block in function.blocks:
                for instr in block.instrs:
                    if type(callee := instr.attr) is Function and callee.is_core:
                        is_inlined = self.get_inline_hint(function, block, instr) is not InlineHint.NEVER
                        size += self.get_expanded_size(callee) - 2 if is_inlined else 0
            self._expanded_sizes[function] = size
        return self._expanded_sizes[function]


def _inlines_loop(function: Function) -> bool:
    """Whether a callee that is always inlined has a loop, as when a kernel is instantiated for each width or length."""
    callees = (instr.attr for block in function.blocks if not block.cold for instr in block.instrs)
    inlined = {each for each in callees if type(each) is Function and each.inlining is Inlining.ALWAYS}
    return any(has_cycles(each) or _inlines_loop(each) for each in inlined)


def is_in_core_library(function: Function) -> bool:
    """Whether it is the same in every program. Functions that are generated for a program have no span."""
    return function.is_core and function.span is not None


def _is_own(function: Function) -> bool:
    source = function.span.source if function.span else None
    return function.export is not None or (source is not None and not source.is_dependency and not source.is_runtime)
