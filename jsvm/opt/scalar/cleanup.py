"""Dead code elimination, jump threading, block merging, and propagation of cold blocks."""

from collections import Counter
from collections.abc import Container

from jsvm.ir import ops
from jsvm.ir.attributes import FrameState
from jsvm.ir.builder import get_effects
from jsvm.ir.cfg import apply_replacements, find_param_sources, resolve, sort_blocks
from jsvm.ir.graph import Block, Constant, Edge, Function, Instr, Param, Value
from jsvm.ir.ssa import replace_trivial_params

_MAX_ROUNDS = 4
_MAX_JUMP_CHAIN = 8
_KEPT = ops.WRITES | ops.THROWS | ops.LOOPS
_FORKS = (ops.BRANCH, ops.SWITCH)
_PINNED = (ops.GUARD, ops.FACT)
_MAY_BE_NEEDED = frozenset(
    op for op in ops.ALL.values() if op.effects & _KEPT or Function in op.attr_types or op in (*_PINNED, ops.CHECKPOINT)
)


def clean_up(function: Function) -> None:
    """The function's replacements must have been applied."""
    _remove_unused(function)
    for _ in range(_MAX_ROUNDS):
        if len(function.blocks) == 1 or not _bypass_blocks(function):
            break
        _remove_unused(function)
    if len(function.blocks) > 1:
        merge_blocks(function)
    _propagate_cold_blocks(function)


def _remove_unused(function: Function) -> None:
    sort_blocks(function)
    sources = find_param_sources(function)
    if replace_trivial_params(sources):
        apply_replacements(function)
        sources = find_param_sources(function)
    _keep_live_values(function, sources, ())


def remove_dead_code(function: Function, removable: Container[Value] = ()) -> None:
    """An unused instruction in `removable` is dead whatever its effects."""
    _keep_live_values(function, find_param_sources(function), removable)


def _is_needed(instr: Instr) -> bool:
    if instr.op is ops.CHECKPOINT:
        return instr.get_attr(FrameState).is_pinned
    return instr.op in _PINNED or bool(get_effects(instr) & _KEPT and instr.op is not ops.STACK_SLOT)


def _keep_live_values(function: Function, sources: dict[Value, list[Value]], removable: Container[Value]) -> None:
    """Uses mostly follow their definitions, so one backward sweep finds all but what flows around a loop."""
    live: set[Value] = set()
    skipped: dict[Value, Block] = {}  # Not known to be live when the sweep passed them.
    for block in reversed(function.blocks):
        if args := block.instrs[-1].args:
            live.update(args)
        for instr in block.instrs[-2::-1]:
            if instr in live or (instr.op in _MAY_BE_NEEDED and _is_needed(instr) and instr not in removable):
                live.update(instr.args)
            else:
                skipped[instr] = block
        for param in block.params:
            if param in live:
                live.update(sources.get(param, ()))
            elif param in sources:
                skipped[param] = block
    pending = [value for value in skipped if value in live]
    while pending:
        if skipped.pop(value := pending.pop(), None):
            pending += value.args if type(value) is Instr else sources[value]

    if not skipped:
        return
    pruned = {block for value, block in skipped.items() if type(value) is Param}
    for block in function.blocks if pruned else ():
        for edge in block.instrs[-1].edges:
            if edge.target in pruned:
                pairs = zip(edge.args, edge.target.params, strict=True)
                edge.args = [value for value, param in pairs if param not in skipped]
    for block in pruned:
        block.params = [param for param in block.params if param not in skipped]
    for block in set(skipped.values()):
        block.instrs = [instr for instr in block.instrs if instr not in skipped]


def replace_with_jump(block: Block, edge: Edge) -> None:
    block.instrs[-1] = Instr(ops.JUMP, span=block.terminator.span, edges=[edge])


