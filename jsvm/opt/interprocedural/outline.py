"""Loop outlining: moves each loop nest of a long, rarely called function into a function of its own.

Only the nests are then speculated and vectorised, while the set-up code around them is compiled for size. A failed
guard then affects one nest, not the rest of the program.
"""

from collections.abc import Mapping

from jsvm.ir import ops
from jsvm.ir.attributes import SwitchCases
from jsvm.ir.builder import Builder, get_effects
from jsvm.ir.cfg import Dominators, Loop, Loops, sort_blocks
from jsvm.ir.graph import Block, Constant, Edge, Function, Inlining, Instr, Rep, Value, make_int
from jsvm.opt.analysis.matching import match_integer
from jsvm.opt.loops.invariant_code_motion import add_preheaders, find_maybe_unset
from jsvm.opt.speculation.buffers import assign_buffer_slots, load_buffer, make_buffer

_MIN_REMAINING_SIZE = 80

_Uses = list[tuple[Block, list[Value]]]  # The lists of operands that name a value, each with its block.


def outline_loops(function: Function) -> list[Function]:
    """Returns the new functions. They count as writing memory, since that is how their results come back."""
    nests = [loop for loop in Loops(Dominators(function)).all if loop.parent is None]
    largest = max((len(nest.instrs()) for nest in nests), default=0)
    if not nests or function.size() - largest < _MIN_REMAINING_SIZE:
        return []
    add_preheaders(function)
    dominators = Dominators(function)
    maybe_unset = find_maybe_unset(function)
    users: dict[Value, _Uses] = {}
    for block in function.blocks:
        for values in _get_operand_lists(block):
            for value in values:
                users.setdefault(value, []).append((block, values))
    outlined = []
    for nest in Loops(dominators).all:
        if nest.parent is None and not nest.header.cold:
            outlined += _outline(function, dominators, nest, users, maybe_unset)
    sort_blocks(function)
    return outlined


def _get_operand_lists(block: Block) -> list[list[Value]]:
    return [instr.args for instr in block.instrs] + [edge.args for edge in block.edges]


def _substitute(operand_lists: list[list[Value]], substitutes: Mapping[Value, Value]) -> None:
    for values in operand_lists:
        values[:] = [substitutes.get(value, value) for value in values]


def _make_outlined_function(outer: Function, region: dict[Block, None]) -> Function:
    """The new function returns the index of the exit that was taken."""
    inner = Function(f"{outer.name}.loop", Rep.INT, outer.span)
    inner.inlining = Inlining.NEVER
    inner.effects = ops.READS | ops.WRITES | ops.LOOPS
    for block in region:
        for instr in block.instrs:
            inner.effects |= get_effects(instr)
    if not outer.may_throw:
        inner.effects &= ~ops.THROWS
    inner.may_throw = bool(inner.effects & ops.THROWS)
    return inner


def _find_region(dominators: Dominators, nest: Loop) -> dict[Block, None]:
    """The nest, with the blocks that only it reaches and that only throw."""
    targets = [edge.target for edge in nest.exits()]
    errors = [each for each in targets if each.cold and not each.edges and each.terminator.op is not ops.RETURN]
    return nest.blocks | {each: None for each in errors if all(b in nest.blocks for b, _ in dominators.incoming[each])}


def _filter_outside_uses(uses: _Uses, region: dict[Block, None]) -> list[list[Value]]:
    return [values for block, values in uses if block not in region]


def _outline(
    function: Function,
    dominators: Dominators,
    nest: Loop,
    users: dict[Value, _Uses],
    maybe_unset: set[Value],
) -> list[Function]:
    region = _find_region(dominators, nest)
    homes = {value: block for block in region for value in block.values()}
    ((before, entry),) = [pair for pair in dominators.incoming[nest.header] if pair[0] not in region]
    exits = [(block, edge) for block in region for edge in block.edges if edge.target not in region]
    used = [value for block in region for instr in block.instrs for value in instr.operands()] + entry.args
    inputs = [value for value in dict.fromkeys(used) if value not in homes and not isinstance(value, Constant)]
    if not maybe_unset.isdisjoint(inputs) or any(block.terminator.op is ops.CHECK for block, _ in exits):
        return []

    inner = _make_outlined_function(function, region)
    inside, buffer = Builder(inner), inner.entry.add_param(Rep.INT)
    passed = [match_integer(value) or value for value in inputs]
    own: dict[Value, Value] = {}
    for value, source in zip(inputs, passed, strict=True):
        param = inner.entry.add_param(source.rep, source.kinds)
        own[value] = param if source is value else inside.emit(ops.CONVERT, param, rep=value.rep, kinds=value.kinds)
    inside.jump(nest.header, *(own.get(value, value) for value in entry.args))

    outgoing = [Edge(edge.target, edge.args) for _, edge in exits]
    live_out = [value for value in homes if _filter_outside_uses(users.get(value, []), region)]
    results = assign_buffer_slots([*live_out, *(value for edge in outgoing for value in edge.args if value in homes)])
    for number, (block, edge) in enumerate(exits):
        edge.target, edge.args = inner.new_block(edge.target.cold), []
        inside.enter(edge.target)
        for value, access in results.items():
            if dominators.dominates(homes[value], block):
                inside.emit(ops.STORE, buffer, value, attr=access)
        inside.terminate(ops.RETURN, make_int(number))
    for block in region:
        _substitute(_get_operand_lists(block), own)
    inner.blocks += region

    outside = Builder(function)
    outside.enter(before)
    outside.span = before.instrs.pop().span
    slot = make_buffer(len(results))
    outside.append(slot)
    call = outside.invoke(inner, slot, *passed)
    loaded = load_buffer(outside, slot, results)
    if outgoing:
        outside.append(Instr(ops.SWITCH, [call], SwitchCases(range(len(outgoing) - 1)), edges=outgoing))
    else:
        outside.append(Instr(ops.UNREACHABLE))
    for value in live_out:
        _substitute(_filter_outside_uses(users[value], region), loaded)
    _substitute([edge.args for edge in outgoing], loaded)
    return [inner]
