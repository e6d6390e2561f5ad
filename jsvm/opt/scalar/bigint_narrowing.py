"""Computes BigInts in 64-bit registers wherever only their low 64 bits are needed, or their range fits.

In `h = (h * 31n + x) & MASK`, the low 64 bits of a sum or a product depend only on those of its operands, and the mask
bounds the result, so the loop needs no cell. A range analysis finds the values that fit a signed or unsigned word. Each
is computed as a word, and is boxed again only where something else uses it.
"""

from collections import Counter
from collections.abc import Callable
from itertools import product
from typing import final

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import folding, model, ops
from jsvm.ir.arithmetic import wrap_integer
from jsvm.ir.attributes import FULL, Interval
from jsvm.ir.builder import Builder
from jsvm.ir.cfg import Dominators, Loops, apply_replacements, find_param_sources
from jsvm.ir.entities import BigInt
from jsvm.ir.graph import Block, Constant, Function, Instr, Rep, Value, make_int
from jsvm.opt.analysis.matching import match_int_constant, match_integer, match_operand
from jsvm.opt.scalar.cleanup import remove_dead_code

_INT64 = FULL
_UINT64 = Interval(0, 2**64 - 1)
_MAX_RANGE_UPDATES = 4  # A block parameter whose range changes more often is taken to be unbounded.

# The core functions whose result modulo 2**64 is this op on their operands modulo 2**64.
_MODULAR_OPS = {
    "addBigInts": ops.IADD,
    "subtractBigInts": ops.ISUB,
    "multiplyBigInts": ops.IMUL,
    "andBigInts": ops.IAND,
    "orBigInts": ops.IOR,
    "xorBigInts": ops.IXOR,
}
# The unsigned and the signed op, for operands that fit a word.
_DIVISION_OPS = {"divideBigInts": (ops.UDIV, ops.IDIV), "computeBigIntRemainder": (ops.UREM, ops.IREM)}
_WRAPPING_SHIFTS = {"wrapBigIntUnsigned": ops.SHR, "wrapBigIntSigned": ops.SAR}
_WORD_CONVERSIONS = {"bigIntFromUint64": _UINT64, "bigIntFromInt64": _INT64}


def narrow_bigints(function: Function, core: CoreLibrary) -> None:
    if any(instr.kinds == model.BIGINT and _get_callee(instr) for instr in function.instrs()):
        _Narrowing(function, core).run()


def _get_callee(value: Value) -> str:
    """The name of the core function that `value` calls, or ""."""
    callee = value.attr if isinstance(value, Instr) and value.op is ops.INVOKE else None
    return callee.name if isinstance(callee, Function) and callee.is_core else ""


def _skip_assumptions(value: Value) -> Value:
    while (source := match_operand(value, ops.ASSUME)) and source.kinds == model.BIGINT:
        value = source
    return value


def _get_constant(value: Value) -> int | None:
    return value.value.value if isinstance(value, Constant) and isinstance(value.value, BigInt) else None


def _get_shift_count(value: Value) -> int | None:
    count = _get_constant(value)
    return count if count is not None and 0 <= count < 64 else None


def _get_wrap_width(call: Instr) -> int | None:
    width = match_int_constant(call.args[0])
    return width if width is not None and 1 <= width <= 64 else None


def _is_within(bounds: Interval | None, limits: Interval) -> bool:
    return bounds is not None and bounds <= limits


def _fits_word(bounds: Interval | None) -> bool:
    return _is_within(bounds, _UINT64) or _is_within(bounds, _INT64)


def _bound_monotonic(compute: Callable[[int, int], int], left: Interval, right: Interval) -> Interval:
    results = [compute(first, second) for first, second in product(left, right)]
    return Interval(min(results), max(results))


def _bound_binary(callee: str, left: Interval | None, right: Interval | None) -> Interval | None:
    """The range of a binary operator's result. None is unbounded."""
    naturals = [each for each in (left, right) if each and each[0] >= 0]
    if callee == "andBigInts" and naturals:
        return Interval(0, min(high for _, high in naturals))
    if callee == "computeBigIntRemainder" and right and right[0] > 0:
        return Interval(0 if left and left[0] >= 0 else 1 - right[1], right[1] - 1)
    if not left or not right or max(map(abs, (*left, *right))) >= 2**128:
        return None
    if callee in ("andBigInts", "orBigInts", "xorBigInts"):
        limit = 1 << max(max(bound, ~bound) for bound in (*left, *right)).bit_length()
        return Interval(0 if len(naturals) == 2 else -limit, limit - 1)
    if callee in _MODULAR_OPS:
        return _bound_monotonic(folding.INTEGER_OPS[_MODULAR_OPS[callee]], left, right)
    if callee == "divideBigInts" and right[0] > 0:
        return _bound_monotonic(folding.INTEGER_OPS[ops.IDIV], left, right)
    if callee in ("shiftBigIntLeft", "shiftBigIntRight") and _is_within(right, Interval(0, 128)):
        return _bound_monotonic(folding.INTEGER_OPS[ops.SHL if callee == "shiftBigIntLeft" else ops.SAR], left, right)
    return None


