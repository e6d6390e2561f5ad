"""Speculates that indices are in bounds and that operands are of their likely kinds.

Each speculation becomes a guard, and the code for the other case is left to the fallback. A read whose result is
tested for `undefined` is expected to be out of bounds at times, so it keeps its own branch. So does a read of a
neighbour in a grid, which is often allowed to cross the edge.
"""

import sys
from collections.abc import Hashable, Iterator

from jsvm.ir import model, ops
from jsvm.ir.attributes import GuardKind
from jsvm.ir.builder import Builder
from jsvm.ir.cfg import (
    Dominators,
    Loop,
    Loops,
    apply_replacements,
    find_loop_blocks,
    find_param_sources,
    find_reachable,
)
from jsvm.ir.graph import Block, Constant, Function, Instr, Param, Value, get_op
from jsvm.ir.memory import Access, Elements
from jsvm.opt.analysis.aliasing import ARRAY_LENGTH
from jsvm.opt.analysis.matching import match_int_constant, match_integer, match_operand, match_operands, split_offset
from jsvm.opt.loops.invariant_code_motion import find_unconditional_blocks
from jsvm.opt.scalar.cleanup import replace_with_jump
from jsvm.opt.scalar.peepholes import load_element
from jsvm.opt.scalar.simplify import get_identity
from jsvm.opt.speculation.deoptimization import find_latest_checkpoint

COPIES = (ops.CONVERT, ops.ASSUME, ops.UNHOLE)

_ElementKey = tuple[Hashable, Value | None]  # An array, and the variable part of an index.
_Reads = dict[_ElementKey, int]  # The largest constant part with which each has been read.


def guard_accesses(function: Function) -> None:
    looping = find_loop_blocks(function)
    optional = find_tested_for_undefined(function)
    dominators = Dominators(function)
    optional.update(_find_reads_past_the_ends(dominators))
    builder = Builder(function)
    read: _Reads = {}
    for block in function.blocks:
        if block.cold:
            continue
        instrs = block.take_instrs()
        checkpoint = (
            find_latest_checkpoint(dominators, dominators.parent[block]) if block is not function.entry else None
        )
        builder.enter(block)
        for instr in instrs:
            builder.span = instr.span
            if instr.op is ops.CHECKPOINT:
                checkpoint = instr
            if checkpoint is not None and _is_likely_in_bounds(instr, block in looping, optional, read):
                data, count, index = instr.args[:3]
                builder.emit(ops.GUARD, checkpoint, builder.emit(ops.ULT, index, count), attr=GuardKind.BOUNDS)
                if instr.op is ops.ELEMENT:
                    key, offset = _get_element_key(instr)
                    read[key] = max(offset, read.get(key, offset))
                    instr.replacement = load_element(builder, instr, data, index)
                else:
                    builder.emit(ops.STORE, data, index, instr.args[3], attr=instr.get_attr(Elements).access)
            elif checkpoint is not None and (likely := _find_likely_edge(instr)) is not None:
                condition = instr.args[0] if likely == 0 else builder.emit(ops.BNOT, instr.args[0])
                expected = match_operand(condition, ops.LIKELY)
                builder.emit(
                    ops.GUARD,
                    checkpoint,
                    expected or condition,
                    attr=GuardKind.POSITION if expected else GuardKind.TYPE,
                )
                builder.append(instr)
                replace_with_jump(block, instr.edges[likely])
            else:
                builder.append(instr)
    apply_replacements(function)


