"""Rules for tests, conversions and operators. Unless its operands are simple, an operator calls the runtime."""

import math

from jsvm.infer import types
from jsvm.infer.analysis import Analysis, RuleTable
from jsvm.infer.heap import Lookup
from jsvm.infer.objects import AbstractObject, get_field_key
from jsvm.infer.proxies import find_proxies
from jsvm.infer.rules.calls import call_operator
from jsvm.infer.specializations import Node
from jsvm.infer.types import Type
from jsvm.ir import folding, model, ops
from jsvm.ir.attributes import Requirement
from jsvm.ir.conversions import KINDS_OF_TYPE, NUMBER_LIKE
from jsvm.ir.numeric_operators import NUMERIC_OPERATORS

rule = RuleTable()

_MAX_FOLDED_STRING = 200
_MAX_EXACT_DIVISOR = 8  # `length / 4` is usually meant to be whole, and `x / 255` is not.

_BITWISE = (ops.BIT_AND, ops.BIT_OR, ops.BIT_XOR, ops.SHIFT_LEFT, ops.SHIFT_RIGHT, ops.SHIFT_RIGHT_UNSIGNED)
# The name of each in runtime/operators.js.
_COMPARISONS = {
    ops.LESS: "less",
    ops.LESS_EQUAL: "lessEqual",
    ops.GREATER: "greater",
    ops.GREATER_EQUAL: "greaterEqual",
}
# Between values of one of these sets, == converts nothing, and null doesn't meet undefined.
_NEVER_CONVERTED = (
    *(kinds | model.UNDEFINED for kinds in (model.NUMBER, model.BIGINT, model.STRING, model.BOOLEAN, model.OBJECT)),
    model.OBJECT | model.NULL,
)
_ROUNDING = ("floor", "ceil", "trunc", "round", "integer")
_SELECTING = (*_ROUNDING, "min", "max")  # Given integers, these return one of them.


@rule(ops.IS)
def _infer_is(analysis: Analysis, node: Node, value: Type) -> Type:
    return types.of_truth(value.kinds & node.instr.get_attr(int), value.kinds & ~node.instr.get_attr(int))


@rule(ops.NARROW)
def _infer_narrow(analysis: Analysis, node: Node, value: Type) -> Type:
    return value.only(node.instr.get_attr(int))


@rule(ops.REQUIRE)
def _infer_require(analysis: Analysis, node: Node, value: Type) -> Type:
    return value.only(node.instr.get_attr(Requirement).kinds)


@rule(ops.NARROW_TRUTH)
def _infer_narrow_truth(analysis: Analysis, node: Node, value: Type) -> Type:
    return value.truthy() if node.instr.attr else value.falsy()


@rule(ops.NARROW_BY_PROPERTY)
def _infer_narrow_by_property(analysis: Analysis, node: Node, value: Type, key: Type, other: Type) -> Type:
    heap, name, is_equal = analysis.heap, key.sole_key, node.instr.attr
    assert name is not None

    def may_pass(start: AbstractObject) -> bool:
        found = Lookup()
        heap.lookup(start, get_field_key(name), found)
        loaded = found.values.join(types.UNDEFINED) if found.may_miss else found.values
        outcomes = _compare_strictly(analysis, loaded, other).kinds if loaded.kinds else 0
        return bool(found.getters.kinds or outcomes & (model.TRUE if is_equal else model.FALSE))

    if find_proxies(heap, value, includes_prototypes=True).kinds:
        return value
    kinds = sum(kinds for kinds, prototype in heap.get_wrapper_prototypes(value.kinds) if may_pass(prototype))
    objects = [each for each in value.ordered if each.is_unknown or may_pass(each)]
    return value.only(kinds).join(types.of_objects(objects))


@rule(ops.LIKELY)
def _infer_likely(analysis: Analysis, node: Node, truth: Type) -> Type:
    return truth


@rule(ops.NOT)
def _infer_not(analysis: Analysis, node: Node, value: Type) -> Type:
    return types.of_truth(value.falsy().kinds, value.truthy().kinds)


@rule(ops.TYPEOF)
def _infer_typeof(analysis: Analysis, node: Node, value: Type) -> Type:
    return types.union(types.of_key(name) for name, kinds in KINDS_OF_TYPE.items() if value.kinds & kinds)


