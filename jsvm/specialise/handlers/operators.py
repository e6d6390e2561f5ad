"""Tests, conversions and operators. Arithmetic is on doubles here; the optimiser finds the integers."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from jsvm.infer import types
from jsvm.infer.rules.operators import is_loosely_strict, may_be_bigints, needs_runtime
from jsvm.infer.specializations import Node
from jsvm.infer.types import Type
from jsvm.ir import model, ops
from jsvm.ir.attributes import Requirement
from jsvm.ir.conversions import KINDS_OF_TYPE, NUMBER_LIKE, make_number, meet
from jsvm.ir.entities import BigInt
from jsvm.ir.graph import Constant, Rep, Storage, Value, make_bool, make_int
from jsvm.ir.numeric_operators import NUMERIC_OPERATORS
from jsvm.specialise.emitter import Arm, Emitter, HandlerTable, Operand
from jsvm.specialise.handlers.calls import call_operator

handler = HandlerTable()

_FLOAT_OPS = {
    ops.SUBTRACT: ops.FSUB,
    ops.MULTIPLY: ops.FMUL,
    ops.DIVIDE: ops.FDIV,
    ops.REMAINDER: ops.FREM,
    ops.NEGATE: ops.FNEG,
}
_BIT_OPS = {
    ops.BIT_AND: ops.IAND,
    ops.BIT_OR: ops.IOR,
    ops.BIT_XOR: ops.IXOR,
    ops.SHIFT_LEFT: ops.SHL,
    ops.SHIFT_RIGHT: ops.SAR,
    ops.SHIFT_RIGHT_UNSIGNED: ops.SHR,
}
_MATH_OPS = {"floor": ops.FFLOOR, "ceil": ops.FCEIL, "trunc": ops.FTRUNC, "abs": ops.FABS, "sqrt": ops.FSQRT}
# (the machine's comparison, whether the operands change places)
_COMPARISONS = {
    ops.LESS: (ops.FLT, False),
    ops.LESS_EQUAL: (ops.FLE, False),
    ops.GREATER: (ops.FLT, True),
    ops.GREATER_EQUAL: (ops.FLE, True),
}


@handler(ops.IS)
def _emit_is(e: Emitter, node: Node, tested: Operand) -> Value:
    return e.is_kind(tested, node.instr.get_attr(int))


@handler(ops.NARROW, ops.NARROW_TRUTH)
def _emit_narrow(e: Emitter, node: Node, operand: Operand) -> Value:
    return e.narrow(operand, node.type).value


@handler(ops.NARROW_BY_PROPERTY)
def _emit_narrow_by_property(e: Emitter, node: Node, operand: Operand, *_: Operand) -> Value:
    return e.narrow(operand, node.type, pins_class=not operand.type.objects <= node.type.objects).value


@handler(ops.REQUIRE)
def _emit_require(e: Emitter, node: Node, operand: Operand) -> Value | None:
    kinds, fault = node.instr.get_attr(Requirement)
    arms = [(operand.type.only(kinds), _get_value), (operand.type.without(kinds), lambda _: e.fail(fault))]
    return e.dispatch(operand, arms, node.type, cold_kinds=~kinds)


def _get_value(operand: Operand) -> Value:
    return operand.value


@handler(ops.LIKELY)
def _emit_likely(e: Emitter, node: Node, operand: Operand) -> Value:
    return e.emit(ops.LIKELY, e.to_boolean(operand), rep=Rep.BOOL, kinds=model.BOOLEAN)


@handler(ops.NOT)
def _emit_not(e: Emitter, node: Node, operand: Operand) -> Value:
    return e.test(ops.BNOT, e.to_boolean(operand))


@handler(ops.TYPEOF)
def _emit_typeof(e: Emitter, node: Node, operand: Operand) -> Value | None:
    def name(text: str, _: Operand) -> Value:
        return Constant(text, kinds=model.STRING)

    arms = [(operand.type.only(kinds), partial(name, text)) for text, kinds in KINDS_OF_TYPE.items()]
    return e.dispatch(operand, arms, node.type)


def to_number(e: Emitter, node: Node, operand: Operand, *extra_arguments: Operand) -> Value | None:
    """`extra_arguments` follow the operand if the node's runtime operator is called."""
    simple = operand.type.only(NUMBER_LIKE)

    def call_runtime(other: Operand) -> Value | None:
        converted = call_operator(e, node, other, *extra_arguments)
        return converted and e.convert(converted, Rep.FLOAT)

    arms = [(simple, e.to_float), (operand.type.without(NUMBER_LIKE), call_runtime)]
    result = (
        node.type if node.instr.op in (ops.TO_NUMBER, ops.TO_NUMERIC) else simple.only(model.NUMBER).join(types.INTEGER)
    )
    if node.instr.op is ops.TO_NUMBER and not e.specialization.is_runtime and operand.type.kinds & model.STRING:
        return e.dispatch(operand, arms, result)  # A unary plus is there to convert strings.
    if simple.kinds & model.NUMBER and simple.kinds & model.BOOLEAN and operand.type.kinds & model.STRING:
        # So many kinds mean that the type is imprecise, and only numbers are likely.
        arms[:1] = [(simple.only(model.NUMBER), e.to_float), (simple.without(model.NUMBER), e.to_float)]
        return e.dispatch(operand, arms, result, cold_kinds=~model.NUMBER)
    return e.dispatch(operand, arms, result, cold_kinds=~NUMBER_LIKE if simple.kinds & model.NUMBER else 0)