def _bypass_blocks(function: Function) -> bool:
    """Send edges past blocks that only jump, or only branch on a parameter that the edge makes constant."""
    passed_on = _find_params_used_elsewhere(function)
    headers: set[Block] = set()
    seen: set[Block] = set()
    for block in function.blocks:
        seen.add(block)
        for edge in block.instrs[-1].edges:
            if edge.target in seen:
                headers.add(edge.target)
    changed = False
    for block in reversed(function.blocks):
        last = block.instrs[-1]
        if last.op is ops.CHECK:
            if _only_rethrows(last):
                replace_with_jump(block, last.edges[0])
                changed = True
            continue
        for edge in last.edges:
            if len(edge.target.instrs) == 1 and edge.target not in headers and passed_on.isdisjoint(edge.target.params):
                changed |= _bypass(edge, last.op is ops.JUMP, headers)
        if last.op in _FORKS and last.edges[0].target is last.edges[-1].target:
            first = last.edges[0]
            if all(edge.target is first.target and edge.args == first.args for edge in last.edges):
                replace_with_jump(block, first)
                changed = True
    return changed


def _bypass(edge: Edge, is_jump: bool, headers: set[Block]) -> bool:
    target = edge.target
    outgoing = target.instrs[0]
    known: dict[Value, Value] = dict(zip(target.params, edge.args, strict=True)) if edge.args else {}
    if outgoing.op is ops.JUMP:
        taken = outgoing.edges[0]
    elif outgoing.op is ops.BRANCH and isinstance(condition := known.get(outgoing.args[0]), Constant):
        taken = outgoing.edges[0 if condition.value else 1]
    else:
        return False
    # A loop keeps its preheader and its latch, and the cold side of a branch keeps its cold block.
    if taken.target in headers and (outgoing.op is ops.JUMP or not is_jump):
        return False
    if not is_jump and target.cold and not taken.target.cold:
        return False
    edge.target, edge.args = taken.target, [known.get(value, value) for value in taken.args]
    return True


def _only_rethrows(check: Instr) -> bool:
    edge = check.edges[1]
    exceptions: set[Value] = {check}
    for _ in range(_MAX_JUMP_CHAIN):
        exceptions.update(
            param for param, value in zip(edge.target.params, edge.args, strict=True) if value in exceptions
        )
        first = edge.target.instrs[0]
        if first.op is not ops.JUMP:
            return first.op is ops.THROW and first.args[0] in exceptions
        edge = first.edges[0]
    return False


def _find_params_used_elsewhere(function: Function) -> set[Value]:
    """Among the parameters of the blocks that an edge may bypass. That includes a switch, which may become a jump."""
    bypassable = [each for each in function.blocks if each.params and len(each.instrs) == 1]
    params: dict[Value, Block] = {param: block for block in bypassable for param in block.params}
    if not params:
        return set()
    used: set[Value] = set()
    for block in function.blocks:
        users: list[Instr | Edge] = [*block.instrs, *block.instrs[-1].edges]
        for user in users:
            for value in user.args:
                if value in params and params[value] is not block:
                    used.add(value)
    return used


def merge_blocks(function: Function) -> None:
    edge_counts = Counter([edge.target for block in function.blocks for edge in block.instrs[-1].edges])
    merged: set[Block] = set()
    has_replacements = False
    for block in function.blocks:
        while block.instrs[-1].op is ops.JUMP and block not in merged:
            edge = block.instrs[-1].edges[0]
            if edge_counts[edge.target] > 1:
                break
            for param, value in zip(edge.target.params, edge.args, strict=True):
                param.replacement, has_replacements = resolve(value), True
            block.instrs[-1:] = edge.target.instrs
            merged.add(edge.target)
    if merged:
        function.blocks = [block for block in function.blocks if block not in merged]
    if has_replacements:
        apply_replacements(function)


def _propagate_cold_blocks(function: Function) -> None:
    """A block stays cold only if it has a sibling that is not. Blocks that only cold blocks reach become cold."""
    doomed: set[Block] = set()  # The blocks from which every path throws.
    for block in reversed(function.blocks):
        last = block.instrs[-1]
        if last.op is ops.RETURN or (last.edges and last.edges[0].target not in doomed):
            continue
        if last.op is ops.CHECK or all(edge.target in doomed for edge in last.edges):
            doomed.add(block)
            block.cold = True
    warm = {function.entry}
    for block in function.blocks:
        last = block.instrs[-1]
        if block not in warm:
            continue
        if last.op is ops.JUMP or last.op is ops.CHECK:
            warm.add(last.edges[0].target)
        elif last.edges:
            warm.update([edge.target for edge in last.edges if not edge.target.cold] or [e.target for e in last.edges])
    for block in function.blocks:
        block.cold = block not in warm
