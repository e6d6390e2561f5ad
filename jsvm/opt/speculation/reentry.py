"""Re-entry: after a guard in a loop fails, the fallback hands control back at the start of a later iteration.

The optimised function's frame stays alive while the fallback runs, so all that was computed before the loop is still
there, and only the parameters of the loop's header come back. That is correct if the fallback's iterations kept what
the optimiser assumed about the header:

- They wrote no memory that the optimised loop doesn't, so hoisted loads are still valid. The fallback records any such
  write as it runs.
- Each counter that predication relied on advances by the same step.
- Each parameter that the optimiser made an integer is one, within the range that was proved. This is checked at run
  time, and if it is false the fallback continues.

Each failure doubles the number of iterations that the fallback runs first, up to a limit. So a guard that always fails
costs little more than staying in the fallback.
"""

from typing import NamedTuple, final

from jsvm.ir import model, ops
from jsvm.ir.attributes import FrameState, Interval, SwitchCases
from jsvm.ir.builder import Builder
from jsvm.ir.cfg import Dominators, Loop, Loops
from jsvm.ir.conversions import as_number, convert, is_within
from jsvm.ir.graph import (
    Block,
    Edge,
    Function,
    Instr,
    Local,
    Param,
    Rep,
    Storage,
    Value,
    make_bool,
    make_int,
    make_unset,
)
from jsvm.ir.memory import STACK_BUFFERS, WORD_SIZE, Access, AliasClass
from jsvm.opt.analysis.effects import Effects, list_writes
from jsvm.opt.analysis.matching import find_checkpoint, match_int_constant
from jsvm.opt.speculation.buffers import assign_buffer_slots, load_buffer

_MAX_BACKOFF = 64  # iterations
_MAX_UNROLLED_TRIP_COUNT = 64
_EXACT_RANGE = Interval(-(1 << 53), 1 << 53)
_STEP_OPS = (ops.IADD, ops.ISUB, ops.FADD, ops.FSUB)

# Two words before the buffer's values.
CONTROL_WORD_COUNT = 2
_RESUMED_LOOP = Access(Storage.I64, -WORD_SIZE, STACK_BUFFERS)  # 0 if the fallback has finished the call.
_BACKOFF = Access(Storage.I64, -2 * WORD_SIZE, STACK_BUFFERS)


class _ResumableLoop(NamedTuple):
    number: int  # From 1.
    loop: Loop
    fallback_loop: Loop
    state: FrameState
    sources: dict[Param, int]  # For each parameter of the header, the index of its counterpart in the fallback's.
    invalidating: list[Instr]  # Those in the fallback's loop that may write what the optimised loop doesn't.
    is_active: Local  # In the fallback: whether it is still in the run of the loop in which the guard failed.