def _find_reads_past_the_ends(dominators: Dominators) -> Iterator[Value]:
    """The reads that are sure to fail a guard: `a[i - 1]` if `i` starts at 0, and `a[i + 1]` while `i < a.length`."""
    for loop in Loops(dominators).all:
        header = loop.header
        entry, *others = (edge for source, edge in dominators.incoming[header] if source not in loop.blocks)
        starts = {} if others else dict[Value | None, Value](zip(header.params, entry.args, strict=True))
        test = header.terminator.args[0] if header.terminator.op is ops.BRANCH else None
        bounds = match_operands(test, ops.ILT) if test and len(loop.exits()) == 1 else []
        for block in find_unconditional_blocks(dominators, loop):
            for read in (instr for instr in block.instrs if instr.op is ops.ELEMENT):
                counter, offset = _split_index(read.args[2])
                start = match_int_constant(starts[counter]) if counter in starts else None
                is_bounded_by_length = counter in starts and bounds == [counter, read.args[1]]
                if (start is not None and start + offset < 0) or (
                    is_bounded_by_length and offset >= max(_get_step(loop, counter), 1)
                ):
                    yield read


def _get_step(loop: Loop, counter: Value | None) -> int:
    """What an iteration adds to `counter`; or, if that is not a constant, more than any offset."""
    latch = next(edge for block in loop.blocks for edge in block.edges if edge.target is loop.header)
    update = next(value for param, value in zip(loop.header.params, latch.args, strict=True) if param is counter)
    base, step = split_offset(update)
    return step if base is counter else sys.maxsize


def _split_index(index: Value) -> tuple[Value | None, int]:
    """As `split_offset`, for an index that may still be computed in doubles."""
    number = match_operand(index, ops.TO_INDEX)
    if isinstance(number, Instr) and number.op in (ops.FADD, ops.FSUB):
        base, offset = map(match_integer, number.args)
        if base and offset and (amount := match_int_constant(offset)) is not None:
            return base, amount if number.op is ops.FADD else -amount
    return split_offset(index)


def _is_likely_in_bounds(instr: Instr, is_looping: bool, optional: set[Value], read: _Reads) -> bool:
    if instr.op is ops.ELEMENT:
        # Outside a loop, a guard only saves the conversion of a number that may be undefined.
        return instr not in optional and (is_looping or bool(instr.kinds & model.NUMBER))
    if instr.op is ops.PUT_ARRAY_ELEMENT:
        # A store just past the end is a common way to append.
        key, offset = _get_element_key(instr)
        is_among_read = key in read and offset <= read[key]
        return is_among_read or (instr.get_attr(Elements).is_presized and not _is_length(instr.args[2]))
    return instr.op is ops.PUT_ELEMENT and is_looping


def _get_element_key(access: Instr) -> tuple[_ElementKey, int]:
    """The array is identified by its cell, since an earlier store may have reallocated the elements."""
    data, _, index = access.args[:3]
    array = match_operand(data, ops.LOAD) or data
    while source := match_operand(array, ops.ASSUME):
        array = source
    base, offset = split_offset(index)
    return (get_identity(array), base), offset


def _is_length(value: Value) -> bool:
    return (
        isinstance(value, Instr) and value.op is ops.LOAD and value.get_attr(Access).alias_class.is_within(ARRAY_LENGTH)
    )


def _find_likely_edge(instr: Instr) -> int | None:
    """The index of the edge to speculate on, if the cold side rejoins. A test that only throws needs no guard."""
    if instr.op is ops.BRANCH and get_op(instr.args[0]) is ops.LIKELY:
        return 0
    if instr.op is not ops.BRANCH or get_op(instr.args[0]) not in (ops.IS_KIND, ops.BAND):
        return None
    then, otherwise = (edge.target for edge in instr.edges)
    if then.cold == otherwise.cold or _leads_only_to_cold_blocks(then if then.cold else otherwise):
        return None
    return 1 if then.cold else 0


def _leads_only_to_cold_blocks(block: Block) -> bool:
    """Whether only cold blocks follow."""
    following = find_reachable([block], lambda each: [edge.target for edge in each.edges] if each.cold else ())
    return all(each.cold for each in following)


