"""Keeps likely integers out of floating-point registers, in a function that is not worth a fallback.

    state.position + 1    // add_tagged(position, 1), in place of an unboxing, an `fadd` and a boxing

Each op gets a fast path for tagged integers and a call for other numbers, so it needs no guard and can't deoptimize.
"""

from typing import final

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import model, ops
from jsvm.ir.arithmetic import as_integer
from jsvm.ir.builder import Builder
from jsvm.ir.cfg import apply_replacements, find_incoming_edges, find_reachable, sort_blocks
from jsvm.ir.conversions import convert
from jsvm.ir.graph import Block, Edge, Function, Instr, Param, Rep, Storage, Value, get_op
from jsvm.opt.analysis.matching import match_float_constant, match_int_constant, match_integer
from jsvm.opt.scalar.cleanup import remove_dead_code

_INTEGER_HINTS = model.INTEGRAL32 | model.LIKELY_INTEGER
_MAX_BITS = model.INTEGER_LIMIT.bit_length()
# For each op on doubles, or function of `fmath`: the op on ints, and the core's function on tagged numbers.
_ARITHMETIC: dict[object, tuple[ops.Op | None, str]] = {
    ops.FADD: (ops.IADD, "addTagged"),
    ops.FSUB: (ops.ISUB, "subtractTagged"),
    "min": (ops.IMIN, "minTagged"),
    "max": (ops.IMAX, "maxTagged"),
    "integer": (None, "truncateTagged"),
}
_COMPARISONS = {
    ops.FEQ: (ops.IEQ, "isTaggedEqual"),
    ops.FLT: (ops.ILT, "isTaggedLess"),
    ops.FLE: (ops.ILE, "isTaggedLessOrEqual"),
}
_CONVERSIONS = {ops.TO_INDEX: "taggedToIndex", ops.FLOAT_TO_INT: "taggedToInteger", ops.TO_INT32: "taggedToInt32"}

type _Incoming = dict[Block, list[tuple[Block, Edge]]]


def use_tagged_arithmetic(function: Function, core: CoreLibrary) -> None:
    sort_blocks(function)
    incoming = find_incoming_edges(function)
    if likely_integers := _find_likely_integers(function, incoming):
        _Rewriter(function, core, likely_integers).rewrite(incoming)


def _get_operation(instr: Instr) -> object:
    return instr.attr if instr.op is ops.FMATH else instr.op


def _is_unboxed_integer(instr: Instr) -> bool:
    if instr.op is not ops.CONVERT and instr.op is not ops.AS_NUMBER:
        return False
    source = instr.args[0]
    return source.rep is Rep.INT or (source.rep is Rep.TAGGED and bool(instr.kinds & _INTEGER_HINTS))


def _find_likely_integers(function: Function, incoming: _Incoming) -> set[Value]:
    """The doubles that come only from likely integers, by ops that keep them integers. Cold paths don't count."""
    inputs: dict[Value, list[Value]] = {}
    for block in function.blocks:
        if incoming[block] and not any(source.terminator.op is ops.CHECK for source, _ in incoming[block]):
            for index, param in enumerate(block.params):
                given = (edge.args[index] for source, edge in incoming[block] if block.cold or not source.cold)
                if param.rep is Rep.FLOAT:
                    inputs[param] = list(given)
        for instr in block.instrs:
            if instr.rep is Rep.FLOAT and _get_operation(instr) in _ARITHMETIC:
                inputs[instr] = instr.args
            elif instr.rep is Rep.FLOAT and _is_unboxed_integer(instr):
                inputs[instr] = []
    users: dict[Value, list[Value]] = {}
    for value, operands in inputs.items():
        for operand in operands:
            users.setdefault(operand, []).append(value)
    fractions = [each for each in users if each not in inputs and not _is_whole_constant(each)]
    return inputs.keys() - find_reachable(fractions, lambda each: users.get(each, ()))


def _is_whole_constant(value: Value) -> bool:
    """NaN and the infinities count, as they stand for "none" among integers."""
    number = match_float_constant(value)
    return number is not None and not number % 1 > 0


