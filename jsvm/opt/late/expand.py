"""Expands the typed ops into machine ops and calls to the core.

An expansion reads its operands' reps and kinds, so operands are replaced only when all have been expanded. In each,
`x` is the `Expander`, which also expands what it is given to emit.
"""

from collections.abc import Collection

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import model, ops
from jsvm.ir.arithmetic import CONVERSION_BIAS, bits_to_float, float_to_bits
from jsvm.ir.attributes import Flag, Interval
from jsvm.ir.cfg import apply_replacements
from jsvm.ir.conversions import FLOAT_SLOT_KINDS, convert, convert_constant, is_within, make_number
from jsvm.ir.graph import (
    FLOAT_REPS,
    HOLE,
    UNDEFINED,
    Block,
    Constant,
    Function,
    Instr,
    Rep,
    Storage,
    Value,
    get_op,
    make_int,
    make_unset,
)
from jsvm.ir.memory import Access, Cell, Elements
from jsvm.opt.analysis.matching import (
    get_operands,
    is_positive_constant,
    match_int_constant,
    match_integer,
    match_operand,
    match_operands,
    match_optional_number,
)
from jsvm.opt.late import predicates
from jsvm.opt.late.expander import Expander
from jsvm.opt.scalar.peepholes import load_element

_MIN_MODULUS = 64
_INTEGER_OPS: dict[ops.Op | None, ops.Op] = {ops.FADD: ops.IADD, ops.FSUB: ops.ISUB}
_TAGGED_BITS = model.INTEGER_LIMIT.bit_length()
_NARROW = (ops.NARROW32, ops.WRAP, ops.TO_INT32)
_CORE_CALLS = {
    ops.TO_CLAMPED: "toClamped",
    ops.FREM: "floatRemainder",
    ops.IS_INTEGER: "isInteger",
}
_MATH_CALLS = {"round": "mathRound", "integer": "mathInteger", "min": "mathMin", "max": "mathMax", "pow": "mathPow"}

expansion: ops.OpTable[Value] = ops.OpTable()


def expand(function: Function, hot_blocks: Collection[Block], core: CoreLibrary) -> None:
    expansions = {**expansion, **predicates.expansion}
    expander = Expander(function, core, expansions)
    for block in list(function.blocks):
        instrs = block.take_instrs()
        expander.builder.enter(block)
        expander.is_hot = block in hot_blocks
        for instr in instrs:
            expander.builder.span = instr.span
            expander.add(instr)
    apply_replacements(function)


@expansion(*_CORE_CALLS)
def _expand_core_call(x: Expander, instr: Instr, *args: Value) -> Value:
    return x.call(_CORE_CALLS[instr.op], *args)


@expansion(ops.TO_INT32)
def _expand_to_int32(x: Expander, instr: Instr, value: Value) -> Value:
    tagged = match_optional_number(value) if x.is_hot else None
    if tagged is None:
        return x.call("toInt32", value)
    is_integer = x.emit(ops.IS_INTEGER, tagged)
    return x.choose(
        x.emit(ops.BOR, is_integer, x.emit(ops.IEQ, tagged, UNDEFINED)),
        lambda: x.emit(
            ops.SELECT,
            is_integer,
            x.emit(ops.WRAP, x.emit(ops.UNBOX_INTEGER, tagged), attr=Storage.I32, rep=Rep.INT),
            make_int(0),
            rep=Rep.INT,
        ),
        lambda: x.call("toInt32", x.emit(ops.AS_NUMBER, tagged)),
        Rep.INT,
        is_cold=True,
    )


@expansion(ops.FMATH)
def _expand_math(x: Expander, instr: Instr, *args: Value) -> Value:
    return x.call(_MATH_CALLS[instr.get_attr(str)], *args)


@expansion(ops.ASSUME, ops.LIKELY)
def _expand_assume(x: Expander, instr: Instr, value: Value, *condition: Value) -> Value:
    return value


@expansion(ops.UNBOX_INTEGER)
def _expand_unbox_integer(x: Expander, instr: Instr, value: Value) -> Value:
    return x.emit(ops.IADD, value, make_int(-model.INTEGER_BIAS))


@expansion(ops.FITS)
def _expand_fits(x: Expander, instr: Instr, value: Value) -> Value:
    low, high = instr.get_attr(Interval)
    return x.emit(ops.ULE, x.emit(ops.IADD, value, make_int(-low)), make_int(high - low))


def _is_modular_sum(x: Expander, dividend: Value, divisor: Value) -> bool:
    """Whether the remainder is likely that of `(a + b) % m` for `a` and `b` below `m`, and is slow to compute."""
    terms, known = match_operands(dividend, ops.IADD), match_int_constant(divisor)
    if not terms or ops.IMUL in map(get_op, terms) or not x.is_hot or x.builder.function.is_core:
        return False
    return known is None or (known >= _MIN_MODULUS and known.bit_count() > 1)


