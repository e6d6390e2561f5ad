"""Local rewrites. A rule returns the value that replaces the instruction, or None; it may also edit it in place.

`s` is the `Simplifier`, which also simplifies what a rule emits. Most rules see through conversions: once a
number is `convert` of an int, what uses it can use the int.
"""

from typing import Protocol

from jsvm.ir import folding, model, ops
from jsvm.ir.arithmetic import to_int32, wrap_integer
from jsvm.ir.attributes import Interval
from jsvm.ir.conversions import InstrEmitter, as_number, convert, is_within, make_number, meet
from jsvm.ir.graph import UNDEFINED, Constant, Instr, Rep, Special, Storage, Value, make_bool, make_int
from jsvm.ir.memory import TYPED_ELEMENTS, Access, Cell, Data, Elements
from jsvm.opt.analysis.matching import (
    has_index,
    is_positive_constant,
    match_float_constant,
    match_int_constant,
    match_integer,
    match_integer_quotient,
    match_operand,
    match_operands,
)


class Simplifier(InstrEmitter, Protocol):
    def get_known(self, condition: Value) -> Value: ...


peephole: ops.OpTable[Value | None] = ops.OpTable()

_INTEGER = model.LIKELY_INTEGER
_NUMBER_OR_UNDEFINED = model.NUMBER | model.UNDEFINED
_MAX_FOLDED_INDEX = 1 << 24
_ALWAYS_TRUE = model.OBJECT | model.SYMBOL | model.TRUE
_ALWAYS_FALSE = model.NULLISH | model.FALSE | model.HOLE

_AS_INTEGER_TEST = {ops.FEQ: ops.IEQ, ops.FLT: ops.ILT, ops.FLE: ops.ILE}


def _emit_as_float(s: Simplifier, op: ops.Op, *args: Value) -> Value:
    return convert(s, s.emit(op, *args, kinds=_INTEGER), Rep.FLOAT, _INTEGER)


@peephole(ops.CONVERT)
def _simplify_convert(s: Simplifier, instr: Instr, value: Value) -> Value | None:
    if value.rep is instr.rep or isinstance(value, Constant):
        return convert(s, value, instr.rep)
    if source := match_operand(value, ops.CONVERT):
        return convert(s, source, instr.rep, instr.kinds)
    if instr.rep is Rep.TAGGED and (boxed := match_operand(value, ops.UNBOX_INTEGER)):
        return s.emit(ops.ASSUME, boxed, kinds=_INTEGER)
    instr.kinds = _INTEGER if value.rep is Rep.INT else meet(value.kinds, instr.kinds) or instr.kinds
    return None


@peephole(ops.AS_NUMBER)
def _simplify_as_number(s: Simplifier, instr: Instr, value: Value) -> Value | None:
    if isinstance(value, Constant) or is_within(value.kinds, model.NUMBER):
        return as_number(s, value)
    if value.rep is Rep.BOOL:
        return _emit_as_float(s, ops.BOOL_TO_INT, value)
    source = match_operand(value, ops.CONVERT)
    if source is None and is_within(value.kinds, _NUMBER_OR_UNDEFINED):
        source = match_operand(value, ops.UNHOLE)
    return as_number(s, source) if source and is_within(source.kinds, value.kinds | model.HOLE) else None


@peephole(ops.UNHOLE)
def _simplify_unhole(s: Simplifier, instr: Instr, value: Value) -> Value | None:
    if value.kinds == model.HOLE:
        return convert(s, UNDEFINED, instr.rep)
    return None if value.kinds & model.HOLE else value


@peephole(ops.ASSUME)
def _simplify_assume(s: Simplifier, instr: Instr, value: Value, *condition: Value) -> Value | None:
    is_class_known = not instr.attr or isinstance(value, Constant) or _get_known_class(value) is not None
    if is_class_known and is_within(value.kinds, instr.kinds):
        return value
    if not instr.kinds & model.UNDEFINED and (element := match_operand(value, ops.UNHOLE)):
        instr.args[0] = element
    if condition and isinstance(condition[0], Constant):
        del instr.args[1]
    instr.kinds = meet(value.kinds, instr.kinds) or instr.kinds
    return None


