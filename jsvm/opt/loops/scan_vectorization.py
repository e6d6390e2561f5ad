"""Scan vectorization: skips the iterations that only compare an element with a bound, by testing many without a branch.

    while (items[i] < pivot) i++;                                     // a scan, which exits at the first hit
    for (let i = 0; i < n; i++) if (xs[i] >= left) found.push(i);     // a filter

Such a test is unpredictable, and a misprediction costs as much as ten iterations. So a small loop records the hits of
a window in a bit mask, and the induction variables advance from bit to bit. The iteration that they reach runs
unchanged, with a test that is now predictable. A window also ends at an iteration that fails another check.
"""

from typing import NamedTuple

from jsvm.ir import model, ops
from jsvm.ir.attributes import Flag
from jsvm.ir.builder import Builder
from jsvm.ir.cfg import Dominators, Loop, Loops, find_reachable
from jsvm.ir.graph import Constant, Edge, Function, Instr, Rep, Value, get_op, make_int
from jsvm.ir.memory import Access
from jsvm.opt.analysis.effects import Effects, may_write
from jsvm.opt.analysis.linear import Linearity
from jsvm.opt.analysis.vectorization import is_vectorisable
from jsvm.opt.loops.invariant_code_motion import find_preheader

_SCAN_WINDOW = 8
_FILTER_WINDOW = 62
_MAX_PREFIX_SIZE = 32  # instructions


class _Prefix(NamedTuple):
    """The start of an iteration: straight-line code without side effects, which ends in the branch on the test."""

    instrs: list[Instr]
    miss: Edge
    hit: Edge


def vectorise_scans(function: Function, effects: Effects) -> bool:
    dominators = Dominators(function)
    changed = False
    for loop in Loops(dominators).all:
        if loop.children or find_preheader(dominators, loop) is None:
            continue
        linearity = Linearity(dominators, loop)
        steps = {param: step for param in linearity.steps if (step := linearity.get_constant_step(param))}
        prefix = _find_prefix(loop, steps)
        if not prefix or linearity.is_known_shorter_than(2 * _SCAN_WINDOW):
            continue
        if _is_known_ahead(prefix, loop, steps, effects) and not is_vectorisable(loop):
            _skip_misses(Builder(function), dominators, loop, prefix, steps)
            changed = True
    return changed


def _find_prefix(loop: Loop, steps: dict[Value, int]) -> _Prefix | None:
    instrs: list[Instr] = []
    block = loop.header
    while block is loop.header or not block.params:
        *body, last = block.instrs
        instrs += block.instrs
        is_harmless = all(instr.op is ops.LOAD or instr.op.effects == ops.PURE for instr in body)
        if not is_harmless or last.op is not ops.BRANCH or len(instrs) > _MAX_PREFIX_SIZE:
            return None
        for miss, hit in (last.edges, last.edges[::-1]):
            if _only_steps(miss, loop, steps):
                return None if hit.target.cold else _Prefix(instrs, miss, hit)
        outgoing = [edge.target for edge in last.edges if edge.target in loop.blocks]
        if len(outgoing) > 1 or outgoing[0] is loop.header:
            return None
        block = outgoing[0]
    return None


def _only_steps(edge: Edge, loop: Loop, steps: dict[Value, int]) -> bool:
    """Whether the edge leads on to the next iteration, with only the counters changed."""
    given: dict[Value, Value] = {}
    while edge.target is not loop.header:
        *body, last = edge.target.instrs
        if edge.target not in loop.blocks or last.op is not ops.JUMP or any(each.op is not ops.IADD for each in body):
            return False
        given.update(zip(edge.target.params, [given.get(each, each) for each in edge.args], strict=True))
        edge = last.edges[0]
    pairs = zip(loop.header.params, edge.args, strict=True)
    return all(param in steps or given.get(value, value) is param for param, value in pairs)


def _is_known_ahead(prefix: _Prefix, loop: Loop, steps: dict[Value, int], effects: Effects) -> bool:
    """Whether the test orders elements against a bound, and no hit can change it or a check for later iterations."""
    varying, written = loop.values(), effects.find_written_classes(loop.blocks)
    needed = _find_needed_values(prefix)
    loads = {instr for instr in prefix.instrs if instr in needed and instr.op is ops.LOAD}
    if any(param in needed and param not in steps for param in loop.header.params):
        return False
    # Tagged elements cost too much to test twice, and their arrays are often short.
    if any(load.rep is Rep.TAGGED or may_write(written, load.get_attr(Access).alias_class) for load in loads):
        return False

    def inputs(value: Value) -> list[Value]:
        return value.args if isinstance(value, Instr) and value in varying and value not in loads else []

    test = prefix.instrs[-1].args[0]
    compared = find_reachable([test], inputs)
    has_bound = any(each not in varying and not isinstance(each, Constant) for each in compared)
    # If a counter were compared, range analysis might have proved a later iteration's bounds from the outcome.
    return _is_ordering(test) and has_bound and not compared.isdisjoint(loads) and compared.isdisjoint(steps)


