"""Expands the tests of a value's kind, class and truth, and strict equality. `x` is the `Expander`."""

from collections.abc import Callable

from jsvm.ir import model, ops
from jsvm.ir.conversions import FLOAT_SLOT_KINDS, convert, is_within, make_number
from jsvm.ir.graph import (
    FLOAT_REPS,
    Constant,
    Instr,
    Rep,
    Storage,
    Value,
    make_bool,
    make_int,
)
from jsvm.ir.memory import WORD_SIZE, Access
from jsvm.opt.late.expander import Expander

_SPECIAL_BITS = {
    model.HOLE: model.HOLE_BITS,
    model.NULL: model.NULL_BITS,
    model.FALSE: model.FALSE_BITS,
    model.TRUE: model.TRUE_BITS,
    model.UNDEFINED: model.UNDEFINED_BITS,
}
_FLOAT_SLOT_BITS = {model.HOLE: model.FLOAT_HOLE_BITS, model.UNDEFINED: model.FLOAT_UNDEFINED_BITS}
_SPECIAL = sum(_SPECIAL_BITS)
_TEXT_PIECES = (Storage.I64, Storage.U32, Storage.U16, Storage.U8)

expansion: ops.OpTable[Value] = ops.OpTable()


@expansion(ops.IS_KIND)
def _expand_is_kind(x: Expander, instr: Instr, value: Value) -> Value:
    expected, others = value.kinds & instr.get_attr(int), value.kinds & ~instr.get_attr(int)
    if not expected or not others:
        return make_bool(bool(expected))
    if value.rep is Rep.BOOL:
        return value if expected & model.TRUE else x.emit(ops.BNOT, value)
    if _estimate_test_cost(value, others, expected) < _estimate_test_cost(value, expected, others):
        return x.emit(ops.BNOT, _test_kinds(x, value, others, expected))
    return _test_kinds(x, value, expected, others)


def _estimate_test_cost(value: Value, expected: int, others: int) -> int:
    """The approximate number of instructions that `_test_kinds` would emit."""
    cost = 1 if expected & model.NUMBER else 0
    if value.rep is not Rep.TAGGED:
        return cost
    if expected & _SPECIAL:
        cost += (expected & _SPECIAL).bit_count() if others & _SPECIAL else 1
    if expected & model.CELL:
        cost += 4 if others & model.CELL else 2
    return cost


def _test_kinds(x: Expander, value: Value, expected: int, others: int) -> Value:
    table = _SPECIAL_BITS if value.rep is Rep.TAGGED else _FLOAT_SLOT_BITS
    if value.rep is Rep.TAGGED and expected & _SPECIAL and not others & _SPECIAL:
        tests = [x.emit(ops.ULT, value, make_int(model.FIRST_POINTER))]
    else:
        tests = [x.emit(ops.IEQ, x.bits(value), make_int(bits)) for kind, bits in table.items() if expected & kind]
    if expected & model.NUMBER:
        tests.append(x.call("isNumber", value))
    if expected & model.CELL and not others & model.CELL:
        tests.append(x.call("isCell", value))
    elif expected & model.CELL and is_within(value.kinds, model.CELL):
        tests.append(
            x.emit(ops.INE, x.emit(ops.IAND, _load_shape_field(x, value, "kind"), make_int(expected)), make_int(0))
        )
    elif expected & model.CELL:
        tests.append(x.call("isCellOfKind", value, make_int(expected & model.CELL)))
    return x.any_of(tests)


def _load_shape_field(x: Expander, cell: Value, field: str) -> Value:
    shape = x.emit(ops.LOAD, cell, attr=x.core.get_struct("Cell").fields["shape"])
    return x.emit(ops.LOAD, shape, attr=x.core.get_struct("Shape").fields[field])


@expansion(ops.CLASS_OF)
def _expand_class_of(x: Expander, instr: Instr, value: Value) -> Value:
    return _load_shape_field(x, value, "classId")