@peephole(ops.IS_KIND)
def _simplify_is_kind(s: Simplifier, instr: Instr, value: Value) -> Value | None:
    kinds = instr.get_attr(int)
    if not value.kinds & kinds or is_within(value.kinds, kinds):
        return make_bool(bool(value.kinds & kinds))
    if source := match_operand(value, ops.CONVERT):
        return s.emit(ops.IS_KIND, source, attr=kinds, kinds=model.BOOLEAN)
    if element := match_operand(value, ops.UNHOLE):
        kinds = kinds | model.HOLE if kinds & model.UNDEFINED else kinds & ~model.HOLE
        return s.emit(ops.IS_KIND, element, attr=kinds, kinds=model.BOOLEAN)
    # Of a test and its opposite, the one for the lowest kind is kept, so that they are shared.
    lowest_kind = value.kinds & -value.kinds
    if not kinds & lowest_kind:
        return s.emit(ops.BNOT, s.emit(ops.IS_KIND, value, attr=~kinds, kinds=model.BOOLEAN), kinds=model.BOOLEAN)
    instr.attr = meet(kinds, value.kinds)
    return None


@peephole(ops.TRUTHY)
def _simplify_truthy(s: Simplifier, instr: Instr, value: Value) -> Value | None:
    value = match_operand(value, ops.CONVERT) or value
    if isinstance(value, Constant):
        is_nan = value.value != value.value
        return make_bool(not value.kinds & _ALWAYS_FALSE and not is_nan and bool(value.value))
    if value.rep is Rep.BOOL:
        return value
    if value.rep is Rep.INT:
        return s.emit(ops.INE, value, make_int(0), kinds=model.BOOLEAN)
    if is_within(value.kinds, _ALWAYS_TRUE | _ALWAYS_FALSE):
        return s.emit(ops.IS_KIND, value, attr=_ALWAYS_TRUE, kinds=model.BOOLEAN)
    instr.args[0] = value
    return None


@peephole(ops.SAME)
def _simplify_same(s: Simplifier, instr: Instr, left: Value, right: Value) -> Value | None:
    shared = meet(left.kinds, right.kinds)
    if not shared:
        return make_bool(False)
    for one, other in ((left, right), (right, left)):
        if one.kinds in (model.UNDEFINED, model.NULL, model.TRUE, model.FALSE):
            return s.emit(ops.IS_KIND, other, attr=one.kinds, kinds=model.BOOLEAN)
    if not shared & model.UNDEFINED and not (left.kinds | right.kinds) & model.NUMBER:
        left, right = instr.args = [match_operand(each, ops.UNHOLE) or each for each in (left, right)]
    if is_within(left.kinds | right.kinds, _NUMBER_OR_UNDEFINED) and not shared & model.UNDEFINED:
        return s.emit(ops.FEQ, as_number(s, left), as_number(s, right), kinds=model.BOOLEAN)
    if left.rep is right.rep is Rep.BOOL:
        return s.emit(ops.BNOT, s.emit(ops.BXOR, left, right, kinds=model.BOOLEAN), kinds=model.BOOLEAN)
    # Tagged numbers are canonical, so only NaN and the zeros are equal in some other way than by their bits.
    for one, other in ((left, right), (right, left)):
        if match_float_constant(one) == 0 and other.rep is Rep.TAGGED:
            zeros = (s.emit(ops.IEQ, other, convert(s, make_number(each), Rep.TAGGED)) for each in (0.0, -0.0))
            return s.emit(ops.BOR, *zeros, kinds=model.BOOLEAN)
    has_ordinary_constant = any(abs(match_float_constant(each) or 0) > 0 for each in (left, right))
    if has_ordinary_constant or not shared & (model.NUMERIC | model.STRING):
        return s.emit(ops.IEQ, convert(s, left, Rep.TAGGED), convert(s, right, Rep.TAGGED), kinds=model.BOOLEAN)
    return None


@peephole(ops.CLASS_OF)
def _simplify_class_of(s: Simplifier, instr: Instr, value: Value) -> Value | None:
    known = _get_known_class(value)
    return None if known is None else make_int(known)


