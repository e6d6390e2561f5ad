"""The pass table: every pass, in the order in which it runs on a function.

`--dump-after`, `--time-passes` and `--disable-pass` all use these names. `optimiser.py` chooses the functions that each
of the schedules here is run on.
"""

from jsvm.ir.cfg import has_cycles
from jsvm.ir.copying import copy_blocks
from jsvm.ir.graph import Tier
from jsvm.opt.analysis.frequency import Frequency
from jsvm.opt.analysis.vectorization import gains_from_wider_vectors
from jsvm.opt.explain import find_remarks
from jsvm.opt.interprocedural import recursion
from jsvm.opt.interprocedural.dead_statics import remove_dead_stores
from jsvm.opt.late.expand import expand
from jsvm.opt.late.keep_alive import keep_arrays_alive
from jsvm.opt.manager import Context, Pass, Schedule, When, list_passes
from jsvm.opt.scalar.representation_selection import select_param_reps
from jsvm.opt.scalar.scalar_replacement import replace_scalars
from jsvm.opt.scalar.simplify import simplify
from jsvm.opt.scalar.sink import sink_conversions
from jsvm.opt.scalar.tagged_arithmetic import use_tagged_arithmetic
lazy from jsvm.opt.interprocedural.outline import outline_loops
lazy from jsvm.opt.loops.element_moves import flatten_element_moves
lazy from jsvm.opt.loops.induction_variables import promote_induction_variables
lazy from jsvm.opt.loops.interleaving import interleave_loops
lazy from jsvm.opt.loops.invariant_code_motion import add_preheaders, hoist_invariants
lazy from jsvm.opt.loops.min_max_weights import weight_min_max_updates
lazy from jsvm.opt.loops.predication import predicate_loops
lazy from jsvm.opt.loops.reductions import defer_overflow_guards, find_checkpoints_before_loops
lazy from jsvm.opt.loops.scan_vectorization import vectorise_scans
lazy from jsvm.opt.loops.splitting import split_loops
lazy from jsvm.opt.loops.unroll import unroll_loops
lazy from jsvm.opt.loops.vector_forms import select_stored_values, use_vector_forms
lazy from jsvm.opt.scalar.bigint_narrowing import narrow_bigints
lazy from jsvm.opt.scalar.characters import use_character_codes
lazy from jsvm.opt.scalar.concatenation import fuse_concatenations
lazy from jsvm.opt.scalar.if_conversion import convert_branches
lazy from jsvm.opt.scalar.merged_cells import split_merged_cells
lazy from jsvm.opt.scalar.reassociation import reassociate_terms
lazy from jsvm.opt.scalar.speculative_execution import speculate_arms
lazy from jsvm.opt.speculation import deoptimization
lazy from jsvm.opt.speculation.guard_accesses import guard_accesses
lazy from jsvm.opt.speculation.integers import use_integers
lazy from jsvm.opt.speculation.merge_checks import merge_bounds_checks
lazy from jsvm.opt.speculation.ranges import remove_proved_checks

_MAX_ROUNDS = 3  # Each round handles one more level of nested loops, or of nested objects.


def _has_loops(context: Context) -> bool:
    return has_cycles(context.function)


def _inline_calls(context: Context) -> bool:
    return context.program.inliner.inline_calls(context.function, context.frequency, context.is_in_large_package)


def _outline_loops(context: Context) -> None:
    context.outlined = outline_loops(context.function)


def _inline_recursion(context: Context) -> None:
    function = context.function
    if function.is_recursive and recursion.is_tree_recursion(function):
        if recursion.is_pure(function):
            context.body_before_recursion = list(copy_blocks(function.blocks, {}).values())
        recursion.inline_into_itself(function, context.effects)


def _insert_checkpoints(context: Context) -> bool:
    add_preheaders(context.function)
    context.fallback = deoptimization.make_fallback(context.function)
    return context.fallback is not None


def _release_checkpoints_in_loops(context: Context) -> None:
    context.checkpoints_before_loops = find_checkpoints_before_loops(context.function)
    deoptimization.release_checkpoints(context.function, context.checkpoints_before_loops.values())


def _share_calls(context: Context) -> None:
    assert context.fallback is not None
    recursion.share_equal_calls(context.function)
    deoptimization.prefer_smaller_fallback(context.function, context.fallback, context.body_before_recursion)


def _analyse_loops(context: Context) -> None:
    context.program.remarks += find_remarks(context.function, context.program.vector_candidates)
    context.function.is_vectorisable = gains_from_wider_vectors(context.function)


def _lower_guards(context: Context) -> None:
    assert context.fallback is not None
    if not deoptimization.connect_fallback(context.function, context.fallback, context.effects):
        context.fallback = None


_SIMPLIFY = Pass("simplify", lambda c: simplify(c.function, c.effects), is_required=True)
_LICM = Pass("licm", lambda c: hoist_invariants(c.function, c.effects))
_RANGES = Pass("ranges", lambda c: remove_proved_checks(c.function))
_SELECT_REPS = Pass("representation-selection", lambda c: select_param_reps(c.function))
_INLINE_RECURSION = Pass("recursion", _inline_recursion)
_PROMOTE_INDUCTION_VARIABLES = Pass("induction-variables", lambda c: promote_induction_variables(c.function))
_SPLIT_CELLS = When(
    lambda c: c.frequency > Frequency.COLD,
    [When(Pass("merged-cells", lambda c: split_merged_cells(c.function)), [_SIMPLIFY])],
)


def _make_predication(height: int) -> When:
    return When(
        Pass("predication", lambda c: predicate_loops(c.function, height)), [_SIMPLIFY, _LICM, _RANGES, _SIMPLIFY]
    )