def find_tested_for_undefined(function: Function) -> set[Value]:
    """The values that the program tests for `undefined`, or otherwise expects to be out of bounds."""
    checks: set[Value] = set()  # Tests that only guard against an error.
    passed_on: set[Value] = set()
    for block in function.blocks:
        last = block.terminator
        if last.op is ops.BRANCH and last.edges[0].target.cold != last.edges[1].target.cold:
            checks.add(last.args[0])
        passed_on.update(value for edge in last.edges for value in edge.args)
    for instr in function.instrs():
        if instr.op is ops.ASSUME:
            passed_on.add(instr.args[0])
        elif instr.op is ops.BAND or instr.op is ops.GUARD:
            checks.update(match_operand(each, ops.BNOT) or each for each in instr.args)

    pending: list[Value] = []
    for instr in (instr for block in function.blocks if not block.cold for instr in block.instrs):
        if instr.op is ops.IS_KIND and instr not in checks:
            kinds = instr.args[0].kinds
            mask = instr.get_attr(int)
            side = kinds & (mask if mask & model.UNDEFINED else ~mask)
            if not side & ~(model.NULLISH | model.HOLE | model.FALSE):
                pending += instr.args
        elif instr.op is ops.TRUTHY:
            # `if (flags[i])` on a typed array asks about zero; `a[i - 1] || 0` asks about the edge.
            (value,) = instr.args
            is_flag = (
                isinstance(value, Instr) and value.op is ops.ELEMENT and not value.get_attr(Elements).kinds & model.HOLE
            )
            if not is_flag or value in passed_on:
                pending.append(value)
    pending += _find_neighbour_reads(function)
    # A literal such as `[digits[i]]` may be meant to hold undefined, and a guard would save only a comparison.
    stores = (instr for instr in function.instrs() if instr.op is ops.STORE and get_op(instr.args[0]) is ops.ALLOCATE)
    pending += (store.args[-1] for store in stores)
    sources = find_param_sources(function)
    tested: set[Value] = set()
    while pending:
        value = pending.pop()
        if value not in tested and value.kinds & (model.UNDEFINED | model.HOLE):
            tested.add(value)
            if isinstance(value, Param):
                pending += sources.get(value, ())
            elif isinstance(value, Instr) and value.op in COPIES:
                pending.append(value.args[0])
    # After `grid[y]?.[x]` has allowed for a missing row, it expects a missing column too.
    reads = (instr for instr in function.instrs() if instr.op is ops.ELEMENT)
    tested.update([read for read in reads if any(each in tested for each in _list_row_reads(read, sources))])
    return tested


def _find_origins(values: list[Value], sources: dict[Value, list[Value]]) -> set[Value]:
    """`values`, and those that they are copies or conversions of."""

    def list_inputs(value: Value) -> list[Value]:
        if isinstance(value, Instr):
            return value.args[:1] if value.op in (*COPIES, ops.AS_NUMBER) else []
        return sources.get(value, [])

    return find_reachable(values, list_inputs)


def _list_row_reads(read: Instr, sources: dict[Value, list[Value]]) -> list[Value]:
    """The reads of elements that may have given the array that `read` indexes."""
    data = read.args[0]
    array = match_operand(data, ops.LOAD) or match_operand(data, ops.FIELD) or data
    return [each for each in _find_origins([array], sources) if get_op(each) is ops.ELEMENT]


def _find_neighbour_reads(function: Function) -> list[Value]:
    """The reads such as `row[x + 1]` that are compared with a constant."""
    found: list[Value] = []
    for instr in function.instrs():
        if instr.op in (ops.SAME, ops.IEQ, ops.FEQ) and any(isinstance(each, Constant) for each in instr.args):
            found += instr.args
    sources = find_param_sources(function)

    def is_offset(index: Value) -> bool:
        return get_op(match_operand(index, ops.TO_INDEX) or index) in (ops.FADD, ops.FSUB, ops.IADD)

    reads = (each for each in _find_origins(found, sources) if isinstance(each, Instr) and each.op is ops.ELEMENT)
    return [read for read in reads if is_offset(read.args[2]) and _list_row_reads(read, sources)]
