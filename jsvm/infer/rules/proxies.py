"""Rules for proxies. An op whose receiver may be one, or inherit from one, gains a call of a runtime function."""

from collections.abc import Callable, Sequence

from jsvm.infer import types
from jsvm.infer.analysis import Analysis, RuleTable
from jsvm.infer.heap import ChainSearch, Heap
from jsvm.infer.objects import get_field_keys, is_private
from jsvm.infer.proxies import find_proxies
from jsvm.infer.rules.calls import call_functions
from jsvm.infer.specializations import CallSite, Node
from jsvm.infer.types import Type
from jsvm.ir import model, ops
from jsvm.ir.attributes import Flag, KeyFilter
from jsvm.ir.conversions import make_number
from jsvm.ir.graph import Constant, make_bool

rule = RuleTable()

# The function that each op calls. runtime/builtins/proxy/operations.js has them.
PROXY_OPERATIONS = {
    ops.GET: "proxyGet",
    ops.SET: "proxyAssign",
    ops.HAS: "proxyHas",
    ops.INHERITS: "proxyInherits",
    ops.DELETE: "proxyDelete",
    ops.DEFINE: "proxyDefine",
    ops.OWN_FLAGS: "proxyOwnFlags",
    ops.PROTOTYPE_OF: "proxyGetPrototypeOf",
    ops.RESTRICT: "proxyRestrict",
    **dict.fromkeys((ops.OWN_KEYS, ops.SHARED_KEYS), "proxyListKeys"),
    **dict.fromkeys((ops.OWN_VALUE, ops.OWN_GETTER, ops.OWN_SETTER), "proxyOwnField"),
}
KEYED_CHAIN_OPS = (ops.GET, ops.SET, ops.HAS)  # These search the prototype chain for a key.
_DESCRIPTOR_FIELDS = {ops.OWN_VALUE: "value", ops.OWN_GETTER: "get", ops.OWN_SETTER: "set"}


@rule(ops.MARK_PROXY)
def _infer_mark_proxy(analysis: Analysis, node: Node, proxies: Type) -> None:
    analysis.solver.add(analysis.heap.has_proxies, types.TRUE)
    for proxy in proxies.ordered:
        proxy.is_proxy = True
        analysis.solver.add(proxy.proxies, proxy.type)


@rule(ops.IS_PROXY)
def _infer_is_proxy(analysis: Analysis, node: Node, value: Type) -> Type:
    return types.BOOLEAN if find_proxies(analysis.heap, value, includes_prototypes=False).kinds else types.FALSE


def find_intercepting_proxies(heap: Heap, node: Node) -> Type:
    receivers = node.inputs[0].type
    proxies = find_proxies(heap, receivers, node.instr.op in (*KEYED_CHAIN_OPS, ops.INHERITS))
    key = node.inputs[1].type if len(node.inputs) > 1 else types.NOTHING
    is_private_access = key.kinds == model.SYMBOL and all(map(is_private, key.symbols))
    return types.NOTHING if is_private_access else proxies


def list_proxy_arguments[T](node: Node, proxy: T, operands: Sequence[T], wrap: Callable[[Constant], T]) -> list[T]:
    """The arguments of the node's function in PROXY_OPERATIONS: the proxy, the other operands, and then any extras."""
    op, attr, arguments = node.instr.op, node.instr.attr, [proxy, *operands[1:]]
    if op is ops.SET or (op is ops.GET and len(operands) == 2):
        arguments.append(operands[0])
    if op is ops.SET:
        arguments.append(wrap(make_bool(attr is Flag.STRICT)))
    elif isinstance(attr, KeyFilter):
        arguments += [wrap(make_number(float(attr.kinds))), wrap(make_bool(attr.is_enumerable_only))]
    elif op in _DESCRIPTOR_FIELDS:
        arguments.append(wrap(Constant(_DESCRIPTOR_FIELDS[op], kinds=model.STRING)))
    return arguments


def add_proxy_call(ordinary_rule: Callable[..., Type | None]) -> Callable[..., Type | None]:
    def infer(analysis: Analysis, node: Node, *operands: Type) -> Type | None:
        result = ordinary_rule(analysis, node, *operands)
        proxies = find_intercepting_proxies(analysis.heap, node)
        if not proxies.kinds:
            return result
        if node.instr.op in KEYED_CHAIN_OPS:
            _record_search(analysis, node, *operands[:2])
        node.proxy_site = node.proxy_site or CallSite(node)
        node.proxy_site.is_generic = node.instr.op in (ops.GET, ops.SET)  # The core's generic accesses call these too.
        function = analysis.heap.get_static(analysis.realm.operator(PROXY_OPERATIONS[node.instr.op]))
        arguments = list_proxy_arguments(node, proxies, operands, analysis.heap.get_constant_type)
        returned = call_functions(analysis, node.proxy_site, function.type, types.UNDEFINED, *arguments)
        return None if result is None else result.join(returned)

    return infer


def _record_search(analysis: Analysis, node: Node, receivers: Type, key: Type) -> None:
    heap, search = analysis.heap, ChainSearch(analysis.solver)
    for name in key.strings or ():
        heap.add_forwarded_name(name)
    if node.instr.op is not ops.SET:
        return
    for owner in receivers.ordered:
        for each in get_field_keys(key):
            heap.keep_shadowing_properties(owner, each, search)
            if node.is_in_initial_shape and owner.is_unknown:
                analysis.saturation.divert(owner, each)
        if node.is_in_initial_shape:
            heap.limit_initial_keys(owner, set(), [])
