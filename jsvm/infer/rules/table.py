"""The transfer function of every generic op."""

from jsvm.infer.rules import allocation, calls, copies, frames, operators, properties, proxies, reflection

RULES = {
    op: proxies.add_proxy_call(rule) if op in proxies.PROXY_OPERATIONS else rule
    for module in (allocation, calls, copies, frames, operators, properties, proxies, reflection)
    for op, rule in module.rule.items()
}