@expansion(ops.TRUTHY)
def _expand_truthy(x: Expander, instr: Instr, value: Value) -> Value:
    if value.rep is Rep.BOOL:
        return value
    if value.rep is Rep.INT:
        return x.emit(ops.INE, value, make_int(0))
    if value.rep in FLOAT_REPS:
        return x.emit(ops.FLT, make_number(0.0), x.emit(ops.FABS, value))
    if is_within(value.kinds, FLOAT_SLOT_KINDS):
        return x.call("isTruthyNumber", value)
    if is_within(value.kinds, model.STRING | _SPECIAL):
        return x.call("isTruthyStringOrOddball", value)
    return x.call("isTruthyWithBigInts" if value.kinds & model.BIGINT else "isTruthy", value)


@expansion(ops.SAME)
def _expand_same(x: Expander, instr: Instr, left: Value, right: Value) -> Value:
    if {left.rep, right.rep} <= set(FLOAT_REPS):
        both = x.emit(ops.BAND, *(x.emit(ops.IS_KIND, each, attr=model.UNDEFINED) for each in (left, right)))
        return x.emit(ops.BOR, x.emit(ops.FEQ, left, right), both)
    for value, other in ((left, right), (right, left)):
        if x.is_likely and value.rep is Rep.TAGGED and (text := _match_short_text(other)) is not None:
            return _compare_with_text(x, value, other, text)
    if left.kinds & right.kinds & model.BIGINT:
        name = "areBigIntsEqual" if left.kinds | right.kinds == model.BIGINT else "isStrictlyEqualWithBigInts"
    elif not left.kinds & right.kinds & model.STRING:
        name = "isSameNumber"
    elif left.kinds == right.kinds == model.STRING:
        name = "stringsEqual"
    elif model.STRING in (left.kinds, right.kinds):
        name, (left, right) = "isEqualToString", (left, right) if right.kinds == model.STRING else (right, left)
    elif is_within(left.kinds | right.kinds, model.STRING | _SPECIAL):
        name = "isSameStringOrOddball"
    else:
        name = "isStrictlyEqual"
    return x.call(name, convert(x, left, Rep.TAGGED), convert(x, right, Rep.TAGGED))


def _match_short_text(value: Value) -> bytes | None:
    text = value.value if isinstance(value, Constant) else None
    return text.encode() if type(text) is str and text.isascii() and len(text) <= 2 * WORD_SIZE else None


def _compare_with_text(x: Expander, value: Value, literal: Value, text: bytes) -> Value:
    """Tests the length, and then the characters against immediates. A string this short is never a rope."""

    def load_field(name: str) -> Value:
        return x.emit(ops.LOAD, value, attr=x.core.get_struct("StringCell").fields[name], rep=Rep.INT)

    def if_so(condition: Value, then: Callable[[], Value]) -> Value:
        return x.choose(condition, then, lambda: make_bool(False), Rep.BOOL, is_cold=False)

    def compare_narrow() -> Value:
        storage = next(each for each in _TEXT_PIECES if each.size <= len(text))
        data, pieces = load_field("data"), []
        for offset in sorted({0, len(text) - storage.size}):
            expected = int.from_bytes(text[offset : offset + storage.size], "little")
            pieces.append(x.emit(ops.INE, x.emit(ops.LOAD, data, attr=Access(storage, offset)), make_int(expected)))
        return x.emit(ops.BNOT, x.any_of(pieces))

    def compare_characters() -> Value:
        is_narrow = x.emit(ops.IEQ, load_field("wide"), make_int(0))
        return x.choose(is_narrow, compare_narrow, lambda: x.call("stringsEqual", value, literal), Rep.BOOL, True)

    def compare_string() -> Value:
        has_length = x.emit(ops.IEQ, load_field("length"), make_int(len(text)))
        return if_so(has_length, compare_characters) if text else has_length

    if value.kinds == model.STRING:
        return compare_string()
    return if_so(x.emit(ops.IS_KIND, value, attr=model.STRING), compare_string)
