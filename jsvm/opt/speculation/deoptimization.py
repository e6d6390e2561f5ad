"""Deoptimization, with a compiled fallback in place of an interpreter.

Before any speculation, the function is copied: the copy is its *fallback*. A `checkpoint` after each side effect holds
the *frame state*, the values that the fallback needs to continue from there. A guard that fails writes those of the
latest checkpoint to a buffer and calls the fallback. Nothing between a checkpoint and its guards has a side effect, so
the fallback may repeat it. It then finishes the call, or returns to a loop of the optimised function (`reentry.py`).
If every guard is proved redundant, the fallback is dropped.
"""

from collections.abc import Collection

from jsvm.ir import ops
from jsvm.ir.attributes import FrameState, SwitchCases
from jsvm.ir.builder import Builder, get_effects
from jsvm.ir.cfg import Dominators, Loops
from jsvm.ir.conversions import convert
from jsvm.ir.copying import copy_blocks
from jsvm.ir.graph import Block, Edge, Function, Inlining, Instr, Local, Rep, Value, make_int
from jsvm.ir.memory import WORD_SIZE
from jsvm.ir.ssa import promote_locals
from jsvm.opt.analysis.effects import Effects
from jsvm.opt.analysis.liveness import find_live_values
from jsvm.opt.analysis.matching import find_checkpoint
from jsvm.opt.scalar.cleanup import clean_up, merge_blocks, remove_dead_code
from jsvm.opt.speculation.buffers import assign_buffer_slots, load_buffer, make_buffer
from jsvm.opt.speculation.reentry import CONTROL_WORD_COUNT, Reentry


def find_latest_checkpoint(dominators: Dominators, block: Block) -> Instr:
    """The checkpoint that is in effect at the end of `block`."""
    while True:
        for instr in reversed(block.instrs):
            if instr.op is ops.CHECKPOINT:
                return instr
        block = dominators.parent[block]


def has_effect(instr: Instr) -> bool:
    return not instr.op.is_terminator and bool(get_effects(instr) & (ops.WRITES | ops.LOOPS))


def make_fallback(function: Function) -> Function | None:
    """Copy the function and give it checkpoints; or None, if they would be too large."""
    dominators = Dominators(function)
    live_at = find_live_values(function, _find_checkpoint_positions(dominators))
    if live_at is None:
        return None
    fallback = Function(f"{function.name}.fallback", function.result, function.span)
    fallback.inlining, fallback.is_fallback = Inlining.NEVER, True
    copies: dict[Value, Value] = {}
    fallback.blocks = list(copy_blocks(function.blocks, copies).values())
    for block in function.blocks:
        for instr in block.take_instrs():
            if (live := live_at.get(instr)) is not None:
                before = copies[instr]
                assert isinstance(before, Instr)
                frame_state = FrameState(before, [copies[value] for value in live])
                block.instrs.append(Instr(ops.CHECKPOINT, live, frame_state, span=instr.span))
            block.instrs.append(instr)
    return fallback


def _find_checkpoint_positions(dominators: Dominators) -> set[Instr]:
    """The instructions that need a checkpoint before them: the first after each merge and each side effect."""
    positions: set[Instr] = set()
    for block in dominators.blocks:
        sources = dominators.incoming[block]
        is_due = len(sources) != 1 or sources[0][0].terminator.op is ops.CHECK
        for instr in block.instrs:  # Cold blocks too: a guard may remove their hot siblings.
            if is_due and instr.op not in (ops.STORE, ops.CHECK):
                positions.add(instr)
            is_due = has_effect(instr) or (is_due and instr.op is ops.STORE)
    return positions


def prefer_smaller_fallback(function: Function, fallback: Function, smaller: list[Block]) -> None:
    """Give the fallback these blocks, which compute the same, if it is only ever entered at its start."""
    used = {instr.args[0] for instr in function.instrs() if instr.op is ops.GUARD}
    if len(used) == 1 and isinstance(checkpoint := used.pop(), Instr):
        frame_state = checkpoint.get_attr(FrameState)
        if frame_state.before is fallback.entry.instrs[0] and frame_state.live == fallback.params:
            fallback.blocks = smaller
            frame_state.before, frame_state.live = fallback.entry.instrs[0], list(fallback.params)