@final
class Reentry:
    """Create it before the guards are lowered. It adds nothing to a function that has no resumable loop."""

    def __init__(self, function: Function, fallback: Function, effects: Effects, guarded: list[Instr]) -> None:
        """`guarded` holds the checkpoints that have guards."""
        self._function, self._fallback, self._effects = function, fallback, effects
        self._countdown = Local("countdown", Rep.INT)
        self._loops: list[_ResumableLoop] = []
        self._enclosing: dict[Instr, tuple[int, ...]] = dict.fromkeys(guarded, ())
        self._entries: dict[int, Block] = {}
        candidates = [each for each in Loops(Dominators(function)).all if find_checkpoint(each.header)]
        fallback_loops = Loops(Dominators(fallback)).all if candidates else []
        by_first_instr = {each.header.instrs[0]: each for each in fallback_loops}
        for loop in candidates:
            inside = [instr for instr in loop.instrs() if instr in self._enclosing]
            if inside and (resumable := self._match_loop(loop, by_first_instr)):
                self._loops.append(resumable)
                for checkpoint in inside:
                    self._enclosing[checkpoint] += (resumable.number,)

    def __bool__(self) -> bool:
        return bool(self._loops)

    def get_enclosing_loops(self, checkpoint: Instr) -> tuple[int, ...]:
        """The numbers of the loops at which the fallback may hand back, after starting from `checkpoint`."""
        return self._enclosing[checkpoint]

    def count_words(self) -> int:
        return max((len(each.sources) for each in self._loops), default=0)

    def _match_loop(self, loop: Loop, fallback_loops: dict[Instr, Loop]) -> _ResumableLoop | None:
        checkpoint = find_checkpoint(loop.header)
        assert checkpoint is not None
        state = checkpoint.get_attr(FrameState)
        counterpart = fallback_loops.get(state.before)
        if counterpart is None or not state.is_resumable or _has_short_trip_count(loop):
            return None
        values = dict(zip(state.live, checkpoint.args, strict=True))
        sources: dict[Param, int] = {}
        for index, source in enumerate(counterpart.header.params):
            param = values.get(source)
            if not isinstance(param, Param) or param in sources or not _is_convertible(source, param):
                return None
            if param in state.counters and not _has_invariant_step(counterpart, index):
                return None
            sources[param] = index
        if sources.keys() != set(loop.header.params):
            return None
        # An object in the fallback's frame would not outlive it.
        if any(instr.op is ops.STACK_SLOT and instr.rep is Rep.TAGGED for instr in counterpart.instrs()):
            return None
        sources = {param: sources[param] for param in loop.header.params}
        invalidating, is_active = self._list_extra_writes(counterpart, loop), Local("is_active", Rep.BOOL)
        return _ResumableLoop(len(self._loops) + 1, loop, counterpart, state, sources, invalidating, is_active)

    def _list_extra_writes(self, fallback_loop: Loop, loop: Loop) -> list[Instr]:
        assumed: frozenset[AliasClass] = self._effects.find_written_classes(loop.blocks)
        return [
            instr
            for instr in list_writes(fallback_loop.blocks)
            if not all(any(map(each.is_within, assumed)) for each in self._effects.get_written_classes(instr))
        ]

    # The fallback's side.

    def add_fallback_exits(self, buffer: Local) -> None:
        """Makes each back edge of a resumable loop count down, and return to the optimised function at zero."""
        builder = Builder(self._fallback)
        dominators = Dominators(self._fallback)
        for resumable in self._loops:
            header, blocks = resumable.fallback_loop.header, resumable.fallback_loop.blocks
            invalidating = set(resumable.invalidating)
            for block in blocks if invalidating else ():
                instrs = block.take_instrs()
                builder.enter(block)
                for instr in instrs:
                    if instr in invalidating:
                        builder.emit(ops.WRITE, make_bool(False), attr=resumable.is_active)
                    builder.append(instr)
            entry, latch = (
                _make_forwarding_block(self._fallback, header),
                _make_forwarding_block(self._fallback, header),
            )
            for source, edge in dominators.incoming[header]:
                edge.target = latch if source in blocks else entry
            builder.enter(entry)
            builder.emit(ops.WRITE, make_bool(False), attr=resumable.is_active)
            builder.jump(header, *entry.params)
            builder.enter(latch)
            self._emit_exit(builder, resumable, latch.params, buffer)

    def _emit_exit(self, builder: Builder, resumable: _ResumableLoop, values: list[Param], buffer: Local) -> None:
        emit, stay = builder.emit, builder.new_block()

        def stay_unless(condition: Value, is_rare: bool = False) -> None:
            rest = builder.new_block(is_rare)
            builder.branch(condition, rest, stay)
            builder.enter(rest)

        remaining = emit(ops.IADD, emit(ops.READ, attr=self._countdown, rep=Rep.INT), make_int(-1))
        emit(ops.WRITE, remaining, attr=self._countdown)
        is_active = emit(ops.READ, attr=resumable.is_active, rep=Rep.BOOL)
        stay_unless(emit(ops.BAND, is_active, emit(ops.ILE, remaining, make_int(0))), is_rare=True)
        emit(ops.WRITE, make_int(_MAX_BACKOFF), attr=self._countdown)  # In case a check below fails.
        address = emit(ops.READ, attr=buffer, rep=Rep.INT)
        for access, (param, index) in zip(
            assign_buffer_slots(resumable.sources).values(), resumable.sources.items(), strict=True
        ):
            value: Value = values[index]
            if param.rep is Rep.INT:
                if value.rep is not Rep.INT:
                    number = as_number(builder, value)
                    value = emit(ops.FLOAT_TO_INT, number)
                    bits = (emit(ops.FLOAT_TO_BITS, each) for each in (number, emit(ops.INT_TO_FLOAT, value)))
                    stay_unless(emit(ops.IEQ, *bits))
                default = _EXACT_RANGE if is_within(param.kinds, model.NUMBER) else None
                if limits := resumable.state.ranges.get(param, default):
                    stay_unless(
                        emit(
                            ops.BAND,
                            emit(ops.ILE, make_int(limits.low), value),
                            emit(ops.ILE, value, make_int(limits.high)),
                        )
                    )
            emit(ops.STORE, address, convert(builder, value, param.rep), attr=access)
        emit(ops.STORE, address, make_int(resumable.number), attr=_RESUMED_LOOP)
        result = self._fallback.result
        builder.terminate(ops.RETURN, *([] if result is Rep.VOID else [make_unset(result)]))
        builder.enter(stay)
        builder.jump(resumable.fallback_loop.header, *values)

    def emit_fallback_prologue(self, builder: Builder, buffer: Value) -> None:
        backoff = builder.emit(ops.LOAD, buffer, attr=_BACKOFF)
        builder.emit(ops.WRITE, backoff, attr=self._countdown)
        doubled = builder.emit(ops.IMIN, builder.emit(ops.IADD, backoff, backoff), make_int(_MAX_BACKOFF))
        builder.emit(ops.STORE, buffer, doubled, attr=_BACKOFF)
        builder.emit(ops.STORE, buffer, make_int(0), attr=_RESUMED_LOOP)

    def emit_activation(self, builder: Builder, checkpoint: Instr) -> None:
        for each in self._loops:
            is_invalidated = checkpoint.get_attr(FrameState).before in each.invalidating
            is_active = each.number in self._enclosing[checkpoint] and not is_invalidated
            builder.emit(ops.WRITE, make_bool(is_active), attr=each.is_active)

    # The optimised function's side.

    def add_entries(self) -> None:
        """Gives each resumable loop a second preheader. That heads an outer loop, so the loop itself keeps its form."""
        dominators = Dominators(self._function)
        for resumable in self._loops:
            header = resumable.loop.header
            self._entries[resumable.number] = entry = _make_forwarding_block(self._function, header)
            entry.instrs.append(Instr(ops.JUMP, edges=[Edge(header, entry.params)]))
            for source, edge in dominators.incoming[header]:
                if source not in resumable.loop.blocks:
                    edge.target = entry

    def emit_prologue(self, builder: Builder, buffer: Value) -> None:
        builder.emit(ops.STORE, buffer, make_int(1), attr=_BACKOFF)

    def emit_dispatch(self, builder: Builder, buffer: Value, numbers: tuple[int, ...]) -> None:
        """After a call to the fallback, goes to the loop that it names. The builder continues if it has named none."""
        blocks = [builder.new_block() for _ in range(len(numbers) + 1)]
        number = builder.emit(ops.LOAD, buffer, attr=_RESUMED_LOOP)
        builder.terminate(ops.SWITCH, number, attr=SwitchCases(numbers), edges=[Edge(each) for each in blocks])
        for each, block in zip(numbers, blocks, strict=False):
            builder.enter(block)
            loaded = load_buffer(builder, buffer, assign_buffer_slots(self._loops[each - 1].sources))
            builder.jump(self._entries[each], *loaded.values())
        builder.enter(blocks[-1])


