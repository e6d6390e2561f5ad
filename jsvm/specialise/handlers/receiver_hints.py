"""Estimates that a value of unknown type is a string, from the methods that its function calls on it.

    for (let i = 0; i < text.length; i++) sum += text.charCodeAt(i);

The code for other receivers is then cold, so speculation can replace it by one guard before the loop.
"""

from jsvm.infer.intraprocedural.guards import get_origin
from jsvm.infer.specializations import Node
from jsvm.ir import model, ops
from jsvm.specialise.emitter import Emitter

# Other classes seldom have methods with these names.
_STRING_METHODS = frozenset(
    (
        *("charAt", "charCodeAt", "codePointAt", "endsWith", "padEnd", "padStart", "startsWith", "substr", "substring"),
        *("toLowerCase", "toUpperCase", "trim", "trimEnd", "trimStart"),
    )
)


def is_likely_string(e: Emitter, access: Node) -> bool:
    """Whether the receiver of `access` is one."""
    if e.likely_strings is None:
        reads = (node for node in e.specialization.nodes if node.instr.op is ops.GET)
        e.likely_strings = {
            get_origin(node, node.instr.args[0]) for node in reads if node.inputs[1].type.sole_key in _STRING_METHODS
        }
    return (
        bool(access.inputs[0].type.kinds & model.STRING)
        and get_origin(access, access.instr.args[0]) in e.likely_strings
    )
