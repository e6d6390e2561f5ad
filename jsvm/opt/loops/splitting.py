"""Index-set splitting: gives a loop a second copy for its interior iterations, in which no boundary case arises.

    for (let x = 0; x < width; x++) out[x] = row[Math.max(x - 1, 0)] + row[(x + 1) % width];

The copy is made by partial evaluation. It assumes the usual outcome of each test, clamp, remainder and bounds check
that is linear in the counters, and that nearby iterations touch different elements. Each iteration of the original
loop first tests those assumptions, and computes for how many iterations they hold. The copy then runs that many, and
returns to the original's header. Nothing is speculated: an iteration that breaks an assumption runs as before.
"""

from collections import Counter
from itertools import combinations
from typing import NamedTuple, final

from jsvm.ir import model, ops
from jsvm.ir.attributes import FrameState, Interval
from jsvm.ir.builder import Builder, get_effects
from jsvm.ir.cfg import Dominators, Loop, Loops
from jsvm.ir.graph import UNDEFINED, Block, Edge, Function, Instr, LoopHint, Op, Param, Rep, Storage, Value, make_int
from jsvm.ir.memory import Access, Elements
from jsvm.opt.analysis.intervals import INT32
from jsvm.opt.analysis.linear import Linearity
from jsvm.opt.analysis.matching import (
    find_checkpoint,
    find_transitive_operands,
    has_index,
    match_int_constant,
    match_operand,
)
from jsvm.opt.analysis.vectorization import has_recurrence
from jsvm.opt.loops.unroll import leaves_only_to_throw
from jsvm.opt.scalar.peepholes import load_element
from jsvm.opt.scalar.simplify import get_identity

_MAX_LOOP_SIZE = 400
_MIN_TRIP_COUNT = 16  # A loop or a period that is known to be shorter doesn't pay for the tests.
_MAX_SMALL_BOUND = 8
_MAX_STEP = 1 << 16
_MIN_SCALAR_GAIN = 4  # The operations that a copy must save if it can't be vectorised.
_DIVISION_GAIN = 4
_MIN_DISTANCE = 16  # In iterations, between two accesses to one element. LoopHint.PARALLEL runs fewer at once.
_UNLIMITED = make_int(1 << 62)
_ZERO, _ONE = make_int(0), make_int(1)
_BOUNDED_ACCESSES = (ops.ELEMENT, ops.PUT_ELEMENT)


class _Linear(NamedTuple):
    """A value of the copy: `start` in its first iteration, and `step` more in each further one."""

    start: Value
    step: int


def split_loops(function: Function) -> bool:
    dominators = Dominators(function)
    changed = False
    for loop in Loops(dominators).all:
        if not loop.children and not loop.header.cold and not loop.header.loop_hint and _is_candidate(loop):
            block_count = len(function.blocks)
            if _Splitter(function, dominators, loop).run():
                changed = True
            else:
                del function.blocks[block_count:]
    return changed


def _is_candidate(loop: Loop) -> bool:
    instrs = loop.instrs()
    return (
        len(instrs) <= _MAX_LOOP_SIZE
        and any(has_index(each) or each.op in _BOUNDED_ACCESSES for each in instrs)
        and all(
            each.op in (ops.STORE, ops.PUT_ELEMENT, ops.JUMP, ops.BRANCH) or not get_effects(each) & ~ops.READS
            for each in instrs
        )
    )