def _get_known_class(value: Value) -> int | None:
    if isinstance(value, Constant) and isinstance(value.value, Data):
        return value.value.class_number
    return value.get_attr(Cell).class_number if isinstance(value, Instr) and value.op is ops.ALLOCATE else None


@peephole(ops.IS_INTEGER)
def _simplify_is_integer(s: Simplifier, instr: Instr, value: Value) -> Value | None:
    if known := match_integer(value):
        return s.emit(
            ops.FITS, known, attr=Interval(-model.INTEGER_LIMIT, model.INTEGER_LIMIT - 1), kinds=model.BOOLEAN
        )
    instr.args[0] = match_operand(value, ops.UNHOLE) or value
    return None


@peephole(ops.UNBOX_INTEGER)
def _simplify_unbox_integer(s: Simplifier, instr: Instr, value: Value) -> Value | None:
    instr.args[0] = match_operand(value, ops.UNHOLE) or value
    return match_integer(value)


@peephole(ops.FITS)
def _simplify_fits(s: Simplifier, instr: Instr, value: Value) -> Value | None:
    known = match_int_constant(value)
    return None if known is None else make_bool(Interval(known, known) <= instr.get_attr(Interval))


@peephole(ops.TO_INT32)
def _simplify_to_int32(s: Simplifier, instr: Instr, value: Value) -> Value | None:
    if (known := match_float_constant(value)) is not None:
        return make_int(to_int32(known))
    if source := match_operand(value, ops.FTRUNC):
        return s.emit(ops.TO_INT32, source, kinds=_INTEGER)
    exact = match_integer(value)
    division = match_integer_quotient(value)
    if division and is_positive_constant(division[1]):
        exact = s.emit(ops.IDIV, *division, kinds=_INTEGER)
    return exact and s.emit(ops.WRAP, exact, attr=Storage.I32, kinds=_INTEGER)


