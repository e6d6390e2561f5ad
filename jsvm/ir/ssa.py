"""SSA construction. Lowering, scalar replacement and block duplication all write locals, then call this."""

from collections.abc import Container

from jsvm.ir import ops
from jsvm.ir.cfg import Dominators, apply_replacements, find_incoming_edges, find_param_sources, resolve
from jsvm.ir.graph import Block, Function, Local, Param, Value, get_op, make_unset

# Liveness is computed only for a local that would otherwise get more block parameters than this.
_MAX_UNCHECKED_PARAMS = 8


def promote_locals(function: Function) -> None:
    """Replace every `read` and `write` by SSA values, and drop unreachable blocks."""
    dominators = Dominators(function)
    merged = _insert_params(dominators)
    current: dict[Local, list[Value]] = {}
    written: dict[Block, list[Local]] = {}

    def get_value(local: Local) -> Value:
        stack = current.get(local)
        return stack[-1] if stack else make_unset(local.rep)

    for block, entering in dominators.walk():
        if not entering:
            for local in written.pop(block):
                current[local].pop()
            continue
        written[block] = pushed = []
        for local, param in merged.get(block, ()):
            current.setdefault(local, []).append(param)
            pushed.append(local)
        kept = []
        for instr in block.instrs:
            if instr.op is ops.READ:
                instr.replacement = get_value(instr.get_attr(Local))
            elif instr.op is ops.WRITE:
                current.setdefault(instr.get_attr(Local), []).append(instr.args[0])
                pushed.append(instr.get_attr(Local))
            else:
                kept.append(instr)
        block.instrs = kept
        for edge in block.edges:
            edge.args.extend(get_value(local) for local, _ in merged.get(edge.target, ()))
    apply_replacements(function)
    prune_params(function)


def _insert_params(dominators: Dominators) -> dict[Block, list[tuple[Local, Param]]]:
    """Phi placement: gives each local a parameter in its iterated dominance frontier, where it may be live."""
    writers: dict[Local, dict[Block, None]] = {}
    readers: dict[Local, list[Block]] = {}
    kinds: dict[Local, int] = {}
    for block in dominators.blocks:
        for instr in block.instrs:
            if instr.op is ops.WRITE:
                writers.setdefault(instr.get_attr(Local), {})[block] = None
                kinds[instr.get_attr(Local)] = kinds.get(instr.get_attr(Local), 0) | instr.args[0].kinds
            elif instr.op is ops.READ and block not in writers.get(instr.get_attr(Local), ()):
                readers.setdefault(instr.get_attr(Local), []).append(block)

    frontiers = dominators.find_frontiers()
    merged: dict[Block, list[tuple[Local, Param]]] = {}
    for local, reading in readers.items():
        writing = writers.get(local, {})
        first = next(iter(writing), None)
        if first is None:
            continue
        # If one write dominates every read, no block outside its dominator subtree needs a parameter.
        is_scoped = all(dominators.dominates(first, block) and block is not first for block in reading)
        placed: set[Block] = set()
        live: set[Block] | None = None
        pending = list(writing)
        while pending:
            if live is None and len(placed) > _MAX_UNCHECKED_PARAMS:
                live = _find_live_in_blocks(dominators, reading, writing)
            for block in frontiers[pending.pop()]:
                if live is not None and block not in live:
                    continue
                if block in placed or (is_scoped and (block is first or not dominators.dominates(first, block))):
                    continue
                placed.add(block)
                merged.setdefault(block, []).append((local, block.add_param(local.rep, kinds[local])))
                pending.append(block)
    return merged


def _find_live_in_blocks(dominators: Dominators, reading: list[Block], writing: Container[Block]) -> set[Block]:
    live, pending = set(reading), list(reading)
    while pending:
        for source, _ in dominators.incoming[pending.pop()]:
            if source not in live and source not in writing:
                live.add(source)
                pending.append(source)
    return live


def replace_trivial_params(sources: dict[Value, list[Value]]) -> bool:
    """Sets `replacement` on each parameter in `sources` that only ever receives one value. Returns whether any does."""
    users: dict[Value, list[Value]] = {}
    for merge, values in sources.items():
        for value in values:
            if type(value) is Param:
                users.setdefault(value, []).append(merge)
    pending = list(reversed(sources))
    is_changed = False
    while pending:
        merge = pending.pop()
        only = _find_only_source(merge, sources[merge]) if merge.replacement is None else None
        if only is not None and get_op(only) is not ops.CHECK:  # An exception exists on its edge alone.
            merge.replacement, is_changed = only, True
            pending.extend(users.get(merge, ()))
            users.setdefault(only, []).extend(users.pop(merge, ()))
    return is_changed


def _find_only_source(merge: Value, sources: list[Value]) -> Value | None:
    only = None
    for source in sources:
        if source.replacement is not None:
            source = resolve(source)
        if source is not merge and source is not only:
            if only is not None:
                return None
            only = source
    return only


def prune_params(function: Function) -> None:
    """Remove the block parameters that only ever receive one value, and those that nothing needs."""
    sources = find_param_sources(function)
    if not sources:
        return
    replace_trivial_params(sources)

    needed: set[Value] = set()
    pending = [value for block in function.blocks for instr in block.instrs for value in instr.args if value in sources]
    while pending:
        if (value := resolve(pending.pop())) in sources and value not in needed:
            needed.add(value)
            pending.extend(sources[value])

    if len(needed) == len(sources):
        apply_replacements(function)
        return
    incoming = find_incoming_edges(function)
    for block in function.blocks[1:]:
        if any(param not in needed for param in block.params):
            for _, edge in incoming[block]:
                edge.args = [value for value, param in zip(edge.args, block.params, strict=True) if param in needed]
            block.params = [param for param in block.params if param in needed]
    apply_replacements(function)