@expansion(ops.IREM, ops.UREM)
def _expand_remainder(x: Expander, instr: Instr, dividend: Value, divisor: Value) -> Value:
    def divide() -> Value:
        if instr.op is ops.IREM:
            return _expand_divide(x, instr, dividend, divisor)
        return x.builder.emit(ops.UREM, dividend, divisor)

    def subtract() -> Value:
        is_below = x.emit(ops.ILT, dividend, divisor)
        return x.emit(ops.SELECT, is_below, dividend, x.emit(ops.ISUB, dividend, divisor), rep=Rep.INT)

    if not _is_modular_sum(x, dividend, divisor):
        return divide()
    limit = x.emit(ops.IMAX, x.emit(ops.IADD, divisor, divisor), make_int(0))
    return x.choose(x.emit(ops.ULT, dividend, limit), subtract, divide, Rep.INT, is_cold=False)


@expansion(ops.FLOOR_DIV, ops.IDIV)
def _expand_divide(x: Expander, instr: Instr, dividend: Value, divisor: Value) -> Value:
    """Unsigned division by a constant takes half the time, and few values but hashes and differences are negative."""

    def signed() -> Value:
        if instr.op is not ops.FLOOR_DIV:
            return x.builder.emit(instr.op, dividend, divisor)
        sign = x.emit(ops.SAR, dividend, make_int(63))
        return x.emit(ops.IXOR, x.emit(ops.UDIV, x.emit(ops.IXOR, dividend, sign), divisor), sign)

    def unsigned() -> Value:
        return x.builder.emit(ops.UREM if instr.op is ops.IREM else ops.UDIV, dividend, divisor)

    function = x.builder.function
    may_branch = x.is_hot and not function.is_vectorisable and not function.is_core
    if not may_branch or not is_positive_constant(divisor) or get_op(dividend) in (*_NARROW, ops.ISUB):
        return signed()
    return x.choose(x.emit(ops.ILE, make_int(0), dividend), unsigned, signed, Rep.INT, is_cold=True)


def _fits_tagged(value: Value, bits: int) -> bool:
    if bits <= _TAGGED_BITS or value.kinds == model.INTEGRAL32 or get_op(value) in _NARROW:
        return True
    return isinstance(value, Instr) and value.op is ops.LOAD and value.get_attr(Access).storage.size < 8


@expansion(ops.CONVERT)
def _expand_convert(x: Expander, instr: Instr, value: Value) -> Value:
    source, target = value.rep, instr.rep
    bit_count = instr.attr if isinstance(instr.attr, int) else 64
    if source is target or (source, target) == (Rep.FLOAT64_OR_UNDEFINED, Rep.FLOAT):
        return value
    if target is Rep.TAGGED:
        if source is Rep.INT:
            if _fits_tagged(value, bit_count):
                return x.emit(ops.IADD, value, make_int(model.INTEGER_BIAS))
            return x.call("boxInteger", value)
        if source is Rep.FLOAT64_OR_UNDEFINED and value.kinds & ~model.NUMBER:
            return x.call("floatSlotToValue", x.bits(value))
        return x.call("boxBoolean", value) if source is Rep.BOOL else _box_float(x, value)
    if source is Rep.TAGGED:
        if target is Rep.BOOL:
            return x.emit(ops.IEQ, value, make_int(model.TRUE_BITS))
        unboxed = x.call("unboxNumber", value)
        return x.emit(ops.FLOAT_TO_INT, unboxed) if target is Rep.INT else unboxed
    if Rep.BOOL in (source, target):
        return make_unset(target)  # Only on a path that types rule out.
    if source is Rep.INT:
        return _convert_int_to_float(x, value, bit_count)
    if target is Rep.INT:
        return x.emit(ops.FLOAT_TO_INT, value)
    # A NaN that came from arithmetic on undefined still has undefined's bits.
    is_number, nan = x.emit(ops.FEQ, value, value), make_number(bits_to_float(model.NAN_BITS))
    return x.emit(ops.SELECT, is_number, value, nan, attr=Flag.LIKELY, rep=Rep.FLOAT64_OR_UNDEFINED)


def _box_float(x: Expander, value: Value) -> Value:
    """A sum of tagged numbers that may be integers first tries to stay one, as in an interpreter's `a + b`."""
    op = _INTEGER_OPS.get(get_op(value)) if x.is_likely else None
    operands = [each for each in map(_match_tagged_integer, get_operands(value) if op else ()) if each]
    if op is None or len(operands) != 2:
        return x.call("boxFloat", value)
    left, right = operands
    exact = x.emit(op, left, x.emit(ops.UNBOX_INTEGER, right), rep=Rep.TAGGED)
    are_integers = x.emit(ops.IS_INTEGER, x.emit(ops.IAND, x.emit(ops.IAND, left, right), exact, rep=Rep.TAGGED))
    return x.choose(are_integers, lambda: exact, lambda: x.call("boxFloat", value), Rep.TAGGED, is_cold=False)