handler(ops.TO_NUMBER)(to_number)


@handler(ops.TO_NUMERIC)
def _emit_to_numeric(e: Emitter, node: Node, operand: Operand) -> Value | None:
    if not node.type.kinds & model.BIGINT:
        return to_number(e, node, operand)
    ready = NUMBER_LIKE | model.BIGINT
    arms: list[tuple[Type, Arm]] = [
        (operand.type.only(model.NUMERIC), _get_value),
        (operand.type.only(ready & ~model.NUMERIC), e.to_float),
        (operand.type.without(ready), partial(call_operator, e, node)),
    ]
    return e.dispatch(operand, arms, node.type, cold_kinds=~model.NUMERIC if operand.type.kinds & model.NUMERIC else 0)


@handler(ops.TO_STRING, ops.TO_KEY)
def _emit_to_primitive(e: Emitter, node: Node, operand: Operand) -> Value | None:
    ready = model.STRING if node.instr.op is ops.TO_STRING else ~(model.OBJECT | model.BIGINT)

    def convert(other: Operand) -> Value | None:
        extra = [Operand(_is_receiver_nullish(e, node), types.BOOLEAN)] if node.instr.op is ops.TO_KEY else []
        return call_operator(e, node, other, *extra)

    arms: list[tuple[Type, Arm]] = [(operand.type.only(ready), _get_value), (operand.type.without(ready), convert)]
    return e.dispatch(operand, arms, node.type, cold_kinds=model.OBJECT if operand.type.kinds & ready else 0)


def _is_receiver_nullish(e: Emitter, key: Node) -> Value:
    """For the `to_key` in `receiver[key]`."""
    following = key.block.instrs[key.position + 1]
    access = following.edges[0].target.instrs[0] if following.op is ops.CHECK else following
    if access.op not in (ops.GET, ops.SET) or access.args[1] is not key.instr:
        return make_bool(False)
    receiver = access.args[0]
    return e.is_kind(
        e.get_operand(receiver, e.program.analysis.get_type_variable(e.specialization, receiver)), model.NULLISH
    )


@handler(*_FLOAT_OPS, *_BIT_OPS)
def _emit_arithmetic(e: Emitter, node: Node, *operands: Operand) -> Value:
    return _emit_on_numbers(e, node, node.instr.op, *operands)


