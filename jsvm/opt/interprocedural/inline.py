"""Inlining, callees first. LLVM inlines as well; this is for what our own passes must see in one piece:
an allocation with its uses, and an index with its array.
"""

from collections import Counter
from typing import NamedTuple, final

from jsvm.ir import model, ops
from jsvm.ir.builder import get_effects
from jsvm.ir.cfg import apply_replacements, find_loop_blocks, resolve
from jsvm.ir.copying import copy_blocks
from jsvm.ir.graph import Block, Edge, Function, Inlining, Instr, Rep, Value, get_op
from jsvm.ir.spans import InlinedSpan
from jsvm.opt.analysis.block_frequency import estimate_block_frequencies
from jsvm.opt.analysis.frequency import Frequency

# The largest callee to inline in each case, counting the instructions that are neither free nor cold.
_MAX_SIZE_ANYWHERE = 8
_MAX_SIZE_WITH_LOOPS = 30
_MAX_SIZE_FREQUENT = 45
_MAX_SIZE_PROFITABLE = 160
_MAX_SIZE_CALLED_ONCE = 400

_MAX_TOTAL_SIZE_FACTOR = 4  # Counting all instructions, a callee may be this many times the limit.
_MAX_CALLER_SIZE = 2500
# In a large package: the runs per call at which a block counts as frequent, and as part of a loop.
_MIN_FREQUENCY = 0.3
_MIN_LOOP_FREQUENCY = 2
_ARRAYS = model.LIST | model.TYPED_ARRAY
_FREE = (ops.CONVERT, ops.ASSUME, ops.JUMP, ops.RETURN, ops.BNOT)


class _Summary(NamedTuple):
    size: int
    has_loops: bool
    returns_new_cell: bool
    is_startup: bool


@final
class Inliner:
    def __init__(self) -> None:
        self.call_counts: Counter[Function] = Counter()
        self._candidates: dict[Function, _Summary] = {}

    def add_candidate(self, function: Function, is_startup: bool = False) -> None:
        """Records that `function` is optimised, and so may be inlined."""
        if function.inlining is Inlining.NEVER:
            return
        self._candidates[function] = _Summary(
            sum(instr.op not in _FREE for block in function.blocks if not block.cold for instr in block.instrs),
            bool(find_loop_blocks(function)),
            any(instr.op is ops.RETURN and ops.ALLOCATE in map(get_op, instr.args) for instr in function.instrs()),
            is_startup,
        )

    def inline_calls(self, function: Function, frequency: Frequency, is_in_large_package: bool) -> bool:
        looping = find_loop_blocks(function) if frequency > Frequency.COLD else set()
        unlikely = {block for block in function.blocks if block.cold}
        if is_in_large_package:
            counts = estimate_block_frequencies(function)
            looping = {block for block in looping if counts[block] >= _MIN_LOOP_FREQUENCY}
            unlikely = {block for block in function.blocks if counts[block] < _MIN_FREQUENCY}
        remaining_budget = _MAX_CALLER_SIZE - function.size()
        chosen: set[Value] = set()
        for block in sorted(function.blocks, key=lambda block: block not in looping):
            for instr in block.instrs:
                if instr.op is ops.INVOKE and (callee := self._candidates.get(instr.get_attr(Function))):
                    is_frequent = block not in unlikely and (frequency > Frequency.ONCE or block in looping)
                    is_frequent &= not callee.is_startup
                    limit = self._get_size_limit(instr, callee, is_frequent and remaining_budget > 0, block in looping)
                    if callee.size <= limit and instr.get_attr(Function).size() <= _MAX_TOTAL_SIZE_FACTOR * limit:
                        chosen.add(instr)
                        remaining_budget -= callee.size
        inline(function, chosen)
        return bool(chosen)

    def _get_size_limit(self, call: Instr, callee: _Summary, is_frequent: bool, is_in_loop: bool) -> int:
        if call.get_attr(Function).is_recursive:
            return (
                _MAX_SIZE_FREQUENT
                if is_frequent and not callee.has_loops and self.call_counts[call.get_attr(Function)] == 1
                else 0
            )
        if not is_frequent:
            return 0 if callee.has_loops else _MAX_SIZE_ANYWHERE
        joins_allocation = callee.returns_new_cell or any(self._is_new_cell(value) for value in call.args)
        if callee.has_loops:
            if joins_allocation and not callee.returns_new_cell:
                return _MAX_SIZE_PROFITABLE
            return _MAX_SIZE_WITH_LOOPS if is_in_loop else 0
        if self.call_counts[call.get_attr(Function)] == 1:
            return _MAX_SIZE_CALLED_ONCE
        return _MAX_SIZE_PROFITABLE if joins_allocation or is_in_loop else _MAX_SIZE_FREQUENT

    def _is_new_cell(self, value: Value) -> bool:
        """Whether `value` is a new object that scalar replacement may remove after inlining."""
        if not isinstance(value, Instr) or not value.kinds & ~_ARRAYS:
            return False
        maker = self._candidates.get(value.get_attr(Function)) if value.op is ops.INVOKE else None
        return value.op is ops.ALLOCATE or (maker is not None and maker.returns_new_cell and not maker.has_loops)