def _make_forwarding_block(function: Function, target: Block) -> Block:
    block = function.new_block(target.cold)
    for param in target.params:
        block.add_param(param.rep, param.kinds)
    return block


def _is_convertible(source: Value, param: Param) -> bool:
    """Whether each value of `source` is valid for `param`, or can be tested for that."""
    if param.rep is Rep.INT:
        return source.rep is Rep.INT or is_within(source.kinds, model.NUMBER | model.UNDEFINED)
    return source.rep is param.rep and source.kinds == param.kinds


def _has_invariant_step(loop: Loop, index: int) -> bool:
    updates = {edge.args[index] for block in loop.blocks for edge in block.edges if edge.target is loop.header}
    update = updates.pop()
    if updates or not isinstance(update, Instr) or update.op not in _STEP_OPS:
        return False
    return update.args[0] is loop.header.params[index] and update.args[1] not in loop.values()


def _has_short_trip_count(loop: Loop) -> bool:
    """LLVM unrolls such a loop completely, but only if it knows where the counter starts."""
    branch = loop.header.terminator
    test = branch.args[0] if branch.op is ops.BRANCH else None
    if not isinstance(test, Instr) or test.op not in (ops.ILT, ops.ILE):
        return False
    bound = match_int_constant(test.args[1])
    return bound is not None and bound <= _MAX_UNROLLED_TRIP_COUNT