def as_number(value: Type) -> Type:
    """ToNumber of the part that needs no call. The NaN of `undefined` is no hint that the rest are fractions."""
    number = value.only(model.NUMBER)
    if value.kinds in (model.TRUE, model.FALSE, model.NULL):
        return types.of_number(float(value.kinds == model.TRUE))
    return number.join(types.INTEGER) if value.kinds & NUMBER_LIKE & ~model.NUMBER else number


@rule(ops.TO_NUMBER, ops.TO_NUMERIC)
def _infer_to_number(analysis: Analysis, node: Node, value: Type) -> Type:
    kinds, name = (model.NUMBER, "toNumber") if node.instr.op is ops.TO_NUMBER else (model.NUMERIC, "toNumeric")
    result = as_number(value).join(value.only(kinds))
    other = value.without(NUMBER_LIKE | kinds)
    if not other.kinds:
        return result
    converted = call_operator(analysis, node, name, other).only(kinds)
    # Where numbers arrive too, the other kinds are probably imprecision, and must not affect the estimate.
    return result.join(converted.without(model.NUMBER).join(types.INTEGER) if value.kinds & model.NUMBER else converted)


@rule(ops.TO_STRING)
def _infer_to_string(analysis: Analysis, node: Node, value: Type) -> Type:
    other = value.without(model.STRING)
    converted = call_operator(analysis, node, "toString", other) if other.kinds else types.NOTHING
    return value.join(converted).only(model.STRING)


@rule(ops.TO_KEY)
def _infer_to_key(analysis: Analysis, node: Node, value: Type) -> Type:
    other = value.only(model.OBJECT | model.BIGINT)
    converted = call_operator(analysis, node, "toPrimitiveKey", other, types.BOOLEAN) if other.kinds else types.NOTHING
    return value.join(converted).without(model.OBJECT | model.BIGINT)


def _estimate_number_kind(*operands: Type) -> Type:
    kinds = 0
    for operand in operands:
        kinds |= operand.kinds
    if kinds & model.LIKELY_FRACTION:
        return types.FRACTION
    return types.NUMBER if kinds & model.UNKNOWN_NUMBER else types.INTEGER


@rule(ops.SUBTRACT, ops.MULTIPLY, ops.DIVIDE, ops.REMAINDER, ops.NEGATE, *_BITWISE)
def _infer_arithmetic(analysis: Analysis, node: Node, *operands: Type) -> Type:
    return _get_arithmetic_type(node.instr.op, *operands)


def _get_arithmetic_type(op: ops.Op, *operands: Type) -> Type:
    """The result of `op` on numbers. `math` stands for its function "pow"."""
    if op is ops.MATH:
        return _get_math_type("pow", *operands)
    numbers = [operand.sole_number for operand in operands]
    if None not in numbers:
        return types.of_number(folding.NUMBER_OPS[op](*numbers))
    if op in _BITWISE:
        return types.INTEGRAL32
    if op is ops.DIVIDE:
        is_large = numbers[1] is not None and abs(numbers[1]) > _MAX_EXACT_DIVISOR
        return _estimate_number_kind(*operands, types.FRACTION if is_large else types.NUMBER)
    is_whole = op is ops.REMAINDER and _estimate_number_kind(*operands) is types.NUMBER
    return types.INTEGER if is_whole else _estimate_number_kind(*operands)


@rule(ops.NUMERIC)
def _infer_numeric(analysis: Analysis, node: Node, *operands: Type) -> Type:
    op, bigint_function, implicit_operand = NUMERIC_OPERATORS[node.instr.get_attr(str)]
    implicit = [] if implicit_operand is None else [types.of_bigint(implicit_operand)]
    result = _get_bigint_type(op, *operands, *implicit) if bigint_function else types.NOTHING
    numbers = [operand.only(model.NUMBER) for operand in operands]
    if implicit_operand is not None:
        numbers.append(types.of_number(float(implicit_operand)))
    return result.join(_get_arithmetic_type(op, *numbers)) if all(each.kinds for each in numbers) else result


def _get_bigint_type(op: ops.Op, *operands: Type) -> Type:
    """The result of `op` where all operands are BigInts."""
    if not may_be_bigints(*operands):
        return types.NOTHING
    known = [operand.bigint for operand in operands if operand.bigint is not None]
    result = folding.fold_bigints(op, *known) if len(known) == len(operands) else None
    return types.BIGINT if result is None else types.of_bigint(result)


def may_be_bigints(*operands: Type) -> bool:
    return all(operand.kinds & model.BIGINT for operand in operands)


@rule(ops.MATH)
def _infer_math(analysis: Analysis, node: Node, *operands: Type) -> Type:
    return _get_math_type(node.instr.get_attr(str), *operands)


