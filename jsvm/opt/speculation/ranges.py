"""Range analysis of integers, which removes redundant guards, wraps and sign tests.

A walk of the dominator tree refines ranges by the dominating branches and guards. Loop parameters are widened through
a few thresholds until a fixed point. Relations between two values are only looked up, never combined: `i < n` proves
`i` in bounds of `n`, but not `i - 1` of `n - 1`.

One thing is assumed: no loop runs 2**50 times, which would take weeks. So `count++` needs no overflow guard.
"""

from typing import final
from weakref import WeakKeyDictionary

from jsvm.ir import model, ops
from jsvm.ir.attributes import EMPTY, FULL, Flag, FrameState, Interval
from jsvm.ir.cfg import Dominators, apply_replacements, find_param_sources
from jsvm.ir.graph import UNDEFINED, Block, Constant, Function, Instr, Op, Rep, Storage, Value, get_op, make_bool
from jsvm.ir.memory import Access
from jsvm.opt.analysis.aliasing import ARRAY_LENGTH, ARRAY_USED, TYPED_ARRAY_LENGTH
from jsvm.opt.analysis.intervals import INT32, compute_hull, evaluate_binary, evaluate_narrow32, get_storage_range
from jsvm.opt.analysis.matching import find_checkpoint, match_int_constant
from jsvm.opt.speculation.integers import EXACT

_MAX_STEPS = 1 << 50
MAX_STEP = 4
_UINT32 = get_storage_range(Storage.U32)
_LENGTHS = {ARRAY_LENGTH.family: _UINT32, ARRAY_USED.family: _UINT32, TYPED_ARRAY_LENGTH.family: Interval(0, 1 << 40)}
_THRESHOLDS = (0, (1 << 31) - 1, (1 << 32) - 1, 1 << 40, 1 << 48, EXACT)
_INTEGRAL32 = compute_hull(INT32, _UINT32)
_EXACT_RANGE = Interval(-EXACT, EXACT)
_MAX_THRESHOLD_ROUNDS = 6  # After this many rounds, ranges widen directly to their limits.
_MAX_ANALYSED_CALLEE = 40
_MAX_CHAIN_OF_STEPS = 200
_TAGGED = Interval(-model.INTEGER_LIMIT, model.INTEGER_LIMIT - 1)
_FIXED_RANGES = {ops.TO_INT32: INT32, ops.TO_CLAMPED: Interval(0, 255), ops.BOOL_TO_INT: Interval(0, 1)}

_result_ranges: WeakKeyDictionary[Function, Interval] = WeakKeyDictionary()


def remove_proved_checks(function: Function) -> None:
    Ranges(function).walk(rewrites=True)
    apply_replacements(function)


def _compute_result_range(core_function: Function) -> Interval:
    if core_function not in _result_ranges:
        is_small = core_function.size() < _MAX_ANALYSED_CALLEE and not core_function.is_recursive
        _result_ranges[core_function] = Ranges(core_function).returned if is_small else FULL
    return _result_ranges[core_function]


