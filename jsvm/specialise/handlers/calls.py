"""Calls. With few targets, a test of the callee's class, or better the receiver's, picks a direct call."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from jsvm.infer import types
from jsvm.infer.clones.cloner import get_usual_receiver_kinds, is_callable
from jsvm.infer.objects import AbstractObject, get_field_key, is_named
from jsvm.infer.rules.calls import find_static_pattern, get_method_read
from jsvm.infer.specializations import CallSite, Node, Specialization, forwards_arguments
from jsvm.infer.types import Type
from jsvm.ir import model, ops
from jsvm.ir.entities import CoreSignature
from jsvm.ir.graph import UNDEFINED, CFunction, Constant, Rep, Value, make_bool, make_int
from jsvm.ir.memory import WORD_SIZE
from jsvm.specialise import signatures
from jsvm.specialise.emitter import VECTOR_ELEMENT, Arm, Emitter, HandlerTable, Operand, group_by
from jsvm.specialise.handlers import frames
from jsvm.specialise.handlers.receiver_hints import is_likely_string
from jsvm.specialise.lookups import Found, plan_read

handler = HandlerTable()

NO_THIS = Operand(UNDEFINED, types.UNDEFINED)


class Vector(NamedTuple):
    """Arguments in memory."""

    length: Value
    address: Value


Actuals = Sequence[Value] | Vector


def _as_vector(e: Emitter, actuals: Actuals) -> Vector:
    if isinstance(actuals, Vector):
        return actuals
    if not actuals:
        return Vector(make_int(0), make_int(0))
    vector = e.emit(ops.STACK_SLOT, attr=WORD_SIZE * len(actuals))
    for index, value in enumerate(actuals):
        access = VECTOR_ELEMENT._replace(offset=WORD_SIZE * index)
        e.emit(ops.STORE, vector, e.convert(value, Rep.TAGGED), attr=access)
    return Vector(make_int(len(actuals)), vector)


def _build_generic_arguments(
    e: Emitter, callee: Value, this: Value, is_construct: bool, actuals: Actuals
) -> list[Value]:
    this = e.convert(this, Rep.TAGGED)
    return [callee, UNDEFINED if is_construct else this, this if is_construct else UNDEFINED, *_as_vector(e, actuals)]


def call_specialization(
    e: Emitter, target: Specialization, callee: Value, this: Value, actuals: Actuals
) -> Value | None:
    arguments = []
    if e.program.get_signature(target).is_generic:
        arguments = _build_generic_arguments(e, callee, this, target.is_construct, actuals)
    else:
        for role, (rep, kinds) in e.program.get_signature(target).params.items():
            if isinstance(role, str):
                value = callee if role == signatures.CALLEE else this
            elif isinstance(actuals, Vector):
                value = e.load_argument(actuals.length, actuals.address, role, kinds)
            else:
                value = actuals[role] if role < len(actuals) else UNDEFINED
            arguments.append(e.convert(value, rep, kinds | model.NUMBER))
    returned = target.result.type
    result = e.builder.invoke(e.program.compile(target), *arguments, kinds=returned.kinds)
    if not returned.kinds:
        e.builder.terminate(ops.UNREACHABLE)
        return None
    return e.statics.get_constant(returned) or result


def emit_adapter(e: Emitter) -> None:
    """The body of a generic entry that calls the specialization under its fixed signature."""
    target, frame = e.specialization, e.frame
    this = frame[signatures.NEW_TARGET if target.is_construct else signatures.THIS]
    if result := call_specialization(e, target, frame[signatures.CALLEE], this, e.load_arguments()):
        e.builder.terminate(ops.RETURN, e.convert(result, Rep.TAGGED))


def call_operator(e: Emitter, node: Node, *operands: Operand) -> Value | None:
    (target,) = node.get_operator_site().targets.values()
    return call_specialization(e, target, UNDEFINED, UNDEFINED, [each.value for each in operands])


def call_site(
    e: Emitter, site: CallSite, callee: Operand, this: Operand, actuals: Actuals, result: Type | None, name: str
) -> Value | None:
    """Call whichever of the site's targets the callee is."""
    is_construct = site.node.instr.op in (ops.CONSTRUCT, ops.CONSTRUCT_SPREAD)
    message = f"{name} is not a {'constructor' if is_construct else 'function'}"
    callees = {*callee.type.objects, *e.heap.stubs.list_methods(callee.type.objects)}
    targets = types.of_objects(each for each in site.targets if each in callees)

    def direct(target: Specialization, function: Operand) -> Value | None:
        # Only the test of the callee shows that `this` is of a class that the target expects.
        is_narrowed = target.body.uses_this and not this.type.objects <= target.this.type.objects
        receiver = this
        if is_narrowed or (target.body.uses_this and this.type.kinds & ~target.this.type.kinds):
            receiver = e.narrow(this, target.this.type, pins_class=is_narrowed)
        return call_specialization(e, target, function.value, receiver.value, actuals)

    def invoke(code: Value, function: Operand) -> Value:
        arguments = _build_generic_arguments(e, e.to_tagged(function), this.value, is_construct, actuals)
        return e.emit(ops.INVOKE_POINTER, code, *arguments, kinds=result.kinds if result else model.ANY)

    def generic(function: Operand) -> Value | None:
        shape = e.emit(ops.LOAD, function.value, attr=e.get_field_access("Cell", "shape"))
        return invoke(
            e.emit(ops.FIELD, shape, attr=e.get_field_access("Shape", "construct" if is_construct else "call")),
            function,
        )

    def call_unknown(likely: list[tuple[AbstractObject, Specialization]]) -> Value | None:
        """Guarded direct calls of the `likely` callees, and then the call through a pointer."""
        function = e.to_tagged(callee)
        if not likely:
            code = e.call_core("getConstructEntry" if is_construct else "getCallEntry", function)
            is_uncallable = e.test(ops.IEQ, code, make_int(0))
            return e.choose(is_uncallable, lambda: e.fail(message), lambda: invoke(code, callee), result, cold=True)
        (method, target), *others = likely
        known = e.statics.get_constant(method.type)
        if known is None:
            is_likely = e.call_core("hasClass", function, make_int(method.number), kinds=model.BOOLEAN)
        else:
            is_likely = e.test(ops.IEQ, function, known)

        kinds = get_usual_receiver_kinds(method)
        is_usual = e.is_kind(this, kinds)
        if not isinstance(is_usual, Constant):
            is_likely = e.test(ops.BAND, is_likely, is_usual)

        def call_likely() -> Value | None:
            closure = e.narrow(Operand(function, callee.type), method.type, pins_class=True)
            receiver = e.narrow(this, this.type.only(kinds), is_usual)
            return call_specialization(e, target, closure.value, receiver.value, actuals)

        read = get_method_read(site.node)
        is_expected = kinds == model.STRING and read is not None and is_likely_string(e, read)
        return e.choose(is_likely, call_likely, partial(call_unknown, others), result, False if is_expected else None)

    if callee.type.saturated & model.FUNCTION:
        return call_unknown(list(site.likely.targets.items()) if site.likely else [])
    arms: list[tuple[Type, Arm]] = [(targets, generic)]
    if not site.is_generic:
        arms = [(each.type, partial(direct, site.targets[each])) for each in targets.ordered]
    others = callee.type.objects - targets.objects
    stubs = {each for each in others if each.is_builtin and each.static is None}
    feature = "calling this built-in through a run-time key is not supported"
    arms.append((types.of_objects(stubs), lambda _: e.trap(feature, site.node)))
    uncallable = callee.type.without(model.OBJECT).join(types.of_objects(others - stubs))
    arms.append((uncallable, lambda _: e.fail(message)))
    return e.dispatch(callee, arms, result, cold_kinds=~model.FUNCTION)


