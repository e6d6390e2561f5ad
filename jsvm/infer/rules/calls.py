"""Rules for calls."""

from collections.abc import Callable

from jsvm.infer import types
from jsvm.infer.analysis import Analysis, RuleTable
from jsvm.infer.clones.cloner import is_callable
from jsvm.infer.heap import Lookup
from jsvm.infer.intraprocedural.guards import get_origin
from jsvm.infer.objects import AbstractObject, get_field_keys
from jsvm.infer.proxies import find_proxies
from jsvm.infer.specializations import Arguments, CallSite, Node, forwards_arguments, is_super_call
from jsvm.infer.types import Type
from jsvm.ir import model, ops
from jsvm.ir.arithmetic import as_integer
from jsvm.ir.entities import CoreSignature
from jsvm.ir.graph import CFunction, Rep

rule = RuleTable()

_STRING_FOLDERS: dict[str, Callable[..., Type]] = {
    "indexOfString": lambda text, part, start: types.of_number(float(text.find(part, start))),
    "sliceString": lambda text, start, end: types.of_key(text[start:end] if start < end else ""),
}


def call_functions(analysis: Analysis, site: CallSite, callees: Type, this: Type, *arguments: Type) -> Type:
    return analysis.cloner.call(site, dict.fromkeys(callees.ordered, this), Arguments(arguments))


def call_operator(analysis: Analysis, node: Node, name: str, *arguments: Type) -> Type:
    function = analysis.heap.get_static(analysis.realm.operator(name))
    return call_functions(analysis, node.get_operator_site(), function.type, types.UNDEFINED, *arguments)


def get_method_read(node: Node) -> Node | None:
    """For a call `o.m()`, the `get` of the method."""
    callee = node.inputs[0]
    if isinstance(callee, Node) and callee.instr.op is ops.GET and callee.instr.args[0] is node.instr.args[1]:
        return callee
    return None


def _find_callee_read(call: Node) -> Node | None:
    """As `get_method_read`, but the callee and the receiver may have been tested since."""
    read = call.specialization.variables.get(get_origin(call, call.instr.args[0]))
    if not isinstance(read, Node) or read.instr.op is not ops.GET or len(read.inputs) > 2:
        return None
    return read if get_origin(call, read.instr.args[0]) is get_origin(call, call.instr.args[1]) else None


def _get_receivers_by_callee(analysis: Analysis, node: Node, callee: Type, this: Type) -> dict[AbstractObject, Type]:
    """Each function that may be called, with the receivers on which it may be found."""
    stubs, read = analysis.heap.stubs, _find_callee_read(node)
    node.get_call_site().method_name = analysis.solver.read(read.inputs[1]).sole_key if read else None
    functions = callee.only(model.FUNCTION).ordered
    if read is None:
        return dict.fromkeys(functions, this)
    this = this.without(model.NULLISH)
    if find_proxies(analysis.heap, this, includes_prototypes=True).kinds:
        return dict.fromkeys(functions, this)
    if callee.saturated & model.FUNCTION or (len(functions) == 1 and callee.kinds == model.FUNCTION):
        return dict.fromkeys(functions, this)
    keys = get_field_keys(analysis.solver.read(read.inputs[1]))
    starts = [(each, each.type) for each in this.ordered]
    starts += [(prototype, this.only(kinds)) for kinds, prototype in analysis.heap.get_wrapper_prototypes(this.kinds)]
    receivers: dict[AbstractObject, list[Type]] = {function: [] for function in functions}
    for start, receiver in starts:
        found = Lookup()
        for key in keys:
            analysis.heap.lookup(start, key, found)
        own = {*found.values.objects, *stubs.list_methods(found.values.objects)}
        # An item of a tuple may have known functions, where its array's elements have the unknown one.
        for function in functions if found.getters.kinds or found.values.saturated & model.FUNCTION else own:
            if function in receivers:
                receivers[function].append(receiver)
    return {function: types.union(parts) for function, parts in receivers.items() if parts}


def _get_arguments(analysis: Analysis, node: Node, given: tuple[Type, ...]) -> Arguments:
    if node.instr.op in (ops.CALL, ops.CONSTRUCT):
        return Arguments(given)
    read, specialization = analysis.solver.read, node.specialization
    if forwards_arguments(node.instr):
        if specialization.arity is None:
            return Arguments(given, read(specialization.any_argument))
        return Arguments([*given, *map(read, specialization.arguments)])
    return Arguments((), analysis.heap.get_element_type(given[0]))