def _get_math_type(name: str, *operands: Type) -> Type:
    numbers = [operand.sole_number for operand in operands]
    if None not in numbers and (result := folding.MATH[name](*numbers)) is not None:
        return types.of_number(result)
    if name in ("clz32", "imul") or (name in _SELECTING and all(each.kinds == model.INTEGRAL32 for each in operands)):
        return types.INTEGRAL32
    if name in _ROUNDING:
        return types.INTEGER
    if name in ("min", "max"):
        # An infinity that starts a search for the least or greatest is never the result.
        return _estimate_number_kind(*(each for each in operands if not math.isinf(each.sole_number or 0)))
    if name in ("sqrt", "fround"):
        return types.FRACTION
    return _estimate_number_kind(*operands, types.NUMBER) if name == "pow" else _estimate_number_kind(*operands)


def needs_runtime(left: Type, right: Type) -> bool:
    kinds = left.kinds | right.kinds
    return bool(kinds & ~NUMBER_LIKE) and kinds != model.BIGINT


@rule(ops.ADD)
def _infer_add(analysis: Analysis, node: Node, left: Type, right: Type) -> Type:
    result = _get_bigint_type(ops.ADD, left, right)
    if left.kinds & NUMBER_LIKE and right.kinds & NUMBER_LIKE:
        result = result.join(_get_arithmetic_type(ops.ADD, as_number(left), as_number(right)))
    if left.kinds == right.kinds == model.STRING:
        first, second = left.sole_string, right.sole_string
        if first is None or second is None or len(first + second) > _MAX_FOLDED_STRING:
            return types.STRING
        return types.of_key(first + second)
    return result.join(call_operator(analysis, node, "add", left, right)) if needs_runtime(left, right) else result


@rule(*_COMPARISONS)
def _infer_compare(analysis: Analysis, node: Node, left: Type, right: Type) -> Type:
    name, compare = _COMPARISONS[node.instr.op], folding.COMPARISONS[node.instr.op]
    if left.sole_number is not None and right.sole_number is not None:
        return types.TRUE if compare(left.sole_number, right.sole_number) else types.FALSE
    if needs_runtime(left, right):
        call_operator(analysis, node, name, left, right)
    return types.BOOLEAN


@rule(ops.STRICT_EQUAL)
def _infer_strict_equal(analysis: Analysis, node: Node, left: Type, right: Type) -> Type:
    return _compare_strictly(analysis, left, right)


def _compare_strictly(analysis: Analysis, left: Type, right: Type) -> Type:
    analysis.heap.note_comparison(left, right)
    is_decided = _is_one_value(left) and _is_one_value(right)
    may_be_unknown = left.kinds & right.kinds & (left.saturated | right.saturated)
    may_be_same_object = (may_be_unknown and not is_decided) or analysis.heap.stubs.may_be_same(left, right)
    may_match = may_be_same_object or _may_be_equal_primitives(left, right)
    return types.of_truth(may_match, not (may_match and is_decided))


def _may_be_equal_primitives(left: Type, right: Type) -> bool:
    shared = left.kinds & right.kinds
    if shared & (model.NULLISH | model.BOOLEAN | model.BIGINT | model.HOLE | model.STATIC_ERROR):
        return True
    have_numbers = left.kinds & model.NUMBER and right.kinds & model.NUMBER
    if have_numbers and (left.number is None or right.number is None or left.number == right.number):
        return True
    if shared & model.STRING and (left.strings is None or right.strings is None or left.strings & right.strings):
        return True
    return any(symbol in right.symbols for symbol in left.symbols)


def _is_one_value(value: Type) -> bool:
    if value.sole_object is not None:
        return value.sole_object.static is not None
    is_special = value.kinds in (model.UNDEFINED, model.NULL, model.TRUE, model.FALSE, model.HOLE)
    return is_special or value.sole_number is not None or value.sole_key is not None


def is_loosely_strict(left: Type, right: Type) -> bool:
    """Whether == on these is the same as ===."""
    return any(left.is_within(kinds) and right.is_within(kinds) for kinds in _NEVER_CONVERTED)


@rule(ops.LOOSE_EQUAL)
def _infer_loose_equal(analysis: Analysis, node: Node, left: Type, right: Type) -> Type | None:
    if is_loosely_strict(left, right):
        return _compare_strictly(analysis, left, right)
    if needs_runtime(left, right):
        call_operator(analysis, node, "looseEqual", left, right)
    return types.BOOLEAN