def _is_ordering(condition: Value) -> bool:
    if isinstance(condition, Instr) and condition.op in (ops.BAND, ops.BOR):
        return all(map(_is_ordering, condition.args))
    return get_op(condition) in ops.ORDERINGS


def _get_conditions(instr: Instr) -> list[Value]:
    return instr.args[1:] if instr.op is ops.GUARD else instr.args if instr.op is ops.BRANCH else []


def _find_needed_values(prefix: _Prefix) -> set[Value]:
    """The values from which the checks and the test of `prefix` are computed."""
    own: set[Value] = set(prefix.instrs)
    conditions = [condition for instr in prefix.instrs for condition in _get_conditions(instr)]
    return find_reachable(conditions, lambda value: value.args if isinstance(value, Instr) and value in own else ())


def _skip_misses(
    builder: Builder, dominators: Dominators, loop: Loop, prefix: _Prefix, steps: dict[Value, int]
) -> None:
    """Gives the loop a new header, with one more parameter: a bit for each iteration still to run in this window."""
    emit, header = builder.emit, loop.header
    builder.span = prefix.instrs[-1].span
    dispatch, refill, advance = (builder.function.new_block() for _ in range(3))
    start: dict[Value, Value] = {param: dispatch.add_param(param.rep, param.kinds) for param in header.params}
    builder.enter(dispatch)
    pending = dispatch.add_param(Rep.INT)
    builder.terminate(ops.BRANCH, emit(ops.IEQ, pending, make_int(0)), edges=[Edge(refill), Edge(advance, [pending])])

    builder.enter(refill)
    is_scan = prefix.hit.target not in loop.blocks
    builder.jump(advance, _find_hits(builder, loop, prefix, steps, start, _SCAN_WINDOW if is_scan else _FILTER_WINDOW))

    builder.enter(advance)
    hits = advance.add_param(Rep.INT)
    misses = emit(ops.CTZ, hits)
    rest = make_int(0) if is_scan else emit(ops.SHR, emit(ops.SHR, hits, make_int(1)), misses)
    builder.jump(header, *_advance_counters(builder, start, steps, misses).values())
    for source, edge in dominators.incoming[header]:
        edge.target = dispatch
        edge.args.append(rest if source in loop.blocks else make_int(0))


def _advance_counters(
    builder: Builder, values: dict[Value, Value], steps: dict[Value, int], count: Value
) -> dict[Value, Value]:
    """The loop's parameters after `count` misses."""
    distances = {
        param: builder.emit(ops.IMUL, count, make_int(step), attr=Flag.NO_WRAP) for param, step in steps.items()
    }
    return values | {
        param: builder.emit(ops.IADD, values[param], distance, attr=Flag.NO_WRAP, kinds=model.LIKELY_INTEGER)
        for param, distance in distances.items()
    }


def _find_hits(
    builder: Builder, loop: Loop, prefix: _Prefix, steps: dict[Value, int], start: dict[Value, Value], window: int
) -> Value:
    """A bit for each hit, and one for the first iteration that was not tested."""
    emit, needed = builder.emit, _find_needed_values(prefix)
    probe, done = builder.new_block(), builder.new_block()
    builder.jump(probe, make_int(0), make_int(1), make_int(0))
    builder.enter(probe)
    lane, bit, hits = (probe.add_param(Rep.INT) for _ in range(3))

    def exit_unless(condition: Value) -> None:
        rest = builder.new_block()
        builder.branch(condition, rest, done)
        builder.enter(rest)

    exit_unless(emit(ops.ILT, lane, make_int(window)))
    copies = _advance_counters(builder, start, steps, lane)
    *body, test = prefix.instrs
    for instr in body:
        args = [copies.get(value, value) for value in instr.args]
        if instr.op is ops.GUARD:
            exit_unless(emit(ops.BOR, args[1], args[-1]))
        elif instr.op is ops.BRANCH:
            exit_unless(args[0] if instr.edges[0].target in loop.blocks else emit(ops.BNOT, args[0]))
        elif instr in needed:
            copies[instr] = emit(instr.op, *args, attr=instr.attr, rep=instr.rep, kinds=instr.kinds)
    sides = (bit, make_int(0)) if prefix.hit is test.edges[0] else (make_int(0), bit)
    more_hits = emit(ops.IOR, hits, emit(ops.SELECT, copies[test.args[0]], *sides))
    builder.jump(probe, emit(ops.IADD, lane, make_int(1), attr=Flag.NO_WRAP), emit(ops.IADD, bit, bit), more_hits)
    builder.enter(done)
    return emit(ops.IOR, hits, bit)