@peephole(ops.TO_CLAMPED)
def _simplify_to_clamped(s: Simplifier, instr: Instr, value: Value) -> Value | None:
    exact = match_integer(value)
    if division := match_integer_quotient(value):
        dividend, divisor = division[0], match_int_constant(division[1]) or 0
        if divisor > 1 and divisor.bit_count() == 1:
            # Rounds half to even: the quotient's low bit decides whether a half carries.
            shift = make_int(divisor.bit_length() - 1)
            is_odd = s.emit(ops.IAND, s.emit(ops.SAR, dividend, shift), make_int(1))
            bias = s.emit(ops.IADD, is_odd, make_int(divisor // 2 - 1))
            exact = s.emit(ops.SAR, s.emit(ops.IADD, dividend, bias), shift)
    return exact and s.emit(ops.IMIN, s.emit(ops.IMAX, exact, make_int(0)), make_int(255))


@peephole(ops.TO_INDEX, ops.FLOAT_TO_INT)
def _simplify_to_index(s: Simplifier, instr: Instr, value: Value) -> Value | None:
    return match_integer(value)


@peephole(ops.FFLOOR, ops.FCEIL, ops.FTRUNC)
def _simplify_round(s: Simplifier, instr: Instr, value: Value) -> Value | None:
    return value if match_integer(value) else None


@peephole(ops.FMATH)
def _simplify_math(s: Simplifier, instr: Instr, *values: Value) -> Value | None:
    exact = [known for value in values if (known := match_integer(value))]
    if len(exact) < len(values) or instr.attr == "pow":
        return None
    return values[0] if len(values) == 1 else _emit_as_float(s, ops.IMIN if instr.attr == "min" else ops.IMAX, *exact)


@peephole(ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV, ops.FREM, ops.FNEG)
def _simplify_float_arithmetic(s: Simplifier, instr: Instr, *values: Value) -> Value | None:
    known = [match_float_constant(value) for value in values]
    return None if None in known else make_number(folding.NUMBER_OPS[instr.op](*known))


@peephole(*_AS_INTEGER_TEST)
def _simplify_float_test(s: Simplifier, instr: Instr, left: Value, right: Value) -> Value | None:
    on_ints, test = _AS_INTEGER_TEST[instr.op], folding.COMPARISONS[instr.op]
    first, second = match_float_constant(left), match_float_constant(right)
    if first is not None and second is not None:
        return make_bool(test(first, second))
    exact_left, exact_right = match_integer(left), match_integer(right)
    return s.emit(on_ints, exact_left, exact_right, kinds=model.BOOLEAN) if exact_left and exact_right else None


@peephole(ops.IADD, ops.ISUB, ops.IMUL, ops.IAND, ops.IOR, ops.IXOR, ops.SAR, ops.IMIN, ops.IMAX)
def _simplify_integer_arithmetic(s: Simplifier, instr: Instr, left: Value, right: Value) -> Value | None:
    op, first, second = instr.op, match_int_constant(left), match_int_constant(right)
    if first is not None and second is not None:
        return make_int(wrap_integer(folding.INTEGER_OPS[op](first, second), 64))
    if first is not None and op not in (ops.ISUB, ops.SAR):
        return s.emit(op, right, left, attr=instr.attr, kinds=instr.kinds)
    if second is None:
        return None
    if op is ops.ISUB:
        return s.emit(ops.IADD, left, make_int(wrap_integer(-second, 64)), attr=instr.attr, kinds=instr.kinds)
    if (second == 0 and op in (ops.IADD, ops.IOR, ops.IXOR, ops.SAR)) or (second == 1 and op is ops.IMUL):
        return left
    if op is ops.IADD and isinstance(left, Instr) and left.op is op and (inner := match_int_constant(left.args[1])):
        return s.emit(op, left.args[0], make_int(wrap_integer(inner + second, 64)), kinds=instr.kinds)
    return None


@peephole(ops.UDIV, ops.IDIV)
def _simplify_divide(s: Simplifier, instr: Instr, dividend: Value, divisor: Value) -> Value | None:
    return dividend if match_int_constant(divisor) == 1 else None


@peephole(ops.IEQ, ops.INE, ops.ILT, ops.ILE, ops.ULT)
def _simplify_integer_test(s: Simplifier, instr: Instr, left: Value, right: Value) -> Value | None:
    first, second = match_int_constant(left), match_int_constant(right)
    if first is not None and second is not None:
        return make_bool(folding.COMPARISONS[instr.op](first, second))
    if instr.op is ops.IEQ and isinstance(left, Constant) and isinstance(right, Constant):
        return make_bool(left.value is right.value) if isinstance(left.value, Data | Special) else None
    return make_bool(instr.op in (ops.IEQ, ops.ILE)) if left is right else None


@peephole(ops.WRAP)
def _simplify_wrap(s: Simplifier, instr: Instr, value: Value) -> Value | None:
    storage = instr.get_attr(Storage)
    if (known := match_int_constant(value)) is not None:
        return make_int(wrap_integer(known, 8 * storage.size, storage.is_signed))
    if (
        isinstance(value, Instr)
        and value.op is ops.WRAP
        and value.get_attr(Storage).size >= storage.size
        and value.rep is Rep.INT
    ):
        return s.emit(ops.WRAP, value.args[0], attr=storage, kinds=instr.kinds)
    return value if storage is Storage.I32 and match_operand(value, ops.NARROW32) else None


@peephole(ops.NARROW32)
def _simplify_narrow32(s: Simplifier, instr: Instr, *values: Value) -> Value | None:
    for index, value in enumerate(values):
        if isinstance(value, Instr) and value.op is ops.WRAP and value.get_attr(Storage).size == 4:
            instr.args[index] = value.args[0]
    if instr.attr in (ops.IOR, ops.IXOR, ops.SHL, ops.SAR, ops.SHR) and match_int_constant(values[1]) == 0:
        return s.emit(ops.WRAP, instr.args[0], attr=Storage.I32, kinds=_INTEGER)
    return None


@peephole(ops.LIKELY)
def _simplify_likely(s: Simplifier, instr: Instr, value: Value) -> Value | None:
    known = s.get_known(value)
    return known if isinstance(known, Constant) else None


@peephole(ops.BNOT)
def _simplify_not(s: Simplifier, instr: Instr, value: Value) -> Value | None:
    return make_bool(value.value is not True) if isinstance(value, Constant) else match_operand(value, ops.BNOT)


@peephole(ops.BAND, ops.BOR)
def _simplify_logical(s: Simplifier, instr: Instr, left: Value, right: Value) -> Value | None:
    neutral = instr.op is ops.BAND
    for one, other in ((left, right), (right, left)):
        if isinstance(one, Constant):
            return other if one.value is neutral else one
    if (
        (first := match_operands(left, ops.ILT))
        and (second := match_operands(right, ops.ILT))
        and first[1] is second[1]
    ):
        decisive = s.emit(ops.IMAX if instr.op is ops.BAND else ops.IMIN, first[0], second[0], kinds=_INTEGER)
        return s.emit(ops.ILT, decisive, first[1], kinds=model.BOOLEAN)
    return left if left is right else None


@peephole(ops.SELECT)
def _simplify_select(s: Simplifier, instr: Instr, condition: Value, then: Value, otherwise: Value) -> Value | None:
    if isinstance(known := s.get_known(condition), Constant):
        return then if known.value is True else otherwise
    if (first := match_operands(then, ops.IADD)) and (second := match_operands(otherwise, ops.IADD)):
        step = match_int_constant(first[1])
        if step is not None and step == match_int_constant(second[1]):
            chosen = s.emit(ops.SELECT, condition, first[0], second[0], kinds=_INTEGER)
            return s.emit(ops.IADD, chosen, first[1], kinds=instr.kinds)
    return None


@peephole(ops.GUARD)
def _simplify_guard(s: Simplifier, instr: Instr, checkpoint: Value, *conditions: Value) -> Value | None:
    known = [s.get_known(condition) for condition in conditions]
    if any(isinstance(each, Constant) and each.value is True for each in known):
        return UNDEFINED
    if len(known) == 2 and isinstance(known[1], Constant):
        del instr.args[2]
    return None


@peephole(ops.LOAD, ops.STORE, ops.FIELD)
def _simplify_address(s: Simplifier, instr: Instr, base: Value, *rest: Value) -> Value | None:
    access = instr.get_attr(Access)
    if instr.op is ops.FIELD and isinstance(base, Constant):
        instr.op = ops.LOAD  # A static object's header is set at some point during start-up.
    index = match_int_constant(rest[0]) if has_index(instr) else None
    if index is not None and abs(index) < _MAX_FOLDED_INDEX:
        instr.attr = access = access._replace(offset=access.offset + index * access.storage.size)
        del instr.args[1]
    if isinstance(base, Instr) and base.op is ops.IADD and (offset := match_int_constant(base.args[1])) is not None:
        instr.attr = access._replace(offset=access.offset + offset)
        instr.args[0] = base.args[0]
    return None


def load_element(s: InstrEmitter, element: Instr, data: Value, index: Value) -> Value:
    """What `element` gives when its index is in bounds."""
    access, stored = element.get_attr(Elements).access, element.get_attr(Elements).kinds
    if not stored & model.HOLE and access.alias_class.is_within(TYPED_ELEMENTS):
        return convert(s, s.emit(ops.LOAD, data, index, attr=access, rep=access.storage.rep, kinds=stored), element.rep)
    kinds = stored & (element.kinds | model.HOLE | model.NUMBER)
    loaded = s.emit(ops.LOAD, data, index, attr=access, rep=element.rep, kinds=kinds)
    return s.emit(ops.UNHOLE, loaded, rep=element.rep, kinds=element.kinds) if kinds & model.HOLE else loaded


def _is_inside(count: Value, index: Value) -> bool:
    length, position = match_int_constant(count), match_int_constant(index)
    return length is not None and position is not None and 0 <= position < length


@peephole(ops.ELEMENT)
def _simplify_element(
    s: Simplifier, instr: Instr, data: Value, count: Value, index: Value, *sparse: Value
) -> Value | None:
    return load_element(s, instr, data, index) if _is_inside(count, index) else None


@peephole(ops.PUT_ELEMENT, ops.PUT_ARRAY_ELEMENT)
def _simplify_put_element(
    s: Simplifier, instr: Instr, data: Value, count: Value, index: Value, *rest: Value
) -> Value | None:
    return (
        s.emit(ops.STORE, data, index, rest[0], attr=instr.get_attr(Elements).access)
        if _is_inside(count, index)
        else None
    )