def release_checkpoints(function: Function, kept: Collection[Instr] = ()) -> None:
    """Removes the checkpoints that have no guard, but for `kept` and those that re-entry needs at loop headers."""
    loops = Loops(Dominators(function)).all if len(function.blocks) > 1 else ()
    at_headers = {find_checkpoint(loop.header) for loop in loops if any(each.op is ops.GUARD for each in loop.instrs())}
    for instr in function.instrs():
        if instr.op is ops.CHECKPOINT:
            instr.get_attr(FrameState).is_pinned = instr in kept or instr in at_headers
            instr.args = [_strip_conversions(value) for value in instr.args]
    for block in function.blocks:
        block.instrs = [instr for instr in block.instrs if instr.op is not ops.FACT]
    clean_up(function)


def connect_fallback(function: Function, fallback: Function, effects: Effects) -> bool:
    """Turns guards into branches to `fallback`. Returns whether there were any."""
    guarded = {instr.args[0] for instr in function.instrs() if instr.op is ops.GUARD}
    checkpoints = [instr for instr in function.instrs() if instr in guarded]
    reentry = Reentry(function, fallback, effects, checkpoints)
    for instr in function.instrs():
        if instr.op is ops.CHECKPOINT:
            instr.get_attr(FrameState).is_pinned = False
    if not checkpoints:
        remove_dead_code(function)
        return False
    _write_fallback_entry(fallback, checkpoints, reentry)
    fallback.effects = function.effects | ops.READS | (ops.WRITES if reentry else 0)
    fallback.may_throw = function.may_throw

    builder = Builder(function)
    word_count = max(reentry.count_words(), *(len(set(each.args)) for each in checkpoints))
    with builder.before(function.entry, function.entry.instrs[0]):
        buffer = make_buffer(word_count + (CONTROL_WORD_COUNT if reentry else 0))
        builder.append(buffer)
        if reentry:
            buffer = builder.emit(ops.IADD, buffer, make_int(CONTROL_WORD_COUNT * WORD_SIZE))
            reentry.emit_prologue(builder, buffer)
    if reentry:
        reentry.add_entries()

    # A call can lead back only to a loop that dominates it, so there is one for each set of enclosing loops.
    calls: dict[tuple[int, ...], Block] = {}
    for loops in dict.fromkeys(map(reentry.get_enclosing_loops, checkpoints)):
        calls[loops] = block = function.new_block(cold=True)
        builder.enter(block)
        result = builder.invoke(fallback, block.add_param(Rep.INT), buffer)
        if loops:
            reentry.emit_dispatch(builder, buffer, loops)
        builder.terminate(ops.RETURN, *([] if fallback.result is Rep.VOID else [result]))
    exits = _write_exits(builder, {each: calls[reentry.get_enclosing_loops(each)] for each in checkpoints}, buffer)

    for block in list(function.blocks):
        builder.enter(block)
        for instr in block.take_instrs():
            builder.span = instr.span
            if instr.op is ops.GUARD:
                checkpoint_value, *conditions = instr.args
                rest = builder.new_block()
                if len(conditions) > 1:
                    doubt = builder.new_block(cold=True)
                    builder.branch(conditions[0], rest, doubt)
                    builder.enter(doubt)
                builder.branch(conditions[-1], rest, exits[checkpoint_value])
                builder.enter(rest)
            elif instr.op is not ops.CHECKPOINT:
                builder.append(instr)
    remove_dead_code(function)
    merge_blocks(function)
    return True


def _write_exits(builder: Builder, calls: dict[Instr, Block], buffer: Value) -> dict[Value, Block]:
    """A block for each checkpoint that fills the buffer. Lists start with the oldest values, so they share code."""
    savers: dict[tuple[Block, Value], Block] = {}
    exits: dict[Value, Block] = {}
    for number, (checkpoint, outgoing) in enumerate(calls.items()):
        for value, access in assign_buffer_slots(checkpoint.args).items():
            if (outgoing, value) not in savers:
                savers[outgoing, value] = saver = builder.function.new_block(cold=True)
                builder.enter(saver)
                builder.emit(ops.STORE, buffer, value, attr=access)
                builder.jump(outgoing, saver.add_param(Rep.INT))
            outgoing = savers[outgoing, value]
        exits[checkpoint] = builder.function.new_block(cold=True)
        builder.enter(exits[checkpoint])
        builder.jump(outgoing, make_int(number))
    return exits


