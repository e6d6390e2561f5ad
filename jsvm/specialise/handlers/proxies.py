"""Sends an operation to a proxy's runtime function, at the sites where inference found that it may meet one."""

from collections.abc import Callable

from jsvm.infer import types
from jsvm.infer.rules.proxies import KEYED_CHAIN_OPS, find_intercepting_proxies, list_proxy_arguments
from jsvm.infer.specializations import Node
from jsvm.ir import ops
from jsvm.ir.graph import NULL, UNDEFINED, Rep, Value
from jsvm.specialise.emitter import Arm, Emitter, HandlerTable, Operand
from jsvm.specialise.handlers.assignments import needs_own_assignment
from jsvm.specialise.handlers.calls import call_specialization
from jsvm.specialise.handlers.generic_access import emit_generic_get, emit_generic_set, is_left_to_core

handler = HandlerTable()

# By op and operand count. These look for a proxy themselves, once their inline cache has missed.
_GENERIC_ACCESSES: dict[tuple[ops.Op, int], Callable[..., Value | None]] = {
    (ops.GET, 2): emit_generic_get,
    (ops.SET, 3): emit_generic_set,
}
_CHAIN_SEARCHES = {**dict.fromkeys(KEYED_CHAIN_OPS, "findProxyForKey"), ops.INHERITS: "findProxy"}


@handler(ops.MARK_PROXY)
def _emit_mark_proxy(e: Emitter, node: Node, proxy: Operand) -> None:
    """The flag is already in the shape of the proxy's class."""


@handler(ops.IS_PROXY)
def _emit_is_proxy(e: Emitter, node: Node, tested: Operand) -> Value:
    return e.test(ops.INE, e.call_core("toProxyOrNull", e.to_tagged(tested)), NULL)


def add_proxy_path(ordinary_handler: Callable[..., Value | None]) -> Callable[..., Value | None]:
    def emit(e: Emitter, node: Node, *operands: Operand) -> Value | None:
        if node.proxy_site is None:
            return ordinary_handler(e, node, *operands)
        generic_access = _GENERIC_ACCESSES.get((node.instr.op, len(operands)))
        is_generic = operands[0].type.saturated and not (node.instr.op is ops.SET and needs_own_assignment(e, node))
        if generic_access and is_generic and is_left_to_core(node, lambda _: None):
            return generic_access(e, node, *operands)
        (target,) = node.proxy_site.targets.values()
        proxies = find_intercepting_proxies(e.heap, node)
        possible = proxies.join(types.NULL)
        if search := _CHAIN_SEARCHES.get(node.instr.op):
            found = e.call_core(search, *map(e.to_tagged, operands[:2]), kinds=possible.kinds)
        else:
            found = e.call_core("toProxyOrNull", e.to_tagged(operands[0]), kinds=possible.kinds)

        def call_runtime(proxy: Operand) -> Value | None:
            arguments = list_proxy_arguments(node, proxy.value, [each.value for each in operands], lambda each: each)
            return call_specialization(e, target, UNDEFINED, UNDEFINED, arguments)

        arms: list[tuple[types.Type, Arm]] = [
            (types.NULL, lambda _: ordinary_handler(e, node, *operands)),
            (proxies, call_runtime),
        ]
        return e.dispatch(Operand(found, possible), arms, None if node.instr.rep is Rep.VOID else node.type)

    return emit