def inline(function: Function, calls: set[Value], bodies: dict[Function, list[Block]] | None = None) -> None:
    """Replace these calls by their callees' bodies."""
    if not calls:
        return
    for block in list(function.blocks):
        instrs = block.take_instrs()
        last = instrs[-1]
        for instr in instrs:
            if instr not in calls:
                block.instrs.append(instr)
                continue
            body = bodies[instr.get_attr(Function)] if bodies else instr.get_attr(Function).blocks
            is_checked = last.op is ops.CHECK and last.args[0] is instr
            block = _splice(function, block, instr, body, last if is_checked else None)
            if is_checked:
                block.instrs.append(Instr(ops.JUMP, span=last.span, edges=[last.edges[0]]))
                break
    apply_replacements(function)


def _splice(function: Function, block: Block, call: Instr, body: list[Block], check: Instr | None) -> Block:
    """End the block with a copy of the body, and return the block that follows it."""
    copies = copy_blocks(body, dict(zip(body[0].params, map(resolve, call.args), strict=True)))
    block.instrs.append(Instr(ops.JUMP, span=call.span, edges=[Edge(copies[body[0]])]))
    after = function.new_block(block.cold)
    if call.rep is not Rep.VOID:
        call.replacement = after.add_param(call.rep, call.kinds)
    spans: dict[int, InlinedSpan] = {}  # By identity, since equal spans may have been inlined along different paths.
    for copy in copies.values():
        function.blocks.append(copy)
        for instr in copy.instrs:
            if call.span:
                instr.span = spans.get(id(instr.span)) or spans.setdefault(
                    id(instr.span), InlinedSpan(instr.span, call.span)
                )
        last = copy.terminator
        if last.op is ops.RETURN:
            copy.instrs[-1] = Instr(ops.JUMP, span=last.span, edges=[Edge(after, last.args)])
        if check is not None:
            _send_exceptions(function, copy, check)
    return after


def _send_exceptions(function: Function, block: Block, check: Instr) -> None:
    """Routes every exception that would leave `block` to the handler of `check`."""
    handler = check.edges[1]

    def to_handler(exception: Value) -> Edge:
        return Edge(handler.target, [exception if value is check else value for value in handler.args])

    instrs = block.take_instrs()
    last = instrs[-1]
    for instr in instrs:
        if instr.op is ops.THROW:
            block.instrs.append(Instr(ops.JUMP, span=instr.span, edges=[to_handler(instr.args[0])]))
            continue
        block.instrs.append(instr)
        if get_effects(instr) & ops.THROWS and not (last.op is ops.CHECK and last.args[0] is instr):
            own = Instr(ops.CHECK, [instr], span=instr.span)
            block.instrs.append(own)
            block = function.new_block(block.cold)
            own.edges = [Edge(block), to_handler(own)]