def _strip_conversions(value: Value) -> Value:
    """`value` without the conversions that only the checkpoint would use."""
    while isinstance(value, Instr):
        is_converted_int = value.op is ops.CONVERT and value.args[0].rep is Rep.INT
        if not is_converted_int and value.op is not ops.ASSUME:
            break
        value = value.args[0]
    return value


def _write_fallback_entry(fallback: Function, checkpoints: list[Instr], reentry: Reentry) -> None:
    """Makes the fallback take (checkpoint number, buffer) and start at that checkpoint."""
    saved_buffer = Local("buffer", Rep.INT)
    if reentry:
        reentry.add_fallback_exits(saved_buffer)
    locals_: dict[Value, Local] = {
        value: Local("live", value.rep) for each in checkpoints for value in each.get_attr(FrameState).live
    }
    resumed: dict[Instr, Block] = {each.get_attr(FrameState).before: Block() for each in checkpoints}
    _split_at_frame_states(fallback, resumed, locals_)

    builder = Builder(fallback)
    entry = Block()
    fallback.blocks.insert(0, entry)
    number, buffer = entry.add_param(Rep.INT), entry.add_param(Rep.INT)
    starts = [fallback.new_block() for _ in checkpoints]
    builder.enter(entry)
    if reentry:
        builder.emit(ops.WRITE, buffer, attr=saved_buffer)
        reentry.emit_fallback_prologue(builder, buffer)
    builder.terminate(
        ops.SWITCH, number, attr=SwitchCases(range(len(starts) - 1)), edges=[Edge(each) for each in starts]
    )
    for start, checkpoint in zip(starts, checkpoints, strict=True):
        builder.enter(start)
        reentry.emit_activation(builder, checkpoint)
        loaded = load_buffer(builder, buffer, assign_buffer_slots(checkpoint.args))
        for ours, theirs in zip(checkpoint.args, checkpoint.get_attr(FrameState).live, strict=True):
            value = loaded.get(ours, ours)
            builder.emit(ops.WRITE, convert(builder, value, theirs.rep), attr=locals_[theirs])
        builder.jump(resumed[checkpoint.get_attr(FrameState).before])
    promote_locals(fallback)
    clean_up(fallback)


def _split_at_frame_states(fallback: Function, resumed: dict[Instr, Block], locals_: dict[Value, Local]) -> None:
    """Start a block at each resumed instruction, and keep in a local each value that is live at any."""
    builder = Builder(fallback)

    def read(value: Value) -> Value:
        if value not in locals_:
            return value
        return builder.emit(ops.READ, attr=locals_[value], rep=value.rep, kinds=value.kinds)

    def write(value: Value) -> None:
        if value in locals_:
            builder.emit(ops.WRITE, value, attr=locals_[value])

    for block in list(fallback.blocks):
        instrs = block.take_instrs()
        builder.enter(block)
        for param in block.params:
            write(param)
        check = instrs.pop() if instrs[-1].op is ops.CHECK else None
        for instr in instrs:
            if instr in resumed:
                builder.jump(resumed[instr])
                fallback.blocks.append(resumed[instr])
                builder.enter(resumed[instr])
            instr.args = [read(value) for value in instr.args]
            for edge in instr.edges:
                edge.args = [read(value) for value in edge.args]
            if check is not None and instr is instrs[-1]:
                # Nothing may come between the two, so the result is written on the normal edge.
                normal = builder.new_block()
                for edge in check.edges:
                    edge.args = [read(value) for value in edge.args]
                builder.append(instr)
                builder.append(check)
                builder.enter(normal)
                write(instr)
                builder.terminate(ops.JUMP, edges=[check.edges[0]])
                check.edges = [Edge(normal), check.edges[1]]
            else:
                builder.append(instr)
                write(instr)
