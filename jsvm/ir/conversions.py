"""Sets of kinds, the choice of a rep for each, and conversions between reps in typed IR."""

from typing import Protocol

from jsvm.ir import model, ops
from jsvm.ir.arithmetic import as_integer, bits_to_float
from jsvm.ir.graph import HOLE, Constant, Rep, Special, Value, make_bool, make_int, make_unset

FLOAT_HINTS = model.UNKNOWN_NUMBER | model.LIKELY_FRACTION
NUMBER_LIKE = model.NUMBER | model.BOOLEAN | model.NULLISH
FLOAT_SLOT_KINDS = model.NUMBER | model.UNDEFINED | model.HOLE
# By the result of `typeof`.
KINDS_OF_TYPE = {
    "undefined": model.UNDEFINED,
    "boolean": model.BOOLEAN,
    "number": model.NUMBER,
    "bigint": model.BIGINT,
    "string": model.STRING,
    "symbol": model.SYMBOL,
    "function": model.FUNCTION,
    "object": model.NULL | (model.OBJECT & ~model.FUNCTION),
}
FLOAT_HOLE = Constant(bits_to_float(model.FLOAT_HOLE_BITS), Rep.FLOAT64_OR_UNDEFINED, model.HOLE)


class InstrEmitter(Protocol):
    def emit(
        self, op: ops.Op, *args: Value, attr: object = None, rep: Rep | None = None, kinds: int = model.ANY
    ) -> Value: ...


def make_number(value: float, rep: Rep = Rep.FLOAT) -> Constant:
    """NaN is made canonical, because one that was folded from `undefined` still has the bits of `undefined`."""
    kinds = model.LIKELY_FRACTION if as_integer(value) is None else model.LIKELY_INTEGER
    return Constant(value if value == value else bits_to_float(model.NAN_BITS), rep, kinds)


def widen_numbers(kinds: int) -> int:
    """The kinds of numbers overlap, so any of them allows all."""
    return kinds | model.NUMBER if kinds & model.NUMBER else kinds


def meet(kinds: int, limit: int) -> int:
    """The intersection of `kinds` and `limit`."""
    return kinds & widen_numbers(limit)


def is_within(kinds: int, limit: int) -> bool:
    return meet(kinds, limit) == kinds


def choose_signature_rep(kinds: int) -> Rep:
    """For parameters, results and variables. A likely integer stays tagged, which is the fastest form to test."""
    if not kinds & ~model.BOOLEAN:
        return Rep.BOOL
    if kinds & FLOAT_HINTS and not kinds & ~(model.NUMBER | model.UNDEFINED):
        return Rep.FLOAT64_OR_UNDEFINED if kinds & model.UNDEFINED else Rep.FLOAT
    return Rep.TAGGED


def choose_local_rep(kinds: int) -> Rep:
    return Rep.FLOAT if kinds and not kinds & ~model.NUMBER else choose_signature_rep(kinds)


def convert_constant(constant: Constant, rep: Rep) -> Constant:
    value = constant.value
    if isinstance(value, bool):
        return make_bool(value) if rep is Rep.BOOL else Constant(value, rep, constant.kinds)
    if isinstance(value, int | float) and constant.kinds & model.NUMBER:
        return make_int(int(value)) if rep is Rep.INT else make_number(float(value), rep)
    if constant.kinds == model.HOLE and rep in (Rep.TAGGED, Rep.FLOAT64_OR_UNDEFINED):
        return HOLE if rep is Rep.TAGGED else FLOAT_HOLE
    if constant.kinds == model.UNDEFINED and rep is not Rep.INT and rep is not Rep.BOOL:
        bits = Special.UNDEFINED if rep is Rep.TAGGED else bits_to_float(model.FLOAT_UNDEFINED_BITS)
        return Constant(bits, rep, model.UNDEFINED)
    return Constant(value, rep, constant.kinds) if rep is Rep.TAGGED and constant.kinds else make_unset(rep)


def constant_as_number(constant: Constant) -> Constant:
    value = constant.value
    if isinstance(value, int | float):
        return make_number(float(value))
    return make_number(0.0 if value is Special.NULL else float("nan"))


def convert(builder: InstrEmitter, value: Value, rep: Rep, kinds: int = model.ANY) -> Value:
    """The value in that rep, given that it is of these kinds."""
    if value.rep is rep:
        return value
    if isinstance(value, Constant):
        return convert_constant(value, rep)
    limit = {Rep.TAGGED: model.ANY, Rep.BOOL: model.BOOLEAN, Rep.FLOAT64_OR_UNDEFINED: model.NUMBER | model.UNDEFINED}
    return builder.emit(ops.CONVERT, value, rep=rep, kinds=meet(value.kinds, kinds) & limit.get(rep, model.NUMBER))


def as_number(builder: InstrEmitter, value: Value) -> Value:
    if isinstance(value, Constant):
        return constant_as_number(value)
    if not value.kinds & ~model.NUMBER:
        return convert(builder, value, Rep.FLOAT)
    return builder.emit(ops.AS_NUMBER, value, kinds=value.kinds & model.NUMBER or model.LIKELY_INTEGER)