def load_accessor_function(e: Emitter, site: CallSite, accessor: Operand, half: str) -> Operand:
    """The "getter" or the "setter" of an accessor that the core has found."""
    stub = [] if e.heap.stub is None else [e.heap.stub]
    possible = types.of_objects([*site.targets, *stub]).join(types.UNDEFINED)
    if site.calls_unknown:
        possible = e.program.analysis.saturation.get_summary(model.FUNCTION).unknown.type.join(types.UNDEFINED)
    access = e.get_field_access("AccessorCell", half)
    return Operand(e.emit(ops.LOAD, accessor.value, attr=access, rep=Rep.TAGGED, kinds=possible.kinds), possible)


def _get_actuals(e: Emitter, node: Node, given: Sequence[Operand]) -> Actuals:
    if node.instr.op in (ops.CALL, ops.CONSTRUCT):
        return [each.value for each in given]
    if forwards_arguments(node.instr):
        return _prepend_to_own_arguments(e, [each.value for each in given])
    length, address = (
        e.emit(ops.LOAD, given[0].value, attr=e.get_field_access("ArrayCell", f)) for f in ("used", "elements")
    )
    return Vector(length, address)


def _prepend_to_own_arguments(e: Emitter, leading: list[Value]) -> Actuals:
    if e.specialization.arity is not None:
        return [*leading, *frames.get_own_arguments(e)]
    own = Vector(e.frame[signatures.COUNT], e.frame[signatures.VECTOR])
    if not leading:
        return own
    first = _as_vector(e, leading)
    return Vector(e.emit(ops.IADD, first.length, own.length), e.call_core("concatArgumentVectors", *first, *own))


