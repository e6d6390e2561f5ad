"""Facts about an instruction that follow from the branches that dominate it, beyond lowering's `narrow`."""

from collections.abc import Iterator

from jsvm.infer.specializations import Node
from jsvm.ir import model, ops
from jsvm.ir.graph import Block, Constant, Instr, Value, get_op

_MAX_TEST_DISTANCE = 7  # blocks
# The kinds that each conversion returns unchanged.
_UNCONVERTED_KINDS = {ops.TO_NUMBER: model.NUMBER, ops.TO_NUMERIC: model.NUMERIC, ops.TO_KEY: model.KEY}


def get_origin(node: Node, value: Value) -> Value:
    """The value that this one aliases, in the node's specialization."""
    while isinstance(value, Instr) and _is_alias(node, value):
        value = value.args[0]
    return value


def _is_alias(node: Node, instr: Instr) -> bool:
    if instr.op not in _UNCONVERTED_KINDS:
        return instr.op in ops.NARROWINGS
    conversion = node.specialization.variables.get(instr)
    if not isinstance(conversion, Node):
        return False
    converted = node.solver.read(conversion.inputs[0])
    return converted.is_within(_UNCONVERTED_KINDS[instr.op])


def _walk_back(node: Node) -> Iterator[tuple[Instr, bool]]:
    """The instructions that must have run before the node, latest first, and whether each one's result was truthy.

    The walk ends at a block with several predecessors.
    """
    block: Block = node.block
    instrs = block.instrs[: node.position]
    truthy: set[Value] = set()
    for _ in range(_MAX_TEST_DISTANCE):
        yield from ((instr, instr in truthy) for instr in reversed(instrs))
        incoming = node.specialization.body.dominators.incoming[block]
        if len(incoming) != 1:
            return
        block, edge = incoming[0]
        *instrs, last = block.instrs
        if last.op is ops.BRANCH and edge is last.edges[0]:
            truthy.add(last.args[0])


def is_known_present(read: Node, has_proxies: bool) -> bool:
    """Whether `k in o` was true before this `o[k]`, with no write between the test and the read."""
    expected = [get_origin(read, value) for value in read.instr.args]
    side_effects = ops.WRITES | (ops.READS if has_proxies else 0)  # A read may then run a proxy's trap.
    for instr, is_truthy in _walk_back(read):
        if is_truthy and instr.op is ops.HAS and [get_origin(read, value) for value in instr.args] == expected:
            return True
        if instr.op.effects & side_effects and not _is_alias(read, instr):
            return False
    return False


def is_known_passed(argument: Node) -> bool:
    """Whether this `arguments[i]` comes after a true `i < arguments.length`."""
    index = get_origin(argument, argument.instr.args[0])
    for test, is_truthy in _walk_back(argument):
        if is_truthy and test.op is ops.LESS and get_origin(argument, test.args[0]) is index:
            return get_op(get_origin(argument, test.args[1])) is ops.ARGUMENT_COUNT
    return False


def get_lower_bound(node: Node, value: Value) -> int:
    """The initial value of an induction variable that only increases, or else 0."""
    counter = get_origin(node, value)
    dominators = node.specialization.body.dominators
    block = node.block
    while counter not in block.params:
        if block is dominators.blocks[0]:
            return 0
        block = dominators.parent[block]
    position = next(index for index, param in enumerate(block.params) if param is counter)
    arrivals = [edge.args[position] for _, edge in dominators.incoming[block]]
    starts = [_get_positive_constant(each) for each in arrivals if not _is_increment(node, each, counter)]
    return min(starts, default=0)


def _get_positive_constant(value: Value) -> int:
    if isinstance(value, Constant) and isinstance(value.value, float) and 0 < value.value < 2**32:
        return int(value.value)
    return 0


def _is_increment(node: Node, value: Value, counter: Value) -> bool:
    if isinstance(value, Instr) and value.op is ops.NUMERIC and value.attr == "++":
        return get_origin(node, value.args[0]) is counter
    if not isinstance(value, Instr) or value.op is not ops.ADD:
        return False
    return _get_positive_constant(value.args[1]) > 0 and get_origin(node, value.args[0]) is counter