def _match_tagged_integer(number: Value) -> Value | None:
    """The tagged value that `number` is unboxed from, if that may well be an integer."""
    if isinstance(number, Constant):
        is_integer = match_integer(number) is not None
        return convert_constant(number, Rep.TAGGED) if is_integer else None
    source = match_operand(number, ops.CONVERT) or match_operand(number, ops.AS_NUMBER)
    is_possible = source and source.rep is Rep.TAGGED and source.kinds & model.NUMBER & ~model.LIKELY_FRACTION
    return source if is_possible else None


def _convert_int_to_float(x: Expander, value: Value, bits: int) -> Value:
    # Recomputing from the original double is faster than moving the int back between register files.
    if isinstance(value, Instr) and value.op is ops.FLOAT_TO_INT and value.attr is Flag.EXACT:
        return x.emit(ops.FADD, value.args[0], make_number(0.0))
    if x.is_hot and (original := match_operand(value, ops.TO_INT32)):
        return x.call("toInt32AsFloat", original)
    if 32 < bits <= 52 and x.builder.function.is_vectorisable:
        # Vector units before AVX-512 can't convert 64 bits, but can add to a double's low bits.
        biased = x.emit(ops.BITS_TO_FLOAT, x.emit(ops.IADD, value, make_int(float_to_bits(CONVERSION_BIAS))))
        return x.emit(ops.FSUB, biased, make_number(CONVERSION_BIAS))
    return x.emit(ops.INT_TO_FLOAT, value, attr=Flag.INT32.when(bits <= 32))


@expansion(ops.AS_NUMBER)
def _expand_as_number(x: Expander, instr: Instr, value: Value) -> Value:
    if value.rep is Rep.TAGGED:
        return x.call("unboxNumber" if is_within(value.kinds, FLOAT_SLOT_KINDS) else "simpleToNumber", value)
    if value.rep in FLOAT_REPS:
        return value
    return x.emit(ops.INT_TO_FLOAT, x.emit(ops.BOOL_TO_INT, value) if value.rep is Rep.BOOL else value)


@expansion(ops.TO_INDEX)
def _expand_to_index(x: Expander, instr: Instr, value: Value) -> Value:
    index = x.emit(ops.FLOAT_TO_INT, value)
    return x.emit(ops.SELECT, x.emit(ops.FEQ, x.emit(ops.INT_TO_FLOAT, index), value), index, make_int(-1))


@expansion(ops.UNHOLE)
def _expand_unhole(x: Expander, instr: Instr, value: Value) -> Value:
    is_hole = x.emit(ops.IEQ, x.bits(value), HOLE if value.rep is Rep.TAGGED else make_int(model.FLOAT_HOLE_BITS))
    return x.emit(ops.SELECT, is_hole, convert(x, UNDEFINED, instr.rep), value, rep=instr.rep)


@expansion(ops.ALLOCATE)
def _expand_allocate(x: Expander, instr: Instr) -> Value:
    return x.call("allocate", make_int(instr.get_attr(Cell).size))


@expansion(ops.FIELD)
def _expand_field(x: Expander, instr: Instr, cell: Value) -> Value:
    return x.emit(ops.LOAD, cell, attr=instr.attr, rep=instr.rep)


@expansion(ops.ELEMENT)
def _expand_element(x: Expander, instr: Instr, data: Value, count: Value, index: Value, *sparse: Value) -> Value:
    def outside() -> Value:
        if not sparse:
            return convert(x, UNDEFINED, instr.rep)
        found = x.call("getSparseElement", *sparse)
        return found if instr.rep is Rep.TAGGED else x.call("unboxNumber", found)

    return x.choose(
        x.emit(ops.ULT, index, count), lambda: load_element(x, instr, data, index), outside, instr.rep, is_cold=True
    )


@expansion(ops.PUT_ELEMENT, ops.PUT_ARRAY_ELEMENT)
def _expand_put_element(
    x: Expander, instr: Instr, data: Value, count: Value, index: Value, value: Value, *sparse: Value
) -> Value:
    return x.choose(
        x.emit(ops.ULT, index, count),
        lambda: x.emit(ops.STORE, data, index, value, attr=instr.get_attr(Elements).access),
        lambda: x.call("putElementOutOfBounds", sparse[0], index, sparse[1], x.bits(value)) if sparse else UNDEFINED,
        Rep.VOID,
        is_cold=not sparse or instr.get_attr(Elements).is_presized,
    )


@expansion(ops.PUSH)
def _expand_push(x: Expander, instr: Instr, array: Value, value: Value) -> Value:
    return x.call("pushElement" if instr.get_attr(Elements).may_be_sparse else "pushToDenseArray", array, x.bits(value))


@expansion(ops.SET_LENGTH)
def _expand_set_length(x: Expander, instr: Instr, array: Value, length: Value) -> Value:
    return x.call("setArrayLength", array, length)
