"""The handler of every generic op."""

from jsvm.infer.rules.proxies import PROXY_OPERATIONS
from jsvm.specialise.handlers import (
    allocation,
    assignments,
    calls,
    copies,
    frames,
    function_source,
    operators,
    properties,
    proxies,
    reflection,
)

HANDLERS = {
    op: proxies.add_proxy_path(handler) if op in PROXY_OPERATIONS else handler
    for module in (
        allocation,
        assignments,
        calls,
        copies,
        frames,
        function_source,
        operators,
        properties,
        proxies,
        reflection,
    )
    for op, handler in module.handler.items()
}