@handler(ops.CALL, ops.CONSTRUCT, ops.CALL_SPREAD, ops.CONSTRUCT_SPREAD, ops.FORWARD)
def _emit_call(e: Emitter, node: Node, callee: Operand, this: Operand, *given: Operand) -> Value | None:
    site, name = node.get_call_site(), node.instr.get_attr(str) or "the value"
    if site.skips_call:
        callee, this, given = this, given[0] if given else NO_THIS, given[1:]
    actuals = _get_actuals(e, node, given)
    read = None if site.skips_call else get_method_read(node)
    if read is not None and this.type.kinds & model.NULLISH:
        this = e.narrow(this, this.type.without(model.NULLISH))

    def call_method(method: AbstractObject, receiver: Operand) -> Value | None:
        function = e.narrow(callee, method.type, pins_class=True).value
        return call_specialization(e, site.targets[method], function, receiver.value, actuals)

    if read is not None and read.proxy_site is None and len(site.targets) > 1 and not site.is_generic:
        methods = _group_by_method(e, read, this.type)
        if methods and all(method in site.targets for method, _ in methods):
            return e.dispatch(this, [(part, partial(call_method, method)) for method, part in methods], node.type)
    return call_site(e, site, callee, this, actuals, node.type, name)


def _group_by_method(e: Emitter, read: Node, receivers: Type) -> list[tuple[AbstractObject, Type]] | None:
    """The receivers grouped by the method that `read` finds, if that is a constant for every class."""
    key = read.inputs[1].type.sole_key
    if key is None or not is_named(get_field_key(key)) or not receivers.is_within(model.OBJECT):
        return None

    def method(receiver: AbstractObject) -> AbstractObject | None:
        plan = plan_read(e.layouts, receiver, key)
        return plan.known.sole_object if plan.outcome is Found.CONSTANT and not plan.probes and plan.known else None

    methods = group_by(receivers.ordered, method)
    return methods if all(each is not None for each, _ in methods) else None


@handler(ops.IS_CONSTRUCTOR)
def _emit_is_constructor(e: Emitter, node: Node, tested: Operand) -> Value | None:
    def answer(truth: bool, _: Operand) -> Value:
        return make_bool(truth)

    if tested.type.saturated & model.FUNCTION:
        return e.call_core("isConstructorCell", e.to_tagged(tested), kinds=model.BOOLEAN)
    groups = [
        (False, tested.type.without(model.OBJECT)),
        *group_by(tested.type.ordered, partial(is_callable, is_construct=True)),
    ]
    return e.dispatch(tested, [(part, partial(answer, truth)) for truth, part in groups], node.type)


@handler(ops.CALL_CORE)
def _emit_call_core(e: Emitter, node: Node, *given: Operand) -> Value:
    signature = node.instr.get_attr(CoreSignature)
    is_about_pattern = signature.name in ("isStaticPattern", "getStaticPattern")
    if is_about_pattern and (pattern := find_static_pattern(e.program.analysis, *(each.type for each in given))):
        if signature.result is Rep.BOOL:
            return make_bool(True)
        return e.builder.invoke(e.program.analysis.realm.patterns.get_getter(*pattern), kinds=model.STRING)
    arguments = [e.to_machine(each, rep) for each, rep in zip(given, signature.params, strict=True)]
    is_changing_length = signature.name == "getTypedArrayLength" and e.heap.may_resize_buffers.type.kinds
    name = "loadTypedArrayLength" if is_changing_length else signature.name
    result = e.call_core(name, *arguments, kinds=signature.result_kinds)
    result.rep = signature.result
    return UNDEFINED if result.rep is Rep.VOID else result


@handler(ops.CALL_C)
def _emit_call_c(e: Emitter, node: Node, *given: Operand) -> Value:
    function = node.instr.get_attr(CFunction)
    operands = iter(given)
    arguments = [e.to_machine(next(operands), Rep.INT)] if function.name is None else []  # The address.
    for index, storage in enumerate(function.params):
        argument = e.to_machine(next(operands), storage.rep)
        if index in function.split_params:
            argument = e.emit(ops.IOR, e.emit(ops.SHL, argument, make_int(32)), e.to_machine(next(operands), Rep.INT))
        arguments.append(argument)
    result = e.emit(ops.CALL_C, *arguments, attr=function, rep=function.result.rep if function.result else Rep.VOID)
    if function.stores_result:
        e.call_core("writeHostWord", e.to_machine(next(operands), Rep.INT), make_int(0), result)
    return result if function.result else UNDEFINED