def _emit_on_numbers(e: Emitter, node: Node, op: ops.Op, *operands: Operand) -> Value:
    if op in _BIT_OPS:
        return _emit_bitwise(e, _BIT_OPS[op], *operands)
    numbers = map(e.to_float, operands)
    kinds = node.type.kinds & model.NUMBER
    if op is ops.MATH:
        return e.emit(ops.FMATH, *numbers, attr="pow", kinds=kinds)
    return e.emit(ops.FADD if op is ops.ADD else _FLOAT_OPS[op], *numbers, kinds=kinds)


def _choose_by_kinds(
    e: Emitter,
    operands: Sequence[Operand],
    kinds: int,
    then: Callable[..., Value | None],
    otherwise: Callable[[], Value | None],
    result: Type,
    cold: bool | None = None,
) -> Value | None:
    """Pass the narrowed operands to `then` if all are of `kinds`. `cold` is the outcome that is not expected."""
    if not all(each.type.kinds & kinds for each in operands):
        return otherwise()
    if all(each.type.is_within(kinds) for each in operands):
        return then(*operands)
    tests = [e.is_kind(each, kinds) for each in operands]

    def emit_narrowed() -> Value | None:
        return then(*(e.narrow(each, each.type.only(kinds), test) for each, test in zip(operands, tests, strict=True)))

    return e.choose(reduce(partial(e.test, ops.BAND), tests), emit_narrowed, otherwise, result, cold)


def _call_on_bigints(e: Emitter, node: Node, function: str, *operands: Operand) -> Value:
    known = e.statics.get_constant(node.type.only(model.BIGINT))
    return known or e.call_core(function, *map(_get_value, operands), kinds=model.BIGINT)


@handler(ops.NUMERIC)
def _emit_numeric(e: Emitter, node: Node, *operands: Operand) -> Value | None:
    op, bigint_function, implicit_operand = NUMERIC_OPERATORS[node.instr.get_attr(str)]
    implicit = [] if implicit_operand is None else [implicit_operand]

    def on_numbers(*numbers: Operand) -> Value:
        constants = (Operand(make_number(float(each)), types.of_number(float(each))) for each in implicit)
        return _emit_on_numbers(e, node, op, *numbers, *constants)

    def on_bigints(*bigints: Operand) -> Value | None:
        if bigint_function is None:
            e.fail("BigInts have no unsigned right shift, use >> instead")
            return None
        constants = (Operand(Constant(BigInt(each), kinds=model.BIGINT), types.BIGINT) for each in implicit)
        return _call_on_bigints(e, node, bigint_function, *bigints, *constants)

    def on_others() -> Value | None:
        reject = partial(e.fail, "Cannot mix BigInt and other types, use explicit conversions")
        return _choose_by_kinds(e, operands, model.BIGINT, on_bigints, reject, types.BIGINT, cold=False)

    cold = None if may_be_bigints(*(each.type for each in operands)) else False
    return _choose_by_kinds(e, operands, model.NUMBER, on_numbers, on_others, node.type, cold)


def _emit_int32(e: Emitter, operand: Operand) -> Value:
    return e.emit(ops.TO_INT32, e.to_float(operand), kinds=model.LIKELY_INTEGER)


def _emit_bitwise(e: Emitter, op: ops.Op, left: Operand, right: Operand) -> Value:
    first, second = _emit_int32(e, left), _emit_int32(e, right)
    if op in (ops.SHL, ops.SAR, ops.SHR):
        second = e.emit(ops.IAND, second, make_int(31))
    result = e.emit(ops.NARROW32, first, second, attr=op)
    return e.emit(ops.WRAP, result, attr=Storage.U32) if op is ops.SHR else result


@handler(ops.MATH)
def _emit_math(e: Emitter, node: Node, *operands: Operand) -> Value:
    name = node.instr.get_attr(str)
    if name in ("imul", "clz32"):
        return e.emit(
            ops.NARROW32, *(_emit_int32(e, each) for each in operands), attr=ops.IMUL if name == "imul" else ops.CLZ
        )
    numbers = [e.to_float(each) for each in operands]
    if name == "fround":
        return e.emit(ops.WRAP, *numbers, attr=Storage.F32, rep=Rep.FLOAT)
    return e.emit(_MATH_OPS[name], *numbers) if name in _MATH_OPS else e.emit(ops.FMATH, *numbers, attr=name)