@final
class _Narrowing:
    def __init__(self, function: Function, core: CoreLibrary) -> None:
        self.function = function
        self.core = core
        self.loops = Loops(Dominators(function))
        self.builder = Builder(function)
        self.sources = {
            param: [_skip_assumptions(value) for value in values]
            for param, values in find_param_sources(function).items()
            if param.kinds == model.BIGINT
        }
        self.ranges: dict[Value, Interval | None] = {}
        self.unvisited: set[Value] = set()
        self.words: dict[Value, Value] = {}  # The low 64 bits of each BigInt that has a narrow form.
        self.unboxed_params: set[Value] = set()
        self.box_blocks: dict[Value, Block] = {}  # Where each call that boxes a word was emitted.
        self.checked_calls = {block.terminator.args[0] for block in function.blocks if block.terminator.op is ops.CHECK}

    def run(self) -> None:
        self.analyse_ranges()
        self.add_word_params()
        for block in self.function.blocks:
            self.compute_words(block)
        apply_replacements(self.function)
        for block in self.function.blocks:
            self.rematerialise_boxes(block)
        # A call with a narrow form can throw only for exceeding the size limit, which an unused result need not do.
        remove_dead_code(self.function, removable=self.words)

    # Range analysis.

    def get_range(self, value: Value) -> Interval | None:
        known = _get_constant(value)
        return self.ranges.get(_skip_assumptions(value)) if known is None else Interval(known, known)

    def analyse_ranges(self) -> None:
        """Iterates in reverse postorder, ignoring the sources that have not been visited yet."""
        values = [each for block in self.function.blocks for each in block.values() if each.kinds == model.BIGINT]
        self.unvisited.update(values)
        update_counts = Counter[Value]()
        has_changed = True
        while has_changed:
            has_changed = False
            for value in values:
                bounds = self.bound_call(value) if isinstance(value, Instr) else self.bound_param(value)
                if value in self.unvisited or self.ranges[value] not in (None, bounds):
                    is_diverging = value in self.sources and update_counts[value] >= _MAX_RANGE_UPDATES
                    self.ranges[value] = None if is_diverging else bounds
                    self.unvisited.discard(value)
                    update_counts[value] += 1
                    has_changed = True

    def bound_param(self, param: Value) -> Interval | None:
        visited = [each for each in self.sources.get(param, ()) if each not in self.unvisited]
        ranges = [bounds for each in visited if (bounds := self.get_range(each))]
        if not ranges or len(ranges) < len(visited):
            return None
        return Interval(min(low for low, _ in ranges), max(high for _, high in ranges))

    def bound_call(self, call: Instr) -> Interval | None:
        callee = _get_callee(call)
        if callee in _WRAPPING_SHIFTS:
            width = _get_wrap_width(call)
            offset = 0 if not width or callee == "wrapBigIntUnsigned" else 1 << (width - 1)
            return Interval(-offset, (1 << width) - 1 - offset) if width else None
        if callee == "numberToBigInt":
            return _INT64 if match_integer(call.args[0]) else None
        if callee == "negateBigInt":
            return _bound_binary("subtractBigInts", Interval(0, 0), self.get_range(call.args[0]))
        if callee and len(call.args) == 2:
            return _bound_binary(callee, *map(self.get_range, call.args))
        return _WORD_CONVERSIONS.get(callee)

    # Narrow forms.

    def has_narrow_form(self, value: Value) -> bool:
        """Whether the low 64 bits of `value` can be computed without calling the core."""
        callee = _get_callee(value)
        if not isinstance(value, Instr) or value.kinds != model.BIGINT or value in self.checked_calls:
            return False
        if callee in _WRAPPING_SHIFTS or callee == "numberToBigInt" or callee in _WORD_CONVERSIONS:
            return self.get_range(value) is not None
        if callee in ("shiftBigIntLeft", "shiftBigIntRight"):
            has_exact_word = callee == "shiftBigIntLeft" or _fits_word(self.get_range(value.args[0]))
            return has_exact_word and _get_shift_count(value.args[1]) is not None
        if callee in _DIVISION_OPS:
            divisor = _get_constant(value.args[1])
            return divisor is not None and 0 < divisor <= _INT64[1] and _fits_word(self.get_range(value.args[0]))
        return callee in _MODULAR_OPS or callee == "negateBigInt"

    def add_word_params(self) -> None:
        """Unboxes each block parameter that fits a word, unless a source is a cell that would be allocated again."""
        params = {param for param in self.sources if _fits_word(self.get_range(param))}

        def is_unboxed(value: Value) -> bool:
            return value in params or _get_constant(value) is not None or self.has_narrow_form(value)

        while rejected := {param for param in params if not all(map(is_unboxed, self.sources[param]))}:
            params -= rejected
        for block in self.function.blocks:
            for param in [each for each in block.params if each in params]:
                self.words[param] = block.add_param(Rep.INT, model.LIKELY_INTEGER)
        self.unboxed_params = params

    def get_word(self, value: Value) -> Value:
        if (known := _get_constant(value)) is not None:
            return make_int(wrap_integer(known, 64))
        return self.words.get(_skip_assumptions(value)) or self.call_core("truncateBigInt", value)

    def call_core(self, name: str, *arguments: Value, kinds: int = model.LIKELY_INTEGER) -> Value:
        return self.builder.invoke(self.core.get_function(name), *arguments, kinds=kinds)

    def compute_words(self, block: Block) -> None:
        instrs = block.take_instrs()
        self.builder.enter(block)
        for param in block.params:
            if param in self.unboxed_params:
                self.box(param, block)
        for instr in instrs:
            self.builder.span = instr.span
            if self.has_narrow_form(instr):
                self.words[instr] = self.emit_narrow_form(instr)
                if _fits_word(self.get_range(instr)):
                    self.box(instr, block)
            elif instr.op is ops.ASSUME and _skip_assumptions(instr) in self.words:
                instr.replacement = _skip_assumptions(instr)
            else:
                instr.replacement = self.emit_on_words(instr)
            for edge in instr.edges:
                passed = zip(edge.target.params, list(edge.args), strict=False)
                edge.args += [self.get_word(value) for param, value in passed if param in self.unboxed_params]
            self.builder.append(instr)

    def emit_narrow_form(self, call: Instr) -> Value:
        callee, emit = _get_callee(call), self.builder.emit
        if callee in _WORD_CONVERSIONS or callee == "numberToBigInt":
            return match_integer(call.args[0]) or call.args[0]
        if callee in _WRAPPING_SHIFTS:
            unused_bits = make_int(64 - (_get_wrap_width(call) or 0))
            return emit(_WRAPPING_SHIFTS[callee], emit(ops.SHL, self.get_word(call.args[1]), unused_bits), unused_bits)
        words = [self.get_word(each) for each in call.args]
        if callee == "negateBigInt":
            return emit(ops.ISUB, make_int(0), *words)
        if callee == "shiftBigIntLeft":
            return emit(ops.SHL, *words)
        if callee in _MODULAR_OPS:
            return emit(_MODULAR_OPS[callee], *words)
        unsigned_op, signed_op = _DIVISION_OPS.get(callee, (ops.SHR, ops.SAR))
        return emit(unsigned_op if _is_within(self.get_range(call.args[0]), _UINT64) else signed_op, *words)

    def emit_on_words(self, instr: Instr) -> Value | None:
        """A replacement for an instruction that reads BigInts without creating one, if their words suffice."""
        callee, emit = _get_callee(instr), self.builder.emit
        if callee == "truncateBigInt":
            return self.words.get(_skip_assumptions(instr.args[0]))
        if instr.op not in (ops.SAME, ops.TRUTHY) and callee not in ("compareBigInts", "bigIntToNumber"):
            return None
        is_signed = all(_is_within(self.get_range(each), _INT64) for each in instr.args)
        is_unsigned = all(_is_within(self.get_range(each), _UINT64) for each in instr.args)
        if not (is_signed or (is_unsigned and callee != "bigIntToNumber")):
            return None
        words = [self.get_word(each) for each in instr.args]
        if callee == "bigIntToNumber":
            return emit(ops.INT_TO_FLOAT, *words, kinds=instr.kinds)
        if callee == "compareBigInts":
            less = ops.ILT if is_signed else ops.ULT
            orders = (emit(ops.BOOL_TO_INT, emit(less, *pair)) for pair in (words[::-1], words))
            return emit(ops.ISUB, *orders, kinds=instr.kinds)
        if instr.op is ops.TRUTHY:
            return emit(ops.INE, *words, make_int(0), kinds=model.BOOLEAN)
        return emit(ops.IEQ, *words, kinds=model.BOOLEAN)

    # Boxing.

    def box(self, value: Value, block: Block) -> None:
        name = "bigIntFromUint64" if _is_within(self.get_range(value), _UINT64) else "bigIntFromInt64"
        value.replacement = box = self.call_core(name, self.words[value], kinds=model.BIGINT)
        self.box_blocks[box] = block

    def rematerialise_boxes(self, block: Block) -> None:
        """Gives `block` its own copy of each box that it uses, unless that would move the allocation into a loop."""
        loop = self.loops.innermost.get(block)
        copies: dict[Value, Value] = {}
        self.builder.enter(block)
        for user in block.take_instrs():
            for values in () if user.op is ops.CHECK else (user.args, *(edge.args for edge in user.edges)):
                for index, box in enumerate(values):
                    home = self.box_blocks.get(box, block)
                    if isinstance(box, Instr) and home is not block and (loop is None or home in loop.blocks):
                        if box not in copies:
                            copies[box] = self.builder.invoke(box.get_attr(Function), *box.args, kinds=model.BIGINT)
                        values[index] = copies[box]
            self.builder.append(user)