@final
class _Splitter:
    def __init__(self, function: Function, dominators: Dominators, loop: Loop) -> None:
        self.function, self.dominators, self.loop = function, dominators, loop
        self.tests, self.body = Builder(function), Builder(function)
        self.tests.span = loop.header.terminator.span
        self.original_body = function.new_block()  # Where a failed test leads.
        self.copies: dict[Value, Value] = {}
        self.linear: dict[Value, _Linear] = {}
        self.varying: set[Value] = set()
        self.arrivals: dict[Block, list[Edge]] = {block: [] for block in loop.blocks}
        self.accesses: list[Instr] = []
        self.first = function.new_block()  # Of the copy's body.
        self.counter = Param(Rep.INT, model.LIKELY_INTEGER)  # The copy's iteration, from 0 up to `count`.
        self.count: Value = _UNLIMITED
        self.checked_index: Value | None = None  # If the previous instruction was a bounds check that is assumed.
        self.gain = 0

    def run(self) -> bool:
        header, function = self.loop.header, self.function
        first_test, copy_header = function.new_block(), function.new_block()
        self.tests.enter(first_test)
        linearity = Linearity(self.dominators, self.loop)
        for param in header.params:
            self.copies[param] = copy = copy_header.add_param(param.rep, param.kinds)
            self.varying.add(copy)
            if param in linearity.steps and (step := linearity.get_constant_step(param)):
                self.linear[copy] = _Linear(param, step)
        if not self.linear or linearity.is_known_shorter_than(_MIN_TRIP_COUNT):
            return False
        block_count = len(function.blocks)
        self.body.enter(self.first)
        for block in self.loop.blocks:
            if (block is header or self._start_block(block)) and not self._copy_block(block):
                return False
        latches = self.arrivals[header]
        if self.count is _UNLIMITED or not latches:
            return False

        instrs = [instr for block in (self.first, *function.blocks[block_count:]) for instr in block.instrs]
        is_vectorisable = (
            not any(each.op in (ops.GUARD, ops.INVOKE, *_BOUNDED_ACCESSES) for each in instrs)
            and not has_recurrence(copy_header, latches)
            and self._separate_accesses(copy_header)
        )
        if self.gain < (1 if is_vectorisable else _MIN_SCALAR_GAIN):
            return False
        self._connect(first_test, copy_header)
        return True

    def _connect(self, first_test: Block, copy_header: Block) -> None:
        header, builder = self.loop.header, self.body
        self._require(self._emit_before(ops.ILT, _ZERO, self.count))
        self.tests.jump(copy_header, *header.params, _ZERO)
        latch, leaving = self.function.new_block(), self.function.new_block()
        values = [latch.add_param(param.rep, param.kinds) for param in header.params]
        builder.span = self.tests.span
        builder.enter(leaving)
        builder.jump(header, *copy_header.params)
        copy_header.params.append(self.counter)
        builder.enter(copy_header)
        builder.branch(builder.emit(ops.ILT, self.counter, self.count), self.first, leaving)
        builder.enter(latch)
        builder.jump(copy_header, *values, builder.emit(ops.IADD, self.counter, _ONE))
        for edge in self.arrivals[header]:
            edge.target = latch
        # Re-entry needs the checkpoint to stay in the header.
        checkpoint = find_checkpoint(header)
        kept_count = header.instrs.index(checkpoint) + 1 if checkpoint else 0
        self.original_body.instrs = header.instrs[kept_count:]
        header.instrs[kept_count:] = [Instr(ops.JUMP, span=builder.span, edges=[Edge(first_test)])]

    # The tests before the copy.

    def _emit_before(self, op: Op, *args: Value) -> Value:
        return self.tests.emit(op, *args)

    def _require(self, condition: Value) -> None:
        rest = self.function.new_block()
        self.tests.branch(condition, rest, self.original_body)
        self.tests.enter(rest)

    def _limit_count(self, count: Value) -> None:
        self.count = count if self.count is _UNLIMITED else self._emit_before(ops.IMIN, self.count, count)

    def _assume_order(self, op: Op, less: _Linear, more: _Linear) -> None:
        """`op` is ILT or ILE."""
        emit = self._emit_before
        self._require(emit(op, less.start, more.start))
        if (closing := less.step - more.step) > 0:
            distance = emit(ops.IADD, emit(ops.ISUB, more.start, less.start), make_int(-1 if op is ops.ILT else 0))
            self._limit_count(emit(ops.IADD, emit(ops.UDIV, distance, make_int(closing)), _ONE))

    def _assume_index(self, index: _Linear, count: _Linear) -> None:
        self._assume_order(ops.ILE, _Linear(_ZERO, 0), index)
        self._assume_order(ops.ILT, index, count)

    def _assume_within(self, value: _Linear, interval: Interval) -> None:
        self._assume_order(ops.ILE, _Linear(make_int(interval.low), 0), value)
        self._assume_order(ops.ILE, value, _Linear(make_int(interval.high), 0))

    def _assume_unequal(self, left: _Linear, right: _Linear) -> None:
        emit = self._emit_before
        self._require(emit(ops.INE, left.start, right.start))
        if left.step != right.step:
            faster, slower = (left, right) if left.step > right.step else (right, left)
            distance = emit(ops.IADD, emit(ops.ISUB, slower.start, faster.start), make_int(-1))
            count = emit(ops.IADD, emit(ops.UDIV, distance, make_int(faster.step - slower.step)), _ONE)
            self._limit_count(emit(ops.SELECT, emit(ops.ILT, faster.start, slower.start), count, _UNLIMITED))

    def _assume(self, condition: Value, truth: bool = True) -> bool:
        """Returns whether `condition`, a value of the copy, could be assumed."""
        if not isinstance(condition, Instr):
            return False
        if condition not in self.varying:
            self._require(condition if truth else self._emit_before(ops.BNOT, condition))
            return True
        op, operands = condition.op, self._match_linear(condition.args)
        if op is ops.BNOT:
            return self._assume(condition.args[0], not truth)
        if op is ops.BOR and truth:
            return self._assume(condition.args[0])
        if not operands:
            return False
        if op in (ops.ILT, ops.ILE):
            opposite = ops.ILE if op is ops.ILT else ops.ILT
            self._assume_order(op if truth else opposite, *(operands if truth else operands[::-1]))
        elif op is (ops.INE if truth else ops.IEQ):
            self._assume_unequal(*operands)
        elif op is ops.ULT and truth:
            self._assume_index(*operands)
        elif op is ops.FITS and truth:
            self._assume_within(operands[0], condition.get_attr(Interval))
        else:
            return False
        return True

    # The copy.

    def _match_linear(self, values: list[Value]) -> list[_Linear]:
        """Empty unless all of `values` are linear or invariant."""
        if not all(each in self.linear or (each not in self.varying and each.rep is Rep.INT) for each in values):
            return []
        return [self.linear.get(each) or _Linear(each, 0) for each in values]

    def _map_values(self, values: list[Value]) -> list[Value]:
        return [self.copies.get(each, each) for each in values]

    def _start_block(self, block: Block) -> bool:
        """Returns whether the copy reaches `block`."""
        edges = self.arrivals[block]
        if not edges:
            return False
        copy = self.function.new_block(block.cold)
        for index, param in enumerate(block.params):
            if len({get_identity(edge.args[index]) for edge in edges}) == 1:
                self.copies[param] = edges[0].args[index]
            else:
                self.copies[param] = copy.add_param(param.rep, param.kinds)
        self.varying.update(copy.params)
        for edge in edges:
            edge.target = copy
            edge.args = [
                value for value, param in zip(edge.args, block.params, strict=True) if self.copies[param] in copy.params
            ]
        self.body.enter(copy)
        return True

    def _copy_block(self, block: Block) -> bool:
        """Returns False if `block` has an exit that the copy can't omit."""
        *instrs, last = block.instrs
        for instr in instrs:
            self.body.span = instr.span
            self.copies[instr] = self._copy_instr(instr, self._map_values(instr.args))
        edges, args = list(last.edges), self._map_values(last.args)
        if last.op is ops.BRANCH:
            is_exit = any(edge.target not in self.loop.blocks for edge in edges)
            usual = self._find_usual_edge(block, args[0])
            if usual is not None and self._assume(args[0], usual == 0):
                edges, args = [edges[usual]], []
                self.gain += not is_exit and self.copies.get(last.args[0]) in self.varying
        copied_edges = [Edge(edge.target, self._map_values(edge.args)) for edge in edges]
        for edge in copied_edges:
            if edge.target in self.loop.blocks:
                self.arrivals[edge.target].append(edge)
            elif edge.args or not leaves_only_to_throw(self.loop, [edge]):
                return False
        self.body.span = last.span
        self.body.terminate(ops.BRANCH if args else ops.JUMP, *args, edges=copied_edges)
        return True

    def _find_usual_edge(self, block: Block, condition: Value) -> int | None:
        targets = [edge.target for edge in block.edges]
        is_rare = [each.cold or each not in self.loop.blocks for each in targets]
        if is_rare[0] != is_rare[1]:
            return is_rare.index(False)
        if not isinstance(condition, Instr) or not (operands := self._match_linear(condition.args)):
            return None
        is_invariant = condition not in self.varying
        if condition.op in (ops.IEQ, ops.INE):
            return None if is_invariant else int(condition.op is ops.IEQ)
        if condition.op not in (ops.ILT, ops.ILE):
            return 0 if condition.op is ops.ULT else None
        weights = [self._count_accesses_under(each) for each in targets]
        if weights[0] != weights[1]:
            return weights.index(max(weights))
        if (operands[0].step == 0) == (operands[1].step == 0):
            return None
        # An index is usually above a small constant, and below any other bound.
        bound = match_int_constant(operands[0 if operands[1].step else 1].start)
        is_lower_bound = bound is not None and abs(bound) <= _MAX_SMALL_BOUND
        return int(is_lower_bound == bool(operands[0].step))

    def _count_accesses_under(self, arm: Block) -> int:
        if len(self.dominators.incoming[arm]) > 1:
            return 0
        blocks = (block for block in self.loop.blocks if self.dominators.dominates(arm, block))
        return sum(has_index(each) or each.op in _BOUNDED_ACCESSES for block in blocks for each in block.instrs)

    def emit(self, op: Op, *args: Value, attr: object = None, rep: Rep | None = None, kinds: int = model.ANY) -> Instr:
        """Appends an instruction to the copy."""
        instr = self.body.emit(op, *args, attr=attr, rep=rep, kinds=kinds)
        self.varying.add(instr)
        if op in (ops.LOAD, ops.STORE):
            self.accesses.append(instr)
        return instr

    def _copy_instr(self, instr: Instr, args: list[Value]) -> Value:
        op, attr = instr.op, instr.attr
        checked_index, self.checked_index = self.checked_index, None
        if op is ops.LOAD and args[-1] is checked_index:
            return self._load_unconditionally(instr, args)
        if op is ops.CHECKPOINT:
            attr = FrameState(instr.get_attr(FrameState).before, instr.get_attr(FrameState).live)
        elif op is ops.GUARD and self._assume(args[1]):
            self.gain += 1
            self.checked_index = match_operand(args[1], ops.ULT)
            return UNDEFINED
        elif op in _BOUNDED_ACCESSES and (bounds := self._match_linear([args[2], args[1]])):
            self._assume_index(*bounds)
            self.gain += 1
            if op is ops.ELEMENT:
                return load_element(self, instr, args[0], args[2])
            return self.emit(ops.STORE, args[0], *args[2:4], attr=instr.get_attr(Elements).access)
        elif instr.rep is Rep.INT and (operands := self._match_linear(args)):
            if (resolved := self._resolve_boundary(instr, args, operands)) is not None:
                return resolved
            if op in (ops.IADD, ops.ISUB, ops.IMUL) and (linear := self._combine(op, *operands)):
                if not linear.step:
                    return linear.start
                self.linear[copy := self.emit(op, *args, attr=attr, kinds=instr.kinds)] = linear
                return copy
        return self.emit(op, *args, attr=attr, rep=instr.rep, kinds=instr.kinds)

    def _load_unconditionally(self, load: Instr, args: list[Value]) -> Value:
        """Moves a load that is in bounds to the start of the iteration, since vectors can't skip a lane's load."""
        alias_class = load.get_attr(Access).alias_class
        stored = (each.get_attr(Access).alias_class for each in self.accesses if each.op is ops.STORE)
        index, block = self.linear.get(args[1]), self.body.block
        assert block is not None
        if not index or block is self.first or args[0] in self.varying or any(map(alias_class.overlaps, stored)):
            return self.emit(ops.LOAD, *args, attr=load.attr, rep=load.rep, kinds=load.kinds)
        with self.body.before(self.first, self.first.terminator):
            position = self.emit(ops.IADD, self.emit(ops.IMUL, self.counter, make_int(index.step)), index.start)
            self.linear[position] = index
            copy = self.emit(ops.LOAD, args[0], position, attr=load.attr, rep=load.rep, kinds=load.kinds)
        self.body.enter(block)
        return copy

    def _combine(self, op: Op, left: _Linear, right: _Linear) -> _Linear | None:
        if op is not ops.IMUL:
            step = left.step + right.step if op is ops.IADD else left.step - right.step
        elif (factor := match_int_constant(right.start) if not right.step else None) is not None:
            step = left.step * factor
        elif left.step or right.step:
            return None
        else:
            step = 0
        if abs(step) > _MAX_STEP:
            return None
        return _Linear(self.tests.emit(op, left.start, right.start, kinds=model.ANY), step)

    def _resolve_boundary(self, instr: Instr, args: list[Value], operands: list[_Linear]) -> Value | None:
        """The linear value that a clamp, a wrap or a remainder of `args` has in the interior."""
        op = instr.op
        if op is ops.WRAP and instr.attr is Storage.I32 and operands[0].step:
            self._assume_within(operands[0], INT32)
            return args[0]
        if len(args) != 2 or (operands[0].step == 0) == (operands[1].step == 0):
            return None
        side = 0 if operands[0].step else 1
        value, bound = operands[side], operands[1 - side]
        known = match_int_constant(bound.start)
        if op in (ops.IMIN, ops.IMAX):
            self._assume_order(ops.ILE, *((value, bound) if op is ops.IMIN else (bound, value)))
            self.gain += 1
            return args[side]
        if op in (ops.IREM, ops.UREM) and side == 0:
            period = bound.start
        elif op is ops.NARROW32 and instr.attr is ops.IAND and known and known > 0 and not known & (known + 1):
            period = make_int(known := known + 1)
        else:
            return None
        if known is not None and known < _MIN_TRIP_COUNT * abs(value.step):
            return None
        self._assume_order(ops.ILT, _Linear(_ZERO, 0), _Linear(period, 0))
        self._assume_order(ops.ILE, _Linear(_ZERO, 0), value)
        remainder = _Linear(self._emit_before(ops.UREM, value.start, period), value.step)
        self._assume_index(remainder, _Linear(period, 0))
        self.gain += 1 if known and known.bit_count() == 1 else _DIVISION_GAIN
        result = self.emit(ops.IADD, args[side], self._emit_before(ops.ISUB, remainder.start, value.start))
        result.kinds, self.linear[result] = instr.kinds, remainder
        return result

    # Dependences through memory.

    def _separate_accesses(self, copy_header: Block) -> bool:
        """Assumes independence where LLVM's own run-time checks would fail. Returns False if there is a recurrence."""
        pairs = [
            (first, second)
            for first, second in combinations(self.accesses, 2)
            if ops.STORE in (first.op, second.op)
            and first.get_attr(Access).alias_class.overlaps(second.get_attr(Access).alias_class)
        ]
        indices = {each: self._match_index(each) for pair in pairs for each in pair}
        if None in indices.values():
            return False
        uncertain: list[tuple[Instr, _Linear, Instr, _Linear]] = []
        needs_hint, may_swap, ordered = False, False, self._find_ordered_accesses()
        for first, second in pairs:
            one, other = indices[first], indices[second]
            assert one is not None and other is not None
            is_same_array = get_identity(first.args[0]) == get_identity(second.args[0])
            is_parallel = one.step == other.step
            distance = _find_constant_distance(one.start, other.start) if is_same_array and is_parallel else None
            if distance is None or first.attr != second.attr:
                uncertain.append((first, one, second, other))
                needs_hint |= is_same_array
            elif one.step == 0 or 0 < distance * one.step < _MIN_DISTANCE * one.step**2:
                return False
            else:
                may_swap |= first not in ordered and 0 < abs(distance) < _MIN_DISTANCE
        is_supported = all(abs(each.step) <= 1 for each in indices.values() if each) and all(
            one.step * other.step >= 0
            and all(index.step or access.op is ops.LOAD for access, index in ((first, one), (second, other)))
            and first.get_attr(Access).storage.size == second.get_attr(Access).storage.size
            for first, one, second, other in uncertain
        )
        if needs_hint and (may_swap or not is_supported):
            return False
        if needs_hint:
            for first, one, second, other in uncertain:
                self._assume_independent(first, one, second, other)
                if first not in ordered and one.step == other.step:
                    self._assume_independent(second, other, first, one)
            copy_header.loop_hint = LoopHint.PARALLEL
            self.gain += 1
        return True

    def _find_ordered_accesses(self) -> set[Value]:
        """The accesses that LLVM keeps before all later ones.

        A vector loop runs the arms of a branch in either order, and LLVM may first sink a load into an arm.
        """
        prefix = list(self.first.instrs)
        while prefix[-1].op is ops.JUMP:
            if (target := prefix[-1].edges[0].target) in self.loop.blocks or target.instrs[0].op is ops.THROW:
                return set(prefix)
            prefix += target.instrs
        tested = find_transitive_operands(prefix[-1].args)
        return {each for each in prefix if each.op is ops.STORE or each in tested}

    def _match_index(self, access: Instr) -> _Linear | None:
        if access.args[0] in self.varying:
            return None
        return next(iter(self._match_linear([access.args[1] if has_index(access) else _ZERO])), None)

    def _assume_independent(self, first: Instr, one: _Linear, second: Instr, other: _Linear) -> None:
        """A vector loop runs `first` for several iterations before it runs `second` for any of them."""
        emit, size = self._emit_before, first.get_attr(Access).storage.size

        def compute_address(access: Instr, index: _Linear) -> _Linear:
            offset = emit(
                ops.IADD, emit(ops.IMUL, index.start, make_int(size)), make_int(access.get_attr(Access).offset)
            )
            return _Linear(emit(ops.IADD, access.args[0], offset), index.step * size)

        earlier, later = compute_address(first, one), compute_address(second, other)
        if one.step != other.step:
            self._assume_unequal(earlier, later)
            return
        lead = emit(ops.IMUL, emit(ops.ISUB, later.start, earlier.start), make_int(one.step))
        self._require(emit(ops.ULE, make_int(_MIN_DISTANCE * size - 1), emit(ops.IADD, lead, make_int(-1))))


def _find_constant_distance(first: Value, second: Value) -> int | None:
    """`second - first`, if all their variable terms cancel."""
    factors: Counter[Value] = Counter()
    distance = 0
    pending = [(first, -1), (second, 1)]
    while pending:
        value, sign = pending.pop()
        if (known := match_int_constant(value)) is not None:
            distance += sign * known
        elif isinstance(value, Instr) and value.op in (ops.IADD, ops.ISUB):
            pending += [(value.args[0], sign), (value.args[1], sign if value.op is ops.IADD else -sign)]
        else:
            factors[value] += sign
    return None if any(factors.values()) else distance