# For every function, callees first. The first entry changes nothing: it is where the optimiser's input is dumped.
CANONICALISATION: Schedule = [Pass("specialise", lambda c: None, is_required=True), _SIMPLIFY]

# Above -O0, callees first.
INLINING: Schedule = [
    # A wrapper's own callee may be worth inlining only once it is in a loop.
    When(Pass("inline", _inline_calls), [_SIMPLIFY], max_rounds=2),
    When(
        lambda c: c.frequency is Frequency.REPEATED,
        [When(Pass("unroll", lambda c: unroll_loops(c.function)), [_SIMPLIFY], _MAX_ROUNDS)],
    ),
    _SPLIT_CELLS,
    When(Pass("scalar-replacement", lambda c: replace_scalars(c.function)), [_SIMPLIFY, _SPLIT_CELLS], _MAX_ROUNDS),
    When(
        lambda c: c.frequency > Frequency.COLD,
        [When(Pass("characters", lambda c: use_character_codes(c.function, c.program.core)), [_SIMPLIFY])],
    ),
]

DEAD_STATICS: Schedule = [
    When(Pass("dead-statics", lambda c: remove_dead_stores(c.function, c.program.live_statics)), [_SIMPLIFY])
]

OUTLINING: Schedule = [When(lambda c: c.frequency < Frequency.REPEATED, [Pass("outline", _outline_loops)])]

# Moves guards out of loops, from the innermost outwards, then simplifies the branches that are left.
_LOOP_PASSES: Schedule = [
    _LICM,
    _RANGES,
    _SIMPLIFY,
    *map(_make_predication, range(_MAX_ROUNDS)),
    When(Pass("interleaving", lambda c: interleave_loops(c.function, c.effects, c.program.core)), [_SIMPLIFY]),
    When(Pass("splitting", lambda c: split_loops(c.function)), [_SIMPLIFY, _RANGES, _SIMPLIFY]),
    Pass("release-checkpoints", _release_checkpoints_in_loops, is_required=True),
    Pass("conditional-stores", lambda c: select_stored_values(c.function)),
    Pass("min-max-weights", lambda c: weight_min_max_updates(c.function)),
    When(Pass("if-conversion", lambda c: convert_branches(c.function)), [_SIMPLIFY]),
    When(Pass("element-moves", lambda c: flatten_element_moves(c.function)), [_SIMPLIFY]),
    Pass("reductions", lambda c: defer_overflow_guards(c.function, c.checkpoints_before_loops)),
    Pass("vector-forms", lambda c: use_vector_forms(c.function)),
]

# While the function has checkpoints: adds guards, proves or moves as many as possible, and lowers the rest.
_GUARD_PASSES: Schedule = [
    Pass("guards", lambda c: guard_accesses(c.function)),
    When(_has_loops, [Pass("licm", lambda c: hoist_invariants(c.function, c.effects, moves_elements=True))]),
    _SIMPLIFY,
    When(_SELECT_REPS, [_SIMPLIFY]),
    When(Pass("integers", lambda c: c.fallback and use_integers(c.function, c.fallback)), [_SIMPLIFY]),
    When(Pass("merge-checks", lambda c: merge_bounds_checks(c.function)), [_SIMPLIFY]),
    When(lambda c: not _has_loops(c), [_RANGES, _SIMPLIFY]),
    When(_has_loops, _LOOP_PASSES),
    Pass("release-checkpoints", lambda c: deoptimization.release_checkpoints(c.function), is_required=True),
    Pass("speculative-execution", lambda c: speculate_arms(c.function)),
    When(lambda c: c.body_before_recursion, [Pass("share-calls", _share_calls)]),
    Pass("analyse-loops", _analyse_loops, is_required=True),
    When(_has_loops, [When(Pass("scan-vectorization", lambda c: vectorise_scans(c.function, c.effects)), [_SIMPLIFY])]),
    Pass("reassociation", lambda c: reassociate_terms(c.function)),
    Pass("deoptimization", _lower_guards, is_required=True),
]

# From -O2, for the functions that are not cold.
SPECULATION: Schedule = [
    _SELECT_REPS,
    _INLINE_RECURSION,
    _PROMOTE_INDUCTION_VARIABLES,
    _SIMPLIFY,
    When(Pass("checkpoints", _insert_checkpoints), _GUARD_PASSES),
]

# In place of speculation, for the functions that are not worth a fallback.
FAST_PATHS: Schedule = [
    _INLINE_RECURSION,
    When(_has_loops, [_PROMOTE_INDUCTION_VARIABLES]),
    Pass("tagged-arithmetic", lambda c: use_tagged_arithmetic(c.function, c.program.core)),
]

# For every function, fallbacks included.
EXPANSION: Schedule = [
    When(
        lambda c: c.hot_blocks,
        [
            Pass("bigint-narrowing", lambda c: narrow_bigints(c.function, c.program.core)),
            Pass("concatenation", lambda c: fuse_concatenations(c.function, c.program.core)),
            Pass("sink", lambda c: sink_conversions(c.function)),
        ],
    ),
    Pass("keep-alive", lambda c: keep_arrays_alive(c.function), is_required=True),
    Pass("expand", lambda c: expand(c.function, c.hot_blocks, c.program.core), True, Tier.MACHINE),
]

_SCHEDULES = (CANONICALISATION, INLINING, DEAD_STATICS, OUTLINING, SPECULATION, FAST_PATHS, EXPANSION)
_ALL_STEPS = [each for schedule in _SCHEDULES for each in list_passes(schedule)]
# By name, in order. Where a pass runs several times, this is its first run.
PASSES = {step.name: next(each for each in _ALL_STEPS if each.name == step.name) for step in _ALL_STEPS}