def _emit_numeric_or_runtime(
    e: Emitter,
    node: Node,
    left: Operand,
    right: Operand,
    on_numbers: Callable[[Value, Value], Value],
    on_bigints: Callable[[Operand, Operand], Value | None],
) -> Value | None:
    def on_floats(first: Operand, second: Operand) -> Value:
        return on_numbers(e.to_float(first), e.to_float(second))

    def on_others() -> Value | None:
        call_runtime = partial(call_operator, e, node, left, right)
        return _choose_by_kinds(e, (left, right), model.BIGINT, on_bigints, call_runtime, node.type)

    if left.type.is_within(NUMBER_LIKE) and right.type.is_within(NUMBER_LIKE):
        return on_floats(left, right)
    # Strings beside numbers are often meant; anything else is more likely the analysis being imprecise.
    is_text = node.instr.op is ops.ADD and left.type.kinds & model.STRING and not left.type.kinds & model.OBJECT
    cold = None if is_text or may_be_bigints(left.type, right.type) else False
    return _choose_by_kinds(e, (left, right), model.NUMBER, on_floats, on_others, node.type, cold)


@handler(ops.ADD)
def _emit_add(e: Emitter, node: Node, left: Operand, right: Operand) -> Value | None:
    if left.type.kinds == right.type.kinds == model.STRING:
        return e.statics.get_constant(node.type) or e.call_core("concat", left.value, right.value, kinds=model.STRING)
    kinds = node.type.kinds & model.NUMBER
    on_bigints = partial(_call_on_bigints, e, node, "addBigInts")
    return _emit_numeric_or_runtime(e, node, left, right, partial(e.emit, ops.FADD, kinds=kinds), on_bigints)


@handler(*_COMPARISONS)
def _emit_compare(e: Emitter, node: Node, left: Operand, right: Operand) -> Value | None:
    op, is_swapped = _COMPARISONS[node.instr.op]

    def on_numbers(first: Value, second: Value) -> Value:
        return e.test(op, *((second, first) if is_swapped else (first, second)))

    def on_bigints(first: Operand, second: Operand) -> Value:
        order = e.call_core("compareBigInts", first.value, second.value, kinds=model.LIKELY_INTEGER)
        return on_numbers(e.convert(order, Rep.FLOAT), make_number(0.0))

    return _emit_numeric_or_runtime(e, node, left, right, on_numbers, on_bigints)


def _are_only_literals(left: Type, right: Type) -> bool:
    """A known string is a literal, which has one cell. The exception is "", which is also known from being falsy."""
    return left.strings is not None and right.strings is not None and "" not in left.strings & right.strings


@handler(ops.STRICT_EQUAL)
def _emit_strict_equal(e: Emitter, node: Node, left: Operand, right: Operand) -> Value:
    shared = meet(left.type.kinds, right.type.kinds)
    if shared & model.STRING and not shared & model.NUMERIC and _are_only_literals(left.type, right.type):
        return e.test(ops.IEQ, e.to_tagged(left), e.to_tagged(right))
    return e.test(ops.SAME, left.value, right.value)


@handler(ops.LOOSE_EQUAL)
def _emit_loose_equal(e: Emitter, node: Node, left: Operand, right: Operand) -> Value | None:
    if is_loosely_strict(left.type, right.type):
        return e.test(ops.SAME, left.value, right.value)
    if needs_runtime(left.type, right.type):
        return _emit_numeric_or_runtime(
            e, node, left, right, partial(e.test, ops.FEQ), partial(_emit_strict_equal, e, node)
        )
    nullish = [e.is_kind(each, model.NULLISH) for each in (left, right)]
    equal = e.test(ops.FEQ, e.to_float(left), e.to_float(right))
    either, both = e.test(ops.BOR, *nullish), e.test(ops.BAND, *nullish)
    return e.emit(ops.SELECT, either, both, equal, rep=Rep.BOOL, kinds=model.BOOLEAN)