@final
class Ranges:
    def __init__(self, function: Function) -> None:
        self.dominators = Dominators(function)
        self.returned = EMPTY
        self._ranges: dict[Value, Interval] = {}
        self._constants: dict[Value, Interval] = {}
        self._params: dict[Value, Interval] = {param: _get_default_range(param) for param in function.params}
        self._arrivals: dict[Value, Interval] = {}  # What this walk has passed to each parameter so far.
        self._entries: dict[Value, Interval] = {}  # What a loop's parameter starts as.
        self._facts: set[tuple[Value, Value]] = set()  # The first is less than the second.
        self._undo: list[tuple[Value | tuple[Value, Value], Interval]] = []
        self._sources = {
            param: values for param, values in find_param_sources(function).items() if param.rep is Rep.INT
        }
        rank = self.dominators.rank
        self._carried = {
            param: [edge.args[index] for source, edge in edges if rank[source] >= rank[block]]
            for block, edges in self.dominators.incoming.items()
            if any(rank[source] >= rank[block] for source, _ in edges)
            for index, param in enumerate(block.params)
            if param.rep is Rep.INT
        }
        self._counters = {param for param, values in self._carried.items() if self._only_steps(param, values)}
        self.walk()
        rounds = 1
        while self._widen(uses_thresholds=rounds < _MAX_THRESHOLD_ROUNDS):
            self.walk()
            rounds += 1

    def get_range(self, value: Value) -> Interval:
        if type(value) is not Constant:
            return self._ranges.get(value, FULL)
        if value not in self._constants:
            known = match_int_constant(value)
            self._constants[value] = FULL if known is None else Interval(known, known)
        return self._constants[value]

    def _only_steps(self, param: Value, carried: list[Value]) -> bool:
        pending, seen = list(carried), {param}
        for value in pending:
            if value in seen:
                continue
            seen.add(value)
            if isinstance(value, Instr) and _is_small_step(value):
                pending.append(value.args[0])
            elif value in self._sources and len(seen) < _MAX_CHAIN_OF_STEPS:
                pending += self._sources[value]
            else:
                return False
        return True

    def _widen(self, uses_thresholds: bool) -> bool:
        changed = False
        for param in self._carried:
            old = self._params.get(param, EMPTY)
            low, high = new = compute_hull(old, self._clamp_range(param, self._arrivals.get(param, EMPTY)))
            if new != old:
                thresholds = _THRESHOLDS if uses_thresholds else ()
                if low < old.low:
                    floors = (1, 0, -1, *(-each - 1 for each in thresholds[1:]))
                    low = next((each for each in floors if each <= low), FULL.low)
                if high > old.high:
                    high = next((each for each in thresholds if each >= high), FULL.high)
                self._params[param] = compute_hull(old, self._clamp_range(param, Interval(low, high)))
                changed = True
        return changed

    def _clamp_range(self, param: Value, interval: Interval) -> Interval:
        if param in self._counters and (entry := self._entries.get(param, EMPTY)) != EMPTY:
            interval &= Interval(entry.low - _MAX_STEPS, entry.high + _MAX_STEPS)
        return interval & _get_default_range(param)

    def walk(self, rewrites: bool = False) -> None:
        self._arrivals.clear()
        self.returned = EMPTY
        marks: list[int] = []
        for block, entering in self.dominators.walk():
            if entering:
                marks.append(len(self._undo))
                self._visit(block, rewrites)
            else:
                self._roll_back(marks.pop())

    def _roll_back(self, mark: int) -> None:
        while len(self._undo) > mark:
            key, previous = self._undo.pop()
            if isinstance(key, tuple):
                self._facts.discard(key)
            else:
                self._ranges[key] = previous

    def _visit(self, block: Block, rewrites: bool) -> None:
        for param in block.params:
            if param in self._carried:
                self._entries[param] = entry = self._arrivals.get(param, EMPTY)
                self._ranges[param] = self._params[param] = compute_hull(
                    self._params.get(param, EMPTY), entry & _get_default_range(param)
                )
                if rewrites and (checkpoint := find_checkpoint(block)):
                    assumed = checkpoint.get_attr(FrameState).ranges
                    assumed[param] = assumed.get(param, FULL) & self._ranges[param]
                is_computed_narrow = all(get_op(value) in (ops.WRAP, ops.NARROW32) for value in self._carried[param])
                param.is_int32 = rewrites and is_computed_narrow and self._ranges[param] <= INT32
            elif param.rep is Rep.INT:
                self._ranges[param] = self._params.get(param) or self._arrivals.get(param, EMPTY)
        incoming = self.dominators.incoming[block]
        if len(incoming) == 1 and (last := incoming[0][0].terminator).op is ops.BRANCH:
            self._assume(last.args[0], incoming[0][1] is last.edges[0])
        for instr in block.instrs:
            if instr.rep is Rep.INT:
                self._ranges[instr] = self._evaluate(instr)
            if rewrites:
                self._rewrite(instr)
            if instr.op is ops.FACT or (instr.op is ops.GUARD and len(instr.args) == 2):
                self._assume_guard(instr.args[-1])
        last = block.terminator
        if last.op is ops.RETURN and last.args:
            self.returned = compute_hull(self.returned, self.get_range(last.args[0]))
        for edge in last.edges:
            for param, value in zip(edge.target.params, edge.args, strict=True) if edge.args else ():
                if param.rep is Rep.INT and value.kinds:
                    self._arrivals[param] = compute_hull(self._arrivals.get(param, EMPTY), self.get_range(value))

    def _evaluate(self, instr: Instr) -> Interval:
        op = instr.op
        if op is ops.CHECKPOINT:
            return FULL
        if op is ops.LOAD or op is ops.FIELD:
            access = instr.get_attr(Access)
            return _LENGTHS.get(access.alias_class.family) or get_storage_range(access.storage)
        operands = [self.get_range(value) for value in instr.args]
        if op is ops.WRAP:
            return (
                operands[0]
                if operands[0] <= get_storage_range(instr.get_attr(Storage))
                else get_storage_range(instr.get_attr(Storage))
            )
        if op is ops.NARROW32:
            return evaluate_narrow32(instr.get_attr(Op), *operands)
        if op is ops.SELECT:
            return compute_hull(*operands[1:])
        if op is ops.INVOKE or op is ops.INVOKE_HOT:
            return (
                _compute_result_range(instr.get_attr(Function)) & _get_default_range(instr)
                if instr.get_attr(Function).is_core
                else _get_default_range(instr)
            )
        if op is ops.FLOAT_TO_INT:
            return instr.attr if isinstance(instr.attr, Interval) else FULL
        if op is ops.UNBOX_INTEGER:
            return _TAGGED & _get_default_range(instr)
        if op in _FIXED_RANGES:
            return _FIXED_RANGES[op]
        return evaluate_binary(op, *operands) if len(operands) == 2 else FULL

    def _refine(self, value: Value, low: int = FULL.low, high: int = FULL.high) -> None:
        old = self.get_range(value)
        if value in self._ranges and (new := old & Interval(low, high)) != old:
            self._undo.append((value, old))
            self._ranges[value] = new

    def _assume_guard(self, condition: Value) -> None:
        """One that is sure to fail proves nothing: the fallback may return, at a later iteration in which it holds."""
        mark = len(self._undo)
        self._assume(condition, True)
        if any(not isinstance(key, tuple) and self._ranges[key] == EMPTY for key, _ in self._undo[mark:]):
            self._roll_back(mark)

    def _assume(self, condition: Value, truth: bool) -> None:
        if not isinstance(condition, Instr):
            return
        op, args = condition.op, condition.args
        if op is ops.BNOT:
            self._assume(args[0], not truth)
        elif op is (ops.BAND if truth else ops.BOR):
            for part in args:
                self._assume(part, truth)
        elif op is ops.FITS and truth:
            self._refine(args[0], *condition.get_attr(Interval))
        elif op in (ops.ILT, ops.ILE) or (op is ops.ULT and truth and self.get_range(args[1]).low >= 0):
            less, more = args if truth else args[::-1]
            is_strict = op is not ops.ILE if truth else op is ops.ILE
            gap = 1 if is_strict else 0
            self._refine(less, 0 if op is ops.ULT else FULL.low, self.get_range(more).high - gap)
            self._refine(more, self.get_range(less).low + gap)
            if is_strict and (less, more) not in self._facts:
                self._facts.add((less, more))
                self._undo.append(((less, more), FULL))
        elif op in (ops.IEQ, ops.INE) and args[0].rep is Rep.INT:
            for one, other in (args, args[::-1]):
                ours, theirs = self.get_range(one), self.get_range(other)
                if (op is ops.IEQ) == truth:
                    self._refine(one, *theirs)
                elif theirs.low == theirs.high == ours.low:
                    self._refine(one, low=ours.low + 1)
                elif theirs.low == theirs.high == ours.high:
                    self._refine(one, high=ours.high - 1)

    def decide(self, condition: Value) -> bool | None:
        if not isinstance(condition, Instr):
            return condition.value is True if isinstance(condition, Constant) else None
        op, args = condition.op, condition.args
        if op is ops.BNOT:
            inner = self.decide(args[0])
            return None if inner is None else not inner
        if op in (ops.BOR, ops.BAND):
            parts = [self.decide(part) for part in args]
            decisive = op is ops.BOR
            if decisive in parts:
                return decisive
            return None if None in parts else not decisive
        operands = [self.get_range(each) for each in args]
        if not args or args[0].rep is not Rep.INT or EMPTY in operands:
            return None
        if op is ops.FITS:
            return True if operands[0] <= condition.get_attr(Interval) else None
        if op is ops.IMUL_OVERFLOWS:
            return None if evaluate_binary(ops.IMUL, *operands) == FULL else False
        if op in (ops.ILT, ops.ILE) or (op is ops.ULT and operands[0].low >= 0 and operands[1].low >= 0):
            left, right = operands
            slack = 1 if op is ops.ILE else 0
            if (args[0], args[1]) in self._facts or left.high < right.low + slack:
                return True
            return False if left.low >= right.high + slack else None
        if op in (ops.IEQ, ops.INE) and operands[0] & operands[1] == EMPTY:
            return op is ops.INE
        return None

    def _rewrite(self, instr: Instr) -> None:
        op = instr.op
        if op is ops.GUARD:
            if any(self.decide(condition) for condition in instr.args[1:]):
                instr.replacement = UNDEFINED
            elif len(instr.args) > 2 and self.decide(instr.args[2]) is False:
                del instr.args[2]
        elif op is ops.BRANCH:
            if (truth := self.decide(instr.args[0])) is not None:
                instr.args[0] = make_bool(truth)
        elif op is ops.CONVERT and instr.args[0].rep is Rep.INT:
            low, high = self.get_range(instr.args[0])
            instr.attr = max(-low - 1, high).bit_length() + 1
        elif (
            op is ops.WRAP
            and instr.rep is Rep.INT
            and self.get_range(instr.args[0]) <= get_storage_range(instr.get_attr(Storage))
        ):
            if instr.attr is not Storage.I32 or match_int_constant(instr.args[0]):
                instr.replacement = instr.args[0]
        elif op in (ops.IADD, ops.ISUB, ops.IMUL):
            instr.attr = None if self.get_range(instr) == FULL else Flag.NO_WRAP
        elif op in (ops.IDIV, ops.FLOOR_DIV, ops.IREM) and all(self.get_range(value).low >= 0 for value in instr.args):
            instr.op = ops.UREM if op is ops.IREM else ops.UDIV


def _is_small_step(instr: Instr) -> bool:
    step = match_int_constant(instr.args[1]) if instr.op is ops.IADD else None
    return step is not None and 0 < abs(step) <= MAX_STEP


def _get_default_range(value: Value) -> Interval:
    """An int that stands for a JavaScript number is exact."""
    if value.kinds == model.INTEGRAL32:
        return _INTEGRAL32
    return FULL if value.kinds & ~model.NUMBER else _EXACT_RANGE