@rule(ops.CALL, ops.CALL_SPREAD, ops.FORWARD)
def _infer_call(analysis: Analysis, node: Node, callee: Type, this: Type, *given: Type) -> Type:
    site = node.get_call_site()
    function = callee.sole_object
    site.skips_call = (
        node.instr.op is ops.CALL
        and function is not None
        and function.is_builtin
        and function.label.endswith("call")
        and function is analysis.heap.get_builtin("Function.prototype.call")
    )
    if site.skips_call:
        site.method_name = None
        return call_functions(
            analysis, site, this.only(model.FUNCTION), given[0] if given else types.UNDEFINED, *given[1:]
        )
    arguments = _get_arguments(analysis, node, given)
    result = analysis.cloner.call(site, _get_receivers_by_callee(analysis, node, callee, this), arguments)
    read = get_method_read(node) if site.calls_unknown else None
    if read is None or (key := read.inputs[1].type.sole_key) is None:
        return result
    methods = analysis.heap.methods.find(key)
    return result.join(analysis.cloner.call_likely_methods(site, methods, this.without(model.NULLISH), arguments))


@rule(ops.CONSTRUCT, ops.CONSTRUCT_SPREAD)
def _infer_construct(analysis: Analysis, node: Node, callee: Type, new_target: Type, *given: Type) -> Type:
    is_own_target = node.instr.args[0] is node.instr.args[1]
    if not is_own_target and not is_super_call(node.instr):
        for target in new_target.ordered:
            analysis.solver.add(target.is_foreign_target, types.TRUE)
    callees = {each: each.type if is_own_target else new_target for each in callee.only(model.FUNCTION).ordered}
    return analysis.cloner.call(node.get_call_site(), callees, _get_arguments(analysis, node, given), is_construct=True)


@rule(ops.IS_CONSTRUCTOR)
def _infer_is_constructor(analysis: Analysis, node: Node, value: Type) -> Type:
    if value.saturated & model.FUNCTION:
        return types.BOOLEAN
    answers = [is_callable(each, is_construct=True) for each in value.objects]
    return types.of_truth(any(answers), not all(answers) or value.kinds & ~model.OBJECT)


@rule(ops.CALL_CORE)
def _infer_call_core(analysis: Analysis, node: Node, *arguments: Type) -> Type:
    signature = node.instr.get_attr(CoreSignature)
    assert signature.result_kinds, f"{signature} returns a bare value"
    if signature.name == "setTypedArrayLength":
        analysis.solver.add(analysis.heap.may_resize_buffers, types.TRUE)
    if signature.name == "indexOfString" and _cannot_occur(*arguments[:2]):
        return types.of_number(-1.0)  # So that a label with no "%" in it reaches none of the console's formatting.
    if signature.name in _STRING_FOLDERS and (folded := _fold_string_call(signature.name, arguments)):
        return folded
    if signature.name == "numberToBigInt" and (number := arguments[0].sole_number) is not None and number.is_integer():
        return types.of_bigint(int(number))  # Libraries write `BigInt(1)` where old parsers reject `1n`.
    if signature.name == "isStaticPattern" and find_static_pattern(analysis, *arguments):
        return types.TRUE
    return types.of_kinds(signature.result_kinds)


def find_static_pattern(analysis: Analysis, source: Type, flags: Type) -> tuple[str, str] | None:
    """The source and the flags of a regular expression, if both are constant and they are valid."""
    text, letters = source.sole_string, flags.sole_string
    if text is None or letters is None or analysis.realm.patterns.find_error(text, letters):
        return None
    return text, letters


def _fold_string_call(name: str, arguments: tuple[Type, ...]) -> Type | None:
    constants = [each.sole_string if each.sole_number is None else as_integer(each.sole_number) for each in arguments]
    return None if None in constants else _STRING_FOLDERS[name](*constants)


def _cannot_occur(texts: Type, part: Type) -> bool:
    expected = part.sole_string
    return expected is not None and texts.strings is not None and not any(expected in text for text in texts.strings)


@rule(ops.CALL_C)
def _infer_call_c(analysis: Analysis, node: Node, *arguments: Type) -> Type:
    result = node.instr.get_attr(CFunction).result
    return types.of_rep(result.rep if result else Rep.VOID)