@final
class _Rewriter:
    def __init__(self, function: Function, core: CoreLibrary, likely_integers: set[Value]) -> None:
        self._function = function
        self._core = core
        self._builder = Builder(function)
        self._likely_integers = likely_integers
        self._exact: dict[Value, Value] = {}  # For each likely integer, the same number as an int or tagged.
        self._clamped: dict[Value, Value] = {}  # For a tagged whole number, an int that equals it unless both are huge.
        self._unconverted: dict[Value, Value] = {}  # The operand of each ToNumber.
        self._bit_counts: dict[Value, int] = {}  # Of the ints that this pass computes.

    def rewrite(self, incoming: _Incoming) -> None:
        builder, params = self._builder, []
        for block in self._function.blocks:
            instrs = block.take_instrs()
            builder.enter(block)
            for index, param in enumerate(block.params):
                if param in self._likely_integers:
                    block.params[index] = tagged = Param(Rep.TAGGED, param.kinds)
                    self._substitute(param, tagged)
                    params.append((block, index))
            for instr in instrs:
                builder.span = instr.span
                self._rewrite_instr(instr)
        for block, index in params:
            for source, edge in incoming[block]:
                with builder.before(source, source.terminator):
                    edge.args[index] = self._to_tagged(self._get_exact(edge.args[index]) or edge.args[index])
        apply_replacements(self._function)
        remove_dead_code(self._function)

    def _rewrite_instr(self, instr: Instr) -> None:
        operands = [exact for each in instr.args if (exact := self._get_exact(each))]
        is_exact = bool(operands) and len(operands) == len(instr.args)
        if instr in self._likely_integers:
            self._substitute(instr, self._emit_arithmetic(instr, operands) if is_exact else self._emit_source(instr))
        elif is_exact and instr.op in _COMPARISONS:
            instr.replacement = self._emit_comparison(instr.op, *operands)
        elif is_exact and instr.op in _CONVERSIONS:
            instr.replacement = self._emit_conversion(instr.op, *operands)
        elif is_exact and instr.op is ops.TRUTHY:
            instr.args = operands
            self._builder.append(instr)
        elif is_exact and instr.op is ops.CONVERT and instr.rep is Rep.TAGGED:
            instr.replacement = self._to_tagged(*operands)
        else:
            self._builder.append(instr)

    def _substitute(self, number: Value, exact: Value) -> None:
        """The uses that still need a double convert it."""
        self._exact[number] = exact
        number.replacement = convert(self._builder, exact, Rep.FLOAT, number.kinds)

    def _get_exact(self, value: Value) -> Value | None:
        if value.rep is not Rep.FLOAT:
            return None
        if (number := match_float_constant(value)) is not None:
            return convert(self._builder, value, Rep.TAGGED) if as_integer(number) is None else match_integer(value)
        return self._exact.get(value)

    def _get_bit_count(self, value: Value) -> int:
        """Enough for the magnitude and the sign, if `value` is an int."""
        if (known := match_int_constant(value)) is not None:
            return known.bit_length() + 1
        is_word = value.kinds == model.INTEGRAL32 or get_op(value) in (ops.NARROW32, ops.WRAP, ops.TO_INT32)
        return 33 if is_word and value.rep is Rep.INT else self._bit_counts.get(value, 64)

    def _to_tagged(self, value: Value) -> Value:
        tagged = convert(self._builder, value, Rep.TAGGED)
        if isinstance(tagged, Instr) and value.rep is Rep.INT:
            tagged.attr = self._get_bit_count(value)
        return tagged

    def _call(self, name: str, *operands: Value, kinds: int = model.LIKELY_INTEGER) -> Value:
        return self._builder.invoke(self._core.get_function(name), *map(self._to_tagged, operands), kinds=kinds)

    def _emit_source(self, unboxing: Instr) -> Value:
        (source,) = unboxing.args
        if unboxing.op is ops.CONVERT or source.rep is Rep.INT:
            return source
        number = self._call("toTaggedNumber", source)
        self._unconverted[number] = source
        return number

    def _emit_arithmetic(self, instr: Instr, operands: list[Value]) -> Value:
        op, name = _ARITHMETIC[_get_operation(instr)]
        grows = op is ops.IADD or op is ops.ISUB
        bit_count = max(map(self._get_bit_count, operands)) + grows
        if any(each.rep is Rep.TAGGED for each in operands) or (grows and bit_count > _MAX_BITS):
            result = self._call(name, *operands)
            if op is None:
                self._clamped[result] = self._call("clampTagged", *operands)
            return result
        result = self._builder.emit(op, *operands, kinds=model.LIKELY_INTEGER) if op else operands[0]
        self._bit_counts[result] = bit_count
        return result

    def _emit_comparison(self, op: ops.Op, left: Value, right: Value) -> Value:
        on_ints, name = _COMPARISONS[op]
        if min(map(self._get_bit_count, (left, right))) <= _MAX_BITS:
            left, right = (self._clamped.get(each, each) for each in (left, right))
        if left.rep is right.rep is Rep.INT:
            return self._builder.emit(on_ints, left, right, kinds=model.BOOLEAN)
        if op is ops.FEQ and any(map(match_int_constant, (left, right))):  # Only NaN and the zeros need more.
            return self._builder.emit(ops.IEQ, self._to_tagged(left), self._to_tagged(right), kinds=model.BOOLEAN)
        return self._call(name, left, right, kinds=model.BOOLEAN)

    def _emit_conversion(self, op: ops.Op, value: Value) -> Value:
        if op is ops.FLOAT_TO_INT:
            value = self._clamped.get(value, value)
        if op is ops.TO_INT32 and value in self._unconverted:
            return self._call("optionalToInt32", self._unconverted[value])
        if value.rep is Rep.TAGGED:
            return self._call(_CONVERSIONS[op], value)
        if op is ops.TO_INT32:
            return self._builder.emit(ops.WRAP, value, attr=Storage.I32, kinds=model.LIKELY_INTEGER)
        return value
